"""On a convex function, T steps of stochastic gradient descent leave an expected error of at most RG/√T."""

from proofcheck import Proof, eq, expectation, inner, norm, sqrt, summation

proof = Proof("The rate of stochastic gradient descent")

k = proof.index("k")
T = proof.integer("T", at_least=1)
eta, R, G = proof.scalar(r"\eta", "R", "G", above=0)
best = proof.vector("x^*")
x, g = proof.vector("x_k", "g_k", random=True)
F = proof.filtration(r"\mathcal{F}_k")
f = proof.map("f", "vector -> scalar")
grad = proof.gradient(f)


def given_past(quantity):
    return expectation(quantity, given=F[k])


def distance(k):
    return norm(x[k] - best) ** 2


# Given the past, the gradient estimate is unbiased and has a bounded second moment.
proof.convex(f)
proof.measurable(x[k], F[k])
proof.define(x[k + 1], x[k] - eta * g[k])
proof.assume(eq(given_past(g[k]), grad(x[k])), given_past(norm(g[k]) ** 2) <= G**2, distance(0) <= R**2)

# One step, given the past. This holds for any point x*, and so for a minimiser.
proof.chain(
    given_past(distance(k + 1)),
    "=", distance(k) - 2 * eta * inner(grad(x[k]), x[k] - best) + eta**2 * given_past(norm(g[k]) ** 2),
    "<=", distance(k) - 2 * eta * (f(x[k]) - f(best)) + eta**2 * G**2,
)  # fmt: skip

# The tower rule removes the conditioning, and the distances telescope.
error = expectation(f(x[k]) - f(best))
proof.lemma("one-step", 2 * eta * error <= expectation(distance(k)) - expectation(distance(k + 1)) + eta**2 * G**2)
total = summation(error, k, 0, T - 1)
telescoped = expectation(distance(0)) - expectation(distance(T)) + T * eta**2 * G**2
proof.lemma("telescoped", 2 * eta * total <= telescoped)
proof.lemma("total-error", 2 * eta * total <= R**2 + T * eta**2 * G**2)

# By convexity the average of the iterates does at least as well as they do on average.
average = proof.vector(r"\bar{x}")
proof.define(average, 1 / T * summation(x[k], k, 0, T - 1))
proof.chain(
    T * f(average),
    "=", summation(f(average) + inner(grad(average), x[k] - average), k, 0, T - 1),
    "<=", summation(f(x[k]), k, 0, T - 1),
)  # fmt: skip
gap = expectation(f(average) - f(best))
proof.lemma("averaging", T * gap <= total)
proof.lemma("any-step-size", gap <= (R**2 + T * eta**2 * G**2) / (2 * eta * T))

# This step size balances the two terms.
proof.assume(eq(eta, R / (G * sqrt(T))))
proof.lemma("rate", gap <= R * G / sqrt(T))
