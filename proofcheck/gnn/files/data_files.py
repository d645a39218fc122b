"""Open the files of an instance: text, which may be compressed, and NumPy's .npy."""

import gzip
import warnings
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

import numpy as np

from proofcheck.errors import Place, ProofcheckError

MAX_BYTES = 256 * 2**20
_LONGEST_LINE = 2**20
_OTHER_FORMATS = {
    *(".adjlist", ".dot", ".gexf", ".gml", ".graphml", ".gv", ".json", ".mat", ".npz", ".parquet", ".pickle", ".pkl"),
    *(".pt", ".xls", ".xlsx", ".bz2", ".xz", ".zip"),
}


def format_suffix(path: Path) -> str:
    """The suffix that tells the format: .mtx for S.MTX.GZ."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def graph_format(path: Path) -> Literal["npy", "matrix market", "edge list"]:
    suffix = format_suffix(path)
    if suffix in _OTHER_FORMATS:
        raise ProofcheckError(f"{suffix} files are not read: save {path.name} as an edge list, .mtx or .npy")
    return "npy" if suffix == ".npy" else "matrix market" if suffix in (".mtx", ".mm") else "edge list"


def read_text(path: Path) -> str:
    with _reading(path):
        if path.stat().st_size > MAX_BYTES:
            raise _too_large(path, MAX_BYTES)
        return path.read_text(encoding="utf-8-sig")


def read_lines(path: Path, most_bytes: int = MAX_BYTES) -> Iterator[tuple[int, str]]:
    """Each line with its number. They come one at a time, so that a reader can stop at a limit."""
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    with _reading(path), opener(path, "rt", encoding="utf-8-sig") as file:
        size = 0
        for number, line in enumerate(iter(lambda: file.readline(_LONGEST_LINE), ""), start=1):
            size += len(line)
            if size > most_bytes:
                raise _too_large(path, most_bytes)
            if len(line) == _LONGEST_LINE:
                raise ProofcheckError("this line is longer than 1 MB: write one entry a line", Place(str(path), number))
            if "\0" in line:
                raise UnicodeError
            yield number, line.rstrip("\n")


def line_place(path: Path, number: int, line: str) -> Place:
    return Place(str(path), number, 1, len(line), line)


def read_npy(path: Path) -> Any:
    """The array is mapped, so that its size can be refused before it is read."""
    if not path.is_file():
        raise ProofcheckError(f"cannot read {path}: there is no such file; check the name")
    fix = "save one array of numbers with numpy.save"
    try:
        with warnings.catch_warnings(action="ignore"):
            array = np.lib.format.open_memmap(path, mode="r")
    except MemoryError:
        raise
    except (OSError, ValueError) as error:
        raise ProofcheckError(f"cannot read {path}: {str(error).rstrip('.')}; {fix}") from None
    except Exception:  # NumPy parses the header as Python, and lets every error of that through
        raise ProofcheckError(f"cannot read {path}: its header is damaged; {fix}") from None
    if path.stat().st_size > array.offset + array.nbytes:
        raise ProofcheckError(f"{path} holds more than the array of shape {array.shape} that it announces: {fix}")
    return array


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except UnicodeError:
        raise ProofcheckError(f"{path} is not UTF-8 text: save it as UTF-8") from None
    except (gzip.BadGzipFile, zlib.error, EOFError) as error:
        raise ProofcheckError(f"{path} is damaged, or is no gzip file ({error}): compress it again") from None
    except (OSError, ValueError) as error:
        raise ProofcheckError(f"cannot read {path}: {getattr(error, 'strerror', error)}; check the name") from None


def _too_large(path: Path, most_bytes: int) -> ProofcheckError:
    return ProofcheckError(f"{path} holds more than {most_bytes >> 20} MB: store its matrices as .npy files")
