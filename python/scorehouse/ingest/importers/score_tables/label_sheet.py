"""Reads a sheet that `calibrate --sample` drew. Each filled `human` cell is a label."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import Any

from scorehouse.errors import InputError
from scorehouse.ingest.importers.interface import Imported, Item, Rejected, Remark
from scorehouse.ingest.importers.score_tables.cells import Cells
from scorehouse.ingest.importers.score_tables.finding import roles_of
from scorehouse.ingest.importers.score_tables.values import Values
from scorehouse.ingest.importers.tables.columns import key_of
from scorehouse.ingest.importers.tables.table import rejected
from scorehouse.records.model import HUMAN, RecordError
from scorehouse.records.secrets import without_secrets
from scorehouse.records.sheet_key import KEY_COLUMN, SheetKey
from scorehouse.records.values import shown

_FILLED_IN = (HUMAN, "grader", "reason")
_CHECKED = {"model_id": "model", "case_id": "case_id", "metric": "metric"}
_DRAWN = (*_CHECKED, "run_id", "suite_id", "attempt", "timestamp")
_TEXTS = ("description", "input", "output", "expected")
_WHOLE = re.compile(r"0|[1-9][0-9]{0,8}")
_DATE_OR_TRUTH = re.compile(r"[^\W\d]{3,4}\W+\d+|true|false", re.IGNORECASE)


def key_column(cells: Cells) -> str | None:
    return next((name for name in cells.frame.columns if key_of(name) == key_of(KEY_COLUMN)), None)


def read_label_sheet(cells: Cells, keys: str) -> Iterator[Item]:
    roles, frame = roles_of(cells.source), cells.frame
    filled = [name for name in frame.columns if frame[name].null_count() < frame.height]
    # Of two columns with one role, the first that is filled stands.
    columns = {roles.of(name): name for name in [*frame.columns, *reversed(filled)]}
    if HUMAN not in columns:
        raise InputError(f"{cells.source.path}: a labelling sheet needs its column `{HUMAN}`")
    values = Values(cells, [columns[HUMAN]]).scores(columns[HUMAN])
    labels: dict[tuple[SheetKey, str], Imported] = {}
    empty = 0
    for line, row, (number, word, fault) in zip(
        cells.lines, frame.iter_rows(named=True), values.iter_rows(), strict=True
    ):
        if (number, word, fault) == (None, None, None):
            empty += 1
            continue
        given = {role: row[name] for role, name in columns.items() if role and row[name]}
        try:
            if fault:
                raise RecordError(fault)
            key = _checked(SheetKey.unpacked(row[keys] or ""), given)
        except RecordError as error:
            yield _rejected(line, str(error), row)
            continue
        value = {"true": True, "false": False}.get(word, word or number)
        person = given.get("grader", HUMAN)
        said = {"value": value, "grader": person} | {n: given[n] for n in given.keys() & {"reason"}}
        first = labels.setdefault((key, person), label := Imported(line, key.label() | said))
        if first.fields["value"] == value:
            yield label
        else:
            advice = "if two people gave them, name each under `annotator`"
            yield _rejected(line, f"line {first.line} labels this attempt otherwise; {advice}", row)
    yield Remark(
        f"a labelling sheet: {frame.height - empty:,} of its {frame.height:,} rows are filled in"
    )
    read = {keys, *(columns.get(role) for role in (*_FILLED_IN, *_DRAWN, *_TEXTS))}
    if unread := [name for name in filled if name not in read]:
        yield Remark(f"left out {shown(unread, 300)}; a column `reason` would be kept")


def _checked(key: SheetKey, given: Mapping[str, str]) -> SheetKey:
    """Refuse a row whose cells no longer go with its key, as when only some columns were sorted."""
    for role, name in _CHECKED.items():
        drawn, cell = str(getattr(key, name)), given.get(role, "")
        if _kind(drawn) and _kind(drawn) == _kind(cell) and _letters(drawn) != _letters(cell):
            raise RecordError(
                f"the row says {shown(cell)}, but its {KEY_COLUMN} was drawn for {shown(drawn)}; "
                "keep each row whole, and draw another sheet for another metric"
            )
    return key


def _kind(cell: str) -> str | None:
    """Say what a cell is, if no spreadsheet would retype it or make it of something else."""
    if _WHOLE.fullmatch(cell):
        return "number"
    is_plain = cell.isascii() and cell.isprintable() and not _DATE_OR_TRUTH.fullmatch(cell)
    return "name" if is_plain and cell[:1].isalpha() else None


def _letters(cell: str) -> str:
    return "".join(filter(str.isalnum, cell.lower()))


def _rejected(line: int, reason: str, row: Mapping[str, Any]) -> Rejected:
    return rejected(line, reason, without_secrets({n: cell for n, cell in row.items() if cell}))
