"""A context, written back as the directives that produce it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.entries import Basis, stated_guard
from proofcheck.claims.finite_sets import ElementMap, set_counted_by, set_ranged_by
from proofcheck.claims.nodes import SIGNS, latex
from proofcheck.claims.statements import (
    ON_RANDOM_QUANTITIES,
    ON_SETS,
    Definition,
    Forall,
    Name,
    Property,
    Statement,
    names_of,
    terms_of,
)
from proofcheck.claims.steps import Application, Context, Hypothesis, Step
from proofcheck.operators import NormKind
from proofcheck.operators.linear import DUAL_NORM, EUCLIDEAN_DUAL
from proofcheck.operators.sorts import JOINED, SHARED, UNIT, Sort, fixed_size
from proofcheck.report.phrases import Math, Phrase, listed, map_name

_MIRRORED = {"<=": ">=", "<": ">", ">=": "<=", ">": "<", "=": "=", "!=": "!="}
_NOUNS = {  # for one name, and for several
    **dict.fromkeys(("integer", "index"), ("a whole number", "whole numbers")),
    "scalar": ("a real number", "real numbers"),
    "random scalar": ("a random variable", "random variables"),
    "small": ("a small parameter", "small parameters"),
    "element": ("an element", "elements"),
    "filtration": ("σ-algebras", "σ-algebras"),
    "basis": ("the standard basis", "the standard bases"),
    "matrix": ("a matrix", "matrices"),
    "random matrix": ("a random matrix", "random matrices"),
}
_VALUES = {"scalar": "numbers", "vector": "vectors", "matrix": "matrices"}
_DUALS: dict[object, NormKind] = {DUAL_NORM: "any", EUCLIDEAN_DUAL: ""}
_NORM_NAMES = {"1": " in 1", "2": " in 2", "inf": r" in \infty", "F": " in F"}


@dataclass(frozen=True)
class Declaration:
    name: Name
    kind: str  # the directive's word
    text: str  # the name with its bounds, shape or signature
    bounds: tuple[n.Relation, ...] = ()  # those that `text` states


class Setting:
    """How the names of a context are declared."""

    def __init__(self, context: Context, steps: Iterable[Step]) -> None:
        self.context = context
        self._indices = [name for name in context.declared if name in context.ranges]
        self._sizes = {name.key: name.name for name in context.declared if isinstance(name, n.Dimension)}
        terms = [term for hypothesis in context.hypotheses for term in terms_of(hypothesis.statement)]
        terms += [side for step in steps if step.relation is not None for side in step.relation.operands]
        self._members: dict[n.Head, list[n.Apply]] = {}
        for part in (part for term in terms for part in n.walk(term) if isinstance(part, n.Apply)):
            self._members.setdefault(part.head, []).append(part)
        order = {name: position for position, name in enumerate(context.declared)}
        self._bounds: dict[Name, list[n.Relation]] = {index: list(ends) for index, ends in context.ranges.items()}
        for hypothesis in context.hypotheses:
            if hypothesis.is_bound and isinstance(bound := hypothesis.statement, n.Relation):
                owner = max(n.names_in(bound), key=lambda name: order.get(name, -1), default=None)
                if owner is not None:
                    self._bounds.setdefault(owner, []).append(bound)

    def declaration(self, name: Name) -> Declaration:
        if isinstance(name, n.Dimension):
            implied = (n.Relation(name, "=", size),) if (size := fixed_size(name.key)) else ()
            return Declaration(name, "dimension", name.name, implied)
        if counted := set_counted_by(name):
            return Declaration(name, "finite set", counted, tuple(self._bounds.get(name, ())))
        spelled = self.spelled(name)
        if labels := set_ranged_by(self.context.ranges.get(name, ())):
            return Declaration(name, "element", rf"{spelled} \in {labels}", self.context.ranges[name])
        if isinstance(name, Basis):
            return Declaration(name, "basis", spelled + _shape(name.sort, self._sizes))
        if isinstance(name, n.Set | n.Filtration):
            return Declaration(name, "set" if name.domain else "filtration", spelled)
        if isinstance(name, n.Head) and (domain := [*_finite_domain(name), *map(self._shaped, name.domain)]):
            return Declaration(name, "map", f"{spelled}: {', '.join(domain)} -> {self._shaped(name.sort)}")
        random = "random " if name in self.context.random else ""
        if not name.sort.is_scalar:
            return Declaration(name, random + _word(name.sort), spelled + _shape(name.sort, self._sizes))
        kind = name.role if isinstance(name, n.Symbol) and name.role != "real" else f"{random}scalar"
        text, bounds = self._bounded(name, spelled)
        # Without this, a whole number with no lower bound would be read back as at least 0.
        is_signed = kind in ("integer", "index") and all(_is_upper_bound(bound, name) for bound in bounds)
        return Declaration(name, kind, rf"{text} \in \mathbb{{Z}}" if is_signed else text, bounds)

    def _shaped(self, sort: Sort) -> str:
        return _word(sort) + _shape(sort, self._sizes)

    def values(self, sort: Sort) -> str:
        """Such as "vectors", or ℝ^m where the size is not the shared one."""
        shape = _shape(sort, self._sizes)
        return Math(shape.removeprefix(r" \in ")) if shape else _VALUES[_word(sort)]

    def spelled(self, name: n.Symbol | n.Head) -> str:
        """A family is spelled at the indices that the author uses it with."""
        if isinstance(name, n.Symbol):
            return name.name
        earlier = [index for index in self._indices if self.context.declared.index(index) < self._position(name)]
        counters = [index for index in earlier if not set_ranged_by(self.context.ranges[index])]
        chosen: list[Name] = []
        for slot in range(name.indices - len(_finite_domain(name))):
            used = [index for member in self._members.get(name, ()) for index in n.names_in(member.indices[slot])]
            candidates = (index for index in (*used, *counters, *earlier) if index in earlier and index not in chosen)
            chosen.append(next(candidates, n.Symbol("k")))
        pattern = name.name.rpartition("(")[0] if isinstance(name, ElementMap) else name.name
        return re.sub(r"#([1-9])", lambda slot: chosen[int(slot[1]) - 1].name, pattern)

    def _position(self, name: Name) -> int:
        return self.context.declared.index(name) if name in self.context.declared else len(self.context.declared)

    def _bounded(self, name: Name, spelled: str) -> tuple[str, tuple[n.Relation, ...]]:
        ends: dict[str, tuple[str, n.Term, n.Relation]] = {}
        for bound in self._bounds.get(name, ()):
            if latex(bound.lhs) == spelled:
                ends.setdefault(bound.op[0], (bound.op, bound.rhs, bound))
            elif latex(bound.rhs) == spelled:
                ends.setdefault(_MIRRORED[bound.op][0], (_MIRRORED[bound.op], bound.lhs, bound))
        stated = [ends[side] for side in "><" if side in ends] or list(ends.values())[:1]
        text = spelled + "".join(f" {SIGNS[op]} {latex(limit)}" for op, limit, _ in stated[-1:])
        if len(stated) == 2:
            text = f"{latex(stated[0][1])} {SIGNS[_MIRRORED[stated[0][0]]]} {text}"
        return text, tuple(bound for _, _, bound in stated)


def _finite_domain(head: n.Head) -> list[str]:
    return [set_counted_by(size) or "" for size in head.sizes] if isinstance(head, ElementMap) else []


def _shape(sort: Sort, dimensions: Mapping[str, str]) -> str:
    """Nothing is needed for the shared dimension. `dimensions` has the name of each key."""
    sizes = r" \times ".join(_size(key, dimensions) for key in sort if key != UNIT)
    return rf" \in \mathbb{{R}}^{{{sizes}}}" if set(sort) - {SHARED, UNIT} else ""


def _size(key: str, dimensions: Mapping[str, str]) -> str:
    size = " + ".join(str(fixed_size(part) or dimensions.get(part, part or "n")) for part in key.split(JOINED))
    return f"({size})" if JOINED in key else size


def _is_upper_bound(bound: n.Relation, name: Name) -> bool:
    return bound.op == "!=" or (bound.op != "=" and (bound.lhs == name) == (bound.op[0] == "<"))


def introduced(setting: Setting, names: Iterable[Name]) -> Phrase:
    """Such as "a ≥ 0 and b be real numbers, and x a vector"."""
    groups: dict[tuple[str, tuple[str, ...]], list[Phrase]] = {}
    # In "a and b ≥ 0" the bound would seem to be on both.
    declarations = list(map(setting.declaration, names))
    for declaration in sorted(declarations, key=lambda each: each.kind == "scalar" and not each.bounds):
        symbol = declaration.text.partition(":")[0] if declaration.kind == "map" else declaration.text
        kind = "integer" if declaration.kind == "index" else declaration.kind
        groups.setdefault((kind, _described(declaration, setting)), []).append([Math(symbol)])
    clauses: list[Phrase] = []
    for (kind, description), items in groups.items():
        one, several = _NOUNS.get(kind, (f"a {kind}", f"{kind}s"))
        clauses.append([*listed(items), " " if clauses else " be ", several if len(items) > 1 else one, *description])
    separator = "; " if any(len(items) > 2 for items in groups.values()) else ", "
    return listed(clauses, separator, f"{separator}and ")


def _described(declaration: Declaration, setting: Setting) -> tuple[str, ...]:
    name = declaration.name
    if isinstance(name, n.Set):
        members = setting.values(name.domain[0])
        return " in " if isinstance(members, Math) else " of ", members
    if not isinstance(name, n.Head) or declaration.kind != "map":
        return ()
    places = [setting.values(sort) for sort in name.domain]
    if len(places) == 2 and places[0] == places[1] and not isinstance(places[0], Math) and not _finite_domain(name):
        return f" from pairs of {places[0]} to ", setting.values(name.sort)
    sets = [[Math(r" \times ".join(labels))]] if (labels := _finite_domain(name)) else []
    return " from ", *listed([*sets, *([place] for place in places)], " and "), " to ", setting.values(name.sort)


def extends(context: Context, earlier: Context) -> bool:
    """Whether directives can be added to the earlier context to give this one."""
    return (
        context.declared[: len(earlier.declared)] == earlier.declared
        and context.hypotheses[: len(earlier.hypotheses)] == earlier.hypotheses
        and all(context.ranges.get(index) == bounds for index, bounds in earlier.ranges.items())
        and context.fixed >= earlier.fixed
        and context.is_entrywise >= earlier.is_entrywise
        and context.random.intersection(earlier.declared) == earlier.random
    )


def directives(setting: Setting, earlier: Context) -> Iterator[str]:
    """What turns the earlier context into the setting's."""
    context = setting.context
    if not extends(context, earlier):
        yield "reset"
        earlier = Context()
    names = list(context.declared[len(earlier.declared) :])
    declarations = {name: setting.declaration(name) for name in names}
    stated = {bound for declaration in declarations.values() for bound in declaration.bounds}
    any_norm = earlier.any_norm
    if context.is_entrywise and not earlier.is_entrywise:
        yield "order entrywise"
    for hypothesis in context.hypotheses[len(earlier.hypotheses) :]:
        if hypothesis.is_bound and hypothesis.statement in stated:
            continue
        # Names are declared as late as they can be, since a name that is declared again hides its first meaning.
        needed = max((names.index(name) + 1 for name in names_of(hypothesis.statement) if name in names), default=0)
        needed += len(list(_until_redeclared(names[needed:], context.declared)))
        yield from _declared(declarations[name] for name in names[:needed])
        del names[:needed]
        if (wanted := _reads_any_norm(hypothesis, context.any_norm)) != any_norm:
            yield _norm(any_norm := wanted)
        yield directive_for(hypothesis.statement)
    yield from _declared(declarations[name] for name in names)
    if context.any_norm != any_norm:
        yield _norm(context.any_norm)
    if fixed := [name for name in context.declared if name in context.fixed - earlier.fixed]:
        yield "fixed " + ", ".join(setting.spelled(name) for name in fixed if not isinstance(name, n.Dimension))


