"""Splitting a goal, and the order in which attempts are made."""
