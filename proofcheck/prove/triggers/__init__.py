"""Which instances of the laws are worth a try. The triggers are those of the modules that `MODULES` lists."""

from __future__ import annotations

from collections.abc import Iterator

from proofcheck.kernel.formulas import Property
from proofcheck.kernel.polynomials import Atom
from proofcheck.prove.facts.fact import Fact
from proofcheck.prove.facts.known import Known, Proposal
from proofcheck.prove.triggers import (
    calculus,
    entries,
    exponentials,
    functions,
    linear,
    matrices,
    powers,
    probability,
    scalars,
    series,
    sets,
    signs,
    special,
    spectral,
    sums,
    traces,
)
from proofcheck.prove.triggers.records import ANY_HEAD, BoundTrigger, PropertyTrigger, Trigger

# An atom's triggers fire in this order. Signs come last, since they draw on what the others have proposed.
MODULES = (
    scalars,
    exponentials,
    powers,
    matrices,
    sums,
    series,
    spectral,
    traces,
    *linear.MODULES,
    *functions.MODULES,
    *special.MODULES,
    *probability.MODULES,
    *sets.MODULES,
    *entries.MODULES,
    *calculus.MODULES,
    signs,
)

_RECORDS = [record for module in MODULES for record in module.TRIGGERS]
TRIGGERS = [record for record in _RECORDS if isinstance(record, Trigger)]
BOUND_TRIGGERS = [record for record in _RECORDS if isinstance(record, BoundTrigger)]
PROPERTY_TRIGGERS = [record for record in _RECORDS if isinstance(record, PropertyTrigger)]


def proposals(known: Known, atom: Atom) -> Iterator[Proposal]:
    for trigger in TRIGGERS:
        if trigger.head in (atom.op, ANY_HEAD):
            yield from trigger.propose(known, atom)


def show_property(known: Known, wanted: Property) -> Fact | None:
    facts = (trigger.show(known, wanted) for trigger in PROPERTY_TRIGGERS if trigger.name == wanted.name)
    return next(filter(None, facts), None)
