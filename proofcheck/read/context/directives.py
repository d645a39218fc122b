"""What each directive does to the context."""

from __future__ import annotations

import difflib
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.derivatives import derivatives_of
from proofcheck.claims.entries import Basis
from proofcheck.claims.spelling import with_divided_differences
from proofcheck.claims.statements import DEFINITENESS, Forall, Property, PropertyName
from proofcheck.errors import ProofcheckError
from proofcheck.operators.sorts import SCALAR, UNIT, Sort
from proofcheck.read.context import declarations as d
from proofcheck.read.context import named_sets, randomness
from proofcheck.read.context.builder import ContextBuilder
from proofcheck.read.context.definitions import define
from proofcheck.read.context.formulas import read_constant, read_hypotheses, read_term
from proofcheck.read.glyphs.glyph import GAP, WORDS, Glyph, Glyphs, depths, spell, split, texts
from proofcheck.read.glyphs.prose import with_bare_words, with_words_as_names
from proofcheck.read.glyphs.words import kind_of, quoted, words_of
from proofcheck.read.grammar.expressions import NORMS
from proofcheck.read.grammar.names import Unknown, is_map, shown
from proofcheck.read.source import Unreadable

STEP_DIRECTIVES = ("claim", "given", "skip", "reset", "lemma", "apply", "aside", "scope", "endscope")


def apply_directive(keyword: str, glyphs: Glyphs, scope: ContextBuilder, at: Glyph) -> None:
    action = _ACTIONS.get(keyword)
    if action is None:
        known = [*_ACTIONS, *STEP_DIRECTIVES]
        close = difflib.get_close_matches(keyword, known, n=1)
        fix = f"did you mean `{close[0]}`?" if close else f"the directives are {', '.join(known)}"
        raise Unreadable(f"`{keyword or at.token.source.text[at.token.start]}` is not a directive: {fix}", at.token)
    if keyword in ("assume", "define", "random", "independent", *d.SORT_WORDS, "integer", "index"):
        glyphs = _without_connectives(glyphs)
    glyphs = [glyph for glyph in with_words_as_names(glyphs) if glyph.text != GAP]
    if glyphs and glyphs[-1].text in (".", ",", ";"):
        glyphs = glyphs[:-1]
    try:
        action(glyphs, scope, at)
    except ProofcheckError as error:
        raise ProofcheckError(error.message, error.place or at.token.place) from None


def _without_connectives(glyphs: Glyphs) -> Glyphs:
    """An "and" between items is a comma. Any other connective would be misread as a product of letters."""
    found: list[Glyph] = []
    for depth, glyph in depths(with_bare_words(glyphs)):
        words = words_of(glyph) if glyph.text == WORDS else []
        if depth and words == ["or"]:  # in an event
            words = []
        if words == ["and"] or glyph.text == r"\land":
            glyph = Glyph(",", glyph.token, glyph.order)
            found = found[:-1] if texts(found[-1:]) == [","] else found
        elif words == ["forall"]:
            glyph = Glyph(r"\forall", glyph.token, glyph.order)
        elif (
            words
            and (kind_of(glyph) in ("or", "condition", "then", "iff") or words[0] == "not")
            and not glyph.has_scripts
        ):
            cause = f"a directive is a list of formulas, so {quoted(glyph)} has no reading in it"
            raise Unreadable(rf"{cause}: put a condition beside its step, or use `assume forall`", glyph.token)
        found.append(glyph)
    return found


def _assume(glyphs: Glyphs, scope: ContextBuilder, at: Glyph) -> None:
    items = split(glyphs, ",")
    start = next((i for i, item in enumerate(items) if _after_forall(item) is not None), len(items))
    plain: list[Glyphs] = []
    for item in _with_shared_sets(items[:start], scope):
        if best := named_sets.extremum_in(item, scope):
            named_sets.hold_best(*best, item, scope)
        elif not named_sets.hold_inclusion(item, scope, at):
            plain += _with_bounds(item, scope)
    for relation, source in read_hypotheses(plain, scope, at):
        _hold(relation, source, scope)
    if start < len(items):
        _assume_for_all(glyphs[glyphs.index(items[start][0]) :], scope, at)


def _hold(relation: n.Relation, item: Glyphs, scope: ContextBuilder) -> None:
    """An undeclared name that is equal to a random quantity is one."""
    if relation.op == "=" and scope.random and scope.context.is_random(relation):
        for side in relation.operands:
            if (name := side.head if isinstance(side, n.Apply) else side) in scope.inferred and not is_map(name):
                scope.make_random(name)
    scope.hold(relation, d.place_of(item))


