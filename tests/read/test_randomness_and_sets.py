"""Expectations, events, sets, extrema and iterates: how each is read, and what is refused."""

import pytest

from proofcheck.claims.statements import names_of
from proofcheck.errors import ProofcheckError
from proofcheck.read import read_text

CONTEXT = r"""
index k, 1 \le i \le n, 1 \le j \le i
scalar a, b, t, c_x
vector x, y, z
matrix A
random scalar X, Y, X_i
random vector g_k
filtration \mathcal{F}_k
set C: vector
map f, h: vector -> scalar
map T, U: vector -> vector
map p: scalar -> scalar
finite set S, B
element s, s' \in S
element u \in B
map V, W: S -> scalar
map Q: S, B -> scalar
"""


def step_of(claim, directives=""):
    (step,) = read_text(rf"\[ {claim} \]", context=CONTEXT + directives.replace(" ; ", "\n")).steps
    return step


def plain(text):
    return " ".join(str(text).replace(r"\left", "").replace(r"\right", "").replace(r"\mathbb", "").split())


def rows(text):
    return [pytest.param(*line.split(" ⇒ "), id=line.split(" ⇒ ")[0]) for line in text.strip().splitlines()]


READ = rows(r"""
\mathbb{E}[X]^2 ⇒ {E}[X]^{2}
\mathbf{E} (X - a)^2 + 1 ⇒ {E}[(X - a)^{2}] + 1
\operatorname{E} X Y - Y ⇒ {E}[X Y] - Y
\mathbb{E}(X - \mathbb{E}[X \mid Y])^2 ⇒ {E}[(X - {E}[X \mid Y])^{2}]
\mathbb{E}(p(X) - \mathbf{1}\{Y > 0\})^2 ⇒ {E}[(p(X) - \mathbf{1}\{Y > 0\})^{2}]
\mathbb{E}\langle T(x), g_k \rangle ⇒ {E}[\langle T(x), g_{k} \rangle]
\mathbb{E}(p(X) > 0)^2 ⇒ unread
\mathbf{1}(p(a) + b) ⇒ unread
\mathbb{E}\{X\} Y ⇒ {E}[X] Y
\left| \mathbb{E}|X| - a \right| ⇒ \lvert {E}[|X|] - a \rvert
\mathbb{E}[|X| | |Y|] ⇒ {E}[|X| \mid |Y|]
\mathbb{E}[a |X| b \mid Y, X_i] ⇒ {E}[a |X| b \mid Y, X_{i}]
\mathbb{E}(X \,\big|\, Y > 0) ⇒ {E}[X \mid Y > 0]
\mathbb{E}_{k+1} \|g_k\|^2 ⇒ {E}[\|g_{k}\|^{2} \mid \mathcal{F}_{k + 1}]
\mathbb{E}_{x, y \sim D, z \sim D'} f(x + y + z) ⇒ unread
\mathbb{E}_{x, y \sim D} f(x + y) ⇒ {E}_{x \sim D}[{E}_{y \sim D}[f(x + y)]]
\Pr_{x \sim D}[f(x) > 0] ⇒ {E}_{x \sim D}[\mathbf{1}\{f(x) > 0\}]
\Pr\{a < X \le b\} ⇒ {P}(\{a < X\} \cap \{X \le b\})
\mathbb{P}(X > 0, Y > 0 \mid X_i \ne 0) ⇒ {P}(\{X > 0\} \cap \{Y > 0\} \mid X_{i} \ne 0)
\mathbb{P}(X > 0 \text{ or } Y \in (0, \infty)) ⇒ {P}(\{X > 0\} \cup \{Y > 0\})
\mathbb{P}((\{X > 0\} \cup \{Y > 0\}) \cap \{g_k \in C\}) ⇒ {P}(\{\{X > 0\} \cup \{Y > 0\}\} \cap \{g_{k} \in C\})
\mathbb{P}(\bigcup_{i=1}^n \{X_i > t\}) ⇒ {P}( \sum_{i = 1}^{n} \mathbf{1}\{X_{i} > t\} \ge 1 )
\mathbf{1}_{\{X \ge t\}} (X - t) ⇒ \mathbf{1}\{X \ge t\} (X - t)
\mathrm{Var}[X \mid Y] + \operatorname{Cov}(X, Y) ⇒ \operatorname{Var}(X \mid Y) + \operatorname{Cov}(X, Y)
\mathbb{P}(X > 0 \cup Y > 0, X < 1) ⇒ unread
\mathbb{P}(X_i > 0, 1 \le i \le n) ⇒ unread
\sum_i \mathbb{P}(X_i > 0, i \le k) ⇒ \sum_{i = 1}^{n} {P}(\{X_{i} > 0\} \cap \{i \le k\})
\mathbb{P}(\bigcup_i \{X_i > 0\} \cap \{X_i < 1\}) ⇒ unread
\mathbb{E}_{x, t \sim D}[t f(x)] ⇒ unread
\mathbb{E}[X \mid \sigma(Y, X_i)] ⇒ {E}[X \mid Y, X_{i}]
\mathbb{E}[X \mid \{X_i\}] ⇒ unread
\mathbb{E}_{-i}[X] ⇒ unread
\mathbb{E}_{X \sim D}[\mathbb{E}[Y \mid X]^2] ⇒ unread
\mathbb{E}[Z] ⇒ unread
\mathbb{E}[X \mid a] ⇒ unread
\mathbb{E}[X \mid \mathcal{G}] ⇒ unread
\mathbb{E}_X[X Y] ⇒ unread
\mathbb{E}_{x \sim \mathcal{N}(0, I)} f(x) ⇒ unread
\mathbb{E}_{x \sim D_k} f(x) ⇒ unread
\mathbb{E}_{x \sim C} f(x) ⇒ unread
\mathbb{E}[a | X | b | Y] ⇒ unread
\operatorname{Var}(g_k) ⇒ unread
\mathcal{F}_k ⇒ unread
\sup_{x \in C} f(x) - a + h(x) - c_x ⇒ \sup_{x \in C} (f(x) - a + h(x)) - c_x
-\sup_x f(x) + h(x) + \inf_x h(x) ⇒ -\sup_{x} (f(x) + h(x)) + \inf_{x} h(x)
\sup_x f(x) \cdot \sup_x h(x) ⇒ (\sup_{x} f(x)) \sup_{x} h(x)
(\sup_x f(x)) + h(x) ⇒ (\sup_{x} f(x)) + h(x)
\inf_x f(x) + \sup_{\|y - x\| \le 1} h(y) ⇒ \inf_{x} (f(x) + \sup_{y : \|y - x\| \le 1} h(y))
\inf_x a \sup_{y \in C, \|x - y\| \le 1} h(y) ⇒ \inf_{x} a \sup_{y : y \in C, \|x - y\| \le 1} h(y)
\inf_x f(x) + \sup_{\|x - y\| \le 1} h(x) ⇒ \inf_{x} f(x) + \sup_{x : \|x - y\| \le 1} h(x)
\sup_{\|x\| = \|y\| = 1} f(x - y) ⇒ \sup_{\|x\| = 1} \sup_{\|y\| = 1} f(x - y)
\sup_x -f(x) ⇒ \sup_{x} (-f(x))
\max_{x, y \in C} \langle x, y \rangle ⇒ \max_{x \in C} \sup_{y \in C} \langle x, y \rangle
\inf_{x \in C, \|x\| \le 1} f(x) ⇒ \inf_{x : x \in C, \|x\| \le 1} f(x)
\inf_{x : A x = y} f(x) ⇒ \inf_{x : A x = y} f(x)
\sup_{f(x) \le 0} h(x) ⇒ \sup_{x : f(x) \le 0} h(x)
\sup_{x \in \mathbb{R}^d} f(x) ⇒ \sup_{x} f(x)
\sup_{0 < t \le a} p(t) ⇒ \sup_{t : 0 < t, t \le a} p(t)
\sup_{t \in [a, \infty)} p(t) ⇒ \sup_{t \ge a} p(t)
\max_{i = 1, \dots, n} X_i ⇒ \max_{1 \le i \le n} X_{i}
\max_i \min_j X_j ⇒ \max_{1 \le i \le n} \min_{1 \le j \le i} X_{j}
\sup_k \|g_k\| ⇒ \sup_{k \ge 0} \|g_{k}\|
\sum_i X_i ⇒ \sum_{i = 1}^{n} X_{i}
\sup_{A x = y} f(x) ⇒ unread
\sup_{x \ne y} f(x - y) + \sup_{x, y : f(x) < f(y)} f(x) ⇒ unread
\sup_{x \in D} f(x) ⇒ unread
\sup_w f(w) ⇒ unread
\sup_x a_x ⇒ unread
\sup_x x_1 ⇒ \sup_{x} x_{1}
\sup_n X_n ⇒ unread
\sum_k \|g_k\| ⇒ unread
C ⇒ unread
\sum_{s, u} Q(s \mid u) / |S| ⇒ \sum_{s \in S} \sum_{u \in B} \frac{Q(s, u)}{|S|}
|Q(s | u) - Q(s' | u)| ⇒ |Q(s, u) - Q(s', u)|
\|V - a W\|_\infty^2 ⇒ (\max_{s \in S} |V(s) - a W(s)|)^{2}
\|V - V(s)\|_\infty ⇒ \max_{s' \in S} |V(s') - V(s)|
(V + W)(s) ⇒ V(s) + W(s)
V(u) ⇒ unread
V(k) ⇒ unread
\|V\| ⇒ unread
\|V - Q\|_\infty ⇒ unread
\|Q V\|_\infty ⇒ unread
\|V W\|_\infty ⇒ \max_{s \in S} |V(s) W(s)|
(f \circ T^2 \circ U)(x) ⇒ f(T(T(U(x))))
\|T^k x\| ⇒ \|T^{k}(x)\|
\|T^0 x\| ⇒ \|x\|
[a - b]_+^2 ⇒ \operatorname{ReLU}(a - b)^{2}
\|\max(x, 0)\| ⇒ \|\operatorname{ReLU}(x)\|
\sqrt[3]{a} ⇒ \sqrt[3]{a}
f^2(x) ⇒ unread
\|T^{-1} x\| ⇒ unread
\|T^\top x\| ⇒ unread
""")


