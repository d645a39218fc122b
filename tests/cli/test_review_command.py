"""What surrounds a review: its inputs, formats and exit statuses."""

import json
import re
import shlex
from pathlib import Path

import pytest

SLIP = r"(a + b)^2 = a^2 + 2 a b - b^2"
SOUND = r"(a + b)^2 = a^2 + 2 a b + b^2"
NEEDS_SIGN = r"\eta \|x + y\| \le \eta \|x\| + \eta \|y\|"
PAPER = rf"""
    Let $x, y \in \mathbb{{R}}^d$, and suppose that $\|y\| \le 1$. Then
    $$ \|x + y\| \le \|x\| + 1 . $$
    Moreover,
    $$ {NEEDS_SIGN} . $$
    Expanding gives
    $$ {SLIP} . $$
"""
FINDINGS = ["proved", "conditional", "suspect"]
IN_MACROS = r"Expanding gives \[ \sq{a + b} = a^2 + 2 a b - b^2 . \]"
MACROS = r"\newcommand{\sq}[1]{(#1)^2}"


@pytest.fixture
def review(cli):
    def review(*arguments):
        done = cli("review", "--format", "json", *arguments)
        return json.loads(done.stdout) | {"status": done.exit_code}

    return review


def findings(report):
    return [step["finding"] for step in report["steps"]]


def places(report):
    return [(step["file"], step["line"]) for step in report["steps"]]


def notebook(*cells):
    listed = [{"cell_type": "markdown", "metadata": {}, "source": cell} for cell in cells]
    return json.dumps({"cells": listed, "metadata": {}, "nbformat": 4, "nbformat_minor": 4})


def test_the_json_has_the_keys_of_the_contract(review, write):
    write("a.tex", PAPER)
    report = review("./a.tex")
    assert (report["schema"], report["status"]) == (1, 1)
    assert report["summary"] == {"proved": 1, "conditional": 1, "suspect": 1, "stated": 0, "open": 0}
    keys = "file line column finding lhs relation rhs reason uses needs suggestions counterexample"
    assert all(set(keys.split()) <= step.keys() for step in report["steps"])
    proved, conditional, suspect = report["steps"]
    assert (proved["file"], proved["line"], proved["column"], proved["relation"]) == ("./a.tex", 2, 14, "<=")
    (use,) = proved["uses"]
    assert (use["file"], use["line"], use["read_as"]) == ("./a.tex", 1, r"\|y\| \le 1")
    assert r"suppose that $\|y\| \le 1$" in use["text"]
    assert (len(conditional["needs"]), conditional["counterexample"]) == (1, None)
    assert suspect["suggestions"]
    assert {"symbols", "lhs", "rhs"} <= suspect["counterexample"].keys()


def test_the_text_has_suspects_then_conditions_then_counts(cli, write):
    write("a.tex", PAPER + f"    Again,\n    $$ {NEEDS_SIGN.replace('y', 'z')} $$")
    lines = cli("review", "a.tex").stdout.splitlines()
    assert re.findall(r"^a\.tex:(\d+):\d+: (\w+)", "\n".join(lines), re.MULTILINE) == [
        ("6", "suspect"),
        ("4", "condition"),
    ]
    assert lines[-2].endswith("for lines 4, 8)")
    assert lines[-1] == "4 steps in 1 file: 1 proved, 2 conditional, 1 suspect."
    assert "from ‖y‖ ≤ 1 (line 1)" in cli("review", "--all", "a.tex").stdout


def test_bold_letters_are_shown_as_such(cli, write):
    text = r"Let $\mathbf{y} \in \mathbb{R}^d$ and $\|\mathbf{y}\| \le 1$. Then \[ \|2 \mathbf{y}\| \le 2 \]"
    assert "from ‖\N{MATHEMATICAL BOLD SMALL Y}‖ ≤ 1" in cli("review", "--all", write("a.tex", text)).stdout


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        ("sound.tex", 0),
        ("conditional.tex", 0),
        ("empty.tex", 0),
        ("slip.tex", 1),
        ("", 2),
        ("missing.tex", 2),
        ("slip.tex missing.tex", 2),
        ("derivation.py", 2),
        ("--context missing.pc sound.tex", 2),
        ("--jobs 0 sound.tex", 2),
        ("--format yaml sound.tex", 2),
    ],
)
def test_exit_statuses(cli, write, arguments, status):
    for name, claim in {"sound": SOUND, "conditional": NEEDS_SIGN, "slip": SLIP}.items():
        write(f"{name}.tex", rf"Thus \[ {claim} \]")
    write("empty.tex", "")
    write("derivation.py", "raise SystemExit(7)")
    assert cli("review", "--jobs", "1", *arguments.split()).exit_code == status


def test_a_file_that_cannot_be_opened_does_not_stop_the_others(review, write):
    report = review("--jobs", "1", "missing.tex", write("a.tex", PAPER))
    assert (findings(report), report["status"]) == (FINDINGS, 2)
    assert "missing.tex" in report["errors"][0]["message"]


def test_github_annotations(cli, write):
    done = cli("review", "--format", "github", write("a.tex", PAPER + r"    \input{gone}"))
    suspect, conditional, note, summary = done.stdout.splitlines()
    assert suspect.startswith("::error file=a.tex,line=6,col=14,endColumn=14,title=proofcheck%3A suspect::")
    assert "%0Asuggestion: " in suspect
    assert conditional.startswith("::notice file=a.tex,line=4,")
    assert note.startswith("::warning file=a.tex,")
    assert "gone was not found" in note
    assert (summary, done.exit_code) == ("3 steps in 1 file: 1 proved, 1 conditional, 1 suspect.", 1)


