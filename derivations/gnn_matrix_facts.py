"""What the filter bounds need from linear algebra: the split of E, and the Frobenius step."""

from proofcheck import I, Proof, eigval, eigvec, eq, hadamard, maxabs, norm, sqrt

proof = Proof("Perturbations in an eigenbasis")

n = proof.dimension("n")
eps, delta = proof.scalar(r"\epsilon", r"\delta", at_least=0)
U, V, M, A, G = proof.matrix("U", "V", "M", "A", "G")
proof.orthogonal(U, V)

invariance = proof.lemma("invariance", eq(norm(V * A * V.T), norm(A)))
turned = proof.lemma("change-of-bases", eq(norm(U.T * A * V), norm(A)))

# Entrywise products are controlled in the Frobenius norm only, and the way back costs √n.
proof.chain(
    norm(hadamard(G, A)),
    "<=", norm(hadamard(G, A), "F"),
    "<=", maxabs(G) * norm(A, "F"),
    "<=", maxabs(G) * sqrt(n) * norm(A),
)  # fmt: skip
frobenius = proof.lemma("frobenius-step", norm(hadamard(G, A)) <= maxabs(G) * sqrt(n) * norm(A), title="Frobenius step")

# E = U M Uᵀ is V M Vᵀ, which commutes with S, plus a rest that is small when the two bases are close.
with proof.scope():
    proof.assume(norm(M) <= eps, (norm(U - V) + 1) ** 2 - 1 <= delta)
    proof.chain(
        norm(U * M * U.T - V * M * V.T),
        "=", norm((U - V) * M * U.T + V * M * (U - V).T),
        "<=", 2 * norm(U - V) * norm(M),
    )  # fmt: skip
    split = proof.lemma("split", norm(U * M * U.T - V * M * V.T) <= delta * eps)

# By Löwner's identity, a Lipschitz filter is Lipschitz on symmetric matrices, at the price of √n.
with proof.scope():
    l = proof.index(r"\ell", at_least=1)
    a, b, C = proof.scalar("a", "b", "C")
    W, D, Lam = proof.matrix("W", "D", r"\Lambda")
    H = proof.filter(r"H_\ell")
    proof.lipschitz_filter(H, C, on=(a, b))
    proof.diagonal(Lam)
    centre, radius = (a + b) / 2 * I, (b - a) / 2
    proof.assume(norm(Lam - centre) <= radius)
    Y = V * Lam * V.T

    with proof.scope():
        proof.orthogonal(W)
        proof.diagonal(D)
        proof.assume(norm(D - centre) <= radius)
        slopes, gap = proof.divided_differences(H)[l](D, Lam), W * D * W.T - Y
        entrywise = frobenius.where({G: slopes, A: W.T * gap * V})
        proof.chain(
            norm(H[l](W * D * W.T) - H[l](Y)),
            "=", norm(W * hadamard(slopes, W.T * gap * V) * V.T),
            "=", norm(hadamard(slopes, W.T * gap * V)),
            "<=", maxabs(slopes) * sqrt(n) * norm(W.T * gap * V), entrywise,
            "=", maxabs(slopes) * sqrt(n) * norm(gap), turned.where({U: W, A: gap}),
            "<=", C * sqrt(n) * norm(gap),
        )  # fmt: skip
        in_bases = proof.lemma(
            "loewner-in-bases",
            norm(H[l](W * D * W.T) - H[l](Y)) <= C * sqrt(n) * norm(gap),
            title="Löwner's bound in two bases",
        )

    X = proof.matrix("X")
    proof.symmetric(X)
    proof.assume(norm(X - centre) <= radius)
    proof.claim(
        eq(norm(eigval(X) - centre), norm(X - centre)), by=invariance.where({V: eigvec(X), A: eigval(X) - centre})
    )
    loewner = proof.lemma(
        "loewner-bound",
        norm(H[l](X) - H[l](Y)) <= C * sqrt(n) * norm(X - Y),
        by=in_bases.where({W: eigvec(X), D: eigval(X)}),
        title="Löwner's bound",
    )
