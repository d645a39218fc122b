"""The body of the document: its sections, the author's paragraphs, and each statement with its proof."""

from __future__ import annotations

import itertools
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from proofcheck.check import DocumentResult
from proofcheck.claims.nodes import SIGNS
from proofcheck.claims.steps import Context, Hypothesis, Paragraph, Step
from proofcheck.report import phrases
from proofcheck.report.console import counted
from proofcheck.report.directives import Setting, directives, extends, step_directives
from proofcheck.report.latex import remarks, sentences
from proofcheck.report.latex.plan import Block, blocks_of
from proofcheck.report.latex.proofs import Argument, condition
from proofcheck.report.latex.reasons import Reference
from proofcheck.report.latex.setting import Section, names_in
from proofcheck.report.latex.typesetting import comments, paragraph, prose, with_end_mark
from proofcheck.report.phrases import Phrase, listed

_HIDDEN = "% These comments hold the proof of a cited lemma, so that `proofcheck check` takes nothing on trust."


class Body:
    """Yields pieces of LaTeX, which blank lines are to part."""

    def __init__(self, result: DocumentResult, *, expand: bool, prove_imports: bool) -> None:
        self._result, self._document, self._outcomes, self._expand = result, result.document, result.steps, expand
        self._blocks = blocks_of(result, prove_imports=prove_imports)
        self._paragraphs = list(self._document.paragraphs)  # those not yet written
        self._prefix = re.sub(r"[^A-Za-z0-9]+", "-", Path(self._document.file).stem)
        self._labels = itertools.count(1)
        self._numbers: dict[str, int] = {}  # of the last definition, and the last hypothesis
        self._references: dict[int, Reference] = {}
        self._written = Context()  # what the directives so far put in force
        self._outer: Context | None = None  # what the end of the open scope brings back

    def __iter__(self) -> Iterator[str]:
        # What the author says before declaring anything introduces the whole, and so goes above what is cited.
        first = next((position for position in self._document.order if position not in self._document.imported), 0)
        opening = [each for each in self._paragraphs if each.position == first and not each.context.declared]
        yield from self._text(each for each in opening if not each.is_after)
        parts = [(proof, list(blocks)) for proof, blocks in itertools.groupby(self._blocks, self._proof_of)]
        for proof, blocks in parts:
            if len(parts) > 1:
                yield rf"\subsection*{{{prose(self._heading(proof, blocks, parts[-1][1]))}}}"
            yield from self._cited(blocks) if proof is None else self._section(blocks)
        yield from self._text(self._paragraphs)
        yield self._closing()

    def _proof_of(self, block: Block) -> int | None:
        """The place of its proof among the headings, unless it is cited."""
        starts = [position for position, _ in self._document.headings]
        return bisect_right(starts, block.statement[0]) - 1 if block.role == "own" else None

    def _title_at(self, position: int) -> str:
        return next((title for start, title in reversed(self._document.headings) if start <= position), "")

    def _heading(self, proof: int | None, blocks: Sequence[Block], last: Sequence[Block]) -> Phrase:
        if proof is None:
            return ["Results that we cite"]
        title = self._title_at(blocks[0].statement[0])
        if title == self._document.title and blocks is last:
            return ["The main results" if sum(block.kind == "theorem" for block in blocks) > 1 else "The main result"]
        return sentences.sentence(title or "Another setting")

    def _steps(self, positions: Iterable[int]) -> list[Step]:
        return [self._outcomes[position].step for position in positions]

    def _section(self, blocks: Sequence[Block]) -> Iterator[str]:
        steps = self._steps(position for block in blocks for position in block.positions)
        if blocks[0].statement[0] in self._document.imported:
            shown = [each for block in blocks for each in self._assumed(block)]
        else:
            shown = [each for context in dict.fromkeys(step.context for step in steps) for each in context.hypotheses]
        section, introduced = Section(steps, shown, self._numbers), None
        for block in blocks:
            context = self._outcomes[block.statement[0]].step.context
            for each in [
                each for each in self._paragraphs if each.position == block.positions[0] and not each.is_after
            ]:
                if set(each.context.hypotheses) <= set(context.hypotheses) and set(each.context.declared) <= set(
                    context.declared
                ):
                    yield from _joined(section.introduce(each.context))
                yield from self._text([each])
            if context is not introduced:
                yield from _joined([*self._directives(block, steps), *section.introduce(introduced := context)])
            yield from _joined(self._statement(block, section))
            yield from self._text(
                each for each in self._paragraphs if each.is_after and each.position in block.statement
            )

    def _cited(self, blocks: Sequence[Block]) -> Iterator[str]:
        steps = self._steps(position for block in blocks for position in block.statement)
        hidden: list[str] = []
        for block in blocks:
            own = self._steps(block.statement)
            hidden += self._directives(block, steps)
            if block.role == "hidden":
                hidden += comments(_claims(own))
                continue
            section = Section([replace(step, applies=()) for step in own], self._assumed(block), {})
            yield "\n".join([_HIDDEN, *hidden, *self._statement(block, section)])
            hidden = []
        yield from _joined(hidden)

    def _context_of(self, block: Block) -> Context:
        return self._outcomes[block.statement[0]].step.context

    def _directives(self, block: Block, steps: Sequence[Step]) -> list[str]:
        """A proof with names of its own gets a scope, since a `reset` would hide its steps from its statement."""
        context, found = self._context_of(block), []
        if context is self._written:
            return []
        if self._outer is not None and not extends(context, self._written):
            found.append("endscope")
            self._written, self._outer = self._outer, None
        if self._outer is None:
            later = map(self._context_of, itertools.dropwhile(lambda each: each is not block, self._blocks))
            outer = next((each for each in later if not extends(each, context)), None)
            if outer is not None and extends(context, outer):
                found += [*self._move_to(outer, steps), "scope"]
                self._outer = outer
        return list(comments([*found, *self._move_to(context, steps)]))

    def _move_to(self, context: Context, steps: Sequence[Step]) -> list[str]:
        setting = Setting(context, itertools.islice((step for step in steps if step.context is context), 50))
        earlier, self._written = self._written, context
        return list(directives(setting, earlier))

    def _text(self, paragraphs: Iterable[Paragraph]) -> Iterator[str]:
        for each in list(paragraphs):
            self._paragraphs.remove(each)
            yield from map(paragraph, sentences.paragraphs(each.text))

    def _assumed(self, block: Block) -> list[Hypothesis]:
        """All that its proof needs, as it is written. A step without a proof is about every hypothesis in force."""
        found: list[Hypothesis] = []
        for outcome in (self._outcomes[position] for position in block.positions):
            if not (support := outcome.support):
                found += outcome.step.context.hypotheses
                continue
            found += support.assumed
            if block.role == "own":
                found += (each for line in support.shown for each in line.assumed)
                found += support.induction.assumed if support.induction else ()
        return found

    def _statement(self, block: Block, section: Section) -> Iterator[str]:
        outcomes = [self._outcomes[position] for position in block.statement]
        steps, label = self._steps(block.statement), f"{self._prefix}:{next(self._labels)}"
        argument = Argument(block, self._outcomes, section, self._references, expand=self._expand)
        title = prose(self._title(block, steps))
        yield rf"\begin{{{block.kind}}}{title and f'[{{{title}}}]'}\label{{{label}}}"
        # An index in the middle of a chain counts too, since its range may be empty.
        names = [name for step in steps for name in names_in(step)]
        if block.role == "cited":
            yield from section.supposed(steps[0], names)
        else:
            yield paragraph(section.preamble(steps[0], self._assumed(block), names))
        yield from argument.statement()
        conditions = list(remarks.side_conditions([self._outcomes[position] for position in block.positions]))
        yield from (*conditions, rf"\end{{{block.kind}}}")
        if block.has_proof:
            yield from (r"\begin{proof}", with_end_mark("\n".join(argument.proof())), r"\end{proof}")
        elif block.role == "own":
            yield from remarks.faults(outcomes)
        links = block.statement if argument.is_chain else []
        bounds = frozenset(link for link in links if self._outcomes[link].step.op != "=")
        self._references |= dict.fromkeys(block.statement, Reference(block.kind.title(), rf"\ref{{{label}}}", bounds))

    def _title(self, block: Block, steps: Sequence[Step]) -> Phrase:
        name = next((re.sub("[-_]", " ", step.name) for step in steps if step.name), "")
        parts = [sentences.sentence(steps[0].title or name)] if steps[0].title or name else []
        if block.role == "cited":
            source = self._title_at(block.statement[0])
            parts.append(
                ["from ", *(["“", *sentences.sentence(source), "”"] if source else [Path(steps[0].place.file).name])]
            )
        return listed(parts, last=", ")

    def _closing(self) -> str:
        outcomes = [self._outcomes[position] for block in self._blocks for position in block.positions]
        proved = sum(outcome.verdict == "proved" for outcome in outcomes)
        text = f"Checked by proofcheck: {proved} of {counted(len(outcomes), 'step')} proved."
        if hidden := sum(len(block.statement) for block in self._blocks if block.role != "own"):
            text += f" The cited results and their proofs, which the source holds in comments, are {hidden} of them."
        if library := dict.fromkeys(name for each in outcomes if each.support for name in each.support.library):
            text += f" Taken from its library of classical results: {', '.join(library)}."
        text += "".join(f" Note: {note.rstrip('.')}." for note in self._result.notes)
        return r"\bigskip\noindent{\footnotesize " + paragraph([text]) + r"\par}"


def _joined(lines: Iterable[str]) -> list[str]:
    text = "\n".join(lines)
    return [text] if text else []


def _claims(chain: Sequence[Step]) -> Iterator[str]:
    """A chain as directives. It is cut at each link that has a name or applies a lemma."""
    cuts = [place for place, step in enumerate(chain) if not place or step.name or step.applies]
    for start, end in itertools.pairwise([*cuts, len(chain)]):
        first = chain[start]
        links = "".join(f" {SIGNS[step.op]} {phrases.sides_of(step)[1]}" for step in chain[start:end])
        yield from step_directives(first.name, first.applies)
        yield f"claim {phrases.sides_of(first)[0]}{links}{condition(first)}"
