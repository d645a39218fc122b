import pytest

from proofcheck import check_file

HYPOTHESES = [
    "proof.assume(eq(xt[0], x[0]))",
    "proof.assume(norm(x[0]) <= 1)",
    "proof.assume(eq(sigma(0), 0))",
    "proof.lipschitz(sigma, 1)",
    "proof.assume(norm(H[l](S)) <= 1)",
    "proof.assume(norm(H[l](St)) <= 1)",
    "proof.assume(norm(H[l](St) - H[l](S)) <= c_h * eps)",
]


@pytest.fixture
def edited(root, write):
    from proofcheck.api.sources import load
    from proofcheck.check import check_document

    def edited(*replacements):
        source = (root / "derivations/layer_inheritance.py").read_text("utf-8")
        for old, new in replacements:
            assert source.count(old) == 1
            source = source.replace(old, new)
        return check_document(load(write("edited.py", f"from fractions import Fraction\n{source}")), diagnose=False)

    return edited


def assert_proved_with_instances(result):
    assert result.verdicts == ["proved"] * 7
    for step in result.steps:
        assert step.evidence.instances >= 200
        assert step.evidence.confirmed >= 20
        assert step.evidence.digits >= 50
        assert max(step.evidence.dimensions) == 8


def test_it_is_proved_from_seven_hypotheses(root):
    result = check_file(root / "derivations/layer_inheritance.py")
    assert_proved_with_instances(result)
    stated = [h for h in result.steps[-1].step.context.hypotheses if not h.is_bound]
    assert len(stated) == len(HYPOTHESES) + 2  # and the two definitions
    assert result.diagnosis.unused == ()


@pytest.mark.parametrize("hypothesis", HYPOTHESES)
def test_each_hypothesis_is_needed(edited, hypothesis):
    verdicts = edited((hypothesis, "pass")).verdicts
    assert "refuted" in verdicts
    assert verdicts[-1] != "proved"


@pytest.mark.parametrize("factor", ["(L - 1)", "Fraction(9, 10) * L"])
def test_a_smaller_factor_is_refuted(edited, factor):
    assert edited(("<= L * c_h", f"<= {factor} * c_h")).verdicts == ["proved"] * 6 + ["refuted"]


def test_a_gain_of_exactly_one_is_proved_and_has_instances(edited):
    gains = [(f"assume(norm(H[l]({S})) <= 1)", f"assume(eq(norm(H[l]({S})), 1))") for S in ("S", "St")]
    assert_proved_with_instances(edited(*gains))
