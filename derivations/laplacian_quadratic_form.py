"""The quadratic form of a graph Laplacian adds up the squared differences along the edges, so it is never negative."""

from fractions import Fraction

from proofcheck import Proof, diag, entry, eq, maximum_over, norm, ones, preceq, summation

proof = Proof("The graph Laplacian is positive semidefinite")

n = proof.dimension("n")
i, j = proof.index("i", "j", at_least=1, at_most=n)
W = proof.matrix("W")  # the weights of the edges
x = proof.vector("x")

proof.symmetric(W)
proof.assume(entry(W, i, j) >= 0)
d = proof.define("d", W * ones())  # the degrees
L = proof.define("L", diag(d) - W)


def over_pairs(term):
    return summation(summation(term, j, 1, n), i, 1, n)


weight, x_i, x_j = entry(W, i, j), entry(x, i), entry(x, j)
with_degrees = summation(entry(d, i) * x_i**2, i, 1, n)
along_edges = Fraction(1, 2) * over_pairs(weight * (x_i - x_j) ** 2)

proof.chain(
    x.T * L * x,
    "=", with_degrees - over_pairs(weight * x_i * x_j),
    "=", Fraction(1, 2) * over_pairs(weight * (x_i**2 + x_j**2)) - over_pairs(weight * x_i * x_j),
    "=", along_edges,
    ">=", 0,
)  # fmt: skip
proof.lemma("semidefinite", preceq(0, L))

# The constant vectors are in its kernel, and twice the largest degree bounds it from above.
proof.claim(eq(L * ones(), 0))
proof.chain(
    along_edges,
    "<=", over_pairs(weight * (x_i**2 + x_j**2)),
    "=", 2 * with_degrees,
    "<=", 2 * maximum_over(entry(d, i), i, 1, n) * norm(x) ** 2,
)  # fmt: skip
