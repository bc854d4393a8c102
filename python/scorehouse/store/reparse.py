"""Fills the columns that format version 2 added, from the payloads that version 1 stored."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, replace
from datetime import datetime
from typing import Any

import pyarrow as pa
import xxhash

from scorehouse.records.decoding import decode_json, encode_json
from scorehouse.records.keys import identity_of
from scorehouse.records.model import SCORE, Case, Council, Judgement, Record, RecordError
from scorehouse.records.parse import kind_of, parse_record
from scorehouse.records.score import members_of
from scorehouse.records.secrets import text_without_secrets
from scorehouse.records.texts import TEXT_FIELDS, TOKEN_FIELDS, texts_of
from scorehouse.records.values import any_text
from scorehouse.records.variants import with_safe_variants
from scorehouse.store.connection import Connection, scalar
from scorehouse.store.raw_tables import TABLES
from scorehouse.store.record_versions import settle_touched

_RECORDS_AT_ONCE = 8_192
_LOG_FORMATS = ("inspect", "promptfoo", "alpaca-eval", "lm-eval")
_TABLE_FORMATS = ("case-table", "judge-table", "review-table", "battles")
_BETTER_READ = (*_TABLE_FORMATS, "mt-bench", "llm-council", "failproof", "proofloop")
# Columns that were unknown, and so were kept under their headers' own spelling.
_NEW_COLUMNS = {
    name.replace("_", ""): name
    for name in (
        *("variant", "cluster", "grader", "grader_kind", "question_id", "prompt_id"),
        *(*TEXT_FIELDS, *TOKEN_FIELDS),
    )
}

# Parsing is slow, so only payloads that may have something for the new columns are read.
_CANDIDATES = rf"""
select record_no, format, recorded_at, payload
from raw.records
inner join raw.loads using (load_id)
where record_no between ? and ? and (
    format in {(*_LOG_FORMATS, "mt-bench")}
    or format in {_TABLE_FORMATS}
        and regexp_matches(payload, '(?i)variant|cluster|grader|(question|prompt).?id')
    or regexp_matches(payload, '"(variant|cluster|tags|metadata|log)"|\\u00[67]')
    or kind = 'case' and regexp_matches(payload, '"(grader|grader_kind|metrics?|credit|accuracy)"')
)
"""
_WITH_TEXTS = r"""
select record_no, kind, format, payload
from raw.records
inner join raw.loads using (load_id)
where record_no between ? and ? and if(
    kind = 'council',
    regexp_matches(payload, '(?s)"query"|"(reviews|rankings)".*("text"|"ranking"\s*:\s*")'),
    regexp_matches(payload, '(?i)description|input|output|expected|reason|"error"\s*:')
)
order by record_no
"""

# What is worked out afresh: a name for it, the table that it is for, its key and its columns.
_CONTEXT = ("cluster", "tags", "log_of", "log_at", "is_unfinished")
_UPDATES = {
    "contexts": ("records", ["record_no"], _CONTEXT),
    "payloads": ("records", ["record_no"], ("payload", "text_hash")),
    "cases": ("cases", ["record_no"], ("variant", "accuracy", "grader", "is_human")),
    "responses": ("responses", ["record_no", "response_no"], ("variant",)),
    "judgements": ("judgements", ["record_no"], ("variant",)),
}

_REKEY = """
create temp table split_keys as
select kind, record_key, record_no, coalesce(new_key, record_key) as new_key
from raw.records
left join new_keys using (record_no)
where (kind, record_key) in (
    select (kind, record_key) from raw.records semi join new_keys using (record_no)
);

-- A line that a later one replaced may now have a key of its own.
delete from raw.retired where record_no in (
    select record_no from split_keys
    qualify min(new_key) over same_key != max(new_key) over same_key
);
update raw.records set kind = new_kind, record_key = new_key
from new_keys where records.record_no = new_keys.record_no;
delete from raw.cases where record_no in (select record_no from raw.scores);

