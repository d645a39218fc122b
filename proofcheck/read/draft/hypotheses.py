"""Which of the text's assertions a draft may assume, for which displays, and as what directive."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Container, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from itertools import permutations, product, takewhile

from proofcheck.claims import nodes as n
from proofcheck.claims.statements import Statement
from proofcheck.read.context.declarations import is_name
from proofcheck.read.context.starter import shape_of
from proofcheck.read.draft.wording import Lead, Wording, says_every
from proofcheck.read.glyphs.glyph import Glyph, Glyphs, every_glyph, is_bracketed, spell, split, texts
from proofcheck.read.grammar.names import is_mark
from proofcheck.read.prose.assertions import Assertion
from proofcheck.read.prose.passages import Passage


@dataclass(eq=False)
class Assumed:
    assertion: Assertion
    displays: list[int] = field(default_factory=list)  # where it is in force


def assumed_in(passages: Sequence[Passage], wording: Wording) -> list[Assumed]:
    """What the text lays down. What it claims or derives is for `check` to prove, and is never assumed."""
    found: dict[tuple[object, ...], Assumed] = {}
    ended: set[Assumed] = set()
    for before, passage in zip([*passages[:1], *passages], passages, strict=False):
        display, recent = passage.links[0].display, {*before.links, *passage.links}
        in_force = []
        for assertion in (each for each in passage.known if _is_laid_down(each, wording)):
            # The reading makes a display's assertion once for the rest of its chain, and once for later ones.
            key = (assertion.place, spell(assertion.left), assertion.property_name, spell(assertion.right))
            if key not in found and assertion.links and recent.isdisjoint(assertion.links):
                continue  # the reading held it back until after a proof, so it is what that proof proves
            if key not in found:
                ended |= _outdated_by(assertion, found.values()) if _defines(assertion) else set()
                ended |= {each for each in found.values() if _is_next_case(assertion, each.assertion, wording)}
            in_force.append(found.setdefault(key, Assumed(assertion)))
            found[key].assertion = assertion if assertion.variables else found[key].assertion
        for entry in in_force:
            if entry not in ended and display not in entry.displays and _reaches(entry.assertion, display, wording):
                entry.displays.append(display)
    assumed = list(found.values())
    definitions = [each for each in assumed if each.displays and _defines(each.assertion)]
    heads = Counter(_head_of(each.assertion.left) for each in definitions)
    displays = list(dict.fromkeys(passage.links[0].display for passage in passages))
    for each in definitions:
        # A constant that a lemma names with := is used by later ones too.
        lead = _lead_of(each.assertion, wording) or wording.around(each.assertion.place)
        if each.assertion.is_definition and heads[_head_of(each.assertion.left)] == 1 and lead.in_theorem:
            each.displays = [display for display in displays if display >= each.displays[0]]
        # "Let x be in R^n" starts afresh with x.
        again = (shape.position for shape in wording.shapes if spell(shape.name) == each.assertion.subject)
        end = next((position for position in again if position > each.displays[0] + 1), None)
        each.displays = [display for display in each.displays if end is None or display < end]
    return _with_other_parameters(assumed, heads)


def _with_other_parameters(assumed: list[Assumed], defined: Container[str]) -> list[Assumed]:
    r"""With \theta = (W, b) and \theta' = (W', b'), the definition of f_\theta is that of f_{\theta'} too."""
    tuples = {each: parts for each in assumed if each.displays and (parts := _parameters_in(each.assertion))}
    found = [each for each in assumed if each not in tuples]
    for definition, (own, other) in product(list(found), permutations(tuples, 2)):
        said = definition.assertion
        if not _defines(said) or spell(said.left[0].subscript or ()) != own.assertion.subject:
            continue
        left = [replace(said.left[0], subscript=other.assertion.left), *said.left[1:]]
        if len(tuples[own]) == len(tuples[other]) and _head_of(left) not in defined:
            swaps = {spell([old]): new for old, new in zip(tuples[own], tuples[other], strict=True)}
            variant = replace(said, left=left, right=_swapped(said.right, swaps), place=other.assertion.place, links=())
            found.append(
                Assumed(variant, [display for display in definition.displays if display >= min(other.displays)])
            )
    return found


def _parameters_in(assertion: Assertion) -> list[Glyph]:
    right = assertion.right
    parts = split(right[1:-1], ",") if assertion.subject and is_bracketed(right) else []
    is_tuple = len(parts) > 1 and all(len(part) == 1 and part[0].letter for part in parts)
    return [part[0] for part in parts] if is_tuple else []


def _swapped(glyphs: Glyphs, swaps: Mapping[str, Glyph]) -> list[Glyph]:
    found = []
    for glyph in glyphs:
        marks = tuple(takewhile(is_mark, glyph.superscripts))
        new = swaps.get(spell([replace(glyph, superscripts=marks)]))
        powers = tuple(_swapped(script, swaps) for script in glyph.superscripts[len(marks) :])
        arguments = tuple(_swapped(argument, swaps) for argument in glyph.arguments)
        base = new or replace(glyph, superscripts=marks, arguments=arguments)
        found.append(replace(base, superscripts=(*base.superscripts, *powers)))
    return found


def _reaches(assertion: Assertion, display: int, wording: Wording) -> bool:
    """No display rests on itself, but for a definition. The case "if n = 1" ends with its sentence."""
    if any(link.display == display for link in assertion.links):
        return _defines(assertion)
    lead = _lead_of(assertion, wording)
    is_case = lead and lead.is_case and assertion.subject and not (lead.in_theorem or lead.in_assumption)
    return not (lead and is_case) or display not in wording.leads or wording.leads[display].sentence == lead.sentence


def _is_next_case(new: Assertion, old: Assertion, wording: Wording) -> bool:
    """As "If a < 0" is, in the sentence after "If a > 0"."""
    first, second = _lead_of(old, wording), _lead_of(new, wording)
    if first is None or second is None or first.in_theorem or first.in_assumption or old.links:
        return False
    return first.is_case and second.is_case and first.sentence != second.sentence and bool(old.symbols & new.symbols)


def _lead_of(assertion: Assertion, wording: Wording) -> Lead | None:
    """None for what is said inside a display, under a brace or in a condition."""
    return wording.leads.get(assertion.links[0].display if assertion.links else assertion.place)


def _is_laid_down(assertion: Assertion, wording: Wording) -> bool:
    lead = _lead_of(assertion, wording)
    if assertion.is_derived or [r"\dots"] in (texts(assertion.left), texts(assertion.right)):
        return False
    if assertion.is_definition or lead is None:
        return _defines(assertion)
    if _is_assignment(assertion) or (lead.ends_theorem and not _defines(assertion)):
        return False
    if not _defines(assertion) and any(len(link.chain.links) > 2 for link in assertion.links):
        return False  # a derivation goes on from it
    if lead.cue in ("assumes", "claims") or lead.in_theorem:
        return lead.cue == "assumes"
    is_adjective = assertion.relation is None or assertion.relation.token is assertion.left[0].token
    return (is_adjective and not lead.cue) or (bool(assertion.links) and _defines(assertion))


def _defines(assertion: Assertion) -> bool:
    """Whether it gives a value to a name, or to a map at its variables."""
    left = assertion.left
    bracket = texts(left).index("(") if "(" in texts(left) else len(left)
    arguments = left[bracket:]
    is_general = not arguments or (is_bracketed(arguments) and any(glyph.letter for glyph in arguments))
    is_one_name = bracket == 1 or (bracket == 2 and left[0].text in (r"\nabla", r"\Delta", r"\delta"))
    return (
        bool(assertion.subject)
        and is_one_name
        and is_name(left[:bracket])
        and is_general
        and not _is_implicit(assertion)
    )


def _is_implicit(assertion: Assertion) -> bool:
    return assertion.subject in {spell([glyph]) for glyph in assertion.right}


def _is_assignment(assertion: Assertion) -> bool:
    """Whether it is like x = x - g, and not like the fixed points x = T(x) and x^* = A x^* + b."""
    is_starred = bool(re.search(r"\*|\\star|\\ast", assertion.subject))
    is_value_of_map = len(assertion.right) == 4 and is_bracketed(assertion.right[1:])
    return _is_implicit(assertion) and not (is_starred or is_value_of_map)


def _outdated_by(definition: Assertion, earlier: Iterable[Assumed]) -> set[Assumed]:
    """A name that is given a second meaning loses all that was said of the first."""
    name = _head_of(definition.left)
    about = [each for each in earlier if name in _heads_in(each.assertion)]
    is_second = any(_defines(each.assertion) and _head_of(each.assertion.left) == name for each in about)
    return set(about) if is_second else set()


def _head_of(left: Glyphs) -> str:
    return spell(left[: texts(left).index("(")] if "(" in texts(left) else left)


def _heads_in(assertion: Assertion) -> set[str]:
    glyphs = list(every_glyph([*assertion.left, *assertion.right]))
    spelled = {spell([each]) for glyph in glyphs for each in (glyph, replace(glyph, superscripts=()))}
    return spelled | {_head_of(assertion.left)}


def directive_for(assertion: Assertion, variables: Sequence[n.Symbol]) -> str:
    left, right = spell(assertion.left), spell(assertion.right)
    if assertion.relation is None:
        constant = f": {right}" if assertion.property_name in ("lipschitz", "smooth", "strongly convex") else ""
        norm = f" in {assertion.norm}" if assertion.norm and assertion.property_name == "lipschitz" else ""
        return f"{assertion.property_name} {left}{constant}{norm}"
    relation = f"{left} {assertion.relation.text} {right}"
    if variables:
        groups = (f"{word} {each.name} {space}".strip() for each in variables for word, space in [shape_of(each.sort)])
        return f"assume forall {'; '.join(groups)}: {relation}"
    return f"define {relation}" if _defines(assertion) and "(" not in texts(assertion.left) else f"assume {relation}"


def overreach(assertion: Assertion, statement: Statement, wording: Wording, shifted: Set[str]) -> str:
    """Why the directive would say more than the text, if it would. A hypothesis holds for every value of its index.

    `shifted` are the families that the document has at an index such as k + 1.
    """
    relation = getattr(statement, "relation", statement)
    if not isinstance(relation, n.Relation) or not (indices := _indices(relation)):
        return ""
    if indices - {index for part in n.walk(relation) if isinstance(part, n.Apply) for index in _indices(part)}:
        return "it speaks of one value of an index"
    if _defines(assertion) and not _indices(relation.rhs) <= _indices(relation.lhs):
        return "it speaks of one value of an index"
    lead = _lead_of(assertion, wording) or Lead()
    beside = [spell(each.glyphs) for link in assertion.links for each in link.chain.conditions]
    is_general = lead.in_assumption or says_every(" ".join([lead.words, assertion.words, *beside]))
    is_recurrent = any(name.name in shifted for name in n.names_in(relation))
    return "" if is_general or _defines(assertion) or not is_recurrent else "it may be a hypothesis of induction"


def _indices(node: n.Term | n.Relation) -> set[n.Symbol]:
    return {name for name in n.names_in(node) if isinstance(name, n.Symbol) and name.role == "index"}
