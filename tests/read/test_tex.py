r"""Groups, definitions and conditionals. In a case, SHOW is \[ 0 = \K \], and \K is 1 at the start.

`python tests/read/test_tex.py` compares the expected values with what pdflatex prints.
"""

import re
import subprocess
import tempfile
from pathlib import Path

import pytest

from proofcheck.errors import ProofcheckError
from proofcheck.read import read_document, read_text

GROUPS = [
    (r"{\def\K{2} SHOW} SHOW", "2 1"),
    (r"\begingroup \def\K{2} {\def\K{3}} SHOW \endgroup SHOW", "2 1"),
    (r"\bgroup \def\K{2} \egroup SHOW", "1"),
    (r"\begin{proof} \renewcommand\K{2} SHOW \end{proof} SHOW", "2 1"),
    (r"\begin{center} \def\K{2} x \\ SHOW \end{center} SHOW", "2 1"),
    (r"\newenvironment{two}{\def\K{2}}{SHOW} \begin{two} SHOW \end{two} SHOW", "2 2 1"),
    (r"\def\two{\def\K{2}} \def\endtwo{} \begin{two} SHOW \end{two} SHOW", "2 1"),
    (r"\textbf{\def\K{2}} \emph{\def\K{3}} SHOW", "1"),
    (r"$\def\K{2} x$ \(\def\K{3} x\) SHOW", "1"),
    (r"$$ \def\K{2} 0 = \K $$ SHOW", "2 1"),
    (r"\begin{equation*} \def\K{2} 0 = \K \end{equation*} SHOW", "2 1"),
    (r"\[ {\def\K{2}} 0 = \K \]", "1"),
    (r"\begin{align*} \def\K{2} 0 &= \K \\ 0 &= \def\K{3} \K \\ 0 &= \K \end{align*}", "1 3 1"),
    (r"\begin{gather*} \def\K{2} 0 = \K \\ 0 = \K \end{gather*}", "2 1"),
    (r"\begin{tabular}{p{3cm}p{3cm}} \def\K{2} x & SHOW \end{tabular}", "1"),
    (r"{{\gdef\K{2}}} SHOW {\global\long\def\K{3}} SHOW {\xdef\K{\K4}} SHOW", "2 3 34"),
    (r"{\def\K{2} {\gdef\K{3}} SHOW \def\K{4}} SHOW", "3 3"),
    (r"\def\J{2} {\global\let\K\J \def\J{3}} SHOW \[ 0 = \J \]", "2 2"),
    (r"{\global\expandafter\def\csname K\endcsname{2}} SHOW", "2"),
    (r"\newcommand\set[1]{\def\K{#1}} \set2 SHOW \newcommand\try[1]{{\def\K{#1}}} \try3 SHOW", "2 2"),
    (r"\newif\ifa {\atrue} \ifa SHOW \fi {\global\atrue} \ifa \[ 0 = 2 \] \fi", "2"),
    (r"\newtoggle{a} {\toggletrue{a}} \iftoggle{a}{SHOW}{} {\global\toggletrue{a}} \iftoggle{a}{SHOW}{}", "1"),
    (r"\begingroup \def\J{2} \edef\x{\endgroup \def\noexpand\K{\J}} \x SHOW", "2"),
]
DEFINITIONS = [
    (r"\edef\J{\K} \def\K{2} \[ 0 = \J \]", "1"),
    (r"\edef\J{\noexpand\K\unexpanded{\K}\K} \def\K{2} \[ 0 = \J \]", "221"),
    (r"\edef\J#1{\K#1} \def\K{2} \[ 0 = \J3 \]", "13"),
    (r"\newif\ifa \edef\K{\ifa 2\else 3\fi} \atrue SHOW", "3"),
    (r"\newrobustcmd\J{2} \edef\K{\J} \renewrobustcmd\J{3} SHOW", "3"),
    (r"\expandafter\def\expandafter\K\expandafter{\K2} SHOW", "12"),
    (r"\let\J=\K \def\K{2} \[ 0 = \J \]", "1"),
    (r"\let\K=2 SHOW", "2"),
    (r"\let\define\def \define\K{2} SHOW", "2"),
    (r"\NewCommandCopy\J\K \def\K{2} \DeclareCommandCopy{\K}{\J} SHOW", "1"),
    (r"\providecommand\K{2} \providecommand\J{3} \providecommand\J{4} SHOW \[ 0 = \J \]", "1 3"),
    (r"\let\K\relax \providecommand\K{2} SHOW \let\K\undefined \providecommand\K{3} SHOW", "2 3"),
    (r"\providecommand\displaystyle{2} \ProvideDocumentCommand\notag{}{3} \[ 0 = \displaystyle 1 \notag \]", "1"),
    (r"\DeclareRobustCommand\K{2} SHOW \RenewExpandableDocumentCommand\K{}{3} SHOW", "2 3"),
    (r"\csdef{K}{2} SHOW \appto\K{3} \preto\K{4} SHOW \csletcs{J}{K} \[ 0 = \csuse{J} \]", "2 423 423"),
    (r"\makeatletter \@namedef{K}{2} \g@addto@macro\K{3} \makeatother SHOW", "23"),
    (r"\expandafter\renewcommand\csname K\endcsname{2} SHOW", "2"),
    (r"\NewDocumentCommand\J{t+ D(){2}}{\IfBooleanT{#1}{3}#2} \[ 0 = \J \] \[ 0 = \J+(4) \]", "2 34"),
    (r"\AtBeginDocument{\def\K{2}} \def\K{3} START SHOW", "2"),
    (r"\newenvironment{eq}{\displaymath}{\enddisplaymath} \begin{eq} 0 = \K \end{eq} SHOW", "1 1"),
    (r"\NewEnviron{eq}{\[\BODY\]} \begin{eq} 0 = \K \end{eq} SHOW", "1 1"),
]
TESTS = {
    r"\iftrue": True,
    r"\if0 x": False,
    "\\if0\n": False,
    r"\if00": True,
    r"\if1\K": True,
    r"\if\K 0": False,
    r"\if\relax\detokenize{}\relax": True,
    r"\if\relax\detokenize{\K}\relax": False,
    r"\ifnum\K>0 ": True,
    r"\ifnum -\K = 1 ": False,
    r"\ifnum 12<3\relax": False,
    r"\ifnum\ifodd\K 2\else 3\fi=2 ": None,
    r"\ifodd\K": True,
    r"\unless\ifnum\K=1 ": False,
    r"\ifdefined\K": True,
    r"\ifdefined\full": False,
    r"\ifdefined\lVert": True,
    r"\ifcsname K\endcsname": True,
    r"\ifx\full\undefined": True,
    r"\ifx\K\undefined": False,
    r"\ifx\K\empty": False,
    r"\def\J{}\ifx\J\empty": True,
    r"\def\J{1}\ifx\J\K": True,
    r"\def\J{2}\ifx\J\K": False,
    r"\expandafter\ifx\csname full\endcsname\relax": True,
    r"\expandafter\ifx\csname K\endcsname\relax": False,
    r"\let\ifa\iffalse \ifa": False,
    r"\newif\ifa \atrue \let\ifb\ifa \afalse \ifb": True,
    r"\newboolean{a} \atrue \ifa": True,
    r"\newif\ifa \csname ifa\endcsname": False,
    r"\ifmmode": False,
    r"\ifdim 1pt<2pt": None,
    r"\ifodd\value{page}": None,
    r"\ifdefined\pdfoutput": None,
    r"\ifnum\numexpr 1+1\relax=2 ": None,
}
BRACED_TESTS = {
    r"\newboolean{a} \setboolean{a}{True} \ifthenelse{\boolean{a}}": True,
    r"\newif\ifa \ifthenelse{\NOT\boolean{a} \AND \(\K<2 \OR 1=2\)}": True,
    r"\ifthenelse{1=1 \or 1=2 \and 1=2}": False,
    r"\ifthenelse{\equal{\K}{1}}": True,
    r"\ifthenelse{\isundefined{\K}}": False,
    r"\newtoggle{a} \settoggle{a}{true} \nottoggle{a}": False,
    r"\newbool{a} \booltrue{a} \providebool{a} \ifbool{a}": True,
    r"\newbool{a} \newtoggle{b} \ifboolexpr{bool{a} or not togl{b}}": True,
    r"\ifdef{\K}": True,
    r"\ifundef\full": True,
    r"\ifdefstring{\K}{2}": False,
    r"\ifnumgreater{\K}{0}": True,
    r"\ifnumcomp{\K}{=}{2}": False,
    r"\ifstrequal{\K}{1}": False,
    r"\makeatletter \@ifundefined{K}": False,
    r"\makeatletter \iftrue\expandafter\@secondoftwo\else\expandafter\@firstoftwo\fi": False,
    r"\makeatletter \ifvmode\expandafter\@secondoftwo\else\expandafter\@firstoftwo\fi": None,
    r"\ifthenelse{\lengthtest{1pt<2pt}}": None,
    r"\ifdimless{1pt}{2pt}": None,
    r"\ifdefvoid\K": False,
    r"\ifcsvoid{full}": True,
    r"\ifcsempty{K}": False,
    r"\ifcsstring{K}{1}": True,
    r"\def\J{2} \ifdefstrequal\J\K": False,
    r"\ifboolexpr{test{\ifnumcomp{\K}{>}{2}} or not test{\ifdef\K}}": False,
    r"\ifdefprefix\K": None,
}
HIDING = [
    (r"\ifcase\K\relax \[0=5\] \or \[0=6\] \or \[0=7\] \else \[0=8\] \fi", "6"),
    (r"\if0\section{Old} \[0=2\] \fi \if0\[0=3\]\fi SHOW", "1"),
    (r"\newpage\[0=2\] x\newline\begin{equation*} 0 = \K \end{equation*}", "2 1"),
    (r"\ifcase 7 \[0=5\] \or \[0=6\] \else \[0=8\] \fi", "8"),
    (r"\iffalse \ifx ab \else \[0=2\] \fi \[0=3\] \else SHOW \fi", "1"),
    (r"\iffalse $a \iff b$ \ifthenelse{1=1}{}{} \ifundefinedhere \newif\ifa \fi SHOW", "1"),
    (r"\def\ifshort#1{} \iffalse \ifshort x \fi SHOW", "1"),
    (r"\newcommand\J[1]{\ifnum#1>0 #1\else 9\fi} \[ 0 = \J5 \] \[ 0 = \J0 \]", "5 9"),
    (r"\newcommand\drop[1]{} \drop{\def\K{2} SHOW} SHOW", "1"),
    (r"\newcommand\drop[1]{} \drop{" + "SHOW\n\n" * 150 + "} SHOW", "1"),
    (r"\long\def\skipto#1\here{} \skipto SHOW \here SHOW", "1"),
    (r"\NewEnviron{no}{} \begin{no} \[0=2\] \end{no} SHOW", "1"),
    (r"\NewDocumentEnvironment{no}{+b}{}{} \begin{no} \[0=2\] \end{no} SHOW", "1"),
    (r"\RenewEnviron{proof}{} \begin{proof} \[0=2\] \end{proof} SHOW", "1"),
    (r"\usepackage{verbatim} \newenvironment{no}{\comment}{\endcomment} START HIDE(no) SHOW", "1"),
    (r"\usepackage{verbatim} \let\proof\comment \let\endproof\endcomment START HIDE(proof) SHOW", "1"),
    (r"\usepackage{comment} \excludecomment{no} START HIDE(no) HIDE(comment) SHOW", "1"),
    (r"\usepackage{comment} \excludecomment{yes} \includecomment{yes} START HIDE(yes) SHOW", "2 2"),
    (r"\usepackage{versions} \excludeversion{no} \includeversion{yes} START HIDE(no) HIDE(yes) SHOW", "2 1"),
    (r"\usepackage{versions} \excludeversion{no} START \processifversion{no}{\[0=2\]} SHOW", "1"),
]
CASES = [*GROUPS, *DEFINITIONS, *HIDING]
for test, holds in (TESTS | BRACED_TESTS).items():
    form = r"{\[0=2\] \def\K{4}}{\[0=3\]} SHOW" if test in BRACED_TESTS else r"\[0=2\] \def\K{4}\else \[0=3\] \fi SHOW"
    CASES.append((test + form, {True: "2 4", False: "3 1", None: "? ? ?"}[holds]))

