"""The stability of graph networks with F features: as published, with no factor F, and for a finite change of graph."""

import gnn_bank_bounds as banks
import gnn_bank_layers as layers

from proofcheck import I, O, Proof, eigval, eigvec, entry, eq, norm, ones, sqrt, summation

proof = Proof("The stability of graph neural networks with many features")

n, F = proof.dimension("n"), proof.dimension("F", shared=False)
f, g = proof.index("f", "g", at_least=1, at_most=F)
j = proof.index("j", at_least=1, at_most=n)
l = proof.index(r"\ell", at_least=1)
k = proof.index("k")
K = proof.integer("K")
L = proof.integer("L", at_least=1)
c = proof.basis("c_f", size=F)

proof.text(
    r"The published bound. Each pair of features has a scalar filter, which moves by $c_h \epsilon + O(\epsilon^2)$. "
    "One feature at the input, of norm at most 1, meets the hypothesis on the sum."
)
with proof.scope():
    eps = proof.small(r"\epsilon")
    c_h, r = proof.scalar("c_h", "r", at_least=0)
    eta = c_h * eps + r * eps**2
    S, St = proof.matrix("S", r"\tilde{S}")
    x, xt = proof.vector(r"x_{k,f}", r"\tilde{x}_{k,f}")
    H = proof.map(r"H_{\ell,f,g}", "matrix -> matrix")
    sigma = proof.map(r"\sigma", "vector -> vector")

    def signals(layer):
        return summation(norm(x[layer, g]), g, 1, F)

    def drifts(layer):
        return summation(norm(xt[layer, g] - x[layer, g]), g, 1, F)

    proof.define(x[l, f], sigma(summation(H[l, f, g](S) * x[l - 1, g], g, 1, F)))
    proof.define(xt[l, f], sigma(summation(H[l, f, g](St) * xt[l - 1, g], g, 1, F)))
    proof.lipschitz(sigma, 1)
    proof.assume(eq(sigma(0), 0))
    proof.assume(norm(H[l, f, g](S)) <= 1, norm(H[l, f, g](St) - H[l, f, g](S)) <= eta)
    feature = {layers.y: x[l, f], layers.yt: xt[l, f], layers.u[g]: x[l - 1, g], layers.ut[g]: xt[l - 1, g]}
    feature |= {layers.A[g]: H[l, f, g](S), layers.At[g]: H[l, f, g](St), layers.theta: eta}
    error = eta * (signals(l - 1) + drifts(l - 1))
    proof.claim(norm(x[l, f]) <= signals(l - 1), by=layers.feature_size.where(feature))
    proof.claim(norm(xt[l, f] - x[l, f]) <= drifts(l - 1) + error, by=layers.feature_drift.where(feature))
    for each, bound in ((x[l, f], signals(l - 1)), (xt[l, f] - x[l, f], drifts(l - 1) + error)):
        termwise = layers.all_features.where({layers.w[f]: norm(each), layers.top: bound})
        proof.claim(summation(norm(each), f, 1, F) <= F * bound, by=termwise)
    proof.assume(eq(xt[0, f], x[0, f]), signals(0) <= 1)
    proof.claim(drifts(0) <= 0)
    sums = {layers.s[k]: signals(k), layers.d[k]: drifts(k), layers.eta: eta, layers.B: 1, layers.N: F}
    change = norm(xt[L, f] - x[L, f])
    proof.claim(change <= F ** (L - 1) * ((1 + eta) ** L - 1), by=layers.compounded.where(sums | {layers.last: change}))
    expanded = layers.of_feature.where({layers.y: xt[L, f] - x[L, f], layers.B: 1, layers.N: F})
    proof.lemma("published", change <= c_h * L * F ** (L - 1) * eps + O(eps**2), by=expanded)

proof.text(
    r"From here on a signal is a matrix, whose columns $X c_f$ are its features, "
    r"and a layer has the matrix response $\sum_k t^k W_{\ell,k}$."
)
a, b, s, t = proof.scalar("a", "b", "s", "t")
X, Xt = proof.matrix(r"X_\ell", r"\tilde{X}_\ell", shape=(n, F))
W = proof.matrix(r"W_{\ell,k}", shape=(F, F))
centre, radius = (a + b) / 2 * I, (b - a) / 2  # the spectrum of S lies in [a, b] when ‖S − centre‖ ≤ radius
size = banks.size
proof.assume(eq(Xt[0], X[0]))
proof.claim(size(Xt[0] - X[0]) <= 0)


