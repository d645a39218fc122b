"""What `proofcheck gnn` costs on trained networks, in forward passes. At Cora's size the target is 300, and 1 GB."""

import itertools
import json
import os
import subprocess
import sys
import tempfile
import time
import timeit
from pathlib import Path

import numpy as np
import scipy.sparse
from safetensors.numpy import save_file

from proofcheck.gnn import analyse, load_instance

TARGET_PASSES, TARGET_MB = 300, 1024
# Nodes, edges, features, and the degree of a TAGConv or None for a GCNConv.
CASES = {
    "Cora's size, GCNConv": (2_708, 5_278, (1_433, 16, 7), None),
    "Cora's size, 3 wide GCNConv": (2_708, 5_278, (1_433, 64, 64, 7), None),
    "Cora's size, TAGConv": (2_708, 5_278, (1_433, 16, 7), 3),
    "100,000 nodes, GCNConv": (100_000, 400_000, (32, 16, 7), None),
}
random = np.random.default_rng(0)


def write_instance(folder, n, edges, widths, degree):
    popularity = np.arange(1, n + 1) ** -0.5  # a few hubs and many leaves, as among citations
    ends = np.sort([np.arange(edges) % n, random.choice(n, edges, p=popularity / popularity.sum())], axis=0).T
    ends = np.unique(ends[ends[:, 0] < ends[:, 1]], axis=0)
    np.savetxt(folder / "S.edges", ends, fmt="%d")
    np.savetxt(folder / "dropped.edges", ends[random.random(len(ends)) > 0.01], fmt="%d")
    np.save(folder / "x.npy", (random.random((n, widths[0])) < 18 / widths[0]).astype(np.float32))
    state = {}
    for layer, (a, b) in enumerate(itertools.pairwise(widths)):
        names = ["lin"] if degree is None else [f"lins.{k}" for k in range(degree + 1)]
        state |= {f"conv{layer}.{name}.weight": random.normal(size=(b, a)) / a**0.5 for name in names}
        state[f"conv{layer}.bias"] = random.normal(size=b) / 10
    save_file(state, folder / "w.safetensors")
    keys = {"schema": 2, "S": "S.edges", "S_perturbed": "dropped.edges", "weights": "w.safetensors", "x": "x.npy"}
    (folder / "net.json").write_text(json.dumps(keys | {"activation": ["relu"] * (len(widths) - 2) + ["identity"]}))
    return folder / "net.json"


def forward(network, S):
    """The cheaper order: the weights first, and then the shift, which is formed already."""
    x = network.x
    for bank, activation in zip(network.banks, network.activations, strict=True):
        z = x @ bank.taps[-1]
        for tap in bank.taps[-2::-1]:
            z = S @ z if bank.kind == "GCNConv" else S @ z + x @ tap
        x = activation.value(z + bank.bias)
    return x


def seconds(work, repeat):
    return min(timeit.repeat(work, timer=time.process_time, number=1, repeat=repeat))


def measure(path):
    command = [sys.executable, "-m", "proofcheck", "gnn", "--instance", path]
    _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    if status:
        sys.exit(f"not confirmed: {path}")
    network = load_instance(path)
    S = scipy.sparse.csr_array(network.S.matrix)
    unit = seconds(lambda: forward(network, S), 9)
    return unit, seconds(lambda: analyse(network), 1), usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main():
    missed = False
    for name, case in CASES.items():
        with tempfile.TemporaryDirectory() as folder:
            unit, analysis, command, memory = measure(write_instance(Path(folder), *case))
        print(
            f"{name:<29}a pass {unit * 1000:5.1f} ms; analysis {analysis / unit:4.0f} passes; "
            f"whole command {command / unit:4.0f} passes, {command:4.1f} s, {memory:4.0f} MB"
        )
        missed |= name.startswith("Cora") and (command / unit > TARGET_PASSES or memory > TARGET_MB)
    sys.exit(missed)


if __name__ == "__main__":
    main()
