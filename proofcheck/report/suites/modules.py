"""A checked derivation as a pytest module, with one Hypothesis test for each step."""

from __future__ import annotations

import json
import re
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from proofcheck import numeric
from proofcheck.check import DocumentResult, StepResult
from proofcheck.claims.nodes import Symbol, latex
from proofcheck.claims.steps import Context, Step
from proofcheck.errors import ProofcheckError
from proofcheck.numeric import Counterexample
from proofcheck.read import read_step
from proofcheck.report import phrases
from proofcheck.report.console import harmless
from proofcheck.report.directives import Setting, directives
from proofcheck.report.plain import plain_value
from proofcheck.report.suites import suite_code
from proofcheck.report.suites.suite_code import INDENT, WIDTH

_OPENING = '''"""Property-based tests of a derivation, written by `proofcheck tests`.

Each test draws instances that satisfy the hypotheses, and computes one step in mpmath.
"""'''
_SETTINGS = """SETTINGS = settings(
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.filter_too_much],
)"""
_JSON_ITEM = re.compile(r'(?:"(?:[^"\\]|\\.)*"|[^ "])+')


def as_suite(result: DocumentResult, *, seed: int = 0) -> str:
    writer = _Writer(seed)
    blocks = [block for number, outcome in enumerate(result.steps, 1) for block in writer.blocks(number, outcome)]
    blocks += [_comment(f"Note: {note}") for note in result.notes]
    head = f"{_OPENING}\n\n{_imports(writer.used)}"
    return (f"{head}\n\n{_SETTINGS}" if "given" in writer.used else head) + _joined(blocks)


class _Writer:
    def __init__(self, seed: int) -> None:
        self._seed = seed
        self._contexts: dict[str, str] = {}  # the name of each block of directives
        self.used: set[str] = set()  # what the module has to import

    def blocks(self, number: int, outcome: StepResult) -> Iterator[str]:
        """A list has a test for each item, unless the verdict is about one of them."""
        items = (
            [outcome.case or outcome.step] if outcome.case or outcome.counterexample else phrases.items_of(outcome.step)
        )
        for position, item in enumerate(items, 1):
            yield from self._test(f"{number}_{position}" if len(items) > 1 else str(number), outcome, item)

    def _test(self, number: str, outcome: StepResult, step: Step) -> Iterator[str]:
        name = f"test_step_{number}_" + (
            re.sub(r"\W", "_", step.name, flags=re.ASCII)[:40] or f"line_{step.place.line}"
        )
        origin = f"{Path(step.place.file).name}, {phrases.where(step.place, replace(step.place, cell=None))}"
        heading = _comment(f"Step {number.replace('_', ', item ')} ({origin}): {outcome.verdict}.")
        if step.relation is None or outcome.verdict == "vacuous":
            yield from self._without_instances(heading, name, "fail", f"{outcome.verdict}: {outcome.reason}")
            return
        if outcome.is_opaque or step.opaque:
            reason = f"{outcome.verdict}, and it or a hypothesis has a term with no reading, which no code can compute"
            yield from self._without_instances(heading, name, "skip", reason)
            return
        context, claim = _as_text(step)
        try:
            again = read_step(context, claim)
        except ProofcheckError as error:
            yield from self._without_instances(heading, name, "skip", f"it cannot stand alone: {error.message}")
            return
        if context not in self._contexts:
            self._contexts[context] = f"CONTEXT_{len(self._contexts) + 1}"
            yield f"{self._contexts[context]} = {_text_block(_wrapped(context))}"
        constant = f"STEP_{number}"
        arguments = f"{INDENT}{self._contexts[context]},\n{INDENT}{_string(claim, INDENT)},"
        yield f"{heading}\n{constant} = read_step(\n{arguments}\n)"
        decorators = ["@SETTINGS", f"@given(instances({constant}))"]
        self.used |= {"HealthCheck", "given", "settings", "instances", "read_step"}
        if example := self._counterexample(outcome, again):
            values = (f"{symbol} = {plain_value(value)}" for symbol, value in example.symbols.items())
            witness = _text_block(_filled(_JSON_ITEM.findall(json.dumps(example.witness))), is_json=True)
            yield f"{_comment('A counterexample: ' + '; '.join(values))}\nWITNESS_{number} = {witness}"
            decorators.append(f"@example(pinned({constant}, json.loads(WITNESS_{number})))")
            self.used |= {"example", "pinned", "json"}
        if reason := _why_not_run(outcome):
            decorators.insert(
                0, f"@pytest.mark.skip(\n{INDENT}reason={_string(harmless(reason), INDENT + 'reason=')},\n)"
            )
            self.used.add("pytest")
        yield "\n".join(
            [*decorators, f"def {name}(instance):", *(INDENT + line for line in self._body(again, constant))]
        )

    def _body(self, step: Step, constant: str) -> list[str]:
        lines = None if step.relation is None else suite_code.statements(step.relation)
        if lines is None or numeric.is_written_out(step) or numeric.is_padded(step):
            return [f"assert instance.satisfies({constant}.relation)"]
        self.used |= {"holds", *re.findall(r"\b(mp(?=\.)|hadamard(?=\())", "\n".join(lines))}
        return [*lines, f'assert holds(lhs, "{step.op}", rhs, instance.tolerance)']

    def _counterexample(self, outcome: StepResult, again: Step) -> Counterexample | None:
        """A witness names its symbols as one reading numbered them, so it may have to be found again."""
        if not (known := outcome.counterexample):
            return None
        return numeric.reconfirm(again, known.witness) or numeric.examine(again, seed=self._seed).counterexample

    def _without_instances(self, heading: str, name: str, outcome: str, reason: str) -> Iterator[str]:
        self.used.add("pytest")
        message = _string(harmless(reason), 2 * INDENT)
        yield f"{heading}\ndef {name}():\n{INDENT}pytest.{outcome}(\n{2 * INDENT}{message},\n{INDENT})"


