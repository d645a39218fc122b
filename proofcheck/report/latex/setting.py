"""What the reader has been told of the symbols and hypotheses, and the sentences that tell the rest."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.statements import Definition, Name, Property, names_of, terms_of
from proofcheck.claims.steps import Context, Hypothesis, Step
from proofcheck.report import phrases
from proofcheck.report.directives import Setting, introduced
from proofcheck.report.escaping import escaped
from proofcheck.report.latex import sentences
from proofcheck.report.latex.hypotheses import for_every, grouped, is_companion, is_definition, said, shown_names
from proofcheck.report.latex.typesetting import Raw, itemised, paragraph
from proofcheck.report.phrases import Math, Phrase, listed

_MOST_RUN_IN = 2  # a cited lemma with more hypotheses has a list of them
_OUR_NOTATION = {
    ops.MAXABS: "the largest absolute value of an entry",
    ops.EIGENVALUES: "the diagonal matrix of the eigenvalues, in ascending order",
    ops.EIGENVECTORS: "an orthogonal matrix of eigenvectors, in the order of the eigenvalues",
}


class Section:
    """Statements that share their symbols and their numbered hypotheses. `hypotheses` are those to be shown."""

    def __init__(self, steps: Sequence[Step], hypotheses: Iterable[Hypothesis], numbers: dict[str, int]) -> None:
        self._steps, self._numbers = steps, numbers
        self._contexts = list(dict.fromkeys(step.context for step in steps))
        self._hypotheses = set(hypotheses)
        self.setting = cache(lambda context: Setting(context, steps[:50]))
        self._wording = cache(lambda hypothesis: "".join(phrases.stated(hypothesis.statement)))
        self._names = self._mentioned()
        self._tags: dict[str, str] = {}  # by the wording, so that a later scope may take up a hypothesis again
        self._declared: dict[str, tuple[str, str]] = {}
        self._conventions: dict[str, Phrase] = {}
        self._latest = Context()  # the last that was introduced
        self._in_force = [set(map(self._wording, context.hypotheses)) for context in self._contexts]
        # A definition goes without saying, unless its name has one that ends.
        ended = (each.statement for each in self._hypotheses if self._wording(each) not in self._in_force[-1])
        self._local = {each.name.name for each in ended if isinstance(each, Definition)}
        known = (names_of(each.statement) for each in self._hypotheses if not _bounds_one_name(each))
        ends = (n.names_in(end) for context in self._contexts for ends in context.ranges.values() for end in ends)
        self._pinned = {name for names in (*known, *ends) for name in names}

    def _mentioned(self) -> set[Name]:
        """The names on the page. Their bounds and definitions join the hypotheses, and may bring more names."""
        names = {name for step in self._steps for name in names_in(step)}
        stated = dict.fromkeys(each for context in self._contexts for each in context.hypotheses)
        while True:
            size = len(names)
            names.update(name for each in self._hypotheses for name in shown_names(each.statement))
            self._hypotheses.update(each for each in stated if _tells_what_is(each, names))
            for context in self._contexts:
                ends = (end for index, ends in context.ranges.items() if index in names for end in ends)
                names.update([name for end in ends for name in n.names_in(end)])
                sizes = {key for name in names for key in name.sort if key}
                names.update(d for d in context.declared if isinstance(d, n.Dimension) and d.key in sizes)
            if len(names) == size:
                return names

    def introduce(self, context: Context) -> Iterator[str]:
        """The paragraphs and lists for what is new in this context."""
        if opening := [*self._declarations(context), *self._new_conventions(context)]:
            yield paragraph(opening)
        groups = self._new_groups(context)
        for letter, alike in itertools.groupby(groups, lambda group: "D" if is_definition(group[0]) else "H"):
            own = list(alike)
            yield "Define" if letter == "D" else self._heading(len(own), context)
            items = []
            for group in own:
                self._numbers[letter] = self._numbers.get(letter, 0) + 1
                tag = f"({letter}{self._numbers[letter]})"
                self._tags |= dict.fromkeys(map(self._wording, group), tag)
                items.append((tag, [*_title(group), *said(group, self.setting(context)), "."]))
            yield from itemised(items)
        self._latest = context

    def _heading(self, count: int, context: Context) -> str:
        these = "this hypothesis" if count == 1 else "these hypotheses"
        in_force = set(map(self._wording, context.hypotheses))
        ended = (each for each in self._latest.hypotheses if self._wording(each) not in in_force)
        if tags := self.tags(ended):
            return paragraph(["In place of ", *listed([tag] for tag in tags), f", we use {these}:"])
        return f"We add {these}:" if any(tag[1] == "H" for tag in self._tags.values()) else f"We use {these}:"

    def supposed(self, step: Step, names: Iterable[Name]) -> Iterator[str]:
        """The whole setting of a cited lemma, up to its conclusion."""
        context = step.context
        opening = [*self._declarations(context, is_brief=True), *self._new_conventions(context)]
        clauses = [said(group, self.setting(context)) for group in self._new_groups(context)]
        quantifiers = self._quantifiers(step, names)
        closing = [" Then", *([", ", *listed(quantifiers, last=", "), ","] if quantifiers else [])]
        if len(clauses) > _MOST_RUN_IN:
            yield paragraph([*opening, " Suppose that"])
            marks = [*[";"] * (len(clauses) - 1), "."]
            labels = (f"({chr(ord('a') + place % 26) * (place // 26 + 1)})" for place in itertools.count())
            yield from itemised(
                zip(labels, ([*each, mark] for each, mark in zip(clauses, marks, strict=True)), strict=False)
            )
            yield paragraph(closing)
        else:
            supposition = [" Suppose that ", *listed(clauses, last=", and that "), "."] if clauses else []
            yield paragraph([*opening, *supposition, *closing])

    def preamble(self, step: Step, assumed: Iterable[Hypothesis], names: Iterable[Name]) -> Phrase:
        """Such as "Under (H1)–(H4), for every L ≥ 1,"."""
        names = set(names)
        defined = (each for each in step.context.hypotheses if is_definition(each) and _tells_what_is(each, names))
        tags = self.tags(each for each in (*assumed, *defined) if self._must_be_named(each))
        upright = [[Raw(rf"\textup{{{escaped(tag)}}}")] for tag in tags]
        parts = [*([["under ", *listed(upright)]] if tags else []), *self._quantifiers(step, names)]
        first, *rest = [*listed(parts, last=", "), ","] if parts else ["we have"]
        return [first[0].upper() + first[1:], *rest]

    def _must_be_named(self, hypothesis: Hypothesis) -> bool:
        return not isinstance(hypothesis.statement, Definition) or hypothesis.statement.name.name in self._local

    def _quantifiers(self, step: Step, names: Iterable[Name]) -> list[Phrase]:
        context, own = step.context, set(names)
        running = {*context.indices_among(own), *(name for name in own if self._is_free_integer(name))}
        variables = [name for name in context.declared if name in running]
        found = [for_every(variables, self.setting(context))] if variables else []
        if context.small in own:
            found.append(
                ["as ", Math(rf"{context.small} \to 0")]
                if _has_big_o(step)
                else ["for small enough ", Math(str(context.small))]
            )
        return found

    def _is_free_integer(self, name: Name) -> bool:
        return isinstance(name, n.Symbol) and name.role == "integer" and name not in self._pinned

    def tags(self, hypotheses: Iterable[Hypothesis]) -> list[str]:
        """In order, with three or more consecutive ones as a range, such as (H2)–(H5)."""
        tags = {tag for each in hypotheses if (tag := self._tags.get(self._wording(each)))}
        ordered, found = sorted(tags, key=lambda tag: (tag[1], int(tag[2:-1]))), []
        for _, group in itertools.groupby(enumerate(ordered), lambda item: (item[1][1], int(item[1][2:-1]) - item[0])):
            run = [tag for _, tag in group]
            found += [f"{run[0]}–{run[-1]}"] if len(run) > 2 else run
        return found

    def _declarations(self, context: Context, *, is_brief: bool = False) -> Phrase:
        setting = self.setting(context)
        defined = {
            name for name in context.definitions if isinstance(name, n.Symbol) and not setting.declaration(name).bounds
        }
        new: list[Name] = []
        wholes: list[Phrase] = []
        is_again = False
        for spelling, name in {name.name: name for name in context.declared}.items():
            declaration = setting.declaration(name)
            is_running = name in context.ranges or self._is_free_integer(name)
            meaning = (
                ("whole", "")
                if is_running
                else (declaration.kind, declaration.text if declaration.bounds else str(name.sort))
            )
            is_shown = name in self._names or declaration.kind == "finite set"
            if not is_shown or name in defined or declaration.kind == "element" or _is_tied(name, context):
                continue
            if self._declared.get(spelling) != meaning:
                is_again |= spelling in self._declared
                self._declared[spelling] = meaning
                if is_running:
                    wholes.append([Math(spelling)])
                else:
                    new.append(name)
        found = ["Now let " if is_again else "Let ", *introduced(setting, new), "."] if new else []
        if wholes and not is_brief:
            found += [" Here ", *listed(wholes), " are whole numbers." if len(wholes) > 1 else " is a whole number."]
        return found

    def _new_conventions(self, context: Context) -> Phrase:
        found: list[str] = []
        for topic, words in self._all_conventions(context):
            if self._conventions.get(topic) != words:
                self._conventions[topic] = words
                found += words
        return found

    def _all_conventions(self, context: Context) -> Iterator[tuple[str, Phrase]]:
        setting = self.setting(context)
        if not context.random.isdisjoint(self._names):
            yield (
                "random",
                [" A relation between random quantities holds almost surely, and expectations are taken to exist."],
            )
        if context.small in self._names:
            fixed = [
                [Math(setting.declaration(name).text)]
                for name in context.declared
                if name in context.fixed & self._names
            ]
            varying = [
                " Vectors and matrices",
                *([" other than ", *listed(fixed)] if fixed else []),
                " may vary with it.",
            ]
            has_arrays = any(not name.sort.is_scalar for name in self._names)
            yield (
                "small",
                [
                    " Everything is meant for all small enough ",
                    Math(f"{context.small} > 0"),
                    ".",
                    *(varying if has_arrays else []),
                ],
            )
        if context.any_norm:
            yield (
                "norm",
                [" The norm ", Math(r"\|\cdot\|"), " is any vector norm, or the operator norm that it induces."],
            )
        elif "norm" in self._conventions:
            yield "norm", [" The norm ", Math(r"\|\cdot\|"), " is now Euclidean."]
        if context.is_entrywise:
            yield "order", [" Inequalities and absolute values act on vectors and matrices entry by entry."]
        for name in context.declared:
            if name in self._names and _is_tied(name, context) and "[1]" in name.name and isinstance(name, n.Head):
                matrix, entry = Math(f"{setting.spelled(name)}(X, Y)"), [Math("X_{ii}"), " and ", Math("Y_{jj}")]
                yield (
                    name.name,
                    [
                        " Entry ",
                        Math("(i, j)"),
                        " of ",
                        matrix,
                        " is the divided difference of the filter's polynomial at ",
                        *entry,
                        ".",
                    ],
                )
        terms = [term for each in self._hypotheses for term in terms_of(each.statement)]
        terms += [side for step in self._steps if step.relation is not None for side in step.relation.operands]
        terms += [value for step in self._steps for each in step.applies for _, value in each.bindings]
        operators = {part.operator for term in terms for part in n.walk(term)}
        for operator, meaning in _OUR_NOTATION.items():
            if operator in operators:
                yield operator.name, [" We write ", Math(rf"\operatorname{{{operator.name}}}"), f" for {meaning}."]

    def _new_groups(self, context: Context) -> list[list[Hypothesis]]:
        setting = self.setting(context)
        stated = {bound for name in context.declared for bound in setting.declaration(name).bounds}
        shown = (each for each in context.hypotheses if each in self._hypotheses and each.statement not in stated)
        new = {wording: each for each in shown if (wording := self._wording(each)) not in self._tags}
        # A statement that names a group must have all of it in force.
        return grouped(
            new.values(), context, lambda each: tuple(self._wording(each) in force for force in self._in_force)
        )


def _title(group: Sequence[Hypothesis]) -> Phrase:
    title = group[0].title.strip().rstrip(".:")
    return [Raw(r"\emph{"), *sentences.sentence(title), Raw(":} ")] if title else []


def names_in(step: Step) -> list[Name]:
    relations = (each for case in (step, *step.cases) for each in (case.relation, *case.conditions))
    return [name for relation in relations if relation is not None for name in n.names_in(relation)]


def _has_big_o(step: Step) -> bool:
    return step.relation is not None and n.has_big_o(step.relation)


def _bounds_one_name(hypothesis: Hypothesis) -> bool:
    return hypothesis.is_bound and len(names_of(hypothesis.statement)) == 1


def _tells_what_is(hypothesis: Hypothesis, names: set[Name]) -> bool:
    """Whether it is the definition of one of these names, or a bound in its declaration."""
    statement = hypothesis.statement
    if isinstance(statement, Definition):
        return statement.name in names
    return hypothesis.is_bound and next(iter(names_of(statement)), None) in names


def _is_tied(name: Name, context: Context) -> bool:
    """Whether it is a gradient, or divided differences, that a property of its map explains."""
    properties = (each.statement for each in context.hypotheses if isinstance(each.statement, Property))
    return is_companion(name) and any(
        name in names_of(each) and name.name not in "".join(phrases.stated(each)) for each in properties
    )