@pytest.mark.parametrize(("side", "expected"), READ)
def test_a_side_is_read_and_reads_back(side, expected):
    step = step_of(rf"{side} \le 0")
    assert ("unread" if step.unread else plain(step.relation.lhs)) == expected
    if not step.unread:
        assert str(step_of(str(step.relation)).relation) == str(step.relation)


@pytest.mark.parametrize("side", [r"\mathbb{E}(X)^2", "p^2(a)", r"\mathbb{E}_{X \sim D}[X Y]"])
def test_a_spelling_with_a_second_usual_meaning_is_never_refuted(side):
    assert step_of(rf"{side} \le 0").doubt


@pytest.mark.parametrize(
    "display",
    [
        r"X \le t \quad \text{w.p. } \ge 1 - a",
        r"X \le t \quad (\text{w.p.} \ge 1 - a)",
        r"\text{w.p.} \ge 1 - a, \quad X \le t",
        r"X \stackrel{\text{law}}{=} Y",
        r"\min_x f(x) \ge 0 \quad \text{s.t. } x \in C",
    ],
)
def test_a_relation_that_may_be_meant_more_weakly_is_never_refuted(display):
    steps = read_text(rf"\[ {display} \]", context=CONTEXT).steps
    assert steps and all(step.doubt or step.unread or step.is_premise for step in steps)


