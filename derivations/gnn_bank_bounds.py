"""How large one filter bank Σ Sᵏ X Wₖ is, and how far it moves under each perturbation of the graph."""

import gnn_bank_spectra as spectra

from proofcheck import I, Proof, eigval, eigvec, entry, eq, hadamard, norm, sqrt, summation

proof = Proof("The bounds for one filter bank")

n, F = proof.dimension("n"), proof.dimension("F", shared=False)
i, j = proof.index("i", "j", at_least=1, at_most=n)
k = proof.index("k")
K = proof.integer("K")
alpha, beta, gamma, B, C = proof.scalar(r"\alpha", r"\beta", r"\gamma", "B", "C", at_least=0)
eps, delta, rho = proof.scalar(r"\epsilon", r"\delta", r"\rho", at_least=0)
a, b, s, t = proof.scalar("a", "b", "s", "t")
S, T, A, V, Lam, U, M = proof.matrix("S", "T", "A", "V", r"\Lambda", "U", "M")
X, W = proof.matrix("X", shape=(n, F)), proof.matrix("W_k", shape=(F, F))
e = proof.basis("e_j")
size, centre, radius = spectra.size, (a + b) / 2 * I, (b - a) / 2
R = T - S - gamma * (T * A + A * S)


def bank(shift):
    return summation(shift**k * X * W[k], k, 0, K)


def H(t):
    return summation(t**k * W[k], k, 0, K)


def assume_lipschitz(constant):
    proof.assume(norm(H(s) - H(t)) <= constant * abs(s - t), forall=(s, t), when=(a <= s, s <= b, a <= t, t <= b))


def assume_integral_lipschitz(weight, constant):
    bound = weight * norm(H(s) - H(t)) <= constant * abs(s - t)
    proof.assume(bound, forall=(s, t), when=(a <= s, s <= b, a <= t, t <= b))


def pairs(vectors, numbers, basis, values):
    return {vectors[j]: basis * e[j], numbers[j]: entry(values, j, j)}


def eigenbasis(shift, basis, values):
    """The columns of the basis are orthonormal eigenvectors."""
    v = basis * e[j]
    return eq(summation(v * v.T, j, 1, n), I), eq(norm(v), 1), eq(shift * v, entry(values, j, j) * v)


change = size(bank(T) - bank(S))
first = pairs(spectra.v, spectra.lam, V, Lam)
with proof.scope():
    proof.orthogonal(V)
    proof.diagonal(Lam)
    proof.assume(eq(S, V * Lam * V.T))
    complete, unit, eigenpair = map(proof.lemma, ("complete", "unit", "eigenpair"), eigenbasis(S, V, Lam))
    with proof.scope():
        proof.assume(norm(H(entry(Lam, j, j))) <= B)
        gain = proof.lemma("bank-gain", size(bank(S)) <= B * size(X), by=spectra.gain.where(first | {alpha: B}))
    proof.diagonal(M)
    proof.assume(eq(T, V * M * V.T))
    proof.claim(eigenbasis(T, V, M)[2], by=eigenpair.where({S: T, Lam: M}))
    proof.assume(norm(S - centre) <= radius, norm(T - centre) <= radius)
    assume_lipschitz(beta)
    assume_integral_lipschitz(gamma * abs(s + t), alpha)
    one_basis = spectra.aligned.where(first | {spectra.mu[j]: entry(M, j, j)})
    aligned = proof.lemma("commuting-graphs", change <= (alpha * norm(A) + beta * norm(R)) * size(X), by=one_basis)

with proof.scope():
    proof.symmetric(S, T)
    for shift in (S, T):
        for claim, lemma in zip(
            eigenbasis(shift, eigvec(shift), eigval(shift)), (complete, unit, eigenpair), strict=True
        ):
            proof.claim(claim, by=lemma.where({S: shift, V: eigvec(shift), Lam: eigval(shift)}))
    proof.assume(norm(S - centre) <= radius, norm(T - centre) <= radius)
    assume_lipschitz(beta)
    assume_integral_lipschitz(gamma * abs(s + t), alpha)
    both = pairs(spectra.v, spectra.lam, eigvec(S), eigval(S)) | pairs(spectra.u, spectra.mu, eigvec(T), eigval(T))
    bound = alpha * size(A) + beta * size(R)
    moved = proof.lemma("any-graphs", change <= bound * size(X), by=spectra.moved.where(both))

