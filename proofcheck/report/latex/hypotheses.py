"""Hypotheses in groups, and each group as one sentence."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Iterable, Sequence

from proofcheck.claims import nodes as n
from proofcheck.claims.statements import Definition, Name, Property, Statement, names_of
from proofcheck.claims.steps import Context, Hypothesis
from proofcheck.report import phrases
from proofcheck.report.directives import Setting
from proofcheck.report.phrases import Math, Phrase, listed

_MOST_IN_A_GROUP = 4  # unless the author has made it
_MARK = re.compile(r"\\(?:wide)?(?:tilde|hat|bar)|\\nabla|[_^].*|[{}' ]")


def grouped(
    hypotheses: Iterable[Hypothesis], context: Context, scope: Callable[[Hypothesis], Hashable]
) -> list[list[Hypothesis]]:
    """By the author's titles, or else by subject, or else by line. Only those with one `scope` go together."""

    def kind(hypothesis: Hypothesis) -> Hashable:
        return is_definition(hypothesis), hypothesis.title, scope(hypothesis)

    def by_subject(group: list[Hypothesis]) -> Hashable:
        return kind(group[0]), group[0].title or _subject(group[0].statement, context)

    def by_line(group: list[Hypothesis]) -> Hashable:
        place = group[0].place
        return (kind(group[0]), place.file, place.line) if place and len(group) == 1 else id(group)

    groups = _gathered(_gathered([[each] for each in hypotheses], by_subject), by_line)
    return sorted(groups, key=lambda group: not is_definition(group[0]))


def _gathered(
    groups: Sequence[list[Hypothesis]], key: Callable[[list[Hypothesis]], Hashable]
) -> list[list[Hypothesis]]:
    latest: dict[Hashable, list[Hypothesis]] = {}
    found: list[list[Hypothesis]] = []
    for group in groups:
        if (own := key(group)) not in latest or (len(latest[own]) >= _MOST_IN_A_GROUP and not group[0].title):
            latest[own] = []
            found.append(latest[own])
        latest[own] += group
    return found


def is_definition(hypothesis: Hypothesis) -> bool:
    return isinstance(hypothesis.statement, Definition)


def _subject(statement: Statement, context: Context) -> Hashable:
    """The first letter, less its accents. A bound's constants count too: ‖A‖ ≤ 1 goes with ‖Ã‖ ≤ 1, not ‖A − Ã‖ ≤ ε."""
    if isinstance(statement, Definition):
        return context.indices_among(names_of(statement))
    if isinstance(statement, Property) and not statement.variables and statement.terms[0].sort.is_square:
        return "a property of a matrix"
    first, *rest = [name for name in names_of(statement) if not n.is_whole(name)] or [n.Symbol("")]
    letter = _MARK.sub("", first.name)
    if not isinstance(statement, n.Relation) or statement.op == "=":
        return letter, frozenset[Name](), False
    constants = frozenset(name for name in rest if isinstance(name, n.Symbol) and name.sort.is_scalar)
    return letter, constants, isinstance(first, n.Head) and bool(first.domain)


def said(group: Sequence[Hypothesis], setting: Setting) -> Phrase:
    """Such as "U and V are orthogonal, and ‖A_k‖ ≤ 1 for every k ≥ 1"."""
    by_indices: dict[tuple[n.Symbol, ...], list[Phrase]] = {}
    for statement in (hypothesis.statement for hypothesis in group):
        indices = setting.context.indices_among(shown_names(statement))
        by_indices.setdefault(tuple(sorted(indices, key=setting.context.declared.index)), []).append(
            phrases.stated(statement)
        )
    clauses = [
        [*_joined(_merged(by_indices[indices])), *([" ", *for_every(indices, setting)] if indices else [])]
        for indices in sorted(by_indices, key=len, reverse=True)
    ]
    return listed(clauses, "; ", ", and " if len(group) == len(clauses) else "; and ")


def shown_names(statement: Statement) -> list[Name]:
    """Those that its sentence has. A property does not name the gradient, or the divided differences, that it ties."""
    if not isinstance(statement, Property) or not statement.variables or statement.name == "independent family":
        return list(names_of(statement)) + list(statement.variables if isinstance(statement, Property) else ())
    return [name for name in names_of(statement) if not is_companion(name)]


def is_companion(name: Name) -> bool:
    return isinstance(name, n.Head) and bool(name.domain) and bool(re.search(r"^\\nabla|\^\{\[1\]\}", name.name))


def for_every(names: Sequence[Name], setting: Setting) -> Phrase:
    ranges = [[Math(setting.declaration(name).text)] for name in names]
    return ["for every " if len(ranges) == 1 else "for all ", *listed(ranges)]


def _merged(statements: Sequence[Phrase]) -> list[Phrase]:
    """Those of the form "X is ...", joined where they share the subject, or else the adjective."""
    adjectives: dict[str, list[Phrase]] = {}
    for subject, *rest in statements:
        if rest[:1] == [" is "]:
            adjectives.setdefault(subject, []).append(rest[1:])
    subjects: dict[tuple[str, ...], list[Phrase]] = {}
    for subject, own in adjectives.items():
        words = tuple(listed(own))
        is_noun = words[0].startswith(("a ", "an ")) and not isinstance(words[0], Math)
        subjects.setdefault((subject, *words) if is_noun else ("", *words), []).append([subject])
    merged = [[*listed(each), " is " if len(each) == 1 else " are ", *words[1:]] for words, each in subjects.items()]
    return [*merged, *(each for each in statements if list(each[1:2]) != [" is "])]


def _joined(clauses: Sequence[Phrase]) -> Phrase:
    return listed(clauses, ", ", " and " if all(len(clause) == 1 for clause in clauses) else ", and ")
