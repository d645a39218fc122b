"""Fuzz the directive parser: python tests/fuzz/directives.py -max_total_time=1200"""

import atheris
from harness import CONTEXT, OPERANDS, RELATIONS, SIGNS, read, run, soup, words

KEYWORDS = words(
    r"""scalar integer index vector matrix dimension map lipschitz convex smooth symmetric orthogonal invertible
    diagonal permutation pointwise filter norm define assume claim small fixed given skip reset lemma apply"""
)
KEYWORDS += ["strongly convex", "lipschitz filter", "integral lipschitz filter", "assume forall"]
WORDS = words(
    r""": ; , , = -> in on any forall scalar vector matrix \in \mathbb{R} \mathbb{R}^m \mathbb{R}^{m\times~n}
    \infty j n m g f H_k w_0 w_k w_{j+1} x^k x_0 \nabla~f one { } # (0,1]"""
)


def one_input(raw):
    data = atheris.FuzzedDataProvider(raw)
    lines = []
    for _ in range(data.ConsumeIntInRange(1, 6)):
        vocabulary = WORDS + OPERANDS + (RELATIONS + SIGNS if data.ConsumeBool() else [])
        lines.append(f"% pc: {data.PickValueInList(KEYWORDS)} {' '.join(soup(data, vocabulary, 12).splitlines())}")
        if data.ConsumeIntInRange(0, 3) == 0:
            lines.append(r"\[ \|x_k\| \le a \quad \forall k \ge 1 \]")
    # Whatever the directives say, they never swallow the last relation.
    text = "\n".join([*lines, r"\[ a = a \]", r"\[ \|x + w_0\| \le f(x_k) \]"])
    steps = read(text, "d.tex", CONTEXT if data.ConsumeBool() else "")
    assert steps is None or steps[-1].place.line == len(lines) + 2, text


if __name__ == "__main__":
    run(one_input)
