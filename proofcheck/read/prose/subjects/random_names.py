"""Which names of a step are random, and which are known at a time of the filtration. No directive says so."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.averages import MEAN, averaged_in, is_mean
from proofcheck.claims.randomness import conditions_of, own_operands
from proofcheck.claims.statements import ON_RANDOM_QUANTITIES, Name, Property, Statement, names_of, terms_of
from proofcheck.claims.steps import Context, Hypothesis, Step

_LINEAR = (ops.ADD, ops.NEGATE, ops.MULTIPLY, ops.DIVIDE)
_ESTIMATE = re.compile(r"\\(wide)?hat\b|[A-Za-z]_\{?S\}?$")
_THRESHOLD = re.compile(r"[^a-zA-Z]*(\\frac\{)?(\\(var)?epsilon|\\delta|[tuc])[^a-zA-Z]*")
_CANDIDATES = {"h", "f", "g", "w", "a", r"\theta"}  # the usual letters of the members of a class
_CONSTANT = re.compile(r"(\\(boldsymbol|mathbf)\{)?([abcdn]|\\(alpha|beta|gamma|theta|lambda|mu|sigma))\}?(\^\*|_0)?")


def with_random_names(step: Step, letters: frozenset[str]) -> Step:
    """With `Context.random` set. The text calls the names with these letters random."""
    averaged = [relation for relation in averaged_in(step) if any(map(is_mean, n.walk(relation)))]
    random, known = _random_names(averaged, step.context, letters) if averaged else (set(), [])
    sure = random & {name for relation in averaged for name in n.names_in(relation)}
    for _ in step.context.definitions:  # what is defined from a random name is random
        for name, definitions in step.context.definitions.items():
            sure |= {name} if any(_outside(each.value) & sure for each in definitions) else set()
    context = replace(step.context, random=step.context.random | random | sure)
    assert step.relation is not None
    starts = dict.fromkeys(_of_starts(step.relation, context)) if step.relation in averaged else {}
    drawn = _drawn(context, letters)
    constants = (n.Relation(n.Call(ops.EXPECTATION, s), "=", s) for s in starts if drawn.isdisjoint(n.names_in(s)))
    implied: list[Statement] = [*known, *constants]
    held = (*context.hypotheses, *(Hypothesis(each, is_bound=True) for each in implied))
    held = tuple(each for each in held if _is_about_random_names(each.statement, context))
    if not averaged and held == step.context.hypotheses:
        return step
    return replace(step, context=replace(context, hypotheses=held))


def _is_about_random_names(statement: Statement, context: Context) -> bool:
    """A constant that is "independent of n" is no random quantity."""
    is_property = isinstance(statement, Property) and statement.name in ON_RANDOM_QUANTITIES
    return not is_property or all(map(context.is_random, terms_of(statement)))


def _drawn(context: Context, letters: frozenset[str]) -> set[Name]:
    """The families that are samples and no iterates: capitals, and those that are called random or independent."""
    said = (h.statement for h in context.hypotheses if isinstance(h.statement, Property))
    stems = {name: re.split(r"[_^]", name.name)[0] for name in context.random if isinstance(name, n.Head)}
    called = {name for name, stem in stems.items() if stem in letters or stem.isupper()}
    return called.union(*(names_of(each) for each in said if each.name.startswith("independent")))


def _of_starts(node: n.Term | n.Relation, context: Context) -> Iterator[n.Term]:
    """The parts beside the means that are random only through a first iterate x_0 or x_1. That one is a constant."""
    if is_mean(node):
        return
    values = [part for part in n.walk(node) if isinstance(part, n.Symbol | n.Apply) and context.is_random(part)]
    members = (value for value in values if not getattr(value, "arguments", ()))
    are_starts = all(getattr(each, "indices", ()) in ((n.Number("0"),), (n.Number("1"),)) for each in members)
    if isinstance(node, n.Term) and node.operator not in _LINEAR and not any(map(is_mean, n.walk(node))):
        yield from [node] if values and are_starts else ()
    else:
        yield from (part for operand in node.operands for part in _of_starts(operand, context))


def _outside(node: n.Term | n.Relation) -> set[Name]:
    """The names that stand outside every expectation."""
    return {value.head if isinstance(value, n.Apply) else value for value in _values_outside(node)}


def _values_outside(node: n.Term | n.Relation) -> Iterator[n.Term]:
    if not is_mean(node):
        yield from [node] if isinstance(node, n.Symbol | n.Apply) else ()
        for operand in node.operands:
            yield from _values_outside(operand)


def _means_outside(node: n.Term | n.Relation) -> Iterator[n.Term]:
    if isinstance(node, n.Term) and is_mean(node):
        yield node
    else:
        yield from (mean for operand in node.operands for mean in _means_outside(operand))


def _bodies(mean: n.Term) -> tuple[n.Term, ...]:
    return mean.operands[:1] if mean.operator is MEAN else own_operands(mean)


def _given(mean: n.Term) -> list[n.Term]:
    """The quantities and σ-algebras that it is conditional on."""
    return [] if mean.operator is MEAN else [each for each in conditions_of(mean) if not each.is_event]


def _random_names(
    relations: list[n.Relation], context: Context, letters: frozenset[str]
) -> tuple[set[Name], list[Property]]:
    """A name that stands beside an expectation is a constant, unless that leaves an expectation of constants only.

    Beside a conditional one, it may be random and known.
    """
    means = [part for relation in relations for part in n.walk(relation) if is_mean(part)]
    signs = [n.latex(mean.operands[1]) for mean in means if mean.operator is MEAN]
    letters |= {found[1] for sign in signs if (found := re.search(r"_\{(\S+) \\sim", sign))}
    named = [name for h in context.hypotheses for name in names_of(h.statement)]
    named += [name for relation in relations for name in n.names_in(relation)]
    properties = (h.statement for h in context.hypotheses if isinstance(h.statement, Property))
    described = {name for each in properties if each.name not in ON_RANDOM_QUANTITIES for name in names_of(each)}
    free = {name for name in named if not n.is_whole(name) and not (name in described and isinstance(name, n.Head))}
    plain = [relation for relation in relations if not any(map(_given, _means_outside(relation)))]
    averaged = {name for mean in means if not _given(mean) for body in _bodies(mean) for name in n.names_in(body)}
    constants = described.union(*map(_outside, plain), *(_outside(each) - averaged for each in relations))
    given = {each.strip(" {}") for sign in signs for each in sign.partition(";")[2].split(",")}
    constants |= {name for name in free if name.name.strip("{}") in given}
    maps = {name for name in free if isinstance(name, n.Head) and name.domain and not isinstance(name, n.Opaque)}
    constants |= _usual_constants(free, relations, context, " ".join(signs))
    called = {name for name in free - maps if re.split(r"[_^]", name.name)[0] in letters}
    random = (free - constants - maps) | {name for name in called if name.name.strip("{}") not in given}
    random |= {name for mean in means for each in _given(mean) for name in _outside(each) & free - maps}
    random |= {name for mean in means for body in _bodies(mean) for name in _estimates(body)} & maps - described
    for body in (body for mean in means for body in _bodies(mean)):
        own = _outside(body) & free
        if not own & random and not any(map(is_mean, n.walk(body))):
            random |= (own - constants) or (own - maps)
    return random, _known([*relations, *(body for mean in means for body in _bodies(mean))], free - maps)


def _estimates(body: n.Term) -> Iterator[Name]:
    """The maps that depend on the sample: one with a hat, and those of an event that has only a threshold besides."""
    for part in n.walk(body):
        if isinstance(part, n.Apply) and _ESTIMATE.match(part.head.name):
            yield part.head
        if part.is_event and len(part.operands) == 2 and _THRESHOLD.fullmatch(n.latex(part.operands[1])):
            values = [each for each in n.walk(part.operands[0]) if isinstance(each, n.Apply) and each.arguments]
            points = {name.name for each in values for point in each.arguments for name in n.names_in(point)}
            yield from (each.head for each in values if points <= _CANDIDATES)


def _usual_constants(names: set[Name], relations: list[n.Relation], context: Context, signs: str) -> set[Name]:
    """The plain letters of parameters and coefficients, unless a subscript, a definition or a map suggests more."""
    values = (part for relation in relations for part in n.walk(relation) if isinstance(part, n.Apply))
    taken = {name for value in values for each in value.arguments for name in n.names_in(each)}
    symbols = (name for name in names if isinstance(name, n.Symbol) and name not in context.definitions)
    return {each for each in symbols if _CONSTANT.fullmatch(each.name) and each not in taken and each.name not in signs}


def _known(nodes: list[n.Term | n.Relation], names: set[Name]) -> list[Property]:
    """What stands beside an expectation at a time is known then. Of one family, that is the earliest such member."""
    found: dict[tuple[Name, n.Head], Property] = {}
    for node in nodes:
        pasts = {each for mean in _means_outside(node) for each in _given(mean)}
        past = pasts.pop() if len(pasts) == 1 else None
        if not isinstance(past, n.Apply) or not isinstance(past.head, n.Filtration):
            continue
        for value in sorted(_values_outside(node), key=lambda each: ("+" in str(each), "-" not in str(each))):
            name = value.head if isinstance(value, n.Apply) else value
            is_later = "+" in str(value) and "+" not in str(past)
            has_other_index = any(n.is_whole(each) for each in n.names_in(value).keys() - n.names_in(past) - {name})
            if name in names and not getattr(value, "arguments", ()) and not is_later and not has_other_index:
                found.setdefault((name, past.head), Property("measurable", (value, past)))
    k = n.Symbol("k", role="index")
    families = (name for node in nodes for name in n.names_in(node) if isinstance(name, n.Filtration) and name.indices)
    return [*found.values(), *(Property("filtration", (each(k),), (k,)) for each in dict.fromkeys(families))]