create or replace temp table touched as
select kind, record_key from raw.records semi join split_keys using (record_no);
drop table split_keys;
drop table new_keys;
""".replace("same_key", "(partition by kind, record_key)")

# Reading a file afresh would undo another file's corrections of it. A log keeps its turn.
_MARK_MISREAD = f"""
with corrected as (
    select file_key from raw.records inner join raw.loads using (load_id)
    qualify arg_max(file_key, record_no) over same_key != file_key
        and arg_max(text_hash, record_no) over same_key != text_hash
)
update raw.files set state = json_merge_patch(state, '{{"was_misread": true}}')
where file_key in (
    select file_key from raw.loads group by file_key
    having arg_max(format, load_id) in {_LOG_FORMATS}
        or arg_max(format, load_id) in {_BETTER_READ} and file_key not in (from corrected)
)
""".replace("same_key", "(partition by kind, record_key)")

_Rows = dict[str, list[dict[str, Any]]]


def reparse(connection: Connection) -> None:
    connection.execute(
        "create temp table new_keys (record_no bigint, new_kind varchar, new_key varchar)"
    )
    end = scalar(connection, "select next_record_no from raw.meta")
    for first in range(1, end, _RECORDS_AT_ONCE):
        rows: _Rows = defaultdict(list)
        span = [first, first + _RECORDS_AT_ONCE - 1]
        for number, *record in connection.execute(_WITH_TEXTS, span).fetchall():
            if texts := _texts(*record):
                rows["texts"].append(texts | {"record_no": number})
        for number, *record in connection.execute(_CANDIDATES, span).fetchall():
            for name, row in _changes(*record):
                rows[name].append(row | {"record_no": number})
        _apply(connection, rows)
    connection.execute(_REKEY)
    settle_touched(connection)
    connection.execute(_MARK_MISREAD)
    _hide_rejected_secrets(connection)


def _texts(kind: str, format_name: str, payload: str) -> dict[str, Any] | None:
    try:
        return texts_of(kind, _as_now_imported(format_name, decode_json(payload.encode())))
    except RecordError:
        return None


def _changes(
    format_name: str, recorded_at: datetime | None, payload: str
) -> Iterator[tuple[str, dict[str, Any]]]:
    try:
        given = decode_json(payload.encode())
        as_read = _as_now_imported(format_name, given)
        fields = with_safe_variants(as_read)
        if kind_of(fields) == SCORE:  # with no `kind`, a score's error was taken for a case
            fields = next(members_of(fields))
        # The time is as it was read then, by a date order that is no longer known.
        record = parse_record(fields | {"timestamp": recorded_at, "timestamp_utc": None})
    except RecordError:
        return
    if fields != as_read:
        text = encode_json(fields)
        yield "payloads", {"payload": text.decode(), "text_hash": xxhash.xxh3_64_intdigest(text)}
    context = record.context
    if format_name in _LOG_FORMATS and isinstance(record, Case):
        # With no `is_unfinished`, it is older than every log that is read now.
        context = replace(context, log_of=_scope(format_name, record, fields.get("metric")))
    if format_name in ("battles", "mt-bench") and context.cluster is None:
        question = any_text(fields.get("question_id") or fields.get("prompt_id"))
        context = replace(context, cluster=question)
    if any(cells := [getattr(context, name) for name in _CONTEXT]):
        yield "contexts", dict(zip(_CONTEXT, cells, strict=True))
    yield from _own_changes(record)


def _as_now_imported(format_name: str, fields: dict[str, Any]) -> dict[str, Any]:
    """Return a table's record with the new columns as its importer now hands them over."""
    if format_name == "mapped":  # a column that the map does not name is no field
        return {name: cell for name, cell in fields.items() if name not in _NEW_COLUMNS.values()}
    if format_name not in _TABLE_FORMATS:
        return fields
    row = {
        _NEW_COLUMNS.get(re.sub(r"[\W_]", "", header.lower()), header): cell
        for header, cell in fields.items()
    }
    with suppress(RecordError):
        if isinstance(settings := decode_json(str(row.get("variant")).encode()), dict):
            row["variant"] = settings
    return row


def _own_changes(record: Record) -> Iterator[tuple[str, dict[str, Any]]]:
    kind, key = identity_of(record)
    if isinstance(record, Council):
        for number, response in enumerate(record.responses, start=1):
            if response.variant:
                yield "responses", {"response_no": number, "variant": response.variant}
    elif isinstance(record, Judgement):
        if record.variant:
            yield "judgements", {"variant": record.variant}
    elif isinstance(record, Case):
        if record.variant or record.grader or record.accuracy is not None:
            yield "cases", {name: getattr(record, name) for name in _UPDATES["cases"][2]}
        if record.variant or record.is_human:
            yield "new_keys", {"new_kind": kind, "new_key": key}
    else:
        cells = asdict(record)
        yield "scores", {name: cells.get(name) for name in TABLES["scores"].fields}
        yield "new_keys", {"new_kind": kind, "new_key": key}


def _scope(format_name: str, case: Case, metric: object) -> str:
    task = case.suite_id.removesuffix(f":{metric}")
    further = {"lm-eval": [task], "inspect": [case.model_id, task]}.get(format_name, [])
    return "|".join([format_name, case.run_id, *further])


def _apply(connection: Connection, rows: _Rows) -> None:
    for name, each in rows.items():
        cells = {column: [row[column] for row in each] for column in each[0]}
        if "text_hash" in cells:
            cells["text_hash"] = pa.array(cells["text_hash"], pa.uint64())
        connection.register("reparsed", pa.table(cells))
        if name in _UPDATES:
            table, key, columns = _UPDATES[name]
            settings = ", ".join(f"{column} = reparsed.{column}" for column in columns)
            same = " and ".join(f"{table}.{column} = reparsed.{column}" for column in key)
            connection.execute(f"update raw.{table} set {settings} from reparsed where {same}")
        else:
            table = name if name == "new_keys" else f"raw.{name}"
            connection.execute(f"insert into {table} by name from reparsed")
        connection.unregister("reparsed")


def _hide_rejected_secrets(connection: Connection) -> None:
    suspects = "select rowid, raw_text from raw.rejections where contains(raw_text, 'variant')"
    for row_id, text in connection.execute(suspects).fetchall():
        if (safe := text_without_secrets(text)) != text:
            connection.execute(
                "update raw.rejections set raw_text = ? where rowid = ?", [safe, row_id]
            )
