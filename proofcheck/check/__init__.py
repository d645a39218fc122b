"""A verdict for each step."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from proofcheck.check.run import check_document

__all__ = ["check_document"]


def __getattr__(name: str) -> object:
    """Loaded on first use, so that results can be read and shown without the prover and the refuter."""
    if name not in __all__:
        raise AttributeError(f"module 'proofcheck.check' has no attribute {name!r}")
    from proofcheck.check.run import check_document

    return check_document
