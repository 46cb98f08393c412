"""Machine code on disk that is never stale, and never another kernel's.

Numba's own cache misses a change to a helper in another file, even after an upgrade. It also
numbers its files through an index, so that two processes that write at once, or one that is
killed, can leave a kernel with the code for other types, another processor or an older source.
"""

import hashlib
import os
import pickle
import re
import uuid
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core import serialize
from numba.core.caching import FunctionCache

_SIBLINGS = re.compile(rb"^from \.(?:(\w+) import| import (\([^)]*\)|.*))", re.MULTILINE)


def _digest(*parts: bytes) -> bytes:
    return hashlib.sha256(b"".join(parts)).digest()


@cache
def _source_digest(path: Path) -> bytes:
    """Of a file and of all that it imports from its own folder, when they were first used."""
    text = path.read_bytes()
    names = re.findall(rb"\w+", b" ".join(map(b"".join, _SIBLINGS.findall(text))))
    siblings = (path.with_name(f"{name.decode()}.py") for name in names)
    return _digest(text, *map(_source_digest, filter(Path.exists, siblings)))


class _Files:
    """A file for each signature and processor, which starts with a digest of all that it is."""

    def __init__(self, stem: Path, stamp: bytes) -> None:
        self.stem, self.stamp = stem, stamp

    def _path(self, key: Any) -> Path:
        described = repr([*key[:2], numba.config.BOUNDSCHECK]).encode()
        return Path(f"{self.stem}.{_digest(described).hex()[:24]}.nbc")

    def _seal(self, path: Path, code: bytes) -> bytes:
        return _digest(self.stamp, path.name.encode(), code)

    def load(self, key: Any) -> Any:
        path = self._path(key)
        with suppress(OSError):
            stored = path.read_bytes()
            seal, code = stored[:32], stored[32:]
            if seal == self._seal(path, code):
                stored_key, data = pickle.loads(code)
                return data if stored_key == key else None
        return None

    def save(self, key: Any, data: Any) -> None:
        path, code = self._path(key), serialize.dumps((key, data))
        partial = path.with_name(f"{uuid.uuid4().hex}.tmp")
        try:
            partial.write_bytes(self._seal(path, code) + code)
            os.replace(partial, path)
        finally:
            partial.unlink(missing_ok=True)


class KernelCache(FunctionCache):
    """Numba's cache, in the folder that it chooses, with files of our own."""

    def __init__(self, function: Any) -> None:
        super().__init__(function)
        sources = Path(function.__code__.co_filename), Path(__file__).with_name("jit.py")
        stamp = _digest(numba.__version__.encode(), *map(_source_digest, sources))
        self._cache_file = _Files(Path(self.cache_path, self._impl.filename_base), stamp)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(OSError):  # a full disk costs only a later compilation
            super().save_overload(signature, compiled)
