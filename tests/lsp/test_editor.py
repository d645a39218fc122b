"""The server, through a real client."""

import asyncio
import os
import signal
from pathlib import Path

import pytest
import pytest_asyncio
import pytest_lsp
from lsprotocol import types

pytestmark = pytest.mark.asyncio(loop_scope="module")
ERROR, WARNING = types.DiagnosticSeverity.Error, types.DiagnosticSeverity.Warning
WRONG = r"""% pc: scalar a, b
\[ (a + b)^2 = a^2 + a b + b^2 \]
"""
RIGHT = WRONG.replace("+ a b", "+ 2 a b")
# Every step is new to the cache, and all together take long.
LONG = "% pc: scalar a, b\n" + "".join(
    rf"\[ (a + {k} b)^2 = a^2 + {2 * k + 1} a b + {k * k + 1} b^2 \]" + "\n\nAlso\n" for k in range(2, 100)
)


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def running(start_editor, tmp_path_factory):
    capabilities = pytest_lsp.client_capabilities("neovim@v0.11.0")
    capabilities.general.position_encodings = ["utf-16"]
    capabilities.workspace.workspace_edit.document_changes = True
    editor = await start_editor(capabilities, tmp_path_factory.mktemp("workspace"))
    yield editor
    await editor.quit()


@pytest_asyncio.fixture(loop_scope="module")
async def editor(running, write):
    yield running
    for uri in list(running.texts):
        running.close(uri)
    await running.until(lambda: not any(running.client.diagnostics.values()))


async def test_a_wrong_step_takes_the_offered_repair_and_its_error_goes(editor):
    uri = editor.open("never saved.tex", WRONG)
    (error,) = await editor.checked(uri)
    assert (error.severity, error.code, error.range.start) == (ERROR, "refuted", editor.at(uri, "="))
    assert "with a = " in (await editor.hover(uri, "a b")).value
    assert await editor.hints(uri) == []

    (action,) = await editor.actions(uri, "=")
    assert action.diagnostics[0].message == error.message
    refreshes = editor.refreshes
    editor.apply(uri, action)
    assert editor.texts[uri] == RIGHT
    assert await editor.checked(uri) == []
    assert [(hint.label, hint.position) for hint in await editor.hints(uri)] == [("✓", editor.at(uri, " a^2"))]
    assert editor.refreshes > refreshes
    assert not Path("never saved.tex").exists()


async def test_hover_shows_the_reading_and_the_proof_of_the_step_under_the_cursor(editor):
    text = r"""% pc: vector x, y
        % pc: assume \|y\| \le 1
        Hence \[ \|x + y\| \le \|x\| + 1 \le \|x\| +
        2 \]"""
    uri = editor.open("a.tex", text)
    await editor.checked(uri)
    first, second = [await editor.hover(uri, each) for each in ("x + y", "2 \\]")]
    assert first.kind == types.MarkupKind.Markdown
    assert first.value.startswith("```text\nproved: triangle inequality, hypotheses\nleft side:  ‖x + y‖  (a scalar)")
    assert "from ‖y‖ ≤ 1" in first.value and "proof: ‖x + y‖" in first.value
    assert "right side: ‖x‖ + 2" in second.value
    assert await editor.hover(uri, "Hence") is None


async def test_a_missing_hypothesis_is_added_with_the_line_ends_of_the_buffer(editor):
    uri = editor.open("a.md", "<!-- pc: scalar a -->\r\n\r\n$$\r\n\\sqrt{a^2} = a\r\n$$\r\n", "markdown")
    await editor.checked(uri)
    (action,) = (each for each in await editor.actions(uri, "=") if "hypothesis" in each.title)
    editor.apply(uri, action)
    assert editor.texts[uri].startswith("<!-- pc: scalar a -->\r\n\r\n<!-- pc: assume a \\ge 0 -->\r\n$$\r\n")
    assert await editor.checked(uri) == []


