"""The chains of a document in order, each with its role and with all that the text has said by then."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from proofcheck.read.context.builder import ContextBuilder
from proofcheck.read.context.directives import STEP_DIRECTIVES, apply_directive
from proofcheck.read.events import Directive, Display, Event, Prose
from proofcheck.read.glyphs.glyph import Glyph, every_glyph, spell, texts
from proofcheck.read.glyphs.typeset import glyphs_of
from proofcheck.read.layout.links import Link
from proofcheck.read.prose import roles
from proofcheck.read.prose.assertions import Assertion, after_forall, quantified_in, relations_in
from proofcheck.read.prose.conventions import apply_conventions, primes_transpose
from proofcheck.read.prose.descriptions import properties_in, sorts_by_use, sorts_in
from proofcheck.read.prose.displays import braced_in, conclusion_of, conditions_of, statement_of
from proofcheck.read.prose.scopes import Scopes
from proofcheck.read.prose.sentences import Sentence, block_of, sentences_of
from proofcheck.read.steps.assembly import links_of, synonyms_of
from proofcheck.read.steps.stipulations import is_definition

# As in "Theorem 2 (Stein)." and not as in "Theorem 2 shows".
_OPENS_BLOCK = re.compile(
    r"\s*(Theorem|Lemma|Proposition|Corollary|Claim|Problem|Proof|Solution|SOLUTION)\b(?! \S+ [a-z]+s\b)"
)
_INDICES = [[letter] for letter in "ijknt"]


@dataclass(eq=False)
class Passage:
    """One chain, or as much of it as stands in one display."""

    links: list[Link]
    stated: dict[Link, str]  # the links that are not derived here, each with the words that show this
    laid_down: frozenset[Link]  # those of them that surely follow from nothing
    known: list[Assertion]  # oldest first
    conditions: list[Assertion]
    scope: ContextBuilder  # what the directives say
    sorts: dict[str, str]  # of letters, where the text or their use gives one
    unreadable: str  # why it may say something else than was read


@dataclass(frozen=True)
class Paper:
    file: str
    passages: list[Passage]
    notes: tuple[str, ...]


class PaperReader:
    def __init__(self, events: Sequence[Event], prose: Sequence[Prose]) -> None:
        self.passages: list[Passage] = []
        self._events, self._synonyms = events, synonyms_of(events)
        self._links = links_of(events, self._synonyms)
        pieces = list(sentences_of(events, prose, self._synonyms))
        formulas = [each.glyphs for piece in pieces if isinstance(piece, Sentence) for each in piece.formulas]
        chains = dict.fromkeys(link.chain for links in self._links.values() for link in links)
        formulas += [row for chain in chains for row in (chain.glyphs, *(each.glyphs for each in chain.conditions))]
        self._primes = primes_transpose(formulas)
        for formula in formulas:
            apply_conventions(formula, primes=self._primes)
        words = (glyph.text for formula in formulas for glyph in every_glyph(formula) if glyph.is_word)
        self._operators = {word.removeprefix(r"\mathrm{")[:-1] for word in words}
        self._sorts = sorts_by_use(formulas)
        self._scopes, self._directives = Scopes(), ContextBuilder()
        self._marked = ""  # `given` or `skip`, for the next display
        for piece in pieces:
            if isinstance(piece, Sentence):
                self._sentence(piece)
            elif not isinstance(piece, Prose):
                self._directive(*piece)
            elif piece.kind == "heading":
                self._scopes.heading()
            else:
                (self._scopes.begin if piece.kind == "begin" else self._scopes.end)(block_of(piece.text))

    def _directive(self, number: int, directive: Directive) -> None:
        keyword = directive.keyword
        if keyword == "reset":
            self._directives = ContextBuilder()
        elif keyword in ("given", "skip"):
            self._marked = keyword
        elif keyword == "claim" and directive.reported:
            self.passages += self._passages(self._links.get(number, []), Sentence(), "so", "")
        elif keyword and keyword not in STEP_DIRECTIVES and not directive.undecided:
            self._directives = self._directives.copy()
            glyphs = glyphs_of(directive.tokens, self._synonyms)
            apply_directive(keyword, glyphs, self._directives, Glyph(keyword, directive.token))

    def _sentence(self, sentence: Sentence) -> None:
        if sentence.opens_paragraph:
            self._scopes.paragraph()
        if opening := _OPENS_BLOCK.match(sentence.words):
            self._scopes.begin_informally(block_of(opening[1]))
        if sorts := dict(sorts_in(sentence)):
            self._sorts = self._sorts | sorts
        variables = quantified_in(sentence)
        for number, formula in enumerate(sentence.formulas):
            lead = sentence.before(f"${number}$")
            for each in (
                () if roles.is_unclaimed(lead) else relations_in(formula.glyphs, formula.place, sentence.quoted)
            ):
                self._say(replace(each, variables=variables), lead, is_local=roles.is_local(lead) or _is_value(each))
        for assertion in properties_in(sentence, self._operators):
            self._say(assertion, "let")
        for number in sentence.displays:
            self._display(number, sentence)

    def _display(self, number: int, sentence: Sentence) -> None:
        display = self._events[number]
        assert isinstance(display, Display)
        marked, self._marked = self._marked, ""
        if marked == "skip":
            return
        for assertion in braced_in(display, self._synonyms):
            apply_conventions([*assertion.left, *assertion.right], primes=self._primes)
            self._say(assertion, "let")
        lead = "assume" if marked else re.sub(r"§\d+§", "§", sentence.before(f"§{number}§"))
        undecided = "" if display.partly_undecided else display.undecided
        passages = self._passages(self._links.get(number, []), sentence, lead, undecided)
        self.passages += passages if display.reported and not marked else []

    def _passages(self, links: list[Link], sentence: Sentence, lead: str, undecided: str) -> list[Passage]:
        found = []
        for chain, group in groupby(links, key=lambda link: link.chain):
            run, known = list(group), self._scopes.in_force
            stated = self._stated(run, sentence, lead, known)
            is_formal = self._scopes.kind in ("theorem", "definition") or chain.is_premise
            laid_down = frozenset(link for link in stated if is_formal or is_definition(link))
            known += statement_of(run[0]) if run[0] in stated else ()
            conditions, unreadable = conditions_of(chain), chain.ambiguity or undecided
            found.append(
                Passage(run, stated, laid_down, known, conditions or [], self._directives, self._sorts, unreadable)
            )
            is_claimed = not (chain.is_premise or unreadable or roles.is_denied(lead))
            if is_claimed and conditions is not None and all(map(_keeps_it_general, conditions)):
                variables = quantified_in(sentence).union(*(after_forall(each.glyphs) for each in chain.conditions))
                for assertion in (
                    *(each for link in stated for each in statement_of(link)),
                    *conclusion_of(run, stated),
                ):
                    self._say(replace(assertion, variables=variables), lead)
            for assertion in conditions or ():
                if assertion.is_definition:
                    self._say(assertion, "let")
        return found

    def _stated(self, run: list[Link], sentence: Sentence, lead: str, known: list[Assertion]) -> dict[Link, str]:
        first, words = run[0], sentence.quoted
        if self._scopes.kind in ("theorem", "definition"):
            what = "a theorem" if self._scopes.kind == "theorem" else "a definition or an assumption"
            return dict.fromkeys(run, f"it stands in {what}")
        if first.chain.is_premise:
            return dict.fromkeys(run, "it is a premise")
        stated = {link: "it is written as a definition" for link in run if is_definition(link)}
        if first.opens_chain and not first.chain.is_consequence:
            is_equation = first.relation.text == "="
            is_new = is_equation and roles.is_name(first.left) and spell(first.left) not in {a.subject for a in known}
            is_introduced = roles.lays_down(lead) and (is_equation or not roles.qualifies(lead))
            if is_introduced or (is_new and not roles.derives(lead)) or (roles.is_goal(lead) and len(run) == 1):
                stated.setdefault(first, words or f"it gives {spell(first.left)} its value")
        return stated

    def _say(self, assertion: Assertion, lead: str, *, is_local: bool = False) -> None:
        if assertion.subject and roles.is_name(assertion.left):  # f(x) = x^2 is for every x, and f(x) = c is not
            arguments = {
                spell(each) for each in roles.arguments_of(assertion.left) if len(each) == 1 and each[0].letter
            }
            mentioned = {spell([replace(glyph, superscripts=())]) for glyph in every_glyph(assertion.right)}
            assertion.variables |= arguments if arguments & mentioned else set()
        if self._scopes.kind == "theorem" and not (assertion.is_definition or roles.is_hypothesis(lead)):
            self._scopes.conclude(assertion)
        elif self._scopes.kind == "theorem" or not roles.is_goal(lead):
            self._scopes.assume(assertion, is_local=is_local)


def _is_value(assertion: Assertion) -> bool:
    """Whether it sets a symbol to a number, which is mostly done for one example."""
    return bool(assertion.subject) and len(assertion.left) == 1 and assertion.symbols <= {*texts(assertion.left)}


def _keeps_it_general(condition: Assertion) -> bool:
    """A display under any other condition is not offered to later steps."""
    return condition.is_definition or texts(condition.left) in _INDICES or texts(condition.right) in _INDICES
