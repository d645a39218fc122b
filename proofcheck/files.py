"""Output files: written whole or not at all, and never over an input or a read-only file."""

import os
import shutil
import stat
import tempfile
from collections.abc import Iterable
from pathlib import Path

from proofcheck.errors import ProofcheckError

_WRITABLE = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH


def refuse_to_overwrite(path: str | Path, inputs: Iterable[str | Path] = ()) -> None:
    """No option lifts these refusals."""
    for source in inputs:
        if os.path.exists(path) and os.path.exists(source) and os.path.samefile(path, source):
            raise ProofcheckError(f"the output {path} is the input {source}: choose another name for the output")
    # A rename asks only the folder's permissions, and root may write anything.
    if os.path.isfile(path) and not (os.access(path, os.W_OK) and os.stat(path).st_mode & _WRITABLE):
        raise ProofcheckError(f"the output {path} is read-only: choose another name, or make it writable")


def write_whole(path: str | Path, content: str | bytes, *, inputs: Iterable[str | Path] = ()) -> None:
    refuse_to_overwrite(path, inputs)
    data = content.encode(errors="replace") if isinstance(content, str) else content
    try:
        if os.path.exists(path) and not os.path.isfile(path):
            Path(path).write_bytes(data)  # a pipe or a device, which a rename would replace
            return
        target = Path(os.path.realpath(path))
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".proofcheck-") as scratch:
            draft = Path(scratch, "draft")
            draft.write_bytes(data)
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
    except OSError as error:
        raise ProofcheckError(f"cannot write {path}: {error.strerror}; name a file in a writable folder") from error