# Any change of the graph.
plain, integral = {alpha: 0, gamma: 0, beta: C}, {alpha: 2 * C, gamma: 1}
with proof.scope():
    proof.symmetric(S, T)
    proof.assume(norm(S - centre) <= radius, norm(T - centre) <= radius)
    assume_lipschitz(C)
    finite = proof.lemma("finite-filter", change <= C * size(T - S) * size(X), by=moved.where(plain))

# Pass from S to T through a graph P that has the eigenvectors of S. Only the second step costs √n.
with proof.scope():
    P, G, D = proof.matrix("P", "G", "D")
    p, q, r, w = proof.scalar("p", "q", "r", "w")
    second = T - P - gamma * (T * G + G * P)
    first_step, second_step = alpha * p + beta * q, (alpha * r + beta * w) * sqrt(n)
    with proof.scope():
        Y, Z, Zt = proof.matrix("Y", "Z", r"\tilde{Z}", shape=(n, F))
        Q, Qt = proof.matrix("Q", r"\tilde{Q}")
        triangle = proof.lemma("passing", size(Zt - Z) <= p + size(Y - Z), when=size(Zt - Y) <= p)
        proof.assume(norm(A) <= p, norm(Q) <= q, norm(G) <= r, norm(Qt) <= w)
        proof.claim(alpha * size(G) + beta * size(Qt) <= second_step)
        proof.assume(size(Y - Z) <= (alpha * norm(A) + beta * norm(Q)) * size(X))
        proof.assume(size(Zt - Y) <= (alpha * size(G) + beta * size(Qt)) * size(X))
        added = proof.lemma("two-steps", size(Zt - Z) <= (first_step + second_step) * size(X))
    assume_lipschitz(beta)
    assume_integral_lipschitz(gamma * abs(s + t), alpha)
    proof.symmetric(T, P)
    proof.assume(*(norm(each - centre) <= radius for each in (S, P, T)))
    bound = alpha * size(G) + beta * size(second)
    proof.claim(size(bank(T) - bank(P)) <= bound * size(X), by=moved.where({S: P, A: G}))
    proof.orthogonal(V)
    proof.diagonal(Lam, D)
    proof.assume(eq(S, V * Lam * V.T), eq(P, V * D * V.T))
    rest = P - S - gamma * (P * A + A * S)
    proof.claim(
        size(bank(P) - bank(S)) <= (alpha * norm(A) + beta * norm(rest)) * size(X), by=aligned.where({T: P, M: D})
    )
    proof.assume(norm(A) <= p, norm(rest) <= q, norm(G) <= r, norm(second) <= w)
    signals = {Z: bank(S), Y: bank(P), Zt: bank(T), Q: rest, Qt: second}
    through = proof.lemma("through", change <= (first_step + second_step) * size(X), by=added.where(signals))

# What a relative error leaves over is of second order.
with proof.scope():
    E, Et = proof.matrix("E", r"\tilde{E}")
    proof.assume(norm(S) <= rho, norm(E) <= eps, norm(Et) <= eps)
    step = E * S + S * E
    proof.claim(norm(step) <= 2 * rho * eps)
    within = proof.lemma("within", norm(S + step - centre) <= radius, when=norm(S - centre) + 2 * rho * eps <= radius)
    first_rest = proof.lemma("first-rest", norm(step * E) <= 2 * rho * eps**2)
    proof.claim(norm(step * (E - Et)) <= 4 * rho * eps**2)
    proof.claim(norm((E - Et) * (Et * S + S * Et)) <= 4 * rho * eps**2)
    second_rest = proof.lemma("second-rest", norm(step * (E - Et) + (E - Et) * (Et * S + S * Et)) <= 8 * rho * eps**2)

