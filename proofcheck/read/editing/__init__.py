"""Edits of the text as its author typed it. Each is a candidate, until the edited text has been read again."""
