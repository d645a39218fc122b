"""Earlier steps as lemmas."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from proofcheck.claims import nodes as n
from proofcheck.claims.lowering import Lowering, Unsupported
from proofcheck.claims.steps import Application, Context
from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import Forall, Formula, Relation, free_names, having, replaced
from proofcheck.kernel.polynomials import Name
from proofcheck.prove.facts import Fact, assume, by
from proofcheck.prove.outcome import Proved
from proofcheck.prove.premises import hypotheses_of, statement_of
from proofcheck.prove.scope import Premise

MOST_LEMMAS = 10
LOOK_BACK = 60  # steps; named lemmas are found at any distance


def nearby(earlier: Sequence[Proved], names: frozenset[Name], context: Context) -> list[Premise]:
    """The latest earlier steps that share a name with the goal, and whose hypotheses are still in force."""
    in_force = hypotheses_of(context).origins
    premises: list[Premise] = []
    for proved in reversed(earlier[-LOOK_BACK:]):
        conclusion, theirs = proved.theorem.conclusion, proved.step.context.hypotheses
        shared = {name for name in free_names(conclusion) & names if name.kind != "whole"}
        if not shared or len(premises) == MOST_LEMMAS or not (isinstance(conclusion, Relation) and conclusion.poly):
            continue
        is_open = not theirs or context.hypotheses[len(theirs) - 1 : len(theirs)] == theirs[-1:]
        known = hypotheses_of(proved.step.context).origins
        if is_open or all(formula in in_force for formula in proved.theorem.hypotheses if formula in known):
            premise = _as_premise(proved, {}, lambda f: assume(f) if f in in_force else None, conditional=True)
            premises += [replace(premise, is_aside=not is_open)] if premise else []
    return premises


def applied(
    application: Application, lemma: Proved, context: Context, prover: Callable[[Formula], Fact | None]
) -> Premise | None:
    """A named lemma with its symbols replaced, once its hypotheses have been proved."""
    theirs = lemma.step.context
    bindings: dict[Name, t.Function] = {}
    for name, declared in (hypotheses_of(theirs).names | statement_of(lemma.step).names).items():
        if isinstance(declared, n.Dimension):
            continue
        # A scalar of the lemma may be spelled like the small parameter here.
        is_parameter = context.small is not None and (declared.name, name.domain) == (context.small.name, ())
        ours = Lowering(context).name(context.small if is_parameter and context.small else declared)
        if ours != name and ours.shape == name.shape:
            parameters = tuple(Name(f"parameter {i}", "varying", shape) for i, shape in enumerate(name.domain))
            bindings[name] = parameters, t.apply(ours, *map(t.apply, parameters))
    for pattern, value in application.bindings:
        declared = pattern.head if isinstance(pattern, n.Apply) else pattern
        if not isinstance(declared, n.Symbol | n.Head) or not all(isinstance(p, n.Symbol) for p in pattern.operands):
            raise Unsupported(f"{pattern} cannot be replaced")
        bindings[Lowering(theirs).name(declared)] = Lowering(context).function(pattern.operands, value)
    used = free_names((*lemma.theorem.hypotheses, lemma.theorem.conclusion))
    return _as_premise(
        lemma, {name: value for name, value in bindings.items() if name in used}, prover, conditional=False
    )


def _as_premise(
    proved: Proved, bindings: dict[Name, t.Function], prover: Callable[[Formula], Fact | None], *, conditional: bool
) -> Premise | None:
    """For all values of its indices. A hypothesis that the prover cannot show may stay as a condition."""
    theorem, statement = proved.theorem, statement_of(proved.step)
    indices = {index: Name(f"index {i}", "whole") for i, index in enumerate(statement.indices) if index not in bindings}
    bindings = bindings | {index: ((), t.apply(variable)) for index, variable in indices.items()}
    facts, conditions = [], []
    for hypothesis in theorem.hypotheses:
        formula = replaced(hypothesis, bindings)
        is_indexed = not free_names(formula).isdisjoint(indices.values())
        fact = None if is_indexed else prover(formula)
        if fact is None:
            # Conditions do not nest, so of "A implies B" the stronger B is asked for.
            asked = formula.conclusion if isinstance(formula, Forall) else formula
            if (isinstance(formula, Forall) and formula.variables) or not (is_indexed or conditional):
                return None
            conditions.append(asked)
            fact = assume(asked)
            if isinstance(formula, Forall):
                fact = by("generalise", (), formula.premises, given=[fact])
        facts.append(fact)
    instance = by("lemma", theorem, tuple(bindings.items()), given=facts)
    variables = tuple(v for v in indices.values() if v in free_names((instance.formula, *conditions)))
    groups = having("groups", variables, [t.substitute(group, bindings) for group in statement.lowered.groups])
    return Premise(
        by("generalise", variables, tuple(dict.fromkeys(conditions)), given=[instance]), groups, cost=0.7, is_lemma=True
    )
