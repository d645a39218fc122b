"""A document's own macros, for a report that typesets what its author typed."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from proofcheck.errors import ProofcheckError
from proofcheck.read.files.tex.scanner import Scanner
from proofcheck.read.files.tex.tokens import tokenise
from proofcheck.read.glyphs.glyph import spell
from proofcheck.read.glyphs.typeset import glyphs_of
from proofcheck.read.source import Token


class Notation:
    def __init__(self, scanner: Scanner) -> None:
        self.title = scanner.title
        self.sources = tuple(scanner.project.files) if scanner.project else ()  # every file that was read
        self._macros = scanner.macros
        self._inline: dict[str, list[Sequence[Token]]] = defaultdict(list)
        for piece in scanner.prose or ():
            if piece.kind == "formula":
                self._inline[" ".join(piece.text.split())].append(piece.tokens)

    def expanded(self, typed: str) -> str | None:
        """LaTeX without the author's macros. None if it cannot be read, or means two things in the document."""
        try:
            found = self._inline.get(typed.strip()) or [self._macros.expanded_where_unknown(tokenise(typed))]
            meanings = {spell(glyphs_of(tokens)) for tokens in found}
        except (ProofcheckError, RecursionError):
            return None
        return meanings.pop() if len(meanings) == 1 else None
