"""What densities imply: p(x | y) = p(x, y) / p(y), and a mean under p is an integral with the weight p."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import replace

from proofcheck.claims import nodes as n
from proofcheck.claims.averages import INTEGRAL, MEAN, TOTAL, free_of
from proofcheck.claims.densities import Density, density_of
from proofcheck.claims.optimisers import has_optimiser
from proofcheck.claims.steps import Hypothesis, Step
from proofcheck.operators.printing import Binding
from proofcheck.operators.sorts import SCALAR

_KERNEL = re.compile(
    r"kernel|proposal|transition|detailed balance|reversib|Metropolis|chain(?! rule)|walk", re.IGNORECASE
)
_COPY = re.compile(r"'|\^\{?(\*|\\star|\\prime)\}?")
_MAX_DENSITIES = 10
_UNDER = re.compile(
    r"\S+?_\{?(?:(?P<variable>\S+) \\sim )?(?P<letter>(?:[pqP]|\\pi)(?:_\S+?)?)(?: \((?P<own>.+)\))?\}?"
)
_SPACE = r"\\math(cal\{X|bb\{[XZR])\}(\^\w)?"
_ALL_VALUES = r"_\{- \\infty\}\^\{?(\+ )?\\infty\}?"


def with_densities(step: Step, spelled: str, remarks: str) -> Step:
    """With that equation for each conditional density, where the step has another density of the same letter.

    `spelled` is the step as it is written, and `remarks` are the words around it.
    """
    assert step.relation is not None
    densities = {part: density for part in n.walk(step.relation) if (density := density_of(part, spelled))}
    if not any(each.given for each in densities.values()) or len(densities) > _MAX_DENSITIES:
        return step
    densities = {term: each for term, each in densities.items() if not _is_kernel(each, densities.values(), remarks)}
    joints: dict[tuple[str, frozenset[str]], n.Term] = {}
    facts: list[n.Relation] = []
    for term, (letter, variables, given) in densities.items():
        if not given and (first := joints.setdefault((letter, variables), term)) != term:
            facts.append(n.Relation(term, "=", first))
    for term, (letter, variables, given) in densities.items():
        if given and any(other != term and each.letter == letter for other, each in densities.items()):
            top, bottom = (
                joints.setdefault((letter, each), _joint(letter, each, term)) for each in (variables | given, given)
            )
            facts.append(n.Relation(term, "=", top / bottom))
    facts += [joint > 0 for joint in joints.values() if joint not in densities]
    is_compared = has_optimiser(step.relation)
    facts += [term > 0 if is_compared else term >= 0 for term, each in densities.items() if each.given or is_compared]
    held = (*step.context.hypotheses, *(Hypothesis(each, is_bound=True) for each in facts))
    return replace(step, context=replace(step.context, hypotheses=held)) if facts else step


def _is_kernel(density: Density, others: Iterable[Density], remarks: str) -> bool:
    """Whether q(x | y) and q(y | x) are one function at two points. They then have no joint density in common."""
    letter, variables, given = density
    if Density(letter, given, variables) not in others:
        return False
    own, rest = ({_COPY.sub("", each) for each in names} for names in (variables, given))
    return own == rest or (bool(_KERNEL.search(remarks)) and not any("_" in each for each in variables))


def _joint(letter: str, variables: frozenset[str], within: n.Term) -> n.Term:
    """One that the step does not write, as a function of the indices that it shows."""
    spelled = f"{letter} ({', '.join(sorted(variables))})"
    indices = [name for name in n.names_in(within) if isinstance(name, n.Symbol) and name.is_whole]
    indices = [each for each in indices if re.search(rf"(?<![\\A-Za-z]){re.escape(each.name)}(?![A-Za-z])", spelled)]
    slots = "".join(f"_{{#{number}}}" for number in range(1, len(indices) + 1))
    return n.Apply(n.Opaque(spelled + slots, SCALAR, (), 0, Binding.ATOM), *indices)


def with_means_as_integrals(step: Step, random: frozenset[str]) -> Step:
    """Where the step has such a mean, and its density in an integral or a sum over all values.

    The text calls the letters in `random` so.
    """
    assert step.relation is not None
    parts = dict.fromkeys(n.walk(step.relation))
    totals = [part for part in parts if part.operator in (TOTAL, INTEGRAL)]
    means = (part for part in parts if part.operator is MEAN)
    written = {mean: total for mean in means if (total := _as_total(mean, totals, random))}

    def changed(term: n.Term) -> n.Term:
        term = written.get(term, term)
        return n.with_operands(term, list(map(changed, term.operands))) if term.operands else term

    left, right = map(changed, step.relation.operands) if written else step.relation.operands
    return replace(step, relation=n.Relation(left, step.relation.op, right)) if written else step


def _as_total(mean: n.Term, totals: list[n.Term], random: frozenset[str]) -> n.Term | None:
    body, sign = mean.operands
    if not (under := _UNDER.fullmatch(n.latex(sign))):
        return None
    own, has_bar, given = (under["own"] or "").partition("|")
    found = set()
    for total in (each for each in totals if len(each.operands) == 3):
        variable = n.latex(total.operands[2])
        if under["variable"] not in (None, variable) or own.strip() not in ("", r"\cdot", variable):
            continue
        # A bare letter under the mean may be the joint law of all that is random.
        if not (under["variable"] or own) and any(_stands_in(each, body) for each in random - {variable}):
            continue
        for weight in n.walk(total.operand):
            density = density_of(weight)
            if not density or (density.letter, density.variables) != (under["letter"], frozenset({variable})):
                continue
            named = {each.strip() for each in given.split(",") if has_bar}
            if density.given == named if under["own"] else all(_stands_in(each, body) for each in density.given):
                found.add((weight, total.operands[1:]))
    if len(found) != 1:
        return None
    weight, frame = found.pop()
    total = next(each for each in totals if each.operands[1:] == frame)
    # The text may have the variable in capitals under the mean, and that is not the one of the integral.
    is_shown = not free_of(body, tuple(each for each in frame[1:] if isinstance(each, n.Symbol)))
    is_whole = is_shown and _is_over_all_values(n.latex(frame[0]), n.latex(frame[1]))
    return n.with_operands(total, [weight * body, *frame]) if is_whole else None


def _stands_in(name: str, body: n.Term) -> bool:
    """A density given some other name is not the one that a bare letter under the mean stands for."""
    return bool(re.search(rf"(?<![\\A-Za-z]){re.escape(name)}(?![A-Za-z'_])", n.latex(body)))


def _is_over_all_values(sign: str, variable: str) -> bool:
    """A set is taken for the whole space if it has the variable's own letter, or the usual one of a space."""
    own = rf"\\mathcal\{{{re.escape(variable.upper())}\}}"
    x = re.escape(variable)
    return bool(re.fullmatch(rf"\\(sum|int)(|_\{{?({x}|({x} \\in )?({own}|{_SPACE}))\}}?|{_ALL_VALUES})", sign))
