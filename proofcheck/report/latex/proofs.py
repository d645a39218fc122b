"""The displays of a statement, and the argument of its proof."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Iterator, Sequence
from typing import cast

from proofcheck.check import Induction, Line, StepResult, Support
from proofcheck.claims import nodes as n
from proofcheck.claims.nodes import SIGNS, latex
from proofcheck.claims.steps import Step, overall_sign
from proofcheck.report import phrases
from proofcheck.report.breaking import width
from proofcheck.report.directives import step_directives
from proofcheck.report.escaping import safe_math
from proofcheck.report.latex import sentences
from proofcheck.report.latex.plan import Block, Run
from proofcheck.report.latex.reasons import Reasons, Reference
from proofcheck.report.latex.setting import Section, names_in
from proofcheck.report.latex.typesetting import Raw, Row, aligned, centred, comments, paragraph
from proofcheck.report.phrases import Math, Phrase, listed

_INLINE = 170.0  # points: a base case up to this wide stays in its sentence
_MARKS = {"refuted": "false", "tested": "tested, not proved", "unknown": "not proved", "vacuous": "vacuous"}


class Argument:
    """Of one block. `references` says how to cite each step of an earlier statement."""

    def __init__(
        self,
        block: Block,
        outcomes: Sequence[StepResult],
        section: Section,
        references: dict[int, Reference],
        *,
        expand: bool,
    ) -> None:
        self._block, self._outcomes, self._section, self._expand = block, outcomes, section, expand
        self._run, self._preliminaries = block.statement, list(block.preliminaries)
        self._opening = self._preliminaries.pop() if self._ends_in_recurrence() else []
        own = dict.fromkeys([*self._opening, *self._run], Reference("the lines above"))
        for number, run in enumerate(self._preliminaries, 1):
            is_alone = len(self._preliminaries) == 1
            own |= dict.fromkeys(run, Reference("the display above") if is_alone else Reference("Step", str(number)))
        self._reasons = Reasons(section, ChainMap(own, references))
        # The statement relates the ends of a chain, which the proof shows.
        self.is_chain = len(self._run) > 1 and block.has_proof

    def _ends_in_recurrence(self) -> bool:
        """Whether the last preliminary is the chain that opens the step of the induction, and has no other use."""
        support = self._outcomes[self._run[0]].support
        if not (support and support.induction and len(self._run) == 1):
            return False
        recurrence = list(support.induction.recurrence)
        cited = {lemma for line in support.induction.base_lines for lemma in line.lemmas}
        return (
            self._preliminaries[-1:] == [recurrence]
            and cited.isdisjoint(recurrence)
            and not self._inductions(recurrence)
        )

    def _steps(self, run: Sequence[int]) -> list[Step]:
        return [self._outcomes[position].step for position in run]

    def statement(self) -> Iterator[str]:
        if not self.is_chain:
            return self._display(self._run, reasons=self._block.role == "own" and not self._block.has_proof)
        steps = self._steps(self._run)
        (first, _), (_, last) = phrases.sides_of(steps[0]), phrases.sides_of(steps[-1])
        return centred(f"{first} {SIGNS[overall_sign(steps) or '=']} {last}", condition(steps[0]) + ".")

    def proof(self) -> Iterator[str]:
        step, support = self._outcomes[self._run[0]].step, cast(Support, self._outcomes[self._run[0]].support)
        yield from _because(step)
        for number, run in enumerate(self._preliminaries, 1):
            if len(self._preliminaries) > 1:
                yield from [""] if number > 1 or step.because else []
                yield rf"\emph{{Step {number}.}}"
            yield from self._preliminary(run)
        if len(self._preliminaries) > 1:
            yield ""
        if self.is_chain:
            yield from ["Finally,"] if self._preliminaries else [] if step.because else ["We have"]
            yield from (*self._display(self._run), *self._remarks(self._run))
        elif support.induction:
            opening = "For the claim itself we" if self._preliminaries else "We"
            yield from self._induction(step, support.induction, f"{opening} use induction on ", self._opening)
        elif self._expand and support.lines and step.relation is not None and not self._is_begun(step):
            yield from ("We have", *aligned(latex(step.relation.lhs), self._aside(support.lines, step.conditions)))
        else:
            yield paragraph(self._conclusion(step, support))

    def _is_begun(self, step: Step) -> bool:
        """Whether the author's chain above starts from the same side. Lines of ours would only repeat it."""
        starts = [phrases.sides_of(self._outcomes[run[0]].step)[0] for run in self._preliminaries[-1:]]
        return starts == [phrases.sides_of(step)[0]]

    def _conclusion(self, step: Step, support: Support) -> Phrase:
        applied = listed(self._applications(self._run[0]), "; ", "; and ")
        subject = "The claim" if applied or self._preliminaries or step.because else "This"
        opening = ["Apply ", *applied, ". "] if applied else []
        return [*opening, subject, " follows ", *self._reasons.source(support.shortcut or support, "from"), "."]

    def _preliminary(self, run: Run) -> Iterator[str]:
        steps = self._steps(run)
        own = {name for step in steps for name in names_in(step)}
        fixed = {name for step in self._steps(self._run) for name in names_in(step)}
        # An induction needs it at other values of the statement's own indices too.
        indices = set(steps[0].context.indices_among(own)) - (
            set() if self._inductions(self._block.positions) else fixed
        )
        yield from _because(steps[0])
        if indices or not steps[0].because:
            yield paragraph(self._section.preamble(steps[0], (), indices))
        yield from (*self._display(run), *self._remarks(run))

    def _remarks(self, run: Run) -> Iterator[str]:
        """Below a chain: the values at which it applies lemmas, and its inductions."""
        for number, position in enumerate(run, 1):
            if applied := listed(self._applications(position), "; ", "; and "):
                yield paragraph([f"Line {number}" if len(run) > 1 else "This", " applies ", *applied, "."])
        for number, step, induction in self._inductions(run):
            opening = f"For line {number}" if len(run) > 1 else "For this"
            yield from self._induction(step, induction, f"{opening} we use induction on ")

    def _applications(self, position: int) -> list[Phrase]:
        outcome = self._outcomes[position]
        lemmas = outcome.support.lemmas if outcome.support else ()
        return self._reasons.applications(outcome, {self._outcomes[lemma].step.name: lemma for lemma in lemmas})

    def _inductions(self, run: Run) -> list[tuple[int, Step, Induction]]:
        outcomes = enumerate((self._outcomes[position] for position in run), 1)
        return [(number, o.step, o.support.induction) for number, o in outcomes if o.support and o.support.induction]

    def _induction(self, step: Step, induction: Induction, opening: str, chain: Sequence[int] = ()) -> Iterator[str]:
        """`chain` is the recurrence, if it is to be shown in the step. Otherwise the step cites it."""
        counter, variable = Math(latex(induction.counter)), Math(latex(induction.variable))
        if induction.counter not in step.context.declared:
            yield from comments([rf"integer {counter} \in \mathbb{{Z}}"])
        aim = [" to show that ", Math(latex(induction.general)), ", and then take ", Math(f"{counter} = {variable}")]
        yield paragraph([opening, counter, *(aim if counter != variable else []), "."])
        yield from ("", *self._base(step, induction), "")
        bounds = listed([Math(latex(bound))] for bound in induction.bounds)
        hypothesis = Math(latex(induction.hypothesis))
        yield paragraph([Raw(r"\emph{Inductive step.} "), "Let ", *bounds, ", and suppose that ", hypothesis, "."])
        lines, links = list(induction.step_lines), self._steps(induction.recurrence)
        if links and not chain and links[-1].relation is not None:
            sign = cast(n.Sign, overall_sign(links))
            lines.insert(0, Line(sign, links[-1].relation.rhs, (), (), induction.recurrence, (), ()))
        conditions = (*step.conditions, *induction.bounds, induction.hypothesis)
        yield from _because(links[0]) if chain and links[0].because else ["Then"]
        yield from aligned(latex(induction.step.lhs), [*self._rows(chain), *self._aside(lines, conditions)])
        yield from self._remarks(list(chain))

    def _base(self, step: Step, induction: Induction) -> Iterator[str]:
        opening = [Raw(r"\emph{Base case.} "), "For ", Math(f"{induction.counter} = {induction.start}")]
        base, lines = induction.base, induction.base_lines
        if not lines:
            yield paragraph([*opening, " both sides are ", Math(latex(base.lhs)), "."])
        elif len(lines) == 1 and width(latex(base)) <= _INLINE:
            reason = self._reasons.source(lines[0], "by")
            yield paragraph([*opening, " we need ", Math(latex(base)), ", which holds ", *reason, "."])
        else:
            yield from (paragraph([*opening, ","]), *aligned(latex(base.lhs), self._aside(lines, step.conditions)))

    def _aside(self, lines: Sequence[Line], conditions: Sequence[n.Relation]) -> list[Row]:
        """Lines of ours are checked again, and do not change the search for any other proof."""
        first, *rest = map(self._row, lines)
        return [first._replace(directives=(_aside_under(conditions), *first.directives)), *rest]

    def _row(self, line: Line, opening: str = "") -> Row:
        directives = tuple(step_directives("", line.applies))
        return Row(SIGNS[line.op], latex(line.term), self._reasons.beside(line, opening), directives)

    def _display(self, run: Run, *, reasons: bool = True) -> Iterator[str]:
        steps = self._steps(run)
        first, last = steps[0], steps[-1]
        if first.relation is None:
            sign = SIGNS.get(first.op, r"\approx")
            yield from comments(step_directives(first.name, first.applies))
            yield rf"\[ {{?}} {sign} {{?}} \tag*{{\footnotesize\bfseries not read}} \]"
            return
        has_doubt = any(self._outcomes[each].step.doubt and not self._outcomes[each].support for each in run)
        ending = (r" \implies \dots" if last.is_premise else "") + condition(first, has_doubt=has_doubt)
        rows = self._rows(run, reasons=reasons)
        yield from aligned(phrases.sides_of(first)[0], rows, ending, "" if last.is_premise else ".")

    def _rows(self, run: Sequence[int], *, reasons: bool = True) -> list[Row]:
        # Without this word a reason such as "cases" may be read back as a condition, and then nothing is refuted.
        by = "by " if any(self._outcomes[position].counterexample for position in run) else ""
        rows: list[Row] = []
        for outcome in (self._outcomes[position] for position in run):
            step, support, sign = outcome.step, outcome.support, SIGNS[outcome.step.op]
            side = phrases.sides_of(step)[1]
            directives = (*(["aside"] if step.is_aside and not rows else []), *step_directives(step.name, step.applies))
            if support is None:
                mark = rf"\textbf{{{_MARKS[outcome.verdict]}}}"
                rows.append(Row(rf"\overset{{?}}{{{sign}}}", side, mark, directives))
            elif reasons and self._expand and support.lines and not directives:
                rows += [self._row(line, by) for line in support.lines]
            else:
                reason = self._reasons.beside(support.shortcut or support, by, run) if reasons else ""
                rows.append(Row(sign, side, reason, directives))
        return rows


def _because(step: Step) -> Iterator[str]:
    if paragraphs := sentences.paragraphs(step.because):
        yield "\n\n".join(map(paragraph, paragraphs))


def _aside_under(conditions: Sequence[n.Relation]) -> str:
    return " ".join(["aside", r" \text{ and } ".join(map(latex, conditions))]).strip()


def condition(step: Step, *, has_doubt: bool = False) -> str:
    """What stands after its display."""
    cases = [r" \text{ and } ".join(safe_math(latex(each)) for each in case) for case in step.alternatives]
    text = r" \text{ or } ".join(f"({case})" for case in cases) if len(cases) > 1 else cases[0]
    if step.ambiguity:
        return r" \quad \text{(perhaps not what was meant)}"
    if has_doubt:
        text += r" \text{ and a condition holds}" if text else r"\text{a condition holds}"
    return rf" \quad \text{{if }} {text}" if text else ""
