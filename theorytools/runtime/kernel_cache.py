"""Machine code on disk that is never stale, and never another kernel's.

Numba's own cache misses a change to a helper in another file, even after an upgrade. It also
numbers its files through an index, so that two processes that write at once, or one that is
killed, can leave a kernel with the code for other types, another processor or an older source.
Here a file is named by a digest of all that its code was made from.
"""

import hashlib
import os
import pickle
import sys
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np

from .kernel_sources import source_digest
from .numba_internals import Kernel

_TOOLCHAIN = sys.version, numba.__version__, llvmlite.__version__, np.__version__

SUPERSEDED_SECONDS = 24 * 3600
"""Code for another source of a kernel is kept this long, so that switching branches is cheap."""


def _named_tuples(numba_type: Any) -> Iterator[type]:
    """The named tuples in an argument. A type prints without the order of their fields."""
    if isinstance(numba_type, numba.types.BaseNamedTuple):
        yield numba_type.instance_class
    if isinstance(numba_type, tuple | numba.types.BaseTuple):
        for member in numba_type:
            yield from _named_tuples(member)


class KernelFiles:
    """A file for each source, signature and processor. It starts with a checksum."""

    def __init__(self, kernel: Kernel, folder: str, pickled: Callable[[object], bytes]) -> None:
        self.kernel, self.folder, self.pickled = kernel, Path(folder), pickled

    def _path(self, key: tuple[Any, ...]) -> Path:
        signature, processor = key[:2]
        target = source_digest(repr(signature), processor, numba.config.BOUNDSCHECK, _TOOLCHAIN)
        source = source_digest(self.kernel, list(_named_tuples(signature)))
        name = f"{self.kernel.__module__.rpartition('.')[2]}.{self.kernel.__name__}"
        return self.folder / f"{name}.{target[:24]}.{source[:24]}.nbc"

    def _checksum(self, path: Path, code: bytes) -> bytes:
        return hashlib.sha256(path.name.encode() + code).digest()

    def has(self, key: tuple[Any, ...]) -> bool:
        return self._path(key).exists()

    def load(self, key: tuple[Any, ...]) -> object:
        path = self._path(key)
        with suppress(OSError):
            stored = path.read_bytes()
            checksum, code = stored[:32], stored[32:]
            if checksum == self._checksum(path, code):
                return pickle.loads(code)
        return None

    def save(self, key: tuple[Any, ...], code: object) -> None:
        path, stored = self._path(key), self.pickled(code)
        partial = path.with_name(f"{uuid.uuid4().hex}.tmp")
        try:
            partial.write_bytes(self._checksum(path, stored) + stored)
            os.replace(partial, path)
        finally:
            partial.unlink(missing_ok=True)
        kernel_and_target = path.name.rsplit(".", 2)[0]
        for other in self.folder.glob(f"{kernel_and_target}.*.nbc"):
            if other.stat().st_mtime < time.time() - SUPERSEDED_SECONDS:
                other.unlink()
