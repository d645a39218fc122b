"""In these pages, `a = 1` is a display that the dialect shows, and `a = 0` is code or hidden."""

import json
import re

import pytest

from proofcheck.errors import ProofcheckError

SHOWN = [
    # MyST
    "```{math} a = 1\n```",
    "```{math} a = 1\na = 1\n```",
    "```{math}\n:label: a=0\n:nowrap:\n\na = 1\n\n\n\na = 1\n```",
    "```{math}\n\n:label:one\na = 1\n```",
    "~~~{math}\n---\nlabel: one\n---\na = 1\n~~~",
    "::: {math}\n:label: one\na = 1\n\na = 1\n:::",
    "```{math}\n\\begin{aligned}\n\na = 1\n\n\\end{aligned}\n```",
    "1. So\n\n   ```{math}\n   :label: one\n\n   a = 1\n   ```",
    "> ```{math}\n> :label: one\n> a = 1\n>\n> a = 1\n> ```",
    "- ```{math}\n  a = 1\n  ```",
    "```{math}\na = 1",
    "```{note} $$a = 1$$\n```",
    "```{Hint}\n:class: dropdown\n$$a = 1$$\n```",
    "`````{tab-set}\n````{tab-item} One\n```{math}\na = 1\n```\n````\n`````",
    "::::{prf:lemma} Title\n:label: one\n:::{dropdown}\n~~~math\na = 1\n~~~\n:::\n::::",
    "````{note}\n```latex\n\n$$a = 0$$\n```\n\n    x $$a = 0$$\n\n$$a = 1$$\n````",
    ":::{code-block} latex\n$$a = 0$$\n:::\n$$a = 1$$",
    "```{code-cell} ipython3\nprint('$$a = 0$$')\n```",
    "```{solution} one\n:hidden:\n$$a = 0$$\n```\n$$a = 1$$",
    "% $$a = 0$$\n\n```{note}\n% $$\n% a = 0\n% $$\n$$a = 1$$\n```",
    "> ````{note}\n> > $$\n> > a = 1\n> > $$\n> ````",
    "```{raw} latex\n% \\[a = 0\\]\n\\[a = 1\\]\n```",
    # pandoc and Quarto
    "Term\n\n:   One\n\n    $$a = 1$$\n\n        x $$a = 0$$",
    "Term\n  ~ One\n\n    ```math\n    a = 1\n    ```",
    *(
        f"{mark} One\n\n    $$a = 1$$"
        for mark in ["(a)", "a)", "a.", "iv.", "(i)", "#.", "(@)", "(@good)", "(1)", "A. "]
    ),
    "(a) One\n(b) Two\n\n    (i) Three\n\n        $$a = 1$$",
    "1. One\n    a. Two\n\n        $$a = 1$$",
    "- One\n  (i) Two\n\n      $$a = 1$$",
    "> (a) One\n>\n>     $$a = 1$$",
    "(a) One\n\n        x $$a = 0$$",
    "B. Russell wrote\n\n    x $$a = 0$$",
    "Text[^n]\n\n[^n]: One\n\n    $$a = 1$$",
    "::: {#thm-one}\n::: anything\n$$a = 1$$\n:::\n:::",
    "::: {.hidden}\n::: note\n$$a = 0$$\n:::\n```math\na = 0\n```\n:::\n$$a = 1$$",
    "::: content-hidden\n$$a = 0$$\n:::",
    '::: {.content-hidden when-format="pdf"}\n$$a = 1$$\n:::',
    '::: {style="display: none"}\n$$a = 0$$\n:::',
    "::: note\n```\n:::\n$$a = 0$$\n```\n$$a = 1$$\n:::",
    "[$$a = 0$$]{.content-hidden} and [$$a = 1$$]{.mark}",
    "```{=latex}\n\\begin{equation} a = 1 \\end{equation}\n```",
    "\\begin{comment}\n$$a = 0$$\n\\end{comment}\n\\begin{array}{l} a = 1 \\end{array}",
    "```{=html}\n<p>\\[a = 1\\]</p>\n```",
    '```{r, echo=FALSE}\ncat("$$a = 0$$")\n```\n```{.math}\na = 0\n```',
    '```{theorem, name="One"}\n$$a = 1$$\n```',
    # MkDocs
    *(f"{head}\n\n    $$a = 1$$" for head in ["!!! note", "!!!note", '???+ tip "T"', '===! "T"', "===+ 'T'"]),
    "!!! note\n\n    One\n\n\n\n    $$a = 1$$",
    "!!! note\n\n\t$$a = 1$$",
    '=== "T"\n\n    ??? note\n\n        ```math\n        a = 1\n        ```',
    "!!! note\n\n    ```\n\n    $$a = 0$$\n    ```\n\n        x $$a = 0$$",
    "1. One\n\n    !!! note\n        $$a = 1$$",
    "!!! note\n    One\n\nText\n\n    x $$a = 0$$",
    "/// note | Title\n$$a = 1$$\n///",
    # GitHub and HTML
    "```math\n$$a = 1$$\n```",
    "<details>\n<summary>Why</summary>\n\n```math\na = 1\n```\n</details>",
    "<div hidden><div>\n\n$$a = 0$$\n\n</div>$$a = 0$$</div>\n\n$$a = 1$$",
    '<span style="display:none">$$a = 0$$</span> $$a = 1$$',
    "<!--\n```\n$$a = 0$$\n-->\n$$a = 1$$",
    "<!--\n````{note}\n```{math}\na = 0\n```\n````\n-->",
    "[//]: # ($$a = 0$$)",
    "{% comment %}{% endif %}$$a = 0$${% endcomment %}",
    "% $$a = 1$$",
    "$$\n~~~ a = 1\n$$\n\n$$a = 1$$",
]


