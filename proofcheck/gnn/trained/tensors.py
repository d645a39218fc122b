"""Arrays from lists, from NumPy and from a framework's tensors, without importing the framework."""

from reprlib import repr as brief
from typing import Any

import numpy as np
from scipy.sparse import issparse

from proofcheck.errors import ProofcheckError
from proofcheck.gnn import entries
from proofcheck.gnn.arithmetic import Array


def as_array(value: Any, name: str) -> Array:
    """The entries as they were given."""
    if hasattr(value, "detach"):  # PyTorch. NumPy has no bfloat16, which float32 holds exactly.
        value = value.detach().cpu().to_dense()
        value = (value.float() if "bfloat" in str(value.dtype) else value).numpy()
    try:
        array = np.asarray(value.toarray() if issparse(value) else value)
    except ValueError:
        raise ProofcheckError(f"the rows of {name} differ in length: give a rectangular array") from None
    if not array.ndim:
        raise ProofcheckError(f"{name} is {brief(value)}: give an array of numbers")
    return array


def as_floats(value: Any, name: str) -> Array:
    array = as_array(value, name)
    if not array.size:
        raise ProofcheckError(f"{name} has shape {array.shape}: give an array with some numbers in it")
    return entries.converted(array, name, exact=False)
