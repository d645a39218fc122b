"""A second proof of a step, from a chain just above it that nothing has used.

The search goes to the hypotheses first, so it may do again what the author has done. A reader wants the author's way.
"""

from __future__ import annotations

import itertools
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TypeAlias, cast

from proofcheck.claims import nodes as n
from proofcheck.claims.steps import Hypothesis, Step, overall_sign
from proofcheck.prove.explain.jumps import LineProver
from proofcheck.prove.outcome import Proved
from proofcheck.prove.search import SHORT_SEARCH, Search

_CHAINS_TRIED = 3
_WORK = SHORT_SEARCH // 3  # a step that the chain was written for follows from it quickly
_Chains: TypeAlias = dict[Hypothesis, list[Proved]]  # by what each says of its ends


def chains_for(step: Step, earlier: Collection[Proved]) -> Iterator[tuple[list[Proved], n.Relation]]:
    """The latest first: each chain that holds outright where the step stands, and how its ends are related."""
    proofs = [each for each in earlier if not each.step.is_aside and each.step.chain != step.chain]
    for _, group in itertools.groupby(reversed(proofs), lambda each: each.step.chain):
        chain = list(group)[::-1]
        if all(_holds_at(link, step) for link in chain) and (ends := _ends([link.step for link in chain])) is not None:
            yield chain, ends


def _holds_at(link: Proved, step: Step) -> bool:
    theirs, ours = link.step.context, step.context
    names = n.names_in(cast(n.Relation, link.step.relation))
    has_same_ranges = all(ours.ranges.get(index) == theirs.ranges.get(index) for index in theirs.indices_among(names))
    means_the_same = has_same_ranges and all(name in ours.declared for name in names)
    is_plain = not (link.step.conditions or link.step.cases)
    return is_plain and means_the_same and all(each in ours.hypotheses for each in link.assumed)


def _ends(chain: Sequence[Step]) -> n.Relation | None:
    links, sign = [cast(n.Relation, step.relation) for step in chain], overall_sign(chain)
    if sign not in ("=", "<=", "<", ">=", ">") or any(a.rhs != b.lhs for a, b in itertools.pairwise(links)):
        return None
    ends = n.Relation(links[0].lhs, cast(n.Sign, sign), links[-1].rhs)
    # An index that only a middle side has may have an empty range.
    indices = chain[0].context.indices_among(name for link in links for name in n.names_in(link))
    return ends if all(index in n.names_in(ends) for index in indices) else None


def shortcut(proved: Proved, earlier: Mapping[Proved, int], used: Collection[int]) -> tuple[Proved, LineProver] | None:
    """The unused chain takes the place of its own hypotheses. The prover is for lines that are to rest on it too."""
    step, is_induction = proved.step, "induction" in proved.rules
    chains, cited = _recent(proved, earlier)
    for ends, chain in chains.items():
        own = _behind(chain)
        is_related = ends.statement == step.relation or not own.isdisjoint(proved.assumed)
        if ends in cited or any(earlier[link] in used for link in chain) or not is_related:
            continue
        given = cited | {ends: chain}
        context = replace(step.context, hypotheses=(*(h for h in step.context.hypotheses if h not in own), *given))
        found = Search(replace(step, context=context)).run(SHORT_SEARCH if is_induction else _WORK)
        if isinstance(found, Proved) and ends in found.assumed and (is_induction or "induction" not in found.rules):
            return found, LineProver(found.step, (), earlier, stand_ins=given)
    return None


def from_its_lemmas(proved: Proved, earlier: Mapping[Proved, int]) -> LineProver | None:
    """A prover that has the chains which the proof cites in the place of their hypotheses, so it cannot redo them."""
    _, cited = _recent(proved, earlier)
    links = [link for chain in cited.values() for link in chain]
    hidden = _behind(links).difference(proved.hypotheses)
    if not hidden or any(lemma not in links for lemma in proved.lemmas):
        return None
    context = proved.step.context
    context = replace(context, hypotheses=(*(each for each in context.hypotheses if each not in hidden), *cited))
    return LineProver(replace(proved.step, context=context), (), earlier, stand_ins=cited)


def _recent(proved: Proved, earlier: Collection[Proved]) -> tuple[_Chains, _Chains]:
    """The chains just above a step, and those among them that its proof cites."""
    recent = () if proved.step.applies else itertools.islice(chains_for(proved.step, earlier), _CHAINS_TRIED)
    chains = {Hypothesis(ends): chain for chain, ends in recent if not n.has_big_o(ends)}
    return chains, {ends: chain for ends, chain in chains.items() if any(link in proved.lemmas for link in chain)}


def _behind(links: Sequence[Proved]) -> set[Hypothesis]:
    return {each for link in links for each in link.assumed if not each.is_bound}
