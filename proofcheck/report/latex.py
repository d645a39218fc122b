"""A checked derivation as a LaTeX document. Its comments hold the directives, so it can be checked again."""

from __future__ import annotations

import itertools
import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from proofcheck.check import DocumentResult, StepResult
from proofcheck.claims.nodes import SIGNS, latex
from proofcheck.claims.statements import Definition
from proofcheck.claims.steps import Context, Hypothesis, Step, overall_sign
from proofcheck.numeric import Outcomes
from proofcheck.report import phrases
from proofcheck.report.breaking import rows, width
from proofcheck.report.console import counted
from proofcheck.report.directives import Setting, directives, extends, introduced, step_directives
from proofcheck.report.escaping import escaped, safe_math
from proofcheck.report.phrases import Math, Phrase, listed

_LINE = 335.0  # points: a little under the text width of a plain article, so that a fragment fits anywhere
_HANGING_SIDE = 75.0  # a first side up to this wide shares its row with the second
_REASON_LETTERS = 78  # what fits on a line in small type
_RULES_NAMED = 2
_CITED = ("hypotheses", "an earlier step")  # the numbers beside a line say so already
_MARKS = {"refuted": "false", "tested": "tested, not proved", "unknown": "not proved", "vacuous": "vacuous"}
_PREAMBLE = r"""\documentclass{article}
\usepackage{amsmath,amssymb,amsthm}
\usepackage[textwidth=400pt,textheight=620pt]{geometry}
\newtheorem{theorem}{Theorem}
\newtheorem{lemma}{Lemma}
\newtheorem{claim}{Claim}
\allowdisplaybreaks
\setlength{\emergencystretch}{3em}"""
_FRAGMENT = r"""% It needs \usepackage{amsmath,amssymb,amsthm}.
\ifdefined\theorem\else\newtheorem{theorem}{Theorem}\fi
\ifdefined\lemma\else\newtheorem{lemma}{Lemma}\fi
\ifdefined\claim\else\newtheorem{claim}{Claim}\fi"""


def as_latex(result: DocumentResult, *, fragment: bool = False, expand: bool = False) -> str:
    body = list(_Writer(result, expand).blocks())
    opening = "% Written by `proofcheck latex`. The comments that start with pc let `proofcheck check` read it again."
    if fragment:
        return "\n\n".join([f"{opening}\n{_FRAGMENT}", *body]) + "\n"
    title = escaped(result.document.title or Path(result.document.file).name)
    front = rf"\title{{{title}}}" + "\n\\author{}\n\\date{}\n\n\\begin{document}\n\\maketitle"
    return "\n\n".join([f"{opening}\n{_PREAMBLE}", front, *body, r"\end{document}"]) + "\n"


