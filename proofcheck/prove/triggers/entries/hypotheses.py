"""The premises of a goal, as facts about entries and as rules that replace terms."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, TypeAlias

from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import Forall, Formula, Relation, assignment, free_names, replaced
from proofcheck.kernel.polynomials import SCALAR, Atom, Name, Poly
from proofcheck.kernel.theories.entries.arrays import axes
from proofcheck.prove.facts.fact import Fact, Prover, added, assume, by, product, prove_each, scaled, single_atom
from proofcheck.prove.facts.goal_context import Premise
from proofcheck.prove.triggers.entries.ranges import is_on_wholes
from proofcheck.prove.triggers.entries.shapes import (
    is_euclidean,
    is_identity_entry,
    nested,
    place_of,
    real_names,
    subscripts,
)

# A rule gives a name, a member or an entry its value; turns an entry around; moves it to the diagonal; or gives a sum.
Use: TypeAlias = Literal["fact", "value", "recursion", "symmetry", "diagonal", "sum"]


@dataclass(eq=False)
class Hypothesis:
    """`relation` holds at all values of the variables that meet the conditions."""

    fact: Fact
    variables: tuple[Name, ...]
    conditions: tuple[Formula, ...]
    relation: Relation
    is_lemma: bool = False
    use: Use = "fact"
    head: Atom | None = None
    names: frozenset[Name] = field(default_factory=frozenset)  # with those that their values mention

    @staticmethod
    def of(fact: Fact, is_lemma: bool = False) -> Hypothesis | None:
        formula = fact.formula
        if isinstance(formula, Relation):
            return Hypothesis(fact, (), (), formula, is_lemma)
        if not isinstance(formula, Forall) or not isinstance(formula.conclusion, Relation):
            return None
        return Hypothesis(fact, formula.variables, formula.premises, formula.conclusion, is_lemma)

    @cached_property
    def is_indexed(self) -> bool:
        return all(variable.kind == "whole" for variable in self.variables)

    @cached_property
    def subscripts(self) -> list[Poly]:
        return list(dict.fromkeys(p for atom in nested(self.relation.poly) for p in subscripts(atom)))

    def at(self, values: Iterable[Poly], prover: Prover) -> Fact | None:
        if isinstance(self.fact.formula, Relation):
            return self.fact
        chosen = tuple(values)
        functions = assignment(self.variables, chosen)
        premises = prove_each(prover, (replaced(condition, functions) for condition in self.conditions))
        return None if premises is None else by("instantiate", *chosen, given=[self.fact, *premises])

    def by_entries(self) -> Hypothesis | None:
        """Of an equation between vectors or matrices."""
        shape = self.relation.poly.shape
        own = tuple(variable._replace(text=f"own {i}") for i, variable in enumerate(self.variables))
        places = tuple(Name(f"own place {i}", "whole") for i, _ in enumerate(axes(shape)))
        assumed: list[Formula] = []

        def assuming(formula: Formula) -> Fact:
            assumed.append(formula)
            return assume(formula)

        instance = self.at(map(t.apply, own), assuming)
        if instance is None:
            return None
        each = by("entries_of_zero", instance.poly, t.apply(places[0]), t.apply(places[-1]), given=[instance])
        return Hypothesis.of(by("generalise", (*own, *places), tuple(assumed), given=[each]), self.is_lemma)


class Hypotheses:
    def __init__(self, premises: Iterable[Premise]) -> None:
        self.ranges: list[Fact] = []
        self.all: list[Hypothesis] = []
        self.others: list[Premise] = []  # on maps and the like, for the linear programs to use as they are
        self.inverses: list[Fact] = []  # the equations that say that a matrix has one
        self.values: dict[Name, list[Hypothesis]] = {}
        for premise in sorted(premises, key=lambda premise: premise.target is None):
            found = Hypothesis.of(premise.fact, premise.is_lemma)
            if is_on_wholes(premise.fact.formula):
                self.ranges.append(premise.fact)
            elif found is None or not self._add(found, premise):
                self.others.append(premise)
        self.has_sizes = any(not fact.poly.free for fact in self.ranges)
        for each in self.all:
            each.names = self.reached_from(free_names(each.relation).difference(each.variables))

    def used_as(self, use: Use) -> list[Hypothesis]:
        return [each for each in self.all if each.use == use]

    def reached_from(self, names: Iterable[Name]) -> frozenset[Name]:
        found, pending = set[Name](), list(real_names(names))
        while pending:
            if (name := pending.pop()) not in found:
                found.add(name)
                pending += (n for each in self.values.get(name, ()) for n in real_names(free_names(each.fact.formula)))
        return frozenset(found)

    def _add(self, found: Hypothesis, premise: Premise) -> bool:
        p, is_equation = found.relation.poly, found.relation.op == "="
        if is_equation and not found.is_lemma:
            target = premise.target and single_atom(premise.target.at(*map(_placeholder, found.variables))[0])
            if self._gives_value(found, target.name if target and target.op == "apply" else None):
                self.all.append(found)
                return True
        if not found.is_indexed:
            return False
        if p.shape != SCALAR:
            if not found.variables and any(atom.op == "inverse" for atom in p.atoms()):
                self.inverses.append(found.fact)
            each = found.by_entries() if is_equation else None
            return each is not None and self._add(each, Premise(each.fact))
        if is_equation and not found.is_lemma:
            self._classify(found)
        self.all.append(found)
        if not found.variables and not found.conditions and (square := _squared(found)):
            self._add(square, Premise(square.fact))
        return True

    def _gives_value(self, found: Hypothesis, preferred: Name | None) -> bool:
        p, options = found.relation.poly, []
        is_plain = p.shape == SCALAR and not any(
            atom.op in ("entry", "dot", "norm") or atom.height for atom in nested(p)
        )
        for term in p.terms:
            atom = single_atom(Poly(p.shape, [(term, 1)]))
            letter = single_atom(atom.operands[0]) if atom and atom.op == "entry" else atom
            if not atom or not letter or letter.op != "apply" or letter.name.kind == "whole":
                continue
            is_general = atom.free.issuperset(found.variables) and all(
                p.free for p in subscripts(atom)[: atom is not letter]
            )
            if not is_general or letter.name in found.variables or (is_plain and not found.variables and not preferred):
                continue
            rest = Poly(p.shape, (item for item in p.terms.items() if item[0] != term))
            own = [each for each in nested(rest) if each.op == "apply" and each.name == letter.name]
            is_earlier = all(place_of(each) < place_of(letter) for each in own)
            if (is_earlier or not own) and letter.name not in self.reached_from(rest.free - {letter.name}):
                rank = letter.name == preferred, bool(own), letter.name not in self.values, place_of(letter)
                options.append((rank, atom, letter.name, bool(own)))
        if not options:
            return False
        _, found.head, name, is_recursive = max(options, key=lambda option: (option[0], option[1].key))
        if any(each.head is found.head for each in self.values.get(name, ())) and not found.conditions:
            return False
        found.use = "recursion" if is_recursive and found.variables else "value"
        self.values.setdefault(name, []).append(found)
        return True

    @staticmethod
    def _classify(found: Hypothesis) -> None:
        p = found.relation.poly
        lone = [atom for term in p.terms if (atom := single_atom(Poly(SCALAR, [(term, 1)])))]
        pairs = [atom for atom in lone if len(subscripts(atom)) == len(set(subscripts(atom))) == 2]
        if len(p.terms) == len(pairs) == 2 and turned(pairs[0]) is pairs[1]:
            found.use, found.head = "symmetry", pairs[0]
        elif len(p.terms) == 2 and len(pairs) == 1 and _is_kept_on_diagonal(p, pairs[0]):
            found.use, found.head = "diagonal", pairs[0]
        elif any(atom.op in ("sum", "dot", "norm", "trace") for atom in p.atoms()):
            found.use = "sum"


def _squared(found: Hypothesis) -> Hypothesis | None:
    """From ‖x‖ ≤ r or ‖x‖ = r, the same of the sum of the squares."""
    p, op = found.relation.poly, found.relation.op
    sizes = [(atom, p.terms.get((((atom, 1),), ()), 0)) for atom in p.atoms() if is_euclidean(atom)]
    if len(sizes) != 1 or not isinstance(found.fact.formula, Relation) or len(p.terms) > 2 or found.is_lemma:
        return None
    ((size, c),) = sizes
    if op == "=" and c:
        return Hypothesis.of(scaled(found.fact, p - Poly.of(size) * (2 * c)))
    if op == "!=" or c >= 0:
        return None
    return Hypothesis.of(product([found.fact, added(op, (1, found.fact), (-2 * c, by("sign", Poly.of(size))))]))


def turned(atom: Atom) -> Atom:
    """With its two indices exchanged."""
    *array, i, j = atom.operands
    return atom.with_operands([*array, j, i])


def _is_kept_on_diagonal(p: Poly, atom: Atom) -> bool:
    deltas = [each for each in p.atoms() if is_identity_entry(each) and each is not atom]
    return len(deltas) == 1 and t.content(p)[2] == t.content(Poly.of(deltas[0]) - 1)[2]


def _placeholder(variable: Name) -> Poly:
    return t.apply(variable._replace(text=f"any {variable.text}"))
