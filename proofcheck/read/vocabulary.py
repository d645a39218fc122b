"""What the standard commands and Unicode characters mean."""

import re
import unicodedata
from functools import cache

from proofcheck import operators as ops
from proofcheck.operators.linear import ORDERS


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def commands(names: str) -> frozenset[str]:
    return frozenset("\\" + name for name in words(names))


def _spellings(table: dict[str, str]) -> dict[str, str]:
    return {other: usual for usual, others in table.items() for other in others.split()}


CAPITAL_GREEK = commands("Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega")
GREEK = CAPITAL_GREEK | commands(
    """alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa varkappa lambda mu nu xi pi varpi
    rho varrho sigma varsigma tau upsilon phi varphi chi psi omega varGamma varDelta varTheta varLambda varXi varPi
    varSigma varUpsilon varPhi varPsi varOmega"""
)
LETTERS = GREEK | commands("ell hbar imath jmath") | set("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ")
DIGITS = frozenset("0123456789")
ACCENTS = commands(
    "tilde widetilde hat widehat bar overline underline vec dot ddot check breve acute grave mathring overrightarrow"
)
FONTS = commands("mathbf boldsymbol mathsf mathcal mathscr mathfrak mathbb mathtt mathrm mathit operatorname")
FONT_SWITCHES = {rf"\{short}": rf"\math{short}" for short in ("bf", "rm", "cal", "sf", "tt", "it")}
FONT_SWITCHES |= {r"\boldmath": r"\boldsymbol"}
TEXTS = commands("text mbox hbox textrm textnormal textup textit textsl emph textbf textsf texttt textsc makebox")
TEXT_FONTS = {
    command: rf"\math{font}"
    for font, series in {"bf": "bfseries", "sf": "sffamily", "tt": "ttfamily", "it": "itshape"}.items()
    for command in commands(f"text{font} {font} {series}")
}
MARKS = frozenset({"*", r"\star", r"\dagger", r"\prime", r"\circ", r"\sharp", r"\flat", r"\natural", r"\perp"})

