"""Random quantities, sets and lists in each output."""

import json
from pathlib import Path

import pytest

from proofcheck.api.sources import load
from proofcheck.check import DocumentResult, StepResult
from proofcheck.report.latex import as_latex
from proofcheck.report.phrases import provisos, stated
from proofcheck.report.plain import plain

EVERY_DIRECTIVE = r"""
    from proofcheck import *
    p = Proof("Every directive")
    N = p.integer("N", at_least=1)
    i, k = p.index("i", at_least=1, at_most=N), p.index("k")
    a, t = p.scalar("a", "t")
    X, Y = p.scalar("X", "Y", at_least=0, at_most=1, random=True)
    R, g, w = p.scalar("R_i", random=True), *p.vector("g_k", "w_k", random=True)
    x, y = p.vector("x", "y")
    F = p.filtration(r"\mathcal{F}_k")
    C, D, J = p.convex_set("C"), p.set("D_k"), p.set("J", "scalar")
    S, A = p.finite_set(r"\mathcal{S}"), p.finite_set(r"\mathcal{A}")
    (s, z), b = p.element("s", "s'", of=S), p.element("b", of=A)
    f, h, T = p.map("f", "vector -> scalar"), p.map("h", "scalar -> scalar"), p.map("T")
    P, V = p.map("P", f"{S}, {S}, {A} -> scalar"), p.map("V_k", f"{S} -> scalar")
    p.map("G", f"{A}, vector -> vector")
    project = p.projection(r"\Pi", C)
    p.independent(X, Y)
    p.independent(R)
    p.independent(g, F)
    p.measurable(w, F)
    p.define(h(t), t**2 + a)
    p.define(V[k + 1](s), maximum_over(sum_over(P(z, s, b) * V[k](z), z, S), b, A))
    p.assume(C(y), J(a))
    p.assume(D[k](x), forall=x, when=C(x))
    p.assume(f(x) >= t, forall=(x, t), when=(C(x), t <= 0))
    best = p.minimiser("x^*", f(x), x, C, norm(x) <= 1)
    p.claim(f(best) <= f(best) + supremum(norm(project(x) - x), x, C), when=C(best))
    p.claim(probability(union(X >= a, (Y < a, J(X)))) <= 1 + norm(expectation(g[k], given=F[k])))
    p.claim(expectation(f(x), draw=(x, "Q")) <= expectation(f(x), draw=(x, "Q")) + norm(iterate(T, N, relu(y))))
"""
WORDS = [
    "X and Y are independent",
    "the R_{i} are independent",
    r"g_{k} is independent of \mathcal{F}_{k}",
    r"w_{k} is \mathcal{F}_{k}-measurable",
    r"\Pi is the Euclidean projection on C",
    "C is closed, convex and not empty",
    "h(t) = t^{2} + a for all t",
    r"x \in D_{k} for all x \in C",
    r"f(x) \ge t for all x \in C and t with t \le 0",
    r"x^* minimises f(x) over all x \in C with \|x\| \le 1",
]
LISTS = r"""
    % pc: scalar a, b
    \[ |a|, |b| \le |a| + |b| \]
    \[ a, b \le |a| \]
"""


def said(step):
    hypotheses = ("".join(stated(each.statement)) for each in step.context.hypotheses if not each.is_bound)
    random = {name.name for name in step.context.random}
    return str(step.relation), list(map(str, step.conditions)), random, [text.replace("'", "") for text in hypotheses]


def test_the_latex_states_each_hypothesis_and_reads_back(write, pdflatex):
    document = load(write("every.py", EVERY_DIRECTIVE))
    unchecked = DocumentResult(document, tuple(StepResult(step, "unknown", "not tried") for step in document.steps))
    before, after = (list(map(said, each.steps)) for each in (document, load(write("every.tex", as_latex(unchecked)))))
    assert after == before
    assert set(WORDS) <= set(before[0][-1])
    assert r"\max_{b \in \mathcal{A}} \sum_{s' \in \mathcal{S}}" in Path("every.tex").read_text()
    log, text = pdflatex("every.tex")
    assert "Overfull" not in log
    assert "almost surely" in " ".join(text.split())


def test_a_list_is_shown_whole_with_the_item_that_fails(cli, write, steps_of):
    source = write("lists.tex", LISTS)
    assert "the item that fails is b ≤ |a|" in cli("check", source).stdout
    assert "the item that fails is" in cli("report", source).stdout
    cli("latex", source, "-o", "again.tex")
    again = [(step["lhs"], step["verdict"]) for step in steps_of("again.tex")]
    assert again == [("|a|, |b|", "proved"), ("a, b", "refuted")]


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"\mathbb{E}[X \mid \mathcal{F}_{k}]", "𝔼[X | ℱ_k]"),
        (r"\mathbb{P}(\{X \ge t\} \cup \{x \in C\})", "ℙ({X ≥ t} ∪ {x ∈ C})"),
        (r"\sup_{x \in C} \mathbf{1}\{x > 0\}", "sup_{x∈C} 𝟏{x > 0}"),
        (r"\sqrt[n + 1]{a b}", "(a b)^(1/(n + 1))"),
    ],
)
def test_a_terminal_gets_no_latex(latex, text):
    assert plain(latex) == text


def test_each_output_has_the_table_of_outcomes(cli, write, pdflatex):
    source = write("mean.tex", "% pc: random scalar X\n" r"\[ X^2 \le \mathbb{E}[X^2] \]")
    (step,) = json.loads(cli("check", source, "--format", "json").stdout)["steps"]
    (table,) = step["counterexample"]["outcomes"]
    rows = list(zip(table["probabilities"], table["values"]["X"], strict=True))
    assert rows[table["failing"]][1] == step["counterexample"]["lhs"]
    lines = [tuple(line.split()) for line in cli("check", source).stdout.splitlines()]
    start = lines.index(("probability", "X"))
    assert lines[start + 1 : start + 1 + len(rows)] == rows
    assert cli("report", source).stdout.count("<tr") == 1 + len(rows)
    cli("latex", source, "-o", "again.tex")
    assert f"those of row {table['failing'] + 1}" in " ".join(pdflatex("again.tex")[1].split())


def test_that_terms_exist_is_said_once():
    finite = [rf"\sup_{{x}} {name}(x) \text{{ is {word}}}" for name in "fgh" for word in ("finite", "attained")]
    assert list(map("".join, provisos([*finite[:2], r"a \ne 0"]))) == [r"a \ne 0", r"\sup_{x} f(x) exists"]
    assert list(map("".join, provisos(finite))) == [r"\sup_{x} f(x) and 2 more such terms exist"]


def test_a_reason_beside_one_line_does_not_hide_that_another_is_false(cli, write):
    chain = r"\[ \mathbb{P}(X + Y \ge 2) \le \mathbb{P}(\{X \ge 1\} \cup \{Y \ge 1\}) \le \mathbb{P}(X \ge 1) \]"
    cli("latex", write("a.tex", f"% pc: random scalar X, Y\n{chain}"), "-o", "b.tex", "--instances", "20")
    first, second = load("b.tex").steps
    assert r"\footnotesize by " in Path("b.tex").read_text()
    assert (first.doubt, second.doubt) == ("", "")
