import pytest

from proofcheck.check import check_document
from proofcheck.read import read_text

CONTEXT = r"""
dimension n
scalar a
vector x, y
matrix A, B, C, Q, W \in \mathbb{R}^{m \times n}
orthogonal Q
"""


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        (r"\tr(a A + B) = a \tr(A) + \tr B", "proved"),
        (r"\tr(A B C) = \tr(C A B)", "proved"),
        (r"\tr(W^\top W) = \tr(W W^\top)", "proved"),
        (r"\tr(A) B = B \operatorname{Tr}(A^\top)", "proved"),
        (r"\tr(I + x y^\top) = n + y^\top x", "proved"),
        (r"\tr(Q^\top A Q) = \tr(A)", "proved"),
        (r"\tr(A^\top A) = \|A\|_F^2", "proved"),
        (r"\tr(A^\top B) \le \|A\|_F \|B\|_F", "proved"),
        (r"\tr(A B) = \tr(A) \tr(B)", "refuted"),
        (r"\tr(A B C) = \tr(A C B)", "refuted"),
        (r"\tr(W) = 0", "unread"),
    ],
)
def test_a_step_about_traces(claim, verdict):
    document = read_text(rf"\DeclareMathOperator{{\tr}}{{tr}} \[ {claim} \]", context=CONTEXT)
    assert check_document(document, instances=20, diagnose=False).verdicts == [verdict]
