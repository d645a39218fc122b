"""An editor, made of pytest-lsp's client."""

import asyncio
import itertools
import re
import sys
from pathlib import Path

import pytest
import pytest_lsp
from lsprotocol import types

SERVER = pytest_lsp.ClientServerConfig([sys.executable, "-m", "proofcheck", "lsp"])
WIDTHS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Editor:
    def __init__(self, client):
        self.client, self.texts, self.versions = client, {}, {}
        self._versions = itertools.count(1)
        self.refreshes = 0

    @classmethod
    async def start(cls, capabilities, folder=None):
        self = cls(await SERVER.start())

        @self.client.feature(types.WORKSPACE_INLAY_HINT_REFRESH)
        def refresh(params):
            self.refreshes += 1

        self.client.feature(types.CLIENT_REGISTER_CAPABILITY)(lambda params: None)
        root = folder and folder.as_uri()
        answer = await self.client.initialize_session(types.InitializeParams(capabilities, root_uri=root))
        self.encoding = answer.capabilities.position_encoding
        return self

    async def quit(self):
        await self.client.shutdown_session()
        await self.client.stop()
        assert self.client.error is None and self.client.messages == []

    def open(self, name, text=None, language="latex"):
        uri = name if ":" in name else Path(name).absolute().as_uri()
        self.texts[uri] = Path(name).read_text("utf-8") if text is None else text
        self.versions[uri] = next(self._versions)
        item = types.TextDocumentItem(uri, language, self.versions[uri], self.texts[uri])
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        return uri

    def write(self, uri, text):
        self.texts[uri], self.versions[uri] = text, next(self._versions)
        document = types.VersionedTextDocumentIdentifier(self.versions[uri], uri)
        change = types.TextDocumentContentChangeWholeDocument(text)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))

    def replace(self, uri, old, new):
        assert old in self.texts[uri]
        self.write(uri, self.texts[uri].replace(old, new, 1))

    def close(self, uri):
        del self.texts[uri]
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(types.TextDocumentIdentifier(uri)))

    async def until(self, is_so):
        async with asyncio.timeout(120):
            while not is_so():
                await asyncio.sleep(0.01)

    def shown(self, uri):
        """The line and the code of each diagnostic, with lines counted from 1."""
        return [(each.range.start.line + 1, each.code) for each in self.client.diagnostics.get(uri, ())]

    def runs(self, uri):
        """The lines that the server logged at the end of a run on the present version."""
        start = f"{uri}, version {self.versions[uri]},"
        return [each.message for each in self.client.log_messages if each.message.startswith(start)]

    async def checked(self, uri):
        await self.until(lambda: self.runs(uri))
        return list(self.client.diagnostics[uri])

    def at(self, uri, text):
        """Where a text first stands."""
        *lines, before = re.split(r"\r\n?|\n", self.texts[uri][: self.texts[uri].index(text)])
        codec, width = WIDTHS[self.encoding]
        return types.Position(len(lines), len(before.encode(codec)) // width)

    async def hover(self, uri, text):
        params = types.HoverParams(types.TextDocumentIdentifier(uri), self.at(uri, text))
        answer = await self.client.text_document_hover_async(params)
        return answer and answer.contents

    async def hints(self, uri):
        whole = types.Range(types.Position(0, 0), types.Position(10_000, 0))
        params = types.InlayHintParams(types.TextDocumentIdentifier(uri), whole)
        return list(await self.client.text_document_inlay_hint_async(params))

    async def actions(self, uri, text):
        at = self.at(uri, text)
        params = types.CodeActionParams(
            types.TextDocumentIdentifier(uri), types.Range(at, at), types.CodeActionContext([])
        )
        return list(await self.client.text_document_code_action_async(params))

    def apply(self, uri, action):
        if action.edit.changes:
            edits = action.edit.changes[uri]
        else:
            (change,) = action.edit.document_changes
            assert (change.text_document.uri, change.text_document.version) == (uri, self.versions[uri])
            edits = change.edits
        text = self.texts[uri]
        for edit in reversed(edits):
            start, end = (self._offset(text, at) for at in (edit.range.start, edit.range.end))
            text = text[:start] + edit.new_text + text[end:]
        self.write(uri, text)

    def _offset(self, text, at):
        start = [0, *(newline.end() for newline in re.finditer(r"\r\n?|\n", text))][at.line]
        codec, width = WIDTHS[self.encoding]
        return start + len(text[start:].encode(codec)[: at.character * width].decode(codec))


@pytest.fixture(scope="session")
def start_editor():
    return Editor.start
