"""Wherever the premises of an axiom or a library lemma hold numerically, so does its conclusion."""

from contextlib import suppress

import pytest

from proofcheck.kernel import Rejected
from proofcheck.kernel import terms as t
from proofcheck.kernel.axioms import AXIOMS, within_big_o
from proofcheck.kernel.spectral import diagonal

from .drawing import EPSILON, ONE, A, B, D, Drawing, Q, a, b, c, ge
from .instances import ASYMPTOTIC, LAWS, a_filter, spoiled
from .worlds import Undecided, World

DRAWS = 60
WORLDS = 3
# The positions of the premises whose absence no instance here would show.
UNSEEN = {"power_of_product": {0, 1}, "filter_class": {1, 2}, "daleckii_krein": {3}}


def test_every_law_has_a_property_test():
    assert LAWS.keys() == AXIOMS.keys()


def trials(name, arguments, d):
    """Tests one use of a law. For each world it gives the truth of each premise, and of the conclusion."""
    try:
        law = AXIOMS[name](*arguments)
    except (Rejected, KeyError, ValueError):
        return []
    found = []
    for _ in range(WORLDS):
        world = World(d.getrandbits(32), unbounded=name in ASYMPTOTIC)
        with suppress(Undecided):
            *premises, conclusion = map(world.holds, law)
            assert conclusion or not all(premises), f"{name} fails in world {world.seed}"
            found.append((premises, conclusion))
    return found


@pytest.mark.parametrize("name", LAWS)
def test_law_holds(name):
    (draw, variants), d = LAWS[name], Drawing(name)
    drawn, results = [], []
    for words in variants:
        drawn += (batch := [draw(d, *words) for _ in range(max(DRAWS // len(variants), 12))])
        results += (found := [result for arguments in batch for result in trials(name, arguments, d)])
        assert sum(all(premises) for premises, _ in found) >= 3, f"{words} is hardly tested"
    # The instances are sharp enough: without any one of its premises, the law would have failed on them.
    needed = {premises.index(False) for premises, holds in results if not holds and premises.count(False) == 1}
    assert needed | UNSEEN.get(name, set()) == set(range(max(len(premises) for premises, _ in results)))
    for arguments in drawn:
        trials(name, spoiled(d, arguments), d)


def test_the_unseen_premises_are_asked_for():
    h = a_filter(Drawing(0), "lipschitz filter")
    assert AXIOMS["power_of_product"](a, b, c)[:2] == (ge(a), ge(b))
    assert AXIOMS["filter_class"](h, A, B)[1:3] == (diagonal(A), diagonal(B))
    assert AXIOMS["daleckii_krein"](h, Q, D, A, EPSILON)[3] == within_big_o(t.norm("2", D), ONE)
