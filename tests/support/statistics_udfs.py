"""Calls the statistics UDFs on plain Python values, with no database."""

from collections import defaultdict

import pyarrow as pa

from scorehouse.build.udfs.build import BUILD_UDFS

UDFS = {udf.name: udf for udf in BUILD_UDFS}


def call_rows(name, rows):
    udf = UDFS[name]
    columns = zip(zip(*rows, strict=True), udf.parameters, strict=True)
    result = udf.function(*(pa.array(values, kind) for values, kind in columns))
    assert result.type == udf.returns
    return result.to_pylist()


def call(name, *arguments):
    return call_rows(name, [arguments])[0]


def moments(values):
    values = [float(value) for value in values]
    return len(values), sum(values), sum(value * value for value in values)


def pair_totals(games):
    """Add up (event, a, b, games, wins) into (a, b, games, wins)."""
    totals = defaultdict(lambda: [0.0, 0.0])
    for _, a, b, played, wins in games:
        totals[a, b][0] += played
        totals[a, b][1] += wins
    return [(*pair, *total) for pair, total in totals.items()]


def rate(games):
    """Return each model's rating and interval from (event, a, b, games, wins)."""
    pairs = pair_totals(games)
    fitted = call("fit_ratings", pairs)
    ratings = [(row["model"], row["rating"], row["component"]) for row in fitted]
    scatter = call(
        "rating_scatter",
        [(event, 0, *rest) for event, *rest in games],
        [(1, 0, *rating) for rating in ratings],
    )
    intervals = call("rating_intervals", pairs, fitted, [(*row.values(),)[1:] for row in scatter])
    limits = {row["model"]: row for row in intervals}
    unrated = dict.fromkeys(("std_error", "ci_low", "ci_high", "note")) | {"event_count": 0}
    return {
        row["model"]: row | own | {"note": row["note"] or own["note"]}
        for row in fitted
        for own in [limits.get(row["model"], unrated)]
    }


def draws(n, total, squares, end_share=1):
    """Return the sums of macros/draws.sql for items of equal weight in no cluster."""
    return n, n, n, total, n, total, squares, 0, 1, end_share


def pass_rate_interval(suites):
    return call("score_interval", [("", *draws(*suite)) for suite in suites], True, 0, 1)
