"""Read a buffer under the defaults of the project that it lies in."""

from pathlib import Path

from proofcheck.project import find_project
from proofcheck.read import SUFFIXES, Manuscript, read_manuscript


def is_document(path: str) -> bool:
    """A derivation would have to be run, and the places in a notebook are not those of its JSON."""
    suffix = Path(path).suffix.lower()
    return suffix in SUFFIXES and suffix != ".ipynb"


def read_buffer(path: str) -> Manuscript:
    project = find_project(Path(path).parent)
    return read_manuscript(path, context_file=project.context, macros=project.macros, include_root=project.include_root)
