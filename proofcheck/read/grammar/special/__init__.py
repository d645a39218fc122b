"""The grammar of special functions, of π and e, and of ellipses."""
