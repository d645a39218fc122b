"""Random documents on expectations, suprema, calculus and functions: laws, slips in them, and false neighbours."""

import re
from dataclasses import dataclass
from pathlib import Path
from random import Random

_LINES = Path(__file__).with_name("wider_laws.txt").read_text().splitlines()
LAWS = [line for line in _LINES if line and not line.startswith("#")]

# A pattern, and the declaration that its presence asks for. One declaration may ask for an earlier one.
_DECLARATIONS = [
    *((name, f"scalar {name}") for name in "abct"),
    *((name, f"vector {name}") for name in "xyz"),
    *((name, f"matrix {name}") for name in "AS"),
    ("N", r"integer N \ge 1"),
    *((name, rf"index 1 \le {name} \le N") for name in "ij"),
    ("k", r"index 0 \le k \le N"),
    *((name, f"random scalar {name}") for name in "XYZ"),
    *((name, f"random vector {name}") for name in "UW"),
    *((name[0], f"random scalar {name}") for name in ("R_i", "M_k", "G_k")),
    (r"\\F|\\E_k", r"filtration \F_k"),
    *((name, f"set {name}: vector") for name in "CD"),
    ("J", "set J: scalar"),
    ("B", "convex set B: vector"),
    (r"\\Pi", r"projection \Pi: B"),
    (r"\\S", r"finite set \S"),
    (r"\\A", r"finite set \A"),
    ("s", r"element s \in \S"),
    ("e", r"element e \in \A"),
    *((name, f"map {name}: vector -> scalar") for name in "fg"),
    *((name, f"map {name}: scalar -> scalar") for name in "hp"),
    ("l", "map l: vector, vector -> scalar"),
    ("T", "map T: vector -> vector"),
    *((name, rf"map {name}: \S -> scalar") for name in "VK"),
    ("Q", r"map Q: \S, \A -> scalar"),
]
# What may fill a hole. The first is the plainest, and a hole inside one is filled in turn.
_FILLINGS = {
    "ab": r"a;b;c;2;(-1);(a - b);|c|;(c^2);\E[Z];\max(a, 0)",
    "XYZ": r"X;Y;Z;X;Y;(X - @a);(X Y);(@a Z);|X|;(X + Y);(Y^2);h(X);\|U\|;\ReLU(X);\E[X \mid Z];\1\{Z > 0\};a;(-Y)",
    "UW": r"U;W;U;W;(U - z);(X U);(X z);(U + W);T(U);\E[U \mid Z];z",
    "vw": r"z;T(z);(2 z);(z - T(z));(c z);\E[U]",
    "fg": r"f(x);g(x);f(x);g(x);|f(x)|;(-g(x));(c f(x));\|x\|;\langle x, z \rangle;(f(x) - g(x));(f(x)^2);f(T(x));c",
    "mn": r"A;S;A;S;A^\top;(A + S);(A S);(c A);(A - I);I;(z z^\top);(A^\top A)",
    "od": r"P;L;P;L;(P + L);(2 P);(P + I);(P + A^\top A);(L + z z^\top);I;(P^2)",
    "uy": r"x;y;x;y;z;(x - y);(A x);(c y)",
    "h": r"h(t);t;(t^2);|t - c|;(c t);(-h(t))",
    "l": r"l(x, y);l(y, x);\langle x, y \rangle;\|x - y\|;(f(x) g(y));(f(x) + g(y));f(x)",
    "pq": r"V(s);K(s);|V(s)|;(c K(s));(V(s) K(s));(-V(s));c",
    "GH": r"h(t);(t^2);\exp(c t);\sin(t);(t h(t));h(c t);(t^3 - a t);\frac{1}{1 + t^2};h(t^2);\sqrt{1 + t^2}",
    "R": r"R_i;R_i;|R_i|;(R_i - a);(X R_i);(R_i^2);X",
}
_SPELLINGS = {
    "E": [r"\mathbb{E}", r"\mathbb{E}", r"\mathbf{E}", r"\operatorname{E}"],
    "P": [r"\mathbb{P}", r"\Pr"],
    "1": [r"\mathbf{1}"],
    **{name: [rf"\operatorname{{{name}}}"] for name in ("Var", "Cov", "ReLU")},
    **{name: [rf"\mathcal{{{name}}}"] for name in "FSA"},
}
# Slips that authors make: a pattern, and what may take its place.
_SLIPS = [
    (r"\\le\b(?![^{]*\} )", ["<", r"\ge", "="]),
    (r"\\ge\b", [">", r"\le", "="]),
    (r"\\(?:preceq|succeq)\b", [r"\prec", r"\preceq", r"\succeq", "="]),
    (r"\^\\top|\^\{-1\}", [""]),
    (r"(?<=\^\{)-?1/2", ["1/2", "-1/2"]),
    (r" = ", [r" \le ", r" \ge ", " < "]),
    (r" [<>] ", [r" \le ", r" \ge "]),
    (r" \+ ", [" - "]),
    (r" - ", [" + "]),
    (r"\^2", [""]),
    (r"(?<= )2 ", ["", "3 "]),
    (r"(?<!\\)\|([^|\\]+)\|", ["(@)"]),
    (r"\\E\[([^][]+)\](?!\^)", ["(@)", r"\E[@ \mid Z]", r"\E[|@|]"]),
    (r"\^2\]", ["]^2"]),
    (r"\]\^2", ["^2]"]),
    (r" \\mid [YZ]\b", ["", r" \mid X", r" \mid Z"]),
    (r"\\E_k", [r"\E"]),
    (r"_\{k\+1\}", ["_k"]),
    (r"(?<=[MGF])_k", ["_{k+1}", "_0"]),
    (r"\\(?:sup|inf)(?=_)", [r"\sup", r"\inf"]),
    (r"\\(?:max|min)(?![a-z])", [r"\max", r"\min"]),
    (r"\\(?:sin|cos)\b", [r"\sin", r"\cos"]),
    (r"\\(?:sinh|cosh)\b", [r"\sinh", r"\cosh"]),
    (r"N - k|N \+ 1|k \+ 1", ["N", "k", "N - 1"]),
    (r"(?<=h)'+", ["", "'", "''"]),
    (r"\\int_(.)\^(.)", [r"\int_b^a", r"\int_0^b", r"\int_{-1}^1"]),
    (r"\\c[au]p", [r"\cap", r"\cup"]),
    *((rf"(?<![\\A-Za-z])[{names}](?![A-Za-z])", list(names)) for names in ("ab", "XYZ", "UW", "CD", "fg", "VK", "PL")),
]


