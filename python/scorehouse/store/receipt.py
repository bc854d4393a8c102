"""The note that says what the published file was made from, and when that last held.

It is disposable: without it, a refresh builds, and the marts are as old as their build.
"""

from __future__ import annotations

from contextlib import suppress
from datetime import datetime
from pathlib import Path

import msgspec
import xxhash

from scorehouse.store.home import Home

_READ_BYTES = 1 << 20


class Receipt(msgspec.Struct):
    build_id: int
    token: str
    inputs: str  # a hash of all that the build depended on
    published: str  # a hash of the file's bytes
    confirmed_at: datetime | None = None  # when a refresh last found nothing new


def read_receipt(home: Home) -> Receipt | None:
    with suppress(OSError, msgspec.DecodeError, UnicodeDecodeError):
        return msgspec.json.decode(home.receipt.read_bytes(), type=Receipt)
    return None


def write_receipt(home: Home, receipt: Receipt) -> None:
    fresh = home.receipt.with_suffix(".new")
    fresh.write_bytes(msgspec.json.encode(receipt))
    fresh.replace(home.receipt)


def hash_of_file(path: Path) -> str:
    digest, buffer = xxhash.xxh3_128(), memoryview(bytearray(_READ_BYTES))
    with path.open("rb", buffering=0) as stream:
        while count := stream.readinto(buffer):
            digest.update(buffer[:count])
    return digest.hexdigest()