def _assume_for_all(glyphs: Glyphs, scope: ContextBuilder, at: Glyph) -> None:
    binding, *parts = split(_after_forall(glyphs) or (), ":")
    if len(parts) != 1:
        raise Unreadable("forall needs one colon, as in `assume forall vector u: f(u) \\ge 0`", glyphs[0].token)
    variables, conditions = d.quantified_variables(binding, scope, at)
    *premises, body = split(parts[0], r"\implies")
    conditions += (item for premise in premises for item in split(premise, ","))
    read = read_hypotheses(conditions, scope, at, variables, opaque=False) if conditions else []
    guard = tuple(n.event(relation) for relation, _ in read)
    guarded = {name for event in guard for name in n.names_in(event)}
    for relation, item in read_hypotheses(split(body, ","), scope, at, variables):
        used = tuple(variable for variable in variables if variable in guarded or variable in n.names_in(relation))
        scope.hold(Forall(used, relation, guard) if used or guard else relation, d.place_of(item))


def _with_shared_sets(items: list[list[Glyph]], scope: ContextBuilder) -> list[list[Glyph]]:
    r"""In `x, y \in C` both are in the declared set."""
    found: list[list[Glyph]] = []
    membership: list[Glyph] = []
    for item in reversed(items):
        subject, *space = split(item, r"\in")
        if any(glyph.is_relation for depth, glyph in depths(item) if depth == 0):
            membership = item[len(subject) :] if space and scope.notation().declared_set(space[0]) else []
            found.append(item)
        else:
            found.append([*item, *membership])
    return found[::-1]


def _with_bounds(item: list[Glyph], scope: ContextBuilder) -> list[Glyphs]:
    subject, *domain = split(item, r"\in")
    if len(domain) != 1 or not subject or scope.notation().declared_set(domain[0]):
        return [item]
    notation = scope.notation()
    match = notation.declared(subject, 0, len(subject))
    is_random = (
        match is not None
        and any(name == match.name and name.sort.is_scalar for name in notation.random)
        and len(match.pattern) == len(subject)
    )
    bounds, is_whole = d.bounds_of_set(subject, domain[0], scope, item[len(subject)], is_random=is_random)
    name = scope.names.of_glyph(subject[0]) if len(subject) == 1 else None
    if is_whole and not (isinstance(name, n.Term) and name.sort.is_scalar):
        scope.doubt = scope.doubt or f"{spell(subject)} is whole, which could not be used: declare it as an integer"
    elif is_whole and isinstance(name, n.Symbol) and not n.is_whole(name):
        scope.make_whole(name)
    return bounds


def _after_forall(glyphs: Glyphs) -> Glyphs | None:
    word, rest = d.take_word(glyphs, "forall")
    return rest if word else glyphs[1:] if texts(glyphs[:1]) == [r"\forall"] else None


def _norm(glyphs: Glyphs, scope: ContextBuilder, at: Glyph) -> None:
    choice = "".join(texts(glyphs)).lower()
    if choice not in ("any", "euclidean"):
        raise Unreadable("write `norm any` or `norm euclidean`", at.token)
    scope.any_norm = choice == "any"
    scope.changed()


def _order(glyphs: Glyphs, scope: ContextBuilder, at: Glyph) -> None:
    if "".join(texts(glyphs)).lower() != "entrywise":
        raise Unreadable("write `order entrywise`", at.token)
    scope.is_entrywise = True
    scope.changed()


def _basis(glyphs: Glyphs, scope: ContextBuilder, at: Glyph) -> None:
    for item in split(glyphs, ","):
        named, *space = split(item, r"\in")
        index = named[0].subscript if len(named) == 1 else None
        if not index or len(index) != 1 or not index[0].letter or len(space) > 1:
            raise Unreadable(r"write a basis as in `basis e_i`, or `basis u_j \in \mathbb{R}^m`", at.token)
        spelling = spell([replace(named[0], subscript=[Glyph("#1", at.token)])])
        scope.declare(Basis(spelling, d.sort_of("vector", space[0] if space else None, scope, at)))


def _draft(glyphs: Glyphs, scope: ContextBuilder, at: Glyph) -> None:
    if glyphs:
        raise Unreadable("`draft` stands alone: put what follows it on a line of its own", glyphs[0].token)
    place = f"{at.token.place.file}:{at.token.place.line}"
    scope.doubt = scope.doubt or f"the context is a draft: add what is missing, then delete `draft` at {place}"


