import re
from pathlib import Path

import pytest

from proofcheck.report.breaking import rows, width

MIXED = r"""
    % pc: scalar a, 0 < q < 1
    % pc: integer N \ge 1
    % pc: index 1 \le i \le N
    % pc: matrix A, B
    % pc: vector x, y_i, b \in \mathbb{R}^m
    % pc: assume \|A\| \le q, \|y_i\| \le 1
    \[ \|A x\| \le q \|x\| \le \|x\| \le \|A x\| \]
    \[ A B = B A \]
    \[ a + \le 1 \approx 2 \]
    \[ a^2 \ge a \quad \text{if } a \ge 1 \]
    \[ a^2 \ge a \quad \text{if the step is large} \]
    \[ a \ge 2 \implies a \ge 1 \]
    \[ z^2 \ge z \]
    \begin{proof}
    % pc: assume a \ge 3
    \[ a \ge 2 \]
    \end{proof}
    \[ a \ge 2, \qquad \|b\| \ge 0 \]
    % pc: norm any
    \[ \|A^\top\| = \|A\| \]
    % pc: reset
    % pc: scalar x > 1
    % pc: assume x < 0
    \[ x = 5 \]
"""
JUMP = r"""
    % pc: index \ell \ge 1
    % pc: scalar c_h \ge 0, \epsilon > 0
    % pc: matrix S, \tilde{S}
    % pc: vector x_\ell, \tilde{x}_\ell
    % pc: map H_\ell: matrix -> matrix
    % pc: map \sigma: vector -> vector
    % pc: lipschitz \sigma: 1
    % pc: define x_\ell = \sigma(H_\ell(S) x_{\ell-1})
    % pc: define \tilde{x}_\ell = \sigma(H_\ell(\tilde{S}) \tilde{x}_{\ell-1})
    % pc: assume \|x_{\ell-1}\| \le 1, \|H_\ell(\tilde{S})\| \le 1, \|H_\ell(\tilde{S}) - H_\ell(S)\| \le c_h \epsilon
    \[ \|\tilde{x}_\ell - x_\ell\| \le \|\tilde{x}_{\ell-1} - x_{\ell-1}\| + c_h \epsilon \]
"""
HOSTILE = '</script> \\input{secret} 100% a_b """ ^^5cinput $ & # ~ é γ 数\n% pc: reset \\[ 1 = 2 \\]'


def verdicts(steps):
    return [step["verdict"] for step in steps]


@pytest.mark.parametrize("options", [[], ["--fragment"]])
def test_the_output_checks_again_with_the_same_verdicts(cli, write, steps_of, options):
    before = verdicts(steps_of(write("a.tex", MIXED)))
    assert set(before) == {"proved", "refuted", "unknown", "unread", "vacuous"}
    assert cli("latex", "a.tex", "-o", "b.tex", *options).exit_code == 0
    assert verdicts(steps_of("b.tex")) == before


def test_unproved_steps_are_marked_and_counterexamples_typeset(cli, write, pdflatex):
    cli("latex", write("a.tex", MIXED), "-o", "b.tex")
    log, text = pdflatex("b.tex")
    assert "Overfull" not in log
    assert all(words in " ".join(text.split()) for words in ("Line 3 is false", "could not be read", "cannot all hold"))
    assert r"\begin{pmatrix}" in Path("b.tex").read_text()


@pytest.mark.parametrize("preamble", ["", r"\newtheorem{lemma}{Lemma}\newtheorem{theorem}[lemma]{Theorem}"])
def test_a_fragment_fits_a_plain_article(cli, write, pdflatex, preamble):
    cli("latex", write("a.tex", JUMP), "-o", "b.tex", "--fragment", "--expand")
    body = r"\begin{document}\input{b}\end{document}"
    log, text = pdflatex(
        write("paper.tex", rf"\documentclass{{article}}\usepackage{{amsmath,amssymb,amsthm}}{preamble}{body}")
    )
    assert "Overfull" not in log
    assert "Theorem 1" in text


