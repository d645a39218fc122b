"""What the inductions over layers need, apart from the graph: activations, and recurrences between numbers."""

import gnn_bank_bounds as banks

from proofcheck import O, Proof, eq, norm, summation

proof = Proof("Layers with many features")

n, F = proof.dimension("n"), proof.dimension("F", shared=False)
f, g = proof.index("f", "g", at_least=1, at_most=F)
l = proof.index(r"\ell", at_least=1)
k = proof.index("k")
L = proof.integer("L", at_least=1)
kappa = proof.scalar(r"\kappa", at_least=0)
c = proof.basis("c_f", size=F)
size = banks.size

# An activation acts on each feature, which is a column. It keeps its Lipschitz constant in the Frobenius norm.
with proof.scope():
    p, q = proof.scalar("p_f", "q_f")
    a, b = proof.scalar("a", "b", at_least=0)
    proof.assume(eq(summation(p[f] ** 2, f, 1, F), a**2), eq(summation(q[f] ** 2, f, 1, F), b**2))
    proof.assume(p[f] >= 0, p[f] <= kappa * q[f])
    proof.claim(p[f] ** 2 <= kappa**2 * q[f] ** 2)
    proof.claim(summation(p[f] ** 2, f, 1, F) <= kappa**2 * summation(q[f] ** 2, f, 1, F))
    lengths = proof.lemma("lengths", a <= kappa * b)

with proof.scope():
    w, top = proof.scalar("w_f", "m")
    proof.assume(w[f] <= top)
    all_features = proof.lemma("all-features", summation(w[f], f, 1, F) <= F * top)

with proof.scope():
    X, Xt, Z, Zt = proof.matrix("X", r"\tilde{X}", "Z", r"\tilde{Z}", shape=(n, F))
    x, xt, z, zt = proof.vector("x_f", r"\tilde{x}_f", "z_f", r"\tilde{z}_f")
    m = proof.scalar("m")
    sigma = proof.map(r"\sigma", "vector -> vector")
    columns = proof.lemma("columns", eq(summation(norm(X * c[f]) ** 2, f, 1, F), size(X) ** 2))
    proof.lipschitz(sigma, kappa)
    with proof.scope():
        proof.assume(eq(x[f], sigma(z[f])), eq(xt[f], sigma(zt[f])))
        proof.claim(norm(xt[f] - x[f]) <= kappa * norm(zt[f] - z[f]))
        a, b = proof.scalar("a", "b", at_least=0)
        sums = (summation(norm(each) ** 2, f, 1, F) for each in (xt[f] - x[f], zt[f] - z[f]))
        proof.assume(*map(eq, sums, (a**2, b**2)))
        proof.assume(b <= m)
        features = proof.lemma(
            "features", a <= kappa * m, by=lengths.where({p[f]: norm(xt[f] - x[f]), q[f]: norm(zt[f] - z[f])})
        )
    for each in (Xt - X, Zt - Z):
        proof.claim(eq(summation(norm(each * c[f]) ** 2, f, 1, F), size(each) ** 2), by=columns.where({X: each}))
    with proof.scope():
        proof.define(X, summation(x[g] * c[g].T, g, 1, F))
        stacked = proof.lemma("stacked", eq(X * c[f], x[f]))

    def assume_activated(output, filtered):
        proof.define(output, summation(sigma(filtered * c[g]) * c[g].T, g, 1, F))
        column = stacked.where({X: output, x[f]: sigma(filtered * c[f])})
        proof.claim(eq(output * c[f], sigma(filtered * c[f])), by=column)

    assume_activated(X, Z)
    assume_activated(Xt, Zt)
    proof.assume(size(Zt - Z) <= m)
    values = {x[f]: X * c[f], xt[f]: Xt * c[f], z[f]: Z * c[f], zt[f]: Zt * c[f], a: size(Xt - X), b: size(Zt - Z)}
    activation = proof.lemma("activation", size(Xt - X) <= kappa * m, by=features.where(values))
    proof.assume(eq(sigma(0), 0), size(Zt) <= m)
    of_zero = activation.where({X: 0, Z: 0})
    activated = proof.lemma("activated", size(Xt) <= kappa * m, by=of_zero)

# From Z to Z̃ through Y: first the input changes from X to X̃, and then the graph.
with proof.scope():
    X, Xt, Y, Z, Zt = proof.matrix("X", r"\tilde{X}", "Y", "Z", r"\tilde{Z}", shape=(n, F))
    rate, gain = proof.scalar(r"\theta", "B")
    proof.assume(rate >= 0, size(Y - Z) <= gain * size(Xt - X), size(Zt - Y) <= rate * size(Xt))
    bound = gain * size(Xt - X) + rate * (size(X) + size(Xt - X))
    one_layer = proof.lemma("one-layer", size(Zt - Z) <= bound, by=banks.triangle.where({banks.p: rate * size(Xt)}))