def test_an_expectation_is_not_read_where_nothing_is_random():
    (step,) = read_text(r"\[ \mathbb{E}[X^2] = \mathbb{E}[X]^2 \]", context="scalar X").steps
    assert "random scalar X" in step.unread.cause


RANDOM = rows(r"""
define Z = X + a ⇒ Z
define Z = \mathbb{E}[X] ⇒ -
define Z = \mathbb{E}[X \mid Y] ⇒ Z
define Z = \mathbb{E}[X \mid Y > 0] ⇒ -
define Z = \sup_{X \in [0, 1]} X ⇒ -
define Z = \operatorname{clip}(X) ⇒ Z
assume Z = X^2 ⇒ Z
define Z = \arg\min_t (t - X)^2 ⇒ Z
define q(t) = t X ⇒ q
random scalar Z_m ; index m ⇒ Z_{\bullet}
""")


@pytest.mark.parametrize(("directives", "name"), RANDOM)
def test_what_is_defined_from_a_random_quantity_is_random(directives, name):
    before, after = (step_of("a = a", each).context.random_names for each in ("", directives))
    assert set(map(str, after - before)) == {name} - {"-"}


@pytest.mark.parametrize("term", [r"\foo", r"\foo\{g_k\}", r"\mathbb{E}_Y[X]", r"\operatorname{dropout}(a)"])
def test_a_term_with_no_reading_may_be_random(term):
    opaque = step_of(rf"\mathbb{{E}}[{term}] \le 0").opaque
    assert opaque.context.is_random(opaque.relation.lhs.operand)


