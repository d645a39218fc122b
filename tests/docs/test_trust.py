"""docs/trust.md is true of the code. `python tests/docs/test_trust.py` rewrites its line counts."""

import re
from pathlib import Path

import pytest

from proofcheck.kernel.rules import RULES
from proofcheck.kernel.theories import LAWS

ROOT = Path(__file__).parents[2]
PAGE, PACKAGE = ROOT / "docs" / "trust.md", ROOT / "proofcheck"
TEXT = PAGE.read_text("utf-8")
ROW = re.compile(r"^\| ([^|]+) \| (`[^|]+\.py`) \| ([\d,]+) \|$", re.MULTILINE)


def files_of(cell):
    found = [sorted(PACKAGE.glob(pattern)) for pattern in re.findall("`(.+?)`", cell)]
    assert all(found), f"one of these is gone: {cell}"
    return [file for files in found for file in files]


def lines_of(cell):
    return sum(file.read_bytes().count(b"\n") for file in files_of(cell))


@pytest.mark.parametrize("row", ROW.findall(TEXT), ids=lambda row: row[0])
def test_a_line_count_is_within_a_tenth(row):
    _, cell, stated = row
    assert int(stated.replace(",", "")) == pytest.approx(lines_of(cell), rel=0.1), f"run: python {__file__}"


def test_no_file_of_a_trusted_package_is_left_out():
    listed = {file for _, cell, _ in ROW.findall(TEXT) for file in files_of(cell)}
    trusted = {
        file for name in ("read", "claims", "kernel", "numeric/exact") for file in (PACKAGE / name).rglob("*.py")
    }
    assert {file for file in trusted - listed if file.name != "__init__.py"} == set()


def test_every_rule_and_library_lemma_is_listed():
    titles = [law.words for law in LAWS.values() if law.is_classical]
    names = [*(f"`{rule}`" for rule in RULES), *titles]
    counts = [f"{len(RULES)} rules", f"{len(LAWS) - len(titles)} axioms", f"{len(titles)} library lemmas"]
    assert [words for words in names + counts if words not in TEXT] == []


if __name__ == "__main__":
    PAGE.write_text(ROW.sub(lambda row: f"| {row[1]} | {row[2]} | {round(lines_of(row[2]), -1):,} |", TEXT), "utf-8")
