"""A document with no directives, as a referee would read it."""

import json

import pytest

from proofcheck.read import read_paper
from proofcheck.review import review_paper


def case(text, kinds, name="paper.tex"):
    return pytest.param(text, kinds.split(), name, id=" ".join(text.split())[:70])


@pytest.mark.parametrize(
    ("text", "kinds", "name"),
    [
        # hypotheses from the text
        case(r"Suppose $\|A\| \le 1$ and $\|x\| \le R$. Then \[ \|A x\| \le R. \]", "proved"),
        case(r"Let $q \in (0, 1]$. Hence \[ q^2 \le q. \]", "proved"),
        case(r"Assume $a, b > 0$. So \[ \frac{a}{a + b} < 1. \]", "proved"),
        case(r"Let $f$ be convex. So \[ f(y) \ge f(x) + \langle \nabla f(x), y - x \rangle. \]", "proved"),
        case(r"The map $T$ is $c$-Lipschitz. Thus \[ \|T(x) - T(y)\| \le c \|x - y\|. \]", "proved"),
        case("Suppose $a \\le 1$ and $b \\le a$. Then\n\n$$\nb \\le 1\n$$\n", "proved", "paper.md"),
        case(r"So \[ \|x - y\|^2 = (x - y)'(x - y) = x'x - 2 x'y + y'y. \]", "proved proved"),
        # and what is not one
        case(r"We do not assume $a \le 1$. Hence \[ a \le 2. \]", "open"),
        case(r"We want to show that $a \le 1$. Hence \[ a \le 2. \]", "open"),
        case("If $a \\le 1$, it is easy.\n\nIn general we have \\[ a \\le 2. \\]", "open"),
        case(r"$f$ is not convex. So \[ f(y) \ge f(x) + \langle \nabla f(x), y - x \rangle. \]", "conditional"),
        case(r"\begin{proof} Let $a \le 1$. \end{proof} Hence \[ a \le 2. \]", "open"),
        case(r"Let $c = a + 1$, so $c \le 5$. Now let $c = b^2$. Hence \[ c + 1 \le 6. \]", "open"),
        case(r"Let $a \ge 1$ and $a \le 0$. Hence \[ a + b \le 7. \]", "open"),
        # definitions
        case(r"Define \[ g(t) = t^2 + 1. \] Then \[ g(a + b) \ge 1. \]", "stated proved"),
        case(r"Set \[ x_{k+1} = x_k - h_k. \] So \[ \|x_{j+1} - x_j\| = \|h_j\|. \]", "stated proved"),
        case(r"So \[ |a + b| \le \underbrace{|a|}_{T_1} + |b|. \] Also \[ T_1 \ge a. \]", "proved proved"),
        # special functions and ellipses
        case(r"So \[ \cos 2\theta = 1 - 2 \sin^2 \theta. \]", "proved"),
        case(r"So \[ \cos(a + b) = \cos a \cos b + \sin a \sin b. \]", "suspect"),
        case(r"A turn is $2\pi$. So \[ \sin(\pi - t) = \sin t. \]", "proved"),
        case(r"Its weight is $2\pi(s)$. So \[ 3 \le \pi. \]", "open"),
        case(r"It decays as $e^{-t}$. So \[ \log(e^2) = 2. \]", "proved"),
        case(r"Let $e = u - v$, and let it decay as $e^{-t}$. So \[ e^2 = u^2 - 2 u v + v^2. \]", "proved"),
        case(r"So \[ \binom{n}{k} + \binom{n}{k+1} = \binom{n+1}{k+1}. \]", "proved"),
        case(r"Let $n \ge 1$. Then \[ (1 - q)(1 + q + \dots + q^{n-1}) = 1 - q^n. \]", "proved"),
        case(r"So \[ |a_1 + \dots + a_n| \le |a_1| + \dots + |a_n|. \]", "proved"),
        # expectations and sums over sets
        case(r"So \[ \mathbb{E}[(X - a)^2] = \mathbb{E}[X^2] - 2 a \mathbb{E}[X] + a^2. \]", "proved"),
        case(r"So \[ \mathrm{Var}(X) = \mathbb{E}[X^2] - \mathbb{E}[X]^2. \]", "proved"),
        case(r"So \[ \sum_{s \in S} (2 u(s) + v(s)) = 2 \sum_{s \in S} u(s) + \sum_{s \in S} v(s). \]", "proved"),
        case(r"So \[ \sum_{t=1}^T a_t - a_{t+1} = a_1 - a_{T+1}. \]", "proved"),
        case(r"So \[ \sup_{x \in C} (f(x) + g(x)) \le \sup_{x \in C} f(x) + \sup_{x \in C} g(x). \]", "proved"),
        case(r"So \[ |\max_a Q(s, a) - \max_a R(s, a)| \le \max_a |Q(s, a) - R(s, a)|. \]", "proved"),
        # the usual notation
        case(r"So \[ \sum_{j=1}^n r_j = r_i + \sum_{j=1, j \ne i}^n r_j. \]", "proved"),
        case(r"So \[ 31 = (11111)_2 = 2^4 (1.1111)_2. \]", "proved proved"),
        case(r"So \[ \sum_{t=0}^T (\|x^{(t)}\| - \|x^{(t+1)}\|) = \|x^{(0)}\| - \|x^{(T+1)}\|. \]", "proved"),
        case(r"So \[ \norm{x + y}^2 = \norm{x}^2 + 2 \inner{x}{y} + \norm{y}^2. \]", "proved"),
        case(r"So \[ x^\top K^* K x = \|K x\|^2. \]", "proved"),
        case(
            r"Let $A$ be symmetric. So \[ \|x + y\|_A^2 = \|x\|_A^2 + 2 \langle x, y \rangle_A + \|y\|_A^2. \]",
            "proved",
        ),
        case(r"So \[ 2 (a + b) + O(h^2) = 2 a + 2 b + O(h^2). \]", "proved"),
        case(r"Let $a_1, \dots, a_n \ge 0$. So \[ \sum_{i=1}^n a_i \ge 0. \]", "proved"),
        case(r"With step size $\eta$, \[ \eta \|x + y\| \le \eta \|x\| + \eta \|y\|. \]", "proved"),
        case(r"Let $y_{n+1} = 2 y_n$ and $E_n = y_n^2$. So \[ E_{n+1} - 4 E_n = 0. \]", "proved"),
        case(r"So \[ 2 a \le b \iff a \le b / 2 \iff a - b / 2 \ge 0. \]", "stated proved suspect"),
        # slips
        case(r"So \[ \cos(a + b) = \cos a \cos b + \sin a \sin b. \]", "suspect"),
        case(r"So \[ (a + b)^2 = a^2 + 3 a b + 2 b^2 + a = a^2 + 2 a b + b^2. \]", "suspect suspect"),
        case(r"So \[ 1.3 (1 + a) + 1.2 (1 + b) = 2.7 + 1.3 a + 1.2 b. \]", "suspect"),
        case(r"Recall the identity \[ A^{-1} - B^{-1} = A^{-1} (A - B) B^{-1}. \]", "suspect"),
        case(r"So \[ \|x - y\|^2 = \|x\|^2 + 2 \langle x, y \rangle + \|y\|^2. \]", "suspect"),
        case(r"So \[ \|x + y\| \ge \|x\| + \|y\|. \]", "suspect"),
        case(r"So \[ \sum_{t=1}^T (a_t - a_{t+1}) = a_1 - a_T. \]", "suspect"),
        case(r"So \[ \frac{1}{2} + \frac{1}{3} = \frac{2}{5}. \]", "suspect"),
        case(r"So \[ 2 (a + b \le 3 a. \]", "suspect"),
        # a counterexample alone is no slip
        case(r"So \[ \frac{1}{3} = 0.33. \]", "open"),
        case(r"So \[ \Pr(X > t) \le e^{-t^2}. \]", "open"),
        case(r"So \[ a \lesssim b. \]", "open"),
    ],
)
def test_findings(review, text, kinds, name):
    assert [finding.kind for finding in review(text, name)] == kinds


