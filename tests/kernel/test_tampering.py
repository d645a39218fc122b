"""`check` accepts a sound certificate for each rule, and refuses it once it is tampered with."""

import os
import pickle
import subprocess
import sys
from dataclasses import FrozenInstanceError, replace
from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pytest

from proofcheck.kernel import Certificate, Rejected, Theorem, check
from proofcheck.kernel import terms as t
from proofcheck.kernel.forms import require_well_formed
from proofcheck.kernel.formulas import FALSE, Forall, Property, Relation, at_most, forall, having
from proofcheck.kernel.polynomials import Atom, Name, Poly
from proofcheck.kernel.rules import RULES, infer
from proofcheck.kernel.theories import LAWS, OPERATIONS
from proofcheck.kernel.theories.asymptotics import within_big_o
from proofcheck.kernel.theories.series import TITLE as SERIES

from .drawing import (
    EPSILON,
    HALF,
    MATRIX,
    ONE,
    SCALAR,
    VECTOR,
    ZERO,
    A,
    B,
    Drawing,
    F,
    J,
    K,
    a,
    b,
    c,
    epsilon,
    eq,
    ge,
    gt,
    j,
    k,
    l,
    name_of,
    ne,
    s,
    x,
    y,
)
from .instances import drawing_of

U = Name("u")
u = t.apply(U)


def by(rule, *arguments, given=()):
    """A formula among the premises stands for its assumption."""
    return Certificate(rule, arguments, tuple(p if isinstance(p, Certificate) else by("assume", p) for p in given))


def sequent(certificate):
    return infer(certificate.rule, certificate.arguments, [sequent(premise) for premise in certificate.premises])


def proved(certificate, *lemmas):
    """The theorem that a certificate proves, whatever it is."""
    formula, assumptions = sequent(certificate)
    return check(formula, assumptions, certificate, lemmas)


def refuses(action, *arguments):
    with pytest.raises(Rejected):
        action(*arguments)


def f(p):
    return t.apply(F, p)


def using(theorem, name, value, *parameters, given=()):
    return by("lemma", theorem, ((name, (parameters, value)),), given=given)


def inducting(variable=J, start=ZERO, base=None, step=None):
    steps = forall([J], [ge(j), ge(f(j))], ge(f(j + 1)))
    step = step or by("instantiate", j, given=[steps, ge(j), ge(f(j))])
    return by("induction", variable, start, ge(f(j)), given=[base or ge(f(ZERO)), step])


def splitting(question, other):
    sides = [by("instantiate", given=[forall([], [case], ge(b)), case]) for case in (question, other)]
    return by("cases", question, given=sides)


