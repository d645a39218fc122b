"""Random documents with conditions, premises, words and macros, where the truth of each step is known by construction.

A step is labelled true, false, open (a premise, or a claim about something unknown) or disputed (its readings differ).
"""

from dataclasses import dataclass
from random import Random

import regions as r
from layouts import REASONS, aligned, beside, display
from regions import PLANE, Region
from scoping import scoped_macros

_NAMES = [("a", "b"), ("x", "y"), ("s", "t"), (r"\alpha", r"\beta")]
_IF = ["if", "if", "when", "whenever", "provided", "provided that", "for", "where", "assuming", "as long as"]
_FOR_ALL = [r"\forall", r"\forall \,", "«for all»", "«for every»", "«for any»", "«for each»"]
_TERMS = ["«total error»", "«bias»", "«(I)»", "«LHS»", "«const»", r"\eqref{eq:gap}", r"(\ref{eq:gap})", "«Term 1»"]
_EVERYWHERE = Region("", PLANE)


@dataclass(frozen=True)
class Labelled:
    kind: str
    text: str
    labels: tuple[str, ...]


def _scalars(random):
    names = random.choice(_NAMES)
    return names, random.choice([(0,), (0,), (0, 1)]), f"% pc: scalar {', '.join(names)}"


def _under(random, names, axes, scope, clauses):
    """A display of one claim, with one of the clauses that spell its scope."""
    claim, clause = r.close_claim(random, names, axes, scope), random.choice(clauses)
    rows = beside(random, claim.tex, clause)
    if random.random() < 0.2 and not clause.startswith("("):
        rows = [clause + random.choice([r": \quad ", r", \quad ", r" \colon \; "]) + claim.tex]
    elif random.random() < 0.15:
        rows[-1] += r" \quad " + random.choice(REASONS)
    return display(random, *rows), [r.label(claim, scope)]


def conditions(random):
    names, axes, declaration = _scalars(random)
    scope = r.condition(random, names, axes, random.choice((0, 0, 1, 1, 2)))
    clauses = [f"«{word}» {scope.tex}" for word in _IF] + [f"({scope.tex})", f"(«if» {scope.tex})"]
    if random.random() < 0.15 and scope.widest != PLANE:
        scope = r.negated("{}", scope)
        is_conjunction = "«and»" in scope.tex  # after "except for", that would be a list of exceptions
        words = ["unless", "except when", "except if", *([] if is_conjunction else ["except for"])]
        clauses = [f"«{word}» {scope.tex}" for word in words]
    text, labels = _under(random, names, axes, scope, clauses)
    return [declaration, text], labels


def shared_bounds(random):
    names, _, declaration = _scalars(random)
    scope = r.shared_bounds(random, names)
    text, labels = _under(random, names, (0, 1), scope, [f"«{word}» {scope.tex}" for word in ("if", "when", "where")])
    return [declaration, text], labels


def lists(random):
    dotted, (p, q) = r.dotted_list(random, 0), random.sample(range(-2, 4), 2)
    pair = r.where(0, lambda x: x in (p, q))
    scope = random.choice(
        [
            r.spelled("k = {}", dotted),
            r.spelled("k = {}", dotted),
            r.spelled(r"k \in \{{{}\}}", dotted),
            Region(f"k = {p}, {q}", pair),
            Region(f"k = {p} «{random.choice(['and', 'or'])}» k = {q}", pair),
            Region(rf"k = \pm {abs(p)}", r.where(0, lambda x: abs(x) == abs(p))),
        ]
    )
    sort = random.choice(["scalar", "integer", "index"])
    if sort != "scalar":  # only a set after \in is sure to override the declared lower bound of 0
        declared = scope.points & r.where(0, lambda x: x >= 0)
        scope = scope if r"\in" in scope.tex else Region(scope.tex, declared, scope.points - declared)
    text, labels = _under(random, ("k",), (0,), scope, [f"«for» {scope.tex}"])
    return [f"% pc: {sort} k", text], labels