@dataclass(frozen=True)
class Wider:
    parts: tuple[str, ...]
    is_true: bool = False  # by construction. A spoiled law may be true or false
    is_false: bool = False
    spelling: int = 0

    @property
    def text(self):
        lines, random = list(self.parts), Random(self.spelling)
        for pattern, declaration in reversed(_DECLARATIONS):
            if re.search(rf"(?<![\\A-Za-z])(?:{pattern})(?![A-Za-z])", " ".join(lines)) or (
                len(pattern) > 1 and re.search(rf"(?:{pattern})(?![A-Za-z])", " ".join(lines))
            ):
                lines.insert(0, declaration)
        if re.search(r"\\(Pr?|E|Var|Cov)\b", " ".join(lines)) and not any(line.startswith("random") for line in lines):
            lines.insert(0, "random scalar X")  # without one, no mean is read
        spellings = {name: random.choice(options) for name, options in _SPELLINGS.items()}
        text = "".join(rf"\[ {line[5:]} \]" "\n" if line.startswith("show ") else f"% pc: {line}\n" for line in lines)
        return re.sub(r"\\([A-Za-z]+|1)", lambda command: spellings.get(command[1], command[0]), text)


def generate_wider(seed):
    random, law = Random(f"wider {seed}"), LAWS[seed % len(LAWS)]
    parts = _filled(random, law.removeprefix("! ")).split(" ;; ")
    is_false, slips = law.startswith("!"), random.choice((0, 1, 1, 1, 2))
    if (is_false and seed < len(LAWS)) or not slips:
        return Wider(tuple(parts), not is_false, is_false, seed)
    for _ in range(slips):
        parts = _spoiled(random, parts)
    if random.random() < 0.3:  # a true step before it, which the prover may take as a lemma
        earlier = random.choice([other for other in _near(law) if other.startswith("claim")] or [r"claim 0 = 0"])
        parts.insert(-1, _filled(random, earlier))
    return Wider(tuple(parts), spelling=seed)


def _near(law):
    position = LAWS.index(law)
    return LAWS[max(0, position - 15) : position + 5]


def _filled(random, law):
    chosen = {}

    def fill(hole):
        if hole[1] not in chosen:
            options = next(options for holes, options in _FILLINGS.items() if hole[1] in holes).split(";")
            chosen[hole[1]] = re.sub("@(.)", fill, random.choice(options[: random.choice((4, 99))]))
        return chosen[hole[1]]

    return re.sub("@(.)", fill, law)


def _spoiled(random, parts):
    chance = random.random()
    if chance < 0.3 and len(parts) > 1 and not parts[0].startswith("define"):
        return parts[1:]
    assumed = [i for i, part in enumerate(parts) if part.startswith(("assume", "independent", "measurable"))]
    target = random.choice(assumed) if chance < 0.45 and assumed else len(parts) - 1
    part = parts[target]
    slips = [(found, edits) for pattern, edits in _SLIPS if (found := list(re.finditer(pattern, part)))]
    if not slips:
        return parts
    found, edits = random.choice(slips)
    match = random.choice(found)
    edit = random.choice(edits).replace("@", match[match.lastindex or 0])
    return [*parts[:target], part[: match.start()] + edit + part[match.end() :], *parts[target + 1 :]]
