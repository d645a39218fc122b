"""The prover against the refuter on random formulas, and the verdicts against the known truth on random wording.

A third part has expectations and suprema, where a brute-force judge on finite models takes part too.

As a script, a long run that resumes where it stopped:

python tests/trust/duel.py 0 80000 --log duel.jsonl --seconds 0.1
python tests/trust/duel.py 0 80000 --minutes 30 --seconds 0.1
python tests/trust/duel.py 0 80000 --minutes 20 --seconds 0.5 --only wider
python tests/trust/duel.py 417 418 --show
"""

import argparse
import gc
import json
import math
import signal
import sys
import time
import traceback
from collections import Counter, defaultdict
from contextlib import suppress
from functools import partial
from pathlib import Path
from random import Random
from typing import NamedTuple

from entry_models import AboutEntries, generate_entries, objection_to_arrays, refutation_in_arrays
from finite_models import refutation
from generating import generate
from judging import CannotJudgeError, objection
from shown_models import objection_to_shown
from wider import Wider, generate_wider
from wording import Labelled, generate_labelled

from proofcheck.check import check_document
from proofcheck.claims import nodes as n
from proofcheck.errors import ProofcheckError
from proofcheck.numeric import examine
from proofcheck.prove import find_clash, prove
from proofcheck.read import read_text

INSTANCES = 15
_SECONDS_A_DOCUMENT = 30
_THOROUGH_EVERY = 23
_REFUTER_SEEDS = 5
_GENERATORS = {"formulas": generate, "wording": generate_labelled, "wider": generate_wider, "entries": generate_entries}
_WRONG_VERDICTS = {
    "true": ("refuted", "vacuous"),
    "false": ("proved", "vacuous"),
    "open": ("proved", "refuted", "vacuous"),
    "disputed": ("vacuous",),
}


def document(seed):
    """The parts are drawn, since a seed's remainders already choose other things."""
    return _GENERATORS[part_of(seed)](seed)


def part_of(seed):
    random = Random(f"part {seed}")
    part = random.choice(["formulas", "wording", "wider"])
    return "entries" if part == "wider" and random.random() < 0.25 else part


def compare(case, seed):
    """The verdict of each step of a labelled document, and the faults that showed."""
    try:
        read = read_text(case.text, file="duel.tex")
    except ProofcheckError as error:
        # To refuse a `given` display that cannot be read is no wrong verdict. It lowers the share that is decided.
        is_allowed = case.kind == "given" and "`given`" in error.message
        return ["refused"] * len(case.labels), [] if is_allowed else [f"it is refused: {error.message}"]
    results = check_document(read, seed=seed % _REFUTER_SEEDS, diagnose=False).steps
    faults = [f"an alarm: {alarm}" for result in results for alarm in result.alarms]
    faults += [f"an internal error: {result.reason}" for result in results if result.internal_error]
    if len(results) != len(case.labels):
        faults.append(f"the number of steps is wrong: {[result.verdict for result in results]} for {case.labels}")
    else:
        for number, (result, label) in enumerate(zip(results, case.labels, strict=True), 1):
            if result.verdict in _WRONG_VERDICTS[label]:
                faults.append(f"a step that is {label} is {result.verdict}: step {number}")
    return [result.verdict for result in results], faults


def decided(records):
    """For each kind of wording, how many true or false steps were proved or refuted, and how many there were."""
    counts = defaultdict(lambda: [0, 0])
    for record in records:
        for label, outcome in zip(record.get("labels", ()), record["outcomes"], strict=False):
            if label in ("true", "false"):
                counts[record["kind"]][0] += outcome in ("proved", "refuted")
                counts[record["kind"]][1] += 1
    return dict(sorted(counts.items()))


