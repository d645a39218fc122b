"""Drawings for the laws of diagonal matrices, whose worlds need both entries and matrix roots."""

from proofcheck.kernel import terms as t
from proofcheck.kernel.theories.linear import diagonals

from ..drawing import MATRIX, A, D, E
from ..instances import law
from . import Subject
from .entries import index
from .linear import LinearWorld


def often_diagonal(d):
    unit = t.identity(MATRIX)
    return d.one(D, D * E, D * D, D * D + unit, A, A.T * A + unit)


SUBJECT = Subject(
    theories=(diagonals,),
    world=LinearWorld,
    drawings={
        "inverse_of_diagonal": law(lambda d, why: (why, often_diagonal(d), index(d), index(d)), ("matrix", "entries")),
        "root_of_diagonal": law(lambda d: (often_diagonal(d), index(d), index(d))),
        "norm_of_diagonal": law(lambda d: (often_diagonal(d),)),
    },
)
