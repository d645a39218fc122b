"""The `define` directive, and the checks that keep a definition from being circular or made twice."""

from __future__ import annotations

import itertools
import math
import operator
from collections.abc import Iterator, Mapping
from typing import TypeAlias

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.entries import outside_ranges
from proofcheck.claims.finite_sets import map_on
from proofcheck.claims.statements import Definition, Name
from proofcheck.operators.sorts import SCALAR
from proofcheck.read.context.builder import ContextBuilder
from proofcheck.read.context.declarations import is_name, make_families, name_in, place_of
from proofcheck.read.context.formulas import read_hypotheses, read_term
from proofcheck.read.context.named_sets import extremum_in, hold_best
from proofcheck.read.glyphs.glyph import (
    Glyph,
    Glyphs,
    is_bracketed,
    is_transpose,
    spell,
    split,
    split_at_relations,
    texts,
)
from proofcheck.read.grammar.names import INDEX_LETTERS, Unknown, is_map, is_mark, script_letters, shown
from proofcheck.read.source import Unreadable

Member: TypeAlias = tuple[Name, tuple[int, ...]]
_TESTS = {"=": operator.eq, "!=": operator.ne, "<=": operator.le, "<": operator.lt, ">=": operator.ge, ">": operator.gt}
_SAMPLE = range(-2, 9)  # the values of an index at which definitions are unrolled
_WORK = 500


def define(glyphs: Glyphs, scope: ContextBuilder, at: Glyph) -> None:
    for item in split(glyphs, ","):
        if best := extremum_in(item, scope):
            _define_best(*best, item, scope)
            continue
        sides, relations = split_at_relations(item)
        target, parameters = _split_parameters(sides[0])
        if texts(relations) != ["="] or not is_name(target):
            cause = "`define` gives one name its value, as in `define x_{k+1} = T(x_k)`"
            raise Unreadable(f"{cause}: use `assume` for other equations", (item or [at])[0].token)
        if not parameters and (entries := _for_all_entries(sides, scope, at)) is not None:
            scope.hold(entries, place_of(item))
            continue
        if parameters:
            variables = _introduce_map(target, parameters, sides[1], scope)
        else:
            variables = ()
            _introduce(target, scope, at)
        ((relation, _),) = read_hypotheses([item], scope, at, variables)
        definition = Definition(relation.lhs, relation.rhs, variables)
        name = _defined_name(definition, item[0])
        if not scope.guessed.keys() & n.names_in(definition.value).keys():
            scope.guessed.pop(name, None)
        scope.inferred.discard(name)
        if definition not in scope.definitions.get(name, ()):
            _check(definition, name, scope, item[0])
            scope.hold(definition, place_of(item))
            if variables:
                scope.tie_derivatives()


def _for_all_entries(sides: list[list[Glyph]], scope: ContextBuilder, at: Glyph) -> n.Relation | None:
    """The equation, if it gives each entry of a declared vector or matrix its value."""
    if not sides[0][-1].subscript or not scope.notation().array_before(sides[0]):
        return None
    try:
        target, value = (read_term(side, scope, at) for side in sides)
    except Unreadable:
        return None
    if target.operator is not ops.ENTRY or not value.sort.is_scalar:
        return None
    array, *indices = target.operands
    is_general = len(set(indices)) == len(indices) and all(index in scope.ranges for index in indices)
    # With a further running index, the equation would also say that the value does not depend on that one.
    is_general &= all(name in n.names_in(target) for name in n.names_in(value) if name in scope.ranges)
    is_general &= not outside_ranges(n.Relation(target, "=", 0), scope.ranges, scope.dimensions)
    return n.Relation(target, "=", value) if is_general and array not in n.walk(value) else None


def _define_best(target: Glyphs, extremum: n.Bind, item: Glyphs, scope: ContextBuilder) -> None:
    if not is_name(target):
        raise Unreadable(f"{spell(target)} is not a name: use `assume` for it", item[0].token)
    _introduce(target, scope, item[0])
    is_random = scope.context.is_random(extremum)
    point = hold_best(target, extremum, item, scope, defines=True)
    name = _defined_name(Definition(point, extremum), item[0])
    _require_indices(Definition(point, extremum), item[0])
    scope.inferred.discard(name)
    scope.guessed.pop(name, None)
    if is_random:
        scope.make_random(name)


