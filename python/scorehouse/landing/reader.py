"""Reads one file after another into batches, passing over what is already in raw."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import repeat
from typing import Any

from scorehouse.errors import InputError
from scorehouse.importers.discovery import Found
from scorehouse.importers.interface import Bookmark, Imported, Importer, Item, Rejected, Verbatim
from scorehouse.importers.source import Source
from scorehouse.landing import files
from scorehouse.landing.batch import Batch
from scorehouse.landing.files import Digests, FileState
from scorehouse.landing.report import STANDARD_INPUT, LoadReport
from scorehouse.records.decoding import decode_json
from scorehouse.records.model import RecordError
from scorehouse.records.parse import TIME_FIELDS
from scorehouse.records.times import date_order_shown_by

_BATCH_BYTES = 16 * 1024 * 1024
_FIRST_BATCH_BYTES = 1024 * 1024  # small, so that the fast path learns a user's dimensions early


@dataclass
class OpenLoad:
    """A load whose records are not yet settled."""

    load_id: int
    name: str
    importer: Importer
    source: Source  # unread, for a second look at its dates
    state: FileState  # its counts are those of the part that was not parsed again
    counts_known_part: bool
    is_resumed: bool = False
    records_parsed: int = 0


class Reader:
    def __init__(
        self,
        known: dict[str, FileState],
        first_load_id: int,
        first_record_no: int,
        on_batch: Callable[[Batch], None],
        report: LoadReport,
    ) -> None:
        self.loads: dict[int, OpenLoad] = {}
        self.states: dict[str, FileState] = {}
        self._known = known
        self._prefixes = {s.digest: s.key_prefix for s in known.values() if not s.is_forgotten}
        self._next_load_id = first_load_id
        self._batch = Batch(first_record_no)
        self._batch_bytes = _FIRST_BATCH_BYTES
        self._on_batch = on_batch
        self._report = report
        self._date_orders: dict[int, str | None] = {}

    @property
    def next_record_no(self) -> int:
        return self._batch.first_record_no + len(self._batch.texts)

    def read(self, found: Found, name: str, is_scheduled: bool) -> None:
        """Read what is new in a file, or raise InputError if none of it can be read.

        A file that was named counts in full each time. One that only lies in the inbox
        (`is_scheduled`) counts for what is new, and not at all when nothing is.
        """
        source, known = found.source, self._known.get(name)
        digests = Digests(source.path)
        try:
            state, is_unchanged = self._look(found, name, digests)
        except OSError as error:
            raise InputError(f"{name}: {error.strerror}") from None
        if (
            is_scheduled
            and known
            and known.digest == state.digest
            and not wants_retry(known, state.options)
        ):
            self.states[name] = known
            known.watched, known.signature = state.watched, state.signature
            return

        load = OpenLoad(
            self._next_load_id, name, found.importer, replace(source), state, not is_scheduled
        )
        load.is_resumed = is_unchanged or state.bookmark is not None
        self.loads[load.load_id] = load
        self._next_load_id += 1
        if not is_unchanged:
            source.resume, source.key_prefix = state.bookmark, state.key_prefix
            state.bookmark = None
            self._take_all(load, found)
        if state.bookmark and not is_unchanged:
            state.digest_to_bookmark = digests.up_to(state.bookmark.offset)
        self.states[name] = state

    def _look(self, found: Found, name: str, digests: Digests) -> tuple[FileState, bool]:
        """Return the file's state, carrying over what need not be read again."""
        source, known = found.source, self._known.get(name)
        companions = found.importer.companions(source)
        # A new file in the folder may be a companion that was still to be written.
        folder = [source.path.parent] if found.importer.has_companions else []
        watched = [files.stored_name(path) for path in (source.path, *companions, *folder)]
        state = FileState(
            watched=watched,
            signature=files.signature_of(watched),
            digest="",
            options=files.options_digest(source.options),
            key_prefix=name,
        )
        if known is None or known.is_forgotten or known.options != state.options:
            known = None
        if known and known.signature and known.signature == state.signature:
            return known, True
        has_grown = (
            known is not None
            and known.bookmark is not None
            and name != STANDARD_INPUT
            and digests.up_to(known.bookmark.offset) == known.digest_to_bookmark
        )
        state.digest = digests.whole(companions)
        is_unchanged = known is not None and known.digest == state.digest
        if known and (has_grown or is_unchanged):
            state.bookmark, state.digest_to_bookmark = known.bookmark, known.digest_to_bookmark
            state.records_read, state.records_rejected = known.records_read, known.records_rejected
        # Rows keyed by position take the keys of a byte-identical file, and so count once.
        own_prefix = f"stdin:{state.digest[:16]}" if name == STANDARD_INPUT else name
        state.key_prefix = self._prefixes.setdefault(state.digest, own_prefix)
        return state, is_unchanged

    def _take_all(self, load: OpenLoad, found: Found) -> None:
        last_line = 0
        try:
            for item in _items(found):
                last_line = self._take(load, item) or last_line
                if self._batch.size >= self._batch_bytes:
                    self.flush()
        except InputError as error:
            if not load.records_parsed:
                del self.loads[load.load_id]
                self._next_load_id -= 1
                raise
            cause = str(error).removeprefix(f"{found.source.path}: ")
            self._take(load, Rejected(last_line + 1, f"the rest cannot be read: {cause}"))

    def _take(self, load: OpenLoad, item: Item) -> int | None:
        """Add an item to the batch, and return the last line that it covers."""
        batch = self._batch
        if isinstance(item, Imported):
            if item.repairs:
                batch.repairs[len(batch.texts)] = item.repairs
            item = Verbatim([item.line], [_encode(item.fields).encode(errors="replace")])
        if isinstance(item, Verbatim):
            batch.texts += item.texts
            batch.lines += item.lines
            batch.load_ids += repeat(load.load_id, len(item.texts))
            batch.size += sum(map(len, item.texts))
            load.records_parsed += len(item.texts)
            return item.lines[-1] if item.texts else None
        if isinstance(item, Rejected):
            batch.rejected.append((load.load_id, _storable(item)))
            batch.size += len(item.reason) + len(item.text or "")
            load.records_parsed += 1
            return item.line
        if isinstance(item, Bookmark):
            load.state.bookmark = item
        else:
            self._report.remarks.append((load.name, item.text))
        return None

    def flush(self) -> None:
        batch, self._batch = self._batch, Batch(self.next_record_no)
        self._batch_bytes = _BATCH_BYTES
        if batch.size:
            self._on_batch(batch)

    def date_order_of(self, load_id: int) -> str | None:
        """Return the order that the user gave, else the one that the file's other dates show."""
        if load_id not in self._date_orders:
            load = self.loads[load_id]
            order = load.source.options.date_order
            if order is None:
                shown = set(map(date_order_shown_by, _times(load))) - {None}
                order = shown.pop() if len(shown) == 1 else None
            self._date_orders[load_id] = order
        return self._date_orders[load_id]