# The graph, and an error U M Uᵀ, which is V M Vᵀ plus a rest that is small when the two bases are close.
graph, error, commuting = V * Lam * V.T, U * M * U.T, V * M * V.T
steps = {each: each * graph + graph * each for each in (error, commuting)}
with proof.scope():
    proof.diagonal(Lam, M)
    values, whole = Lam + 2 * M * Lam, graph + steps[error]
    claims = {"relative-spectrum": eq(hadamard(I, values), values), "relative-graph": eq(whole.T, whole)}
    shapes = [(proof.lemma(name, claim), claim) for name, claim in claims.items()]

proof.orthogonal(V)
invariance = proof.lemma("unitary-invariance", eq(norm(V * A * V.T), norm(A)))
proof.diagonal(Lam)
proof.assume(norm(Lam) <= rho)
proof.claim(norm(graph) <= rho, by=invariance.where({A: Lam}))
published = 1 + delta * sqrt(n)


def moves(shift):
    return size(bank(shift) - bank(graph))


with proof.scope():
    assume_lipschitz(beta)
    assume_integral_lipschitz(abs(s + t), 2 * C)
    proof.assume(norm(graph - centre) + 2 * rho * eps <= radius)
    dilated = (1 + eps) * graph
    proof.claim(norm(dilated - centre) <= radius)
    path = {S: graph, P: dilated, D: (1 + eps) * Lam, T: dilated, A: eps / 2 * I, G: 0}
    path |= {p: eps / 2, q: rho * eps**2 / 2, r: 0, w: 0}
    bound = C * eps + beta * rho * eps**2 / 2
    dilation = proof.lemma("dilation-bank", moves(dilated) <= bound * size(X), by=through.where(path | integral))

proof.orthogonal(U)
proof.diagonal(M)
proof.assume(norm(M) <= eps, (norm(U - V) + 1) ** 2 - 1 <= delta)
proof.chain(
    norm(error - commuting),
    "=", norm((U - V) * M * U.T + V * M * (U - V).T),
    "<=", 2 * norm(U - V) * norm(M),
)  # fmt: skip
split = proof.lemma("split", norm(error - commuting) <= delta * eps)
proof.claim(norm(error) <= eps, by=invariance.where({V: U, A: M}))
proof.claim(norm(commuting) <= eps, by=invariance.where({A: M}))

with proof.scope():
    assume_lipschitz(C)
    proof.assume(norm(graph - centre) + eps <= radius)
    for each in (error, commuting):
        proof.claim(norm(graph + each - centre) <= radius)
    path = {S: graph, P: graph + commuting, D: Lam + M, T: graph + error}
    path |= {A: 0, G: 0, p: 0, q: eps, r: 0, w: delta * eps}
    additive = proof.lemma(
        "additive-bank", moves(graph + error) <= C * published * eps * size(X), by=through.where(path | plain)
    )

with proof.scope():
    assume_lipschitz(beta)
    assume_integral_lipschitz(abs(s + t), 2 * C)
    proof.assume(norm(graph - centre) + 2 * rho * eps <= radius)
    for each, step in steps.items():
        proof.claim(norm(graph + step - centre) <= radius, by=within.where({S: graph, E: each}))
    rest = error - commuting
    proof.claim(norm(steps[commuting] * commuting) <= 2 * rho * eps**2, by=first_rest.where({S: graph, E: commuting}))
    errors = {S: graph, E: error, Et: commuting}
    proof.claim(norm(steps[error] * rest + rest * steps[commuting]) <= 8 * rho * eps**2, by=second_rest.where(errors))
    proof.claim(norm(rest) <= delta * eps, by=split)
    proof.claim(norm(commuting) <= eps, by=invariance.where({A: M}))
    for lemma, claim in shapes:
        proof.claim(claim, by=lemma)
    path = {S: graph, P: graph + steps[commuting], D: values, T: graph + steps[error]}
    path |= {A: commuting, G: rest, p: eps, q: 2 * rho * eps**2, r: delta * eps, w: 8 * rho * eps**2}
    bound = 2 * C * published * eps + beta * rho * (2 + 8 * sqrt(n)) * eps**2
    relative = proof.lemma(
        "relative-bank", moves(graph + steps[error]) <= bound * size(X), by=through.where(path | integral)
    )
