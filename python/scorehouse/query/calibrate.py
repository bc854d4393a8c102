"""Holds each grader against people's labels: the audit, the corrected board and the worst slips."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from scorehouse.errors import UsageError
from scorehouse.query.cases_details import Detail, ItemKey, details_of
from scorehouse.query.leaderboard import METRICS
from scorehouse.query.names import unknown_name
from scorehouse.query.trust import judged
from scorehouse.records.model import NO_RUN
from scorehouse.store.marts import Marts, Rows

_CHOSEN = "metric = coalesce(?, metric) and suite_id = coalesce(?, suite_id)"

_BOARD = f"""
from marts.metric_leaderboard
where time_window = ? and {_CHOSEN}
qualify max(labelled_count) over (partition by suite_id, metric) > 0
order by suite_id, metric, comparison_group, final_rank nulls last, model
"""

_WORST = f"""
from intermediate.int_labelled_attempts
where abs(grade - label) > 1e-9 * abs(grade) and {_CHOSEN}
qualify ? >= row_number() over (
    partition by suite_id, metric, grader
    order by abs(grade - label) desc, model, case_id, run_id, attempt, rolling_at
)
order by
    suite_id, metric, grader, abs(grade - label) desc, model, case_id, attempt, run_id, rolling_at
"""

_UNUSED = f"""
select
    count(*) filter (is_counted) as alone,
    count(*) filter (not is_counted) as unmatched,
    min(model || ' on ' || suite_id || '/' || case_id || ', attempt ' || attempt)
        filter (not is_counted) as example,
    (select count(*) from intermediate.int_labels where place_count > 1 and {_CHOSEN}) as ambiguous,
    (
        select count(off_scale_value) from marts.metric_results where is_human and {_CHOSEN}
    ) as off_scale
from intermediate.int_label_pairs
where grade is null and {_CHOSEN}
"""


@dataclass(frozen=True)
class Subject:
    """What to calibrate. None is every metric, or every suite."""

    metric: str | None
    suite: str | None
    window: str

    def metrics(self, marts: Marts) -> list[str]:
        """Return the metrics that it covers, or raise UsageError with what there is."""
        if not marts.are_current:
            raise UsageError("an earlier release built these marts; run `scorehouse refresh` first")
        windows = marts.column("select time_window from policy.time_windows order by window_no")
        _require("window", self.window, windows)
        held = marts.rows("select suite_id, metric from marts.metric_definitions").values
        if not held:
            raise UsageError("the warehouse has no metrics; load a grader's scores first")
        _require("suite", self.suite, sorted({suite for suite, _ in held}))
        metrics = sorted({metric for suite, metric in held if self.suite in (None, suite)})
        _require("metric", self.metric, metrics)
        return metrics if self.metric is None else [self.metric]


def _require(noun: str, name: str | None, names: list[str]) -> None:
    if name is not None and name not in names:
        raise unknown_name(noun, name, names)


@dataclass(frozen=True)
class Calibration:
    audit: Rows  # `marts.grader_audit`, with a `verdict` and its `explanation`
    board: list[dict[str, Any]]
    disagreements: list[Detail]  # each with its `grader`, `grade` and `label`
    notes: list[str]


def calibrate(marts: Marts, subject: Subject, worst: int) -> Calibration:
    metrics, chosen = subject.metrics(marts), [subject.metric, subject.suite]
    audit = marts.rows(f"from marts.grader_audit where {_CHOSEN} order by 1, 2, 3", chosen)
    verdicts = judged(marts, audit.dicts())
    notes = _unused_labels(marts.dicts(_UNUSED, chosen * 3)[0])
    if not audit.values:
        metric = metrics[0] if len(metrics) == 1 else "METRIC"
        notes.append(
            "No grader's value has a person's label yet. Draw a sheet to fill in with "
            f"`scorehouse calibrate --sample 50 --metric {metric} --out labels.csv`."
        )
    return Calibration(
        Rows(
            [*audit.columns, "verdict", "explanation"],
            [(*row, *verdict) for row, verdict in zip(audit.values, verdicts, strict=True)],
        ),
        marts.dicts(_BOARD, [subject.window, *chosen]),
        _with_details(marts, marts.dicts(_WORST, [*chosen, worst])),
        notes,
    )


def _with_details(marts: Marts, attempts: list[dict[str, Any]]) -> list[Detail]:
    keys = [
        ItemKey(METRICS, a["suite_id"], a["model"], a["run_id"], a["case_id"]) for a in attempts
    ]
    details = details_of(marts, keys)
    return [
        detail | attempt
        for key, attempt in zip(keys, attempts, strict=True)
        for detail in details[key]
        if detail["attempt"] == attempt["attempt"]
        and (key.run_id != NO_RUN or detail["recorded_at"] == attempt["rolling_at"])
    ]


def _unused_labels(counts: dict[str, Any]) -> list[str]:
    reasons = {
        "alone": "where only people graded, which are the score itself",
        "unmatched": f"of attempts that no grader gave a value, such as {counts['example']}",
        "ambiguous": "that fit several runs or systems (see `scorehouse problems`)",
        "off_scale": "off the declared scale (see `scorehouse problems`)",
    }
    return [
        f"Labels {reason}, are left out: {counts[name]:,}."
        for name, reason in reasons.items()
        if counts[name]
    ]
