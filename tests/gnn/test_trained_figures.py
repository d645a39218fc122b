"""The figures for trained networks, against a dense computation that shares no code with them."""

import itertools
import json

import numpy as np
import pytest
import scipy.sparse
from scipy.special import erf

from proofcheck.gnn import Network, analyse
from proofcheck.gnn.trained import responses, shifts, worst
from proofcheck.gnn.trained.activations import ACTIVATIONS
from proofcheck.gnn.trained.passes import Passes

SIGMAS = {
    "relu": lambda z: np.maximum(z, 0),
    "leaky_relu": lambda z: np.maximum(z, z / 100),
    "abs": np.abs,
    "identity": lambda z: z,
    "tanh": np.tanh,
    "sigmoid": lambda z: (1 + np.tanh(z / 2)) / 2,
    "softplus": lambda z: np.logaddexp(0, z),
    "elu": lambda z: np.where(z > 0, z, np.exp(-np.abs(z)) - 1),
    "gelu": lambda z: z * (1 + erf(z / 2**0.5)) / 2,
    "silu": lambda z: z * (1 + np.tanh(z / 2)) / 2,
}


def formed(A, shift):
    if shift == "gcn":
        A = A + np.diag(A.diagonal() == 0)
    degrees = A.sum(axis=1)
    if shift in ("adjacency", "laplacian"):
        return A if shift == "adjacency" else np.diag(degrees) - A
    scale = np.array([degree**-0.5 if degree else 0 for degree in degrees])
    return scale[:, None] * A * scale


def output(keys, S):
    x = keys["x"]
    for layer, name in zip(keys["weights"], keys["activation"], strict=True):
        z = sum(np.linalg.matrix_power(S, k) @ x @ tap for k, tap in enumerate(layer["taps"]))
        x = SIGMAS[name](z + layer["bias"])
    return x


def graph(random, n, density=0.3):
    """Weighted, with some loops, and often with leaves and isolated nodes."""
    upper = np.triu((random.random((n, n)) < density) * random.uniform(0.2, 1, (n, n)))
    return upper + np.triu(upper, 1).T


def drawn(seed, n=7, density=0.3):
    random = np.random.default_rng(seed)
    widths = random.integers(1, 5, size=random.integers(2, 6))
    weights = [
        {"taps": random.normal(size=(random.integers(1, 5), a, b)) / 2, "bias": random.normal(size=b)}
        for a, b in itertools.pairwise(widths)
    ]
    return {
        "weights": weights,
        "activation": list(random.choice(list(SIGMAS), len(weights))),
        "x": random.normal(size=(n, widths[0])),
        "S": graph(random, n, density),
        "S_perturbed": graph(random, n, density),
        "shift": list(shifts.SHIFTS)[seed % 4],
    }


def without(A, i, j):
    A = A.copy()
    A[i, j] = A[j, i] = 0
    return A


@pytest.mark.parametrize("name", ["karate_tag.json", "blocks_gcn.json"])
def test_networks_of_pytorch_geometric(shared, cli, name):
    expected = json.loads((shared / "gnn/trained/expected.json").read_text())[name]
    done = cli("gnn", "--format", "json", "--instance", shared / "gnn/trained" / name)
    found = json.loads(done.stdout)
    assert done.exit_code == 0
    assert float(f"{found['plain_bound']:.4g}") == expected.pop("plain_bound")
    for key, value in expected.items():
        assert found[key] == pytest.approx(value, rel=1e-6)
    assert found["change"] <= found["finite_bound"] <= found["plain_bound"] / 20


@pytest.mark.parametrize("seed", range(40))
def test_every_figure(seed):
    keys = drawn(seed)
    analysis, A, shift = analyse(Network(**keys)), keys["S"], keys["shift"]
    S = formed(A, shift)
    base = output(keys, S)
    change = np.linalg.norm(output(keys, formed(keys["S_perturbed"], shift)) - base)
    assert analysis.change == pytest.approx(change, rel=1e-9)
    assert change <= analysis.finite_bound <= analysis.plain_bound
    assert sum(layer.share for layer in analysis.per_layer) == pytest.approx(1)
    assert analysis.confirmed

    removals = {
        (i, j): np.linalg.norm(output(keys, formed(without(A, i, j), shift)) - base) for i, j in np.argwhere(np.triu(A))
    }
    assert [each.change for each in analysis.worst_edges] == pytest.approx(sorted(removals.values())[::-1][:5])
    assert removals[analysis.worst_edge] == pytest.approx(analysis.worst_edge_change)

    units = [np.outer(*np.eye(7)[[i, j]]) for i, j in zip(*np.triu_indices(7), strict=True)]
    steps = [1e-7 * (unit + unit.T) / np.linalg.norm(unit + unit.T) for unit in units]
    jacobian = [(output(keys, S + step) - output(keys, S - step)).ravel() / 2e-7 for step in steps]
    assert analysis.worst_coefficient == pytest.approx(np.linalg.norm(jacobian, 2), rel=1e-5, abs=1e-7)
    assert analysis.worst_coefficient <= analysis.worst_coefficient_bound


