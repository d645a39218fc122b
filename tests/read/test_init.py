import pytest

DISPLAYS = r"""
$$ \|x_{k+1} - x^*\| \le \|T(x_k) - T(x^*)\| \le q \|A x_k - x^*\| $$
$$ x_N = x_0 + \sum_{i=0}^{N-1} (x_{i+1} - x_i) $$
"""


@pytest.mark.parametrize("file", ["d.tex", "d.md"])
def test_pasting_the_output_leaves_no_guess(cli, write, document_of, file):
    starter = cli("init", write(file, DISPLAYS)).stdout
    steps = document_of(starter + DISPLAYS, file, context="").steps
    assert [(step.unread, step.guessed) for step in steps] == [(None, ())] * 3
    assert cli("init", write(file, starter + DISPLAYS)).stdout == ""


def test_the_bare_form_is_a_context_file(cli, write):
    assert cli("init", "--bare", write("d.tex", DISPLAYS)).stdout.splitlines() == [
        "integer N",
        "index k",
        "scalar q",
        "vector x_k, x^*",
        "matrix A",
        "map T: vector -> vector",
    ]


def test_a_name_with_two_uses_is_pointed_out(cli, write):
    done = cli("init", write("d.tex", r"\[ \|x\| \le 1 \] \[ x < 1 \]"))
    assert "x is used as a scalar and as a vector" in done.stderr


def test_a_file_without_steps_is_refused(cli, write):
    done = cli("init", write("d.tex", "$a = b$"))
    assert done.exit_code == 2
    assert "no step" in done.stderr