# A question mark is an unread step.
UNDECIDED = [
    (r"\ifpdf \def\K{2} \else \def\K{2} \fi SHOW", "2"),
    (r"\ifpdf \def\J{2} \fi \[ 0 = \J \] SHOW", "2 1"),
    (r"\ifpdf {\def\K{2}} \fi SHOW", "1"),
    (r"{\ifpdf \def\K{2} \fi SHOW} SHOW", "? 1"),
    (r"{\def\K{2} \ifpdf \gdef\K{2} \fi SHOW} SHOW", "2 ?"),
    (r"\ifpdf \renewcommand\J{2} \fi \[ 0 = \J \]", "?"),
    (r"\ifpdf \def\alpha{2} \fi \[ 0 = \alpha \]", "?"),
    (r"\newif\ifa \ifpdf \atrue \fi \ifa SHOW \fi SHOW", "? 1"),
    (r"\usepackage{unseen} START \ifdefined\full SHOW \fi \ifmine SHOW \fi SHOW", "? ? 1"),
    (r"\[ 0 = \ifpdf 2 \else 3 \fi \] \[ 0 = 1 \ifpdf \notag \fi \]", "? 1"),
    (r"\[ 0 \ifpdf = \else < \fi 1 \] SHOW", "? ? 1"),
    (r"SHOW \ifpdf \[ = 2 \] \fi \[ = 3 \] SHOW", "1 ? ? 1"),
    (r"SHOW \ifpdf \[ + 2 \] \fi", "?"),
    (r"\ifpdf \excludecomment{no} \fi HIDE(no) SHOW", "? 1"),
    (r"\ifpdf \def\drop#1{} \else \def\drop#1{#1} \fi \drop{SHOW} SHOW", "? 1"),
    (r"\setbox0=\vbox{SHOW} SHOW", "? 1"),
    (r"SHOW \ifpdf \end{document} \fi SHOW", "1 ?"),
    (r"\iffalse SHOW", "?"),
    (r"\def\J#1{\ifnum#1>0 1\J{\numexpr#1-1}\fi} \[ 0 = \J2 \] SHOW", "? 1"),
    (r"\whiledo{\K=0}{SHOW} \loop \ifnum\K=2 \repeat SHOW", "? 1"),
    (r"\edef\K{\the\count0} SHOW", "?"),
    (r"\patchcmd{\K}{1}{2}{}{} SHOW", "?"),
    (r"\pgfmathsetmacro\K{1+1} SHOW", "?"),
    (r"\renewcommandx{\K}[1][1=2]{#1} SHOW", "?"),
    (r"\chardef\K=2 SHOW", "?"),
    (r"\ExplSyntaxOn \cs_set:Npn \K {2} \ExplSyntaxOff SHOW", "?"),
    (r"\AtBeginEnvironment{proof}{\def\K{2}} \begin{proof} SHOW \end{proof}", "?"),
    (r"\unseen[x]{a}{\def\K{2}} SHOW", "?"),
    (r"\def\J{\futurelet\next\relax \def\K{2}} SHOW \J SHOW", "1 ?"),
    (r"\def\J#1{\loop \def#1{2} \repeat} \J\K SHOW", "?"),
    (r"\def\Ka{1} \foreach\x in {a,b}{\expandafter\xdef\csname K\x\endcsname{2}} \[ 0 = \Ka \]", "?"),
]


