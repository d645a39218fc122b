"""Random recursions on finite probability spaces."""

from proofcheck.numeric.probability.plans import layouts
from proofcheck.numeric.probability.writing_out import write_out
from proofcheck.testing import read_step

MOMENTUM = "scalar b\nrandom vector g_t\ndefine m_t = b m_{t-1} + (1 - b) g_t"
CLAIM = r"\mathbb{E}\|m_t\| \ge 0"


def test_one_with_a_first_member_is_written_out():
    step = read_step(f"index t\n{MOMENTUM}", CLAIM)
    assert write_out(step, next(layouts(step))).layout.size > 1


def test_one_with_no_first_member_is_refused():
    step = read_step(f"index t \\in \\mathbb{{Z}}\n{MOMENTUM}", CLAIM)
    assert list(layouts(step)) == []
