"""A second opinion on witnesses, in exact SymPy numbers. It shares no code with proofcheck.numeric.

It reads a witness's JSON data. A hypothesis about all indices or all vectors is checked on a sample of them, and the
small parameter is one tiny number. Every value is a matrix, and a scalar is 1×1.
"""

import itertools
from random import Random

import sympy as sp
from sympy.core.evalf import PrecisionExhausted

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.statements import Definition, Forall, Property, names_of, relations_of
from proofcheck.operators import linear
from proofcheck.operators.matrices import TRACE
from proofcheck.operators.sorts import parts_of

EPSILON = sp.Rational(1, 10**60)
LARGE = 10**12  # stands for the constant of an O(...)
SIGNS = {"=": {0}, "!=": {-1, 1}, "<": {-1}, "<=": {-1, 0}, ">": {1}, ">=": {0, 1}}
GRID = [sp.Rational(q) for q in ("0", "1", "-1", "1/2", "-1/3", "2", "-3", "50", "-70", "1/100")]


class UndefinedError(Exception):
    pass


class CannotJudgeError(Exception):
    pass


def objection(step, data):
    """Why the witness does not refute the step, or None if it does."""
    judge = Judge(step, data)
    scope = {name: box(judge.wholes[label(name)]) for name in step.context.ranges if label(name) in judge.wholes}
    try:
        used = step.context.indices_among(name for r in (step.relation, *step.conditions) for name in n.names_in(r))
        for given in (*(bound for index in used for bound in step.context.ranges[index]), *step.conditions):
            if not judge.can_hold(given, scope):
                return f"it breaks the condition {given}"
        if not judge.is_broken(step.relation, scope):
            return "the step holds"
    except UndefinedError:
        return "a side of the step is undefined"
    for hypothesis in step.context.hypotheses:
        try:
            if not judge.satisfies(hypothesis.statement):
                return f"it breaks the hypothesis {hypothesis.statement}"
        except UndefinedError:
            if not isinstance(hypothesis.statement, Definition):
                return f"a side of the hypothesis {hypothesis.statement} is undefined"
    return None


def label(name):
    return f"{name.name}@{name.serial}"


def box(number):
    return sp.Matrix([[number]])


def sign(number):
    number = number if number.is_Rational else sp.expand(number)
    if number.is_Rational:
        return (number.p > 0) - (number.p < 0)
    try:
        if rounded := number.evalf(20, maxn=1000, strict=True):
            return 1 if rounded > 0 else -1
    except PrecisionExhausted:
        pass
    if sp.simplify(number) == 0 or (number.is_algebraic and sp.minimal_polynomial(number).is_Symbol):
        return 0
    raise CannotJudgeError(f"the sign of {number}")


def absolute(number):
    return number * sign(number)


def largest(numbers):
    best, *others = numbers
    for number in others:
        best = number if sign(number - best) > 0 else best
    return best


def vanishes(matrix):
    return not any(map(sign, matrix))


def eigenvalues(symmetric):
    if not vanishes(symmetric - symmetric.T):
        raise UndefinedError
    if symmetric.is_diagonal():
        return sorted(symmetric.diagonal(), key=lambda value: value.evalf(200))
    if symmetric.rows == 2:
        spread = root((symmetric[0, 0] - symmetric[1, 1]) ** 2 + 4 * symmetric[0, 1] ** 2)
        return [(symmetric.trace() - spread) / 2, (symmetric.trace() + spread) / 2]
    polynomial = symmetric.charpoly()
    if not all(coefficient.is_Rational for coefficient in polynomial.all_coeffs()):
        raise CannotJudgeError("the eigenvalues of a large irrational matrix")
    return sp.Poly(polynomial.all_coeffs(), sp.Symbol("t")).real_roots()


def root(number):
    if sign(number) < 0:
        raise UndefinedError
    return sp.sqrt(sp.expand(number)) if sign(number) else sp.S.Zero


def norm(matrix, kind):
    if kind == "inf":
        return norm(matrix.T, "1")
    if kind == "1":
        return largest(sum(map(absolute, matrix.col(j))) for j in range(matrix.cols))
    if kind == "F" or 1 in matrix.shape:
        return root(sum(entry**2 for entry in matrix))
    return root(eigenvalues((matrix.T * matrix).expand())[-1])


