from pathlib import Path

import pytest

from proofcheck import prove
from proofcheck.api.sources import load

FIELDS = (Path(__file__).parent / "fields.tex").read_text("utf-8").split("\n\n")[1:]


@pytest.mark.parametrize("text", FIELDS, ids=lambda text: text.splitlines()[0].lstrip("% "))
def test_steps_from_many_fields_are_proved(text, write, proofs_in):
    answers = proofs_in(write("field.tex", text + "\n"))
    assert answers
    assert [position for position, proved in enumerate(answers) if proved is None] == []


@pytest.mark.parametrize(
    "lines",
    [
        ["scalar 0 < a, 0 < b < 1", "claim a^{150} b^{150} \\le a^{150} + b^{150}"],
        ["scalar a \\ge 0, b, c, d", "assume a (b + c) \\le 0, b + c > 0", "claim a d \\le 0"],
        ["scalar w > 0, r", "matrix A", "assume \\|I - w A\\| \\le r", "claim w \\|A\\| \\le 1 + r"],
        ["scalar t \\ge 0", "matrix A", "claim \\|(2 + t) A\\|_F = (2 + t) \\|A\\|_F"],
    ],
    ids=["high powers", "a factor that must vanish", "a scaled norm", "a factor of several terms"],
)
def test_the_short_search_proves(lines, proofs_of):
    assert all(proofs_of(*lines, thorough=False))


@pytest.mark.parametrize(
    "claim",
    [
        r"(a + b + c)^4 \le 27 (a^4 + b^4 + c^4)",
        r"(a + b + 1)^4 \le 27 (a^4 + b^4 + 1)",
        r"a^3 b + b^3 c + c^3 a \le a^4 + b^4 + c^4",
    ],
)
def test_cuts_go_on_while_they_gain_a_little(claim, proofs_of):
    assert all(proofs_of("scalar a, b, c", f"claim {claim}"))


@pytest.mark.parametrize(
    "claim",
    [
        r"\exp(\exp(\exp(a))) \le \exp(\exp(\exp(b)))",
        r"\log(1 + \exp(a)) \le \log(1 + \exp(b))",
        r"\sqrt{1 + \sqrt{a}} \le \sqrt{1 + \sqrt{b}}",
        r"\exp(a + c) \le \exp(b + c)",
        r"-\exp(b) \le -\exp(a)",
        r"|\log b - \log a| = \log b - \log a",
        r"\sum_{k=0}^n a^k \le \sum_{k=0}^n b^k",
        r"\max(c, d) \le \log(\exp(c) + \exp(d))",
        r"\log(1 + \exp(c)) \le \max(c, 0) + \log 2",
        r"\log(\exp(b) + \exp(c) + \exp(d)) \le \max(b, c, d) + \log 3",
        r"\exp(\max(c, d)) = \max(\exp(c), \exp(d))",
    ],
)
def test_rising_functions_are_compared_on_demand(claim, proofs_of):
    assert all(proofs_of(r"scalar a > 0, b, c, d", r"assume a \le b", "integer n", f"claim {claim}"))


@pytest.mark.parametrize(
    "claim",
    [r"\log(\exp(a) + \exp(b)) \le \max(a, b)", r"\log(\exp(a) + \exp(b)) < \max(a, b) + \log 2"],
    ids=["no constant", "strict"],
)
def test_a_false_bound_on_a_logarithm_is_not_proved(claim, proofs_of):
    assert proofs_of("scalar a, b", f"claim {claim}", thorough=False) == [None]


def test_a_step_under_a_definition_that_divides_serves_as_a_lemma(proofs_of):
    step, rate = proofs_of(
        "index k",
        "scalar L \\ge 1",
        "vector x_k",
        "define x_{k+1} = x_k - \\frac{1}{L} x_k",
        "claim \\|x_{k+1}\\| \\le (1 - 1/L) \\|x_k\\|",
        "claim \\|x_k\\| \\le (1 - 1/L)^k \\|x_0\\|",
    )
    assert rate.lemmas == (step,)


def test_a_chain_with_an_o_term_does_not_end_a_later_search(write, proofs_in):
    text = r"""
        % pc: small h
        % pc: integer N
        \[ (1 + h)^2 = 1 + 2 h + O(h^2) \le 1 + O(h) \]
        \[ (1 + h)^N \ge 1 + N h \]
        """
    assert all(proofs_in(write("a.tex", text)))


def test_a_lemma_is_of_no_use_once_its_hypothesis_is_out_of_force(write, proofs_in):
    text = r"""
        % pc: scalar a
        \begin{proof}
        % pc: assume a \ge 2
        \[ a \ge 1 \]
        \end{proof}
        \[ a \ge 1 \]
        """
    inside, outside = proofs_in(write("a.tex", text))
    assert inside is not None
    assert outside is None


def test_a_clash_names_only_the_hypotheses_that_take_part(write):
    text = "% pc: vector x, y\n% pc: assume \\|x\\| \\le 1, \\|y\\| \\le 1, \\|2 x\\| > 2\n\\[ x = y \\]\n"
    clash = prove.find_clash(load(write("a.tex", text)).steps[0].context)
    assert [str(hypothesis.statement) for hypothesis in clash] == [r"\|x\| \le 1", r"\|2 x\| > 2"]


def powers(depth):
    claim = rf"claim \|A^{{{depth}}} - B^{{{depth}}}\| \le {depth} \|A - B\|"
    return "matrix A, B", r"assume \|A\| \le 1, \|B\| \le 1", claim


def network(depth):
    left, right = "x", "y"
    for layer in range(depth):
        left, right = (rf"\sigma(W_{{{layer}}} {inside})" for inside in (left, right))
    context = "index k", "matrix W_k", "vector x, y", r"map \sigma: vector -> vector", r"lipschitz \sigma: 1"
    return *context, r"assume \|W_k\| \le 1", rf"claim \|{left} - {right}\| \le \|x - y\|"


@pytest.mark.parametrize("lines", [powers, network])
def test_doubling_the_depth_costs_at_most_eight_times_the_work(lines, search_for):
    shallow, deep = (search_for(*lines(depth)) for depth in (16, 32))
    assert isinstance(shallow.run(), prove.Proved)
    assert isinstance(deep.run(), prove.Proved)
    assert deep.work <= 8 * shallow.work
