"""Finds the header of a score table, or says what keeps a table from being one."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

from scorehouse.ingest.importers.native import is_native
from scorehouse.ingest.importers.score_tables.roles import Roles
from scorehouse.ingest.importers.source import Source
from scorehouse.ingest.importers.tables.cases import CASES
from scorehouse.ingest.importers.tables.columns import key_of
from scorehouse.ingest.importers.tables.table import Shape, Table, sheets_of
from scorehouse.records.case import has_error, outcome_given
from scorehouse.records.model import CASE, SCORE
from scorehouse.records.parse import KEY_FIELDS, kind_of

_NO_ITEM = (
    "it has no column of items, such as question_id or input, and totals alone cannot be compared"
)
NOT_NAMED = (
    "perhaps a score table, but in a folder one needs a model column, or an input and an output; "
    "name the file itself to load it"
)


def roles_of(source: Source) -> Roles:
    if "roles" not in source.memo:
        source.memo["roles"] = Roles(source.options.known_policy.column_roles)
    roles: Roles = source.memo["roles"]
    return roles


def find_score_tables(source: Source) -> list[Table]:
    """Return the file's table, or one for each sheet. Only the cells can show if it has a value."""
    return [table for table in _candidates(source) if _suits_its_place(table)]


def with_own_headers(table: Table) -> Table:
    """Let the columns that a map does not name keep their headers, as they do with no map."""
    header = table.header or _keys_of_samples(table.source)
    times = Counter(map(key_of, header))
    columns = {key: name for key, name in _shape(header).columns.items() if times[key] == 1}
    shape = replace(table.shape, columns={**columns, **table.shape.columns})
    return replace(table, shape=shape, header=header)


def why_no_score_table(source: Source, header: Collection[str]) -> str | None:
    """Say what a file that comes near to a score table lacks."""
    if _candidates(source):
        return NOT_NAMED
    roles = roles_of(source)
    named = set(map(roles.of, header))
    is_by_system = "model_id" in named and named.isdisjoint(("case_id", "input"))
    return _NO_ITEM if is_by_system and any(map(roles.may_hold_values, header)) else None


def _candidates(source: Source) -> list[Table]:
    if "score tables" not in source.memo:
        source.memo["score tables"] = _in_json(source) if source.samples else _in_sheets(source)
    found: list[tuple[Any, ...]] = source.memo["score tables"]
    return [Table(source, _shape(each[-1]), *each) for each in found]


def _keys_of_samples(source: Source) -> list[str]:
    return list(dict.fromkeys(name for sample in source.samples for name in sample))


def _in_json(source: Source) -> list[tuple[Any, ...]]:
    header = _keys_of_samples(source)
    is_table = _fit(header, roles_of(source)) and not any(map(_is_record, source.samples))
    return [(None, 0, header)] if is_table else []


def _in_sheets(source: Source) -> list[tuple[Any, ...]]:
    roles, found = roles_of(source), []
    sheets = [] if source.head.lstrip().startswith(b"[") else sheets_of(source)
    for sheet in sheets:
        # A title above the header may have a word such as `Prompt` too.
        fits = [(_fit(cells, roles), -line, cells) for line, cells in sheet.top]
        fit, line, cells = max(fits, default=(0, 0, []))
        if fit:
            found.append((fit, (sheet, -line, cells)))
    if found and sheets[0].delimiter:
        found = [max(found, key=lambda each: each[0])]
    return [table for _, table in found]


def _fit(header: Sequence[str], roles: Roles) -> int:
    """Return how many roles a row names, or 0 if it cannot be a score table's header."""
    named = set(map(roles.of, header))
    if "classification" in map(CASES.name_of, header) and len(CASES.missing(header)) == 1:
        return 0  # all but a table of cases, whose classifications need not be verdict words
    has_item = not named.isdisjoint(("case_id", "input"))
    return len(named) if has_item and any(map(roles.may_hold_values, header)) else 0


def _is_record(fields: Mapping[str, Any]) -> bool:
    """Say whether JSON is a native record. A row with `model_id` and `case_id` need not be."""
    if not is_native(dict(fields)):
        return False
    kind = kind_of(fields)
    if "kind" in fields or kind not in (CASE, SCORE):
        return True
    if kind == SCORE:
        return "model_id" in fields and not fields.keys().isdisjoint(("value", "metrics"))
    if any(each is not None for each in (*outcome_given(fields), fields.get("credit"))):
        return True
    return has_error(fields) and all(name in fields for name in KEY_FIELDS[CASE])


def _suits_its_place(table: Table) -> bool:
    """A folder holds much that only looks like results: data sets, settings, price lists."""
    source = table.source
    if source.is_named:
        return True
    is_listed = source.head.lstrip().startswith(b"[") or ".jsonl" in source.path.suffixes
    if len(source.samples) == 1 and not is_listed:
        return False
    named = set(map(roles_of(source).of, table.header))
    return "model_id" in named or {"input", "output"} <= named


def _shape(header: Sequence[str]) -> Shape:
    """A shape whose columns keep their headers."""
    columns = {key_of(heading): heading for heading in header if key_of(heading)}
    return Shape("score-table", columns, [[heading] for heading in columns.values()])
