"""What an output may replace, and what reaches it."""

import os
import re
from dataclasses import replace
from pathlib import Path

import pytest

from proofcheck.cli.options import Reading

OK = "% pc: scalar a\n\\[ a \\le a + 1 \\]\n"
FALSE = "% pc: scalar a\n\\[ a + 1 \\le a \\]\n"
WRITERS = ["latex", "report", "tests"]


@pytest.mark.parametrize("command", WRITERS)
def test_only_our_own_files_are_replaced_without_force(cli, write, command):
    arguments = [command, write("ok.tex", OK), "-o", "link"]
    os.symlink(write("thesis.tex", "The only copy."), "link")
    refused = cli(*arguments)
    assert (refused.exit_code, Path("thesis.tex").read_text()) == (2, "The only copy.")
    assert "--force" in refused.stderr
    assert cli(*arguments, "--force").exit_code == cli(*arguments).exit_code == 0
    assert "proofcheck" in Path("thesis.tex").read_text()


@pytest.mark.parametrize(
    "earlier",
    [
        "",
        "% Written by `proofcheck latex`. The comments that start with pc let `proofcheck check` read it again.\n",
        '"""Property-based tests of a derivation, written by `proofcheck tests`.\n',
        '<!DOCTYPE html>\n<title>proofcheck: a.tex</title>\n<body class="pc">\n<h1>proofcheck report</h1>\n',
    ],
)
def test_an_empty_file_and_outputs_of_the_first_release_are_replaced(cli, write, earlier):
    assert cli("report", write("ok.tex", OK), "-o", write("out", earlier)).exit_code == 0


@pytest.mark.parametrize("output", ["ok.tex", "hard", "pyproject.toml", "locked.html"])
def test_force_replaces_no_input_and_no_read_only_file(cli, write, output):
    os.link(write("ok.tex", OK), "hard")
    write("pyproject.toml", "[tool.proofcheck]\n")
    os.chmod(write("locked.html", "old"), 0o444)
    before = Path(output).read_text()
    assert cli("report", "ok.tex", "-o", output, "--force").exit_code == 2
    assert Path(output).read_text() == before


def test_a_document_that_fails_keeps_its_includes_and_not_our_page(cli, write):
    files = [write("broken.tex", "% pc: scaler a\n\\input{part}\n"), write("ok.tex", OK)]
    done = cli("report", *files, "-o", write("part.tex", "A chapter."), "--force")
    assert "may be part of a document" in done.stderr
    assert Path("part.tex").read_text() == "A chapter."
    assert all("Wrote page.html" in cli("report", *files, "-o", "page.html").stderr for _ in range(2))


@pytest.mark.parametrize("name", ["plot.png", "plot.pdf", "plot.svg"])
def test_a_plot_replaces_only_a_plot_of_ours(cli, write, monkeypatch, name):
    figures = pytest.importorskip("matplotlib.figure")
    write("net.json", '{"case": 1, "S": [[1]], "filter_taps_per_layer": [[0, 1]], "activation": "relu"}')
    arguments = ["gnn", "--instance", "net.json", "--plot", name]
    figures.Figure().savefig(name)
    assert "--force" in cli(*arguments).stderr
    with monkeypatch.context() as patch:
        patch.setattr("proofcheck.gnn.plot._MARK", "")  # as the first release drew it
        assert cli(*arguments, "--force").exit_code == 0
    assert cli(*arguments).exit_code == cli(*arguments).exit_code == 0


def test_examples_leave_a_read_only_file(cli, write):
    os.chmod(write("out/value_iteration.py", "# mine"), 0o444)
    assert "read-only" in cli("examples", "out", "--force").stderr
    assert os.listdir("out") == ["value_iteration.py"]


@pytest.mark.parametrize(
    "command", ["check -v", "check --format github", "check --format json", "init", "latex", "report", "tests"]
)
def test_control_characters_stay_text(cli, write, command):
    codes = "\x1b]0;TITLE\x07\x9b\u202e"
    text = f"\\title{{{codes}}}\n% pc: scalar a, b\n\\[ a \\le b \\quad \\text{{if {codes} x}} \\]\n\n"
    text += f"\\[ {codes} + \\le a \\]\n\n\\[ z_{{\\text{{{codes}}}}} \\le y \\]\n"
    done = cli(*command.split(), write("a\x1b.tex", text))
    assert done.stdout
    assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]", done.output)


@pytest.fixture
def incomplete(monkeypatch):
    load = Reading.load
    changes = {"notes": ("the appendix was not found",), "incomplete": True}
    monkeypatch.setattr(Reading, "load", lambda self, path: replace(load(self, path), **changes))


@pytest.mark.parametrize("command", ["check", "check --format github", "check --format json", *WRITERS])
def test_every_format_holds_the_notes(cli, write, incomplete, command):
    done = cli(*command.split(), write("ok.tex", OK))
    assert done.exit_code == 0
    assert "the appendix was not found" in " ".join(done.stdout.split())


def test_a_strict_run_says_that_a_part_was_not_read(cli, write, incomplete):
    done = cli("check", "--strict", write("ok.tex", OK))
    assert done.exit_code == 1
    assert "part of this document was not read: the appendix" in done.stderr


@pytest.mark.parametrize(("text", "cause"), [("", "no displayed formula"), ("% pc: skip\n\\[ 1 = 2 \\]", "skipped")])
def test_a_strict_run_fails_if_nothing_was_checked(cli, write, text, cause):
    assert cli("check", write("a.tex", text)).exit_code == 0
    done = cli("check", "--strict", "a.tex")
    assert done.exit_code == 1
    assert cause in done.stderr
    assert cli("check", "--strict", "a.tex", write("ok.tex", OK)).exit_code == 0


@pytest.mark.parametrize("workspace", ["", ".", "repository"])
def test_annotations_count_from_the_repository_and_open_with_refuted_steps(cli, write, monkeypatch, workspace):
    write("repository/.git/HEAD", "")
    write("repository/paper/a.tex", "\\[ 1 + \\le 2 \\]\n\nNext,\n" + FALSE)
    monkeypatch.setenv("GITHUB_WORKSPACE", workspace and os.path.abspath(workspace))
    monkeypatch.chdir("repository/paper")
    first = cli("check", "--format", "github", "./a.tex").stdout.splitlines()[0]
    assert first.startswith("::error file=paper/a.tex,line=5,")
