"""If each filter of a graph network moves by at most c_h·ε, its output after L layers moves by at most L·c_h·ε."""

from proofcheck import Proof, eq, norm

proof = Proof("A graph network inherits the stability of its filters")
proof.text(
    r"We compare one network on two graphs, $S$ and $\tilde{S}$. Its layer $\ell$ applies a filter $H_\ell$ and then "
    r"the nonlinearity $\sigma$. Each layer adds at most one filter error, so the change grows linearly with the depth."
)

l = proof.index(r"\ell", at_least=1)
k = proof.index("k")
L = proof.integer("L", at_least=1)
c_h = proof.scalar("c_h", at_least=0)
eps = proof.scalar(r"\epsilon", above=0)
S, St = proof.matrix("S", r"\tilde{S}")
x, xt = proof.vector(r"x_\ell", r"\tilde{x}_\ell")
H = proof.map(r"H_\ell", "matrix -> matrix")
sigma = proof.map(r"\sigma", "vector -> vector")

proof.define(x[l], sigma(H[l](S) * x[l - 1]))
proof.define(xt[l], sigma(H[l](St) * xt[l - 1]))

with proof.assumption("The same normalised input"):
    proof.assume(eq(xt[0], x[0]))
    proof.assume(norm(x[0]) <= 1)
with proof.assumption("A normalised nonlinearity"):
    proof.assume(eq(sigma(0), 0))
    proof.lipschitz(sigma, 1)
with proof.assumption("Filters that do not amplify"):
    proof.assume(norm(H[l](S)) <= 1)
    proof.assume(norm(H[l](St)) <= 1)
with proof.assumption("Stable filters"):
    proof.assume(norm(H[l](St) - H[l](S)) <= c_h * eps)

# The index k starts at 0, so this covers the input too.
proof.text("First, no layer makes the signal larger.")
proof.lemma("bounded-signal", norm(x[k]) <= 1)

drift = xt[l - 1] - x[l - 1]
error = H[l](St) - H[l](S)
proof.chain(
    norm(xt[l] - x[l]),
    "=", norm(sigma(H[l](St) * xt[l - 1]) - sigma(H[l](S) * x[l - 1])),
    "<=", norm(H[l](St) * xt[l - 1] - H[l](S) * x[l - 1]),
    "=", norm(H[l](St) * drift + error * x[l - 1]),
    "<=", norm(H[l](St)) * norm(drift) + norm(error) * norm(x[l - 1]),
    "<=", norm(drift) + c_h * eps,
    because=r"We add and subtract $H_\ell(\tilde{S}) x_{\ell-1}$, to part the earlier drift from this layer's error:",
)  # fmt: skip

inheritance = proof.lemma("layer-inheritance", norm(xt[L] - x[L]) <= L * c_h * eps)
