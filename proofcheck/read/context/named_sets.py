"""The directives on sets: `set`, `convex set`, `finite set`, `element`, `projection`, inclusions and minimisers."""

from __future__ import annotations

from proofcheck import operators as ops
from proofcheck.claims import finite_sets
from proofcheck.claims import nodes as n
from proofcheck.claims.statements import Forall, Property, PropertyName
from proofcheck.operators.sorts import SCALAR
from proofcheck.read.context import declarations as d
from proofcheck.read.context.builder import ContextBuilder
from proofcheck.read.context.formulas import read_hypotheses, read_term
from proofcheck.read.glyphs.glyph import Glyph, Glyphs, spell, split, split_at_relations, texts
from proofcheck.read.grammar.extrema import without_arg
from proofcheck.read.grammar.names import pattern_of
from proofcheck.read.source import Unreadable

_INCLUSIONS = (r"\subseteq", r"\subset", r"\supseteq", r"\supset")
_BEST: dict[object, PropertyName] = {ops.MINIMUM: "minimiser", ops.MAXIMUM: "maximiser"}


def declare_sets(kind: PropertyName, glyphs: Glyphs, scope: ContextBuilder, at: Glyph) -> None:
    parts = split(glyphs, ":")
    if len(parts) != 2:
        raise Unreadable(f"a set needs the sort of its members, as in `{kind} C: vector`", at.token)
    sort = d.read_sort(parts[1], scope, at)
    for item in split(parts[0], ","):
        spelling, indices = d.name_in(item, scope, at)
        members = scope.declare(n.Set(spelling, SCALAR, (sort,)))
        assert isinstance(members, n.Head)
        u = scope.variable("u", sort)
        contains = members(*(read_term(index, scope, at) for index in indices), u)
        scope.hold(Property(kind, (contains,), (u,)), d.place_of(item))


def declare_finite_sets(glyphs: Glyphs, scope: ContextBuilder, at: Glyph) -> None:
    for item in split(glyphs, ","):
        spelling, indices = d.name_in(item, scope, at)
        if indices:
            raise Unreadable("a finite set is one fixed name, with no index in it", item[0].token)
        if scope.names.get(finite_sets.size_of(spelling).name) is None:
            size = finite_sets.size_of(spelling)
            scope.declare(size)
            scope.hold(size >= 1, d.place_of(item), is_bound=True)


def declare_elements(glyphs: Glyphs, scope: ContextBuilder, at: Glyph) -> None:
    waiting: list[Glyphs] = []
    for item in split(glyphs, ","):
        named, *space = split(item, r"\in")
        waiting.append(named)
        if not space:
            continue
        if (size := scope.notation().size_of(space[0])) is None:
            raise Unreadable(f"{spell(space[0])} is no finite set: declare it above with `finite set`", item[0].token)
        for name in waiting:
            d.name_in(name, scope, at)
            element = scope.declare(n.Symbol(spell(name), SCALAR, "index"), afresh=True)
            assert isinstance(element, n.Symbol)
            scope.ranges[element] = (n.Relation(1, "<=", element), element <= size)
            d.make_families(element, scope, name[0])
        waiting = []
    if waiting:
        raise Unreadable(r"an element needs its set, as in `element s, s' \in \mathcal{S}`", at.token)
    scope.changed()


def declare_projections(glyphs: Glyphs, scope: ContextBuilder, at: Glyph) -> None:
    parts = split(glyphs, ":")
    match = scope.notation().declared_set(parts[-1]) if len(parts) == 2 else None
    stated = (hypothesis.statement for hypothesis in scope.hypotheses)
    convex = [each.terms[0] for each in stated if isinstance(each, Property) and each.name == "convex set"]
    if match is None or not any(match.name in n.names_in(contains) for contains in convex):
        raise Unreadable(r"a projection needs a convex set: `convex set C: vector`, then `projection \Pi: C`", at.token)
    members = match.name
    assert isinstance(members, n.Set)
    (sort,) = members.domain
    if sort.is_matrix:
        raise Unreadable("a projection is read only for scalars and vectors", at.token)
    for item in split(parts[0], ","):
        spelling, indices = d.name_in(item, scope, at)
        image, u = scope.declare(n.Head(spelling, sort, (sort,))), scope.variable("u", sort)
        assert isinstance(image, n.Head)
        own, of_set = ([read_term(index, scope, at) for index in each] for each in (indices, match.indices))
        scope.hold(Property("projection", (image(*own, u), members(*of_set, u)), (u,)), d.place_of(item))


def hold_inclusion(item: Glyphs, scope: ContextBuilder, at: Glyph) -> bool:
    r"""Whether the item is `C \subseteq D`, which is then assumed."""
    sides, relations = split_at_relations(item)
    matches = [match for side in sides if (match := scope.notation().declared_set(side))]
    if not relations or len(matches) < len(sides) or not set(texts(relations)) <= set(_INCLUSIONS):
        return False
    heads = [match.name for match in matches if isinstance(match.name, n.Set)]
    u = scope.variable("u", heads[0].domain[0])
    indices = ([read_term(index, scope, at) for index in match.indices] for match in matches)
    events = [head(*own, u) for head, own in zip(heads, indices, strict=True)]
    for left, relation, right in zip(events, relations, events[1:], strict=False):
        small, large = (left, right) if relation.text.startswith(r"\sub") else (right, left)
        scope.hold(Forall((u,), n.holding(large), (small,)), d.place_of(item))
    return True


def extremum_in(item: Glyphs, scope: ContextBuilder) -> tuple[Glyphs, n.Bind] | None:
    r"""The left side of `x^* = \arg\min_x f(x)`, and the minimum. None for any other item, or one with no reading."""
    sides, relations = split_at_relations(item)
    if texts(relations) not in (["="], [r"\in"]) or not sides[1]:
        return None
    if not (glyphs := without_arg(sides[1])):
        return None
    try:
        extremum = read_term(glyphs, scope, glyphs[0])
    except Unreadable:
        return None
    is_plain = isinstance(extremum, n.Bind) and extremum.operator in _BEST and not extremum.variable.is_whole
    return (sides[0], extremum) if isinstance(extremum, n.Bind) and is_plain else None


def hold_best(
    target: Glyphs, extremum: n.Bind, item: Glyphs, scope: ContextBuilder, *, defines: bool = False
) -> n.Term:
    """Assume that the extremum is attained at the target, which is declared if need be. Gives that point."""
    at, variable = item[0], extremum.variable
    ((relation, _),) = read_hypotheses([[*target, Glyph("=", at.token), *pattern_of(variable.name)]], scope, at)
    point = relation.lhs
    if scope.small is not None and point.sort.is_scalar:
        raise Unreadable(f"the scalar {point} may vary with the small parameter: state its bounds instead", at.token)
    extremum = n.renamed(extremum, n.names_in(point))
    terms = point, extremum.body, *extremum.guard
    scope.hold(Property(_BEST[extremum.operator], terms, (extremum.variable,), defines=defines), d.place_of(item))
    return point
