"""Signals with many features, row by row in an orthonormal basis. That is n vectors with Σ vⱼvⱼᵀ = I."""

from proofcheck import I, Proof, eq, norm, summation, trace

proof = Proof("Signals in an orthonormal basis")

n, F = proof.dimension("n"), proof.dimension("F", shared=False)
i, j = proof.index("i", "j", at_least=1, at_most=n)
alpha, beta = proof.scalar(r"\alpha", r"\beta", at_least=0)
A, R = proof.matrix("A", "R")
X, Z, Zt = proof.matrix("X", "Z", r"\tilde{Z}", shape=(n, F))
P, Q = proof.matrix("P_i", "Q_j", shape=(F, F))
u, v = proof.vector("u_i", "v_j")
x, y, z = proof.vector("x", "y", "z")


def total(term, last=n):
    return summation(term, j, 1, last)


def size(matrix):
    return norm(matrix, "F")


# The inequalities of Cauchy–Schwarz and Minkowski, for lists of numbers with the lengths a, b and c.
with proof.scope():
    p, q, r = proof.scalar("p_j", "q_j", "r_j")
    a, b, c = proof.scalar("a", "b", "c", at_least=0)
    proof.assume(total(q[j] ** 2) <= b**2, total(r[j] ** 2) <= c**2)
    proof.claim(total(q[j] * r[j]) ** 2 <= total(q[j] ** 2) * total(r[j] ** 2))
    cauchy_schwarz = proof.lemma("cauchy-schwarz", total(q[j] * r[j]) <= b * c)
    mixed, length = alpha * q[j] + beta * r[j], alpha * b + beta * c
    proof.claim(total(mixed**2) <= length**2)
    with proof.scope():
        proof.assume(a**2 <= total(p[j] ** 2), p[j] >= 0, p[j] <= mixed)
        proof.claim(p[j] ** 2 <= mixed**2)
        proof.claim(total(p[j] ** 2) <= total(mixed**2))
        minkowski = proof.lemma("minkowski", a <= length)
    with proof.scope():
        w = proof.vector("w_j", size=F)
        proof.assume(total(p[j] ** 2) <= a**2, norm(w[j]) <= mixed * p[j])
        proof.claim(norm(total(w[j])) <= total(mixed * p[j]))
        products = cauchy_schwarz.where({q[j]: mixed, b: length, r[j]: p[j], c: a})
        combination = proof.lemma("combination", norm(total(w[j])) <= length * a, by=products)


def traces(name, letter, side):
    """The trace of a sum, by induction. A lemma has one shape, and two are needed."""
    with proof.scope():
        N, M = proof.integer("N"), proof.matrix(f"{letter}_j", shape=(side, side))
        linear = proof.lemma(f"{name}-linear", eq(total(trace(M[j]), N), trace(total(M[j], N))))
        t = proof.scalar("t_j")
        proof.assume(eq(t[j], trace(M[j])))
        lemma = proof.lemma(name, eq(total(t[j]), trace(total(M[j]))), by=linear.where({N: n}))
    return lambda Y: lemma.where({M[j]: Y.T * v[j] * v[j].T * Y, t[j]: norm(Y.T * v[j]) ** 2})


of_features, of_nodes = traces("traces", "M", F), traces("square-traces", "Y", n)

with proof.scope():
    G, g, t = proof.matrix("G_j"), proof.vector("g_j", size=F), proof.scalar("t_j")
    proof.assume(eq(total(G[j]), I), eq(g[j], X.T * G[j] * x), eq(t[j], x.T * G[j] * x))
    parts_of_vector = proof.lemma("parts-of-vector", eq(total(t[j]), norm(x) ** 2))
    of_parts = proof.lemma("parts", eq(total(g[j]), X.T * x))

image, f = proof.vector("h", "f", size=F)
amplified = proof.lemma("amplified", norm(image) <= norm(Q[j]) * norm(f), when=eq(image.T, f.T * Q[j]))

