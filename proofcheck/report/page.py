"""The report as one web page without scripts, and the same markup for Jupyter."""

import itertools
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

import jinja2
from markupsafe import Markup, escape

from proofcheck.check import DocumentResult, summarise
from proofcheck.claims.nodes import SIGNS, latex
from proofcheck.claims.steps import Context, Document, Step
from proofcheck.errors import ProofcheckError
from proofcheck.report import phrases, text
from proofcheck.report.console import harmless_lines
from proofcheck.report.directives import Setting, extends, introduced
from proofcheck.report.mathml import mathml

_BINS = 12
# Each verdict has a sign of its own, so that the page reads without colour.
_SIGNS = {"proved": "✓", "refuted": "✗", "tested": "≈", "unknown": "?", "unread": "!", "vacuous": "∅"}


def as_page(results: Sequence[DocumentResult], errors: Sequence[ProofcheckError] = ()) -> str:
    return harmless_lines(str(macros_of("page.html").page(results, errors)))


def result_html(result: DocumentResult) -> str:
    return harmless_lines(str(macros_of("page.html").cell(result.document, result)))


def statement_html(document: Document) -> str:
    """A proof that has not been checked."""
    return harmless_lines(str(macros_of("page.html").cell(document, None)))


@cache
def macros_of(template: str) -> Any:
    loader = jinja2.PackageLoader("proofcheck.report", "templates")
    environment = jinja2.Environment(
        loader=loader, autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {"math": lambda node: mathml(str(node)), "phrase": _phrase}
    helpers = {"phrases": phrases, "text": text, "summarise": summarise, "chains": _chains, "histogram": _histogram}
    environment.globals |= helpers | {"signs": _SIGNS, "operators": SIGNS}
    return environment.get_template(template).module


def _phrase(phrase: phrases.Phrase) -> Markup:
    return Markup(phrases.render(phrase, mathml, escape))


def _chains(document: Document) -> Iterator[dict[str, Any]]:
    """Each chain, with what the context has gained since the one before."""
    headings = dict(document.headings) if len(document.headings) > 1 else {}
    shown = Context()
    for (_, context), group in itertools.groupby(enumerate(document.steps), lambda item: _chain_of(item[1])):
        steps = dict(group)
        afresh = not extends(context, shown)
        shown = Context() if afresh else shown
        names, hypotheses = context.declared[len(shown.declared) :], context.hypotheses[len(shown.hypotheses) :]
        setting = Setting(context, steps.values()) if names or hypotheses else None
        stated = {bound for name in names if setting for bound in setting.declaration(name).bounds}
        fixed = [name for name in context.declared if name in context.fixed - shown.fixed]
        yield {
            "heading": headings.get(min(steps)),
            "afresh": afresh,
            "names": introduced(setting, names) if setting else (),
            "fixed": phrases.listed([phrases.Math(latex(name))] for name in fixed),
            "any_norm": context.any_norm and not shown.any_norm,
            "is_entrywise": context.is_entrywise and not shown.is_entrywise,
            "hypotheses": [phrases.stated(h.statement) for h in hypotheses if h.statement not in stated],
            "steps": steps,
            "conditions": phrases.conditions_of(steps[min(steps)]),
        }
        shown = context


def _chain_of(step: Step) -> tuple[int, Context]:
    return step.chain, step.context


def _histogram(slacks: Sequence[float]) -> list[float]:
    """The heights of the bars, from 0 to 1. The root keeps a few tight instances visible beside many loose ones."""
    counts = [0] * _BINS
    for slack in slacks:
        if 0 <= slack <= 1:
            counts[min(int(slack * _BINS), _BINS - 1)] += 1
    return [(count / max(*counts, 1)) ** 0.5 for count in counts]