def _split_parameters(side: Glyphs) -> tuple[Glyphs, list[list[Glyph]]]:
    """The name in f(u, v), and its parameters."""
    start = texts(side).index("(") if "(" in texts(side) else 0
    if not start or not is_bracketed(side[start:]):
        return side, []
    return side[:start], split(side[start + 1 : -1], ",", ";", "|")


def _introduce_map(
    target: Glyphs, parameters: list[list[Glyph]], value: Glyphs, scope: ContextBuilder
) -> tuple[n.Symbol, ...]:
    """Declare the map if need be. Gives the parameters that are no elements of a finite set."""
    at, notation = target[0], scope.notation()
    if not all(map(is_name, parameters)) or len(set(map(spell, parameters))) < len(parameters):
        raise Unreadable("a map is defined at distinct names, as in `define f(u) = ...`: else use `assume`", at.token)
    match = notation.declared(target, 0, len(target))
    head = match.name if match and len(match.pattern) == len(target) else None
    sizes = tuple(size for each in parameters if isinstance(size := notation.set_of(each), n.Symbol))
    others = parameters[len(sizes) :]
    if isinstance(head, n.Head) and is_map(head):
        sorts = list(head.domain)
    else:
        declared = [scope.names.get(spell(each)) for each in others]
        sorts = [name.sort for name in declared if isinstance(name, n.Symbol) and name.role == "real"]
    if len(sorts) != len(others) or isinstance(head, n.Set):
        cause = f"the sorts of the arguments of {spell(target)} do not fit, or are not known"
        raise Unreadable(f"{cause}: declare it, as in `map {spell(target)}: vector -> scalar`", at.token)
    variables = tuple(scope.fresh(n.Symbol(spell(each), sort)) for each, sort in zip(others, sorts, strict=True))
    if head is None or not is_map(head):
        ((same, _),) = read_hypotheses([[*value, Glyph("=", at.token), *value]], scope, at, variables)
        spelling, sort, domain = name_in(target, scope, at)[0], same.lhs.sort, tuple(sorts)
        scope.declare(map_on(spelling, sizes, sort, domain) if sizes else n.Head(spelling, sort, domain))
    return variables


def _introduce(target: Glyphs, scope: ContextBuilder, at: Glyph) -> None:
    """Make the parser take a new target as one name, whose sort is still to be found."""
    match = scope.notation().declared(target, 0, len(target))
    whole = match and len(match.pattern) == len(target)
    if match and whole and len(match.pattern[-1].superscripts) == len(target[-1].superscripts):
        letters = [letter for index in match.indices for letter in index if letter.letter]
    else:
        last = target[-1].superscripts[-1:]
        raised = (
            bool(last) and not is_mark(last[0]) and (is_transpose(last[0]) or spell(last[0]).lstrip("- ").isdigit())
        )
        product = len(target) > 1 and all(scope.names.of_glyph(glyph) for glyph in target)
        if (whole and raised) or (product and target[0].text not in (r"\delta", r"\Delta")):
            raise Unreadable(f"{spell(target)} is an expression, and not a name: use `assume` for it", target[0].token)
        letters = [
            letter for letter in script_letters(target) if letter.text in INDEX_LETTERS and letter.text.islower()
        ]
        letters = letters if {"+", "-"} & {*texts(target[-1].subscript), *texts(last[0] if last else ())} else []
        match = None
    for letter in letters:
        if scope.names.of_glyph(letter) is None:
            index = n.Symbol(spell([letter]), SCALAR, "index")
            scope.declare(index)
            scope.ranges[index], scope.guessed[index] = (n.Relation(index, ">=", 0),), None
            scope.inferred.add(index)
            make_families(index, scope, letter)
    if match is None and scope.names.get(spelling := name_in(target, scope, at)[0]) is None:
        scope.names.add(Unknown(spelling))
        members = scope.members_of(Unknown(spelling))
        if members:
            scope.names.remove(Unknown(spelling))
            scope.declare(n.Head(spelling, members[0].sort))


def _defined_name(definition: Definition, at: Glyph) -> Name:
    target = definition.target
    is_general = isinstance(target, n.Apply) and target.arguments == definition.variables
    if isinstance(target, n.Apply) and is_general and not isinstance(target.head, n.Opaque):
        return target.head
    if not isinstance(target, n.Symbol) or target.role in ("index", "small"):
        raise Unreadable(f"{target} cannot be defined: use `assume` for this equation", at.token)
    return target


