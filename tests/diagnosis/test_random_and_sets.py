"""Repairs of steps with expectations and suprema."""

import pytest

from proofcheck import operators as ops
from proofcheck.api import placing
from proofcheck.check import check_document
from proofcheck.check.diagnosis.edits import Candidates, edits_of
from proofcheck.check.diagnosis.ranks import LIKELY, POSSIBLE, UNLIKELY
from proofcheck.claims import nodes as n
from proofcheck.read import read_expression, read_text

RANDOM = "random scalar X, Y\nscalar a"
SETS = "vector x, y\nscalar a\nmap f: vector -> scalar\nmap g: vector -> scalar\nset C, D: vector"
FINITE = "finite set S\nfinite set A\nelement s, s' \\in S\nelement b \\in A\nmap Q: S, A -> scalar"
PAST = "index k\nrandom scalar M_k, G_k\nfiltration F_k"
SLIPS = [
    (RANDOM, r"\mathbb{E}[X Y] = \mathbb{E}[X] \mathbb{E}[Y]", "independent X, Y"),
    (RANDOM, r"|\mathbb{E}[X]| = \mathbb{E}[|X|]", r"\le"),
    (RANDOM, r"\operatorname{Var}(X) = \mathbb{E}[X^2] - \mathbb{E}[X^2]", r"\mathbb{E}[X^{2}] - \mathbb{E}[X]^{2}"),
    (RANDOM, r"\operatorname{Var}(a X) = a \operatorname{Var}(X)", r"a^{2} \operatorname{Var}(X)"),
    (RANDOM + " > 0", r"\mathbb{P}(X \ge a) \le \frac{\mathbb{E}[X]}{a}", r"assume X \ge 0"),
    (RANDOM + "\nmap h: scalar -> scalar", r"h(\mathbb{E}[X]) \le \mathbb{E}[h(X)]", "convex h"),
    (PAST, r"\mathbb{E}_k[M_k G_k] = M_k \mathbb{E}_k[G_k]", "measurable M_{k}: F_{k}"),
    (SETS, r"\sup_{x \in C} (-f(x)) = -\sup_{x \in C} f(x)", r"-\inf_{x \in C} f(x)"),
    (SETS, r"f(y) \le \sup_{x \in C} f(x)", r"assume y \in C"),
    (SETS, r"\sup_{x \in C} f(x) \le \sup_{x \in D} f(x)", r"assume C \subseteq D"),
    (SETS, r"\sup_{x \in C} (a f(x)) = a \sup_{x \in C} f(x)", r"assume a \ge 0"),
    (FINITE, r"\sum_{s \in S} Q(s, b) \le \max_{s \in S} Q(s, b)", r"|S| \max_{s \in S} Q(s, b)"),
]


@pytest.mark.parametrize(("context", "claim", "repair"), SLIPS)
def test_the_natural_repair_is_offered(context, claim, repair):
    result = check_document(read_text(rf"\[ {claim} \]", context=context), instances=20)
    assert result.verdicts == ["refuted"]
    assert repair in [suggestion.replacement for suggestion in result.diagnosis.suggestions]


def ranges(side):
    binders = (part for part in n.walk(side) if isinstance(part, n.Bind) and part.operator is not ops.DRAW)
    return {(each.variable, each.limits, tuple(event.operands for event in each.guard)) for each in binders}


@pytest.mark.parametrize(
    ("context", "text"),
    [
        (SETS, r"a + \sup_{x \in C} \inf_{\|y\| \le a} |f(x) - g(y)| + \mathbb{E}_{x \sim P}[\|x\|]^2"),
        (FINITE, r"\max_{b \in A} \sum_{s' \in S} (Q(s', b) - Q(s, b))"),
        (f"{RANDOM}\n{PAST}", r"\mathbb{P}(\{X \ge a\} \cup \{Y < 0\} \mid F_k) + \mathbb{E}[M_k \mid Y \ge a, X]^2"),
    ],
)
def test_an_edit_is_well_formed_and_leaves_bound_variables_alone(context, text):
    (step,) = read_text(rf"\[ {text} \ge 0 \]", context=context).steps
    side = step.relation.lhs
    candidates = Candidates([side], step.context)
    edited = {edit.term for rank in (LIKELY, POSSIBLE, UNLIKELY) for edit in edits_of(side, candidates, rank)}
    bound = {part.variable for part in n.walk(side) if isinstance(part, n.Bind)}
    assert len(edited) > 10
    for term in edited:
        placing.require_value(term)
        placing.check_operands(term)
        placing.check_elements(term, step.context)
        assert ranges(term) <= ranges(side)
        assert bound.isdisjoint(n.names_in(term)), term
        assert str(read_expression(str(term), step.context)) == str(term)
