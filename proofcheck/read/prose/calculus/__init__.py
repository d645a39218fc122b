"""From the derivatives, integrals and extrema of a paper as they are parsed, to terms that the kernel knows."""