def document(case):
    preamble, _, body = case.rpartition("START")
    start = r"\documentclass{article} \usepackage{amsmath,amsthm,etoolbox,ifthen,environ} \pagestyle{empty} \def\K{1}"
    body = re.sub(r"HIDE\((\w+)\)", r"\n\\begin{\1}\n\\def\\K{2} SHOW\n\\end{\1}\n", body)
    return rf"{start} {preamble} \begin{{document}} {body} \end{{document}}".replace("SHOW", r"\[ 0 = \K \]")


def values(read):
    return " ".join("?" if step.unread else step.rhs for step in read.steps)


@pytest.mark.parametrize(("case", "expected"), CASES + UNDECIDED, ids=lambda text: text[:80])
def test_values_are_those_of_tex_or_unread_with_a_note(case, expected):
    read = read_text(document(case))
    assert values(read) == expected
    assert bool(read.notes) == ("?" in expected)


@pytest.mark.parametrize(
    ("directives", "expected"),
    [
        ("\\ifpdf\n% pc: assume a > 0\n\\fi", "a > 0 [doubt]"),
        ("\\ifpdf\n% pc: given\n\\[ a > 1 \\] \\fi", "a > 0 [doubt]"),
        ("% pc: given\n\\ifpdf \\[ a > 1 \\] \\fi", "a > 0 [doubt]"),
        ("\\ifpdf\n% pc: reset\n\\fi", "unread"),
        ("\\ifpdf\n% pc: scalar q > 0\n\\fi", "unread"),
        ("\\ifpdf\n% pc: claim a > 1\n\\fi", "unread; a > 0"),
        ("\\ifpdf\n% pc: skip\n\\fi", "a > 0"),
        ("\\begin{proof} \\ifpdf\n% pc: scalar q\n% pc: assume a > 0\n\\fi \\end{proof}", "a > 0"),
    ],
)
def test_a_directive_under_an_undecided_test(document_of, described, directives, expected):
    read = document_of(directives + r" \[ a > 0 \]")
    assert described(read) == expected
    assert not any("a >" in str(hypothesis.statement) for hypothesis in read.steps[-1].context.hypotheses)
    assert r"\ifpdf at d.tex" in read.notes[0]


