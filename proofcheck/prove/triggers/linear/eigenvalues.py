"""Extreme eigenvalues and the Loewner order. A bound on either comes down to quadratic forms at an eigenvector."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations_with_replacement

from proofcheck.kernel import terms as t
from proofcheck.kernel.algebra import parts_of
from proofcheck.kernel.formulas import Relation
from proofcheck.kernel.polynomials import SCALAR, UNIT, Atom, Poly
from proofcheck.kernel.theories.linear.blocks import injections
from proofcheck.kernel.theories.linear.loewner import (
    definite,
    least,
    least_eigenvector,
    multiple_of_identity,
    symmetric,
)
from proofcheck.kernel.theories.traces import trace
from proofcheck.prove.facts.fact import Fact, Semidefinite, added, atoms_in, by, scaled, single_atom
from proofcheck.prove.facts.known import Known, Proposal
from proofcheck.prove.linear.factors import word_poly
from proofcheck.prove.triggers.linear.definiteness import (
    LEAST,
    in_play,
    is_symmetric,
    is_wanted,
    law_with_signs,
    letter_of,
    of_word,
    show_definite,
)
from proofcheck.prove.triggers.matrices import scalar_factor
from proofcheck.prove.triggers.records import Proposals, Trigger

STATED, IMPLIED = 0.6, 1.5  # the costs of a matrix that the problem speaks of, and of one that it does not
MAX_PAIRED = 6


def eigenvalue(known: Known, atom: Atom) -> Proposals:
    p, value = atom.operand, Poly.of(atom)
    sign = show_definite(known, ">=", p)
    if sign:
        yield Proposal(show_definite(known, ">", p) or sign, cost=0.5, generation=0)
        if not is_symmetric(known, p):
            yield Proposal(by("semidefinite_is_symmetric", p, given=[sign]))
        yield Proposal(sign, semidefinite=Semidefinite(p, sign, STATED))
    rayleigh = known.law("rayleigh", p)
    if rayleigh is None:
        return
    is_goal = is_wanted(known, atom) or (
        len(p.terms) > 1 and any(is_wanted(known, a) for a in t.norm("2", p).atoms() if a.op == "norm")
    )
    if simpler := next((each for each in _simpler(known, p) if each.fact), None):
        yield simpler
        if known.reduce(value) != value:
            return
    is_bounded = any(len(bound.poly.terms) > 1 and bound.cost <= 1 for bound, _, _ in known.by_atom.get(atom, ()))
    if is_goal or is_bounded or not sign or known.quick(Relation(value, ">")):
        cost = STATED if is_goal or (is_bounded and not _has_stated_shift(known, p)) else IMPLIED
        yield Proposal(rayleigh, semidefinite=Semidefinite(p - t.identity(p.shape) * value, rayleigh, cost))
    if in_play(known, least(-p)) or (not sign and show_definite(known, ">=", -p)):
        yield Proposal(by("least_below_largest", p if sign else -p), generation=0)
    if is_goal:
        yield from _at_eigenvector(known, p)
    if not sign and known.of_kind("trace") and in_play(known, trace(p)):
        yield Proposal(law_with_signs(known, "eigenvalue_below_trace", -p), generation=0)
    if not sign and any(each.operand.shape != SCALAR for each in known.of_kind("norm") if each.free & atom.free):
        yield from _as_norm(known, -p)


def _has_stated_shift(known: Known, p: Poly) -> bool:
    """Whether some p − c I is known to be semidefinite. That serves as well as the eigenvalue does."""
    gaps = (each.poly - p for each in known.semidefinite if each.poly.shape == p.shape)
    return any(gap and multiple_of_identity(gap) and all(a.op != LEAST for a in gap.atoms()) for gap in gaps)


def _simpler(known: Known, p: Poly) -> Proposals:
    """The eigenvalue of c q + d I, of an inverse or of a root, from that of q."""
    value, unit = least(p), t.identity(p.shape)
    rest = Poly(p.shape, ((term, c) for term, c in p.terms.items() if term[1]))
    shift = multiple_of_identity(p - rest)
    coefficient, monomial, plain = t.content(rest)
    scale, plain = scalar_factor(rest) or (t.of_monomial(monomial) * coefficient, plain)
    if len(plain.terms) == 1 and (shift or scale.constant is None):
        for side in (1, -1):
            fact = known.law("spectrum_of_affine", scale * side, plain * side, shift)
            yield Proposal(fact, head=value, generation=0)
    for end, q in (("least", p), ("largest", -p)):
        for op, law in (("inverse", "spectrum_of_inverse"), ("matrix root", "spectrum_of_root")):
            if (letter := letter_of(q, op)) and (end == "largest" or is_wanted(known, next(value.atoms()))):
                yield Proposal(law_with_signs(known, law, end, letter.operand), head=value, generation=0)
    if shift and rest != p and in_play(known, least(rest)):
        yield Proposal(known.law("spectrum_of_affine", Poly.of(1), p - unit * shift, shift), head=value)


def _at_eigenvector(known: Known, p: Poly) -> Proposals:
    v = least_eigenvector(p)
    yield from unit_eigenvector(p)
    if equation := known.law("least_is_attained", "eigenvector", p):
        yield Proposal(scaled(equation, v.T), cost=0.2, solve=False, generation=0)
        for part in injections(p.shape[0]) if len(parts_of(p.shape[0])) > 1 else ():
            if part.shape[1] != UNIT:
                yield Proposal(by("euclidean_square", part.T * v), cost=0.4, solve=False, generation=0)
        if len(p.terms) == 1 and (letter := single_atom(t.content(p)[2])) and letter.op == "apply":
            yield Proposal(equation, head=Poly.of(letter) * v, generation=0)


def unit_eigenvector(p: Poly) -> Proposals:
    v = least_eigenvector(p)
    yield Proposal(by("least_is_attained", "unit", p), head=t.norm("2", v), generation=0)
    yield Proposal(by("euclidean_square", v), head=v.T * v, generation=0)


def norm_as_eigenvalue(known: Known, p: Poly) -> Fact | None:
    """‖p‖ is the largest eigenvalue of a semidefinite p, and of any other whose least is no larger in size."""
    sign, symmetry = show_definite(known, ">=", p), known.quick(symmetric(p))
    if not sign or not symmetry:
        return known.law("norm_is_eigenvalue", p)
    ends = added(">=", (2, sign), (1, by("least_below_largest", p)))
    return by("norm_is_eigenvalue", p, given=[symmetry, ends])


def _as_norm(known: Known, p: Poly) -> Proposals:
    """The largest eigenvalue against the norm, which for a Gram matrix is a square."""
    equation = norm_as_eigenvalue(known, p)
    if equation or in_play(known, t.norm("2", p)):
        yield Proposal(equation or known.law("eigenvalue_below_norm", p), cost=0.5, solve=False, generation=0)
    if equation and len(p.terms) == 1:
        ((_, word),) = p.terms
        half = word_poly(word[len(word) // 2 :])
        if known.reduce(half.T * half) == p and half.shape[1] != UNIT:
            yield Proposal(by("euclidean_square", half), cost=0.5, solve=False, generation=0)
            yield Proposal(by("adjoint", "2", half), cost=0.5, solve=False, generation=0)


def norm(known: Known, atom: Atom) -> Proposals:
    """The spectral norm of a symmetric matrix, where eigenvalues are in play."""
    if atom.kind != "2" or atom.operand.shape == SCALAR or known.generation(atom) or not known.semidefinite:
        return
    for p in _stretching(known, atom.operand):
        if is_symmetric(known, p) and any(each.free & p.free for each in known.of_kind(LEAST)):
            for q in (p, -p):
                yield Proposal(known.law("eigenvalue_below_norm", q), cost=0.5, generation=0)
            yield Proposal(by("least_below_largest", p), generation=0)
            known.studied(least(p) + least(-p))
            for q in (p, -p):
                yield Proposal(norm_as_eigenvalue(known, q), cost=0.4, solve=False, generation=0)


def squared_norm(known: Known, atom: Atom) -> Proposals:
    """A length that the goals have only as a square is a quadratic form like the others."""
    x = atom.operand
    if not known.semidefinite or atom.kind != "2" or x.shape[1] != UNIT or x.shape[0] == UNIT:
        return
    goals = [known.reduce(goal) for goal in known.wanted]
    powers = {n for goal in goals for monomial, _ in goal.terms for each, n in monomial if each is atom}
    is_nested = any(atom in atoms_in(map(Poly.of, each.inner)) for goal in goals for each in goal.atoms())
    if powers and all(n % 2 == 0 for n in powers) and not is_nested:
        yield Proposal(by("euclidean_square", x), head=Poly.of(atom) * Poly.of(atom), generation=0)
        yield Proposal(by("square", x), cost=0.6, generation=0)


def _stretching(known: Known, p: Poly) -> Iterator[Poly]:
    """The matrix itself. For a column, the bracketed sums of matrices that may be its left factor."""
    if p.shape[1] != UNIT:
        yield p
        return
    starts = {word[0] for _, word in p.terms}
    for group in map(known.reduce, known.groups):
        if len(group.terms) > 1 and group.shape == (p.shape[0],) * 2:
            yield from [group] if all(word[0] in starts for _, word in group.terms if word) else []


def quadratic_form(known: Known, atom: Atom) -> Proposals:
    if known.semidefinite and known.reduce(Poly.of(atom)) == Poly.of(atom):
        for letter in (letter for letter in atom.letters if letter.op == "inverse"):
            known.studied(Poly.of(letter))  # it may stand here only as the inverse of a transpose
        yield Proposal(of_word(known, ">=", atom.letters), cost=0.5, generation=0)


def trace_of_product(known: Known, atom: Atom) -> Proposals:
    if not known.semidefinite or known.generation(atom):
        return
    ((_, word),) = atom.operand.terms
    rotations = [word[i:] + word[:i] for i in range(len(word))]
    for letter in dict.fromkeys(map(Poly.of, word)) if len(word) == 2 else ():
        is_traced = letter.shape == letter.T.shape and any(is_wanted(known, each) for each in trace(letter).atoms())
        if is_traced and (fact := law_with_signs(known, "eigenvalue_below_trace", letter)):
            yield Proposal(fact, generation=0)
            known.studied(least(-letter))
    for p in map(word_poly, rotations):
        if sign := show_definite(known, ">=", p):
            unit = known.quick(definite(">=", t.identity(p.shape)))
            yield Proposal(unit and by("trace_of_semidefinite", p, t.identity(p.shape), given=[sign, unit]), cost=0.5)
            break
    matrices = list(known.semidefinite)
    for matrix in matrices:
        cores = dict.fromkeys(core for _, core in known.reduce(matrix.poly).terms)
        rests = (each[len(core) :] for core in cores for each in rotations if each[: len(core)] == core)
        for rest in dict.fromkeys(word_poly(rest, matrix.poly.shape) for rest in rests):
            if rest.shape == matrix.poly.shape and (sign := show_definite(known, ">=", rest)):
                fact = by("trace_of_semidefinite", matrix.poly, rest, given=[matrix.fact, sign])
                yield Proposal(fact, cost=matrix.cost, generation=1)
    for first, second in combinations_with_replacement([each for each in matrices if each.cost < 1][:MAX_PAIRED], 2):
        p, q = first.poly, second.poly
        if p.shape == q.shape and atom in known.reduce(trace(known.reduce(p * q))).atoms():
            yield Proposal(by("trace_of_semidefinite", p, q, given=[first.fact, second.fact]), generation=1)
    spectral = [each for each in known.of_kind("norm") if each.kind == "2" and UNIT not in each.operand.shape]
    for each in rotations:
        for cut in range(1, len(word)):
            a, p = word_poly(each[:cut]), word_poly(each[cut:])
            if a.shape == p.shape == a.T.shape and any(size.free == a.free for size in spectral):
                yield Proposal(law_with_signs(known, "trace_hoelder", a, p), generation=1)


TRIGGERS = (
    Trigger(LEAST, eigenvalue),
    Trigger("norm", squared_norm),
    Trigger("norm", norm),
    Trigger("dot", quadratic_form),
    Trigger("trace", trace_of_product),
)
