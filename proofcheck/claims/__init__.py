"""What a step says: inert SymPy nodes, statements, contexts and steps."""
