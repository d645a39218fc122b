"""Instance files. This is a stored format: a key, once read, keeps its meaning and its default in every release."""

import difflib
import inspect
import json
import os
from decimal import Decimal
from pathlib import Path
from typing import Any

from proofcheck.errors import Place, ProofcheckError
from proofcheck.files import write_whole
from proofcheck.gnn import entries
from proofcheck.gnn.graph_files import is_array_file, read_array, read_edge_list, read_text
from proofcheck.gnn.instance import Instance

SCHEMA = 1
_PARAMETERS = inspect.signature(Instance).parameters
# Keys that describe an instance or record results for it.
_DESCRIPTIVE = {"name", "purpose", "comment", "perturbation", "n", "layers", "schema", "C", "C_definition"}


def load_instance(path: str | os.PathLike[str]) -> Instance:
    """Read an instance from a JSON file. Files that it names are looked for beside it."""
    return read_instance(Path(path))[0]


def save_instance(instance: Instance, path: str | os.PathLike[str]) -> None:
    """Write an instance as JSON, with no loss of digits."""
    keys = {"schema": SCHEMA, **instance.arguments()}
    write_whole(Path(path), "{\n" + ",\n".join(f' "{k}": {json.dumps(v)}' for k, v in keys.items()) + "\n}\n")


def read_instance(path: Path) -> tuple[Instance, list[Path]]:
    """The instance, and every file that was read for it."""
    text, sources = read_text(path), [path]
    try:
        keys = _parse(text, path)
        notes = _check_keys(keys)
        arguments = {name: keys[name] for name in _PARAMETERS if keys.get(name) is not None}
        nodes = None
        for name in ("S", "E", "x"):
            if isinstance(arguments.get(name), str):
                sources.append(named := path.parent / arguments[name].strip())
                if is_array_file(named):
                    arguments[name] = read_array(named)
                elif name == "S":
                    arguments[name], nodes = read_edge_list(named)
                    order = ", ".join(nodes if len(nodes) <= 6 else [*nodes[:3], "…", nodes[-1]])
                    notes.append(f"S is the adjacency matrix of {named.name}, with its nodes in the order {order}")
                elif name == "E":
                    rows = nodes or [str(i) for i in range(len(entries.square(arguments["S"], "S")))]
                    arguments[name] = read_edge_list(named, rows)[0]
                else:
                    raise ProofcheckError(f"x is {arguments[name]!r}: give a list of numbers, or name a .npy file")
        instance = Instance(**arguments)
        for name, actual in (("n", instance.n), ("layers", instance.layers)):
            if keys.get(name) is not None and entries.number(keys[name], name) != actual:
                hint = ". An edge list names a node without edges by a line such as 7 7 0" * (
                    name == "n" and bool(nodes)
                )
                raise ProofcheckError(f"{name} is {keys[name]}, but the data have {actual}: correct or drop it{hint}")
    except ProofcheckError as error:
        if error.place:
            raise
        raise ProofcheckError(f"{path}: {error.message}") from None
    instance.notes[:0] = notes
    return instance, sources


def _parse(text: str, path: Path) -> dict[str, Any]:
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
    unknown = [key for key in keys if key not in _PARAMETERS and key not in _DESCRIPTIVE]
    absent = {name.lower(): name for name in _PARAMETERS if name not in keys}
    for key in unknown:
        # A misspelt optional key would otherwise give way to its default.
        for close in difflib.get_close_matches(key.strip().lower(), absent, n=1, cutoff=0.8):
            raise ProofcheckError(f"there is no key {key!r}: write {absent[close]!r}")
    for name, parameter in _PARAMETERS.items():
        if parameter.default is parameter.empty and keys.get(name) is None:
            raise ProofcheckError(f"{name} is missing: an instance needs case, S, filter_taps_per_layer and activation")
    return [f"these keys are not read: {', '.join(unknown)}"] if unknown else []
