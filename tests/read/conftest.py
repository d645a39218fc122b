import pytest

from proofcheck.read import read_text

CONTEXT = r"""
index k, t
integer N
dimension n
scalar a, b, c, d, L, \eta, \mu, a_k
vector x, y, z, x_k, x^*
matrix A, B, W_k
map f: vector -> scalar
map \nabla f: vector -> vector
map T: vector -> vector
"""


def _described(step):
    if step.unread:
        return "unread"
    conditions = " if " + " and ".join(map(str, step.conditions)) if step.conditions else ""
    marks = {"premise": step.is_premise, "doubt": step.doubt, "guess": step.guessed}
    return f"{step.relation}{conditions}" + "".join(f" [{mark}]" for mark, holds in marks.items() if holds)


@pytest.fixture(scope="session")
def document_of():
    return lambda text, file="d.tex", context=CONTEXT: read_text(text, file=file, context=context)


@pytest.fixture(scope="session")
def described():
    """The steps of a document on one line, with whatever keeps each from being refuted."""
    return lambda document: "; ".join(map(_described, document.steps))


@pytest.fixture(scope="session")
def reading(document_of, described):
    return lambda *arguments, **options: described(document_of(*arguments, **options))
