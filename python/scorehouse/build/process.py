"""Tuning for processes that are scorehouse's own: a command, or its dbt worker.

The Python API never applies it, since there the process is the caller's.
"""

from __future__ import annotations

import ctypes
import os
import sys
from contextlib import suppress

# pandera, pyarrow and DuckDB import these if they happen to be installed, which takes a second.
_UNUSED_LIBRARIES = ("pandas", "hypothesis")
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


class _AsIfNotInstalled:
    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if name in _UNUSED_LIBRARIES:
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)


def skip_unused_libraries() -> None:
    sys.meta_path.insert(0, _AsIfNotInstalled())


def tune_for_landing() -> None:
    skip_unused_libraries()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # idle ones spin, here and in the worker
    # Batches are small, and the writer and dbt keep the other cores busy.
    if (os.cpu_count() or 1) <= 2:
        os.environ.setdefault("POLARS_MAX_THREADS", "1")
    keep_freed_memory()


def keep_freed_memory() -> None:
    """Left alone, glibc gives each batch's memory back to the system and faults it in again."""
    with suppress(OSError, AttributeError, TypeError):
        set_option = ctypes.CDLL(None).mallopt
        set_option(_M_MMAP_THRESHOLD, 32 << 20)
        set_option(_M_TRIM_THRESHOLD, 128 << 20)
