"""The hypothesis that a refuted step most likely lacks."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, islice, permutations

from proofcheck import numeric, prove
from proofcheck import operators as ops
from proofcheck.check.diagnosis.assumptions import convexity, independence, on_sets, zero_means
from proofcheck.check.diagnosis.variants import VariantChecker
from proofcheck.check.results import Part, StepResult, Suggestion
from proofcheck.claims import nodes as n
from proofcheck.claims.nodes import latex
from proofcheck.claims.statements import DEFINITENESS, Forall, Property, Statement
from proofcheck.claims.steps import Hypothesis, Step

_MAX_CANDIDATES = 30
_LIKELIEST = 10
_MAX_PROOFS = 3


def missing_hypothesis(position: int, result: StepResult, checker: VariantChecker, thorough: bool) -> list[Suggestion]:
    """The weakest one under which the step is proved, and the hypotheses still have instances."""
    step, example, tried = result.step, result.counterexample, 0
    for variant, action, directive, part in islice(_variants(step), _MAX_CANDIDATES if thorough else _LIKELIEST):
        if tried == _MAX_PROOFS or not checker.contexts.spend():
            break
        if example and numeric.reconfirm(variant, example.witness):
            continue  # the counterexample meets this hypothesis too
        if not checker.holds_under_guess(variant):
            continue
        tried += 1
        work = prove.LONG_SEARCH if thorough and tried == 1 else prove.SHORT_SEARCH
        if checker.proof(variant, position, work=work) and not checker.memo.clash(variant):
            return [Suggestion(f"{action}: then this step is proved", (position,), step.place, directive, part)]
    return []


def _variants(step: Step) -> Iterator[tuple[Step, str, str, Part | None]]:
    assert step.relation is not None
    context = step.context
    for index in context.indices_among(n.names_in(step.relation)):
        floors = (bound.rhs for bound in context.ranges.get(index, ()) if bound.lhs == index and bound.op == ">=")
        floor = next((int(floor.value) for floor in floors if isinstance(floor, n.Number)), 0)
        condition = n.Relation(index, ">=", floor + 1)
        text = rf"\text{{if }} {latex(condition)}"
        action = f"state it only for {latex(condition)}"
        yield replace(step, conditions=(*step.conditions, condition)), action, text, "condition"
    for index, bounds in list(context.ranges.items())[-3:]:
        if bounds == (n.Relation(index, ">=", 1),) and context.hypotheses:
            wider = replace(context, ranges={**context.ranges, index: (n.Relation(index, ">=", 0),)})
            action = f"let the hypotheses on {index} start at 0, with `index {index}`"
            yield replace(step, context=wider), action, f"index {index}", None
    stated = {hypothesis.statement for hypothesis in context.hypotheses}
    for statement in dict.fromkeys(_statements(step)):
        if statement not in stated:
            directive = _directive(statement)
            gradients = statement.terms[1:] if isinstance(statement, Property) and statement.name == "convex" else ()
            new = (term.head for term in gradients if term.head not in context.declared)
            hypotheses = (*context.hypotheses, Hypothesis(statement, step.place))
            more = replace(context, declared=(*context.declared, *new), hypotheses=hypotheses)
            yield replace(step, context=more), f"if it holds, add the hypothesis `{directive}`", directive, "directive"


def _directive(statement: Statement) -> str:
    if isinstance(statement, Forall):
        (variable,), (in_set,) = statement.variables, statement.guard
        if statement.relation.lhs.is_event:
            return rf"assume {in_set.member} \subseteq {statement.relation.lhs.member}"
        return f"assume forall {'scalar' if variable.sort.is_scalar else 'vector'} {in_set}: {statement.relation}"
    if not isinstance(statement, Property):
        return f"assume {statement}"
    if statement.name == "convex":
        return f"convex {statement.terms[0].member}"
    separator = ": " if statement.name == "measurable" else ", "
    return f"{statement.name.removesuffix(' family')} {separator.join(map(latex, statement.terms))}"


def _statements(step: Step) -> Iterator[Statement]:
    """Signs come first, since they assume least. But a step that leaves out independence is the commoner slip."""
    own, parts = _parts(step)
    scalars = [part for part in own if part.sort.is_scalar and getattr(part, "role", "real") == "real"]
    scalars = [part for part in scalars if not getattr(part, "arguments", ())][:4] or scalars[:4]
    matrices = [part for part in parts if part.sort.is_matrix][:3]
    vectors = [part for part in own if part.sort.is_vector][:3]
    kind: ops.NormKind = "any" if step.context.any_norm else ""
    strict = step.op in ("<", ">", "!=")
    yield from independence(step, parts)
    yield from (n.Relation(scalar, ">" if strict else ">=", 0) for scalar in scalars)
    yield from on_sets(step, own)
    yield from convexity(step)
    yield from zero_means(step, parts)
    yield from (n.Relation(part, ">=", 1) for part in own if getattr(part, "role", "") == "integer")
    for value in parts:
        if isinstance(value, n.Apply) and len(value.arguments) == 1 and not value.sort.is_matrix:
            yield n.Relation(value.head(*value.indices, 0), "=", 0)
    yield from (n.Relation(vector, "!=", 0) for vector in vectors if strict)
    yield from (Property("symmetric", (matrix,)) for matrix in matrices if matrix.sort.is_square)
    yield from (Property(name, (m,)) for name in DEFINITENESS[::-1] for m in matrices if m.sort.is_square)
    yield from (n.Relation(n.norm(part, kind), "<=", 1) for part in (*matrices, *vectors))
    yield from (n.Relation(scalar, operator, 1) for operator in ("<=", ">=") for scalar in scalars)
    starts = dict.fromkeys(
        part.head(0) for part in own if isinstance(part, n.Apply) and len(part.operands) == len(part.indices) == 1
    )
    yield from (n.Relation(a, "=", b) for a, b in combinations(starts, 2) if a.sort == b.sort)
    yield from (n.Relation(start, "=", 0) for start in starts)
    squares = [matrix for matrix in matrices if matrix.sort.is_square]
    yield from (n.Relation(a * b, "=", b * a) for a, b in combinations(squares, 2) if a.sort == b.sort)
    yield from (n.Relation(a * b, "<=", 1) for a, b in combinations(scalars[:3], 2))
    yield from (n.Relation(a, "<=", b) for a, b in permutations(scalars[:3], 2))
    yield from (Property("orthogonal", (matrix,)) for matrix in squares)


def _parts(step: Step) -> tuple[list[n.Term], list[n.Term]]:
    """The symbols, members and map values of the step. Then those with the ones that its definitions bring in."""
    assert step.relation is not None
    declared = set(step.context.declared)

    def named_in(node: n.Term | n.Relation) -> list[n.Term]:
        found = (part for part in n.walk(node) if isinstance(part, n.Symbol | n.Apply))
        values = (part for part in found if not isinstance(getattr(part, "head", None), n.Set | n.Filtration))
        # A hypothesis holds for all values of an index. Of any other bound variable it would say nothing.
        free = declared & {*step.context.ranges, *n.names_in(node)}
        return [part for part in dict.fromkeys(values) if n.names_in(part).keys() <= free]

    own = named_in(step.relation)
    definitions = (d for name in n.names_in(step.relation) for d in step.context.definitions.get(name, ()))
    brought = [part for definition in definitions for part in named_in(definition.value)]
    return own, list(dict.fromkeys([*own, *brought]))
