"""The macros of LaTeX and of packages that we follow, written in TeX."""

LATEX = r"""
\def\@empty{} \def\@gobble#1{} \def\@gobbletwo#1#2{} \def\@firstofone#1{#1} \def\@iden#1{#1}
\def\@firstoftwo#1#2{#1} \def\@secondoftwo#1#2{#2} \def\@setfontsize#1#2#3{} \def\z@{0} \def\@ne{1}
\def\@namedef#1{\expandafter\def\csname#1\endcsname} \def\@nameuse#1{\csname#1\endcsname}
\def\InputIfFileExists#1#2#3{\IfFileExists{#1}{#2\input{#1}}{#3}}
\def\csdef#1{\expandafter\def\csname#1\endcsname} \def\csgdef#1{\expandafter\gdef\csname#1\endcsname}
\def\csedef#1{\expandafter\edef\csname#1\endcsname} \def\csxdef#1{\expandafter\xdef\csname#1\endcsname}
\def\cslet#1{\expandafter\let\csname#1\endcsname} \def\letcs#1#2{\expandafter\let\expandafter#1\csname#2\endcsname}
\def\csletcs#1{\expandafter\letcs\csname#1\endcsname} \def\csuse#1{\csname#1\endcsname}
\def\undef#1{\let#1\undefined} \def\csundef#1{\cslet{#1}\undefined} \def\expandonce#1{\unexpanded\expandafter{#1}}
\def\csappto#1{\expandafter\appto\csname#1\endcsname} \def\cspreto#1{\expandafter\preto\csname#1\endcsname}
\def\robustify#1{} \let\repeat\fi
"""

# The option under which a package drops text, and its commands then.
DROPPING = {
    "todonotes": ("disable", r"\newcommand\todo[2][]{}"),
    "changes": (
        "final",
        r"\newcommand\added[2][]{#2} \newcommand\deleted[2][]{} \newcommand\replaced[3][]{#2}",
    ),
}

_WORDS = "if then else otherwise unless given using assume since let for all even odd integer and or as in"
# Its other commands stay unknown.
PHYSICS = r"""
\DeclarePairedDelimiter\norm\lVert\rVert \DeclarePairedDelimiter\abs\lvert\rvert \let\absolutevalue\abs
\DeclarePairedDelimiter\pqty() \DeclarePairedDelimiter\bqty[] \DeclarePairedDelimiter\Bqty\{\}
\DeclarePairedDelimiter\vqty\lvert\rvert \DeclarePairedDelimiterXPP\order[1]{\mathcal{O}}(){}{#1}
\NewDocumentCommand\innerproduct{s m g}{\left\langle#2,\IfValueTF{#3}{#3}{#2}\right\rangle}
\let\ip\innerproduct \let\braket\innerproduct
\NewDocumentCommand\outerproduct{s m g}{\left(\left(#2\right)\left(\IfValueTF{#3}{#3}{#2}\right)^\top\right)}
\let\op\outerproduct \let\dyad\outerproduct \let\ketbra\outerproduct
\NewDocumentCommand\vectorbold{s m}{\IfBooleanTF{#1}{\boldsymbol{#2}}{\mathbf{#2}}} \let\vb\vectorbold
\NewDocumentCommand\vectorarrow{s m}{\IfBooleanTF{#1}{\vec{\boldsymbol{#2}}}{\vec{\mathbf{#2}}}} \let\va\vectorarrow
\NewDocumentCommand\vectorunit{s m}{\IfBooleanTF{#1}{\hat{\boldsymbol{#2}}}{\hat{\mathbf{#2}}}} \let\vu\vectorunit
\def\vdot{\cdot} \let\dotproduct\vdot \def\flatfrac#1#2{#1/#2}
\NewDocumentCommand\gradient{g}{\nabla\IfValueT{#1}{ #1}} \let\grad\gradient
\let\divisionsymbol\div \let\div\divergence
\NewDocumentCommand\qqtext{s m}{\IfBooleanF{#1}{\quad}\text{#2}\quad} \let\qq\qqtext \def\qc{,\quad} \let\qcomma\qc
""" + "".join(rf"\def\q{word}{{\@ifstar{{\qq*{{{word}}}}}{{\qq{{{word}}}}}}}" for word in _WORDS.split())

# Unless it is loaded with `notrig`.
PHYSICS_FUNCTIONS = r"""
\let\exponential\exp \let\logarithm\log \let\naturallogarithm\ln
\NewDocumentCommand\exp{g}{\exponential\IfValueT{#1}{\left\{#1\right\}}}
\NewDocumentCommand\trigbraces{m o d()}{%
  \IfValueTF{#3}{\IfValueTF{#2}{#1^{#2}(#3)}{#1(#3)}}{#1\IfValueT{#2}{[#2]}}}
\def\log{\trigbraces\logarithm} \def\ln{\trigbraces\naturallogarithm}
"""
