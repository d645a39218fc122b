"""Worlds and drawings for suprema, largest terms and convex sets.

A variable runs over a few values, so each set is finite and has a maximum. One of those values is so large that a body
which grows with it counts as having no bound.
"""

from itertools import product

import numpy as np

from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import Relation, having
from proofcheck.kernel.polynomials import Name
from proofcheck.kernel.theories import sets
from proofcheck.kernel.theories.sets.suprema import supremum

from ..drawing import HALF, MATRIX, ONE, ROW, SCALAR, TALL, VECTOR, I, J, Written, a, b, k, name_of, x, y
from ..floats import Undecided, Value, number
from ..instances import body, law, often_positive
from ..worlds import World
from . import Subject

FAR = 1001.0
STEPS = (1, 0.5, 2.0**-20)
Z, W, VALUE, STEP = Name("z"), Name("w", shape=VECTOR), Name("value"), Name("step")
value = t.apply(VALUE)
OVER_SETS = {"supremum": 1, "maximum": 1, "infimum": -1, "minimum": -1}

# Each set with a map to its nearest point. The last two are not convex, and empty.
SETS = {
    "box": (lambda u: abs(u).max() <= 1, lambda u: np.clip(u, -1, 1)),
    "half-space": (lambda u: u.sum() >= -1e-12, lambda u: u - min(u.mean(), 0)),
    "corners": (lambda u: (abs(u) == 1).all(), lambda u: np.where(u < 0, -1.0, 1.0)),
    "nothing": (lambda u: False, lambda u: u),
}
CONVEX = ("box", "half-space")


class SetsWorld(World):
    def name(self, name, *arguments):
        kind, _, text = str(name.text).partition(" ")
        if kind == "tried":
            u = Name("u", text, *name.domain)
            if name not in self._drawn:
                self._drawn[name] = [world.name(u).tolist() for world in self.variants([u])]
            return number(arguments[0].tolist() in self._drawn[name])
        if kind in ("in", "onto") and text in SETS:
            has, nearest = SETS[text]
            return number(has(*arguments)) if kind == "in" else nearest(*arguments)
        return super().name(name, *arguments)

    def variants(self, variables):
        if not variables or variables[0].kind == "whole":
            yield from super().variants(variables)
            return
        first, *rest = variables
        ones = self.zero(first.shape) + 1
        more = [self.where({first: ones * each}) for each in (*STEPS, FAR)]
        for world in (*super().variants([first]), *more):
            yield from world.variants(rest)

    def _operate(self, op, arguments):
        if op not in OVER_SETS:
            return super()._operate(op, arguments)
        values = [each.entries.item() * OVER_SETS[op] for each in self._over_range(*arguments).values]
        if not values or max(values) > FAR / 4:
            return self.arithmetic.outside_domain(SCALAR)
        return Value(number(max(values) * OVER_SETS[op]))

    def _has(self, name, variables, terms):
        if name == "bounded above":
            values = self._over_range(*variables, terms[0], *_guard(terms[1:])).values
            return all(each.entries.item() <= FAR / 4 for each in values)
        if name == "exists":
            guard = _guard(terms)
            return any(all(map(world.holds, guard)) for world in self._candidates(*variables, guard))
        if name not in ("set", "convex set", "projection"):
            return super()._has(name, variables, terms)
        (u,), *images, member = variables, *terms
        points = [world.name(u) for world in self.variants(variables)]
        members = [point for point in points if self.where({u: point}).value(member).item() > 0]
        if name == "set":
            return bool(members)
        known = (text for text in SETS if self._agree(u, member, SETS[text][0], points))
        if (text := next(known, None)) is None:
            raise Undecided
        return self._agree(u, *images, SETS[text][1], points) if images else text in CONVEX

    def _agree(self, u, term, function, points):
        return all(np.allclose(self.where({u: point}).value(term), function(point)) for point in points)

    def _candidates(self, variable, guard):
        """Besides the usual values, the unit vectors at which each of the worlds' norms can be attained."""
        yield from self.variants([variable])
        if variable.text == "#property0" and (unit := _unit_norm(variable, guard)):
            yield from (self.where({variable: each}) for each in self._units(variable, unit, guard[-1].poly))

    def _units(self, variable, kind, attained):
        size = self.sizes[variable.shape[0]]
        # Norms of products, and rows, are linear or convex in the variable: so try each vertex and singular vector.
        skew = self.arithmetic._skew(variable.shape[0]) if kind == "any" else np.eye(size)
        directions = [np.array(signs, float) for signs in product((-1, 0, 1), repeat=size) if any(signs)]
        columns = [self.where({variable: column[:, None]}) for column in np.linalg.inv(skew).T]
        for p in (attained, *(atom.operand for atom in attained.atoms() if atom.op == "norm")):
            origin = self.where({variable: np.zeros((size, 1))}).value(p)
            matrix = np.hstack([(world.value(p) - origin).reshape(-1, 1) for world in columns])
            if kind == "any" and p.shape[1] == "1":
                matrix = self.arithmetic._skew(p.shape[0]) @ matrix
            directions += [sign * np.linalg.svd(matrix)[2][0] for sign in (1, -1)]
        for direction in directions:
            column = np.linalg.solve(skew, direction)[:, None]
            yield column / self.arithmetic.norm(Value(column, variable.shape), kind).entries.item()


