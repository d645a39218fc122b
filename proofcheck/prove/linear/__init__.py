"""Combining known bounds by linear programming."""