def test_a_display_that_an_unfollowed_macro_makes_is_not_passed_over_in_silence():
    read = read_text(r"\def\eq{\futurelet\next\relax \begin{equation}} \eq 0 = 1 \end{equation}")
    assert read.incomplete
    assert "was not checked" in read.notes[0]


def test_a_directive_keeps_the_meanings_of_its_own_group(document_of):
    (step,) = document_of("% pc: assume a \\le 1\n{\\def\\le{\\ge} \\[ a = a \\]}").steps
    assert str(step.context.hypotheses[-1].statement) == r"a \le 1"


def test_in_markdown_a_definition_holds_for_the_page():
    assert values(read_text(r"$$\def\K{1} {\def\K{2}} 0 = \K$$ and $$0 = \K$$", file="d.md")) == "2 2"


@pytest.mark.parametrize(("options", "expected"), [("", "2"), ("[sharp]", "3")])
def test_the_options_of_a_local_package(write, options, expected):
    write(
        "mine.sty",
        r"""\ifdefined\J\endinput\fi \newif\ifsharp \DeclareOption{sharp}{\sharptrue} \ProcessOptions\relax
        \renewcommand\normalsize{\@setfontsize\normalsize\@xpt\@xiipt} \normalsize
        \AtEndOfPackage{\edef\K{\J}} \ifsharp \def\J{3} \else \def\J{2} \fi""",
    )
    assert values(read_document(write("d.tex", document(rf"\usepackage{options}{{mine}} START SHOW")))) == expected


