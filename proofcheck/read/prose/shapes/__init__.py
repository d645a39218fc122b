"""Arrays whose shapes do not fit, or may not."""
