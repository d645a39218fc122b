"""The search for provisos that cannot hold. What it finds only withdraws a verdict, so the kernel need not check it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from proofcheck import operators as ops
from proofcheck.certify.lowering import Lowering, Unsupported, is_false
from proofcheck.certify.premises import circumstances_of
from proofcheck.claims import nodes as n
from proofcheck.claims.statements import names_of
from proofcheck.claims.steps import Step
from proofcheck.kernel import Rejected
from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import FALSE, Forall, Formula, Property, Relation, assignment, free_names, replaced
from proofcheck.kernel.polynomials import ONE, SCALAR, Name, Poly
from proofcheck.kernel.theories.linear.blocks import injections
from proofcheck.kernel.theories.powers import invertible
from proofcheck.prove import lemmas
from proofcheck.prove.definedness.divergence import fails_sympys_tests, has_large_terms
from proofcheck.prove.definedness.elementary import has_no_solution, is_between_wholes, is_false_of_numbers, whole_roots
from proofcheck.prove.definedness.extrema import cannot_hold, is_on_extremum
from proofcheck.prove.definedness.provisos import REAL_POWER, provisos_of
from proofcheck.prove.definedness.singular import is_singular
from proofcheck.prove.facts.budget import Budget, Exhausted
from proofcheck.prove.facts.fact import atoms_in
from proofcheck.prove.facts.goal_context import GoalContext
from proofcheck.prove.knowledge import Knowledge
from proofcheck.prove.outcome import Proved
from proofcheck.prove.selection import local_premises, premises_in
from proofcheck.prove.tactics.combinators import Tactic, attempt, first
from proofcheck.prove.tactics.direct import SMALL_LP
from proofcheck.prove.tactics.induction import Induction
from proofcheck.prove.tactics.schedule import CLASH
from proofcheck.prove.tactics.termwise import Termwise
from proofcheck.prove.triggers.linear.blocks import cells_of, is_written_out
from proofcheck.prove.triggers.sets.shapes import affine

QUICK_WORK = 1_000
THOROUGH_WORK = 20_000
MAX_INSTANCES = 24  # of one quantified proviso
MAX_SPLITS = 3
SMALL_INDICES = range(t.WRITTEN_OUT + 1)


def impossible_provisos(step: Step, earlier: Sequence[Proved] = (), *, thorough: bool = True) -> tuple[str, ...]:
    """The LaTeX of provisos that cannot all hold under the step's hypotheses, if the search finds any."""
    with suppress(Unsupported, Rejected, Exhausted):
        provisos = provisos_of(step.relation, step.context) if step.relation is not None else {}
        provisos = provisos | _of_assumed_extrema(step)
        if provisos:
            scope = _scope(step, provisos, earlier if thorough else (), THOROUGH_WORK if thorough else QUICK_WORK)
            return tuple(dict.fromkeys(_impossible(scope, provisos, thorough=thorough)))
    return ()


def _of_assumed_extrema(step: Step) -> dict[Formula, str]:
    """A proof may also assume that the suprema exist which a hypothesis on the step's names, or a condition, has."""
    names = {
        name for relation in (step.relation, *step.conditions) if relation is not None for name in names_of(relation)
    }
    stated = (*(each.statement for each in step.context.hypotheses), *step.conditions)
    relations = (each for each in stated if isinstance(each, n.Relation) and _has_supremum(each))
    found = (provisos_of(each, step.context) for each in relations if not names.isdisjoint(names_of(each)))
    return {proviso: text for own in found for proviso, text in own.items() if is_on_extremum(proviso)}


@lru_cache(maxsize=4096)
def _has_supremum(relation: n.Relation) -> bool:
    return any(part.operator in ops.OVER_SETS for side in relation.operands for part in n.walk(side))


def impossible_together(whole: Step, links: Sequence[Step]) -> bool:
    """Whether no values give all sides of a chain a value, though each link has some."""
    with suppress(Unsupported, Rejected, Exhausted):
        each = [provisos_of(link.relation, link.context) for link in links if link.relation is not None]
        provisos = {proviso: text for own in each for proviso, text in own.items()}
        is_new = all(own.keys() != provisos.keys() for own in each)
        if is_new or any(link.conditions != whole.conditions for link in links):
            return bool(_clash(_scope(whole, provisos, (), QUICK_WORK), provisos, SMALL_LP))
    return False


