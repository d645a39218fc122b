"""Terms and relations from atoms, under a scope, with sorts for the names that it lacks."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, cast

from proofcheck.claims import nodes as n
from proofcheck.errors import ProofcheckError
from proofcheck.read import vocabulary as v
from proofcheck.read.atoms import Atom, Atoms, is_bracketed, spell, split_at_relations
from proofcheck.read.expressions import parse
from proofcheck.read.guessing import Comparison, Guesser
from proofcheck.read.names import INDEX_LETTERS, pattern_of, shown
from proofcheck.read.source import Unreadable
from proofcheck.read.symbols import Notation
from proofcheck.read.syntax import Guesses, Tree, build, unknowns_in

if TYPE_CHECKING:
    from proofcheck.read.scope import Scope


def operator_of(relation: Atom) -> n.Operator:
    if relation.text not in v.RELATIONS:
        raise Unreadable(f"the relation {relation.token.text} has no exact meaning that can be checked", relation.token)
    scripts = filter(None, (relation.subscript, *relation.superscripts))
    if not all(map(_is_remark, scripts)):
        raise Unreadable(f"the relation {spell([relation])} is outside the notation", relation.token)
    return cast(n.Operator, v.RELATIONS[relation.text])


def _is_remark(script: Atoms) -> bool:
    return is_bracketed(script) or script[0].is_reference or spell(script) in ("!", "*", r"\mathrm{def}", "d e f")


def related(left: n.Term, relation: Atom, right: n.Term) -> n.Relation:
    operator = operator_of(relation)
    try:
        return n.Relation(left, operator, right)
    except ProofcheckError as error:
        raise Unreadable(error.message, relation.token) from None


def read_term(atoms: Atoms, scope: Scope, at: Atom) -> n.Term:
    """A term whose names are all declared."""
    tree = parse(atoms, scope.notation([atoms]), at)
    for name, atom in unknowns_in(tree).items():
        raise Unreadable(f"{shown(name)} is not declared: declare it above", atom.token)
    return build(tree, {})


def guess(comparisons: Sequence[Comparison], notation: Notation, scope: Scope) -> Guesses | None:
    if not any(unknowns_in(left, right) for left, _, right in comparisons):
        return {}
    return Guesser(comparisons, notation, scope.keys).guess()


def parse_chain(atoms: Atoms, notation: Notation, at: Atom) -> list[tuple[Tree, Atom, Tree]]:
    sides, relations = split_at_relations(atoms)
    if not relations:
        cause = f"{spell(atoms)} is no relation" if atoms else "a relation is missing here"
        raise Unreadable(f"{cause}: write one for each item, as in `a > 0, b > 0`", (atoms or [at])[0].token)
    for relation in relations:
        operator_of(relation)
    trees = [parse(side, notation, relations[max(0, i - 1)]) for i, side in enumerate(sides)]
    return list(zip(trees, relations, trees[1:], strict=False))


def settle(links: Sequence[tuple[Tree, Atom, Tree]], notation: Notation, scope: Scope) -> Guesses:
    """Declare the new names of a hypothesis. A sort that the hypothesis forces is no guess."""
    comparisons = [(left, operator_of(relation), right) for left, relation, right in links]
    scope.doubt = scope.doubt or next(iter(notation.doubts), "")
    if not any(unknowns_in(left, right) for left, _, right in comparisons):
        return {}
    guesser = Guesser(comparisons, notation, scope.keys)
    guesses = guesser.guess()
    if guesses is None:
        return guesser.first_choices()
    forced = {unknown for unknown, name in guesses.items() if guesser.is_forced(unknown, name.sort)}
    arrays = {name for other in guesser.other_guesses(guesses) for name in other if not other[name].sort.is_scalar}
    declared = {}
    for unknown, name in guesses.items():
        if scope.names.get(unknown.name) == unknown:
            scope.names.remove(unknown)
        elif scope.names.get(unknown.name) is not None:
            place = guesser.unknowns[unknown].token
            raise Unreadable(f"{shown(unknown)} is used here in two ways: declare it", place)
        declared[unknown] = scope.declare(name)
        scope.inferred.add(declared[unknown])
        if unknown in notation.multiplied or (name.sort.is_scalar and unknown in arrays):
            kind = "a map" if unknown in notation.multiplied else "a matrix or a vector"
            scope.ambiguous[declared[unknown]] = f"{shown(unknown)} is undeclared, and may be {kind}: declare it"
        # That n is a scalar does not settle whether it is whole.
        may_be_whole = name.sort.is_scalar and spell(pattern_of(name.name)) in INDEX_LETTERS - {"L", "M", "t"}
        if unknown not in forced or may_be_whole:
            scope.guessed[declared[unknown]] = None
    return declared


def read_hypotheses(
    items: Sequence[Atoms], scope: Scope, at: Atom, variables: Sequence[n.Symbol] = ()
) -> list[tuple[n.Relation, Atoms]]:
    """The relations in the items, each with the item that it came from."""
    notation = scope.notation(items)
    if variables:
        notation.names = scope.names.copy()
        for variable in variables:
            notation.names.add(variable)
    links = [(link, item) for item in items for link in parse_chain(item, notation, at)]
    guesses = settle([link for link, _ in links], notation, scope)
    return [(related(build(a, guesses), relation, build(b, guesses)), item) for (a, relation, b), item in links]


def read_constant(atoms: Atoms, scope: Scope, at: Atom) -> n.Term:
    """A scalar. A new name in it is one too."""
    zero = Atom("0", at.token)
    if not atoms:
        raise Unreadable("a constant is missing here", at.token)
    return read_hypotheses([[*atoms, Atom(r"\ge", atoms[0].token), zero]], scope, at)[0][0].lhs
