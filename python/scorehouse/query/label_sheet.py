"""Draws unlabelled items at random, and writes them as a sheet for people to fill in."""

from __future__ import annotations

import csv
import io
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from scorehouse.errors import UsageError
from scorehouse.query.calibrate import Subject
from scorehouse.records.model import HUMAN, NO_RUN
from scorehouse.records.sheet_key import KEY_COLUMN, SheetKey
from scorehouse.records.texts import MAX_TEXT_LENGTH
from scorehouse.store.home import Home
from scorehouse.store.marts import Rows, open_marts
from scorehouse.store.raw import attach_raw_to_read
from scorehouse.terminal import FORMULA_START, printable

_KEYS = ("run_id", "model", "suite_id", "case_id", "attempt", "timestamp", "metric")
_TEXTS = ("description", "input", "output", "expected")
_COLUMNS = (*_KEYS, *_TEXTS, HUMAN, "annotator", KEY_COLUMN)
_ONLY_IF_USED = ("timestamp", "description", "expected")
_OTHER_FORMATS = (".xlsx", ".xls", ".ods", ".parquet", ".json", ".jsonl")

# A question has one place in the order, so that systems get the same ones and can be paired, and
# so that the top of a sheet is a random sample too.
_DRAW = """
with counted as (
    select run_id, model, category as suite_id, metric, item_id as case_id,
        if(run_id = '(none)', recorded_at, null) as scored_at
    from marts.item_scores
    where board = 'metrics' and $window in time_windows and metric = $metric
        and category = coalesce($suite, category)
),
rows as (
    select run_id, model, suite_id, metric, case_id, attempt, rolling_at, record_no
    from intermediate.int_grades where is_counted and not is_human and value is not null
    union all
    select run_id, model, suite_id, 'pass', case_id, attempt, null, record_no
    from intermediate.int_attempts
    union all
    select run_id, model, suite_id, metric, case_id, attempt, rolling_at, null
    from intermediate.int_labelled_attempts
),
attempts as (
    select rows.*
    from rows inner join counted using (run_id, model, suite_id, metric, case_id)
    where rolling_at is not distinct from scored_at
),
items as (
    select *, md5(to_json([$seed, suite_id, case_id])) as place
    from attempts
    window item as (partition by model, suite_id, case_id)
    qualify bool_and(record_no is not null) over item and 1 = row_number() over (
        item order by md5(to_json([$seed, case_id, attempt::text, rolling_at::text])), record_no
    )
),
drawn as materialized (
    select *, row_number() over (partition by model, suite_id order by place) as turn
    from items qualify turn <= $size
),
records as (
    select record_no, model_id, variant, attempt as own_attempt from raw.scores
    union all
    select record_no, model_id, variant, attempt from raw.cases
)
select drawn.*, records.* exclude (record_no), description, input, output, expected
from drawn
inner join records using (record_no)
left join (from marts.item_details where board = 'metrics') as details
    on (details.run_id, details.model, category, item_id, details.attempt)
        = (drawn.run_id, drawn.model, suite_id, case_id, drawn.attempt)
    and if(details.run_id = '(none)', recorded_at, null) is not distinct from rolling_at
order by turn, suite_id, md5(place || drawn.model)
"""


@dataclass(frozen=True)
class Sheet:
    rows: Rows
    notes: list[str]


def draw_sheet(home: Home, subject: Subject, size: int, seed: int) -> Sheet:
    """Draw `size` items of each system in each suite, and one attempt at each item."""
    if size < 1:
        raise UsageError(f"--sample must be 1 or more, got {size}")
    with open_marts(home) as marts:
        metrics = subject.metrics(marts)
        if len(metrics) > 1:
            raise UsageError(f"name the metric to label with --metric: {', '.join(metrics)}")
        # Only the records themselves know the names and numbers that an attempt was loaded under.
        attach_raw_to_read(marts.connection, home)
        chosen = {"window": subject.window, "metric": metrics[0], "suite": subject.suite}
        found = marts.connection.execute(_DRAW, chosen | {"seed": str(seed), "size": size})
        drawn = Rows([column[0] for column in found.description], found.fetchall()).dicts()
    if not drawn:
        raise UsageError(
            f"there is nothing to label for {metrics[0]} in the window {subject.window}: no item "
            "has a grader's value and no label"
        )
    rows = list(map(_row, drawn))
    columns = [n for n in _COLUMNS if n not in _ONLY_IF_USED or any(row[n] for row in rows)]
    return Sheet(Rows.from_dicts(rows, columns), _notes(drawn, size))


def _row(drawn: dict[str, Any]) -> dict[str, Any]:
    time = drawn["rolling_at"] and drawn["rolling_at"].isoformat() + "Z"
    names = {
        n: drawn[n] for n in ("run_id", "model_id", "variant", "suite_id", "case_id", "metric")
    }
    key = SheetKey(**names, attempt=drawn["own_attempt"], timestamp=time, model=drawn["model"])
    run_id = None if drawn["run_id"] == NO_RUN else drawn["run_id"]
    empty = {HUMAN: None, "annotator": None}
    return drawn | empty | {"run_id": run_id, "timestamp": time, KEY_COLUMN: key.packed()}


def _notes(drawn: list[dict[str, Any]], size: int) -> list[str]:
    counts = {(row["model"], row["suite_id"]): row["turn"] for row in drawn}
    notes = [
        f"{model} has only {count:,} unlabelled in the suite {suite}."
        for (model, suite), count in sorted(counts.items())
        if count < size
    ]
    if bare := sum(row["output"] is None for row in drawn):
        notes.append(
            f"There is no output to read in {bare:,} of the rows: none was loaded, or the setting "
            "publish_text is false."
        )
    if cut := sum(any(len(row[n] or "") >= MAX_TEXT_LENGTH for n in _TEXTS) for row in drawn):
        notes.append(f"A text is cut at {MAX_TEXT_LENGTH:,} characters in {cut:,} of the rows.")
    return notes


def as_csv(rows: Rows) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerows(map(_cell, row) for row in (rows.columns, *rows.values))
    return text.getvalue()


def write_sheet(rows: Rows, path: Path, may_overwrite: bool) -> None:
    if path.suffix.lower() in _OTHER_FORMATS:
        raise UsageError(
            f"a sheet is written as CSV, so name it {path.with_suffix('.csv')}. Once filled in, it "
            "may be saved as .xlsx"
        )
    text = as_csv(rows)
    # Without the mark, Excel takes the file for the machine's old code page.
    encoding = "utf-8" if text.isascii() else "utf-8-sig"
    try:
        with path.open("w" if may_overwrite else "x", encoding=encoding, newline="") as file:
            file.write(text)
    except FileExistsError:
        raise UsageError(
            f"{path} exists, and may hold labels. Name another file, or add --overwrite"
        ) from None
    except OSError as error:
        raise UsageError(f"could not write {path}: {error.strerror}") from None


def _cell(value: object) -> object:
    if not isinstance(value, str):
        return value
    text = printable(value.replace("\r\n", "\n").expandtabs(4), keep_lines=True)
    return "'" + text if re.match(FORMULA_START, text) else text