def _fixed(glyphs: Glyphs, scope: ContextBuilder, at: Glyph) -> None:
    for item in split(glyphs, ","):
        name = scope.names.get(d.name_in(item, scope, at)[0])
        if name is None or isinstance(name, Unknown):
            raise Unreadable(
                f"{spell(item)} is not a declared symbol or a whole family: declare it above", item[0].token
            )
        scope.fixed |= {name}
    scope.changed()


def _matrix_property(name: PropertyName, glyphs: Glyphs, scope: ContextBuilder, at: Glyph) -> None:
    for item in split(glyphs, ","):
        if d.is_name(item) and scope.notation().declared(item, 0, len(item)) is None:
            d.declare_items("matrix", item, scope, at)
        matrix = read_term(item, scope, at)
        if not matrix.sort.is_square:
            raise Unreadable(f"`{name}` needs a square matrix, and {matrix} is a {matrix.sort}", item[0].token)
        scope.hold(Property(name, (matrix,)), d.place_of(item))


def _map_at(item: Glyphs, usual: n.Head, scope: ContextBuilder, at: Glyph) -> tuple[n.Head, list[n.Term]]:
    """The map that an item names, and its indices. A new one gets the sorts of `usual`."""
    spelling, indices = d.name_in(item, scope, at)
    match = scope.notation().declared(item, 0, len(item))
    if match and len(match.pattern) == len(item) and len(match.pattern[-1].superscripts) == len(item[-1].superscripts):
        head, indices = match.name, match.indices
    else:
        head = scope.declare(n.Head(spelling, usual.sort, usual.domain))
    if not isinstance(head, n.Head) or len(head.domain) != 1:
        cause = f"`{usual.name}` needs a map of one argument, and {spell(item)} is not one"
        raise Unreadable(
            f"{cause}: declare it as in `map {spell(item)}: {usual.domain[0]} -> {usual.sort}`", item[0].token
        )
    return head, [read_term(index, scope, at) for index in indices]


def _companion(head: n.Head, scope: ContextBuilder, at: Glyph) -> n.Head:
    """The gradient or the divided differences of a map, declared if need be."""
    old = scope.names.get(head.name)
    if isinstance(old, n.Head) and (old.sort, old.domain) == (head.sort, head.domain):
        scope.guessed.pop(old, None)
        return old
    if old is not None:
        wanted = f"{', '.join(map(str, head.domain))} -> {head.sort}"
        raise Unreadable(f"{shown(head)} is declared above, and not as a map {wanted}: remove that", at.token)
    companion = scope.declare(head)
    assert isinstance(companion, n.Head)
    return companion


def _with_constant(keyword: str, glyphs: Glyphs, at: Glyph, example: str = "L") -> tuple[list[list[Glyph]], Glyphs]:
    parts = split(glyphs, ":")
    if len(parts) != 2:
        raise Unreadable(f"`{keyword}` needs a constant after a colon, as in `{keyword} f: {example}`", at.token)
    return split(parts[0], ","), parts[1]


def _lipschitz(glyphs: Glyphs, scope: ContextBuilder, at: Glyph) -> None:
    items, rest = _with_constant("lipschitz", glyphs, at)
    constant, named = d.split_at_word(rest, "in")
    kind: ops.NormKind | None = "any" if scope.any_norm else ""
    if named is not None and (kind := NORMS.get(spell(named))) is None:
        raise Unreadable(r"this norm is unknown: after `in`, write 1, 2, \infty, F or op", (named or rest)[0].token)
    vector = Sort(scope.shared, UNIT)
    for item in items:
        known = len(scope.declared)
        head, indices = _map_at(item, n.Head("lipschitz", vector, (vector,)), scope, at)
        if len(scope.declared) > known:
            scope.guessed[head] = None
            scope.inferred.add(head)
        u = scope.variable("u", head.domain[0])
        terms = (head(*indices, u), read_constant(constant, scope, at))
        scope.hold(Property("lipschitz", terms, (u,), kind or ""), at.token.place)


def _pointwise(glyphs: Glyphs, scope: ContextBuilder, at: Glyph) -> None:
    vector = Sort(scope.shared, UNIT)
    for item in split(glyphs, ","):
        head, indices = _map_at(item, n.Head("pointwise", vector, (vector,)), scope, at)
        if not head.sort.is_vector or head.sort != head.domain[0]:
            raise Unreadable("`pointwise` needs a map vector -> vector", item[0].token)
        u = scope.variable("u", head.sort)
        scope.hold(Property("pointwise", (head(*indices, u),), (u,)), at.token.place)


