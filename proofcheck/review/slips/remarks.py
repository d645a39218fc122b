"""After some words, what an edit of some kind would undo is likely to be meant."""

from __future__ import annotations

import re

_OF_NAMES = ("index", "symbol")
_OF_POWERS = ("power", "factor", "dropped factor", "quotient")  # each may change the power of a name
_OF_FACTORS = ("number", "coefficient", "factor", "dropped factor")
_OF_ARITHMETIC = ("sign", "power", "number", "coefficient")
_EXPLAINED = {
    r"\b(the same|constant (in\b|over|across)|(is|are|remains?|stays?) (constant|unchanged|fixed))": _OF_NAMES,
    r"\b(identical|i\.?i\.?d|stationar(y process|ity)|by symmetry|no(t| longer) (depend|change))": _OF_NAMES,
    r"\b(independent of|steady|equilibrium|coincide|time-invariant|exchangeab|all equal|periodic)": _OF_NAMES,
    r"\b(martingale|orthogonality|uniform (grid|mesh)|(equally|evenly) spaced|dummy)": _OF_NAMES,
    r"\$ (implies|is (a subset of|contained in)) \$\d+\$,": ("symbol",),
    r"\b(binary|dummy|indicator|propensity|Bernoulli|Rademacher|idempotent|boolean|unit interval)": _OF_POWERS,
    r"\b(rescal|absorb|renam|redefin|replacing \S+ (by|with)|proportional|drop\w* the (constant|factor))": _OF_FACTORS,
    r"\b(symmetric (about|around|distribution|random)|symmetrically|random sign)": _OF_ARITHMETIC,
    r"\b(skew|anti-?symmetric|anti-?commut|odd function|two elements|modulo)": ("sign", "transpose"),
    r"\b((kernel|Gram|diagonal) matrix|Laplacian|annihilator|within transformation)": ("transpose",),
    r"\brank[ -]one": ("direction",),
}


def kinds_explained_by(remarks: str) -> set[str]:
    return {kind for words, kinds in _EXPLAINED.items() if re.search(words, remarks, re.IGNORECASE) for kind in kinds}