def step_directives(name: str, applies: Iterable[Application]) -> Iterator[str]:
    if name:
        yield f"lemma {name}"
    for application in applies:
        bindings = ", ".join(f"{latex(pattern)} = {latex(value)}" for pattern, value in application.bindings)
        yield f"apply {application.lemma}: {bindings}" if bindings else f"apply {application.lemma}"


def _until_redeclared(names: Sequence[Name], declared: Sequence[Name]) -> Iterator[Name]:
    first = {name.name: name for name in reversed(declared)}
    for name in names:
        if first[name.name] != name:
            return
        yield name


def _declared(declarations: Iterable[Declaration]) -> Iterator[str]:
    lines: list[tuple[str, list[str]]] = []
    for declaration in declarations:
        if isinstance(declaration.name, n.Dimension) and declaration.name.key != SHARED:
            continue  # a shape declares it
        if declaration.kind in ("set", "filtration") or any(JOINED in key for key in declaration.name.sort):
            continue  # the hypothesis that says what it is declares it
        is_listed = declaration.kind not in ("map", "finite set", "element")
        if lines and lines[-1][0] == declaration.kind and is_listed and len(", ".join(lines[-1][1])) < 70:
            lines[-1][1].append(declaration.text)
        else:
            lines.append((declaration.kind, [declaration.text]))
    return (f"{kind} {', '.join(items)}" for kind, items in lines)


