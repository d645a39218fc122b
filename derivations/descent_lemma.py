"""A function with a Lipschitz gradient lies below a parabola around each of its tangents."""

from proofcheck import Proof, inner, integral, norm

proof = Proof("The descent lemma")

L = proof.scalar("L", at_least=0)
t = proof.scalar("t")
x, y = proof.vector("x", "y")
f = proof.map("f", "vector -> scalar")
grad, _ = proof.differentiable(f)
proof.lipschitz(grad, L)

# Integrate the gradient along the segment from x to y, and compare it with its value at x.
on_segment = grad(x + t * (y - x))
tangent = inner(grad(x), y - x)
proof.chain(
    f(y) - f(x),
    "=", integral(inner(on_segment, y - x), t, 0, 1),
    "=", tangent + integral(inner(on_segment - grad(x), y - x), t, 0, 1),
    "<=", tangent + integral(norm(on_segment - grad(x)) * norm(y - x), t, 0, 1),
    "<=", tangent + integral(L * t * norm(y - x) ** 2, t, 0, 1),
    "=", tangent + L / 2 * norm(y - x) ** 2,
)  # fmt: skip

proof.lemma("descent", f(y) <= f(x) + tangent + L / 2 * norm(y - x) ** 2)
