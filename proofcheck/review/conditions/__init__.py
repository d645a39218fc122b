"""Conditions under which a step may hold. Each is tried on samples here, and proved elsewhere."""
