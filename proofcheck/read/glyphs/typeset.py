"""From the tokens of a formula to its glyphs: drop sizes, spacing and labels, and settle on one spelling."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from proofcheck.operators.linear import ORDERS
from proofcheck.read import limits
from proofcheck.read import vocabulary as v
from proofcheck.read.files.tex.tokens import BROKEN, text_of
from proofcheck.read.glyphs.combining import (
    accented,
    fraction_by_over,
    fuse,
    in_font,
    is_open_sum,
    kept_together,
    segments,
)
from proofcheck.read.glyphs.glyph import CELL, DEFINES, DOUBT, FLAW, GAP, RADICAL, ROW, WORDS, Glyph, flaw, spell, texts
from proofcheck.read.glyphs.words import kind_of, may_restrict, quoted, words_of
from proofcheck.read.source import Token

# The environments that only lay out rows, with the number of arguments of each.
LAYOUTS = dict.fromkeys(
    v.words("""equation align gather multline eqnarray displaymath flalign aligned split gathered multlined
subequations dmath dgroup subeqnarray lgathered rgathered"""),
    0,
) | dict.fromkeys(["alignat", "alignedat", "xalignat", "array", "IEEEeqnarray", "empheq", "xxalignat"], 1)
_LENGTH = re.compile(r"\s*-?[\d.]*\s*(pt|em|ex|mm|cm|in|mu|px|\\[a-z]+)\s*")
_NEGATIONS = {"=": r"\ne", r"\in": r"\notin", r"\exists": r"\nexists"} | dict.fromkeys(v.ARROWS, r"\iff")
_NEGATIONS |= {r"\le": r"\nleq", r"\ge": r"\ngeq", "<": r"\nless", ">": r"\ngtr"}
_BOLD_MATH = re.compile(r"\\boldmath|\\mathversion\{bold\}")
_TEXT_MARKUP = re.compile(
    r"\\mathversion\{bold\}|[{}]|\\text[a-z]*|\\(boldmath|small|footnotesize|scriptsize|tiny|normalfont)\b ?"
)
_OPTION_LENGTH = 60
_TYPED_BARE = v.FUNCTIONS
_BINDING = v.DIGITS | v.TIMES | v.FUNCTIONS | v.UNREAD_FUNCTIONS | v.BINDING_SIGNS | {"-", "/", ")", r"\frac"}


def glyphs_of(tokens: Sequence[Token], synonyms: Mapping[str, str] | None = None) -> list[Glyph]:
    typesetter = _Typesetter(tokens, synonyms or document_synonyms(tokens, ()))
    return typesetter.row(0, len(typesetter.tokens), depth=0)


def document_synonyms(directives: Iterable[Token], displays: Iterable[Token]) -> dict[str, str]:
    """Spellings that name one symbol, unless this document tells them apart."""
    declared = {token.text for token in directives}
    used = declared | {token.text for token in displays}
    synonyms = {wide: usual for wide, usual in v.WIDE_ACCENTS.items() if not {wide, usual} <= declared}
    for character, (usual, other) in v.TWO_FACED.items():
        synonyms[character] = other if other in used and usual not in used else usual
    return synonyms


def _overlays(tokens: Sequence[Token]) -> set[int]:
    r"""The positions of each `\uncover<2->`. What it uncovers stays."""
    found: set[int] = set()
    for i, token in enumerate(tokens):
        if token.text in v.OVERLAYS or token.text in (r"\color", r"\textcolor", r"\only", r"\alt", r"\invisible"):
            slides = re.match(r"<[\d,+.()-]+>", "".join(part.text for part in tokens[i + 1 : i + 20]))
            first = i if token.text in v.OVERLAYS else i + 1
            found.update(range(first, i + 1 + (len(slides[0]) if slides else 0)))
    return found


def _is_accent(label: Glyph) -> bool:
    """A lone sign over a letter makes another symbol of it, as a tilde does."""
    is_term = label.letter or label.is_word or label.arguments
    return not (is_term or label.text in (*v.DIGITS, *v.BRACKETS, *v.CLOSERS, WORDS, FLAW))


def _unknown_macro(before: list[Glyph]) -> Glyph | None:
    """The unknown macro that these glyphs end with, apart from its star and its optional argument."""
    ending = texts(before[-_OPTION_LENGTH:])
    if ending[-1:] == ["]"] and "[" in ending:
        before = before[: -1 - ending[::-1].index("[")]
    macro = next((glyph for glyph in reversed(before[-2:]) if glyph.text != "*"), None)
    return macro if macro and v.is_unknown_command(macro.text) else None


def _takes_limits(glyph: Glyph) -> bool:
    is_operator = glyph.text in v.BINDING_SIGNS or glyph.text in v.RANDOM or glyph.text == r"\mathrm{E}"
    return is_operator or glyph.is_word


class _Typesetter:
    def __init__(self, tokens: Sequence[Token], synonyms: Mapping[str, str]) -> None:
        self.tokens: list[Token] = []
        self.orders: list[int] = []
        self.written = [token.text for token in tokens]  # before each got its standard spelling
        overlays = _overlays(tokens)
        for order, token in enumerate(tokens):
            for part in self._standard(token) if order not in overlays else ():
                text = synonyms.get(part.text) or v.ALIASES.get(part.text)
                self.tokens.append(part.respelled(text, part.spaced) if text else part)
            self.orders += [order] * (len(self.tokens) - len(self.orders))
        self.partner = self._pair_braces()
        self.at = 0

    def _standard(self, token: Token) -> list[Token]:
        if token.text.isascii() or len(token.text) > 1:
            return [token]
        if token.text in v.COMBINING and self.tokens:
            return [token.respelled(v.COMBINING[token.text], self.tokens[-1].spaced), self.tokens.pop()]
        parts = [token.respelled(text) for text in v.unicode_spelling(token.text)]
        parts[0].spaced = token.spaced
        if parts[0].text in ("^", "_"):
            before = token.source.text[max(0, token.start - 1) : token.start]
            if before and not before.isascii() and v.unicode_spelling(before)[0] == parts[0].text and self.tokens:
                return [*parts[1:], self.tokens.pop()]
            return [parts[0], token.respelled("{"), *parts[1:], token.respelled("}")]
        return parts

    def _pair_braces(self) -> dict[int, int]:
        """Where each brace and environment closes. An unclosed one is left out."""
        partner: dict[int, int] = {}
        braces: list[int] = []
        environments: list[int] = []
        for i, token in enumerate(self.tokens):
            if token.text in ("{", r"\begin"):
                (braces if token.text == "{" else environments).append(i)
            elif token.text in ("}", r"\end") and (opened := braces if token.text == "}" else environments):
                partner[opened.pop()] = i
        return partner

    def row(self, start: int, end: int, depth: int, *, in_script: bool = False) -> list[Glyph]:
        """The glyphs of tokens[start:end]. It leaves `at` where it was."""
        if depth > limits.NESTING:
            return self._too_deep(start, end)
        resume, self.at = self.at, start
        glyphs: list[Glyph] = []
        spaces = 0
        group: Glyph | None = None
        while self.at < end:
            here = self._glyph()
            self.at += 1
            if here.text in v.SPACES:
                spaces += 1
                continue
            if here.text in ("^", "_", "'"):
                self._attach(glyphs, here, group, end, depth)
                continue
            new = self._read(here, glyphs, end, depth, in_script)
            group = new[0] if len(new) > 1 or (here.text == "{" and new) else None
            if not new:
                continue
            if spaces > 1 and depth == 0:
                glyphs.append(Glyph(GAP, here.token, here.order))
            new[0].spaced, new[0].padded, spaces = here.spaced, new[0].padded or spaces > 0, 0
            if len(new) > 1 or not fuse(glyphs, new[0]):
                glyphs += new
        self.at = resume
        return fraction_by_over(glyphs)

    def _too_deep(self, start: int, end: int) -> list[Glyph]:
        cause = f"this is nested past the limit of {limits.NESTING} levels"
        flawed = Glyph(FLAW, self.tokens[start - 1], self.orders[start - 1], note=cause)
        relations = (i for i in range(start, end) if self.tokens[i].text in v.RELATIONS)
        first = next(relations, None)
        return [flawed] if first is None else [flawed, Glyph(self.tokens[first].text, self.tokens[first]), flawed]

    def _glyph(self) -> Glyph:
        token, order = self.tokens[self.at], self.orders[self.at]
        note = DEFINES if self.written[order] in v.DEFINING else ""
        return Glyph(token.text, token, order, spaced=token.spaced, note=note)

    def _peek(self, end: int) -> str:
        return self.tokens[self.at].text if self.at < end else ""

    def _skip_star(self, end: int) -> None:
        if self._peek(end) == "*":
            self.at += 1

    def _span(self, end: int) -> tuple[int, int] | None:
        """Consume an argument, and give the span of its tokens."""
        start, text = self.at, self._peek(end)
        if text == "{" and self.partner.get(start, end) < end:
            self.at = self.partner[start] + 1
            return start + 1, self.at - 1
        # TeX users write x_\mathrm{a} and \tilde\mathbf x, and expect the command to keep its argument.
        while self._peek(end) in v.FONTS or self._peek(end) in v.ACCENTS or self._peek(end) in v.TEXTS:
            self.at += 1
        text = self._peek(end)
        if text in ("", "}", CELL, ROW, "^", "_") or text in v.RELATIONS:
            return None
        if text == "{" and self.partner.get(self.at, end) >= end:
            return None
        self.at = self.partner[self.at] + 1 if text == "{" else self.at + 1
        if text == r"\frac" and self.at - start == 1:
            for _ in range(2):
                self.at = min(end, self.partner.get(self.at, self.at) + 1)
        return start, self.at

    def _argument(self, owner: Glyph, end: int, depth: int, *, in_script: bool = False) -> list[Glyph]:
        span = self._span(end)
        if span is None:
            unclosed = self._peek(end) == "{"
            return [flaw(f"{owner.text} lacks {'a closing brace' if unclosed else 'an argument'}", owner)]
        return self.row(*span, depth + 1, in_script=in_script)

    def _optional(self, end: int) -> tuple[int, int] | None:
        if self._peek(end) != "[":
            return None
        close = next(
            (i for i in range(self.at, min(end, self.at + _OPTION_LENGTH)) if self.tokens[i].text == "]"), None
        )
        if close is None:
            return None
        span, self.at = (self.at + 1, close), close + 1
        return span

    def _word(self, end: int) -> str:
        return text_of(self.tokens[slice(*self._span(end) or (0, 0))]).strip()

    def _attach(self, glyphs: list[Glyph], mark: Glyph, group: Glyph | None, end: int, depth: int) -> None:
        braced = self._peek(end) == "{"
        script = (
            [Glyph(r"\prime", mark.token)] if mark.text == "'" else self._argument(mark, end, depth, in_script=True)
        )
        if not script:
            return
        if not braced and script[0].text in v.DIGITS and self._peek(end) in v.DIGITS and not self._glyph().spaced:
            script = [flaw(f"only the first digit after {mark.text} is in the script: put braces around it", mark)]
        if not glyphs or glyphs[-1].text in (CELL, ROW, GAP):
            glyphs.append(flaw(f"nothing stands before this {mark.text}", mark))
        base = glyphs[-1]
        if base.text == FLAW and not base.is_environment:
            return
        if group is not None and group is not base:
            base.group = group
        if mark.text == "_" and base.subscript is None:
            base.subscript, base.subscript_end = script, self.tokens[self.at - 1]
        elif mark.text == "_":
            glyphs.append(flaw("this is a second subscript on one symbol", mark))
        elif mark.text == "^" and group is None and base.superscripts and base.superscripts[-1][0].text != r"\prime":
            glyphs.append(flaw("this is a second superscript on one symbol: add brackets", mark))
        else:
            base.superscripts += segments(script)

    def _read(self, here: Glyph, before: list[Glyph], end: int, depth: int, in_script: bool) -> list[Glyph]:
        """The glyphs that start with this token."""
        text = here.text
        if text in v.LETTERS or text in v.DIGITS:
            return [here if in_script or text not in "celmst" else self._bare_function(here, before, end)]
        if text == "$" and depth:
            return []  # as in \resizebox{...}{!}{$ ... $}
        if text == "{":
            self.at -= 1
            if (span := self._span(end)) is None:
                self.at += 1
                return [flaw("this brace is never closed", here)]
            return self._group(here, span, before, end, depth, in_script)
        if text == "}":
            return [flaw("this brace closes nothing", here)]
        if text in (r"\!", r"\kern", r"\mkern", r"\hspace", r"\mspace") and self._joins_brackets(before, end):
            return [flaw("brackets or bars that are pushed together are outside the notation", here)]
        if text in v.IGNORED:
            return []
        if text in v.SIZES:
            return self._sized(here, end)
        if text in v.SIDED_BARS:
            here.text, here.side = v.SIDED_BARS[text]
        elif text.startswith(BROKEN):
            return [flaw(text.removeprefix(BROKEN), here)]
        elif text == ROW:
            self._skip_length(end)
        elif text in (r"\begin", r"\end"):
            return self._environment(here, before, end, depth)
        elif text in v.TEXTS:
            return self._text(here, end, depth, in_script)
        elif text in v.FONT_SWITCHES:
            start, self.at = self.at, end
            return in_font(v.FONT_SWITCHES[text], self.row(start, end, depth + 1, in_script=in_script))
        elif text in v.FONTS:
            self._skip_star(end)
            return in_font(text, self._argument(here, end, depth, in_script=in_script))
        elif text in v.ACCENTS:
            return [accented(here, self._argument(here, end, depth))]
        elif text in (r"\frac", r"\binom"):
            here.arguments = (self._argument(here, end, depth), self._argument(here, end, depth))
        elif text == r"\sqrt" and self._peek(end) == "(":
            here.text = RADICAL
        elif text == r"\sqrt":
            degree = self._optional(end)
            here.arguments = (self._argument(here, end, depth), *([self.row(*degree, depth + 1)] if degree else []))
        elif text == r"\not":
            self._negate(here, end)
        elif text[0] == "\\":
            return self._decoration(here, end, depth, in_script)
        return [here]

    def _joins_brackets(self, before: list[Glyph], end: int) -> bool:
        r"""Whether a negative space makes one sign of two, as in `[\![` and the three bars of `|\!\|`."""
        if not before or before[-1].has_scripts:
            return False
        ahead = [token.text for token in self.tokens[self.at - 1 : min(end, self.at + 14)]]
        space = re.match(r"(?:\\!)+|\\\w+\{?-[\d.]+[a-z]{2}\}?", "".join(ahead))
        rest = "".join(ahead)[space.end() :] if space else ""
        following = re.match(r"(?:\\left|\\[bB]igg?l?)?(\[|\\\{|\\?\||\\l[vV]ert)", rest)
        sign = v.SIDED_BARS.get(following[1], (following[1],))[0] if following else ""
        last = before[-1].text
        opens = len(before) == 1 or before[-2].text in v.OPERATORS or before[-2].is_relation or before[-1].side == "l"
        return (last == sign and sign not in v.BARS) or (opens and {last, sign} == v.BARS)

    def _negate(self, stroke: Glyph, end: int) -> None:
        negated = self._peek(end)
        if negated == "=" and self.written[self.orders[self.at]] != "=":
            stroke.label = [Glyph(r"\equiv", stroke.token)]  # "not identically equal" allows equality at some values
        stroke.text = _NEGATIONS.get(negated, stroke.text)
        if negated not in _NEGATIONS and (negated in v.OTHER_RELATIONS or negated in ORDERS):
            stroke.arguments = ([self._glyph()],)
        if negated in _NEGATIONS or negated in v.RELATIONS or negated in v.OTHER_RELATIONS:
            self.at += 1

    def _bare_function(self, first: Glyph, before: list[Glyph], end: int) -> Glyph:
        """Authors forget the backslash of max(a, b)."""
        ahead = text_of(self.tokens[self.at : min(end, self.at + 4)])
        rest = re.match(r"[a-z]{1,3}(?= ?(\(|\\left|\\\{))", ahead)
        starts_word = not before or not before[-1].letter or before[-1].has_scripts or first.spaced
        if rest and starts_word and rf"\{first.text}{rest[0]}" in _TYPED_BARE:
            first.text, self.at = rf"\{first.text}{rest[0]}", self.at + len(rest[0])
        return first

    def _group(
        self, brace: Glyph, span: tuple[int, int], before: list[Glyph], end: int, depth: int, in_script: bool
    ) -> list[Glyph]:
        inside = self.row(*span, depth + 1, in_script=in_script)
        first = next((token.text for token in self.tokens[slice(*span)] if token.text != "{"), "")
        if first in v.LABELLED:
            self._skip_labels(first, inside, end)
        if not inside and self._is_prescript(brace, end):
            return [flaw("a script on the left of a symbol is outside the notation", brace)]
        if texts(inside) == [","] and before and before[-1].text in v.DIGITS:
            return [flaw("a comma inside a number is ambiguous: write 1000 or 0.5", brace)]
        previous = before[-1] if before else None
        if macro := _unknown_macro(before):
            # Whatever an unknown macro does with its argument, a relation in there is not the display's.
            macro.arguments += (inside,)
            return []
        follows = self._peek(end)
        multiplied = follows in v.LETTERS or follows in v.TIMES or follows in ("(", "/", r"\frac")
        multiplied |= bool(previous and (previous.letter or previous.text in _BINDING))
        if multiplied and is_open_sum(inside):
            return [flaw("braces do not show, so this sum is printed without brackets: write ( ) around it", brace)]
        return inside

    def _sized(self, size: Glyph, end: int) -> list[Glyph]:
        side, text = v.SIZES[size.text].strip("m"), self._peek(end)
        if text == "." and (side or size.text.lower().startswith(r"\big")):
            self.at += 1
            return []
        if text not in (*v.BARS, "<", ">"):
            return []
        delimiter = self._glyph()
        self.at += 1
        delimiter.text = {"<": r"\langle", ">": r"\rangle"}.get(text, text)
        delimiter.side = side if text in v.BARS else ""
        return [delimiter]

    def _skip_length(self, end: int) -> None:
        self._skip_star(end)
        start = self.at
        span = self._optional(end)
        if span is None or not _LENGTH.fullmatch(text_of(self.tokens[slice(*span)])):
            self.at = start

    def _is_prescript(self, brace: Glyph, end: int) -> bool:
        """Whether the scripts after an empty group lean on the next symbol, as in `B {}^t A`."""
        start = self.at
        while self._peek(end) in ("^", "_"):
            self.at += 1
            self._span(end)
        following, self.at = self._peek(end) if self.at > start else "", start
        is_apart = brace.spaced or (start > 2 and self.tokens[start - 3].text in v.SPACES)
        return is_apart and (following in v.LETTERS or following in v.FONTS or following in ("(", r"\left", r"\!"))

    def _skip_labels(self, command: str, marked: list[Glyph], end: int) -> None:
        """Pass over the labels of a brace or a stroke. Any other script stays, for it belongs to the term."""
        side = "_" if "under" in command else "^" if "over" in command else ""
        is_number = not side and set(texts(marked)) <= v.DIGITS
        while (mark := self._peek(end)) in ("^", "_", r"\limits"):
            start, self.at = self.at, self.at + 1
            if mark == r"\limits":
                continue
            script = [token.text for token in self.tokens[slice(*self._span(end) or (0, 0))]]
            is_remark = any(text in v.RELATIONS or text in v.OTHER_RELATIONS for text in script)
            is_remark |= len(script) > len("{op}") + 1 and any(text in v.TEXTS for text in script)
            if not (mark == side or is_number or is_remark or (mark == "^" and script in (["0"], ["1"]))):
                self.at = start
                return

    def _environment(self, here: Glyph, before: list[Glyph], end: int, depth: int) -> list[Glyph]:
        start = self.at - 1
        name = self._word(end).rstrip("*")
        if here.text == r"\end":
            # The rows of two blocks side by side are not aligned with each other.
            beside = name in LAYOUTS and any(token.text == r"\begin" for token in self.tokens[self.at : self.at + 15])
            return [Glyph(ROW, here.token, here.order)] if beside else []
        fenced = bool(before) and before[-1].text in (*v.BRACKETS, *v.BARS)
        if name in LAYOUTS and not (fenced and (name == "array" or before[-1].text == r"\{")):
            resume = self.at
            span = self._optional(end)
            if span and not LAYOUTS[name] and text_of(self.tokens[slice(*span)]) not in ("t", "b", "c"):
                self.at = resume
            for _ in range(LAYOUTS[name]):
                self._span(end)
            return []
        close = min(self.partner.get(start, end), end)
        if name == "array":
            self._optional(close)
            self._span(close)  # how its columns are aligned
        block = flaw(f"the {name} environment is outside the notation", here)
        block.arguments = ([Glyph(name or "?", here.token)], self.row(self.at, close, depth + 1))
        self.at = close
        return [block]

    def _text(self, here: Glyph, end: int, depth: int, in_script: bool) -> list[Glyph]:
        while here.text == r"\makebox" and self._optional(end):
            pass
        start, stop = self._span(end) or (self.at, self.at)
        font = v.TEXT_FONTS.get(here.text, r"\mathrm")
        inside = [i for i in range(start, stop) if self.tokens[i].text not in ("{", "}")]
        inner = v.TEXT_FONTS.get(self.tokens[inside[0]].text) if len(inside) == 2 else None
        if inner and self.tokens[inside[1]].text in v.LETTERS:  # as in \text{\textbf{x}} and \mbox{\bf x}
            letter = in_font(inner, self.row(inside[1], inside[1] + 1, depth + 1))
            return letter if font == r"\mathrm" else in_font(font, letter)
        raw = text_of(self.tokens[start:stop]) + self._space_before(stop)
        if raw in v.LETTERS or raw in v.DIGITS or (in_script and raw.strip().isalnum()):
            return in_font(font, self.row(start, stop, depth + 1))
        cuts = [i for i in range(start, stop) if self.tokens[i].text in ("$", r"\(", r"\)")]
        pieces: list[Glyph] = []
        for number, (left, right) in enumerate(zip([start - 1, *cuts], [*cuts, stop], strict=True)):
            if number % 2:
                formula = self.row(left + 1, right, depth + 1)
                is_bold = bool(_BOLD_MATH.search(text_of(self.tokens[start:left])))
                pieces += in_font(r"\boldsymbol", formula) if is_bold else formula
            elif words := _TEXT_MARKUP.sub("", text_of(self.tokens[left + 1 : right])):
                words = re.sub(r"\\[ ,;]|~|\\quad", " ", words)
                pieces.append(Glyph(WORDS, here.token, here.order, note=words + self._space_before(right)))
        if all(piece.text != WORDS or not piece.note.strip() for piece in pieces):
            return [piece for piece in pieces if piece.text != WORDS]
        if len(pieces) == 1:
            return pieces
        words = " ".join(piece.note for piece in pieces if piece.text == WORDS)
        return [Glyph(WORDS, here.token, here.order, arguments=(pieces,), note=words)]

    def _space_before(self, position: int) -> str:
        return " " if position < len(self.tokens) and self.tokens[position].spaced else ""

    def _decoration(self, here: Glyph, end: int, depth: int, in_script: bool) -> list[Glyph]:
        text = here.text
        if text in (r"\intertext", r"\shortintertext"):
            doubts = self._margin_note(here, end, depth)
            return [*doubts, Glyph(ROW, here.token, here.order), *doubts]
        if text in (r"\tag", r"\footnote", r"\marginpar"):
            self._skip_star(end)
            self._optional(end)
            return self._margin_note(here, end, depth)
        if text in v.REFERENCES:
            self._skip_star(end)
            self._optional(end)
            key = "".join(self._word(end).split())
            return [Glyph(WORDS, here.token, here.order, note=f"({key})", is_reference=True)]
        if text in (r"\hspace", r"\hphantom", r"\mspace"):
            self._skip_star(end)
            length = self._word(end)
            return [] if length.startswith("-") or depth else [Glyph(GAP, here.token, here.order)]
        if text in (r"\kern", r"\mkern", r"\hskip", r"\mskip"):
            size = re.match(r"-?[\d.]+[a-z]{2}", "".join(t.text for t in self.tokens[self.at : self.at + 12]))
            self.at = min(end, self.at + len(size[0])) if size else self.at
            return []
        if text in (r"\eqno", r"\leqno"):
            self.at = end
            return []
        if text in (r"\scalebox", r"\raisebox", r"\rule"):
            return self._box(here, end)
        if text in v.DISCARDING | v.DISCARDING_TWO | v.SPANNING:
            self._skip_star(end)
            self._optional(end)
            for _ in range(1 if text in v.DISCARDING else 2):
                self._span(end)
            return []
        if text in (r"\vdotswithin", r"\shortvdotswithin"):
            self._skip_star(end)
            self._span(end)
            return [replace(here, text=r"\dots")]
        if text == r"\vcenter":
            drawn = self._word(end)
            return [replace(here, text=":") if re.fullmatch(r"[^$]*(\\hbox\{[^$]*\.\}[^$]*){2}", drawn[:200]) else here]
        if text == r"\MoveEqLeft":
            self._optional(end)
            return []
        if text in (r"\overset", r"\underset", r"\stackrel", r"\cancelto"):
            label, marked = self._argument(here, end, depth), self._marked(here, end, depth)
            if text == r"\cancelto" or any(glyph.is_relation or glyph.text in v.ARROWS for glyph in marked):
                for glyph in marked if text != r"\cancelto" else ():
                    glyph.label = label
                return marked
            if marked and all(map(_takes_limits, marked)) and not (text == r"\underset" and marked[-1].subscript):
                if text == r"\underset":
                    marked[-1].subscript = label
                else:
                    marked[-1].superscripts += (label,) if label else ()
            elif len(marked) == 1 and label and all(map(_is_accent, label)):
                marked[0].text = f"{text}{{{spell(label)}}}{{{marked[0].text}}}"
            elif marked:
                marked[0].label = label  # it may say what an opaque operator ranges over
            return marked
        if text in (r"\xrightarrow", r"\xleftarrow", r"\xlongequal"):
            self._optional(end)
            label = self._argument(here, end, depth)
            return [replace(here, text="=") if text == r"\xlongequal" else replace(here, arguments=(label,))]
        if text in v.LABELLED:
            self._optional(end)
            marked = self._marked(here, end, depth)
            if "cancel" in text and len(marked) == 1 and marked[0].is_relation:
                return [replace(marked[0], text=_NEGATIONS.get(marked[0].text, r"\not"))]
            self._skip_labels(text, marked, end)
            if "cancel" not in text and self._peek(end) in ("^", "_"):
                return [*marked, flaw(f"this script on {text} may be a label or a part of the term", here)]
            return kept_together(marked, here, self.tokens[self.at - 1])
        if text in v.WRAPPERS or text in (r"\eqalign", r"\displaylines"):
            self._optional(end)
            marked = self._marked(here, end, depth, in_script)
            if text in (r"\boxed", r"\fbox") and set(texts(marked)) <= {GAP}:
                return [replace(here, text=r"\square")]
            if text in (r"\mathrel", r"\mathbin") and any(glyph.letter or glyph.is_word for glyph in marked):
                return [flaw(f"the operator {spell(marked)} is outside the notation", here)]
            return kept_together(marked, here, self.tokens[self.at - 1]) if text == r"\boxed" else marked
        return [here]

    def _box(self, command: Glyph, end: int) -> list[Glyph]:
        """Pass over the measures of a box. A rule that shows is a sign, and so is a mirror image."""
        self._optional(end)
        measures = [self._word(end) for _ in range(2 if command.text == r"\rule" else 1)]
        if command.text == r"\rule":
            is_strut = any(re.fullmatch(r"[0.]+ ?[a-z]*", measure) for measure in measures)
            return [] if is_strut else [replace(command, text=r"\blacksquare")]
        while span := self._optional(end):
            measures.append(text_of(self.tokens[slice(*span)]).strip())
        if command.text == r"\scalebox" and any(measure.startswith("-") for measure in measures):
            return [flaw("a mirrored symbol is outside the notation", command)]
        return []

    def _margin_note(self, command: Glyph, end: int, depth: int) -> list[Glyph]:
        """A tag or a note is a reason, and leaves nothing behind unless it reads as a condition."""
        pieces = self._text(command, end, depth, in_script=False)
        words = next((piece for piece in pieces if piece.text == WORDS and words_of(piece)), None)
        if words is None:
            shown = [glyph for piece in pieces for glyph in (piece.arguments[0] if piece.arguments else [piece])]
            said = spell(shown) if any(glyph.is_relation for glyph in shown) else ""
        elif command.text.endswith("intertext"):
            is_conditional = not {"if", "when", "for", "suppose", "assume", "provided"}.isdisjoint(words_of(words))
            said = quoted(words) if kind_of(words) == "condition" or is_conditional else ""
        else:
            said = quoted(words) if may_restrict(words) else ""
        note = f"{said} in its {command.text} may be a condition"
        return [Glyph(DOUBT, command.token, command.order, note=note)] if said and not depth else []

    def _marked(self, owner: Glyph, end: int, depth: int, in_script: bool = False) -> list[Glyph]:
        if self._peek(end) in v.RELATIONS:
            self.at += 1
            return self.row(self.at - 1, self.at, depth + 1)
        return self._argument(owner, end, depth, in_script=in_script)
