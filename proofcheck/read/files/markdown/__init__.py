"""Read Markdown in its dialects, and the Markdown cells of a notebook."""
