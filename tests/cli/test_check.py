import json
import os
import pty
import queue
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

RIGHT = r"""
    % pc: vector x, y
    % pc: assume \|y\| \le 1
    \[ \|x + y\| \le \|x\| + 1 \]
"""
WRONG = r"""
    % pc: scalar a
    \[ a^2 \ge a \]
"""
UNDECLARED = r"\[ a^2 \ge a \]"
COMMAND = [sys.executable, "-m", "proofcheck"]


@pytest.mark.parametrize(
    ("text", "verdict", "status", "strict_status"),
    [
        (RIGHT, "proved", 0, 0),
        (WRONG, "refuted", 1, 1),
        (UNDECLARED, "unknown", 0, 1),
        ("% pc: scalar a\n" r"\[ a + \le 1 \]", "unread", 1, 1),
        ("% pc: scalar a > 1\n% pc: assume a < 0\n" r"\[ a \le a + 1 \] \[ a = 7 \]", "vacuous", 1, 1),
    ],
)
def test_exit_status(cli, write, steps_of, text, verdict, status, strict_status):
    file = write("a.tex", text)
    assert {step["verdict"] for step in steps_of(file)} == {verdict}
    assert cli("check", file).exit_code == status
    assert cli("check", "--strict", file).exit_code == strict_status


def test_json_follows_the_contract(cli, write):
    report = json.loads(cli("check", "--format", "json", write("a.tex", RIGHT), write("b.tex", WRONG)).stdout)
    right, wrong = report["steps"]
    assert report["schema"] == 1
    assert report["summary"] == {"proved": 1, "refuted": 1} | dict.fromkeys(
        ["tested", "unknown", "unread", "vacuous", "skipped"], 0
    )
    assert (right["file"], right["line"], right["column"], right["relation"]) == ("a.tex", 3, 14, "<=")
    assert r"\|y\| \le 1" in right["uses"]
    assert right["numeric"]["instances"] >= 200
    assert right["numeric"]["smallest_slack"] > -1e-9
    assert right["counterexample"] is None
    assert wrong["counterexample"]["symbols"] == {"a": "1/2"}
    assert (wrong["counterexample"]["lhs"], wrong["counterexample"]["rhs"]) == ("1/4", "1/2")


def test_text_shows_the_place_the_line_and_the_instance(cli, write):
    lines = cli("check", write("a.tex", WRONG)).stdout.splitlines()
    assert lines[:4] == [
        "a.tex:2:8: refuted: the left side is 1/4 and the right side is 1/2",
        r"    2 | \[ a^2 \ge a \]",
        "      |        ^^^",
        "      with a = 1/2",
    ]
    assert lines[-2] == "1 step in 1 file: 1 refuted."
    assert "not the prose" in lines[-1]


def test_verbose_shows_the_reading_and_quiet_hides_proved_steps(cli, write):
    file = write("a.tex", RIGHT)
    assert "left side:  ‖x + y‖  (a scalar)" in cli("check", "--verbose", file).stdout
    assert "where x (vector); y (vector)" in cli("check", "--verbose", file).stdout
    assert "a.tex:3" not in cli("check", "--quiet", file).stdout


def test_guesses_and_unused_hypotheses_are_shown(cli, write):
    assert "their sorts are guesses: a (scalar)" in cli("check", write("a.tex", UNDECLARED)).stdout
    spare = RIGHT.replace(r"\le 1", r"\le 1, \|x\| \le 5")
    assert "no proof used the hypothesis ‖x‖ ≤ 5" in cli("check", write("b.tex", spare)).stdout


def test_github_annotations_escape_their_fields(cli, write):
    first = cli("check", "--format", "github", write("a,b%.tex", WRONG)).stdout.splitlines()[0]
    assert first.startswith("::error file=a%2Cb%25.tex,line=2,col=8,endColumn=10,title=proofcheck%3A refuted::")
    assert "%0Awith a = 1/2" in first


@pytest.mark.parametrize(
    ("name", "content"),
    [("missing.tex", None), ("missing.py", None), ("bytes.tex", b"\xff\xfe\x80"), ("typo.tex", b"% pc: vectr x\n")],
)
def test_a_bad_file_gets_one_message_and_does_not_stop_the_others(cli, write, name, content):
    good = write("good.tex", RIGHT)
    if content:
        Path(name).write_bytes(content)
    done = cli("check", "--format", "json", name, good)
    report = json.loads(done.stdout)
    assert done.exit_code == 2
    assert done.stderr.count("error:") == len(report["errors"]) == 1
    assert name in done.stderr
    assert report["summary"]["proved"] == 1


