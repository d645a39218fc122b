"""What each directive does to the context."""

from __future__ import annotations

import difflib
from collections.abc import Callable
from functools import partial

from proofcheck.claims import nodes as n
from proofcheck.claims.sorts import SCALAR, UNIT, Sort
from proofcheck.claims.spelling import with_divided_differences
from proofcheck.claims.statements import Forall, Property, PropertyName
from proofcheck.errors import ProofcheckError
from proofcheck.read import declarations as d
from proofcheck.read.atoms import GAP, WORDS, Atom, Atoms, spell, split, texts
from proofcheck.read.definitions import define
from proofcheck.read.expressions import NORMS
from proofcheck.read.formulas import read_constant, read_hypotheses, read_term
from proofcheck.read.names import Unknown, shown
from proofcheck.read.prose import with_bare_words, with_words_as_names
from proofcheck.read.scope import Scope
from proofcheck.read.source import Unreadable
from proofcheck.read.words import kind_of, quoted, words_of

STEP_DIRECTIVES = ("claim", "given", "skip", "reset", "lemma", "apply")


def apply_directive(keyword: str, atoms: Atoms, scope: Scope, at: Atom) -> None:
    action = _ACTIONS.get(keyword)
    if action is None:
        known = [*_ACTIONS, *STEP_DIRECTIVES]
        close = difflib.get_close_matches(keyword, known, n=1)
        fix = f"did you mean `{close[0]}`?" if close else f"the directives are {', '.join(known)}"
        raise Unreadable(f"`{keyword or at.token.source.text[at.token.start]}` is not a directive: {fix}", at.token)
    if keyword in ("assume", "define", *d.SORT_WORDS, "integer", "index"):
        atoms = _without_connectives(atoms)
    atoms = [atom for atom in with_words_as_names(atoms) if atom.text != GAP]
    if atoms and atoms[-1].text in (".", ",", ";"):
        atoms = atoms[:-1]
    try:
        action(atoms, scope, at)
    except ProofcheckError as error:
        raise ProofcheckError(error.message, error.place or at.token.place) from None


def _without_connectives(atoms: Atoms) -> Atoms:
    """An "and" between items is a comma. Any other connective would be misread as a product of letters."""
    found: list[Atom] = []
    for atom in with_bare_words(atoms):
        words = words_of(atom) if atom.text == WORDS else []
        if words == ["and"] or atom.text == r"\land":
            atom = Atom(",", atom.token, atom.order)
            found = found[:-1] if texts(found[-1:]) == [","] else found
        elif words == ["forall"]:
            atom = Atom(r"\forall", atom.token, atom.order)
        elif (
            words
            and (kind_of(atom) in ("or", "condition", "then", "iff") or words[0] == "not")
            and not atom.has_scripts
        ):
            cause = f"a directive is a list of formulas, so {quoted(atom)} has no reading in it"
            raise Unreadable(rf"{cause}: put a condition beside its step, or use `assume forall`", atom.token)
        found.append(atom)
    return found


def _assume(atoms: Atoms, scope: Scope, at: Atom) -> None:
    items = split(atoms, ",")
    start = next((i for i, item in enumerate(items) if _after_forall(item) is not None), len(items))
    plain = [part for item in items[:start] for part in _with_bounds(item, scope)]
    for relation, item in read_hypotheses(plain, scope, at):
        scope.hold(relation, d.place_of(item))
    if start == len(items):
        return
    quantified = atoms[atoms.index(items[start][0]) :]
    parts = split(_after_forall(quantified) or (), ":")
    if len(parts) != 2:
        raise Unreadable("forall needs one colon, as in `assume forall vector u: f(u) \\ge 0`", quantified[0].token)
    variables = d.quantified_variables(parts[0], scope, at)
    for relation, item in read_hypotheses(split(parts[1], ","), scope, at, variables):
        used = tuple(variable for variable in variables if variable in n.names_in(relation))
        scope.hold(Forall(used, relation) if used else relation, d.place_of(item))


def _with_bounds(item: list[Atom], scope: Scope) -> list[Atoms]:
    subject, *domain = split(item, r"\in")
    if len(domain) != 1 or not subject:
        return [item]
    bounds, is_whole = d.bounds_of_set(subject, domain[0], scope, item[len(subject)])
    name = scope.names.of_atom(subject[0]) if len(subject) == 1 else None
    if is_whole and not (isinstance(name, n.Term) and name.sort.is_scalar):
        scope.doubt = scope.doubt or f"{spell(subject)} is whole, which could not be used: declare it as an integer"
    elif is_whole and isinstance(name, n.Symbol) and not n.is_whole(name):
        scope.make_whole(name)
    return bounds


def _after_forall(atoms: Atoms) -> Atoms | None:
    word, rest = d.take_word(atoms, "forall")
    return rest if word else atoms[1:] if texts(atoms[:1]) == [r"\forall"] else None


def _norm(atoms: Atoms, scope: Scope, at: Atom) -> None:
    choice = "".join(texts(atoms)).lower()
    if choice not in ("any", "euclidean"):
        raise Unreadable("write `norm any` or `norm euclidean`", at.token)
    scope.any_norm = choice == "any"
    scope.changed()


def _fixed(atoms: Atoms, scope: Scope, at: Atom) -> None:
    for item in split(atoms, ","):
        name = scope.names.get(d.name_in(item, scope, at)[0])
        if name is None or isinstance(name, Unknown):
            raise Unreadable(
                f"{spell(item)} is not a declared symbol or a whole family: declare it above", item[0].token
            )
        scope.fixed |= {name}
    scope.changed()


