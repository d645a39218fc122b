"""Why a strict run fails although no step does. The command line and the pytest plugin share this."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from proofcheck.errors import Place, ProofcheckError

if TYPE_CHECKING:
    from proofcheck.claims.steps import Document


def strict_failures(documents: Sequence[Document]) -> Iterator[ProofcheckError]:
    for document in documents:
        if document.incomplete:
            message = "a strict run fails, since part of this document was not read"
            yield ProofcheckError(": ".join(filter(None, [message, "; ".join(document.notes)])), Place(document.file))
    if documents and not any(document.steps for document in documents):
        skipped = any(document.skipped for document in documents)
        cause = "every display with a relation is skipped" if skipped else "no displayed formula holds a relation"
        yield ProofcheckError(f"a strict run fails, since nothing was checked: {cause}")
