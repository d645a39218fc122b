"""Short notation of analysis and linear algebra, written out: (f + g)(x), ⟨u|A|v⟩, H^{-1}(x), |Σ| and F|_a^b."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate, takewhile

from proofcheck.read import vocabulary as v
from proofcheck.read.glyphs.glyph import Glyph, Glyphs, depths, is_transpose, spell, split, split_at_relations, texts
from proofcheck.read.grammar.expressions import group_at
from proofcheck.read.grammar.names import is_mark
from proofcheck.read.grammar.sort_hints import SortHints
from proofcheck.read.opaque.signs import letters_in
from proofcheck.read.prose.notation.kronecker import KRONECKER, indices_of_delta
from proofcheck.read.prose.shorthand.rows import bracketed

_MATRIX_FIELDS = v.words(r"H J \Sigma")
_COVARIANCES = v.words(r"\Sigma \Lambda \Omega")
_EXTREMA = v.commands("inf sup min max")
DENSITIES = v.words(r"p q P \pi")
_Rewriting = tuple[int, int, Glyphs] | None  # what takes the place of a part of a row


def with_operations(glyphs: Glyphs, hints: SortHints, sorts: Mapping[str, str]) -> list[Glyph]:
    row = [
        replace(glyph, arguments=tuple(with_operations(each, hints, sorts) for each in glyph.arguments))
        if glyph.arguments and not glyph.is_environment
        else glyph
        for glyph in glyphs
    ]
    rules: dict[str, Callable[[int], _Rewriting]] = {
        "(": lambda at: _pointwise(row, at, hints, sorts) or _inverse_value(row, at, hints),
        r"\{": lambda at: _extremum_of_set(row, at),
        r"\exists": lambda at: _some_value(row, at),
        r"\bigvee": lambda at: _some_value(row, at),
        r"\delta": lambda at: _kronecker(row, at),
        r"\mathbb{E}": lambda at: _tower(row, at),
        r"\log": lambda at: _logarithm_of_product(row, at),
        r"\langle": lambda at: _bra_ket(row, at),
        "|": lambda at: _evaluation(row, at) or _determinant(row, at, sorts),
    }
    at = 0
    while at < len(row):
        if (rule := rules.get(row[at].text)) and (found := rule(at)):
            start, end, new = found
            row[start:end] = new
        at += 1
    return row


def _pointwise(row: Glyphs, at: int, hints: SortHints, sorts: Mapping[str, str]) -> _Rewriting:
    r"""(f + c g)(x) and (g \circ f)(x), where the formulas apply these letters to arguments elsewhere."""
    inside = group_at(row, at)
    opening = at + len(inside) + 2
    point = group_at(row, opening) if texts(row[opening : opening + 1]) == ["("] else []
    end = opening + len(point) + 2
    if len(inside) < 2 or not point or end > len(row) or row[opening - 1].has_scripts:
        return None
    if at and (row[at - 1].text in (r"\nabla", r"\partial", *v.FUNCTIONS) or row[at - 1].is_word):
        return None

    def is_map(glyph: Glyph) -> bool:
        return not glyph.superscripts and (glyph.text in hints.maps or sorts.get(glyph.text) == "map")

    parts = split(inside, r"\circ")
    if len(parts) > 1 and any(sorts.get(glyph.text) == "matrix" for glyph in inside):
        return None  # it may be their product entry by entry
    if len(parts) > 1 and all(len(part) == 1 and part[0].letter and not part[0].superscripts for part in parts):
        for part in reversed(parts):
            point = [*part, *bracketed(point)]
        return at, end, bracketed(point, row[end - 1])
    terms = [term for term in split(inside, "+", "-") if term]
    if not terms or not all(
        is_map(term[-1]) and all(each.letter or each.text in v.DIGITS for each in term) for term in terms
    ):
        return None
    applied = ([glyph, *bracketed([replace(each) for each in point])] if is_map(glyph) else [glyph] for glyph in inside)
    has_product = any(sum(map(is_map, term)) > 1 for term in terms)  # it may be a composition
    return None if has_product else (at, end, bracketed([glyph for each in applied for glyph in each], row[end - 1]))


def _inverse_value(row: Glyphs, at: int, hints: SortHints) -> _Rewriting:
    """H^{-1}(x) is the inverse of a matrix, and no inverse map."""
    name, point = row[at - 1], group_at(row, at)
    end = at + len(point) + 2
    is_inverse = at and name.letter in _MATRIX_FIELDS and list(map(texts, name.superscripts)) == [["-", "1"]]
    if not is_inverse or len(point) != 1 or end > len(row) or row[end - 1].has_scripts or not hints.linear:
        return None
    return (
        at - 1,
        end,
        [replace(name, superscripts=()), *row[at : end - 1], replace(row[end - 1], superscripts=name.superscripts)],
    )


def _some_value(row: Glyphs, at: int) -> _Rewriting:
    """In an event, that some g(h) is above a bound is that the largest is."""
    inside = group_at(row, at - 1) if at and row[at - 1].text in ("(", "[") else []
    cut = next((i for i, glyph in enumerate(inside) if glyph.text in (":", ",")), 0)
    domain, event = (row[at].subscript, inside[1:]) if row[at].subscript else (inside[1:cut], inside[cut + 1 :])
    sides, relations = split_at_relations(event)
    if not domain or texts(domain[1:2]) != [r"\in"] or texts(relations) != [">"] or row[at].superscripts:
        return None
    if len(split(event, ",", ":")) > 1 or domain[0].letter in letters_in(sides[1]) or not all(sides):
        return None
    largest = Glyph(r"\sup", row[at].token, subscript=domain)
    return at, at + len(inside), [largest, *bracketed(sides[0]), *relations, *sides[1]]


def _kronecker(row: Glyphs, at: int) -> _Rewriting:
    if not (indices := indices_of_delta(row[at])) or row[at].note != KRONECKER:
        return None
    one, opening, equals, closing = (Glyph(text, row[at].token) for text in (r"\mathbf{1}", r"\{", "=", r"\}"))
    return at, at + 1, [one, opening, indices[0], equals, indices[1], closing]


def _tower(row: Glyphs, at: int) -> _Rewriting:
    """In E_X[E_Y[Z | X]], the subscripts only repeat what the bar says."""
    outer = group_at(row, at + 1) if row[at].subscript else []
    inner = group_at(outer, 1) if texts(outer[:1]) == [row[at].text] else []
    given = split(inner, "|")[1:]
    if len(given) != 1 or len(outer) != len(inner) + 3 or spell(given[0]) != spell(row[at].subscript or ()):
        return None
    own = outer[0].subscript or ()
    variables = {each for each in letters_in(own) if each in letters_in(inner) or each in "UVWXYZ"}
    if r"\sim" in texts(own) or letters_in(own) - variables:
        return None  # it names a distribution
    return at, at + 3, [replace(row[at], subscript=None), row[at + 1], replace(row[at + 2], subscript=None)]


def _extremum_of_set(row: Glyphs, at: int) -> _Rewriting:
    r"""`\inf \{ f(x) : x \in X \}` is `\inf_{x \in X} (f(x))`, with any other conditions after a colon."""
    inside = group_at(row, at)
    end = at + len(inside) + 2
    if not at or row[at - 1].text not in _EXTREMA or row[at - 1].has_scripts or end > len(row):
        return None
    parts = split(inside, ":") if ":" in texts(inside) else split(inside, "|")
    if len(parts) != 2 or not all(parts) or any(glyph.is_relation for glyph in parts[0]) or row[end - 1].has_scripts:
        return None
    first, *others = sorted(split(parts[1], ","), key=lambda item: texts(item[1:2]) != [r"\in"])
    if texts(first[1:2]) != [r"\in"] or not all(_restricts(item, first[0], parts[0]) for item in others):
        first, others = [Glyph(r"\cdot", row[at].token)], [parts[1]]  # no one variable is named, so it stays opaque
    rest = [glyph for item in others for glyph in (Glyph(",", row[at].token), *item)][1:]
    below = [*first, Glyph(":", row[at].token), *rest] if rest else first
    return at - 1, end, bracketed([replace(row[at - 1], subscript=below), *bracketed(parts[0])])


def _restricts(item: Glyphs, variable: Glyph, body: Glyphs) -> bool:
    """Whether it is a condition on the variable, and brings in no second one."""
    sides, relations = split_at_relations(item)
    others = {side[0].letter for side in sides if len(side) == 1} - {variable.letter}
    return bool(relations) and variable.letter in letters_in(item) and others.isdisjoint(letters_in(body))


def _logarithm_of_product(row: Glyphs, at: int) -> _Rewriting:
    r"""A density, a power or a fraction after \log goes on with another density, a power or an exponential."""
    ends = [*takewhile(bool, accumulate(range(len(row)), lambda end, _: _end_of_factor(row, end), initial=at + 1))]
    is_last = ends[-1] == len(row) or row[ends[-1]].text in (*v.SIGNS, *v.CLOSERS, ",", "d", r"\mathrm{d}")
    is_plain = len(ends) > 2 and is_last and not row[at].superscripts and row[at + 1].text not in ("(", "[")
    return (at + 1, ends[-1], bracketed(row[at + 1 : ends[-1]])) if is_plain else None


def _end_of_factor(row: Glyphs, start: int) -> int:
    """Of such a factor, or 0 if none starts here."""
    if start >= len(row) or (row[start].padded and row[start - 1].text != r"\log"):
        return 0
    first = row[start]
    opening = start + (first.text in (*DENSITIES, r"\exp"))
    if texts(row[opening : opening + 1]) in (["("], ["["], [r"\{"]):
        end = opening + len(group_at(row, opening)) + 2
        return end if end <= len(row) and (opening > start or _has_count(row[end - 1])) else 0
    is_fraction = first.text == r"\frac" and row[start - 1].text == r"\log"
    return start + 1 if is_fraction or (first.letter and _has_count(first)) else 0


def _has_count(glyph: Glyph) -> bool:
    """Whether it is raised to a power that is no number."""
    return any(letters_in(script) and not is_transpose(script) and not is_mark(script) for script in glyph.superscripts)


def _bra_ket(row: Glyphs, at: int) -> _Rewriting:
    end = next((i for i, (depth, _) in enumerate(depths(row[at:]), at) if i > at and depth == 0), 0)
    parts = split(row[at + 1 : end], "|")
    if len(parts) not in (2, 3) or not all(parts) or len(split(row[at + 1 : end], ",")) > 1:
        return None
    if any(part[0].text in v.OPERATORS or part[-1].text in v.OPERATORS for part in parts):
        return None
    bra, *ket = parts
    factors = [glyph for part in ket for glyph in (bracketed(part) if len(part) > 1 else part)]
    return at + 1, end, [*bra, Glyph(",", row[at].token), *factors]


def _evaluation(row: Glyphs, at: int) -> _Rewriting:
    """A bar with limits takes its product, and the terms before it that have its variable."""
    bar = row[at]
    sides, relations = split_at_relations(bar.subscript or ())
    start = at - len(_inside_before(row, at))
    has_partner = texts(row[start:at]).count("|") % 2 and not relations
    if not bar.subscript or not (bar.superscripts or texts(relations) == ["="]) or has_partner or start == at:
        return None
    cuts = [i for i, (depth, glyph) in enumerate(depths(row[start:at]), start) if depth == 0 and glyph.text in v.SIGNS]
    *earlier, first = dict.fromkeys([start, *cuts])
    variables = letters_in(sides[0]) if relations else letters_in(row[first:at])
    for cut in reversed(earlier):
        if {"|", r"\int"} & {*texts(row[cut:first])} or variables.isdisjoint(letters_in(row[cut:first])):
            break
        first = cut
    first += row[first].text == "+" or (row[first].text == "-" and first > start)
    return (first, at + 1, bracketed(row[first:at], bar)) if first < at else None


def _inside_before(row: Glyphs, at: int) -> Glyphs:
    """Back to the bracket that is open here."""
    level = 0
    for i in reversed(range(at)):
        level += (row[i].text in v.CLOSERS) - (row[i].text in v.BRACKETS)
        if level < 0:
            return row[i + 1 : at]
    return row[:at]


def _determinant(row: Glyphs, at: int, sorts: Mapping[str, str]) -> _Rewriting:
    """Bars around a matrix, under a logarithm or a power. Elsewhere they may be taken entry by entry."""
    end = next((i for i in range(at + 1, len(row)) if row[i].text == "|"), 0)
    inside = row[at + 1 : end]
    if not inside or texts(row[:at]).count("|") % 2 or row[end].subscript:
        return None
    is_matrix = (each.letter in _COVARIANCES or sorts.get(each.text) == "matrix" for each in inside if each.letter)
    has_vector = any(each.letter.islower() and len(each.letter) == 1 for each in inside)
    is_scalar_there = texts(row[at - 1 : at]) == [r"\log"] or any(not is_transpose(s) for s in row[end].superscripts)
    if has_vector or not any(is_matrix) or not (is_scalar_there or any(g.letter in _COVARIANCES for g in inside)):
        return None
    return at, end + 1, bracketed([Glyph(r"\det", row[at].token), *bracketed(inside)], row[end])


def with_rows(sides: Sequence[Glyphs]) -> Iterator[Glyphs]:
    """Where a side of a chain is a row, its derivatives by a vector are rows too."""
    has_row = any(_is_row(side) for side in sides if not _is_gradient(side))
    for side in sides:
        is_turned = has_row and _is_gradient(side) and len(split(side, "+", "-")) == 1
        yield (
            bracketed(side, Glyph("", side[0].token, superscripts=([Glyph(r"\top", side[0].token)],)))
            if is_turned
            else side
        )


def _is_gradient(side: Glyphs) -> bool:
    if not side or side[0].superscripts or any(map(is_transpose, side[-1].superscripts)):
        return False
    if side[0].text == r"\nabla":
        return all(map(_is_small, side[0].subscript or ()))
    bottom = side[0].arguments[1] if side[0].text == r"\frac" and len(side[0].arguments) == 2 else ()
    is_leibniz = len(bottom) == 2 and bottom[0].text in ("d", r"\mathrm{d}", r"\partial")
    return (
        is_leibniz
        and _is_small(bottom[1])
        and not any(set(texts(s)) & {"2", r"\top", "T"} for s in bottom[1].superscripts)
    )


def _is_small(glyph: Glyph) -> bool:
    return glyph.letter.lstrip("\\")[:1].islower()


def _is_row(side: Glyphs) -> bool:
    """Whether its first term is a transposed vector, with only matrices after it."""
    term = next((term for term in split(side, "+", "-") if term), [])
    outside = (
        i for i, (depth, glyph) in enumerate(depths(term)) if depth == 0 and any(map(is_transpose, glyph.superscripts))
    )
    for i in outside:
        factor = _inside_before(term, i) if term[i].text in v.CLOSERS else [term[i]]
        if any(map(_is_small, factor)):
            return not any(map(_is_small, term[i + 1 :]))
    return False
