"""A counterexample as the report shows it, read back into a finite model. So what is judged is what a user sees."""

import json
import re
from fractions import Fraction
from random import Random

from finite_models import Box, Model, TooCloseError
from judging import CannotJudgeError, UndefinedError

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

    def label(self, name, indices):
        return re.sub(r"#([1-9])", lambda slot: str(indices[int(slot[1]) - 1]), name.name)

    def free(self, name, operands, outcome):
        count = getattr(name, "indices", 0)
        label = self.label(name, operands)
        if label in self.columns:
            shown = self.columns[label][outcome]
            return shown if isinstance(name, n.Filtration) else exact(shown)
        if isinstance(name, n.Filtration) and len(self.weights) == 1:
            return ""
        if label not in self.symbols or operands[count:]:
            raise CannotJudgeError(f"{label} is not shown as a value")
        return exact(self.symbols[label])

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
            return list(exact(f"[{text[1:-1]}]"))
        sides = [exact(f"[{side[1:-1]}]") for side in text.split(" × ")]
        return Box(*(tuple(side[end] for side in sides) for end in (0, -1)))
