"""Entries, bare indices and the entrywise order, as the reader takes them."""

import pytest

from proofcheck import ProofcheckError
from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.operators.linear import STACKED
from proofcheck.read import read_text

CONTEXT = r"""dimension n
index 1 \le i \le n, k
vector x, y, x^*, \Delta x, v_k
matrix A, B
matrix C \in \mathbb{R}^{m \times n}
basis e_i
map T: vector -> vector"""

# A side, and how it is printed as read.
SIDES = r"""
x_i^2 + x_1 + x_{i+1} + x_n ⇒ x_{i}^{2} + x_{1} + x_{i + 1} + x_{n}
A_{ij} + A_{i,i+1} + A_{12} ⇒ A_{i,j} + A_{i,i + 1} + A_{1,2}
(A x)_i [A B]_{i1} ⇒ (A x)_{i} (A B)_{i,1}
x^*_i \Delta x_i (v_k)_i T(x)_i ⇒ (x^*)_{i} (\Delta x)_{i} (v_{k})_{i} (T(x))_{i}
A^\top_{i1} A_{ii}^{-1} ⇒ (A^{\top})_{i,1} A_{i,i}^{-1}
A^2_{ii} ⇒ unread
\sum_j x_j ⇒ \sum_{j = 1}^{n} x_{j}
\sum_{l,j} C_{lj} ⇒ \sum_{l = 1}^{m} \sum_{j = 1}^{n} C_{l,j}
\max_k (C x)_k ⇒ \max_{1 \le k \le m} (C x)_{k}
\sum_j C_{jj} ⇒ unread
\sum_j 1 ⇒ unread
\sum_{j \ne i} x_j ⇒ \sum_{j = 1, j \ne i}^{n} x_{j}
\prod_{\substack{j=1 \\ j \ne i}}^n (x_i - x_j) ⇒ \prod_{j = 1, j \ne i}^{n} (x_{i} - x_{j})
\sum_i \sum_{i \ne j} A_{ij} ⇒ \sum_{i = 1}^{n} \sum_{j = 1, j \ne i}^{n} A_{i,j}
\sum_{i,j: i \ne j} A_{ij} ⇒ \sum_{i = 1}^{n} \sum_{j = 1, j \ne i}^{n} A_{i,j}
\sum_{i<j} A_{ij} ⇒ \sum_{i = 1}^{n} \sum_{j = i + 1}^{n} A_{i,j}
\sum_{1 \le i < j \le n} 1 ⇒ \sum_{i = 1}^{n} \sum_{j = i + 1}^{n} 1
x_i + \sum_{j<i} A_{ij} ⇒ x_{i} + \sum_{j = 1}^{i - 1} A_{i,j}
\sum_i \sum_{j \ge i} A_{ij} ⇒ \sum_{i = 1}^{n} \sum_{j = i}^{n} A_{i,j}
x_j + \sum_{i<j} A_{ij} ⇒ unread
\mathbf{1}^\top C \mathbf{1} ⇒ \mathbf{1}_{m}^{\top} C \mathbf{1}
\operatorname{diag}(x) (x \odot y) + e_i ⇒ \operatorname{diag}(x) (x \odot y) + e_{i}
\operatorname{diag}(A) ⇒ unread
\mathbf{1}\{x_i > 0\} ⇒ \mathbf{1}\{x_{i} > 0\}
|x| ⇒ unread
"""


def step_of(claim, context=CONTEXT):
    return read_text(rf"\[ {claim} \]", context=context).steps[0]


@pytest.mark.parametrize("row", SIDES.strip().splitlines())
def test_a_side_is_read_and_reads_back(row):
    side, printed = row.split(" ⇒ ")
    step = step_of(f"{side} = 0")
    assert ("unread" if step.unread else step.lhs) == printed
    assert step.unread or step_of(f"{printed} = 0").relation == step.relation


@pytest.mark.parametrize(
    "claim",
    [
        r"\|x_k - x_{k+1}\| \le 1",
        r"x_{k+1} = A x_k",
        r"x_k^\top y \ge 0",
        r"\|A x_k\| \le 1",
        r"\|x_k - x\| \le 1",
        r"\sum_{k=0}^n x_k = 0",
        r"T(x_k) = y",
    ],
)
def test_a_member_of_a_sequence_is_no_entry(claim):
    step = step_of(claim)
    assert step.guessed
    assert all(term.operator is not ops.ENTRY for term in n.walk(step.relation))