@pytest.mark.parametrize("name", ["a.md", "a.qmd", "a.txt"])
def test_markdown(review, write, name):
    assert findings(review(write(name, PAPER))) == FINDINGS


def test_a_notebook_carries_its_context_from_cell_to_cell(cli, review, write):
    context, *rest = (line.strip() for line in PAPER.strip().splitlines())
    write("a.ipynb", notebook(context, "\n".join(rest), f"Again,\n$$ {NEEDS_SIGN.replace('y', 'z')} $$"))
    report = review("a.ipynb")
    assert findings(report) == [*FINDINGS, "conditional"]
    assert (report["steps"][0]["cell"], report["steps"][0]["uses"][0]["cell"]) == (2, 1)
    assert "for lines 3, a.ipynb:cell 3:2)" in cli("review", "a.ipynb").stdout


def test_paths_and_folders_give_one_report_with_any_number_of_workers(review, write):
    write("notes/b.md", f"Thus $$ {SOUND} $$")
    write("notes/deeper/c.tex", rf"Thus \[ {SLIP} \]")
    report = review("--jobs", "1", write("a.tex", PAPER), "notes")
    assert [file for file, _ in places(report)] == [*["a.tex"] * 3, "notes/b.md", "notes/deeper/c.tex"]
    assert review("--jobs", "2", "a.tex", "notes") == report


def test_a_context_file_and_a_macro_file(review, write):
    write("a.tex", rf"Moreover, \[ {NEEDS_SIGN} . \] {IN_MACROS}")
    assert findings(review("a.tex")) == ["conditional", "open"]
    report = review("--context", write("c.pc", r"scalar \eta > 0"), "--macros", write("m.tex", MACROS), "a.tex")
    assert findings(report) == ["proved", "suspect"]
    assert report["steps"][0]["uses"][0]["file"] == "c.pc"


def test_project_defaults(review, write, monkeypatch):
    write("paper/a.tex", rf"Moreover, \[ {NEEDS_SIGN} . \] {IN_MACROS}")
    write("c.pc", r"scalar \eta > 0")
    write("m.tex", MACROS)
    write("pyproject.toml", '[tool.proofcheck]\npaths = ["paper"]\nmacros = ["m.tex"]\ncontext = "c.pc"\nstrict = true')
    assert findings(review()) == ["proved", "suspect"]
    monkeypatch.chdir("paper")
    assert findings(review()) == ["proved", "suspect"]


@pytest.mark.parametrize(
    ("opening", "options"),
    [
        (r"\input{gone}", []),
        (r"\usepackage{styles/gone}", []),
        (r"\usepackage{mymacros}", []),
        ("", ["--macros", "gone.tex"]),
    ],
)
def test_a_missing_include_or_macro_file_is_a_note(cli, review, write, opening, options):
    report = review(*options, write("a.tex", rf"{opening} Thus \[ {SOUND} \]"))
    assert (findings(report), report["status"], report["errors"]) == (["proved"], 0, [])
    (note,) = report["notes"]
    assert "was not found" in note
    assert note in cli("review", *options, "a.tex").stdout


@pytest.fixture
def thesis(write):
    write("pyproject.toml", "")
    write("macros.tex", MACROS)
    write("chapters/one.tex", r"Let $x, y \in \mathbb{R}^d$ and $\|y\| \le 1$. Thus \[ \|2 y\| \le 2 . \]")
    write("chapters/two.tex", "Hence\n" + r"\[ \|x + y\| \le \|x\| + 1 . \]" + f"\n{IN_MACROS}")
    parts = r"\input{chapters/one} \include{chapters/two}"
    write("main.tex", rf"\documentclass{{book}} \input{{macros}} \begin{{document}} {parts} \end{{document}}")


@pytest.mark.usefixtures("thesis")
@pytest.mark.parametrize("path", ["main.tex", "."])
def test_a_project_from_its_root(review, path):
    report = review(path)
    assert findings(report) == ["proved", "proved", "suspect"]
    assert places(report) == [("chapters/one.tex", 1), ("chapters/two.tex", 2), ("chapters/two.tex", 3)]


@pytest.mark.usefixtures("thesis")
@pytest.mark.parametrize(
    ("folder", "path"), [(".", "chapters/two.tex"), (".", "./chapters/two.tex"), ("chapters", "two.tex")]
)
def test_a_chapter_has_the_macros_and_hypotheses_before_it(review, monkeypatch, folder, path):
    monkeypatch.chdir(folder)
    report = review(path)
    assert (findings(report), places(report)) == (["proved", "suspect"], [(path, 2), (path, 3)])
    assert Path(report["steps"][0]["uses"][0]["file"]).name == "one.tex"


@pytest.mark.usefixtures("thesis")
def test_the_hook_reports_a_slip_once_when_a_commit_holds_the_root_and_its_parts(cli, root):
    hook = (root / ".pre-commit-hooks.yaml").read_text().partition("id: proofcheck-review")[2]
    entry, pattern = (re.search(rf"{key}: (.*)", hook)[1] for key in ("entry", "files"))
    files = [str(path) for path in sorted(Path().rglob("*")) if re.search(pattern, str(path))]
    program, *arguments = shlex.split(entry)
    done = cli(*arguments, "--jobs", "1", *files)
    assert (program, len(files), done.exit_code) == ("proofcheck", 4, 1)
    assert done.stdout.count(": suspect: ") == 1
    assert "3 steps in 4 files" in done.stdout
