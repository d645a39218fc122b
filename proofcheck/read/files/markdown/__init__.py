"""Read Markdown in its dialects, and the Markdown cells of a notebook."""

from proofcheck.read.files.markdown.documents import scan_markdown, scan_notebook

__all__ = ["scan_markdown", "scan_notebook"]
