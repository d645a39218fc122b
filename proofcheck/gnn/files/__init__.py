"""Instance files, and the graph and matrix files that they name."""
