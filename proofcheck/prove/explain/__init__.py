"""Certificates in words, and as the lines that a step jumps over."""
