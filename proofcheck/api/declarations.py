"""The half of the Python API that builds a context: declarations, hypotheses and named properties."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from numbers import Integral
from typing import Any, Literal, TypeAlias

from proofcheck import operators as ops
from proofcheck.api import functions, placing
from proofcheck.api.callsite import CallSite
from proofcheck.api.functions import Event, several
from proofcheck.claims import nodes as n
from proofcheck.claims import spelling
from proofcheck.claims.derivatives import derivatives_of, tied
from proofcheck.claims.entries import Basis, where_entries_exist
from proofcheck.claims.finite_sets import ElementMap, map_on, set_counted_by, set_ranged_by, size_of
from proofcheck.claims.nodes import Dimension, Head, Operand, Relation, SelectedMap, Symbol, Term
from proofcheck.claims.randomness import distribution_named
from proofcheck.claims.statements import Definition, Forall, Name, Property, PropertyName, Statement
from proofcheck.claims.steps import Context, Hypothesis
from proofcheck.errors import Place, ProofcheckError
from proofcheck.operators import linear
from proofcheck.operators.sorts import MATRIX, SCALAR, SHARED, UNIT, VECTOR, Sort, fixed_size

Bound: TypeAlias = "Operand | None"
Map: TypeAlias = Head | SelectedMap
SORTS = {"scalar": SCALAR, "vector": VECTOR, "matrix": MATRIX}
_SIZE_DIGITS = 9
_MAX_INDICES = 9
BOUND_VARIABLE = 1  # the serial that tells a quantified variable from the declared symbol that it hides


class Declarations:
    """A declaration returns one symbol for one name, and a tuple for several.

    A name is LaTeX. With a declared index in a script, such as "x_k", it is a family, and `x[k + 1]` is a member.
    """

    def __init__(self, norm: Literal["euclidean", "any"]) -> None:
        if norm not in ("euclidean", "any"):
            raise ProofcheckError(f'norm is "euclidean" or "any", not {norm!r}')
        # The names that were declared since the last step or scope hold this list too, and take their signs from it.
        self._newest = [Context(any_norm=norm == "any")]
        self._running: dict[Head, tuple[Symbol, ...]] = {}  # the indices at which each family was declared

    @property
    def _context(self) -> Context:
        return self._newest[0]

    @_context.setter
    def _context(self, context: Context) -> None:
        self._newest[0] = context

    def _settle_signs(self) -> None:
        """Later hypotheses do not hold wherever the names so far are used."""
        self._newest = [self._context]

    def scalar(
        self,
        *names: str,
        at_least: Bound = None,
        above: Bound = None,
        at_most: Bound = None,
        below: Bound = None,
        random: bool = False,
    ) -> Any:
        """Real numbers, each within the bounds. All random quantities are on one probability space."""
        return self._marked(self._bounded(names, "real", (at_least, above, at_most, below)), random)

    def integer(
        self, *names: str, at_least: Bound = None, above: Bound = None, at_most: Bound = None, below: Bound = None
    ) -> Any:
        """Fixed whole numbers, at least 0 unless a lower bound is given."""
        return self._bounded(names, "integer", (at_least, above, at_most, below))

    def index(
        self, *names: str, at_least: Bound = None, above: Bound = None, at_most: Bound = None, below: Bound = None
    ) -> Any:
        """Running whole numbers. A hypothesis that mentions one holds for every value in its range."""
        return self._bounded(names, "index", (at_least, above, at_most, below))

    def small(self, name: str) -> Symbol:
        """A positive scalar that tends to 0."""
        if self._context.small is not None:
            raise ProofcheckError(f"{self._context.small} is the small parameter already: a proof has only one")
        symbol: Symbol = self._declare(name, SCALAR, role="small")
        return symbol

    def dimension(self, name: str, *, shared: bool = True) -> Dimension:
        """Name the dimension that unshaped vectors and matrices share or, with shared=False, another one."""
        text = spelling.spelled(name)
        if shared and any(isinstance(d, Dimension) and d.key == SHARED for d in self._context.declared):
            raise ProofcheckError(f"the shared dimension has a name already: pass shared=False to declare {text} too")
        own = text.replace("{", "").replace("}", "") if fixed_size(text) else text  # the key n_{3} is that of ℝ³
        dimension = Dimension(text, SHARED if shared else own)
        self._add_name(dimension)
        return dimension

    def vector(self, *names: str, size: Dimension | int | None = None, random: bool = False) -> Any:
        sort = VECTOR if size is None else Sort(self._key(size), UNIT)
        return self._marked(one_or_all([self._declare(name, sort) for name in names]), random)

    def matrix(
        self, *names: str, shape: tuple[Dimension | int, Dimension | int] | None = None, random: bool = False
    ) -> Any:
        if shape is not None and len(several(shape)) != 2:
            raise ProofcheckError(f"shape is a pair of dimensions such as (m, n) or (784, 256), not {shape!r}")
        sort = MATRIX if shape is None else Sort(*(self._key(size) for size in shape))
        return self._marked(one_or_all([self._declare(name, sort) for name in names]), random)

    def basis(self, name: str = "e_i", *, size: Dimension | int | None = None) -> Head:
        """The standard basis. `e[i]` is its member at an index from 1 to the size."""
        letter, _, index = spelling.spelled(name).partition("_")
        if not index.strip("{}").isalpha() or len(index.strip("{}")) != 1:
            raise ProofcheckError(f'a basis is named with one letter as its subscript, such as "e_i", not {name!r}')
        basis = Basis(f"{letter}_{{#1}}", VECTOR if size is None else Sort(self._key(size), UNIT))
        self._add_name(basis)
        return basis

    def map(self, name: str, signature: str = "vector -> vector") -> Head:
        """An arbitrary function, with a signature such as "scalar, vector -> vector". Finite sets may come first."""
        before, _, result = signature.partition("->") if isinstance(signature, str) else ("", "", "")
        words = [word.strip() for word in before.split(",")]
        finite = {spelling.identity_of(each): each for each in map(set_counted_by, self._context.declared) if each}
        sets = tuple(itertools.takewhile(bool, (finite.get(spelling.identity_of(word), "") for word in words)))
        if not SORTS.keys() >= {*words[len(sets) :], result.strip()}:
            advice = 'write one such as "scalar, vector -> matrix", with any finite sets first'
            raise ProofcheckError(f"{signature!r} is not a signature: {advice}")
        domain = tuple(SORTS[word] for word in words[len(sets) :])
        head: Head = self._declare(name, SORTS[result.strip()], domain, sets=sets)
        return head

    def fixed(self, *symbols: Symbol | Head) -> None:
        """These vectors and matrices do not vary with the small parameter."""
        for symbol in symbols:
            if not isinstance(symbol, Symbol | Head):
                raise ProofcheckError(f"fixed takes declared symbols and whole families, not {symbol!r}")
        self._require(symbols)
        self._context = replace(self._context, fixed=self._context.fixed | set(symbols))

    def assume(self, *relations: Relation | Term, forall: Symbol | tuple[Symbol, ...] = (), when: Event = ()) -> None:
        """Hypotheses. They hold for all values of the symbols in `forall` that meet `when`.

        Nothing else that is known of those symbols counts.
        """
        hidden = {symbol: self._hiding(symbol) for symbol in several(forall)}
        conditions = [n.event(self._relation(condition)) for condition in several(when)]
        if conditions and not hidden:
            raise ProofcheckError("when restricts the symbols of forall: name them, as in forall=u, when=C(u)")
        site = CallSite()
        for position, given in enumerate(relations):
            relation = self._relation(given)
            names = {name for part in (*relation.operands, *conditions) for name in n.names_in(part)}
            variables = tuple(variable for symbol, variable in hidden.items() if symbol in names)
            statement: Statement = relation
            if variables or conditions:
                left, right, *guard = (n.substitute(part, hidden) for part in (*relation.operands, *conditions))
                statement = Forall(variables, Relation(left, relation.op, right), tuple(guard))
            self._hold(statement, site.argument(position))

    def define(self, target: str | Term, value: Operand) -> Any:
        """Give a symbol or a member its value, or a map its value at every argument, as in `define(f(u), u**2)`.

        A string declares a new name, with the value's sort, and returns it.
        """
        term = self._term(value)
        defined = self._declare(target, term.sort) if isinstance(target, str) else target
        member = self._member(defined)
        arguments = member.arguments if isinstance(member, n.Apply) else ()
        symbols = {each for each in arguments if isinstance(each, Symbol) and each.role == "real"}
        is_name = isinstance(member, n.Apply) or (isinstance(member, Symbol) and member.role != "index")
        if not is_name or len(symbols) < len(arguments):
            kinds = "a name, a symbol, a member of a family or a map at distinct symbols"
            raise ProofcheckError(f"define takes {kinds}: use assume for {member}")
        hidden = {symbol: self._hiding(symbol) for symbol in arguments}
        left, right = (n.substitute(side, hidden) if hidden else side for side in Relation(member, "=", term).operands)
        self._hold(Definition(left, right, tuple(hidden.values())))
        if hidden:
            self._tie_derivatives()
        return defined

    def symmetric(self, *matrices: Term | Head) -> None:
        self._matrix_property("symmetric", matrices)

    def orthogonal(self, *matrices: Term | Head) -> None:
        self._matrix_property("orthogonal", matrices)

    def invertible(self, *matrices: Term | Head) -> None:
        self._matrix_property("invertible", matrices)

    def positive_definite(self, *matrices: Term | Head) -> None:
        self._matrix_property("positive definite", matrices)

    def positive_semidefinite(self, *matrices: Term | Head) -> None:
        self._matrix_property("positive semidefinite", matrices)

    def diagonal(self, *matrices: Term | Head) -> None:
        self._matrix_property("diagonal", matrices)

    def permutation(self, *matrices: Term | Head) -> None:
        self._matrix_property("permutation", matrices)

    def lipschitz(self, function: Map, constant: Operand, *, norm: int | float | str | None = None) -> None:
        """‖f(u) − f(v)‖ ≤ constant · ‖u − v‖, in the proof's norm or the one named."""
        value, u = self._at_variable(function, "lipschitz")
        kind = self._in_force(functions.norm(u, norm)).norm_kind or ""
        self._hold(Property("lipschitz", (value, self._constant(constant)), (u,), kind))

    def pointwise(self, function: Map) -> None:
        """The map applies one scalar function to every entry of a vector."""
        value, u = self._at_variable(function, "pointwise", "vector -> vector")
        self._hold(Property("pointwise", (value,), (u,)))

    def gradient(self, function: Head) -> Head:
        """The map ∇f. Only hypotheses such as `convex` relate it to f."""
        head = self._at_variable(function, "gradient", "vector -> scalar", "scalar -> scalar")[0].head
        return self._companion(head, Head(rf"\nabla {head.name}", head.domain[0], head.domain))

    def differentiable(self, function: Map) -> tuple[Head, Head]:
        """Returns f' and f'' for a map of a scalar, and ∇f and ∇²f for one of a vector, each continuous if used."""
        value, u = self._at_variable(function, "differentiable")
        first, second = (self._companion(value.head, each) for each in derivatives_of(value.head))
        self._hold(Property("differentiable", (value, first(*value.operands), second(*value.operands)), (u,)))
        self._tie_derivatives()
        return first, second

    def convex(self, function: Map) -> None:
        self._curvature("convex", function)

    def strongly_convex(self, function: Map, modulus: Operand) -> None:
        self._curvature("strongly convex", function, modulus)

    def smooth(self, function: Map, constant: Operand) -> None:
        self._curvature("smooth", function, constant)

    def filter(self, function: str | Head) -> Head:
        """A map H(X) = h(X) on matrices, for a real polynomial h. A string declares it."""
        head = self.map(function, "matrix -> matrix") if isinstance(function, str) else function
        self._filter_property("filter", head)
        return head

    def divided_differences(self, function: Head) -> Head:
        """The map of a filter whose value at (X, Y) has the entries h[X_ii, Y_jj]."""
        head = self._at_variable(function, "a filter", "matrix -> matrix")[0].head
        return self._companion(head, Head(spelling.with_divided_differences(head.name), MATRIX, (MATRIX, MATRIX)))

    def lipschitz_filter(self, function: Map, constant: Operand, *, on: tuple[Operand, Operand]) -> None:
        """A filter with |h(s) − h(t)| ≤ constant · |s − t| on an interval."""
        self._filter_property("lipschitz filter", function, constant, *_interval(on))

    def integral_lipschitz_filter(self, function: Map, constant: Operand, *, on: tuple[Operand, Operand]) -> None:
        """A filter with |s + t| |h(s) − h(t)| ≤ 2 · constant · |s − t| on an interval."""
        self._filter_property("integral lipschitz filter", function, constant, *_interval(on))

    @contextmanager
    def scope(self) -> Iterator[None]:
        """What is declared or assumed inside the `with` block ends with it."""
        outer = self._context
        self._settle_signs()
        try:
            yield
        finally:
            self._settle_signs()
            self._context = outer

    def _declare(
        self,
        name: object,
        sort: Sort,
        domain: tuple[Sort, ...] = (),
        role: n.Role = "real",
        *,
        kind: type[Head] = Head,
        sets: tuple[str, ...] = (),
    ) -> Any:
        """A map on the finite `sets` is a family, with their elements for its last indices."""
        indices = {index.name: index for index in self._context.ranges}
        pattern, running = spelling.template(spelling.spelled(name), indices)
        if running and role != "real":
            raise ProofcheckError(f"{name} has an index in it, and only real values form families: use another name")
        if len(running) + len(sets) > _MAX_INDICES:
            raise ProofcheckError(f"{name} takes more than {_MAX_INDICES} indices and elements")
        declared = kind(pattern, sort, domain) if running or domain else Symbol(pattern, sort, role)
        declared = map_on(pattern, tuple(map(size_of, sets)), sort, domain) if sets else declared
        self._add_name(declared)
        if isinstance(declared, Head):
            self._running[declared] = tuple(indices[index] for index in running)
        return declared

    def _marked(self, declared: Any, is_random: bool) -> Any:
        if is_random:
            self._context = replace(self._context, random=self._context.random | set(several(declared)))
        return declared

    def _add_name(self, name: Name) -> None:
        if _identity(name) in map(_identity, self._context.declared):
            raise ProofcheckError(f"{name} is declared already: use that symbol, or another name")
        self._context = replace(self._context, declared=(*self._context.declared, name))
        name.contexts = self._newest

    def _companion(self, head: Head, companion: Head) -> Head:
        if isinstance(head, ElementMap):
            raise ProofcheckError(f"{head} takes elements of a finite set: state this of a family at an index instead")
        if companion not in self._context.declared:
            self._add_name(companion)
        self._running[companion] = self._running[head]
        return companion

    def _bounded(self, names: tuple[str, ...], role: n.Role, bounds: tuple[Bound, ...]) -> Any:
        if role != "real" and bounds[0] is None and bounds[1] is None:
            bounds = (0, *bounds[1:])
        operators: tuple[n.Sign, ...] = (">=", ">", "<=", "<")
        limits = [(op, self._constant(bound)) for op, bound in zip(operators, bounds, strict=True) if bound is not None]
        if role != "real" and (random := next((end for _, end in limits if self._context.is_random(end)), None)):
            raise ProofcheckError(f"{random} is random, so it cannot bound an integer or an index")
        symbols = [self._declare(name, SCALAR, role=role) for name in names]
        for symbol in symbols:
            relations = tuple(Relation(self._member(symbol), op, limit) for op, limit in limits)
            if role == "index":
                self._context = replace(self._context, ranges={**self._context.ranges, symbol: relations})
            else:
                for relation in relations:
                    self._hold(relation, is_bound=True)
        return one_or_all(symbols)

    def _hold(self, statement: Statement, place: Place | None = None, *, is_bound: bool = False) -> None:
        statement = where_entries_exist(statement, self._context.ranges, self._context.declared)
        hypothesis = Hypothesis(statement, place or CallSite().place, is_bound)
        self._context = replace(self._context, hypotheses=(*self._context.hypotheses, hypothesis))

    def _key(self, size: object) -> str:
        if isinstance(size, Integral) and not isinstance(size, bool):
            return self._fixed_key(int(size))
        if not isinstance(size, Dimension):
            advice = 'declare one with dimension("m", shared=False)'
            raise ProofcheckError(f"a size is a whole number or a dimension, not {size!r}: {advice}")
        self._require([size])
        return size.key

    def _fixed_key(self, size: int) -> str:
        """As in a document, a number names a dimension that is assumed to equal it."""
        if not 1 <= size < 10**_SIZE_DIGITS:
            raise ProofcheckError(f"a fixed size is at least 1, and has at most {_SIZE_DIGITS} digits")
        if size == 1:
            return UNIT
        name, held = f"n_{{{size}}}", [hypothesis.statement for hypothesis in self._context.hypotheses]
        for known in self._context.declared:
            if isinstance(known, Dimension) and known.name == name and Relation(known, "=", size) in held:
                return known.key
        self._add_name(dimension := Dimension(name, name))
        self._hold(Relation(dimension, "=", size), is_bound=True)
        return dimension.key

    def _require(self, names: Iterable[Name]) -> None:
        for name in names:
            if name not in self._context.declared:
                raise ProofcheckError(f"{name} is not declared in this proof, or its scope has ended: declare it here")

    def _in_force(self, term: Term) -> Term:
        """The term with each unmarked norm as this proof reads it."""
        if not self._context.any_norm or isinstance(term, n.Leaf):
            return term
        if term.operator is linear.EUCLIDEAN_DUAL:
            return n.Call(linear.DUAL_NORM, self._in_force(term.operand))
        if term.norm_kind == "":
            return n.norm(self._in_force(term.operand), "any")
        return n.with_operands(term, [*map(self._in_force, term.operands)])

    def _term(self, value: object, bound: Iterable[Name] = ()) -> Term:
        if isinstance(value, Head | SelectedMap):
            raise ProofcheckError("a family or a map is not a term: select a member with x[k], or apply it with f(x)")
        placing.require_value(term := n.as_term(value))
        return self._checked(term, bound)

    def _checked(self, term: Term, bound: Iterable[Name] = ()) -> Term:
        """A term of any kind, such as an event, as this proof reads it."""
        laws = [name for name in n.names_in(term) if name == distribution_named(name.name)]
        self._require(name for name in n.names_in(term) if name not in (*bound, *laws))
        for law in laws:
            if _identity(law) in map(_identity, self._context.declared):
                raise ProofcheckError(f"{law} is declared, so it cannot name a distribution: use a new letter")
        placing.check_operands(term)
        placing.check_averages(term, self._context)
        placing.check_elements(term, self._context)
        for part in n.walk(term):
            if part.operator is ops.BASIS:
                self._require([Basis(str(part.operand), part.sort)])
            if part.operator in (ops.IN_ORDER, ops.MAGNITUDES) and not self._context.is_entrywise:
                self._context = replace(self._context, is_entrywise=True)
            if isinstance(part, n.Bind) and part.operator in (*ops.OVER_SETS, *ops.CALCULUS, ops.DRAW):
                self._require([part.variable])
            if isinstance(part, n.Bind) and part.operator in ops.CALCULUS:
                placing.check_variable(part, self._context)
            if isinstance(part, n.Bind) and part.operator in ops.OVER_SETS and not part.guard:
                self._require_unbounded(part.variable, f"the {part.operator.name}")
        if self._context.small is None and any(part.operator is ops.BIG_O for part in n.walk(term)):
            raise ProofcheckError('O(...) needs a small parameter: declare one with small(r"\\epsilon")')
        return self._in_force(term)

    def _constant(self, value: object) -> Term:
        term = self._term(value)
        if not term.sort.is_scalar:
            raise ProofcheckError(f"{term} is a {term.sort}: a bound or a constant must be a scalar")
        return term

    def _relation(self, relation: object) -> Relation:
        if isinstance(relation := n.as_relation(relation), bool):
            raise ProofcheckError(f"Python has turned this relation into {relation}: write eq(a, b) for a == b")
        if isinstance(relation, Term) and relation.is_event:
            return n.holding(self._checked(relation))
        if not isinstance(relation, Relation):
            raise ProofcheckError(f"{relation!r} is not a relation: write one such as a <= b, or eq(a, b)")
        return Relation(self._term(relation.lhs), relation.op, self._term(relation.rhs))

    def _member(self, given: object) -> Term:
        """A term, or the general member of a family."""
        if isinstance(given, Head) and not given.domain:
            self._require([given])
            return given(*self._general_indices(given))
        return self._term(given)

    def _general_indices(self, head: Head) -> tuple[Symbol, ...]:
        """Those that a family was declared at, and for a map on finite sets an element of each."""
        chosen = list(self._running[head])
        for wanted in map(set_counted_by, head.sizes if isinstance(head, ElementMap) else ()):
            elements = (index for index, bounds in self._context.ranges.items() if set_ranged_by(bounds) == wanted)
            if (element := next((each for each in elements if each not in chosen), None)) is None:
                raise ProofcheckError(f"{head} needs an element of {wanted} for each place: declare one with element")
            chosen.append(element)
        return tuple(chosen)

    def _hiding(self, symbol: object) -> Symbol:
        if not isinstance(symbol, Symbol) or symbol.role != "real":
            raise ProofcheckError(f"forall takes declared scalars, vectors and matrices, not {symbol!r}")
        self._require_unbounded(symbol, "forall")
        return Symbol(symbol.name, symbol.sort, serial=BOUND_VARIABLE)

    def _require_unbounded(self, symbol: Symbol, binder: str) -> None:
        bounds = (hypothesis.statement for hypothesis in self._context.hypotheses if hypothesis.is_bound)
        if any(isinstance(bound, Relation) and bound.lhs == symbol for bound in bounds):
            raise ProofcheckError(f"{binder} would ignore the bounds of {symbol}: quantify a scalar that has none")

    def _variable(self, letter: str, sort: Sort) -> Symbol:
        taken = {name.name for name in self._context.declared}
        spellings = (letter + "'" * primes for primes in itertools.count())
        return Symbol(next(name for name in spellings if name not in taken), sort, serial=BOUND_VARIABLE)

    def _at_variable(self, function: object, what: str, *signatures: str) -> tuple[n.Apply, Symbol]:
        head = function.head if isinstance(function, SelectedMap) else function
        if not isinstance(head, Head) or isinstance(head, n.Set) or len(head.domain) != 1:
            raise ProofcheckError(f'{what} needs a map of one argument, not {head!r}: declare one with map("f", ...)')
        if signatures and f"{head.domain[0]} -> {head.sort}" not in signatures:
            raise ProofcheckError(f"{what} needs a map {' or '.join(signatures)}: declare {head} with that signature")
        self._require([head])
        return self._applied(function if isinstance(function, SelectedMap) else head)

    def _applied(self, function: Map) -> tuple[n.Apply, Symbol]:
        """A map or a set at a new variable. A whole family stands for its general member."""
        member: Any = SelectedMap(function, self._general_indices(function)) if isinstance(function, Head) else function
        head, chosen = member.head, map(self._term, member.indices)
        variable = self._variable("X" if head.domain[0].is_matrix else "u", head.domain[0])
        return n.Apply(head, *chosen, variable), variable

    def _matrix_property(self, name: PropertyName, matrices: Iterable[Term | Head]) -> None:
        site = CallSite()
        for position, matrix in enumerate(map(self._member, matrices)):
            if not matrix.sort.is_square:
                raise ProofcheckError(f"{name} needs a square matrix, and {matrix} is a {matrix.sort}")
            if not isinstance(matrix, Symbol | n.Apply):
                raise ProofcheckError(f"{name} needs a declared matrix: define a name for {matrix} first")
            self._hold(Property(name, (matrix,)), site.argument(position))

    def _curvature(self, name: PropertyName, function: Map, *constants: Operand) -> None:
        value, u = self._at_variable(function, name, "vector -> scalar", "scalar -> scalar")
        slope = self.gradient(value.head)(*value.indices, u)
        self._hold(Property(name, (value, slope, *map(self._constant, constants)), (u,)))
        self._tie_derivatives()

    def _tie_derivatives(self) -> None:
        self._context = replace(self._context, hypotheses=tuple(tied(self._context.hypotheses)))

    def _filter_property(self, name: PropertyName, function: Map, *constants: Operand) -> None:
        value, x = self._at_variable(function, f"a {name}", "matrix -> matrix")
        y = self._variable("Y", MATRIX)
        differences = self.divided_differences(value.head)(*value.indices, x, y)
        self._hold(Property(name, (value, differences, *map(self._constant, constants)), (x, y)))


def one_or_all(symbols: list[Any]) -> Any:
    if not symbols:
        raise ProofcheckError('a declaration needs at least one name, such as "x"')
    return symbols[0] if len(symbols) == 1 else tuple(symbols)


def _identity(name: Name) -> str:
    """A finite set is known by its size, and a map on one by its name with places for the elements."""
    return spelling.identity_of(set_counted_by(name) or re.sub(r"\(#[#\d, ]*\)$", "", name.name))


def _interval(ends: object) -> tuple[Any, ...]:
    if len(several(ends)) != 2:
        raise ProofcheckError(f"on is a pair of scalars such as (a, b), not {ends!r}")
    return several(ends)
