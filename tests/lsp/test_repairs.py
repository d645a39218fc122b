"""Repairs, as edits of the text that the author typed."""

import os

import pytest

from proofcheck.lsp.messages import Repair, Request
from proofcheck.lsp.reading import read_buffer
from proofcheck.lsp.repairs import edits_for
from proofcheck.read import spliced, with_buffers

HEAD = r"""\newcommand{\norm}[1]{\left\|#1\right\|} \newcommand{\vu}{\mathbf{u}} \newcommand{\Ls}{L_\sigma}
\newcommand{\twice}[1]{#1 + #1} \newcommand{\leqa}{\overset{(a)}{\le}} \newcommand{\whole}{a = b}
% pc: scalar a, b, \eta, \Ls
% pc: index k
% pc: vector x, y, x_k, \vu
% pc: matrix A
"""


@pytest.fixture
def repaired(tmp_path):
    """The text after a repair of one step, or None if that is withheld."""

    def repaired(text, part, replacement, step=0, name="a.tex"):
        file = os.path.realpath(tmp_path / name)
        with with_buffers({file: text}):
            place = read_buffer(file).links[step].relation.token.place
        (splices,) = edits_for(Request(file, {file: text}), [Repair("", place, part, replacement)])
        return splices and spliced(text, splices)

    return repaired


@pytest.mark.parametrize(
    ("typed", "replacement", "expected"),
    [
        (r"\norm{x+y}", r"\|x - y\|", r"\norm{x-y}"),
        (r"\norm{x} + b", r"\|x\|^{2} + b", r"\norm{x}^{2} + b"),
        (r"\norm{x}^2 + b", r"\|x\| + b", r"\norm{x} + b"),
        (r"\Ls\norm{\vu - x}", r"L_\sigma \|x - \mathbf{u}\|", r"\Ls\norm{x - \vu}"),
        (r"\norm{x_k}", r"\|x_{k + 1}\|", r"\norm{x_{k + 1}}"),
        (r"\norm{x_{k+1}}", r"\|x_{k}\|", r"\norm{x_{k}}"),
        (r"\eta\eta", r"\eta b", r"\eta b"),
        (r"\eta(a+b)", r"\eta b", r"\eta b"),
        (r"\tfrac12 b", r"\frac{1}{4} b", r"\tfrac14 b"),
        (r"\tfrac12 b", r"\frac{1}{16} b", r"\tfrac1{16} b"),
        (r"\bigl(a+b\bigr) b", r"(a - b) b", r"\bigl(a-b\bigr) b"),
        (r"\left(a+b\right) b", r"a + b b", r"a+b b"),
        (r"‖x‖² + η", r"\|y\|^{2} + \eta", r"‖y‖² + η"),
        (r"\underbrace{a + b}_{\ge 0} + 1", r"(a - b) + 1", r"\underbrace{a - b}_{\ge 0} + 1"),
        ("a % why\n + b \\label{l} \\\\ &\\quad + 1", "a + b + 2", "a % why\n + b \\label{l} \\\\ &\\quad + 2"),
        (r"\|A (x + y\|", r"\|A (x + y)\|", r"\|A (x + y)\|"),
        (r"\twice{b}", "b + a", "b + a"),
        ("a + % why\n b", "1", None),
        (r"a + \underbrace{b}_{\text{small}} + 1", "2", None),
    ],
)
def test_a_side_keeps_the_spelling_of_its_author(repaired, typed, replacement, expected):
    def document(side):
        return HEAD + f"\\begin{{align}}\n  a &\\le {side} \\\\\n  &\\le 9 \\end{{align}}"

    assert repaired(document(typed), "right", replacement) == (expected and document(expected))


@pytest.mark.parametrize(
    ("typed", "part", "replacement", "expected"),
    [
        (r"\[ a<b \]", "relation", r"\le", r"\[ a\le b \]"),
        (r"\[ a \leq b \]", "relation", r"\ge", r"\[ a \geq b \]"),
        (r"\[ a \overset{(i)}{=} b \]", "relation", r"\le", r"\[ a \overset{(i)}{\le} b \]"),
        (r"\[ a \leqa b \]", "relation", r"\ge", None),
        (r"\[ \whole \]", "right", "a", None),
        (r"\[ a \le b \]", "left", "2 a", r"\[ 2 a \le b \]"),
        (r"\[ 1 \le k. \]", "condition", r"\text{if } k \ge 1", r"\[ 1 \le k \quad \text{if } k \ge 1. \]"),
        (r"% pc: claim a \le b", "right", "b^{2}", r"% pc: claim a \le b^{2}"),
        (r"% pc: claim a \le b", "directive", "assume a < 0", "% pc: assume a < 0\n% pc: claim a \\le b"),
        ("  \\[\n a < b \\]", "directive", "assume a < 0", "  % pc: assume a < 0\n  \\[\n a < b \\]"),
        (r"So \[ a < b \]", "directive", "assume a < 0", "So\n% pc: assume a < 0\n\\[ a < b \\]"),
        (r"\[ a < c \]", "directive", "scalar c", "% pc: scalar c\n\\[ a < c \\]"),
        (r"\[ a < b \]", "directive", "assume a <", None),
        # The later step would lose its reading.
        (r"\[ a < c \] \[ c = x \]", "directive", "scalar c", None),
        # The repair was not verified for the step that refers to this side.
        (r"\begin{equation} a = b \label{e} \end{equation} So \[ \eqref{e} < 1 \]", "right", "a", None),
    ],
)
def test_relations_conditions_and_directives(repaired, typed, part, replacement, expected):
    assert repaired(HEAD + typed, part, replacement) == (expected and HEAD + expected)


@pytest.mark.parametrize(
    "expected",
    [
        "{}\n$$\n\\begin{{aligned}}\na &< 1\n\\end{{aligned}}\n$$\n",
        "{}\n```math\n\\begin{{aligned}}\na &< 1\n\\end{{aligned}}\n```\n",
        "> {}\n> $$\n> a < 1\n> $$\n",
        "- An item\n\n  {}\n  $$ a < 1 $$\n",
        "$$\na = a\n$$\n{}\n$$\na < 1\n$$\n",
        "At 50% we have {} $$a < 1$$ here.\n",
    ],
)
def test_a_directive_stands_outside_the_display_in_markdown(repaired, expected):
    expected = "<!-- pc: scalar a -->\n\n" + expected.format(comment := "<!-- pc: assume a < 0 -->")
    text = expected.replace(comment + " ", "").replace(f"> {comment}\n", "").replace(f"  {comment}\n", "")
    assert repaired(text.replace(comment + "\n", ""), "directive", "assume a < 0", -1, "a.md") == expected


def test_a_remainder_that_review_leaves_out_is_kept(repaired):
    text = r"Then \[ (1 + h)^2 = 1 + h + O(h^2) \]"
    assert repaired(text, "right", "1 + 2 h") == text.replace("+ h +", "+ 2 h +")
