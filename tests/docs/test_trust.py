"""docs/trust.md is true of the code. `python tests/docs/test_trust.py` rewrites its counts."""

import re
from pathlib import Path

import pytest

from proofcheck.kernel.rules import RULES
from proofcheck.kernel.theories import LAWS, THEORIES

ROOT = Path(__file__).parents[2]
PAGE, PACKAGE = ROOT / "docs" / "trust.md", ROOT / "proofcheck"
TEXT = PAGE.read_text("utf-8")
ROW = re.compile(r"^\| ([^|]+) \| (`[^|]+\.py`) \| ([\d,]+) \|$", re.MULTILINE)
TOTAL = re.compile(r"`(proved|refuted)` rests on ([\d,]+) lines")
SHARED = ("the claims", "the operators", "the verdicts")
PARTS = {
    "proved": (*SHARED, "the bridge", "the kernel's core", "the kernel's theories"),
    "refuted": (*SHARED, "the exact evaluator", "the writing out"),
}
TRUSTED_FOLDERS = (
    "read",
    "claims",
    "operators",
    "certify",
    "kernel",
    "numeric/exact",
    "numeric/probability",
    "numeric/sets",
)
TITLES = [law.words for law in LAWS.values() if law.is_classical]
COUNTS = {"rules": len(RULES), "axioms": len(LAWS) - len(TITLES), "library lemmas": len(TITLES)}


def files_of(cell):
    found = [sorted(PACKAGE.glob(pattern)) for pattern in re.findall("`(.+?)`", cell)]
    assert all(found), f"one of these is gone: {cell}"
    return [file for files in found for file in files]


def lines_of(cell):
    return sum(file.read_bytes().count(b"\n") for file in files_of(cell))


def lines_under(verdict):
    cells = {part: cell for part, cell, _ in ROW.findall(TEXT)}
    return sum(lines_of(cells[part]) for part in PARTS[verdict])


@pytest.mark.parametrize("row", ROW.findall(TEXT), ids=lambda row: row[0])
def test_a_line_count_is_within_a_tenth(row):
    _, cell, stated = row
    assert int(stated.replace(",", "")) == pytest.approx(lines_of(cell), rel=0.1), f"run: python {__file__}"


@pytest.mark.parametrize("verdict", PARTS)
def test_a_total_is_within_a_tenth(verdict):
    stated = dict(TOTAL.findall(TEXT))[verdict]
    assert int(stated.replace(",", "")) == pytest.approx(lines_under(verdict), rel=0.1), f"run: python {__file__}"


def test_no_file_of_a_trusted_package_is_left_out():
    listed = {file for _, cell, _ in ROW.findall(TEXT) for file in files_of(cell)}
    trusted = {file for name in TRUSTED_FOLDERS for file in (PACKAGE / name).rglob("*.py")}
    assert trusted - listed == set()


def test_every_rule_theory_and_library_lemma_is_listed():
    theories = [f"| `{theory.__name__.rpartition('.')[-1]}` |" for theory in THEORIES]
    counts = [f" {count} {things}" for things, count in COUNTS.items()]
    wanted = [*(f"`{rule}`" for rule in RULES), *theories, *TITLES, *counts]
    assert [words for words in wanted if words not in TEXT] == []


if __name__ == "__main__":
    text = ROW.sub(lambda row: f"| {row[1]} | {row[2]} | {round(lines_of(row[2]), -1):,} |", TEXT)
    text = TOTAL.sub(lambda total: f"`{total[1]}` rests on {round(lines_under(total[1]), -1):,} lines", text)
    for things, count in COUNTS.items():
        text = re.sub(rf"\d+ {things}", f"{count} {things}", text)
    PAGE.write_text(text, "utf-8")
