"""Reads one file after another into batches, passing over what is already in raw."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from itertools import repeat
from typing import Any

from scorehouse.errors import InputError
from scorehouse.ingest.importers.discovery import Found, discover
from scorehouse.ingest.importers.fill import Fill
from scorehouse.ingest.importers.interface import Bookmark, Imported, Item, Rejected, Verbatim
from scorehouse.ingest.landing import files
from scorehouse.ingest.landing.batch import Batch
from scorehouse.ingest.landing.files import Digests, FileState
from scorehouse.ingest.landing.filling import Filler
from scorehouse.ingest.landing.open_load import OpenLoad
from scorehouse.ingest.landing.report import LoadReport
from scorehouse.ingest.landing.rereading import INFERRED, MAPPED, Rereading, reread
from scorehouse.ingest.landing.shorthand import written_out
from scorehouse.ingest.landing.tombstones import Tombstones
from scorehouse.ingest.landing.vote_lists import VoteLists
from scorehouse.ingest.landing.votes import HeldVotes
from scorehouse.records.decoding import decode_json, encode_json
from scorehouse.records.model import RecordError
from scorehouse.records.parse import TIME_FIELDS
from scorehouse.records.times import date_order_shown_by
from scorehouse.store.home import stored_name

_BATCH_BYTES = 16 * 1024 * 1024
_FIRST_BATCH_BYTES = 1024 * 1024  # small, so that the fast path learns a user's dimensions early


class Reader:
    def __init__(
        self,
        known: dict[str, FileState],
        first_load_id: int,
        first_record_no: int,
        on_batch: Callable[[Batch], None],
        vote_lists: VoteLists,
        report: LoadReport,
        tombstones: Tombstones,
    ) -> None:
        self.loads: dict[int, OpenLoad] = {}
        self.states: dict[str, FileState] = {}
        self._known = known
        self._vote_lists = vote_lists
        self._next_load_id = first_load_id
        self._batch = Batch(first_record_no)
        self._batch_bytes = _FIRST_BATCH_BYTES
        self._on_batch = on_batch
        self._report = report
        self._tombstones = tombstones
        self._filler = Filler(Fill())  # of the file being read
        self._date_orders: dict[int, str | None] = {}

    @property
    def next_record_no(self) -> int:
        return self._batch.first_record_no + len(self._batch.texts)

    def read(self, found: Found, name: str, key: str, is_scheduled: bool) -> None:
        """Read what is new in a file, or raise InputError if none of it can be read.

        A file that was named counts in full each time. One that only lies in the inbox
        (`is_scheduled`) counts for what is new, and not at all when nothing is.
        """
        known, digests = self._known.get(key), Digests(found.source.path)
        try:
            rereading = _rereading(found, known, digests, is_scheduled)
            found = _with_flags(found, rereading.fill)
            state, is_unchanged = _look(found, known, digests)
        except OSError as error:
            raise InputError(f"{name}: {error.strerror}") from None
        if (
            is_scheduled
            and known
            and known.digest == state.digest
            and not files.wants_retry(known, state.options)
        ):
            self.states[key] = known
            known.watched, known.signature = state.watched, state.signature
            return

        source = found.source
        if known and known.format == MAPPED and state.format == INFERRED and not source.is_named:
            raise InputError(f"{name}: it was loaded with --map; give that again, or name the file")
        load = OpenLoad(
            self._next_load_id, name, key, found.importer, replace(source), state, not is_scheduled
        )
        load.is_resumed = is_unchanged or state.bookmark is not None
        self.loads[load.load_id] = load
        self._next_load_id += 1
        if not is_unchanged:
            load.is_known = known is not None
            load.earlier_spans, load.replaces = rereading.earlier_spans, rereading.replaces
            source.resume, state.bookmark = state.bookmark, None
            load.is_same_text = known is not None and _only_grew(known, state, digests)
            self._filler = Filler(rereading.fill)
            self._take_all(load, found)
            said = (rereading.remark, *self._filler.remarks())
            self._report.remarks += [(name, text) for text in said if text]
        if state.bookmark and not is_unchanged:
            state.digest_to_bookmark = digests.up_to(state.bookmark.offset)
        self.states[key] = state

    def _take_all(self, load: OpenLoad, found: Found) -> None:
        last_line, fault = 0, None
        with closing(HeldVotes(found.source.scratch)) as votes:
            try:
                for item in _items(found):
                    if votes.hold(item, notes_ids=load.state.vote_list is not None):
                        last_line = item.line  # type: ignore[union-attr]
                    else:
                        last_line = self._take(load, item) or last_line
            except InputError as error:
                if not (last_line or load.records_parsed):
                    del self.loads[load.load_id]
                    self._next_load_id -= 1
                    raise
                load.is_whole, fault = False, str(error).removeprefix(f"{found.source.path}: ")
            for item in votes.release(load, self._vote_lists):
                self._take(load, item)
        if fault:
            self._take(load, Rejected(last_line + 1, f"the rest cannot be read: {fault}"))

    def _take(self, load: OpenLoad, item: Item) -> int | None:
        """Add an item to the batch, and return the last line that it covers."""
        if self._batch.size >= self._batch_bytes:
            self.flush()
        batch = self._batch
        if isinstance(item, Imported):
            if self._tombstones.covers_former_case(item):
                load.records_parsed += 1
            else:
                self._add(load, Verbatim([item.line], [encode_json(item.fields)]), item.repairs)
            return item.line
        if isinstance(item, Verbatim):
            self._add(load, item)
            return item.lines[-1] if item.texts else None
        if isinstance(item, Rejected):
            batch.rejected.append((load.load_id, _storable(item)))
            batch.size += len(item.reason) + len(item.text or "")
            load.records_parsed += 1
            return item.line
        if isinstance(item, Bookmark):
            load.state.bookmark = item
        else:
            told = self._report.maps if item.is_map else self._report.remarks
            told.append((load.name, item.text))
        return None

    def _add(self, load: OpenLoad, given: Verbatim, repairs: Sequence[str] = ()) -> None:
        kept = self._tombstones.sifted(given)
        load.records_parsed += len(given.texts) - len(kept.texts)
        if repairs and kept.texts:
            self._batch.repairs[len(self._batch.texts)] = repairs
        if kept.scores is not None:
            self.flush()
            self._batch.scores = kept.scores
        elif given.scores is None:  # a score table fills its own columns
            kept = self._filler.filled(kept)
        for block in written_out(kept) if kept.scores is None else [kept]:
            batch = self._batch
            batch.texts += block.texts
            batch.lines += block.lines
            batch.load_ids += repeat(load.load_id, len(block.texts))
            batch.size += sum(map(len, block.texts))
            load.records_parsed += len(block.texts)
            if batch.size >= self._batch_bytes or batch.scores is not None:
                self.flush()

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


def _rereading(
    found: Found, known: FileState | None, digests: Digests, is_scheduled: bool
) -> Rereading:
    source, format = found.source, found.importer.name
    if known is None or known.is_forgotten:
        return Rereading(source.options.fill)
    given = known.fill if is_scheduled else source.options.fill
    if given == known.fill and {INFERRED, MAPPED}.isdisjoint((format, known.format)):
        return Rereading(given)
    size = source.path.stat().st_size if known.size is None else known.size
    is_same_text = files.is_untouched(known) or known.digest.startswith(digests.up_to(size))
    return reread(known, given, format, is_same_text, is_file=not source.is_final)


def _with_flags(found: Found, fill: Fill) -> Found:
    """Flags can decide which kind of table a file is, so its format is sought again."""
    if fill == found.source.options.fill:
        return found
    source = replace(found.source, options=replace(found.source.options, fill=fill))
    with suppress(InputError):
        found = next(
            each for each in discover(source.path, source.options) if isinstance(each, Found)
        )
    return Found(source, found.importer)


def _look(found: Found, known: FileState | None, digests: Digests) -> tuple[FileState, bool]:
    """Return the file's state, carrying over what need not be read again, and if that is all."""
    source = found.source
    companions = found.importer.companions(source)
    # A new file in the folder may be a companion that was still to be written.
    folder = [source.path.parent] if found.importer.has_companions else []
    watched = [stored_name(path) for path in (source.path, *companions, *folder)]
    state = FileState(
        watched=watched,
        signature=files.signature_of(watched),
        digest="",
        options=files.options_digest(source.options),
        size=source.path.stat().st_size,
        vote_list=known.vote_list if known else None,
        format=found.importer.name,
        fill=source.options.fill,
    )
    if known is None or known.is_forgotten or known.options != state.options:
        known = None
    if known and known.signature and known.signature == state.signature:
        known.watched = watched
        return known, True
    has_grown = (
        known is not None
        and known.bookmark is not None
        and digests.up_to(known.bookmark.offset) == known.digest_to_bookmark
    )
    state.digest = digests.whole(companions, state.size)
    is_unchanged = known is not None and known.digest == state.digest
    if known and (has_grown or is_unchanged):
        state.bookmark, state.digest_to_bookmark = known.bookmark, known.digest_to_bookmark
        state.records_read, state.records_rejected = known.records_read, known.records_rejected
        state.spans = known.spans
    return state, is_unchanged


def _only_grew(known: FileState, state: FileState, digests: Digests) -> bool:
    """Asked of files of votes alone, since it may read the file once more."""
    if known.vote_list is None or known.digest == state.digest:
        return known.vote_list is not None
    return known.size is not None and digests.up_to(known.size) == known.digest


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
