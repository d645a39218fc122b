"""The prover against the refuter, on random documents. As a script, a long run that resumes where it stopped:

python tests/trust/duel.py 0 80000 --log duel.jsonl --seconds 0.1
python tests/trust/duel.py 417 418 --show
"""

import argparse
import gc
import json
import signal
import sys
import traceback
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from generating import generate
from judging import CannotJudgeError, objection

from proofcheck.errors import ProofcheckError
from proofcheck.numeric import examine
from proofcheck.prove import find_clash, prove
from proofcheck.read import read_text

INSTANCES = 15
_SECONDS_A_DOCUMENT = 30
_THOROUGH_EVERY = 23
_REFUTER_SEEDS = 5


def duel(case, seed, seconds=0, *, is_thorough=False):
    """The outcome of each step, and the faults that showed. A proof search is cut off after `seconds`, if given."""
    outcomes, faults, earlier = [], [], []
    try:
        steps = read_text(case.text).steps
    except ProofcheckError as error:
        return [], [f"a true document is refused: {error.message}"] * case.is_true
    for step in steps:
        if step.relation is None:
            outcomes.append("unread")
            faults += [f"a true step is unread: {step.unread.cause}"] * case.is_true
            continue
        # The refuter tries hardest only where its success would show a fault of the prover.
        proved = _within(seconds * (5 if is_thorough else 1), prove, step, earlier, thorough=is_thorough)
        evidence = examine(step, seed=seed % _REFUTER_SEEDS, instances=INSTANCES, thorough=is_thorough and bool(proved))
        example = evidence.counterexample
        earlier += [proved] * bool(proved)
        outcomes.append("proved" if proved else "refuted" if example else "tested" if evidence.held else "unknown")
        if example is None:
            continue
        if proved:
            faults.append("a step is both proved and refuted")
        elif is_thorough and _within(seconds, find_clash, step.context):
            faults.append("a context is contradictory, and has an instance")
        if case.is_true and not step.is_premise:
            faults.append("a true step is refuted")
        try:
            if reason := objection(step, example.witness):
                faults.append(f"a witness is rejected: {reason}")
        except CannotJudgeError:
            outcomes[-1] = "refuted, not judged"
    return outcomes, faults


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
    for part in case.parts if "true" not in fault else ():
        smaller = replace(case, parts=tuple(other for other in case.parts if other != part), is_true=False)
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
    options = parser.parse_args()
    gc.set_threshold(200_000)  # a search makes many small objects, and few cycles
    sys.unraisablehook = _hide_cut_offs
    lines = options.log.read_text().split("\n") if options.log and options.log.exists() else []
    records = {record["seed"]: record for record in (json.loads(line) for line in lines if line.endswith("}"))}
    seeds = range(options.first, options.stop)
    for seed in (seed for seed in seeds if seed not in records):
        case = generate(seed)
        outcomes, faults = guarded(case, seed, options.seconds)
        records[seed] = {"seed": seed, "outcomes": outcomes, "faults": faults}
        if faults and not faults[0].startswith(_TooSlow.__name__):
            case = shrunk(case, seed, options.seconds, faults[0])
        if faults or options.show:
            print(f"seed {seed}: {'; '.join(faults or outcomes)}\n{case.text}", flush=True)
        if options.log:
            with options.log.open("a") as log:
                log.write("\n" + json.dumps(records[seed]))
    counts = Counter(outcome for seed in seeds for outcome in records[seed]["outcomes"])
    faulty = [seed for seed in seeds if records[seed]["faults"]]
    print(f"{counts.total():,} steps: {dict(counts.most_common())}; seeds with faults: {faulty or 'none'}")
    raise SystemExit(bool(faulty))


if __name__ == "__main__":
    main()
