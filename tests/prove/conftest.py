import pytest

from proofcheck import prove
from proofcheck.api.sources import load
from proofcheck.read import read_text


@pytest.fixture(scope="session")
def proofs_in():
    """The prover's answer for each step of a file, in order. The refuter plays no part."""

    def proofs_in(path, *, thorough=True):
        answers = []
        for step in load(str(path)).steps:
            assert step.relation is not None, step.unread
            answers.append(prove.prove(step, [proved for proved in answers if proved], thorough=thorough))
        return answers

    return proofs_in


@pytest.fixture
def proofs_of(write, proofs_in):
    """The same for directives, with `claim` for the steps."""
    return lambda *lines, **options: proofs_in(write("a.tex", "".join(f"% pc: {x}\n" for x in lines)), **options)


@pytest.fixture
def search_for():
    """A new search for the one claim among these directives."""

    def search_for(*lines):
        (step,) = read_text("".join(f"% pc: {line}\n" for line in lines)).steps
        return prove.Search(step)

    return search_for