def _curvature(name: PropertyName, glyphs: Glyphs, scope: ContextBuilder, at: Glyph) -> None:
    items, constant = (split(glyphs, ","), None) if name == "convex" else _with_constant(name, glyphs, at)
    for item in items:
        head, indices = _map_at(item, n.Head(name, SCALAR, (Sort(scope.shared, UNIT),)), scope, at)
        if not head.sort.is_scalar or head.domain[0].columns != UNIT:
            raise Unreadable(f"`{name}` needs a map vector -> scalar, or scalar -> scalar", item[0].token)
        gradient = _companion(n.Head(rf"\nabla {head.name}", head.domain[0], head.domain), scope, at)
        u = scope.variable("u", head.domain[0])
        constants = [] if constant is None else [read_constant(constant, scope, at)]
        scope.hold(Property(name, (head(*indices, u), gradient(*indices, u), *constants), (u,)), at.token.place)
        scope.tie_derivatives()


def _differentiable(glyphs: Glyphs, scope: ContextBuilder, at: Glyph) -> None:
    for item in split(glyphs, ","):
        if d.is_name(item) and scope.notation().declared(item, 0, len(item)) is None:
            cause = f"`differentiable` needs a declared map, and {spell(item)} is not one"
            raise Unreadable(f"{cause}: declare it as in `map {spell(item)}: vector -> scalar`", item[0].token)
        head, indices = _map_at(item, n.Head("differentiable", SCALAR, (Sort(scope.shared, UNIT),)), scope, at)
        heads = head, *(_companion(each, scope, at) for each in derivatives_of(head))
        u = scope.variable("u", head.domain[0])
        statement = Property("differentiable", tuple(each(*indices, u) for each in heads), (u,))
        scope.hold(statement, at.token.place)
        scope.tie_derivatives()


def _filter(name: PropertyName, glyphs: Glyphs, scope: ContextBuilder, at: Glyph) -> None:
    items, constants = split(glyphs, ","), []
    if name != "filter":
        items, rest = _with_constant(name, glyphs, at, "C on a, b")
        constant, interval = d.split_at_word(rest, "on")
        ends = split(interval[1:-1] if interval and interval[0].text == "[" else interval or (), ",")
        if len(ends) != 2:
            raise Unreadable(f"`{name}` needs an interval, as in `{name} H: C on a, b`", at.token)
        constants = [read_constant(part, scope, at) for part in (constant, *ends)]
    square = Sort(scope.shared, scope.shared)
    for item in items:
        head, indices = _map_at(item, n.Head(name, square, (square,)), scope, at)
        if not head.sort.is_square or head.sort != head.domain[0]:
            raise Unreadable(f"`{name}` needs a map matrix -> matrix", item[0].token)
        differences = _companion(n.Head(with_divided_differences(head.name), head.sort, head.domain * 2), scope, at)
        x, y = scope.variable("X", head.sort), scope.variable("Y", head.sort)
        terms = (head(*indices, x), differences(*indices, x, y), *constants)
        scope.hold(Property(name, terms, (x, y)), at.token.place)


_ACTIONS: dict[str, Callable[[Glyphs, ContextBuilder, Glyph], None]] = {
    **{word: partial(d.declare_items, word) for word in (*d.SORT_WORDS, "integer", "index", "small")},
    "dimension": d.declare_dimension,
    "map": d.declare_map,
    "random": randomness.declare_random,
    "filtration": randomness.declare_filtration,
    "measurable": randomness.hold_measurable,
    "independent": randomness.hold_independent,
    "set": partial(named_sets.declare_sets, "set"),
    "convex set": partial(named_sets.declare_sets, "convex set"),
    "finite set": named_sets.declare_finite_sets,
    "element": named_sets.declare_elements,
    "projection": named_sets.declare_projections,
    "define": define,
    "assume": _assume,
    "norm": _norm,
    "order": _order,
    "basis": _basis,
    "fixed": _fixed,
    "draft": _draft,
    "lipschitz": _lipschitz,
    "pointwise": _pointwise,
    "differentiable": _differentiable,
    "symmetric": partial(_matrix_property, "symmetric"),
    "orthogonal": partial(_matrix_property, "orthogonal"),
    "invertible": partial(_matrix_property, "invertible"),
    **{name: partial(_matrix_property, name) for name in DEFINITENESS},
    "diagonal": partial(_matrix_property, "diagonal"),
    "permutation": partial(_matrix_property, "permutation"),
    "convex": partial(_curvature, "convex"),
    "strongly convex": partial(_curvature, "strongly convex"),
    "smooth": partial(_curvature, "smooth"),
    "filter": partial(_filter, "filter"),
    "lipschitz filter": partial(_filter, "lipschitz filter"),
    "integral lipschitz filter": partial(_filter, "integral lipschitz filter"),
}
