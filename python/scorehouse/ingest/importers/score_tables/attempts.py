"""What all the scores of a row share: its system, item, attempt, spending, texts and tags."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Callable
from json.encoder import encode_basestring_ascii
from operator import methodcaller

import polars as pl

from scorehouse.ingest.importers.score_tables.cells import Cells
from scorehouse.ingest.importers.score_tables.layout import Layout, spelt_alike
from scorehouse.ingest.importers.score_tables.values import BLANKS, Values
from scorehouse.ingest.importers.tables.columns import json_in, time_of
from scorehouse.policy.columns import FIELD_ROLES
from scorehouse.records.values import canonical_json, to_decimal
from scorehouse.records.variants import variant_of

AMOUNTS = ("attempt", "cost_usd", "latency_ms", "input_tokens", "output_tokens")
NO_TEXT = pl.lit(None, pl.String)
_IDS = ("model_id", "case_id", "run_id", "suite_id", "cluster", "grader")


def attempts_of(cells: Cells, layout: Layout, values: Values) -> pl.DataFrame:
    """Return a column for each role. An amount also has `NAME word` and `NAME fault`."""
    frame, fill = cells.frame, cells.source.options.fill
    rows = pl.DataFrame({"line": cells.lines}).with_row_index("row")
    rows = rows.with_columns(
        (frame[layout.fields[role]] if role in layout.fields else NO_TEXT).alias(role)
        for role in FIELD_ROLES
        if role not in ("value", "human")
    )
    rows = rows.with_columns(_whole(rows[role]) for role in _IDS)
    for role in AMOUNTS:
        rows = rows.with_columns(_amount(role, layout, values))
    if "case_id" not in layout.fields:
        rows = rows.with_columns(case_id=pl.when(pl.col("input").is_not_null()).then(_ids(rows)))
    flags = {"model_id": fill.model, "run_id": fill.run, "suite_id": fill.suite}
    if "model_id" not in layout.fields and not fill.model and cells.sheets is not None:
        rows = rows.with_columns(model_id=cells.sheets)
    is_no_error = pl.col("error").str.to_lowercase().is_in([*BLANKS, "false", "no", "0", "0.0"])
    return rows.with_columns(
        *(pl.col(role).fill_null(pl.lit(given, pl.String)) for role, given in flags.items()),
        error=pl.when(~is_no_error).then("error"),
        timestamp=_times(rows["timestamp"]),
        variant=_variants(rows["variant"], cells, layout),
        tags=_tags(cells, layout),
    )


def member(name: str, text: pl.Expr) -> pl.Expr:
    """Return `"name":"text"` as JSON writes it; null for no text."""
    quoted = pl.struct(v=text).struct.json_encode().str.strip_prefix('{"v"').str.head(-1)
    return pl.when(text.is_not_null()).then(json.dumps(name, ensure_ascii=False) + quoted)


def joined(members: list[pl.Expr]) -> pl.Expr:
    return pl.concat_str([NO_TEXT, *members], separator=",", ignore_nulls=True)


def _tags(cells: Cells, layout: Layout) -> pl.Series:
    given, found = cells.source.options.fill.tags, layout.tags
    members = []
    for name in sorted(given.keys() | found.keys()):
        own = pl.lit(found[name]) if name in found else NO_TEXT
        members.append(member(name, own.fill_null(pl.lit(given.get(name), pl.String))))
    text = pl.DataFrame({"line": cells.lines}).with_columns(tags=joined(members))["tags"]
    return "{" + text.replace("", None) + "}"


def _ids(rows: pl.DataFrame) -> pl.Series:
    """Return `content_id(input, expected)`, as the tools' importers make it, for a whole column."""
    given, expected = (
        pl.Series(list(map(encode_basestring_ascii, rows[name].fill_null("").to_list())))
        for name in ("input", "expected")
    )
    texts = ("[" + given + "," + expected.replace('""', "null") + "]").cast(pl.Binary).to_list()
    return pl.Series(list(map(methodcaller("hexdigest"), map(hashlib.sha256, texts)))).str.head(16)


def _whole(column: pl.Series) -> pl.Series:
    """pandas writes a column of whole numbers as 7.0 once it has an empty cell."""
    return column.str.head(-2) if column.str.contains(r"^\d+\.0$").all() else column


def _amount(role: str, layout: Layout, values: Values) -> list[pl.Series | pl.Expr]:
    names = (role, f"{role} word", f"{role} fault")
    if role not in layout.fields:
        return [pl.lit(None, pl.Float64).alias(role), *(NO_TEXT.alias(n) for n in names[1:])]
    is_in_seconds = role == "latency_ms" and layout.is_in_seconds
    number, word, fault = values.amounts(
        layout.fields[role], "latency_s" if is_in_seconds else role
    )
    number = (number * 1000).round(6) if is_in_seconds else number
    return [each.alias(name) for each, name in zip((number, word, fault), names, strict=True)]


def _times(column: pl.Series) -> pl.Series:
    odd = column.filter((column.str.len_bytes() < 5) | column.str.contains(",")).unique()
    return column.replace(odd, pl.Series(map(time_of, odd), dtype=pl.String))


def _variants(stated: pl.Series, cells: Cells, layout: Layout) -> pl.Series:
    names = list(layout.settings)
    flag = cells.source.options.fill.variant

    def variant(cell: str | None, *own: str | None) -> str | None:
        base = (
            json_in(cell) if cell and cell.startswith("{") else cell or json.loads(flag or "null")
        )
        settings = {name: _typed(each) for name, each in zip(names, own, strict=True) if each}
        if settings:
            base = (base if isinstance(base, dict) else {"variant": base}) | settings
        return variant_of(base)

    columns = [stated, *(spelt_alike(cells.frame[name]) for name in layout.settings.values())]
    return _by_distinct(pl.DataFrame({str(n): each for n, each in enumerate(columns)}), variant)


def _typed(cell: str) -> object:
    if cell in ("true", "false"):
        return cell == "true"
    is_number = to_decimal(cell) is not None and canonical_json(float(cell)) == cell
    return float(cell) if is_number else json_in(cell)


def _by_distinct(frame: pl.DataFrame, read: Callable[..., str | None]) -> pl.Series:
    distinct = frame.unique()
    results = pl.Series([read(*row) for row in distinct.iter_rows()], dtype=pl.String)
    return frame.join(
        distinct.with_columns(result=results),
        frame.columns,
        "left",
        nulls_equal=True,
        maintain_order="left",
    )["result"]
