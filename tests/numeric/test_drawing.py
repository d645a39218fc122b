"""Hypothesis draws the sizes of instances, and shrinks a draw that fails."""

import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from proofcheck.numeric import examine
from proofcheck.numeric.instances import drawing
from proofcheck.numeric.instances.settings import NORMS, Draw
from proofcheck.testing import read_step


def test_each_round_goes_through_the_dimensions_and_the_rest_varies():
    found = drawing.draws(0)
    assert [max(draw.dimensions) for draw in found] == [*range(1, 9)] * 3
    assert {draw.norm for draw in found} == set(range(len(NORMS)))
    assert {value for draw in found for value in draw.integers} == set(range(-4, 5))
    assert any(len(set(draw.dimensions)) > 2 for draw in found)
    assert found == drawing.draws.__wrapped__(0) != drawing.draws(1)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("start", "fails", "smallest"),
    [
        (Draw((32,)), lambda draw: draw.dimensions >= (21,), Draw((21,))),
        (Draw((32,)), lambda draw: draw.dimensions == (32,), Draw((32,))),
        (Draw((5, 8), (3,), 4, 8), lambda draw: draw.dimensions[1] > 2, Draw((1, 3))),
        (Draw((2,), (30, -8)), lambda draw: draw.integers[0] > 17 and draw.integers[1], Draw((1,), (18, 1))),
        (Draw((1,), (-13,), 3), lambda draw: draw.integers[0] < -5 and draw.norm, Draw((1,), (-6,), 1)),
        (Draw((3,)), lambda _: False, Draw((3,))),
    ],
)
def test_a_failing_draw_shrinks_to_the_smallest(start, fails, smallest, seed):
    assert drawing.shrink(start, fails, seed) == smallest


def test_the_results_are_the_same_inside_a_hypothesis_test():
    def results():
        return drawing.draws.__wrapped__(7), drawing.shrink(Draw((9,)), lambda draw: draw.dimensions > (4,), 7)

    inside = []

    @settings(max_examples=1, deadline=None, database=None)
    @given(st.booleans())
    def users_test(_):
        inside.append(results())

    users_test()
    assert inside == [results()]


@pytest.mark.parametrize(
    ("context", "claim", "dimensions", "symbols"),
    [
        ("vector x", r"\|x\|_1 \le 11 \|x\|_\infty", {"dimension": 12}, {}),
        ("index k", r"k^2 \le 20 k", {}, {"k": "21"}),
        ("index k\nvector x", r"k \|x\|_1 \le 6 \|x\|_1", {"dimension": 1}, {"k": "7"}),
    ],
)
def test_a_counterexample_is_shrunk_to_sizes_that_the_hunt_skips(context, claim, dimensions, symbols):
    example = examine(read_step(context, claim)).counterexample
    assert example.dimensions == dimensions
    assert symbols.items() <= example.symbols.items()


PROGRAM = r"""
from proofcheck.numeric import examine
from proofcheck.testing import read_step

print(examine(read_step("index k\nvector x", r"k \|x\|_1 \le 6 \|x\|_2"), seed=5))
"""


def test_a_run_leaves_no_file_and_gives_the_same_whatever_is_loaded(write, tmp_path):
    write("other.py", "SIZES = 2, 3, 5, 7")
    alone, with_other = (
        subprocess.check_output([sys.executable, "-B", "-c", preamble + PROGRAM]) for preamble in ("", "import other")
    )
    assert b"Counterexample(" in alone
    assert alone == with_other
    assert [path.name for path in tmp_path.iterdir()] == ["other.py"]
