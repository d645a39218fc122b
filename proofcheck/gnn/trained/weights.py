"""The filter banks in a state dict of TAGConv and GCNConv layers, or in plain lists."""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from reprlib import repr as brief
from typing import Any

import numpy as np

from proofcheck.errors import ProofcheckError
from proofcheck.gnn import entries
from proofcheck.gnn.arithmetic import Array
from proofcheck.gnn.instance import MAX_DEGREE, MAX_LAYERS
from proofcheck.gnn.trained.tensors import as_floats

_WEIGHT = re.compile(r"(?:(.+)\.)?(?:lin|lins\.(0|[1-9][0-9]{0,5}))\.weight")
_SUPPORTED = "TAGConv has NAME.lins.K.weight and NAME.bias, and GCNConv has NAME.lin.weight and NAME.bias"
_LIST_THEM = "list their names as layers, in the order of the forward pass"
_MOST_SERIES = 6  # of differently named layers; every order of them is tried


@dataclass(frozen=True, eq=False)
class Bank:
    """X ↦ Σ Sᵏ X taps[k] + bias."""

    name: str
    kind: str  # "TAGConv", "GCNConv" or "filter bank"
    taps: Array  # powers × inputs × outputs
    bias: Array

    @property
    def inputs(self) -> int:
        return int(self.taps.shape[1])

    @property
    def outputs(self) -> int:
        return int(self.taps.shape[2])


def read_banks(weights: Any, features: int, order: Any) -> list[Bank]:
    """The layers from first to last, for an input with this many features. `order` may list their names."""
    if isinstance(weights, Mapping):
        banks = _from_state_dict(weights)
    elif entries.is_list(weights):
        banks = [_from_lists(layer, number) for number, layer in enumerate(weights)]
    else:
        raise ProofcheckError(f"weights is {brief(weights)}: give a state dict, or a list of layers")
    if not banks:
        raise ProofcheckError("weights is empty: give at least one layer")
    if len(banks) > MAX_LAYERS or max(len(bank.taps) for bank in banks) > MAX_DEGREE + 1:
        raise ProofcheckError(f"weights is too large: use at most {MAX_LAYERS} layers, of degree at most {MAX_DEGREE}")
    if entries.is_list(order):
        banks = _as_listed(banks, order)
    elif order is not None and entries.number(order, "layers") != len(banks):
        raise ProofcheckError(f"layers is {order}, but the weights have {len(banks)}: correct or drop it")
    elif isinstance(weights, Mapping):
        banks = _by_names_and_shapes(banks, features)
    sources = [("x has", features), *((f"{bank.name} gives", bank.outputs) for bank in banks)]
    for bank, (source, width) in zip(banks, sources, strict=False):
        if bank.inputs != width:
            raise ProofcheckError(
                f"{bank.name} takes {bank.inputs} feature(s), and {source} {width}: check the shapes. If the layers "
                f"run in another order than {', '.join(bank.name for bank in banks)}, {_LIST_THEM}"
            )
    return banks


def _from_state_dict(tensors: Mapping[Any, Any]) -> list[Bank]:
    modules: dict[str, dict[int | None, str]] = defaultdict(dict)
    for key in tensors:
        if found := _WEIGHT.fullmatch(str(key)):
            modules[found[1] or ""][int(found[2]) if found[2] else None] = key
    # A convolution holds no other, so beside "conv1.lin.weight" the key "lin.weight" is the model's own Linear.
    layers = {
        name: powers
        for name, powers in modules.items()
        if not any(other != name and other.startswith(_inside(name, "")) for other in modules)
        and (None not in powers or len(powers) == 1)
    }
    used = {key for name, powers in layers.items() for key in (*powers.values(), _inside(name, "bias"))}
    if strays := sorted(str(key) for key in tensors if key not in used):
        listed = ", ".join(map(repr, strays[:12])) + (f" and {len(strays) - 12} more" if len(strays) > 12 else "")
        raise ProofcheckError(
            f"no supported layer has the tensor {listed}, and without it this is another network. {_SUPPORTED}"
        )
    return [_convolution(name, powers, tensors) for name, powers in layers.items()]


def _inside(module: str, key: str) -> str:
    return f"{module}.{key}" if module else key


