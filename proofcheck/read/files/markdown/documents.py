"""A Markdown file or a notebook as one document: its site's configuration, then each of its pages."""

from __future__ import annotations

import json
import re

from proofcheck.errors import Place, ProofcheckError
from proofcheck.read.files.markdown.configuration import Configuration
from proofcheck.read.files.markdown.nesting import Nesting
from proofcheck.read.files.markdown.page import Page
from proofcheck.read.files.markdown.sites import Site, read_site
from proofcheck.read.files.tex.scanner import Scanner
from proofcheck.read.source import Source, from_text


def scan_markdown(scanner: Scanner, source: Source, suffix: str) -> None:
    sources = _cells(source) if suffix == ".ipynb" else [source]
    is_plain_text = suffix == ".txt"
    site = Site() if is_plain_text else read_site(Configuration(scanner))
    nesting = Nesting(scanner)  # a div may span the cells of a notebook
    pages = [Page(scanner, each, site, nesting, indented_code=not is_plain_text) for each in sources]
    site.myst = (site.myst or any(page.is_myst for page in pages)) and suffix not in (".qmd", ".rmd")
    for page in pages:
        page.configure()
    for page in pages:
        page.scan()
    nesting.finish()


def _cells(source: Source) -> list[Source]:
    try:
        return [
            from_text(source.file, "".join(cell["source"]).encode(errors="replace").decode(), number)
            for number, cell in enumerate(json.loads(source.text)["cells"], 1)
            if cell["cell_type"] == "markdown" or (number == 1 and _is_front_matter(cell))
        ]
    except json.JSONDecodeError as error:
        place = Place(source.file, error.lineno, error.colno)
        raise ProofcheckError(f"this notebook is not JSON ({error.msg}): save it again from Jupyter", place) from None
    except (KeyError, TypeError, ValueError, RecursionError):
        cause = "this is not a notebook of format 4, with a list of cells: save it again from Jupyter"
        raise ProofcheckError(cause, Place(source.file)) from None


def _is_front_matter(cell: dict[str, str]) -> bool:
    """Quarto keeps a notebook's front matter in a raw cell."""
    return cell["cell_type"] == "raw" and bool(re.fullmatch(r"---\s*\n.*\n---\s*", "".join(cell["source"]), re.DOTALL))