class _Writer:
    def __init__(self, result: DocumentResult, expand: bool) -> None:
        self._result, self._expand = result, expand
        self._outcomes = result.steps
        self._prefix = re.sub(r"[^A-Za-z0-9]+", "-", Path(result.document.file).stem)
        self._tags: dict[Hypothesis, str] = {}
        self._counts = {"D": itertools.count(1), "H": itertools.count(1)}
        self._references: dict[int, str] = {}  # how to cite each step that has been written
        self._cited = {lemma for outcome in result.steps if outcome.support for lemma in outcome.support.lemmas}

    def blocks(self) -> Iterator[str]:
        headings = dict(self._result.document.headings)
        written = shown = Context()
        for number, run in enumerate(self._runs(), 1):
            context = self._outcomes[run[0]].step.context
            if len(headings) > 1 and run[0] in headings:
                yield rf"\subsection*{{{escaped(headings[run[0]] or 'Another setting')}}}"
                shown, self._tags = Context(), {}
            if context is not written or not shown.declared:
                setting = Setting(context, (o.step for o in self._outcomes[run[0] :][:50] if o.step.context is context))
                if block := "\n".join([*_comments(directives(setting, written)), *self._setting(setting, shown)]):
                    yield block
                written = shown = context
            yield "\n".join(self._statement(run, number))
        yield self._closing()

    def _runs(self) -> Iterator[list[int]]:
        """The steps that share one display. Each comes after those that it rests on, so that it is proved again."""
        run: list[int] = []
        for position in self._result.document.order:
            if run and not _continues(self._outcomes[run[-1]].step, self._outcomes[position].step):
                yield run
                run = []
            run.append(position)
        yield from filter(None, [run])

    def _setting(self, setting: Setting, shown: Context) -> Iterator[str]:
        context, sentences = setting.context, list[str]()
        if not extends(context, shown):
            dropped = [tag for hypothesis, tag in self._tags.items() if hypothesis not in context.hypotheses]
            if len(dropped) == len(self._tags):
                sentences.append("The setting starts afresh.")
                shown = Context()
            elif dropped:
                sentences += ["From here on, drop ", *listed([tag] for tag in _ranged(dropped)), "."]
            self._tags = {hypothesis: tag for hypothesis, tag in self._tags.items() if tag not in dropped}
        names = [n for n in context.declared if n not in shown.declared]
        if names:
            sentences += [" Consider ", *introduced(setting, names), "."]
        if running := dict.fromkeys(setting.declaration(name).kind for name in names if name in context.ranges):
            sentences.append(f" A statement with an {' or '.join(running)} holds for every value in its range.")
        if not context.random.isdisjoint(names) and not shown.random:
            sentences.append(" A relation between random quantities holds almost surely.")
        if context.small in names:
            sentences += [" Everything is meant for all small enough ", Math(f"{context.small} > 0"), "."]
        if context.any_norm and not shown.any_norm:
            sentences += [" Here ", Math(r"\|\cdot\|"), " is any vector norm, or the operator norm that it induces."]
        if context.is_entrywise and not shown.is_entrywise:
            sentences.append(" Inequalities and absolute values act on vectors and matrices entry by entry.")
        stated = {bound for name in context.declared for bound in setting.declaration(name).bounds}
        new = [h for h in dict.fromkeys(context.hypotheses) if h not in self._tags and h.statement not in stated]
        if new:
            sentences.append(" Assume:")
        if sentences:
            yield _paragraph(sentences)
        if new:
            yield r"\begin{itemize}\setlength{\itemsep}{0pt}\raggedright"
            for hypothesis in new:
                letter = "D" if isinstance(hypothesis.statement, Definition) else "H"
                tag = self._tags[hypothesis] = f"({letter}{next(self._counts[letter])})"
                yield rf"  \item[{tag}] {_prose(phrases.stated(hypothesis.statement))}"
            yield r"\end{itemize}"

    def _statement(self, run: Sequence[int], number: int) -> Iterator[str]:
        outcomes = [self._outcomes[position] for position in run]
        first, last = outcomes[0], outcomes[-1]
        is_proved = all(outcome.support for outcome in outcomes)
        is_final = run[-1] == self._result.document.order[-1]
        is_result = bool(last.step.name) and last.step.place.file == self._result.document.file
        kind = "theorem" if is_final or (is_result and self._cited.isdisjoint(run)) else "lemma"
        kind = kind if is_proved else "claim"
        label = f"{self._prefix}:{number}"
        name = next((outcome.step.name for outcome in outcomes if outcome.step.name), "")
        title = f"[{escaped(re.sub('[-_]', ' ', name))}]" if name else ""
        yield rf"\begin{{{kind}}}{title}\label{{{label}}}"
        conclusion = _conclusion(outcomes) if is_proved and len(run) > 1 else None
        if conclusion:
            yield from _in_words(conclusion, last.step)
            yield from (rf"\end{{{kind}}}", r"\begin{proof}", *self._display(run))
            for line, outcome in enumerate(outcomes, 1):
                yield from _induction(outcome, f"Relation {line} holds by induction on ")
            yield from (*self._remarks(run), r"\end{proof}")
        elif first.support and len(run) == 1:
            yield from (*self._display(run, reasons=False), rf"\end{{{kind}}}", *self._proof(run[0]))
        else:
            yield from (*self._display(run), rf"\end{{{kind}}}", *self._remarks(run))
        self._references |= dict.fromkeys(run, rf"{kind.title()}~\ref{{{label}}}")

    def _proof(self, position: int) -> Iterator[str]:
        step, support = self._outcomes[position].step, self._outcomes[position].support
        if support is None or step.relation is None:
            return
        yield r"\begin{proof}"
        said = (*_CITED, "definitions", "induction") if support.induction else (*_CITED, "definitions")
        rules = [rule for rule in support.rules if rule not in said]
        yield from _induction(self._outcomes[position], "By induction on ")
        if self._expand and len(support.lines) > 1 and not support.induction:
            lines = [(SIGNS[op], latex(term), _tag(escaped(reason))) for op, term, reason in support.lines]
            yield from _aligned(latex(step.relation.lhs), lines, _condition(step))
            rules = []
        named = escaped(", ".join(dict.fromkeys([*rules, *support.library])))
        if cited := "".join(listed([citation] for citation in self._citations(position))):
            yield _filled(f"This follows from {cited} ({named})." if named else f"This follows from {cited}.")
        elif named:
            yield _filled(f"This follows directly ({named}).")
        yield from self._remarks([position])
        yield r"\end{proof}"

    def _display(self, run: Sequence[int], *, reasons: bool = True) -> Iterator[str]:
        steps = [self._outcomes[position].step for position in run]
        yield from _comments(step_directives(steps[0]))
        if steps[0].relation is None:
            sign = SIGNS.get(steps[0].op, r"\approx")
            yield rf"\[ {{?}} {sign} {{?}} \tag*{{\footnotesize\bfseries not read}} \]"
            return
        # Without this word a reason such as "cases" may be read back as a condition, and then nothing is refuted.
        by = "by " if any(self._outcomes[position].counterexample for position in run) else ""
        lines: list[tuple[str, str, str]] = []
        for position, step in zip(run, steps, strict=True):
            outcome = self._outcomes[position]
            if step.relation is None:
                continue
            jumped = outcome.support.lines if outcome.support and reasons and self._expand else ()
            if len(jumped) > 1 and not (step.name or step.applies):
                lines += [(SIGNS[op], latex(term), _tag(escaped(reason), by)) for op, term, reason in jumped]
                continue
            sign = SIGNS[step.op] if outcome.support else rf"\overset{{?}}{{{SIGNS[step.op]}}}"
            if position != run[0]:
                sign = "\n".join([*_comments(step_directives(step)), sign])
            tag = _tag(self._reason(position), by if outcome.support else "") if reasons else ""
            lines.append((sign, phrases.sides_of(step)[1], tag))
        has_doubt = any(step.doubt and not self._outcomes[at].support for at, step in zip(run, steps, strict=True))
        arrow = r" \implies \dots" if steps[-1].is_premise else ""
        yield from _aligned(phrases.sides_of(steps[0])[0], lines, arrow + _condition(steps[0], has_doubt=has_doubt))

    def _reason(self, position: int) -> str:
        outcome = self._outcomes[position]
        if outcome.support is None:
            return rf"\textbf{{{_MARKS[outcome.verdict]}}}"
        rules = [rule for rule in outcome.support.rules if rule not in _CITED]
        telling = [rule for rule in rules if rule != "algebra"] or rules
        named = dict.fromkeys([*telling[:_RULES_NAMED], *outcome.support.library[:_RULES_NAMED]])
        return "; ".join(filter(None, [escaped(", ".join(named)), ", ".join(self._citations(position))]))

    def _citations(self, position: int) -> list[str]:
        support = self._outcomes[position].support
        if support is None:
            return []
        lemmas = dict.fromkeys(self._references.get(lemma, "an earlier line") for lemma in support.lemmas)
        tags = _ranged(tag for hypothesis, tag in self._tags.items() if hypothesis in support.hypotheses)
        return [*map(escaped, tags), *lemmas]

    def _remarks(self, run: Sequence[int]) -> Iterator[str]:
        """Side conditions, and why a step is not proved."""
        outcomes = [self._outcomes[position] for position in run]
        for number, outcome in enumerate(outcomes, 1):
            if not outcome.support:
                subject = f"Line {number}" if len(run) > 1 else "This"
                yield from ("", r"\noindent " + _paragraph([subject, *self._fault(outcome)]))
                for table in outcome.counterexample.outcomes if outcome.counterexample else ():
                    yield from _tabular(table)
        conditions = (text for outcome in outcomes if outcome.support for text in outcome.support.provided)
        provided = phrases.provisos(conditions)
        if opaque := dict.fromkeys(Math(term) for outcome in outcomes for term in outcome.step.opaque_terms):
            yield _paragraph(["This holds whatever the value of ", *listed([term] for term in opaque), "."])
        if provided:
            yield _paragraph(["The sides are defined where ", *listed(provided), "."])

    def _fault(self, outcome: StepResult) -> Phrase:
        step = outcome.step
        if example := outcome.counterexample:
            sides = [" the left side is ", *phrases.typeset_value(example.lhs), " and the right side is "]
            values = listed([*phrases.assignments(example), *map(phrases.table_title, example.outcomes)])
            ending = [*phrases.typeset_value(example.rhs), f" ({example.note})." if example.note else "."]
            if item := phrases.failing_item(outcome):
                ending += [" Of the list, ", *item, "."]
            return [" is false. With ", *values, ",", *sides, *ending] if values else [" is false:", *sides, *ending]
        if step.unread:
            return [f" could not be read: {outcome.reason}. The source has: {step.lhs} {step.op} {step.rhs}"]
        if outcome.clash:
            clash = listed(phrases.stated(hypothesis.statement) for hypothesis in outcome.clash)
            return [" says nothing, since these cannot all hold: ", *clash, "."]
        if outcome.verdict == "tested" and outcome.evidence:
            return [f" is not proved. It {phrases.trial(outcome.evidence)}."]
        return [f" is not proved: {outcome.reason}."]

    def _closing(self) -> str:
        proved, total = self._result.summary["proved"], len(self._outcomes)
        text = f"Checked by proofcheck: {proved} of {counted(total, 'step')} proved."
        library = dict.fromkeys(
            name for outcome in self._outcomes if outcome.support for name in outcome.support.library
        )
        if library:
            text += f" Taken from its library of classical results: {', '.join(library)}."
        text += "".join(f" Note: {note.rstrip('.')}." for note in self._result.notes)
        return r"\bigskip\noindent{\footnotesize " + _paragraph([text]) + r"\par}"


