"""The settings in Sphinx's conf.py, found without running it."""

from __future__ import annotations

import ast
import warnings

from proofcheck.read import limits
from proofcheck.read.files.markdown.settings import UNKNOWN, SettingsError


def from_python(text: str) -> dict[object, object]:
    try:
        with warnings.catch_warnings(action="ignore"):
            module = ast.parse(text)
        settings: dict[object, object] = {}
        for statement in module.body:
            _follow(statement, settings)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise SettingsError(f"it is not Python ({error})") from None
    return settings


def _follow(statement: ast.stmt, settings: dict[object, object]) -> None:
    match statement:
        case (
            ast.Assign(targets=[ast.Name(id=name)], value=value)
            | ast.AnnAssign(target=ast.Name(id=name), value=ast.expr() as value)
        ):
            settings[name] = _value(value, settings)
        case ast.Assign(targets=[ast.Subscript(value=holder, slice=ast.Constant(value=key))], value=value) if (
            isinstance(table := _value(holder, settings), dict)
        ):
            table[key] = _value(value, settings)
        case _:
            # Any other statement may change what it names.
            for node in ast.walk(statement):
                if isinstance(node, ast.Name) and (node.id in settings or isinstance(node.ctx, ast.Store)):
                    if isinstance(table := settings.get(node.id), dict):
                        _forget(table)
                    elif isinstance(node.ctx, ast.Store):
                        settings[node.id] = UNKNOWN
                elif isinstance(node, ast.alias):
                    settings[node.asname or node.name] = UNKNOWN


def _forget(table: dict[object, object]) -> None:
    """Keep the keys, which tell what macros are in doubt."""
    if UNKNOWN not in table:
        table[UNKNOWN] = UNKNOWN
        for key, value in table.items():
            if isinstance(value, dict):
                _forget(value)
            else:
                table[key] = UNKNOWN


def _value(node: ast.expr, settings: dict[object, object]) -> object:
    match node:
        case ast.Constant(value=constant):
            return constant
        case ast.Name(id=name):
            return settings.get(name, UNKNOWN)
        case ast.List(elts=items) | ast.Tuple(elts=items):
            return [_value(item, settings) for item in items]
        case ast.Dict(keys=keys, values=values):
            names = [None if key is None else _value(key, settings) for key in keys]
            return _table(names, values, settings)
        case ast.Call(func=ast.Name(id="dict"), args=[], keywords=keywords):
            return _table([keyword.arg for keyword in keywords], [keyword.value for keyword in keywords], settings)
        case ast.Subscript(value=holder, slice=ast.Constant(value=key)):
            table = _value(holder, settings)
            return table.get(key, UNKNOWN) if isinstance(table, dict) else UNKNOWN
        case ast.BinOp(left=left, op=ast.Add(), right=right):
            one, other = _value(left, settings), _value(right, settings)
            if isinstance(one, str) and isinstance(other, str) and len(one) + len(other) < limits.EXPANSION:
                return one + other
    return UNKNOWN


def _table(keys: list[object], values: list[ast.expr], settings: dict[object, object]) -> dict[object, object]:
    """A key of None stands for `**`."""
    table: dict[object, object] = {}
    for key, node in zip(keys, values, strict=True):
        value = _value(node, settings)
        if key is None and isinstance(value, dict):
            table |= value
        elif isinstance(key, str):
            table[key] = value
        else:
            _forget(table)
    return table
