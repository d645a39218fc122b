import pytest

NORMS = r"\|x\| \le \|y\|_1"
LOOP = r"""\def\each#1{\ifx\each#1\else\one{#1}\expandafter\each\fi}
\def\one#1{\expandafter\def\csname v#1\endcsname{#1}} \each xyz\each"""


@pytest.mark.parametrize(
    ("definitions", "use"),
    [
        (r"\newcommand{\n}[2][]{\left\|#2\right\|_{#1}}", r"\n x \le \n[1]{y}"),
        (r"\def\n|#1|{\lVert#1\rVert}", r"\n|x| \le \n|y|_1"),
        (r"\DeclarePairedDelimiter\n\lVert\rVert", r"\n*{x} \le \n[\big]{y}_1"),
        (r"\DeclarePairedDelimiterX\n[1]\lVert\rVert{\ifblank{#1}{\cdot}{#1}}", r"\n{x} \le \n*{y}_1"),
        (r"\DeclarePairedDelimiter\m\lVert\rVert \let\o\m \def\m{\@ifstar{\o}{\o*}}", r"\m{x} \le \m*{y}_1"),
        (r"\usepackage{physics}", r"\norm{x} \le \norm\Big{y}_1"),
        (r"\newcommand{\n}[2][]{\ifthenelse{\equal{#1}{}}{\|#2\|}{\|#2\|_{#1}}}", r"\n{x} \le \n[1]{y}"),
        (
            r"\NewDocumentCommand\n{s m o}{\IfBooleanTF{#1}{\left\|#2\right\|}{\|#2\|}\IfValueT{#3}{_{#3}}}",
            r"\n{x} \le \n*{y}[1]",
        ),
        (r"\NewDocumentCommand\n{O{} m}{\|#2\|_{#1}}", r"\n{x} \le \n[1]{y}"),
        (LOOP, r"\|\vx\| \le \|\vy\|_1"),
        (r"\newcommand{\by}[1]{\overset{\text{#1}}{\leq}}", r"\|x\| \by{(i)} \|y\|_1"),
    ],
)
def test_definitions(reading, definitions, use):
    assert reading(rf"{definitions} \[ {use} \]") == NORMS


def test_macros_may_open_and_close_displays(reading):
    text = r"\def\be{\begin{equation}} \def\ee{\end{equation}} \newcommand\eq[1]{\[#1\]} \be a = b \ee \eq{c = d}"
    assert reading(text) == "a = b; c = d"


def test_a_colon_that_is_drawn_by_hand_defines(reading):
    assert reading(r"\def\is{\mathrel{\vcenter{\hbox{\tiny.}\hbox{\tiny.}}}=} \[ a \is b \]") == "a = b [premise]"


@pytest.mark.parametrize(
    "definition",
    ["", r"\def\norm#1{\ifx#1\y 1\else 2\fi}", r"\def\norm#1{\ifthenelse{\boolean{long}}{\|#1\|}{1}}"],
)
def test_a_macro_without_a_plain_meaning_spoils_only_its_own_steps(reading, definition):
    assert reading(rf"{definition} \[ \norm{{x}} \le a = b \]") == "unread; a = b"


def test_a_place_inside_a_macro_is_that_of_its_use(document_of):
    (step,) = document_of("\\def\\below{\\le}\n\\[ a \\below b \\]").steps
    assert (step.place.line, step.place.column, step.place.width) == (2, 6, 6)
