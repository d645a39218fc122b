"""Value iteration with an error of at most ε a sweep ends within ε/(1 − γ) of the optimal values."""

from proofcheck import Proof, eq, norm, summation

proof = Proof("Approximate value iteration")

k, j = proof.index("k", "j")
gamma = proof.scalar(r"\gamma", above=0, below=1)
eps = proof.scalar(r"\epsilon", at_least=0)
v, optimal = proof.vector("v_k", "v^*")
T = proof.map("T", "vector -> vector")  # the Bellman operator


def sup(vector):
    return norm(vector, "inf")


proof.lipschitz(T, gamma, norm="inf")
proof.assume(eq(T(optimal), optimal))
proof.assume(sup(v[k + 1] - T(v[k])) <= eps)

proof.chain(
    sup(v[k + 1] - optimal),
    "<=", sup(v[k + 1] - T(v[k])) + sup(T(v[k]) - T(optimal)),
    "<=", eps + gamma * sup(v[k] - optimal),
)  # fmt: skip

# A rule for stopping.
proof.claim(sup(v[k] - optimal) <= (sup(v[k + 1] - v[k]) + eps) / (1 - gamma))

start = gamma**k * sup(v[0] - optimal)
proof.chain(
    sup(v[k] - optimal),
    "<=", start + eps * summation(gamma**j, j, 0, k - 1),
    "=", start + eps * (1 - gamma**k) / (1 - gamma),
    "<=", start + eps / (1 - gamma),
)  # fmt: skip
