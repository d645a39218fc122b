"""A trained network, its input, its graph, and the graph that it may become."""

from reprlib import repr as brief
from typing import Any

from proofcheck.errors import ProofcheckError
from proofcheck.gnn import entries
from proofcheck.gnn.trained.activations import per_layer
from proofcheck.gnn.trained.graphs import MAX_NODES, adjacency
from proofcheck.gnn.trained.shifts import NORMALIZED, SHIFTS, Shift
from proofcheck.gnn.trained.tensors import as_floats
from proofcheck.gnn.trained.weights import read_banks

_OWN_SHIFTS = {"TAGConv": "normalized_adjacency", "GCNConv": "gcn", "filter bank": "adjacency"}


class Network:
    """The layers X ↦ σ(Σ Sᵏ X Wₖ + bias), for an input `x` with one row for each node.

    `weights` is a state dict of TAGConv and GCNConv layers, or a list of layers. `S` and `S_perturbed` are graphs:
    an edge index, a matrix, or a dict with `edge_index` and `edge_weight`. `shift` says which operator is formed from
    them. `layers` lists the layers' names, where names and shapes do not tell their order.
    """

    def __init__(
        self,
        *,
        weights: Any,
        S: Any,
        x: Any,
        activation: Any,
        S_perturbed: Any = None,
        shift: str | None = None,
        negative_slope: Any = None,
        layers: Any = None,
    ) -> None:
        self.notes: list[str] = []  # what was assumed, for the report
        self.columns: dict[str, dict[str, str | None]] = {}  # those that were used, of each edge list
        self.labels: list[str] | None = None  # of the nodes, if an edge list gives them
        self.x = as_floats(x, "x")
        if self.x.ndim > 2:
            raise ProofcheckError(f"x has shape {self.x.shape}: give a matrix with one row for each node")
        self.n = len(self.x)
        entries.check_size(self.n, "x", MAX_NODES)
        self.x = self.x.reshape(self.n, -1)
        graph = adjacency(S, self.n, "S", self.notes)
        self.banks = read_banks(weights, self.x.shape[1], layers)
        self.activations = per_layer(activation, len(self.banks), negative_slope)
        self.negative_slope = negative_slope
        if isinstance(activation, str) and len(self.banks) > 1:
            self.notes.append(f"{self.activations[0].name} follows every layer, the last one too")
        self.shift = self._shift_name(shift, is_weighted=bool((graph.data != 1).any()))
        self.S = self._formed(graph, "S")
        self.S_perturbed = None
        if S_perturbed is not None:
            self.S_perturbed = self._formed(adjacency(S_perturbed, self.n, "S_perturbed", self.notes), "S_perturbed")

    def label(self, node: int) -> int | str:
        label = self.labels[node] if self.labels else str(node)
        return int(label) if label.isdecimal() else label

    def arguments(self) -> dict[str, Any]:
        """Keyword arguments that build this network again. They are also the keys of an instance file."""
        keys: dict[str, Any] = {"shift": self.shift, "activation": [each.name for each in self.activations]}
        if self.negative_slope is not None:
            keys["negative_slope"] = str(self.negative_slope)
        for name, shift in (("S", self.S), ("S_perturbed", self.S_perturbed)):
            if shift:
                graph = shift.adjacency.tocoo()
                index = [graph.row.tolist(), graph.col.tolist()]
                keys[name] = {"edge_index": index, "edge_weight": graph.data.tolist()}
        weights = [{"taps": bank.taps.tolist(), "bias": bank.bias.tolist()} for bank in self.banks]
        return keys | {"weights": weights, "x": self.x.tolist()}

    def __repr__(self) -> str:
        widths = " → ".join(map(str, (self.x.shape[1], *(bank.outputs for bank in self.banks))))
        return f"<Network: {self.n} nodes, features {widths}>"

    def _shift_name(self, given: Any, *, is_weighted: bool) -> str:
        kinds = sorted({bank.kind for bank in self.banks})
        choices = f"use one of {', '.join(SHIFTS)}"
        if given is None:
            # Weights may be those of a graph, or of an operator that is normalised already.
            if len(kinds) > 1 or (is_weighted and kinds != ["filter bank"]):
                raise ProofcheckError(f"shift is missing, and this graph and these layers leave it open: {choices}")
            self.notes.append(f"shift is not given: it is {_OWN_SHIFTS[kinds[0]]}, the default of a {kinds[0]}")
            return _OWN_SHIFTS[kinds[0]]
        name = str(given).strip().lower().replace("normalised", "normalized").replace(" ", "_").replace("-", "_")
        if name not in SHIFTS:
            raise ProofcheckError(f"shift is {brief(given)}: {choices}")
        for kind in kinds:
            if kind != "filter bank" and _OWN_SHIFTS[kind] != name:
                self.notes.append(
                    f"every layer uses the shift {name}, though a {kind} forms {_OWN_SHIFTS[kind]} by default"
                )
        return name

    def _formed(self, graph: Any, name: str) -> Shift:
        if self.shift in NORMALIZED and (graph.data < 0).any():
            raise ProofcheckError(f'{name} has a negative weight, which {self.shift} cannot take: use "adjacency"')
        if self.shift == "gcn" and graph.diagonal().any():
            self.notes.append(f"the loops of {name} keep their weights, as in GCNConv: only other nodes get a new one")
        return Shift(graph, self.shift)
