"""What the import contracts of pyproject.toml cannot say about the source tree."""

import ast
import re
from collections import Counter

import pytest

from proofcheck import read

MAX_MODULES = 16
PREDICATE = re.compile(r"_?(is|has)_\w+|isinstance|bool|any|all|startswith|endswith|is(alpha|digit|space|upper|lower)")


def test_no_folder_holds_too_many_modules(root):
    counts = Counter(file.parent for file in (root / "proofcheck").rglob("*.py"))
    assert counts
    assert {folder: count for folder, count in counts.items() if count > MAX_MODULES} == {}


def is_boolean(node):
    """As far as its form or its name tells."""
    if isinstance(node, ast.BoolOp):
        return is_boolean(node.values[-1])
    if isinstance(node, ast.Compare | ast.UnaryOp):
        return isinstance(node, ast.Compare) or isinstance(node.op, ast.Not)
    named = node.func if isinstance(node, ast.Call) else node
    return bool(PREDICATE.fullmatch(getattr(named, "id", "") or getattr(named, "attr", "")))


def multiplies_by_a_boolean(node):
    return (
        isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult) and any(map(is_boolean, (node.left, node.right)))
    )


def indexes_args(node):
    return isinstance(node, ast.Subscript) and isinstance(node.value, ast.Attribute) and node.value.attr == "args"


@pytest.mark.parametrize(
    ("is_obscure", "example", "exempt"),
    [
        (multiplies_by_a_boolean, "'s' * (count != 1)", ()),
        (indexes_args, "atom.args[2]", ("polynomials.py",)),  # it gives the parts of an atom their names
    ],
)
def test_the_source_says_what_it_means(root, is_obscure, example, exempt):
    assert is_obscure(ast.parse(example, mode="eval").body)
    files = (file for file in sorted((root / "proofcheck").rglob("*.py")) if file.name not in exempt)
    nodes = ((file, node) for file in files for node in ast.walk(ast.parse(file.read_text("utf-8"))))
    assert [f"{file}:{node.lineno}" for file, node in nodes if is_obscure(node)] == []


def test_every_name_of_the_reader_can_be_imported():
    """Some are imported late, by a table that the type checker does not see."""
    assert [name for name in read.__all__ if not hasattr(read, name)] == []
