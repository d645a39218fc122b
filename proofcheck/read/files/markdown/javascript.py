"""The macros that a script gives to MathJax or KaTeX, found without running it."""

from __future__ import annotations

import re
from collections import Counter

import tree_sitter_javascript
from tree_sitter import Language, Node, Parser

from proofcheck.read.files.markdown.settings import UNKNOWN, SettingsError

_KEYS = ("macros", "Macros")
_BRANCHES = ("if_statement", "switch_statement", "ternary_expression", "for_statement", "for_in_statement")
_ESCAPE = re.compile(r"\\(?:x([0-9a-fA-F]{2})|u([0-9a-fA-F]{4})|(.))", re.DOTALL)
_CONTROLS = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "v": "\v", "0": "\0", "\n": ""}


def macro_tables(script: str) -> list[object]:
    """Each table of macros in a script, as a dict or as UNKNOWN."""
    root = Parser(Language(tree_sitter_javascript.language())).parse(script.encode()).root_node
    if root.has_error:
        raise SettingsError("it is not JavaScript")
    try:
        return _Script(root).tables()
    except RecursionError:
        raise SettingsError("its values are nested too deeply") from None


class _Script:
    def __init__(self, root: Node) -> None:
        self.nodes: list[tuple[Node, bool]] = []  # in order, each with whether it may not be run
        pending = [(root, False)]
        while pending:
            node, conditional = pending.pop()
            self.nodes.append((node, conditional))
            pending += [(child, conditional or node.type in _BRANCHES) for child in reversed(node.named_children)]
        bound = [
            (_text(_field(node, "name", "left")), _field(node, "value", "right"))
            for node, _ in self.nodes
            if node.type in ("variable_declarator", "assignment_expression", "augmented_assignment_expression")
        ]
        counts = Counter(name for name, _ in bound)
        self.constants = {name: value for name, value in bound if counts[name] == 1}
        self.values: dict[str, object] = {}
        # The variables that hold a table of macros.
        self.holders = set(_KEYS) | {
            _text(_field(node, "value"))
            for node, _ in self.nodes
            if node.type == "pair" and self._key(_field(node, "key")) in _KEYS
        }

    def tables(self) -> list[object]:
        found = [(self._table(node), conditional) for node, conditional in self.nodes]
        # A whole configuration in a branch is the usual `if (window.katex)`. A single macro in one is in doubt.
        return [
            dict.fromkeys(table, UNKNOWN) if conditional and isinstance(table, _Addition) else table
            for table, conditional in found
            if table is not None
        ]

    def _table(self, node: Node) -> object:
        if node.type == "pair" and self._key(_field(node, "key")) in _KEYS:
            return self._value(_field(node, "value"))
        if node.type == "shorthand_property_identifier" and _text(node) in _KEYS:
            return self._value(node)
        if node.type in ("assignment_expression", "augmented_assignment_expression"):
            target = _field(node, "left")
            value = self._value(_field(node, "right")) if node.type == "assignment_expression" else UNKNOWN
            if target.type in ("member_expression", "subscript_expression"):
                if self._holds_macros(_field(target, "object")):
                    return _Addition({self._member(target): value})
                if self._member(target) in _KEYS:
                    return value
        if node.type == "call_expression":
            function, arguments = _field(node, "function"), _parts(_field(node, "arguments"))
            if self._member(function) in ("Macro", "__defineMacro") and arguments:
                name, *definition = map(self._value, arguments)
                return _Addition({name if isinstance(name, str) else UNKNOWN: definition})
            if _text(function) == "Object.assign" and arguments and self._holds_macros(arguments[0]):
                return self._value(arguments[1]) if len(arguments) == 2 else UNKNOWN
        return None

    def _holds_macros(self, node: Node) -> bool:
        return _text(node) in self.holders if node.type == "identifier" else self._member(node) in _KEYS

    def _member(self, node: Node) -> object:
        if node.type == "subscript_expression":
            name = self._value(_field(node, "index"))
            return name if isinstance(name, str) else UNKNOWN
        return _text(_field(node, "property")) if node.type == "member_expression" else None

    def _key(self, node: Node) -> object:
        return self._value(node) if node.type in ("string", "computed_property_name") else _text(node)

    def _value(self, node: Node) -> object:
        kind = node.type
        if kind in ("string", "template_string"):
            if any(child.type == "template_substitution" for child in node.children):
                return UNKNOWN
            return _ESCAPE.sub(_unescaped, _text(node)[1:-1])
        if kind == "call_expression" and _text(_field(node, "function")) == "String.raw":
            template = _field(node, "arguments")
            plain = template.type == "template_string" and self._value(template) is not UNKNOWN
            return _text(template)[1:-1] if plain else UNKNOWN
        if kind == "number":
            return int(_text(node)) if re.fullmatch("[0-9]", _text(node)) else UNKNOWN
        if kind == "array":
            return [self._value(item) for item in _parts(node)]
        if kind == "object":
            return self._object(node)
        if kind == "binary_expression" and _text(_field(node, "operator")) == "+":
            one, other = self._value(_field(node, "left")), self._value(_field(node, "right"))
            return one + other if isinstance(one, str) and isinstance(other, str) and len(one) < 10_000 else UNKNOWN
        if kind in ("identifier", "shorthand_property_identifier") and (name := _text(node)) in self.constants:
            if name not in self.values:
                self.values[name] = UNKNOWN  # in case it is defined through itself
                self.values[name] = self._value(self.constants[name])
            return self.values[name]
        return UNKNOWN

    def _object(self, node: Node) -> dict[object, object]:
        table: dict[object, object] = {}
        for part in _parts(node):
            if part.type == "pair":
                table[self._key(_field(part, "key"))] = self._value(_field(part, "value"))
            elif part.type == "shorthand_property_identifier":
                table[_text(part)] = self._value(part)
            elif part.type == "spread_element" and isinstance(spread := self._value(_parts(part)[0]), dict):
                table |= spread
            elif part.type == "method_definition":
                table[self._key(_field(part, "name"))] = UNKNOWN
            else:  # it may replace any of those before it
                table = dict.fromkeys([*table, UNKNOWN], UNKNOWN)
        return table


class _Addition(dict[object, object]):
    """A macro that a statement adds to a table."""


def _text(node: Node) -> str:
    return (node.text or b"").decode()


def _field(node: Node, *names: str) -> Node:
    """The child in the first of these fields. A declaration with no value stands for its own, which is unknown."""
    return next(filter(None, map(node.child_by_field_name, names)), node)


def _parts(node: Node) -> list[Node]:
    return [child for child in node.named_children if child.type != "comment"]


def _unescaped(escape: re.Match[str]) -> str:
    code = escape[1] or escape[2]
    return chr(int(code, 16)) if code else _CONTROLS.get(escape[3], escape[3])
