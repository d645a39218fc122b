"""Triggers are records, and the list of their modules is all that the search knows of them."""

from importlib import import_module
from pkgutil import walk_packages

from proofcheck import prove
from proofcheck.kernel.theories import OPERATIONS
from proofcheck.prove import triggers
from proofcheck.prove.facts.known import Proposal
from proofcheck.prove.triggers.records import ANY_HEAD, BoundTrigger, Trigger

TANGENT = "scalar a", r"claim \exp(a) \ge 1 + a"


def test_every_head_is_an_operation_of_the_kernel():
    heads = {trigger.head for trigger in (*triggers.TRIGGERS, *triggers.BOUND_TRIGGERS)}
    assert heads - OPERATIONS.keys() == {ANY_HEAD}


def test_every_module_with_triggers_is_listed():
    modules = [import_module(module.name) for module in walk_packages(triggers.__path__, f"{triggers.__name__}.")]
    assert {module for module in modules if hasattr(module, "TRIGGERS")} == set(triggers.MODULES)


def tangent(known, atom, *_):
    yield Proposal(known.law("exp_tangent", atom.operand))


def test_one_record_brings_a_law_into_the_search(search_for, monkeypatch):
    monkeypatch.setattr(triggers, "TRIGGERS", [])
    assert search_for(*TANGENT).run().library == ("the mean value theorem",)
    monkeypatch.setattr(triggers, "TRIGGERS", [Trigger("exp", tangent)])
    assert search_for(*TANGENT).run().library == ("1 + x ≤ exp(x)",)


def test_a_bound_is_asked_for_on_the_side_that_the_goal_needs(search_for, monkeypatch):
    sides = set()

    def recorded(known, atom, side, others):
        sides.add(side)
        return tangent(known, atom)

    monkeypatch.setattr(triggers, "TRIGGERS", [])
    monkeypatch.setattr(triggers, "BOUND_TRIGGERS", [BoundTrigger("exp", recorded)])
    search = search_for(*TANGENT)
    while not sides and isinstance(search.run(0.01), prove.Paused):
        pass
    assert sides == {"lower"}
    assert isinstance(search.run(), prove.Proved)
