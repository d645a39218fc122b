"""The Lipschitz constant of a network is at most the product of the norms of its weights."""

from proofcheck import Proof, norm, product

proof = Proof("The Lipschitz constant of a network")

l, j = proof.index(r"\ell", "j", at_least=1)
L = proof.integer("L", at_least=1)
W = proof.matrix(r"W_\ell")
b, x, y = proof.vector(r"b_\ell", r"x_\ell", r"y_\ell")
sigma = proof.map(r"\sigma", "vector -> vector")

proof.define(x[l], sigma(W[l] * x[l - 1] + b[l]))
proof.define(y[l], sigma(W[l] * y[l - 1] + b[l]))
proof.lipschitz(sigma, 1)

proof.chain(
    norm(x[l] - y[l]),
    "=", norm(sigma(W[l] * x[l - 1] + b[l]) - sigma(W[l] * y[l - 1] + b[l])),
    "<=", norm(W[l] * (x[l - 1] - y[l - 1])),
    "<=", norm(W[l]) * norm(x[l - 1] - y[l - 1]),
)  # fmt: skip

proof.lemma(
    "network-lipschitz",
    norm(x[L] - y[L]) <= norm(x[0] - y[0]) * product(norm(W[j]), j, 1, L),
    title="Lipschitz constant",
)
