"""A metric's graders against people's labels."""

from __future__ import annotations

from scorehouse.query.trust import judged
from scorehouse.report.parts import (
    MOST_EXAMPLES,
    Cell,
    Panel,
    Row,
    Table,
    command,
    figure,
    interval,
    left_out,
)
from scorehouse.report.slices import Slice
from scorehouse.store.connection import literal

_SHARES = {
    "agreement": "Agreement",
    "kappa": "Kappa",
    "true_positive_rate": "True positives",
    "true_negative_rate": "True negatives",
    "human_agreement": "People's alpha",
}


def calibration(view: Slice) -> Panel | None:
    suite, metric = str(view.of.suite_id), str(view.of.metric)
    audit = view.marts.dicts(
        f"from marts.grader_audit where suite_id = {literal(suite)} and metric = {literal(metric)} "
        "order by labelled_count desc, grader"
    )
    if not audit:
        return None
    rows = audit[:MOST_EXAMPLES]
    shares = [name for name in _SHARES if any(row[name] is not None for row in rows)]
    lister = command("calibrate", "--suite", suite, "--metric", metric)
    return Panel(
        "calibration",
        "The grader against people",
        "Over every run and system, with 95% intervals. The bias is the grader less people.",
        Table(
            ["Grader", "Labelled items", "Bias", "Correlation", *map(_SHARES.__getitem__, shares)],
            [[*_measures(view, row), *(figure(row[name]) for name in shares)] for row in rows],
        ),
        findings=[explanation for _, explanation in judged(view.marts, rows)],
        notes=left_out(len(rows), len(audit), "graders, the most labelled", lister)
        or [f"`{lister}` lists the worst disagreements."],
    )


def _measures(view: Slice, row: Row) -> list[str | Cell]:
    bias = view.interval(row["bias_ci_low"], row["bias_ci_high"], is_signed=True)
    correlation = interval(row["correlation_ci_low"], row["correlation_ci_high"])
    return [
        row["grader"],
        f"{row['labelled_count']:,}",
        Cell(view.figure(row["bias"], is_signed=True), bias or "no interval"),
        Cell(figure(row["correlation"]), correlation or "no interval"),
    ]