def _continues(previous: Step, step: Step) -> bool:
    if previous.relation is None or step.relation is None:
        return False
    same = (previous.chain, previous.context, previous.conditions) == (step.chain, step.context, step.conditions)
    return same and previous.relation.sides[1] == step.relation.sides[0]


def _conclusion(outcomes: Sequence[StepResult]) -> str | None:
    """How the ends of a chain are related, if its relations point one way."""
    op = overall_sign(outcome.step for outcome in outcomes)
    (first, _), (_, last) = phrases.sides_of(outcomes[0].step), phrases.sides_of(outcomes[-1].step)
    return f"{first} {SIGNS[op]} {last}" if op and first and last else None


def _ranged(tags: Iterable[str]) -> Iterator[str]:
    """Three or more consecutive tags as one range, such as (H2)–(H5)."""
    ordered = sorted(tags, key=lambda tag: (tag[1], int(tag[2:-1])))
    for _, group in itertools.groupby(enumerate(ordered), lambda item: (item[1][1], int(item[1][2:-1]) - item[0])):
        run = [tag for _, tag in group]
        yield from [f"{run[0]}–{run[-1]}"] if len(run) > 2 else run


def _induction(outcome: StepResult, opening: str) -> Iterator[str]:
    if outcome.support and outcome.support.induction:
        variable, base, following = (Math(latex(part)) for part in outcome.support.induction)
        yield _paragraph([opening, variable, ". The base case is ", base, "."])
        yield _paragraph(["For the step, assume the statement at ", variable, ". Then ", following, "."])


