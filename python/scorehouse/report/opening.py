"""The answer in words: who leads, how fresh the data is, and what was set aside."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import datetime
from pathlib import PureWindowsPath

from scorehouse.query.leaderboard import in_words
from scorehouse.report.parts import (
    MOST_EXAMPLES,
    Cell,
    Panel,
    Row,
    Table,
    command,
    counted,
    left_out,
)
from scorehouse.report.slices import Slice
from scorehouse.simulation import Scenario
from scorehouse.store.connection import literal
from scorehouse.store.marts import Marts

_KINDS = {
    "councils": "council",
    "cases": "test case",
    "judge_records": "judge record",
    "scores": "score",
}

_REASONS = f"""
select
    severity,
    reason,
    count(*) as problem_count,
    min((source_file, line)) as place,
    count(distinct source_file) as file_count,
    count(*) over () as total
from audit.problems
where not is_resolved
group by severity, reason
order by severity, problem_count desc, reason
limit {MOST_EXAMPLES}
"""


@dataclass(frozen=True)
class Opening:
    headline: str
    simulated: str
    freshness: str
    warnings: list[str]
    set_aside: str
    problems: Panel | None


def read_opening(marts: Marts, status: Row, boards: list[Slice], has_metrics: bool) -> Opening:
    """`boards` are the opening views of all but the metrics board."""
    return Opening(
        headline(boards, has_metrics),
        _simulated(marts),
        _freshness(status),
        _warnings(status),
        _set_aside(status),
        _problems(marts),
    )


def headline(boards: list[Slice], has_metrics: bool = False) -> str:
    if has_metrics and {view.board for view in boards} <= {"suites"}:
        # The suites board holds only the rates among them, so its leader may not be theirs.
        return "Each metric is ranked by itself, in its own direction."
    if not boards:
        return "There is nothing to rank yet."
    if parted := [view.board for view in boards if len(view.groups) > 1]:
        return (
            f"On the {in_words(parted)} leaderboard{'s' * (len(parted) > 1)}, models fall into "
            "groups that cannot be compared, so no single model ranks first."
        )
    firsts = {row["model"] for view in boards for row in view.rows if row["final_rank"] == 1}
    if len(firsts) > 1 and len(boards) == 1:
        return f"{in_words(sorted(firsts))} share first place."
    established = [view.board for view in boards if view.is_established]
    names = f"the {in_words(established)} leaderboard{'s' * (len(established) > 1)}"
    if len(firsts) > 1:
        leads = f"A lead is established on {names}." if established else "No lead is established."
        return f"No single model tops every leaderboard. {leads}"
    [leader] = firsts
    if all(len(view.rows) == 1 for view in boards):
        return f"{leader} is the only model, so there is nothing to compare it with."
    everywhere = " on every leaderboard"
    if has_metrics:
        everywhere = f" on the {in_words([view.board for view in boards])} leaderboards"
    first = f"{leader} ranks first{everywhere * (len(boards) > 1)}"
    if len(established) == len(boards):
        return f"{first}, and that lead is established."
    if established:
        return f"{first}, but its lead is established only on {names}."
    return f"{first}, but its lead is not established."


def moment(time: datetime) -> str:
    return f"{time.isoformat(' ', 'minutes')} UTC"


def _simulated(marts: Marts) -> str:
    """Know the demo by its file, and what `simulate` wrote by the names of its models."""
    [(simulated_files, files)] = marts.rows(
        "select count(*) filter (source_file like '%simulated-telemetry.jsonl'), count(*) "
        "from audit.loads"
    ).values
    prefix = Scenario.model_prefix
    [(simulated_rows, rows)] = marts.rows(
        f"select count(*) filter (starts_with(model, {literal(prefix)})), count(*) "
        "from marts.leaderboards"
    ).values
    if 0 < simulated_files == files or 0 < simulated_rows == rows:
        return "All of this data is simulated: the models do not exist."
    if simulated_files or simulated_rows:
        return f"Some of this data is simulated: the models named {prefix}… do not exist."
    return ""


def _freshness(status: Row) -> str:
    held = [counted(status[kind], noun) for kind, noun in _KINDS.items() if status[kind]]
    if not held:
        return f"Built {moment(status['built_at'])}, with no records."
    built = (
        f"Built {moment(status['built_at'])} from {in_words(held)} "
        f"in {counted(status['files'], 'file')}."
    )
    latest = status["latest_record_at"]
    if latest is None:
        return f"{built} No record has a time."
    days = (status["built_at"] - latest).days
    age = f", {counted(days, 'day')} before the build" if days > 0 else ""
    return f"{built} The newest record is from {moment(latest)}{age}."


def _warnings(status: Row) -> list[str]:
    as_of, latest = status["as_of"], status["latest_record_at"]
    warnings = []
    if latest and latest > as_of:
        warnings.append(f"Records later than {moment(as_of)} are on no leaderboard.")
    elif abs(status["built_at"] - as_of).days:
        warnings.append(f"Every window ends at {moment(as_of)}.")
    if (status["last_failure_build_id"] or 0) > status["build_id"]:
        warnings.append(f"A later refresh failed, at {moment(status['last_failure_at'])}.")
    if status["has_unpublished_changes"]:
        warnings.append("The data has changed since this build, and those changes are not shown.")
    return warnings


def _set_aside(status: Row) -> str:
    rejected, repaired = status["rejected"], status["repaired"]
    if not rejected and not repaired:
        return "No record was rejected or repaired."
    lost = (
        f"{counted(rejected, 'record was', 'records were')} rejected and left out of every score."
    )
    mended = f" {counted(repaired, 'repair was', 'repairs were')} made." if repaired else ""
    return (lost if rejected else "No record was rejected.") + mended


def _problems(marts: Marts) -> Panel | None:
    rows = marts.dicts(_REASONS)
    if not rows:
        return None
    files = marts.column("select distinct source_file from audit.loads")
    cells: list[list[str | Cell]] = [
        [
            Cell(row["reason"], place(row["place"][0], row["place"][1], files)),
            row["severity"],
            f"{row['problem_count']:,}",
            f"{row['file_count']:,}",
        ]
        for row in rows
    ]
    return Panel(
        "problems",
        "Rejected and repaired",
        "Each reason, with the first place where it occurs. `scorehouse problems` lists every "
        "one, with its whole path and line.",
        Table(["Reason", "Outcome", "Count", "Files"], cells, text_columns=2),
        notes=left_out(len(rows), rows[0]["total"], "reasons, the commonest", command("problems")),
    )


def place(source_file: str, line: int | None, files: list[str]) -> str:
    """The file gets mailed, so name only as many folders as tell this file from the others."""
    # This path type splits at either slash.
    parts = PureWindowsPath(source_file).parts
    others = [PureWindowsPath(name).parts for name in files if name != source_file]
    depth = 1
    while depth < len(parts) and any(other[-depth:] == parts[-depth:] for other in others):
        depth += 1
    return "/".join(parts[-depth:]) + (f", line {line}" if line else "")
