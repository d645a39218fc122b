"""exp and log. The logarithm of a number that is not positive is 0."""

from proofcheck.kernel.algebra import scalar
from proofcheck.kernel.formulas import at_most, equal, positive
from proofcheck.kernel.laws import Law, Order, Proviso, classical, ordered
from proofcheck.kernel.polynomials import Poly, operation
from proofcheck.kernel.theories.powers import power


@operation("exp", sign=">")
def exp(p: Poly) -> Poly:
    return exp.atom(p) if scalar(p) else Poly.of(1)


@operation("log", defined=lambda p: [Proviso(positive(p), "> 0")])
def log(p: Poly) -> Poly:
    return Poly.of(0) if scalar(p).constant == 1 else log.atom(p)


@classical("laws of exp and log")
def exp_of_sum(a: Poly, b: Poly) -> Law:
    return Law((), equal(exp(a + b), exp(a) * exp(b)))


@classical("laws of exp and log")
def power_of_exp(a: Poly, e: Poly) -> Law:
    return Law((), equal(power(exp(a), e), exp(a * e)))


@classical("laws of exp and log")
def exp_of_log(a: Poly) -> Law:
    return Law(positive(a), equal(exp(log(a)), a))


@classical("laws of exp and log")
def log_of_exp(a: Poly) -> Law:
    return Law((), equal(log(exp(a)), a))


@classical("laws of exp and log")
def log_of_product(a: Poly, b: Poly) -> Law:
    return Law(positive(a, b), equal(log(a * b), log(a) + log(b)))


@classical("laws of exp and log")
def log_of_power(a: Poly, e: Poly) -> Law:
    return Law(positive(a), equal(log(power(a, e)), log(a) * e))


@classical("monotonicity of exp and log")
def monotone_exp(op: Order, a: Poly, b: Poly) -> Law:
    return Law([ordered(op, b - a)], ordered(op, exp(b) - exp(a)))


@classical("monotonicity of exp and log")
def monotone_log(op: Order, a: Poly, b: Poly) -> Law:
    return Law([*positive(a), ordered(op, b - a)], ordered(op, log(b) - log(a)))


@classical("1 + x ≤ exp(x)")
def exp_tangent(a: Poly) -> Law:
    return Law((), at_most(a + 1, exp(a)))