proof.assume(eq(total(v[j] * v[j].T), I))
part, weight = (x.T * v[j]) * X.T * v[j], abs(x.T * v[j]) ** 2
projections = {G[j]: v[j] * v[j].T, g[j]: part, t[j]: weight}
expansion = proof.lemma("expansion", eq(total(part), X.T * x), by=of_parts.where(projections))
of_vector = proof.lemma("parseval", eq(total(weight), norm(x) ** 2), by=parts_of_vector.where(projections))
of_signal = proof.lemma("parseval-signal", eq(total(norm(X.T * v[j]) ** 2), size(X) ** 2), by=of_features(X))
of_matrix = proof.lemma("parseval-matrix", eq(total(norm(A.T * v[j]) ** 2), size(A) ** 2), by=of_nodes(A))

# From here on, each row of Z is that of X times a matrix Qⱼ of its own.
proof.assume(eq(v[j].T * Z, v[j].T * X * Q[j]))
row, own = norm(Z.T * v[j]), norm(X.T * v[j])
proof.claim(row <= norm(Q[j]) * own, by=amplified.where({image: Z.T * v[j], f: X.T * v[j]}))

with proof.scope():
    proof.assume(norm(Q[j]) <= alpha)
    proof.claim(row <= alpha * own)
    lists = minkowski.where({p[j]: row, a: size(Z), q[j]: own, b: size(X), r[j]: 0, c: 0, beta: 0})
    scaled = proof.lemma("scaled", size(Z) <= alpha * size(X), by=[of_signal, of_signal.where({X: Z}), lists])

with proof.scope():
    weight = alpha * abs(y.T * v[j]) + beta * abs(z.T * v[j])
    proof.assume(abs(x.T * v[j]) * norm(Q[j]) <= weight)
    part, bound = (x.T * v[j]) * Z.T * v[j], (alpha * norm(y) + beta * norm(z)) * size(X)
    proof.claim(norm(part) <= weight * own)
    lists = {w[j]: part, p[j]: own, a: size(X), q[j]: abs(y.T * v[j]), b: norm(y), r[j]: abs(z.T * v[j]), c: norm(z)}
    lengths = of_signal, of_vector.where({x: y}), of_vector.where({x: z})
    proof.claim(norm(total(part)) <= bound, by=[*lengths, combination.where(lists)])
    proof.claim(norm(Z.T * x) <= bound, by=expansion.where({X: Z}))
    proof.assume(eq(image.T, x.T * Z))
    one_row = proof.lemma("one-row", norm(image) <= bound)

# In a second basis, each row of Z̃ is that of X times Pᵢ.
proof.assume(eq(total(u[j] * u[j].T), I), eq(u[i].T * Zt, u[i].T * X * P[i]))
proof.assume(abs(u[i].T * v[j]) * norm(P[i] - Q[j]) <= alpha * abs(u[i].T * A * v[j]) + beta * abs(u[i].T * R * v[j]))
row, first, second = (norm(matrix.T * u[i]) for matrix in (Zt - Z, A, R))
each = one_row.where(
    {Z: X * P[i] - Z, Q[j]: P[i] - Q[j], x: u[i], y: A.T * u[i], z: R.T * u[i], image: (Zt - Z).T * u[i]}
)
proof.claim(row <= (alpha * first + beta * second) * size(X), by=each)
lists = {p[i]: row, a: size(Zt - Z), q[i]: first, b: size(A), r[i]: second, c: size(R)}
lengths = (each.where({v[j]: u[j]}) for each in (of_signal.where({X: Zt - Z}), of_matrix, of_matrix.where({A: R})))
moved = proof.lemma(
    "moved",
    size(Zt - Z) <= (alpha * size(A) + beta * size(R)) * size(X),
    by=[*lengths, minkowski.where(lists | {alpha: alpha * size(X), beta: beta * size(X)})],
)
