"""A verdict for each step."""
