"""Read a file, or a text, as a document of steps."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from proofcheck.claims.nodes import Term
from proofcheck.claims.steps import Context, Document, Step
from proofcheck.errors import ProofcheckError
from proofcheck.read.context.builder import ContextBuilder
from proofcheck.read.context.formulas import read_term
from proofcheck.read.events import Directive, Display, Prose
from proofcheck.read.files.parts import root_of, scan_by_suffix
from proofcheck.read.files.project import TEX_SUFFIXES, Project
from proofcheck.read.files.tex.scanner import Scanner
from proofcheck.read.files.tex.tokens import tokenise
from proofcheck.read.glyphs.glyph import Glyph
from proofcheck.read.glyphs.typeset import glyphs_of
from proofcheck.read.layout.links import Link
from proofcheck.read.notation import Notation
from proofcheck.read.source import Source, Token, from_text, is_file, load
from proofcheck.read.steps.assembly import Assembly
from proofcheck.read.steps.ranges import RANGED
from proofcheck.read.steps.undecided import Undecided

if TYPE_CHECKING:  # `check` starts without the readers of prose
    from proofcheck.read.draft.drafting import Draft, FindClash
    from proofcheck.read.prose.passages import Paper

_CONTEXT_LINE = re.compile(r"^[^\S\n]*(?:%+[^\S\n]*pc:)?[^\S\n]*((?:[^\s#%\\]|\\.)(?:[^\n#\\]|\\.?)*)", re.MULTILINE)


def read_document(
    path: str, *, context_file: str | None = None, macros: Sequence[str] = (), include_root: str | None = None
) -> Document:
    return _document(_scanned(path, context_file, macros, include_root, prose=None), path)


def read_paper(
    path: str, *, context_file: str | None = None, macros: Sequence[str] = (), include_root: str | None = None
) -> Paper:
    """The document with its prose, for `review`."""
    from proofcheck.read.prose.paper import PaperReader
    from proofcheck.read.prose.passages import Paper

    scanner = _scanned(path, context_file, macros, include_root, prose=[])
    _expand_directives(scanner)
    for event in scanner.events:
        if isinstance(event, Directive) and event.keyword == RANGED:
            event.keyword = ""  # the prose has scopes of its own
    return Paper(path, PaperReader(scanner.events, scanner.prose or []).passages, tuple(scanner.notes))


@dataclass(frozen=True)
class Manuscript:
    """A document for an editor: as `check` reads it if it has a directive, and else as `review` does."""

    content: Document | Paper
    links: Sequence[Link]  # one for each step
    inner_directives: int = 0  # how many stand inside a display


def read_manuscript(
    path: str, *, context_file: str | None = None, macros: Sequence[str] = (), include_root: str | None = None
) -> Manuscript:
    missing = [file for file in macros if not is_file(file)]  # which only `check` refuses
    scanner = _scanned(path, context_file, [file for file in macros if file not in missing], include_root, prose=None)
    inner = sum(len(event.directives) for event in scanner.events if isinstance(event, Display))
    if inner or any(isinstance(event, Directive) for event in scanner.events):
        for file in missing:
            load(file)
        return Manuscript(*_assembled(scanner, path), inner)
    paper = read_paper(path, context_file=context_file, macros=macros, include_root=include_root)
    return Manuscript(paper, [link for passage in paper.passages for link in passage.links])


def read_notation(
    path: str, *, context_file: str | None = None, macros: Sequence[str] = (), include_root: str | None = None
) -> Notation:
    return Notation(_scanned(path, context_file, macros, include_root, prose=[]))


def read_draft(
    path: str,
    find_clash: FindClash,
    *,
    context_file: str | None = None,
    macros: Sequence[str] = (),
    include_root: str | None = None,
) -> tuple[Document, Draft]:
    """The document, and the directives that `init` drafts for it. `find_clash` names hypotheses that contradict."""
    from proofcheck.read.draft.drafting import draft_of

    scanner = _scanned(path, context_file, macros, include_root, prose=[])
    document = _document(scanner, path)
    paper = partial(read_paper, path, context_file=context_file, macros=macros, include_root=include_root)
    return document, draft_of(document, scanner.events, scanner.prose or [], lambda: paper().passages, find_clash)


def _scanned(
    path: str, context_file: str | None, macros: Sequence[str], include_root: str | None, *, prose: list[Prose] | None
) -> Scanner:
    project = Project(path, include_root)
    source = project.load(path)
    scanner = Scanner(project)
    scanner.prose = prose
    for file in macros:
        if prose is None or is_file(file):
            scanner.enter(project.load(file), scanner.scan_definitions)
        else:  # a review goes on with what it has
            scanner.macros.meanings.loaded.unseen = True
            scanner.note(f"the macro file {file} was not found, so its macros are unknown")
    if context_file is not None:
        _scan_context(scanner, project.load(context_file))
    root = root_of(source, project, scanner) if path.lower().endswith(TEX_SUFFIXES) else None
    if root is not None:
        before = list(scanner.events)
        scanner.only = Path(path).resolve()
        scanner.enter(root, scanner.scan)
        if scanner.reached:
            return scanner
        # The root does not include this file, and lends only its macros.
        scanner.events, scanner.only, scanner.prose = before, None, None if prose is None else []
    scanner.enter(source, partial(scan_by_suffix, scanner))
    return scanner


def read_text(text: str, *, file: str = "<text>.tex", context: str = "") -> Document:
    """The suffix of `file` picks the format. No file is opened."""
    scanner = Scanner()
    _scan_context(scanner, from_text("<context>", context))
    scan_by_suffix(scanner, from_text(file, text))
    return _document(scanner, file)


def read_step(context: str, claim: str) -> Step:
    """One relation in LaTeX, under directives that stand one on a line. An indented line continues the one before."""
    directives, formula = (re.sub(r"\n +", " ", text).strip() for text in (context, claim))
    steps = read_text(rf"\[ {formula} \]", context=directives).steps
    if len(steps) != 1:
        raise ProofcheckError(f"the claim {claim.strip()} has {len(steps)} relations: give it exactly one")
    step = steps[0].opaque or steps[0]
    if step.unread:
        raise ProofcheckError(step.unread.cause, step.unread.place)
    return step


def read_expression(text: str, context: Context) -> Term:
    """One expression, all of whose names the context declares."""
    at = Glyph("", Token("text", Source("<text>", text), 0, 0))
    return read_term(glyphs_of(tokenise(text)), _scope_of(context), at)


@lru_cache(maxsize=8)
def _scope_of(context: Context) -> ContextBuilder:
    return ContextBuilder(context)


def _scan_context(scanner: Scanner, source: Source) -> None:
    for line in _CONTEXT_LINE.finditer(source.text):
        scanner.events.append(scanner.directive(source, *line.span(1)))


def _expand_directives(scanner: Scanner) -> None:
    scanner.settle_directives()
    for event in scanner.events:
        if isinstance(event, Directive):
            event.tokens = scanner.macros.expanded_where_unknown(event.tokens)


def _document(scanner: Scanner, file: str) -> Document:
    return _assembled(scanner, file)[0]


def _assembled(scanner: Scanner, file: str) -> tuple[Document, list[Link]]:
    _expand_directives(scanner)
    undecided = Undecided(scanner.events, scanner.note)
    assembly = Assembly(undecided.events)
    sources = tuple(scanner.project.files) if scanner.project else ()
    steps, notes = tuple(map(undecided.mark, assembly.steps)), (*scanner.notes, *assembly.notes)
    document = Document(file, steps, assembly.skipped, scanner.title, sources, notes=notes)
    return replace(document, incomplete=scanner.incomplete, reordered=assembly.order.finish()), assembly.links
