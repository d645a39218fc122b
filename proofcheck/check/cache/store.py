"""Where entries are kept between runs: in a file for each document, and in memory for a process that lives on."""

from __future__ import annotations

import contextlib
import hashlib
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from proofcheck.errors import ProofcheckError
from proofcheck.files import write_whole

_LIBRARIES = ("flint", "highspy", "hypothesis", "mpmath", "numpy", "sympy")
_FILES_KEPT = 500
_FILES_IN_MEMORY = 20
_UNUSED_KEPT = 5_000  # entries of a document that its last run did not need, for an edit that is taken back


@dataclass(eq=False)
class Entries:
    """JSON data by key, for one document."""

    stored: Mapping[str, Any] = field(default_factory=dict)  # by earlier runs
    found: dict[str, Any] = field(default_factory=dict)  # by this run
    used: set[str] = field(default_factory=set)
    shared: Mapping[str, Any] = field(default_factory=dict)  # by this run, before this part of the work began

    def get(self, key: str) -> Any:
        """None if there is no such entry."""
        for entries in (self.found, self.shared, self.stored):
            if key in entries:
                self.used.add(key)
                return entries[key]
        return None

    def put(self, key: str, value: Any) -> None:
        self.found[key] = value

    def for_part(self) -> Entries:
        """For a task that runs beside others."""
        return Entries(self.stored, shared=dict(self.found))

    def news(self) -> Entries:
        """All that a task has to hand back."""
        return Entries(found=self.found, used=self.used)

    def add(self, news: Entries) -> None:
        self.found |= news.found
        self.used |= news.used


class Cache:
    """Without a folder, it lasts as long as this object."""

    def __init__(self, folder: Path | None = None) -> None:
        self._folder = folder
        self._in_memory: dict[str, dict[str, Any]] = {}
        self._has_grown = False

    @contextlib.contextmanager
    def entries(self, command: str, file: str) -> Iterator[Entries]:
        """What is added to them is kept, also if the run is cut short."""
        name = f"{command}-{_checksum(ascii(str(Path(file).absolute())).encode())}.json"
        entries = Entries(self._in_memory.pop(name, {}) or self._read(name))
        try:
            yield entries
        finally:
            unused = [key for key in entries.stored if key not in entries.used][-_UNUSED_KEPT:]
            used = (key for key in entries.stored if key in entries.used)
            self._in_memory[name] = {key: entries.stored[key] for key in (*unused, *used)} | entries.found
            if entries.found:
                self._write(name, self._in_memory[name])
            if len(self._in_memory) > _FILES_IN_MEMORY:
                del self._in_memory[next(iter(self._in_memory))]

    def prune(self) -> None:
        if self._folder and self._has_grown:
            with contextlib.suppress(OSError):
                ours = (file for kind in ("steps", "review") for file in self._folder.glob(f"{kind}-*.json"))
                for file in sorted(ours, key=lambda file: file.stat().st_mtime)[:-_FILES_KEPT]:
                    file.unlink()

    def _read(self, name: str) -> dict[str, Any]:
        """Nothing from a file that is damaged, or that another version wrote."""
        with contextlib.suppress(OSError, ValueError, TypeError, RecursionError):
            content = (self._folder / name).read_bytes() if self._folder else b""
            body = content.partition(b"\n")[2].removesuffix(b"]")
            if content == _with_checksum(body):
                return dict(json.loads(body))
        return {}

    def _write(self, name: str, entries: Mapping[str, Any]) -> None:
        if self._folder:
            self._has_grown = True
            with contextlib.suppress(OSError, ProofcheckError):  # a cache that cannot be written only costs time
                self._folder.mkdir(parents=True, exist_ok=True)
                write_whole(self._folder / name, _with_checksum(json.dumps(entries, separators=(",", ":")).encode()))


def _with_checksum(body: bytes) -> bytes:
    return b'["%s",\n%s]' % (_checksum(_version() + body).encode(), body)


@cache
def _version() -> bytes:
    """Changes with the product's files, also between releases, and with the libraries that its searches use."""
    files = sorted(Path(__file__).parents[2].rglob("*.py"))
    files += [Path(spec.origin) for name in _LIBRARIES if (spec := find_spec(name)) and spec.origin]
    return ascii([(file.name, (status := file.stat()).st_size, status.st_mtime_ns) for file in files]).encode()


def _checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]
