"""Random claims, printed in varied spellings, are read back unchanged."""

import random
import re

import pytest

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.nodes import latex

CONTEXT = r"""
index k
integer N
scalar a, c_h, \gamma, \delta, a_k
vector x, x^*, \tilde{x}, \delta x, x_k, y^{(k)}
matrix A, \hat{B}, W_k
map f: vector -> scalar
map \sigma: vector -> vector
"""
SPELLINGS = {
    r"\\le(?![a-z])": [r"\leq", r"\leqslant", "≤", r"\overset{(a)}{\le}", r"&\le", "\\\\\n&\\le"],
    r"\\ge(?![a-z])": [r"\geq", "≥", r"\stackrel{\text{why}}{\geq}"],
    r"\\ne(?![a-z])": [r"\neq", "≠", r"\not="],
    r"\\frac": [r"\dfrac", r"\tfrac"],
    r"\^\{\\top\}": ["^T", r"^\top ", r"^{\intercal}", r"^{\mathsf{T}}"],
    r"\^\{2\}": ["^2 ", "^{ 2 }"],
    r"\\gamma": ["γ", r"{\gamma}"],
    r"\\tilde\{x\}": [r"\tilde x", r"\widetilde{x}", "x̃"],
    r"\^\*": [r"^{*}", r"^\ast "],
    r"\\cdot": [r"\times", "·"],
    r"\\sum": [r"\sum\limits", "∑"],
    r"\\left(?![a-z])": [r"\,\left", r"\mleft"],
    r"(?<= )\+(?= )": [r"\,+\,", "+\n", "{}+"],
    r"(?<= )-(?= )": ["−", r"\!-"],
}
WHOLE_SPELLINGS = [
    {},
    {r"\|": r"\Vert "},
    {r"\|": "‖", r"\langle": "⟨", r"\rangle": "⟩"},
    {r"\left": r"\Bigl", r"\right": r"\Bigr"},
]
FRAMES = [
    ("d.tex", r"\[ %s \]"),
    ("d.tex", r"\begin{align*} %s, \label{it} \end{align*}"),
    ("d.md", "Then\n$$\\begin{aligned} %s. \\end{aligned}$$"),
]


class Maker:
    def __init__(self, rng, names):
        self.rng, self.names = rng, names

    def pick(self, *makers):
        return self.rng.choice(makers)()

    def leaf(self, sort):
        k, fits = self.names["k"], lambda name: str(name.sort) == sort and not getattr(name, "domain", ())
        name = self.rng.choice(list(filter(fits, self.names.values())))
        return name[self.rng.choice([k, k + 1, 2 * k - 1, 0, self.names["N"]])] if isinstance(name, n.Head) else name

    def term(self, sort, depth):
        if depth == 0:
            return self.leaf(sort)

        def part(sort=sort):
            return self.term(sort, self.rng.randrange(depth))

        def summand():
            return next(term for term in iter(part, None) if term.operator is not ops.NEGATE)

        common = [
            lambda: n.Call(ops.ADD, part(), summand()),
            lambda: n.Call(ops.ADD, part(), n.Call(ops.NEGATE, part())),
            lambda: n.Call(ops.NEGATE, part()),
            lambda: n.Call(ops.MULTIPLY, part("scalar"), part()),
            lambda: n.Call(ops.DIVIDE, part(), part("scalar")),
            lambda: n.Bind(ops.SUM, part(), self.names["k"], 1, self.names["N"]),
        ]
        own = {
            "scalar": [
                lambda: n.Number(self.rng.choice(["2", "0.5", "10"])),
                lambda: n.norm(part("vector"), self.rng.choice(["", "2", "1", "inf"])),
                lambda: n.norm(part("matrix"), self.rng.choice(["", "F"])),
                lambda: n.Call(ops.INNER, part("vector"), part("vector")),
                lambda: n.Call(ops.MULTIPLY, n.Call(ops.TRANSPOSE, part("vector")), part("vector")),
                lambda: n.Call(ops.POWER, part(), self.rng.choice([2, self.names["N"]])),
                lambda: n.Call(self.rng.choice([ops.ABS, ops.SQRT, ops.EXP, ops.LOG]), part()),
                lambda: n.Call(ops.MAX, part(), part()),
                lambda: self.names["f"](part("vector")),
            ],
            "vector": [lambda: n.Call(ops.MULTIPLY, part("matrix"), part()), lambda: self.names[r"\sigma"](part())],
            "matrix": [
                lambda: n.Call(ops.MULTIPLY, part(), part()),
                lambda: n.Call(ops.TRANSPOSE, part()),
                lambda: n.Call(ops.POWER, part(), -1),
            ],
        }
        return self.pick(*common, *own[sort], *own[sort])

    def claim(self):
        sort = self.rng.choice(["scalar", "scalar", "vector", "matrix"])
        operator = self.rng.choice(["=", "!=", *["<=", "<", ">=", ">"] * (sort == "scalar")])
        return n.Relation(self.term(sort, 4), operator, self.term(sort, 3))


def respelled(text, rng):
    for old, new in rng.choice(WHOLE_SPELLINGS).items():
        text = text.replace(old, new)
    for pattern, others in SPELLINGS.items():
        text = re.sub(pattern, lambda found, others=others: rng.choice([found[0], *others]), text)
    return text


@pytest.mark.parametrize("seed", range(4))
def test_a_printed_claim_is_read_back(document_of, seed):
    rng = random.Random(seed)
    context = document_of(r"\[ a = a \]", context=CONTEXT).steps[0].context
    maker = Maker(rng, {name.name: name for name in context.declared})
    for _ in range(150):
        claim = maker.claim()
        file, frame = rng.choice(FRAMES)
        text = frame % respelled(latex(claim), rng)
        (step,) = document_of(text, file, CONTEXT).steps
        assert step.relation == claim, (text, step.unread)
