"""Displays that define or assume. They claim nothing, and only a directive puts them in force."""

from __future__ import annotations

from collections.abc import Sequence

from proofcheck.claims import nodes as n
from proofcheck.claims.nodes import latex
from proofcheck.claims.statements import Name
from proofcheck.claims.steps import Step
from proofcheck.read.context.builder import ContextBuilder
from proofcheck.read.glyphs.glyph import DEFINES, WORDS
from proofcheck.read.layout.links import Link

_LABELS = frozenset({"def", "Def", "defn", "df", r"\Delta", r"\triangle", r"\vartriangle", r"\bigtriangleup"})


def is_definition(link: Link) -> bool:
    r"""`:=` always defines. `\overset{def}{=}` does where it opens a chain, and further on means "by definition"."""
    relation = link.relation
    if relation.note == DEFINES:
        return True
    label = next(filter(None, (relation.label, relation.subscript, *relation.superscripts)), ())
    text = "".join(glyph.note if glyph.text == WORDS else glyph.text for glyph in label)
    return text.removeprefix(r"\mathrm{").strip("}. ") in _LABELS and [link] == link.chain.links[:1]


def laid_down(steps: Sequence[Step], links: Sequence[Link], scope: ContextBuilder) -> list[Step]:
    """The steps as premises. The scope notes their names, since a later step may rest on them."""
    found = []
    for step, link in zip(steps, links, strict=True):
        relation = (step.opaque if step.unread and step.opaque else step).relation
        if relation is None:
            found.append(step)
            continue
        named = _named(relation)
        is_defined = bool(named) and relation.op == "=" and not step.conditions
        if is_defined and named[0] is relation.rhs:
            directive = f"define {latex(relation.rhs)} = {latex(relation.lhs)}"
        else:
            directive = f"{'define' if is_defined else 'assume'} {latex(relation)}"
        subjects = [side.head if isinstance(side, n.Apply) else side for side in _named(relation, maps=True)]
        names: frozenset[Name] = frozenset(subjects if subjects and is_definition(link) else n.names_in(relation))
        if is_definition(link) or not any(map(is_definition, links)):
            scope.unassumed[names] = f"no directive states line {step.place.line}: add `{directive}`"
        found.append(step.in_every_version(is_premise=True, lays_down=directive, narrowest=()))
    return found


def _named(relation: n.Relation, *, maps: bool = False) -> list[n.Symbol | n.Apply]:
    """The side that is a name, if one is. The left one comes first."""
    sides = [side for side in relation.operands if isinstance(side, n.Symbol | n.Apply)]
    sides = [side for side in sides if not isinstance(getattr(side, "head", None), n.Opaque)]
    return [side for side in sides if maps or not (isinstance(side, n.Apply) and side.arguments)][:1]
