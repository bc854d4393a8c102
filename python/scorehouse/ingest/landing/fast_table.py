"""The fast path for scores that come as columns, from a score table. Nothing is decoded."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
import polars as pl

from scorehouse.ingest.contracts import SCHEMAS
from scorehouse.ingest.landing import columns, fast_context, fast_texts
from scorehouse.ingest.landing.columns import Shaped
from scorehouse.ingest.landing.fast_score import score_key
from scorehouse.records.decoding import encode_json
from scorehouse.records.model import DEFAULT_SUITE, DIRECTIONS, NO_RUN, SCORE
from scorehouse.records.values import COST_PLACES

_PLAIN_TIME = r"^([12]\d{3}-\d\d-\d\d)[T ](\d\d:\d\d:[0-5]\d(?:\.\d{1,6})?)0*(?:Z|\+00:00)?$"
_BOOLEANS = {"true": 1.0, "false": 0.0}


def shape_table(given: pl.DataFrame, first_record_no: int) -> Shaped:
    """Lay out the columns that importers/score_tables makes. They say what the payloads say."""
    numbers = np.arange(given.height) + first_record_no
    variants = _by_distinct(
        given.select("variant"),
        lambda own: fast_context.variants([(v or "").encode() for v in own["variant"]]),
    )
    graders = _by_distinct(
        given.select("grader", "grader_kind"),
        lambda own: fast_context.graders({c.name: list(map(encode_json, c)) for c in own}),
    )
    stated = pl.col("word").replace_strict(_BOOLEANS, default=None, return_dtype=pl.Float64)
    spelt = pl.col("timestamp").str.extract_groups(_PLAIN_TIME).struct
    moment = (spelt[0] + "T" + spelt[1]).str.to_datetime("%Y-%m-%dT%H:%M:%S%.f", strict=False)
    frame = given.with_columns(
        pl.col("run_id").fill_null(NO_RUN),
        pl.col("suite_id").fill_null(DEFAULT_SUITE),
        pl.col("attempt").fill_null(1).cast(pl.Int32),
        variants["variant"],
        *graders.select("grader", "is_human"),
        record_no=numbers,
        value=pl.coalesce("number", stated),
        word=pl.when(stated.is_null()).then("word"),
        cost_usd=columns.rounded(given["cost_usd"], COST_PLACES),
        recorded_at=moment,
    )
    heads = frame.with_columns(
        kind=pl.lit(SCORE),
        record_key=score_key(frame, variants, graders, frame["recorded_at"]),
        **dict.fromkeys(("log_of", "log_at", "is_unfinished"), pl.lit(None)),
    )
    odd = columns.where(
        frame,
        columns.is_blank("run_id", "model_id", "suite_id", "case_id", "metric", "cluster", "error"),
        columns.is_reserved("suite_id"),
        pl.col("timestamp").is_not_null() & pl.col("recorded_at").is_null(),
        ~pl.col("direction").is_in(DIRECTIONS),
        pl.any_horizontal(pl.col("cost_usd word", "latency_ms word").is_not_null()),
    )
    tables = {
        "heads": heads.select(columns.HEADS.names()).cast(columns.HEADS),
        "scores": frame.select(SCHEMAS["scores"].names()).cast(SCHEMAS["scores"]),
        "texts": fast_texts.lay_out(numbers, given.to_dict()),
    }
    return Shaped(tables, [odd, *fast_context.odd(numbers, variants, graders)])


def _by_distinct(given: pl.DataFrame, read: Callable[[pl.DataFrame], pl.DataFrame]) -> pl.DataFrame:
    distinct = given.unique().with_row_index("place")
    places = given.join(distinct, given.columns, "left", nulls_equal=True, maintain_order="left")
    return read(distinct.drop("place"))[places["place"]]
