"""A proof that an older release cached is checked again or ignored, and never believed.

stored/b80d4b9.json is the cache file that release b80d4b9 wrote for stored/steps.tex, all of whose steps it proved.
"""

import json
from dataclasses import replace
from itertools import cycle
from pathlib import Path

import pytest

from proofcheck import prove
from proofcheck.api.sources import load
from proofcheck.check.cache import store
from proofcheck.claims.nodes import Relation

STORED = Path(__file__).parent / "stored"
TEXT = (STORED / "steps.tex").read_text("utf-8")
ENTRIES = json.loads((STORED / "b80d4b9.json").read_bytes())
PROOFS = [entry["proof"] for entry in ENTRIES.values()]


@pytest.fixture(scope="module")
def steps():
    return load(str(STORED / "steps.tex")).steps


def test_an_old_proof_is_accepted_for_its_own_step_alone(steps):
    accepted = [[i for i, rows in enumerate(PROOFS) if prove.replay(step, rows, [])] for step in steps]
    assert len(steps) == len(PROOFS)
    assert all(found in ([], [position]) for position, found in enumerate(accepted))
    assert any(accepted)


def test_no_old_proof_is_accepted_for_a_false_step(steps):
    for step in steps:
        false = replace(step, relation=Relation(step.relation.lhs, "<", step.relation.lhs))
        assert not any(prove.replay(false, rows, []) for rows in PROOFS)


@pytest.mark.parametrize(("old", "new"), [("norm", "length"), ("norm", "abs"), ("exp", "log"), ("series", "sum")])
def test_a_proof_in_which_an_operation_has_another_name_is_dropped(steps, old, new):
    renamed = [(step, [new if row == old else row for row in rows]) for step, rows in zip(steps, PROOFS, strict=True)]
    changed = [(step, rows) for step, rows in renamed if rows not in PROOFS]
    assert changed
    assert not any(prove.replay(step, rows, []) for step, rows in changed)


def test_an_old_cache_file_changes_no_verdict(steps_of, write, monkeypatch):
    monkeypatch.setenv("PROOFCHECK_CACHE_DIR", "cache")
    document = write("a.tex", TEXT.replace(r"\sigma: 1", r"\sigma: 2"))
    verdicts = [step["verdict"] for step in steps_of(document)]
    assert verdicts == ["refuted"] + ["proved"] * (len(PROOFS) - 1)
    (file,) = Path("cache").iterdir()
    today = json.loads(file.read_bytes())[1]
    searches = [entry for entry in today.values() if isinstance(entry, dict) and "proof" in entry]
    for entry, proof in zip(searches, cycle(PROOFS)):
        entry["proof"] = proof
    assert len(searches) >= len(PROOFS) - 1
    # As it was written, and then with its proofs in a file of today's.
    for content in (json.dumps(ENTRIES).encode(), store._with_checksum(json.dumps(today).encode())):
        file.write_bytes(content)
        assert [step["verdict"] for step in steps_of(document)] == verdicts
