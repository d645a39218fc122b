"""What the two fuzzers share. They need atheris, and pytest does not collect them."""

import sys

import atheris
import sympy  # noqa: F401 (loaded here so that it is not instrumented)

with atheris.instrument_imports(include=["proofcheck.read"]):
    from proofcheck.errors import ProofcheckError
    from proofcheck.read import read_expression, read_text

words = str.split

CONTEXT = r"""
index k
integer N
scalar a, b, c_h
vector x, y, x_k
matrix A
map f: vector -> scalar
"""
OPERANDS = words(
    r"""a b c_h x y x_k x_{k+1} A N k T u z_j e I 0 1 2 0.5 f(x) \|x\| |a| \alpha \tilde{x} \delta \nabla"""
)
SIGNS = words(
    r"""+ - / \cdot * ( ) [ ] | \| \lvert \rvert \left( \right) \left| \right. \langle \rangle \{ \} , ' ^2 ^T
    ^{-1} _k _2 ^{(k)} ^* \frac{a}{b} \sqrt{a} \max \log \exp \sum_{i=1}^N \prod_{i=1}^N O \odot \, \quad &
    \\ \foo"""
)
RELATIONS = words(r"""= \le < \ge > \ne \approx""")


def soup(data, vocabulary, longest):
    """Words of the vocabulary, with now and then a few raw characters."""
    chosen = []
    for _ in range(data.ConsumeIntInRange(0, longest)):
        choice = data.ConsumeIntInRange(0, len(vocabulary) + 3)
        if not data.remaining_bytes():
            break
        chosen.append(vocabulary[choice] if choice < len(vocabulary) else data.ConsumeUnicodeNoSurrogates(4))
    return " ".join(chosen)


def read(text, file, context=""):
    """The steps, after checking what holds for every document. Only a message with a place may be raised."""
    try:
        steps = read_text(text, file=file, context=context).steps
    except ProofcheckError as error:
        assert error.place is not None, error
        return None
    for step in steps:
        assert (step.relation is None) != (step.unread is None)
        assert 1 <= step.place.column <= len(step.place.source_line) + 1
        if step.relation is not None and not step.guessed and context == CONTEXT and "pc:" not in text:
            for printed in (step.lhs, step.rhs):
                assert read_expression(printed, step.context) is not None
    return steps


def run(one_input):
    # Left alone, the inputs stay a few words long for most of a run.
    options = ["-timeout=20", "-rss_limit_mb=2000", "-len_control=0", "-max_len=200"]
    atheris.Setup([sys.argv[0], *options, *sys.argv[1:]], one_input)
    atheris.Fuzz()
