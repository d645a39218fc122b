"""The Bellman optimality operator is a γ-contraction in the maximum norm, so value iteration converges linearly."""

from proofcheck import Proof, eq, maximum_over, sum_over

proof = Proof("The Bellman optimality operator is a contraction")

S, A = proof.finite_set(r"\mathcal{S}"), proof.finite_set(r"\mathcal{A}")
s, t = proof.element("s", "t", of=S)  # a state, and the next one
a = proof.element("a", of=A)
k = proof.index("k")
gamma = proof.scalar(r"\gamma", at_least=0, below=1)
P = proof.map("P", f"{S}, {S}, {A} -> scalar")  # of going to t from s, by the action a
r = proof.map("r", f"{S}, {A} -> scalar")
V, W, TV, TW, optimal, U = (
    proof.map(name, f"{S} -> scalar") for name in ("V", "W", r"\tilde{V}", r"\tilde{W}", "V^*", "U_k")
)

proof.assume(P(t, s, a) >= 0)
proof.assume(eq(sum_over(P(t, s, a), t, S), 1))


def expected(value):
    return sum_over(P(t, s, a) * value, t, S)


def backup(values):
    return maximum_over(r(s, a) + gamma * expected(values(t)), a, A)


def distance(first, second):
    return maximum_over(abs(first(t) - second(t)), t, S)


proof.define(TV(s), backup(V))
proof.define(TW(s), backup(W))

proof.chain(
    abs(TV(s) - TW(s)),
    "<=", gamma * maximum_over(abs(expected(V(t) - W(t))), a, A),
    "<=", gamma * maximum_over(expected(abs(V(t) - W(t))), a, A),
    "<=", gamma * distance(V, W),
)  # fmt: skip
proof.lemma("contraction", distance(TV, TW) <= gamma * distance(V, W))

# So a small residual puts V near a fixed point, and value iteration tends to it.
proof.assume(eq(optimal(s), backup(optimal)))
proof.chain(
    distance(V, optimal),
    "<=", distance(V, TV) + distance(TV, optimal),
    "<=", distance(V, TV) + gamma * distance(V, optimal),
)  # fmt: skip
proof.claim(distance(V, optimal) <= distance(V, TV) / (1 - gamma))

proof.define(U[k + 1](s), backup(U[k]))
proof.claim(distance(U[k + 1], optimal) <= gamma * distance(U[k], optimal))
proof.claim(distance(U[k], optimal) <= gamma**k * distance(U[0], optimal))
