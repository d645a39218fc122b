"""The layer inductions modulo a permutation P of the nodes, the same in every layer."""

import gnn_first_order as perturbed
import layer_inheritance as layers

from proofcheck import O, Proof, eq, norm

proof = Proof("A graph network does not depend on the labels of the nodes")

l = proof.index(r"\ell", at_least=1)
k = proof.index("k")
L = proof.integer("L", at_least=1)
c_h = proof.scalar("c_h", at_least=0)
S, St, T, P = proof.matrix("S", r"\tilde{S}", "T", "P")
x, xt = proof.vector(r"x_\ell", r"\tilde{x}_\ell")
H = proof.filter(r"H_\ell")
sigma = proof.map(r"\sigma", "vector -> vector")

proof.permutation(P)
proof.define(xt[l], sigma(H[l](St) * xt[l - 1]))
proof.pointwise(sigma)

# Filters and a pointwise σ commute with P, so the relabelled signals are those of a network on T = Pᵀ S̃ P.
proof.claim(eq(H[l](P.T * St * P), P.T * H[l](St) * P))
proof.claim(eq(P.T * xt[l], sigma(H[l](P.T * St * P) * P.T * xt[l - 1])))
proof.assume(eq(T, P.T * St * P))
proof.claim(eq(P.T * xt[l], sigma(H[l](T) * P.T * xt[l - 1])))

proof.define(x[l], sigma(H[l](S) * x[l - 1]))
proof.assume(eq(x[0], P.T * xt[0]), norm(xt[0]) <= 1)
proof.lipschitz(sigma, 1)
proof.assume(eq(sigma(0), 0))
proof.assume(norm(H[l](S)) <= 1)
change = norm(P.T * xt[L] - x[L])

with proof.scope():
    eps = proof.scalar(r"\epsilon", above=0)
    proof.assume(norm(H[l](T)) <= 1, norm(H[l](T) - H[l](S)) <= c_h * eps)
    induction = layers.inheritance.where({layers.xt[k]: P.T * xt[k], layers.St: T})
    exactly = proof.lemma("relabelled", change <= L * c_h * eps, by=induction)

with proof.scope():
    eps = proof.small(r"\epsilon")
    proof.assume(norm(H[l](T) - H[l](S)) <= c_h * eps + O(eps**2))
    signals = {perturbed.y[k]: x[k], perturbed.yt[k]: P.T * xt[k]}
    filters = {perturbed.A[k]: H[k](S), perturbed.At[k]: H[k](T), perturbed.B: 1}
    induction = perturbed.inheritance.where(signals | filters)
    to_first_order = proof.lemma("relabelled-first-order", change <= L * c_h * eps + O(eps**2), by=induction)
