"""A `given` display as hypotheses. Where its conditions have several readings, the weakest is assumed."""

from __future__ import annotations

from collections.abc import Sequence

from proofcheck.claims import nodes as n
from proofcheck.claims.statements import Forall, Name
from proofcheck.errors import ProofcheckError
from proofcheck.operators.sorts import SCALAR
from proofcheck.read.context import cases as c
from proofcheck.read.context.builder import ContextBuilder, floor_in, mapped_relations
from proofcheck.read.context.cases import Case, Choices
from proofcheck.read.context.declarations import place_of
from proofcheck.read.context.formulas import read_hypotheses
from proofcheck.read.glyphs.glyph import Glyphs, every_glyph, spell, split, texts
from proofcheck.read.grammar.names import pattern_of
from proofcheck.read.layout.links import Chain, Condition, Link
from proofcheck.read.source import Token, Unreadable
from proofcheck.read.steps.conditions import cases_of, quantified_names
from proofcheck.read.steps.sides import label_doubt


class _NotAssumed(Exception):
    """The statement is well formed, and no hypothesis can say it."""


def assume_display(links: Sequence[Link], scope: ContextBuilder, directive: Token) -> None:
    """A statement that is not assumed in full gets a note. After one, no step is refuted."""
    if not links:
        raise Unreadable("the display after this `given` holds no relation: remove the directive", directive)
    chains = list(dict.fromkeys(link.chain for link in links))
    # Held for every value of its index, a range would be false.
    ranges = [chain for chain in chains if _is_index_range(chain, chains, scope)]
    is_argument = any(chain.is_argued for chain in chains)
    for link in (link for link in links if link.chain not in ranges):
        try:
            if is_argument or link.chain.is_premise:
                raise _NotAssumed("its display holds a premise, or alternatives")
            doubt = _assume(link, ranges, [chain for chain in chains if chain not in ranges], scope)
        except _NotAssumed as reason:
            doubt = f"was not assumed, since {reason}"
        except ProofcheckError as error:
            place = error.place or directive.place
            raise ProofcheckError(f"a `given` display cannot be read: {error.message}", place) from None
        if doubt:
            place = link.relation.token.place
            scope.notes.append(f"{place}: this `given` statement {doubt}. State it with `assume`")
            scope.doubt = scope.doubt or f"the `given` display on line {place.line} {doubt}"


def _is_index_range(chain: Chain, chains: list[Chain], scope: ContextBuilder) -> bool:
    """Whether a statement only bounds an index that another one mentions."""
    letters = [glyph for glyph in chain.glyphs if glyph.letter]
    mentioned = {glyph.text for other in chains if other is not chain for glyph in every_glyph(other.glyphs)}
    indices = [glyph.text for glyph in letters if scope.names.is_index(glyph) and glyph.text in mentioned]
    in_scripts = {part.text for glyph in letters for part in every_glyph([glyph]) if part is not glyph}
    has_map = any(isinstance(name := scope.names.of_glyph(glyph), n.Head) and name.domain for glyph in letters)
    return bool(indices) and in_scripts.isdisjoint(indices) and not has_map and not chain.conditions


def _assume(link: Link, ranges: list[Chain], statements: list[Chain], scope: ContextBuilder) -> str:
    chain = link.chain
    indices = {glyph.text for glyph in every_glyph(chain.glyphs) if scope.names.is_index(glyph)}
    own = [other for other in ranges if indices & {*texts(other.glyphs)}]
    # What is only possibly its condition, and is a statement of this display, is one more hypothesis.
    stated = {id(glyph) for other in (*statements, *ranges) for glyph in other.glyphs}
    possible = [each for each in chain.possible if id(each.glyphs[0]) not in stated]
    conditions = [*chain.conditions, *(Condition(other.glyphs, is_premise=True) for other in own), *possible]
    choices = Choices(widest=False, trusts_declarations=True)
    cases = cases_of(conditions, chain.glyphs, scope, choices)
    if reason := chain.ambiguity or chain.doubt or choices.ambiguity or choices.doubt or label_doubt(link.relation):
        raise _NotAssumed(reason)
    if any(glyph.is_relation for glyph in link.relation.label):
        raise _NotAssumed(f"the {spell(link.relation.label)} on its relation may be a condition")
    named = [name for condition in chain.conditions for name in quantified_names(condition)]
    doubts = [_assume_case(item, case, named, scope) for item in _relations(link, scope) for case in cases]
    _doubt_bare_bounds(chain, statements, scope)
    may_not_apply = possible or (len(statements) > 1 and any(other not in chain.ranges for other in own))
    doubt = (
        choices.choice or next(filter(None, doubts), "") or ("a condition near it may apply" if may_not_apply else "")
    )
    return f"was assumed in its weakest reading, since {doubt}" if doubt else ""


