"""Wherever the premises of an axiom or a library lemma hold numerically, so does its conclusion."""

from contextlib import suppress

import pytest

from proofcheck.kernel import Rejected
from proofcheck.kernel.axioms import AXIOMS

from .drawing import Drawing
from .instances import ASYMPTOTIC, LAWS, spoiled
from .worlds import Undecided, World

DRAWS = 60
WORLDS = 3


def test_every_law_has_a_property_test():
    assert LAWS.keys() == AXIOMS.keys()


def times_it_applies(name, arguments, d):
    try:
        *premises, conclusion = AXIOMS[name](*arguments)
    except (Rejected, KeyError, ValueError):
        return 0
    applied = 0
    for _ in range(WORLDS):
        world = World(d.getrandbits(32), unbounded=name in ASYMPTOTIC)
        with suppress(Undecided):
            if all(map(world.holds, premises)):
                assert world.holds(conclusion), f"{name} fails in world {world.seed}"
                applied += 1
    return applied


@pytest.mark.parametrize("name", LAWS)
def test_law_holds(name):
    draw, variants = LAWS[name]
    d = Drawing(name)
    for words in variants:
        drawn = [draw(d, *words) for _ in range(max(DRAWS // len(variants), 12))]
        assert sum(times_it_applies(name, arguments, d) for arguments in drawn) >= 3, f"{words} is hardly tested"
        for arguments in drawn:
            times_it_applies(name, spoiled(d, arguments), d)