def bank(shift, signal):
    return summation(shift**k * signal * W[l, k], k, 0, K)


def response(t):
    return summation(t**k * W[l, k], k, 0, K)


def drift(layer):
    return Xt[layer] - X[layer]


def assume_on_interval(relation):
    proof.assume(relation, forall=(s, t), when=(a <= s, s <= b, a <= t, t <= b))


def define_activated(output, filtered):
    proof.define(output, summation(sigma[l](filtered * c[g]) * c[g].T, g, 1, F))


def of_layer(lemma, signal, others):
    return lemma.where({banks.W[k]: W[l, k], banks.X: signal} | others)


def claim_activated(before, after, constant, bound):
    """Each of the two is an output with what was activated to give it, and those differ by at most the bound."""
    values = dict(zip((layers.X, layers.Z, layers.Xt, layers.Zt), (*before, *after), strict=True))
    values |= {layers.sigma(layers.y): sigma[l](layers.y), layers.kappa: constant, layers.m: bound}
    change = after[0] - before[0]
    proof.claim(size(change) <= (bound if constant == 1 else constant * bound), by=layers.activation.where(values))


gap = norm(response(s) - response(t))

proof.text(
    r"Any change of the graph, with biases $w_\ell$ and any gains. "
    r"Here $Y_\ell$ is a layer's output on $\tilde{S}$, for the input that it had on $S$."
)
with proof.scope():
    S, St = proof.matrix("S", r"\tilde{S}")
    Y = proof.matrix(r"Y_\ell", shape=(n, F))
    bias = ones(n) * proof.vector(r"w_\ell", size=F)[l].T
    kappa, Bt, C = proof.scalar(r"\kappa_\ell", r"\tilde{B}_\ell", r"C_\ell", at_least=0)
    d = proof.scalar(r"d_\ell")
    sigma = proof.map(r"\sigma_\ell", "vector -> vector")
    old, mixed, new = (bank(*each) + bias for each in ((S, X[l - 1]), (St, X[l - 1]), (St, Xt[l - 1])))

    proof.symmetric(S, St)
    proof.assume(norm(response(entry(eigval(St), j, j))) <= Bt[l])
    spectrum = {banks.S: St, banks.V: eigvec(St), banks.Lam: eigval(St), banks.B: Bt[l]}
    proof.claim(size(new - mixed) <= Bt[l] * size(drift(l - 1)), by=of_layer(banks.gain, drift(l - 1), spectrum))
    proof.assume(norm(S - centre) <= radius, norm(St - centre) <= radius)
    assume_on_interval(gap <= C[l] * abs(s - t))
    error = C[l] * size(St - S) * size(X[l - 1])
    proof.claim(size(mixed - old) <= error, by=of_layer(banks.finite, X[l - 1], {banks.T: St, banks.C: C[l]}))

    proof.lipschitz(sigma[l], kappa[l])
    for output, filtered in ((X[l], old), (Y[l], mixed), (Xt[l], new)):
        define_activated(output, filtered)
    own = size(Y[l] - X[l])
    claim_activated((X[l], old), (Y[l], mixed), kappa[l], error)
    carried = kappa[l] * Bt[l] * size(drift(l - 1))
    claim_activated((Y[l], mixed), (Xt[l], new), kappa[l], Bt[l] * size(drift(l - 1)))
    proof.claim(
        size(drift(l)) <= carried + own,
        by=banks.triangle.where({banks.Z: X[l], banks.Y: Y[l], banks.Zt: Xt[l], banks.p: carried}),
    )

    proof.assume(eq(d[0], 0))
    for name, each in {"finite-measured": own, "finite": kappa[l] * error}.items():
        with proof.scope():
            proof.define(d[l], kappa[l] * Bt[l] * d[l - 1] + each)
            sequences = {
                layers.d[k]: size(drift(k)),
                layers.D[k]: d[k],
                layers.gamma[l]: kappa[l] * Bt[l],
                layers.e[l]: own,
                layers.E[l]: each,
            }
            proof.lemma(name, size(drift(L)) <= d[L], by=layers.comparison.where(sequences))

proof.text(
    r"Without biases, take the gain $B$ and the constant $C$ from the matrix response. The graph is "
    r"$V \Lambda V^\top$ and the error $U M U^\top$. The bounds for one feature then hold with no factor $F$."
)
B, C, beta, delta, rho = proof.scalar("B", "C", r"\beta", r"\delta", r"\rho", at_least=0)
V, Lam, U, M, St = proof.matrix("V", r"\Lambda", "U", "M", r"\tilde{S}")
sigma = proof.map(r"\sigma_\ell", "vector -> vector")
S, E = V * Lam * V.T, U * M * U.T
proof.orthogonal(V)
proof.diagonal(Lam)
proof.assume(norm(response(entry(Lam, j, j))) <= B)
for signal in (X[l - 1], drift(l - 1)):
    proof.claim(size(bank(S, signal)) <= B * size(signal), by=of_layer(banks.gain, signal, {banks.S: S}))