def _relations(link: Link, scope: ContextBuilder) -> list[c.Bound]:
    r"""The link itself, or the bounds that `a, b \ge 0` and `a \in [0, 1]` stand for."""
    whole = c.Bound(link.left, link.relation, link.right)
    if link.relation.text not in (r"\in", r"\notin") and len(split(whole.glyphs, ",")) == 1:
        return [whole]
    choices = Choices(widest=True)
    case, *others = cases_of([Condition(whole.glyphs, is_premise=True)], whole.glyphs, scope, choices)
    if others or choices.doubt or choices.choice or any(domain.kind for domain in c.domains_of(case)):
        raise _NotAssumed(choices.doubt or choices.choice or "it says more than bounds can")
    return c.bounds_of(case)


def _doubt_bare_bounds(chain: Chain, statements: list[Chain], scope: ContextBuilder) -> None:
    r"""`f(x) \ge 0, \quad x \ge 0` may speak of every such x, and `0 \le a, b \le 1` may bound both names."""
    line = chain.links[0].relation.token.place.line
    for other in chain.ranges:
        bounded = {glyph.text for glyph in other.glyphs if glyph.letter}
        names = [scope.names.of_glyph(glyph) for glyph in chain.glyphs if glyph.letter]
        doubted: list[object] = [
            name for name in names if isinstance(name, n.Head) and bounded & {*texts(chain.glyphs)}
        ]
        last, first = chain.glyphs[-1], other.glyphs[0]
        if other in statements and last.letter and first.letter and first.order - last.order <= 2:
            doubted += [scope.names.of_glyph(glyph) for glyph in (last, first)]
        for name in doubted:
            if isinstance(name, n.Symbol | n.Head):
                scope.doubts_on[name] = f"the bounds on line {line} may say more than was assumed: write them out"


def _assume_case(statement: c.Bound, case: Case, named: list[Glyphs], scope: ContextBuilder) -> str:
    """Hold a statement for all values of its variables. Gives the doubt, if it may be meant for more of them."""
    item, at = statement.glyphs, statement.relation
    (relation, _), *read = read_hypotheses([item, *(bound.glyphs for bound in c.bounds_of(case))], scope, at)
    bounds = [bound for bound, _ in read]
    if any(bound in scope.opaque.sources for bound in bounds):
        raise _NotAssumed("its condition has a term with no reading")
    sets = [domain for domain in c.domains_of(case) if not domain.keeps_other_bounds]
    kinds: dict[n.Symbol, c.Kind] = {_symbol(name, scope): "" for name in named}
    kinds |= {name: "" for bound in bounds for name in n.names_in(bound) if name in scope.ranges}
    for domain in sets:
        name = _symbol(domain.subject, scope)
        kinds[name] = domain.kind or kinds.get(name, "")
    places = [part for value in n.walk(relation) if isinstance(value, n.Apply) for part in value.operands]
    arguments = {name for place in places for name in n.names_in(place)} | scope.ranges.keys()
    is_bound = all(_is_binding(domain, _symbol(domain.subject, scope), arguments) for domain in sets)
    if not is_bound or not all(n.names_in(bound).keys() & kinds.keys() for bound in bounds):
        raise _NotAssumed("only the range of a whole variable can be its condition")
    stems = {pattern_of(name.name)[0].text for name in n.names_in(relation) if name in scope.inferred}
    if entries := [name for name in kinds if name.name in stems and name not in scope.inferred]:
        raise _NotAssumed(f"it may have entries of {entries[0]}, which are outside the notation")
    variables = _Variables(bounds, scope)
    doubts = [variables.add(name, kind) for name, kind in kinds.items()]
    general = variables.declared_in(relation)
    quantified = tuple(new for new in variables.fresh.values() if new.role == "real" and new in n.names_in(general))
    if not quantified and isinstance(value := general.lhs, n.Apply) and _may_define_map(general):
        doubt = f"the `given` on line {at.token.place.line} was assumed for {value} alone"
        scope.doubts_on[value.head] = rf"{doubt}: add \forall if it holds for every argument"
    scope.hold(Forall(quantified, general) if quantified else general, place_of(item))
    return next(filter(None, doubts), "")


