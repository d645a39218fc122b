"""Terms with no reading are unknown values: enough to prove a step, and never to refute one."""
# ruff: noqa: E501

import json
import pickle

import pytest

from proofcheck.check import check_document
from proofcheck.read import read_text, starter_context
from proofcheck.report.data import as_json
from proofcheck.report.escaping import safe_math
from proofcheck.report.text import as_text

CONTEXT = r"""
index i, j, k
integer n \ge 1
scalar a, b, c, X, Y, w_i
vector x, y, x_k
matrix A, B
map f: vector -> scalar
"""


def checked(text, directives=""):
    document = read_text(text, context=CONTEXT + directives.replace("; ", "\n"))
    result = check_document(document, instances=10, diagnose=False)
    assert not any(step.alarms or step.internal_error for step in result.steps)
    return result


def verdict(claim, directives=""):
    (only,) = checked(rf"\[ {claim} \]", directives).verdicts
    return only


def lines(text):
    """Each is a claim, with its directives before a ⊢ if it has any."""
    return [pytest.param(*line.rpartition(" ⊢ ")[::-2], id=line) for line in text.strip().splitlines()]


PROVED = lines(r"""
a \foo + (1 - a) \foo = \foo
\foo{x}{y} + \foo{x}{y} = 2 \foo{x}{y}
\foo(x) (1) + 0 \le \foo(x) (1) + a^2
\mathbb{E}[X \mid Y]^2 + 1 \ge 2 \mathbb{E}[X \mid Y]
\mathbb{E}[|X|] - \mathbb{E} |Y| \le \mathbb{E}[|X|] + |\mathbb{E} |Y||
\Pr(X > a) \Pr(Y \le b) \le \frac{\Pr(X > a)^2 + \Pr(Y \le b)^2}{2}
\mathrm{KL}(p \| q) + p(x \mid y) - 1 < p(x \mid y) + \mathrm{KL}(p \| q)
2 \sin(a) \cos(a) \le \sin(a)^2 + \cos(a)^2
\log \det A + 1 > \log \det A
\int_0^1 f(t x) \, dt + \int_0^1 f(t x) \, dt = 2 \int_0^1 f(t x) \, dt
\sup_u f(u) + \sup_u f(2 u) = \sup_u f(2 u) + \sup_u f(u)
\max_{i \in S} w_i + a \le \max_{i \in S} w_i + |a|
\underset{m \to \infty}{\lim} u_m = \lim_{m \to \infty} u_m
\lfloor a \rfloor^2 + \binom{n}{2}^2 + (n!)^2 \ge 0
|(A x)_i + (A y)_i| \le |(A x)_i| + |(A y)_i|
\frac{\partial f}{\partial a} b = b \frac{\partial f}{\partial a}
\begin{cases} a & \text{if } a > 0 \\ b & \text{else} \end{cases} + 1 > \begin{cases} a & \text{if } a > 0 \\ b & \text{else} \end{cases}
\max(w_1, \dots, w_n) < \max(w_1, \dots, w_n) + 1
(w_1 + \dots + w_n)^2 \ge 0
\|(A \otimes B) + A\| \le \|A \otimes B\| + \|A\|
\sum_{i=1}^n \mathbb{E}[w_i] = \sum_{j=1}^n \mathbb{E}[w_j]
\sum_{i=1}^n (\mathbb{E}[w_{i+1}] - \mathbb{E}[w_i]) = \mathbb{E}[w_{n+1}] - \mathbb{E}[w_1]
\sum_{i=1}^n \mathbb{E}[X] = n \mathbb{E}[X]
\|\foo + \baz\| \le \|\foo\| + \|\baz\|
\|\operatorname{expm}(A) \operatorname{expm}(B)\| \le \|\operatorname{expm}(A)\| \|\operatorname{expm}(B)\|
\operatorname{clip}(a + b) = \operatorname{clip}(b + a)
\|A + 2 B\|_* \le \|A\|_* + 2 \|B\|_*
\|a x\|_{A} = |a| \|x\|_{A}
(a \wedge b)^2 \ge 0
\sin(a) \cos(b) \det(A) B = B \det(A) \cos(b) \sin(a)
(\mathbb{E}[X] + \Pr(Y > 0))^2 = \mathbb{E}[X]^2 + 2 \mathbb{E}[X] \Pr(Y > 0) + \Pr(Y > 0)^2
\mathrm{KL}(p || q) + 1 > \mathrm{KL}(p || q)
\int_a^b t \, dt + a = a + \int_a^b t \, dt
define z = \limsup_{k} w_k ⊢ z + 1 > \limsup_{k} w_k
\|x\|_0 + 1 > \|x\|_0
\sin(a) \le b \implies 2 \sin(a) \le 2 b
assume \mathbb{E}[X] \le a ⊢ 2 \mathbb{E}[X] \le 2 a
assume a \le \mathbb{E}[X], \mathbb{E}[X] \le b ⊢ a \le b
assume forall scalar u: |\sin(u)| \le 1 ⊢ \sin(a + b) \le 1
assume \|\foo\| \le 1 ⊢ \|x + a \foo\| \le \|x\| + |a|
assume \|\operatorname{expm}(A)\| \le 1 ⊢ \|\operatorname{expm}(A) x\| \le \|x\|
assume \mathbb{E}\|x_{k+1}\|^2 \le \frac12 \mathbb{E}\|x_k\|^2 ⊢ \mathbb{E}\|x_k\|^2 \le 2^{-k} \mathbb{E}\|x_0\|^2
assume \|x\|_H \le 1, \|y\|_H \le 1 ⊢ \|x - y\|_H \le 2
define m = \max_{i \in S} w_i ⊢ m + 1 > \max_{i \in S} w_i
scalar r \ge \sqrt[3]{2}^2 ⊢ r \ge 0
map T: vector -> vector; lipschitz T: \lfloor a \rfloor ⊢ \|T(x) - T(y)\| \le \lfloor a \rfloor \|x - y\|
assume \mathrm{gelu}(x) = 0; lipschitz \mathrm{gelu}: 1 ⊢ \|\mathrm{gelu}(y)\| \le \|y - x\|
""")