def examples(rule):
    """A sound certificate with its conclusion and hypotheses, and tampered ones that must prove nothing at all."""
    every = forall([J], [ge(j)], ge(f(j)))
    match rule:
        case "assume":
            return by(rule, ge(a)), ge(a), [ge(a)], [
                by(rule, ge(a), given=[ge(b)]),
                by(rule, ge(t.apply(Name("#forall0")))),
                by(rule, ge(t.apply(Name(next(a.atoms()), "whole")))),
                by(rule),
                by(rule, a),
            ]  # fmt: skip
        case "instantiate":
            return by(rule, k, given=[every, ge(k)]), ge(f(k)), [every, ge(k)], [
                by(rule, k, given=[every]),
                by(rule, k, given=[every, ge(l)]),
                by(rule, a, given=[every, ge(a)]),
                by(rule, given=[ge(a)]),
                by(rule, k),
            ]  # fmt: skip
        case "generalise":
            doubled = by("combine", ge(s * 2 + a), (2, 1), given=[ge(s), ge(a)])
            return by(rule, (name_of(s),), (ge(s),), given=[doubled]), forall([U], [ge(u)], ge(u * 2 + a)), [ge(a)], [
                by(rule, (name_of(s),), (), given=[doubled]),
                by(rule, (name_of(s),), (gt(s),), given=[doubled]),
                by(rule, (name_of(a),), (), given=[by("small_enough", EPSILON, a)]),
                by(rule, (EPSILON,), (), given=[by("sign", epsilon)]),
                by(rule, (), (), given=[doubled, doubled]),
            ]  # fmt: skip
        case "cases":
            hypotheses = [forall([], [case], ge(b)) for case in (ge(a), gt(-a))]
            return splitting(ge(a), gt(-a)), ge(b), hypotheses, [
                by(rule, ge(a), given=[ge(a), gt(-a)]),
                by(rule, ge(a), given=[ge(a)]),
            ]  # fmt: skip
        case "contradiction":
            absurd = by("combine", FALSE, (1, 1), given=[gt(a), ge(-a)])
            return by(rule, gt(a), given=[absurd]), gt(a), [gt(a)], [by(rule, gt(a), given=[ge(-a)]), by(rule, gt(a))]
        case "combine":
            premises = [ge(a), eq(b)]
            return by(rule, gt(a * 2 - b + HALF), (2, -1), given=premises), gt(a * 2 - b + HALF), premises, [
                by(rule, gt(a - b), (1, -1), given=premises),
                by(rule, ne(a - b), (1, -1), given=premises),
                by(rule, eq(a - b), (1, -1), given=premises),
                by(rule, ge(a - HALF), (1, 0), given=premises),
                by(rule, ge(a + c), (1, 0), given=premises),
                by(rule, ge(-a), (-1, 0), given=premises),
                by(rule, ge(a), (1,), given=premises),
                by(rule, ge(a * c), (c, 0), given=premises),
                by(rule, ge(a), (1.0, 0), given=premises),
                by(rule, FALSE, (0,), given=[gt(a)]),
                by(rule, gt(b), (1,), given=[eq(b)]),
                by(rule, eq(b + 1), (1,), given=[eq(b)]),
                by(rule, ge(a), (1,), given=[ne(a)]),
                by(rule, ne(x), (1,), given=[eq(x)]),
                by(rule, ge(ZERO), (), given=[every]),
            ]  # fmt: skip
        case "multiply":
            return by(rule, given=[gt(a), ge(b)]), ge(a * b), [gt(a), ge(b)], [by(rule, given=[ne(a), gt(b)])]
        case "scale":
            return by(rule, A, y.T, given=[eq(x)]), eq(A * x * y.T), [eq(x)], [
                by(rule, b, c, given=[ge(a)]),
                by(rule, A, ONE, given=[ne(x)]),
                by(rule, ONE, A, given=[eq(x)]),
            ]  # fmt: skip
        case "transpose":
            return by(rule, given=[eq(A * x)]), eq(x.T * A.T), [eq(A * x)], [by(rule, given=[ne(A)])]
        case "rewrite":
            unit = t.identity(MATRIX)
            return by(rule, f(a), (a,), given=[eq(a - b)]), eq(f(a) - f(b)), [eq(a - b)], [
                by(rule, f(a), (a,), given=[ge(a - b)]),
                by(rule, f(a), (c,), given=[eq(a - b)]),
                by(rule, f(a), (a - b,), given=[eq(a - b)]),
                by(rule, f(a), (ONE,), given=[eq(a - 1)]),
                by(rule, f(a), (a, b), given=[eq(a - b)]),
                by(rule, f(a), (a,)),
                by(rule, f(a), (unit * a,), given=[eq(unit * a - A)]),
            ]  # fmt: skip
        case "induction":
            hypotheses = [ge(f(ZERO)), ge(j), forall([J], [ge(j), ge(f(j))], ge(f(j + 1)))]
            jump = by("instantiate", given=[forall([], [ge(s)], ge(s + 1)), ge(s)])
            halves = by("combine", ge(s + 1), (1,), given=[ge(s)])
            return inducting(), ge(f(j)), hypotheses, [
                inducting(base=ge(f(ONE))),
                inducting(step=ge(f(j))),
                inducting(step=ge(f(j + 1))),
                inducting(start=-ONE, base=ge(f(-ONE))),
                inducting(start=HALF, base=ge(f(HALF))),
                by(rule, J, j + 1, ge(j), given=[ge(j + 1), by("combine", ge(j + 1), (1,), given=[ge(j)])]),
                by(rule, name_of(s), ZERO, ge(s), given=[ge(ZERO), jump]),
                by(rule, name_of(s), ZERO, ge(s), given=[ge(ZERO), halves]),
            ]  # fmt: skip
    gap, small = proved(by("whole_gap", k, given=[gt(k)])), proved(by("small_enough", EPSILON, f(a)))
    return using(gap, K, l * 2, given=[gt(l * 2)]), ge(l * 2 - 1), [gt(l * 2)], [
        using(gap, K, l),
        using(gap, K, HALF, given=[gt(HALF)]),
        using(gap, K, l, U, given=[gt(l)]),
        using(gap, name_of(x), a, given=[gt(k)]),
        using(gap, Name("g", "varying", SCALAR, (SCALAR, SCALAR)), u, U, U, given=[gt(k)]),
        using(gap, Name("g", "varying", SCALAR, (SCALAR,)), a, F, given=[gt(k)]),
        using(small, name_of(a), s),
        using(small, name_of(a), t.inverse(epsilon)),
        using(small, F, u * s, U),
        using(small, F, t.norm("2", x), name_of(x)),
        using(small, EPSILON, ONE),
        using(small, EPSILON, s),
        using(small, EPSILON, t.inverse(epsilon)),
    ]  # fmt: skip


