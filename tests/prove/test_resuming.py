"""A search pauses and resumes, counts its work, and says what it was stuck on."""

from dataclasses import replace

import pytest

from proofcheck import prove
from proofcheck.check import check_document
from proofcheck.prove import Paused, Proved, Search, Stuck, search
from proofcheck.read import read_text

LOG_SUM_EXP = r"claim \log(\exp(a) + \exp(b)) \le \max(a, b) + \log 2"
HYPOTHESES = (
    "scalar a, b, c, d, q, L",
    "vector x, y, z",
    "matrix A, B",
    r"assume a \le c, b \le d, c + d \le 10, 0 < q, q < 1, L \ge 1",
    r"assume \|x\| \le 1, \|y\| \le L, \|x - z\| \le q, \|A\| \le L, \|A - B\| \le q, A x = y",
)
DECAY = (
    "index k",
    "scalar 0 < q < 1",
    "vector x_k",
    r"assume \|x_{k+1}\| \le q \|x_k\|",
    r"claim \|x_k\| \le q^k \|x_0\|",
)
HLAWKA = "vector x, y, z", r"claim \|x + y\| + \|y + z\| + \|x + z\| \le \|x\| + \|y\| + \|z\| + \|x + y + z\|"
NO_CONTRACTION = "matrix A", "vector x", r"claim \|A x\| \le \|x\|"


def in_slices(search, work):
    """The outcome, and the work that had been done at each pause."""
    pauses = []
    while isinstance(outcome := search.run(work), Paused):
        pauses.append(search.work)
    return outcome, pauses


@pytest.mark.parametrize("lines", [("scalar a, b", LOG_SUM_EXP), DECAY, HLAWKA, NO_CONTRACTION])
@pytest.mark.parametrize("work", [0.5, 37])
def test_the_outcome_does_not_depend_on_how_the_work_is_sliced(lines, work, search_for):
    whole, sliced = search_for(*lines), search_for(*lines)
    expected = whole.run()
    outcome, pauses = in_slices(sliced, work)
    assert len(pauses) > 1
    assert sliced.work == whole.work
    if isinstance(expected, Proved):
        assert prove.to_json(outcome) == prove.to_json(expected)
    else:
        assert outcome == expected


def test_searches_may_take_turns(search_for):
    alone, one, other = search_for(*DECAY), search_for(*DECAY), search_for(*HLAWKA)
    while isinstance(outcome := one.run(20), Paused):
        other.run(20)
    assert prove.to_json(outcome) == prove.to_json(alone.run())
    assert one.work == alone.work


def test_a_pause_comes_soon_after_the_work_is_done(search_for):
    search = search_for(*HYPOTHESES, LOG_SUM_EXP)
    assert (search.run(0), search.work) == (Paused(), 0)
    assert search.run(500) == Paused()
    assert 500 <= search.work < 1_000


@pytest.mark.parametrize("lines", [DECAY, NO_CONTRACTION])
def test_a_search_that_has_ended_keeps_its_outcome(lines, search_for):
    search = search_for(*lines)
    outcome, work = search.run(), search.work
    assert search.run() is outcome
    assert search.work == work


def test_a_search_is_stuck_at_its_limit(search_for, monkeypatch):
    monkeypatch.setattr(search, "MAX_WORK", 50)
    assert isinstance(search_for(*DECAY).run(), Stuck)


def test_check_resumes_the_short_search(monkeypatch):
    runs, run = [], Search.run
    monkeypatch.setattr(prove, "SHORT_SEARCH", 10)
    monkeypatch.setattr(Search, "run", lambda search, work: runs.append(search) or run(search, work))
    result = check_document(read_text("".join(f"% pc: {line}\n" for line in DECAY)), instances=10, diagnose=False)
    assert result.verdicts == ["proved"]
    assert len(set(runs)) == 1
    assert runs[0].work > prove.SHORT_SEARCH


@pytest.mark.parametrize(
    ("lines", "condition", "kind"),
    [
        (NO_CONTRACTION, r"\|A\| \le 1", "bound"),
        (("scalar a, b", r"assume |a| \le b", r"claim |a| \le 3"), r"b \le 3", "bound"),
        (("scalar a", r"claim |a| = a"), r"a \ge 0", "side condition"),
        (("scalar q > 0", "integer n", r"claim q^n \le 1"), r"q \le 1", "side condition"),
    ],
)
def test_a_need_is_a_condition_under_which_the_step_is_proved(lines, condition, kind, search_for):
    search = search_for(*lines)
    needs = {(str(need.condition), need.kind): need for need in search.run().needs}
    conditional = replace(search.step, conditions=(needs[condition, kind].condition,))
    assert isinstance(Search(conditional).run(), Proved)


def test_needs_do_not_go_in_a_circle(search_for):
    needs = search_for("vector x, y", "scalar r", r"claim \|x - y\| \le r").run().needs
    assert [str(need.condition) for need in needs] == [r"r \ge \|x\| + \|y\|"]


def test_what_the_hypotheses_rule_out_is_no_need(search_for):
    needs = search_for(*NO_CONTRACTION[:2], r"assume \|A\| \ge 2", NO_CONTRACTION[2]).run().needs
    assert r"\|A\| \le 1" not in [str(need.condition) for need in needs]


@pytest.mark.parametrize(
    ("lines", "outcome", "limit"),
    [
        (("scalar a, b", LOG_SUM_EXP), Proved, 3_500),
        ((*HYPOTHESES, LOG_SUM_EXP), Proved, 3_500),
        (DECAY, Proved, 1_000),
        (HLAWKA, Stuck, 5_000),
        (("scalar t", r"claim \exp(t) + \exp(-t) \le 2 \exp(t^2 / 2)"), Proved, 2_500),
        (NO_CONTRACTION, Stuck, 15_000),
    ],
    ids=["log-sum-exp", "with 12 hypotheses", "induction", "Hlawka", "Hoeffding", "false"],
)
def test_the_work_is_bounded(lines, outcome, limit, search_for):
    assert isinstance(search_for(*lines).run(limit), outcome)
