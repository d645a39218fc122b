"""No font, script or index of a display is dropped, and no display is passed over."""

import pytest

from proofcheck.check import check_document
from proofcheck.read import read_document, read_text


@pytest.mark.parametrize(
    ("spelled", "meaning"),
    [
        (r"{\underbrace{(a + b)}_{c}}^2", "(a + b)^{2}"),
        (r"{\underbrace{a}}_{c} + \overbrace{b}^{d} + \underbrace{c}^{\le 1}", "a + b + c"),
        (r"\cancel{b}^2 \cancel{a}_k", "b^{2} a_{k}"),
        (r"\cancel{4}^2 \cancel{b}^0 {\cancel{a}}^1", "4 b a"),
        (r"\overset{N}{\underset{i=1}{\sum}} a_i", r"\sum_{i = 1}^{N} a_{i}"),
        (r"\overset{..}{a}", r"\overset{..}{a} [guess]"),
        (r"\text{\textbf{a}} \mbox{\bf b} \texttt{c}", r"\mathbf{a} \mathbf{b} \mathtt{c} [guess]"),
        (r"\|\mbox{\mathversion{bold}$x$}\|", r"\|\boldsymbol{x}\| [guess]"),
        (r"\boldsymbol{\sqrt{a}}", r"\sqrt{\boldsymbol{a}} [guess]"),
        (r"\textbf{\textit{a}}", r"\mathbf{a} [guess]"),
        (r"\scalebox{1}[0.8]{$a$} \rule{0pt}{2ex} b", "a b"),
        (r"p_{k(t+1)}", "p_{k, t + 1} [guess]"),
        (r"a_{k(k+1)}", "a_{k (k + 1)}"),
        (r"a_k{}^2 b", "a_{k}^{2} b"),
        (r"|a|\!\|x\|", r"|a| \|x\|"),
        (r"\sum_{i=1}^N c_{min} c_{train}", r"\sum_{i = 1}^{N} c_{m i n} c_{t r a i n} [guess]"),
    ],
)
def test_marks_keep_their_meaning(reading, spelled, meaning):
    assert reading(rf"\[ 1 \le {spelled} \]") == rf"1 \le {meaning}"


@pytest.mark.parametrize(
    "spelled",
    [
        r"\underbrace{(a + b)}_{c}^2",
        r"\|A \, {}^t B\|",
        r"\|A^H\|",
        r"[\![a]\!] b",
        r"|\!\|A\|\!|",
        r"|\kern-0.25ex\|A\|\kern-0.25ex|",
        r"\boxed{\phantom{x}} a",
        r"\rule{1ex}{1ex} a",
        r"\scalebox{-1}[1]{$a$}",
        "1.5.2",
        r"\sin a b",
        r"\sum_{r=1}^N p_{urv}",
        r"\sum_{i=1}^N p_{\frac{i}{2}}",
        r"\sum_{i=1}^N p_{\text{$i$-th}}",
    ],
)
def test_marks_with_no_sure_meaning_are_unread(reading, spelled):
    assert reading(rf"\[ 1 \le {spelled} \]") == "unread"


@pytest.mark.parametrize(
    "step",
    [
        r"\underline{u} \times \underline{v} = \underline{v} \times \underline{u}",
        r"\varGamma \varLambda = \varLambda \varGamma",
        "2^A 2^B = 2^B 2^A",
        "A^H A = A A^H",
        "L_V + V(x + 1) - V(x - 1) = L_V + V(y + 1) - V(y - 1)",
        r"\sum_{n=1}^N I_n = N I_n",
        "g^{ij} = g^{ji}",
        "p_{ij,k} = p_{i,jk}",
        r"R^{\mu\nu} = R^{\nu\mu}",
    ],
)
def test_a_step_that_holds_under_one_guess_only_is_not_proved(step):
    [checked] = check_document(read_text(rf"\[ {step} \]", file="d.tex"), instances=2, diagnose=False).steps
    assert checked.verdict not in ("proved", "refuted")


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        (r"\begin{xxalignat}{1} a &= b \end{xxalignat}", "a = b"),
        (r"\begin{subeqnarray} a &=& b \end{subeqnarray}", "a = b"),
        (r"\[ a \cancel{=} b \]", r"a \ne b"),
        (r"\def\s{a + b} \[ \sqrt[2]\s = \sqrt\s \]", r"\sqrt{a + b} = \sqrt{a} + b"),
        (r"\begin{mathpar} a = b \end{mathpar}", "a = b"),
        (r"\begin{numcases}{|a| =} a & if $a > 0$ \\ -a & else \end{numcases} \[ a = b \]", "unread; a = b"),
        (r"\usepackage[disable]{todonotes} \todo[inline]{\[ a = c \]} \[ a = b \]", "a = b"),
        (r"\usepackage[final]{changes} \deleted{\[ a = c \]} \[ a = \replaced[id=A]{b}{c} \]", "a = b"),
        (r"\usepackage{physics} \[ \dyad{x}{y} = \op{x} \]", r"x y^{\top} = x x^{\top}"),
    ],
)
def test_displays_of_packages(reading, text, meaning):
    assert reading(text) == meaning


def test_a_bracket_among_indices_is_one_of_them(reading):
    context = "index i, j, k\nscalar a_{ijk}"
    assert reading(r"\[ a_{i(j+1)k} = 0 \]", context=context) == "a_{i, j + 1, k} = 0"


def test_groups_of_indices_are_declared_together(reading):
    context = "index i, j, k, l\nscalar R_{ij,kl}"
    assert reading(r"\[ R_{kl,ij} = 0 \]", context=context) == "R_{(k, l), (i, j)} = 0"


STANDALONE = r"\documentclass{standalone} \def\K{3} \begin{document} \[ 0 = \K \] \end{document}"
MAIN = r"\documentclass{article} \usepackage{standalone} \def\K{2} \begin{document} "


@pytest.mark.parametrize(
    "files",
    [
        {"m.tex": MAIN + r"\input{c}", "c.tex": STANDALONE},
        {"m.tex": MAIN + r"\includestandalone[width=3cm]{c}", "c.tex": STANDALONE},
        {"m.qmd": "$$\n{{< include c.tex >}}\n$$\n\n$$ 0 = \\K $$", "c.tex": r"\def\K{2}"},
        {"m.qmd": "::: hidden\n$$\n{{< include c.tex >}}\n$$\n:::\n$$ 0 = \\K $$", "c.tex": r"\def\K{2}"},
        {"m.md": r"\input{c}", "c.tex": r"\[ 0 = 2 \]"},
        {"m.md": "{!c.md!}", "c.md": "$$ 0 = 2 $$"},
        {"m.md": "{{#include c.md}}", "c.md": "$$ 0 = 2 $$"},
        {"m.md": "{% include c.md %}", "_includes/c.md": "$$ 0 = 2 $$"},
    ],
)
def test_includes_are_followed(tmp_path, described, files):
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    assert described(read_document(str(tmp_path / next(iter(files))))) == "0 = 2"
