"""The sentences that every output shares. A phrase mixes plain words with mathematics."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from typing import TypeAlias

from proofcheck.check import VERDICTS, Conclusion, DocumentResult, Support, summarise
from proofcheck.claims import nodes as n
from proofcheck.claims.nodes import latex
from proofcheck.claims.statements import Definition, Forall, Name, Property, Statement
from proofcheck.claims.steps import Step
from proofcheck.errors import Place
from proofcheck.numeric import Counterexample, Evidence, Shown
from proofcheck.report.console import counted
from proofcheck.report.plain import plain_value


class Math(str):
    """LaTeX for mathematics."""


Phrase: TypeAlias = Sequence[str]
SCOPE = "Only the displayed steps and claims were checked: not the prose between them, nor the theorem as a whole."


def render(phrase: Phrase, math: Callable[[str], str], words: Callable[[str], str] = str) -> str:
    return "".join(math(part) if isinstance(part, Math) else words(part) for part in phrase)


def listed(phrases: Iterable[Phrase], separator: str = ", ", last: str = " and ") -> list[str]:
    items = list(phrases)
    parts: list[str] = []
    for position, item in enumerate(items):
        parts += [*([last if position == len(items) - 1 else separator] if position else []), *item]
    return parts


def conditions_of(step: Step) -> list[str]:
    cases = [listed([Math(latex(condition))] for condition in case) for case in step.alternatives]
    return listed(cases, ", or ", ", or ")


def map_name(value: n.Term) -> str:
    """H_k, from its value H_k(u)."""
    return value.member if isinstance(value, n.Apply) else latex(value)


def stated(statement: Statement) -> Phrase:
    """A hypothesis as a paper would state it."""
    if isinstance(statement, Definition):
        return [Math(f"{latex(statement.target)} = {latex(statement.value)}")]
    if isinstance(statement, Forall):
        return [Math(latex(statement.relation)), " for all ", *listed([Math(v.name)] for v in statement.variables)]
    if isinstance(statement, Property):
        return _property(statement)
    return [Math(latex(statement))]


def _property(statement: Property) -> Phrase:
    name, terms = statement.name, statement.terms
    subject = Math(map_name(terms[0]) if statement.variables else latex(terms[0]))
    constant = Math(latex(terms[-1]) if isinstance(terms[-1], n.Leaf) else f"({latex(terms[-1])})")
    if name == "lipschitz":
        kinds = {"1": " in the 1-norm", "inf": " in the maximum norm", "F": " in the Frobenius norm"}
        return [subject, " is ", constant, "-Lipschitz", (kinds | {"2": " in the 2-norm"}).get(statement.norm, "")]
    if name in ("strongly convex", "smooth"):
        return [subject, " is ", constant, f"-{name}"]
    if name.endswith("lipschitz filter"):
        kind = "an integral Lipschitz" if name.startswith("integral") else "a Lipschitz"
        interval = Math(f"[{latex(terms[3])}, {latex(terms[4])}]")
        return [subject, f" is {kind} filter with constant ", Math(latex(terms[2])), " on ", interval]
    return [subject, " is ", {"permutation": "a permutation matrix", "filter": "a polynomial filter"}.get(name, name)]


def sort_of(name: Name) -> str:
    if isinstance(name, n.Head) and name.domain:
        return f"map {', '.join(map(str, name.domain))} -> {name.sort}"
    if isinstance(name, n.Head):
        return f"{name.sort} family"
    if isinstance(name, n.Dimension):
        return "dimension"
    return {"real": str(name.sort), "small": "small parameter"}.get(name.role, name.role)


def guesses(steps: Iterable[Step]) -> list[Phrase]:
    names = dict.fromkeys((latex(name), sort_of(name)) for step in steps for name in step.guessed)
    return [[Math(name), f" ({sort})"] for name, sort in names]


def where(place: Place, here: Place | None = None) -> str:
    """A line, with its file and cell unless `here` is in the same."""
    if here and (place.file, place.cell) == (here.file, here.cell):
        return f"line {place.line}"
    return str(place).rpartition(":")[0]


def rests_on(result: DocumentResult, support: Support, here: Place | None = None) -> list[Phrase]:
    """The earlier steps and the hypotheses that a proof used."""
    steps = [result.steps[position].step for position in support.lemmas]
    lemmas = dict.fromkeys(f"lemma {s.name}" if s.name else f"the step at {where(s.place, here)}" for s in steps)
    return [*([lemma] for lemma in lemmas), *(stated(hypothesis.statement) for hypothesis in support.hypotheses)]


def typeset_value(value: Shown) -> Phrase:
    """A number, vector or matrix as mathematics, and anything else as the words that describe it."""
    rows = [[value]] if isinstance(value, str) else [[row] if isinstance(row, str) else row for row in value]
    if not all(re.fullmatch(r"-?[0-9.]+(/[0-9]+)?", entry) for row in rows for entry in row):
        return [plain_value(value)]
    if len(rows) == len(rows[0]) == 1:
        return [Math(rows[0][0])]
    return [Math(r"\begin{pmatrix} " + r" \\ ".join(" & ".join(row) for row in rows) + r" \end{pmatrix}")]


def assignments(example: Counterexample, show: Callable[[Shown], Phrase] = typeset_value) -> list[Phrase]:
    """The dimensions and values of an instance."""
    items: list[Phrase] = [
        [f"dimension {size}"] if name == "dimension" else [Math(f"{name} = {size}")]
        for name, size in example.dimensions.items()
    ]
    for name, value in example.symbols.items():
        items.append([Math(name), ": " if "↦" in value else " = ", *show(value)])
    return items


def trial(evidence: Evidence) -> str:
    """What the run on instances showed."""
    if not evidence.instances:
        return f"not run on instances: {evidence.reason or 'none met the hypotheses'}"
    sizes = sorted(set(evidence.dimensions))
    text = f"held on {counted(evidence.instances, 'instance')}"
    if sizes:
        text += f" in dimension {sizes[0]}" if len(sizes) == 1 else f" in dimensions {sizes[0]} to {sizes[-1]}"
    if evidence.confirmed:
        text += f", {evidence.confirmed} confirmed to {evidence.digits} digits"
    return text if evidence.smallest_slack is None else f"{text}; smallest slack {evidence.smallest_slack:.3g}"


def is_worth_showing(result: DocumentResult, conclusion: Conclusion) -> bool:
    """A chain of proved steps needs no word on its conclusion, unless that is false."""
    return conclusion.verdict == "refuted" or any(result.steps[step].verdict != "proved" for step in conclusion.steps)


def concluded(result: DocumentResult, conclusion: Conclusion) -> Phrase:
    """Such as "steps 2 and 3 of the chain are wrong, and its conclusion stands: ..."."""
    faults = []
    for verdicts, state in ((("refuted",), "wrong"), (("unread",), "unread"), (("tested", "unknown"), "not proved")):
        numbers = [str(i) for i, step in enumerate(conclusion.steps, 1) if result.steps[step].verdict in verdicts]
        if numbers:
            noun, verb = ("step", "is") if len(numbers) == 1 else ("steps", "are")
            faults.append(f"{noun} {''.join(listed([number] for number in numbers))} {verb} {state}, ")
    outcomes = {"proved": "stands", "refuted": "is false", "tested": "held on instances, without a proof"}
    outcome = outcomes.get(conclusion.verdict, "could not be decided")
    return [f"{''.join(faults)}{'and ' if faults else ''}the chain's conclusion {outcome}: ", Math(conclusion.claim)]


def summary(results: Sequence[DocumentResult]) -> str:
    counts = summarise(results)
    total = sum(counts[verdict] for verdict in VERDICTS)
    text = f"{counted(total, 'step')} in {counted(len(results), 'file')}"
    if total:
        text += ": " + ", ".join(f"{counts[verdict]:,} {verdict}" for verdict in VERDICTS if counts[verdict])
    if provisos := sum(step.has_proviso for result in results for step in result.steps):
        text += f"; {counted(provisos, 'proof')} {'rests' if provisos == 1 else 'rest'} on a proviso"
    return text + (f"; {counted(counts['skipped'], 'display')} skipped." if counts["skipped"] else ".")
