"""One file while it is being landed."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from scorehouse.ingest.importers.interface import Importer
from scorehouse.ingest.importers.source import Source
from scorehouse.ingest.landing.files import FileState


@dataclass
class OpenLoad:
    """A load whose records are not yet settled."""

    load_id: int
    name: str
    file_key: str
    importer: Importer
    source: Source  # unread, for a second look at its dates
    state: FileState  # its counts are those of the part that was not parsed again
    counts_known_part: bool
    is_resumed: bool = False
    is_same_text: bool = False  # the bytes that were read last time are still its first
    is_whole: bool = True  # it could be read to its end
    records_parsed: int = 0
    is_known: bool = False  # the file was loaded before
    earlier_spans: Sequence[tuple[int, int]] = ()  # of its records, if it was read in another way
    replaces: bool = False  # those of them that it no longer says
