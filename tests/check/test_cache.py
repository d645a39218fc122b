import json
from pathlib import Path

import pytest

from proofcheck import prove
from proofcheck.check.workers import Workers

TEXT = r"""
    % pc: vector x, y
    % pc: assume \|y\| \le 1
    \[ \|x + y\| \le \|x\| + 1 \]
    \[ \|x + y\| \le \|x\| \]
"""


@pytest.fixture(autouse=True)
def folder(write, monkeypatch):
    monkeypatch.setenv("PROOFCHECK_CACHE_DIR", "cache")
    write("a.tex", TEXT)


def stored():
    (file,) = Path("cache").iterdir()
    return file, json.loads(file.read_text())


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
    monkeypatch.setattr("proofcheck.check.run.available_cores", lambda: 4)
    monkeypatch.setattr(Workers, "run", lambda self, jobs: (asked.append(jobs), run(self, 1)))
    write("a.tex", "% pc: scalar a\n" + "".join(rf"\[ a \le a + {gap} \]" + "\n" for gap in range(1, 21)))
    for _ in range(2):
        assert cli("check", "a.tex").exit_code == 0
    assert asked == [4, 1]


def test_no_cache_writes_nothing(steps_of):
    steps_of("--no-cache", "a.tex")
    assert not Path("cache").exists()


def test_swapped_entries_change_no_verdict(steps_of):
    steps_of("a.tex")
    file, entries = stored()
    assert len(entries) == 2
    file.write_text(json.dumps(dict(zip(entries, reversed(entries.values()), strict=True))))
    assert verdicts(steps_of("a.tex")) == ["proved", "refuted"]


@pytest.mark.parametrize(("hypothesis", "verdict"), [(r"\le 2", "refuted"), (r"\le 1, \|y\| \ge 2", "vacuous")])
def test_a_proof_under_other_hypotheses_is_not_believed(steps_of, write, monkeypatch, hypothesis, verdict):
    monkeypatch.setattr("proofcheck.check.cache._keys", lambda document, salt: ["first", "second"])
    steps_of("a.tex")
    write("a.tex", TEXT.replace(r"\le 1", hypothesis))
    assert verdicts(steps_of("a.tex"))[0] == verdict


@pytest.mark.parametrize("junk", [None, 7, [], {"proof": [[]], "counts": {}}, {"witness": "x", "counts": None}])
def test_junk_changes_no_verdict(steps_of, junk):
    steps_of("a.tex")
    file, entries = stored()
    for content in (json.dumps(dict.fromkeys(entries, junk)), json.dumps(junk), "[" * 100_000):
        file.write_text(content)
        assert verdicts(steps_of("a.tex")) == ["proved", "refuted"]


def test_a_cache_that_cannot_be_written_does_no_harm(steps_of, write):
    write("cache", "a file in the way")
    assert verdicts(steps_of("a.tex")) == ["proved", "refuted"]
