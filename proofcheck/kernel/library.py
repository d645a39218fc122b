"""Classical theorems that the kernel takes on trust. A proof lists those that it rests on, by their titles."""

from collections.abc import Callable

from proofcheck.kernel import terms as t
from proofcheck.kernel.axioms import Law, axiom, each_term, invertible, non_negative, ordered, whole
from proofcheck.kernel.formulas import Formula, Relation, at_most, equal, forall, having
from proofcheck.kernel.polynomials import SCALAR, Name, Poly, require

TITLES: dict[str, str] = {}
SERIES = "infinite series"


def classical(title: str) -> Callable[[Callable[..., Law]], Callable[..., Law]]:
    def register(law: Callable[..., Law]) -> Callable[..., Law]:
        TITLES[law.__name__] = title
        return axiom(law)

    return register


def positive(*ps: Poly) -> Law:
    return tuple(Relation(p, ">") for p in ps)


def converges(j: Name, body: Poly) -> Formula:
    require(j.kind == "whole", "a series runs over a whole variable")
    return having("converges", [j], [body])


def _exp(p: Poly) -> Poly:
    return t.function("exp", p)


def _log(p: Poly) -> Poly:
    return t.function("log", p)


@classical("equivalence of norms")
def equivalent_norms(lower: str, upper: str, p: Poly) -> Law:
    rows, columns = map(t.dimension, p.shape)
    m, n = t.function("sqrt", rows), t.function("sqrt", columns)
    factors = {
        "2": {"F": Poly.of(1), "1": n, "inf": m},
        "F": {"2": n, "1": n, "inf": m},
        "1": {"2": m, "F": m, "inf": rows},
        "inf": {"2": n, "F": n, "1": columns},
    }
    return (at_most(t.norm(lower, p), factors[lower][upper] * t.norm(upper, p)),)


@classical("Schur's test")
def schur_test(p: Poly) -> Law:
    return (at_most(t.norm("2", p) * t.norm("2", p), t.norm("1", p) * t.norm("inf", p)),)


@classical("Neumann's criterion")
def neumann(kind: str, p: Poly, left: Poly, right: Poly) -> Law:
    require(p.shape == left.shape == right.shape, "matrices of one shape are needed")
    return *positive(-t.norm(kind, t.identity(p.shape) - left * p * right) + 1), invertible(p)


@classical("laws of powers")
def monotone_base(op: str, a: Poly, b: Poly, e: Poly) -> Law:
    return *non_negative(a), ordered(op, b - a), ordered(op, e), ordered(op, t.power(b, e) - t.power(a, e))


@classical("laws of powers")
def rising_powers(op: str, base: Poly, e: Poly, f: Poly) -> Law:
    return ordered(op, base - 1), ordered(op, f - e), ordered(op, t.power(base, f) - t.power(base, e))


@classical("laws of powers")
def falling_powers(base: Poly, e: Poly, f: Poly) -> Law:
    return *non_negative(base, -base + 1, e, f - e), at_most(t.power(base, f), t.power(base, e))


@classical("laws of powers")
def power_of_product(a: Poly, b: Poly, e: Poly) -> Law:
    signs = () if t.is_whole(e) else non_negative(a, b)
    return *signs, equal(t.power(t.scalar(a) * b, e), t.power(a, e) * t.power(b, e))


@classical("laws of powers")
def power_of_power(base: Poly, e: Poly, f: Poly) -> Law:
    signs = () if t.is_whole(e) and t.is_whole(f) else non_negative(base)
    return *signs, equal(t.power(t.power(t.scalar(base), e), f), t.power(base, e * f))


@classical("laws of powers")
def norm_of_power(kind: str, base: Poly, e: Poly) -> Law:
    require(kind in t.OPERATOR_NORMS and t.is_whole(e), "an operator norm and a whole exponent are needed")
    sides = t.norm(kind, t.power(base, e)), t.power(t.norm(kind, base), e)
    return (equal(*sides),) if base.shape == SCALAR else (*non_negative(e), at_most(*sides))


@classical("laws of exp and log")
def exp_of_sum(a: Poly, b: Poly) -> Law:
    return (equal(_exp(a + b), _exp(a) * _exp(b)),)


@classical("laws of exp and log")
def power_of_exp(a: Poly, e: Poly) -> Law:
    return (equal(t.power(_exp(a), e), _exp(a * e)),)


