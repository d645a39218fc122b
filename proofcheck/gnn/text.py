"""Analyses and surveys, as a terminal shows them."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from click import style

from proofcheck.gnn.analysis import EPSILON, Analysis
from proofcheck.gnn.arithmetic import DIGITS
from proofcheck.gnn.constants import DEFINITIONS
from proofcheck.gnn.instance import CASES
from proofcheck.gnn.survey import MAX_LAYERS, MAX_NODES, Survey
from proofcheck.gnn.trained.analysis import NetworkAnalysis
from proofcheck.gnn.trained.text import describe_figures
from proofcheck.report.console import counted, harmless

_BOUNDS = {1: "L·C", 2: "L·C·(1+δ√n)", 3: "2L·C·(1+δ√n)"}
_PERTURBED = {1: "(1+ε)S", 2: "S + εE", 3: "S + ε(ES + SE)"}
_CONFIRMED = style("confirmed: ", "green", bold=True)
_failure = partial(style, fg="red", bold=True)


def describe_analysis(analysis: Analysis) -> Iterator[str]:
    instance, case = analysis.instance, analysis.instance.case
    size = f"n = {instance.n}, L = {instance.layers}, {instance.activation}"
    yield style(f"case {case}, {CASES[case]}: S becomes {_PERTURBED[case]}; {size}", bold=True)
    yield from map(harmless, _graph(analysis.as_json()))
    yield ""
    for hypothesis in analysis.hypotheses:
        mark = style("holds", "green") if hypothesis.holds else _failure("FAILS")
        yield f"  {mark}  {hypothesis.name:<36}{hypothesis.detail}".rstrip()
    yield ""
    for label, value in _figures(analysis):
        yield f"  {label:<25}{value}"
    yield ""
    yield from _remarks(analysis)
    if analysis.confirmed:
        count = f"all {len(analysis.chain)} inequalities of its proof hold at ε = {analysis.epsilon:g}"
        yield f"{_CONFIRMED}the bound applies, and {count}"
    elif failed := [hypothesis.name for hypothesis in analysis.hypotheses if not hypothesis.holds]:
        yield _failure("the published bound does not apply: ") + "it needs " + " and ".join(failed)


def describe_network(analysis: NetworkAnalysis) -> Iterator[str]:
    yield style(f"a network of {counted(len(analysis.per_layer), 'layer')}, in the Frobenius norm", bold=True)
    yield from map(harmless, _graph(analysis.as_json()))
    yield from describe_figures(analysis)
    yield ""
    yield from _remarks(analysis)
    if analysis.confirmed:
        checked = "the worst coefficient is" if analysis.change is None else "the change and the worst coefficient are"
        yield f"{_CONFIRMED}{checked} within the proved bounds, which hold for any gain"


def _remarks(analysis: Analysis | NetworkAnalysis) -> Iterator[str]:
    for note in analysis.notes:
        yield style("note: ", dim=True) + harmless(note)
    for violation in analysis.violations:
        yield _failure("violated: ") + harmless(violation)


def _graph(report: dict[str, Any]) -> Iterator[str]:
    size = f"graph: {counted(report['nodes'], 'node')}, {counted(report['edges'], 'edge')}, undirected"
    yield f"{size}, with {counted(report['loops'], 'loop')} among them" if report["loops"] else size
    if not report["columns"]["S"] and "shift" not in report:
        yield "columns of S: all, since it is given as a matrix"
    for name, columns in report["columns"].items():
        if columns:
            used = (f"{role} in {column}" if column else "no weights, so each is 1" for role, column in columns.items())
            yield f"columns of {name}: {', '.join(used)}"


def _figures(analysis: Analysis) -> Iterator[tuple[str, str]]:
    case, (low, high) = analysis.instance.case, analysis.C_interval
    yield "first-order coefficient", str(analysis.first_order_coefficient)
    yield "remainder order", _order(analysis.remainder_order)
    yield "C", f"{analysis.C:<16.12g}{DEFINITIONS[case]} on [{low:.12g}, {high:.12g}]"
    if analysis.delta is not None:
        yield "δ", f"{analysis.delta:.12g}"
    if analysis.bound_coefficient is None:
        yield "bound", "none"
        if (general := analysis.general_bound_coefficient) is not None:
            formula = "L·B^(L−1)·c_h·‖x‖" if case == 1 else "L·B^(L−1)·c_h·‖x‖·‖E‖"
            yield "general bound", f"{general:<15.12g} {formula}, with B = {analysis.gain:.6g}"
        return
    yield "bound", f"{analysis.bound_coefficient:<15.12g} {_BOUNDS[case]}"
    if case != 1:
        yield "sharper bound", f"{analysis.sharper_bound_coefficient:<15.12g} with min(1+δ√n, √n)"
    if analysis.ratio_to_bound is not None:
        yield "actual/bound", f"{analysis.ratio_to_bound:.6g}"


def _order(order: float | None) -> str:
    return "none (zero remainder)" if order is None else f"{order:.2f}"


def describe_surveys(surveys: Sequence[Survey]) -> Iterator[str]:
    row = "{:<12}{:<14}{:>9}{:>22}{:>17}".format
    yield style(row("case", "bound", "instances", "largest actual/bound", "remainder order"), bold=True)
    figures = [survey.as_json() for survey in surveys]
    for f in figures:
        order = "none" if f["remainder_order"] is None else _order(f["remainder_order"])
        yield row(f"{f['case']} {f['name']}", _BOUNDS[f["case"]], f["instances"], f"{f['largest_ratio']:.6f}", order)
    yield ""
    yield f"Up to {MAX_NODES} nodes and {MAX_LAYERS} layers. The order is the least among non-zero remainders."
    failures = [analysis for survey in surveys for analysis in survey.failures]
    for analysis in failures:
        yield repr(analysis.instance)
        yield from describe_analysis(analysis)
    if not failures:
        count = sum(f["inequalities"] for f in figures)
        yield f"{_CONFIRMED}all {count:,} inequalities hold at ε = {float(EPSILON):g}, in {DIGITS}-digit arithmetic"
