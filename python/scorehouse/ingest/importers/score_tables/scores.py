"""Makes one row for each score: each metric of a table's row, and people's label for it."""

from __future__ import annotations

import polars as pl
import xxhash

from scorehouse.ingest.importers.score_tables.attempts import AMOUNTS, NO_TEXT, attempts_of
from scorehouse.ingest.importers.score_tables.cells import Cells
from scorehouse.ingest.importers.score_tables.layout import Layout
from scorehouse.ingest.importers.score_tables.values import Values
from scorehouse.records.model import HUMAN

# With the attempt, these are a score's key. So is its time, where it has no run.
KEY = (
    *(pl.col(name) for name in ("run_id", "model_id", "variant", "suite_id", "case_id", "metric")),
    pl.coalesce("grader", pl.when(pl.col("grader_kind") == HUMAN).then("grader_kind")),
    pl.when(pl.col("run_id").is_null()).then("timestamp"),
)
_NO_VALUE = "no value: empty"
_ORDER = ("timestamp", "output", "tags", "input", "cost_usd", "latency_ms")
_HAS_VALUE = pl.any_horizontal(pl.col("number", "word", "fault").is_not_null())


def scores_of(cells: Cells, layout: Layout) -> pl.DataFrame:
    """Return the attempts' columns, with `metric`, `number`, `word` and `fault`, in file order."""
    fields = layout.fields
    graded = {"value": fields["value"]} if "value" in fields else layout.metrics
    labels = [fields[HUMAN]] if HUMAN in fields else []
    values = Values(
        cells, [*graded.values(), *labels, *(fields[n] for n in AMOUNTS if n in fields)]
    )
    read = {name: values.scores(name) for name in (*graded.values(), *labels)}
    rows = attempts_of(cells, layout, values)
    if "attempt" not in fields:
        rows = rows.with_columns(attempt=_attempts(rows, [read[name] for name in sorted(read)]))

    def part(name: str, metric: str) -> pl.DataFrame:
        own = rows.hstack(read[name])
        return own if "metric" in fields else own.with_columns(metric=pl.lit(metric))

    parts = [_graded(part(name, metric)) for metric, name in graded.items()]
    for name in labels:
        parts.append(_labels(part(name, next(iter(graded), name)), is_beside_grades=bool(graded)))
    scores = pl.concat(parts).sort("row", maintain_order=True)
    if "model_id" in fields:
        return scores
    return scores.with_columns(pl.col("model_id").fill_null(_default_system(scores, cells)))


def _attempts(rows: pl.DataFrame, values: list[pl.DataFrame]) -> pl.Series:
    """Number the rows of one key by their content, so that sorting the table changes nothing."""
    keys = rows.select(key=pl.struct(each.alias(str(n)) for n, each in enumerate(KEY)))
    if not keys["key"].is_duplicated().any():
        return pl.repeat(1.0, rows.height, eager=True)
    columns = [
        *rows.select(_ORDER),
        *(column for each in values for column in each),
        rows["reason"],
    ]
    content = {f"by {place}": column for place, column in enumerate(columns)}
    ordered = keys.with_columns(rows["row"], **content).sort(list(content), nulls_last=True)
    numbered = ordered.with_columns(attempt=pl.int_range(1, pl.len() + 1).over("key"))
    return numbered.sort("row")["attempt"].cast(pl.Float64)


def _graded(scores: pl.DataFrame) -> pl.DataFrame:
    """An empty cell is a missing value, unless its suite has no such metric at all."""
    applies = (_HAS_VALUE.any() | pl.col("error").is_not_null().all()).over("suite_id", "metric")
    missing = pl.when(~_HAS_VALUE).then(pl.lit(_NO_VALUE))
    is_long = scores["metric"].n_unique() > 1 or scores["suite_id"].n_unique() == 1
    kept = scores if is_long else scores.filter(applies)
    return kept.with_columns(pl.col("error").fill_null(missing))


def _labels(scores: pl.DataFrame, is_beside_grades: bool) -> pl.DataFrame:
    labels = scores.filter(_HAS_VALUE)
    if is_beside_grades:  # then the row's grader and reason are not the person's
        labels = labels.with_columns(grader=NO_TEXT, reason=NO_TEXT, error=NO_TEXT)
    return labels.with_columns(pl.col("grader").fill_null(HUMAN), grader_kind=pl.lit(HUMAN))


def _default_system(scores: pl.DataFrame, cells: Cells) -> str:
    """Rows with no file are named by their content, so that other rows do not replace them."""
    if not cells.source.is_final:
        return cells.source.default_system
    said = scores.select("case_id", "metric", "number", "word", "output").sort(pl.all())
    return "rows-" + xxhash.xxh3_64_hexdigest(said.write_csv().encode())[:8]
