"""Random documents: true statements with random terms in their holes, combined, and often spoiled by one small edit."""

import re
from dataclasses import dataclass
from pathlib import Path
from random import Random

_LINES = Path(__file__).with_name("truths.txt").read_text().splitlines()
TRUTHS = [line.split(" ;; ") for line in _LINES if line and not line.startswith("#")]

_DECLARATIONS = {
    **{name: f"scalar {name}" for name in "abcq"},
    **{name: f"integer {name}" for name in "LN"},
    "k": "index k",
    **{name: f"vector {name}" for name in "xyz"},
    **{name: f"matrix {name}" for name in "ABC"},
    "s": "scalar s_k",
    "u": "vector u_k",
    "G": "matrix G_k",
    "T": "map T: vector -> vector",
    "f": "map f: vector -> scalar",
    "g": "map g: scalar -> scalar",
}
# The leaves and the compound forms of each sort. S, V and M stand for a smaller scalar, vector and matrix.
_GRAMMAR = {
    "S": (
        ["a", "b", "c", "a", "b", "c", "a", "b", "L", "(1 + 1)", "(-0.5)", "(-0)", "s_k", "s_1"],
        r"""S + S;S - S;S \cdot S;-S;S^2;S^3;S^{-1};S^L;\frac{S}{S};\frac{S}{3};|S|;\sqrt{S};\max(S, S);\min(S, 1);
        \exp(S);\log(S);g(S);f(V);\|V\|;\|V\|_1;\|M\|;\|M\|_F;\langle V, V \rangle;\sum_{l=1}^{N} s_l""",
    ),
    "V": (
        ["x", "y", "z", "x", "y", "z", "u_k", "u_0"],
        r"V + V;V - V;V - V;M V;M V;-V;S V;\frac{V}{S};T(V);\sum_{l=0}^{N} u_l",
    ),
    "M": (
        ["A", "B", "C", "A", "B", "C", "I", "G_k"],
        r"M + M;M - M;M M;M M;S M;M^\top;M^\top;M^{-1};M^2;M^L;V V^\top;M \odot M",
    ),
}
_HOLES = {"s": "S", "r": "S", "t": "S", "v": "V", "w": "V", "o": "V", "M": "M", "N": "M"}
_MARKS = ["", "", "_2", "_1", r"_\infty"]
# Slips that authors make: a pattern, and what may take its place.
_SLIPS = [
    (r"\\le\b", ["<", r"\ge", "="]),
    (r"\\ge\b", [">", r"\le", "="]),
    (r" < ", [r" \le ", " > "]),
    (r" > ", [r" \ge ", r" \ne "]),
    (r"\\ne\b", [">", r"\ge"]),
    (r" = ", [r" \le ", r" \ge ", r" \ne "]),
    (r"\\le ", [r"\le 0.99 \cdot ", r"\le -0.001 + "]),
    (r" \+ ", [" - "]),
    (r" - ", [" + "]),
    (r"(?<![\d.])(?<!\\\|_)[0-3](?![\d.])", ["0", "1", "2", "3"]),
    (r"(?<=\\\|)_(1|2|F|\\infty)", ["", "_1", "_2", r"_\infty", "_F"]),
    (r"\^\\top|\^\{-1\}|\^2", [""]),
    (r"(?<!\\)\|([^|]+)(?<!\\)\|", ["(@)"]),
    (r"\\sqrt\{([^{}]+)\}", ["(@)"]),
    (r"\\max|\\min", [r"\max", r"\min"]),
    (r"\b[abc]\b", ["a", "b", "c"]),
    (r"\b[xyz]\b", ["x", "y", "z"]),
    (r"\b[ABC]\b", ["A", "B", "C"]),
    (r"\b([ABC] [ABC])\b", ["B A", "C A"]),
    (r"\b([LNk])\b", ["{@ + 1}", "{@ - 1}", "L", "k"]),
    (r"^(orthogonal|symmetric|diagonal|permutation|invertible)", ["orthogonal", "symmetric", "diagonal", "invertible"]),
]


@dataclass(frozen=True)
class Case:
    parts: tuple[str, ...]
    is_true: bool  # by construction; a spoiled case may be true or false

    @property
    def text(self):
        return "".join(f"{_line(part)}\n" for part in _declared(self.parts))


def generate(seed):
    random = Random(seed)
    parts = _filled(random, TRUTHS[seed % len(TRUTHS)])
    is_true = True
    if random.random() < 0.25:
        parts = _combined(random, parts, _filled(random, random.choice(TRUTHS)))
        # One truth's range for the index also narrows what the other assumes of it.
        is_true = not any(part.startswith("index") for part in parts)
    slips = 0 if random.random() < 0.3 else random.choice((1, 1, 1, 2))
    for _ in range(slips):
        parts = _spoiled(random, parts)
    return Case(tuple(parts), is_true and not slips)