async def test_a_document_without_directives_is_reviewed(editor):
    text = r"""Let $a$ and $b$ be real numbers. Then
        \[ (a - b)^2 = a^2 + 2 a b + b^2 . \]
        Also \[ \eta (a^2 + b^2) \ge 2 \eta a b . \]
        Finally \[ \zeta(a) \le \Gamma(b) . \]"""
    uri = editor.open("a.tex", text)
    suspect, conditional = await editor.checked(uri)
    assert [(each.severity, each.code) for each in (suspect, conditional)] == [
        (ERROR, "suspect"),
        (WARNING, "conditional"),
    ]
    assert "η > 0" in conditional.message
    assert "open" in (await editor.hover(uri, r"\zeta")).value
    editor.apply(uri, *await editor.actions(uri, "="))
    assert editor.texts[uri] == text.replace("+ 2 a b", "- 2 a b")
    await editor.checked(uri)
    assert editor.shown(uri) == [(3, "conditional")]


async def columns_are_right(editor):
    text = "\ufeff𝒜 é \\[ 𝐱 + 𝐱 = 3 𝐱 \\]\f\u2028 😀 \\[ 𝐱 = 𝐱 \\]\r\n"
    Path("pyproject.toml").write_text('[tool.proofcheck]\ncontext = "symbols.pc"')
    Path("symbols.pc").write_text(r"vector \mathbf{x}")
    uri = editor.open("a é#%41.tex", text)
    (error,) = await editor.checked(uri)
    assert error.range == types.Range(editor.at(uri, "= 3"), editor.at(uri, " 3"))
    assert [hint.position for hint in await editor.hints(uri)] == [editor.at(uri, " 𝐱 \\]\r")]
    editor.apply(uri, (await editor.actions(uri, "="))[0])
    assert editor.texts[uri] == text.replace("3", "2")


async def test_columns_count_utf16(editor):
    await columns_are_right(editor)


async def test_a_chapter_is_read_with_the_unsaved_text_of_its_root(editor, write):
    write("main.tex", "\\documentclass{article}\n\\begin{document}\n\\end{document}\n")
    chapter = editor.open(write("parts/one.tex", "% pc: scalar a\n\\[ \\twice{a} = a + a \\]"))
    await editor.checked(chapter)
    assert editor.shown(chapter) == [(2, "unread")]
    main = editor.open("main.tex")
    editor.replace(main, r"\begin{document}", r"\newcommand{\twice}[1]{3 #1}\begin{document}\input{parts/one}")
    await editor.until(lambda: editor.shown(chapter) == [(2, "refuted")])
    editor.replace(main, "3 #1", "2 #1")
    await editor.until(lambda: editor.shown(chapter) == [])
    editor.close(main)
    await editor.until(lambda: editor.shown(chapter) == [(2, "unread")])


async def test_an_included_file_is_marked_whether_or_not_it_is_open(editor, write):
    part = Path(write("part.md", "$$ a + a = 3 a $$")).absolute().as_uri()
    main = editor.open("main.qmd", "<!-- pc: scalar a -->\n\n{{< include part.md >}}\n", "quarto")
    assert await editor.checked(main) == []
    assert editor.shown(part) == [(1, "refuted")]
    editor.open("part.md", "\n$$ a + a = 3 a $$", "markdown")
    await editor.checked(part)
    assert editor.shown(part) == [(2, "refuted")]  # alone, it would have been reviewed
    editor.apply(part, (await editor.actions(part, "="))[0])
    await editor.until(lambda: editor.shown(part) == [])
    editor.close(part)
    await editor.until(lambda: editor.shown(part) == [(1, "refuted")])


async def test_a_file_that_changes_on_the_disk_is_read_again(editor, write):
    write("pyproject.toml", '[tool.proofcheck]\nmacros = ["macros.tex"]')
    macros = Path(write("macros.tex", r"\def\c{3}")).absolute()
    uri = editor.open("notes/a.tex", "% pc: scalar a\n\\[ a + a = \\c a \\]")
    assert len(await editor.checked(uri)) == 1
    macros.write_text(r"\def\c{2}")
    event = types.FileEvent(macros.as_uri(), types.FileChangeType.Changed)
    editor.client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([event]))
    await editor.until(lambda: editor.shown(uri) == [])
    write("pyproject.toml", "[tool.proofcheck]\nmacro = 1")
    editor.client.text_document_did_save(types.DidSaveTextDocumentParams(types.TextDocumentIdentifier(uri)))
    await editor.until(lambda: editor.shown(uri) == [(1, "error")])
    assert "has no key 'macro'" in editor.client.diagnostics[uri][0].message


