"""The panels that any leaderboard may have: its trend, head-to-head grid and costs."""

from __future__ import annotations

from string import ascii_uppercase

from scorehouse.analysis.leaderboard import BOARDS
from scorehouse.report.parts import (
    MISSING,
    MOST_CHARTED,
    MOST_COMPARED,
    MOST_DAYS,
    MOST_DETAILED,
    Cell,
    Panel,
    Row,
    Table,
    figure,
    interval,
    left_out,
    shown,
)
from scorehouse.report.slices import Slice
from scorehouse.store.connection import literal


def trend(view: Slice) -> Panel | None:
    leaders, pattern = view.leaders(MOST_CHARTED), view.wording.pattern
    rows = view.marts.rows(
        "select cast(day as string), model, score from marts.daily_scores "
        f"where board = {literal(view.board)} and category = {literal(view.category)} "
        f"and day between '{view.window.starts_at.date()}' and '{view.as_of.date()}' "
        f"and model in ({_listed(leaders)})"
    ).values
    every_day = sorted({day for day, _, _ in rows})
    days = every_day[-MOST_DAYS:]
    scores = {(day, model): score for day, model, score in rows if day in days}
    models = [model for model in leaders if any((day, model) in scores for day in days)]
    if len(scores) == len(models):  # no model has two days, so there is no line to draw
        return None
    series = [
        {"name": shown(model), "y": [_rounded(scores.get((day, model)), pattern) for day in days]}
        for model in leaders
    ]
    cells = [
        [day, *(figure(scores.get((day, model)), pattern) for model in models)] for day in days
    ]
    return Panel(
        "trend",
        "Trend",
        f"{view.wording.score} on each day (UTC). A day holds little data, so expect some noise.",
        Table(["Day", *models], cells[::-1]),
        chart={"kind": "lines", "x": days, "series": series, "format": pattern},
        legend=[model if model in models else "" for model in leaders],
        notes=view.only_leaders(MOST_CHARTED, "daily_scores")
        + left_out(len(days), len(every_day), "days, the latest", "marts.daily_scores"),
        folded_as="Daily figures",
    )


def head_to_head(view: Slice) -> Panel | None:
    models = view.leaders(MOST_COMPARED)
    pairs = {
        (row["model_a"], row["model_b"]): row
        for row in view.marts.dicts(
            "select * from marts.model_comparisons "
            f"where board = {literal(view.board)} and {view.here('category')} "
            f"and model_a in ({_listed(models)}) and model_b in ({_listed(models)}) "
            "and difference is not null"
        )
    }
    if not pairs:
        return None
    pattern = "+" + view.wording.pattern
    rows: list[list[str | Cell]] = [
        [model, letter, *(_versus(pairs, model, rival, pattern) for rival in models)]
        for letter, model in zip(ascii_uppercase, models, strict=False)
    ]
    return Panel(
        "versus",
        "Head to head",
        "The row's score less the column's, on the items that they share where there are some. "
        "▲ is established as better, and ▼ as worse. The rest are undecided.",
        Table(["Model", "Key", *ascii_uppercase[: len(models)]], rows),
        notes=view.only_leaders(MOST_COMPARED, "model_comparisons"),
    )


def _versus(pairs: dict[tuple[str, str], Row], model: str, rival: str, pattern: str) -> Cell:
    sign, winning = (1, "a_better") if (model, rival) in pairs else (-1, "b_better")
    pair = pairs.get((model, rival)) or pairs.get((rival, model))
    if pair is None:
        return Cell("", style="self") if model == rival else Cell(MISSING, hint="not comparable")
    difference = format(sign * pair["difference"], "+z" + pattern[1:])
    hint = f"{pair['shared_count']:,} shared"
    if pair["ci_low"] is not None:
        low, high = sorted((sign * pair["ci_low"], sign * pair["ci_high"]))
        hint += f"; 95% interval {interval(low, high, pattern)}"
    if pair["verdict"] == "undecided":
        return Cell(difference, style="undecided", hint=hint)
    arrow, style = ("▲", "better") if pair["verdict"] == winning else ("▼", "worse")
    return Cell(f"{arrow} {difference}", style=style, hint=hint)


def cost(view: Slice) -> Panel | None:
    priced = [row for row in view.rows if row.get("mean_cost_usd") is not None]
    if not priced:
        return None
    rows, wording = priced[:MOST_DETAILED], view.wording
    # A model keeps the marker that its place on the leaderboard gives it, in every chart.
    markers = {model: place for place, model in enumerate(view.leaders(MOST_CHARTED))}
    is_timed = any(row.get("p50_latency_ms") is not None for row in rows)
    latencies = ("p50", "p95") if is_timed else ()
    points = [
        {
            "name": shown(row["model"]),
            "marker": markers.get(row["model"]),
            "x": row["mean_cost_usd"],
            "cost": _dollars(row["mean_cost_usd"]),
            **{key: _rounded(row[key], wording.pattern) for key in ("score", "ci_low", "ci_high")},
        }
        for row in rows
    ]
    cells = [
        [
            row["model"],
            figure(row["score"], wording.pattern),
            _dollars(row["mean_cost_usd"]),
            *(figure(row[f"{name}_latency_ms"], ",.0f") for name in latencies),
        ]
        for row in rows
    ]
    mart = f"marts.{BOARDS[view.board].mart}"
    return Panel(
        "cost",
        "Quality against cost",
        "Higher and further left is better value. The bars are 95% intervals.",
        Table(["Model", "Score", "Mean cost", *(f"{name} ms" for name in latencies)], cells),
        chart={"kind": "costs", "points": points, "format": wording.pattern},
        legend=[model if any(row["model"] == model for row in rows) else "" for model in markers],
        notes=left_out(len(rows), len(priced), "models with a cost, best first", mart),
    )


def _dollars(amount: float) -> str:
    return f"${amount:,.2f}" if amount >= 1 or amount == 0 else f"${amount:.3g}"


def _rounded(value: float | None, pattern: str) -> float | None:
    return None if value is None else float(format(value, pattern))


def _listed(models: list[str]) -> str:
    return ", ".join(map(literal, models))
