import pytest

from proofcheck import prove
from proofcheck.check.cache.memo import Memo
from proofcheck.check.diagnosis import diagnose
from proofcheck.check.run import check_document
from proofcheck.read import read_text

VECTORS = "vector x, y, z\nmatrix A\nscalar a, b"


def checked(display, context=VECTORS):
    result = check_document(read_text(rf"\[ {display} \]", context=context), instances=20)
    assert not result.diagnosis.fault
    return result


def texts(result):
    return [suggestion.text for suggestion in result.diagnosis.suggestions]


def test_the_published_note(shared):
    text, context = ((shared / "gnn" / name).read_text("utf-8") for name in ("note.md", "note.pc"))
    result = check_document(read_text(text, file="note.md", context=context), instances=20)
    assert result.verdicts == ["unread"] * 4 + ["proved", "refuted", "refuted", "unread", "unread", "proved"]
    symbol, brace = result.diagnosis.suggestions
    assert r"write H_{\ell}(S) for the second H_{\ell}(\tilde{S})" in symbol.text
    assert "move the brace" in brace.text
    assert (symbol.steps, brace.steps) == ((5, 6), (7, 8))
    assert [conclusion.verdict for conclusion in result.diagnosis.conclusions] == ["proved"]

    text = text.replace(r"-H_{\ell }(\tilde{S})x_{\ell -1}||", r"-H_{\ell }(S)x_{\ell -1}||")
    text = text.replace(r"H_{\ell (\tilde{S})}", r"H_{\ell}(\tilde{S})")
    mended = check_document(read_text(text, file="note.md", context=context), instances=20, diagnose=False)
    assert mended.verdicts[4:] == ["proved"] * 6


@pytest.mark.parametrize(
    ("display", "advice"),
    [
        (r"\|x + y\| = \|x\| + \|y\|", r"write \le for ="),
        (r"\|x - y\|^2 = \|x\|^2 + 2 \langle x, y \rangle + \|y\|^2", r"-2 \langle x, y \rangle"),
        (r"\|x + y\|^2 = \|x\|^2 + 2 \langle x, y \rangle + \|y\|", r"write \|y\|^{2} for \|y\|"),
        (r"\|A x\| \le \|x\|", r"\|A\| \|x\|"),
        (r"\|x + y + z\|^2 \le 2 (\|x\|^2 + \|y\|^2 + \|z\|^2)", "write 3 for the first 2"),
        (r"\|x + y\| \le \|x\| + \|y", r"put \|"),
        (r"a (a + b = a^2 + a b", "put )"),
        (r"\|x + y\| \le \|x\| + \|w\|", "write y for w"),
    ],
)
def test_edits(display, advice):
    assert advice in texts(checked(display))[0]


@pytest.mark.parametrize(
    ("display", "context", "directive"),
    [
        (r"\|a x\| = a \|x\|", VECTORS, r"assume a \ge 0"),
        (r"\langle A x, y \rangle = \langle x, A y \rangle", VECTORS, "symmetric A"),
        (r"\|A x\| \le \|x\|", VECTORS, r"assume \|A\| \le 1"),
        (
            r"\|\sigma(x)\| \le \|x\|",
            "vector x\nmap \\sigma: vector -> vector\nlipschitz \\sigma: 1",
            r"assume \sigma(0) = 0",
        ),
        (r"a_{k-1} \le 1", "index k\nscalar a_k\nassume a_k \\le 1", r"\text{if } k \ge 1"),
    ],
)
def test_missing_hypotheses(display, context, directive):
    offered = [suggestion.replacement for suggestion in checked(display, context).diagnosis.suggestions]
    assert directive in offered


def test_no_hypothesis_is_offered_that_contradicts_the_context():
    assert not any("hypothesis" in text for text in texts(checked(r"|a| = a", "scalar a < 0")))


def test_one_slip_that_breaks_two_steps_is_reported_once():
    result = checked(r"\|A (x + y)\| = \|A x + A z\| \le \|A x\| + \|A y\|")
    assert result.verdicts == ["refuted", "refuted"]
    (suggestion,) = result.diagnosis.suggestions
    assert (suggestion.steps, suggestion.replacement) == ((0, 1), r"\|A x + A y\|")


def test_two_slips_in_neighbouring_lines_are_both_found():
    result = checked(r"\|A (x + y)\| = \|A x + A z\| \le \|A x\| - \|A y\|")
    assert [s.replacement for s in result.diagnosis.suggestions] == [r"\|A x + A y\|", r"\|A x\| + \|A y\|"]


@pytest.mark.parametrize(
    ("display", "verdict"),
    [(r"(a + b)^2 = a^2 + b^2 \le 2 a^2 + 2 b^2", "proved"), (r"(a + b)^2 = a^2 + b^2 = b^2 + a^2", "refuted")],
)
def test_the_conclusion_is_judged_on_its_own(display, verdict):
    assert [conclusion.verdict for conclusion in checked(display).diagnosis.conclusions] == [verdict]


def test_a_chain_that_turns_has_no_conclusion():
    assert not checked(r"a \le a + 1 \ge a - 1").diagnosis.conclusions


def test_idle_hypotheses_are_listed():
    result = checked(r"\|A x\| \le \|x\|", VECTORS + "\nassume \\|A\\| \\le 1, \\|y\\| \\le 1")
    assert [str(hypothesis.statement) for hypothesis in result.diagnosis.unused] == [r"\|y\| \le 1"]


def test_variants_that_only_look_true_cost_little_search(monkeypatch):
    """The step fails only where A x = 0, so many of its false variants pass the screening."""
    searches = []

    class Recorded(prove.Search):
        def __init__(self, *arguments):
            super().__init__(*arguments)
            searches.append(self)

    document = read_text(r"\[ \|A x\| > 0 \]", context=VECTORS)
    results = check_document(document, instances=20, diagnose=False).steps
    monkeypatch.setattr(prove, "Search", Recorded)
    assert diagnose(document, results, {}, Memo(0)).suggestions
    assert 0 < sum(search.work for search in searches) < 2 * prove.SHORT_SEARCH
