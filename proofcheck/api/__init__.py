"""The Python front: proofs, declarations and functions."""
