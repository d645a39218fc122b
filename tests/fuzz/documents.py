"""Fuzz the document reader: python tests/fuzz/documents.py -max_total_time=1200"""

import json

import atheris
from harness import CONTEXT, OPERANDS, RELATIONS, SIGNS, read, run, soup, words

MARKUP = words(
    r"""\[ \] $ $$ { } ^ _ # #1 % \begin{align} \end{align} \begin{aligned} \end{aligned} \begin{array}{rl}
    \end{array} \begin{cases} \end{cases} \begin{proof} \end{proof} \begin{verbatim} \begin \end \def\m \m
    \newcommand{\m}[1] \let\m \newenvironment{e} \begin{e} \DeclarePairedDelimiter\m \usepackage{physics}
    \norm \qty \iffalse \else \fi \verb \input \text \text{if} \text{by} \text{and} \text{for~all} \text{so}
    \forall \in \implies \iff \dots \underbrace \overset \mathbf \mathrm \rm \hat \frac \sqrt \over \not
    \tag \label \hspace \kern . : ; ` ``` <!-- --> > <pre> \\\ ² ₖ x̃ ‖ %pc:given %pc:skip %pc:reset <!--pc:
    claim ::: √ \ifblank \ifthenelse \equal \NewDocumentCommand\m{som} \csname \endcsname \expandafter \ifx
    \uncover<2-> \multicolumn \vcenter \makebox max( \text{(we} \text{remark}"""
)
EVERYTHING = OPERANDS + SIGNS + RELATIONS + MARKUP + ["\n", "\n\n", "\n    "]


def no_relation_is_dropped(data):
    """Between sides of any kind, a relation that opens a row is a step."""
    parts = OPERANDS + [sign for sign in SIGNS if sign != "\\\\"]
    rows = ["x"]
    for _ in range(data.ConsumeIntInRange(1, 4)):
        side = [data.PickValueInList(parts) for _ in range(data.ConsumeIntInRange(0, 12))]
        rows.append(rf"\\ & {data.PickValueInList(RELATIONS)} a {' '.join(side)}")
    steps = read("\\begin{align}" + "\n".join(rows) + "\\end{align}", "d.tex", CONTEXT)
    assert [step.place.line for step in steps] == list(range(2, len(rows) + 1)), rows


def one_input(raw):
    data = atheris.FuzzedDataProvider(raw)
    kind = data.ConsumeIntInRange(0, 6)
    if kind == 0:
        no_relation_is_dropped(data)
    elif kind == 1:
        read(data.ConsumeUnicodeNoSurrogates(2000), data.PickValueInList(["d.tex", "d.md", "d.ipynb"]))
    elif kind == 2:
        read(rf"\[{soup(data, OPERANDS + SIGNS, 25)} = {soup(data, OPERANDS + SIGNS, 8)}\]", "d.tex", CONTEXT)
    elif kind == 3:
        read(rf"\begin{{align}}{soup(data, EVERYTHING, 60)}\end{{align}}", "d.tex", CONTEXT)
    elif kind == 4:
        cells = [{"cell_type": "markdown", "source": soup(data, EVERYTHING, 30)} for _ in range(2)]
        read(json.dumps({"cells": cells}), "d.ipynb")
    else:
        read(soup(data, EVERYTHING, 80), "d.tex" if kind == 5 else "d.md")


if __name__ == "__main__":
    run(one_input)
