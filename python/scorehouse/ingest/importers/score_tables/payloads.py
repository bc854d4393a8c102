"""Writes checked scores out as native records, a block at a time."""

from __future__ import annotations

from collections.abc import Iterator

import polars as pl

from scorehouse.ingest.importers.interface import Verbatim
from scorehouse.ingest.importers.score_tables.attempts import joined, member
from scorehouse.ingest.importers.score_tables.layout import Layout
from scorehouse.policy.columns import FIELD_ROLES

_BLOCK_BYTES = 16 * 1024 * 1024
_BYTES_OF_NAMES = 150
_TEXTS = (
    *("run_id", "model_id", "suite_id", "case_id", "metric", "grader", "grader_kind", "direction"),
    *("error", "timestamp", "cluster", "description", "input", "output", "expected", "reason"),
)
_SPENT = ("cost_usd", "latency_ms", "input_tokens", "output_tokens")
# Another column of one of these names would be taken for part of the record.
_RESERVED = frozenset(
    (*FIELD_ROLES, "timestamp_utc", "tags", "metadata", "metrics", "groups", "log")
)


def blocks_of(scores: pl.DataFrame, layout: Layout) -> Iterator[Verbatim]:
    others = dict(sorted(layout.others.items()))  # whatever the columns' order
    kept = {f"column_{n}" if n in _RESERVED else n: column for n, column in others.items()}
    scores = scores.with_columns(
        column.gather(scores["row"]).alias(f"kept {place}")
        for place, column in enumerate(kept.values())
    )
    filled = {column.name for column in scores if column.null_count() < len(column)}
    members = [
        pl.lit('"kind":"score"'),
        *(member(name, pl.col(name)) for name in _TEXTS if name in filled),
        *(f'"{name}":' + pl.col(name) for name in ("variant", "tags") if name in filled),
        pl.when(pl.col("attempt") != 1).then(_number("attempt", "attempt")),
        pl.when(pl.col("word").is_in(["true", "false"]))
        .then('"value":' + pl.col("word"))
        .otherwise(pl.coalesce(_number("value", "number"), member("value", pl.col("word")))),
        *(
            pl.coalesce(_number(name, name), member(name, pl.col(f"{name} word")))
            for name in _SPENT
            if name in layout.fields
        ),
        *(member(name, pl.col(f"kept {place}")) for place, name in enumerate(kept)),
    ]
    payload = pl.concat_str(pl.lit("{"), joined(members), pl.lit("}")).cast(pl.Binary)
    size = pl.sum_horizontal(pl.col(pl.String).str.len_bytes()).cast(pl.Int64) + _BYTES_OF_NAMES
    start = 0
    for count in scores.select((size.cum_sum() // _BLOCK_BYTES).rle().struct[0]).to_series():
        block = scores.slice(start, count)
        texts = block.select(payload).to_series().to_list()
        yield Verbatim(block["line"].to_list(), texts, block)
        start += count


def _number(name: str, column: str) -> pl.Expr:
    return f'"{name}":' + (pl.col(column) + 0.0).cast(pl.String).str.strip_suffix(".0")
