import json
import random

import pytest

from proofcheck import prove
from proofcheck.api.sources import load
from proofcheck.kernel import Rejected, polynomials
from proofcheck.kernel.formulas import Relation
from proofcheck.kernel.polynomials import Name
from proofcheck.kernel.terms import apply
from proofcheck.prove import sympy_recheck
from proofcheck.prove.facts.fact import assume, scaled

LAYER = (
    r"index \ell \ge 1",
    r"scalar c \ge 0",
    r"matrix A_\ell, B_\ell",
    r"vector x_\ell, y_\ell",
    r"map \sigma: vector -> vector",
    r"lipschitz \sigma: 1",
    r"define x_\ell = \sigma(A_\ell x_{\ell-1})",
    r"define y_\ell = \sigma(B_\ell y_{\ell-1})",
    r"assume \|B_\ell\| \le 1, \|x_{\ell-1}\| \le 1, \|B_\ell - A_\ell\| \le c, y_0 = x_0",
    r"claim \|y_\ell - x_\ell\| \le \|y_{\ell-1} - x_{\ell-1}\| + c",
    r"claim \|y_\ell - x_\ell\| \le \ell c",
)


def test_the_outline_of_a_jump_is_what_a_lecturer_would_write(proofs_of):
    first, second = proofs_of(*LAYER)
    jump, induction = prove.outline(first, {}), prove.outline(second, {first: 0}).induction
    assert [(line.op, line.rules[0]) for line in jump.lines] == [
        ("=", "definitions"),
        ("<=", "Lipschitz bound"),
        ("=", "add and subtract"),
        ("<=", "triangle inequality"),
        ("<=", "hypotheses"),
    ]
    assert str(jump.lines[1].term) == r"\|B_{\ell} y_{\ell - 1} - A_{\ell} x_{\ell - 1}\|"
    assert (str(induction.counter), str(induction.base)) == (r"\ell", r"\|y_{0} - x_{0}\| \le 0")
    assert induction.recurrence == (0,)
    assert [str(line.term) for line in induction.step_lines] == [r"(\ell - 1) c + c", r"\ell c"]


def test_a_stored_proof_is_accepted_for_its_own_step_alone(proofs_of):
    jump, induction = proofs_of(*LAYER)
    rows = json.loads(json.dumps(prove.to_json(induction)))
    assert prove.replay(induction.step, rows, [jump]).rules == induction.rules
    assert prove.replay(induction.step, rows, []) is None
    assert prove.replay(jump.step, rows, [jump]) is None


def test_no_damage_to_a_stored_proof_proves_a_false_step(write, proofs_of):
    (proved,) = proofs_of(*LAYER[:-1])
    false = "".join(f"% pc: {line}\n" for line in LAYER[:-1]).replace("+ c\n", "+ c/2\n")
    (step,) = load(write("false.tex", false)).steps
    stored, chance = json.dumps(prove.to_json(proved)), random.Random(0)
    for _ in range(150):
        rows = json.loads(stored)
        row = chance.choice([row for row in rows if isinstance(row, list)])
        row[chance.randrange(len(row))] = chance.choice([chance.randrange(len(rows)), -1, "assume", None, 0.5, {}])
        assert prove.replay(step, rows, []) is None


@pytest.mark.parametrize(
    "slip",
    [lambda m, w: (m, tuple(sorted(w, key=lambda letter: letter.key))), lambda m, w: (m[:1], w)],
    ids=["matrices commute", "a factor is lost"],
)
def test_sympy_would_notice_a_fault_in_the_kernels_multiplication(slip, monkeypatch):
    A, B = (apply(Name(text, shape=("n", "n"))) for text in "AB")
    s, t = (apply(Name(text)) for text in "st")
    certificate = scaled(assume(Relation(A - B * t, "=")), (A + B) * s).certificate
    sympy_recheck.confirm(certificate)
    times = polynomials.times
    monkeypatch.setattr(polynomials, "times", lambda left, right: slip(*times(left, right)))
    with pytest.raises(Rejected, match="SymPy"):
        sympy_recheck.confirm(certificate)


def test_a_veto_stops_the_proof(proofs_of, monkeypatch):
    lines = "scalar a, b", r"assume a \le b", r"claim 2 a \le 2 b"
    assert all(proofs_of(*lines))
    monkeypatch.setattr(sympy_recheck.sympy, "expand", lambda expression, **_: expression - 1)
    with pytest.raises(prove.Alarm, match="SymPy vetoed"):
        proofs_of(*lines)