@pytest.mark.parametrize(
    "claim",
    [
        r"\mathbb{E}[X Y] = \mathbb{E}[X] \mathbb{E}[Y]",
        r"\mathbb{E}[X] = X",
        r"\mathbb{E}[|X|] = |\mathbb{E}[X]|",
        r"\mathbb{E}_p[X] = \mathbb{E}_q[X]",
        r"\mathbb{E}[X \mid Y] = \mathbb{E}[X]",
        r"\mathbb{E}[\mathbb{E}[X \mid Y]^2] = \mathbb{E}[X \mid Y]^2",
        r"\sum_{s \in S} u(s) = \sum_{s \in T} u(s)",
        r"\sum_{s \in S} \lfloor s \rfloor u(s) = \lfloor s \rfloor \sum_{s \in S} u(s)",
        r"\int_0^1 g(t) \, dt = \int_0^2 g(t) \, dt",
        r"\sum_{x \in S} x \ge 0",
        r"A B = B A",
        r"X (X^\top X)^{-1} X^\top = I",
    ],
)
def test_what_is_false_in_general_is_not_proved(review, claim):
    assert review(rf"Hence \[ {claim} \]")[0].kind != "proved"


def test_a_theorem_is_in_force_only_after_its_proof(review):
    findings = review(
        r"""\begin{lemma} Let $a \le 1$. Then \[ g(a) \le 3. \] \end{lemma}
        \begin{proof} We have \[ g(a) + 1 \le 4, \] and so \[ a \le 2. \] \end{proof}
        \section{Later} Hence \[ g(a) \le 5, \] and so \[ a \le 2. \]"""
    )
    assert [finding.kind for finding in findings] == ["stated", "open", "proved", "conditional", "open"]
    assert findings[3].needs == (r"a \le 1",)


