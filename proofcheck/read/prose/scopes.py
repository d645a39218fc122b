"""How long what the text says stays in force: to the end of a paragraph, a proof, or a theorem and its proof."""

from __future__ import annotations

from dataclasses import dataclass, field

from proofcheck.read.prose.assertions import Assertion

_REMEMBERED = 150  # assertions


@dataclass(eq=False)
class _Scope:
    kind: str
    is_informal: bool = False  # a word such as "Proof" opened it, and no environment
    is_open: bool = True
    conclusions: list[Assertion] = field(default_factory=list)
    theorem: _Scope | None = None  # that a proof proves, or that waits for its proof in this scope


class Scopes:
    def __init__(self) -> None:
        self._open = [_Scope("document")]
        self._paragraph = _Scope("paragraph")
        self._said: list[tuple[Assertion, _Scope]] = []

    @property
    def kind(self) -> str:
        return self._open[-1].kind

    @property
    def in_force(self) -> list[Assertion]:
        return [assertion for assertion, scope in self._said[-_REMEMBERED:] if scope.is_open]

    def was_assumed(self, assertion: Assertion) -> bool:
        """Now or earlier. What a theorem claims was not, until its proof has ended."""
        return any(assertion is each for each, _ in self._said)

    def assume(self, assertion: Assertion, *, is_local: bool) -> None:
        is_brief = is_local and self.kind not in ("theorem", "definition")
        self._said.append((assertion, self._paragraph if is_brief else self._open[-1]))
        if self.kind == "theorem" and assertion.is_definition:
            self.conclude(assertion)  # its claims outlast it, and so do the names in them

    def conclude(self, assertion: Assertion) -> None:
        """What a theorem claims is in force only after its proof, so that no proof rests on it."""
        self._open[-1].conclusions.append(assertion)

    def begin(self, kind: str) -> None:
        self._leave_informal()
        outer = self._open[-1]
        if kind == "theorem":
            _end_theorem(outer)
        self._open.append(_Scope(kind))
        if kind == "proof":
            self._open[-1].theorem, outer.theorem = outer.theorem, None

    def begin_informally(self, kind: str) -> None:
        if not any(scope.kind in ("theorem", "proof") and not scope.is_informal for scope in self._open):
            self.begin(kind)
            self._open[-1].is_informal = True

    def end(self, kind: str) -> None:
        self._leave_informal()
        if self.kind == kind:
            self._close()

    def heading(self) -> None:
        self._leave_informal()
        _end_theorem(self._open[-1])

    def paragraph(self) -> None:
        self._end_paragraph()
        if self._open[-1].is_informal and self._open[-1].conclusions:
            self._close()

    def _end_paragraph(self) -> None:
        self._paragraph.is_open, self._paragraph = False, _Scope("paragraph")

    def _leave_informal(self) -> None:
        self._end_paragraph()
        while self._open[-1].is_informal:
            self._close()

    def _close(self) -> None:
        scope = self._open.pop()
        if scope.kind == "theorem":
            self._open[-1].theorem = scope  # its hypotheses last through its proof
            return
        scope.is_open = scope.kind == "definition"
        if scope.kind == "proof" and scope.theorem:
            self._said += [(each, self._open[-1]) for each in scope.theorem.conclusions]
        _end_theorem(scope)


def _end_theorem(scope: _Scope) -> None:
    if scope.theorem:
        scope.theorem.is_open, scope.theorem = False, None
