"""Instances of the layer inequality a CPU second: built and screened in batches, and in a plain Hypothesis loop."""

import itertools
import time

from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from mpmath import mp
from speed import ONE_LAYER

from proofcheck.numeric.instances.settings import Draw
from proofcheck.numeric.instances.theory import partition
from proofcheck.numeric.refute.problem import SamplingProblem
from proofcheck.read import read_text

LANES, SECONDS, EXAMPLES = 2000, 2, 30


def batched(n):
    (step,) = read_text(ONE_LAYER).steps
    problem = SamplingProblem(partition(step.context), step.relation, step.conditions)
    setting = problem.setting(Draw((n,), (1,)))
    start, count = time.process_time(), 0
    for seed in itertools.count():
        count += int(problem.batch(setting, seed, LANES).is_nontrivial.sum())
        if (spent := time.process_time() - start) > SECONDS:
            return count / spent


def plain(n):
    def spectral(matrix):
        return max(mp.svd_r(matrix, compute_uv=False))

    def dense(*shape):
        return arrays(float, shape, elements=st.floats(-1, 1), fill=st.nothing()).map(lambda a: mp.matrix(a.tolist()))

    calls = []

    @settings(max_examples=EXAMPLES, deadline=None, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
    @given(dense(n, n), dense(n, n), dense(n), dense(n))
    def layer(H, moved, x, y):
        H, moved, x = H / max(1, spectral(H)), moved / max(1, spectral(moved)), x / max(1, mp.norm(x))
        change = (moved * y).apply(mp.tanh) - (H * x).apply(mp.tanh)
        assert mp.norm(change) <= mp.norm(y - x) + spectral(moved - H) + mp.mpf("1e-40")
        calls.append(None)

    start = time.process_time()
    with mp.workdps(50):
        layer()
    return len(calls) / (time.process_time() - start)


if __name__ == "__main__":
    for n in (4, 16):
        ours, other = batched(n), plain(n)
        print(f"screening at n = {n} (target ≥ 200): {ours / other:,.0f} × ({ours:,.0f} a second against {other:.1f})")
