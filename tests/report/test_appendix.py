"""What makes the LaTeX read as an author's: citations, inductions, and the author's sentences."""

import re
from pathlib import Path

import pytest

from proofcheck import Proof, ProofcheckError
from proofcheck.report.latex import sentences
from proofcheck.report.latex.typesetting import prose

FEW = ("--instances", "5", "--jobs", "1")
LIBRARY = """
    from proofcheck import Proof
    proof = Proof("Small facts")
    a, b, z = proof.scalar("a", "b", "z")
    proof.assume(a >= 1, z >= 7)
    proof.lemma("spare", z**2 >= 49)
    proof.chain(a**3, ">=", a**2, ">=", a)
    cube = proof.lemma("cube", a**3 + b**2 >= a)
    false = proof.lemma("false", a**2 <= a)
"""
USER = """
    import library
    from proofcheck import Proof
    proof = Proof("A use")
    proof.text("OPENING")
    c, d = proof.scalar("c", "d")
    with proof.assumption("Large"):
        proof.assume(c >= 2, d >= 3)
    proof.text("BEFORE")
    lemma = library.{lemma}.where({{library.a: c, library.b: d}})
    proof.lemma("main", {claim}, by=lemma, title="TITLE", because="BECAUSE")
    proof.text("AFTER")
"""


def printed(text):
    return " ".join(re.sub(r"(?m)^\s*%.*$", "", text).split())


@pytest.fixture
def written(cli, write):
    def written(*options, lemma="cube", claim="c**3 + d**2 >= c"):
        write("library.py", LIBRARY)
        done = cli("latex", write("user.py", USER.format(lemma=lemma, claim=claim)), "-o", "b.tex", *FEW, *options)
        assert done.exit_code == 0, done.output
        return Path("b.tex").read_text()

    return written


def test_an_imported_lemma_is_cited_with_only_what_it_needs(written, steps_of, write):
    text = written()
    cited, _, own = printed(text).partition("The main result")
    assert r"cube, from ``Small facts''" in cited
    assert r"Suppose that $a \ge 1$." in cited
    assert r"\begin{proof}" not in cited
    assert "49" not in text
    assert r"Apply Lemma~\ref{user:1} with $a := c$ and $b := d$" in own
    assert {step["verdict"] for step in steps_of("b.tex", *FEW)} == {"proved"}
    # The citation is not taken on trust.
    write("c.tex", text.replace(r"% pc: assume a \ge 1", ""))
    assert "refuted" in {step["verdict"] for step in steps_of("c.tex", *FEW)}


def test_an_imported_lemma_is_proved_on_request(written, steps_of):
    text = printed(written("--prove-imports"))
    assert r"\begin{proof}" in text.partition("The main result")[0]
    assert "49" not in text
    assert {step["verdict"] for step in steps_of("b.tex", *FEW)} == {"proved"}


def test_a_false_import_is_not_cited_as_a_result(written):
    text = printed(written(lemma="false", claim="c**2 <= c"))
    assert text.count("This is false") == 2
    assert r"\begin{lemma}" not in text


def test_the_authors_sentences_stand_where_they_were_written(written):
    text = printed(written())
    marks = ["OPENING", "Results that we cite", r"\emph{Large:} $c \ge 2$ and $d \ge 3$", "BEFORE", "[{TITLE}]"]
    places = [text.index(mark) for mark in (*marks, r"\begin{proof} BECAUSE", r"\end{proof} AFTER")]
    assert places == sorted(places)


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (r"Let $\|x_k\| \leq \frac{1}{2}$.", r"Let $\|x_k\| \leq \frac{1}{2}$."),
        ("$5 or $6, 10%", r"\$5 or \$6, 10\%"),
    ],
)
def test_mathematics_in_a_sentence_is_typeset(words, expected):
    assert prose(sentences.sentence(words)) == expected


def test_a_sentence_cannot_break_the_document_or_add_a_step(cli, write, steps_of, pdflatex):
    write("secret.tex", "LEAKED")
    words = r"\input{secret} $\input{secret}$ $x_a_b$ $\frac{1}$ $\left( x$ $a}$ $a & b$ $$1 = 2$$ \[ 1 = 2 \] $a % b$"
    words += "\n\n% pc: claim 1 = 2\n" + r"] $a \\ b$ $#1$ $^^5cinput$ \end{proof}"
    source = f"""
        from proofcheck import Proof
        p, words = Proof(), {words!r}
        p.text(words)
        a = p.scalar("a")
        with p.assumption(words):
            p.assume(a >= 1)
        p.claim(a >= 0, title=words, because=words)
    """
    cli("latex", write("a.py", source), "-o", "b.tex", *FEW)
    assert "LEAKED" not in pdflatex("b.tex")[1]
    assert [step["verdict"] for step in steps_of("b.tex", *FEW)] == ["proved"]


def test_words_that_are_no_string_are_refused():
    proof = Proof()
    a = proof.scalar("a")
    for call in (lambda: proof.text(a), lambda: proof.claim(a <= a, title=1), lambda: proof.claim(a <= a, because=a)):
        with pytest.raises(ProofcheckError, match="is a string"):
            call()


def test_the_induction_over_layers_has_the_authors_chain_as_its_step(root):
    """tests/derivations holds this file to what the writer gives."""
    theorem = printed((root / "derivations/layer_inheritance.tex").read_text()).partition(r"\begin{theorem}")[2]
    assert r"Under \textup{(H1)--(H4)}, for every $L \ge 1$," in theorem
    base, _, step = theorem.partition("Inductive step.")
    assert r"$\|\tilde{x}_{0} - x_{0}\| \le 0$" in base
    marks = [r"\le (\ell - 1) c_h \epsilon$", "Lipschitz bound", "triangle inequality", "induction hypothesis"]
    places = [step.index(mark) for mark in (*marks, r"&= \ell c_h \epsilon.")]
    assert places == sorted(places)


