"""Fixed sizes in the prover and in generated suites."""

import pytest

from proofcheck import Proof, norm
from proofcheck.prove import prove
from proofcheck.report.suites.modules import as_suite
from proofcheck.testing import read_step

CONTEXT = r"""
vector x \in \mathbb{R}^{784}, z \in \mathbb{R}^{10}
matrix U \in \mathbb{R}^{784 \times 784}
orthogonal U
"""


@pytest.mark.parametrize("claim", [r"\|x\|_1 \le 28 \|x\|_2", r"\|U^\top U\|_F = 28", r"\|z\|_1 \le 4 \|z\|_2"])
def test_a_step_is_proved_for_its_size(claim):
    assert prove(read_step(CONTEXT, claim), thorough=False)


def test_a_step_that_is_false_at_its_size_is_not_proved():
    assert not prove(read_step(CONTEXT, r"\|x\|_1 \le 27 \|x\|_2"), thorough=False)


def test_a_generated_suite_does_not_write_out_a_large_matrix():
    proof = Proof()
    x, W = proof.vector("x", size=784), proof.matrix("W", shape=(256, 784))
    proof.claim(norm(W @ x) <= norm(W) * norm(x))
    proof.claim(norm(W @ x) <= norm(x))
    module = {}
    exec(as_suite(proof.check(instances=20)), module)
    true, false = (test for name, test in module.items() if name.startswith("test_"))
    true()
    with pytest.raises(AssertionError):
        false()
