import pytest

from proofcheck.errors import ProofcheckError


@pytest.fixture
def hypotheses(document_of):
    def hypotheses(text):
        return [[str(h.statement) for h in step.context.hypotheses] for step in document_of(text, context="").steps]

    return hypotheses


def test_a_directive_lasts_to_the_end_of_its_proof_or_to_reset(hypotheses):
    text = r"""% pc: scalar a > 0
    \begin{proof}
    % pc: assume a < 1
    \[ a = a \] \end{proof} \[ a = a \]
    % pc: reset
    \[ 1 = 1 \]"""
    assert hypotheses(text) == [["a > 0", "a < 1"], ["a > 0"], []]


def test_given_and_skip_yield_no_steps(document_of, hypotheses):
    text = "% pc: scalar a\n% pc: given\n\\[ 0 < a \\le 1 \\]\n% pc: skip\n\\[ a = 2 \\]\n% pc: claim a^2 \\le a"
    assert hypotheses(text) == [["0 < a", r"a \le 1"]]
    assert document_of(text).skipped == 1


def test_a_sort_that_follows_from_a_definition_or_a_hypothesis_is_no_guess(reading):
    context = "matrix A\nvector x\ndefine r = A x - b\nassume A y = x"
    assert reading(r"\[ \|r\| \le \|y\| + \|b\| \]", context=context) == r"\|r\| \le \|y\| + \|b\|"


def test_directives_take_the_spellings_of_the_document(reading, hypotheses):
    context = "vector d\nmatrix A\nmap \\text{prox}: vector -> vector"
    expected = r"\frac{d^{\top} d}{d^{\top} A d} \le \|\mathrm{prox}(d)\|"
    assert reading(r"\[ \frac{d^T d}{d^T A d} \le \|\operatorname{prox}(d)\| \]", context=context) == expected
    assert hypotheses("% pc: assume $p \\in (0, 1]$\n\\[ p = p \\]") == [["0 < p", r"p \le 1"]]


def test_the_longest_declared_name_wins(reading):
    context = "index k\nscalar \\delta, c, c_h\nvector x, \\delta x, x^{(k)}"
    assert reading(r"\[ \delta{x} = c_{h} x^{(k+1)} \]", context=context) == r"\delta x = c_h x^{(k + 1)}"


@pytest.mark.parametrize(
    ("directives", "cause"),
    [
        ("vectr x", "did you mean `vector`"),
        ("vector x y", "put commas between names"),
        ("index k\ndimension n_k", "one fixed name"),
        ("map f", "write a map as in"),
        ("vector x\nassume x \\le 1", "cannot compare"),
        ("assume forall u: u = u", "forall needs a sort"),
        ("scalar a\ndefine a = a + 1", "circular"),
        ("define a = 1\ndefine a = 2", "already defined"),
        ("lipschitz T", "needs a constant"),
        ("apply one", "no step above is named one"),
        ("given", "no display follows"),
    ],
)
def test_a_wrong_directive_gets_its_place_and_a_fix(document_of, directives, cause):
    lines = directives.splitlines()
    with pytest.raises(ProofcheckError, match=cause) as caught:
        document_of("".join(f"% pc: {line}\n" for line in lines), context="")
    assert caught.value.place.line == len(lines)
