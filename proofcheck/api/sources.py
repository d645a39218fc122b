"""From a path to a document, whether it is typeset or a Python derivation."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

from proofcheck.claims.steps import Document
from proofcheck.errors import ProofcheckError

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from proofcheck.api.result import Result


def load(
    path: str, *, context_file: str | None = None, macros: Sequence[str] = (), include_root: str | None = None
) -> Document:
    # Each kind of source needs only its own half of the product.
    if path.endswith(".py"):
        from proofcheck.api.derivation import run_derivation

        return run_derivation(path)
    from proofcheck.read import read_document

    return read_document(path, context_file=context_file, macros=macros, include_root=include_root)


def files_of(document: Document) -> list[str]:
    """Every file that the document was read from."""
    return list(dict.fromkeys([document.file, *document.sources, *(step.place.file for step in document.steps)]))


def check_file(
    path: str | os.PathLike[str],
    *,
    context: str | os.PathLike[str] | None = None,
    macros: Sequence[str | os.PathLike[str]] = (),
    seed: int = 0,
    instances: int = 200,
    executor: Executor | None = None,
) -> Result:
    """Check a document or a derivation, as `proofcheck check` does. The work runs on `executor` if one is given."""
    from proofcheck.api.result import result_of

    if not isinstance(macros, list | tuple):
        raise ProofcheckError(f'macros is a list of files such as ["macros.tex"], not {macros!r}')
    context_file = None if context is None else _path(context)
    document = load(_path(path), context_file=context_file, macros=[_path(file) for file in macros])
    return result_of(document, seed, instances, executor)


def _path(given: object) -> str:
    if not isinstance(given, str | os.PathLike):
        raise ProofcheckError(f'a path is a string or a pathlib.Path, such as "notes.tex", not {given!r}')
    return os.fsdecode(given)
