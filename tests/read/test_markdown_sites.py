"""Macros from the configuration of a book or site, and the files that its pages include."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from proofcheck.read import read_document

USE = "<!-- pc: scalar a -->\n\n$$\\twice{a} = 1$$\n"
TABLE = r'{twice: ["2 #1", 1]}'
SCRIPT = f"window.MathJax = {{tex: {{macros: {TABLE}}}}};"
BOOK = "sphinx:\n  config:\n    mathjax_config:\n      TeX:\n        Macros:\n          twice: ['2 #1', 1]\n"


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def read(files, page="docs/page.md", **options):
        for name, text in ({page: USE} | files).items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(text, "utf-8")
        return read_document(page, **options)

    return read


@pytest.mark.parametrize(
    "files",
    [
        {"myst.yml": "project:\n  math:\n    '\\twice': '2 #1'"},
        {"myst.yml": "extends: m.yml", "m.yml": "project:\n  math:\n    \\twice: {title: T, macro: '2 #1'}"},
        {"_config.yml": BOOK, "_toc.yml": ""},
        {"_config.yml": "title: T", "_toc.yml": "", "_static/m.js": SCRIPT},
        {"conf.py": "import os\nos.remove('x')\nmathjax3_config = {'tex': {'macros': {'twice': [r'2 #1', 1]}}}"},
        {"conf.py": "m = {}\nmathjax3_config = dict(tex=dict(macros=m))\nm['twice'] = ('2' + ' #1', 1)"},
        {"conf.py": r"""katex_options = r'macros: {"\\twice": "2 #1"}'"""},
        {"conf.py": "html_static_path = ['s']\nhtml_js_files = [('m.js', {})]", "s/m.js": SCRIPT},
        {
            "mkdocs.yml": "x: !!python/name:a.b\ny: !ENV [A, b]\nextra_javascript:\n- js/m.js\n- https://example.org/t.js",
            "docs/js/m.js": SCRIPT,
        },
        {"mkdocs.yml": "docs_dir: .\nextra_javascript:\n- path: m.js", "m.js": SCRIPT},
        {"mkdocs.yml": "theme: {custom_dir: o}", "o/main.html": f"{{% block a %}}<script>{SCRIPT}</script>"},
        {"_quarto.yml": "format:\n  html:\n    include-in-header: m.html", "m.html": f"<script>{SCRIPT}</script>"},
        {"_quarto.yml": "include-before-body:\n- file: m.html", "m.html": r"<p>\(\newcommand\twice[1]{2 #1}\)</p>"},
        {"_quarto.yml": "format: {pdf: {include-in-header: m.tex}}", "m.tex": "\\def\\twice#1{2 #1} % \\def\\twice{}"},
        {"_quarto.yml": f"include-in-header:\n  text: |\n    <script>{SCRIPT}</script>"},
        {"_quarto.yml": "", "docs/_metadata.yml": "header-includes: '\\def\\twice#1{2 #1}'"},
    ],
)
def test_macros_of_a_site(read, described, files):
    document = read(files)
    assert (described(document), document.notes) == ("2 a = 1", ())
    assert set(document.sources) == {"docs/page.md", *files} - {"_toc.yml"}


@pytest.mark.parametrize(
    "head",
    [
        "---\nmath:\n  '\\twice': '2 #1'\n---",
        '---\nheader-includes:\n- "\\\\newcommand{\\\\twice}[1]{2 #1}"\n---',
        "---\nmath: true\nheader-includes: |\n  \\def\\twice#1{2 #1}\n---",
        f'<script type="text/x-mathjax-config">MathJax.Hub.Config({{TeX: {{Macros: {TABLE}}}}});</script>',
        "<script>// macros\nMathJax = {tex: {'macros': {twice: [String.raw`\\two #1`, 1], two: '\\x32',}}}</script>",
        '<script>MathJax = {tex: {macros: {twice: ["#1 #2", 2, "2"]}}}</script>',
        r'<script>const macros = {"\\twice": "2 " + "#1"}; renderMathInElement(document.body, {macros});</script>',
        r'<script>let m = {}; m["\\twice"] = `2 #1`; katex.render(x, y, {macros: m});</script>',
        r"""<script src="https://example.org/katex.js" onload="katex.f({macros: {'\\twice': '2 #1'}})"></script>""",
        f"```{{=html}}\n<script>{SCRIPT}</script>\n```",
    ],
)
def test_macros_of_a_page(read, described, head):
    document = read({"docs/page.md": f"{head}\n\n{USE}"})
    assert (described(document), document.notes) == ("2 a = 1", ())


def test_a_script_holds_for_the_displays_above_it(read, described):
    assert described(read({"docs/page.md": f"{USE}\n<script>{SCRIPT}</script>"})) == "2 a = 1"


@pytest.mark.parametrize("shown", ["```html\n%s\n```", "<!-- %s -->", "`%s`", "Text\n\n    %s"])
def test_a_script_in_code_or_a_comment_defines_nothing(read, described, shown):
    assert described(read({"docs/page.md": shown % f"<script>{SCRIPT}</script>" + f"\n\n{USE}"})) == "unread"


def test_a_notebook_takes_macros_from_its_first_cell(read, described):
    cells = [
        {"cell_type": "raw", "source": "---\nmath: {\\twice: '2 #1'}\n---"},
        {"cell_type": "markdown", "source": USE},
    ]
    assert described(read({"n.ipynb": json.dumps({"cells": cells})}, "n.ipynb")) == "2 a = 1"


def test_the_page_and_the_command_line_override_the_site(read, described):
    site = {"myst.yml": "project:\n  math: {\\twice: '3 #1'}", "m.tex": r"\def\twice#1{2 #1}"}
    assert described(read(site, macros=["m.tex"])) == "2 a = 1"
    assert described(read(site | {"docs/page.md": f"---\nmath: {{\\twice: '4 #1'}}\n---\n{USE}"})) == "4 a = 1"


def _mkdocs(script):
    return {"mkdocs.yml": "extra_javascript: [m.js]", "docs/m.js": script}


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"myst.yml": "project:\n  math: {'\\exp': '2 #1'"}, "not YAML"),
        ({"myst.yml": 'project:\n  math: {\\exp: "\\frac{#1}{2}"}'}, "definition of \\exp"),
        ({"conf.py": "mathjax3_config = {'tex': {'macros': {'exp': ["}, "not Python"),
        ({"conf.py": "mathjax3_config = {'tex': {'macros': {'exp': f()}}}"}, "definition of exp"),
        ({"conf.py": "m = {'exp': '2'}\nmathjax3_config = {'tex': {'macros': m}}\nm.update(f())"}, "spell out"),
        (_mkdocs("MathJax = {tex: {macros: {exp: '2'"), "not JavaScript"),
        (_mkdocs("MathJax = {tex: {macros: {exp: `${two}`}}}"), "definition of exp"),
        (_mkdocs("MathJax = {tex: {macros: {exp: '2', ...more()}}}"), "spell out"),
        (_mkdocs("MathJax = {tex: {macros: {exp: '2} {'}}}"), "definition of exp"),
        (_mkdocs("if (x) MathJax.tex.macros.exp = '2'"), "definition of exp"),
        (_mkdocs("MathJax = {tex: {macros: x ? {macros: {exp: '2'}} : {macros: {exp: '3'}}}}"), "two ways"),
    ],
)
def test_a_macro_that_cannot_be_read_loses_even_its_standard_meaning(read, described, files, cause):
    document = read(files | {"docs/page.md": "<!-- pc: scalar a -->\n$$\\exp{a} = 1$$\n$$a = 1$$"})
    assert described(document) == "unread; a = 1"
    assert any(cause in note for note in document.notes)


@pytest.mark.parametrize(("name", "cause"), [("../../m.js", "outside the project"), ("gone.js", "not found")])
def test_a_script_that_is_not_in_the_project_is_a_note(read, described, name, cause):
    document = read({"site/mkdocs.yml": f"extra_javascript: [{name}]", "m.js": SCRIPT}, "site/docs/page.md")
    assert described(document) == "unread"
    assert cause in document.notes[0]


def test_a_copy_of_the_renderer_is_no_configuration(read):
    document = read({"mkdocs.yml": "extra_javascript: [katex.min.js]", "docs/katex.min.js": "katex = {macros: f()}"})
    assert (document.notes, document.sources) == ((), ("docs/page.md", "mkdocs.yml"))


def test_configuration_above_the_project_is_not_read(read, described):
    assert described(read({"myst.yml": "project:\n  math: {\\twice: '2 #1'}", "docs/.git/HEAD": ""})) == "unread"


def test_every_page_of_a_myst_project_has_comments(read, described):
    assert (
        described(read({"myst.yml": "version: 1", "docs/page.md": "% pc: scalar a\n% $$a = 0$$\n$$a = 1$$"})) == "a = 1"
    )


PART = "$$a = 1$$\n<!-- --8<-- [start:mid] -->\n$$a = 2$$\n<!-- --8<-- [end:mid] -->\n$$a = 3$$\n"


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("```{include} part.md\n```", [1, 3, 5]),
        (":::{include} part.md\n:start-line: 2\n:end-line: 3\n:::", [3]),
        ("```{include} part.md\n---\nstart-after: '[end:mid] -->'\n---\n```", [5]),
        ("```{include} part.md\n:literal:\n```\n```{literalinclude} part.md\n```", []),
        ('{{< include "part.md" >}}', [1, 3, 5]),
        ("{{{< include part.md >}}}", []),
        ("::: hidden\n{{< include part.md >}}\n:::", []),
        ('```{r, child="part.md"}\n```', [1, 3, 5]),
        ("{% include_relative part.md %}", [1, 3, 5]),
        ('!!! note\n\n    --8<-- "docs/part.md"', [1, 3, 5]),
        ('--8<-- "docs/part.md:3:4"', [3]),
        ('--8<-- "docs/part.md:mid"', [3]),
        ("--8<--\n;gone.md\ndocs/part.md::1\n--8<--", [1]),
        ('```\n--8<-- "docs/part.md"\n```', []),
    ],
)
def test_includes(read, text, lines):
    document = read({"mkdocs.yml": "site_name: S", "docs/page.md": text, "docs/part.md": PART})
    assert [str(step.place) for step in document.steps] == [f"docs/part.md:{line}:5" for line in lines]
    assert document.notes == ()


@pytest.mark.parametrize(
    "text", ["```{include} gone.md\n```", "```{include} part.md\n:lines: 1,3\n```", '--8<-- "part.md:other"']
)
def test_an_include_that_is_not_followed_is_a_note(read, text):
    document = read({"docs/page.md": text, "docs/part.md": PART})
    assert (document.steps, len(document.notes), document.incomplete) == ((), 1, True)


def test_a_plain_page_loads_no_parser_of_configuration():
    code = "import sys, proofcheck.read as r; r.read_text('$$a = 1$$', file='d.md'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"yaml", "tree_sitter"} & set(loaded)
