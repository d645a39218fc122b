"""Two layers of the grammar: derivatives, and then integrals."""
