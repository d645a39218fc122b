import json
from pathlib import Path
from textwrap import dedent

import pytest

from proofcheck import numeric, prove
from proofcheck.check import Cache, Settings, check_documents
from proofcheck.check.cache import store
from proofcheck.check.cache.memo import Memo
from proofcheck.check.workers import Workers
from proofcheck.read import read_text
from proofcheck.report.data import as_json

TEXT = r"""
    % pc: vector x, y
    % pc: assume \|y\| \le 1
    \[ \|x + y\| \le \|x\| + 1 \]
    \[ \|x + y\| \le \|x\| \]
"""
MISSED = r"""
    % pc: scalar t
    \[ \cosh(t) \le \exp(t^2/2) \]
"""


@pytest.fixture(autouse=True)
def folder(write, monkeypatch):
    monkeypatch.setenv("PROOFCHECK_CACHE_DIR", "cache")
    write("a.tex", TEXT)


def stored():
    (file,) = Path("cache").iterdir()
    return file, json.loads(file.read_text())[1]


def forge(file, entries):
    file.write_bytes(store._with_checksum(json.dumps(entries).encode()))


@pytest.fixture
def work(monkeypatch):
    """The steps for which the prover or the refuter has been run."""
    asked = {"search": set(), "instances": set()}

    def note(owner, name, kind):
        real = getattr(owner, name)

        def noted(first, *arguments, **options):
            asked[kind].add(str(getattr(first, "step", first).relation))
            return real(first, *arguments, **options)

        monkeypatch.setattr(owner, name, noted)

    note(prove.Search, "run", "search")
    note(numeric, "examine", "instances")
    note(numeric, "typical_slack", "instances")
    return asked


def checked(text, cache, work=None, **options):
    for steps in (work or {}).values():
        steps.clear()
    (result,) = check_documents([read_text(dedent(text))], Settings(instances=20), cache=cache, **options)
    return result


def verdicts(steps):
    return [step["verdict"] for step in steps]


def test_a_second_run_gives_the_same_report(steps_of):
    assert steps_of("a.tex") == steps_of("a.tex") == steps_of("--no-cache", "a.tex")


def test_a_step_that_only_moved_needs_no_search(steps_of, write, monkeypatch):
    steps_of("a.tex")
    monkeypatch.setattr(prove.Search, "run", lambda *arguments: prove.Stuck())
    write("a.tex", f"    New prose.\n{TEXT}")
    assert verdicts(steps_of("a.tex")) == ["proved", "refuted"]
    assert verdicts(steps_of("--no-cache", "a.tex")) == ["tested", "refuted"]


def test_workers_start_only_for_steps_that_are_new(cli, write, monkeypatch):
    asked, run = [], Workers.run
    monkeypatch.setattr("proofcheck.check.workers.available_cores", lambda: 4)
    monkeypatch.setattr(Workers, "run", lambda self, jobs: (asked.append(jobs), run(self, 1)))
    write("a.tex", "% pc: scalar a\n" + "".join(rf"\[ a \le a + {gap} \]" + "\n" for gap in range(1, 21)))
    for _ in range(2):
        assert cli("check", "a.tex").exit_code == 0
    assert asked == [4, 1]


def test_no_cache_writes_nothing(steps_of):
    steps_of("--no-cache", "a.tex")
    assert not Path("cache").exists()


@pytest.fixture
def short_searches(monkeypatch):
    monkeypatch.setattr("proofcheck.prove.search.MAX_WORK", 400)


@pytest.mark.parametrize("in_memory", [False, True])
def test_misses_and_repairs_are_not_looked_for_again(work, short_searches, in_memory):
    cache = Cache(None if in_memory else Path("cache"))
    first = checked(TEXT + MISSED, cache)
    assert first.verdicts == ["proved", "refuted", "tested"]
    assert first.diagnosis.suggestions
    again = checked(TEXT + MISSED, cache if in_memory else Cache(Path("cache")), work)
    assert work == {"search": set(), "instances": set()}
    assert as_json([again]) == as_json([first])


def test_a_refuted_step_is_not_searched_again_when_the_steps_above_it_change(work, short_searches, monkeypatch):
    monkeypatch.setattr(numeric, "typical_slack", lambda *arguments, **options: 0.5)  # a glance misses the fault
    cache, false = Cache(), r"\|x + y\| \le \|x\|"
    for text, is_searched in [(TEXT, True), (TEXT.replace("+ 1", "+ 2"), False)]:
        work["search"].clear()
        (result,) = check_documents([read_text(dedent(text))], Settings(instances=20, diagnose=False), cache=cache)
        assert result.verdicts == ["proved", "refuted"]
        assert (false in work["search"]) == is_searched