def _as_text(step: Step) -> tuple[str, str]:
    """Directives and a claim that read back as the step. Guessed sorts are declared, since one line shows less."""
    guessed = [name for name in step.guessed if name not in step.context.declared]
    indices = {name: (name >= 0,) for name in guessed if isinstance(name, Symbol) and name.role == "index"}
    declared = (*indices, *step.context.declared, *(name for name in guessed if name not in indices))
    context = replace(step.context, declared=declared, ranges={**indices, **step.context.ranges})
    assert step.relation is not None
    conditions = r" \text{ and } ".join(map(latex, step.conditions))
    claim = latex(step.relation) + (rf" \quad \text{{if }} {conditions}" if conditions else "")
    return "\n".join(directives(Setting(context, [step]), Context())), claim


def _why_not_run(outcome: StepResult) -> str:
    if outcome.verdict == "unknown":
        return f"unknown: {outcome.reason}"
    if outcome.verdict == "proved" and outcome.evidence and not outcome.evidence.instances:
        return f"proved, but {phrases.trial(outcome.evidence)}"
    return ""


def _imports(used: set[str]) -> str:
    def taking(module: str, *names: str) -> str:
        if taken := [name for name in names if name in used]:
            return f"from {module} import {', '.join(taken)}\n"
        return f"import {module}\n" if module in used else ""

    others = taking("pytest") + taking("hypothesis", "HealthCheck", "example", "given", "settings")
    ours = taking("proofcheck.strategies", "instances", "mp", "pinned")
    ours += taking("proofcheck.testing", "hadamard", "holds", "read_step")
    # Whether proofcheck sorts among the others depends on the project that the module lands in.
    return "\n".join(filter(None, [taking("json"), others, ours and f"# isort: split\n{ours}"])).rstrip()


def _joined(blocks: Iterable[str]) -> str:
    text, after_function = "", True
    for block in blocks:
        is_function = bool(re.search(r"^def test_step_\d+_\w+\((instance)?\):$", block, re.MULTILINE))
        text += "\n" * (3 if is_function or (text and after_function) else 2) + block
        after_function = is_function
    return text + "\n"


def _comment(text: str) -> str:
    """In ASCII, with no word that a linter or Python's reader of encodings would act on."""
    safe = "".join(letter if letter.isascii() and letter.isprintable() else "?" for letter in text.replace("↦", "->"))
    return textwrap.fill(safe.replace("#", "?"), WIDTH, initial_indent="# ", subsequent_indent="# ... ")


def _string(text: str, before: str) -> str:
    short = suite_code.literal(text)
    return short if len(before + short) < WIDTH else _text_block(_wrapped(text))


def _wrapped(text: str) -> list[str]:
    return [row for line in text.splitlines() for row in _filled(line.split(), indent=INDENT)]


def _filled(words: Iterable[str], indent: str = "") -> list[str]:
    rows: list[str] = []
    for word in words:
        if rows and len(f"{rows[-1]} {word}") <= WIDTH - 8:
            rows[-1] += f" {word}"
        else:
            rows.append(indent + word if rows else word)
    return rows


def _text_block(rows: Iterable[str], *, is_json: bool = False) -> str:
    """The rows as one Python string, whatever they hold. JSON is in ASCII, and never has three quotes in a row."""
    lines = list(rows)
    is_raw = is_json or all(row.isascii() and row.isprintable() and '"' not in row for row in lines)
    body = "".join(f"{row if is_raw else suite_code.escaped(row)}\n" for row in lines)
    return f'r"""\n{body}"""' if is_raw and "\\" in body else f'"""\n{body}"""'