def test_a_class_that_restyles_displays_and_theorems_costs_no_step(write):
    write(
        "mine.cls",
        r"""\input{size10.clo} \renewenvironment{equation}{\refstepcounter{equation}\mathdisplay}{\endmathdisplay}
        \def\maketitle{\@tfor\x:=a\do{\def\quad{}}} \def\theorem#1{\@for\x:=#1\do{\@namedef{end#1}{}}}""",
    )
    body = r"\maketitle \theorem{lemma} \begin{equation} 0 = 1 \quad \end{equation} \[ 0 = 2 \]"
    read = read_document(write("d.tex", rf"\documentclass{{mine}} \begin{{document}} {body} \end{{document}}"))
    assert (values(read), read.notes) == ("1 2", ())


@pytest.mark.parametrize(
    ("written", "printed"),
    [
        (r"\frac\s2", r"\frac{a + b}{2}"),
        (r"\dfrac{\frac{1}{c}}\s", r"\frac{\frac{1}{c}}{a + b}"),
        (r"\sqrt\s", r"\sqrt{a} + b"),
        (r"\flatfrac{\s}{2}", "a + b/2"),
        (r"\ln[2](a (b + c))", r"\ln^2(a (b + c))"),
        (r"\log[a + b] + \log{a} + \log(a)^2", r"\log[a + b] + \log{a} + \log(a)^2"),
        (r"\exp{\s} + \exp(a)", r"\exp(a + b) + \exp(a)"),
        (r"\ip*{x} y", r"\langle x, x \rangle y"),
        (r"\braket{x} {y}", r"\langle x, y \rangle"),
        (r"\vb*{v} + \vu*{v} + \va{v}", r"\boldsymbol{v} + \hat{\boldsymbol{v}} + \vec{\mathbf{v}}"),
        (r"\grad{f}(x)", r"\nabla f(x)"),
        (r"a \qif* a > 0", r"a \quad\text{if}\quad a > 0"),
        (r"a \div b", r"\unknown"),
        (r"\var", r"\unknown"),
    ],
)
def test_arguments_and_the_physics_package(reading, written, printed):
    start = r"\def\s{a + b} \def\var{1} \usepackage{physics}"
    assert reading(rf"{start} \[ 0 = {written} \]") == reading(rf"\[ 0 = {printed} \]")