BRACKETS = {"(": ")", "[": "]", r"\{": r"\}", r"\langle": r"\rangle", r"\lfloor": r"\rfloor", r"\lceil": r"\rceil"}
CLOSERS = frozenset(BRACKETS.values())
BARS = frozenset({"|", r"\|"})
SIDED_BARS = {r"\lvert": ("|", "l"), r"\rvert": ("|", "r"), r"\lVert": (r"\|", "l"), r"\rVert": (r"\|", "r")}
SIZES = {rf"\{size}{side}": side for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r", "m")}
SIZES |= {r"\left": "l", r"\right": "r", r"\mleft": "l", r"\mright": "r", r"\middle": "", r"\delimsize": ""}

SIGNS = frozenset("+-")
TIMES = frozenset({r"\cdot", r"\times", "*"})
OPERATORS = SIGNS | TIMES | {"/", r"\odot", r"\pm", r"\mp", r"\circ", r"\otimes", r"\oplus"}
RELATIONS = {"=": "=", r"\le": "<=", "<": "<", r"\ge": ">=", ">": ">", r"\ne": "!="}
RELATIONS |= {sign: sign for sign in ORDERS}
OTHER_RELATIONS = commands(
    """approx approxeq lesssim gtrsim lessapprox gtrapprox sim simeq cong asymp propto ll gg lll ggg
    precsim succsim in notin ni subset subseteq subsetneq supset supseteq supsetneq
    sqsubseteq sqsupseteq to longrightarrow mapsto longmapsto gets leftarrow longleftarrow leftrightarrow rightharpoonup
    rightsquigarrow searrow nearrow uparrow downarrow doteq nleq ngeq nless ngtr nleqslant ngeqslant lneq gneq lneqq
    gneqq lessgtr gtrless perp models vdash not xrightarrow xleftarrow thickapprox thicksim eqsim nsim nsubseteq"""
)
ARROWS = commands("implies impliedby iff")

SPACES = commands(", ; : > enspace enskip thinspace medspace thickspace space nobreakspace") | {"~", "\\ "}
IGNORED = commands(
    """! / - displaystyle textstyle scriptstyle scriptscriptstyle limits nolimits nonumber notag qedhere qed allowbreak
    nobreak negthinspace negmedspace negthickspace relax protect xspace strut mathstrut hline centering small
    footnotesize scriptsize tiny normalsize large Large LARGE huge Huge par displaybreak allowdisplaybreaks
    unboldmath noindent medskip smallskip bigskip pause begingroup endgroup bgroup egroup aftergroup
    IEEEnonumber IEEEyesnumber IEEEyessubnumber IEEEnosubnumber IEEEQEDhere nonscript normalfont global long"""
)
END_MARKS = commands("square blacksquare Box checkmark qedsymbol")
REFERENCES = commands("eqref ref cref Cref autoref labelcref pageref cite citep citet")
DEFINING = commands("coloneqq coloneq eqqcolon eqcolon triangleq") | set("≔≕≜≝")
# These lose their first argument.
DISCARDING = commands(
    """label tag vspace phantom vphantom color textcolor colorbox footnote
    index noalign require class cssId style htmlClass href raisebox scalebox marginpar todo stepcounter refstepcounter
    mathcolor"""
)
DISCARDING_TWO = commands("addtocounter setcounter setlength addtolength resizebox fcolorbox rule")
SPANNING = commands("multicolumn IEEEeqnarraymulticol")
OVERLAYS = commands("onslide uncover visible alert action")  # of beamer; each may take a <2->
# These keep only their argument.
WRAPPERS = commands(
    """boxed ensuremath mathrel mathbin mathop mathord mathopen mathclose mathpunct mathinner smash mathclap mathllap
    mathrlap lefteqn shoveleft shoveright mathnormal smashoperator bbox Aboxed fbox"""
)
LABELLED = commands("underbrace overbrace underbracket overbracket cancel bcancel xcancel")
FUNCTIONS = frozenset(name for operator in ops.OPERATORS for name in operator.spellings if "{" not in name)
# Notation with no reading. A term that one of these opens is opaque.
UNREAD_FUNCTIONS = commands("det dim deg gcd sin cos tan cot sec csc sinh cosh coth arcsin arccos arctan lg Re Im")
INTEGRALS = commands("int iint iiint oint")
BINDING_SIGNS = INTEGRALS | commands("sum prod max min lim limsup liminf sup inf arg partial bigoplus bigotimes")
RANDOM = words(r"\mathbb{E} \mathbb{P} \mathbb{V} \mathrm{Var} \mathrm{Cov} \mathrm{Pr} \mathrm{var} \Pr")
INFIXES = commands("circ otimes oplus ominus oslash wedge vee star bmod")
OUTSIDE = END_MARKS.union(
    UNREAD_FUNCTIONS,
    BINDING_SIGNS,
    INFIXES,
    commands(
        "Pr ker binom pm mp cup cap bigcup bigcap setminus emptyset varnothing pmod mod lfloor rfloor lceil rceil"
    ),
    commands("choose dagger top intercal neg % # exists forall"),
)

ALIASES = _spellings(
    {
        r"\le": r"\leq \leqslant \leqq \eqslantless ≤ ⩽ ≦",
        r"\ge": r"\geq \geqslant \geqq \eqslantgtr ≥ ⩾ ≧",
        r"\ne": r"\neq ≠",
        "<": r"\lt ＜",
        ">": r"\gt ＞",
        "=": r"\equiv \coloneqq \coloneq \eqqcolon \eqcolon \triangleq ≡ ≔ ≕ ≜ ≝ ＝",
        "-": "− – ‐ ‑ －",
        "+": "＋",
        "*": r"\ast ∗",
        "/": r"∕ ⁄ \div ÷ \slash",
        "'": "′ ’",
        ",": "，",
        ".": "。 ．",
        ";": "；",
        ":": r"\colon \vcentcolon",
        "(": r"\lparen （",
        ")": r"\rparen ）",
        "[": r"\lbrack",
        "]": r"\rbrack",
        "|": r"\vert \mid ∣",
        r"\|": r"\Vert \parallel ‖ ∥",
        r"\{": r"\lbrace",
        r"\}": r"\rbrace",
        r"\langle": r"⟨ 〈 〈 \lang",
        r"\rangle": r"⟩ 〉 〉 \rang",
        r"\cdot": r"· ⋅ ∙ \cdotp \centerdot",
        r"\dots": r"\ldots \cdots \vdots \dotsb \dotsc \dotsm \dotso \dotsi … ⋯ ⋮",
        r"\frac": r"\tfrac \dfrac \cfrac \nicefrac \sfrac",
        r"\binom": r"\tbinom \dbinom",
        r"\implies": r"\Rightarrow \Longrightarrow \Downarrow ⇒ ⟹ ⇓",
        r"\impliedby": r"\Leftarrow \Longleftarrow \Uparrow ⇐ ⟸ ⇑",
        # A denied arrow claims neither of its sides, as an equivalence does not.
        r"\iff": r"\Leftrightarrow \Longleftrightarrow \Updownarrow ⇔ ⟺ ⇕ "
        r"\nRightarrow \nLeftarrow \nLeftrightarrow ⇏ ⇍ ⇎",
        r"\neg": r"\lnot ¬",
        r"\nexists": "∄",
        r"\cup": "∪",
        r"\cap": "∩",
        r"\setminus": r"\smallsetminus \backslash ∖",
        r"\to": r"\rightarrow → ⟶",
        r"\boldsymbol": r"\bm \pmb",
        r"\mathbf": r"\bold \symbf \mathbold",
        r"\mathbb": r"\Bbb \mathds \mathbbm",
        r"\operatorname": r"\operatornamewithlimits",
        r"\quad": r"\qquad \hfill \hfil",
        "\\\\": r"\cr \newline \tabularnewline",
        r"\land": "∧",
        r"\lor": "∨",
        r"\sum": "∑",
        r"\prod": "∏",
        r"\sqrt": "√",
        r"\infty": "∞",
        r"\nabla": "∇",
        r"\partial": "∂",
        r"\int": "∫",
        r"\times": "×",
        r"\odot": "⊙",
        r"\circ": "∘",
        r"\pm": "±",
        r"\top": "⊤",
        r"\intercal": "⊺",
        r"\star": "⋆",
        r"\dagger": r"† \dag",
        r"\in": "∈",
        r"\notin": "∉",
        r"\subset": "⊂",
        r"\subseteq": "⊆",
        r"\forall": "∀",
        r"\exists": "∃",
        r"\approx": "≈",
        r"\sim": "∼",
        r"\simeq": "≃",
        r"\cong": "≅",
        r"\propto": "∝",
        r"\lesssim": "≲",
        r"\gtrsim": "≳",
        r"\ll": "≪",
        r"\gg": "≫",
        r"\prec": "≺",
        r"\succ": "≻",
        r"\preceq": r"⪯ ≼ \preccurlyeq",
        r"\succeq": r"⪰ ≽ \succcurlyeq",
        r"\nleq": "≰",
        r"\ngeq": "≱",
        r"\nless": "≮",
        r"\ngtr": "≯",
        r"\gets": "←",
        r"\mapsto": "↦",
        r"\therefore": "∴",
        r"\because": "∵",
        r"\square": "□ ∎",
        r"\ell": "ℓ",
        r"\epsilon": "ϵ",
        r"\phi": "ϕ",
        r"\vartheta": "ϑ",
        r"\varrho": "ϱ",
        r"\mu": "µ",
        r"\Delta": "∆",
    }
)
# Unicode does not say which of TeX's two letters these are. The document's other formulas do.
TWO_FACED = {"ε": (r"\varepsilon", r"\epsilon"), "φ": (r"\varphi", r"\phi")}
WIDE_ACCENTS = {r"\widetilde": r"\tilde", r"\widehat": r"\hat", r"\overline": r"\bar", r"\overrightarrow": r"\vec"}
COMBINING = {"\u0303": r"\tilde", "\u0302": r"\hat", "\u0304": r"\bar", "\u0305": r"\bar", "\u0307": r"\dot"}
COMBINING |= {"\u0308": r"\ddot", "\u20d7": r"\vec", "\u030c": r"\check"}
_UNICODE_FONTS = {"BOLD ITALIC": r"\boldsymbol", "BOLD": r"\mathbf", "DOUBLE-STRUCK": r"\mathbb", "SCRIPT": r"\mathcal"}
_UNICODE_FONTS |= {"SANS-SERIF": r"\mathsf", "FRAKTUR": r"\mathfrak", "MONOSPACE": r"\mathtt"}

_KNOWN = commands("frac sqrt sum prod nabla dots infty over land lor quad therefore because").union(
    *(LETTERS, ACCENTS, FONTS, TEXTS, BRACKETS, CLOSERS, OPERATORS, RELATIONS, OTHER_RELATIONS, ARROWS),
    *(FUNCTIONS, OUTSIDE, ALIASES, SIDED_BARS, SIZES),
)


def is_unknown_command(text: str) -> bool:
    return text[0] == "\\" and text[1:].isalpha() and text not in _KNOWN


@cache
def unicode_spelling(character: str) -> tuple[str, ...]:
    """The TeX tokens for a character. A raised or lowered one starts with ^ or _."""
    if character.isascii() or character in ALIASES or character in TWO_FACED:
        return (character,)
    name = unicodedata.name(character, "")
    if greek := re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", name):
        letter = greek[2].lower().replace("lamda", "lambda")
        command = "\\" + (letter if greek[1] == "SMALL" else letter.title())
        return (command if command in GREEK else character,)
    kind, *codes = unicodedata.decomposition(character).split() or [""]
    parts = [chr(int(code, 16)) for code in codes]
    if kind in ("<super>", "<sub>"):
        return ("^" if kind == "<super>" else "_", *unicode_spelling(parts[0]))
    if kind == "<fraction>" and len(parts) == 3:
        return (r"\frac", parts[0], parts[2])
    if kind == "<font>":
        font = next((font for style, font in _UNICODE_FONTS.items() if style in name), None)
        return (font, "{", *unicode_spelling(parts[0]), "}") if font else unicode_spelling(parts[0])
    if len(parts) == 1 and parts[0] in COMBINING and not kind.startswith("<"):
        return (COMBINING[parts[0]], "{", *unicode_spelling(chr(int(kind, 16))), "}")
    return (character,)
