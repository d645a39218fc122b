import pytest

MIXED = r"""
    % pc: scalar \eta > 0, L > 0, c
    \[ \frac{c (1 - \eta L)}{1 - \eta L} = c \]
    \[ \frac{\eta L}{\eta} = L \]
"""


@pytest.fixture
def step(write, steps_of):
    def step(context, claim):
        directives = "".join(f"% pc: {line}\n" for line in context.split("; "))
        (found,) = steps_of("--instances", "10", write("a.tex", rf"{directives}\[ {claim} \]"))
        assert found["verdict"] == "proved"
        return found

    return step


@pytest.mark.parametrize(
    ("context", "claim"),
    [
        ("scalar a > 0", "a / a = 1"),
        ("scalar a", r"\frac{1 + a^2}{1 + a^2} = 1"),
        ("scalar a", r"\log(\exp(a)) = a"),
        ("scalar a", r"a / a = 1 \quad \text{if } a > 2"),
        ("scalar 0 < q < 1", r"\frac{1 - q^2}{1 - q} = 1 + q"),
        ("scalar a > 0, p", r"a^p \le a^p + 1"),
        (r"index k \ge 1", "k / k = 1"),
        ("dimension n", r"\sqrt{n} \sqrt{n} = n"),
        ("matrix A; invertible A", "A A^{-1} = I"),
        (r"vector x; assume \|x\| \ge 1", r"\|x\| / \|x\| = 1"),
        ("index k; integer N; scalar a_k > 0", r"\sum_{k=1}^N a_k / a_k = N"),
        (r"scalar a > 0; define b = 1 / a", "a b = 1"),
    ],
)
def test_a_proviso_that_the_hypotheses_imply_is_not_listed(step, context, claim):
    assert step(context, claim)["provided"] == []


@pytest.mark.parametrize(
    ("context", "claim", "provided"),
    [
        (r"scalar a \ge 0", "a / a = 1", r"a \ne 0"),
        (r"scalar a \ge 0", r"\sqrt{a} \sqrt{a} / a = 1", r"a \ne 0"),
        ("scalar a > 0, b", r"\frac{a + b}{a + b} = a / a", r"a + b \ne 0"),
        ("scalar a, p", r"a^p \le a^p + 1", r"a^{p} \text{ is a real number}"),
        ("index k", "k / k = 1", r"k \ne 0"),
        ("matrix A, B; invertible B", "A A^{-1} = B B^{-1}", r"A \text{ is invertible}"),
        ("index k; integer N; scalar a_k; assume a_1 > 0", r"\sum_{k=1}^N a_k / a_k = N", r"a_{k} \ne 0"),
        (r"scalar a; define b = 1 / a", "a b = 1", r"a \ne 0"),
    ],
)
def test_any_other_proviso_is_listed(step, context, claim, provided):
    assert step(context, claim)["provided"] == [provided]


def test_a_hypothesis_that_only_implies_a_proviso_counts_as_used(cli, write):
    report = cli("check", write("a.tex", "% pc: scalar a\n% pc: assume a > 1\n\\[ a / a = 1 \\]")).stdout
    assert "from a > 1" in report
    assert "no proof used" not in report


def test_the_summary_counts_provisos_and_quiet_shows_them(cli, write):
    for _ in ("searched", "cached"):
        report = cli("check", "--quiet", write("a.tex", MIXED)).stdout
        assert "provided 1 - η L ≠ 0" in report
        assert "a.tex:3" not in report
        assert "2 steps in 1 file: 2 proved; 1 proof rests on a proviso." in report