def power(base, exponent, is_whole):
    if is_whole:
        if exponent >= 0:
            return base**exponent if exponent else sp.eye(base.rows)
        if not sign(base.det()):
            raise UndefinedError
        return (base.adjugate() / base.det()) ** -exponent
    if sign(base[0]) < 0 or (sign(base[0]) == 0 and sign(exponent) < 0):
        raise UndefinedError
    return box(base[0] ** exponent if sign(base[0]) else int(not sign(exponent)))


def margin(matrix):
    """Its sign says whether the matrix is positive definite, semidefinite, or neither."""
    if not vanishes(matrix - matrix.T):
        return -sp.S.One
    choices = (rows for size in range(matrix.rows) for rows in itertools.combinations(range(matrix.rows), size + 1))
    return sp.Integer(min(sign(matrix.extract(rows, rows).det(method="berkowitz")) for rows in map(list, choices)))


def semidefinite(matrix):
    if margin(matrix) < 0:
        raise UndefinedError
    return matrix


def matrix_root(matrix):
    """The polynomial in the matrix that takes each eigenvalue to its root."""
    values, unit = set(eigenvalues(semidefinite(matrix))), sp.eye(matrix.rows)
    parts = (sp.prod(((matrix - t * unit) / (s - t) for t in values - {s}), unit) * root(s) for s in values)
    return sum(parts, 0 * unit)


def lp_norm(vector, p):
    if sign(p[0] - 1) < 0:
        raise UndefinedError
    return box(sum(absolute(entry) ** p[0] for entry in vector) ** (1 / p[0]))


LINEAR = {
    TRACE: lambda A: box(A.trace()),
    linear.ORDERS[r"\preceq"][0]: lambda A, B: box(margin(B - A)),
    linear.ORDERS[r"\succeq"][0]: lambda A, B: box(margin(A - B)),
    linear.DETERMINANT: lambda A: box(A.det(method="berkowitz")),
    linear.LEAST_EIGENVALUE: lambda A: box(eigenvalues(A)[0]),
    linear.LARGEST_EIGENVALUE: lambda A: box(eigenvalues(A)[-1]),
    linear.LEAST_SINGULAR_VALUE: lambda A: box(root(eigenvalues((A.T * A).expand())[0])),
    linear.LARGEST_SINGULAR_VALUE: lambda A: box(norm(A, "2")),
    linear.MATRIX_ROOT: matrix_root,
    linear.INVERSE_ROOT: lambda A: matrix_root(power(A, -1, True)),
    linear.WEIGHTED_NORM: lambda x, A: box(root((x.T * semidefinite(A) * x)[0])),
    linear.LP_NORM: lp_norm,
    linear.EUCLIDEAN_DUAL: lambda x: box(norm(x, "2")),
    linear.TRACE_INNER: lambda A, B: box((A.T * B).trace()),
    linear.BESIDE: sp.Matrix.hstack,
    linear.STACKED: sp.Matrix.vstack,
}


def decoded(data):
    """A matrix, a number, or a map as a function."""
    if isinstance(data, list):
        return [decoded(part) for part in data]
    if not isinstance(data, dict):
        return None if data is None else sp.Rational(data)
    ((kind, parts),) = data.items()
    if kind == "Potential":
        return _potential(*decoded(parts[0]["Ridge"]), decoded(parts[1]))
    return {
        "matrix": lambda *rows: sp.Matrix(rows),
        "Surd": lambda *terms: sum((factor * sp.sqrt(radicand) for radicand, factor in terms), sp.S.Zero),
        "Series": lambda *terms: sum((factor * EPSILON**order for order, factor in terms), sp.S.Zero),
        "Progression": lambda *fields: fields,
        "Ridge": _ridge,
        "Table": _table,
        "Filter": lambda taps: lambda X: sum((tap * power(X, k, True) for k, tap in enumerate(taps)), 0 * X),
        "DividedDifferences": _divided_differences,
    }[kind](*decoded(parts))


def _stretches(t, knots):
    """How far t lies left of the first knot (negative), between the knots, and right of the second."""
    inner = -largest([-largest([t, -absolute(knots[0])]), -absolute(knots[1])])
    return [t - inner, inner, 0] if sign(t) < 0 else [0, inner, t - inner]


