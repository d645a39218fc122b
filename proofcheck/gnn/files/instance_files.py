"""Instance files. This is a stored format: a key, once read, keeps its meaning and its default in every release."""

import difflib
import inspect
import json
import os
import re
from decimal import Decimal
from pathlib import Path
from typing import Any

from proofcheck.errors import Place, ProofcheckError
from proofcheck.files import write_whole
from proofcheck.gnn import entries
from proofcheck.gnn.files.data_files import format_suffix, read_npy, read_text
from proofcheck.gnn.files.edge_lists import EdgeList, read_edge_list
from proofcheck.gnn.files.matrix_market import read_matrix_market
from proofcheck.gnn.instance import CASES, Instance

SCHEMA = 1
_PARAMETERS = inspect.signature(Instance).parameters
# Keys that describe an instance or record results for it.
_DESCRIPTIVE = {"name", "purpose", "comment", "perturbation", "n", "layers", "schema", "C", "C_definition"}
_COMMENT = re.compile(
    r"(?is)([_#$]|//).*|(comment|note|remark)s?[-_ ]?[0-9]*|name|purpose|description|title|authors?|date|id"
)
_RESULT = re.compile(
    r"((first_order|bound|sharper_bound|general_bound|expected|wrong)_coefficient|coefficient_(for|per))(_\w+)?"
    r"|C_per_layer|delta_min_over_bases|ratio_to_bound|remainder_order"
)
_OTHER_FORMATS = {
    *(".adjlist", ".dot", ".gexf", ".gml", ".graphml", ".gv", ".json", ".mat", ".npz", ".parquet", ".pickle", ".pkl"),
    *(".pt", ".xls", ".xlsx", ".bz2", ".xz", ".zip"),
}
_FIRST_ROW = re.compile(r'"S"\s*:\s*\[\s*\[([^\[\]]*)\]')


def load_instance(path: str | os.PathLike[str]) -> Instance:
    """Read an instance from a JSON file. Files that it names are looked for beside it."""
    return read_instance(Path(path))[0]


def save_instance(instance: Instance, path: str | os.PathLike[str]) -> None:
    """Write an instance as JSON, with no loss of digits."""
    keys = {"schema": SCHEMA, **instance.arguments()}
    write_whole(Path(path), "{\n" + ",\n".join(f' "{k}": {json.dumps(v)}' for k, v in keys.items()) + "\n}\n")


def read_instance(path: Path) -> tuple[Instance, list[Path]]:
    """The instance, and every file that was read for it."""
    text = read_text(path)
    try:
        keys = _parse(text, path)
        notes = _check_keys(keys)
        arguments = {name: keys[name] for name in _PARAMETERS if keys.get(name) is not None}
        files = {name: path.parent / keys[name].strip() for name in ("S", "E", "x") if isinstance(keys.get(name), str)}
        edge_lists = _read_files(files, arguments)
        instance = Instance(**arguments)
        _compare_with_data(keys, instance, is_edge_list="S" in edge_lists)
    except ProofcheckError as error:
        if error.place:
            raise
        raise ProofcheckError(f"{path}: {error.message}") from None
    for name, edge_list in edge_lists.items():
        nodes = edge_list.nodes
        order = ", ".join(nodes if len(nodes) <= 6 else [*nodes[:3], "…", nodes[-1]])
        notes.append(f"{name} is the adjacency matrix of {files[name].name}, with its nodes in the order {order}")
        notes += edge_list.notes
        instance.columns[name] = edge_list.columns
    instance.notes[:0] = notes
    return instance, [path, *files.values()]


