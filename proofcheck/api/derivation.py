"""Run a Python derivation, and collect its proofs."""

import contextlib
import importlib
import linecache
import os
import runpy
import sys
from collections.abc import Iterator
from dataclasses import replace

from proofcheck.api.callsite import CallSite, Run, current_run, is_ours
from proofcheck.api.proof import Proof, document_of
from proofcheck.claims.steps import Document
from proofcheck.errors import Place, ProofcheckError


def run_derivation(path: str) -> Document:
    try:
        with open(path, "rb"):
            pass
    except OSError as error:
        raise ProofcheckError(f"cannot open {path}: {error.strerror}; check the path") from error
    run = Run(path)
    with _running(run) as siblings:
        try:
            namespace = runpy.run_path(path, run_name="__derivation__")
        except (Exception, SystemExit) as error:
            raise _explained(error, run) from error
    proofs = run.proofs or [value for value in namespace.values() if isinstance(value, Proof)]
    if not proofs:
        raise ProofcheckError("this file states no proof: create one at its top level with Proof()", Place(path))
    return replace(document_of(proofs, path), sources=(path, *siblings))


@contextlib.contextmanager
def _running(run: Run) -> Iterator[list[str]]:
    """Let the file import its siblings as they are now, and forget them afterwards. Yields their paths."""
    folder = os.path.abspath(os.path.dirname(run.path))
    modules, search_path, no_bytecode = set(sys.modules), sys.path[:], sys.dont_write_bytecode
    sys.path.insert(0, folder)
    # Bytecode is keyed by size and whole seconds, so it would miss a quick edit of a lemma.
    sys.dont_write_bytecode = True
    importlib.invalidate_caches()
    linecache.checkcache()
    token = current_run.set(run)
    siblings: list[str] = []
    try:
        with contextlib.redirect_stdout(sys.stderr):  # standard output carries the report
            yield siblings
    finally:
        current_run.reset(token)
        sys.path[:] = search_path
        sys.dont_write_bytecode = no_bytecode
        for name in sorted(set(sys.modules) - modules):
            file = getattr(sys.modules[name], "__file__", None) or ""
            if file.startswith(os.path.join(folder, *name.split("."))) and not name.startswith("proofcheck."):
                del sys.modules[name]
                siblings.append(run.shown(file))


def _explained(error: BaseException, run: Run) -> ProofcheckError:
    if isinstance(error, SyntaxError) and error.lineno:
        line = (error.text or "").rstrip("\r\n")
        place = Place(run.shown(error.filename or run.path), error.lineno, max(error.offset or 1, 1), 1, line)
        return ProofcheckError(f"Python cannot read this line: {error.msg}", place)
    place, trace = Place(run.path), error.__traceback__
    folder = os.path.abspath(os.path.dirname(run.path))
    while trace:
        file = trace.tb_frame.f_code.co_filename
        if (file == run.path or os.path.dirname(file) == folder) and not is_ours(trace.tb_frame):
            place = CallSite(trace.tb_frame, trace.tb_lasti).place
        trace = trace.tb_next
    if isinstance(error, ProofcheckError):
        return ProofcheckError(error.message, error.place or place)
    return ProofcheckError(f"the derivation stopped with {type(error).__name__}: {error}", place)
