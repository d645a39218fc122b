"""Lets SymPy hold, print and search our nodes, and stops it from computing with them.

To SymPy's algorithms a node is an unknown class, which most of them would return unchanged. They share no hook, and its
constructors call them too. So a node goes by the SymPy function that the user called, which it finds on the stack.
"""

from __future__ import annotations

import sys
from collections.abc import Callable
from functools import wraps
from types import FrameType
from typing import Any, NoReturn

import sympy

from proofcheck.errors import ProofcheckError

_WRAPPERS = ("sympy.core.cache", "sympy.core.decorators", "sympy.utilities.decorator", "sympy.multipledispatch")
_HARMLESS_MODULES = (
    "sympy.printing",
    "sympy.interactive",
    "sympy.core._print_helpers",
    "sympy.core.assumptions",
    "sympy.core.sorting",
    "sympy.core.sympify",
    "sympy.core.traversal",
    "sympy.functions.elementary.miscellaneous",  # sqrt and root
)
_CONSTRUCTING_MODULES = ("sympy.core", "sympy.concrete", "sympy.functions", "sympy.logic.boolalg", "sympy.tensor")
_HARMLESS_METHODS = {"atoms", "class_key", "compare", "copy", "count", "find", "free_symbols", "fromiter", "has"}
_HARMLESS_METHODS |= {"has_free", "has_xfree", "is_same", "sort_key", "subs", "xreplace"}
_AS_NUMBERS = {"__float__", "__int__", "__complex__", "__round__"}
_ARITHMETIC = [f"__{side}{name}__" for name in ("add", "sub", "mul", "truediv") for side in ("", "r")]


def refuse(node: object, what: str) -> NoReturn:
    raise ProofcheckError(
        f"{what} cannot work on {node}, since a claim's terms stay as written: convert it with proofcheck.to_sympy"
    )


def _called_function() -> FrameType | None:
    """The outermost frame of SymPy's, if there is one."""
    frame: FrameType | None = sys._getframe(1)
    found = None
    while frame:
        module = _module_of(frame)
        if module.startswith("sympy.") and not module.startswith(_WRAPPERS):
            found = frame
        frame = frame.f_back
    return found


def _module_of(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__"))


def _require_harmless(node: object, method: str = "") -> None:
    """With a method's name, the user may not call that directly either."""
    if (frame := _called_function()) is None:
        if method:
            refuse(node, method.strip("_"))
        return
    module, name = _module_of(frame), frame.f_code.co_name
    constructs = name.startswith("__") and name not in _AS_NUMBERS and module.startswith(_CONSTRUCTING_MODULES)
    if not (constructs or name in _HARMLESS_METHODS or module.startswith(_HARMLESS_MODULES)):
        refuse(node, _title(frame))


def _title(frame: FrameType) -> str:
    return f"SymPy's {frame.f_code.co_qualname.removesuffix('.__new__').removesuffix('.__init__')}"


def is_inside_sympy() -> bool:
    return _called_function() is not None


def is_cache_lookup() -> bool:
    """Whether the comparison in hand is SymPy's search for the result of an earlier call."""
    frame: FrameType | None = sys._getframe(1)
    while frame and frame.f_code.co_name == "__eq__":
        frame = frame.f_back
    return frame is not None and _module_of(frame) == "sympy.core.cache"


class Inert:
    """Comes before a SymPy class among the bases. Our own code reads `_args`, which costs no look at the stack."""

    __slots__ = ()
    _args: tuple[Any, ...]

    @property
    def __sympy__(self) -> bool:
        """Nearly each function of SymPy's begins by asking this."""
        _require_harmless(self)
        return True

    @property
    def args(self) -> tuple[Any, ...]:
        _require_harmless(self)
        return self._args

    @property
    def _diff_wrt(self) -> bool:
        """SymPy asks this of the variable of a derivative, and of a sum."""
        if frame := _called_function():
            refuse(self, _title(frame))
        return False

    def _eval_derivative(self, _: object) -> NoReturn:
        refuse(self, "SymPy's diff")

    def _eval_evalf(self, _: object) -> None:
        _require_harmless(self)


def guard_methods(cls: type) -> None:
    """Those that the class has from SymPy work only inside SymPy's constructors."""

    def guarded(name: str, method: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(method)
        def call(self: object, *arguments: Any, **options: Any) -> Any:
            _require_harmless(self, name)
            return method(self, *arguments, **options)

        return call

    for name in {name for name in dir(sympy.Expr) if name[0] != "_"} - _HARMLESS_METHODS | _AS_NUMBERS:
        method = getattr(cls, name, None)
        if callable(method) and getattr(method, "__module__", "").startswith("sympy."):
            setattr(cls, name, guarded(name, method))


def lend_arithmetic(cls: type) -> None:
    """To build log(a), SymPy asks whether a/i is real. What a claim cannot hold is then a stock expression."""

    def lent(name: str, method: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
        @wraps(method)
        def call(self: object, other: object) -> Any:
            try:
                return method(self, other)
            except ProofcheckError:
                if not isinstance(other, sympy.Expr) or isinstance(other, Inert) or not is_inside_sympy():
                    raise
                return getattr(sympy.Expr, name)(self, other)

        return call

    for name in _ARITHMETIC:
        setattr(cls, name, lent(name, getattr(cls, name)))
