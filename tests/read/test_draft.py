"""`init` on documents with prose: what it drafts, and what `check` says once the draft is pasted."""

import pytest

DESCENT = r"""Let $f : \mathbb{R}^n \to \mathbb{R}$ be $L$-smooth. The method has the update rule
\[ x_{k+1} = x_k - \eta \nabla f(x_k). \]
\begin{lemma} If $0 < \eta \le 1/L$, then
\[ L \eta^2 \le \eta . \]
\end{lemma}
\begin{proof} We have
\[ f(x_{k+1}) \le f(x_k) + \langle \nabla f(x_k), x_{k+1} - x_k \rangle + \frac{L}{2} \|x_{k+1} - x_k\|^2 . \]
\end{proof}
\begin{lemma} For any step size,
\[ L \eta^2 \le \eta . \]
\end{lemma}
Now let
\[ x_{k+1} = \tfrac12 x_k . \]
Then
\[ 2 x_{k+1} = x_k . \]
"""


@pytest.fixture
def drafted(cli, write):
    def drafted(text, file="d.tex"):
        done = cli("init", "--bare", write(file, text))
        assert done.exit_code == 0, done.stderr
        return [line.partition("  #")[0] for line in done.stdout.splitlines()]

    return drafted


@pytest.fixture
def pasted(cli, write, steps_of):
    """The verdicts, with the draft at the top of the file."""

    def pasted(text, file="d.tex", *, without=None):
        lines = cli("init", write(file, text)).stdout.splitlines(keepends=True)
        draft = "".join(line for line in lines if without is None or without not in line)
        steps = steps_of("--instances", "10", write(file, draft + "\n" + text))
        return [step["verdict"] for step in steps]

    return pasted


@pytest.mark.parametrize("file", ["d.tex", "d.md"])
def test_one_paste_keeps_each_hypothesis_in_its_scope(pasted, file):
    assert pasted(DESCENT, file) == ["proved", "proved", "unknown", "proved"]


def test_a_step_is_refuted_only_once_the_mark_is_deleted(pasted):
    assert pasted(DESCENT, without="pc: draft") == ["proved", "proved", "refuted", "proved"]


def test_the_bare_form_works_as_a_context(cli, write, steps_of):
    context = write("d.pc", cli("init", "--bare", write("d.tex", DESCENT)).stdout)
    steps = steps_of("--instances", "10", "--context", context, "d.tex")
    assert [step["verdict"] for step in steps] == ["proved", "proved", "unknown", "proved"]
    assert "delete `draft` at d.pc:1" in steps[2]["reason"]


def test_each_line_says_where_it_comes_from(cli, write):
    lines = cli("init", write("d.tex", DESCENT)).stdout.splitlines()
    assert "% pc: smooth f: L  % line 1" in lines
    assert r"% pc: displays 2-3 of 6: assume \eta \le 1 / L  % line 3" in lines
    assert r"% pc: scalar \eta  % from the use on line 2" in lines
    assert "% pc: assume L > 0  % line 1" in lines


def test_a_sign_that_the_text_leaves_out_is_marked_as_a_guess(cli, write):
    text = r"Assume $\|A\| \le B$ and $\|x\| \le \epsilon$. So \[ \eta \|A x\| \le \eta B \epsilon. \]"
    assert r"% pc: assume \eta \ge 0  % a guess: the text does not say so" in cli("init", write("g.tex", text)).stdout


def test_a_pasted_draft_needs_nothing_more_and_can_be_reviewed(cli, write):
    write("d.tex", cli("init", write("d.tex", DESCENT)).stdout + DESCENT)
    assert cli("init", "d.tex").stdout == ""
    assert cli("review", "--jobs", "1", "d.tex").exit_code != 2


def test_shapes_carry_over_to_the_names_that_the_text_gives_none(drafted):
    lines = drafted(r"""Let $x \in \mathbb{R}^d$ and $W \in \mathbb{R}^{m \times d}$. Then
        \[ \|g(W x) - g(W' x)\| \le \|W x - b\| . \]""")
    assert r"matrix W' \in \mathbb{R}^{m \times d}" in lines
    assert r"vector b \in \mathbb{R}^{m}" in lines
    assert r"map g: vector \in \mathbb{R}^{m} -> vector \in \mathbb{R}^{m}" in lines


def test_a_name_takes_its_new_shape_where_the_text_gives_it(pasted):
    text = r"""Let $a, b \in \mathbb{R}$. Then \[ \|a b\| = |a| |b| . \]
        Now let $a, b \in \mathbb{R}^n$. Then \[ |\langle a, b \rangle| = \|a\| \|b\| . \]"""
    assert pasted(text) == ["proved", "unknown"]


def test_a_displayed_assumption_is_given(drafted, pasted):
    text = r"""Let $x \in \mathbb{R}^n$.
        \begin{assumption} \[ \|x\| \le 1 \] \end{assumption}
        Then \[ \|2 x\| \le 2 . \]"""
    assert "displays 1-2 of 2: given" in drafted(text)
    assert pasted(text) == ["proved"]


