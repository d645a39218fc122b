"""A filter bank Σ Sᵏ X Wₖ acts on each eigenvector of S as its matrix response H(t) = Σ tᵏ Wₖ at the eigenvalue."""

import gnn_bank_facts as facts

from proofcheck import I, Proof, eq, norm, summation

proof = Proof("A filter bank on the eigenvectors of two graphs")

n, F = proof.dimension("n"), proof.dimension("F", shared=False)
i, j = proof.index("i", "j", at_least=1, at_most=n)
k = proof.index("k")
K = proof.integer("K")
alpha, beta, gamma = proof.scalar(r"\alpha", r"\beta", r"\gamma", at_least=0)
a, b, s, t = proof.scalar("a", "b", "s", "t")
mu, lam = proof.scalar(r"\mu_i", r"\lambda_j")
S, T, A = proof.matrix("S", "T", "A")
X, W = proof.matrix("X", shape=(n, F)), proof.matrix("W_k", shape=(F, F))
u, v = proof.vector("u_i", "v_j")
x, y = proof.vector("x", "y")
size, middle, radius = facts.size, (a + b) / 2, (b - a) / 2
R = T - S - gamma * (T * A + A * S)


def bank(shift):
    return summation(shift**k * X * W[k], k, 0, K)


def H(t):
    return summation(t**k * W[k], k, 0, K)


def assume_constants(distance):
    """Lipschitz and integral Lipschitz on [a, b]. With γ = 0, the second says nothing."""
    inside = a <= s, s <= b, a <= t, t <= b
    proof.assume(distance <= beta * abs(s - t), forall=(s, t), when=inside)
    proof.assume(gamma * abs(s + t) * distance <= alpha * abs(s - t), forall=(s, t), when=inside)


# Two facts about numbers. The second divides by the gap g, unless it is 0, and D with it.
with proof.scope():
    o, g, m, p, q, D = proof.scalar("o", "g", "m", "p", "q", "D")
    triangle = proof.lemma("triangle", abs(g) * abs(o) <= abs(m) * abs(p) + abs(q), when=eq(g * o, m * p + q))
    proof.assume(*(each >= 0 for each in (o, g, m, p, q, D)), g * o <= m * p + q, beta * g >= D, m * D <= alpha * g)
    proof.claim(g * o * D <= g * (alpha * p + beta * q))
    divided = proof.lemma("divided", o * D <= alpha * p + beta * q)

# The same for the distance h between the responses at two points of the interval.
with proof.scope():
    h = proof.map("h", "scalar, scalar -> scalar")
    c, d, o, p, q = proof.scalar("c", "d", "o", "p", "q")
    assume_constants(h(s, t))
    proof.assume(abs(c - middle) <= radius, abs(d - middle) <= radius)
    proof.claim(h(c, d) <= beta * abs(c - d))
    proof.claim(abs(gamma * (c + d)) * h(c, d) <= alpha * abs(c - d))
    proof.assume(*(each >= 0 for each in (h(c, d), o, p, q)), abs(c - d) * o <= abs(gamma * (c + d)) * p + q)
    sizes = {g: abs(c - d), m: abs(gamma * (c + d)), D: h(c, d)}
    weighted = proof.lemma("weighted", o * h(c, d) <= alpha * p + beta * q, by=divided.where(sizes))

with proof.scope():
    rest, z, d = proof.matrix("R"), *proof.scalar("z", "d")
    proof.assume(eq(norm(y), 1))
    premise = abs(y.T * y) * z <= alpha * abs(y.T * A * y) + beta * abs(y.T * rest * y)
    forms = proof.lemma("quadratic-forms", z <= alpha * norm(A) + beta * norm(rest), when=premise)
    proof.assume(eq(S * y, d * y), norm(S - middle * I) <= radius)
    proof.claim(eq(abs(d - middle), norm((S - middle * I) * y)))
    inside = proof.lemma("eigenvalue", abs(d - middle) <= radius)

with proof.scope():
    Y, r = proof.matrix("Y_k"), proof.scalar("r_k")
    proof.assume(eq(x.T * Y[k], r[k] * x.T))
    sides = x.T * summation(Y[k] * X * W[k], k, 0, K), x.T * X * summation(r[k] * W[k], k, 0, K)
    termwise = proof.lemma("termwise", eq(*sides))

