"""A project's defaults, from [tool.proofcheck] in the nearest pyproject.toml."""

import os
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from proofcheck.errors import ProofcheckError

_KEYS = {
    "paths": (list, '["thesis.tex", "notes"]'),
    "macros": (list, '["macros.tex"]'),
    "context": (str, '"symbols.pc"'),
    "include-root": (str, '".."'),
    "strict": (bool, "true"),
}


@dataclass(frozen=True)
class Project:
    """Paths are relative to the working folder."""

    paths: tuple[str, ...] = ()
    macros: tuple[str, ...] = ()
    context: str | None = None
    include_root: str | None = None
    strict: bool = False
    file: str | None = None  # the pyproject.toml that these come from


def find_project(start: Path | None = None) -> Project:
    """From the working folder upwards. From another folder `start`, the paths are absolute."""
    first = start or Path.cwd()
    files = (folder / "pyproject.toml" for folder in (first, *first.parents))
    found = next((file for file in files if file.is_file()), None)
    if found is None:
        return Project()
    file = os.path.abspath(found) if start else os.path.relpath(found)
    try:
        tools = tomllib.loads(found.read_text("utf-8-sig")).get("tool", {})
    except (OSError, ValueError) as error:
        raise ProofcheckError(f"cannot read the project's defaults in {file}: {error}; mend that file") from error
    table = tools.get("proofcheck", {}) if isinstance(tools, dict) else {}
    if not isinstance(table, dict):
        raise ProofcheckError(f"{file}: tool.proofcheck must be a table: write [tool.proofcheck] above its keys")
    return Project(file=file, **{key.replace("-", "_"): _setting(file, key, value) for key, value in table.items()})


def _setting(file: str, key: str, value: Any) -> Any:
    if key not in _KEYS:
        raise ProofcheckError(f"{file}: [tool.proofcheck] has no key {key!r}: use one of {', '.join(_KEYS)}")
    kind, example = _KEYS[key]
    if not isinstance(value, kind) or (isinstance(value, list) and not all(isinstance(item, str) for item in value)):
        raise ProofcheckError(f"{file}: [tool.proofcheck] cannot have {key} = {value!r}: write {key} = {example}")

    def located(path: str) -> str:
        return os.path.normpath(os.path.join(os.path.dirname(file), path))

    return (
        tuple(map(located, value)) if isinstance(value, list) else located(value) if isinstance(value, str) else value
    )
