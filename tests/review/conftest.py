import pytest

from proofcheck.read import read_paper
from proofcheck.review import review_paper


@pytest.fixture
def review(write):
    def run(text, name="paper.tex"):
        write(name, text)
        return review_paper(read_paper(name)).findings

    return run