@pytest.mark.parametrize(
    "text",
    [
        r"First, $a \le 1$, because \[ a \le 1 . \]",
        r"Suppose that $u_k \le 1$. Then \[ u_{k+1} \le 1 . \]",
        r"If $n = 1$, the claim is plain. In general we get \[ n^2 = n . \]",
        r"Set $x = x - g$. Then \[ g = 0 . \]",
        r"Let $\alpha \in \mathbb{R}$ and $x \in \mathbb{R}^n$. Then \[ \|\alpha x\| \le \alpha \|x\| . \]",
        r"If $a > 1$, stop. If $a > 0$, then \[ a^2 \ge a . \]",
        r"Combining this with the above, \[ a b \le 1 . \] Hence \[ 2 a b \le 2 . \]",
        r"""\begin{lemma} Under the assumptions, let $a$ be real, with \[ a^2 \le a . \] \end{lemma}
            \begin{proof} Clear. \end{proof} Hence \[ a^2 - a \le 0 . \]""",
        r"""\begin{lemma} Let $f : \mathbb{R} \to \mathbb{R}$. Then $f$ is convex. \end{lemma}
            \begin{proof} We have \[ f(b) \ge f(a) + \nabla f(a) (b - a) . \] \end{proof}""",
    ],
)
def test_what_the_text_does_not_lay_down_proves_nothing(pasted, text):
    assert set(pasted(text)) == {"unknown"}


def test_a_hypothesis_ends_where_a_later_one_contradicts_it(pasted):
    assert pasted(r"Let $a > 0$. Then \[ |a| = a . \] Now suppose $a < 0$. Then \[ |a| = -a . \]") == ["proved"] * 2


def test_a_fixed_point_is_assumed(pasted):
    text = r"""Let $T$ be $q$-Lipschitz, and let $v^* = T(v^*)$. Then \[ \|T(v) - v^*\| \le q \|v - v^*\| . \]"""
    assert pasted(text) == ["proved"]


def test_a_definition_holds_for_other_parameters_too(pasted):
    text = r"""With $p = (a, b)$ and $p' = (a', b')$, define \[ h_p(x) = a x + b^2 . \]
        Then \[ h_p(x) - h_{p'}(x) = (a - a') x + b^2 - b'^2 . \]"""
    assert pasted(text) == ["proved"]


def test_a_map_with_several_forms_stays_opaque(pasted):
    assert pasted(r"Clearly \[ 2 p(x) = p(x) + p(x) \] and so \[ p(x | z) + 0 = p(x | z) . \]") == ["proved"] * 2


def test_what_is_left_out_is_named(cli, write):
    done = cli("init", write("d.tex", r"Suppose that $u_k \le 1$. Then \[ u_{k+1} \le \phi(u_k) . \]"))
    assert r"line 1: left out `assume u_k \le 1`: it may be a hypothesis of induction." in done.stderr


def test_a_document_with_directives_gets_only_declarations(drafted):
    assert drafted("% pc: scalar a\nLet $b > 0$. Then \\[ a \\le a + b . \\]") == ["draft", "scalar b"]


THREE = "% pc: scalar a\n\\[ a \\ge 1 \\] so \\[ a \\ge 0 \\] so \\[ a > 0 \\]\n"


@pytest.mark.parametrize(
    ("directive", "verdicts"),
    [
        (r"displays 1, 3 of 3: assume a \ge 1", ["proved", "refuted", "proved"]),
        ("displays 1-2 of 3: given", ["proved", "refuted"]),
        ("displays 1-2 of 3: skip  % why", ["refuted"]),
    ],
)
def test_a_directive_with_a_range_acts_there_alone(write, steps_of, directive, verdicts):
    steps = steps_of("--instances", "10", write("d.tex", f"% pc: {directive}\n{THREE}"))
    assert [step["verdict"] for step in steps] == verdicts


@pytest.mark.parametrize(
    ("directive", "cause"),
    [
        ("displays 1 of 2: skip", "counts 2 displays, and the document has 3"),
        ("displays 2-4 of 3: skip", "no range of displays"),
        ("displays 1: skip", "write a range as in"),
        ("displays 1 of 3: reset", "takes no range"),
        ("displays 1 of 3: given a", "stands alone"),
        ("displays 1 of 3: asume a > 0", "did you mean `assume`"),
        ("draft a", "stands alone"),
    ],
)
def test_a_wrong_range_is_refused(cli, write, directive, cause):
    done = cli("check", write("d.tex", f"% pc: {directive}\n{THREE}"))
    assert done.exit_code == 2
    assert cause in done.stderr


def test_a_draft_that_is_pasted_into_a_proof_still_refutes_nothing(write, steps_of):
    draft = "% pc: draft\n% pc: displays 1-2 of 2: assume a > 0\n"
    text = f"\\begin{{proof}}\n{draft}\\[ a \\ge 0 \\] \\end{{proof}} Also \\[ a > 1 \\]"
    assert [step["verdict"] for step in steps_of("--instances", "10", write("d.tex", text))] == ["proved", "unknown"]


def test_a_chapter_keeps_its_ranges_under_its_root(write, steps_of):
    write("one.tex", f"% pc: displays 1-3 of 3: assume a \\ge 1\n{THREE}")
    root = write("main.tex", r"\documentclass{book}\begin{document} \[ 1 < 2 \] \input{one} \end{document}")
    assert [step["verdict"] for step in steps_of("--instances", "10", root)] == ["proved"] * 4
