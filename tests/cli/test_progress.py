"""What a user sees while a run goes on, and after a save."""

import click
import pytest

from proofcheck.check import Settings, check_documents
from proofcheck.cli.watching import changes
from proofcheck.errors import Place
from proofcheck.read import read_text
from proofcheck.report import progress

STEPS = "Expanding gives\n\\[ (a + b)^2 = a^2 + 2 a b - b^2 \\]\nMoreover,\n\\[ a \\le a + 1 \\]\n"


@pytest.mark.parametrize(("command", "verdict"), [("check", "refuted"), ("review", "suspect")])
def test_a_long_run_shows_a_wrong_step_before_it_turns_to_the_next(cli, write, monkeypatch, command, verdict):
    write("a.tex", "% pc: scalar a, b\n" + STEPS)
    monkeypatch.setattr(progress, "_SECONDS_BETWEEN_LOG_LINES", 0)
    shown = cli(command, "--no-cache", "a.tex").stderr
    assert shown.count(f"found {verdict}") == 1
    assert shown.index("at a.tex:3:") < shown.index(f"a.tex:3:14: found {verdict}: ") < shown.index("at a.tex:5:")


def test_the_bar_fits_the_terminal_and_leaves_nothing_behind(monkeypatch, capsys):
    monkeypatch.setattr(progress, "is_terminal", lambda stream: True)
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 0)
    monkeypatch.setenv("COLUMNS", "70")
    with progress.Progress("checking 9 steps") as bar:
        bar.begin(Place("chapters/" * 9 + "\x1b.tex", 12, 3))
        bar.show(0.5)
    drawn, erased, _ = capsys.readouterr().err.split("\r")
    assert drawn.endswith("/?.tex:12:3")
    assert erased == " " * len(drawn) == " " * 69


def test_changes_name_only_the_steps_that_a_save_touched():
    def checked(context, *claims):
        text = "\n".join([f"% pc: scalar {context}", *(rf"\[ {claim} \]" for claim in claims)])
        return check_documents([read_text(text, file="a.tex")], Settings(instances=20, diagnose=False))

    def since_first(*document):
        return [click.unstyle(line).strip() for line in changes(first, checked(*document))]

    first = checked("a", "a < 0 + a", "a = a", r"a \ge 0", "2 = 2")
    assert since_first("a\n", "a < 0 + a", "a = a", r"a \ge 0", "2 = 2") == [
        "Since the last check, no step and no verdict has changed."
    ]
    assert since_first("a > 0", "a < 1 + a", "a = a", "1 = 1", r"a \ge 0")[1:] == [
        "a.tex:2:6: edited: refuted → proved",
        "a.tex:4:6: new: proved",
        "a.tex:5:6: changed: refuted → proved",
        "1 step removed",
    ]
