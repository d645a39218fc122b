"""The many ways to typeset one display. None of them changes what it says."""

import re

_SYNONYMS = {
    r"\le": [r"\le", r"\leq", r"\leqslant", "≤"],
    r"\ge": [r"\ge", r"\geq", r"\geqslant", "≥"],
    r"\ne": [r"\ne", r"\neq", r"\not="],
    r"\implies": [r"\implies", r"\Rightarrow", r"\Longrightarrow", r"\quad\Rightarrow\quad"],
    r"\quad": [r"\quad", r"\qquad"],
}
_ONE_ROW = [r"\[ @ \]", "$$ @ $$", "equation", "equation*", "displaymath", "gather*", "align*"]
_ROWS = ["align", "align*", "align*", "\\[ \\begin{aligned}\n@\n\\end{aligned} \\]"]
REASONS = [
    "«by the triangle inequality»",
    "«(by Lemma 2)»",
    r"«by» \eqref{eq:first}",
    "«(Cauchy--Schwarz)»",
    "«by convexity»",
    "«(expanding the square)»",
]


def aligned(tex):
    """The row with an alignment mark before its first relation."""
    return re.sub(r" (?=(?:\\le|\\ge|\\ne|[<>=]) )", " &", tex, count=1)


def display(random, *rows):
    """The rows as a display. Words stand in «»."""
    body = " \\\\\n".join(rows).replace("» «", " ") + random.choice(["", "", ".", " ,", r" \, ."])
    command = random.choice([r"\text", r"\text", r"\text", r"\mbox", r"\textrm"])
    spellings = {name: random.choice(options) for name, options in _SYNONYMS.items()}
    if random.random() < 0.2:  # a name between words may be typed inside them
        body = re.sub(r"» (\\?\w+) «", r" $\1$ ", body)
    body = re.sub(r"«(.*?)»", lambda words: f"{command}{{ {words[1]} }}", body)
    body = re.sub(r"\\[a-zA-Z]+", lambda name: spellings.get(name[0], name[0]), body)
    frame = random.choice(_ROWS if len(rows) > 1 or "&" in body else _ONE_ROW)
    if "@" in frame:
        return frame.replace("@", body)
    mark = random.choice(["", "", r" \label{eq:this}", r" \tag{3}"])
    return f"\\begin{{{frame}}}\n{body}{mark}\n\\end{{{frame}}}"


def beside(random, claim, clause):
    """The rows of a claim with a clause after it."""
    return random.choice(
        [
            [rf"{claim} \quad {clause}"],
            [rf"{claim}, \quad {clause}"],
            [f"{aligned(claim)} && {clause}"],
            [aligned(claim), rf"&\quad {clause}"],
        ]
    )