def _scope(step: Step, provisos: Mapping[Formula, str], earlier: Sequence[Proved], work: int) -> GoalContext:
    circumstances = circumstances_of(step, Lowering(step.context))
    local, formulas, small = local_premises(circumstances), circumstances.formulas, circumstances.small
    given = premises_in(step.context).about(free_names((*provisos, *formulas)))
    around = free_names((*provisos, *(premise.fact.formula for premise in given)))
    premises = (*given, *local, *lemmas.nearby(earlier, around, step.context))
    return GoalContext(premises, Budget(work), "any" if step.context.any_norm else "2", small, local=formulas)


def _impossible(scope: GoalContext, provisos: Mapping[Formula, str], *, thorough: bool) -> list[str]:
    on_extrema = {proviso: text for proviso, text in provisos.items() if is_on_extremum(proviso)}
    if failed := next((text for proviso, text in on_extrema.items() if cannot_hold(scope, proviso)), None):
        return [failed]
    provisos = {proviso: text for proviso, text in provisos.items() if proviso not in on_extrema}
    if not provisos:
        return []
    needed, questions = _in_force(scope, provisos)
    found = _plainly_false(scope, needed)
    if found or not thorough:
        return found or _cancelled(scope, needed)
    found = [text for proviso, text in needed.items() if isinstance(proviso, Relation) and has_no_solution(proviso)]
    if found := found or _clash(scope, needed, SMALL_LP):
        return found
    for question in questions[:MAX_SPLITS]:
        cases = scope.assuming(question), scope.assuming(question.negation)
        yes, no = (_plainly_false(case, _in_force(case, provisos).needed) for case in cases)
        if yes and no:
            return yes + no
    with suppress(Exhausted):
        if found := _clash(scope, needed, CLASH):
            return found
    return _denied(scope.afresh(THOROUGH_WORK), needed)  # that search may have used up the work


class _InForce(NamedTuple):
    needed: dict[Formula, str]  # the provisos, with those instances of the quantified ones that are surely in range
    questions: list[Relation]  # the limits of a range that could not be decided


def _in_force(scope: GoalContext, provisos: Mapping[Formula, str]) -> _InForce:
    needed = dict(provisos)
    questions: dict[Relation, None] = {}
    quantified = [proviso for proviso in provisos if isinstance(proviso, Forall)]
    knowledge = Knowledge(scope, 0) if quantified else None
    for proviso in quantified:
        for *guards, conclusion in islice(_instances(proviso.variables, proviso.parts), MAX_INSTANCES):
            doubtful = next((guard for guard in guards if not (knowledge and knowledge.quick(guard))), None)
            if doubtful is None:
                needed.setdefault(conclusion, provisos[proviso])
            elif isinstance(doubtful, Relation) and doubtful.op == ">=":
                questions[doubtful] = None
    return _InForce(needed, list(questions))


def _instances(variables: Sequence[Name], parts: tuple[Formula, ...]) -> Iterator[tuple[Formula, ...]]:
    """Guards and a conclusion, at the values where a divisor vanishes or a range ends."""
    if any(map(is_false, parts[:-1])):
        return
    if not variables:
        yield parts
        return
    variable, conclusion = variables[-1], parts[-1]
    is_whole = variable.kind == "whole"
    roots = [_root(variable, part.poly) for part in reversed(parts) if isinstance(part, Relation) and is_whole]
    if not is_whole:
        roots = _real_points(variable, parts)
    elif isinstance(conclusion, Relation) and conclusion.poly.free == {variable}:
        values = map(Poly.of, SMALL_INDICES)
        roots += islice((v for v in values if is_false(replaced(conclusion, assignment([variable], [v])))), 3)
        roots += map(Poly.of, whole_roots(conclusion.poly))
    for value in dict.fromkeys(root for root in roots if root is not None):
        chosen = assignment([variable], [value])
        yield from _instances(variables[:-1], tuple(replaced(part, chosen) for part in parts))


def _real_points(variable: Name, parts: tuple[Formula, ...]) -> list[Poly | None]:
    """Where a relation, or a norm in it, vanishes; for a scalar also to either side; and the origin."""
    polys = [part.poly for part in reversed(parts) if isinstance(part, Relation)]
    polys += [atom.operand for atom in atoms_in(polys) if atom.op == "norm"]
    forms = (affine(p, variable) for p in polys if p.shape == variable.shape)
    roots = [form.rest * Fraction(-1, form.weight.constant) for form in forms if form and form.weight.constant]
    roots.append(Poly(variable.shape))
    nearby = [root + step for root in roots for step in (1, -1)] if variable.shape == SCALAR else []
    return [*roots, *nearby]


