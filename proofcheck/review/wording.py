"""Statements and edits as text, in the author's own macros."""

from __future__ import annotations

import re
from collections.abc import Mapping

from proofcheck.claims import nodes as n
from proofcheck.claims.averages import UNNAMED_COUNT
from proofcheck.claims.statements import ON_RANDOM_QUANTITIES, Definition, Forall, Property, Statement


def read_as(statement: Statement) -> str:
    if isinstance(statement, Definition):
        return f"{statement.target} = {statement.value}"
    if isinstance(statement, Forall):
        return f"forall {', '.join(map(str, statement.variables))}: {statement.relation}"
    if isinstance(statement, Property) and statement.name in ON_RANDOM_QUANTITIES:
        separator = ": " if statement.name == "measurable" else ", "
        return f"{statement.name.removesuffix(' family')} {separator.join(map(str, statement.terms))}"
    if isinstance(statement, Property):
        subject = statement.terms[0]
        has_constant = statement.name in ("lipschitz", "smooth", "strongly convex")
        name = subject.member if isinstance(subject, n.Apply) and statement.variables else subject
        if statement.name == "convex" and (negated := re.fullmatch(r"\(-(.+)\)", str(name))):
            return f"concave {negated[1]}"
        return f"{statement.name} {name}" + (f": {statement.terms[-1]}" if has_constant else "")
    return str(statement)


def without_unnamed_limits(text: str) -> str:
    """The reader gives a last index to a sum that has none. Its author would not know it."""
    last = rf"\\mathrm\{{{UNNAMED_COUNT}[a-z]\}}"
    text = re.sub(
        rf"_\{{(\S+) = 1\}}\^\{{{last}\}}|_\{{1 \\le (\S+) \\le {last}\}}",
        lambda each: f"_{{{each[1] or each[2]}}}",
        text,
    )
    return re.sub(last, r"\\text{(the number of terms)}", text)


def with_macros(text: str, macros: Mapping[str, str]) -> str:
    """`macros` has the macro that the author typed for each symbol."""
    # A symbol is one command, with its braces. One that is a plain letter is left as it is.
    symbol = r"(?:\\[A-Za-z]+\{)+\\?[A-Za-z]+\}+|\\[A-Za-z]+"
    return re.sub(symbol, lambda found: _as_typed(found[0], macros), text)


def _as_typed(spelled: str, macros: Mapping[str, str]) -> str:
    """Closing braces after a symbol may belong to a script or a fraction around it."""
    extra = spelled.count("}") - spelled.count("{")
    if extra > 0:
        return _as_typed(spelled[:-extra], macros) + "}" * extra
    if spelled in macros or "{" not in spelled:
        return macros.get(spelled, spelled)
    outer, _, inner = spelled.partition("{")
    return f"{outer}{{{_as_typed(inner, macros)}"