def _matrix_property(name: PropertyName, atoms: Atoms, scope: Scope, at: Atom) -> None:
    for item in split(atoms, ","):
        if d.is_name(item) and scope.notation().declared(item, 0, len(item)) is None:
            d.declare_items("matrix", item, scope, at)
        matrix = read_term(item, scope, at)
        if not matrix.sort.is_square:
            raise Unreadable(f"`{name}` needs a square matrix, and {matrix} is a {matrix.sort}", item[0].token)
        scope.hold(Property(name, (matrix,)), d.place_of(item))


def _map_at(item: Atoms, usual: n.Head, scope: Scope, at: Atom) -> tuple[n.Head, list[n.Term]]:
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


def _companion(head: n.Head, scope: Scope, at: Atom) -> n.Head:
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


def _variable(letter: str, sort: Sort, scope: Scope) -> n.Symbol:
    while scope.names.get(letter) is not None:
        letter += "'"
    return scope.fresh(n.Symbol(letter, sort))


def _with_constant(keyword: str, atoms: Atoms, at: Atom, example: str = "L") -> tuple[list[list[Atom]], Atoms]:
    parts = split(atoms, ":")
    if len(parts) != 2:
        raise Unreadable(f"`{keyword}` needs a constant after a colon, as in `{keyword} f: {example}`", at.token)
    return split(parts[0], ","), parts[1]


def _lipschitz(atoms: Atoms, scope: Scope, at: Atom) -> None:
    items, rest = _with_constant("lipschitz", atoms, at)
    constant, named = d.split_at_word(rest, "in")
    kind: n.NormKind | None = "any" if scope.any_norm else ""
    if named is not None and (kind := NORMS.get(spell(named))) is None:
        raise Unreadable(r"this norm is unknown: after `in`, write 1, 2, \infty, F or op", (named or rest)[0].token)
    vector = Sort(scope.shared, UNIT)
    for item in items:
        known = len(scope.declared)
        head, indices = _map_at(item, n.Head("lipschitz", vector, (vector,)), scope, at)
        if len(scope.declared) > known:
            scope.guessed[head] = None
            scope.inferred.add(head)
        u = _variable("u", head.domain[0], scope)
        terms = (head(*indices, u), read_constant(constant, scope, at))
        scope.hold(Property("lipschitz", terms, (u,), kind or ""), at.token.place)


def _pointwise(atoms: Atoms, scope: Scope, at: Atom) -> None:
    vector = Sort(scope.shared, UNIT)
    for item in split(atoms, ","):
        head, indices = _map_at(item, n.Head("pointwise", vector, (vector,)), scope, at)
        if not head.sort.is_vector or head.sort != head.domain[0]:
            raise Unreadable("`pointwise` needs a map vector -> vector", item[0].token)
        u = _variable("u", head.sort, scope)
        scope.hold(Property("pointwise", (head(*indices, u),), (u,)), at.token.place)


def _curvature(name: PropertyName, atoms: Atoms, scope: Scope, at: Atom) -> None:
    items, constant = (split(atoms, ","), None) if name == "convex" else _with_constant(name, atoms, at)
    for item in items:
        head, indices = _map_at(item, n.Head(name, SCALAR, (Sort(scope.shared, UNIT),)), scope, at)
        if not head.sort.is_scalar or head.domain[0].columns != UNIT:
            raise Unreadable(f"`{name}` needs a map vector -> scalar, or scalar -> scalar", item[0].token)
        gradient = _companion(n.Head(rf"\nabla {head.name}", head.domain[0], head.domain), scope, at)
        u = _variable("u", head.domain[0], scope)
        constants = [] if constant is None else [read_constant(constant, scope, at)]
        scope.hold(Property(name, (head(*indices, u), gradient(*indices, u), *constants), (u,)), at.token.place)


def _filter(name: PropertyName, atoms: Atoms, scope: Scope, at: Atom) -> None:
    items, constants = split(atoms, ","), []
    if name != "filter":
        items, rest = _with_constant(name, atoms, at, "C on a, b")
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
        x, y = _variable("X", head.sort, scope), _variable("Y", head.sort, scope)
        terms = (head(*indices, x), differences(*indices, x, y), *constants)
        scope.hold(Property(name, terms, (x, y)), at.token.place)


_ACTIONS: dict[str, Callable[[Atoms, Scope, Atom], None]] = {
    **{word: partial(d.declare_items, word) for word in (*d.SORT_WORDS, "integer", "index", "small")},
    "dimension": d.declare_dimension,
    "map": d.declare_map,
    "define": define,
    "assume": _assume,
    "norm": _norm,
    "fixed": _fixed,
    "lipschitz": _lipschitz,
    "pointwise": _pointwise,
    "symmetric": partial(_matrix_property, "symmetric"),
    "orthogonal": partial(_matrix_property, "orthogonal"),
    "invertible": partial(_matrix_property, "invertible"),
    "diagonal": partial(_matrix_property, "diagonal"),
    "permutation": partial(_matrix_property, "permutation"),
    "convex": partial(_curvature, "convex"),
    "strongly convex": partial(_curvature, "strongly convex"),
    "smooth": partial(_curvature, "smooth"),
    "filter": partial(_filter, "filter"),
    "lipschitz filter": partial(_filter, "lipschitz filter"),
    "integral lipschitz filter": partial(_filter, "integral lipschitz filter"),
}
