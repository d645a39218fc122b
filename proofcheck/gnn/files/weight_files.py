"""The tensors of a .safetensors or .npz file. Nothing is ever unpickled."""

import zipfile
from pathlib import Path

import numpy as np
import safetensors

from proofcheck.errors import ProofcheckError
from proofcheck.gnn.arithmetic import Array

_MAX_BYTES = 2**30
_SAVE = "save the state dict with safetensors.torch.save_file, or with numpy.savez"
_FLOATS = {"F64": "<f8", "F32": "<f4", "F16": "<f2"}


def read_weights(path: Path) -> dict[str, Array]:
    reader = {".safetensors": _read_safetensors, ".npz": _read_npz}.get(path.suffix.lower())
    if reader is None:
        raise ProofcheckError(
            f"weights are read only from .safetensors and .npz, since loading a pickle such as .pt can run code. "
            f"For {path.name}, {_SAVE}"
        )
    if not path.is_file():
        raise ProofcheckError(f"cannot read {path}: there is no such file; check the name")
    try:
        return reader(path)
    except (ProofcheckError, MemoryError):
        raise
    except Exception as error:  # a damaged archive raises errors of zipfile, zlib and Python's own parser
        raise ProofcheckError(f"cannot read {path}: {str(error).rstrip('.')}; {_SAVE}") from None


def _check_size(path: Path, size: int) -> None:
    if size > _MAX_BYTES:
        raise ProofcheckError(f"{path} holds more than {_MAX_BYTES >> 30} GB: save only the model's own state dict")


def _read_safetensors(path: Path) -> dict[str, Array]:
    """The library's loader for NumPy refuses bfloat16, which is the upper half of a float32."""
    _check_size(path, path.stat().st_size)
    tensors = {}
    for name, tensor in sorted(safetensors.deserialize(path.read_bytes())):  # type: ignore[no-untyped-call]
        if tensor["dtype"] == "BF16":
            values = (np.frombuffer(tensor["data"], "<u2").astype(np.uint32) << 16).view(np.float32)
        elif tensor["dtype"] in _FLOATS:
            values = np.frombuffer(tensor["data"], _FLOATS[tensor["dtype"]])
        else:
            raise ProofcheckError(
                f"no supported layer has the tensor {name!r}, of type {tensor['dtype']}: "
                f"those of TAGConv and GCNConv are read as {', '.join(_FLOATS)} or BF16"
            )
        tensors[name] = values.reshape(tensor["shape"])
    return tensors


def _read_npz(path: Path) -> dict[str, Array]:
    tensors = {}
    with zipfile.ZipFile(path) as archive:
        _check_size(path, sum(member.file_size for member in archive.infolist()))
        for member in archive.namelist():
            name = member.removesuffix(".npy")
            try:
                tensors[name] = np.lib.format.read_array(archive.open(member), allow_pickle=False)
            except ValueError as error:
                raise ProofcheckError(f"{name!r} in {path} is no array of numbers ({error}): {_SAVE}") from None
    return tensors