# Each is false under some meaning of its notation, or is malformed.
UNREAD = lines(r"""
\foo \baz = \baz \foo
\foo{x} = \foo{y}
\foo(a + b) = \foo(a) + \foo(b)
\foo[1]{a + b} = b + \foo[1]{a}
\foo a b = a \foo b
\dv{t} a b = a \dv{t} b
a \boxplus b + c \boxplus b = (a + c) \boxplus b
a \wedge b + c = c + a \wedge b
\sin(A) \sin(B) = \sin(B) \sin(A)
\mathbb{E}[A] \mathbb{E}[B] = \mathbb{E}[B] \mathbb{E}[A]
\langle A \otimes B, A \otimes B \rangle = \|A \otimes B\|_2^2
\mathbb{E}[] = \mathbb{E}[]
\Pr(X \le) = \Pr(X \le)
\|x\|_\begin{a} = 1
assume \arctan(a) \ge 1 ⊢ \arctan(a) \ge 1 \quad \forall a \in \mathbb{R}
assume forall scalar u: \operatorname{clip}_u(a) = u ⊢ \operatorname{clip}_u(a) = 7
small e ⊢ e \operatorname{clip}_e(a) = O(e)
small e ⊢ \arctan(O(e)) = \arctan(O(e))
{a \choose k} + 1 = {a \choose k + 1}
\sqrt{\operatorname{Cov}(x)} \sqrt{\operatorname{Cov}(y)} = \sqrt{\operatorname{Cov}(y)} \sqrt{\operatorname{Cov}(x)}
scalar 0 < p < 1 ⊢ \|A + B\|_p \le \|A\|_p + \|B\|_p
\|2 x\|_{\mathrm{L}_0} = 2 \|x\|_{\mathrm{L}_0}
\|\sin(a) x\|_{L^2} = |\sin(a)| \|x\|_{L^2}
\min_{x \in C, y \in D} f(y) + f(x) = f(x) + \min_{x \in C, y \in D} f(y)
\min_q \mathrm{KL}(q \| p) + \mathbb{E}_q[X] = \mathbb{E}_q[X] + \min_q \mathrm{KL}(q \| p)
\lim w_k - w_{k+1} = -w_{k+1} + \lim w_k
\operatorname{minimize}_a a^2 + a = a + \operatorname{minimize}_a a^2
\sum_{k=1}^n \sum_{k = i + j} w_i w_j = n \sum_{k = i + j} w_i w_j
\sum_{k=1}^n \Pr(\text{kth arm wins}) = n \Pr(\text{kth arm wins})
\sum_{i=1}^n \mathbb{E}[z_{\mathrm{ij}}] = n \mathbb{E}[z_{\mathrm{ij}}]
\underset{a \in C}{\text{max}}\, a = \underset{a \in D}{\text{max}}\, a
\underset{m \to 0}{\lim u_m} = \underset{m \to 1}{\lim u_m}
\underset{X \sim p}{\mathbb{E}_k}[X] = \underset{X \sim p}{\mathbb{E}_j}[X]
\operatorname{diag}(\underbrace{1, \dots, 1}_{k}, 0) = \operatorname{diag}(\underbrace{1, \dots, 1}_{k+1}, 0)
\Pr(S \not\subset T) = \Pr(S \not\supset T)
\Pr(X \xrightarrow{a} Y) = \Pr(X \xrightarrow{b} Y)
(\partial_t - \Delta)(a b) = a (\partial_t - \Delta)(b)
\left(\frac{d}{da} + 1\right) a = a \left(\frac{d}{da} + 1\right)
(\lim_k g_k)(a + b) = (\lim_k g_k)(a) + (\lim_k g_k)(b)
\mathbf{1}_{\{a > 0\}}(a + b) = \mathbf{1}_{\{a > 0\}}(a) + \mathbf{1}_{\{a > 0\}}(b)
A\inv + B\inv = (A + B)\inv
\Ex{X \sim p} X Y = X \Ex{X \sim p} Y
\sumi{n} w_i a = w_i \sumi{n} a
0 \cdot \sin a \pm b = 0
\operatorname{poly}(n) - \operatorname{poly}(n) = 0
(f \circ g)(a + b) = (f \circ g)(a) + (f \circ g)(b)
a^\T b^\T = (a b)^\T
\mathbb{E}[|X|] \le \max(\mathbb{E}[X], \mathbb{E}[-X])
\mathbb{E}[a X] = a \mathbb{E}[X]
\mathbb{E}(X - a)^2 = (\mathbb{E}(X - a))^2
\underset{Z \sim p}{\mathbb{E}}[Z] = \underset{Z \sim q}{\mathbb{E}}[Z]
\underset{X \sim p}{E}[X] = \underset{X \sim q}{E}[X]
\underset{m \to 0}{\lim} u_m = \underset{m \to \infty}{\lim} u_m
\sup_{a \in S} a - a = -a + \sup_{a \in S} a
\sup_a {a + b} = b + \sup_a a
\int_0^1 a + b \, db = b \, db + \int_0^1 a
\frac{d}{da} \arctan(a) b = b \frac{d}{da} \arctan(a)
a / \sin b c = \frac{a}{\sin b c}
\sum_{i=1}^n \mathbb{E}[w_i] = n \mathbb{E}[w_i]
\sum_{i=1}^n \lfloor i / 2 \rfloor = n \lfloor i / 2 \rfloor
\sum_{i=1}^n \arctan^i(a) = n \arctan^i(a)
\sum_{i=1}^n \max_{j \in S_i} w_j = n \max_{j \in S_i} w_j
\sum_{i=1}^n \|x\|_{A_i} = n \|x\|_{A_i}
\sum_{i=1}^n \begin{cases} 1 & \text{i odd} \\ 0 \end{cases} = n \begin{cases} 1 & \text{i odd} \\ 0 \end{cases}
\begin{cases} a & \text{if $a > 0$} \\ 0 \end{cases} = \begin{cases} a & \text{if $a < 0$} \\ 0 \end{cases}
\begin{pmatrix} a & b \\ c & \dots \end{pmatrix}^\top = \begin{pmatrix} a & b \\ c & \dots \end{pmatrix}
\left| \begin{array}{cc} a & b \\ c & 0 \end{array} \right| \ge 0
a + \dots = a + \dots
\sin(a + \cdots) = \sin(a + \cdots)
\sin(o(1)) = \sin(o(1))
\infty - \infty = 0
a \pm b = a \pm b
\foo(a + ) = \foo(a + )
\foo{(a} = \foo{(a}
a + \lim_{m \to \infty} = a + \lim_{m \to \infty}
\exp(\operatorname{logm}(A) + \operatorname{logm}(B)) = \exp(\operatorname{logm}(A)) \exp(\operatorname{logm}(B))
\|\foo\|_F = \|\foo\|_2
\|A B\|_* \le \|A\|_* \|B\|_*
\|x\|_H = \|x\|
\|2 x\|_0 = 2 \|x\|_0
\|x + y\|_{1/2} \le \|x\|_{1/2} + \|y\|_{1/2}
\|X Y\|_{L^2} = |X| \|Y\|_{L^2}
dimension d ⊢ \|\foo\|_1 \le d \|\foo\|_\infty + 0 \|x\|
norm any ⊢ \|x\|_H \le \|A\| \|x\|_H + \|x\|
scalar T ⊢ (\foo + \baz)^T = \foo^T + \baz^T
small \epsilon ⊢ \epsilon \arctan(1 / \epsilon^2)^2 = O(\epsilon)
small \epsilon ⊢ \epsilon \foo = O(\epsilon)
assume \mathbb{E}[X] \le 1; scalar X \ge 0; vector X ⊢ \mathbb{E}[X] \le 1
assume \mathbb{E}[f(x)] \le 1; map f: vector -> vector ⊢ \mathbb{E}[f(x)] \le 1
assume \mathbb{E}[\|x\|] \le 1; norm any ⊢ \mathbb{E}[\|x\|] \le 1
assume \sum_i w_i \le 1 ⊢ \sum_j w_j \le 1
assume \foo = \baz ⊢ \foo \qux = \qux \baz
assume \operatorname{F}(A) = \operatorname{Gr}(A) ⊢ \operatorname{Gr}(A) \operatorname{Gr}(B) = \operatorname{Gr}(B) \operatorname{Gr}(A)
assume a + \dots \le 1 ⊢ a + \dots \le 1
""")