def _is_binding(domain: c.Domain, name: n.Symbol, arguments: set[Name]) -> bool:
    r"""With no "for all", `k \in \mathbb{N}` still quantifies an index or an argument, and never a constant."""
    is_one_value = domain.is_one_value and not (name.role == "index" and domain.is_set)
    return domain.is_quantified or (domain.is_certain and name in arguments and not is_one_value)


class _Variables:
    """Those of one hypothesis. A whole variable becomes an index, whose range is the condition."""

    def __init__(self, bounds: list[n.Relation], scope: ContextBuilder) -> None:
        self.bounds, self.scope = bounds, scope
        self.fresh: dict[n.Symbol, n.Symbol] = {}
        self.ranges: dict[n.Symbol, list[n.Relation]] = {}

    def add(self, name: n.Symbol, kind: c.Kind) -> str:
        """Gives the doubt, if the name may be meant to range beyond its declaration."""
        own = [bound for bound in self.bounds if name in n.names_in(bound)]
        declared = [] if kind else self.scope.bounds_of(name)
        doubt = f"it may be meant for {name} beyond its declaration"
        if kind == "whole" or (n.is_whole(name) and not kind):
            if name.role != "index" or own or kind:
                self.fresh[name] = self.scope.fresh(n.Symbol(name.name, SCALAR, "index"))
                self.ranges[name] = [*declared, *own]
            stated, floor = floor_in(own, name), floor_in(declared, name)
            return doubt if stated is not None and floor is not None and stated < floor else ""
        if own or name.role != "real" or (kind and (kind == "real") != name.sort.is_scalar):
            raise _NotAssumed(f"a hypothesis for all real {name} can have no condition on it")
        if not declared:
            self.fresh[name] = self.scope.fresh(name)
        return doubt if declared else ""

    def declared_in(self, relation: n.Relation) -> n.Relation:
        """Declare the new indices, and give the relation in terms of the variables."""
        scope, later = self.scope, set(self.ranges)
        if not all(n.is_whole(side) for bound in self._renamed(self.bounds) for side in bound.operands):
            raise _NotAssumed("the ends of a range must be whole numbers")
        for old, bounds in self.ranges.items():
            later.remove(old)
            # The new index goes first, so that its name still means the declared one.
            scope.declared = {self.fresh[old]: None, **scope.declared}
            scope.ranges[self.fresh[old]] = self._renamed([b for b in bounds if later.isdisjoint(n.names_in(b))])
        scope.changed()
        (general,) = self._renamed([relation])
        reached = scope.context.indices_among(n.names_in(general))
        if any(self.fresh[old] not in reached and {*self.bounds} & {*bounds} for old, bounds in self.ranges.items()):
            raise _NotAssumed("its condition is on a variable that it does not mention")
        return general

    def _renamed(self, relations: Sequence[n.Relation]) -> tuple[n.Relation, ...]:
        return tuple(mapped_relations(relations, lambda term: n.substitute(term, self.fresh)))


def _may_define_map(relation: n.Relation) -> bool:
    """Whether this looks like f(x) = x^2, and not like the fixed point T(x) = x."""
    value, formula = relation.operands
    if relation.op != "=" or not isinstance(value, n.Apply) or formula in value.arguments:
        return False
    variables = [a for a in value.arguments if isinstance(a, n.Symbol) and a.role != "index"]
    return value.head not in n.names_in(formula) and any(variable in n.names_in(formula) for variable in variables)


def _symbol(subject: Glyphs, scope: ContextBuilder) -> n.Symbol:
    name = scope.names.get(spell(subject))
    if not isinstance(name, n.Symbol):
        raise _NotAssumed(f"{spell(subject)} is no declared symbol that it could range over")
    return name
