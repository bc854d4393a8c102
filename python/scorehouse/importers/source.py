"""One input file, seen as UTF-8 whatever its compression and encoding."""

from __future__ import annotations

import gzip
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import IO, Any, cast

from scorehouse.importers.interface import Bookmark
from scorehouse.records.decoding import decode_json
from scorehouse.records.limits import MAX_RECORD_BYTES
from scorehouse.records.model import RecordError

_HEAD_BYTES = 64 * 1024


@dataclass(frozen=True)
class ReadOptions:
    """What the user said about how to read files. A change makes a known file be read again."""

    map_file: Path | None = None
    date_order: str | None = None  # `dmy` or `mdy`
    decimal_mark: str | None = None  # `.` or `,`
    encoding: str | None = None


@dataclass
class Source:
    path: Path
    options: ReadOptions = field(default_factory=ReadOptions)
    # Landing sets these two before `read`.
    resume: Bookmark | None = None
    key_prefix: str = ""  # starts the key of a row that has no id of its own

    @cached_property
    def magic(self) -> bytes:
        """The first bytes on disk."""
        with self.path.open("rb") as stream:
            return stream.read(8)

    def open(self) -> IO[bytes]:
        """Open the content as UTF-8 with no byte order mark."""
        if self.magic.startswith(b"\x1f\x8b"):
            return cast(IO[bytes], gzip.open(self.path))
        return self.path.open("rb")

    @cached_property
    def head(self) -> bytes:
        """The start of the content, for recognising it."""
        with self.open() as stream:
            return stream.read(_HEAD_BYTES)

    @cached_property
    def samples(self) -> list[dict[str, Any]]:
        """The first few objects of JSON Lines, of a JSON array, or the file's one object."""
        value = self.document
        if value is None:
            value = []
            with self.open() as stream:
                for _ in range(20):
                    try:
                        value.append(decode_json(stream.readline(MAX_RECORD_BYTES)))
                    except RecordError:
                        continue
        values = value if isinstance(value, list) else [value]
        return [item for item in values[:20] if isinstance(item, dict)]

    @cached_property
    def document(self) -> Any:
        """The whole file as one JSON value; None if it is not one, or is over the size limit."""
        with self.open() as stream:
            try:
                return decode_json(stream.read(MAX_RECORD_BYTES + 1))
            except RecordError:
                return None
