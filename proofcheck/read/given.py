"""A `given` display as hypotheses."""

from __future__ import annotations

from collections.abc import Sequence

from proofcheck.claims import nodes as n
from proofcheck.claims.statements import Forall
from proofcheck.errors import ProofcheckError
from proofcheck.read.atoms import Atoms
from proofcheck.read.conditions import spelled_out
from proofcheck.read.declarations import place_of
from proofcheck.read.formulas import read_hypotheses
from proofcheck.read.links import Chain, Link
from proofcheck.read.scope import Scope, mapped_relations
from proofcheck.read.source import Token, Unreadable
from proofcheck.read.steps import atoms_of_chain, subjects_of


def assume_display(links: Sequence[Link], scope: Scope, directive: Token) -> None:
    if not links:
        raise Unreadable("the display after this `given` holds no relation: remove the directive", directive)
    ranges = {other for link in links for other in link.chain.ranges if _bounds_an_index(other, scope)}
    try:
        for link in links:
            if link.chain not in ranges:
                _assume(link, [atoms_of_chain(other) for other in link.chain.ranges if other in ranges], scope)
    except ProofcheckError as error:
        place = error.place or directive.place
        raise ProofcheckError(f"a `given` display cannot be read: {error.message}", place) from None


def _bounds_an_index(chain: Chain, scope: Scope) -> bool:
    return bool(chain.links) and any(map(scope.names.is_index, subjects_of(atoms_of_chain(chain))))


def _assume(link: Link, ranges: list[Atoms], scope: Scope) -> None:
    chain, at = link.chain, link.relation
    spelled = [spelled_out(condition) for owner in (chain, *chain.ranges) for condition in owner.conditions]
    doubt = chain.doubt or next((part.doubt for part in spelled if part.doubt and not part.whole), "")
    if doubt or chain.is_premise or chain.premises:
        raise Unreadable(f"{doubt or 'it is not a plain statement'}. State it with `assume`", at.token)
    item = [*link.left, at, *link.right]
    ranges += [atoms for part in spelled for atoms in part.chains]
    (relation, _), *bounds = read_hypotheses([item, *ranges], scope, at)
    for bound, atoms in bounds:
        if not n.names_in(bound).keys() & scope.ranges.keys():
            raise Unreadable("only the range of an index can be its condition. State it with `assume`", atoms[0].token)
    limited = {name for bound, _ in bounds for name in n.names_in(bound) if name in scope.ranges}
    named = {scope.names.of_atom(name[0]) for part in spelled for name in part.variables}
    fresh = {
        name: scope.fresh(name)
        for name in n.names_in(relation)
        if isinstance(name, n.Symbol) and (name in limited or (name in named and name.role == "real"))
    }

    def renamed(relations: Sequence[n.Relation]) -> list[n.Relation]:
        return mapped_relations(relations, lambda term: n.substitute(term, fresh))

    for old in [name for name in fresh if name in limited]:
        # The narrower index goes first, so that its name still means the declared one.
        scope.declared = {fresh[old]: None, **scope.declared}
        scope.ranges[fresh[old]] = tuple(renamed([*scope.ranges[old], *(b for b, _ in bounds if old in n.names_in(b))]))
    variables = tuple(new for new in fresh.values() if new.role == "real")
    (relation,) = renamed([relation])
    scope.hold(Forall(variables, relation) if variables else relation, place_of(item))