def _term(random, sort, depth):
    leaves, forms = _GRAMMAR[sort]
    if not depth:
        return random.choice(leaves)
    form = random.choice(forms.split(";")).strip()
    return "(" + re.sub(r"\b[SVM]\b", lambda hole: _term(random, hole[0], random.randrange(depth)), form) + ")"


def _filled(random, truth):
    values = {f"@{hole}": _term(random, sort, random.choice((0, 0, 0, 1, 1, 2))) for hole, sort in _HOLES.items()}
    if any(part.startswith("define") for part in truth):
        values = {hole: value.replace("_k", "_1") for hole, value in values.items()}
    values |= {"@#": random.choice(["1", "2", "0.5"]), "_@": random.choice(_MARKS)}
    parts = [re.sub(r"_@|@.", lambda hole: values[hole[0]], part) for part in truth]
    return ["norm any", *parts] if random.random() < 0.15 and r"\|" in "".join(parts) else parts


def _combined(random, first, second):
    """Both contexts at once, with the last two inequalities added if they can be."""
    if any(_declares(part) for part in second) and any(_declares(part) for part in first):
        return first
    if "end" in first or "end" in second or any(part.startswith(("define", "norm")) for part in second):
        return first
    settings = [part for part in (*first, *second) if _declares(part)]
    first, second = ([part for part in parts if not _declares(part)] for parts in (first, second))
    sides = [re.fullmatch(r"claim (.*) (?:\\le|<) (.*)", parts[-1]) for parts in (first, second)]
    if all(sides) and random.random() < 0.7:
        weight = random.choice(["", "2 ", "|c| ", "c^2 "])
        total = rf"claim {sides[0][1]} + {weight}({sides[1][1]}) \le {sides[0][2]} + {weight}({sides[1][2]})"
        return [*settings, *first[:-1], *second[:-1], total]
    return [*settings, *first, *second]


def _spoiled(random, parts):
    steps = [i for i, part in enumerate(parts) if part.startswith(("claim", "show"))]
    others = [i for i, part in enumerate(parts) if i not in steps and part not in ("begin", "end")]
    droppable = [i for i in others if not parts[i].startswith(("dimension", "matrix", "lemma", "small"))]
    chance = random.random()
    if chance < 0.2 and droppable:
        dropped = random.choice(droppable)
        return [part for i, part in enumerate(parts) if i != dropped]
    if chance < 0.4 and len(steps) > 1:
        # An earlier step, said again where its hypotheses or conditions may not hold.
        again = re.sub(r"^show .* \\implies| \\quad .*|^show|^claim", "", parts[steps[0]])
        return [*parts[:-1], f"show {again.strip()}"]
    if chance > 0.95:
        return ["norm any", *parts]
    target = random.choice(droppable) if chance < 0.5 and droppable else steps[-1]
    part = parts[target]
    slips = [(found, edits) for pattern, edits in _SLIPS if (found := list(re.finditer(pattern, part)))]
    if not slips:
        return parts
    found, edits = random.choice(slips)
    match = random.choice(found)
    edit = random.choice(edits).replace("@", match[match.lastindex or 0])
    return [*parts[:target], part[: match.start()] + edit + part[match.end() :], *parts[target + 1 :]]


def _declares(part):
    return part.startswith(("scalar", "integer", "index", "dimension", "matrix", "small"))


def _letters(text):
    return set(re.findall(r"[A-Za-z]", re.sub(r"\\(operatorname|text|mathbb)\{.*?\}|\\[A-Za-z]+|[a-z]{2,}", "", text)))


def _declared(parts):
    """The parts, after a declaration of each name that they use."""
    own = [part for part in parts if _declares(part)]
    taken = {next(name for name in "kqbLNWnϵ" if name in _letters(part) | {"ϵ"}) for part in own if "W" not in part}
    used = _letters(" ".join(parts))
    used |= {"k"} if used & set("suG") else set()
    missing = [name for name in _DECLARATIONS if name in used - taken]
    plain, families = ([_DECLARATIONS[name] for name in missing if (name in "suG") == kind] for kind in (False, True))
    return [*plain, *own, *families, *(part for part in parts if part not in own)]


def _line(part):
    if part in ("begin", "end"):
        return rf"\{part}{{proof}}"
    return rf"\[ {part.removeprefix('show ')} \]" if part.startswith("show ") else f"% pc: {part}"
