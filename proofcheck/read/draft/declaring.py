"""The declarations of a draft: the usual sort of each name, and then those that some displays have instead."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress

from proofcheck.claims import nodes as n
from proofcheck.claims.steps import Document
from proofcheck.errors import ProofcheckError
from proofcheck.read import vocabulary as v
from proofcheck.read.context.starter import Families, declarations
from proofcheck.read.draft.hypotheses import Assumed
from proofcheck.read.draft.lines import Line, line_of
from proofcheck.read.draft.sorts import Formula, Named, Sorts, formula_of
from proofcheck.read.draft.wording import Shape
from proofcheck.read.glyphs.glyph import Glyph, Glyphs
from proofcheck.read.prose.passages import Passage
from proofcheck.read.prose.relevance import bearing_on
from proofcheck.read.prose.together import read_together

_RUNNING = v.words(r"i j k l t s \ell")
_LINKS_TOGETHER = 8


class Declarations:
    def __init__(
        self, document: Document, passages: Sequence[Passage], assumed: Sequence[Assumed], shapes: Sequence[Shape]
    ) -> None:
        self.sorts = Sorts(_formulas(passages, assumed), shapes, _names_read(passages))
        families = Families(document, list(self.sorts.first_uses), self.sorts.dimensions)
        families.indices = {
            name.name: None for name in self.sorts.first_uses if n.is_whole(name) and name.name in _RUNNING
        }
        self.spelled = {name: families.spelled(name) for name in self.sorts.first_uses}
        indices = list(families.indices)
        groups: dict[tuple[tuple[int, ...], str], dict[Named, str]] = defaultdict(dict)
        for name, place in self.sorts.first_uses.items():
            if not (n.is_whole(name) and name.name in indices):
                shape = self.sorts.shapes.get(name)
                origin = line_of(shape.place if shape else place, document.file)
                displays = () if self.sorts.usual[name.name] == name else tuple(self.sorts.displays_with(name))
                groups[displays, origin if shape else f"from the use on {origin}"][name] = self.spelled[name]
        self.maps: dict[Line, Named] = {}
        lines = [Line(f"index {', '.join(indices)}", "from their use")] if indices else []
        for (displays, origin), spellings in groups.items():
            values = {name: spelling for name, spelling in spellings.items() if not getattr(name, "domain", ())}
            lines += [Line(directive, origin, list(displays) or None) for directive in declarations(values)]
            for name in (name for name in spellings if name not in values):
                lines.append(Line(declarations({name: spellings[name]})[0], origin, list(displays) or None))
                self.maps[lines[-1]] = name
        # A whole number is declared before the names that have it in a script.
        self.lines = sorted(
            lines, key=lambda line: (bool(line.displays), not line.directive.startswith(("index", "integer")))
        )


def _formulas(passages: Sequence[Passage], assumed: Sequence[Assumed]) -> list[Formula]:
    found = []
    sides: dict[int, list[Glyphs]] = defaultdict(list)
    for passage in passages:
        display, own = passage.links[0].display, [side for link in passage.links for side in (link.left, link.right)]
        relations: list[tuple[Glyphs, Glyph, Glyphs]] = [
            (link.left, link.relation, link.right) for link in passage.links
        ]
        relations += [(each.left, each.relation, each.right) for each in passage.conditions if each.relation]
        found += [formula_of(*each, own, display) for each in relations]
        sides[display] += own
    for each in assumed:
        said = each.assertion
        if each.displays and not said.links and said.right:
            token = said.right[0].token
            constant = said.right, Glyph(r"\ge", token), [Glyph("0", token)]
            left, sign, right = (said.left, said.relation, said.right) if said.relation else constant
            found.append(formula_of(left, sign, right, [left, right, *sides[each.displays[0]]], each.displays[0]))
    return [formula for formula in found if formula]


def _names_read(passages: Sequence[Passage]) -> list[Named]:
    """The sorts that `review` gives the names, once for each chain."""
    found: list[Named] = []
    for passage in passages:
        links = passage.links[:_LINKS_TOGETHER]
        with suppress(ProofcheckError, RecursionError):
            reading = read_together(passage, links, bearing_on(links, passage.known))
            relations = [step.relation for step in (reading.steps if reading else ()) if step.relation is not None]
            names = dict.fromkeys(name for relation in relations for name in n.names_in(relation))
            found += [name for name in names if isinstance(name, n.Symbol | n.Head)]
    return found
