"""Proofs and witnesses from earlier runs. Nothing in here is believed until it has been checked again."""

from __future__ import annotations

import contextlib
import hashlib
import json
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from proofcheck import numeric, prove
from proofcheck.check.results import DocumentResult
from proofcheck.claims.steps import Context, Document, Step
from proofcheck.errors import ProofcheckError
from proofcheck.files import write_whole
from proofcheck.numeric import Evidence
from proofcheck.prove import Proved

_DOCUMENTS_KEPT = 500


class Cache:
    """One JSON file for each document, with an entry for each step that its last run proved or refuted."""

    def __init__(self, folder: Path, *, seed: int, instances: int) -> None:
        self._folder = folder
        self._salt = _digest(_version(), seed, instances)
        self._keys: dict[Document, list[str]] = {}

    def entries(self, document: Document) -> dict[int, Any]:
        """What is stored for the document's steps, by position."""
        keys = self._keys[document] = _keys(document, self._salt)
        try:
            stored = dict(json.loads(self._path(document).read_bytes()))
        except (OSError, ValueError, TypeError, RecursionError):
            return {}
        return {position: stored[key] for position, key in enumerate(keys) if key in stored}

    def store(self, result: DocumentResult, certificates: Mapping[int, Any]) -> None:
        stored, keys = {}, self._keys.pop(result.document)
        for position in result.document.order:
            key, step = keys[position], result.steps[position]
            if step.alarms:
                continue  # so that the next run reports them again
            if step.evidence and step.verdict == "proved" and certificates.get(position):
                stored[key] = {"proof": certificates[position], "counts": _counts(step.evidence)}
            elif step.evidence and step.counterexample:
                stored[key] = {"witness": step.counterexample.witness, "counts": _counts(step.evidence)}
        with contextlib.suppress(OSError, ProofcheckError):  # a cache that cannot be written only costs time
            self._folder.mkdir(parents=True, exist_ok=True)
            write_whole(self._path(result.document), json.dumps(stored))

    def prune(self) -> None:
        with contextlib.suppress(OSError):
            files = sorted(self._folder.glob("steps-*.json"), key=lambda file: file.stat().st_mtime)
            for file in files[:-_DOCUMENTS_KEPT]:
                file.unlink()

    def _path(self, document: Document) -> Path:
        return self._folder / f"steps-{_digest(str(Path(document.file).absolute()))}.json"


def believe(step: Step, entry: Any, earlier: Sequence[Proved]) -> tuple[Proved | None, Evidence | None]:
    """The entry's proof if the kernel accepts it, or its witness if it is confirmed. Otherwise neither."""
    if entry is None:
        return None, None
    try:
        counts = entry["counts"]
        slack = counts["smallest_slack"]
        proved = prove.replay(step, entry["proof"], earlier) if "proof" in entry else None
        counterexample = None if "proof" in entry else numeric.reconfirm(step, entry["witness"])
        evidence = Evidence(
            instances=int(counts["instances"]),
            confirmed=int(counts["confirmed"]),
            digits=int(counts["digits"]),
            dimensions=tuple(map(int, counts["dimensions"])),
            smallest_slack=None if slack is None else float(slack),
            slacks=tuple(map(float, counts["slacks"])),
            counterexample=counterexample,
            held=bool(counts["held"]),
            reason=str(counts["reason"]),
        )
    except Exception:  # an entry may hold anything at all
        return None, None
    return (proved, evidence) if proved or counterexample else (None, None)


def _counts(evidence: Evidence) -> dict[str, Any]:
    return {name: value for name, value in vars(evidence).items() if name != "counterexample"}


def _keys(document: Document, salt: str) -> list[str]:
    """A key need not be exact, since what it finds is checked again. It leaves out places, so steps may move."""
    printed: dict[int, str] = {}  # contexts share most of their hypotheses

    def once(item: object) -> str:
        return printed.get(id(item)) or printed.setdefault(id(item), repr(item))

    @cache
    def context_key(context: Context) -> str:
        names = [(type(name).__name__, name.name, name.sort, getattr(name, "role", "")) for name in context.declared]
        hypotheses = [once(hypothesis.statement) for hypothesis in context.hypotheses]
        return _digest(salt, names, context.ranges, hypotheses, sorted(map(str, context.fixed)), context.any_norm)

    steps = (step.opaque or step for step in document.steps)
    return [_digest(context_key(step.context), step.relation, step.conditions, step.applies) for step in steps]


@cache
def _version() -> str:
    """Changes with the product's files, also between releases."""
    files = sorted(Path(__file__).parents[1].rglob("*.py"))
    return _digest([(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files])


def _digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]
