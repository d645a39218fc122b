"""Earlier steps as lemmas."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import NamedTuple

from proofcheck.certify.lowering import Lowering, Unsupported
from proofcheck.certify.outcomes import OUTCOME, may_be_at_all_outcomes
from proofcheck.certify.premises import hypotheses_of, statement_of
from proofcheck.claims import nodes as n
from proofcheck.claims.steps import Application, Context
from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import Forall, Formula, Relation, assignment, free_names, having, replaced
from proofcheck.kernel.polynomials import SCALAR, Name, Poly
from proofcheck.prove.facts.fact import Fact, added, assume, by
from proofcheck.prove.facts.goal_context import Premise
from proofcheck.prove.outcome import Proved

MAX_LEMMAS = 10
LOOK_BACK = 60  # steps; named lemmas are found at any distance
MAX_CHAINS = 3


class _Instance(NamedTuple):
    """A lemma at variables that stand for its indices."""

    fact: Fact
    variables: tuple[Name, ...]
    conditions: tuple[Formula, ...]
    groups: list[Poly]


def nearby(earlier: Sequence[Proved], names: frozenset[Name], context: Context) -> list[Premise]:
    """The latest earlier steps that share a name with the goal, and whose hypotheses are still in force."""
    in_force = hypotheses_of(context).origins
    premises: list[Premise] = []
    for proved in reversed(earlier[-LOOK_BACK:]):
        conclusion, theirs = proved.theorem.conclusion, proved.step.context.hypotheses
        shared = {name for name in free_names(conclusion) & names if name.kind != "whole"} - {OUTCOME}
        if not shared or len(premises) == MAX_LEMMAS or not (isinstance(conclusion, Relation) and conclusion.poly):
            continue
        is_open = not theirs or context.hypotheses[len(theirs) - 1 : len(theirs)] == theirs[-1:]
        known = hypotheses_of(proved.step.context).origins
        if is_open or all(formula in in_force for formula in proved.theorem.hypotheses if formula in known):
            premise = _as_premise(proved, {}, lambda f: assume(f) if f in in_force else None, conditional=True)
            premises += [replace(premise, is_out_of_scope=not is_open)] if premise else []
    return premises


def chain_ends(earlier: Sequence[Proved], context: Context) -> list[Premise]:
    """What the latest chains say of their first and last sides, which is all that a later step usually needs."""
    in_force = hypotheses_of(context).origins
    chains = [list(links) for _, links in groupby(earlier[-LOOK_BACK:], key=lambda proved: proved.step.chain)]
    premises = []
    for links in chains[-MAX_CHAINS:]:
        found = [
            _instance(link, {}, lambda f: assume(f) if f in in_force else None, conditional=True) for link in links
        ]
        instances = [instance for instance in found if instance and instance.fact.poly.shape == SCALAR]
        relations = {link.step.op[0] for link in links} - {"="}
        if len(instances) == len(links) and relations in ({"<"}, {">"}):
            # An equation says that its left side minus its right side is 0.
            weights = [-1 if each.fact.relation.op == "=" and relations == {"<"} else 1 for each in instances]
            ends = added(">=", *zip(weights, (instance.fact for instance in instances), strict=True))
            variables = tuple(dict.fromkeys(v for instance in instances for v in instance.variables))
            conditions = tuple(dict.fromkeys(c for instance in instances for c in instance.conditions))
            premises.append(Premise(by("generalise", variables, conditions, given=[ends]), cost=0.7, is_lemma=True))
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
            # A name may be random on one side only. Then one side lacks the last argument, which is the outcome.
            arguments = [*map(t.apply, parameters), t.apply(OUTCOME)][: len(ours.domain)]
            bindings[name] = parameters, t.apply(ours, *arguments)
    for pattern, value in application.bindings:
        declared = pattern.head if isinstance(pattern, n.Apply) else pattern
        if not isinstance(declared, n.Symbol | n.Head) or not all(isinstance(p, n.Symbol) for p in pattern.operands):
            raise Unsupported(f"{pattern} cannot be replaced")
        parameters, body = Lowering(context).function(pattern.operands, value)
        outcome = (OUTCOME,) if declared in theirs.random_names else ()
        bindings[Lowering(theirs).name(declared)] = (*parameters, *outcome), body
    used = free_names((*lemma.theorem.hypotheses, lemma.theorem.conclusion))
    bindings = {name: value for name, value in bindings.items() if name in used}
    show = partial(_at_any_outcome, prover) if theirs.random else prover
    return _as_premise(lemma, bindings, show, conditional=False)


def _at_any_outcome(prover: Callable[[Formula], Fact | None], formula: Formula) -> Fact | None:
    """The premises are stated at the step's outcome, so that is where a claim about all outcomes is shown."""
    if isinstance(formula, Forall) and may_be_at_all_outcomes(formula) and OUTCOME not in free_names(formula):
        fact = prover(replaced(formula.conclusion, assignment(formula.variables, [t.apply(OUTCOME)])))
        if fact and OUTCOME not in free_names(tuple(fact.sequent.assumptions)):
            return by("generalise", (OUTCOME,), (), given=[fact])
    return prover(formula)


def _as_premise(
    proved: Proved, bindings: dict[Name, t.Function], prover: Callable[[Formula], Fact | None], *, conditional: bool
) -> Premise | None:
    """For all values of its indices."""
    found = _instance(proved, bindings, prover, conditional=conditional)
    if found is None:
        return None
    general = by("generalise", found.variables, found.conditions, given=[found.fact])
    return Premise(general, having("groups", found.variables, found.groups), cost=0.7, is_lemma=True)


def _instance(
    proved: Proved, bindings: dict[Name, t.Function], prover: Callable[[Formula], Fact | None], *, conditional: bool
) -> _Instance | None:
    """A hypothesis that the prover cannot show may stay as a condition."""
    theorem, statement = proved.theorem, statement_of(proved.step)
    unbound = (index for index in statement.circumstances.indices if index not in bindings)
    indices = {index: Name(f"index {index.text}", "whole") for index in unbound}
    bindings = bindings | {index: ((), t.apply(variable)) for index, variable in indices.items()}
    facts, conditions = [], []
    for hypothesis in theorem.hypotheses:
        formula = replaced(hypothesis, bindings)
        is_indexed = not free_names(formula).isdisjoint(indices.values())
        fact = None if is_indexed else prover(formula)
        if fact is None:
            # Conditions do not nest, so of "A implies B" the stronger B is asked for.
            asked = formula.conclusion if isinstance(formula, Forall) else formula
            is_quantified = isinstance(formula, Forall) and not free_names(asked).isdisjoint(formula.variables)
            if is_quantified or not (is_indexed or conditional):
                return None
            conditions.append(asked)
            fact = _weakened(assume(asked), formula) if isinstance(formula, Forall) else assume(asked)
        facts.append(fact)
    instance = by("lemma", theorem, tuple(bindings.items()), given=facts)
    variables = tuple(v for v in indices.values() if v in free_names((instance.formula, *conditions)))
    groups = [t.substitute(group, bindings) for group in statement.lowered.groups]
    return _Instance(instance, variables, tuple(dict.fromkeys(conditions)), groups)


def _weakened(conclusion: Fact, formula: Forall) -> Fact:
    """The formula, from a conclusion that does not mention its variables, such as n ≠ 0 at each term of a sum."""
    variables = tuple(each._replace(text=f"unused {i}") for i, each in enumerate(formula.variables))
    chosen = assignment(formula.variables, list(map(t.apply, variables)))
    return by("generalise", variables, tuple(replaced(each, chosen) for each in formula.premises), given=[conclusion])