@pytest.mark.parametrize("text", SHOWN)
def test_what_is_shown_is_read_at_its_place(document_of, text):
    document = document_of(text, "d.md")
    rows = enumerate(text.split("\n"), 1)
    places = [(row, found.start() + 3) for row, line in rows for found in re.finditer("a = 1", line)]
    assert [(step.place.line, step.place.column, str(step.relation)) for step in document.steps] == [
        (*place, "a = 1") for place in places
    ]
    assert document.notes == ()


@pytest.mark.parametrize(
    ("text", "cause", "incomplete"),
    [
        ("```{mystery}\n$$a = 0$$\n```", "d.md:1:1: {mystery} is not a directive", True),
        (":::{mystery}\na \\le 0\n:::", "{mystery}", True),
        ("```{amsmath}\na = 0\n```", "{amsmath}", True),
        ("Text\n\n    More\n\n    $$a = 0$$", "indented as code", False),
        ("```{eval-rst}\n.. math:: a = 0\n```", "{eval-rst}", True),
        ("Text\n\n```\ncode\n\n$$a = 0$$", "d.md:3:1: a code fence is left open", True),
        ("::: {.hidden}\n$$a = 0$$", "never closed", True),
        ("Text\n\n    $$a = 0$$", "indented as code", False),
        ("Text\n\n    <!-- pc: skip -->", "indented as code", False),
        ("::: hidden\n<!-- pc: skip -->\n:::", "not in force", False),
        ("---\nabstract: $$a = 0$$\n---", "front matter", False),
    ],
)
def test_what_is_passed_over_gets_a_note(document_of, text, cause, incomplete):
    document = document_of(text, "d.md")
    (note,) = document.notes
    assert cause in note
    assert (document.steps, document.incomplete) == ((), incomplete)


def test_an_unknown_directive_with_no_mathematics_gets_no_note(document_of):
    assert document_of("```{toctree}\n:maxdepth: 2\nintro\n```", "d.md").notes == ()


