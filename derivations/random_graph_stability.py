"""If each layer of a graph network sees a random graph, the output moves by at most L·c·ε·‖x‖ in the mean square."""

from proofcheck import Proof, eq, expectation, norm, probability, summation

proof = Proof("A graph network is stable to random perturbations of its graph")

l = proof.index(r"\ell", at_least=1)
k = proof.index("k")
L = proof.integer("L", at_least=1)
c, eps = proof.scalar("c", r"\epsilon", at_least=0)
S = proof.matrix("S")
x = proof.vector(r"x_\ell")
Sh = proof.matrix(r"\hat{S}_\ell", random=True)
xh = proof.vector(r"\hat{x}_\ell", random=True)
H = proof.map(r"H_\ell", "matrix -> matrix")
sigma = proof.map(r"\sigma", "vector -> vector")

# The layers' graphs may depend on each other in any way, so they may also all be the same one.
proof.define(x[l], sigma(H[l](S) * x[l - 1]))
proof.define(xh[l], sigma(H[l](Sh[l]) * xh[l - 1]))
perturbation = norm(Sh[l] - S)

proof.assume(eq(xh[0], x[0]), eq(sigma(0), 0))
proof.lipschitz(sigma, 1)
proof.assume(norm(H[l](S)) <= 1, norm(H[l](Sh[l])) <= 1)
proof.assume(norm(H[l](Sh[l]) - H[l](S)) <= c * perturbation)

# At each outcome, a layer adds at most its own filter's error to the drift.
proof.lemma("bounded-signal", norm(x[k]) <= norm(x[0]))
drift = xh[l - 1] - x[l - 1]
error = H[l](Sh[l]) - H[l](S)
proof.chain(
    norm(xh[l] - x[l]),
    "<=", norm(H[l](Sh[l]) * drift + error * x[l - 1]),
    "<=", norm(drift) + c * perturbation * norm(x[0]),
)  # fmt: skip
change, total = norm(xh[L] - x[L]), summation(perturbation, l, 1, L)
proof.lemma("each-outcome", change <= c * norm(x[0]) * total)

with proof.scope():
    proof.assume(expectation(perturbation) <= eps)
    proof.lemma("mean", expectation(change) <= L * c * eps * norm(x[0]))

proof.assume(expectation(perturbation**2) <= eps**2)
proof.chain(
    expectation(total**2),
    "<=", L * summation(expectation(perturbation**2), l, 1, L),
    "<=", L**2 * eps**2,
)  # fmt: skip
proof.claim(expectation(change**2) <= (c * norm(x[0])) ** 2 * expectation(total**2))
proof.lemma("mean-square", expectation(change**2) <= (L * c * eps * norm(x[0])) ** 2)

t = proof.scalar("t", above=0)
proof.lemma("tail", probability(change >= t) <= (L * c * eps * norm(x[0]) / t) ** 2)
