"""The records in which a theory states its laws, and where its operations are defined."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, Literal, NamedTuple, TypeAlias

from proofcheck.kernel.algebra import is_whole
from proofcheck.kernel.formulas import Formula, Relation
from proofcheck.kernel.polynomials import P, Poly, require

Order: TypeAlias = Literal[">=", ">"]
# Most laws hold both of the real numbers, and of numbers among which the small parameter is an infinitesimal. One that
# takes a limit or a supremum holds only of the first, and one about big-O only of the second. No proof may use both.
Numbers: TypeAlias = Literal["either", "real", "infinitesimal"]


class Law(NamedTuple):
    """Wherever all that it needs holds, so does what it gives."""

    needs: Sequence[Formula]
    gives: Formula


@dataclass(frozen=True)
class Schema(Generic[P]):
    """A law for each choice of arguments. It raises `Rejected` for arguments that it does not speak of."""

    state: Callable[P, Law]
    words: str  # how an explanation cites it, if at all
    is_classical: bool  # a theorem that is taken without proof, so a report lists it
    numbers: Numbers

    @property
    def name(self) -> str:
        return self.state.__name__

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> Law:
        return self.state(*args, **kwargs)


def axiom(words: str = "", numbers: Numbers = "either") -> Callable[[Callable[P, Law]], Schema[P]]:
    """For a law that says what an operation means, or follows from that at once."""
    return lambda state: Schema(state, words, False, numbers)


def classical(title: str, numbers: Numbers = "either") -> Callable[[Callable[P, Law]], Schema[P]]:
    """For a library lemma."""
    return lambda state: Schema(state, title, True, numbers)


class Proviso(NamedTuple):
    """A written term has a value only where these formulas hold. A report prints its subject, and then `says`."""

    formulas: Sequence[Formula]
    says: str  # in LaTeX
    operand: int | None = 0  # the position of the subject, or None for the whole term


def ordered(op: str, p: Poly) -> Relation:
    require(op in (">=", ">"), "an inequality is needed")
    return Relation(p, op)


def require_whole(*numbers: Poly) -> None:
    require(all(map(is_whole, numbers)), "a whole number is needed")
