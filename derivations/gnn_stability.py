"""A graph network is stable to dilations, additive errors and relative errors of its graph, modulo permutations."""

import gnn_filter_bounds as filters
import gnn_relabelling as network

from proofcheck import I, O, Proof, eq, minimum, norm, sqrt

proof = Proof("The stability of graph neural networks")

n = proof.dimension("n")
l = proof.index(r"\ell", at_least=1)
L = proof.integer("L", at_least=1)
a, b = proof.scalar("a", "b")
C, delta = proof.scalar("C", r"\delta", at_least=0)
V, Lam, U, M, St, P = proof.matrix("V", r"\Lambda", "U", "M", r"\tilde{S}", "P")
x, xt = proof.vector(r"x_\ell", r"\tilde{x}_\ell")
H = proof.filter(r"H_\ell")
sigma = proof.map(r"\sigma", "vector -> vector")

# The graph S and the error E are symmetric, and are given by their eigenvectors and eigenvalues.
S, E = V * Lam * V.T, U * M * U.T
proof.orthogonal(V)
proof.diagonal(Lam)
proof.fixed(V, Lam)

# The network on S̃, and the one on S, whose input is relabelled by P.
proof.permutation(P)
proof.define(xt[l], sigma(H[l](St) * xt[l - 1]))
proof.define(x[l], sigma(H[l](S) * x[l - 1]))
proof.assume(eq(x[0], P.T * xt[0]), norm(xt[0]) <= 1)
proof.pointwise(sigma)
proof.lipschitz(sigma, 1)
proof.assume(eq(sigma(0), 0))
proof.assume(norm(H[l](S)) <= 1)

change = norm(P.T * xt[L] - x[L])
centre, radius = (a + b) / 2 * I, (b - a) / 2  # the spectrum of X lies in [a, b] when ‖X − centre‖ ≤ radius
published = 1 + delta * sqrt(n)
sharp = minimum(published, sqrt(n))


def assume_error_of_size(eps):
    proof.orthogonal(U)
    proof.diagonal(M)
    proof.assume(norm(M) <= eps, (norm(U - V) + 1) ** 2 - 1 <= delta)


def dilation(eps):
    T = (1 + eps) * S
    proof.assume(eq(T, P.T * St * P))
    proof.integral_lipschitz_filter(H, C, on=(a, b))
    proof.assume(norm(Lam - centre) <= radius, norm((1 + eps) * Lam - centre) <= radius)
    return T


def additive_error(eps):
    T = S + E
    proof.assume(eq(T, P.T * St * P))
    assume_error_of_size(eps)
    proof.lipschitz_filter(H, C, on=(a, b))
    proof.assume(norm(Lam - centre) + eps <= radius)
    return T


def relative_error(eps):
    T = S + E * S + S * E
    proof.assume(eq(T, P.T * St * P))
    assume_error_of_size(eps)
    proof.integral_lipschitz_filter(H, C, on=(a, b))
    proof.assume(norm(Lam - centre) <= radius)
    return T


def through(filter_bound, induction, T, c_h):
    return [filter_bound, induction.where({network.S: S, network.T: T, network.c_h: c_h})]


proof.text(
    r"Here $S = V \Lambda V^\top$ is the graph, $\tilde{S}$ the perturbed graph, and $U M U^\top$ the error. "
    "With a gain of at most 1 on both graphs, dilations and additive errors have bounds with no remainder."
)
with proof.scope():
    eps = proof.scalar(r"\epsilon", above=0)
    with proof.scope():
        T = dilation(eps)
        proof.assume(norm(H[l](T)) <= 1)
        proof.lemma("dilation-exact", change <= L * C * eps, by=through(filters.dilation, network.exactly, T, C))
    with proof.scope():
        T = additive_error(eps)
        proof.assume(norm(H[l](T)) <= 1)
        lemmas = through(filters.additive, network.exactly, T, C * sharp)
        proof.lemma("additive-exact", change <= L * C * sharp * eps, by=lemmas)

proof.text("To first order, it is enough to bound the gain on $S$ alone.")
eps = proof.small(r"\epsilon")

with proof.scope():
    lemmas = through(filters.dilation, network.to_first_order, dilation(eps), C)
    proof.lemma("dilation", change <= L * C * eps + O(eps**2), by=lemmas)

with proof.scope():
    lemmas = through(filters.additive, network.to_first_order, additive_error(eps), C * sharp)
    proof.lemma("additive-sharp", change <= L * C * sharp * eps + O(eps**2), by=lemmas)
    proof.lemma("additive", change <= L * C * published * eps + O(eps**2))

with proof.scope():
    lemmas = through(filters.relative, network.to_first_order, relative_error(eps), 2 * C * sharp)
    proof.lemma("relative-sharp", change <= 2 * L * C * sharp * eps + O(eps**2), by=lemmas)
    proof.lemma("relative", change <= 2 * L * C * published * eps + O(eps**2))
