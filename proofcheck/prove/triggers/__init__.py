"""What the laws say about each kind of atom."""

from __future__ import annotations

from typing import TYPE_CHECKING

from proofcheck.kernel.polynomials import SCALAR, Atom
from proofcheck.prove.triggers import matrices, powers, scalars, series, spectral, sums
from proofcheck.prove.triggers.series import show_property

if TYPE_CHECKING:
    from proofcheck.prove.facts.knowledge import Knowledge

__all__ = ["show_property", "study"]

_STUDIES = {
    "dimension": scalars.study_dimension,
    "exp": scalars.study_exp,
    "log": scalars.study_log,
    "sqrt": powers.study_root,
    "power": powers.study_power,
    "sum": sums.study_sum,
    "product": sums.study_product,
    "series": series.study_series,
    "apply": spectral.study_value,
    "hadamard": spectral.study_hadamard,
    "eigval": spectral.study_spectrum,
    "eigvec": spectral.study_spectrum,
}


def study(knowledge: Knowledge, atom: Atom) -> None:
    if atom.op == "norm":
        (scalars.study_absolute if atom.args[1].shape == SCALAR else matrices.study_norm)(knowledge, atom)
        sums.study_norm(knowledge, atom)
    elif atom.op == "inverse":
        (scalars.study_reciprocal if atom.shape == SCALAR else matrices.study_inverse)(knowledge, atom)
    elif atom.op in _STUDIES:
        _STUDIES[atom.op](knowledge, atom)
    if atom.shape == SCALAR:
        scalars.study_sign(knowledge, atom)
