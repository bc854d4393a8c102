"""A run: from graders' values and cases, through metrics and suites, to each run score."""

from __future__ import annotations

from collections import defaultdict

from scorehouse.query.explain import scores
from scorehouse.query.explain.sections import (
    MOST_TERMS,
    Reader,
    Row,
    Section,
    Selection,
    exact,
    interval_of,
    mean_of,
    short,
    time_of,
)
from scorehouse.query.leaderboard import ALL_TIME
from scorehouse.records.keys import ESCAPES, SEPARATOR
from scorehouse.store.connection import literal

_BRIEF_CASES = 30


def of_run(run_id: str) -> str:
    """Return the condition on `audit.problems` for the cases of this run."""
    escaped = "".join(ESCAPES.get(character, character) for character in run_id)
    return f"starts_with(record_id, {literal(escaped + SEPARATOR)})"


def explain_run(reader: Reader, run_id: str) -> list[Section]:
    here = f"run_id = {literal(run_id)}"
    window = reader.window or ALL_TIME
    totals = _totals(reader, here)
    sources = " union all ".join(
        f"select source_file, line from marts.{mart} where {here}"
        for mart in ("case_results", "metric_results")
    )
    # Where a run has only cases, the metric `pass` would repeat its suites.
    scored = f"{here} and exists (from marts.metric_results where {here})"
    standing = f"{scored} and time_window = {literal(window)}"
    metrics = scores.standings(reader, standing, "Where it stands on the metrics board")
    return [
        _summary(reader, here, totals),
        reader.problems(
            f"{of_run(run_id)} and (severity = 'rejected' or (source_file, line) in ({sources}))"
        ),
        scores.values(reader, here),
        scores.items(reader, here, "grades is not null"),
        scores.left_out(reader, here),
        scores.means(reader, scored),
        metrics,
        _attempts(reader, here),
        _cases(reader, here),
        _failures(reader, here),
        _suites(reader, here),
        totals,
        _standing(reader, here, window, bool(metrics.selection.rows)),
    ]


def _summary(reader: Reader, here: str, totals: Section) -> Section:
    notes = ["It has no cases and no rates, so it has metrics but no run score."]
    if rows := totals.selection.rows:
        best, lead = rows[0], "The highest run score is" if rows[1:] else "The run score is"
        notes = [f"{lead} {best['run_score']:.3f}, by {best['model']} ({time_of(best)})."]
    if reader.marts.column(f"select 1 from marts.runs where {here} and not is_finished"):
        notes.append("Its tool marked it as unfinished, so it displaces no finished run.")
    return Section("summary", notes=notes)


def _attempts(reader: Reader, here: str) -> Section:
    if reader.is_brief:
        return Section("attempts")
    rows = reader.select(
        "select model, suite_id, case_id, attempt, classification, accuracy, credit, "
        f"source_file, line from marts.case_results where {here}",
        "model, suite_id, case_id, attempt",
    )
    return Section("attempts", selection=rows)


def _cases(reader: Reader, here: str) -> Section:
    def show(row: Row) -> Row:
        return {
            "model": row["model"],
            "suite": row["suite_id"],
            "case": row["case_id"],
            "score": short(row["case_score"]),
            "credit": short(row["graded_score"]),
            "attempts": ", ".join(str(short(each)) for each in row["accuracies"])
            if any(0 < each < 1 for each in row["accuracies"])
            else row["classifications"],
        }

    rows = reader.select(
        f"""
        select model, suite_id, case_id, attempt_count, classifications, accuracies, case_score,
            graded_score
        from marts.case_scores
        inner join (
            select
                model, suite_id, case_id,
                string_agg(classification, ', ' order by attempt) as classifications,
                list(accuracy::double order by attempt) as accuracies
            from marts.case_results where {here} group by all
        ) using (model, suite_id, case_id)
        where {here}
        """,
        "model, suite_id, case_id",
        first="case_score, "
        "row_number() over (partition by model, suite_id, case_score order by case_id)",
        most=_BRIEF_CASES,
    )
    notes = [
        "A case scores the mean of its attempts: 1 for a pass or a word for one, 0 for a failure "
        "or an error, and its own value for a grade or a rate."
    ]
    if rows.left_out:
        notes.append("These are the cases with the lowest scores.")
    return Section("cases", "Cases", rows, show, notes if rows.rows else [])