def wants_retry(known: FileState, options: str) -> bool:
    """Say whether other options might read what was rejected before."""
    return known.records_rejected > 0 and known.options != options and not known.is_forgotten


# The standard encoder, because it keeps NaN, which must not turn into an absent score.
_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=str).encode


def _items(found: Found) -> Iterator[Item]:
    try:
        yield from found.importer.read(found.source)
    except OSError as error:
        raise InputError(f"{found.source.path}: {error.strerror or error}") from None


def _storable(item: Rejected) -> Rejected:
    reason, text, record_id = (
        part and part.encode(errors="replace").decode()
        for part in (item.reason, item.text, item.record_id)
    )
    return Rejected(item.line, reason or "unreadable", text, record_id)


def _times(load: OpenLoad) -> Iterator[object]:
    records: list[Any]
    try:
        for item in _items(Found(replace(load.source), load.importer)):
            records = [item.fields] if isinstance(item, Imported) else []
            if isinstance(item, Verbatim):
                records = [_decoded_or_none(text) for text in item.texts]
            for fields in records:
                if isinstance(fields, dict):
                    yield from map(fields.get, TIME_FIELDS)
    except InputError:
        return


def _decoded_or_none(text: bytes) -> object:
    try:
        return decode_json(text)
    except RecordError:
        return None
