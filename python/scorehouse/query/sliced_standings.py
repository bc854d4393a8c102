"""Lays out a leaderboard under `--by` or `--where`."""

from __future__ import annotations

from collections import defaultdict
from itertools import groupby

from scorehouse.query.figures import Figure, figure, interval_text, places_for, rank_range
from scorehouse.query.groups import Row, leaders_pairs, verdict_on
from scorehouse.query.leaderboard import METRICS, Choice, metric_categories
from scorehouse.query.sliced_boards import slice_boards
from scorehouse.query.slicing import Label, Slicing
from scorehouse.query.standings import WHICH_WAY, Block, Standings, why_no_interval
from scorehouse.store.connection import literal
from scorehouse.store.marts import Marts, Rows

_COLUMNS = (
    *("board", "time_window", "category", "metric", "tag", "tag_value", "model", "score"),
    *("std_error", "ci_low", "ci_high", "interval_note", "item_count", "missing_count"),
    *("direction", "comparison_group", "group_rank", "rank_best", "rank_worst"),
    *("run_id", "is_finished"),
)
_MOST_VERDICTS = 12


def slice_standings(marts: Marts, choice: Choice, whole: Standings, slicing: Slicing) -> Standings:
    """`whole` is the board of `choice`, which says what there is to slice."""
    if not whole.rows.values:
        return Standings(whole.window, Rows(_COLUMNS, []), [], whole.notes)
    names = _categories(marts, choice, whole.rows)
    sliced = slice_boards(marts, [(choice.board, whole.window, each) for each in names], slicing)
    here = f"category in ({', '.join(map(literal, names))})"
    runs = {
        (row.pop("category"), row.pop("model")): row
        for row in marts.dicts(
            f"select category, model, run_id, is_finished from marts.leaderboards where {here} "
            f"and board = {literal(choice.board)} and time_window = {literal(whole.window)}"
        )
    }
    rows = [
        row | runs[row["category"], row["model"]] | {"label": sliced.labels[row["time_window"]]}
        for row in marts.dicts(
            f"from {sliced.leaderboards} where {here} "
            "order by category, time_window, comparison_group, group_rank, model"
        )
    ]
    pairs = leaders_pairs(marts, here, sliced.leaderboards, sliced.comparisons)
    blocks = []
    for category, held in groupby(rows, lambda row: row["category"]):
        groups: dict[Label, dict[int, list[Row]]] = defaultdict(lambda: defaultdict(list))
        for row in (own := list(held)):
            groups[row["label"]][row["comparison_group"]].append(row)
        verdicts = [
            ": ".join(filter(None, [str(label), verdict_on(group, pairs, len(apart) == 1)]))
            for label, apart in groups.items()
            for group in apart.values()
            if group[1:] and (len(groups) <= _MOST_VERDICTS or group[0]["rank_worst"] == 1)
        ]
        title = (
            "Suite {category}: {metric}".format(**names[category]) + WHICH_WAY[own[0]["direction"]]
        )
        blocks.append(Block(title if choice.board == METRICS else "", [_table(own)], verdicts))
    notes = [*sliced.remarks, *_notes(rows, slicing, len(sliced.labels)), *why_no_interval(rows)]
    window = {"time_window": whole.window}
    public = [row | names[row["category"]] | row["label"]._asdict() | window for row in rows]
    return Standings(whole.window, Rows.from_dicts(public, _COLUMNS), blocks, notes)


def _categories(marts: Marts, choice: Choice, rows: Rows) -> dict[str, Row]:
    """Map each category of `marts.leaderboards` to its names in `marts.tag_scores`."""
    if choice.board != METRICS:
        return {choice.category: {"category": choice.category, "metric": "(none)"}}
    shown = {(row["suite_id"], row["metric"]) for row in rows.dicts()}
    return {
        category: {"category": suite, "metric": metric}
        for (suite, metric), category in metric_categories(marts).items()
        if (suite, metric) in shown
    }


def _table(rows: list[Row]) -> list[Row]:
    places, is_parted = places_for(rows), any(row["comparison_group"] > 1 for row in rows)
    return [
        {
            "slice": str(row["label"]),
            "group": row["comparison_group"] if is_parted else None,
            "rank": row["group_rank"],
            "model": row["model"],
            "score": figure(row["score"], places) or Figure("none"),
            "95% interval": interval_text(row["ci_low"], row["ci_high"], places),
            "rank range": rank_range(row),
            "items": row["item_count"],
            "missing" if row["board"] == METRICS else "errors": row["missing_count"] or None,
            "note": "" if row["is_finished"] else "unfinished run",
        }
        for row in rows
    ]


def _notes(rows: list[Row], slicing: Slicing, count: int) -> list[str]:
    notes = {
        "Ranks hold within a slice, and the tests of all the slices are one family.": slicing.by,
        "Only the slices with an established lead get a sentence.": count > _MOST_VERDICTS,
        "Groups have other suites or no items in common there, so they are ranked apart.": any(
            row["comparison_group"] > 1 for row in rows
        ),
        "Nothing is ranked where it is not known whether higher or lower is better.": any(
            row["direction"] == "unknown" for row in rows
        ),
    }
    return [note for note, holds in notes.items() if holds]