@classical("laws of exp and log")
def exp_of_log(a: Poly) -> Law:
    return *positive(a), equal(_exp(_log(a)), a)


@classical("laws of exp and log")
def log_of_exp(a: Poly) -> Law:
    return (equal(_log(_exp(a)), a),)


@classical("laws of exp and log")
def log_of_product(a: Poly, b: Poly) -> Law:
    return *positive(a, b), equal(_log(a * b), _log(a) + _log(b))


@classical("laws of exp and log")
def log_of_power(a: Poly, e: Poly) -> Law:
    return *positive(a), equal(_log(t.power(a, e)), _log(a) * e)


@classical("monotonicity of exp and log")
def monotone_exp(op: str, a: Poly, b: Poly) -> Law:
    return ordered(op, b - a), ordered(op, _exp(b) - _exp(a))


@classical("monotonicity of exp and log")
def monotone_log(op: str, a: Poly, b: Poly) -> Law:
    return *positive(a), ordered(op, b - a), ordered(op, _log(b) - _log(a))


@classical("1 + x ≤ exp(x)")
def exp_tangent(a: Poly) -> Law:
    return (at_most(a + 1, _exp(a)),)


@classical("Cauchy–Schwarz for sums")
def sum_cauchy_schwarz(j: Name, f: Poly, g: Poly, count: Poly) -> Law:
    whole(count)
    mixed = t.summation(j, t.scalar(f) * t.scalar(g), count)
    return (at_most(mixed * mixed, t.summation(j, f * f, count) * t.summation(j, g * g, count)),)


@classical("products of bounds")
def monotone_product(j: Name, f: Poly, g: Poly, count: Poly) -> Law:
    bounds = each_term(j, count, Relation(f, ">=")), each_term(j, count, at_most(f, g))
    return *bounds, at_most(t.product(j, f, count), t.product(j, g, count))


@classical(SERIES)
def geometric_converges(kind: str, j: Name, base: Poly) -> Law:
    require(j not in base.free, "the base must be constant")
    return *positive(-t.norm(kind, base) + 1), converges(j, t.power(base, t.apply(j)))


@classical(SERIES)
def geometric_series(j: Name, base: Poly) -> Law:
    require(j not in base.free, "the base must be constant")
    powers, unit = t.power(base, t.apply(j)), t.identity(base.shape)
    return converges(j, powers), equal((unit - base) * t.series(j, powers), unit)


@classical(SERIES)
def multiples_converge(j: Name, f: Poly, left: Poly, g: Poly, right: Poly) -> Law:
    require(j not in left.free | right.free, "the factors must be constant")
    return converges(j, g), each_term(j, None, equal(f, left * g * right)), converges(j, f)


@classical(SERIES)
def series_of_multiples(j: Name, f: Poly, left: Poly, g: Poly, right: Poly) -> Law:
    return *multiples_converge(j, f, left, g, right)[:-1], equal(t.series(j, f), left * t.series(j, g) * right)


@classical(SERIES)
def series_comparison(j: Name, f: Poly, g: Poly) -> Law:
    premises = converges(j, f), converges(j, g), each_term(j, None, at_most(f, g))
    return *premises, at_most(t.series(j, f), t.series(j, g))


@classical(SERIES)
def series_triangle(kind: str, j: Name, f: Poly, g: Poly) -> Law:
    premises = converges(j, g), each_term(j, None, at_most(t.norm(kind, f), g))
    return *premises, at_most(t.norm(kind, t.series(j, f)), t.series(j, g))


@classical(SERIES)
def bounded_partial_sums(kind: str | None, j: Name, n: Name, f: Poly, bound: Poly) -> Law:
    """With no norm, the sums themselves are bounded. The empty sum shows that a divergent series' 0 is bounded too."""
    require(n.kind == "whole" and n != j and n not in f.free | bound.free, "the number of terms must be a new variable")
    partial, limit = (s if kind is None else t.norm(kind, s) for s in (t.summation(j, f, t.apply(n)), t.series(j, f)))
    return forall([n], non_negative(t.apply(n)), at_most(partial, bound)), at_most(limit, bound)


@classical(SERIES)
def partial_sum(j: Name, f: Poly, count: Poly) -> Law:
    whole(count)
    return converges(j, f), each_term(j, None, Relation(f, ">=")), at_most(t.summation(j, f, count), t.series(j, f))
