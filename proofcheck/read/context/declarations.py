"""The directives that declare names: their spelling, shapes and bounds."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.finite_sets import map_on
from proofcheck.claims.statements import Name
from proofcheck.errors import Place
from proofcheck.operators.sorts import SHARED, UNIT, Sort
from proofcheck.read import vocabulary as v
from proofcheck.read.context.builder import ContextBuilder
from proofcheck.read.context.cases import Bound, Choices, Domain, bounds_of, domains_of
from proofcheck.read.context.formulas import MEMBERSHIP, read_hypotheses, read_term
from proofcheck.read.context.sets import NATURALS, REALS, SetReader
from proofcheck.read.glyphs.glyph import FLAW, Glyph, Glyphs, every_glyph, spell, split, split_at_relations, texts
from proofcheck.read.grammar.names import abstracted, is_mark, pattern_of, shown
from proofcheck.read.source import Unreadable

SORT_WORDS = ("scalar", "vector", "matrix")
_SIZE_DIGITS = 9
_ROLES: dict[str, n.Role] = {"integer": "integer", "index": "index", "small": "small"}
_REALS = (*REALS, "R")  # in a declaration, a plain R can be nothing else
_NOT_NAMES = v.OUTSIDE | v.FUNCTIONS | v.OTHER_RELATIONS | v.ARROWS | {r"\frac", r"\sqrt", r"\sum", r"\prod", r"\infty"}
_NOT_NAMES |= {*v.BRACKETS, *v.CLOSERS, *v.OPERATORS, *v.RELATIONS, r"\dots", r"\quad"}
_NAMED_FUNCTIONS = v.commands("sin cos tan sinh cosh tanh arctan det partial")


def place_of(glyphs: Glyphs) -> Place:
    tokens = [glyph.token for glyph in every_glyph(glyphs) if glyph.token.source is glyphs[0].token.source]
    start, end = min(token.start for token in tokens), max(token.end for token in tokens)
    text = tokens[0].source.text
    unclosed = text.count("{", start, end) - text.count("}", start, end)
    while unclosed > 0 and text[end : end + 1] == "}":
        end, unclosed = end + 1, unclosed - 1
    return tokens[0].source.place(start, end)


def is_name(glyphs: Glyphs) -> bool:
    def fits(glyph: Glyph) -> bool:
        command = (
            glyph.text[0] == "\\" and glyph.text[1:2].isalpha() and glyph.text not in _NOT_NAMES - _NAMED_FUNCTIONS
        )
        return bool(glyph.letter) or command or glyph.text.isalpha()

    flawed = any(glyph.text == FLAW or glyph.text == "#" for glyph in every_glyph(glyphs))
    return bool(glyphs) and all(map(fits, glyphs)) and not flawed


def name_in(glyphs: Glyphs, scope: ContextBuilder, at: Glyph) -> tuple[str, tuple[Glyphs, ...]]:
    """The name that a declaration spells, and the indices that make it a family."""
    for glyph in every_glyph(glyphs):
        if glyph.text == FLAW:
            raise Unreadable(glyph.note, glyph.token)
    if not is_name(glyphs):
        cause = f"{spell(glyphs)} is not a name" if glyphs else "a name is missing here"
        raise Unreadable(
            rf"{cause}: write names such as x, c_h or \tilde{{S}}, with commas between", (glyphs or [at])[0].token
        )
    plain = [glyph for glyph in glyphs[1:] if glyph.spaced and len(glyph.text) == 1]
    if plain and len(glyphs[0].text) == 1 and glyphs[0].text not in "dD":
        raise Unreadable(f"{spell(glyphs)} would be one name: put commas between names", plain[0].token)
    return abstracted(glyphs, scope.names.is_index, scope.names.is_whole)


def take_word(glyphs: Glyphs, *words: str) -> tuple[str, Glyphs]:
    """A keyword at the start of the glyphs, and what follows it."""
    for word in words:
        if "".join(texts(glyphs[: len(word)])) == word and not any(a.spaced for a in glyphs[1 : len(word)]):
            return word, glyphs[len(word) :]
    return "", glyphs


def split_at_word(glyphs: Glyphs, word: str) -> tuple[Glyphs, Glyphs | None]:
    for i in range(1, len(glyphs)):
        found, rest = take_word(glyphs[i:], word)
        if found and glyphs[i].spaced and (not rest or rest[0].spaced or len(rest[0].text) > 1):
            return glyphs[:i], rest
    return glyphs, None


def declare_items(word: str, glyphs: Glyphs, scope: ContextBuilder, at: Glyph, *, is_random: bool = False) -> None:
    items = split(glyphs, ",")
    if word in ("vector", "matrix"):
        scope.notes += _shape_notes(items, at)
    for item in items:
        named, *domain = split(item, r"\in")
        if len(domain) > 1:
            raise Unreadable(r"an item has one \in: put commas between items", item[0].token)
        sides, relations = split_at_relations(named)
        subject = _subject(sides, scope)
        chains: list[Glyphs] = [named] if relations else []
        keyword, is_whole = word, False
        if domain and word in SORT_WORDS and scope.notation().declared_set(domain[0]):
            chains.append([*subject, item[len(named)], *domain.pop()])
        elif domain and word not in ("vector", "matrix"):
            members, is_whole = bounds_of_set(subject, domain.pop(), scope, item[len(named)], is_random=is_random)
            chains += members
        if is_whole and word == "scalar" and (is_random or name_in(subject, scope, at)[1]):
            scope.doubt = scope.doubt or f"the members of {spell(subject)} are whole, which could not be used"
        elif is_whole and word == "scalar":
            keyword = "integer"
        sort = sort_of(keyword, domain[0] if domain else None, scope, at)
        name, is_new = _declare(keyword, subject, sort, scope, at, is_random=is_random)
        for side in (side for chain in chains for side in split_at_relations(chain)[0]):
            is_letter = len(side) == 1 and side[0].letter and not side[0].has_scripts
            if keyword in ("integer", "index") and is_letter and not scope.names.of_glyph(side[0]):
                declare_items("integer", side, scope, at)
        read = read_hypotheses(chains, scope, at, opaque=keyword not in ("integer", "index")) if chains else []
        bounds = [relation for relation, _ in read]
        is_counted = isinstance(name, n.Symbol) and name.role in ("integer", "index") and is_new and not is_whole
        if is_counted and isinstance(name, n.Symbol) and not _has_floor(name, bounds):
            bounds.insert(0, n.Relation(name, ">=", 0))
        if keyword == "index" and isinstance(name, n.Symbol):
            scope.ranges[name] = tuple(bounds)
            scope.changed()
            make_families(name, scope, subject[0])
        else:
            for bound in bounds:
                scope.hold(bound, place_of(item), is_bound=True)


def _shape_notes(items: list[list[Glyph]], at: Glyph) -> list[str]:
    r"""In mathematics `x, y \in \mathbb{R}^m` shapes both names, and in a directive only the last."""
    for before, item in pairwise(items):
        if r"\in" in texts(item) and before and r"\in" not in texts(before):
            name, space = (spell(part) for part in split(item, r"\in")[:2])
            fix = rf"if {spell(before)} has it too, write `{spell(before)} \in {space}`"
            return [f"{at.token.place}: the shape {space} binds only {name}: {fix}"]
    return []


def _subject(sides: list[list[Glyph]], scope: ContextBuilder) -> Glyphs:
    """Which side of `0 < q < 1` or `\\mu \\le L` is being declared."""
    names = [side for side in (sides[1:-1] if len(sides) > 2 else sides) if is_name(side)]
    new = [
        side
        for side in names
        if scope.names.get(abstracted(side, scope.names.is_index, scope.names.is_whole)[0]) is None
    ]
    return next(iter([side for side in new if len(side) == 1 or side is sides[0]] or names or sides))


def _declare(
    keyword: str, subject: Glyphs, sort: Sort, scope: ContextBuilder, at: Glyph, *, is_random: bool
) -> tuple[Name | None, bool]:
    spelling, indices = name_in(subject, scope, at)
    role = _ROLES.get(keyword, "real")
    old = scope.names.get(spelling)
    if indices and role != "real":
        cause = f"{spell(subject)} has an index in it, and only real values form families"
        raise Unreadable(f"{cause}: declare it as a scalar, or use another name", subject[0].token)
    if role == "small" and scope.small is not None and scope.small.name != spelling:
        raise Unreadable(
            f"{scope.small} is the small parameter already: there is only one until `reset`", subject[0].token
        )
    if isinstance(old, n.Dimension) and keyword in ("integer", "scalar"):
        return old, False
    if role == "real" and not indices and old is None and _is_member(subject, sort, scope):
        member = read_term(subject, scope, at)
        if is_random and not scope.context.is_random(member):
            raise Unreadable(f"{member} is a member of a family: declare the whole family as random", subject[0].token)
        if not is_random and isinstance(member, n.Apply) and member.head in scope.random:
            scope.hold_constant(member)
        return None, False
    name = n.Head(spelling, sort) if indices else n.Symbol(spelling, sort, role)
    name = scope.declare(name, afresh=role == "index", is_random=is_random)
    if is_random:
        scope.doubts_on.pop(name, None)
    elif name in scope.random:
        scope.doubts_on[name] = (
            f"{shown(name)} is random, and is declared again without `random`: rename it, or `reset`"
        )
    if role == "small" and isinstance(name, n.Symbol):
        scope.small = name
    return name, name != old


def _is_member(subject: Glyphs, sort: Sort, scope: ContextBuilder) -> bool:
    match = scope.notation().declared(subject, 0, len(subject))
    if match is None or not match.indices or len(match.pattern[-1].superscripts) != len(subject[-1].superscripts):
        return False
    try:
        return len(match.pattern) == len(subject) and read_term(subject, scope, subject[0]).sort == sort
    except Unreadable:
        return False


def make_families(index: n.Symbol, scope: ContextBuilder, at: Glyph) -> None:
    """`vector x_k` above `index k` means a family too."""
    for name in scope.spelled_with(index.name):
        spelling, indices = abstracted(pattern_of(name.name), scope.names.is_index, scope.names.is_whole)
        if not indices or "#" in name.name or isinstance(name, n.Dimension) or getattr(name, "role", "real") != "real":
            continue
        if scope.mentions(name):
            cause = f"a hypothesis above uses {shown(name)}, where {index} was not yet an index"
            raise Unreadable(f"{cause}: move this declaration before it", at.token)
        if type(name) not in (n.Symbol, n.Head):
            raise Unreadable(f"{shown(name)} has {index} in its name: move this declaration before it", at.token)
        family, is_random = n.Head(spelling, name.sort, getattr(name, "domain", ())), name in scope.random
        if not isinstance(name, n.Symbol):
            scope.forget(name)
        scope.declare(family, is_random=is_random)


def _has_floor(symbol: n.Symbol, bounds: list[n.Relation]) -> bool:
    for bound in bounds:
        low, high = bound.operands if bound.op in ("<=", "<") else bound.operands[::-1]
        below_zero = high.operator is ops.NEGATE or (bound.op in "<>" and high == n.Number("0"))
        if bound.op != "!=" and (high == symbol or bound.op == "=" or (low == symbol and below_zero)):
            return True
    return False


def bounds_of_set(
    subject: Glyphs, space: Glyphs, scope: ContextBuilder, at: Glyph, *, is_random: bool
) -> tuple[list[Glyphs], bool]:
    r"""The bounds that `q \in (0, 1]` stands for in a directive, and whether the set holds only whole numbers."""
    if spell(space) in _REALS:
        return [], False
    choices = Choices(widest=True, trusts_declarations=True)
    cases = SetReader(Domain(subject), scope, choices, at).members(space)
    kinds = {domain.kind for case in cases for domain in domains_of(case)}
    if choices.ambiguity or kinds & {"vector", "matrix"} or (choices.doubt and len(space) < 2):
        raise Unreadable(r"this set is outside the notation: write bounds such as 0 < q \le 1", at.token)
    listed = [bounds_of(case) for case in cases]
    if (
        is_random
        and len(cases) > 1
        and not choices.doubt
        and all(texts([b.relation for b in each]) == ["="] for each in listed)
    ):
        return [_one_of([bound for (bound,) in listed], at)], False
    is_read = len(cases) == 1 and not choices.doubt
    # In a directive ℕ starts at 0, as an integer does.
    if not is_read or (choices.choice and space[0].text not in NATURALS):
        doubt = f"the set {spell(space)} {'was read with 0 in it' if is_read else 'was not assumed'}"
        scope.notes.append(f"{at.token.place}: {doubt}, and no step in its scope is refuted: write its bounds")
        scope.doubt = scope.doubt or doubt
    return [bound.glyphs for bound in bounds_of(cases[0])] if is_read else [], kinds == {"whole"}


def _one_of(equations: list[Bound], at: Glyph) -> Glyphs:
    """Between scalars. At each outcome one of them holds, so the product of their differences is 0."""
    opening, closing, minus, equals, zero = (Glyph(text, at.token) for text in "()-=0")
    # In round brackets, a number might be the label of an equation.
    values = ([Glyph("[", at.token), *each.right, Glyph("]", at.token)] for each in equations)
    factors = ([opening, *each.left, minus, *value, closing] for each, value in zip(equations, values, strict=True))
    return [*(glyph for factor in factors for glyph in factor), equals, zero]


def sort_of(word: str, space: Glyphs | None, scope: ContextBuilder, at: Glyph) -> Sort:
    r"""The sort that a word names, in the space `\mathbb{R}^{m \times n}` if one is given."""
    if space is None:
        rows = scope.shared if word in ("vector", "matrix") else UNIT
        return Sort(rows, rows if word == "matrix" else UNIT)
    example = r"\mathbb{R}^{m \times n}" if word == "matrix" else r"\mathbb{R}^m"
    real = len(space) == 1 and space[0].text in _REALS and space[0].subscript is None and len(space[0].superscripts) < 2
    sizes = split(space[0].superscripts[0], r"\times") if real and space[0].superscripts else []
    if not real or len(sizes) not in {"matrix": (2,), "vector": (1, 2)}.get(word, (0, 1, 2)):
        raise Unreadable(f"write the shape as in {example}", (space or [at])[0].token)
    keys = [_dimension_key(size, scope, at) for size in sizes]
    return Sort(*[*keys, UNIT, UNIT][:2])


def _dimension_key(size: Glyphs, scope: ContextBuilder, at: Glyph) -> str:
    spelling = spell(size)
    if spelling == UNIT:
        return UNIT
    if spelling.isdigit():
        if len(spelling) > _SIZE_DIGITS or not int(spelling):
            cause = f"a fixed size is at least 1, and has at most {_SIZE_DIGITS} digits"
            raise Unreadable(f"{cause}: name this one, as m", size[0].token)
        dimension = n.Dimension(rf"n_{{{spelling}}}", rf"n_{{{spelling}}}")
        if dimension not in scope.declared:
            scope.declare(dimension)
            scope.hold(n.Relation(dimension, "=", int(spelling)), place_of(size), is_bound=True)
        return dimension.key
    spelling, indices = name_in(size, scope, at)
    if indices or len(size) > 1 or any(not is_mark(script) for script in size[0].superscripts):
        raise Unreadable(f"a dimension is one fixed name, and {spell(size)} is not: name it, as m", size[0].token)
    old = scope.names.get(spelling)
    return old.key if isinstance(old, n.Dimension) else _new_dimension(spelling, spelling, scope).key


def _new_dimension(spelling: str, key: str, scope: ContextBuilder) -> n.Dimension:
    dimension = n.Dimension(spelling, key)
    scope.declare(dimension)
    return dimension


def declare_dimension(glyphs: Glyphs, scope: ContextBuilder, at: Glyph) -> None:
    if len(split(glyphs, ",")) > 1:
        cause = "`dimension` names the one dimension that vectors and matrices share"
        raise Unreadable(rf"{cause}: give the others as in `vector b \in \mathbb{{R}}^m`", glyphs[0].token)
    sides, relations = split_at_relations(glyphs)
    spelling, indices = name_in(_subject(sides, scope), scope, at)
    if indices:
        raise Unreadable("a dimension is one fixed name, with no index in it: name it, as n", indices[0][0].token)
    old = scope.names.get(spelling)
    if isinstance(old, n.Dimension):
        unshaped = next((name for name in scope.declared if scope.shared in name.sort), None)
        if old.key != scope.shared and unshaped is not None and scope.shared not in scope.keys:
            cause = f"{spelling} is already a dimension apart from that of {shown(unshaped)}"
            raise Unreadable(f"{cause}: move this declaration above both", glyphs[0].token)
        scope.shared = old.key
    else:
        scope.shared = _new_dimension(spelling, spelling if scope.shared in scope.keys else SHARED, scope).key
    for bound, _ in read_hypotheses([glyphs], scope, at) if relations else ():
        scope.hold(bound, place_of(glyphs), is_bound=True)


def declare_map(glyphs: Glyphs, scope: ContextBuilder, at: Glyph) -> None:
    parts = split(glyphs, ":")
    halves = split(parts[-1], r"\to", r"\mapsto")
    if len(parts) != 2 or len(halves) != 2:
        raise Unreadable("write a map as in `map f: scalar, vector -> vector`, one a line", at.token)
    places = split(halves[0], ",", r"\times")
    sizes: tuple[n.Symbol, ...] = ()
    while places[len(sizes) :] and (size := scope.notation().size_of(places[len(sizes)])):
        sizes += (size,)
    domain = tuple(read_sort(part, scope, at) for part in places[len(sizes) :])
    sort = read_sort(halves[1], scope, at)
    for item in split(parts[0], ","):
        spelling = name_in(item, scope, at)[0]
        scope.declare(map_on(spelling, sizes, sort, domain) if sizes else n.Head(spelling, sort, domain))


def read_sort(glyphs: Glyphs, scope: ContextBuilder, at: Glyph) -> Sort:
    word, rest = take_word(glyphs, *SORT_WORDS)
    if word and (not rest or rest[0].text == r"\in"):
        return sort_of(word, rest[1:] if rest else None, scope, at)
    if glyphs and glyphs[0].text in _REALS:
        return sort_of("", glyphs, scope, at)
    if scope.notation().size_of(glyphs):
        raise Unreadable("a finite set may only be among the first arguments of a map", glyphs[0].token)
    cause = f"{''.join(texts(glyphs)) or 'nothing'} is not a sort"
    raise Unreadable(f"{cause}: write scalar, vector or matrix", (glyphs or [at])[0].token)


def quantified_variables(glyphs: Glyphs, scope: ContextBuilder, at: Glyph) -> tuple[list[n.Symbol], list[Glyphs]]:
    r"""The variables of `forall scalar t \in [0, 1]; vector u, v \in C`, and the conditions that their sets state."""
    variables: list[n.Symbol] = []
    conditions: list[Glyphs] = []
    for group in split(glyphs, ";"):
        word, rest = take_word(group, *SORT_WORDS)
        if not word:
            cause = "forall needs a sort, as in `forall scalar t; vector u, v:`"
            raise Unreadable(f"{cause}. For whole numbers, declare an index", (group or [at])[0].token)
        waiting: list[Glyphs] = []  # a set after the last name holds all of these
        for item in split(rest, ","):
            named, *space = split(item, r"\in")
            if any(glyph.is_relation for glyph in named):
                cause = "a variable of forall has no bounds"
                raise Unreadable(rf"{cause}: give it a set, as in `forall scalar t \in [0, 1]:`", item[0].token)
            name_in(named, scope, at)
            waiting.append(named)
            members = scope.notation().declared_set(space[0]) if space else None
            is_shape = bool(space) and not members and word != "scalar"
            sort = sort_of(word, space[0] if is_shape else None, scope, at)
            variables.append(scope.fresh(n.Symbol(spell(named), sort)))
            if space and not is_shape and spell(space[0]) not in _REALS:
                conditions += ([*name, replace(item[len(named)], note=MEMBERSHIP), *space[0]] for name in waiting)
            if members and isinstance(members.name, n.Set) and word != "scalar":
                sort = members.name.domain[0] if members.name.domain[0].is_vector == sort.is_vector else sort
                variables[-len(waiting) :] = (scope.fresh(n.Symbol(spell(name), sort)) for name in waiting)
            waiting = [] if space else waiting
    return variables, conditions
