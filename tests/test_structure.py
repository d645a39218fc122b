"""What the import contracts of pyproject.toml cannot say about the source tree."""

from collections import Counter

MAX_MODULES = 16


def test_no_folder_holds_too_many_modules(root):
    counts = Counter(file.parent for file in (root / "proofcheck").rglob("*.py"))
    assert counts
    assert {folder: count for folder, count in counts.items() if count > MAX_MODULES} == {}
