"""What `differentiable f` says: the names of f's derivatives, and the statements that tie them to f."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.statements import Definition, Name, Property, Statement
from proofcheck.claims.steps import Hypothesis
from proofcheck.errors import ProofcheckError
from proofcheck.operators.sorts import Sort


def derivatives_of(head: n.Head) -> tuple[n.Head, n.Head]:
    """f' and f'' for a map of a scalar, and ∇f and ∇²f for one of a vector."""
    argument, *others = head.domain
    if not others and argument.is_scalar and "^" not in head.name:
        first, second = (n.Head(head.name + primes, head.sort, head.domain) for primes in ("'", "''"))
        return first, second
    if others or not (argument.is_vector and head.sort.is_scalar):
        raise ProofcheckError("`differentiable` needs a map vector -> scalar, or a map of a scalar with no superscript")
    hessian = n.Head(rf"\nabla^2 {head.name}", Sort(argument.rows, argument.rows), head.domain)
    return n.Head(rf"\nabla {head.name}", argument, head.domain), hessian


def derivative(body: n.Term, variable: n.Symbol) -> n.Term:
    return n.Bind(ops.DERIVATIVE if variable.sort.is_scalar else ops.GRADIENT, body, variable, variable)


def tied(hypotheses: Sequence[Hypothesis]) -> list[Hypothesis]:
    """What `differentiable`, `define` and `convex` say of one map together, in whichever order they came."""
    definitions: dict[Name, list[Definition]] = {}
    for hypothesis in hypotheses:
        if isinstance(hypothesis.statement, Definition):
            definitions.setdefault(hypothesis.statement.name, []).append(hypothesis.statement)
    found: list[Hypothesis] = []
    for hypothesis in hypotheses:
        if isinstance(statement := hypothesis.statement, Property) and is_tie(statement):
            ties = _of_formula(statement, definitions.get(heads_of(statement)[0], ()))
            found += [each for tie in ties if (each := replace(hypothesis, statement=tie)) not in found]
        else:
            found.append(hypothesis)
    return found + list(dict.fromkeys(_gradients_of_scalars(found, definitions)))


def _of_formula(tie: Property, definitions: Sequence[Definition]) -> Iterator[Statement]:
    """The derivatives of a map with one formula are those of the formula, and exist only where these do."""
    function, *slopes = heads_of(tie)
    if len(definitions) != 1 or function in n.names_in(definitions[0].value):
        yield tie
        return
    (definition,) = definitions
    formula = definition.value
    for slope in slopes:
        formula = derivative(formula, *definition.variables)
        yield Definition(slope(*definition.target.operands), formula, definition.variables)


def _gradients_of_scalars(hypotheses: Sequence[Hypothesis], defined: Collection[Name]) -> Iterator[Hypothesis]:
    """`convex` and `smooth` call the derivative of a map of a scalar ∇f, and `differentiable` calls it f'."""
    statements = [hypothesis.statement for hypothesis in hypotheses]
    slopes = [heads_of(each)[1] for each in statements if isinstance(each, Property) and is_tie(each)]
    slopes += [
        each.name for each in statements if isinstance(each, Definition) and each.value.operator is ops.DERIVATIVE
    ]
    for hypothesis in hypotheses if slopes else ():
        if isinstance(each := hypothesis.statement, Property) and each.name in ("convex", "strongly convex", "smooth"):
            function, gradient, *_ = heads_of(each)
            for slope in slopes if gradient not in defined else ():
                if slope.name == f"{function.name}'" and (slope.sort, slope.domain) == (gradient.sort, gradient.domain):
                    _, target, *_ = each.terms
                    yield replace(hypothesis, statement=Definition(target, slope(*target.operands), each.variables))


def is_tie(statement: Statement) -> bool:
    return isinstance(statement, Property) and statement.name == "differentiable"


def heads_of(statement: Property) -> list[n.Head]:
    """The map, and its derivatives in order."""
    return [term.head for term in statement.terms if isinstance(term, n.Apply)]


def defined_from(
    variable: n.Symbol, names: Iterable[Name], definitions: Mapping[Name, Sequence[Definition]]
) -> Name | None:
    """One of the names that depends on the variable. A binder would hold it fixed, which its author hardly means."""
    for name in (name for name in names if name != variable):
        reached, pending = set[Name](), [name]
        while pending:
            for each in definitions.get(pending.pop(), ()):
                fresh = n.names_in(each.value).keys() - {*each.variables} - reached
                reached |= fresh
                pending += fresh
        if variable in reached:
            return name
    return None