def _guard(terms):
    signs = (">=", ">", "=", "!=")
    return [Relation(p, signs[sign.constant]) for p, sign in zip(terms[::2], terms[1::2], strict=True)]


def _unit_norm(variable, guard):
    """The kind of norm, if the guard starts by asking for a unit vector."""
    norms = [atom for relation in guard[:1] for atom in relation.poly.atoms() if atom.op == "norm"]
    is_unit = len(norms) == 1 and guard[0].op == "=" and norms[0].operand == t.apply(variable)
    return norms[0].kind if is_unit else ""


def a_variable(d):
    return d.one(Z, Z, W, J)


def a_body(d, variable):
    u = t.apply(variable)
    growing = t.norm("2", u) * d.one(1, 1, -1)
    return d.one(d.term(over=(variable,)), d.tree(SCALAR, 0, (variable,)), growing + a)


def a_guard(d, variable):
    def relation():
        return Relation(d.one(a_body(d, variable), -t.norm("2", t.apply(variable)) + b), d.one(">=", ">=", ">", "!="))

    return tuple(relation() for _ in range(d.one(0, 1, 1, 2)))


def a_range(d):
    variable = a_variable(d)
    return variable, a_body(d, variable), a_guard(d, variable)


def a_witness(d):
    """The guard keeps to the values that the worlds try, since their sets hold no others."""
    variable = a_variable(d)
    point = d.one(k, k + 2, ONE) if variable == J else t.apply(Name("ones", shape=variable.shape))
    is_tried = t.apply(Name(f"tried {variable.kind}", domain=(variable.shape,)), t.apply(variable))
    return variable, (Relation(is_tried, ">"), *a_guard(d, variable)[:1]), point


def a_value_in_range(d):
    variable, guard, point = a_witness(d)
    return variable, a_body(d, variable), guard, point


def a_claim_on_a_supremum(d):
    variable, p, guard = a_range(d)
    own, bound = supremum(variable, p, *guard), d.one(a, b + 2, ONE, -ONE)
    forms = (bound - value, value - bound, bound - value * a, t.absolute(value - bound) - 1, t.sqrt(value) - bound)
    return variable, p, guard, VALUE, d.one(*forms, own * own - value * value, value - 2)


def a_set(d, name, text=None):
    return having(name, [W], [t.apply(Name(f"in {text or d.choice(list(SETS))}", domain=(VECTOR,)), t.apply(W))])


def a_projection(d):
    text, w = d.one("box", "half-space", "corners"), t.apply(W)
    nearest = t.apply(Name(f"onto {text}", shape=VECTOR, domain=(VECTOR,)), w)
    image = d.one(nearest, nearest, nearest, nearest * HALF)
    (is_member,) = a_set(d, "set", text).at(w)
    point = d.one(x, x * HALF, x + y)
    return having("projection", [W], [image, is_member]), point, d.one(y, t.at(W, nearest, y), t.at(W, nearest, -point))


def a_linear_map(d, kind):
    p = d.term(d.one(MATRIX, MATRIX, ROW, ROW, TALL, VECTOR, SCALAR), 0) * d.one(ONE, -ONE * 2)
    return kind, Name("unit", shape=(p.shape[1], "1")), p


def over_a_set(op):
    def use(d):
        variable, p, guard = a_range(d)
        return Written(op, variable, p, *guard)

    return use


def over_a_range(op):
    return lambda d: Written(op, J, d.scaled(SCALAR, (J,)), d.one(k, k, k + 2, ONE * 3, ONE * 5, ONE * 0))


def terms_of_a_range(d):
    return J, d.one(body(d), often_positive(d)), d.one(d.whole(), k + 2)


SUBJECT = Subject(
    theories=sets.THEORIES,
    world=SetsWorld,
    unseen={"witness": {0}, "upper_bound": {1}},  # the guard that `a_witness` adds, which its values all meet
    drawings={
        "witness": law(a_witness),
        "some_value": law(lambda d: (*a_range(d)[::2], d.relation(">=", ">"))),
        "set_has_member": law(lambda d: (a_set(d, d.one("set", "convex set")), d.one(W, name_of(x)))),
        "largest_term_bounds": law(terms_of_a_range),
        "largest_term_attained": law(terms_of_a_range),
        "one_term": law(lambda d: (*terms_of_a_range(d), d.whole())),
        "swap_sums": law(lambda d: (I, J, d.term(d.shape(), over=(I, J)), d.whole(), d.whole())),
        "upper_bound": law(a_value_in_range),
        "least_upper_bound": law(a_claim_on_a_supremum),
        "norm_is_attained": law(a_linear_map, ("2", "1", "inf", "any")),
        "small_steps": law(lambda d: (STEP, d.term(depth=0), d.term(depth=0) * 2)),
        "obtuse_angle": law(a_projection),
    },
    uses={op: over_a_set(op) for op in OVER_SETS} | {op: over_a_range(op) for op in ("largest term", "least term")},
)