def _read_files(files: dict[str, Path], arguments: dict[str, Any]) -> dict[str, EdgeList]:
    """Puts each file's array in place of its name, and returns those that are edge lists."""
    edge_lists: dict[str, EdgeList] = {}
    for name, file in files.items():
        suffix = format_suffix(file)
        if suffix == ".npy":
            arguments[name] = read_npy(file)
        elif suffix in (".mtx", ".mm"):
            arguments[name] = read_matrix_market(file)
        elif name == "x":
            raise ProofcheckError(f"x is {arguments[name]!r}: give a list of numbers, or name a .npy file")
        elif suffix in _OTHER_FORMATS:
            raise ProofcheckError(f"{suffix} files are not read: save {file.name} as an edge list, .mtx or .npy")
        else:
            nodes = None
            if name == "E" and "S" in edge_lists:
                nodes = edge_lists["S"].nodes
            elif name == "E":
                nodes = [str(i) for i in range(len(entries.square(arguments["S"], "S")))]
            edge_lists[name] = read_edge_list(file, nodes)
            arguments[name] = edge_lists[name].matrix
    return edge_lists


def _compare_with_data(keys: dict[str, Any], instance: Instance, *, is_edge_list: bool) -> None:
    for name, actual in (("n", instance.n), ("layers", instance.layers)):
        if keys.get(name) is not None and entries.number(keys[name], name) != actual:
            message = f"{name} is {keys[name]}, but the data have {actual}: correct or drop it"
            if name == "n" and is_edge_list:
                message += ". An edge list names a node without edges by a line such as 7 7 0"
            raise ProofcheckError(message)
    described = keys.get("perturbation") or ""
    if not isinstance(described, str) or re.search(r"\.[A-Za-z]{2,5}$", described):
        raise ProofcheckError("perturbation is only a description in words: give the matrix or its file as E")
    cases = [number for number, name in CASES.items() if name in described.lower()]
    if cases and instance.case not in cases:
        raise ProofcheckError(f"perturbation is {described!r}, but case is {instance.case}: make them agree")


def _parse(text: str, path: Path) -> dict[str, Any]:
    if first_row := _FIRST_ROW.search(text):  # parsing a matrix past the limit would take gigabytes
        entries.check_size(first_row[1].count(",") + 1, "S")
    try:
        keys = json.loads(text, parse_float=Decimal, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        place = Place(str(path), error.lineno, error.colno, 1, text.split("\n")[error.lineno - 1])
        fix = 'quote keys and fractions with ", and leave out comments and trailing commas'
        raise ProofcheckError(f"this is not JSON ({error.msg}): {fix}", place) from None
    except (RecursionError, ValueError, ArithmeticError):
        raise ProofcheckError("a number is too long, or lists are nested too deeply: write plain rows") from None
    if not isinstance(keys, dict) or ("instances" in keys and "S" not in keys):
        raise ProofcheckError("this is not one instance: write one object, with the keys case, S and so on")
    return keys


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    keys: dict[str, Any] = {}
    for key, value in pairs:
        if key in keys:
            raise ProofcheckError(f"the key {key!r} appears twice: keep one")
        keys[key] = value
    return keys


def _check_keys(keys: dict[str, Any]) -> list[str]:
    if entries.number(keys.get("schema", SCHEMA), "schema") > SCHEMA:
        raise ProofcheckError(
            f"schema {keys['schema']} is newer than this release reads ({SCHEMA}): upgrade proofcheck"
        )
    unread = [key for key in keys if key not in _PARAMETERS and key not in _DESCRIPTIVE]
    absent = {name.lower(): name for name in _PARAMETERS if name not in keys}
    for key in unread:
        if _COMMENT.fullmatch(key) or _RESULT.fullmatch(key):
            continue
        for close in difflib.get_close_matches(key.strip().lower(), absent, n=1, cutoff=0.8):
            raise ProofcheckError(f"there is no key {key!r}: write {absent[close]!r}")
        raise ProofcheckError(
            f"there is no key {key!r}, and without it this may be another network than you mean: drop it, or write "
            f"{'_' + key!r} to keep it as a comment. The keys are {', '.join(_PARAMETERS)}"
        )
    for name, parameter in _PARAMETERS.items():
        if parameter.default is parameter.empty and keys.get(name) is None:
            raise ProofcheckError(f"{name} is missing: an instance needs case, S, filter_taps_per_layer and activation")
    return [f"these keys are not read: {', '.join(unread)}"] if unread else []
