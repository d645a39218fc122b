"""The Python API: a proof that is written as it reads on paper."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from proofcheck.api.callsite import CallSite, current_run, running_file
from proofcheck.api.functions import as_event, several
from proofcheck.api.placing import is_sigma_algebra
from proofcheck.api.randomness import RandomQuantities
from proofcheck.api.sets import Sets
from proofcheck.claims import nodes as n
from proofcheck.claims.nodes import Operand, Relation, Symbol, Term, latex
from proofcheck.claims.steps import Application, Context, Document, Paragraph, Step
from proofcheck.errors import Place, ProofcheckError

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from proofcheck.api.result import Result

Conditions: TypeAlias = Relation | Term | Sequence[Relation | Term]
Lemmas: TypeAlias = "Lemma | Sequence[Lemma]"
_clock = itertools.count()  # orders chains across proofs, so that a lemma always comes before its use


@dataclass(frozen=True, eq=False)
class Lemma:
    """A named step, which later steps of any proof can apply."""

    name: str
    proof: Proof
    context: Context
    bindings: tuple[tuple[Term, Operand], ...] = ()

    @property
    def relation(self) -> Relation:
        """What it states, without its conditions. Symbols that `where` names are replaced."""
        if families := [pattern for pattern, _ in self.bindings if not isinstance(pattern, Symbol)]:
            raise ProofcheckError(f"only a step can replace {families[0]}: take the relation of a step with by=")
        relation = self._step.own_relation
        assert relation is not None
        replaced: Relation = relation.xreplace(dict(self.bindings))
        return replaced

    @property
    def _step(self) -> Step:
        return next(entry.step for entry in self.proof._entries if entry.step.name == self.name)

    def where(self, bindings: Mapping[Term, Operand]) -> Lemma:
        """The lemma with its symbols replaced, as in `lemma.where({y: P.T * x, A[k]: H[k](S)})`."""
        if not isinstance(bindings, Mapping):
            raise ProofcheckError(f"where takes a dictionary such as {{x: y - z}}, not {bindings!r}")
        for pattern in bindings:
            name, variables = (pattern.head, pattern.operands) if isinstance(pattern, n.Apply) else (pattern, ())
            distinct = len({variable for variable in variables if isinstance(variable, Symbol)}) == len(variables)
            if not isinstance(pattern, Symbol | n.Apply) or not distinct:
                raise ProofcheckError(f"cannot replace {pattern!r}: name a symbol, a member A[k] or a value f(u)")
            if name not in self.context.declared:
                raise ProofcheckError(f"the lemma {self.name} has no {name}: use the symbols of its own proof as keys")
        return replace(self, bindings=(*self.bindings, *bindings.items()))


@dataclass(frozen=True)
class _Entry:
    step: Step
    lemmas: tuple[Lemma, ...]  # one for each of the step's applications


class Proof(RandomQuantities, Sets):
    """Declarations, hypotheses and steps, in order. Each acts on what follows it."""

    def __init__(self, title: str = "", *, norm: Literal["euclidean", "any"] = "euclidean") -> None:
        super().__init__(norm)
        self.title = _words(title, "a title")
        self._file = CallSite().place.file
        self._entries: list[_Entry] = []
        self._paragraphs: list[Paragraph] = []  # at positions among this proof's own steps
        if (run := current_run.get()) and running_file() == run.path:
            run.proofs.append(self)

    def text(self, words: str) -> None:
        """A paragraph of your own, which the LaTeX has at this point. Mathematics goes between dollar signs."""
        self._paragraphs.append(Paragraph(len(self._entries), self._context, _words(words, "a paragraph")))

    @contextmanager
    def assumption(self, title: str) -> Iterator[None]:
        """The LaTeX lists the hypotheses of the `with` block as one, under this title. They stay in force after it."""
        title, before = _words(title, "a title"), set(self._context.hypotheses)
        yield
        titled = (h if h in before or h.title else replace(h, title=title) for h in self._context.hypotheses)
        self._context = replace(self._context, hypotheses=tuple(titled))

    def claim(
        self, relation: Relation, *, when: Conditions = (), by: Lemmas = (), title: str = "", because: str = ""
    ) -> None:
        """One step. `when` is assumed for this step only, and `by` applies lemmas to it.

        In the LaTeX, `title` heads its statement and `because` opens its proof.
        """
        self._add([(relation, CallSite().argument(0), several(by))], when, title, because)

    def lemma(
        self,
        name: str,
        relation: Relation,
        *,
        when: Conditions = (),
        by: Lemmas = (),
        title: str = "",
        because: str = "",
    ) -> Lemma:
        """A claim with a name."""
        if not isinstance(name, str) or not re.fullmatch(r"[A-Za-z0-9_-]+", name):
            raise ProofcheckError(f"{name!r} cannot name a lemma: use letters, digits, _ and -")
        if any(entry.step.name == name for entry in self._entries):
            raise ProofcheckError(f"this proof has a lemma {name} already: choose another name")
        self._add([(relation, CallSite().argument(1), several(by))], when, title, because, name)
        return Lemma(name, self, self._context)

    def chain(
        self, first: Operand, *rest: Operand | str | Lemma, when: Conditions = (), title: str = "", because: str = ""
    ) -> None:
        """Steps that share their sides: `chain(a, "=", b, "<=", c)`. A lemma after a side applies to that step."""
        site = CallSite()
        links: list[tuple[object, Place, list[Lemma]]] = []
        side: Any = first
        items = enumerate(rest, 1)
        for position, item in items:
            if isinstance(item, Lemma) and links:
                links[-1][2].append(item)
                continue
            place, op = site.argument(position), item
            following: Any = next(items, (0, None))[1]
            if not isinstance(op, str) or op not in n.SIGNS or following is None:
                operators = ", ".join(f'"{known}"' for known in n.SIGNS)
                raise ProofcheckError(f"a chain goes on with one of {operators}, and then a term", place)
            try:
                links.append((Relation(side, op, following), place, []))
            except ProofcheckError as error:
                raise ProofcheckError(error.message, place) from None
            side = following
        if not links:
            raise ProofcheckError('a chain needs a step: write chain(a, "<=", b), or claim(a <= b)')
        self._add(links, when, title, because)

    @property
    def document(self) -> Document:
        """The steps, after those of the proofs whose lemmas they apply."""
        return document_of([self], self._file)

    def check(self, *, seed: int = 0, instances: int = 200, executor: Executor | None = None) -> Result:
        """A verdict for each step. The work runs on `executor` if one is given."""
        from proofcheck.api.result import result_of  # stating a proof does not load the prover

        return result_of(self.document, seed, instances, executor)

    def _repr_html_(self) -> str:
        from proofcheck.report.page import statement_html

        return statement_html(self.document)

    def _steps_in_force(self) -> list[Step]:
        """This proof's own steps, without those that were stated in a scope which has ended."""
        names, hypotheses = set(self._context.declared), set(self._context.hypotheses)
        steps = (entry.step for entry in self._entries)
        return [
            s for s in steps if names.issuperset(s.context.declared) and hypotheses.issuperset(s.context.hypotheses)
        ]

    def _add(
        self,
        links: Sequence[tuple[object, Place, Sequence[Lemma]]],
        when: Conditions,
        title: str,
        because: str,
        name: str = "",
    ) -> None:
        title, because = _words(title, "a title"), _words(because, "a reason")
        conditions = tuple(map(self._relation, several(when)))
        chain = next(_clock)
        entries = []
        for given, place, lemmas in links:
            relation = self._relation(given)
            if relation.lhs.is_event:
                raise ProofcheckError(f"a step compares two values: claim that the indicator of {relation} is 1", place)
            sides = latex(relation.sides[0]), relation.sign, latex(relation.sides[1])
            applies = tuple(map(self._application, lemmas))
            step = Step(place, self._context, *sides, relation, conditions=conditions, chain=chain, name=name)
            entries.append(_Entry(replace(step, applies=applies, title=title, because=because), tuple(lemmas)))
            title = because = ""  # they stand on a chain's first step
        self._entries += entries
        self._settle_signs()

    def _application(self, lemma: object) -> Application:
        if not isinstance(lemma, Lemma):
            raise ProofcheckError(f"by takes what Proof.lemma returned, not {lemma!r}")
        bindings = []
        for pattern, given in lemma.bindings:
            if pattern.is_event:
                value = self._checked(as_event(given), bound=pattern.operands)
            elif is_sigma_algebra(pattern):
                if not is_sigma_algebra(given):
                    raise ProofcheckError(f"{pattern} is a member of a filtration, so only another can replace it")
                value = self._checked(n.as_term(given), bound=pattern.operands)
            else:
                value = n.fit(self._term(given, bound=pattern.operands), pattern.sort)
            if (value.sort.is_scalar, value.sort.is_vector) != (pattern.sort.is_scalar, pattern.sort.is_vector):
                raise ProofcheckError(f"{pattern} is a {pattern.sort}, so the {value.sort} {value} cannot replace it")
            bindings.append((pattern, value))
        return Application(lemma.name, tuple(bindings))


