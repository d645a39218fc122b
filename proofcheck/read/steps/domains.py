"""The scope of one case of a condition. The set that a name is put in overrides its declaration."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from proofcheck.claims import nodes as n
from proofcheck.claims.statements import Name, names_of
from proofcheck.errors import ProofcheckError
from proofcheck.operators.sorts import SCALAR, UNIT, Sort
from proofcheck.read.context import cases as c
from proofcheck.read.context.builder import ContextBuilder, mapped_relations, number_in, ordered
from proofcheck.read.context.cases import Case, Choices, Domain
from proofcheck.read.context.declarations import is_name, name_in, sort_of
from proofcheck.read.context.formulas import read_term, related
from proofcheck.read.glyphs.glyph import Glyph, Glyphs, every_glyph, spell, split
from proofcheck.read.grammar.names import Unknown


def within(case: Case, statement: Glyphs, scope: ContextBuilder, choices: Choices) -> ContextBuilder:
    """The scope itself, if the case changes no declaration."""
    domains = c.domains_of(case)
    if not domains:
        return scope
    scope.context  # noqa: B018 (so that the copy shares it until something changes)
    local = _Domains(case, statement, scope.copy(), choices)
    try:
        local.shape([domain for domain in domains if domain.kind in ("vector", "matrix")])
        for domain in _merged(domains):
            local.bind(domain)
    except ProofcheckError as error:
        choices.ambiguity = choices.ambiguity or f"the set in its condition does not fit the context: {error.message}"
        return scope
    return local.scope


def _merged(domains: Sequence[Domain]) -> list[Domain]:
    """One domain for each subject: the one that says most of its kind."""
    best: dict[str, Domain] = {}
    kinds = ["unknown", "", "real", "vector", "matrix", "whole"]
    for domain in sorted(domains, key=lambda d: (not d.keeps_other_bounds, kinds.index(d.kind))):
        best[spell(domain.subject)] = domain
    return list(best.values())


class _Domains:
    def __init__(self, case: Case, statement: Glyphs, scope: ContextBuilder, choices: Choices) -> None:
        self.bounds, self.scope, self.choices = c.bounds_of(case), scope, choices
        self.letters = {glyph.text for glyph in every_glyph(statement) if glyph.letter}
        scripts = (
            script for glyph in every_glyph(statement) for script in (glyph.subscript or (), *glyph.superscripts)
        )
        self.in_scripts = {glyph.text for script in scripts for glyph in every_glyph(script)}

    def _declared(self, subject: Glyphs) -> Name | None:
        match = self.scope.notation().declared(subject, 0, len(subject))
        if match is None or isinstance(match.name, Unknown) or len(match.pattern) != len(subject):
            return None
        return match.name if len(match.pattern[-1].superscripts) == len(subject[-1].superscripts) else None

    def _is_new(self, subject: Glyphs) -> bool:
        """Whether the subject is one undeclared letter."""
        is_letter = len(subject) == 1 and bool(subject[0].letter) and not subject[0].has_scripts
        return is_letter and self.scope.names.of_glyph(subject[0]) is None

    def _introduce(self, subject: Glyphs, sort: Sort, role: n.Role = "real") -> None:
        """Its sort is known, but the text around the display may say more of it, so it counts as undeclared."""
        self.scope.guessed[self.scope.declare(n.Symbol(spell(subject), sort, role))] = None

    def shape(self, domains: list[Domain]) -> None:
        """Declare the vectors and matrices anew, unless the declared shapes cover those that the sets ask for."""
        known = [(domain, name) for domain in domains if (name := self._declared(domain.subject)) is not None]
        keys: dict[str, str] = {}
        fits = all(self._fits(domain, name, keys) for domain, name in known)
        sizes = {spell(size) for domain in domains for size in _sizes(domain)}
        is_shared = fits and len(sizes) <= 1 and all(self.scope.names.get(size) is None for size in sizes)
        for domain in domains:
            subject, old = domain.subject, self._declared(domain.subject)
            if (old is not None and fits) or not (self._is_new(subject) or old is not None):
                continue
            sort = sort_of(domain.kind, None if is_shared or not domain.space else domain.space, self.scope, subject[0])
            if old is None:
                self._introduce(subject, sort)
                continue
            spelling, indices = name_in(subject, self.scope, subject[0])
            self.scope.hide(old, n.Head(spelling, sort) if indices else n.Symbol(spelling, sort))
            self.choices.doubt = self.choices.doubt or f"its condition gives {spell(subject)} another shape"

    def _fits(self, domain: Domain, name: Name, keys: dict[str, str]) -> bool:
        if not (name.sort.is_vector if domain.kind == "vector" else name.sort.is_matrix):
            return False
        for size, key in zip(_sizes(domain), name.sort, strict=False):
            spelling = spell(size)
            declared = self.scope.names.get(spelling if not spelling.isdigit() else f"n_{{{spelling}}}")
            if keys.setdefault(key, spelling) != spelling or spelling == UNIT:
                return False
            if isinstance(declared, n.Dimension) or key in self.scope.keys:
                if getattr(declared, "key", None) != key:
                    return False
            elif declared is not None or len(size) > 1 or not size[0].letter or size[0].text in self.letters:
                # A proof for every dimension covers this one, and a counterexample may miss it.
                self.choices.doubt = self.choices.doubt or f"the size {spelling} is not declared as a dimension"
        if len(set(keys.values())) < len(keys):
            self.choices.doubt = (
                self.choices.doubt or "its condition gives one size to dimensions that are declared apart"
            )
        return True

    def bind(self, domain: Domain) -> None:
        subject = domain.subject
        name = self._declared(subject) if is_name(subject) else None
        if name is None and domain.kind in ("whole", "real") and self._is_new(subject):
            self._introduce(subject, SCALAR, "integer" if domain.kind == "whole" else "real")
        elif name is None and len(parts := split(subject[1:-1], ",")) > 1 and subject[0].text == "(":
            for part in filter(None, parts):
                self.bind(replace(domain, subject=part, kind="unknown", space=()))
        elif domain.kind == "whole" and not isinstance(name, n.Symbol | n.Dimension):
            self.choices.doubt = self.choices.doubt or f"{spell(subject)} is whole here, which could not be used"
        if isinstance(name, n.Dimension) and (domain.kind == "real" or (domain.kind and not self.bounds)):
            raise ProofcheckError(f"{spell(subject)} is a dimension")
        if isinstance(name, n.Symbol) and name.role == "integer" and self._is_real_interval(domain):
            domain = replace(domain, kind="real", is_certain=False)
        if isinstance(name, n.Symbol | n.Head):
            self._override(name, domain)

    def _is_real_interval(self, domain: Domain) -> bool:
        """Whether the set is an interval, and nothing in the statement needs its members to be whole."""
        is_interval = domain.is_set and not domain.kind and all(bound.relation.text != "=" for bound in self.bounds)
        return is_interval and bool(self.bounds) and domain.subject[0].text not in self.in_scripts

    def _override(self, name: n.Symbol | n.Head, domain: Domain) -> None:
        scope, spelling = self.scope, spell(domain.subject)
        if domain.kind in ("whole", "real") and not name.sort.is_scalar:
            if domain.kind == "whole":
                raise ProofcheckError(f"{spelling} is a {name.sort}")
            self.choices.doubt = self.choices.doubt or f"{spelling} is declared as a {name.sort}"
        role = name.role if isinstance(name, n.Symbol) else "real"
        if role == "index" and domain.kind == "unknown":
            return
        own = scope.bounds_of(name)
        lost = [bound for bound in own if not self._is_implied(bound, name, domain)]
        if domain.keeps_other_bounds:
            lost = [bound for bound in lost if self._is_passed(bound, name)]
            if not lost:
                return
        hypotheses = (*scope.hypotheses, *(each.hypothesis for each in scope.opaque.held))
        others = [names_of(h.statement) for h in hypotheses if h.statement not in own and role != "index"]
        others += [n.names_in(bound) for index, bounds in scope.ranges.items() if index != name for bound in bounds]
        others = [names for names in others if name in names]
        is_freed = role == "small" or (role in ("integer", "index") and domain.kind == "real")
        is_hidden = is_freed or (domain.is_quantified and bool(others) and role != "index")
        # Where other names depend on it, or it runs over a range, the author may well mean to stay within those.
        is_tied = any(len(names) > 1 for names in (*others, *map(n.names_in, lost)))
        is_sure = (
            domain.is_certain
            and not is_tied
            and role != "small"
            and (role != "index" or bool(domain.kind) or domain.is_set)
        )
        ambiguity = f"its condition may or may not take {spelling} beyond what the directives allow"
        if (lost or is_hidden) and (is_sure or self.choices.is_wide(ambiguity)):
            name = self._widened(name, lost, is_hidden=is_hidden, is_freed=is_freed)
        if domain.kind == "whole" and isinstance(name, n.Symbol) and not n.is_whole(name):
            scope.make_whole(name)

    def _widened(
        self, name: n.Symbol | n.Head, lost: list[n.Relation], *, is_hidden: bool, is_freed: bool
    ) -> n.Symbol | n.Head:
        scope = self.scope
        if isinstance(name, n.Symbol) and is_freed:
            return scope.hide(name, n.Symbol(name.name))
        if isinstance(name, n.Symbol) and name.role == "index":
            new = scope.hide(name, name)
            assert isinstance(new, n.Symbol)
            kept = [bound for bound in scope.ranges[name] if bound not in lost]
            scope.ranges[new] = tuple(mapped_relations(kept, lambda term: n.substitute(term, {name: new})))
            return new
        if is_hidden:
            return scope.hide(name, name)
        scope.hypotheses = [h for h in scope.hypotheses if not (h.is_bound and h.statement in lost)]
        scope.changed()
        return name

    def _is_implied(self, declared: n.Relation, name: Name, domain: Domain) -> bool:
        """Whether the bounds of the case plainly give a declared bound."""
        stated = [relation for bound in self.bounds if (relation := self._relation(bound)) is not None]
        low, high, is_strict = ordered(declared)
        pairs = [ordered(relation) for relation in stated if relation.op != "!="]
        pairs += [(relation.rhs, relation.lhs, False) for relation in stated if relation.op == "="]
        is_floor = name in n.names_in(high)
        if (
            name in self.scope.ranges
            and is_floor
            and not (domain.kind or domain.is_set)
            and _only_bound_above(high, pairs)
        ):
            return True  # in `for all k <= N`, the index still starts where it was declared to
        if declared.op in ("=", "!="):
            return declared in stated
        for lower, upper, strict in pairs:
            if (upper if is_floor else lower) != (high if is_floor else low):
                continue
            inner, outer = (low, lower) if is_floor else (upper, high)
            first, second = number_in(inner), number_in(outer)
            if first is not None and second is not None and first < second:
                return True
            if (inner == outer or (first is not None and first == second)) and (strict or not is_strict):
                return True
        return False

    def _is_passed(self, declared: n.Relation, name: Name) -> bool:
        """Whether the case bounds the name on the same side, by a number, as the declaration does."""
        low, high, _ = ordered(declared)
        stated = (relation for bound in self.bounds if (relation := self._relation(bound)) is not None)
        for lower, upper, _ in (ordered(relation) for relation in stated if relation.op not in ("=", "!=")):
            ends = (low, lower) if high == upper == name else (high, upper) if low == lower == name else ()
            if ends and all(number_in(end) is not None for end in ends):
                return True
        return False

    def _relation(self, bound: c.Bound) -> n.Relation | None:
        try:
            left, right = (read_term(side, self.scope, bound.relation) for side in (bound.left, bound.right))
            return related(left, bound.relation, right)
        except ProofcheckError:
            return None


def _only_bound_above(index: n.Term, pairs: list[tuple[n.Term, n.Term, bool]]) -> bool:
    tops = [number_in(high) for low, high, _ in pairs if low == index]
    return bool(tops) and all(high != index for _, high, _ in pairs) and all(top is None or top > 0 for top in tops)


def _sizes(domain: Domain) -> list[list[Glyph]]:
    return split(domain.space[0].superscripts[0], r"\times") if domain.space else []
