"""How long what the text says stays in force: to the end of a sentence, a paragraph, a proof, or a theorem's proof."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Literal, TypeAlias

from proofcheck.read.glyphs.glyph import spell
from proofcheck.read.prose.assertions import Assertion

Reach: TypeAlias = Literal["sentence", "paragraph", "block"]
_REMEMBERED = 400  # assertions
_RIVALS = [{*pair.split()} for pair in ("< >", r"< \ge", r"\le >", r"\le \ge", "= <", "= >", r"= \ne")]
_CASE_LENGTH = 14  # assertions that can follow from one supposition


@dataclass(eq=False)
class _Scope:
    kind: str
    is_informal: bool = False  # a word such as "Proof" opened it, and no environment
    is_open: bool = True
    has_display: bool = False
    is_sketch: bool = False
    corollaries: list[_Scope] = field(default_factory=list)  # that follow a theorem
    set_aside: list[Assertion] = field(default_factory=list)  # what a theorem's proof may not use
    conclusions: list[Assertion] = field(default_factory=list)
    theorem: _Scope | None = None  # that a proof proves, or that waits for its proof in this scope


class Scopes:
    def __init__(self) -> None:
        self._open = [_Scope("document")]
        self._brief = {"sentence": _Scope("sentence"), "paragraph": _Scope("paragraph")}
        self._said: list[tuple[Assertion, _Scope]] = []
        self._supposition: int | None = None  # where the latest one stands in `_said`
        self._withheld: set[Assertion] = set()
        self._labelled: dict[str, _Scope] = {}  # theorems
        self._of_section = ""  # the label of the theorem that this section proves

    @property
    def kind(self) -> str:
        return self._open[-1].kind

    @property
    def in_force(self) -> list[Assertion]:
        withheld = self._withheld.union(*(theorem.set_aside for theorem in self._theorems))
        return [each for each, scope in self._said if scope.is_open and each not in withheld][-_REMEMBERED:]

    @property
    def of_one_part(self) -> list[Assertion]:
        """The hypotheses that hold in some part of the proof in hand, and not in all of it."""
        aside = {each for theorem in self._theorems for each in theorem.set_aside}
        return [each for each, scope in self._said if each in aside and scope.kind == "theorem"] if aside else []

    @property
    def _theorems(self) -> list[_Scope]:
        """Those whose hypotheses are in force, and whose claims are not yet."""
        return [scope.theorem for scope in self._open if scope.theorem]

    def label(self, label: str) -> None:
        if self.kind == "theorem" and label:
            self._labelled[label] = self._open[-1]

    def corollary(self) -> None:
        """The block that has just begun is one."""
        for theorem in self._labelled.values():
            theorem.corollaries.append(self._open[-1])

    def end_informal_proof(self) -> None:
        if self.kind == "proof" and self._open[-1].is_informal:
            self._close()

    def prove(self, label: str | None) -> None:
        """What follows proves this theorem, wherever it stands, and has its hypotheses. None stands for several."""
        scope, theorem = self._open[-1], self._labelled.get(label or "")
        if scope.theorem is theorem or (label and not theorem and scope.theorem not in self._labelled.values()):
            return
        _end_theorem(scope)
        if theorem is not None and theorem not in self._open:
            scope.theorem, theorem.is_open = theorem, True
            self._said.sort(key=lambda pair: pair[1] is theorem)
            theorem.set_aside = [*self._unusable_for(theorem)]

    def is_being_proved(self, claim: Assertion) -> bool:
        theorems = (
            self._labelled.get(self._of_section),
            *(each.theorem for each in self._open if each.kind == "proof"),
        )
        return not claim.is_definition and any(claim in theorem.conclusions for theorem in theorems if theorem)

    def sketch(self) -> None:
        self._open[-1].is_sketch = True

    @property
    def has_conclusion(self) -> bool:
        return any(not each.is_definition for each in self._open[-1].conclusions)

    def withhold(self, assertions: Iterable[Assertion]) -> None:
        """To the end of the paragraph, which argues for them."""
        self._withheld.update(assertions)

    def withdraw(self, premises: list[Assertion]) -> None:
        ended, closed = {*self._resting_on(premises)}, _Scope("case", is_open=False)
        self._said = [(each, closed if each in ended else scope) for each, scope in self._said]

    def withhold_rivals(self, case: Assertion) -> None:
        """What the text has assumed does not hold in a case that denies it."""
        if self.kind != "theorem" and (rivals := [each for each in self.in_force if _are_rivals(each, case)]):
            self.withhold(self._resting_on(rivals))

    def _resting_on(self, premises: list[Assertion]) -> Iterator[Assertion]:
        """These, and what was derived about their symbols since."""
        symbols: set[str] = set()
        for each, _ in self._said:
            symbols |= each.symbols if each in premises else set()
            if each in premises or (each.is_derived and not symbols.isdisjoint(each.symbols)):
                yield each

    def was_assumed(self, assertion: Assertion) -> bool:
        """Now or earlier. What a theorem claims was not, until its proof has ended."""
        return any(assertion.place is each.place and assertion.left is each.left for each, _ in self._said)

    def assume(self, assertion: Assertion, reach: Reach) -> None:
        is_brief = reach != "block" and self.kind not in ("theorem", "definition")
        self._said.append((assertion, self._brief[reach] if is_brief else self._open[-1]))
        if self.kind == "theorem" and assertion.is_definition:
            self.conclude(assertion)  # its claims outlast it, and so do the names in them

    def conclude(self, assertion: Assertion) -> None:
        """What a theorem claims is in force only after its proof, so that no proof rests on it."""
        self._open[-1].conclusions.append(assertion)

    def suppose(self) -> None:
        """What is said from here on may be taken back."""
        self._supposition = len(self._said) if self.kind not in ("theorem", "definition") else None

    def take_back(self) -> None:
        """The latest supposition, and all that was said under it."""
        if self._supposition is not None and len(self._said) - self._supposition <= _CASE_LENGTH:
            closed = _Scope("case", is_open=False)
            self._said[self._supposition :] = [(each, closed) for each, _ in self._said[self._supposition :]]
        self._supposition = None

    def end_case(self) -> None:
        """All that was said for this paragraph alone."""
        self._end_brief("paragraph")

    def display(self) -> None:
        for scope in self._open:
            scope.has_display = True

    def begin(self, kind: str) -> None:
        self._leave_informal()
        outer = self._open[-1]
        if kind == "theorem":
            _end_theorem(outer)
        self._open.append(_Scope(kind))
        if kind == "proof":
            self._open[-1].theorem, outer.theorem = outer.theorem, None
            if self._of_section and self._open[-1].theorem is None:
                self.prove(self._of_section)

    def begin_informally(self, kind: str) -> None:
        if not any(scope.kind in ("theorem", "proof") and not scope.is_informal for scope in self._open):
            self.begin(kind)
            self._open[-1].is_informal = True

    def end(self, kind: str) -> None:
        self._leave_informal()
        if self.kind == kind:
            self._close()

    def heading(self, proves: str) -> None:
        """`proves` is the label in a title such as "Proof of Theorem 2", or else empty."""
        self._leave_informal()
        _end_theorem(self._open[-1])
        self._of_section = proves
        if proves:
            self.prove(proves)

    def paragraph(self) -> None:
        self._end_brief("paragraph")
        if self._open[-1].is_informal and self._open[-1].conclusions:
            self._close()

    def end_sentence(self, *, has_claimed: bool) -> None:
        """A theorem with no environment ends with the first sentence that claims something."""
        self._end_brief("sentence")
        if has_claimed and self._open[-1].is_informal and self.kind == "theorem":
            self._close()

    def _end_brief(self, reach: str) -> None:
        self._brief[reach].is_open, self._brief[reach] = False, _Scope(reach)
        if reach == "paragraph":
            self._withheld.clear()

    def _leave_informal(self) -> None:
        self._end_brief("paragraph")
        self._supposition = None
        while self._open[-1].is_informal:
            self._close()

    def _close(self) -> None:
        scope = self._open.pop()
        if scope.kind == "theorem":
            self._open[-1].theorem = scope  # its hypotheses last through its proof
            scope.set_aside = [*self._unusable_for(scope)]
            return
        scope.is_open = scope.kind == "definition"
        # A proof with no display may only say that the real one comes later.
        if scope.kind == "proof" and scope.theorem and scope.has_display and not scope.is_sketch:
            guards = tuple(each for each, own in self._said if own is scope.theorem and not _names_a_value(each))
            self._said += [
                (each if each.is_definition else replace(each, guards=guards), self._open[-1])
                for each in scope.theorem.conclusions
            ]
        _end_theorem(scope)

    def _unusable_for(self, theorem: _Scope) -> Iterator[Assertion]:
        """Its claims, where the text has announced them or a converse assumes them, and the premises of rival cases."""
        claims = {each.spelled for each in theorem.conclusions if each.relation and not _sets_a_parameter(each)}
        claims |= {
            each.spelled for later in theorem.corollaries for each in later.conclusions if not each.is_definition
        }
        said = [(each, scope) for each, scope in self._said if scope.is_open and scope.kind != "definition"]
        yield from (each for each, _ in said if each.spelled in claims)
        own = [each for each, scope in said if scope is theorem]
        yield from (each for each in own if any(_are_rivals(each, other) for other in own))


def _sets_a_parameter(assertion: Assertion) -> bool:
    """As the end of "then ..., with $h = 1/L$" does, which stands among the claims."""
    is_value = bool(assertion.subject) and len(assertion.left) == 1
    return assertion.is_definition or is_value or len(assertion.symbols) < 2


def _are_rivals(first: Assertion, second: Assertion) -> bool:
    """As b > 0 and b ≤ 0 are."""
    signs = {each.relation.text for each in (first, second) if each.relation}
    return signs in _RIVALS and (spell(first.left), spell(first.right)) == (spell(second.left), spell(second.right))


def _names_a_value(assertion: Assertion) -> bool:
    return assertion.is_definition or (bool(assertion.subject) and len(assertion.symbols) > 2)


def _end_theorem(scope: _Scope) -> None:
    if scope.theorem:
        scope.theorem.is_open, scope.theorem = False, None