def _in_words(conclusion: str, step: Step) -> Iterator[str]:
    """Set off like a display but inline, so that it does not count as one more step."""
    if step.conditions:
        yield _paragraph(["If ", *phrases.conditions_of(step), ", then"])
    pieces = (rf"$\displaystyle {row}$" for row in rows(safe_math(conclusion), _LINE, indent="{}"))
    yield from (r"\leavevmode\begin{center}", " \\\\\n".join(pieces), r"\end{center}")


def _condition(step: Step, *, has_doubt: bool = False) -> str:
    cases = [r" \text{ and } ".join(safe_math(latex(condition)) for condition in case) for case in step.alternatives]
    text = r" \text{ or } ".join(f"({case})" for case in cases) if len(cases) > 1 else cases[0]
    if step.ambiguity:
        return r" \quad \text{(perhaps not what was meant)}"
    if has_doubt:
        text += r" \text{ and a condition holds}" if text else r"\text{a condition holds}"
    return rf" \quad \text{{if }} {text}" if text else ""


def _aligned(first: str, lines: Sequence[tuple[str, str, str]], ending: str) -> Iterator[str]:
    """A chain. Each line is a relation symbol, a side and a tag."""
    start = safe_math(first)
    sides = [safe_math(side) for _, side, _ in lines]
    widest = max(map(width, sides)) + width("=")
    hangs = width(start) + widest <= _LINE and (len(lines) == 1 or width(start) <= _HANGING_SIDE)
    indent = r"\qquad {}"
    head, *rest = rows(start, _LINE - 25)
    table = [] if hangs else [f"& {head}", *(f"&{indent} {row}" for row in rest)]
    for (sign, _, tag), side in zip(lines, sides, strict=True):
        comments, _, sign = sign.rpartition("\n")
        head, *rest = [side] if hangs else rows(side, _LINE - 30)
        opening = f"{start} &" if hangs and not table else "&" if hangs else r"&\;"
        above = f"{comments}\n  " if comments else ""
        table += [f"{above}{opening}{sign} {head}", *(f"&{indent} {row}" for row in rest)]
        if tag:
            table[-1] += f"\n    {tag}"
    if ending:
        used = (width(start) if hangs else 0) + width(sides[-1]) + width(ending) + 30
        row, newline, tag = table[-1].partition("\n    \\tag")
        table[-1:] = [row + ending + newline + tag] if used <= _LINE else [table[-1], f"&{ending}"]
    body = " \\\\\n".join(f"  {row}" for row in table).replace(r"\| \|", r"\| \, \|")  # four bars in a row blur
    yield from (r"\begin{align*}", body, r"\end{align*}")