def _ridge(weights, centres, slopes, knots, offset):
    def value(*arguments):
        total = offset
        for weight, centre, argument in zip(weights, centres, arguments, strict=True):
            bent = (argument - centre).applyfunc(lambda t: slopes.dot(_stretches(t, knots)))
            total += weight * bent * sp.eye(bent.cols, offset.cols)
        return total

    return value


def _potential(weights, centres, slopes, knots, offset, constant):
    def value(argument):
        u = argument - centres[0]
        total = constant + offset.T * u + slopes[1] * u.T * weights[0] * u / 2
        for i, t in enumerate(u):
            past = _stretches(t, knots)
            total += box(weights[0][i, i] * sum((slopes[side] - slopes[1]) * past[side] ** 2 for side in (0, 2)) / 2)
        return total

    return value


def _table(rows, otherwise):
    def value(*arguments):
        matches = (row[-1] for row in rows if all(vanishes(a - b) for a, b in zip(row, arguments, strict=False)))
        return next(matches, otherwise)

    value.points = [key for row in rows for key in row[:-1]]
    return value


def _divided_differences(taps):
    def entry(s, t):
        return sum(tap * s**i * t ** (k - 1 - i) for k, tap in enumerate(taps) for i in range(k))

    return lambda X, Y: sp.Matrix(X.rows, Y.rows, lambda i, j: entry(X[i, i], Y[j, j]))


