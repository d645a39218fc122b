"""The sentences that every output shares. A phrase mixes plain words with mathematics."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from typing import TypeAlias

from proofcheck.check import VERDICTS, Conclusion, DocumentResult, StepResult, Support, summarise
from proofcheck.claims import nodes as n
from proofcheck.claims.entries import stated_guard
from proofcheck.claims.finite_sets import set_counted_by
from proofcheck.claims.nodes import latex
from proofcheck.claims.statements import ON_RANDOM_QUANTITIES, ON_SETS, Definition, Forall, Name, Property, Statement
from proofcheck.claims.steps import Step
from proofcheck.errors import Place
from proofcheck.numeric import Counterexample, Evidence, Outcomes, Shown
from proofcheck.report.console import counted
from proofcheck.report.plain import plain_value


class Math(str):
    """LaTeX for mathematics."""


Phrase: TypeAlias = Sequence[str]
_PLURALS = {"scalar": "scalars", "vector": "vectors", "matrix": "matrices"}
_EXISTENCE = re.compile(
    r"(?P<term>\\(?:mathbb\{E\}|operatorname\{(?:Var|Cov)\}|(?:sup|inf|max|min)_).*)"
    r" \\text\{ (?:exists|is finite|is attained|is over a non-empty \w+)\}"
)
_NAMED_TERMS = 2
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


def items_of(step: Step) -> list[Step]:
    """The step once for each item, if a side is a list such as ‖x‖, ‖y‖. Otherwise the step alone."""
    cases = (case for case in (step, *step.cases) if case.guessed == step.guessed)
    items: dict[str, Step] = {}
    for case in cases:
        items.setdefault(str(case.relation), case)
    return list(items.values())


def sides_of(step: Step) -> tuple[str, str]:
    """Of a readable step, in LaTeX. A list stays one."""
    relations = [item.relation for item in items_of(step) if item.relation is not None]
    left, right = (", ".join(dict.fromkeys(latex(each.sides[side]) for each in relations)) for side in (0, 1))
    return left, right


def failing_item(outcome: StepResult) -> Phrase:
    """Which item of a list a counterexample is about."""
    relation = (outcome.case or outcome.step).relation
    return ["the item that fails is ", Math(str(relation))] if len(items_of(outcome.step)) > 1 else []


def map_name(value: n.Term) -> str:
    """H_k, from its value H_k(u)."""
    return value.member if isinstance(value, n.Apply) else latex(value)


def stated(statement: Statement) -> Phrase:
    """A hypothesis as a paper would state it."""
    if isinstance(statement, Definition):
        return [Math(f"{latex(statement.target)} = {latex(statement.value)}"), *_over("for all", statement.variables)]
    if isinstance(statement, Forall):
        return [Math(latex(statement.relation)), *_over("for all", statement.variables, stated_guard(statement))]
    if not isinstance(statement, Property):
        return [Math(latex(statement))]
    if statement.name in ON_RANDOM_QUANTITIES:
        return _on_random_quantities(statement)
    return _on_sets(statement) if statement.name in ON_SETS else _property(statement)


def _over(words: str, variables: Sequence[n.Symbol], guard: Sequence[n.Term] = ()) -> Phrase:
    """Such as " for all u ∈ C and t with t ≥ 0"."""
    in_sets = {event.arguments[0]: event for event in reversed(guard) if isinstance(event, n.Apply)}
    named = [in_sets.get(variable, variable) for variable in variables]
    conditions = _maths(event for event in guard if event not in named)
    opening = [f" {words} ", *_maths(named)] if variables else []
    return [*opening, " with " if variables else " if ", *conditions] if conditions else opening


def _maths(terms: Iterable[n.Term]) -> list[str]:
    return listed([Math(latex(term))] for term in terms)


def _on_random_quantities(statement: Property) -> Phrase:
    first, last = Math(latex(statement.terms[0])), Math(latex(statement.terms[-1]))
    if statement.name == "filtration":
        return [first, " is a filtration"]
    if statement.name == "measurable":
        return [first, " is ", last, "-measurable"]
    if statement.name == "independent family":
        return ["the ", first, " are independent"]
    if len(statement.terms) == 2 and isinstance(getattr(statement.terms[-1], "head", None), n.Filtration):
        return [first, " is independent of ", last]
    return [*_maths(statement.terms), " are independent"]


def _on_sets(statement: Property) -> Phrase:
    subject, last = Math(map_name(statement.terms[0])), Math(map_name(statement.terms[-1]))
    if statement.name == "projection":
        return [subject, " is the Euclidean projection on ", last]
    if statement.name in ("set", "convex set"):
        return [subject, " is not empty" if statement.name == "set" else " is closed, convex and not empty"]
    point, value, *guard = statement.terms
    verb = " minimises " if statement.name == "minimiser" else " maximises "
    return [Math(latex(point)), verb, Math(latex(value)), *_over("over all", statement.variables, guard)]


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
        return [subject, " is ", f"{kind} filter with constant ", Math(latex(terms[2])), " on ", interval]
    return [subject, " is ", {"permutation": "a permutation matrix", "filter": "a polynomial filter"}.get(name, name)]


def sort_of(name: Name) -> str:
    if isinstance(name, n.Set):
        return f"set of {_PLURALS.get(str(name.domain[0]), 'vectors or matrices')}"
    if isinstance(name, n.Filtration):
        return "filtration"
    if set_counted_by(name):
        return "size of a finite set"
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


def provisos(provided: Iterable[str]) -> list[Phrase]:
    """That expectations and suprema exist is one item, which names a few of them."""
    found = {text: _EXISTENCE.fullmatch(text) for text in provided}
    terms = list(dict.fromkeys(match["term"] for match in found.values() if match))
    items: list[Phrase] = [[Math(text)] for text, match in found.items() if not match]
    named: list[Phrase] = [[Math(term)] for term in terms[: _NAMED_TERMS if len(terms) <= _NAMED_TERMS else 1]]
    if len(named) < len(terms):
        named.append([f"{len(terms) - len(named)} more such terms"])
    return [*items, [*listed(named), " exists" if len(terms) == 1 else " exist"]] if terms else items


def typeset_value(value: Shown) -> Phrase:
    """A number, vector or matrix as mathematics, and anything else as the words that describe it."""
    rows = [[value]] if isinstance(value, str) else [[row] if isinstance(row, str) else row for row in value]
    if not all(re.fullmatch(r"-?[0-9.]+(/[0-9]+)?", entry) for row in rows for entry in row):
        return [plain_value(value)]
    if len(rows) == len(rows[0]) == 1:
        return [Math(rows[0][0])]
    return [Math(r"\begin{pmatrix} " + r" \\ ".join(" & ".join(row) for row in rows) + r" \end{pmatrix}")]


def assignments(example: Counterexample, show: Callable[[Shown], Phrase] = typeset_value) -> list[Phrase]:
    """The dimensions and values of an instance, without those that a table of outcomes has."""
    items: list[Phrase] = [
        [f"dimension {size}"] if name == "dimension" else [Math(f"{name} = {size}")]
        for name, size in example.dimensions.items()
    ]
    for name, value in example.symbols.items():
        if not any(name in table.values for table in example.outcomes):
            items.append([Math(name), ": " if "↦" in value else " = ", *show(value)])
    return items


def table_title(table: Outcomes) -> Phrase:
    title = ["the distribution ", Math(table.distribution)] if table.distribution else ["these outcomes"]
    return title if table.failing is None else [*title, f", where the sides are those of row {table.failing + 1}"]


def table_rows(table: Outcomes, show: Callable[[Shown], Phrase] = typeset_value) -> list[list[Phrase]]:
    """The headings, and then one row for each outcome."""
    rows = zip(table.probabilities, *table.values.values(), strict=True)
    names = (["draw from ", Math(name)] if name == table.distribution else [Math(name)] for name in table.values)
    return [[["probability"], *names], *(list(map(show, row)) for row in rows)]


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
    if count := sum(step.has_proviso for result in results for step in result.steps):
        text += f"; {counted(count, 'proof')} {'rests' if count == 1 else 'rest'} on a proviso"
    return text + (f"; {counted(counts['skipped'], 'display')} skipped." if counts["skipped"] else ".")