def test_the_cases_of_an_induction_are_simplified_and_checked_again(cli, write, steps_of):
    source = r"""
        % pc: index k \ge 1
        % pc: integer L \ge 0
        % pc: scalar \beta \ge 0
        % pc: vector x_k, b_k
        % pc: define x_k = x_{k-1} + b_k
        % pc: assume \|x_0\| \le 1, \|b_k\| \le \beta
        \[ \|x_L\| \le 1 + L \beta \]
    """
    cli("latex", write("a.tex", source), "-o", "b.tex", "--expand", *FEW)
    text = Path("b.tex").read_text()
    assert r"we need $\|x_{0}\| \le 1$" in printed(text)
    assert r"suppose that $\|x_{L - 1}\| \le 1 + (L - 1) \beta$" in printed(text)
    assert "proof: by induction on L" in cli("check", "--verbose", "a.tex", *FEW).stdout
    steps = steps_of("b.tex", *FEW)
    assert len(steps) >= 3
    assert all(step["verdict"] == "proved" and step["lhs"] != step["rhs"] for step in steps)


def test_an_aside_has_its_conditions_to_itself(write, steps_of, cli):
    source = "% pc: scalar a\n% pc: aside a \\ge 2\n{}\\[ a^2 \\ge 4 \\]\n\\[ a^2 \\ge 4 \\]"
    assert [step["verdict"] for step in steps_of(write("a.tex", source.format("")), *FEW)] == ["proved", "refuted"]
    assert "cannot be the lemma" in cli("check", write("b.tex", source.format("% pc: lemma big\n"))).output
    assert "no step follows" in cli("check", write("c.tex", "\\[ 1 = 1 \\]\n% pc: aside")).output


def test_a_sum_loses_its_last_term_and_the_step_cites_the_authors_lemma(root):
    text = printed((root / "derivations/stochastic_gradient_descent.tex").read_text())
    step = text.partition("Inductive step.")[2].partition(r"\end{proof}")[0]
    reasons = re.findall(r"\\footnotesize ([\w ]+)", step)
    assert reasons == ["splitting the range", "induction hypothesis", "by Lemma"]


def test_a_chain_and_its_named_conclusion_are_one_result(cli, write):
    source = r"""
        % pc: vector x, y, z
        \[ \|x + y + z\| \le \|x + y\| + \|z\| \le \|x\| + \|y\| + \|z\| \]
        % pc: lemma three
        \[ \|x + y + z\| \le \|x\| + \|y\| + \|z\| \]
    """
    text = printed(cli("latex", write("a.tex", source), "--expand", *FEW).stdout)
    assert text.count(r"\begin{proof}") == 1
    assert "The claim follows from the display above." in text


def test_a_hypothesis_that_has_ended_is_not_added_to(cli, write):
    source = """
        from proofcheck import Proof
        p = Proof()
        a = p.scalar("a")
        for hypothesis in (a >= 2, a <= -2):
            with p.scope():
                p.assume(hypothesis)
                p.claim(a**2 >= 4)
    """
    text = printed(cli("latex", write("a.py", source), *FEW).stdout)
    assert r"Under \textup{(H2)}," in text.partition("In place of (H1), we use this hypothesis:")[2]


def test_maps_and_sets_keep_their_shapes(cli, write, steps_of):
    source = r"""
        % pc: vector x \in \mathbb{R}^d
        % pc: matrix W \in \mathbb{R}^{m \times d}
        % pc: map f: \mathbb{R}^{m \times d}, \mathbb{R}^d -> \mathbb{R}^m
        % pc: set C: \mathbb{R}^d
        % pc: assume x \in C, f(W, x) = W x
        \[ \|f(W, x)\| \le \|W\| \|x\| \]
    """
    cli("latex", write("a.tex", source), "-o", "b.tex", *FEW)
    text = printed(Path("b.tex").read_text())
    assert r"a map from $\mathbb{R}^{m \times d}$ and $\mathbb{R}^{d}$ to $\mathbb{R}^{m}$" in text
    assert [step["verdict"] for step in steps_of("b.tex", *FEW)] == ["proved"]


def test_a_statement_keeps_the_steps_of_a_proof_that_has_its_own_directives(cli, write, steps_of):
    source = r"""
        % pc: scalar a, b
        \begin{proof}
        % pc: define h = a + 1
        % pc: assume b \ge a
        \[ h \ge a, \qquad b \ge a \]
        \end{proof}
        \[ b \ge a \]
    """
    cli("latex", write("a.tex", source), "-o", "b.tex", *FEW)
    assert re.findall(r"% pc: (\w*scope|reset)", Path("b.tex").read_text()) == ["scope", "endscope"]
    assert [step["verdict"] for step in steps_of("b.tex", *FEW)] == ["proved", "proved", "refuted"]


@pytest.mark.parametrize("opening", ["", "\\begin{proof}\n% pc: scope\n\\end{proof}", "% pc: scope\n\\begin{proof}"])
def test_a_scope_ends_where_it_began(cli, write, opening):
    assert "no `scope` is open" in cli("check", write("a.tex", f"{opening}\n% pc: endscope\n\\[ 1 = 1 \\]")).output