def test_a_folder_is_its_documents_and_never_its_python(write, steps_of):
    write("notes/deep/b.tex", WRONG)
    write("notes/a.tex", RIGHT)
    write("notes/script.py", "open('ran', 'w')")
    assert [step["file"] for step in steps_of("notes")] == ["notes/a.tex", "notes/deep/b.tex"]
    assert not Path("ran").exists()


def test_a_project_gives_paths_macros_and_strictness(cli, write, monkeypatch):
    write("pyproject.toml", '[tool.proofcheck]\npaths = ["notes"]\nmacros = ["macros.tex"]\nstrict = true\n')
    write("macros.tex", r"\newcommand{\sq}[1]{#1^2}")
    write("notes/a.tex", r"\[ \sq{a} \ge a \]")
    monkeypatch.chdir("notes")
    assert "1 unknown" in cli("check").stdout
    assert (cli("check").exit_code, cli("check", "--no-strict").exit_code) == (1, 0)


@pytest.mark.parametrize(
    ("table", "advice"), [("path = []", "use one of paths"), ('paths = "a"', "write paths = ["), ("paths =", "line 2")]
)
def test_a_wrong_project_table_names_the_fix(cli, write, table, advice):
    write("pyproject.toml", f"[tool.proofcheck]\n{table}\n")
    done = cli("check", write("a.tex", RIGHT))
    assert done.exit_code == 2
    assert advice in done.stderr


def test_control_characters_do_not_reach_the_terminal(write):
    done = subprocess.run([*COMMAND, "check", write("a.tex", "\x1b[2J \\[ 1 = 2 \\]")], capture_output=True)
    assert b"refuted" in done.stdout
    assert b"\x1b" not in done.stdout


@pytest.mark.parametrize(("no_color", "is_coloured"), [("", True), ("1", False)])
def test_colour_on_a_terminal_unless_it_is_unwanted(write, no_color, is_coloured):
    ours, theirs = pty.openpty()
    environment = os.environ | {"NO_COLOR": no_color, "TERM": "xterm"}
    subprocess.run([*COMMAND, "check", "missing.py"], stderr=theirs, env=environment)
    shown = os.read(ours, 4096)
    os.close(ours)
    os.close(theirs)
    assert b"missing.py" in shown
    assert (b"\x1b[" in shown) == is_coloured


@pytest.mark.parametrize("command", [[], ["check"], ["latex"], ["report"], ["examples"]])
def test_help_imports_nothing_heavy(command):
    done = subprocess.run([sys.executable, "-X", "importtime", *COMMAND[1:], *command, "--help"], capture_output=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.decode().splitlines()}
    assert b"Usage: proofcheck" in done.stdout
    assert "click" in imported
    assert not imported & {"sympy", "numpy", "mpmath", "hypothesis"}


def test_a_tex_document_imports_no_library_of_another_format_or_command(write):
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], "check", "--format", "json", write("a.tex", RIGHT)]
    done = subprocess.run(command, capture_output=True, text=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert json.loads(done.stdout)["summary"]["proved"]
    assert not imported & {"markdown_it", "tree_sitter", "yaml", "jinja2", "rich", "scipy", "pytest", "matplotlib"}
    assert not imported & {"proofcheck.read.prose", "proofcheck.read.draft", "proofcheck.review"}


def test_watch_checks_again_on_save_and_ends_with_ctrl_c(write):
    file = write("a.tex", RIGHT)
    lines = queue.Queue()
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}

    def until_it_waits():
        return "".join(iter(lambda: (line := lines.get(timeout=120)).startswith("Watching") or line, True))

    with subprocess.Popen([*COMMAND, "check", "--watch", file], **pipes, preexec_fn=_heed_ctrl_c) as process:
        reader = threading.Thread(target=lambda: [lines.put(line) for line in process.stdout])
        reader.start()
        try:
            assert "1 proved" in until_it_waits()
            write(file, "% pc: vectr x")
            assert "error" in until_it_waits()
            write(file, WRONG)
            shown = until_it_waits()
            assert "1 refuted" in shown
            assert "proved → refuted" in shown
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == 130
        finally:
            process.kill()
            reader.join()


def _heed_ctrl_c():
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # a shell's background job inherits it as ignored


def test_examples_are_written_and_edits_are_kept(cli, write):
    assert cli("examples", "out").exit_code == cli("examples", "out").exit_code == 0
    assert Path("out/layer_inheritance.tex").is_file()
    assert cli("check", "--strict", "out/network_lipschitz.py").exit_code == 0
    write("out/value_iteration.py", "# mine")
    assert "--force" in cli("examples", "out").stderr
    assert Path("out/value_iteration.py").read_text() == "# mine"