@pytest.mark.parametrize(("claim", "directives"), PROVED)
def test_the_rest_of_a_step_is_proved(claim, directives):
    assert checked(rf"\[ {claim} \]", directives).verdicts[-1] == "proved"


@pytest.mark.parametrize(("claim", "directives"), UNREAD)
def test_nothing_else_is_known_of_an_opaque_term(claim, directives):
    assert verdict(claim, directives) == "unread"


@pytest.mark.parametrize(
    ("claim", "directives"),
    lines(r"""
assume \mathbb{E}[X^2] \le a ⊢ a \ge 0
assume \mathbb{E}[X^2] \le a, a \le b ⊢ b \ge 0
assume \arctan(u) \ge 1; scalar u ⊢ u \ne 0
assume \|\foo\|_1 \ge a \|\foo\|_\infty, \|\foo\| > 0 ⊢ a \le 1
small \epsilon; define r = \lfloor 1 / \epsilon \rfloor ⊢ r \epsilon = O(\epsilon)
define p = \mathbb{E}[A] ⊢ p B = B p
define p = \operatorname{expm}(A); define q = \operatorname{expm}(B) ⊢ p q = q p
norm any; assume forall vector u: \|u\| = \lim_i |(u)_i| ⊢ \|x\| = \|x\|_\infty
assume \dim(y) = 1 ⊢ \|x\|_1 = \|x\|_2
X = Y \quad \text{if } X \overset{d}{=} Y
a = 0 \quad \text{if } a = 0 \myor b = 0
a \ge 0 \quad \text{if } \operatorname{Rad}(x) \le a
"""),
)
def test_a_step_that_an_opaque_hypothesis_bears_on_is_not_refuted(claim, directives):
    assert verdict(claim, directives) == "unknown"


