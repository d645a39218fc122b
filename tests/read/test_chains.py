"""Which expressions each relation of a display links."""

import pytest

TWO = r"a \le b; b = c"

LAYOUTS = [
    (r"a &\le b \\ &= c", TWO),
    (r"& a \\ \le\; & b \\ ={} & c.", TWO),
    (r"a \le \\ \le b = \\ = c", TWO),
    (r"a &\le b \\[2mm] &\vdots \\ &= c \nonumber \qedhere", TWO),
    (r"a \le \dots \le b = c", TWO),
    (r"\MoveEqLeft[3] a \\ &\le b \\ &= c", TWO),
    (r"\multicolumn{3}{l}{a} \\ & \le & b \\ & = & c", TWO),
    (r"\resizebox{0.9\linewidth}{!}{$a \le b = c$}", TWO),
    (r"a &\le \alert<2>{b} \pause \uncover<3->{\\ &= c}", TWO),
    (r"a &\le b \addtocounter{equation}{1}\tag{\theequation} \\ &= c \label{last}", TWO),
    (r"a &\stackrel{(a)}{\le} b \overset{\text{def}}{=} c", TWO),
    (r"a &\le_{(i)} b =^{\text{def}} c", TWO),
    (r"a &\le b \intertext{and so} &= c", TWO),
    (r"a &= b \\ &\quad - c \\ &\phantom{=} + d \le L", r"a = b - c + d; b - c + d \le L"),
    (r"a &= \Big( b \Big. \\ &\quad \Big. + c \Big) d", "a = (b + c) d"),
    (r"a &= \left( b \right. \\ &\quad \left. {} + c \right) d", "a = (b + c) d"),
    (r"a &= b & c &= d \\ &\le L & &\le \mu", r"a = b; c = d; b \le L; d \le \mu"),
    (r"a \le b \qquad -c \le d", r"a \le b; -c \le d"),
    (r"a \le b \quad \text{and} \quad c = d", r"a \le b; c = d"),
    (r"a &= b \\ -c &= d", "a = b; -c = d"),
    (r"a + b \\ &= c \\ a - b \\ &= d", "a + b = c; a - b = d"),
    (r"a &\le b \quad \text{by (1)}, \qquad c = d \quad \text{(by 2)}", r"a \le b; c = d"),
    (
        r"\begin{aligned} a &\le b \\ &= c \end{aligned} \qquad \begin{aligned} d &= 1 \\ &= L \end{aligned}",
        r"a \le b; b = c; d = 1; 1 = L",
    ),
    # A relation goes on with the one that it stands under.
    (r"a &\le b && \eta \le d \\ &= c", r"a \le b; \eta \le d; b = c"),
    (r"a &\le b, \quad d \le \mu L \\ &= c", r"a \le b [doubt]; d \le \mu L; b = c [doubt]"),
]
REASONS = [
    r"&& \text{(by Cauchy--Schwarz)}",
    r"&& \text{since $\eta \le 1/L$}",
    r"&& \text{by } (3) \text{ and } \eta \le 1",
    r"&& \text{(triangle inequality for norms)}",
    r"&& \text{convexity of } f \text{ and } \eta \le 1",
    r"&& \text{subst. } \eta = 1/L",
    r"&& \text{with equality iff } a = 0",
    r"&& \text{(as $\eta \le 1$)}",
    r"\quad \text{(we used } \eta \le 1 \text{)}",
    r"\quad \text{(where we used $\|x\| \le 1$)}",
    r"\quad \left( \text{using } \frac{1}{2} \le L \right)",
    r"\; (\mu\text{-strong convexity})",
    r"\qquad \because a \le d",
    r"\qquad (1)",
    r"\quad \cdots (3)",
    r"\tag{by $\eta \le 1$}",
]
CONDITIONS = [
    (r"a \le b \quad \text{if } \eta \le 1 \text{ and } c > 0", r"a \le b if \eta \le 1 and c > 0"),
    (r"a_k \le b, \quad k = 1, 2, \dots, N", r"a_{k} \le b if 1 \le k and k \le N"),
    (r"a \le b, \ \forall \eta \in (0, 1]", r"a \le b if 0 < \eta and \eta \le 1"),
    (r"\forall x, y: f(x) \le f(y)", r"f(x) \le f(y)"),
    (r"\text{Case } c \ge 0: \quad a \le b", r"a \le b if c \ge 0"),
    (r"\text{Let } c = a + b", "c = a + b [premise]"),
    (r"a \le b \implies c \le d", r"a \le b [premise]; c \le d if a \le b"),
    (r"a \le b \quad \text{implies} \quad c \le d", r"a \le b [premise]; c \le d if a \le b"),
    (r"a &\le b \quad \text{yields} \quad c \le d", r"a \le b [premise] [doubt]; c \le d [premise] [doubt]"),
    (r"a \le b \iff c \le d", r"a \le b [premise]; c \le d [premise]"),
    (r"a \le b \quad \rightarrow \quad c \le d", r"a \le b [doubt]; unread; c \le d [doubt]"),
    (r"a \le b \text{ for large } k", r"a \le b [doubt]"),
    (r"a &\le b \quad \text{valid for } c > d", r"a \le b if c > d"),
    (r"a &\le b && (\eta \le 1) \\ &= c", r"a \le b if \eta \le 1; b = c if \eta \le 1"),
    (r"a &\le b && A \text{ and } B \text{ commute}", r"a \le b [doubt]"),
    (r"a \equiv b \quad (\text{mod } N)", "a = b [doubt]"),
    (r"\min_x f(x) \quad \text{s.t.} \quad A x = y", "A x = y [premise]"),
]
SPOILT = [
    (r"a &\le (b \\ &= c \\ &= d", "unread; unread; c = d"),
    (r"a \approx b = c", "unread; b = c"),
    (r"\|x = y\| \le a", "unread"),
    (r"a &= b \\ &\quad (c + d)", "unread"),
    (r"& a + b \\ & c + d \\ &\le 1", "unread"),
    (r"(i) &\le a \\ (ii) &\le b", "unread; unread"),
    (r"a &= \only<1>{b} \only<2>{c}", "unread"),
    (r"a = \begin{cases} b & c \ge 0 \\ d & c < 0 \end{cases}", "unread"),
    (r"a = (1) + (2)", "a = 1 + 2 [doubt]"),
]


