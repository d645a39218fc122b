"""A chain's conclusion is proved only by the kernel, and only under what it states."""

from dataclasses import replace

import pytest

from proofcheck.certify import acceptance
from proofcheck.check.run import check_document
from proofcheck.kernel import Rejected
from proofcheck.prove import chaining
from proofcheck.read import read_text
from proofcheck.report.text import as_text

CONTEXT = "scalar a, b\nvector x, y\ninteger N\nindex 1 \\le i \\le N"


def check_conclusions_by(check, monkeypatch):
    """Replace the kernel for conclusions, and keep it for the links."""

    def accept_chain(*arguments):
        with monkeypatch.context() as patch:
            patch.setattr(acceptance, "check", check)
            return acceptance.accept_chain(*arguments)

    monkeypatch.setattr(chaining, "accept_chain", accept_chain)


def read(display):
    return read_text(rf"\[ {display} \]", context=CONTEXT)


def conclusion(document):
    (found,) = check_document(document, instances=20).diagnosis.conclusions
    return found.verdict, found.claim


@pytest.mark.parametrize(
    ("display", "claim"),
    [
        (r"a + a = 2 a < 2 a + 1 \le 2 a + 2", "a + a < 2 a + 2"),
        (r"a + 1 \ge a = 2 a - a", r"a + 1 \ge 2 a - a"),
        (r"x + y = y + x = y + 2 x - x", "x + y = y + 2 x - x"),
        (r"a + a = 2 a \ne 2 a + 1 = 1 + 2 a", r"a + a \ne 1 + 2 a"),
        (r"a = \sqrt{a}^2 = |a|", r"a = |a| \text{ where } a \ge 0"),
        (r"1 \le a \le a^2 \quad \text{if } a \ge 1", r"1 \le a^{2} \text{ if } a \ge 1"),
    ],
)
def test_the_kernel_adds_up_the_links(display, claim, monkeypatch):
    checked, check = [], acceptance.check
    check_conclusions_by(lambda *arguments: checked.append(check(*arguments)), monkeypatch)
    assert conclusion(read(display)) == ("proved", claim)
    assert len(checked) == 1


def test_without_the_kernel_proved_links_prove_nothing(monkeypatch, alarms):
    def refuse(*arguments):
        raise Rejected("no")

    check_conclusions_by(refuse, monkeypatch)
    result = check_document(read(r"a \le a + 1 \le a + 2"), instances=20)
    assert not result.diagnosis.conclusions
    assert result.steps[-1].alarms[0] in alarms()


def test_the_range_of_a_middle_index_may_be_empty():
    result = check_document(read(r"1 \le i \le N"), instances=20)
    assert result.verdicts == ["proved", "proved"]
    assert "conclusion is false" in as_text(result)


def test_the_middle_sides_must_be_defined_together():
    result = check_document(read(r"0 \le \sqrt{a - 1}^2 < a = -\sqrt{-a}^2 \le 0"), instances=20)
    assert set(result.verdicts) == {"proved"}
    assert [found.verdict for found in result.diagnosis.conclusions] == ["refuted"]


@pytest.mark.parametrize("change", [{"doubt": "a condition in words"}, {"is_premise": True}])
def test_a_doubt_on_any_link_keeps_the_conclusion_from_being_refuted(change):
    document = read(r"a \le b \le b + 1 \le b + 2")
    first, middle, last = document.steps
    assert conclusion(document)[0] == "refuted"
    assert conclusion(replace(document, steps=(first, replace(middle, **change), last)))[0] == "unknown"


def test_a_condition_of_the_first_link_is_stated():
    document = read(r"1 \le a \le a + 1 \quad \text{if } a \ge 1")
    first, last = document.steps
    found = conclusion(replace(document, steps=(first, replace(last, conditions=()))))
    assert found == ("proved", r"1 \le a + 1 \text{ if } a \ge 1")
