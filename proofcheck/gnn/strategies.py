"""Hypothesis strategies for graph networks. Matrices and vectors are NumPy arrays of Fractions.

Hypothesis draws and shrinks the structure and a seed, and the entries come from the seed.
"""

from collections.abc import Sequence
from random import Random

from hypothesis import strategies as st

from proofcheck.errors import ProofcheckError
from proofcheck.gnn import families as build
from proofcheck.gnn.arithmetic import Array, Taps
from proofcheck.gnn.entries import converted, square
from proofcheck.gnn.instance import CASES, Instance, case_number

__all__ = [
    "activations",
    "filter_banks",
    "filters",
    "instances",
    "permutations",
    "perturbations",
    "shift_operators",
    "signals",
]

_randoms = st.integers(0, 2**32).map(Random)


def shift_operators(
    *, kinds: Sequence[str] = build.GRAPHS, min_nodes: int = 1, max_nodes: int = 6
) -> st.SearchStrategy[Array]:
    """Symmetric matrices of norm at most 1: "path", "cycle", "block model", "random" or "repeated eigenvalues"."""
    kind = _one_of(kinds, build.GRAPHS, "kinds")
    return st.builds(build.shift_operator, _randoms, kind, _counts(min_nodes, max_nodes, "nodes"))


def filters(*, max_degree: int = 4) -> st.SearchStrategy[Taps]:
    """The taps of a filter whose gain on [-1, 1] is at most 1, from that of S⁰ on."""
    return st.builds(build.filter_taps, _randoms, _counts(1, max_degree, "degree"))


def filter_banks(
    *,
    families: Sequence[str] = build.BANK_FAMILIES,
    min_layers: int = 1,
    max_layers: int = 4,
    min_features: int = 1,
    max_features: int = 4,
    max_degree: int = 4,
) -> st.SearchStrategy[list[Array]]:
    """The `weights` of a `Network` with one feature at each end, and one number of features between.

    Each pair of features has a filter whose gain on [-1, 1] is at most 1. "plain" ones are independent, and so cancel.
    "tight" ones are all the same power of S, and attain the published bound on a Perron vector.
    """
    return st.builds(
        build.filter_banks,
        _randoms,
        family=_one_of(families, build.BANK_FAMILIES, "families"),
        layers=_counts(min_layers, max_layers, "layers"),
        features=_counts(min_features, max_features, "features"),
        degree=_counts(1, max_degree, "degree"),
    )


def perturbations(S: Array, *, case: int | str) -> st.SearchStrategy[Array]:
    """Directions D, such that S + εD is a perturbation of size ε: S itself, E, or ES + SE, with ‖E‖ ≤ 1."""
    exact, number = converted(square(S, "S"), "S", exact=True), case_number(case)
    if number == 1:
        return st.just(exact)
    errors = st.builds(build.error_matrix, _randoms, st.just(exact))
    return errors if number == 2 else errors.map(lambda E: E @ exact + exact @ E)


def permutations(n: int) -> st.SearchStrategy[list[int]]:
    """Relabellings of n nodes."""
    return st.permutations(range(n))


def activations() -> st.SearchStrategy[str]:
    """The names of activations that are pointwise and 1-Lipschitz, with σ(0) = 0."""
    return st.sampled_from(build.ACTIVATION_NAMES)


def signals(n: int) -> st.SearchStrategy[Array]:
    """Dense and sparse vectors of norm at most 1."""
    return st.builds(build.signal, _randoms, _counts(n, n, "nodes"))


def instances(
    *,
    case: int | str | None = None,
    families: Sequence[str] = build.FAMILIES,
    kinds: Sequence[str] = build.GRAPHS,
    min_nodes: int = 1,
    max_nodes: int = 6,
    min_layers: int = 1,
    max_layers: int = 4,
) -> st.SearchStrategy[Instance]:
    """Instances that satisfy every hypothesis of the theorem.

    "plain" ones are random, "tight" ones all but attain the bound, and "misaligned" ones need its δ√n.
    """
    depths = _counts(min_layers, max_layers, "layers")
    _one_of(families, build.FAMILIES, "families")
    each = [
        st.builds(
            build.instance,
            _randoms,
            case=st.sampled_from(list(CASES) if case is None else [case_number(case)]),
            family=st.just(family),
            graph=_one_of(kinds, build.GRAPHS, "kinds"),
            n=_counts(min_nodes, max_nodes, "nodes"),
            # Further layers raise the bound, and would hide a missing δ√n.
            layers=st.just(min_layers) if family == "misaligned" else depths,
            activation=activations(),
        )
        for family in families
    ]
    return st.one_of(each)


def _one_of(chosen: Sequence[str], known: Sequence[str], name: str) -> st.SearchStrategy[str]:
    if not chosen or not set(chosen) <= set(known):
        raise ProofcheckError(f"{name} is {chosen!r}: give a list with some of {', '.join(map(repr, known))}")
    return st.sampled_from(chosen)


def _counts(least: int, most: int, name: str) -> st.SearchStrategy[int]:
    if not (isinstance(least, int) and isinstance(most, int) and 1 <= least <= most):
        raise ProofcheckError(f"the range of {name} is {least!r} to {most!r}: give whole numbers with 1 ≤ min ≤ max")
    return st.sampled_from(range(least, most + 1))