def test_a_cited_display_is_offered_for_all_values_of_its_letters(review):
    earlier = r"\begin{proof} So \[ \label{sub} \phi(u + v) \le \phi(u) + \phi(v) \] \end{proof}"
    step = r"\[ \phi(x + 2 y) \le \phi(x) + \phi(2 y). \]"
    assert review(rf"{earlier} By \eqref{{sub}}, {step}")[-1].kind == "proved"
    assert review(rf"{earlier} So {step}")[-1].kind == "open"


def test_a_cited_lemma_with_no_proof_yet_is_only_a_condition(review):
    (finding,) = review(
        r"""\begin{lemma}\label{sub} Then $\phi(u + v) \le \phi(u) + \phi(v)$. \end{lemma} \section{Use}
        By Lemma \ref{sub} we get \[ 1 + \phi(x + y) \le \phi(x) + \phi(y) + 1. \]"""
    )
    assert finding.needs == (r"forall u, v: \phi(u + v) \le \phi(u) + \phi(v)",)


def test_a_relation_after_the_step_or_under_a_brace_is_only_a_condition(review):
    assert review(r"So \[ a + b \le c + b. \] The inequality holds since $a \le c$.")[0].needs == (r"a \le c",)
    assert review(r"So \[ \underbrace{\langle x, y \rangle}_{= 0} + c = c. \]")[0].kind == "conditional"


def test_a_side_that_is_in_doubt_does_not_prove_the_next_step(review):
    *_, last = review(r"Let $u = g(x)$. So \[ u + 0 = p + q + r + s. \] Hence \[ p + q + r + s = g(x). \]")
    assert last.kind != "proved"


def test_a_suggestion_has_the_authors_macros(review):
    (finding,) = review(
        r"\newcommand{\vx}{\mathbf{x}} \newcommand{\vg}{\mathbf{g}} \newcommand{\lr}{\eta}"
        r"So \[ \|\vx - \lr \vg\|^2 = \|\vx\|^2 + 2 \lr \langle \vx, \vg \rangle + \lr^2 \|\vg\|^2. \]"
    )
    assert finding.suggestions == (
        r"on the right side, write -2 \lr \langle \vx, \vg \rangle for + 2 \lr \langle \vx, \vg \rangle",
    )


