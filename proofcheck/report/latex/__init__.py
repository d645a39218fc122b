"""A checked derivation as a LaTeX document. Its comments hold the directives, so it can be checked again."""

from __future__ import annotations

from pathlib import Path

from proofcheck.check import DocumentResult
from proofcheck.report.latex import sentences
from proofcheck.report.latex.body import Body
from proofcheck.report.latex.typesetting import prose

_PREAMBLE = r"""\documentclass{article}
\usepackage{amsmath,amssymb,amsthm}
\usepackage[textwidth=400pt,textheight=660pt]{geometry}
\newtheorem{theorem}{Theorem}
\newtheorem{lemma}{Lemma}
\newtheorem{claim}{Claim}
\allowdisplaybreaks
\makeatletter\@beginparpenalty=10000\makeatother % a list stays with the words that lead to it
\setlength{\emergencystretch}{3em}"""
_FRAGMENT = r"""% It needs \usepackage{amsmath,amssymb,amsthm}.
\ifdefined\theorem\else\newtheorem{theorem}{Theorem}\fi
\ifdefined\lemma\else\newtheorem{lemma}{Lemma}\fi
\ifdefined\claim\else\newtheorem{claim}{Claim}\fi"""


def as_latex(
    result: DocumentResult, *, fragment: bool = False, expand: bool = False, prove_imports: bool = False
) -> str:
    body = list(Body(result, expand=expand, prove_imports=prove_imports))
    opening = "% Written by `proofcheck latex`. The comments that start with pc let `proofcheck check` read it again."
    if fragment:
        return "\n\n".join([f"{opening}\n{_FRAGMENT}", *body]) + "\n"
    title = prose(
        sentences.sentence(result.document.title) if result.document.title else [Path(result.document.file).name]
    )
    front = rf"\title{{{title}}}" + "\n\n\\begin{document}\n\n" + rf"\section*{{{title}}}"
    return "\n\n".join([f"{opening}\n{_PREAMBLE}", front, *body, r"\end{document}"]) + "\n"
