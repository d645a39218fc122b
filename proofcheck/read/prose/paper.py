"""The chains of a document in order, each with its role and with all that the text has said by then."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import groupby, product

from proofcheck.read import vocabulary as v
from proofcheck.read.context.builder import ContextBuilder
from proofcheck.read.context.directives import STEP_DIRECTIVES, apply_directive
from proofcheck.read.events import Directive, Display, Event, Prose
from proofcheck.read.glyphs.glyph import Glyph, every_glyph, spell, texts
from proofcheck.read.glyphs.typeset import glyphs_of
from proofcheck.read.layout.links import Chain, Link
from proofcheck.read.prose import roles
from proofcheck.read.prose.assertions import Assertion, after_forall, quantified_in, relations_in
from proofcheck.read.prose.citations import Citations, for_step, labels_in, split_labels
from proofcheck.read.prose.conventions import apply_conventions, primes_transpose, stars_transpose
from proofcheck.read.prose.descriptions import properties_in, ranges_in, sorts_by_use, sorts_in
from proofcheck.read.prose.displays import braced_in, conclusion_of, conditions_of, statement_of
from proofcheck.read.prose.scopes import Scopes
from proofcheck.read.prose.sentences import Sentence, block_of, sentences_of
from proofcheck.read.steps.assembly import links_of, synonyms_of
from proofcheck.read.steps.stipulations import is_definition

# As in "Theorem 2 (Stein)." and not as in "Theorem 2 shows".
_OPENS_BLOCK = re.compile(
    r"\s*(Theorem|Lemma|Proposition|Corollary|Claim|Problem|Proof|Solution|SOLUTION)\b(?! \S+ [a-z]+s\b)"
)
_IMAGINARY = re.compile(r"\\pi [ij]\b(?! /)|\b[ij] \\(pi|omega|theta)\b|^[ij]\^2 = - 1|\\sqrt\{- 1\}|e\^\{(- )?i ")
_MAX_REASONS = 4
_RECENT = 30  # assertions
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
    reasons: list[Assertion] = field(default_factory=list)  # relations beside it, or in the sentence after it
    brackets_pair: bool = False  # in its display as a whole, though one may close in another side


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
        self._conventions = partial(
            apply_conventions, primes=primes_transpose(formulas), stars=stars_transpose(formulas)
        )
        for formula in formulas:
            self._conventions(formula)
        words = (glyph.text for formula in formulas for glyph in every_glyph(formula) if glyph.is_word)
        self._operators = {word.removeprefix(r"\mathrm{")[:-1] for word in words}
        self._sorts = sorts_by_use(formulas)
        self._scopes, self._directives = Scopes(), ContextBuilder()
        self._citations = Citations()
        self._marked = ""  # `given` or `skip`, for the next display
        self._latest: list[Passage] = []  # those of the sentence before
        for piece in pieces:
            if isinstance(piece, Sentence):
                self._sentence(piece)
            elif not isinstance(piece, Prose):
                self._directive(*piece)
            elif piece.kind == "heading":
                self._scopes.heading()
            elif piece.kind == "label":
                is_result = self._scopes.kind in ("theorem", "definition") and not self._citations.of_block
                self._citations.of_block = split_labels(piece.text)[0] if is_result else self._citations.of_block
            else:
                self._citations.of_block = ""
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
                for passage in self._latest if roles.gives_reasons(sentence.words) else ():
                    passage.reasons += (
                        [replace(each, variables=variables)] if len(passage.reasons) < _MAX_REASONS else []
                    )
        for assertion in (*properties_in(sentence, self._operators), *ranges_in(sentence)):
            self._say(assertion, assertion.lead)
        count = len(self.passages)
        for number in sentence.displays:
            self._display(number, sentence)
        self._latest = self.passages[count:] if sentence.words.strip() else self._latest

    def _display(self, number: int, sentence: Sentence) -> None:
        display = self._events[number]
        assert isinstance(display, Display)
        marked, self._marked = self._marked, ""
        if marked == "skip":
            return
        claims = []
        for assertion in braced_in(display, self._synonyms):
            self._conventions([*assertion.left, *assertion.right])
            # A brace may give a part a name. Anything else under it is a claim, which may hold the slip.
            if assertion.subject and roles.is_name(assertion.left) and not self._is_in_use(assertion):
                self._say(assertion, "let")
            else:
                claims.append(assertion)
        lead = "assume" if marked else re.sub(r"§\d+§", "§", sentence.before(f"§{number}§"))
        undecided = "" if display.partly_undecided else display.undecided
        cited = self._citations.cited([*sentence.references, *labels_in(display, v.REFERENCES)])
        self._citations.of_display = list(labels_in(display, [r"\label"]))
        passages = self._passages(self._links.get(number, []), sentence, lead, undecided)
        self._citations.of_display = []
        for passage, assertion in product(passages, cited[-_MAX_REASONS:]):
            # A result whose proof has not been seen may be the one that is being proved, so it is only a condition.
            target = passage.known if self._scopes.was_assumed(assertion) else passage.reasons
            target.append(for_step(assertion, passage.links[0].chain.glyphs, passage.known))
        counts = Counter(token.text for token in display.tokens)
        for passage in passages:
            passage.reasons += claims[:_MAX_REASONS]
            passage.brackets_pair = all(counts[opening] == counts[closing] for opening, closing in v.BRACKETS.items())
        self.passages += passages if display.reported and not marked else []

    def _is_in_use(self, definition: Assertion) -> bool:
        """Whether the text has lately defined the name in another way than by a brace."""
        recent = self._scopes.in_force[-_RECENT:]
        return any(each.subject == definition.subject and " names " not in each.words for each in recent)

    def _passages(self, links: list[Link], sentence: Sentence, lead: str, undecided: str) -> list[Passage]:
        found = []
        for chain, group in groupby(links, key=lambda link: link.chain):
            run, known = list(group), self._scopes.in_force
            stated = self._stated(run, sentence, lead, known)
            is_formal = self._scopes.kind in ("theorem", "definition") or (chain.is_premise and not chain.equivalent)
            laid_down = frozenset(link for link in stated if is_formal or is_definition(link))
            known += statement_of(run[0]) if run[0] in stated else ()
            conditions, unreadable = conditions_of(chain.conditions), _doubt_about(chain) or undecided
            found.append(
                Passage(run, stated, laid_down, known, conditions or [], self._directives, self._sorts, unreadable)
            )
            found[-1].conditions += (each for link in chain.equivalent for each in statement_of(link))
            found[-1].reasons += (conditions_of(chain.possible) or [])[:_MAX_REASONS]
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
        if first.chain.equivalent:
            return {}
        if first.chain.is_premise:
            return dict.fromkeys(run, "it is a premise")
        stated = {link: "it is written as a definition" for link in run if is_definition(link)}
        if first.opens_chain and not first.chain.is_consequence:
            is_equation = first.relation.text == "="
            is_new = is_equation and roles.is_name(first.left)
            is_introduced = roles.lays_down(lead) and (is_equation or not roles.qualifies(lead))
            is_known = spell(first.left) in {a.subject for a in known} and len(run) > 1
            if (
                is_introduced
                or (is_new and not is_known and not roles.derives(lead))
                or (roles.is_goal(lead) and len(run) == 1)
            ):
                stated.setdefault(first, words or f"it gives {spell(first.left)} its value")
        return stated

    def _say(self, assertion: Assertion, lead: str, *, is_local: bool = False) -> None:
        if _is_complex(assertion):
            return
        if assertion.subject and roles.is_name(assertion.left):  # f(x) = x^2 is for every x, and f(x) = c is not
            arguments = {
                spell(each) for each in roles.arguments_of(assertion.left) if len(each) == 1 and each[0].letter
            }
            mentioned = {spell([replace(glyph, superscripts=())]) for glyph in every_glyph(assertion.right)}
            assertion.variables |= arguments if arguments & mentioned else set()
        is_claim = self._scopes.kind == "theorem" and not (assertion.is_definition or roles.is_hypothesis(lead))
        if is_claim or self._scopes.kind != "theorem":
            self._citations.record(assertion)
        if is_claim:
            self._scopes.conclude(assertion)
        elif self._scopes.kind == "theorem" or not roles.is_goal(lead):
            self._scopes.assume(assertion, is_local=is_local)


def _doubt_about(chain: Chain) -> str:
    """Words beside a step are mostly a remark on it."""
    words = re.match(r'"([^"]*)" may change what it says, and', chain.ambiguity)
    return "" if words and roles.is_remark(words[1]) else chain.ambiguity


def _is_complex(assertion: Assertion) -> bool:
    """Whether it has the imaginary unit. Among real numbers it may then be false, and prove anything."""
    return bool(_IMAGINARY.search(f"{spell(assertion.left)} = {spell(assertion.right)}"))


def _is_value(assertion: Assertion) -> bool:
    """Whether it sets a symbol to a number, which is mostly done for one example."""
    return bool(assertion.subject) and len(assertion.left) == 1 and assertion.symbols <= {*texts(assertion.left)}


def _keeps_it_general(condition: Assertion) -> bool:
    """A display under any other condition is not offered to later steps."""
    return condition.is_definition or texts(condition.left) in _INDICES or texts(condition.right) in _INDICES
