"""Turns a batch of records' texts into frames for the raw tables."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Protocol

import msgspec
import numpy as np
import polars as pl
import pyarrow as pa
import xxhash

from scorehouse.ingest.contracts import SCHEMAS
from scorehouse.ingest.importers.interface import Rejected
from scorehouse.ingest.landing.careful import RowCollector
from scorehouse.ingest.landing.columns import Gathered, Integers, Shaped, Tables
from scorehouse.ingest.landing.fast_case import FastCases
from scorehouse.ingest.landing.fast_council import FastCouncils
from scorehouse.ingest.landing.fast_judge import FastJudgements
from scorehouse.ingest.landing.fast_score import FastScores
from scorehouse.ingest.landing.fast_table import shape_table
from scorehouse.ingest.landing.tombstones import Tombstones
from scorehouse.records import limits
from scorehouse.records.decoding import decode_json, encode_json
from scorehouse.records.keys import apparent_key
from scorehouse.records.model import PLAIN_VERDICTS, Record, RecordError, Repair, VerdictWords
from scorehouse.records.parse import parse_record
from scorehouse.records.secrets import text_without_secrets
from scorehouse.records.times import AmbiguousDateError
from scorehouse.records.variants import with_safe_variants

# Records are decoded this much at a time, and their fields gathered while they are still in the
# processor's cache.
_CACHED_BYTES = 128 * 1024
# A native record's variant, or what a tool's own row calls the settings that would make one.
_MAY_HOLD_SETTINGS = re.compile(r"[vV]ariant|config|provider|_args")


@dataclass
class Batch:
    """Records in the order read, from one file or several."""

    first_record_no: int
    texts: list[bytes] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    load_ids: list[int] = field(default_factory=list)
    repairs: dict[int, Sequence[str]] = field(default_factory=dict)  # the importer's, by index
    rejected: list[tuple[int, Rejected]] = field(default_factory=list)  # with each one's load
    size: int = 0
    scores: pl.DataFrame | None = None  # all its records as columns, if they came so


class _FastPath(Protocol):
    @property
    def decoder(self) -> msgspec.json.Decoder[Any]: ...

    def gather(self, records: list[Any], into: Gathered, /) -> None: ...

    def shape(self, gathered: Gathered, numbers: Integers, /) -> Shaped: ...


class BatchShaper:
    """Sends clean records down a fast path, and only the odd ones down the careful path."""

    def __init__(
        self,
        date_order_of: Callable[[int], str | None],
        tombstones: Tombstones | None = None,
        words: VerdictWords = PLAIN_VERDICTS,
    ) -> None:
        self._date_order_of = date_order_of
        self._tombstones = tombstones or Tombstones()
        self._words = words
        self._councils = FastCouncils()
        self._fast_paths: list[_FastPath] = [
            self._councils,
            FastCases(words),
            FastJudgements(),
            FastScores(words),
        ]

    def shape(self, batch: Batch) -> Tables:
        """Return the batch's rows by table. An erased record is left out, as if skipped."""
        payloads, odd = _screened(batch.texts)
        parts: dict[str, list[pl.DataFrame]] = defaultdict(list)
        shapes = self._shape_clean(batch, odd)
        clean = [_less_the_odd(each, batch.first_record_no, odd) for each in shapes]
        for tables in (clean, [self._shape_odd(batch, odd, payloads)]):
            for table, frame in (item for each in tables for item in each.items()):
                parts[table].append(frame)
        shaped = {table: pl.concat(frames) for table, frames in parts.items()}
        if "other_scores" in shaped:
            self._councils.learn(sorted(shaped["other_scores"]["dimension"].unique()))
        if "heads" in shaped:
            shaped["records"] = _records(shaped.pop("heads"), batch, payloads)
            shaped = _without(shaped, list(self._tombstones.numbers_among(shaped)))
        shaped["rejections"] = pl.DataFrame(
            list(self._rejections(batch)), SCHEMAS["rejections"], orient="row"
        )
        return {table: frame for table, frame in shaped.items() if frame.height}

    def _shape_clean(self, batch: Batch, odd: set[int]) -> list[Shaped]:
        """Shape what the fast paths can, and add the indexes of the rest to `odd`."""
        if batch.scores is not None:
            tables, flagged = shape_table(batch.scores, batch.first_record_no)
            screened = np.array(list(odd), np.int64) + batch.first_record_no
            return [Shaped(tables, [*flagged, screened])]
        indexes: dict[_FastPath, list[int]] = defaultdict(list)
        gathered: dict[_FastPath, Gathered] = defaultdict(lambda: defaultdict(list))
        clean = [index for index in range(len(batch.texts)) if index not in odd]
        step = max(1, len(batch.texts) * _CACHED_BYTES // max(1, batch.size))
        for start in range(0, len(clean), step):
            for path, records in self._decode(batch.texts, clean[start : start + step]).items():
                if path is None:
                    odd.update(records)
                else:
                    indexes[path] += records.keys()
                    path.gather(list(records.values()), gathered[path])

        return [
            path.shape(gathered[path], np.array(own) + batch.first_record_no)
            for path, own in indexes.items()
        ]

    def _decode(
        self, texts: list[bytes], indexes: list[int]
    ) -> dict[_FastPath | None, dict[int, Any]]:
        """Return the records that each fast path takes, by index; under None, the others."""
        decoded: dict[_FastPath | None, dict[int, Any]] = defaultdict(dict)
        paths = self._fast_paths
        for index in indexes:
            for path in paths:
                try:
                    record = path.decoder.decode(texts[index])
                except msgspec.DecodeError:
                    continue
                decoded[path][index] = record
                if path is not paths[0]:  # the next record is likely of the same kind
                    paths.remove(path)
                    paths.insert(0, path)
                break
            else:
                decoded[None][index] = None
        return decoded

    def _shape_odd(self, batch: Batch, odd: set[int], payloads: pl.Series) -> Tables:
        """Shape the rest. One whose variant holds a secret is written again, also in `payloads`."""
        collector = RowCollector()
        refused, rewritten = set(), []
        for index in sorted(odd):
            text, load_id = batch.texts[index], batch.load_ids[index]
            fields: Any = None
            try:
                given = decode_json(text)
                if [fields := with_safe_variants(given)] != [given]:
                    text = batch.texts[index] = encode_json(fields)
                    rewritten.append(index)
                collector.add(batch.first_record_no + index, self._parse(fields, load_id), fields)
            except RecordError as error:
                refused.add(index)
                shown = text.decode(errors="replace")
                item = Rejected(batch.lines[index], str(error), shown, apparent_key(fields))
                batch.rejected.append((load_id, item))
        for index in batch.repairs.keys() - refused:
            for reason in batch.repairs[index]:
                collector.add_repair(batch.first_record_no + index, Repair(reason))
        if rewritten:
            payloads.scatter(rewritten, [batch.texts[index].decode() for index in rewritten])
        return collector.tables()

    def _parse(self, fields: object, load_id: int) -> Record:
        try:
            return parse_record(fields, None, self._words)
        except AmbiguousDateError:
            return parse_record(fields, self._date_order_of(load_id), self._words)

    def _rejections(self, batch: Batch) -> Iterator[tuple[object, ...]]:
        """A text that cannot be read has no fields to go by, so all that looks secret is hidden."""
        for load_id, given in batch.rejected:
            reason, text = given.reason, given.text
            if text and _MAY_HOLD_SETTINGS.search(text):
                reason, text = text_without_secrets(reason), text_without_secrets(text)
            if not any(map(self._tombstones.covers_rejection, (given, replace(given, text=text)))):
                yield load_id, given.line, given.record_id, reason, text, None


def _less_the_odd(shaped: Shaped, first_record_no: int, odd: set[int]) -> Tables:
    numbers = np.unique(np.concatenate([np.asarray(each) for each in shaped.odd]))
    odd.update((numbers - first_record_no).tolist())
    return _without(shaped.tables, numbers.tolist())


def _without(tables: Tables, numbers: list[int]) -> Tables:
    if not numbers:
        return tables
    kept = ~pl.col("record_no").is_in(numbers)
    return {table: frame.filter(kept) for table, frame in tables.items()}


def _screened(texts: list[bytes]) -> tuple[pl.Series, set[int]]:
    """Return the texts as a column, and the indexes of those that a fast path must not see.

    msgspec skips over unknown fields without checking their encoding or their depth.
    """
    column = pa.array(texts, pa.large_binary())
    _, offset_buffer, data_buffer = column.buffers()
    offsets = np.frombuffer(offset_buffer, np.int64, len(texts) + 1)
    data = np.frombuffer(data_buffer, np.uint8)
    openings = np.concatenate(
        [  # `[` and `{` differ in one bit
            start + np.flatnonzero((data[start : start + _CACHED_BYTES] | 0x20) == ord("{"))
            for start in range(0, len(data) + 1, _CACHED_BYTES)
        ]
    )
    crowded = np.flatnonzero(np.diff(np.searchsorted(openings, offsets)) > limits.MAX_DEPTH)
    odd = {index for index in crowded.tolist() if limits.is_too_deep(texts[index])}
    odd.update(np.flatnonzero(np.diff(offsets) > limits.MAX_RECORD_BYTES).tolist())
    try:
        return pl.Series(column.cast(pa.large_string())), odd
    except pa.ArrowInvalid:
        readable = [text.decode(errors="replace") for text in texts]
        odd.update(index for index, text in enumerate(readable) if "\ufffd" in text)
        return pl.Series(readable), odd


def _records(heads: pl.DataFrame, batch: Batch, payloads: pl.Series) -> pl.DataFrame:
    heads = heads.sort("record_no")
    read = pl.DataFrame(
        {
            "load_id": np.array(batch.load_ids, np.int64),
            "line": np.array(batch.lines, np.int64),
            "text_hash": np.fromiter(map(xxhash.xxh3_64_intdigest, batch.texts), np.uint64),
            "payload": payloads,
        }
    )
    if heads.height < read.height:
        read = read[heads["record_no"] - batch.first_record_no]
    return heads.hstack(read).select(SCHEMAS["records"].names())
