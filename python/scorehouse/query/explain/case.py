"""One case of one suite: every system's answer, and how each was graded."""

from __future__ import annotations

from scorehouse.query.cases_details import ItemKey, details_of, why_no_text
from scorehouse.query.explain.sections import (
    ANSWERS,
    Reader,
    Row,
    Section,
    Selection,
    remarks,
    short,
)
from scorehouse.query.figures import figure
from scorehouse.query.leaderboard import ALL_TIME, METRICS
from scorehouse.records.case import PASS
from scorehouse.store.connection import literal
from scorehouse.store.marts import Marts

CASE_IDS = """
select suite_id || '/' || case_id as id from marts.metric_results
union select suite_id || '/' || case_id from marts.case_scores
"""
_BRIEF_ANSWERS = 30
_GRADES = f"""
select suite_id, case_id, model, run_id, attempt, metric, grader, is_human, value, off_scale_value,
    is_counted, null as classification, recorded_at, source_file, line
from marts.metric_results
union all
select suite_id, case_id, model, run_id, attempt, '{PASS}', grader, false,
    accuracy, null, true, classification, recorded_at, source_file, line
from marts.case_results where is_case
"""


def recorded_id(marts: Marts, name: str) -> str:
    """The suites board may call a suite `suite:metric`, and its cases answer to that too."""
    suites = marts.rows(
        f"select category, suite_id from marts.metric_definitions where {literal(name)} ^@ "
        "(category || '/') and category not in (select suite_id from marts.metric_definitions)"
    )
    return next((suite + name.removeprefix(alias) for alias, suite in suites.values), name)


def explain_case(reader: Reader, name: str) -> list[Section]:
    marts, window = reader.marts, reader.window or ALL_TIME
    # Either part may hold a slash, so the name is parted at each.
    here = " or ".join(
        f"(suite_id = {literal(name[:place])} and case_id = {literal(name[place + 1 :])})"
        for place, character in enumerate(name)
        if character == "/"
    )
    grades = marts.dicts(
        f"from ({_GRADES}) where {here} "
        f"order by suite_id, model, run_id, attempt, metric != '{PASS}', metric, grader, line"
    )
    standing = marts.rows(
        " union ".join(
            f"select suite_id, model, run_id from marts.{mart} "
            f"where time_window = {literal(window)}"
            for mart in ("metric_leaderboard", "suite_leaderboard")
        )
    ).values
    stands = set(map(tuple, standing))
    for row in grades:
        row["is_standing"] = _run_of(row) in stands
    shown = [row for row in grades if row["is_standing"]] if reader.is_brief else grades
    shown = shown or grades
    return [
        Section("summary", notes=_summary(marts, here, grades, shown, window)),
        Section("grades", "Grades", _first(reader, shown), _grade),
        Section(ANSWERS, "Answers", _first(reader, _answers(marts, shown))),
    ]


def _run_of(row: Row) -> tuple[str, str, str]:
    return row["suite_id"], row["model"], row["run_id"]


def _first(reader: Reader, rows: list[Row]) -> Selection:
    most = _BRIEF_ANSWERS if reader.is_brief else len(rows)
    return Selection(rows[:most], max(0, len(rows) - most))


def _answers(marts: Marts, grades: list[Row]) -> list[Row]:
    keys = dict.fromkeys(ItemKey(METRICS, *_run_of(row), row["case_id"]) for row in grades)
    details = details_of(marts, keys)
    return [each for key in keys for each in details.get(key, ())]


def _summary(
    marts: Marts, here: str, grades: list[Row], shown: list[Row], window: str
) -> list[str]:
    systems, runs = ({row[name] for row in grades} for name in ("model", "run_id"))
    notes = [f"Systems that ran it: {len(systems):,}. Runs: {len(runs):,}."]
    if len(shown) < len(grades):
        notes.append(
            f"These are the runs that stand in the window {window}. --all adds the others."
        )
    if len(suites := sorted({row["suite_id"] for row in grades})) > 1:
        notes.append(f"This id names a case in each of the suites {' and '.join(suites)}.")
    if marts.are_current:
        notes += [
            f"On {row['metric']} it is {row['finding'].replace('_', ' ')}, with a mean of "
            f"{figure(row['mean_score'])} over {row['system_count']:,} system(s)."
            for row in marts.dicts(
                f"from marts.case_health where ({here}) and finding is not null order by metric"
            )
        ]
    return [*notes, *filter(None, [why_no_text(marts)])]


def _grade(row: Row) -> Row:
    is_missing = row["value"] is None and row["off_scale_value"] is None
    return {
        "model": row["model"],
        "run": row["run_id"],
        "attempt": row["attempt"],
        "metric": row["metric"],
        "grader": None if row["grader"] == "(none)" else row["grader"],
        "value": short(row["value"]),
        "remarks": remarks(
            (row["classification"] not in (None, PASS, "fail"), row["classification"]),
            (is_missing, "no value"),
            (
                row["off_scale_value"] is not None,
                f"{short(row['off_scale_value'])} is off the scale",
            ),
            (not row["is_counted"], "a person's label" if row["is_human"] else "not counted"),
        ),
    }
