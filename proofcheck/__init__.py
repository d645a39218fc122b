"""Check each step of a proof: a proof for all dimensions, or a small counterexample."""

import importlib

TYPE_CHECKING = False  # not from `typing`: the program cannot handle Ctrl-C until this module has loaded

if TYPE_CHECKING:
    from proofcheck.api.functions import (
        I,
        O,
        binomial,
        block,
        cos,
        cosh,
        covariance,
        derivative,
        det,
        diag,
        eigmax,
        eigmin,
        eigval,
        eigvec,
        entry,
        entrywise,
        eq,
        exp,
        expectation,
        factorial,
        hadamard,
        indicator,
        infimum,
        infinity,
        inner,
        integral,
        iterate,
        log,
        magnitudes,
        maxabs,
        maximum,
        maximum_over,
        minimum,
        minimum_over,
        ne,
        norm,
        ones,
        pi,
        prec,
        preceq,
        probability,
        product,
        relu,
        root,
        sin,
        sinh,
        sqrt,
        sum_over,
        summation,
        supremum,
        svmin,
        tan,
        tanh,
        trace,
        union,
        variance,
    )
    from proofcheck.api.proof import Lemma, Proof
    from proofcheck.api.result import Result
    from proofcheck.api.sources import check_file
    from proofcheck.api.stock.exporting import to_sympy
    from proofcheck.api.stock.importing import from_sympy
    from proofcheck.errors import ProofcheckError

__all__ = [
    "I",
    "Lemma",
    "O",
    "Proof",
    "ProofcheckError",
    "Result",
    "binomial",
    "block",
    "check_file",
    "cos",
    "cosh",
    "covariance",
    "derivative",
    "det",
    "diag",
    "eigmax",
    "eigmin",
    "eigval",
    "eigvec",
    "entry",
    "entrywise",
    "eq",
    "exp",
    "expectation",
    "factorial",
    "from_sympy",
    "hadamard",
    "indicator",
    "infimum",
    "infinity",
    "inner",
    "integral",
    "iterate",
    "log",
    "magnitudes",
    "maxabs",
    "maximum",
    "maximum_over",
    "minimum",
    "minimum_over",
    "ne",
    "norm",
    "ones",
    "pi",
    "prec",
    "preceq",
    "probability",
    "product",
    "relu",
    "root",
    "sin",
    "sinh",
    "sqrt",
    "sum_over",
    "summation",
    "supremum",
    "svmin",
    "tan",
    "tanh",
    "to_sympy",
    "trace",
    "union",
    "variance",
]

# Loaded on first use: `proofcheck --help` and the pytest plugin import this package, and must not pay for SymPy.
_HOMES = {"Lemma": "api.proof", "Proof": "api.proof", "Result": "api.result", "check_file": "api.sources"}
_HOMES |= {"from_sympy": "api.stock.importing", "to_sympy": "api.stock.exporting", "ProofcheckError": "errors"}


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'proofcheck' has no attribute {name!r}")
    return getattr(importlib.import_module(f"proofcheck.{_HOMES.get(name, 'api.functions')}"), name)


def __dir__() -> list[str]:
    return list(__all__)