def test_the_lines_of_a_proof_are_not_looked_for_again(work):
    text = r"""
        % pc: vector x, y
        % pc: matrix A
        % pc: assume \|y\| \le 1
        \[ \|A (x + y)\| \le \|A\| (\|x\| + 1) \]
    """
    document, cache, lines = read_text(dedent(text)), Cache(), []
    for _ in range(2):
        work["search"].clear()
        (result,) = check_documents([document], Settings(instances=20, outlines=True), cache=cache)
        lines.append(result.steps[0].support.lines)
    assert lines[0] == lines[1] != ()
    assert not work["search"]


def test_a_directive_that_cannot_reach_a_step_costs_it_no_work(work, short_searches):
    cache = Cache()
    checked(TEXT + MISSED, cache)
    text = "    % pc: vector z\n    % pc: assume \\|z\\| \\le 3" + TEXT + MISSED
    again = checked(text, cache, work)
    assert not work["search"]
    assert not any("cosh" in step or "+ 1" in step for step in work["instances"])
    assert as_json([again]) == as_json([checked(text, None)])


def test_after_a_directive_that_reaches_a_step_its_proof_is_tried_first(work):
    cache = Cache()
    text = TEXT.rpartition(r"\[")[0]
    checked(text, cache)
    assert checked(text.replace(r"\le 1", r"\le 1, \|x\| \le 5"), cache, work).verdicts == ["proved"]
    assert not work["search"]


def test_a_miss_is_searched_again_under_a_new_hypothesis(short_searches):
    cache = Cache()
    assert checked(MISSED, cache).verdicts == ["tested"]
    assert checked(MISSED.replace("scalar t", "scalar t\n    % pc: assume t = 0"), cache).verdicts == ["proved"]


def test_a_directive_on_other_names_counts_if_it_rules_out_a_dimension():
    free = "% pc: vector x, y, u, v\n\\[ \\|x\\|_\\infty \\|y\\|_\\infty \\ne \\|x\\|_1 \\|y\\|_1 - 1 \\]"
    step = read_text(free).steps[0]
    for hypotheses, restricts in [(r"\|u\| \le 1", False), (r"\|u\| = 1, \|v\| = 1, \langle u, v \rangle = 0", True)]:
        other = read_text(free.replace("\n", f"\n% pc: assume {hypotheses}\n")).steps[0]
        assert (Memo(0)._key(step) != Memo(0)._key(other)) == restricts


@pytest.mark.parametrize(
    ("hypothesis", "verdict"),
    [(r"\le 2", "refuted"), (r"\le 1, \|y\| \ge 2", "vacuous"), (r"\le 1, c > 1, c < 0", "vacuous")],
)
def test_a_proof_under_other_hypotheses_is_not_believed(hypothesis, verdict):
    cache, text = Cache(), "    % pc: scalar c" + TEXT.rpartition(r"\[")[0]
    assert checked(text, cache).verdicts == ["proved"]
    assert checked(text.replace(r"\le 1", hypothesis), cache).verdicts == [verdict]


def test_a_run_that_is_ended_keeps_what_it_found(work):
    def stop(document, position, result):
        raise InterruptedError

    with pytest.raises(InterruptedError):
        checked(TEXT, Cache(Path("cache")), found=stop)
    assert checked(TEXT, Cache(Path("cache")), work).verdicts == ["proved", "refuted"]
    assert r"\|x + y\| \le \|x\| + 1" not in work["search"]


def test_a_damaged_file_changes_nothing(steps_of):
    first = steps_of("a.tex")
    file, _ = stored()
    whole = file.read_text()
    assert '"held":true' in whole
    for content in (whole.replace('"instances":', '"instances":1'), whole[:-9], "", "null", "[" * 100_000):
        file.write_text(content)
        assert steps_of("a.tex") == first


def test_forged_entries_prove_no_false_step_and_refute_no_true_one(steps_of):
    steps_of("a.tex")
    file, entries = stored()
    tables = [entry for entry in entries.values() if isinstance(entry, dict)]
    for kind in ("proof", "counterexample"):
        forged = next(entry for entry in tables if entry.get(kind))
        forge(file, {key: forged if entry in tables else entry for key, entry in entries.items()})
        assert verdicts(steps_of("a.tex")) == ["proved", "refuted"]


def test_a_cache_that_cannot_be_written_does_no_harm(steps_of, write):
    write("cache", "a file in the way")
    assert verdicts(steps_of("a.tex")) == ["proved", "refuted"]