def _convolution(name: str, powers: dict[int | None, str], tensors: Mapping[Any, Any]) -> Bank:
    is_gcn = None in powers
    if not is_gcn and (missing := min(set(range(len(powers) + 1)) - set(powers))) < len(powers):
        raise ProofcheckError(f"the tensor {_inside(name, f'lins.{missing}.weight')!r} is missing: save every one")
    keys = [powers[None]] if is_gcn else [powers[k] for k in range(len(powers))]
    matrices = [as_floats(tensors[key], key) for key in keys]
    for key, matrix in zip(keys, matrices, strict=True):
        if matrix.ndim != 2 or matrix.shape != matrices[0].shape:
            raise ProofcheckError(
                f"the tensor {key!r} has shape {matrix.shape}: a layer's weights are matrices of one shape"
            )
    taps = np.array([matrix.T for matrix in ([matrices[0] * 0, *matrices] if is_gcn else matrices)])
    key = _inside(name, "bias")
    return Bank(name or "layer 1", "GCNConv" if is_gcn else "TAGConv", taps, _bias(tensors.get(key), key, taps))


def _from_lists(layer: Any, number: int) -> Bank:
    name, parts = f"weights[{number}]", layer if isinstance(layer, Mapping) else {"taps": layer}
    if "taps" not in parts or not set(parts) <= {"taps", "bias"}:
        raise ProofcheckError(f"{name} has the keys {brief(list(parts))}: give it taps, and a bias if it has one")
    taps = as_floats(parts["taps"], name)
    if taps.ndim not in (1, 3):
        raise ProofcheckError(
            f"{name} has shape {taps.shape}: give one matrix for each power of S from 0 on, with a row for each input"
        )
    taps = taps if taps.ndim == 3 else taps.reshape(-1, 1, 1)
    return Bank(f"layer {number + 1}", "filter bank", taps, _bias(parts.get("bias"), f"{name}.bias", taps))


def _bias(given: Any, name: str, taps: Array) -> Array:
    bias = np.zeros(taps.shape[2]) if given is None else as_floats(given, name)
    if bias.shape != taps.shape[2:]:
        raise ProofcheckError(f"the tensor {name!r} has shape {bias.shape}: its layer has {taps.shape[2]} output(s)")
    return bias


def _as_listed(banks: list[Bank], order: Any) -> list[Bank]:
    """A layer that the model applies twice is listed twice."""
    named = {bank.name: bank for bank in banks}
    if set(map(str, order)) != set(named) or len(order) > MAX_LAYERS:
        raise ProofcheckError(f"layers is {brief(order)}, and the weights have {', '.join(named)}: {_LIST_THEM}")
    return [named[str(name)] for name in order]


def _by_names_and_shapes(banks: list[Bank], features: int) -> list[Bank]:
    """Files do not keep the order of a state dict. Names that differ only in numbers are taken to count upwards."""
    banks = sorted(banks, key=lambda bank: re.sub("[0-9]+", lambda number: number[0].zfill(20), bank.name))
    series: dict[str, list[Bank]] = defaultdict(list)
    for bank in banks:
        series[re.sub("[0-9]+", "0", bank.name)].append(bank)
    if len(series) <= _MOST_SERIES:
        orders = list(itertools.islice(_fitting_orders(list(series.values()), features, set()), 2))
        if len(orders) < 2:
            return orders[0] if orders else banks
    names = ", ".join(bank.name for bank in banks)
    raise ProofcheckError(f"neither names nor shapes tell the order of {names}: {_LIST_THEM}")


def _fitting_orders(series: list[list[Bank]], width: int, dead_ends: set[tuple[int, ...]]) -> Iterator[list[Bank]]:
    """The ways to merge the series so that each layer takes what the last one gives."""
    state, fits = (width, *map(len, series)), False
    if not any(series):
        yield []
    elif state not in dead_ends:
        for i, waiting in enumerate(series):
            if waiting and waiting[0].inputs == width:
                for rest in _fitting_orders(
                    [*series[:i], waiting[1:], *series[i + 1 :]], waiting[0].outputs, dead_ends
                ):
                    fits = True
                    yield [waiting[0], *rest]
        if not fits:
            dead_ends.add(state)
