import pytest

from proofcheck import Proof, ProofcheckError, numeric, prove
from proofcheck.check import check_document
from proofcheck.numeric.evidence import Counterexample, Evidence
from proofcheck.read import read_text


def verdicts(text):
    return check_document(read_text(text), diagnose=False).verdicts


def test_what_fails_is_not_refuted_on_an_incomplete_context():
    assert verdicts(r"\[ a^2 \ge a \]") == ["unknown"]
    assert verdicts("% pc: scalar a\n" r"\[ a \ge 2 \implies a \ge 1 \]") == ["unknown", "proved"]
    assert verdicts("% pc: scalar a\n" r"\[ a^2 \ge a \quad \text{if the step is large} \]") == ["unknown"]


def test_an_unproved_step_is_never_assumed():
    assert verdicts("% pc: scalar a\n" r"\[ a \ge 2 \] \[ a \ge 1 \]") == ["refuted", "refuted"]


def test_a_true_step_without_a_proof_is_tested(monkeypatch):
    monkeypatch.setattr(prove.Search, "run", lambda *arguments: prove.Stuck())
    assert verdicts("% pc: scalar a\n" r"\[ a^2 \ge 0 \]") == ["tested"]


@pytest.mark.parametrize(("fault", "words"), [(KeyError("x"), "internal error"), (RecursionError(), "too large")])
def test_a_fault_in_the_prover_costs_one_step(monkeypatch, alarms, fault, words):
    real = prove.Search.run

    def fragile(search, *arguments):
        if search.step.rhs == "3":
            raise fault
        return real(search, *arguments)

    monkeypatch.setattr(prove.Search, "run", fragile)
    result = check_document(read_text(r"\[ 1 \le 2 \le 3 \le 4 \]"), diagnose=False)
    assert result.verdicts == ["proved", "tested", "proved"]
    assert words in result.steps[1].reason + "".join(result.steps[1].alarms)
    assert bool(alarms()) == (words == "internal error")


def test_proved_and_refuted_at_once_is_said_loudly(monkeypatch, alarms, cli, write):
    lie = Evidence(counterexample=Counterexample({}, "2", "1", {}))
    monkeypatch.setattr(numeric, "examine", lambda step, **options: lie)
    done = cli("check", "--no-cache", write("a.tex", r"\[ 1 \le 2 \le 3 \]"))
    assert done.exit_code == 1
    assert done.stderr.count("INTERNAL ERROR") == 2
    assert alarms().count("INTERNAL ERROR") == 2
    assert "2 unknown" in done.stdout


@pytest.mark.parametrize("options", [{"seed": "1"}, {"seed": -1}, {"instances": 0}, {"executor": 4}])
def test_a_wrong_option_is_named(options):
    with pytest.raises(ProofcheckError, match=f"{next(iter(options))} is a"):
        Proof().check(**options)


def test_an_iteration_count_that_the_step_does_not_mention_leaves_it_refutable():
    context = r"scalar a, \kappa > 1, 0 < \delta < 1" + "\ninteger T\n" + r"assume T \ge \kappa \log(1 / \delta)"
    (step,) = check_document(read_text(r"\[ a \le a^2 \]", context=context), diagnose=False).steps
    assert step.verdict == "refuted"
