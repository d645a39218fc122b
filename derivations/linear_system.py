"""The condition number bounds how far the solution of Ax = b moves with A and b, in any norm."""

from proofcheck import Proof, eq, norm

proof = Proof("The perturbation of a linear system", norm="any")

A, E = proof.matrix("A", "E")
x, dx, b, db = proof.vector("x", r"\delta x", "b", r"\delta b")

proof.invertible(A)
kappa = proof.define(r"\kappa", norm(A) * norm(A**-1))
proof.assume(eq(A * x, b), eq((A + E) * (x + dx), b + db))
proof.assume(norm(b) > 0, norm(A**-1) * norm(E) < 1)

proof.chain(
    norm(dx),
    "=", norm(A**-1 * (db - E * x - E * dx)),
    "<=", norm(A**-1) * (norm(db) + norm(E) * norm(x) + norm(E) * norm(dx)),
)  # fmt: skip

gain = norm(A**-1) / (1 - norm(A**-1) * norm(E))
proof.claim(norm(dx) <= gain * (norm(db) + norm(E) * norm(x)))
proof.claim(norm(b) <= norm(A) * norm(x))

proof.chain(
    norm(dx) / norm(x),
    "<=", gain * (norm(db) / norm(x) + norm(E)),
    "<=", gain * (norm(A) * norm(db) / norm(b) + norm(E)),
    "=", kappa / (1 - norm(A**-1) * norm(E)) * (norm(db) / norm(b) + norm(E) / norm(A)),
)  # fmt: skip
