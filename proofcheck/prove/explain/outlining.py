"""How a proved step is argued: by a chain of lines, or by the two cases of an induction."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

from proofcheck.certify.lowering import Unsupported
from proofcheck.errors import ProofcheckError
from proofcheck.kernel import Rejected
from proofcheck.prove.explain.inductions import Induction, induction_of
from proofcheck.prove.explain.jumps import Line, LineProver, Searcher, lines_of, search_anew
from proofcheck.prove.explain.shortcuts import chains_for, from_its_lemmas, shortcut
from proofcheck.prove.outcome import Proved


@dataclass(frozen=True)
class Outline:
    lines: tuple[Line, ...] = ()  # none if the step is one move
    induction: Induction | None = None
    shortcut: Line | None = None  # the step in one line, from a chain of the author's that its proof passed over


def outline(
    proved: Proved,
    earlier: Mapping[Proved, int],
    *,
    jumps: bool = True,
    used: Collection[int] | None = None,
    search: Searcher = search_anew,
) -> Outline:
    """`earlier` has the position of each step that was proved before it. Without `jumps`, only an induction has lines.

    Given the positions that other chains have `used` so far, it looks for a shortcut through one of the rest.
    """
    relation = proved.step.relation
    with suppress(Unsupported, Rejected, ProofcheckError):
        if relation is not None and relation.op != "!=" and not relation.is_loewner:
            for proof, way in _ways(proved, earlier, used):
                prover = replace(way, search=search)
                if "induction" not in proof.rules:
                    lines = lines_of(proof, prover) if jumps else ()
                    return Outline(
                        lines if len(lines) > 1 else (), None, None if proof is proved else prover.line(proof)
                    )
                if induction := induction_of(proof, prover, chains_for(proved.step, earlier)):
                    return Outline(induction=induction)
    return Outline()


def _ways(
    proved: Proved, earlier: Mapping[Proved, int], used: Collection[int] | None
) -> Iterator[tuple[Proved, LineProver]]:
    """Each is a proof, and a prover for its lines. Those that lean most on the author's own steps come first."""
    if used is not None and (found := shortcut(proved, earlier, used)):
        yield found
    if "induction" in proved.rules and (prover := from_its_lemmas(proved, earlier)):
        yield proved, prover
    yield proved, LineProver(proved.step, proved.lemmas, earlier)
