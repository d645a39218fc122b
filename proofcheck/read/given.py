"""A `given` display as hypotheses. Where its conditions have several readings, the weakest is assumed."""

from __future__ import annotations

from collections.abc import Sequence

from proofcheck.claims import nodes as n
from proofcheck.claims.sorts import SCALAR
from proofcheck.claims.statements import Forall
from proofcheck.errors import ProofcheckError
from proofcheck.read import cases as c
from proofcheck.read.atoms import Atoms, spell
from proofcheck.read.cases import Case, Choices
from proofcheck.read.conditions import cases_of, quantified_names
from proofcheck.read.declarations import place_of
from proofcheck.read.formulas import read_hypotheses
from proofcheck.read.links import Link
from proofcheck.read.scope import Scope, mapped_relations
from proofcheck.read.source import Token, Unreadable
from proofcheck.read.steps import conditions_of


class _NotAssumed(Exception):
    """The statement is well formed, and no hypothesis can say it."""


def assume_display(links: Sequence[Link], scope: Scope, directive: Token) -> None:
    """A statement that is not assumed in full gets a note. After one, no step is refuted."""
    if not links:
        raise Unreadable("the display after this `given` holds no relation: remove the directive", directive)
    ranges = {other for link in links for other in link.chain.ranges if other.links and not other.conditions}
    for link in links:
        if link.chain in ranges and link.chain.is_premise:
            continue
        try:
            doubt = _assume(link, scope)
        except _NotAssumed as reason:
            doubt = f"was not assumed, since {reason}"
        except ProofcheckError as error:
            place = error.place or directive.place
            raise ProofcheckError(f"a `given` display cannot be read: {error.message}", place) from None
        if doubt:
            place = link.relation.token.place
            scope.notes.append(f"{place}: this `given` statement {doubt}. State it with `assume`")
            scope.doubt = scope.doubt or f"the `given` display on line {place.line} {doubt}"


def _assume(link: Link, scope: Scope) -> str:
    chain = link.chain
    sure, possible = conditions_of(chain, scope)
    for other in chain.ranges:  # beside a hypothesis, a bound on a fixed number is one more hypothesis
        if any(condition.atoms == other.atoms for condition in possible):
            other.is_premise, possible = False, [condition for condition in possible if condition.atoms != other.atoms]
    choices = Choices(widest=False, trusts_declarations=True)
    cases = cases_of([*sure, *possible], chain.atoms, scope, choices)
    if reason := chain.ambiguity or chain.doubt or choices.ambiguity or choices.doubt:
        raise _NotAssumed(reason)
    if chain.is_premise:
        raise _NotAssumed("it is only a premise, or one of several alternatives")
    named = [name for condition in sure for name in quantified_names(condition)]
    doubts = [_assume_case(link, case, named, scope) for case in cases]
    doubt = choices.choice or next(filter(None, doubts), "") or ("a condition beside it may apply" if possible else "")
    return f"was assumed in its weakest reading, since {doubt}" if doubt else ""


def _assume_case(link: Link, case: Case, named: list[Atoms], scope: Scope) -> str:
    """Hold the link for all values of its variables. A whole variable becomes an index with the case as its range."""
    item, at = [*link.left, link.relation, *link.right], link.relation
    (relation, _), *read = read_hypotheses([item, *(bound.atoms for bound in c.bounds_of(case))], scope, at)
    bounds = [bound for bound, _ in read]
    domains = {
        _symbol(domain.subject, scope): domain
        for domain in c.domains_of(case)
        if domain.is_certain or domain.is_quantified
    }
    variables = dict.fromkeys([*(_symbol(name, scope) for name in named), *domains])
    variables |= {name: None for bound in bounds for name in n.names_in(bound) if name in scope.ranges}
    if any(not n.names_in(bound).keys() & variables.keys() for bound in bounds) or len(domains) < len(
        {spell(d.subject) for d in c.domains_of(case)}
    ):
        raise _NotAssumed("only the range of a whole variable can be its condition")
    fresh: dict[n.Symbol, n.Symbol] = {}
    ranges: dict[n.Symbol, list[n.Relation]] = {}
    doubt = ""
    for name in variables:
        kind = domains[name].kind if name in domains else ""
        own = [bound for bound in bounds if name in n.names_in(bound)]
        declared = [] if kind else scope.bounds_of(name)
        if name in domains and not kind and declared and name.role != "index":
            doubt = f"its condition may take {name} beyond its declaration"
        if kind == "whole" or (n.is_whole(name) and not kind):
            if name.role == "index" and not own and not kind:
                continue
            fresh[name], ranges[name] = scope.fresh(n.Symbol(name.name, SCALAR, "index")), [*declared, *own]
        elif own or name.role != "real" or (kind and (kind == "real") != name.sort.is_scalar):
            raise _NotAssumed(f"a hypothesis for all real {name} can have no condition on it")
        elif declared:
            doubt = f"it may be meant for {name} beyond its declaration, or only within it"
        else:
            fresh[name] = scope.fresh(name)

    def renamed(relations: Sequence[n.Relation]) -> list[n.Relation]:
        return mapped_relations(relations, lambda term: n.substitute(term, fresh))

    done: set[n.Symbol] = set()
    for old, own in ranges.items():
        done.add(old)
        # The new index goes first, so that its name still means the declared one.
        scope.declared = {fresh[old]: None, **scope.declared}
        scope.ranges[fresh[old]] = tuple(renamed([b for b in own if not n.names_in(b).keys() & ranges.keys() - done]))
    (general,) = renamed([relation])
    scope.changed()
    reached = scope.context.indices_among(n.names_in(general))
    if any(fresh[name] not in reached and any(bound in bounds for bound in own) for name, own in ranges.items()):
        raise _NotAssumed("its condition is on a variable that it does not mention")
    quantified = tuple(new for new in fresh.values() if new.role == "real" and new in n.names_in(general))
    if not quantified and _may_define_map(general):
        fix = r"add \forall if it holds for every argument"
        scope.doubts_on[general.lhs.args[0]] = (
            f"the `given` on line {at.token.place.line} was assumed for {general.lhs} alone: {fix}"
        )
    scope.hold(Forall(quantified, general) if quantified else general, place_of(item))
    return doubt


def _may_define_map(relation: n.Relation) -> bool:
    """Whether this looks like f(x) = x^2, and not like the fixed point T(x) = x."""
    value, formula = relation.operands
    if relation.op != "=" or not isinstance(value, n.Apply) or formula in value.arguments:
        return False
    variables = [a for a in value.arguments if isinstance(a, n.Symbol) and a.role != "index"]
    return value.head not in n.names_in(formula) and any(variable in n.names_in(formula) for variable in variables)


def _symbol(subject: Atoms, scope: Scope) -> n.Symbol:
    name = scope.names.get(spell(subject))
    if not isinstance(name, n.Symbol):
        raise _NotAssumed(f"{spell(subject)} is no declared symbol that it could range over")
    return name