def _words(given: object, what: str) -> str:
    if not isinstance(given, str):
        raise ProofcheckError(f"{what} is a string, not {given!r}")
    return given


def document_of(proofs: Iterable[Proof], file: str) -> Document:
    """These proofs and all that they apply, each once, in the order in which their steps were stated."""
    own = list(dict.fromkeys(proofs))
    needed = own[:]
    title = needed[-1].title
    for proof in needed:  # grows as it goes
        used = dict.fromkeys(lemma.proof for entry in proof._entries for lemma in entry.lemmas)
        needed += [other for other in used if other not in needed]
    entries = sorted(((entry, proof) for proof in needed for entry in proof._entries), key=lambda e: e[0].step.chain)
    names: dict[tuple[Proof, str], str] = {}
    chains: dict[int, int] = {}
    steps: list[Step] = []
    headings = []
    for position, (entry, proof) in enumerate(entries):
        if position == 0 or proof is not entries[position - 1][1]:
            headings.append((position, proof.title))
        name = entry.step.name
        if name:
            # Two files may use one name for different lemmas.
            spellings = itertools.chain([name], (f"{name}-{number}" for number in itertools.count(2)))
            name = names[proof, entry.step.name] = next(text for text in spellings if text not in names.values())
        uses = zip(entry.step.applies, entry.lemmas, strict=True)
        applies = tuple(replace(application, lemma=names[lemma.proof, lemma.name]) for application, lemma in uses)
        chain = chains.setdefault(entry.step.chain, len(chains))
        steps.append(replace(entry.step, name=name, applies=applies, chain=chain))
    owners = [proof for _, proof in entries]
    imported = frozenset(position for position, proof in enumerate(owners) if proof not in own)
    paragraphs = tuple(paragraph for proof in own for paragraph in _placed(proof, owners))
    return Document(file, tuple(steps), title=title, headings=tuple(headings), paragraphs=paragraphs, imported=imported)


def _placed(proof: Proof, owners: Sequence[Proof]) -> Iterator[Paragraph]:
    """Its paragraphs, at positions in the document. `owners` has the proof of each step."""
    positions = [position for position, owner in enumerate(owners) if owner is proof]
    for paragraph in proof._paragraphs:
        if paragraph.position < len(positions):
            yield replace(paragraph, position=positions[paragraph.position])
        else:
            yield replace(paragraph, position=positions[-1] if positions else len(owners) - 1, is_after=True)
