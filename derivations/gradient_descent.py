"""Gradient descent with step 1/L on a smooth, strongly convex function converges linearly."""

from proofcheck import Proof, inner, norm

proof = Proof("The rate of gradient descent")

k = proof.index("k")
mu = proof.scalar(r"\mu", above=0)
L = proof.scalar("L", at_least=mu)
x, best = proof.vector("x_k", "x^*")
f = proof.map("f", "vector -> scalar")
grad = proof.gradient(f)

proof.define(x[k + 1], x[k] - 1 / L * grad(x[k]))
proof.smooth(f, L)
proof.strongly_convex(f, mu)

# Each step gains in proportion to the square of the gradient.
proof.chain(
    f(x[k + 1]),
    "<=", f(x[k]) + inner(grad(x[k]), x[k + 1] - x[k]) + L / 2 * norm(x[k + 1] - x[k]) ** 2,
    "=", f(x[k]) - 1 / (2 * L) * norm(grad(x[k])) ** 2,
)  # fmt: skip

# The gradient is large wherever much is left to gain. This holds for any point x*, and so for the minimiser.
proof.chain(
    f(x[k]) - f(best),
    "<=", inner(grad(x[k]), x[k] - best) - mu / 2 * norm(x[k] - best) ** 2,
    "<=", 1 / (2 * mu) * norm(grad(x[k])) ** 2,
)  # fmt: skip

proof.chain(
    f(x[k + 1]) - f(best),
    "<=", f(x[k]) - f(best) - 1 / (2 * L) * norm(grad(x[k])) ** 2,
    "<=", (1 - mu / L) * (f(x[k]) - f(best)),
)  # fmt: skip

proof.lemma("linear-rate", f(x[k]) - f(best) <= (1 - mu / L) ** k * (f(x[0]) - f(best)))
