"""Instances of quantified hypotheses, at the terms that are in play."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import islice
from typing import TypeAlias

from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import Forall, Relation, assignment, free_names, replaced
from proofcheck.kernel.polynomials import SCALAR, Atom, Name, Poly, Rational
from proofcheck.prove.facts.fact import atoms_in, by, offset, prove_each, single_atom
from proofcheck.prove.facts.goal_context import Premise
from proofcheck.prove.facts.known import Known, Proposal

Partial: TypeAlias = dict[Name, Poly]
MAX_INSTANCES = 300  # of one hypothesis
ALL_COMBINATIONS = (16, 36, 64)  # by reach; past this, only neighbours are combined
MAX_GUESSES = 8
FIRST_MEMBERS = 2


def _symbol(atom: Atom) -> object:
    return atom.name if atom.op == "apply" else atom.op


def _operands(atom: Atom) -> Sequence[Poly]:
    """The arguments that can be matched."""
    if atom.op == "power":
        return [atom.exponent]
    return atom.operands if atom.op in ("apply", "sum", "product", "iterate") else ()


def _fixed_part(atom: Atom) -> Poly:
    """Of a power or a binder: the argument that is not matched."""
    return atom.base if atom.op == "power" else atom.body


def _is_closure(formula: Forall) -> bool:
    """That a set holds tu + (1 - t)v. No term matches that, and guesses would be of no use: a trigger applies it."""
    member = single_atom(formula.conclusion.poly) if isinstance(formula.conclusion, Relation) else None
    is_guarded = member is not None and member.op == "apply" and member.name in free_names(formula.premises)
    return is_guarded and len(formula.variables) == 3 and all(v.kind != "whole" for v in formula.variables)


class _Rule:
    def __init__(self, premise: Premise, formula: Forall) -> None:
        self.premise, self.formula, self.variables = premise, formula, frozenset(formula.variables)
        conclusion = formula.innermost
        self.polys = polys = [conclusion.poly] if isinstance(conclusion, Relation) else conclusion.terms
        self.patterns = [a for a in atoms_in(polys) if any(p.free & self.variables for p in _operands(a))]
        self.indices = list(
            dict.fromkeys(p for a in self.patterns if a.op == "apply" for p in _operands(a) if t.is_whole(p))
        )
        self.is_indexed = all(variable.kind == "whole" for variable in formula.variables)
        if not self.is_indexed:  # a guard such as u ∈ C says where to look, too
            guards = atoms_in(each.poly for each in formula.premises if isinstance(each, Relation))
            self.patterns += [a for a in guards if a.op == "apply" and a.operands and a.free & self.variables]
        if premise.target is not None:
            self.patterns = list(premise.target.at(*map(t.apply, formula.variables))[0].atoms())
        self.matches: list[tuple[Atom, Partial]] = []
        self.matched: set[tuple[Atom, Atom]] = set()
        self.done: set[tuple[Poly, ...]] = set()

    def is_left_to_means(self, is_in_sum: bool) -> bool:
        """Whether it speaks of expectations, and their triggers find the instances that are wanted."""
        conclusion = self.formula.innermost
        if not isinstance(conclusion, Relation):
            return conclusion.name in ("measurable", "independent")
        is_hidden = (
            self.is_indexed and bool(self.variables) and (is_in_sum or not self.patterns) and not self.premise.target
        )
        return is_hidden and any(
            atom.op == "mean" and atom.free & self.variables for atom in atoms_in([conclusion.poly])
        )

    def match(self, pattern: Atom, atom: Atom) -> Partial | None:
        if pattern.op != "apply":
            fixed = _fixed_part(pattern)
            if not fixed.free & self.variables and fixed != _fixed_part(atom):
                return None
        found: Partial = {}
        for wanted, value in zip(_operands(pattern), _operands(atom), strict=True):
            variables = wanted.free & self.variables
            if len(variables) == 1:
                (variable,) = variables
                (term,) = t.apply(variable).terms
                weight = wanted.terms.get(term) if variable.shape == wanted.shape else None
                if weight and not (rest := wanted - t.apply(variable) * weight).free & variables:
                    found[variable] = (value - rest) * Fraction(1, weight)
        is_valid = all(variable.kind != "whole" or t.is_whole(value) for variable, value in found.items())
        has_bound_name = any(str(name.text).startswith("#") for value in found.values() for name in value.free)
        return found if found and is_valid and not has_bound_name else None


class Matcher:
    def __init__(self, known: Known) -> None:
        self.known = known
        self._rules: list[_Rule] = []
        self._windows: dict[Poly, tuple[Rational, Rational]] = {}
        self._by_symbol: dict[object, dict[Atom, None]] = defaultdict(dict)

    def add(self, premise: Premise, formula: Forall) -> None:
        rule = _Rule(premise, formula)
        if not _is_closure(formula) and not rule.is_left_to_means(self.known.scope.is_in_sum):
            self._rules.append(rule)

    def notice(self, atom: Atom, generation: int | None) -> None:
        """An atom that no instance brought in widens the stretch of indices that recursions are followed over."""
        if _operands(atom):
            self._by_symbol[_symbol(atom)][atom] = None
        for index in _operands(atom) if generation is None else ():
            base, place = offset(index) if t.is_whole(index) and (atom.op == "apply" or index.free) else (None, 0)
            if base is not None:
                low, high = self._windows.get(base, (place, place) if base else (0, 0))
                self._windows[base] = min(low, place), max(high, place)

    def widen(self, base: Poly) -> None:
        """Follow recursions one index further each way."""
        if base in self._windows:
            low, high = self._windows[base]
            self._windows[base] = low - 1, high + 1

    def proposals(self) -> Iterator[Proposal]:
        """Until none is left, since each one that is learned may bring in new terms."""
        for indexed in (True, False):
            rules = [rule for rule in self._rules if rule.is_indexed == indexed]
            before = None
            while (made := sum(len(rule.done) for rule in rules)) != before:
                before = made
                for rule in rules:
                    yield from self._instances(rule)

    def _instances(self, rule: _Rule) -> Iterator[Proposal]:
        known = self.known
        for values in self._candidates(rule):
            if values in rule.done or len(rule.done) >= MAX_INSTANCES:
                continue
            chosen = assignment(rule.formula.variables, values)
            defined = rule.premise.defined and single_atom(t.substitute(Poly.of(rule.premise.defined), chosen))
            if defined in known.scope.folded:
                continue
            if not all(self._is_near(t.substitute(index, chosen)) for index in rule.indices):
                continue
            premises = prove_each(known.side_condition, (replaced(p, chosen) for p in rule.formula.premises))
            if premises is None:
                continue
            rule.done.add(values)
            depth = max((known.generation(a) for value in values for a in value.atoms()), default=0)
            # With no variables it is a conditional hypothesis, such as that of an induction, and part of the problem.
            generation = None if not values else 0 if rule.is_indexed else depth + 1
            if defined in known.atoms and self._unfolds(rule):
                generation = known.generation(defined)
            premise = rule.premise
            instance = by("instantiate", *values, given=[premise.fact, *premises])
            head = premise.target.at(*values)[0] if premise.target else None
            yield Proposal(instance, premise.cost, head=head, generation=generation)
            known.groups.update(dict.fromkeys(premise.groups.at(*values) if premise.groups else ()))
            for atom in self._mixed_values(rule, chosen):
                known.generations[atom] = min(known.generation(atom), depth)

    def _unfolds(self, rule: _Rule) -> bool:
        """Whether it gives a map by a formula that does not lead back to that map. Its terms are then the problem's."""
        formulas = {other.premise.defined.name: other for other in self._rules if other.premise.defined}
        reached, pending = set[_Rule](), [rule]
        while pending:
            current = pending.pop()
            fresh = {formulas[name] for name in free_names(current.formula) & formulas.keys()} - {current} - reached
            reached |= fresh
            pending += fresh
        return rule not in reached

    def _mixed_values(self, rule: _Rule, chosen: Mapping[Name, t.Function]) -> list[Atom]:
        """A bound on f(u) - g(u) brings in f(b) beside g(b), and a Lipschitz bound must then compare f(b) with f(a)."""
        if rule.is_indexed or len(rule.variables) != 1 or rule.premise.defined:
            return []
        point = t.apply(rule.formula.variables[0])
        values = [atom for atom in rule.patterns if atom.op == "apply" and atom.operands == (point,)]
        of_pairs = (other for other in self._rules if not other.is_indexed and len(other.variables) == 2)
        compared = {_symbol(pattern) for other in of_pairs for pattern in other.patterns}
        is_distance = any(set(values) <= set(atom.inner) for atom in atoms_in(rule.polys) if atom.op == "norm")
        mixed = [atom for atom in values if atom.name in compared] if len(values) == 2 and is_distance else []
        return [found for atom in mixed for found in t.substitute(Poly.of(atom), chosen).atoms()]

    def _is_near(self, index: Poly) -> bool:
        (base, place), reach = offset(index), self.known.reach
        if base not in self._windows:
            return (not t.is_whole(index) or reach > 0) if base else place <= FIRST_MEMBERS
        low, high = self._windows[base]
        return low - reach <= place <= high + reach

    def _candidates(self, rule: _Rule) -> list[tuple[Poly, ...]]:
        known, reach = self.known, self.known.reach
        for pattern in rule.patterns:
            for atom in list(self._by_symbol[_symbol(pattern)]):
                if (pattern, atom) not in rule.matched and (rule.is_indexed or known.generation(atom) <= reach // 2):
                    rule.matched.add((pattern, atom))
                    is_known = all(
                        offset(p).base in self._windows or not p.free for p in _operands(atom) if t.is_whole(p)
                    )
                    if is_known and (found := rule.match(pattern, atom)):
                        rule.matches.append((atom, found))
        if rule.is_indexed:
            return list(islice(self._joined(rule, [found for _, found in rule.matches], {}), MAX_INSTANCES))
        matches: dict[Atom, list[Partial]] = defaultdict(list)
        for atom, found in rule.matches:
            reduced = {v: value if v.kind == "whole" else known.reduce(value) for v, value in found.items()}
            matches[known.inside_reduced(atom)].append(reduced)
        self._share_gradients(rule, matches)
        most = ALL_COMBINATIONS[reach]
        everything = list(
            islice(self._joined(rule, [found for each in matches.values() for found in each], {}), most + 1)
        )
        if len(everything) <= most:
            return everything
        # A value that an equation gives, such as σ(0), is a neighbour of every other.
        solved = [atom for atom in matches if known.reduce(Poly.of(atom)) != Poly.of(atom)][:3]
        near = dict.fromkeys(tuple(a for a in group if a in matches) for group in known.neighbours())
        groups = ([found for atom in (*atoms, *solved) for found in matches[atom]] for atoms in near if atoms)
        return [values for group in groups for values in islice(self._joined(rule, group, {}), most)] or everything

    def _share_gradients(self, rule: _Rule, matches: dict[Atom, list[Partial]]) -> None:
        """Convexity bounds ⟨∇f(a) - ∇f(b), a - b⟩ though no value of f is in play: its points are those of ∇f."""
        matched = {variable for found in matches.values() for each in found for variable in each}
        if len(rule.variables) != 2 or len(matched) != 1 or len(matches) < 2:
            return
        (known,), (other,) = matched, rule.variables - matched
        letters = {each for atom in self.known.atoms if atom.op == "dot" for each in atom.letters}
        if known.shape == other.shape and any(atom in letters or atom.transposed in letters for atom in matches):
            for found in matches.values():
                found += [{other: each[known]} for each in found]

    def _joined(self, rule: _Rule, matches: Iterable[Partial], chosen: Partial) -> Iterator[tuple[Poly, ...]]:
        variable = next((v for v in rule.formula.variables if v not in chosen), None)
        if variable is None:
            yield tuple(chosen[v] for v in rule.formula.variables)
            return
        distinct = list({frozenset(found.items()): found for found in matches}.values())
        options = [found for found in distinct if variable in found]
        if not options and not any(self._can_match(rule, p, variable) for p in rule.patterns):
            # A sum's proviso may not speak of its index at all, and then its first term will do.
            is_idle = variable.kind == "whole" and variable not in free_names(tuple(rule.polys))
            first = [Poly.of(0)] if is_idle else []
            options = [{variable: guess} for guess in (*self._guesses(variable), *first)]
        for found in options:
            if all(chosen.get(v, value) == value for v, value in found.items()):
                yield from self._joined(rule, distinct, chosen | found)

    @staticmethod
    def _can_match(rule: _Rule, pattern: Atom, variable: Name) -> bool:
        (term,) = t.apply(variable).terms
        return any(term in p.terms and p.free & rule.variables == {variable} for p in _operands(pattern))

    def _guesses(self, variable: Name) -> list[Poly]:
        """For a variable that is no function's argument."""
        if variable.kind == "whole":
            return list(dict.fromkeys(base + place for base, ends in self._windows.items() for place in ends))
        original = [atom for atom, generation in self.known.generations.items() if generation == 0]
        found = [*self.known.scope.groups, *(atom.operand for atom in original if atom.op == "norm")]
        found += [Poly.of(atom) for atom in original if atom.op == "apply"]
        if variable.shape == SCALAR:
            found += [p for atom in original for p in atom.operands]
        return list(dict.fromkeys(self.known.reduce(p) for p in found if p.shape == variable.shape))[:MAX_GUESSES]
