"""Contexts, steps and documents: what the reader and the Python API both produce."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from proofcheck.claims.nodes import Head, Opaque, Relation, Symbol, Term, has_big_o, names_in, substitute
from proofcheck.claims.randomness import varies_with_outcome
from proofcheck.claims.statements import Definition, Name, Property, Statement, names_of
from proofcheck.errors import Place


@dataclass(frozen=True)
class Hypothesis:
    """One item of the context. It holds for every value, in its range, of each index that it mentions."""

    statement: Statement
    place: Place | None = field(default=None, compare=False)
    # A bound in a declaration, such as the 0 < q of `scalar 0 < q`, or an integer's default of L >= 0.
    is_bound: bool = field(default=False, compare=False)
    title: str = field(default="", compare=False)  # the author's name for the group that it is in


@dataclass(frozen=True, eq=False)
class Context:
    """The directives in force. Steps under the same directives share one object.

    A small symbol is positive, and a dimension at least 1, with no hypothesis to say so. Every other bound is written
    out: an integer's among `hypotheses`, and an index's in `ranges`.
    """

    declared: tuple[Name, ...] = ()
    ranges: Mapping[Symbol, tuple[Relation, ...]] = field(default_factory=dict)
    hypotheses: tuple[Hypothesis, ...] = ()
    fixed: frozenset[Name] = frozenset()
    any_norm: bool = False
    random: frozenset[Name] = frozenset()  # declared so, or a filtration
    is_entrywise: bool = False  # inequalities and single bars take vectors and matrices

    @cached_property
    def small(self) -> Symbol | None:
        return next((s for s in self.declared if isinstance(s, Symbol) and s.role == "small"), None)

    def indices_among(self, names: Iterable[Name]) -> tuple[Symbol, ...]:
        """The indices among these names, each after the indices that its range mentions."""
        found: dict[Symbol, None] = {}
        self._gather_indices(names, found, set())
        return tuple(found)

    def _gather_indices(self, names: Iterable[Name], found: dict[Symbol, None], seen: set[Name]) -> None:
        for name in names:
            if isinstance(name, Symbol) and name.role == "index" and name not in seen:
                seen.add(name)
                for bound in self.ranges.get(name, ()):
                    self._gather_indices(names_in(bound), found, seen)
                found[name] = None

    @cached_property
    def definitions(self) -> Mapping[Name, tuple[Definition, ...]]:
        found: dict[Name, tuple[Definition, ...]] = {}
        for hypothesis in self.hypotheses:
            if isinstance(definition := hypothesis.statement, Definition):
                found[definition.name] = (*found.get(definition.name, ()), definition)
        return found

    @cached_property
    def random_names(self) -> frozenset[Name]:
        """Those that are declared random, and those that are defined from them. A map may be among them."""
        found, size = set(self.random), 0
        definitions = [each for own in self.definitions.values() for each in own]
        for statement in (hypothesis.statement for hypothesis in self.hypotheses):
            if isinstance(statement, Property) and statement.defines:
                point, *problem = statement.terms
                definitions += [Definition(point, part, statement.variables) for part in problem]
        while len(found) > size:
            size = len(found)
            for each in definitions:
                if varies_with_outcome(each.value, found.difference(each.variables)):
                    found.add(each.name)
        return frozenset(found)

    def is_random(self, node: Term | Relation) -> bool:
        return varies_with_outcome(node, self.random_names)

    def varies(self, name: Name, _seen: frozenset[Name] = frozenset()) -> bool:
        """Whether a symbol or family may vary with the small parameter."""
        if name in _seen:
            return False
        if isinstance(name, Opaque):
            return True
        if name in self.definitions:
            if any(has_big_o(definition.value) for definition in self.definitions[name]):
                return True
            used = (other for d in self.definitions[name] for other in names_of(d))
            if any(self.varies(other, _seen | {name}) for other in used):
                return True
            if isinstance(name, Symbol):
                return False
        if name in self.fixed or (isinstance(name, Head) and name.domain):
            return False
        return not name.sort.is_scalar or name == self.small


@dataclass(frozen=True)
class Application:
    """A named earlier step, used with its symbols replaced. Symbols that no binding names stay as they are.

    A binding's left side is a symbol of the lemma, or a member or map value at distinct symbols, such as A_k or f(u).
    Those symbols are bound in the right side, which is otherwise a term of the applying step's context.
    """

    lemma: str
    bindings: tuple[tuple[Term, Term], ...] = ()


@dataclass(frozen=True)
class Unread:
    cause: str
    place: Place


@dataclass(frozen=True, eq=False)
class Step:
    """One relation of a display, or one claim. Exactly one of `relation` and `unread` is set."""

    place: Place
    context: Context
    lhs: str  # LaTeX, as read
    op: str  # a `Sign`, or the LaTeX of any other relation
    rhs: str
    relation: Relation | None = None
    unread: Unread | None = None
    # Assumed for this step only, at the same values of its indices: premises and trailing conditions.
    conditions: tuple[Relation, ...] = ()
    is_restricted: bool = False  # a condition stands beside it, so its author means that some values meet them all
    is_premise: bool = False  # the lone A of "A implies B": never refuted
    guessed: tuple[Name, ...] = ()  # undeclared names, whose sorts are guesses: never refuted
    # Why the context may be incomplete in some other way, such as a condition in words: never refuted.
    doubt: str = ""
    ambiguity: str = ""  # why it may say something else than was read: neither proved nor refuted
    lays_down: str = ""  # on a definition or an assumption, which is a premise too: the directive that would state it
    # The step in its other cases, or with other sorts for its guessed names. A proof must cover each of them.
    cases: tuple[Step, ...] = ()
    # Where its conditions have several readings: the cases that all of them cover. Any of these can refute it.
    narrowest: tuple[Step, ...] = ()
    # The step again, with an unknown value for each thing in it, or in a hypothesis that bears on it, that has no
    # reading. That version can only be proved.
    opaque: Step | None = None
    opaque_terms: tuple[str, ...] = ()  # on that version: those things, in LaTeX
    chain: int = 0  # consecutive steps with one number form a chain, and share their sides
    name: str = ""  # set on a lemma
    applies: tuple[Application, ...] = ()
    is_aside: bool = False  # it is checked, and no other step rests on it
    title: str = ""  # the author's heading for its statement
    because: str = ""  # the author's sentences, which open its proof

    @property
    def own_relation(self) -> Relation | None:
        """With the very symbols that its context declares. Equal ones of another proof may have other signs."""
        if self.relation is None:
            return None
        own = {name: name.within(self.context) for name in self.context.declared if isinstance(name, Symbol)}
        left, right = (substitute(side, own) for side in self.relation.operands)
        return Relation(left, self.relation.op, right)

    @property
    def alternatives(self) -> list[tuple[Relation, ...]]:
        """The conditions of each case, as the likeliest sorts read them. One case may have none."""
        cases = dict.fromkeys(case.conditions for case in (self, *self.cases) if case.guessed == self.guessed)
        return [()] if () in cases else list(cases)

    def with_doubt(self, doubt: str) -> Step:
        """The step with no case left that could refute it."""
        cases = tuple(case.with_doubt(doubt) for case in self.cases)
        return replace(self, doubt=self.doubt or doubt, cases=cases, narrowest=())

    def in_every_version(self, **changes: Any) -> Step:
        """The step with these fields changed, also in its cases and in its opaque version."""
        cases = tuple(case.in_every_version(**changes) for case in self.cases)
        return replace(self, cases=cases, opaque=self.opaque and self.opaque.in_every_version(**changes), **changes)


def overall_sign(chain: Iterable[Step]) -> str | None:
    """How the ends of a chain are related. None if its relations add up to nothing, as in a ≤ b ≥ c."""
    signs = [step.op for step in chain if step.op != "="]
    if signs == ["!="]:
        return "!="
    candidates = ("=", "<=", "<", ">=", ">", r"\preceq", r"\prec", r"\succeq", r"\succ")
    return next((sign for sign in candidates if set(signs) <= {sign, sign + "=", sign + "eq"}), None)


@dataclass(frozen=True)
class Paragraph:
    """The author's text before the step at `position`. `context` was in force where it was written."""

    position: int
    context: Context
    text: str
    is_after: bool = False  # it follows that step, which is the last of its proof


@dataclass(frozen=True, eq=False)
class Document:
    file: str
    steps: tuple[Step, ...]
    skipped: int = 0
    title: str = ""
    sources: tuple[str, ...] = ()  # every file that was read for it
    headings: tuple[tuple[int, str], ...] = ()  # the position and title of each proof in a derivation
    notes: tuple[str, ...] = ()  # what the reader passed over, such as a macro file that it could not find
    incomplete: bool = False  # a part of it, such as a missing include, was not read: a strict run fails
    reordered: tuple[int, ...] = ()  # `order`, where that may differ from the text's
    paragraphs: tuple[Paragraph, ...] = ()
    imported: frozenset[int] = frozenset()  # the positions of the steps of other proofs, whose lemmas it applies

    @property
    def order(self) -> Sequence[int]:
        """The positions of the steps. Each may rest on those before it here: a theorem's come after its proof's."""
        return self.reordered or range(len(self.steps))
