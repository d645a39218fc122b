"""What authors abbreviate, written out in glyphs that the grammar reads."""