@pytest.mark.parametrize(
    ("opening", "closing", "indent"),
    [
        ("```{prf:proof}", "```", ""),
        (":::{proof}\n:label: one", ":::", ""),
        ("~~~{admonition} Why\n:class: dropdown, proof", "~~~", ""),
        ("::: {.proof}\n::: note\n:::", ":::", ""),
        (":::: proof ::::", "::::", ""),
        (":::proof[Title]", ":::", ""),
        ('<div class="proof">\n', "</div>", ""),
        ("/// proof | Title", "///", ""),
        ('??? proof "Title"\n', "", "    "),
    ],
)
def test_a_directive_ends_with_its_proof(document_of, opening, closing, indent):
    text = f"{opening}\n{indent}<!-- pc: scalar p -->\n{indent}$$p = 1$$\n{closing}\n\n$$p = 2$$"
    assert [bool(step.guessed) for step in document_of(text, "d.md").steps] == [False, True]


@pytest.mark.parametrize("opening", ["```{note}", "::: {.callout-note title='A proof'}", "```{prf:theorem}"])
def test_a_directive_outlives_any_other_container(document_of, opening):
    (step,) = document_of(f"{opening}\n<!-- pc: scalar p -->\n{opening[:3]}\n$$p = 2$$", "d.md").steps
    assert not step.guessed


def test_a_proof_may_span_the_cells_of_a_notebook(document_of):
    texts = ["::: {.proof}\n<!-- pc: scalar p -->", "$$p = 1$$\n:::", "```{math}\np = 2\n```"]
    cells = [{"cell_type": "markdown", "source": text} for text in texts]
    assert [bool(step.guessed) for step in document_of(json.dumps({"cells": cells}), "d.ipynb").steps] == [False, True]


@pytest.mark.parametrize("hidden", ["::: {.hidden}\n$$%s$$\n:::", '<div style="display:none">\\(%s\\)</div>'])
def test_hidden_content_still_defines_macros(reading, hidden):
    assert reading(hidden % r"\newcommand{\one}{1}" + "\n\n$$a = \\one$$", "d.md") == "a = 1"


def test_a_blank_line_in_a_github_fence_ends_nothing(reading):
    assert reading("```math\na = b\n\nc\n```", "d.md") == "a = b c"


def test_a_display_left_open_ends_before_a_fence(reading):
    assert reading("$$a = 1\n```\n$$a = 0$$\n```\n$$a = 2$$", "d.md") == "a = 1; a = 2"


def test_a_percent_line_is_a_directive_in_myst(document_of):
    (step,) = document_of("% pc: scalar p\n\n```{math}\np = 1\n```", "d.md").steps
    assert not step.guessed


@pytest.mark.parametrize(
    ("line", "steps"),
    [
        ("% pc: assume a \\ge 1", "a \\ge 0 [doubt]; b = 1 [doubt]"),
        ("So % pc: given", "b = 1 [doubt]"),
        ("> %PC : skip", "b = 1"),
        ("% pc: reset", "unread; unread"),
    ],
)
def test_a_percent_line_elsewhere_gets_a_note_and_risks_no_verdict(document_of, described, line, steps):
    document = document_of(f"{line}\n\n$$a \\ge 0$$\n\n$$b = 1$$", "d.md")
    assert described(document) == steps
    (note,) = document.notes
    assert "d.md:1:" in note and "<!-- pc:" in note


@pytest.mark.parametrize(
    ("directive", "steps"), [("assume a = 1", "a = 1 [doubt]"), ("given", "a = 1 [doubt]"), ("skip", "a = 1")]
)
def test_a_hypothesis_in_an_unknown_directive_keeps_later_steps_from_being_refuted(reading, directive, steps):
    assert reading(f"```{{mystery}}\n<!-- pc: {directive} -->\n$$b = 1$$\n```\n$$a = 1$$", "d.md") == steps


@pytest.mark.parametrize("text", ["```{note}\n" * 50, "> " * 200 + "$$a = 1$$"])
def test_nesting_has_a_limit(document_of, text):
    with pytest.raises(ProofcheckError, match="nested past the limit"):
        document_of(text, "d.md")
