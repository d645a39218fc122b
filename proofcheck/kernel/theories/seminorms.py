"""A norm of which nothing else is known."""

from proofcheck.kernel.algebra import linear, of_word, scalar
from proofcheck.kernel.polynomials import UNIT, Poly, operation
from proofcheck.kernel.theories.norms import norm

# No declaration can name this dimension, so its norm is tied to no other.
_IMAGES = ("images under unknown norms", UNIT)


@operation("image")
def image(p: Poly, label: Poly) -> Poly:
    """An arbitrary linear map into one large space. There is one for each label and each shape."""
    return linear(p, lambda word: image.atom(of_word(p.shape, word), scalar(label), shape=_IMAGES), _IMAGES)


@operation("some norm")
def some_norm(p: Poly, label: Poly) -> Poly:
    """Every seminorm is the norm of a linear image. It need not be submultiplicative, and nothing here makes it so."""
    return norm("any", image(p, label))