def duel(case, seed, seconds=0, *, is_thorough=False):
    """The outcome of each step, and the faults that showed. A proof search is cut off after `seconds`, if given."""
    outcomes, faults, earlier = [], [], []
    fight = _fight_on_models if isinstance(case, Wider) else _fight
    if isinstance(case, AboutEntries):
        fight = partial(_fight_on_models, judge=objection_to_arrays, refutation=refutation_in_arrays)
    try:
        steps = read_text(case.text).steps
    except ProofcheckError as error:
        return [], [f"a true document is refused: {error.message}"] * case.is_true
    for step in steps:
        if step.relation is None:
            outcomes.append("unread")
            faults += [f"a true step is unread: {step.unread.cause}"] * case.is_true
            continue
        fights = [fight(part, earlier, seed, seconds, is_thorough) for part in (step, *step.cases)]
        narrower = [fight(part, earlier, seed, seconds, is_thorough) for part in step.narrowest]
        faults += [fault for each in fights + narrower for fault in each.faults]
        refutations = [each.outcome for each in fights + narrower if each.outcome.startswith("refuted")]
        if step.ambiguity:
            outcomes.append("unknown")
        elif all(each.proof for each in fights):
            earlier.append(fights[0].proof)
            outcomes.append("proved")
            faults += ["a step is proved, and refuted in its narrowest reading"] * bool(refutations)
            faults += ["a false step is proved"] * getattr(case, "is_false", False)
        elif refutations:
            outcomes.append(refutations[0])
            faults += ["a true step is refuted"] * (case.is_true and not step.is_premise)
        else:
            outcomes.append("unknown" if any(each.outcome == "unknown" for each in fights) else "tested")
    return outcomes, faults


class _Fight(NamedTuple):
    outcome: str
    proof: object
    faults: list


def _fight(step, earlier, seed, seconds, is_thorough, judge=lambda step, example: objection(step, example.witness)):
    """Both sides on one case of a step. Called directly, they raise their alarms, which `guarded` counts as faults."""
    proved = _within(seconds * (5 if is_thorough else 1), prove, step, earlier, thorough=is_thorough)
    # The refuter tries hardest only where its success would show a fault of the prover.
    evidence = examine(step, seed=seed % _REFUTER_SEEDS, instances=INSTANCES, thorough=is_thorough and bool(proved))
    if evidence.counterexample is None:
        return _Fight("proved" if proved else "tested" if evidence.held else "unknown", proved, [])
    faults, outcome = [], "refuted"
    if proved:
        faults.append("a step is both proved and refuted")
    elif is_thorough and _within(seconds, find_clash, step.context):
        faults.append("a context is contradictory, and has an instance")
    try:
        if reason := judge(step, evidence.counterexample):
            faults.append(f"a witness is rejected: {reason}")
    except CannotJudgeError:
        outcome = "refuted, not judged"
    return _Fight("proved" if proved else "unknown" if step.doubt or step.guessed else outcome, proved, faults)


def _objection_in_models(step, example):
    """Finite models hold no matrices, so a step with a matrix and no chance goes to the judge of witnesses."""
    try:
        return objection_to_shown(step, example)
    except CannotJudgeError:
        has_chance = example.outcomes or "wholes" not in example.witness
        if has_chance or not any(term.sort.is_matrix for term in n.walk(step.relation)):
            raise
        return objection(step, example.witness)


def _fight_on_models(step, earlier, seed, seconds, is_thorough, judge=_objection_in_models, refutation=refutation):
    """The judge looks for a finite model against each proof, and checks each counterexample as the report shows it."""
    fight = _fight(step, earlier, seed, seconds, is_thorough, judge)
    with suppress(CannotJudgeError):
        if fight.proof and (model := refutation(step, seed)):
            fight.faults.append(f"a proved step fails in a model: {model}")
        elif fight.outcome == "refuted, not judged" and refutation(step, seed):
            return fight._replace(outcome="refuted")
    return fight


class _TooSlow(BaseException):
    """Not an Exception, so that nothing in the product catches it."""


class _CutOff(BaseException):
    """The end of one proof search's time, which is no fault."""


def _give_up(*_):
    raise _TooSlow


