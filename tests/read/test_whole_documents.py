import re

from proofcheck.check.run import check_document
from proofcheck.read import read_text

PROSE = "The error $e_k$ falls by a factor in each round, as \\emph{Lemma}~\\ref{main} shows. " * 40
DISPLAY = r"\begin{align} \norm{%d x + y} &\le %d \norm{x} + \norm{y} \end{align}"
BROKEN = {
    20: r"\[ \norm{x} \le (\norm{y} \]",
    70: r"\begin{align} \norm{x &\le 1 \end{align}",
    120: r"\[ \norm{x} \le \undefined{y}",
    170: r"\begin{equation} \frac{1}{ \le 2 \end{equation}",
}
VERDICTS = {"true": "proved", "false": "refuted", "malformed": "unread", "open": "unknown", "vacuous": "vacuous"}


def test_a_book_with_a_few_broken_displays_is_checked_to_its_end(write, steps_of):
    pages = [f"{PROSE}\n{BROKEN.get(page) or DISPLAY % (page, page)}\n\n{PROSE}\\newpage\n" for page in range(1, 201)]
    preamble = "\\documentclass{book}\n\\newcommand{\\norm}[1]{\\|#1\\|}\n% pc: vector x, y\n\\begin{document}\n"
    steps = steps_of("--instances", 1, write("book.tex", preamble + "".join(pages) + r"\end{document}"))
    assert [step["verdict"] for step in steps] == ["unread" if page in BROKEN else "proved" for page in range(1, 201)]


def test_the_shared_notation_cases_get_their_verdicts(shared):
    """The labels are model-labelled."""
    cases = sorted((shared / "cases" / "notation").iterdir())
    assert cases
    for path in cases:
        text = path.read_text("utf-8")
        labels = [label for marker in re.findall(r"%%:([a-z ]+)", text) for label in marker.split()]
        document = read_text(re.sub(r"%%:.*", "", text), file=path.name)
        result = check_document(document, instances=20, diagnose=False)
        assert result.verdicts == [VERDICTS[label] for label in labels], path.name