@pytest.mark.parametrize("rule", RULES)
def test_a_tampered_rule_is_refused(rule):
    sound, claim, hypotheses, tampered = examples(rule)
    lemmas = sound.arguments[:1] if rule == "lemma" else ()
    theorem = check(claim, [ge(c), *hypotheses, *hypotheses], sound, lemmas)
    assert (sound.rule, theorem.conclusion, theorem.hypotheses) == (rule, claim, tuple(hypotheses))
    refuses(check, FALSE, hypotheses, sound, lemmas)
    for missing in hypotheses:
        refuses(check, claim, [h for h in hypotheses if h != missing], sound, lemmas)
    for certificate in tampered:
        refuses(sequent, certificate)
        refuses(check, claim, hypotheses, certificate, lemmas)


def test_a_tampered_law_is_refused():
    for name, schema in LAWS.items():
        draw, variants = drawing_of(schema)
        d = Drawing(name)
        while True:
            arguments = draw(d, *variants[0])
            try:
                premises, conclusion = LAWS[name](*arguments)
                break
            except Rejected:
                assert d.random() > 1e-3, f"{name} refuses everything"
        theorem = check(conclusion, premises, by(name, *arguments, given=premises))
        assert theorem.library == ({LAWS[name].words} if LAWS[name].is_classical else set())
        refuses(check, FALSE, premises, by(name, *arguments, given=premises))
        refuses(sequent, by(name, *arguments, given=premises[1:] if premises else [ge(a)]))


def test_rules_conclude_all_that_they_may():
    assert sequent(by("multiply", given=[gt(a), gt(b)])).formula == gt(a * b)
    assert sequent(by("combine", eq(x - y * 2), (1, -2), given=[eq(x), eq(y)])).formula == eq(x - y * 2)
    assert sequent(by("combine", gt(a + b), (1, 1), given=[gt(a), ge(b)])).formula == gt(a + b)


def test_induction_concludes_nothing_below_its_start():
    step = by("combine", ge(j - 1), (1,), given=[ge(j - 2)])
    base = by("combine", ge(ZERO), ())
    assert sequent(by("induction", J, ONE * 2, ge(j - 2), given=[base, step])).assumptions == {ge(j - 2)}


def test_cases_must_cover_everything():
    assert sequent(splitting(gt(a), gt(-a))).assumptions >= {gt(-a)}


def test_an_unknown_rule_is_refused():
    refuses(check, ge(a), [], by("admit", ge(a)))


@pytest.mark.parametrize("premise", [None, 1, ge(a), forall([], [ge(a)], ge(b))])
def test_only_an_inference_can_be_a_premise(premise):
    refuses(check, ge(a), [ge(a)], Certificate("combine", (ge(a), (1,)), (premise,)))


def test_a_sum_binds_its_variable_in_its_body_only():
    loose = Name("#1", "whole")
    total = t.summation(J, ONE, t.apply(loose) + s * t.summation(J, ONE, k))
    assert atom(total).args[0] == loose
    assert loose in total.free
    refuses(proved, by("absolute_bound", total))