@pytest.mark.parametrize(("rows", "expected"), LAYOUTS + CONDITIONS + SPOILT)
def test_rows(reading, rows, expected):
    assert reading(rf"\begin{{align*}} {rows} \end{{align*}}") == expected


@pytest.mark.parametrize("reason", REASONS)
def test_a_reason_changes_nothing(reading, reason):
    assert reading(rf"\begin{{align}} a &\le b {reason} \\ &= c \end{{align}}") == TWO


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"\[ a \le b \] and so $$ = c $$", TWO),
        (r"\[ a \le b \] \[ (1) = c \]", r"a \le b; unread"),
        (r"\[ a \le b \] \[ \lfloor c \rfloor \le c \]", r"a \le b; unread"),
        (r"\begin{eqnarray} \lefteqn{a} \\ & \le & b \\ && + c \end{eqnarray}", r"a \le b + c"),
        (r"\begin{multline} a \le b \\ - c = d \end{multline}", r"a \le b - c; b - c = d"),
        (r"$a = b$ \verb|\[a = c\]| \iffalse \[ a = d \] \fi % \[ b = d \]", ""),
        (r"It costs \$5, see \href{a/%20b}{this}: \[ a = b \]", "a = b"),
        (r"\begin{tabular}{l} $a = b$ \\[2pt] c \end{tabular} \[ c = d \]", "c = d"),
    ],
)
def test_displays(reading, text, expected):
    assert reading(text) == expected


def test_a_relation_inside_bars_with_a_range_beside_it_is_no_crash(reading):
    assert reading(r"\[ f(a = b), \quad k \ge 1 \]").startswith("unread")


@pytest.mark.parametrize("quantifier", [r"\forall", r"\exists"])
def test_a_quantified_event_is_not_dropped_as_an_aside(reading, quantifier):
    assert reading(rf"\[ P({quantifier} i: x_i \ge a) \le c \]").startswith("unread")
