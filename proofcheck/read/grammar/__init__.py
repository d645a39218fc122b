"""From the glyphs of one side of a relation to a term."""