def test_no_sum_captures_a_loose_name():
    refuses(t.summation, J, f(j + t.apply(Name("#0", "whole"))), k)


@pytest.mark.parametrize("variable", [U, EPSILON])
def test_even_a_sum_that_is_written_out_needs_a_whole_variable(variable):
    refuses(t.summation, variable, a, ONE)
    refuses(t.product, variable, a, ONE)
    refuses(t.series, variable, ZERO)


def test_a_lemma_must_have_been_checked():
    refuses(check, ge(b * b), [], by("lemma", proved(by("square", b)), ()), [proved(by("square", a))])


def test_only_the_checker_makes_a_theorem():
    theorem = proved(by("square", a))
    refuses(Theorem, (), FALSE, frozenset(), frozenset())
    refuses(lambda: replace(theorem, conclusion=FALSE))
    with pytest.raises(FrozenInstanceError):
        theorem.conclusion = FALSE
    lookalike = SimpleNamespace(**vars(theorem) | {"conclusion": FALSE})
    refuses(check, FALSE, [], by("lemma", lookalike, ()), [lookalike])
    assert vars(pickle.loads(pickle.dumps(theorem))) == vars(theorem)


def test_a_lemma_may_be_used_at_other_values_of_the_same_kind():
    theorem, delta = proved(by("small_enough", EPSILON, f(a))), t.apply(Name("delta", "small"))
    bindings = ((F, ((U,), u * u * k)), (name_of(a), ((), b)), (EPSILON, ((), delta)), (name_of(s), ((), s * s)))
    assert proved(by("lemma", theorem, bindings), theorem).conclusion == gt(-b * b * k * delta + 1)


def test_a_theorem_lists_the_library_lemmas_behind_its_lemmas():
    theorem = proved(by("exp_tangent", a))
    both = by("multiply", given=[by("schur_test", A), by("lemma", theorem, ())])
    assert proved(both, theorem).library == {"1 + x ≤ exp(x)", "Schur's test"}


def test_series_never_meet_a_small_parameter():
    """Each partial sum of ε (1 - ε)ʲ tends to 0 with ε, and the series is 1."""
    series = by("geometric_converges", "2", J, HALF, given=[gt(HALF)])
    converges = sequent(series).formula

    def beside(other):
        return by("instantiate", given=[forall([], [converges, sequent(other).formula], ge(a)), series, other])

    def hidden(certificate):
        """It proves 0 ≥ 0, so its statement does not show what it used."""
        unused = by("combine", ge(ZERO), ())
        question = sequent(certificate).formula
        absurd = by("combine", FALSE, (1, 1), given=[certificate, question.negation])
        return by("cases", question, given=[unused, by("contradiction", ge(ZERO), given=[absurd])])

    plain, small = hidden(by("square", a)), hidden(by("small_enough", EPSILON, a))
    constant = by("explicit_constant", ZERO, ONE, ZERO, given=[ge(ZERO)])
    assert proved(beside(plain)).library == {SERIES}
    assert sequent(constant).formula == within_big_o(ZERO, ONE)
    refuses(proved, beside(small))
    refuses(proved, beside(constant))
    refuses(check, converges, [gt(HALF), gt(epsilon)], series)
    lemma, other = proved(small), proved(plain)
    refuses(proved, beside(by("lemma", lemma, ())), lemma)
    refuses(proved, beside(by("multiply", given=[small, by("lemma", other, ())])), other)
    lemma = proved(beside(plain))
    refuses(proved, by("multiply", given=[by("lemma", lemma, (), given=lemma.hypotheses), small]), lemma)


def test_a_shared_premise_is_checked_once_and_depth_is_no_limit():
    certificate = by("assume", ge(a))
    for _ in range(1100):
        certificate = Certificate("combine", (ge(a), (Fraction(1, 2),) * 2), (certificate, certificate))
    assert len(list(certificate.inferences())) == 1101
    assert check(ge(a), [ge(a)], certificate).hypotheses == (ge(a),)


def atom(p):
    return next(p.atoms())


def by_hand(name, arguments, shape):
    return Poly.of(Atom(OPERATIONS[name], arguments, shape))


