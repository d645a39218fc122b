import json

import pytest

from proofcheck.errors import ProofcheckError

TWO = r"a \le b; b = c"


@pytest.mark.parametrize(
    "text",
    [
        "$$\n\\begin{aligned}\na &\\le b \\\\\\\n&= c\n\\end{aligned}\n$$",
        "\\begin{align\\*}\na &amp;\\le b \\\\\\\\\n&amp;= c\n\\end{align\\*}",
        "> [!note]\n> $$\n> a \\le b\n> = c\n> $$",
        "1. So\n\n    $$\n    a \\le b\n    = c\n    $$ {#eq-one}",
        "---\ntitle: 100% $$x = y$$\n---\nIt costs $5 or 5%. $$a ≤ b = c$$ and `$$x = y$$`",
        "```\n$$x = y$$\n```\n```math\na \\le b = c\n```",
        ":::{math}\n:label: one\na \\le b = c\n:::",
        "{% katex display %}\na \\le b\n{% endkatex %}\n{{< katex display >}} = c {{< /katex >}}",
        "\\\\[ a \\le b = c \\\\]",
        "$\\newcommand{\\lt}{\\le}$\n\n$$a \\lt b = c。$$",
        "$$a \\le b$$\n\nand since $$f$$ is convex,\n\n$$= c$$",
        "$$a \\le b\n\nThat one was left open. $$b = c$$",
    ],
)
def test_pages(reading, text):
    assert reading(text, "d.md") == TWO


def test_escapes_that_markdown_needs_are_undone(reading):
    assert reading(r"$$\\|x\_k - x^\*\\| \le 1$$", "d.md") == r"\|x_{k} - x^*\| \le 1"


@pytest.mark.parametrize("file", ["d.md", "d.tex"])
def test_line_ends_marks_and_odd_spaces_change_nothing(reading, file):
    directive = "<!-- pc: scalar p, q -->" if file == "d.md" else "% pc: scalar p, q"
    text = f"{directive}\n$$\np \\le q\n$$\n"
    assert reading("\ufeff" + text.replace("\n", "\r\n").replace(" ", "\u00a0"), file) == r"p \le q"


def test_a_place_in_a_notebook_names_its_cell(document_of):
    cells = [
        {"cell_type": "markdown", "source": ["<!-- pc: scalar p -->"]},
        {"cell_type": "code", "source": ["# $$p = 2$$"]},
        {"cell_type": "markdown", "source": ["So\n", "$$p = 1$$"]},
    ]
    (step,) = document_of(json.dumps({"cells": cells}), "d.ipynb").steps
    assert str(step.place) == "d.ipynb:cell 3:2:5"
    assert not step.guessed


@pytest.mark.parametrize(("text", "cause"), [('{"cells": [', "not JSON"), ("[1]", "not a notebook")])
def test_a_damaged_notebook_is_named(document_of, text, cause):
    with pytest.raises(ProofcheckError, match=cause):
        document_of(text, "d.ipynb")