def test_a_declared_family_wins():
    assert isinstance(step_of("x_i = 0", "index i\nvector x\nscalar x_i").relation.lhs, n.Apply)


def test_a_bare_index_keeps_its_two_declared_ends():
    assert step_of(r"\sum_i x_i = 0", "index 2 \\le i \\le 3\nvector x").lhs == r"\sum_{i = 2}^{3} x_{i}"


def test_a_dimension_with_no_name_reads_back():
    step = step_of(r"\sum_i x_i = 0", "vector x")
    assert step_of(f"{step.lhs} = 0", "vector x").relation == step.relation


def test_a_sum_that_may_be_over_both_indices_is_in_doubt():
    assert step_of(r"\sum_{i \ne j} A_{ij} = 0", "matrix A\nindex i, j").doubt
    assert not step_of(r"\sum_{j \ne i} A_{ij} = 0", "matrix A\nindex i, j").doubt


@pytest.mark.parametrize(
    ("side", "is_in_doubt"),
    [
        (r"\sum_{j<i} |A_{ij}|", True),
        (r"\sum_{i \le j} A_{ii}", True),
        (r"\sum_{i<j} A_{ij}", False),
        (r"\sum_{i \le j} A_{ij}", False),
        (r"A_{ii} + \sum_{j<i} A_{ij}", False),
    ],
)
def test_a_sum_over_pairs_that_may_be_a_partial_sum_is_in_doubt(side, is_in_doubt):
    assert bool(step_of(rf"{side} \le 1", "matrix A\nindex i, j").doubt) == is_in_doubt


@pytest.mark.parametrize(
    "condition",
    [r"\text{if } x \nleq y", r"\text{if } x \not\ge 0", r"\text{unless } x \le y", r"\text{unless } 0 < x"],
)
def test_a_denied_entrywise_inequality_is_not_its_opposite(condition):
    step = step_of(rf"x \ge y \quad {condition}", "order entrywise\nvector x, y")
    assert step.doubt
    assert not step.conditions
    assert step_of(rf"x \ge y \quad {condition}", "order entrywise\nscalar x, y").conditions


@pytest.mark.parametrize("dots", [r"\cdots", r"\vdots", r"\ddots", "..."])
def test_dots_are_no_cell_of_a_matrix(dots):
    step = step_of(rf"\operatorname{{tr}} \begin{{pmatrix}} 1 & {dots} \\ 0 & 1 \end{{pmatrix}} = 2")
    relation = step.opaque.relation if step.opaque else step.relation
    assert relation is None or all(term.operator is not STACKED for term in n.walk(relation))


def test_a_range_cannot_mention_an_index_that_is_bound_inside_it():
    assert step_of(r"\sum_{j,i} A_{ij} = 0", "dimension n\nindex 1 \\le i \\le n, 1 \\le j \\le i\nmatrix A").unread


def test_a_definition_may_give_each_entry_its_value():
    context = "dimension n\nindex 1 \\le i \\le n, 1 \\le j \\le n\nvector d\nmatrix W\n"
    defined, assumed = (step_of("d = d", context + rf"{word} d_i = \sum_j W_{{ij}}") for word in ("define", "assume"))
    assert [each.statement for each in defined.context.hypotheses] == [
        each.statement for each in assumed.context.hypotheses
    ]
    with pytest.raises(ProofcheckError, match="index"):
        step_of("d = d", context + "define d_i = W_{ij}")


def test_a_definition_over_other_indices_than_those_of_the_entries_makes_a_family():
    assert isinstance(step_of("x_0 = 0", "index k\nvector x\ndefine x_k = k").relation.lhs, n.Apply)


def test_a_hypothesis_holds_where_its_entries_exist():
    (hypothesis,) = step_of("x = x", "dimension n\nindex i\nvector x\nassume x_i \\le x_{i+1}").context.hypotheses
    assert list(map(str, hypothesis.statement.guard)) == [r"1 \le i", r"i \le n", r"1 \le i + 1", r"i + 1 \le n"]


def test_the_entrywise_order_must_be_asked_for():
    assert step_of(r"x \le y").unread
    assert step_of(r"0 \le |A| x", CONTEXT + "\norder entrywise").relation.is_entrywise


@pytest.mark.parametrize("directive", ["order partial", "basis e", "basis e_{ij}"])
def test_a_malformed_directive_is_refused(directive):
    with pytest.raises(ProofcheckError, match="write"):
        step_of("1 = 1", directive)
