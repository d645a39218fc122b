"""Means and norms as unknown numbers."""

import pytest

from proofcheck import prove
from proofcheck.read import read_paper, read_together
from proofcheck.review.abstraction import abstracted

STEP = r"Assume $c_t \le \mathbb{E}\|x_t - u\|^2 - \mathbb{E}\|x_{t+1} - u\|^2$. "
SUMMED = STEP + r"So \[ \sum_{t=1}^T c_t \le "


@pytest.mark.parametrize(
    ("text", "follows"),
    [
        (SUMMED + r"\mathbb{E}\|x_1 - u\|^2 - \mathbb{E}\|x_{T+1} - u\|^2. \]", True),
        (SUMMED + r"\mathbb{E}\|x_1 - u\|^2. \]", True),
        (SUMMED + r"\mathbb{E}\|x_2 - u\|^2. \]", False),
        (SUMMED + r"\mathbb{E}\|x_1 - u\|^2 - \mathbb{E}\|x_{T+1} - v\|^2. \]", False),
        (r"Assume $\|x_{t+1} - x_t\| \le 1$. So \[ \|x_{k+2} - x_{k+1}\| \le 1. \]", True),
        (r"Assume $\|x_{t+1} - x_t\| \le 1$. So \[ \|x_{k+2} - x_k\| \le 1. \]", False),
        (r"Assume $\|x / 2^t\| \le \|y_t\|$. So \[ \|x / 2^k\| \le \|y_{k+1}\|. \]", False),
        (r"Assume $\langle u, v \rangle \le c$. So \[ 0 \le c + 0 \cdot \langle u, v \rangle. \]", False),
    ],
)
def test_it_proves_what_follows_by_arithmetic(write, text, follows):
    write("paper.tex", text)
    (passage,) = read_paper("paper.tex").passages
    step = abstracted(read_together(passage, passage.links, passage.known).steps[0])
    assert isinstance(prove.Search(step, limit=2_000).run(1_500), prove.Proved) == follows