def quantifiers(random):
    """The set overrides the declared bound. Whether it also makes a declared integer real is left disputed."""
    declaration = random.choice(["scalar n", "scalar n", r"scalar n \ge 1", "scalar n < 0", "integer n", "index n"])
    scope, whole = r.number_set(random, 0), r.where(0, float.is_integer)
    clauses = [rf"{word} n \in {scope.tex}" for word in _FOR_ALL]
    if declaration == "scalar n" and random.random() < 0.5:
        limit = r.bound(random, ("n",), 0)
        scope = r.both(Region("", whole), "", limit)
        clauses = [f"«for all integers» n «with» {limit.tex}", rf"\forall n \in \mathbb{{Z}}, \; {limit.tex}"]
    elif not declaration.startswith("scalar"):
        scope = Region("", scope.points & whole, scope.widest - (scope.points & whole))
    text, labels = _under(random, ("n",), (0,), scope, clauses)
    return [f"% pc: {declaration}", text], labels


def existence(random):
    scope, claim = r.number_set(random, 0), r.statement(random, ("c",), (0,))
    word = random.choice(["«for some»", "«for at least one»", r"\exists", "«for a suitable»"])
    label = "true" if scope.points & claim.points else "disputed" if scope.widest & claim.points else "false"
    return ["% pc: scalar c", display(random, *beside(random, claim.tex, rf"{word} c \in {scope.tex}"))], [label]


def _premise(region, scope=_EVERYWHERE):
    return "true" if scope.points <= region.points else "open"


def premises(random):
    names, axes, declaration = _scalars(random)
    one, other = (r.bound(random, names, random.choice(axes)) for _ in range(2))
    if not one.points & other.points:
        return premises(random)
    both, either = r.both(one, "", other), r.either(one, "", other)
    scope, rows, order = random.choice(
        [
            (one, [r"{A} \implies {C}"], "AC"),
            (one, [r"{C} \impliedby {A}"], "CA"),
            (one, ["{A}", r"\implies {C}"], "AC"),
            (both, [r"{A}, \; {B} \implies {C}"], "ABC"),
            (both, [r"{A} «and» {B} \implies {C}"], "ABC"),
            (both, [r"{A} \land {B} \implies {C}"], "ABC"),
            (both, ["{A}", "{B}", r"\implies {C}"], "ABC"),
            (either, [r"{A} «or» {B} \implies {C}"], "ABC"),
            (either, [r"{A} \quad «or» \quad {B} \implies {C}"], "ABC"),
            (either, [r"{A} \lor {B} \implies {C}"], "ABC"),
            (either, ["{A}", "«or» {B}", r"\implies {C}"], "ABC"),
            (both, [r"{A} \implies {B} \implies {C}"], "ADC"),
            (both, ["{A}", r"\implies {B}", r"\implies {C}"], "ADC"),
            (other, [r"{A} \implies {E} «and» {B} \implies {C}"], "AEBC"),
            (other, [r"{A} \implies {E}; \quad {B} \implies {C}"], "AEBC"),
            (other, [r"{A} &\implies {E}", r"{B} &\implies {C}"], "AEBC"),
        ]
    )
    claim, first = r.close_claim(random, names, axes, scope), r.close_claim(random, names, axes, one)
    labels = {"A": _premise(one), "B": _premise(other), "C": r.label(claim, scope), "E": r.label(first, one)}
    labels["D"] = r.label(other, one)
    rows = [row.format(A=one.tex, B=other.tex, C=claim.tex, E=first.tex) for row in rows]
    return [declaration, display(random, *rows)], [labels[letter] for letter in order]


def reach(random):
    """Two statements, and a condition that governs one or both."""
    names, axes, declaration = _scalars(random)
    scope = r.bound(random, names, 0)
    one, other = (r.close_claim(random, names, axes, scope) for _ in range(2))
    perhaps = Region("", scope.points, PLANE - scope.points)
    a, b, c = one.tex, other.tex, scope.tex
    rows, scopes = random.choice(
        [
            ([rf"«for all» {c}: \; {a}, \quad {b}"], (scope, scope)),
            ([rf"{a}, \quad {b} \quad «if» {c}"], (perhaps, scope)),
            ([aligned(a), f"&«if» {c}.", aligned(b)], (scope, _EVERYWHERE)),
            ([f"{aligned(a)} && «if» {c}.", aligned(b)], (scope, _EVERYWHERE)),
            ([f"{aligned(a)} && {random.choice(REASONS)}.", f"{aligned(b)} && ({c})"], (perhaps, scope)),
        ]
    )
    return [declaration, display(random, *rows)], [r.label(one, scopes[0]), r.label(other, scopes[1])]