def _failures(reader: Reader, here: str) -> Section:
    rows = reader.select(
        "select model, suite_id, classification, count(*) as attempt_count "
        f"from marts.case_results where {here} and accuracy = 0 group by all",
        "model, suite_id, attempt_count desc, classification",
        first="attempt_count desc",
        most=_BRIEF_CASES,
    )
    return Section("failures", "Failed attempts", rows, dict)


def _suites(reader: Reader, here: str) -> Section:
    def show(row: Row) -> Row:
        return {
            "model": row["model"],
            "suite": row["suite_id"],
            "total / cases": f"{short(row['score_total'])} / {row['case_count']}",
            "score": row["suite_score"],
            "95% interval": interval_of(row),
            "errors": row["error_count"],
            "graded": row["graded_score"],
            "on time": row["latency_score"],
            "weight": exact(row["weight"]),
            "counts in": None if row["is_alone"] else row["part_id"],
            "share": None if row["is_alone"] else short(row["share"]),
        }

    rows = reader.select(
        f"""
        select
            model, suite_id, score_total, suite_scores.case_count, suite_score, ci_low, ci_high,
            error_count, graded_score, latency_score, part_id, share, is_alone,
            suite_weight as weight
        from marts.suite_scores
        inner join intermediate.int_run_suites using (run_id, model, suite_id)
        where {here}
        """,
        "model, suite_id",
    )
    notes = ["A suite scores the mean of its cases. Graded is the same mean over their credit."]
    if any(row["latency_score"] is not None for row in rows.rows):
        budget = short(reader.settings["latency_budget_ms"])
        notes.append(f"On time is the share of timed attempts within {budget} ms.")
    return Section("suites", "Suites", rows, show, notes if rows.rows else [])


def _totals(reader: Reader, here: str) -> Section:
    parts: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for model, part, share, score in reader.marts.rows(
        "select model, part_id, share, suite_score from marts.suite_scores inner join "
        f"intermediate.int_run_suites using (run_id, model, suite_id) where {here} "
        "order by part_id, suite_id"
    ).values:
        parts[model][part].append(f"{score:.3f}" if share == 1 else f"{short(share)} x {score:.3f}")

    def show(row: Row) -> Row:
        return {
            "model": row["model"],
            "suites": row["suite_count"],
            "mean of suites": _written_out(list(parts[row["model"]].values())),
            "run score": row["run_score"],
            "95% interval": interval_of(row),
            "weighted": row["weighted_run_score"],
            "graded": row["graded_score"],
        }

    rows = reader.select(
        "select model, suite_count, run_score, ci_low, ci_high, weighted_run_score, graded_score, "
        f"recorded_at from marts.run_scores where {here}",
        "run_score desc, model",
    )
    notes = ["Each suite counts once, however many cases it has; in weighted, by its weight."]
    if any(terms[1:] for own in parts.values() for terms in own.values()):
        notes.append("A task's rates, or a group's suites, count once together, each by its share.")
    return Section("run", "Run score", rows, show, notes if rows.rows else [])


def _written_out(parts: list[list[str]]) -> str:
    if sum(map(len, parts)) > MOST_TERMS:
        return ""
    sums = [" + ".join(terms) for terms in parts]
    if len(parts) == 1:
        return sums[0] if parts[0][1:] else ""
    return mean_of([f"({each})" if " + " in each else each for each in sums])


def _standing(reader: Reader, here: str, window: str, is_among_metrics: bool) -> Section:
    def show(row: Row) -> Row:
        return {
            "model": row["model"],
            "suite": row["suite_id"],
            "window": row["time_window"],
            "rank": row["group_rank"],
        }

    rows = reader.select(
        "select time_window, category as suite_id, model, final_rank, group_rank "
        f"from marts.leaderboards where board = 'suites' and {here} "
        f"and time_window = {literal(window)}",
        "model, suite_id",
    )
    if rows.rows or is_among_metrics:
        return Section("standing", "Where it stands on the leaderboard", rows, show)
    note = (
        f"It is not on the leaderboard for the window {window}, which takes each model's latest "
        "finished run of a suite there, passing over one much smaller than its largest."
    )
    return Section("standing", "Where it stands on the leaderboard", Selection(), notes=[note])