def raw(shape, monomial=(), word=(), coefficient=1):
    return Poly(shape, [((monomial, word), coefficient)])


def test_hand_built_terms_cannot_prove_a_falsehood():
    negative = by_hand("inverse", (-ONE * t.exp(a),), SCALAR)
    refuses(proved, by("sign", negative))
    once = by("generalise", (), iter([ge(a)]), given=[ge(a)])
    refuses(check, forall([], [ge(a)], ge(a)), [], once)
    refuses(check, at_most(ZERO, a * a), [], replace(by("square", a), arguments=[a]))
    theorem = proved(by("square", a))
    refuses(proved, by("lemma", theorem, frozenset([(name_of(a), ((), b))])), theorem)


def test_only_what_the_constructors_make_is_well_formed():
    total, bound = atom(t.summation(J, f(j), k)), Name("#forall0", "whole")
    general, named = forall([J], [ge(j)], having("p", [U], [u])), having("p", [U], [u, a])
    require_well_formed((general, named, [None, "text", 1, Fraction(1, 2)], F, x * y.T, x.T * A.T * y, A * 0))
    for position, forged in enumerate([
        atom(a), 0.5, True, np.int64(1), Fraction(np.int64(1), 2), {a}, (a, [0.5]),
        Name("a", "odd"), Name(1), Name("a", shape=("n",)), Name("a", shape=["n", "1"]), Name("a", domain=((1, 1),)),
        Poly(("n",)), raw(SCALAR, coefficient=np.int64(2)), raw(VECTOR), raw(SCALAR, ((atom(a), -1),)),
        raw(SCALAR, ((atom(a), 0),)), raw(SCALAR, ((atom(a), 2.0),)), raw(SCALAR, ((atom(a), 1),) * 2),
        raw(SCALAR, ((atom(A), 1),)), raw(SCALAR, ((a, 1),)), raw(SCALAR, word=(atom(a),)), raw(MATRIX, word=(A,)),
        raw(SCALAR, word=(atom(x.T), atom(y))), raw(MATRIX, word=(atom(x),)), raw(VECTOR, word=(atom(x), atom(y))),
        raw(("m", "n"), word=(atom(A),)), raw(("n", "m"), word=(atom(A),)), raw(SCALAR, word=(atom(A),)),
        by_hand("apply", (name_of(A),), SCALAR),
        replace(t.exp, name="sin").atom(a), replace(t.log, sign=">").atom(a),
        by_hand("norm", (), SCALAR), by_hand("transpose", (A * 2,), MATRIX),
        by_hand("dot", (atom(x.T), atom(A)), SCALAR),
        by_hand("exp", (raw(SCALAR, word=(atom(B),)),), SCALAR),
        by_hand("sum", (K, f(k), l), SCALAR), by_hand("product", total.args[:2], SCALAR),
        by_hand("apply", (F, name_of(a)), SCALAR), by_hand("maxabs", (name_of(A),), SCALAR),
        by_hand("big_o", (a, name_of(b)), SCALAR), by_hand("dimension", (a,), SCALAR),
        by_hand("dimension", ((bound,),), SCALAR), Name("a", domain=[]), Property(a, (), ()),
        Forall((), iter([ge(a)]), ge(b)),
        Relation(raw(VECTOR), "="), Relation(name_of(a), "="),
        Property("p", (U,), (u,)), Property("p", named.variables, (ge(a),)), Property("p", (), (raw(VECTOR),)),
        Forall((J,), (), ge(j)), Forall((bound._replace(kind="steady"),), (), ge(a)), Forall((bound,), (a,), ge(a)),
        Forall((bound,), (), general), Forall((), (eq(raw(VECTOR)),), ge(a)),
    ]):  # fmt: skip
        with pytest.raises(Rejected):
            require_well_formed((a, forged))
            pytest.fail(f"item {position} was accepted")


def test_nothing_rests_on_assert():
    """Runs the tests above again, under `python -O`."""
    options = ["-q", "--noconftest", "-p", "no:cacheprovider", "-k", "not rests_on_assert", __file__]
    environment = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    done = subprocess.run([sys.executable, "-O", "-m", "pytest", *options], capture_output=True, env=environment)
    assert done.returncode == 0, done.stdout.decode()
