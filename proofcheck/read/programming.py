"""The little TeX programming that macros for notation use: tests on an argument, and names put together."""

from __future__ import annotations

from collections.abc import Sequence

from proofcheck.read.source import Token
from proofcheck.read.tokens import Stream, text_of

NO_VALUE = r"\NoValue"  # what xparse passes for an optional argument that was left out
_EMPTY_TESTS = {r"\ifblank", r"\ifstrempty", r"\ifempty", r"\isempty"}
_XPARSE_TESTS = {
    rf"\If{question}{branches}": (answer, holds, branches)
    for question, answer, holds in (("Boolean", "*", True), ("NoValue", NO_VALUE, True), ("Value", NO_VALUE, False))
    for branches in ("TF", "T", "F")
}
BRACED_TESTS = {r"\ifblank", r"\ifstrempty", r"\ifstrequal", r"\ifthenelse", *_XPARSE_TESTS}


def chosen_branch(test: str, stream: Stream) -> list[Token] | None:
    """Consume a test whose branches are arguments. None if it cannot be decided."""
    subject = stream.argument() or []
    branches = "TF"
    if test in _XPARSE_TESTS:
        answer, if_equal, branches = _XPARSE_TESTS[test]
        holds: bool | None = ([token.text for token in subject] == [answer]) == if_equal
    elif test == r"\ifthenelse":
        holds = _condition(Stream.of(subject))
    else:
        holds = _are_equal(subject, stream.argument() or []) if test == r"\ifstrequal" else not subject
    taken = {branch: stream.argument() or [] for branch in branches}
    return None if holds is None else taken.get("T" if holds else "F", [])


def _condition(stream: Stream) -> bool | None:
    question, subject = stream.word(), stream.argument() or []
    holds = _are_equal(subject, stream.argument() or []) if question == r"\equal" else None
    holds = not subject if question in _EMPTY_TESTS else holds
    return None if stream.peek() else holds


def _are_equal(first: Sequence[Token], second: Sequence[Token]) -> bool | None:
    """A macro may still expand to the other side, though hardly to nothing."""
    if text_of(first).strip() == text_of(second).strip():
        return True
    return None if first and second and any(token.is_command for token in (*first, *second)) else False


def with_names_joined(body: Sequence[Token]) -> list[Token]:
    r"""Read `\expandafter\def\csname vx\endcsname` as `\def\vx`, once the arguments are in place."""
    joined: list[Token] = []
    opened: int | None = None
    for token in body:
        if token.text == r"\csname":
            opened = len(joined)
        elif token.text == r"\endcsname" and opened is not None:
            letters = "".join(part.text for part in joined[opened + 1 :])
            if letters.isalpha():
                joined[opened:] = [token.respelled("\\" + letters)]
                if opened > 1 and joined[opened - 2].text == r"\expandafter":
                    del joined[opened - 2]
                opened = None
                continue
        joined.append(token)
    return joined


def only_joins_names(body: Sequence[Token]) -> bool:
    r"""Whether each \expandafter in a macro is of the kind that `with_names_joined` reads."""
    texts = [token.text for token in body]
    return all(texts[i + 2 : i + 3] == [r"\csname"] for i, text in enumerate(texts) if text == r"\expandafter")


def loop_body(name: str, body: Sequence[Token]) -> tuple[Token, ...] | None:
    r"""What `\def\each#1{\ifx\each#1\else BODY\expandafter\each\fi}` does to each token before the next \each."""
    texts = [token.text for token in body]
    opens = texts[:5] in ([r"\ifx", name, "#", "1", r"\else"], [r"\ifx", "#", "1", name, r"\else"])
    return tuple(body[5:-3]) if opens and texts[-3:] == [r"\expandafter", name, r"\fi"] else None
