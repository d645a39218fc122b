"""The iterates of a contraction approach its one fixed point geometrically, in any norm."""

from proofcheck import Proof, eq, norm

proof = Proof("The contraction principle", norm="any")

k = proof.index("k")
q = proof.scalar("q", at_least=0, below=1)
x, fixed_point, y = proof.vector("x_k", "x^*", "y")
T = proof.map("T", "vector -> vector")

proof.define(x[k + 1], T(x[k]))
proof.lipschitz(T, q)
proof.assume(eq(T(fixed_point), fixed_point))

proof.lemma("uniqueness", eq(y, fixed_point), when=eq(T(y), y))

proof.chain(
    norm(x[k + 1] - fixed_point),
    "=", norm(T(x[k]) - T(fixed_point)),
    "<=", q * norm(x[k] - fixed_point),
)  # fmt: skip
proof.claim(norm(x[k] - fixed_point) <= q**k * norm(x[0] - fixed_point))

# The last move bounds the error, with no need to know the fixed point.
proof.chain(
    norm(x[k] - fixed_point),
    "<=", norm(x[k] - x[k + 1]) + norm(x[k + 1] - fixed_point),
    "<=", norm(x[k + 1] - x[k]) + q * norm(x[k] - fixed_point),
)  # fmt: skip
proof.claim(norm(x[k] - fixed_point) <= norm(x[k + 1] - x[k]) / (1 - q))

proof.claim(norm(x[k + 1] - x[k]) <= q**k * norm(x[1] - x[0]))
proof.lemma("a-priori", norm(x[k] - fixed_point) <= q**k / (1 - q) * norm(x[1] - x[0]))