def test_files_that_are_optional_or_left_out(write):
    write("two.tex", "\\def\\K{2} \\endinput \\[ 0 = \\K \\]\n\\def\\K{9}")
    write("three.tex", r"\[ 0 = 3 \]")
    case = r"\includeonly{two} START \IfFileExists{none}{SHOW}{} \InputIfFileExists{two}{SHOW}{} \include{three}"
    read = read_document(write("d.tex", document(case)))
    assert values(read) == "1 2"
    assert "leaves out three" in read.notes[0]


@pytest.mark.parametrize("opener", [r"\csname", r"\if", r"\ifnum", r"\expandafter\a"])
def test_nesting_is_limited(opener):
    with pytest.raises(ProofcheckError, match="past the limit"):
        read_text(opener * 2_000 + r"\fi")


def printed_by_pdflatex(case):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "d.tex").write_text(r"\AddToHook{begindocument}{\showoutput}" + document(case))
        subprocess.run(["pdflatex", "-interaction=batchmode", "d"], cwd=folder, capture_output=True, check=False)
        log = Path(folder, "d.log").read_text("latin-1")
    glyphs = "".join(re.findall(r"^\.+\\O\w+/cmr/m/n/10 ([\d=])$", log, re.MULTILINE))
    return " ".join(glyphs.split("0=")[1:])


if __name__ == "__main__":
    for case, expected in CASES:
        if "?" not in expected and (printed := printed_by_pdflatex(case)) != expected:
            print(f"{case}\n  expected {expected}, printed {printed}")
