"""The theorem on many generated instances of one case."""

from collections.abc import Iterator
from dataclasses import dataclass
from random import Random
from typing import Any

from proofcheck.gnn import families
from proofcheck.gnn.analysis import Analysis, analyse
from proofcheck.gnn.instance import CASES

MAX_NODES = 6
MAX_LAYERS = 5


def sample(case: int, count: int, seed: int) -> Iterator[Analysis]:
    """Hypothesis' own draws depend on its version and on the modules loaded, so these come from the seed alone."""
    for number in range(count):
        random = Random(f"{seed} {case} {number}")
        yield analyse(
            families.instance(
                random,
                case=case,
                family=("tight", "plain", "misaligned", "plain")[number % 4],
                graph=random.choice(families.GRAPHS),
                n=random.randint(2, MAX_NODES),
                layers=random.randint(1, MAX_LAYERS),
                activation=random.choice(families.ACTIVATION_NAMES),
            )
        )


@dataclass(frozen=True)
class Survey:
    case: int
    analyses: list[Analysis]

    @property
    def failures(self) -> list[Analysis]:
        return [analysis for analysis in self.analyses if not analysis.confirmed]

    @property
    def tightest(self) -> Analysis:
        """The deepest of the instances that come closest to the bound."""
        return max(self.analyses, key=lambda a: (round(a.ratio_to_bound or 0, 2), a.instance.layers, a.instance.n))

    def as_json(self) -> dict[str, Any]:
        ratios = sorted(analysis.ratio_to_bound or 0 for analysis in self.analyses)
        orders = [a.remainder_order for a in self.analyses if a.remainder_order is not None]
        return {
            "case": self.case,
            "name": CASES[self.case],
            "instances": len(self.analyses),
            "inequalities": sum(len(analysis.chain) for analysis in self.analyses),
            "largest_ratio": ratios[-1],
            "median_ratio": ratios[len(ratios) // 2],
            "remainder_order": min(orders, default=None),
            "zero_remainders": len(self.analyses) - len(orders),
            "failures": [{"instance": a.instance.arguments(), "violations": a.violations} for a in self.failures],
        }