def test_expand_writes_the_lines_that_a_lecturer_would(cli, write, steps_of):
    cli("latex", write("a.tex", JUMP), "-o", "b.tex", "--expand")
    proof = Path("b.tex").read_text().partition(r"\begin{proof}")[2]
    assert proof.index("Lipschitz") < proof.index("add and subtract") < proof.index("triangle")
    again = verdicts(steps_of("b.tex"))
    assert len(again) >= 5
    assert set(again) == {"proved"}


@pytest.mark.parametrize(("tag", "earlier"), [("a", "A x - B y"), ("b", "- B y + A x")])
def test_the_order_of_a_written_sum_does_not_depend_on_earlier_proofs(cli, write, tag, earlier):
    """Equal terms are one object in a process, so each case has names that no other test uses."""

    def renamed(text):
        return re.sub(r"\b[ABxy]\b", rf"\g<0>_{{\\mathrm{{{tag}}}}}", text)

    context = "% pc: matrix A, B\n% pc: vector x, y\n% pc: assume \\|A\\| \\le 1, \\|B\\| \\le 1\n"
    for name, inside in [("earlier.tex", earlier), ("a.tex", "A x - B y")]:
        text = renamed(rf"{context}\[ \|{inside}\| \le \|x\| + \|y\| \]")
        written = cli("latex", write(name, text), "--expand", "--no-cache").stdout
    assert renamed(r"\le \|A\| \, \|x\| + \|B\| \, \|y\|") in written


def test_a_chain_says_where_its_sides_are_defined(cli, write):
    text = cli("latex", write("a.tex", "% pc: scalar a\n" r"\[ \frac{a}{a} = 1 \le 2 \]")).stdout
    assert r"The sides are defined where $a \ne 0$" in text


def test_long_lines_break_and_read_back(cli, write, steps_of, pdflatex):
    terms = [rf"\frac{{{k}}}{{7}} A x_{{{k}}}" for k in range(1, 13)]
    norms = " + ".join(rf"\|{term}\|" for term in terms)
    factors = [rf"(a + {k})" for k in range(1, 13)]
    text = rf"\[ \|{' + '.join(terms)}\| \le {norms} \] \[ {' '.join(factors)} = {' '.join(reversed(factors))} \]"
    cli(
        "latex",
        write("a.tex", f"% pc: matrix A\n% pc: index k\n% pc: vector x_k\n% pc: scalar a\n{text}"),
        "-o",
        "b.tex",
    )
    assert "Overfull" not in pdflatex("b.tex")[0]
    assert verdicts(steps_of("b.tex")) == verdicts(steps_of("a.tex")) == ["proved", "proved"]


def test_rows_break_outside_brackets_first():
    broken = rows(r"\|a + b + c\| + \|d + e + f\| + \|g + h\|", 80)
    assert broken == [r"\|a + b + c\|", r"+ \|d + e + f\|", r"+ \|g + h\|"]
    assert max(map(width, broken)) <= 80


def test_a_users_text_stays_text(cli, write, steps_of, pdflatex):
    write("secret.tex", "LEAKED")
    source = f"from proofcheck import *\np = Proof({HOSTILE!r})\np.lemma('a_b', p.scalar('x_1') ** 2 >= 0)\n"
    cli("latex", write("100%_{a}.py", source), "-o", "b.tex")
    text = pdflatex("b.tex")[1]
    assert "LEAKED" not in text
    assert "</script>" in text
    assert "100%" in text
    assert verdicts(steps_of("b.tex")) == ["proved"]


def test_an_unread_line_stays_text(cli, write, steps_of, pdflatex):
    write("secret.tex", "LEAKED")
    cli(
        "latex",
        write("a.md", r"$$ \csname input\endcsname{secret} ^^5cinput \% \# \le \text{</script>} $$"),
        "-o",
        "b.tex",
    )
    assert "LEAKED" not in pdflatex("b.tex")[1]
    assert verdicts(steps_of("b.tex")) == ["unread"]
