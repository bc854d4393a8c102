"""Keeps a file that is read again in another way from counting twice.

Other flags can give the same rows other keys. So a file's state lists the records that stand for
its present text, and a new reading of that text takes their place. What the file held before it
was overwritten or rotated is not among them, and stays. Another map may be a correction, or be
meant for other rows of the file, so what it no longer says stays too, and the load says so.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import pyarrow as pa

from scorehouse.ingest.importers import score_tables
from scorehouse.ingest.importers.fill import KEY_FLAGS, Fill
from scorehouse.ingest.landing.files import FileState
from scorehouse.ingest.landing.open_load import OpenLoad
from scorehouse.store.connection import Connection, scalar
from scorehouse.store.record_versions import delete_records, note_touched, settle_touched

INFERRED = score_tables.IMPORTER.name
MAPPED = "mapped"

_REMEDY = "If that was a mistake, `scorehouse forget` it and load it again"

_OWN_KEYS = "(select kind, record_key from raw.records where load_id = $load)"
_NOTE_STALE = f"""
create or replace temp table stale as
select record_no from raw.records
semi join spans on record_no between first_no and last_no
anti join {_OWN_KEYS} using (kind, record_key)
where load_id in (select load_id from raw.loads where file_key = $file)
    -- A vote with no id keeps its key, and the list of its file's votes says what became of it.
    and (kind != 'council' or $with_councils)
"""
_SPANS_OF_LOADS = """
select load_id, min(record_no), max(record_no) from raw.records where load_id >= ? group by 1
"""
_EARLIER_SPANS = f"""
select min(record_no), max(record_no)
from (
    select record_no, record_no - row_number() over (order by record_no) as span
    from raw.records
    semi join {_OWN_KEYS} using (kind, record_key)
    where load_id in (select load_id from raw.loads where file_key = $file)
)
group by span
order by 1
"""


@dataclass(frozen=True)
class Rereading:
    fill: Fill  # the flags to read it with
    earlier_spans: Sequence[tuple[int, int]] = ()  # the records of another reading of this text
    replaces: bool = False
    remark: str | None = None


def reread(
    known: FileState, given: Fill, format: str, is_same_text: bool, is_file: bool
) -> Rereading:
    """Say how a known file is to be read, given these flags."""
    earlier = known.fill
    changed = [name for name in KEY_FLAGS if getattr(given, name) != getattr(earlier, name)]
    renamed = [name for name in changed if getattr(given, name) and getattr(earlier, name)]
    stays = f"what it held when it was loaded with {earlier} stays too. {_REMEDY}"
    if not is_same_text:
        # A results file that each run overwrites is loaded under a new name each time.
        return Rereading(given, remark=stays if changed and not renamed else None)
    # Two runs can give the very same results, and so can two models on a few rows from Python.
    if "run" in renamed or (renamed and not is_file):
        return Rereading(given, remark=stays)
    fill = given.over(earlier)
    replaces = fill != earlier or INFERRED in (format, known.format)
    kept = f"it keeps the flags that it was loaded with, and is read with {fill}"
    spans = known.spans if replaces or MAPPED in (format, known.format) else ()
    return Rereading(fill, spans, replaces, kept if fill != given else None)


def replace_readings(
    connection: Connection, loads: Iterable[OpenLoad]
) -> Iterator[tuple[int, str]]:
    """Delete what a new reading no longer says. Call it before the loads' records are settled."""
    for load in loads:
        if not (load.earlier_spans and load.replaces and load.is_whole):
            continue
        count = _note_stale(connection, load)
        if scalar(connection, "select count(*) from stale"):
            note_touched(connection, "record_no in (from stale)")
            delete_records(connection, "from stale")
            settle_touched(connection)
            records = f"{count:,} record{'s' * (count != 1)}"
            yield load.load_id, f"this reading takes the place of the {records} of its earlier one"


def readings_that_stay(
    connection: Connection, loads: Iterable[OpenLoad]
) -> Iterator[tuple[int, str]]:
    """Tell of the records that another map made of the same text. Call it before settling too."""
    for load in loads:
        if load.replaces or load.is_resumed or not (load.earlier_spans and load.is_whole):
            continue
        if count := _note_stale(connection, load):
            stay = "1 record stays" if count == 1 else f"{count:,} records stay"
            yield load.load_id, f"{stay} too, from when it was read in another way. {_REMEDY}"


def _note_stale(connection: Connection, load: OpenLoad) -> int:
    """List in `stale` the earlier reading's records that this one lacks. Count the current ones."""
    firsts, lasts = zip(*load.earlier_spans, strict=True)
    connection.register("spans", pa.table({"first_no": firsts, "last_no": lasts}))
    with_councils = not load.replaces and load.state.vote_list is None
    given = {"load": load.load_id, "file": load.file_key, "with_councils": with_councils}
    connection.execute(_NOTE_STALE, given)
    connection.unregister("spans")
    return int(
        scalar(connection, "select count(*) from stale anti join raw.retired using (record_no)")
    )


def note_readings(connection: Connection, loads: Iterable[OpenLoad]) -> None:
    """Note each file's records, also the earlier ones that its new records only repeat."""
    listed = list(loads)
    rows = connection.execute(_SPANS_OF_LOADS, [min(load.load_id for load in listed)]).fetchall()
    spans = {load_id: (first, last) for load_id, first, last in rows}
    for load in listed:
        if load.load_id not in spans:
            continue
        if load.is_known and not load.is_resumed and load.state.vote_list is None:
            given = {"load": load.load_id, "file": load.file_key}
            load.state.spans = connection.execute(_EARLIER_SPANS, given).fetchall()
        load.state.spans = _merged([*load.state.spans, spans[load.load_id]])


def _merged(spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    merged: list[tuple[int, int]] = []
    for first, last in sorted(spans):
        if merged and first <= merged[-1][1] + 1:
            merged[-1] = (merged[-1][0], max(last, merged[-1][1]))
        else:
            merged.append((first, last))
    return merged
