"""The result that Python code gets, which can display itself."""

from concurrent.futures import Executor

from proofcheck.check import DocumentResult, check_document
from proofcheck.claims.steps import Document
from proofcheck.errors import ProofcheckError
from proofcheck.report.page import result_html
from proofcheck.report.text import as_text


class Result(DocumentResult):
    """The verdicts of one document or proof. It prints as `proofcheck check` does."""

    def __repr__(self) -> str:
        return as_text(self)

    def _repr_html_(self) -> str:
        return result_html(self)


def result_of(document: Document, seed: int, instances: int, executor: Executor | None) -> Result:
    for name, value, least in (("seed", seed, 0), ("instances", instances, 1)):
        if not isinstance(value, int) or value < least:
            raise ProofcheckError(f"{name} is a whole number of at least {least}, not {value!r}")
    if not isinstance(executor, Executor | None):
        raise ProofcheckError(f"executor is a concurrent.futures.Executor or None, not {executor!r}")
    checked = check_document(document, seed=seed, instances=instances, executor=executor)
    return Result(checked.document, checked.steps, checked.diagnosis)