def _word(sort: Sort) -> str:
    return "scalar" if sort.is_scalar else "vector" if sort.is_vector else "matrix"


def _norm(any_norm: bool) -> str:
    return "norm any" if any_norm else "norm euclidean"


def _reads_any_norm(hypothesis: Hypothesis, otherwise: bool) -> bool:
    """An unmarked norm is the one that was in force where the hypothesis stood."""
    statement = hypothesis.statement
    kinds = {part.norm_kind for term in terms_of(statement) for part in n.walk(term) if part.norm_kind is not None}
    operators = {part.operator for term in terms_of(statement) for part in n.walk(term)}
    kinds |= {kind for dual, kind in _DUALS.items() if dual in operators}
    if isinstance(statement, Property) and statement.name == "lipschitz":
        kinds.add(statement.norm)
    return "any" in kinds or (otherwise and "" not in kinds)


def directive_for(statement: Statement) -> str:
    if isinstance(statement, Definition):
        return f"define {latex(statement.target)} = {latex(statement.value)}"
    if isinstance(statement, n.Relation):
        return f"assume {latex(statement)}"
    if isinstance(statement, Forall):
        groups: dict[str, list[str]] = {}
        for variable in statement.variables:
            kind = _word(variable.sort) if variable.role == "real" else variable.role
            groups.setdefault(kind, []).append(variable.name + _shape(variable.sort, {}))
        variables = "; ".join(f"{kind} {', '.join(names)}" for kind, names in groups.items())
        guard = ", ".join(map(latex, events)) + r" \implies " if (events := stated_guard(statement)) else ""
        return f"assume {f'forall {variables}: ' if variables else ''}{guard}{latex(statement.relation)}"
    name, terms = statement.name, statement.terms
    if name in ON_RANDOM_QUANTITIES:
        return f"{name.removesuffix(' family')} {(': ' if name == 'measurable' else ', ').join(map(latex, terms))}"
    if name in ON_SETS:
        return _on_sets(statement)
    text = f"{name} {map_name(terms[0]) if statement.variables else latex(terms[0])}"
    if name.endswith("lipschitz filter"):
        return f"{text}: {latex(terms[2])} on {latex(terms[3])}, {latex(terms[4])}"
    if name in ("lipschitz", "strongly convex", "smooth"):
        return f"{text}: {latex(terms[-1])}{_NORM_NAMES.get(statement.norm, '')}"
    return text


def _on_sets(statement: Property) -> str:
    name, (variable,) = statement.name, statement.variables
    if name in ("set", "convex set"):
        return f"{name} {map_name(statement.terms[0])}: {_word(variable.sort)}{_shape(variable.sort, {})}"
    if name == "projection":
        return f"{name} {': '.join(map(map_name, statement.terms))}"
    point, value, *guard = statement.terms
    extremum = n.Bind(ops.MINIMUM if name == "minimiser" else ops.MAXIMUM, value, variable, *guard)
    return rf"assume {latex(point)} \in \arg{latex(extremum)}"
