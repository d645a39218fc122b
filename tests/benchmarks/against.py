"""The working tree against a git revision: python tests/benchmarks/against.py [--revision REV] [FOLDER].

Each figure is the CPU time of whole `proofcheck check` processes and their workers, with an empty cache. The two
trees take turns, so that a change in the machine's speed meets both.
"""

import argparse
import compileall
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LOG_SUM_EXP = r"\log(\exp(a)+\exp(b)) \le \max(a,b) + \log 2"
TWELVE_HYPOTHESES = r"""
scalar a, b, c, d, q, L
vector x, y, z
matrix A, B
assume a \le c, b \le d, c + d \le 10, 0 < q, q < 1, L \ge 1
assume \|x\| \le 1, \|y\| \le L, \|x - z\| \le q, \|A\| \le L, \|A - B\| \le q, A x = y
"""
# True steps that take a long search: the context, the step, and the target for the ratio.
STEPS = {
    "log-sum-exp": ("scalar a, b", LOG_SUM_EXP, 1 / 3),
    "log-sum-exp under 12 hypotheses": (TWELVE_HYPOTHESES, LOG_SUM_EXP, 1 / 3),
    "Nesbitt's inequality": (
        "scalar a > 0, b > 0, c > 0",
        r"\frac{a}{b+c} + \frac{b}{a+c} + \frac{c}{a+b} \ge \frac{3}{2}",
        None,
    ),
    "Hoeffding's lemma for a sign": ("scalar t", r"\exp(t) + \exp(-t) \le 2 \exp(t^2 / 2)", None),
    "Hlawka's inequality": (
        "vector x, y, z",
        r"\|x + y\| + \|y + z\| + \|x + z\| \le \|x\| + \|y\| + \|z\| + \|x + y + z\|",
        None,
    ),
}


def export(revision, scratch):
    """Both trees, side by side and compiled, as an install leaves them."""
    old, new = scratch / "old", scratch / "new"
    old.mkdir()
    archive = subprocess.check_output(["git", "archive", revision, "proofcheck"], cwd=ROOT)
    subprocess.run(["tar", "-x"], input=archive, cwd=old, check=True)
    shutil.copytree(ROOT / "proofcheck", new / "proofcheck", ignore=shutil.ignore_patterns("__pycache__"))
    compileall.compile_dir(scratch, quiet=1)
    return old, new


def check(tree, arguments):
    """The CPU seconds and the verdicts of one run. `python -m` finds the package in its working folder first."""
    command = [sys.executable, "-m", "proofcheck", "check", "--format", "json", *map(str, arguments)]
    with tempfile.TemporaryDirectory() as cache:
        before = os.times()
        done = subprocess.run(command, cwd=tree, env=os.environ | {"PROOFCHECK_CACHE_DIR": cache}, capture_output=True)
        after = os.times()
    if done.returncode not in (0, 1) or not done.stdout:
        sys.exit(f"the {tree.name} tree could not check {arguments}:\n{done.stderr.decode()}")
    seconds = after.children_user + after.children_system - before.children_user - before.children_system
    return seconds, Counter(step["verdict"] for step in json.loads(done.stdout)["steps"])


def in_turns(trees, calls):
    """For each tree, its run of each call. The tree that goes first alternates."""
    runs = {tree: [] for tree in trees}
    for turn, arguments in enumerate(calls):
        for tree in reversed(trees) if turn % 2 else trees:
            runs[tree].append(check(tree, arguments))
    return runs.values()


def show(name, old, new, target):
    (old_seconds, old_verdicts), (new_seconds, new_verdicts) = old, new
    ratio = new_seconds / old_seconds
    outcome = "" if target is None else f", target {target:.2f} {'met' if ratio <= target else 'MISSED'}"
    print(f"{name}: {ratio:.2f} × ({new_seconds:.2f} s against {old_seconds:.2f} s){outcome}")
    print(f"    before: {dict(sorted(old_verdicts.items()))}; now: {dict(sorted(new_verdicts.items()))}", flush=True)


def total(runs):
    return sum(seconds for seconds, _ in runs), sum((verdicts for _, verdicts in runs), Counter())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, help="documents; the trees take turns at each folder in it")
    parser.add_argument("--revision", default="b80d4b9", help="by default, the first release")
    parser.add_argument("--repeats", type=int, default=3, help="runs of each single step, of which the fastest counts")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        trees = export(options.revision, scratch)
        for label, (context, step, target) in STEPS.items() if options.repeats else ():
            (scratch / "step.pc").write_text(context)
            (scratch / "step.tex").write_text(rf"\[ {step} \]")
            old, new = in_turns(trees, [["--context", scratch / "step.pc", scratch / "step.tex"]] * options.repeats)
            show(label, *(min(runs, key=lambda run: run[0]) for runs in (old, new)), target)
        if options.folder:
            entries = sorted(options.folder.resolve().iterdir())
            parts = entries if all(entry.is_dir() for entry in entries) else [options.folder.resolve()]
            old, new = in_turns(trees, [[part] for part in parts])
            show(str(options.folder), total(old), total(new), 0.7)


if __name__ == "__main__":
    main()
