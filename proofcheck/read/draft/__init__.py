"""For `init`: the reading of the prose, written out as directives that `check` can read."""