def given(random):
    if random.random() < 0.3:
        names, axes, declaration = _scalars(random)
        scope = r.condition(random, names, axes, random.choice((0, 1)))
        claim = r.close_claim(random, names, axes, scope)
        lines = [declaration, "% pc: given", display(random, scope.tex), "Hence", display(random, claim.tex)]
        return lines, [r.label(claim, scope)]
    if random.random() < 0.5:
        declarations, term = ["% pc: scalar k", "% pc: map f: scalar -> scalar"], "f({})"
        scope, at = r.spelled(r"k \in {}", r.number_set(random, 0)), random.randint(-6, 8) / 2
    else:
        declarations, term, at = ["% pc: index k", "% pc: scalar x_k"], "x_{{{}}}", random.randint(0, 6)
        scope = random.choice([r.condition(random, ("k",), (0,), 0), r.spelled("k = {}", r.dotted_list(random, 0))])
    hypothesis = beside(random, term.format("k") + r" \ge 1", f"{random.choice(_FOR_ALL)} {scope.tex}")
    label = "true" if (at, 0) in scope.points else "disputed" if (at, 0) in scope.widest else "false"
    claim = display(random, term.format(f"{at:g}") + r" \ge 1")
    return [*declarations, "% pc: given", display(random, *hypothesis), "Hence", claim], [label]


def words_as_terms(random):
    """Each would be decided if the term were dropped, or if the display continued the one before it."""
    form = random.choice(
        [
            r"@ + a^2 \ge 0",
            r"a^2 + @ \ge 0",
            r"a^2 \ge 0 + @",
            r"a^2 \ge @",
            r"@ \le a^2 + 1",
            r"@ \ge a^2 + 1",
            r"@ \cdot a^2 \ge 0",
            r"a - @ = a",
            r"a + 1 \le a + @",
            r"\frac{a^2}{@} \ge 0",
        ]
    )
    before = display(random, r"0 \le a^2")
    claim = display(random, form.replace("@", random.choice(_TERMS)))
    return ["% pc: scalar a", before, "and", claim], ["true", "open"]


def reasons(random):
    names, axes, declaration = _scalars(random)
    scope = r.bound(random, names, 0)
    claim = r.close_claim(random, names, axes, scope)
    text = display(random, *beside(random, claim.tex, random.choice(REASONS)))
    return [declaration, f"% pc: assume {scope.tex}", text], [r.label(claim, scope)]


def undeclared(random):
    """Each holds for numbers and factors, and fails for matrices or maps. Declared as scalars, it is true."""
    capitals = random.choice([("A", "B"), ("P", "Q"), ("M", "W"), (r"\mathbf{A}", r"\mathbf{B}"), (r"\Sigma", "U")])
    maps = random.choice([("f", "g"), ("V", "h"), (r"\phi", r"\psi")])
    names, form = random.choice(
        [
            (capitals, "@ # = # @"),
            (capitals, "(@ + #)^2 = @^2 + 2 @ # + #^2"),
            (capitals, "(@ #)^2 = @^2 #^2"),
            (capitals, "(@ - #)(@ + #) = @^2 - #^2"),
            (maps, "@(a + b) = @(a) + @(b)"),
            (maps, r"@\left(2 a\right) = 2 @\left(a\right)"),
            (maps, "@[a - b] = -@[b - a]"),
            (maps, "@(a) #(b) = @(b) #(a)"),
        ]
    )
    is_declared = random.random() < 0.3
    declared = ", ".join(["a", "b", *(names if is_declared else ())])
    text = display(random, form.replace("@", names[0]).replace("#", names[1]))
    return [f"% pc: scalar {declared}", text], ["true" if is_declared else "open"]


KINDS = {
    conditions: 5,
    shared_bounds: 1,
    lists: 2,
    quantifiers: 3,
    existence: 1,
    premises: 3,
    reach: 1,
    given: 2,
    words_as_terms: 1,
    reasons: 1,
    undeclared: 1,
    scoped_macros: 3,
}


def generate_labelled(seed):
    random = Random(seed)
    (kind,) = random.choices(list(KINDS), list(KINDS.values()))
    lines, labels = kind(random)
    return Labelled(kind.__name__.replace("_", " "), "\n".join(lines) + "\n", tuple(labels))
