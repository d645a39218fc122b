"""Infinite sums."""

from __future__ import annotations

from typing import TYPE_CHECKING

from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import Property
from proofcheck.kernel.polynomials import SCALAR, Atom, Name, Poly
from proofcheck.kernel.theories.series import converges
from proofcheck.prove.facts.fact import Fact, by_law, single_atom
from proofcheck.prove.tactics.descent import Descent
from proofcheck.prove.triggers.sums import body_at, in_range

if TYPE_CHECKING:
    from proofcheck.prove.facts.knowledge import Knowledge


def _ratio(body: Poly, j: Name) -> Poly | None:
    atom = single_atom(body)
    is_geometric = atom is not None and atom.op == "power" and atom.args[1] == t.apply(j) and j not in atom.args[0].free
    return atom.args[0] if atom and is_geometric else None


def show_property(knowledge: Knowledge, wanted: Property) -> Fact | None:
    if wanted.name != "converges":
        return None
    j = knowledge.scope.fresh()
    ratio = _ratio(wanted.at(t.apply(j))[0], j)
    return (ratio and by_law(knowledge.derive, "geometric_converges", knowledge.scope.kind, j, ratio)) or None


def _as_multiple(p: Poly, j: Name) -> tuple[Poly, Poly, Poly] | None:
    """Constants on the left and the right of a part that depends on j."""
    moving = list(dict.fromkeys(atom for atom in p.atoms() if j in atom.free))
    if len(moving) != 1 or (moving[0].shape != SCALAR and len(p.terms) != 1):
        return None
    core, one = Poly.of(moving[0]), Poly.of(1)
    if core.shape == SCALAR:
        left = Poly(
            p.shape, (((tuple(x for x in m if x != (moving[0], 1)), word), c) for (m, word), c in p.terms.items())
        )
        return (left, core, one) if left * core == p else None
    (((monomial, word), c),) = p.terms.items()
    place = word.index(moving[0])
    left, right = (t.multiply(map(Poly.of, letters)) for letters in (word[:place], word[place + 1 :]))
    return (t.of_monomial(monomial) * c * left, core, right) if j not in right.free else None


def study_series(knowledge: Knowledge, atom: Atom) -> None:
    j, value = knowledge.scope.fresh(), Poly.of(atom)
    if knowledge.scope.is_inside or knowledge.scope.small or knowledge.reduce(value) != value:
        return
    body, inner = body_at(atom, j), knowledge.under(in_range(j, None))
    inner.focus(body)
    parts = _as_multiple(inner.reduce(body), j)
    if (
        parts
        and parts[1] != body
        and knowledge.learn(knowledge.law("series_of_multiples", j, body, *parts), head=value)
    ):
        return
    if ratio := _ratio(body, j):
        knowledge.learn(
            knowledge.law("geometric_series", j, ratio), 0.5, solve=ratio.shape != SCALAR or len(ratio.terms) == 1
        )
        if ratio.shape != SCALAR:
            knowledge.learn(
                knowledge.law("unique_inverse", t.identity(ratio.shape) - ratio, value),
                head=t.inverse(t.identity(ratio.shape) - ratio),
            )
    if knowledge.matcher.generation(atom):
        return
    others = [body_at(a, j) for a in knowledge.of_kind("series") if a.shape == SCALAR and a is not atom]
    for kind in dict.fromkeys(a.args[0] for a in knowledge.of_kind("norm") if atom in a.inner):
        size = t.norm(kind, body)
        inner.focus(size)
        for bound in _summable(
            knowledge, j, [size, *others, *(size + f.poly for f in Descent(inner, Poly.of(0)).stages(size))]
        ):
            knowledge.learn(by_law(knowledge.derive, "series_triangle", kind, j, body, bound), generation=1)
    if atom.shape == SCALAR:
        for bound in _summable(
            knowledge, j, [*others, *(body + f.poly for f in Descent(inner, Poly.of(0)).stages(body))]
        ):
            knowledge.learn(by_law(knowledge.derive, "series_comparison", j, body, bound), generation=1)
        for count in [Poly.of(0), Poly.of(1), *(a.args[2] for a in knowledge.of_kind("sum"))]:
            knowledge.learn(knowledge.law("partial_sum", j, body, count), generation=1)


def _summable(knowledge: Knowledge, j: Name, bodies: list[Poly]) -> list[Poly]:
    for body in bodies:
        parts = _as_multiple(body, j)
        if parts and parts[1] != body:
            knowledge.learn(knowledge.law("multiples_converge", j, body, *parts))
    return [body for body in dict.fromkeys(bodies) if knowledge.quick(converges(j, body))]