def test_no_step_rests_on_a_suspect(review):
    findings = review(r"So \[ \|x + y\| \ge \|x\| + \|y\|. \] Hence \[ \|x + y\| \ge \|x\|. \]")
    assert findings[0].kind == "suspect"
    assert findings[1].kind != "proved"


def test_one_edit_mends_two_steps(review):
    first, second = review(r"So \[ (a + b)^2 - b^2 = a^2 - 2 a b = a (a + 2 b). \]")
    assert (first.kind, second.kind) == ("suspect", "suspect")
    assert first.suggestions == ("on the right side, write + 2 a b for -2 a b",)
    assert first.counterexample


@pytest.mark.parametrize(
    ("claim", "needs"),
    [
        (r"\eta \|x + y\| \le \eta \|x\| + \eta \|y\|", (r"\eta > 0",)),
        (r"a^2 + b + \|g\|^2 \le a^2 + b + G^2", (r"\|g\| \le G",)),
        (r"\epsilon + \epsilon^2 \le 2 \epsilon", (r"\epsilon > 0", r"\epsilon < 1")),
        (r"f(y) \le f(x) + \langle \nabla f(x), y - x \rangle + \frac{L}{2} \|y - x\|^2", ("smooth f: L",)),
        (
            r"a^2 + 2 a \mathbb{E}[Z] + \mathbb{E}[Z^2] = a^2 + \sigma^2",
            (r"\mathbb{E}[Z^{2}] = \sigma^{2}", r"\mathbb{E}[Z] = 0"),
        ),
    ],
)
def test_a_condition_is_a_sign_or_a_bound_on_one_part(review, claim, needs):
    (finding,) = review(rf"Hence \[ {claim} \]")
    assert (finding.kind, finding.needs) == ("conditional", needs)


def test_no_condition_clashes_with_the_text(review):
    (finding,) = review(r"Let $\eta < 0$. Hence \[ \eta \|x + y\| \le \eta \|x\| + \eta \|y\|. \]")
    assert finding.kind not in ("proved", "conditional")


def test_directives_still_work(review):
    assert [
        f.kind for f in review("% pc: scalar A, B\n% pc: assume A \\le 1\nSo \\[ A B = B A \\le B A + 1 - A \\]")
    ] == [
        "proved",
        "proved",
    ]


def test_a_margin_note_is_no_step(review):
    macro = r"\newcommand{\side}[1]{\checkoddpage\ifoddpage\marginnote{#1}\else\marginnote{#1}\fi}"
    assert [f.kind for f in review(macro + r" So \[ a + a = 2 a \side{since $1 + 1 = 2$} \]")] == ["proved"]


def test_the_json_quotes_the_document(cli, write):
    write("paper.tex", "Suppose that $a \\le 1$.\nThen \\[ a \\le 2. \\]")
    done = cli("review", "--format", "json", "paper.tex")
    report = json.loads(done.output)
    assert done.exit_code == 0
    assert report["summary"] == {"proved": 1, "conditional": 0, "suspect": 0, "stated": 0, "open": 0}
    (use,) = report["steps"][0]["uses"]
    assert (use["line"], use["text"], use["read_as"]) == (1, r"Suppose that $a \le 1$", r"a \le 1")


def test_a_suspect_fails_the_run_and_a_missing_file_stops_no_other(cli, write):
    write("a.tex", r"So \[ 1 + 1 = 3. \]")
    write("b.tex", r"So \[ 1 + 1 = 2. \]")
    assert (cli("review", "b.tex").exit_code, cli("review", "a.tex", "b.tex", "-j2").exit_code) == (0, 1)
    done = cli("review", "missing.tex", "a.tex", "--format", "github")
    assert done.exit_code == 2
    assert "::error file=a.tex,line=1" in done.output


def test_it_names_both_slips_of_a_plain_appendix_and_nothing_else(shared):
    findings = review_paper(read_paper(str(shared / "faults/usage/appendix_plain.tex"))).findings
    assert sorted(finding.place.line for finding in findings if finding.kind == "suspect") == [87, 125]
