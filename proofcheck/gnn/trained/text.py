"""The analysis of a trained network, as a terminal shows it."""

from collections.abc import Iterator, Sequence

from click import style

from proofcheck.gnn.trained.analysis import NetworkAnalysis
from proofcheck.gnn.trained.bounds import LayerBound
from proofcheck.gnn.trained.shifts import SHIFTS
from proofcheck.report.console import counted, harmless


def describe_figures(analysis: NetworkAnalysis) -> Iterator[str]:
    network, (low, high) = analysis.network, analysis.C_interval
    yield f"shift: {network.shift}, {SHIFTS[network.shift]}; constants on [{low:.6g}, {high:.6g}]"
    yield ""
    head = ["layer", "kind", "features", "activation", "dead", "gain", "constant"]
    head += ["own error", "share", "change", "bound"] if network.S_perturbed else []
    header, *rows = _aligned([head, *map(_cells, analysis.per_layer)], text_columns=4)
    yield style(header, bold=True)
    yield from rows
    yield ""
    for label, value, remark in _figures(analysis):
        yield f"  {label:<19}{value:<13.6g}{remark}".rstrip()
    if analysis.worst_edges:
        searched = f"all {counted(len(network.S.edges), 'edge')}"
        if analysis.edge_search != "exact":
            searched = f"the {analysis.edges_recomputed} that the gradient ranks first"
        yield ""
        yield f"  edges whose removal moves the output most, of {searched}:"
        edges = [[harmless(f"  {i} – {j}"), f"{change:#.6g}"] for (i, j), change in analysis.worst_edges]
        yield from _aligned(edges, text_columns=1)


def _cells(layer: LayerBound) -> list[str]:
    kind = layer.kind if layer.kind == "GCNConv" else f"{layer.kind}, K={layer.degree}"
    cells = [harmless(layer.name), kind, f"{layer.inputs} → {layer.outputs}", layer.activation]
    cells += [str(layer.dead_features), f"{layer.gain:.4g}", f"{layer.constant:.4g}"]
    if layer.error is not None:
        cells += [f"{layer.error:.4g}", f"{layer.share:.0%}", f"{layer.change:.4g}", f"{layer.bound:.4g}"]
    return cells


def _aligned(rows: Sequence[Sequence[str]], *, text_columns: int) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = (cell.ljust(widths[i]) if i < text_columns else cell.rjust(widths[i]) for i, cell in enumerate(row))
        yield "  " + "  ".join(cells)


def _figures(analysis: NetworkAnalysis) -> Iterator[tuple[str, float, str]]:
    yield "output norm", analysis.output_norm, ""
    change, worst = analysis.change, analysis.worst_coefficient
    if change is not None:
        yield "change", change, f"from S to S_perturbed, which differ by {analysis.shift_change:.4g}"
        for label, bound, errors in (
            ("finite bound", analysis.finite_bound or 0, "each layer's own error"),
            ("plain bound", analysis.plain_bound or 0, "constant × ‖S̃ − S‖ × ‖input‖ for that error"),
        ):
            yield label, bound, _times(bound, change, "the change") + f"with {errors}"
    yield "worst coefficient", worst, "to first order, over symmetric changes of the shift of norm 1"
    bound = analysis.worst_coefficient_bound
    yield "its bound", bound, _times(bound, worst, "that") + "from the gains and constants"


def _times(bound: float, value: float, name: str) -> str:
    return f"{bound / value:.3g} × {name}, " if value else ""
