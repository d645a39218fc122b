"""How far one filter moves under each of the three perturbations of S = V Λ Vᵀ."""

import gnn_matrix_facts as facts

from proofcheck import I, O, Proof, eq, hadamard, maxabs, minimum, norm, sqrt

proof = Proof("The three filter bounds")

n = proof.dimension("n")
l = proof.index(r"\ell", at_least=1)
a, b = proof.scalar("a", "b")
C, delta = proof.scalar("C", r"\delta", at_least=0)
V, Lam, U, M = proof.matrix("V", r"\Lambda", "U", "M")
H = proof.filter(r"H_\ell")
slopes = proof.divided_differences(H)[l]
proof.orthogonal(V)
proof.diagonal(Lam)
proof.fixed(V, Lam)

S, E, commuting = V * Lam * V.T, U * M * U.T, V * M * V.T
centre, radius = (a + b) / 2 * I, (b - a) / 2  # the spectrum of X lies in [a, b] when ‖X − centre‖ ≤ radius
factor = minimum(1 + delta * sqrt(n), sqrt(n))


def assume_error_of_size(eps):
    proof.orthogonal(U)
    proof.diagonal(M)
    proof.assume(norm(M) <= eps, (norm(U - V) + 1) ** 2 - 1 <= delta)


proof.text(r"A dilation keeps the eigenvectors, and moves each response by at most $C \epsilon / (1 + \epsilon / 2)$.")
with proof.scope():
    eps = proof.scalar(r"\epsilon", at_least=0)
    proof.integral_lipschitz_filter(H, C, on=(a, b))
    proof.assume(norm(Lam - centre) <= radius, norm((1 + eps) * Lam - centre) <= radius)
    G = slopes((1 + eps) * Lam, Lam)
    K = (1 + eps) * Lam * G + G * Lam
    proof.chain(
        (2 + eps) * norm(hadamard(G, Lam)),
        "=", norm(hadamard(K, I)),
        "<=", maxabs(K),
        "<=", 2 * C,
    )  # fmt: skip
    proof.claim(eq(norm(H[l]((1 + eps) * S) - H[l](S)), eps * norm(hadamard(G, Lam))))
    dilation = proof.lemma("dilation-filter", norm(H[l]((1 + eps) * S) - H[l](S)) <= C * eps)

proof.text(r"For an additive error we pass through $V (\Lambda + M) V^\top$, which has the eigenvectors of the graph.")
with proof.scope():
    eps = proof.scalar(r"\epsilon", at_least=0)
    proof.lipschitz_filter(H, C, on=(a, b))
    assume_error_of_size(eps)
    proof.assume(norm(Lam - centre) + eps <= radius)
    proof.chain(
        norm(S + E - centre),
        "<=", norm(S - centre) + norm(E),
        "<=", radius, facts.invariance.where({facts.A: Lam - centre}),
    )  # fmt: skip
    G = slopes(Lam + M, Lam)
    proof.chain(
        norm(H[l](S + commuting) - H[l](S)),
        "=", norm(hadamard(G, M)),
        "<=", maxabs(G) * norm(M),
        "<=", C * eps,
    )  # fmt: skip
    proof.chain(
        norm(H[l](S + E) - H[l](S + commuting)),
        "<=", C * sqrt(n) * norm(E - commuting), facts.loewner.where({facts.X: S + E, facts.Lam: Lam + M}),
        "<=", C * sqrt(n) * delta * eps, facts.split,
    )  # fmt: skip
    proof.claim(norm(H[l](S + E) - H[l](S)) <= C * (1 + delta * sqrt(n)) * eps)
    proof.claim(norm(H[l](S + E) - H[l](S)) <= C * sqrt(n) * eps, by=facts.loewner.where({facts.X: S + E}))
    additive = proof.lemma("additive-filter", norm(H[l](S + E) - H[l](S)) <= C * factor * eps)

proof.text("For a relative error, the derivative is an entrywise product with a matrix whose entries are at most $2C$.")
with proof.scope():
    eps = proof.small(r"\epsilon")
    proof.integral_lipschitz_filter(H, C, on=(a, b))
    assume_error_of_size(eps)
    proof.assume(norm(Lam - centre) <= radius)
    K = Lam * slopes(Lam, Lam) + slopes(Lam, Lam) * Lam
    derivative, rest = hadamard(K, V.T * E * V), V.T * (E - commuting) * V
    change = H[l](S + E * S + S * E) - H[l](S)
    proof.claim(maxabs(K) <= 2 * C)
    proof.claim(norm(hadamard(K, M)) <= 2 * C * eps)
    proof.chain(
        norm(hadamard(K, rest)),
        "<=", maxabs(K) * sqrt(n) * norm(rest), facts.frobenius.where({facts.G: K, facts.A: rest}),
        "=", maxabs(K) * sqrt(n) * norm(E - commuting), facts.invariance.where({facts.A: rest}),
        "<=", 2 * C * sqrt(n) * delta * eps, facts.split,
    )  # fmt: skip
    proof.chain(
        norm(derivative),
        "=", norm(hadamard(K, M) + hadamard(K, rest)),
        "<=", norm(hadamard(K, M)) + norm(hadamard(K, rest)),
        "<=", 2 * C * (1 + delta * sqrt(n)) * eps,
    )  # fmt: skip
    whole = facts.frobenius.where({facts.G: K, facts.A: V.T * E * V})
    proof.claim(norm(derivative) <= 2 * C * sqrt(n) * eps, by=whole)
    proof.claim(norm(derivative) <= 2 * C * factor * eps)
    proof.claim(norm(change - V * derivative * V.T) <= O(eps**2))
    proof.chain(
        norm(change),
        "<=", norm(V * derivative * V.T) + norm(change - V * derivative * V.T),
        "=", norm(derivative) + norm(change - V * derivative * V.T), facts.invariance.where({facts.A: derivative}),
    )  # fmt: skip
    relative = proof.lemma("relative-filter", norm(change) <= 2 * C * factor * eps + O(eps**2))
