"""The change in the output beside its bound, against ε and against depth."""

import io
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING

from proofcheck.errors import ProofcheckError
from proofcheck.gnn.analysis import Analysis
from proofcheck.gnn.arithmetic import norm
from proofcheck.gnn.instance import CASES
from proofcheck.gnn.network import perturbed_signals
from proofcheck.gnn.trained.analysis import NetworkAnalysis
from proofcheck.report.console import harmless

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

FORMATS = ("png", "pdf", "svg")
_EPSILONS = [Fraction(digit, 10**power) for power in range(5, 0, -1) for digit in (1, 3)]
_MARK = "Drawn by proofcheck gnn"  # by this, a later run knows that it may replace the file
_CHANGE, _BOUND, _SHARPER = "#0072b2", "#222222", "#d55e00"


def picture_format(path: Path) -> str:
    """The format that the name asks for. Call it before the work, to fail early."""
    suffix = path.suffix.lower().removeprefix(".")
    if suffix not in FORMATS:
        raise ProofcheckError(f"cannot tell the format of the plot {path}: end its name in .{', .'.join(FORMATS)}")
    try:
        import matplotlib  # noqa: F401
    except ImportError:
        raise ProofcheckError("--plot needs matplotlib: install it with pip install matplotlib") from None
    return suffix


def draw(analyses: Sequence[Analysis], suffix: str) -> bytes:
    """One row of two panels for each analysis."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, 3.4 * len(analyses)), layout="constrained")
    for analysis, (left, right) in zip(analyses, figure.subplots(len(analyses), 2, squeeze=False), strict=True):
        instance = analysis.instance
        title = f"{CASES[instance.case]}: n = {instance.n}, L = {instance.layers}, {instance.activation}"
        left.set_title(title, loc="left")
        _against_epsilon(left, analysis)
        _against_depth(right, analysis)
        if analysis.bound_coefficient is None:
            right.set_title("a hypothesis fails: no bound is drawn", loc="left")
        for axes in (left, right):
            axes.grid(alpha=0.25)
            axes.legend(frameon=False)
    return _saved(figure, suffix)


def draw_network(analysis: NetworkAnalysis, suffix: str) -> bytes:
    """The bounds against the truth after each layer, and each layer's share of the bound."""
    from matplotlib.figure import Figure

    layers = analysis.per_layer
    figure = Figure(figsize=(9, 3.8), layout="constrained")
    left, right = figure.subplots(1, 2)
    depths = range(len(layers))
    for name, label, colour, marks in (
        ("plain_bound", "plain bound", _BOUND, "s-"),
        ("bound", "finite bound", _SHARPER, "D--"),
        ("change", "change", _CHANGE, "o-"),
    ):
        left.plot(depths, [getattr(layer, name) for layer in layers], marks, color=colour, label=label, markersize=5)
    if analysis.finite_bound:
        left.set_yscale("log", nonpositive="mask")
    left.set(ylabel="‖X̃ − X‖ after the layer")
    left.set_title("from S to S_perturbed", loc="left")
    left.legend(frameon=False)
    bars = right.bar(depths, [100 * (layer.share or 0) for layer in layers], color=_SHARPER, width=0.6)
    crowded = len(layers) > 5
    right.bar_label(bars, [f"gain {layer.gain:.3g}" for layer in layers], padding=2, rotation=90 if crowded else 0)
    right.set(ylabel="share of the finite bound (%)", ylim=(0, 125), yticks=range(0, 101, 25))
    right.set_title("where the bound arises", loc="left")
    names = [harmless(layer.name) for layer in layers]
    for axes in (left, right):
        axes.set_xticks(depths, names, parse_math=False, rotation=90 if len("".join(names)) > 36 else 0)
        axes.grid(alpha=0.25, axis="y")
        axes.set_axisbelow(True)
    return _saved(figure, suffix)


def _saved(figure: "Figure", suffix: str) -> bytes:
    picture = io.BytesIO()
    figure.savefig(picture, format=suffix, dpi=130, metadata={"Title": _MARK})
    return picture.getvalue()


def _bounds(analysis: Analysis) -> list[tuple[float, str, str, str]]:
    published, sharper = analysis.bound_coefficient, analysis.sharper_bound_coefficient
    lines = [(published, "bound", _BOUND, "-")] if published else []
    return lines + ([(sharper, "sharper bound", _SHARPER, "--")] if sharper and sharper != published else [])


def _against_epsilon(axes: "Axes", analysis: Analysis) -> None:
    output = perturbed_signals(analysis.instance, Fraction(0))[-1]
    changes = [float(norm(perturbed_signals(analysis.instance, size)[-1] - output)) for size in _EPSILONS]
    sizes = [float(size) for size in _EPSILONS]
    for coefficient, label, colour, dashes in _bounds(analysis):
        axes.plot(
            sizes, [coefficient * size for size in sizes], dashes, color=colour, label=f"{label}, without its O(ε²)"
        )
    axes.plot(sizes, changes, "o", color=_CHANGE, label="change" if any(changes) else "change (zero)")
    axes.set(xscale="log", xlabel="ε", ylabel="change in the output")
    if any(changes) or _bounds(analysis):
        axes.set_yscale("log", nonpositive="mask")


def _against_depth(axes: "Axes", analysis: Analysis) -> None:
    from matplotlib.ticker import MaxNLocator

    depths = range(analysis.instance.layers + 1)
    for coefficient, label, colour, dashes in _bounds(analysis):
        axes.plot(depths, [coefficient * depth / depths[-1] for depth in depths], dashes, color=colour, label=label)
    axes.plot(depths, [0, *analysis.coefficient_per_layer], "o", color=_CHANGE, label="change")
    axes.set(xlabel="depth (layers)", ylabel="change / ε, as ε → 0")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
