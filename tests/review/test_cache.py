from dataclasses import replace
from pathlib import Path

import pytest

from proofcheck.check import Cache
from proofcheck.read import read_paper
from proofcheck.review import referee, review_paper

PAPER = r"""
    Let $x, y \in \mathbb{R}^d$, and suppose that $\|y\| \le 1$. Then
    $$ \|x + y\| \le \|x\| + 1 . $$
    Expanding gives
    $$ (a + b)^2 = a^2 + 2 a b - b^2 . $$
"""


@pytest.fixture
def reviewed(write, monkeypatch):
    """Gives the findings, and the lines that were judged anew. The cache never changes the findings."""
    judged, real = [], referee._judged

    def noted(passage, links, known):
        judged.extend(link.relation.token.place.line for link in links)
        return real(passage, links, known)

    def run(text):
        write("a.tex", text)
        expected = review_paper(read_paper("a.tex")).findings
        judged.clear()
        with Cache(Path("cache")).entries("review", "a.tex") as entries, monkeypatch.context() as patch:
            patch.setattr(referee, "_judged", noted)
            findings = review_paper(read_paper("a.tex"), entries=entries).findings
        assert list(map(as_reported, findings)) == list(map(as_reported, expected))
        return [finding.kind for finding in findings], list(judged)

    return run


def as_reported(finding):
    return replace(finding, counterexample=finding.counterexample and replace(finding.counterexample, witness={}))


def test_steps_that_only_moved_are_not_judged_again(reviewed):
    assert reviewed(PAPER) == (["proved", "suspect"], [2, 4])
    assert reviewed(PAPER) == (["proved", "suspect"], [])
    assert reviewed("\n    Recall that\n    $$ c \\le c + 1 . $$\n    More prose.\n" + PAPER)[1] == [2]


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [(r"\le 1$", r"\le 2$", 2), ("- b^2", "+ b^2", 4)],
)
def test_an_edit_reaches_only_the_step_that_it_bears_on(reviewed, old, new, line):
    before = reviewed(PAPER)[0]
    after, judged = reviewed(PAPER.replace(old, new))
    assert after != before
    assert judged == [line]


@pytest.mark.parametrize("preamble", [r"\newcommand{\bound}{%s}", "%% pc: scalar c\n    %% pc: assume c = %s"])
def test_a_macro_or_a_directive_counts(reviewed, preamble):
    text = (
        "\n    "
        + preamble
        + "\n    Hence\n    $$ "
        + (r"\bound" if "bound" in preamble else "c")
        + r" + t^2 \ge 1 . $$"
    )
    assert reviewed(text % 1)[0] == ["proved"]
    assert reviewed(text % -1)[0] != ["proved"]


def test_work_that_met_a_limit_is_not_stored(reviewed, monkeypatch):
    def too_large(*arguments):
        raise MemoryError

    with monkeypatch.context() as patch:
        patch.setattr(referee.Judge, "finding", too_large)
        assert reviewed(PAPER)[0] == ["open", "open"]
    assert reviewed(PAPER)[0] == ["proved", "suspect"]


def test_the_command_keeps_a_cache_unless_told_not_to(cli, write, monkeypatch):
    monkeypatch.setenv("PROOFCHECK_CACHE_DIR", "cache")
    write("a.tex", PAPER)
    first = cli("review", "--format", "json", "--no-cache", "a.tex").stdout
    assert not Path("cache").exists()
    assert cli("review", "--format", "json", "a.tex").stdout == first
    monkeypatch.delattr(referee, "read_together")
    assert cli("review", "--format", "json", "a.tex").stdout == first
