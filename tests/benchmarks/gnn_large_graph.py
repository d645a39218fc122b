"""What a 1,000-node network costs, in units of one `numpy.linalg.eigh` of that size. The target is 20."""

import json
import sys
import tempfile
import timeit
from pathlib import Path

import numpy as np

from proofcheck.gnn import Instance, analyse, load_instance
from proofcheck.gnn.constants import filter_constant

N, TARGET = 1_000, 20
random = np.random.default_rng(0)
NETWORK = {"filter_taps_per_layer": [[0.25, 0.5, -0.125, 0.125], [0, 0.5, 0.25, -0.25], [0.5, 0, -0.5]] * 2}


def symmetric(upper):
    matrix = np.triu(upper, 1) + np.triu(upper, 1).T
    return matrix / np.abs(np.linalg.eigvalsh(matrix)).max()


def seconds(work):
    return min(timeit.repeat(work, setup=filter_constant.cache_clear, number=1, repeat=3))


def confirm(instance):
    analysis = analyse(instance)
    if not analysis.confirmed:
        sys.exit(f"not confirmed: {analysis}")


def main():
    blocks = np.arange(N) // 250
    graph = symmetric(1.0 * (random.random((N, N)) < np.where(blocks[:, None] == blocks, 0.04, 0.002)))
    cycle = symmetric(np.eye(N, k=1) + np.eye(N, k=N - 1))
    star = symmetric(np.outer(np.arange(N) == 0, np.ones(N)))
    dense = symmetric(random.normal(size=(N, N)))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "net.json")
        np.savetxt(Path(folder, "graph.txt"), np.argwhere(np.triu(graph) + np.eye(N, k=1)), fmt="%d")
        path.write_text(json.dumps({"case": 3, "S": "graph.txt", "normalize": True, "activation": "relu", **NETWORK}))
        rows = {
            "dilation, block model": lambda: Instance(case=1, S=graph, activation="relu", **NETWORK),
            "additive, block model, dense E": lambda: Instance(case=2, S=graph, E=dense, activation="tanh", **NETWORK),
            "relative, block model, dense E": lambda: Instance(case=3, S=graph, E=dense, activation="relu", **NETWORK),
            "relative, cycle, default E": lambda: Instance(case=3, S=cycle, activation="relu", **NETWORK),
            "relative, star, default E": lambda: Instance(case=3, S=star, activation="relu", **NETWORK),
            "relative, from an edge list": lambda: load_instance(path),
        }
        ratios = []
        for name, build in rows.items():
            unit = seconds(lambda: np.linalg.eigh(graph))
            ratios.append(seconds(lambda build=build: confirm(build())) / unit)
            print(f"{name:<34}{ratios[-1]:5.1f} × eigh ({unit:.2f} s)")
    sys.exit(max(ratios) > TARGET)


if __name__ == "__main__":
    main()