async def test_an_untitled_buffer_has_the_format_of_its_language(editor):
    uri = editor.open("untitled:Untitled-1", WRONG)
    await editor.checked(uri)
    assert editor.shown(uri) == [(2, "refuted")]


async def test_python_is_never_run(editor, write):
    script = write("proof.py", f"open({os.path.abspath('ran')!r}, 'w')")
    uris = [editor.open(script, language="latex"), editor.open("a.tex", WRONG + r"\input{proof.py}")]
    await editor.checked(uris[1])
    await editor.until(lambda: uris[0] in editor.client.diagnostics)
    assert editor.shown(uris[0]) == [] and not Path("ran").exists()


async def test_half_typed_text_does_not_stop_it(editor):
    uri = editor.open("a.tex", "")
    seen = set()
    for text in (
        "% pc: scal",
        "% pc: scalar a,\n% pc: assume a \\le",
        "% pc: scalar a\n\\[ a = \\frac{a}{",
        "\\[ \ud83d \0",
    ):
        editor.write(uri, text)
        seen |= {each.code for each in await editor.checked(uri)}
    assert seen == {"error", "unread"}
    for end in range(len(WRONG) + 1):
        editor.write(uri, WRONG[:end])
    await editor.checked(uri)
    assert editor.shown(uri) == [(2, "refuted")]


async def test_it_answers_while_it_proves_and_an_edit_cancels_the_work(editor):
    earlier = len(editor.client.progress_reports)
    uri = editor.open("a.tex", LONG)
    await editor.until(lambda: len(editor.client.progress_reports) > earlier)
    await editor.until(lambda: editor.shown(uri))  # the errors come ahead of the search for their repairs
    hover = (await editor.hover(uri, "(a + 99 b)")).value
    assert "being checked" in hover or "refuted" in hover
    assert "suggestion" not in hover
    workers = children_of(editor)
    editor.write(uri, RIGHT)
    assert await editor.checked(uri) == []
    assert not any("98 steps" in each.message for each in editor.client.log_messages)
    assert children_of(editor) == workers


async def test_an_action_is_never_for_an_older_text(editor):
    uri = editor.open("a.tex", WRONG)
    await editor.checked(uri)
    asked = asyncio.ensure_future(editor.actions(uri, "="))
    await asyncio.sleep(0)
    editor.write(uri, "\n" + WRONG)
    assert await asked == []
    await editor.checked(uri)
    editor.apply(uri, *await editor.actions(uri, "="))
    assert editor.texts[uri] == "\n" + RIGHT


def children_of(editor):
    listed = os.popen("ps -o pid= -o ppid= -A").read().split()
    return {
        int(pid)
        for pid, parent in zip(listed[::2], listed[1::2], strict=True)
        if int(parent) == editor.client._server.pid
    }


def is_running(pid):
    return os.popen(f"ps -o stat= -p {pid}").read().strip()[:1] not in ("", "Z")


async def test_a_plain_client_in_utf8_outlives_its_worker_and_leaves_no_process(start_editor, write):
    general = types.GeneralClientCapabilities(position_encodings=["utf-8"])
    editor = await start_editor(types.ClientCapabilities(general=general))
    await columns_are_right(editor)
    uri = editor.open("long.tex", LONG)
    while not await editor.hover(uri, "="):
        pass
    assert (await editor.hover(uri, "=")).kind == types.MarkupKind.PlainText
    os.kill(max(children_of(editor)), signal.SIGKILL)
    (warning,) = await editor.checked(uri)
    assert "died" in warning.message
    editor.write(uri, LONG + "\n")
    while not await editor.hover(uri, "="):
        pass
    children = children_of(editor)
    await editor.quit()
    await editor.until(lambda: not any(map(is_running, children)))
    assert (editor.client._server.returncode, editor.refreshes, editor.client.progress_reports) == (0, 0, {})