def test_a_member_that_is_declared_without_random_is_a_constant():
    statements = [plain(each.statement) for each in step_of("a = a", "vector g_0").context.hypotheses]
    assert "g_{0} = {E}[g_{0}]" in statements


def test_a_minimiser_is_not_captured_by_its_own_variable():
    *_, hypothesis = step_of("a = a", r"assume x \in \arg\min_{x \in C} f(x)").context.hypotheses
    assert "x" in map(str, names_of(hypothesis.statement))


@pytest.mark.parametrize(
    ("directive", "guard"),
    [
        (r"assume forall vector v, w \in C: f(v) \le f(w)", r"v \in C, w \in C"),
        (r"assume forall scalar r \in [0, a): p(r) \le 1", r"r \ge 0, r < a"),
        (r"assume forall vector v: \|v\| \le 1 \implies T(v) \in C", r"\|v\| \le 1"),
        (r"set D: vector ; assume C \supseteq D", r"u' \in D"),
    ],
)
def test_a_quantifier_keeps_its_set(directive, guard):
    assert ", ".join(map(str, step_of("a = a", directive).context.hypotheses[-1].statement.guard)) == guard


def test_a_set_beside_a_step_is_its_condition():
    step = step_of(r"f(x) \le 1 \quad \forall x \in C")
    assert (list(map(str, step.conditions)), step.doubt) == ([r"x \in C"], "")


WRONG = rows(r"""
random X ⇒ needs a sort
independent X ⇒ a list or a family
independent X, a ⇒ a is not random
filtration \mathcal{G} ⇒ one index
measurable X: Y ⇒ measurable x_k
set D ⇒ the sort of its members
element v \in C ⇒ no finite set
element v ⇒ needs its set
projection \Pi: C ⇒ needs a convex set
map \pi: S -> B ⇒ among the first arguments
define q(w) = 1 ⇒ are not known
define f(x) = f(x - y) ⇒ circular
define f(x) = 1 ; define f(y) = 2 ⇒ already defined
define f(2 x) = 1 ⇒ distinct names
define w = \arg\min_x \|x - g_k\| ⇒ depends on the index k
""")


@pytest.mark.parametrize(("directives", "message"), WRONG)
def test_a_wrong_directive_names_its_cause(directives, message):
    with pytest.raises(ProofcheckError, match=message):
        step_of("a = a", directives)


def test_a_list_on_one_side_is_one_step_with_a_case_for_each_item():
    step = step_of(r"a, f(x) \le b")
    assert (step.lhs, str(step.relation), [str(case.relation) for case in step.cases]) == (
        "a, f(x)",
        r"a \le b",
        [r"f(x) \le b"],
    )
    assert step_of("a = 1, b").unread and step_of("a, b = x, y").unread


def test_a_reference_in_the_place_of_a_side_is_the_last_side_of_its_row():
    text = r"""\begin{align} a &\le 2 a \le 3 a \label{eq:one_a} \\ \label{two} &\le 4 a \end{align}
    \begin{equation} \label{three} \begin{aligned} b &\le 5 b \\ &\le 6 b \end{aligned} \end{equation}
    \[ \eqref{eq:one_a} \le t \] \[ t \le \eqref{two} \] \[ \eqref{three} \le t \] \[ \eqref{none} \le t \]"""
    *_, first, second, third, fourth = read_text(text, context=CONTEXT).steps
    assert (first.lhs, second.rhs, third.lhs) == ("3 a", "4 a", "6 b")
    assert fourth.guessed
