"""The examples in the README and the docs run as they stand."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    fences = (token for token in MarkdownIt().parse(page.read_text("utf-8")) if token.type == "fence")
    return [(fence.info.split()[1:], fence.content) for fence in fences if fence.info.split()[:1] == [language]]


def pages_with(language):
    return pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, language)], ids=lambda p: p.name)


@pytest.fixture
def folder(page, write):
    """The shipped derivations, and each block that names its file, as in ```latex file=notes.tex."""
    Path("derivations").symlink_to(ROOT / "derivations")
    for language in ("latex", "markdown", "python", "toml", "json", "text"):
        for words, content in blocks(page, language):
            for word in words:
                if word.startswith("file="):
                    write(word.removeprefix("file="), content)


@pages_with("python")
def test_python_blocks_run_in_order(page, folder):
    Path("page.py").write_text("\n".join(content for _, content in blocks(page, "python")), "utf-8")
    done = subprocess.run([sys.executable, "page.py"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pages_with("py")
def test_excerpts_stand_in_their_source_files(page):
    for (word,), content in blocks(page, "py"):
        assert content in (ROOT / word.removeprefix("source=")).read_text("utf-8")


@pages_with("console")
def test_console_blocks_print_what_they_show(page, folder, cli, monkeypatch):
    """Three dots stand for any text, or alone for any lines. What follows the last line shown is not compared."""
    for name in ("CI", "BUILD_NUMBER"):  # under either, pytest prints more than it does for a reader of the docs
        monkeypatch.delenv(name, raising=False)
    for _, content in blocks(page, "console"):
        for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", content, re.MULTILINE):
            program, *arguments = shlex.split(command, comments=True)
            if program == "pytest":
                done = subprocess.run([sys.executable, "-m", "pytest", *arguments], capture_output=True, text=True)
                status, output = done.returncode, done.stdout
            else:
                assert program == "proofcheck", f"use a sh block for {command}"
                done = cli(*arguments)
                status, output = done.exit_code, re.sub(r"(?m)^checking [\d,]+ steps: .*\n", "", done.output)
            assert status in (0, 1), output
            assert re.match("".join(map(pattern_of, shown.splitlines())), output), output


def pattern_of(line):
    return r"(?:.*\n)*?" if line.strip() == "..." else ".*".join(map(re.escape, line.split("..."))) + "\n"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    inline = (child for token in MarkdownIt().parse(page.read_text("utf-8")) for child in token.children or ())
    targets = [
        token.attrGet("href") or token.attrGet("src") for token in inline if token.type in ("link_open", "image")
    ]
    assert [t for t in targets if ":" not in t and not (page.parent / t.partition("#")[0]).exists()] == []
