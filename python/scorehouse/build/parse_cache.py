"""Guards dbt's saved parse of the project. It holds the models' SQL, and has no checksum."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.util import cache_from_source
from pathlib import Path

import xxhash

from scorehouse.build.changes import code_hash

PARSE_FILES = ("partial_parse.msgpack", "partial_parse.checksum")
_COMPILED_CODE = Path(cache_from_source(__file__)).parent


@contextmanager
def checked_parse(target: Path, project: Path, shareable: bool) -> Iterator[None]:
    """Drop the saved parse unless dbt made it of this very code, and vouch for the new one.

    A home that has none starts from the installation's, which lies with Python's compiled code.
    """
    saved, checksum = (target / name for name in PARSE_FILES)
    shared = _COMPILED_CODE / f"dbt-{target.name}" if shareable else None
    origin = os.fsencode(project) + code_hash(project, ["models", "macros"]).encode()

    def digest() -> bytes:
        return xxhash.xxh3_128_hexdigest(origin + saved.read_bytes()).encode()

    def is_sound() -> bool:
        with suppress(OSError):
            return checksum.read_bytes() == digest()
        return False

    with suppress(OSError):
        if shared and not is_sound():
            _copy(shared, target)
    if is_new := not is_sound():
        with suppress(OSError):
            saved.unlink()
    yield
    with suppress(OSError):
        checksum.write_bytes(digest())
        if shared and is_new:
            _copy(target, shared)


def _copy(source: Path, destination: Path) -> None:
    """Two homes may write at once. The checksum then fails, which costs only a parse."""
    destination.mkdir(parents=True, exist_ok=True)
    for name in PARSE_FILES:
        shutil.copyfile(source / name, destination / name)