def _root(variable: Name, p: Poly) -> Poly | None:
    """The whole number at which p vanishes, if p is linear in the variable."""
    if p.shape != SCALAR or variable not in p.free:
        return None
    rest = t.at(variable, p, Poly.of(0))
    slope = (t.at(variable, p, Poly.of(1)) - rest).constant
    if not slope or p != rest + t.apply(variable) * slope:
        return None
    root = rest * Fraction(-1, slope)
    return root if t.is_whole(root) else None


def _plainly_false(scope: GoalContext, needed: Mapping[Formula, str]) -> list[str]:
    """One proviso that the bounds and equations at hand rule out."""
    knowledge = Knowledge(scope, 0)
    for proviso, text in needed.items():
        if isinstance(proviso, Property) and proviso.name == "converges" and fails_sympys_tests(scope, proviso):
            return [text]
        if isinstance(proviso, Relation) and (is_false(proviso) or _is_ruled_out(knowledge, proviso)):
            return [text]
    return []


def _is_ruled_out(knowledge: Knowledge, proviso: Relation) -> bool:
    if proviso.op != "=":
        knowledge.focus(proviso.poly)
        if knowledge.quick(proviso.negation):
            return True
        return is_false_of_numbers(Relation(knowledge.reduce(proviso.poly), proviso.op))
    if is_written_out(proviso.poly):
        cells = cells_of(knowledge, knowledge.studied(proviso.poly), *map(injections, proviso.poly.shape))
        if any(is_false(Relation(cell, "=")) for row in cells for cell in row if cell.shape == SCALAR):
            return True
    inverted = (atom.operand for atom in proviso.poly.atoms() if atom.op == "inverse")
    return any(invertible(base) == proviso and is_singular(knowledge, base) for base in inverted)


def _cancelled(scope: GoalContext, needed: Mapping[Formula, str]) -> list[str]:
    """A proviso that only round-off can meet, such as ‖x‖² ≠ ⟨x, x⟩: its terms cancel, or do so at best."""
    for proviso, text in needed.items():
        if (
            isinstance(proviso, Relation)
            and proviso.op in (">", "!=")
            and _may_cancel(proviso.poly)
            and attempt(SMALL_LP, scope, proviso.negation)
        ):
            return [text]
    return []


def _may_cancel(p: Poly) -> bool:
    return len(p.terms.keys() - {ONE}) > 1 and any(atom.op != "apply" for atom in p.atoms())


def _clash(scope: GoalContext, needed: Mapping[Formula, str], tactic: Tactic) -> list[str]:
    relations: dict[Formula, str] = {}
    for proviso, text in needed.items():
        if not isinstance(proviso, Property):
            relations[proviso] = text
        elif proviso.name == REAL_POWER:
            relations |= dict.fromkeys(_for_power(scope, *proviso.terms), text)
    absurd = attempt(tactic, scope.assuming(*relations), FALSE) if relations else None
    return [text for proviso, text in relations.items() if absurd and proviso in absurd.sequent.assumptions]


def _for_power(scope: GoalContext, base: Poly, exponent: Poly) -> Iterator[Relation]:
    """A negative exponent needs an invertible base, and one that is not whole a base that is not negative."""
    knowledge = Knowledge(scope, 0)
    knowledge.focus(exponent)
    if knowledge.quick(Relation(-exponent, ">")):
        yield invertible(base)
    if not t.is_whole(exponent):
        reduced = knowledge.reduce(exponent)
        offset = reduced.terms.get(ONE, 0)
        is_fraction = isinstance(offset, Fraction) and t.is_whole(reduced - offset)
        gaps = ((Relation(exponent - low, ">"), Relation(-exponent + low + 1, ">")) for low in (0, -1))
        if is_fraction or is_between_wholes(reduced) or any(all(map(knowledge.quick, gap)) for gap in gaps):
            yield Relation(base, ">=")


def _denied(scope: GoalContext, needed: Mapping[Formula, str]) -> list[str]:
    """A proviso whose opposite follows by induction, term by term, or by comparison of series."""
    tactic = first(Induction(SMALL_LP), Termwise(SMALL_LP))
    for proviso, text in needed.items():
        if isinstance(proviso, Relation) and proviso.op != "=" and attempt(tactic, scope, proviso.negation):
            return [text]
        if isinstance(proviso, Property) and proviso.name == "converges" and has_large_terms(scope, proviso):
            return [text]
    return []
