"""The panels that any leaderboard may have: its trend, head-to-head grid and costs."""

from __future__ import annotations

import math
from collections import Counter
from string import ascii_uppercase

from scorehouse.query.leaderboard import ALL
from scorehouse.query.separation import READING, SENTENCES
from scorehouse.report.parts import (
    MISSING,
    MOST_COMPARED,
    MOST_DAYS,
    MOST_DETAILED,
    Cell,
    Panel,
    Row,
    Table,
    counted,
    figure,
    left_out,
    rounded,
    sentence,
    shown,
)
from scorehouse.report.slices import Slice, listed
from scorehouse.store.connection import literal

# A day's mean over other suites than the leaderboard's would show a change of tests as a trend.
_SAME_SUITES = """
semi join (
    select day, model, list(category order by category) as suites
    from marts.daily_scores where board = 'suites' group by all
) as ran
on (ran.day, ran.model) = (daily.day, daily.model) and suites = (
    select list(category order by category) from marts.leaderboards as own
    where board = 'suites' and time_window = {window} and own.model = ran.model
)
"""


def trend(view: Slice) -> Panel | None:
    daily = "select cast(day as string), model, score from marts.daily_scores as daily"
    here = (
        f"where board = {literal(view.board)} and category = {literal(view.category)} "
        f"and day between '{view.window.starts_at.date()}' and '{view.as_of.date()}' "
        f"and score is not null and model in ({listed(row['model'] for row in view.rows)})"
    )
    rows = every_row = view.marts.rows(f"{daily} {here}").values
    if (view.board, view.category) == ("suites", ALL):
        same_suites = _SAME_SUITES.format(window=literal(view.window.name))
        rows = view.marts.rows(daily + same_suites + here).values
    day_counts = Counter(model for _, model, _ in rows)
    timed = view.ranked(day_counts)
    if max(day_counts.values(), default=0) < 2:
        return None
    legend = view.legend(timed)
    if all(day_counts[model] == 1 for model in legend):
        legend = view.legend(sorted(timed, key=lambda model: day_counts[model] == 1))
    scores = {(day, model): score for day, model, score in rows if model in legend}
    every_day = sorted({day for day, _ in scores})
    days = every_day[-MOST_DAYS:]
    series = [
        {
            "name": shown(model),
            "marker": n,
            "y": [rounded(scores.get((day, model)), view.places) for day in days],
        }
        for model, n in legend.items()
    ]
    cells = [[day, *(view.figure(scores.get((day, model))) for model in legend)] for day in days]
    mart = "marts.daily_scores"
    notes = left_out(len(legend), len(timed), "models, best first", mart)
    notes += left_out(len(days), len(every_day), "days, the latest", mart)
    if any(day_counts[model] == 1 for model in legend):
        notes.append("A model that has one day is a single point.")
    if absent := len(view.rows) - len(timed):
        notes.append(f"{counted(absent, 'model has', 'models have')} no day to draw.")
    if len(rows) < len(every_row):
        notes.append(
            "Days on which a model ran another set of suites are left out; choose a suite."
        )
    return Panel(
        "trend",
        "Trend",
        f"{view.wording.score} on each day (UTC). Single days are noisier than the leaderboard.",
        Table(["Day", *legend], cells[::-1]),
        chart={"kind": "lines", "x": days, "series": series},
        legend=legend,
        notes=notes,
        folded_as="Daily figures",
    )


