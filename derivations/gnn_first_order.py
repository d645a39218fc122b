"""The layer induction with a remainder. It needs a gain of at most B on the unperturbed graph alone."""

from proofcheck import O, Proof, eq, norm

proof = Proof("A network inherits the stability of its layers, to first order")

l = proof.index(r"\ell", at_least=1)
k = proof.index("k")
L = proof.integer("L", at_least=1)
eps = proof.small(r"\epsilon")
B, c_h = proof.scalar("B", "c_h", at_least=0)
A, At = proof.matrix(r"A_\ell", r"\tilde{A}_\ell")
y, yt = proof.vector(r"y_\ell", r"\tilde{y}_\ell")
sigma = proof.map(r"\sigma", "vector -> vector")

proof.define(y[l], sigma(A[l] * y[l - 1]))
proof.define(yt[l], sigma(At[l] * yt[l - 1]))

proof.assume(eq(yt[0], y[0]))
proof.assume(norm(y[0]) <= 1)
proof.assume(eq(sigma(0), 0))
proof.lipschitz(sigma, 1)
proof.assume(norm(A[l]) <= B)
proof.assume(norm(At[l] - A[l]) <= c_h * eps + O(eps**2))

proof.claim(norm(y[k]) <= B**k)

# The perturbed gain exceeds B by the filter error, which meets the drift only at second order.
drift, error = yt[l - 1] - y[l - 1], At[l] - A[l]
proof.claim(norm(yt[l] - y[l]) <= B * norm(drift) + norm(error) * (B ** (l - 1) + norm(drift)))
proof.claim(norm(yt[k] - y[k]) <= O(eps))
proof.claim(norm(yt[l] - y[l]) <= B * norm(drift) + B ** (l - 1) * c_h * eps + O(eps**2))

inheritance = proof.lemma("first-order", norm(yt[L] - y[L]) <= L * B ** (L - 1) * c_h * eps + O(eps**2))