def _require_indices(definition: Definition, at: Glyph) -> None:
    running = _indices(definition.target)
    for index in _indices(definition.value):
        if index not in running:
            cause = f"the value depends on the index {index}, and {definition.target} does not"
            raise Unreadable(f"{cause}: put {index} in its subscript, or declare {index} as an integer", at.token)


def _check(definition: Definition, name: Name, scope: ContextBuilder, at: Glyph) -> None:
    _require_indices(definition, at)
    running, members = _indices(definition.target), dict(_instances(definition, scope))
    for other in scope.definitions.get(name, ()):
        if other.target == definition.target or members.keys() & dict(_instances(other, scope)).keys():
            cause = f"{definition.target} is already defined, by {other.target} = {other.value}"
            raise Unreadable(f"{cause}: use another name, or `reset` first", at.token)
    scope.definitions[name] = (*scope.definitions.get(name, ()), definition)
    scope.defining |= n.names_in(definition.value).keys()
    if name not in scope.defining:
        return
    same_member = any(part == definition.target for part in _free_parts(definition.value))
    tables: dict[Name, dict[Member, list[Member]]] = {}
    if same_member or any(_leads_back(member, scope, tables) for member in list(members)[:4]):
        cause = f"this definition of {shown(name, str(running[0]) if running else '0')} is circular"
        raise Unreadable(f"{cause}: define it from earlier members only, or use `assume`", at.token)


def _leads_back(start: Member, scope: ContextBuilder, tables: dict[Name, dict[Member, list[Member]]]) -> bool:
    """Whether the value of a member needs itself, or a later member of its family that the same rule defines."""

    def needs(member: Member) -> list[Member]:
        if member[0] not in tables:
            tables[member[0]] = {
                m: used for d in scope.definitions.get(member[0], ()) for m, used in _instances(d, scope)
            }
        return tables[member[0]].get(member, [])

    pending = list(needs(start))
    seen: set[Member] = set()
    while pending and len(seen) < _WORK:
        member = pending.pop()
        if member == start or (member[0] == start[0] and len(start[1]) == 1 and member[1] > start[1] and needs(member)):
            return True
        if member not in seen:
            seen.add(member)
            pending += needs(member)
    return False


def _indices(term: n.Term) -> list[n.Symbol]:
    return [name for name in n.names_in(term) if isinstance(name, n.Symbol) and name.role == "index"]


def _free_parts(term: n.Term) -> Iterator[n.Term]:
    bound = {part.variable for part in n.walk(term) if isinstance(part, n.Bind)}
    return (
        part for part in n.walk(term) if isinstance(part, n.Symbol | n.Apply) and not bound & n.names_in(part).keys()
    )


def _instances(definition: Definition, scope: ContextBuilder) -> Iterator[tuple[Member, list[Member]]]:
    """Members that the definition gives a value, each with those that the value needs."""
    running = _indices(definition.target)
    parts = list(_free_parts(definition.value))
    for values in itertools.islice(itertools.product(_SAMPLE, repeat=len(running)), 150):
        at = dict(zip(running, values, strict=True))
        in_range = all(_may_hold(bound, at) for index in running for bound in scope.ranges.get(index, ()))
        if in_range and (member := _member(definition.target, at)):
            yield member, [used for part in parts if (used := _member(part, at))]


def _may_hold(bound: n.Relation, at: Mapping[n.Symbol, int]) -> bool:
    left, right = _value(bound.lhs, at), _value(bound.rhs, at)
    return left is None or right is None or bool(_TESTS[bound.op](left, right))


def _member(term: n.Term, at: Mapping[n.Symbol, int]) -> Member | None:
    if isinstance(term, n.Symbol):
        return term, ()
    assert isinstance(term, n.Apply)
    indices = [value for index in term.indices if (value := _value(index, at)) is not None]
    return (term.head, tuple(indices)) if len(indices) == len(term.indices) else None


def _value(term: n.Term, at: Mapping[n.Symbol, int]) -> int | None:
    if isinstance(term, n.Symbol):
        return at.get(term)
    if isinstance(term, n.Number):
        return int(term.value) if n.is_whole(term) else None
    parts = [value for part in term.operands if (value := _value(part, at)) is not None]
    if len(parts) < len(term.operands) or term.operator not in (ops.ADD, ops.NEGATE, ops.MULTIPLY):
        return None
    return (
        math.prod(parts) if term.operator is ops.MULTIPLY else sum(parts) * (-1 if term.operator is ops.NEGATE else 1)
    )