def head_to_head(view: Slice) -> Panel | None:
    models = view.leaders(MOST_COMPARED)
    pairs = {
        (row["model_a"], row["model_b"]): row
        for row in view.marts.dicts(
            f"select *, {READING} as reading from marts.model_comparisons "
            f"where board = {literal(view.board)} and {view.here('category')} "
            f"and model_a in ({listed(models)}) and model_b in ({listed(models)})"
        )
    }
    if all(pair["difference"] is None for pair in pairs.values()):
        return None
    rows: list[list[str | Cell]] = [
        [model, letter, *(_versus(view, pairs, model, rival) for rival in models)]
        for letter, model in zip(ascii_uppercase, models, strict=False)
    ]
    rest = f"The first {len(models)} of {len(view.rows):,} models. Any two can be compared below."
    return Panel(
        "versus",
        "Head to head",
        "The row's score less the column's, on the items that they share, with its 95% interval. "
        "▲ is established as better, and ▼ as worse. The rest are not separated.",
        Table(["Model", "Key", *ascii_uppercase[: len(models)]], rows),
        notes=[rest] * (len(models) < len(view.rows)),
    )


def _versus(view: Slice, pairs: dict[tuple[str, str], Row], model: str, rival: str) -> Cell:
    if model == rival:
        return Cell("", style="self")
    sign, winning = (1, "a_better") if (model, rival) in pairs else (-1, "b_better")
    pair = pairs.get((model, rival)) or pairs.get((rival, model))
    if pair is None or pair["reading"] == "apart":
        return Cell(MISSING, footnote=(pair and sentence(pair["note"])) or SENTENCES["apart"])
    difference, span = view.figure(sign * pair["difference"], is_signed=True), ""
    if pair["ci_low"] is not None:
        low, high = sorted((sign * pair["ci_low"], sign * pair["ci_high"]))
        span = view.interval(low, high, is_signed=True)
    remark = SENTENCES["corrected"] * (pair["reading"] == "corrected")
    footnote = f"{remark} {pair_note(pair['method'], pair['note'])}".strip()
    if pair["verdict"] == "undecided":
        return Cell(difference, span, "undecided", footnote)
    arrow, style = ("▲", "better") if pair["verdict"] == winning else ("▼", "worse")
    return Cell(f"{arrow} {difference}", span, style, footnote)


def pair_note(method: str | None, note: str | None) -> str:
    unpaired = "They ran other items, which may be harder or easier." * (method == "unpaired")
    return f"{unpaired} {sentence(note)}".strip()


def cost(view: Slice) -> Panel | None:
    priced = [row for row in view.rows if None not in (row["mean_cost_usd"], row["score"])]
    if not priced:
        return None
    rows = priced[:MOST_DETAILED]
    legend = view.legend([row["model"] for row in rows])
    amounts = _dollars([row["mean_cost_usd"] for row in rows])
    is_timed = any(row["p50_latency_ms"] is not None for row in rows)
    latencies = ("p50", "p95") if is_timed else ()
    points = [
        {
            "name": shown(row["model"]),
            "marker": legend.get(row["model"]),
            "x": row["mean_cost_usd"],
            "cost": amount,
            **{key: rounded(row[key], view.places) for key in ("score", "ci_low", "ci_high")},
        }
        for row, amount in zip(rows, amounts, strict=True)
    ]
    cells = [
        [
            row["model"],
            view.figure(row["score"]),
            amount,
            *(figure(row[f"{name}_latency_ms"], ",.0f") for name in latencies),
        ]
        for row, amount in zip(rows, amounts, strict=True)
    ]
    value = f"{view.direction.capitalize()} and further left is better value. "
    return Panel(
        "cost",
        "Quality against cost",
        value * (view.direction != "unknown")
        + "The bars are 95% intervals."
        + " Open circles are models further down." * (len(rows) > len(legend)),
        Table(["Model", "Score", "Mean cost", *(f"{name} ms" for name in latencies)], cells),
        chart={"kind": "costs", "points": points},
        legend=legend,
        notes=left_out(len(rows), len(priced), "models with a cost, best first", view.command()),
    )


def _dollars(amounts: list[float]) -> list[str]:
    """Return amounts with as many places as give the smallest two significant digits."""
    smallest = min(filter(None, amounts), default=1)
    places = min(max(2, 1 - math.floor(math.log10(smallest))), 9)
    return [f"${amount:,.{places}f}" for amount in amounts]
