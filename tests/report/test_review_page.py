import re
from html import unescape
from pathlib import Path

import pytest

from proofcheck.report.mathml import mathml

PAPER = r"""
    \newcommand{\norm}[1]{\lVert #1 \rVert}
    \newcommand{\step}{\eta}
    Let $x, y \in \mathbb{R}^d$, and suppose throughout that $\norm{y} \le 1$. Then
    \[ \norm{x + y} \le \norm{x} + 1 . \]
    Moreover,
    \[ \step \norm{x + y} \le \step \norm{x} + \step \norm{y} . \]
    Expanding gives
    \[ (\alpha + b)^2 = \alpha^2 + 2 \alpha b - b^2 . \]
"""
MARKUP = '</style><img src=x onerror="alert(1)"> {{ 7 * 7 }}'


def seen(html):
    """The text without its spaces, and without the source that is quoted for pasting."""
    return re.sub(r"\s", "", unescape(re.sub(r"(?s)<(style|pre|code)\b.*?</\1>|<[^>]*>", "", html)))


@pytest.fixture
def page(cli, write):
    def page(text, name="a.tex"):
        done = cli("report", "--review", write(name, text))
        assert done.exit_code == 0, done.stderr
        return done.stdout

    return page


def test_suspects_come_first_then_conditions_counts_and_proofs(page):
    html = page(PAPER)
    suspects, conditions, counts, proofs = map(seen, html.split("<h2>")[1:])
    assert "(α+b)2=α2+2αb−b2✗suspectline8" in suspects
    assert "Suggestion:" in suspects
    assert "Counterexample:" in suspects
    assert re.search("η[>≥]0:line6", conditions)
    assert "3stepsin1file:1proved,1conditional,1suspect." in counts
    assert "andsupposethroughoutthat‖y‖≤1(line3,readas‖y‖≤1)" in proofs
    assert not re.search(r"[\\$]", seen(html))
    links = re.findall('href="(.*?)"', html)
    assert links
    assert all(f'id="{link.removeprefix("#")}"' in html for link in links)
    assert not re.search(r"url\(|@import|<script|<link", html)


def test_a_formula_with_two_meanings_is_quoted_as_typed(page):
    html = page(PAPER + r"\renewcommand{\norm}[1]{|#1|} Suppose that $\norm{y} \le 1$.")
    assert r"<code>\norm{y} \le 1</code>" in html


def test_a_users_text_stays_text(page):
    display = rf"\[ \text{{{MARKUP}}} \href{{javascript:x}}{{y}} \le <u> \]"
    text = rf"Let $a \le 1$ <u onclick=x \& <i>. Then \[ 2 a \le 2 \] {display}"
    html = page(f"\\title{{{MARKUP}}} \\input{{<i>}} {text}", "<b>.tex")
    assert not re.search(r"<(img|u|i)\b|<b>\.tex|href=\"j", html)
    assert "&lt;u onclick=x" in html
    assert "&lt;b&gt;.tex" in html
    assert "49" not in seen(html)


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"\boldsymbol{x} x", "\N{MATHEMATICAL BOLD ITALIC SMALL X}x"),
        (r"a \approx \ln b", "a≈lnb"),
        (r"\arg \max_x f", "argmaxxf"),
        (r"\text{für <alle>} a", "für<alle>a"),
        (r"5 \% + \text{R\&D} + \text{a#b}", "5%+R&D+a#b"),
    ],
)
def test_a_papers_notation_is_typeset(latex, text):
    assert seen(mathml(latex)) == text


def test_the_page_replaces_an_earlier_one_and_never_an_input(cli, write):
    write("part.tex", PAPER)
    write("a.tex", r"\input{part}")
    for _ in range(2):
        done = cli("report", "--review", "a.tex", "-o", "out.html")
        assert (done.exit_code, done.stderr.startswith("Wrote out.html. 3 steps")) == (0, True)
    assert cli("report", "--review", "a.tex", "--force", "-o", "part.tex").exit_code == 2
    assert "Expanding" in Path("part.tex").read_text()


def test_a_file_that_cannot_be_read_is_named_on_the_page(cli, write):
    done = cli("report", "--review", write("a.tex", PAPER), "gone.tex")
    assert done.exit_code == 2
    assert re.search(r"Not reviewed\.</b>.*gone\.tex", done.stdout)
    assert "gone.tex" in done.stderr


def test_an_option_of_check_alone_is_refused(cli, write):
    assert "leave out --seed" in cli("report", "--review", "--seed", "1", write("a.tex", PAPER)).stderr
