"""The published note on graph networks, unedited."""

from fractions import Fraction


def test_its_slips_are_refuted_and_its_misplaced_brace_is_found(shared, steps_of):
    note = shared / "gnn/note.md"
    steps = steps_of("--context", shared / "gnn/note.pc", note)
    assert len(steps) == 10
    assert {step["verdict"] for step in steps[:4]} <= {"unread", "unknown"}
    assert [step["verdict"] for step in steps[4:]] == ["proved", "refuted", "refuted", "unread", "unread", "proved"]
    for example in (step["counterexample"] for step in steps[5:7]):
        assert Fraction(example["lhs"]) != Fraction(example["rhs"])
        assert max(example["dimensions"].values()) <= 2
    lines = note.read_text("utf-8").splitlines()
    assert [lines[step["fault"]["line"] - 1][step["fault"]["column"] - 1] for step in steps[7:9]] == ["}", "}"]
    assert all(step["numeric"]["instances"] >= 200 for step in (steps[4], steps[9]))