def test_a_step_that_shares_nothing_with_an_opaque_hypothesis_is_refuted():
    assert verdict(r"b \ge 0", r"assume \mathbb{E}[X^2] \le a") == "refuted"


def test_a_declared_operator_is_not_opaque():
    assert verdict(r"\operatorname{clip}(a) \le a", r"map \operatorname{clip}: scalar -> scalar") == "refuted"


@pytest.mark.parametrize(
    ("given", "claim", "expected"),
    [
        (r"\mathbb{E}[w_k] \le 1 \quad \forall k \ge 1", r"\mathbb{E}[w_{k+1}] \le 2", "proved"),
        (r"\mathbb{E}[w_k] \le 1 \quad \forall k \ge 1", r"\mathbb{E}[w_0] \le 2", "unread"),
        (r"\lfloor a \rfloor \le a \quad \forall a \in \mathbb{R}", r"\lfloor a \rfloor \le 0", "unread"),
        (r"f(y) = \lim_i y_i \quad \forall y", "f(x) = f(y)", "unknown"),
        (r"\lfloor u \rfloor \le u \quad \forall u \in \mathbb{R}", r"\lfloor u \rfloor \le 0", "unread"),
    ],
)
def test_a_given_display_holds_opaque_terms_as_functions_of_its_variables(given, claim, expected):
    assert checked(f"% pc: given\n\\[ {given} \\]\n\\[ {claim} \\]").verdicts == [expected]


