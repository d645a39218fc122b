"""Entries of vectors and matrices: their normal forms, and what the linear programs are told of them."""

from proofcheck.prove.triggers.entries import coordinates

MODULES = (coordinates,)