# Eigenvectors of two graphs overlap only where the eigenvalues are close, and there the responses are close too.
with proof.scope():
    h = proof.map("h", "scalar, scalar -> scalar")
    c, d = proof.scalar("c", "d")
    values = {g: c - d, o: x.T * y, m: gamma * (c + d), p: x.T * A * y, q: x.T * R * y}
    sizes = {symbol: abs(value) for symbol, value in values.items()} | {D: h(c, d)}
    proof.symmetric(T)
    proof.assume(eq(T * x, c * x), eq(S * y, d * y))
    proof.claim(eq(values[g] * values[o], values[m] * values[p] + values[q]))
    proof.claim(sizes[g] * sizes[o] <= sizes[m] * sizes[p] + sizes[q], by=triangle.where(values))
    proof.assume(eq(norm(x), 1), eq(norm(y), 1), norm(S - middle * I) <= radius, norm(T - middle * I) <= radius)
    proof.claim(abs(d - middle) <= radius, by=inside)
    proof.claim(abs(c - middle) <= radius, by=inside.where({S: T, y: x, d: c}))
    assume_constants(h(s, t))
    proof.assume(h(c, d) >= 0)
    overlap = sizes[o] * sizes[D] <= alpha * sizes[p] + beta * sizes[q]
    coupling = proof.lemma("coupling", overlap, by=weighted.where({symbol: sizes[symbol] for symbol in (o, p, q)}))


def at_eigenvectors(lemma, vector, value):
    return lemma.where({h(s, t): norm(H(s) - H(t)), x: vector, y: v[j], c: value, d: lam[j]})


# S has the orthonormal eigenvectors vⱼ, with the eigenvalues λⱼ.
proof.symmetric(S)
proof.assume(eq(S * v[j], lam[j] * v[j]))
proof.claim(eq(v[j].T * S, lam[j] * v[j].T))
proof.claim(eq(v[j].T * S**k, lam[j] ** k * v[j].T))
powers = termwise.where({x: v[j], Y[k]: S**k, r[k]: lam[j] ** k})
response = proof.lemma("response", eq(v[j].T * bank(S), v[j].T * X * H(lam[j])), by=powers)
proof.assume(eq(facts.total(v[j] * v[j].T), I))
with proof.scope():
    proof.assume(norm(H(lam[j])) <= alpha)
    rows = facts.scaled.where({facts.Z: bank(S), facts.Q[j]: H(lam[j])})
    gain = proof.lemma("gain", size(bank(S)) <= alpha * size(X), by=rows)

# T differs from S by γ(TA + AS) + R.
proof.symmetric(T)
proof.assume(eq(norm(v[j]), 1), norm(S - middle * I) <= radius, norm(T - middle * I) <= radius)
assume_constants(norm(H(s) - H(t)))
change = size(bank(T) - bank(S))

with proof.scope():
    proof.assume(eq(T * u[i], mu[i] * u[i]), eq(facts.total(u[j] * u[j].T), I), eq(norm(u[i]), 1))
    proof.claim(eq(u[i].T * bank(T), u[i].T * X * H(mu[i])), by=response.where({S: T, v[j]: u[j], lam[j]: mu[j]}))
    overlap, weight = abs(u[i].T * v[j]), alpha * abs(u[i].T * A * v[j]) + beta * abs(u[i].T * R * v[j])
    proof.claim(overlap * norm(H(mu[i]) - H(lam[j])) <= weight, by=at_eigenvectors(coupling, u[i], mu[i]))
    signals = {facts.Z: bank(S), facts.Zt: bank(T), facts.P[i]: H(mu[i]), facts.Q[j]: H(lam[j]), facts.R: R}
    bound = alpha * size(A) + beta * size(R)
    moved = proof.lemma("any-bases", change <= bound * size(X), by=facts.moved.where(signals))

# With the same eigenvectors, spectral norms take the place of Frobenius norms.
proof.assume(eq(T * v[j], mu[j] * v[j]))
bound = alpha * norm(A) + beta * norm(R)
proof.claim(eq(v[j].T * bank(T), v[j].T * X * H(mu[j])), by=response.where({S: T, lam[j]: mu[j]}))
distance = norm(H(mu[j]) - H(lam[j]))
weight = alpha * abs(v[j].T * A * v[j]) + beta * abs(v[j].T * R * v[j])
proof.claim(abs(v[j].T * v[j]) * distance <= weight, by=at_eigenvectors(coupling, v[j], mu[j]))
proof.claim(distance <= bound, by=forms.where({z: distance, y: v[j], rest: R}))
signals = {facts.Z: bank(T) - bank(S), facts.Q[j]: H(mu[j]) - H(lam[j]), facts.alpha: bound}
aligned = proof.lemma("one-basis", change <= bound * size(X), by=facts.scaled.where(signals))
