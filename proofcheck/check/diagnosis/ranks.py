"""How unlikely a slip is."""

from collections.abc import Callable
from typing import TypeAlias

from proofcheck.claims.nodes import Term

LIKELY, POSSIBLE, UNLIKELY = range(3)
Change: TypeAlias = tuple[int, Callable[[], Term]]  # built late, since many are ill-sorted