# One feature of a layer is the activated sum of F scalar filters, each of which moves by η.
with proof.scope():
    A, At = proof.matrix("A_g", r"\tilde{A}_g")
    u, ut, y, yt = proof.vector("u_g", r"\tilde{u}_g", "y", r"\tilde{y}")
    theta = proof.scalar(r"\theta")
    sigma = proof.map(r"\sigma", "vector -> vector")
    with proof.scope():
        z0, z1 = proof.vector("z", r"\tilde{z}")
        m = proof.scalar("m")
        proof.lipschitz(sigma, 1)
        proof.assume(eq(y, sigma(z0)), eq(yt, sigma(z1)), norm(z1 - z0) <= m)
        column = proof.lemma("column", norm(yt - y) <= m)
    inputs, drifts = (summation(norm(each), g, 1, F) for each in (u[g], ut[g] - u[g]))
    before, after = (summation(each, g, 1, F) for each in (A[g] * u[g], At[g] * ut[g]))
    proof.assume(norm(A[g]) <= 1, norm(At[g] - A[g]) <= theta)
    proof.claim(norm(before) <= inputs)
    change, error = ut[g] - u[g], At[g] - A[g]
    term = norm(change) + theta * (norm(u[g]) + norm(change))
    proof.claim(norm(A[g] * change + error * u[g] + error * change) <= term)
    proof.claim(norm(after - before) <= drifts + theta * (inputs + drifts))
    proof.lipschitz(sigma, 1)
    proof.assume(eq(y, sigma(before)), eq(yt, sigma(after)))
    bound = drifts + theta * (inputs + drifts)
    feature_drift = proof.lemma(
        "feature-drift", norm(yt - y) <= bound, by=column.where({z0: before, z1: after, m: bound})
    )
    proof.assume(eq(sigma(0), 0))
    feature_size = proof.lemma("feature-size", norm(y) <= inputs)

# A drift d stays below each sequence D that grows at least as fast.
d = proof.scalar("d_k")
with proof.scope():
    D, gamma, e, E = proof.scalar("D_k", r"\gamma_\ell", r"e_\ell", r"E_\ell")
    proof.assume(gamma[l] >= 0, d[0] <= D[0], d[l] <= gamma[l] * d[l - 1] + e[l])
    proof.assume(e[l] <= E[l], eq(D[l], gamma[l] * D[l - 1] + E[l]))
    comparison = proof.lemma("comparison", d[L] <= D[L])

# A signal of size s has drifted by d. Each layer has the gain B, its filters move by η, and N features add up.
B, N = proof.scalar("B", "N", at_least=0)
with proof.scope():
    s, eta = proof.scalar("s_k"), proof.scalar(r"\eta", at_least=0)

    def passed_on(layer):
        return B * d[layer - 1] + eta * (s[layer - 1] + d[layer - 1])

    proof.assume(s[0] <= 1, s[l] <= N * B * s[l - 1])
    proof.claim(s[k] <= N**k * B**k)
    proof.assume(d[0] <= 0, d[l] <= N * passed_on(l))
    proof.claim(d[l] <= N * (B + eta) * d[l - 1] + eta * N**l * B ** (l - 1))
    proof.claim(d[k] <= N**k * ((B + eta) ** k - B**k))
    last = proof.scalar("z")
    proof.assume(last <= passed_on(L))
    compounded = proof.lemma("compounded", last <= N ** (L - 1) * ((B + eta) ** L - B**L))

# To first order the errors add, and do not compound.
eps = proof.small(r"\epsilon")
c_h, r = proof.scalar("c_h", "r", at_least=0)
grown = B + c_h * eps + r * eps**2
proof.claim(grown**k <= B**k + O(eps))
proof.claim(grown**L <= B**L + L * B ** (L - 1) * c_h * eps + O(eps**2))
y, Y = proof.vector("y"), proof.matrix("Y", shape=(n, F))
whole, leading = N ** (L - 1) * (grown**L - B**L), c_h * L * N ** (L - 1) * B ** (L - 1) * eps
proof.claim(whole <= leading + O(eps**2))
proof.assume(norm(y) <= whole, size(Y) <= whole)
of_feature = proof.lemma("expanded-feature", norm(y) <= leading + O(eps**2))
of_signal = proof.lemma("expanded-signal", size(Y) <= leading + O(eps**2))
