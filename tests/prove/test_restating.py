"""A lemma's hypothesis that only restates a premise is met without a search, and nothing else is."""

import pytest

from proofcheck import Proof, norm, prove, summation


def at_one_layer(*, first=1, factor=1):
    """A hypothesis for all layers and all t, and a lemma that wants it for all t at one layer."""
    proof = Proof()
    k, layer = proof.index("k"), proof.index("j", at_least=1)
    assumed = proof.index("i", at_least=first)
    K, (t, c) = proof.integer("K"), proof.scalar("t", "c")
    A, W = proof.matrix("A_k", "W_{i,k}")

    def size(taps, at):
        return norm(summation(at**k * taps, k, 0, K))

    with proof.scope():
        proof.assume(size(A[k], t) <= t**2, forall=t)
        lemma = proof.lemma("at-c", size(A[k], c) <= c**2)
    proof.assume(size(W[assumed, k], t) <= factor * t**2, forall=t)
    proof.claim(size(W[layer, k], c) <= c**2, by=lemma.where({A[k]: W[layer, k]}))
    general, applied = proof.document.steps
    return prove.Search(applied, [prove.prove(general)], limit=500)


def test_a_hypothesis_about_all_layers_holds_at_one():
    search = at_one_layer()
    proved = search.run()
    assert [lemma.step.name for lemma in proved.lemmas] == ["at-c"]
    assert search.work < 50


@pytest.mark.parametrize("change", [{"first": 2}, {"factor": 2}], ids=["outside its range", "another bound"])
def test_it_must_be_the_same_hypothesis(change):
    assert isinstance(at_one_layer(**change).run(), prove.Stuck)
