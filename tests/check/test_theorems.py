import json

import pytest

from proofcheck.read import read_text

CONTEXT = "% pc: vector x, y\n% pc: assume \\|y\\| \\le 1\n"
BOUND = r"\|x + y\| \le \|x\| + 1"
# The statement takes a stronger one to carry the induction.
HARD = r"""
    % pc: index k
    % pc: scalar a_k, b_k
    % pc: assume a_0 = 1, b_0 = 0, a_{k+1} = b_k, b_{k+1} = a_k
    \begin{lemma}
    \[ a_k b_k + a_k \le 1 \]
    \end{lemma}
    \begin{proof}
    \[ a_k + b_k = 1 \]
    \end{proof}
"""
PIECES = {
    "(": r"\begin{theorem}\label{last}",
    ")": r"\end{theorem}",
    "[": r"\begin{proof}",
    "]": r"\end{proof}",
    "<": r"\begin{proof}[Proof of Theorem~\ref{last}]",
    "!": r"\begin{proof}[Proof of Theorem~\ref{other}]",
    ".": r"\[ 1 \le 2 \]",
}


@pytest.mark.parametrize(
    ("layout", "order"),
    [
        (".(..)[..].", [0, 3, 4, 1, 2, 5]),
        ("(.)(.)[.]", [0, 2, 1]),
        ("(.)[.][.]", [1, 0, 2]),
        ("(.).[.]", [0, 1, 2]),
        ("(.[.]).", [1, 0, 2]),
        ("(.)[.(.)[.].]", [1, 3, 2, 4, 0]),
        ("(.)[(.)][.]", [1, 0, 2]),
        ("(.)<.]", [1, 0]),
        ("(.)!.]", [0, 1]),
        ("(.)[.", [1, 0]),
        ("].)(.", [0, 1]),
    ],
)
def test_a_theorem_is_checked_after_its_proof(layout, order):
    assert list(read_text("\n".join(PIECES[mark] for mark in layout)).order) == order


@pytest.mark.parametrize(
    ("file", "opening", "between", "closing"),
    [
        ("a.tex", r"\newtheorem{main}{Main Theorem}\begin{main}", r"\end{main}\begin{proof}", r"\end{proof}"),
        ("a.md", r"\begin{lemma}", r"\end{lemma} \begin{proof}", r"\end{proof}"),
        ("a.md", ":::{prf:lemma}", ":::\n\n:::{prf:proof}", ":::"),
        ("a.qmd", "::: {#thm-bound}", ":::\n\n::: {.proof}", ":::"),
    ],
)
def test_every_format_has_theorems(file, opening, between, closing):
    text = "\n\n".join([opening, r"$$ 1 \le 2 $$", between, r"$$ 2 \le 3 $$", closing])
    assert list(read_text(text, file=file).order) == [1, 0]


def cited(step):
    return [use for use in step["uses"] if use.startswith(("the step at", "lemma"))]


def test_a_statement_rests_on_its_proof_and_keeps_its_place(write, steps_of):
    write("a.tex", HARD)
    searched = steps_of("--instances", "10", "a.tex")
    assert [(step["line"], step["verdict"]) for step in searched] == [(line, "proved") for line in (5, 8)]
    assert cited(searched[0])
    assert not any("a.tex:5" in use for step in searched for use in step["uses"])
    assert steps_of("--instances", "10", "a.tex") == searched


def test_the_written_derivation_is_proved_again(write, cli):
    assert cli("latex", "--instances", "10", write("a.tex", HARD), "-o", "b.tex").exit_code == 0
    assert cli("check", "--instances", "10", "--strict", "b.tex").exit_code == 0


def test_a_long_proof_does_not_hide_the_step_above_that_the_statement_needs(write, steps_of):
    context, _, rest = HARD.partition(r"\begin{lemma}")
    filler = " ".join(rf"\[ a_k \le a_k^2 + {gap} \]" for gap in range(1, 12))
    text = context + r"\[ a_k + b_k = 1 \] \begin{lemma}" + rest.replace(r"\[ a_k + b_k = 1 \]", filler)
    assert {step["verdict"] for step in steps_of("--instances", "10", write("a.tex", text))} == {"proved"}


def applying(first, second):
    statement = f"% pc: lemma bound\n\\[ {BOUND} \\]\n"
    use = "% pc: apply bound: x = 2 x\n\\[ \\|2 x + y\\| \\le \\|2 x\\| + 1 \\]\n"
    return f"{CONTEXT}\\begin{{{first}}}\n{statement}\\end{{{first}}}\n\\begin{{{second}}}\n{use}\\end{{{second}}}\n"


def test_a_proof_does_not_use_its_theorem_even_from_the_cache(write, cli, steps_of):
    assert cited(steps_of(write("a.tex", applying("lemma", "remark")))[1]) == ["lemma bound"]
    report = json.loads(cli("check", "--format", "json", write("a.tex", applying("lemma", "proof"))).stdout)
    assert [(step["verdict"], cited(step)) for step in report["steps"]] == [("proved", [])] * 2
    assert report["notes"] == ["a.tex:8:7: bound is what this proof proves, so it was not applied"]


def test_a_hypothesis_of_the_proof_does_not_reach_the_theorem(write, steps_of):
    text = rf"""
        % pc: vector x, y
        \begin{{theorem}} \[ {BOUND} \] \end{{theorem}}
        \begin{{proof}}
        % pc: assume \|y\| \le 1
        \[ {BOUND} \]
        \end{{proof}}
    """
    for _ in ("searched", "cached"):
        assert [step["verdict"] for step in steps_of(write("a.tex", text))] == ["refuted", "proved"]


@pytest.mark.parametrize(
    ("display", "directive"),
    [
        (r"\[ h := 2 x \]", "define h = 2 x"),
        (r"\[ 2 x =: h \]", "define h = 2 x"),
        (r"\[ h := \operatorname{softmax}(x) \]", r"define h = \mathrm{softmax}(x)"),
        (r"\begin{definition} \[ h = -x \] \end{definition}", "define h = -x"),
        (r"\newtheorem{prop}{Assumption} \begin{prop} \[ a \le 1 \] \end{prop}", r"assume a \le 1"),
        (r"\begin{assumption} \[ \mathbb{E}[a] \le 1 \] \end{assumption}", r"assume \mathbb{E} [a] \le 1"),
    ],
)
def test_a_defining_display_is_unknown_until_its_directive_is_added(write, steps_of, display, directive):
    context = "% pc: vector x, h\n% pc: scalar a\n"
    (step,) = steps_of("--instances", "10", write("a.tex", context + display))
    assert step["verdict"] == "unknown"
    assert f"`{directive}`" in step["reason"]
    (step,) = steps_of("--instances", "10", write("a.tex", f"{context}% pc: {directive}\n{display}"))
    assert step["verdict"] == "proved"
