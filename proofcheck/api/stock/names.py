"""What names and operators are called in SymPy."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

import numpy as np
import sympy

from proofcheck import operators as ops
from proofcheck.claims import spelling
from proofcheck.claims.statements import Name
from proofcheck.operators import linear

DIM = sympy.Symbol("dim", integer=True, positive=True)  # the shared dimension, where nothing names it

# For `lambdify` and `evalf`, on 2-D arrays. The norm that a vector norm induces on a column is that norm.
_VALUES: dict[object, Callable[..., Any]] = {
    ops.NORMS["1"]: lambda a: np.linalg.norm(a, 1),
    ops.NORMS["2"]: lambda a: np.linalg.norm(a, 2),
    ops.NORMS["inf"]: lambda a: np.linalg.norm(a, np.inf),
    ops.MAXABS: lambda a: np.abs(a).max(),
    linear.LP_NORM: lambda x, p: np.linalg.norm(x.ravel(), float(p)),
    linear.LEAST_EIGENVALUE: lambda a: np.linalg.eigvalsh(a)[0] if np.allclose(a, a.T) else np.nan,
    linear.LARGEST_EIGENVALUE: lambda a: np.linalg.eigvalsh(a)[-1] if np.allclose(a, a.T) else np.nan,
    linear.LEAST_SINGULAR_VALUE: lambda a: np.linalg.norm(a, -2),
    linear.LARGEST_SINGULAR_VALUE: lambda a: np.linalg.norm(a, 2),
}
_NONNEGATIVE = (*ops.NORMS.values(), ops.MAXABS, ops.PROBABILITY, ops.VARIANCE, linear.LP_NORM, linear.DUAL_NORM)
_NONNEGATIVE += (linear.LEAST_SINGULAR_VALUE, linear.LARGEST_SINGULAR_VALUE)


@cache
def short(latex: str) -> str:
    r"""As a user of SymPy spells it, if SymPy typesets that back: \eta_0 is eta_0, and the family x_k is x."""
    latex = re.sub(r"_\{[#\d, ]*#\d\}$|\(#[#\d, ]*\)$", "", latex)
    plain = re.sub(r"[\\{}]", "", latex)
    is_same = spelling.identity_of(sympy.latex(sympy.Symbol(plain))) == spelling.identity_of(latex)
    return plain if is_same and "#" not in plain else _with_bullets(latex)


def _with_bullets(latex: str) -> str:
    return re.sub(r"#\d", r"\\bullet", latex)


def stock_name(name: Name, declared: Iterable[Name]) -> str:
    """Names with one short form keep their LaTeX, except that a family gives way to a symbol."""
    rivals = (other.name for other in declared if other.name != name.name and short(other.name) == short(name.name))
    is_shared = any("#" in name.name or "#" not in rival for rival in rivals)
    return _with_bullets(name.name) if is_shared else short(name.name)


def _no_chain_rule(*_: object) -> None:
    """SymPy's own holds only for a function of numbers. With this, a derivative stays unevaluated."""


@cache
def map_function(name: str, *, is_plain: bool, axes: int) -> Any:
    """A map's value or, with `axes`, an entry of it, whose indices are the last arguments."""
    marks = {"axes": axes} if axes else {}
    return sympy.Function(name, real=True, **marks, **({} if is_plain else {"_eval_derivative": _no_chain_rule}))


@cache
def operator_function(operator: ops.Operator | ops.Binder, axes: int) -> Any:
    """An undefined function, for an operator that SymPy lacks. It is marked, so that no map of its name is it."""
    options: dict[str, Any] = {"operator_key": operator.key, "axes": axes, "_eval_derivative": _no_chain_rule}
    if operator in _NONNEGATIVE:
        options["nonnegative"] = True
    if value := _VALUES.get(operator):
        options["_imp_"] = staticmethod(lambda array, *others: value(np.array(array, dtype=float), *others))
    return sympy.Function(operator.key.replace(" ", "_"), real=True, **options)


@cache
def entry_indices(depth: int) -> tuple[Any, Any]:
    """Of a matrix that is given by its entries, with this many others nested in it. SymPy would confuse equal ones."""
    return tuple(sympy.Dummy(f"{letter}{depth or ''}", integer=True, nonnegative=True) for letter in "ij")