def _tabular(table: Outcomes) -> Iterator[str]:
    head, *body = (" & ".join(map(_prose, row)) + r" \\" for row in phrases.table_rows(table))
    yield rf"\begin{{center}}\small\begin{{tabular}}{{c|{'c' * len(table.values)}}}"
    yield from (rf"  {head} \hline", *(rf"  \relax {row}" for row in body), r"\end{tabular}\end{center}")


def _tag(reason: str, opening: str = "") -> str:
    """amsmath moves a tag down where it would not fit beside its line."""
    reason = reason and opening + reason
    if len(re.sub(r"\\ref\{[^}]*\}", "00", reason)) > _REASON_LETTERS:
        reason = rf"\parbox[t]{{0.8\linewidth}}{{\raggedleft {reason}}}"
    return rf"\tag*{{\footnotesize {reason}}}" if reason else ""


def _comments(lines: Iterable[str]) -> Iterator[str]:
    return (f"% pc: {safe_math(line)}" for line in lines)


def _prose(phrase: Phrase) -> str:
    def inline(math: str) -> str:
        return " ".join(f"${row}$" for row in rows(safe_math(math), _LINE - 30, indent="{}"))

    return phrases.render(phrase, inline, escaped)


def _paragraph(phrase: Phrase) -> str:
    return _filled(_prose(phrase).strip())


def _filled(text: str) -> str:
    return textwrap.fill(text, 110, break_long_words=False, break_on_hyphens=False)
