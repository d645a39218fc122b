"""Polyhedra, kept as the generators of their cones, and the exact sign of a quadratic on one."""

from __future__ import annotations

from itertools import combinations
from typing import TypeAlias

from proofcheck.numeric.exact.matrices import Matrix, complete_squares, inverse, matrix
from proofcheck.numeric.exact.reals import HALF, ONE, ZERO, Real, Undecided, Undefined, is_zero, reciprocal, sign

Sparse: TypeAlias = dict[int, Real]  # a point or a linear form, by variable
Quadratic: TypeAlias = dict[tuple[int, int], Real]
UNIT = -1  # the variable that stands for the constant 1
_MAX_RAYS = 10


class Cone:
    """All sums of any multiples of `lines` and non-negative multiples of `rays`."""

    def __init__(self) -> None:
        self.lines: list[Sparse] = []
        self.rays: list[Sparse] = [{UNIT: ONE}]
        self._faces: list[Sparse] = [{UNIT: ONE}]

    def add_variable(self, variable: int) -> None:
        self.lines.append({variable: ONE})

    def signs(self, form: Sparse) -> set[int]:
        """Which of 1 and -1 the form takes as its sign."""
        if any(sign(_dot(form, line)) for line in self.lines):
            return {1, -1}
        return {sign(_dot(form, ray)) for ray in self.rays} - {0}

    def cut(self, form: Sparse) -> None:
        """Keep the part where the form is not negative: one step of the double description method."""
        crossing = next((line for line in self.lines if sign(_dot(form, line))), None)
        if crossing is not None:
            unit = _combine(reciprocal(_dot(form, crossing)), crossing, ZERO, {})
            self.lines = [_combine(ONE, line, -_dot(form, line), unit) for line in self.lines if line is not crossing]
            self.rays = [*(_combine(ONE, ray, -_dot(form, ray), unit) for ray in self.rays), unit]
        else:
            heights = [_dot(form, ray) for ray in self.rays]
            sides = [sign(height) for height in heights]
            touched = [{f for f, face in enumerate(self._faces) if not sign(_dot(face, ray))} for ray in self.rays]
            kept = [ray for ray, side in zip(self.rays, sides, strict=True) if side >= 0]
            for i, j in combinations(range(len(self.rays)), 2):
                if sides[i] * sides[j] < 0 and sum(touched[i] & touched[j] <= other for other in touched) == 2:
                    kept.append(_combine(heights[j] * sides[j], self.rays[i], heights[i] * sides[i], self.rays[j]))
            self.rays = kept
        self._faces.append(form)

    def is_nonnegative(self, quadratic: Quadratic) -> bool:
        used = {variable for pair in quadratic for variable in pair}
        lines, rays = ([g for g in group if used & g.keys()] for group in (self.lines, self.rays))
        generators = lines + rays
        images = [_image(quadratic, generator) for generator in generators]
        gram = matrix([[_dot(image, generator) for generator in generators] for image in images])
        least_pivot, on_rays = complete_squares(gram, len(lines))
        return least_pivot >= 0 and _is_copositive(on_rays)


def _is_copositive(gram: Matrix) -> bool:
    """Cottle, Habetler and Lemke: it fails exactly if a principal submatrix has an inverse with no positive entry."""
    rows = [i for i in range(len(gram)) if any(sign(entry) < 0 for entry in gram[i])]
    if len(rows) > _MAX_RAYS:
        raise Undecided
    for size in range(1, len(rows) + 1):
        for chosen in map(list, combinations(rows, size)):
            try:
                if all(sign(entry) <= 0 for entry in inverse(gram[chosen][:, chosen]).flat):
                    return False
            except Undefined:
                continue
    return True


def _dot(form: Sparse, point: Sparse) -> Real:
    return sum((factor * form[variable] for variable, factor in point.items() if variable in form), ZERO)


def _combine(a: Real, first: Sparse, b: Real, second: Sparse) -> Sparse:
    entries = {v: a * first.get(v, ZERO) + b * second.get(v, ZERO) for v in first | second}
    return {variable: entry for variable, entry in entries.items() if not is_zero(entry)}


def _image(quadratic: Quadratic, point: Sparse) -> Sparse:
    image: Sparse = {}
    for (i, j), factor in quadratic.items():
        for row, column in ((i, j), (j, i)):
            if column in point:
                image[row] = image.get(row, ZERO) + factor * point[column] * HALF
    return image