def test_the_bounds_are_attained():
    """One node, so that nothing cancels: 3·1.5·2·1.5 against 3·1·2·1."""
    keys = {"weights": [[0, 2], [0, 3]], "x": [1], "S": [[1]], "S_perturbed": [[1.5]], "activation": "relu"}
    analysis = analyse(Network(**keys))
    assert analysis.change == 7.5
    assert 7.5 <= analysis.finite_bound == pytest.approx(7.5, rel=1e-4) == analysis.plain_bound
    assert analysis.worst_coefficient == pytest.approx(12) == analysis.worst_coefficient_bound
    assert [layer.share for layer in analysis.per_layer] == pytest.approx([0.6, 0.4])


def test_a_bound_that_is_too_small_is_a_violation(monkeypatch):
    monkeypatch.setattr(responses, "gain", lambda *_: 0.01)
    analysis = analyse(Network(weights=[[0, 2], [0, 3]], x=[1], S=[[1]], S_perturbed=[[1.5]], activation="relu"))
    assert not analysis.confirmed
    assert [text.partition(":")[0] for text in analysis.violations] == [
        "the change after layer 2",
        "the worst coefficient",
    ]


def test_the_same_graph_gives_no_change():
    keys = drawn(3)
    analysis = analyse(Network(**keys | {"S_perturbed": keys["S"]}))
    assert (analysis.change, analysis.finite_bound, analysis.plain_bound) == (0, 0, 0)


@pytest.mark.parametrize("name", ACTIVATIONS)
def test_an_activation_has_its_slope_and_its_lipschitz_constant(name):
    sigma, z = ACTIVATIONS[name], np.linspace(-30, 30, 60_000)
    assert sigma.value(z) == pytest.approx(SIGMAS[name](z), abs=1e-12)
    assert np.allclose(sigma.slope(z), (sigma.value(z + 1e-6) - sigma.value(z - 1e-6)) / 2e-6, atol=1e-6)
    assert sigma.lipschitz - 1e-4 < np.abs(sigma.slope(z)).max() <= sigma.lipschitz


@pytest.mark.parametrize("seed", range(12))
def test_gains_and_constants_come_from_above(seed):
    random = np.random.default_rng(seed)
    chebyshev = np.array(
        [np.pad(np.polynomial.chebyshev.cheb2poly([0] * k + [1]), (0, seed - k)) for k in range(seed + 1)]
    )
    taps = np.tensordot(chebyshev.T, random.normal(size=(seed + 1, 40, 2)), 1)
    interval, points = (-0.9, 0.7), np.sort(random.uniform(-1, 1, 9))

    def response(t):
        return np.tensordot(np.vander(t, len(taps), increasing=True), taps, 1)

    grid, narrow = np.linspace(*interval, 2001), responses.narrowed(taps)
    slopes = np.diff(response(grid), axis=0) / (grid[1] - grid[0])
    for found, values, slack in (
        (responses.gain(narrow, interval), response(grid), 1e-4),
        (responses.gain(narrow, (-1, 1), points), response(points), 1e-6),
        (responses.constant(narrow, interval), slopes, 1e-2),
    ):
        largest = np.linalg.norm(values, 2, axis=(1, 2)).max()
        assert largest * (1 - 1e-11) <= found <= largest * (1 + slack)


@pytest.mark.parametrize("shift", shifts.SHIFTS)
def test_the_gradient_of_every_removal_at_once(shift):
    random = np.random.default_rng(0)
    A, G = graph(random, 30, 0.07), graph(random, 30, 1)
    A[0], A[:, 0], A[0, 0] = 0, 0, 0.5
    operator = shifts.Shift(scipy.sparse.csr_array(A), shift)
    expected = [np.vdot(G, formed(without(A, i, j), shift) - formed(A, shift)) for i, j in operator.edges]
    assert operator.removal_effects(G[tuple(operator.edges.T)], G.diagonal()) == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("seed", range(4))
def test_the_methods_for_large_graphs_agree_with_the_exact_ones(seed, monkeypatch):
    keys = drawn(seed, n=100, density=0.06)
    exact = analyse(Network(**keys))
    monkeypatch.setattr(worst, "EXACT_SIZE", 0)
    monkeypatch.setattr(shifts, "DENSE_NODES", 0)
    network = Network(**keys)
    large = analyse(network)
    assert (exact.edge_search, large.edge_search) == ("exact", "gradient")
    assert large.worst_edges == exact.worst_edges
    assert "ranked by the gradient" in large.notes[-1]
    assert exact.finite_bound * (1 - 1e-6) <= large.finite_bound
    low, high = np.linalg.eigvalsh(formed(keys["S"], keys["shift"]))[[0, -1]]
    assert network.S.interval[0] <= low + 1e-12
    assert high - 1e-12 <= network.S.interval[1] <= 1.2 * high


def test_the_estimates_are_those_of_the_gradient():
    keys = drawn(6, n=12)
    network, S = Network(**keys), formed(keys["S"], keys["shift"])
    steps = [1e-7 * (formed(without(keys["S"], i, j), keys["shift"]) - S) for i, j in network.S.edges]
    exact = [np.linalg.norm(output(keys, S + step) - output(keys, S)) / 1e-7 for step in steps]
    assert worst.first_order_changes(Passes(network)) == pytest.approx(exact, rel=0.4)
