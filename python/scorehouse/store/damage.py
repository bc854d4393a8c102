"""Finds out whether a database file is damaged, and says what to do about it."""

from __future__ import annotations

import re
import struct
from collections.abc import Iterable
from pathlib import Path

from scorehouse.errors import BuildError
from scorehouse.store.home import Home

# A file is three headers, then blocks. Each of them starts with a checksum of its other words.
_HEADER_BYTES = 4096
_CHECKSUM_SEED, _CHECKSUM_FACTOR = 5381, 0xBF58476D1CE4E5B9
_BLOCK_SIZES = [1 << bits for bits in range(14, 19)]
_READ_BYTES = 1 << 20
HEADERS = -1
_SIGNS = re.compile("Corrupt database|not read enough bytes|not a valid DuckDB database")


def looks_damaged(path: Path) -> bool:
    """An unused block can fail its check too, so a sound file may now and then look damaged."""
    return bool(bad_blocks(path))


def bad_blocks(path: Path) -> list[int]:
    """Check every checksum, which DuckDB does only for the blocks that a query reads.

    Return the numbers of the blocks that fail or are missing, or just `HEADERS`.
    """
    try:
        stream = path.open("rb")
    except FileNotFoundError:
        return []
    with stream:
        headers = stream.read(3 * _HEADER_BYTES)
        if len(headers) < 3 * _HEADER_BYTES or _failing(headers, _HEADER_BYTES):
            return [HEADERS]
        # Of the last two headers, the one that was written later holds.
        _, _, _, block_count, block_size = max(
            struct.unpack_from("<5Q", headers, n * _HEADER_BYTES + 8) for n in (1, 2)
        )
        if block_size not in _BLOCK_SIZES:
            return [HEADERS]
        bad, step = [], _READ_BYTES // block_size
        for first in range(0, block_count, step):
            wanted = min(step, block_count - first) * block_size
            blocks = stream.read(wanted).ljust(wanted, b"\0")
            bad += [first + place for place in _failing(blocks, block_size)]
        return bad


def _failing(blocks: bytes, block_size: int) -> list[int]:
    import numpy as np

    words = np.frombuffer(blocks, "<u8").reshape(-1, block_size // 8)
    sums = np.bitwise_xor.reduce(words[:, 1:] * np.uint64(_CHECKSUM_FACTOR), axis=1)
    return list(map(int, np.flatnonzero(sums ^ np.uint64(_CHECKSUM_SEED) != words[:, 0])))


def damage_behind(failure: str, paths: Iterable[Path]) -> BuildError | None:
    """Name the damaged file that caused this failure, if one did. DuckDB seldom says which."""
    lines = (line for line in failure.splitlines() if _SIGNS.search(line))
    cause = next(lines, None)
    path = cause and next(filter(looks_damaged, paths), None)
    if not cause or not path:
        return None
    is_raw = path.name == Home(path.parent).raw.name
    remedy = "restore it from a backup" if is_raw else "`scorehouse refresh` writes it afresh"
    return BuildError(f"{path} is damaged; {remedy}. ({cause.strip()})")
