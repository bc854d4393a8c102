"""The panels of one method each: dimensions and ceilings, failures, grades and anomalies."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from scorehouse.query.leaderboard import ALL
from scorehouse.report.parts import (
    MOST_COLUMNS,
    MOST_DETAILED,
    MOST_EXAMPLES,
    Cell,
    Panel,
    Row,
    Table,
    counted,
    figure,
    left_out,
    rounded,
    shown,
)
from scorehouse.report.slices import Slice, listed
from scorehouse.store.connection import literal


def dimensions(view: Slice) -> Panel | None:
    rows = view.read("dimension_means")
    means = {(row["model"], row["dimension"]): row["mean_score"] for row in rows}
    every_name = list(_totals(rows, "dimension", "score_count"))
    names = sorted(every_name[:MOST_COLUMNS])
    scored = {model for model, name in means if name in names}
    if not scored:
        return None
    models = view.ranked(scored)[:MOST_DETAILED]
    legend = view.legend(models)
    series = [
        {"name": shown(model), "marker": n, "x": [rounded(means.get((model, d))) for d in names]}
        for model, n in legend.items()
    ]
    chart = {"kind": "dots", "labels": list(map(shown, names)), "series": series}
    mart = "marts.dimension_means"
    return Panel(
        "dimensions",
        "Rubric dimensions",
        "The mean score that reviewers gave on each dimension, before any ceiling.",
        Table(
            ["Model", *names],
            [[model, *(figure(means.get((model, n))) for n in names)] for model in models],
        ),
        chart=chart,
        legend=legend,
        notes=left_out(len(models), len(scored), "models, best first", mart)
        + left_out(len(names), len(every_name), "dimensions, the most used", mart),
    )


def ceilings(view: Slice) -> Panel | None:
    hit = [row for row in view.read("ceiling_hits") if row["hit_count"]]
    if not hit:
        return None
    rows = sorted(hit, key=lambda row: (-row["hit_rate"], row["model"]))[:MOST_DETAILED]
    cells = [
        [row["model"], f"{row['hit_count']:,}", f"{row['score_count']:,}", f"{row['hit_rate']:.1%}"]
        for row in rows
    ]
    return Panel(
        "ceilings",
        "Ceiling hits",
        "How often low accuracy held a score down: answers that read better than they are.",
        Table(["Model", "Hits", "Scores", "Share"], cells),
        notes=left_out(len(rows), len(hit), "models with a hit", "marts.ceiling_hits"),
    )


def failures(view: Slice) -> Panel | None:
    rows = view.read("suite_failures")
    totals = _totals(rows, "classification", "failure_count")
    if not totals:
        return None
    classes = list(totals)[:MOST_COLUMNS]
    table, notes = _tally(view, rows, "classification", "failure_count", classes, "suite_failures")
    return Panel(
        "failures",
        "Failures by class",
        "The failed attempts of the runs on this leaderboard. The chart adds up every model.",
        table,
        chart=_bars(classes, totals, "Failed attempts") | {"kind": "bars"},
        notes=notes
        + left_out(len(classes), len(totals), "classes, the commonest", "marts.suite_failures"),
    )


def grades(view: Slice) -> Panel | None:
    rows = view.read("grade_counts")
    totals = _totals(rows, "grade", "evaluation_count")
    ladder = view.marts.column("select grade from policy.grade_bands order by min_score desc")
    earned = [grade for grade in ladder if grade in totals]
    table, notes = _tally(view, rows, "grade", "evaluation_count", earned, "grade_counts")
    return Panel(
        "grades",
        "Grades",
        "How many evaluations earned each grade. The chart adds up every model.",
        table,
        chart=_bars(ladder, totals, "Evaluations") | {"kind": "columns"},
        notes=notes,
    )


def anomalies(view: Slice) -> Panel | None:
    counts = view.read("grade_counts")
    anomalous = sum(row["anomalous_count"] for row in counts)
    if not anomalous:
        return None
    evaluations = counted(sum(row["evaluation_count"] for row in counts), "evaluation")
    in_skill = "true" if view.category == ALL else f"skill = {literal(view.category)}"
    rows = view.marts.dicts(
        "from marts.judge_anomalies inner join "
        "(select evaluation_id, model from marts.judge_scores) using (evaluation_id) "
        f"where {in_skill} and model in ({listed(row['model'] for row in view.rows)}) "
        f"and recorded_at between '{view.window.starts_at}' and '{view.as_of}' "
        f"order by recorded_at desc, evaluation_id, dimension limit {MOST_EXAMPLES}"
    )
    cells: list[list[str | Cell]] = [
        [
            Cell(row["evaluation_id"], f"{row['recorded_at'].date()}, {row['skill']}"),
            row["model"],
            row["dimension"],
            f"{row['score']:.1f}",
            f"{row['history_mean']:.1f} ± {row['history_stddev']:.1f}",
        ]
        for row in rows
    ]
    return Panel(
        "anomalies",
        "Anomalies",
        f"{anomalous:,} of {evaluations} had a dimension far from its skill's recent history. "
        "Noise alone often trips this rule, and it changes no score. These are the latest.",
        Table(["Evaluation", "Model", "Dimension", "Score", "Recent mean ± SD"], cells, 3),
        notes=["`scorehouse sql 'from marts.judge_anomalies'` lists them all."],
    )


def _totals(rows: list[Row], key: str, count: str) -> dict[str, int]:
    """Add up a count by key, largest first."""
    totals: Counter[str] = Counter()
    for row in rows:
        totals[row[key]] += row[count]
    return dict(sorted(totals.items(), key=lambda each: (-each[1], each[0])))


def _bars(labels: Sequence[str], totals: dict[str, int], title: str) -> Row:
    counts = [totals.get(label, 0) for label in labels]
    return {"labels": list(map(shown, labels)), "counts": counts, "title": title}


def _tally(
    view: Slice, rows: list[Row], key: str, count: str, columns: list[str], mart: str
) -> tuple[Table, list[str]]:
    """Return a table of counts, a row for each leading model, and the note on the rest."""
    counts = {(row["model"], row[key]): row[count] for row in rows}
    cells: list[list[str | Cell]] = [
        [model, *(_count(counts.get((model, column), 0)) for column in columns)]
        for model in view.leaders(MOST_DETAILED)
    ]
    return Table(["Model", *columns], cells), view.only_leaders(MOST_DETAILED, f"marts.{mart}")


def _count(count: int) -> Cell:
    return Cell(f"{count:,}", style="" if count else "zero")
