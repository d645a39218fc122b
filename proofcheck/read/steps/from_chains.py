"""The links of one chain as steps, in each case of its conditions and under each reading of its undeclared names."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.statements import Definition, Forall, Property, names_of
from proofcheck.claims.steps import Hypothesis, Step
from proofcheck.read.context.builder import ContextBuilder
from proofcheck.read.context.cases import Choices, bounds_of
from proofcheck.read.glyphs import words as w
from proofcheck.read.glyphs.glyph import GAP, WORDS, Glyph, Glyphs, every_glyph, split_at_relations
from proofcheck.read.layout.links import Chain, Condition, Link
from proofcheck.read.steps import lists
from proofcheck.read.steps.conditions import cases_of, shown_condition
from proofcheck.read.steps.domains import within
from proofcheck.read.steps.opaque_sides import OpaqueReading, hypotheses_for
from proofcheck.read.steps.sides import Reading, label_doubt

_JOINT = 12  # the links whose sorts are guessed together
_MAX_VERSIONS = 24  # of one step: its cases, times the readings of its undeclared names


def read_steps(links: Sequence[Link], scope: ContextBuilder) -> list[Step]:
    return [step for i in range(0, len(links), _JOINT) for step in _with_opaque(links[i : i + _JOINT], scope)]


def _with_opaque(links: Sequence[Link], scope: ContextBuilder) -> list[Step]:
    steps = _with_opaque_versions(links, scope)
    for i, link in enumerate(links):
        if steps[i].unread and (items := lists.links_for_each(link)):
            steps[i] = lists.joined(link, [_with_opaque_versions([item], scope)[0] for item in items]) or steps[i]
    return steps


def _with_opaque_versions(links: Sequence[Link], scope: ContextBuilder) -> list[Step]:
    """The steps, each with its opaque version if that says more."""
    steps = _steps(links, scope, Reading)
    bearing = [hypotheses_for(link, scope) for link in links]
    if not any(bearing) and not any(step.unread or step.doubt for step in steps):
        return steps
    found = []
    for step, opaque, hypotheses in zip(steps, _steps(links, scope, OpaqueReading), bearing, strict=True):
        if hypotheses:
            step = _beside(step, [each.hypothesis for each in hypotheses])
        is_read = not opaque.ambiguity and all(each.relation is not None for each in (opaque, *opaque.cases))
        if is_read and (opaque.opaque_terms or hypotheses):
            step = replace(step, opaque=opaque.with_doubt("it has a term with no reading"))
        found.append(step)
    return found


def _beside(step: Step, hypotheses: list[Hypothesis]) -> Step:
    """A step whose context lacks these hypotheses."""
    doubt = f"the hypothesis at {hypotheses[0].place} has a term with no reading"
    # A name may vary with the small parameter through its definition, so to leave that out is to assume more.
    if step.context.small is not None and any(isinstance(each.statement, Definition) for each in hypotheses):
        step = replace(step, ambiguity=step.ambiguity or doubt)
    return step.with_doubt(doubt)


def _conditions_of(chain: Chain, scope: ContextBuilder) -> tuple[list[Condition], list[Condition]]:
    """The conditions that surely govern a chain, and those that may."""
    sure, possible = list(chain.conditions), [c for c in chain.possible if _bears_on(c.glyphs, chain, scope)]
    labels = (link.relation.label for link in chain.links)
    possible += [Condition([*label], is_premise=True) for label in labels if split_at_relations(label)[1]]
    on_indices: list[Glyph] = []
    on_others: list[Glyph] = []
    for other in chain.ranges:
        subjects = _subjects(other.glyphs)
        if not other.links or not _bears_on(subjects, chain, scope):
            continue
        is_index_range = all(map(scope.names.is_index, subjects))
        has_number = any(a.text.isdigit() for a in every_glyph([a.bare() if a.letter else a for a in other.glyphs]))
        if is_index_range or has_number or len(other.links) > 1:
            other.is_premise = True
            bounds = on_indices if is_index_range else on_others
            bounds += [Glyph("," if other.is_tight else GAP, other.glyphs[0].token), *other.glyphs]
    sure += [Condition(on_indices[1:], is_bracketed=True)] if on_indices else []
    possible += [Condition(on_others[1:], is_premise=True)] if on_others else []
    if chain.is_otherwise:
        return [], possible
    return sure, possible


def _steps(links: Sequence[Link], scope: ContextBuilder, reading: type[Reading]) -> list[Step]:
    chain = links[0].chain
    sure, possible = _conditions_of(chain, scope)
    choices = Choices(widest=True)
    widest = _versions(links, sure, scope, choices, reading)
    if possible:
        choices.is_wide(f"{shown_condition(possible[0].glyphs)} may be its condition: if so, say it with \\text{{if }}")
    doubt = chain.doubt or choices.doubt or scope.doubt or _unstated_property(chain, scope)
    narrowest: list[list[Step]] = [[] for _ in links]
    if choices.choice and not doubt:
        narrow = Choices(widest=False)
        narrowest = _versions(links, [*sure, *possible], scope, narrow, reading)
        doubt = narrow.doubt or narrow.ambiguity
    steps = []
    for link, versions, narrow_versions in zip(links, widest, narrowest, strict=True):
        # A condition is read whole, so a case that could not be read puts the others in doubt too.
        of_cases = next(filter(None, (step.doubt for step in (*versions, *narrow_versions))), "")
        own = doubt or label_doubt(link.relation) or _unassumed(versions[0], scope) or of_cases
        ambiguity = chain.ambiguity or choices.ambiguity or _ambiguity_of(versions, scope)
        first, *cases = (replace(step, doubt=own or choices.choice or ambiguity) for step in versions)
        refutable = [s for s in narrow_versions if not (own or ambiguity or s.unread or s.guessed)]
        cases = [] if ambiguity else cases
        steps.append(replace(first, ambiguity=ambiguity, cases=tuple(cases), narrowest=tuple(refutable)))
    return steps


def _versions(
    links: Sequence[Link], conditions: list[Condition], scope: ContextBuilder, choices: Choices, reading: type[Reading]
) -> list[list[Step]]:
    """For each link, its distinct steps. The likeliest reading of the first case comes first."""
    statement = links[0].chain.glyphs if conditions else []
    versions: list[dict[object, Step]] = [{} for _ in links]
    may_define = any(c.is_bracketed or any(map(_may_define, c.glyphs)) for c in conditions)
    is_restricted = not all(condition.is_premise for condition in conditions)
    for case in cases_of(conditions, statement, scope, choices):
        local = within(case, statement, scope, choices)
        for steps in reading.each(links, bounds_of(case), local):
            for found, step in zip(versions, steps, strict=True):
                doubt = step.doubt or _reach_doubt(step, may_define=may_define) or _constraint_doubt(step)
                step = replace(step, doubt=doubt, is_restricted=is_restricted)
                changes = () if step.context is scope.context else (step.context.declared, step.context.hypotheses)
                found.setdefault((step.relation, step.conditions, changes), step)
    return [_across_outcomes(list(found.values()), choices) for found in versions]


def _across_outcomes(cases: list[Step], choices: Choices) -> list[Step]:
    r"""X \in \{0, 1\} does not say that X = 0 surely or X = 1 surely. Only a random step splits outcome by outcome."""
    first = cases[0]
    if not first.context.random or len(cases) == 1 or first.relation is None or first.context.is_random(first.relation):
        return cases
    shared = set.intersection(*({str(condition) for condition in case.conditions} for case in cases))
    own = [[condition for condition in case.conditions if str(condition) not in shared] for case in cases]
    random = {each for case, part in zip(cases, own, strict=True) for each in part if case.context.is_random(each)}
    if not random:
        return cases
    gaps = [part[0].lhs - part[0].rhs for part in own if len(part) == 1 and part[0].op == "="]
    is_alike = all(case.context.declared == first.context.declared and not case.guessed for case in cases)
    if is_alike and len(gaps) == len(cases) and all(gap.sort.is_scalar for gap in gaps):
        either = n.Relation(n.multiplied(gaps), "=", 0)
        return [
            replace(case, conditions=(*(each for each in case.conditions if str(each) in shared), either))
            for case in cases
        ]
    if not choices.is_wide("the cases of its condition may hold on different outcomes"):
        return cases
    return [replace(case, conditions=tuple(each for each in case.conditions if each not in random)) for case in cases]


def _ambiguity_of(versions: list[Step], scope: ContextBuilder) -> str:
    first = versions[0]
    if first.relation is None:
        return ""
    if len(versions) > _MAX_VERSIONS:
        return f"it has more readings than the limit of {_MAX_VERSIONS}: declare its names"
    if unread := next((step.unread for step in versions if step.unread), None):
        names = ", ".join(str(name).replace(r"\bullet", "•") for name in first.guessed)
        return f"it has no reading for some sorts that {names} may have ({unread.cause}): declare them"
    if (name := scope.opaque.noncommuting(first.relation)) is not None:
        return f"{name} is undeclared, and may be a matrix or a vector: declare it"
    names_used = (name for relation in (first.relation, *first.conditions) for name in n.names_in(relation))
    return next((scope.ambiguous[name] for name in names_used if name in scope.ambiguous), "")


def _reach_doubt(step: Step, *, may_define: bool) -> str:
    """A condition is assumed at one argument. In "where f(x) = x^2" the author means every argument."""
    if step.relation is None or not step.conditions:
        return ""
    values = [part for part in n.walk(step.relation) if isinstance(part, n.Apply)]
    free = n.names_in(step.relation)
    stated = [(part, c) for c in step.conditions for part in n.walk(c) if isinstance(part, n.Apply)]
    for value, condition in stated:
        variables = [part for operand in value.operands for part in n.walk(operand) if isinstance(part, n.Symbol)]
        variables = [variable for variable in variables if variable in n.names_in(condition)]
        elsewhere = any(other.head == value.head and other not in dict(stated) for other in values)
        defines = may_define and (condition.op == "=" or bool(value.indices))
        is_general = value.head in free and any(variable not in free for variable in variables)
        if is_general or (variables and elsewhere and defines):
            return f"{condition} was assumed for {value} alone, and may be meant for every argument"
    return ""


def _constraint_doubt(step: Step) -> str:
    """In "min_x f(x) ≥ 0 subject to x ∈ C" the condition is meant for the x that the minimum binds."""
    if step.relation is None or not step.conditions:
        return ""
    bound = [part.variable for part in n.walk(step.relation) if part.operator in ops.OVER_SETS]
    stated = {name for condition in step.conditions for name in n.names_in(condition)}
    name = next((name for name in bound if name in stated and name not in n.names_in(step.relation)), None)
    return f"its condition may be meant for the bound {name}: if so, write it under the binder" if name else ""


def _may_define(glyph: Glyph) -> bool:
    return glyph.text == WORDS and not {"where", "with"}.isdisjoint(w.words_of(glyph))


def _unstated_property(chain: Chain, scope: ContextBuilder) -> str:
    """ "(A symmetric)" is a reason where a directive says so too, and else may be a condition."""
    for word, letters in chain.properties:
        for statement in (hypothesis.statement for hypothesis in scope.hypotheses):
            says_it = isinstance(statement, Forall) or (isinstance(statement, Property) and word in statement.name)
            if says_it and (not letters or any(x in name.name for name in names_of(statement) for x in letters)):
                break
        else:
            return f'"{word}" beside it may be a condition, and no directive states it'
    return ""


def _unassumed(step: Step, scope: ContextBuilder) -> str:
    if step.relation is None or not (scope.unassumed or scope.doubts_on):
        return ""
    used = n.names_in(step.relation).keys()
    for names, doubt in reversed(scope.unassumed.items()):
        if names & used and not any(map(scope.mentions, names)):
            return doubt
    return next((scope.doubts_on[name] for name in used if name in scope.doubts_on), "")


def _bears_on(glyphs: Glyphs, chain: Chain, scope: ContextBuilder) -> bool:
    letters = [glyph for glyph in every_glyph(glyphs) if glyph.letter]
    if not letters or {glyph.text for glyph in letters} & {glyph.text for glyph in every_glyph(chain.glyphs)}:
        return True
    names = (scope.names.of_glyph(replace(glyph, superscripts=())) for glyph in letters)
    return any(isinstance(name, n.Dimension) or (isinstance(name, n.Symbol) and scope.mentions(name)) for name in names)


def _subjects(glyphs: Glyphs) -> list[Glyph]:
    """The symbol that a range such as `1 \\le k \\le N` bounds."""
    sides, _ = split_at_relations(glyphs)
    return [side[0] for side in (sides[1:-1] or sides) if len(side) == 1 and side[0].letter][:1]