def test_an_operator_may_be_declared_after_a_hypothesis_on_it():
    directives = r"assume \operatorname{loss}(x) \le 1; map \operatorname{loss}: vector -> scalar"
    result = checked(r"\[ \operatorname{loss}(x) \le 2, \quad \operatorname{loss}(y) \le 2 \]", directives)
    assert result.verdicts == ["proved", "refuted"]


def test_a_lemma_applies_at_an_operator_that_a_hypothesis_has_used():
    text = r"""% pc: lemma L
        \[ 2 a b \le a^2 + b^2 \]
        % pc: apply L: a = \operatorname{gap}(x)
        \[ 2 \operatorname{gap}(x) b \le \operatorname{gap}(x)^2 + b^2 \]"""
    assert checked(text, r"assume \operatorname{gap}(x) \ge 0").verdicts == ["proved", "proved"]


def test_init_lists_an_undeclared_operator():
    document = read_text(r"\[ \operatorname{clip}(a) \le a \]", context="scalar a")
    assert starter_context(document)[0] == [r"map \mathrm{clip}: scalar -> scalar"]


def test_words_in_an_opaque_term_stay_text_in_latex():
    assert safe_math(r"\text{if \emph odd or ü}") == r"\text{if \textbackslash{}emph odd or \"{u}}"


def test_the_report_names_the_terms():
    result = checked(r"\[ \|x\|_H + \mathbb{E}[X] \ge \mathbb{E}[X] \]")
    assert json.loads(as_json([result]))["steps"][0]["opaque"] == [r"\|\cdot\|_{H}", r"\mathbb{E} [X]"]
    assert "whatever the value of ‖·‖_H" in as_text(result)


def test_a_step_with_opaque_terms_crosses_processes():
    (step,) = read_text(r"\[ \lim_m u_m = (\lim_m u_m)^2 \]").steps
    again = pickle.loads(pickle.dumps(step)).opaque
    assert (again.relation, str(again.relation)) == (step.opaque.relation, str(step.opaque.relation))
