"""What is known about a goal."""