proof.lipschitz(sigma[l], 1)
proof.assume(eq(sigma[l](0), 0), size(X[0]) <= 1)
old, change = bank(S, X[l - 1]), size(drift(L))
define_activated(X[l], old)
values = {layers.Xt: X[l], layers.Zt: old, layers.sigma(layers.y): sigma[l](layers.y), layers.m: B * size(X[l - 1])}
proof.claim(size(X[l]) <= B * size(X[l - 1]), by=layers.activated.where(values | {layers.kappa: 1}))


def perturbed_by(shift, eta):
    """The network on this shift, and that each of its layers moves by at most η."""
    define_activated(Xt[l], bank(shift, Xt[l - 1]))
    return size(bank(shift, Xt[l - 1]) - bank(S, Xt[l - 1])) <= eta * size(Xt[l - 1])


with proof.scope():
    eta = proof.scalar(r"\eta", at_least=0)
    proof.assume(perturbed_by(St, eta))
    new = bank(St, Xt[l - 1])
    signals = {layers.X: X[l - 1], layers.Xt: Xt[l - 1], layers.Z: old, layers.Y: bank(S, Xt[l - 1]), layers.Zt: new}
    bound = B * size(drift(l - 1)) + eta * (size(X[l - 1]) + size(drift(l - 1)))
    proof.claim(size(new - old) <= bound, by=layers.one_layer.where(signals | {layers.rate: eta}))
    claim_activated((X[l], old), (Xt[l], new), 1, bound)
    sequences = {layers.s[k]: size(X[k]), layers.d[k]: size(drift(k)), layers.N: 1, layers.last: change}
    inherited = proof.lemma("inherited", change <= (B + eta) ** L - B**L, by=layers.compounded.where(sequences))

with proof.scope():
    eps = proof.small(r"\epsilon")
    c_h, r = proof.scalar("c_h", "r", at_least=0)
    step = c_h * eps + r * eps**2
    proof.fixed(V, Lam, W)
    proof.assume(perturbed_by(St, step))
    proof.claim(change <= (B + step) ** L - B**L, by=inherited.where({eta: step}))
    expanded = layers.of_signal.where({layers.Y: drift(L), layers.N: 1})
    proof.lemma("matrix-response", change <= L * B ** (L - 1) * c_h * eps + O(eps**2), by=expanded)

proof.text(
    r"Each of the three perturbations moves a layer by $c_h \epsilon + r \epsilon^2$, for every $\epsilon$. "
    r"The constants $\beta$ and $\rho$, which every network has, enter $r$ alone."
)
eps = proof.scalar(r"\epsilon", at_least=0)
factor = 1 + delta * sqrt(n)


def conclude(name, filter_bound, shift, step):
    proof.claim(perturbed_by(shift, step), by=of_layer(filter_bound, Xt[l - 1], {}))
    proof.lemma(name, change <= (B + step) ** L - B**L, by=inherited.where({St: shift, eta: step}))


def assume_error():
    proof.orthogonal(U)
    proof.diagonal(M)
    proof.assume(norm(M) <= eps, (norm(U - V) + 1) ** 2 - 1 <= delta)


def assume_integral_lipschitz():
    assume_on_interval(abs(s + t) * gap <= 2 * C * abs(s - t))
    assume_on_interval(gap <= beta * abs(s - t))
    proof.assume(norm(Lam) <= rho, norm(S - centre) + 2 * rho * eps <= radius)


with proof.scope():
    assume_integral_lipschitz()
    conclude("features-dilation", banks.dilation, (1 + eps) * S, C * eps + beta * rho * eps**2 / 2)

with proof.scope():
    assume_error()
    assume_on_interval(gap <= C * abs(s - t))
    proof.assume(norm(S - centre) + eps <= radius)
    conclude("features-additive", banks.additive, S + E, C * factor * eps)

with proof.scope():
    assume_error()
    assume_integral_lipschitz()
    remainder = beta * rho * (2 + 8 * sqrt(n)) * eps**2
    conclude("features-relative", banks.relative, S + E * S + S * E, 2 * C * factor * eps + remainder)
