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
from proofcheck.gnn.files.data_files import graph_format, read_npy, read_text
from proofcheck.gnn.files.edge_lists import EdgeList, read_edge_list
from proofcheck.gnn.files.matrix_market import read_matrix_market
from proofcheck.gnn.files.network_files import read_network_files, read_signal
from proofcheck.gnn.instance import CASES, Instance
from proofcheck.gnn.trained.network import Network

SCHEMA = 2
_PARAMETERS = {kind: inspect.signature(kind).parameters for kind in (Instance, Network)}
_SINCE_SCHEMA_2 = {"weights", "shift", "S_perturbed", "precision"}
_FILES = {Instance: ("S", "E", "x"), Network: ("weights", "S", "S_perturbed", "x")}
# Keys that describe an instance or record results for it.
_DESCRIPTIVE = {"name", "purpose", "comment", "perturbation", "n", "layers", "schema", "C", "C_definition"}
_COMMENT = re.compile(
    r"(?is)([_#$]|//).*|(comment|note|remark)s?[-_ ]?[0-9]*|name|purpose|description|title|authors?|date|id"
)
_RESULT = re.compile(
    r"((first_order|bound|sharper_bound|general_bound|expected|wrong)_coefficient|coefficient_(for|per))(_\w+)?"
    r"|C_per_layer|delta_min_over_bases|ratio_to_bound|remainder_order"
    r"|change|output_norm|(finite|plain)_bound|worst_(coefficient|edge)\w*"
)
_FIRST_ROW = re.compile(r'"S"\s*:\s*\[\s*\[([^\[\]]*)\]')


def load_instance(path: str | os.PathLike[str]) -> Any:
    """Read an `Instance` from a JSON file, or a `Network` if it has weights. Files that it names lie beside it."""
    return read_instance(Path(path))[0]


def save_instance(instance: Instance | Network, path: str | os.PathLike[str]) -> None:
    """Write an instance or a network as JSON, with no loss of digits, in the oldest schema that holds it."""
    keys = instance.arguments()
    keys = {"schema": 2 if keys.keys() & _SINCE_SCHEMA_2 else 1, **keys}
    write_whole(Path(path), "{\n" + ",\n".join(f' "{k}": {json.dumps(v)}' for k, v in keys.items()) + "\n}\n")


def read_instance(path: Path) -> tuple[Instance | Network, list[Path]]:
    """The instance, and every file that was read for it."""
    text = read_text(path)
    try:
        keys = _parse(text, path)
        kind = _kind(keys)
        if kind is Network and "weights" not in keys and "filter_taps_per_layer" in keys:
            keys["weights"] = keys.pop("filter_taps_per_layer")
        notes = _check_keys(keys, kind)
        arguments = {name: keys[name] for name in _PARAMETERS[kind] if keys.get(name) is not None}
        files = {name: path.parent / keys[name].strip() for name in _FILES[kind] if isinstance(keys.get(name), str)}
        edge_lists = (read_network_files if kind is Network else _read_files)(files, arguments)
        instance = kind(**arguments)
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
        if isinstance(instance, Network):
            instance.labels = nodes
    instance.notes[:0] = notes
    return instance, [path, *files.values()]


def _kind(keys: dict[str, Any]) -> type[Instance] | type[Network]:
    schema = entries.number(keys.get("schema", 1), "schema")
    if schema > SCHEMA:
        raise ProofcheckError(
            f"schema {keys['schema']} is newer than this release reads ({SCHEMA}): upgrade proofcheck"
        )
    new = [key for key in keys if key in _SINCE_SCHEMA_2]
    if new and schema < 2:
        raise ProofcheckError(f'there is no key {new[0]!r} in schema 1: write "schema": 2')
    is_network = keys.keys() & _PARAMETERS[Network].keys() & _SINCE_SCHEMA_2 or "filter_taps_per_layer" not in keys
    return Network if schema == 2 and is_network else Instance


def _read_files(files: dict[str, Path], arguments: dict[str, Any]) -> dict[str, EdgeList]:
    """Puts each file's array in place of its name, and returns those that are edge lists."""
    edge_lists: dict[str, EdgeList] = {}
    for name, file in files.items():
        if name == "x":
            arguments[name] = read_signal(file)
        elif (kind := graph_format(file)) != "edge list":
            arguments[name] = read_npy(file) if kind == "npy" else read_matrix_market(file)
        else:
            nodes = None
            if name == "E" and "S" in edge_lists:
                nodes = edge_lists["S"].nodes
            elif name == "E":
                nodes = [str(i) for i in range(len(entries.square(arguments["S"], "S")))]
            edge_lists[name] = read_edge_list(file, nodes)
            arguments[name] = edge_lists[name].matrix
    return edge_lists


def _compare_with_data(keys: dict[str, Any], instance: Instance | Network, *, is_edge_list: bool) -> None:
    counts = {"n": instance.n} | ({"layers": instance.layers} if isinstance(instance, Instance) else {})
    for name, actual in counts.items():
        if keys.get(name) is not None and entries.number(keys[name], name) != actual:
            message = f"{name} is {keys[name]}, but the data have {actual}: correct or drop it"
            if name == "n" and is_edge_list:
                message += ". An edge list names a node without edges by a line such as 7 7 0"
            raise ProofcheckError(message)
    described = keys.get("perturbation") or ""
    if not isinstance(described, str) or re.search(r"\.[A-Za-z]{2,5}$", described):
        key = "E" if isinstance(instance, Instance) else "S_perturbed"
        raise ProofcheckError(f"perturbation is only a description in words: give the matrix or its file as {key}")
    cases = [number for number, name in CASES.items() if name in described.lower()]
    if cases and isinstance(instance, Instance) and instance.case not in cases:
        raise ProofcheckError(f"perturbation is {described!r}, but case is {instance.case}: make them agree")


def _parse(text: str, path: Path) -> dict[str, Any]:
    # Parsing a matrix past the limit would take gigabytes. With weights, a long row may be an edge index.
    if '"weights"' not in text and (first_row := _FIRST_ROW.search(text)):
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


def _check_keys(keys: dict[str, Any], kind: type[Instance] | type[Network]) -> list[str]:
    parameters = _PARAMETERS[kind]
    unread = [key for key in keys if key not in parameters and key not in _DESCRIPTIVE]
    absent = {name.lower(): name for name in parameters if name not in keys}
    for key in unread:
        if _COMMENT.fullmatch(key) or _RESULT.fullmatch(key):
            continue
        if key in _PARAMETERS[Instance]:
            raise ProofcheckError(
                f"{key} does not go with the keys of a trained network, {', '.join(parameters)}: drop it"
            )
        for close in difflib.get_close_matches(key.strip().lower(), absent, n=1, cutoff=0.8):
            raise ProofcheckError(f"there is no key {key!r}: write {absent[close]!r}")
        raise ProofcheckError(
            f"there is no key {key!r}, and without it this may be another network than you mean: drop it, or write "
            f"{'_' + key!r} to keep it as a comment. The keys are {', '.join(parameters)}"
        )
    needed = [name for name, parameter in parameters.items() if parameter.default is parameter.empty]
    for name in needed:
        if keys.get(name) is None:
            raise ProofcheckError(f"{name} is missing: an instance needs {', '.join(needed[:-1])} and {needed[-1]}")
    return [f"these keys are not read: {', '.join(unread)}"] if unread else []
