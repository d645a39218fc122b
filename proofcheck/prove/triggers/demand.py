"""Working backwards: the triggers that fire when a linear program asks for a bound on a monomial."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache, partial

from proofcheck.kernel.polynomials import Atom, Monomial, Poly, quotient
from proofcheck.prove.facts.fact import Bound, Source
from proofcheck.prove.facts.known import Known
from proofcheck.prove.triggers.records import BoundTrigger, Side

# Triggers fire for the side conditions of others. Past this depth they do so only for ever shallower atoms, so it ends.
MAX_DEPTH = 2


class Demand:
    def __init__(self, known: Known, triggers: Sequence[BoundTrigger]) -> None:
        self._known, self._triggers = known, triggers
        self._heads = {trigger.head for trigger in triggers}
        self._forms: dict[Atom, Poly] = {}
        self._forms_at = (0, 0)
        self._open: list[Atom] = []  # those whose triggers are firing

    def source(self, among: Poly | None) -> Source:
        """With `among`, only the atoms that it is made of take part."""
        if among is not None and self._heads.isdisjoint(atom.op for atom in among.atoms()):
            return lambda monomial, need: ()
        chosen = cache(partial(self._chosen, among))

        @cache
        def bounds(atom: Atom, side: Side) -> list[Bound]:
            others = [other for other in chosen() if other is not atom]
            triggers = (trigger for trigger in self._triggers if trigger.head == atom.op)
            proposals = (each for trigger in triggers for each in trigger.propose(self._known, atom, side, others))
            self._open.append(atom)
            try:
                return [self._known.bound(proposal.fact, proposal.cost) for proposal in proposals if proposal.fact]
            finally:
                self._open.pop()

        def asked(monomial: Monomial, need: int) -> Iterator[Bound]:
            for atom, form in chosen().items():
                for side in self._sides(form, monomial, need):
                    yield from bounds(atom, side)

        return asked

    def _chosen(self, among: Poly | None) -> dict[Atom, Poly]:
        forms = self._reduced_forms()
        if among is not None:
            own = set(among.atoms())
            forms = {atom: form for atom, form in forms.items() if own.issuperset(form.atoms())}
        if len(self._open) >= MAX_DEPTH:
            forms = {atom: form for atom, form in forms.items() if _depth(atom) < _depth(self._open[-1])}
        return forms

    def _reduced_forms(self) -> dict[Atom, Poly]:
        """A program sees an atom only as the equations have rewritten it: exp(a + b) as exp(a) exp(b)."""
        known = self._known
        now = len(known.atoms), len(known.equations.rules)
        if now != self._forms_at:
            atoms = [atom for atom in known.atoms if atom.op in self._heads and known.inside_reduced(atom) is atom]
            self._forms, self._forms_at = {atom: known.reduce(Poly.of(atom)) for atom in atoms}, now
        return self._forms

    def _sides(self, form: Poly, monomial: Monomial, need: int) -> list[Side]:
        """Those on which a bound on `form` gives a term of the sign that the monomial needs."""
        for (divisor, _), c in form.terms.items():
            if divisor and (rest := quotient(monomial, divisor)) is not None:
                sign = need * c * self._known.direction(rest)
                if sign == 0:
                    return ["upper", "lower"]
                return ["lower"] if sign > 0 else ["upper"]
        return []


def _depth(atom: Atom) -> int:
    return 1 + max(map(_depth, atom.inner), default=0)
