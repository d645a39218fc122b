"""How far a trained network's output moves, and how far it can."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from proofcheck.gnn.trained import bounds, worst
from proofcheck.gnn.trained.bounds import LayerBound
from proofcheck.gnn.trained.network import Network
from proofcheck.gnn.trained.passes import Passes
from proofcheck.gnn.trained.shifts import DENSE_NODES


class EdgeChange(NamedTuple):
    edge: tuple[int | str, int | str]
    change: float


@dataclass(frozen=True, eq=False, kw_only=True)
class NetworkAnalysis:
    """Distances are in the Frobenius norm. Without a perturbed graph, the change and its bounds are None."""

    network: Network
    output_norm: float
    shift_change: float | None  # ‖S̃ − S‖
    C_interval: tuple[float, float]
    per_layer: tuple[LayerBound, ...] = field(repr=False)
    worst_coefficient: float
    worst_edges: tuple[EdgeChange, ...]
    edges_recomputed: int
    notes: tuple[str, ...]

    @property
    def change(self) -> float | None:
        return self.per_layer[-1].change

    @property
    def finite_bound(self) -> float | None:
        """From the gains, and each layer's actual error."""
        return self.per_layer[-1].bound

    @property
    def plain_bound(self) -> float | None:
        """With C·‖S̃ − S‖·‖X‖ for each layer's error."""
        return self.per_layer[-1].plain_bound

    @property
    def worst_coefficient_bound(self) -> float:
        return self.per_layer[-1].coefficient_bound

    @property
    def worst_edge(self) -> tuple[int | str, int | str] | None:
        return self.worst_edges[0].edge if self.worst_edges else None

    @property
    def worst_edge_change(self) -> float | None:
        return self.worst_edges[0].change if self.worst_edges else None

    @property
    def edge_search(self) -> str:
        return "exact" if self.edges_recomputed == len(self.network.S.edges) else "gradient"

    @property
    def violations(self) -> tuple[str, ...]:
        """Whatever contradicts the theorem."""
        sides = [(f"the change after {layer.name}", layer.change, layer.bound) for layer in self.per_layer]
        sides.append(("the worst coefficient", self.worst_coefficient, self.worst_coefficient_bound))
        return tuple(f"{name}: {lhs:.12g} > {rhs:.12g}" for name, lhs, rhs in sides if (lhs or 0) > (rhs or 0))

    @property
    def confirmed(self) -> bool:
        return not self.violations

    def as_json(self) -> dict[str, Any]:
        network = self.network
        finite = ("output_norm", "shift_change", "change", "finite_bound", "plain_bound", "C_interval")
        extremes = ("worst_coefficient", "worst_coefficient_bound", "worst_edge", "worst_edge_change")
        return {
            "schema": 2,
            "nodes": network.n,
            "edges": len(network.S.edges),
            "loops": int(np.count_nonzero(network.S.adjacency.diagonal())),
            "columns": {name: network.columns.get(name) for name in ("S", "S_perturbed")},
            "shift": network.shift,
            "layers": len(self.per_layer),
            **{name: getattr(self, name) for name in finite},
            "per_layer": [dict(vars(layer)) for layer in self.per_layer],
            **{name: getattr(self, name) for name in extremes},
            "worst_edges": [each._asdict() for each in self.worst_edges],
            **{name: getattr(self, name) for name in ("edge_search", "edges_recomputed", "violations", "confirmed")},
            "notes": self.notes,
        }


def analyse_network(network: Network) -> NetworkAnalysis:
    """Raises OverflowError if a value passes the range of float64."""
    passes = Passes(network)
    layers = bounds.layer_bounds(passes)
    changes = worst.edge_changes(passes)
    figures = [value for layer in layers for value in vars(layer).values() if isinstance(value, float)]
    if not all(map(math.isfinite, (*figures, *changes.values(), bounds.size(passes.output)))):
        raise OverflowError
    leaders = sorted(changes, key=lambda edge: (-changes[edge], edge))[: worst.LISTED]
    ends = network.S.edges[leaders].tolist()
    return NetworkAnalysis(
        network=network,
        output_norm=bounds.size(passes.output),
        shift_change=bounds.shift_change(passes),
        C_interval=bounds.constant_interval(passes),
        per_layer=tuple(layers),
        worst_coefficient=worst.worst_coefficient(passes),
        worst_edges=tuple(
            EdgeChange((network.label(i), network.label(j)), changes[edge])
            for edge, (i, j) in zip(leaders, ends, strict=True)
        ),
        edges_recomputed=len(changes),
        notes=(*network.notes, *_notes(passes, len(changes))),
    )


def _notes(passes: Passes, recomputed: int) -> Iterator[str]:
    network = passes.network
    if not network.S_perturbed:
        yield "S_perturbed is not given, so there is no change to bound"
    kinks = 0
    for bank, activation, layer in zip(network.banks, network.activations, passes.layers, strict=True):
        kinks += int((layer.z == 0).sum()) if activation.has_kink else 0
        if layer.input.any() and not layer.output.any():
            outcome = "does not depend on x" if passes.output.any() else "is zero"
            yield f"every unit of {bank.name} is dead on S, so the output {outcome}: a small change says nothing here"
    if not network.x.any():
        yield "x is zero"
    if kinks:
        yield (
            f"{kinks:,} unit(s) lie exactly on a kink, where worst_coefficient takes PyTorch's slope: the one-sided "
            "coefficient may differ, and obeys the same bound"
        )
    if network.n > DENSE_NODES:
        yield f"past {DENSE_NODES:,} nodes, gains are taken over an interval that holds the spectrum"
    if recomputed < (count := len(network.S.edges)):
        yield (
            f"edges × (nodes + edges) is past {worst.EXACT_SIZE:,}, so the {count:,} edges were ranked by the gradient "
            f"and the {recomputed} leaders recomputed exactly: another edge may move the output more"
        )