def _within(seconds, search, *arguments, **options):
    def cut_off(*_):
        alarms.append(True)
        raise _CutOff

    alarms = []
    signal.signal(signal.SIGPROF, cut_off)
    with suppress(_CutOff):
        try:
            signal.setitimer(signal.ITIMER_PROF, seconds, seconds)  # again, in case a finaliser swallows it
            return search(*arguments, **options)
        except Exception:
            if not alarms:  # compiled code turns the cut-off into an error of its own
                raise
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
    return None


def guarded(case, seed, seconds=0):
    """As `duel`, with a crash or a hang as one more fault."""
    signal.signal(signal.SIGVTALRM, _give_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, _SECONDS_A_DOCUMENT, 1)
    try:
        if isinstance(case, Labelled):
            return compare(case, seed)
        return duel(case, seed, seconds, is_thorough=seed % _THOROUGH_EVERY == 0)
    except (Exception, _TooSlow) as error:
        frames = traceback.extract_tb(error.__traceback__)
        ours = [f for f in frames if {"proofcheck", "trust"} & set(Path(f.filename).parts) and f.name != "_give_up"][-1]
        return [], [f"{type(error).__name__} at {Path(ours.filename).name}:{ours.name}: {str(error)[:200]}"]
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def _hide_cut_offs(unraisable):
    if not isinstance(unraisable.exc_value, _CutOff):
        sys.__unraisablehook__(unraisable)


def shrunk(case, seed, seconds, fault):
    """The case without each part that the fault does not need. Dropping one may make a true step false."""
    for part in case.parts if not fault.startswith(("a true", "a false")) else ():
        smaller = type(case)(tuple(other for other in case.parts if other != part), is_true=False)
        if any(found.partition(":")[0] == fault.partition(":")[0] for found in guarded(smaller, seed, seconds)[1]):
            case = smaller
    return case


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("first", type=int, help="the first seed")
    parser.add_argument("stop", type=int, help="the seed after the last")
    parser.add_argument("--log", type=Path, help="add a line for each seed to this file, and skip the seeds in it")
    parser.add_argument("--seconds", type=float, default=0, help="cut a proof search off after this much CPU time")
    parser.add_argument("--show", action="store_true", help="print each document")
    parser.add_argument("--minutes", type=float, default=math.inf, help="start no document after this much time")
    parser.add_argument("--only", choices=_GENERATORS, help="give every seed to this part")
    options = parser.parse_args()
    gc.set_threshold(200_000)  # a search makes many small objects, and few cycles
    sys.unraisablehook = _hide_cut_offs
    lines = options.log.read_text().split("\n") if options.log and options.log.exists() else []
    records = {record["seed"]: record for record in (json.loads(line) for line in lines if line.endswith("}"))}
    seeds = range(options.first, options.stop)
    deadline = time.monotonic() + 60 * options.minutes
    for seed in (seed for seed in seeds if seed not in records):
        if time.monotonic() > deadline:
            break
        case = _GENERATORS[options.only](seed) if options.only else document(seed)
        outcomes, faults = guarded(case, seed, options.seconds)
        records[seed] = {"seed": seed, "outcomes": outcomes, "faults": faults}
        if isinstance(case, Labelled):
            records[seed] |= {"kind": case.kind, "labels": case.labels}
        elif faults and not faults[0].startswith(_TooSlow.__name__):
            case = shrunk(case, seed, options.seconds, faults[0])
        if faults or options.show:
            print(f"seed {seed}: {'; '.join(faults or outcomes)}\n{case.text}", flush=True)
        if options.log:
            with options.log.open("a") as log:
                log.write("\n" + json.dumps(records[seed]))
    done = [record for seed, record in sorted(records.items()) if seed in seeds]
    for kind, (count, total) in decided(done).items():
        print(f"{kind}: {count / total:.0%} of {total:,} true or false steps are decided")
    counts = Counter(outcome for record in done for outcome in record["outcomes"])
    faulty = [record["seed"] for record in done if record["faults"]]
    print(f"{len(done):,} documents, {counts.total():,} steps: {dict(counts.most_common())}")
    print(f"seeds with faults: {faulty or 'none'}")
    raise SystemExit(bool(faulty))


if __name__ == "__main__":
    main()
