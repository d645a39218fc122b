"""A counterexample as the report shows it, read back into a finite model. So what is judged is what a user sees."""

import json
import re
from fractions import Fraction
from random import Random

import sympy as sp
from finite_models import Box, Model, TooCloseError, entries
from judging import CannotJudgeError, UndefinedError
from sympy.parsing.sympy_parser import implicit_multiplication, parse_expr, standard_transformations

from proofcheck.claims import nodes as n

_NUMBER = r"-?\d+(?:/\d+)?"


def objection_to_shown(step, example):
    """Why the counterexample does not refute the step, or None if it does."""
    model = Shown(step.context, example)
    try:
        if (unmet := model.unmet_hypothesis()) is not None:
            return f"it breaks the hypothesis {unmet}"
        return None if model.breaks(step) else "the step holds, or is undefined"
    except (TooCloseError, OverflowError, UndefinedError):
        raise CannotJudgeError("a value that floats cannot settle") from None


def exact(shown):
    """A number, or nested lists of them as tuples."""
    if isinstance(shown, list):
        return tuple(map(exact, shown))
    if re.fullmatch(_NUMBER, shown):
        return Fraction(shown)
    if re.fullmatch(rf"\[(?:{_NUMBER}|[][, ])*\]", shown):
        return exact(json.loads(re.sub(_NUMBER, r'"\g<0>"', shown)))
    raise CannotJudgeError(f"the value {shown}")


def applied(text, arguments, sort):
    """The value of a map that is shown as a table, or as a formula in dimension 1."""
    point = tuple(entry for argument in arguments for entry in entries(argument))
    if any(isinstance(entry, float) for entry in point):
        raise TooCloseError
    for row in text.split("; "):
        key, _, value = row.partition(" ↦ ")
        letters = key.split(", ")
        if key == "all else" or (not key.islower() and tuple(map(Fraction, re.findall(_NUMBER, key))) == point):
            return _with_sort(exact(value), sort)
        if key.islower():
            return _with_sort(_formula(value, letters, point), sort)
    raise CannotJudgeError(f"the map {text}")


def _formula(text, letters, point):
    if re.fullmatch(rf"\[?({_NUMBER}(, )?)+\]?", text):
        return exact(text)
    plain = re.sub(r"\|([^|]*)\|", r"abs(\1)", text).replace("^", "**")
    known = set(re.findall("[a-z]+", plain)) <= {*letters, "abs", "max", "min"}
    if len(letters) != len(point) or not known or not re.fullmatch(r"[-+*/(), a-z0-9]+", plain):
        raise CannotJudgeError(f"the formula {text}")
    values = dict(zip(letters, map(sp.Rational, point), strict=True)) | {"abs": sp.Abs, "max": sp.Max, "min": sp.Min}
    return Fraction(
        str(parse_expr(plain, values, transformations=(*standard_transformations, implicit_multiplication)))
    )


def _with_sort(value, sort):
    return entries(value) if sort.is_vector else entries(value)[0]


class Shown(Model):
    def __init__(self, context, example):
        super().__init__(context, Random(0))
        self.symbols, self.dimension = example.symbols, max(example.dimensions.values(), default=1)
        self.tables = {table.distribution: table for table in example.outcomes}
        space = self.tables.get("")
        self.weights = dict(enumerate(map(Fraction, space.probabilities if space else ["1"])))
        self.columns = space.values if space else {}
        if min(self.weights.values()) <= 0 or sum(self.weights.values()) != 1:
            raise AssertionError(f"{space.probabilities} are not the probabilities of a space")

    def free(self, name, operands, outcome):
        count = getattr(name, "indices", 0)
        member = re.sub(r"#([1-9])", lambda slot: str(operands[int(slot[1]) - 1]), name.name)
        if member in self.columns:
            shown = self.columns[member][outcome]
            return shown if isinstance(name, n.Filtration) else exact(shown)
        if isinstance(name, n.Filtration) and (len(self.weights) == 1 or self.symbols.get(member) == "trivial"):
            return ""
        general = r"(\\text\{other \} )?" + "[a-z]".join(map(re.escape, re.split("#[1-9]", name.name)))
        label = member if member in self.symbols else next(filter(re.compile(general).fullmatch, self.symbols), None)
        if label is None or (operands[count:] and any(key.startswith(f"{label}(") for key in self.symbols)):
            raise CannotJudgeError(f"{member} is not shown as one value")
        return (
            applied(self.symbols[label], operands[count:], name.sort)
            if operands[count:]
            else exact(self.symbols[label])
        )

    def quadratic(self, function, name, point):
        raise CannotJudgeError("whether a map is convex")

    def distribution(self, law, variable):
        if law.name not in self.tables:
            raise CannotJudgeError(f"{law} is not shown as a table")
        table = self.tables[law.name]
        return list(zip(map(Fraction, table.probabilities), map(exact, *table.values.values()), strict=True))

    def set_of(self, event, scope, outcome):
        text = self.symbols.get(event.head.name)
        if not isinstance(text, str):
            raise CannotJudgeError(f"{event.head} is not shown as a set")
        if "convex set" not in self.properties[event.head] and text.startswith("{") and "×" not in text:
            return [_with_sort(point, event.head.domain[0]) for point in exact(f"[{text[1:-1]}]")]
        sides = [exact(f"[{side[1:-1]}]") for side in text.split(" × ")]
        return Box(*(tuple(side[end] for side in sides) for end in (0, -1)))
