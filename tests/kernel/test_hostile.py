"""Terms and certificates such as a forged cache file could hold. Whatever the kernel accepts must hold in a model."""

import json
from collections import Counter
from contextlib import suppress

from proofcheck.kernel import Certificate, Rejected, check
from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import Forall, Property, Relation, forall
from proofcheck.kernel.polynomials import Atom, Name, Poly
from proofcheck.kernel.theories import OPERATIONS
from proofcheck.prove.facts.fact import replayed
from proofcheck.prove.storing import MALFORMED, from_json, rows_of

from .drawing import ONE, SCALAR, ZERO, Drawing, F, I, J, K, L, eq, ge, k, l
from .floats import Undecided, number
from .worlds import World

Y = Name("y")
y = t.apply(Y)
BOUND = [Name(text, "whole") for text in ("#0", "#1", "#1", "#2", "#forall0", "#property0")]
WORDS = [name.text for name in BOUND] + "whole steady varying small n 1 sum product dimension > >= = != k y".split()  # noqa: SIM905


def by(rule, *arguments, given=()):
    return Certificate(rule, arguments, tuple(p if isinstance(p, Certificate) else by("assume", p) for p in given))


class Forger(Drawing):
    """Bound names stand anywhere, atoms are put together by hand, and y = 0 changes how deeply sums nest."""

    def variable(self, over):
        return t.apply(self.choice(BOUND if self.random() < 0.08 else [K, L, *over, *over]))

    def count(self, depth, over):
        if not depth:
            return self.variable(over) + self.one(0, 1, 2)
        own = t.apply(Name(f"#{depth}", "whole"))  # what the kernel will call this sum's variable
        return self.one(own, self.variable(over)) + y * self.binder(depth - 1, over) + self.one(0, 1)

    def binder(self, depth, over=()):
        variable = self.one(I, J, self.choice(BOUND))
        in_body, in_count = self.one((depth, 0), (0, depth)) if depth < 2 else (depth, 0)
        body, count = self.scalar(in_body, (*over, variable)), self.count(in_count, over)
        if self.random() < 0.05:
            return Poly.of(Atom(OPERATIONS["sum"], (variable, body, count), SCALAR))
        return self.one(t.summation, t.summation, t.product)(variable, body, count)

    def scalar(self, depth, over=()):
        if self.random() < 0.05:
            odd = self.one(self.choice(BOUND), (self.variable(over),), self.variable(over))
            op, arguments = self.one(("apply", (F, odd)), ("dimension", (odd,)), ("big_o", (y, odd)))
            return Poly.of(Atom(OPERATIONS[op], arguments, SCALAR))
        if not depth:
            return self.one(ONE, self.variable(over), t.apply(F, self.variable(over)))
        own, inner = t.apply(over[-1]) if over else self.variable(over), self.binder(depth - 1, over)
        return self.one(t.absolute(own - inner), t.apply(F, own + inner), own * inner + y)

    def certificate(self):
        """With the theorems that it may cite."""
        p, value = self.binder(self.one(1, 2, 2)), self.one(ZERO, ZERO, self.binder(0), self.variable(()))
        start = self.one(
            by("rewrite", p, (y,), given=[eq(y - value)]),
            by("rewrite", p, (y,), given=[eq(y)]),
            by("rewrite", p, (k,), given=[eq(k - 2)]),
            by("reverse_sum", self.one(I, K, self.choice(BOUND)), p, l + 1),
            by("absolute_bound", p),
            by("instantiate", value, given=[Forall((Name("#forall0"),), (), ge(p))]),
            by("instantiate", l, given=[forall([K], [], ge(p))]),
        )
        formula, assumptions = concluded(start)
        match self.one("as it is", "as it is", "instance", "lemma"):
            case "instance":
                conditions = tuple(f for f in given_in(start) if isinstance(f, Relation))
                general = by("generalise", (Y,), conditions, given=[start])
                needed = [Relation(t.at(Y, each.poly, value), each.op) for each in conditions]
                return by("instantiate", value, given=[general, *needed]), []
            case "lemma" if all(isinstance(f, Relation) for f in assumptions):
                theorem, u = check(formula, assumptions, start), self.one(Name("u"), I, self.choice(BOUND))
                binding = self.one((Y, ((), value)), (F, ((u,), self.scalar(1, (u,)))))
                needed = [Relation(t.substitute(f.poly, dict([binding])), f.op) for f in theorem.hypotheses]
                return by("lemma", theorem, (binding,), given=needed), [theorem]
        return start, []

    def damaged(self, certificate):
        """Through JSON, with a word changed or a row pointed at another."""
        rows = json.loads(json.dumps(rows_of(certificate)))
        for _ in range(self.one(0, 1, 1, 2)):
            place = self.randrange(1, len(rows))
            if isinstance(row := rows[place], list) and len(row) > 1:
                slot = self.randrange(1, len(row))
                alike = [i for i in range(place) if kind_of(rows[i]) == kind_of(rows[row[slot]])]
                row[slot] = self.choice(self.one(alike, alike, range(place)))
            else:
                rows[place] = self.choice(WORDS) if isinstance(row, str) else self.randint(-2, 2)
        return from_json(rows, [])


def kind_of(row):
    return row[0] if isinstance(row, list) else type(row)


def given_in(certificate):
    return [step.arguments[0] for step in certificate.inferences() if step.rule == "assume"]


def concluded(certificate):
    *_, (_, _, sequent) = replayed(certificate)
    return sequent


def loose(value, bound=frozenset()):
    """The bound names outside their binders, found without the kernel's `free`."""
    match value:
        case Name():
            return {value} - bound if value.text.startswith("#") else set()
        case Poly():
            return loose(list(value.atoms()), bound)
        case Atom() if value.is_binder:
            return loose(value.args[1], bound | {value.args[0]}) | loose(value.args[2:], bound)
        case Atom():
            return loose(value.args, bound)
        case Relation():
            return loose(value.poly, bound)
        case Property():
            return loose(value.terms, bound | set(value.variables))
        case Forall():
            return loose([*value.premises, value.conclusion], bound | set(value.variables))
        case tuple() | list():
            return set().union(*(loose(part, bound) for part in value))
    return set()


def accepted_theorems(seed, attempts, tally):
    forger = Forger(seed)
    for _ in range(attempts):
        tally["tried"] += 1
        try:
            certificate, lemmas = forger.certificate()
            if not lemmas and forger.random() < 0.4:
                certificate = forger.damaged(certificate)
            formula, assumptions = concluded(certificate)
        except MALFORMED:
            continue
        with suppress(Rejected):  # and nothing else
            theorem = check(formula, assumptions, certificate, lemmas)
            tally["accepted"] += 1
            yield theorem


def test_what_the_kernel_accepts_holds_in_a_model():
    tally = Counter()
    for theorem in accepted_theorems(0, 400, tally):
        for draw, (at_y, at_k) in enumerate([(0, 2), (0, 1), (1, 2)]):
            world = World(draw).where({Y: number(at_y), K: number(at_k), L: number(draw + 1)})
            with suppress(Undecided):
                if all(map(world.holds, theorem.hypotheses)):
                    assert world.holds(theorem.conclusion)
                    tally["held"] += 1
    assert 50 < tally["accepted"] < tally["tried"] - 50
    assert tally["held"] > 100


def test_what_the_kernel_accepts_has_no_loose_name():
    theorems = list(accepted_theorems(1, 150, Counter()))
    assert theorems
    assert not loose([(theorem.hypotheses, theorem.conclusion) for theorem in theorems])
