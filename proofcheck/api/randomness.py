"""The part of the Python API that says how random quantities are related."""

from __future__ import annotations

from proofcheck.api.declarations import Declarations
from proofcheck.api.placing import is_sigma_algebra
from proofcheck.claims import nodes as n
from proofcheck.claims import spelling
from proofcheck.claims.nodes import Filtration, Head, Symbol, Term
from proofcheck.claims.statements import Property
from proofcheck.errors import ProofcheckError
from proofcheck.operators.sorts import SCALAR


class RandomQuantities(Declarations):
    def independent(self, *quantities: Term | Head) -> None:
        """Mutual independence of these, or of the members of one family. One may be a member of a filtration."""
        members = tuple(map(self._random_member, quantities))
        if len(members) > 1:
            if len(set(members)) < len(members):
                raise ProofcheckError("independent names a quantity twice: list each once")
            self._hold(Property("independent", members))
            return
        indices = members[0].operands if members and not is_sigma_algebra(members[0]) else ()
        running = tuple(index for index in indices if isinstance(index, Symbol) and index.role == "index")
        if not running:
            raise ProofcheckError("independent takes two or more random quantities, or one family of them")
        self._hold(Property("independent family", members, tuple(dict.fromkeys(running))))

    def filtration(self, name: str) -> Head:
        r"""An increasing family of σ-algebras, named at one index, such as r"\mathcal{F}_k"."""
        _, running = spelling.template(spelling.spelled(name), [index.name for index in self._context.ranges])
        if len(running) != 1:
            raise ProofcheckError(f"{name} cannot name a filtration: give it one declared index, as in F_k")
        head: Head = self._marked(self._declare(name, SCALAR, kind=Filtration), True)
        self._hold(Property("filtration", (self._member(head),), self._running[head]))
        return head

    def measurable(self, quantity: Term | Head, known: Term | Head) -> None:
        """The quantity is known at that time, as in `measurable(x[k], F[k])`."""
        member, algebra = map(self._random_member, (quantity, known))
        if is_sigma_algebra(member) or not is_sigma_algebra(algebra):
            raise ProofcheckError("measurable takes a random quantity and then a member of a filtration")
        self._hold(Property("measurable", (member, algebra)))

    def _random_member(self, given: object) -> Term:
        member = self._checked(n.as_term(given)) if is_sigma_algebra(given) else self._member(given)
        if not (isinstance(member, Symbol) or (isinstance(member, n.Apply) and not member.arguments)):
            raise ProofcheckError(f"{member} is not a name or a member of a family: define a name for it first")
        if not self._context.is_random(member):
            raise ProofcheckError(f"{member} is a constant: declare it with random=True")
        return member
