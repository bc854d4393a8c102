"""The estimators of `scorehouse.stats`, as UDFs over sufficient statistics."""

from __future__ import annotations

from dataclasses import fields

import numpy as np
import pyarrow as pa

from scorehouse.build.udfs.nested import (
    Columns,
    Entries,
    floats,
    number_names,
    to_lists,
    to_structs,
)
from scorehouse.stats import intervals, ratings, reviewers, sandwich
from scorehouse.stats.moments import Moments
from scorehouse.store.udf import Udf

TEXT, FLAG, FLOAT, COUNT, SMALL = pa.string(), pa.bool_(), pa.float64(), pa.int64(), pa.int32()


def list_of(**members: pa.DataType) -> pa.DataType:
    return pa.list_(pa.struct(members))


PAIR = {"model_a": TEXT, "model_b": TEXT}
LIMITS = {"std_error": FLOAT, "ci_low": FLOAT, "ci_high": FLOAT}
_RATING = {"model": TEXT, "rating": FLOAT, "component": SMALL}

INTERVAL = pa.struct({"estimate": FLOAT, **LIMITS, "note": TEXT})
POSITION_CELLS = list_of(
    model=TEXT,
    is_first=pa.bool_(),
    n=COUNT,
    total=FLOAT,
    weight=FLOAT,
    weighted_total=FLOAT,
    weighted_squares=FLOAT,
)
GAMES = list_of(**PAIR, games=FLOAT, wins=FLOAT)
FITTED_RATINGS = list_of(**_RATING, note=TEXT)
SLICE_SCATTER = list_of(slice_id=COUNT, **PAIR, total=FLOAT, events=COUNT)
RATING_INTERVALS = list_of(model=TEXT, **LIMITS, event_count=COUNT, note=TEXT)
OFFSETS = list_of(reviewer=TEXT, score_offset=FLOAT, component=SMALL)


def mean_interval(
    n: pa.Array, total: pa.Array, total_squares: pa.Array, lowest: pa.Array, highest: pa.Array
) -> pa.Array:
    sample = Moments(floats(n), floats(total), floats(total_squares))
    return as_interval(intervals.mean_interval(sample, floats(lowest), floats(highest)))


def rate_interval(hits: pa.Array, n: pa.Array) -> pa.Array:
    return as_interval(intervals.rate_interval(floats(hits), floats(n)))


def ratio_interval(
    n: pa.Array,
    top: pa.Array,
    bottom: pa.Array,
    top_squares: pa.Array,
    cross_total: pa.Array,
    bottom_squares: pa.Array,
) -> pa.Array:
    tops = Moments(floats(n), floats(top), floats(top_squares))
    bottoms = Moments(floats(n), floats(bottom), floats(bottom_squares))
    return as_interval(intervals.ratio_interval(tops, bottoms, floats(cross_total)))


def position_effect(cells: pa.Array, worth: pa.Array) -> pa.Array:
    entries = Entries(cells)
    number_names(entries)
    has_votes = entries.columns["n"] > 0
    cell = {name: values[has_votes] for name, values in entries.columns.items()}
    share = floats(worth)[entries.row[has_votes]]
    votes = reviewers.PositionCells(
        entries.row[has_votes],
        cell["model"],
        cell["is_first"],
        share * cell["n"],
        share * cell["total"],
        Moments(*(share * cell[name] for name in ("weight", "weighted_total", "weighted_squares"))),
        is_shrunk=share < 1,
    )
    return as_interval(reviewers.position_effect(votes, len(cells)))


def fit_ratings(pairs: pa.Array) -> pa.Array:
    entries = Entries(pairs)
    names = number_names(entries)
    fitted = [vars(ratings.fit_ratings(_games(row))) for row in entries.rows()]
    return to_lists(fitted, FITTED_RATINGS, names)


def rating_scatter(games: pa.Array, slice_ratings: pa.Array) -> pa.Array:
    played, rated = Entries(games), Entries(slice_ratings)
    names = number_names(played, rated)
    rows = [_scatter_by_slice(*row) for row in zip(played.rows(), rated.rows(), strict=True)]
    return to_lists(rows, SLICE_SCATTER, names)


def rating_intervals(pairs: pa.Array, fitted: pa.Array, scatter: pa.Array) -> pa.Array:
    entries = (
        Entries(pairs),
        Entries(fitted, skipped=("note",)),
        Entries(scatter, optional=("events",)),
    )
    names = number_names(*entries)
    results = [
        sandwich.rating_intervals(_games(games), _ratings(rated), sandwich.Scatter(**observed))
        for games, rated, observed in zip(*(each.rows() for each in entries), strict=True)
    ]
    return to_lists([vars(result) for result in results], RATING_INTERVALS, names)


def reviewer_offsets(residuals: pa.Array, links: pa.Array) -> pa.Array:
    totals, weights = Entries(residuals), Entries(links)
    names = number_names(totals, weights)
    results = [
        reviewers.reviewer_offsets(own["reviewer"], own["total"], reviewers.ReviewerLinks(**shared))
        for own, shared in zip(totals.rows(), weights.rows(), strict=True)
    ]
    return to_lists([vars(result) for result in results], OFFSETS, names)


def _scatter_by_slice(played: Columns, rated: Columns) -> Columns:
    parts = [dict.fromkeys(SLICE_SCATTER.value_type.names, np.zeros(0, dtype=np.int64))]
    games = sandwich.EventGames(played["record_no"], played["first_window_no"], _games(played))
    for slice_id in np.unique(rated["slice_id"]):
        own = {name: values[rated["slice_id"] == slice_id] for name, values in rated.items()}
        scatter = games.scatter(_ratings(own), own["window_no"][0])
        parts.append({"slice_id": np.full(len(scatter.total), slice_id), **vars(scatter)})
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def as_interval(result: intervals.Intervals) -> pa.Array:
    return to_structs(vars(result), INTERVAL)


def _games(columns: Columns) -> ratings.Games:
    return ratings.Games(*(columns[field.name] for field in fields(ratings.Games)))


def _ratings(columns: Columns) -> ratings.Ratings:
    return ratings.Ratings(*(columns[name] for name in _RATING))


STATISTICS_UDFS: tuple[Udf, ...] = (
    Udf("mean_interval", mean_interval, [FLOAT] * 5, INTERVAL),
    Udf("rate_interval", rate_interval, (FLOAT, FLOAT), INTERVAL),
    Udf("ratio_interval", ratio_interval, [FLOAT] * 6, INTERVAL),
    Udf("position_effect", position_effect, (POSITION_CELLS, FLOAT), INTERVAL),
    Udf("fit_ratings", fit_ratings, (GAMES,), FITTED_RATINGS),
    Udf(
        "rating_scatter",
        rating_scatter,
        (
            list_of(record_no=COUNT, first_window_no=SMALL, **PAIR, games=FLOAT, wins=FLOAT),
            list_of(slice_id=COUNT, window_no=SMALL, **_RATING),
        ),
        SLICE_SCATTER,
    ),
    Udf(
        "rating_intervals",
        rating_intervals,
        (GAMES, FITTED_RATINGS, list_of(**PAIR, total=FLOAT, events=COUNT)),
        RATING_INTERVALS,
    ),
    Udf(
        "reviewer_offsets",
        reviewer_offsets,
        (
            list_of(reviewer=TEXT, total=FLOAT),
            list_of(reviewer_a=TEXT, reviewer_b=TEXT, weight=FLOAT),
        ),
        OFFSETS,
    ),
)