class Judge:
    def __init__(self, step, data):
        self.context, self.data, self.wholes = step.context, data, data["wholes"]
        self.families = {
            name: (decoded(f["rest"]), {tuple(at): decoded(value) for at, value in f["members"]}, decoded(f["tail"]))
            for name, f in data["values"].items()
        }
        marks = [*self.wholes.values(), *(i for _, members, _ in self.families.values() for at in members for i in at)]
        self.indices = range(-3, max([0, *marks]) + 5)
        self.members, self.open, self.big_o = {}, set(), {}
        self.assignments = list(self._assignments())

    def _assignments(self):
        """A witness leaves out the values that equations give. Whatever is made of them, `satisfies` checks them."""
        statements = [hypothesis.statement for hypothesis in self.context.hypotheses]
        found = [(s.target, s.value) for s in statements if isinstance(s, Definition)]
        for s in statements:
            if isinstance(s, n.Relation) and s.op == "=" and not big_o_terms(s):
                for target, value in (s.operands, s.operands[::-1]):
                    is_member = isinstance(target, n.Apply) and not target.arguments
                    is_name = is_member or (isinstance(target, n.Symbol) and target.role == "real")
                    if is_name and target not in n.walk(value) and all(target != old for old, _ in found):
                        found.append((target, value))
                        break
        return sorted(found, key=lambda pair: bool(self.context.indices_among(n.names_in(pair[0]))))

    def _formula(self, head):
        """Nor does it hold a map that a hypothesis such as `forall t: g(t) = 2 t` gives."""
        for s in (hypothesis.statement for hypothesis in self.context.hypotheses):
            is_equation = isinstance(s, Forall) and s.relation.op == "="
            for call, value in (s.relation.operands, s.relation.operands[::-1]) if is_equation else ():
                is_general = isinstance(call, n.Apply) and call.head == head and set(call.operands) == set(s.variables)
                if is_general and head not in n.names_in(value):
                    return lambda *at, call=call, value=value: self.value(
                        value, dict(zip(call.operands, at, strict=True))
                    )
        return None

    def shape(self, sort):
        sizes = self.data["dimensions"]
        return tuple(sum(int(k) if k.isdigit() else sizes.get(k, 1) for k in parts_of(key)) for key in sort)

    def member(self, name, at):
        if (name, at) in self.members:
            return self.members[name, at]
        for target, value in self.assignments if (name, at) not in self.open else ():
            if next(iter(n.names_in(target))) != name:
                continue
            near = range(min(at, default=0) - 4, max(at, default=0) + 5)
            for scope in self.index_scopes(n.names_in(target) | n.names_in(value), near):
                if tuple(self.value(index, scope)[0] for index in target.operands) == at:
                    self.open.add((name, at))
                    try:
                        return self.members.setdefault((name, at), self.value(value, scope))
                    finally:
                        self.open.remove((name, at))
        if label(name) not in self.families and (formula := self._formula(name)):
            return formula
        zero = sp.zeros(*self.shape(name.sort))
        rest, members, tail = self.families.get(label(name), (None, {}, None))
        if at in members:
            return members[at]
        if tail and at[0] >= tail[0]:
            start, base, direction, ratio = tail
            return base + direction * (ratio[0] ** (at[0] - start) if sign(ratio[0] - 1) else at[0] - start)
        return rest if rest is not None else (lambda *_: zero) if getattr(name, "domain", ()) else zero

    def value(self, term, scope):
        if term in scope:
            return scope[term]
        if isinstance(term, n.Bind):
            return self.iterated(term, scope)
        parts = [self.value(operand, scope) for operand in term.operands]
        first = parts[0] if parts else None
        match term:
            case n.Number():
                return box(sp.Rational(term.fields[0]))
            case n.Symbol():
                if term.role == "real":
                    return self.member(term, ())
                return box(EPSILON if term.role == "small" else self.wholes[label(term)])
            case n.Dimension():
                return box(self.data["dimensions"][term.key])
            case n.Identity() | n.Zero():
                return (sp.zeros if isinstance(term, n.Zero) else sp.eye)(*self.shape(term.sort))
            case n.Apply():
                found = self.member(term.head, tuple(int(part[0]) for part in parts[: term.head.indices]))
                return found(*parts[term.head.indices :]) if term.arguments else found
            case n.Call(operator=ops.ADD):
                return sum(parts[1:], first)
            case n.Call(operator=ops.NEGATE):
                return -first
            case n.Call(operator=ops.MULTIPLY):
                for part in parts[1:]:
                    first = first * part if first.cols == part.rows else sp.kronecker_product(first, part)
                return first
            case n.Call(operator=ops.DIVIDE):
                return first * power(parts[1], -1, True)[0]
            case n.Call(operator=ops.POWER):
                return power(first, parts[1][0], n.is_whole(term.args[1]))
            case n.Call(operator=ops.TRANSPOSE):
                return first.T
            case n.Call(operator=ops.INNER):
                return first.T * parts[1]
            case n.Call(operator=ops.HADAMARD):
                return first.multiply_elementwise(parts[1])
            case n.Call() if term.norm_kind is not None:
                scale = (
                    sp.Rational(self.data["scale"]) if term.norm_kind == "any" and term.args[0].sort.is_vector else 1
                )
                return box(scale * norm(first, self.data["norm"] if term.norm_kind == "any" else term.norm_kind))
            case n.Call(operator=ops.ABS) | n.Call(operator=ops.MAXABS):
                return box(largest(map(absolute, first)))
            case n.Call(operator=ops.SQRT):
                return box(root(first[0]))
            case n.Call(operator=ops.EXP):
                return box(sp.exp(first[0]))
            case n.Call(operator=ops.LOG):
                if sign(first[0]) <= 0:
                    raise UndefinedError
                return box(sp.log(first[0]))
            case n.Call(operator=ops.MAX | ops.MIN):
                side = 1 if term.operator is ops.MAX else -1
                return box(side * largest(side * part[0] for part in parts))
            case n.Call(operator=ops.EIGENVALUES):
                return sp.diag(*eigenvalues(first))
            case n.Call(operator=linear.DUAL_NORM):
                kind = {"1": "inf", "inf": "1"}.get(self.data["norm"], "2")
                return box(norm(first, kind) / sp.Rational(self.data["scale"]))
            case n.Call() if term.operator in LINEAR:
                return LINEAR[term.operator](*parts)
            case n.Call(operator=ops.BIG_O):
                return sp.ones(*self.shape(term.sort)) * absolute(first[0]) * self.big_o[term]
        raise CannotJudgeError(type(term).__name__)

    def iterated(self, term, scope):
        def body(j):
            return self.value(term.body, {**scope, term.variable: box(j)})

        is_endless, lower = isinstance(term.upper, n.Infinity), self.value(term.lower, scope)[0]
        upper = max(lower, self.indices.stop) if is_endless else self.value(term.upper, scope)[0]
        terms = [body(j) for j in range(lower, upper + 1)]
        if term.operator is ops.PRODUCT:
            return box(sp.prod(factor[0] for factor in terms))
        total = sum(terms, sp.zeros(*self.shape(term.sort)))
        if not is_endless:
            return total
        tail = [body(upper + j) for j in (1, 2, 3, 4)]
        ratio = next((b / a for a, b in zip(*tail[:2], strict=True) if sign(a)), sp.S.Zero)
        if not all(vanishes(b - ratio * a) for a, b in itertools.pairwise(tail)):
            raise CannotJudgeError("a series that is not geometric")
        if sign(absolute(ratio) - 1) >= 0:
            raise UndefinedError
        return total + tail[0] / (1 - ratio)

    def readings(self, term, scope, factors):
        """The values of a term, with each O(g) as each multiple of g."""
        terms = big_o_terms(term)
        for choice in itertools.product(factors, repeat=len(terms)):
            self.big_o = dict(zip(terms, choice, strict=True))
            yield self.value(term, scope)

    def can_hold(self, relation, scope, lefts=None):
        lefts = lefts or list(self.readings(relation.lhs, scope, (0, LARGE, -LARGE)))
        gaps = [left - right for right in self.readings(relation.rhs, scope, (0, LARGE, -LARGE)) for left in lefts]
        if relation.op == "!=":
            return not all(map(vanishes, gaps))
        signs = [{sign(gap[i]) for gap in gaps} for i in range(len(gaps[0]))]
        # Between a negative gap and a positive one lies a zero.
        return all(found & SIGNS[relation.op] or found >= {-1, 1} for found in signs)

    def is_broken(self, relation, scope):
        lefts = list(self.readings(relation.lhs, scope, (0, 1, -1, 10**6, -(10**6))))
        return any(not self.can_hold(relation, scope, [left]) for left in lefts)

    def index_scopes(self, names, values):
        indices = self.context.indices_among(names)
        for choice in itertools.product(values, repeat=len(indices)):
            scope = dict(zip(indices, map(box, choice), strict=True))
            if all(self.can_hold(bound, scope) for index in indices for bound in self.context.ranges[index]):
                yield scope

    def points(self, random, sort):
        """Values on a grid, and those at which the witness's own maps or vectors are special."""
        shape = self.shape(sort)
        own = [value for rest, members, _ in self.families.values() for value in (rest, *members.values())]
        own += [point for value in own for point in getattr(value, "points", ())]
        special = [value for value in own if getattr(value, "shape", None) == shape]
        while True:
            on_grid = sp.Matrix(*shape, lambda *_: random.choice(GRID))
            yield random.choice(special) if special and random.random() < 0.4 else on_grid

    def satisfies(self, statement):
        random = Random(0)
        for scope in self.index_scopes(names_of(statement), self.indices):
            is_named = isinstance(statement, Property) and not relations_of(statement)
            if is_named and not all(self.has_property(statement, scope, random) for _ in range(6)):
                return False
            for claim in relations_of(statement):
                samples = zip(*(self.points(random, variable.sort) for variable in claim.variables), strict=True)
                for sample in itertools.islice(samples, 10) if claim.variables else [()]:
                    if not self.can_hold(claim.relation, scope | dict(zip(claim.variables, sample, strict=True))):
                        return False
        return True

    def has_property(self, statement, scope, random):
        def at(term, *arguments):
            return self.value(term, scope | dict(zip(statement.variables, arguments, strict=False)))

        value, sort = statement.terms[0], statement.variables[0].sort
        u, size = next(self.points(random, sort)), self.shape(sort)[0]
        if statement.name == "pointwise":
            return all(not sign(at(value, u)[i] - at(value, sp.ones(size, 1) * u[i])[0]) for i in range(size))
        s, t = random.sample(GRID, 2)
        if statement.name != "filter":
            constant, low, high = (at(term)[0] for term in statement.terms[2:])
            s, t = (low + (high - low) * sp.Rational(random.choice((0, 0, 1, 3, 5, 7, 8, 8)), 8) for _ in "st")
        S, T = sp.eye(size) * s, sp.eye(size) * t
        slope = at(statement.terms[1], S, T)[0]
        if sign(at(value, S)[0] - at(value, T)[0] - slope * (s - t)) or not vanishes(
            at(value, u) * u - u * at(value, u)
        ):
            return False
        if statement.name == "filter" or sign(high - low) < 0:
            return True
        return sign(absolute(slope * ((s + t) / 2 if statement.name.startswith("integral") else 1)) - constant) <= 0


def big_o_terms(node):
    return list(dict.fromkeys(term for term in n.walk(node) if term.operator is ops.BIG_O))
