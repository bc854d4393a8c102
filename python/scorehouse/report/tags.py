"""A leaderboard sliced by each tag of its items."""

from __future__ import annotations

from collections import Counter

from scorehouse.report.parts import (
    MISSING,
    MOST_CHARTED,
    MOST_TAG_VALUES,
    MOST_TAGS,
    Cell,
    Panel,
    Row,
    Table,
    counted,
    left_out,
    rounded,
    shown,
)
from scorehouse.report.slices import Slice, listed
from scorehouse.store.connection import literal


def tag_panels(view: Slice) -> list[Panel]:
    rows = view.marts.dicts(
        f"from marts.tag_scores where board = {literal(view.board)} "
        f"and time_window = {literal(view.window.name)} "
        f"and category = {literal(view.of.suite_id or view.category)} "
        f"and metric = {literal(view.of.metric or '(none)')} and score is not null "
        f"and model in ({listed(view.leaders(MOST_CHARTED))}) "
        # A tag of one value slices nothing, and neither does one with a value for each item.
        "qualify count(distinct tag_value) over (partition by tag) > 1 "
        "and max(item_count) over (partition by tag) > 1 order by tag, tag_value, model"
    )
    sizes: Counter[str] = Counter()
    for row in rows:
        sizes[row["tag"]] += row["item_count"]
    tags = [tag for tag, _ in sizes.most_common(MOST_TAGS)]
    rest = left_out(len(tags), len(sizes), "tags, the most used", "marts.tag_scores")
    return [
        _panel(view, tag, [row for row in rows if row["tag"] == tag], rest * (tag == tags[-1]))
        for tag in tags
    ]


def _panel(view: Slice, tag: str, rows: list[Row], notes: list[str]) -> Panel:
    held = {(row["tag_value"], row["model"]): row for row in rows}
    worst_first = sorted(rows, key=lambda row: row["score"], reverse=view.direction == "lower")
    every_value = list(dict.fromkeys(row["tag_value"] for row in worst_first))
    values = every_value[:MOST_TAG_VALUES]
    legend = view.legend(view.ranked({row["model"] for row in rows}))
    series = [
        {"name": shown(model), "marker": n}
        | {
            name: [rounded(held.get((v, model), {}).get(column), view.places) for v in values]
            for name, column in (("x", "score"), ("low", "ci_low"), ("high", "ci_high"))
        }
        for model, n in legend.items()
    ]
    cells: list[list[str | Cell]] = [
        [value, *(_cell(view, held.get((value, model))) for model in legend)] for value in values
    ]
    lister = view.command("--by", tag)
    return Panel(
        "tag",
        f"By {tag}",
        "The score over the items with each value, worst first. The 95% intervals are not "
        "corrected for the number of slices.",
        Table([tag, *legend], cells),
        chart={"kind": "dots", "labels": list(map(shown, values)), "series": series},
        legend=legend,
        notes=left_out(len(values), len(every_value), "values, worst first", lister)
        + view.only_leaders(MOST_CHARTED, lister)
        + notes,
    )


def _cell(view: Slice, row: Row | None) -> Cell:
    if row is None:
        return Cell(MISSING, footnote="It has no score with this value.")
    span = view.interval(row["ci_low"], row["ci_high"]) or "no interval"
    return Cell(view.figure(row["score"]), (span, counted(row["item_count"], "item")))
