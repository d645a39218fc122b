"""From the tokens of a formula to the glyphs that its reader sees."""
