"""The chains of a document in order, each with its role and with all that the text has said by then."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, product

from proofcheck.read import vocabulary as v
from proofcheck.read.context.builder import ContextBuilder
from proofcheck.read.context.directives import STEP_DIRECTIVES, apply_directive
from proofcheck.read.events import Directive, Display, Event, Prose
from proofcheck.read.files.tex.tokens import text_of
from proofcheck.read.glyphs.glyph import Glyph, every_glyph, is_bracketed, spell, texts
from proofcheck.read.glyphs.typeset import glyphs_of
from proofcheck.read.layout.links import Link
from proofcheck.read.prose import roles
from proofcheck.read.prose.assertions import Assertion, after_forall, relations_in
from proofcheck.read.prose.displays import (
    braced_in,
    brackets_pair,
    conclusion_of,
    conditions_of,
    doubt_about,
    ends_of,
    inner_links_for,
    is_assignment,
    opens_with_defined_name,
    statement_of,
)
from proofcheck.read.prose.inline import Said, in_sentence, is_whole_range, said_in
from proofcheck.read.prose.notation.conventions import Conventions
from proofcheck.read.prose.passages import Passage
from proofcheck.read.prose.scoping.citations import Citations, for_all_points, for_step, labels_in, split_labels
from proofcheck.read.prose.scoping.letters import Letters
from proofcheck.read.prose.scoping.mentions import Mentions
from proofcheck.read.prose.scoping.premises import Premises
from proofcheck.read.prose.scoping.ranges import reaches
from proofcheck.read.prose.scoping.scopes import Reach, Scopes
from proofcheck.read.prose.sentences import Sentence, block_of, sentences_of
from proofcheck.read.prose.subjects.angles import has_imaginary_unit
from proofcheck.read.prose.subjects.derivatives import gives_derivative
from proofcheck.read.prose.subjects.minimisers import CONSTRAINED, consequences_of
from proofcheck.read.prose.subjects.probability import covariance_matrix_of, drawn_in
from proofcheck.read.steps.assembly import links_of, synonyms_of
from proofcheck.read.steps.stipulations import is_definition

# As in "Theorem 2 (Stein)." and not as in "Theorem 2 shows".
_OPENS_BLOCK = re.compile(
    r"\s*(Theorem|Lemma|Proposition|Corollary|Claim|Example|Remark|Problem|Proof|Solution|SOLUTION)\b(?! \S+ [a-z]+s\b)"
)
_NAMES_THEOREM = re.compile(
    r"\W*((Proof|Solution) )?of ([A-Za-z]+ ?)?\(ref\)((?P<others>,? ?(and )?([A-Za-z]+ ?)?\(ref\))|(?! ?[a-z]))"
)
_ENDS_PROOF = v.commands("square Box blacksquare")
_INEXACT = "the text may not claim that it holds exactly"
_WORDS = v.TEXTS | v.commands("tag overset stackrel")
_MAX_REASONS = 4
_MAX_REMARKS = 400  # characters
_RECENT = 30  # assertions
_INDICES = [[letter] for letter in "ijknt"]


class PaperReader:
    def __init__(self, events: Sequence[Event], prose: Sequence[Prose]) -> None:
        self.passages: list[Passage] = []
        self._events, self._synonyms = events, synonyms_of(events)
        self._links = links_of(events, self._synonyms)
        pieces = list(sentences_of(events, prose, self._synonyms))
        formulas = [each.glyphs for piece in pieces if isinstance(piece, Sentence) for each in piece.formulas]
        chains = dict.fromkeys(link.chain for links in self._links.values() for link in links)
        formulas += [row for chain in chains for row in (chain.glyphs, *(each.glyphs for each in chain.conditions))]
        sentences = [piece for piece in pieces if isinstance(piece, Sentence)]
        self._conventions = Conventions(formulas, sentences)
        for formula in formulas:
            self._conventions.apply(formula)
        words = (glyph.text for formula in formulas for glyph in every_glyph(formula) if glyph.is_word)
        self._operators = {word.removeprefix(r"\mathrm{")[:-1] for word in words}
        self._letters = Letters(formulas)
        self._has_constraints = any(CONSTRAINED.search(each.words) for each in sentences)
        self._drawn = drawn_in(formulas, sentences)
        self._scopes, self._directives = Scopes(), ContextBuilder()
        self._before_scopes: list[ContextBuilder] = []
        self._citations, self._mentions = Citations(), Mentions()
        self._marked = ""  # `given` or `skip`, for the next display
        self._latest: list[Passage] = []  # those of the sentence before
        self._cases: list[Assertion] = []  # the conditions of this paragraph's earlier sentences
        self._is_in_case = self._is_for_contradiction = False
        self._remarks = ""
        self._premises = Premises(self._scopes)
        self._ends_block = False
        for number, piece in enumerate(pieces):
            if isinstance(piece, Sentence):
                self._ends_block = _ends_block(pieces[number + 1 : number + 3])
                self._sentence(piece)
            elif not isinstance(piece, Prose):
                self._directive(*piece)
            elif piece.kind == "heading":
                self._mentions.forget_claims()
                self._scopes.heading(piece.text)
                self._premises.heading()
                self._latest = []
            elif piece.kind == "label":
                is_result = self._scopes.kind in ("theorem", "definition") and not self._citations.of_block
                self._citations.of_block = split_labels(piece.text)[0] if is_result else self._citations.of_block
                self._scopes.label(self._citations.of_block)
            else:
                self._citations.of_block, self._is_for_contradiction = "", False
                self._premises.block()
                if block_of(piece.text) == "proof":
                    self._mentions.forget_claims()
                (self._scopes.begin if piece.kind == "begin" else self._scopes.end)(block_of(piece.text))
                if piece.kind == "begin" and re.match(r"(my|r)?cor", piece.text, re.IGNORECASE):
                    self._scopes.corollary()

    def _directive(self, number: int, directive: Directive) -> None:
        keyword = directive.keyword
        if keyword == "reset":
            self._directives = ContextBuilder()
        elif keyword == "scope":
            self._before_scopes.append(self._directives)
        elif keyword == "endscope" and self._before_scopes:
            self._directives = self._before_scopes.pop()
        elif keyword in ("given", "skip"):
            self._marked = keyword
        elif keyword == "claim" and directive.reported:
            self.passages += self._passages(self._links.get(number, []), Sentence(), "so", "")
        elif keyword and keyword not in STEP_DIRECTIVES and not directive.undecided:
            self._directives = self._directives.copy()
            glyphs = glyphs_of(directive.tokens, self._synonyms)
            apply_directive(keyword, glyphs, self._directives, Glyph(keyword, directive.token))

    def _sentence(self, sentence: Sentence) -> None:
        self._begin(sentence)
        self._premises.begin(sentence)
        if roles.may_open_proof(sentence.words):
            self._mentions.forget_claims()
        self._letters.read(sentence)
        said = list(said_in(sentence, self._operators, self._drawn))
        # What follows a display in its sentence is mostly drawn from it.
        later = [
            each for each in said if "§" in each.lead and not roles.qualifies_display(each.lead.rpartition("§")[2])
        ]
        for each in (each for each in said if each not in later):
            self._say_inline(each, sentence)
        self._note(sentence, said)
        count = len(self.passages)
        for number in sentence.displays:
            self._display(number, sentence)
            for each in (each for each in later if each.lead.rpartition("§")[0].endswith(f"§{number}")):
                self._say_inline(each, sentence)
        self._explain_latest(sentence, [each.assertion for each in said if each.assertion.relation])
        if roles.finds_contradiction(sentence.words):
            for passage in self._latest if not sentence.displays else ():
                passage.doubt = _INEXACT
            self._scopes.take_back()
            self._is_for_contradiction = False
        self._latest = self.passages[count:] if sentence.words.strip() else self._latest
        is_premise = re.search(r"\b(let|suppose|assume|consider|fix|define)\b", sentence.words, re.IGNORECASE)
        has_claimed = bool(sentence.formulas or sentence.displays) and (not is_premise or "then" in sentence.words)
        if any(formula.text.strip() in _ENDS_PROOF for formula in sentence.formulas):
            self._scopes.end_informal_proof()
        self._scopes.end_sentence(has_claimed=has_claimed)

    def _note(self, sentence: Sentence, said: Sequence[Said]) -> None:
        """A theorem's claims and a goal are left out, since they may be what a later step is proving."""
        has_shares = any(spell(formula.glyphs) == "[0, 1]" for formula in sentence.formulas)
        words = f"{sentence.words} (the unit interval)" if has_shares else sentence.words
        self._remarks = f"{self._remarks} {words}"[-_MAX_REMARKS:]
        for number, formula in enumerate(sentence.formulas):
            lead = sentence.before(f"${number}$")
            if "§" not in lead:
                self._mentions.note_symbols(formula.glyphs)
            if self._scopes.kind != "theorem" and not roles.is_goal(lead):
                self._mentions.note(relations_in(formula.glyphs, formula.place, sentence.quoted))
        if self._scopes.kind != "theorem":
            self._mentions.note(each.assertion for each in said if not roles.is_goal(each.lead))

    def _explain_latest(self, sentence: Sentence, said: list[Assertion]) -> None:
        """The sentence after a display may give its reasons, or say what its new names stand for."""
        for passage in self._latest:
            if roles.gives_reasons(sentence.words):
                passage.reasons += said[:_MAX_REASONS]
                passage.is_justified |= roles.is_about_steps(sentence.words)
                passage.remarks += sentence.words
            if roles.explains_names(sentence.words):
                sides = {side for link in passage.links for side in link.spelled}
                taken = sides | {each.subject for each in passage.known}
                passage.known += (each for each in said if each.subject not in taken and roles.is_name(each.left))

    def _begin(self, sentence: Sentence) -> None:
        words = sentence.words
        if sentence.opens_paragraph and not roles.goes_on(words):
            self._scopes.paragraph()
            self._cases, self._is_for_contradiction, self._is_in_case, self._remarks = [], False, False, ""
        if roles.leaves_base_case(words):
            self._scopes.end_case()
        if opening := _OPENS_BLOCK.match(words):
            self._scopes.begin_informally(block_of(opening[1]))
        if sentence.references and sentence.opens_paragraph and (title := _NAMES_THEOREM.match(words)):
            self._scopes.prove(None if title["others"] else sentence.references[0])
        if roles.opens_case(words) or (self._is_in_case and re.match(r"\s*(If|When) (?!we )", words)):
            self._scopes.take_back()
            self._is_in_case = False
        if supposes := re.match(
            r"\W*(?:Now |First,? |Next,? )?(?:(If(?! we )|When|Case)|[Ss]uppose|[Aa]ssume|Without loss|WLOG)\b", words
        ):
            self._scopes.suppose()
            self._is_in_case = bool(supposes[1])
            self._is_for_contradiction = bool(re.search(r"contradiction|contrary|uppose not|otherwise", words))

    def _say_inline(self, said: Said, sentence: Sentence) -> None:
        assertion, lead = said.assertion, said.lead
        if any(each.is_derived and each.spelled == assertion.spelled for each in self._scopes.in_force[-_RECENT:]):
            return  # it repeats a chain, and must fall with that
        is_claim = not roles.is_hypothesis(lead, is_last=said.is_last, is_display=False)
        is_claim |= said.is_last and bool(re.search("[,;]", lead)) and self._must_be_claim(lead)
        is_tuple = is_bracketed(assertion.right) and "," in texts(assertion.right)  # a name for several things
        is_local = roles.is_local(lead, is_property=assertion.relation is None) and not is_tuple
        reach: Reach = "paragraph" if is_local or _is_value(assertion) else "block"
        if (
            roles.is_case(lead)
            and not (sentence.displays or assertion.is_definition)
            and not re.match(r"\W*Case\b", lead)
        ):
            # The sentences after it may or may not go on with this case.
            reach = "sentence"
            self._cases += [assertion] if assertion.relation and not said.is_last else []
        if said.has_proviso and not (assertion.is_definition or assertion.is_supposed):
            reach = "sentence"
        self._say(assertion, lead, reach, is_claim=is_claim and not assertion.is_retraction)

    def _display(self, number: int, sentence: Sentence) -> None:
        display = self._events[number]
        assert isinstance(display, Display)
        marked, self._marked = self._marked, ""
        if marked == "skip":
            return
        self._scopes.display()
        claims = list(self._claims_under_braces(display))
        lead = "assume" if marked else re.sub(r"§\d+§", "§", sentence.before(f"§{number}§"))
        self._premises.display(lead)
        undecided = "" if display.partly_undecided else display.undecided
        cited = self._citations.cited([*sentence.references, *labels_in(display, v.REFERENCES)])
        cited = [each for each in cited if not self._scopes.is_being_proved(each)]
        self._citations.of_display = list(labels_in(display, [r"\label"]))
        passages = self._passages(self._links.get(number, []), sentence, lead, undecided)
        self._citations.of_display = []
        for passage, assertion in product(passages, cited[-_MAX_REASONS:]):
            # A result whose proof has not been seen may be the one that is being proved, so it is only a condition.
            target = passage.known if self._scopes.was_assumed(assertion) else passage.reasons
            target.append(for_step(assertion, passage.links[0].chain.glyphs, passage.known))
        counts = Counter(token.text for token in display.tokens)
        is_inexact = roles.is_inexact(sentence.words) or self._is_for_contradiction
        for passage in passages:
            passage.reasons += [*claims[:_MAX_REASONS], *self._cases[-_MAX_REASONS:]]
            passage.reasons += self._scopes.of_one_part[:_MAX_REASONS]
            passage.reasons += self._mentions.offers(passage.links[0].chain.glyphs, [*passage.known, *passage.reasons])
            passage.remarks = f"{self._remarks} {text_of(display.tokens)} "
            passage.may_redefine = opens_with_defined_name(passage.links[0], passage.known) and not roles.only_computes(
                lead
            )
            passage.brackets_pair = brackets_pair(counts)
            passage.doubt = _INEXACT if is_inexact else ""
            passage.is_justified = roles.gives_reasons(sentence.words) or roles.gives_facts(sentence.words)
            passage.is_justified |= any(counts[word] for word in _WORDS)
        for passage in passages if self._scopes.kind != "theorem" else ():
            stated = (each for link in passage.stated for each in statement_of(link))
            self._mentions.note(each for each in stated if each.subject and roles.is_name(each.left))
            if not (passage.unreadable or passage.doubt or roles.is_goal(lead) or roles.is_denied(lead)):
                self._mentions.note(conclusion_of(passage.links, passage.stated))
        self.passages += passages if display.reported and not marked else []

    def _claims_under_braces(self, display: Display) -> Iterator[Assertion]:
        """A brace may give a part a new name. Anything else under it is a claim, which may hold the slip."""
        for assertion in braced_in(display, self._synonyms):
            self._conventions.apply([*assertion.left, *assertion.right])
            recent = (each for each in self._scopes.in_force[-_RECENT:] if " names " not in each.words)
            if roles.is_name(assertion.left) and assertion.subject not in ("", *(each.subject for each in recent)):
                self._say(assertion, "let", "block", is_claim=False)
            else:
                yield assertion

    def _passages(self, links: list[Link], sentence: Sentence, lead: str, undecided: str) -> list[Passage]:
        found = []
        for chain, group in groupby(links, key=lambda link: link.chain):
            run, known = list(group), self._scopes.in_force
            stated = self._stated(run, sentence, lead, known)
            self._mentions.note_symbols(chain.glyphs)
            is_formal = self._scopes.kind in ("theorem", "definition")
            laid_down = frozenset(link for link in stated if is_formal or is_definition(link))
            known = [each for each in known if each.links or not _repeats(each, run, sentence)]
            known = [each for each in known if reaches(each, chain.glyphs, known)]
            known += inner_links_for(run, known[-_RECENT:])
            known += statement_of(run[0]) if run[0] in stated else ()
            conditions, unreadable = conditions_of(chain.conditions), doubt_about(chain) or undecided
            passage = Passage(
                run, stated, laid_down, known, [*(conditions or ())], self._directives, self._letters.sorts, unreadable
            )
            passage.conditions += (each for link in chain.equivalent for each in statement_of(link))
            passage.reasons += (conditions_of(chain.possible) or [])[:_MAX_REASONS]
            self._letters.add_to(passage)
            found.append(passage)
            is_claimed = not (chain.is_premise or unreadable or roles.is_denied(lead) or is_assignment(run[0]))
            if is_claimed and conditions is not None:
                self._remember(passage, conditions, sentence, lead)
            for assertion in conditions or ():
                if assertion.is_definition:
                    self._say(assertion, "let", "block", is_claim=False)
        return found

    def _remember(self, passage: Passage, conditions: list[Assertion], sentence: Sentence, lead: str) -> None:
        """Offer what a chain states or concludes to later steps, unless it has a condition on more than an index."""
        ranges = [each for each in conditions if not each.is_definition]
        if not all(texts(each.left) in _INDICES or texts(each.right) in _INDICES for each in ranges):
            return
        chain = passage.links[0].chain
        variables = frozenset().union(*(after_forall(each.glyphs) for each in chain.conditions))
        stated_for = tuple([*each.left, each.relation, *each.right] for each in ranges if each.relation)
        is_restricted = not all(map(is_whole_range, stated_for))
        is_restricted |= not all(is_whole_range(each.glyphs) for each in chain.ranges)
        is_claim = not roles.is_hypothesis(
            lead, is_last=not re.search(r"§ *,? *then\b", sentence.words), is_display=True
        )
        is_claim |= self._must_be_claim(lead)
        statements = (each for link in passage.stated for each in statement_of(link))
        subjects = {each.subject for each in passage.known}
        ends = (each for each in ends_of(passage.links, passage.stated) if each.subject not in subjects)
        for assertion in (*statements, *ends, *conclusion_of(passage.links, passage.stated)):
            said = in_sentence(replace(assertion, variables=variables, ranges=stated_for), sentence, lead)
            said.is_pinned |= is_restricted
            said = for_all_points(said, passage.known) if self._scopes.kind == "definition" else said
            is_case = re.match(r"\s*(If|When) (?!we )", lead) and not said.is_definition
            self._say(said, lead, "paragraph" if is_case else "block", is_claim=is_claim)

    def _must_be_claim(self, lead: str) -> bool:
        return self._ends_block and not self._scopes.has_conclusion and roles.must_be_claim(lead)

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
        is_computed = gives_derivative(first.left, known) and not re.search(r"\b([Dd]efine|[Ll]et)\W*$", lead)
        if first.opens_chain and not (first.chain.is_consequence or is_computed):
            is_equation = first.relation.text == "="
            has_name = is_equation and roles.is_name(first.left)
            is_introduced = roles.lays_down(lead, has_name=has_name) and (is_equation or not roles.qualifies(lead))
            is_known = spell(first.left) in {a.subject for a in known} and len(run) > 1
            # In a(b - 1), a letter that is new may be a factor.
            is_unseen = self._mentions.is_new(first.left) and v.SIGNS.isdisjoint(texts(first.left))
            is_new = has_name and (is_unseen or not (is_known or roles.derives(lead)))
            is_new |= has_name and (
                is_assignment(first)
                or (len(run) == 1 and roles.turns_to_variant(lead) and not roles.gives_reasons(lead))
            )
            if is_introduced or is_new or (roles.is_goal(lead) and len(run) == 1):
                stated.setdefault(first, words or f"it gives {spell(first.left)} its value")
        return stated

    def _say(self, assertion: Assertion, lead: str, reach: Reach, *, is_claim: bool) -> None:
        """`is_claim` tells the claims of a theorem from its hypotheses."""
        # Among real numbers it may be false, and prove anything.
        is_complex = has_imaginary_unit(assertion.left, assertion.right)
        if is_complex or (assertion.is_unconstrained and self._has_constraints):
            return
        for consequence in (*consequences_of(assertion), *covariance_matrix_of(assertion)):
            self._say(consequence, lead, reach, is_claim=is_claim)
        self._record(assertion, lead, reach, is_claim=is_claim)

    def _record(self, assertion: Assertion, lead: str, reach: Reach, *, is_claim: bool) -> None:
        self._premises.note(assertion, lead)
        in_theorem = self._scopes.kind == "theorem"
        is_claim = in_theorem and is_claim and not assertion.is_definition
        if is_claim or not in_theorem:
            self._citations.record(assertion)
        if is_claim:
            self._scopes.conclude(assertion)
            self._mentions.note_claims([assertion])
        elif assertion.subject and roles.defines_term(lead, is_in_definition=self._scopes.kind == "definition"):
            self._mentions.note([assertion])
        elif in_theorem or not (roles.announces_goal(lead) if assertion.is_derived else roles.is_goal(lead)):
            self._scopes.assume(assertion, reach)


def _ends_block(following: Sequence[object]) -> bool:
    piece = next((each for each in following if not isinstance(each, Sentence) or each.words.strip()), None)
    return isinstance(piece, Prose) and piece.kind == "end"


def _repeats(assertion: Assertion, run: list[Link], sentence: Sentence) -> bool:
    """Whether the display's own sentence says one of its steps again."""
    sides = {spell(assertion.left), spell(assertion.right)}
    gives_reason = re.match(r"\s*(Since|Because|As|Recall|Using)\b|[^§]*\bthen \$", sentence.words)
    is_reason = gives_reason and assertion.place.line < run[0].relation.token.place.line
    return (
        assertion.words == sentence.quoted
        and not is_reason
        and any({link.spelled[0], link.spelled[2]} == sides for link in run)
    )


def _is_value(assertion: Assertion) -> bool:
    """Whether it sets a symbol to a number, which is mostly done for one example."""
    return bool(assertion.subject) and len(assertion.left) == 1 and assertion.symbols <= {*texts(assertion.left)}
