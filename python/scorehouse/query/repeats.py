"""Reads `marts.pass_at_k` for the runs that stand, and `marts.case_health`."""

from __future__ import annotations

from itertools import groupby

from scorehouse.errors import UsageError
from scorehouse.query.cases_choice import FINDINGS
from scorehouse.query.figures import figure, interval_text
from scorehouse.query.groups import Row, read_groups
from scorehouse.query.leaderboard import (
    ALL_TIME,
    METRICS,
    Choice,
    in_words,
    metric_categories,
    why_empty,
)
from scorehouse.query.names import unknown_name
from scorehouse.query.standings import Block, Standings
from scorehouse.records.model import NO_RUN
from scorehouse.store.connection import literal
from scorehouse.store.marts import Marts


def pass_at_k_query(marts: Marts, choice: Choice, k: int | None) -> str:
    """Return the query for the runs that stand in the window, at one k or at every one."""
    if choice.board not in ("suites", METRICS):
        raise UsageError(f"only the leaderboards suites and {METRICS} have repeats, and so a k")
    if k is not None and (isinstance(k, bool) or not isinstance(k, int) or k < 1):
        raise UsageError(f"k must be a whole number from 1, got {k!r}")
    _require(marts, "pass_at_k")
    # Cases and rates are all on the metrics board too, and so are the scores with no run.
    standing = choice._replace(board=METRICS).query(marts)
    return (
        f"from marts.pass_at_k semi join ({standing}) using (run_id, model, suite_id, metric) "
        + ("" if k is None else f"where k = {k} ")
        + "order by suite_id, metric, k, pass_at_k desc, pass_all_k desc, model"
    )


def case_health_query(
    marts: Marts, suite: str | None, metric: str | None, finding: str | None
) -> str:
    """Return the query for the cases of this suite, metric and finding, least telling first."""
    _require(marts, "case_health")
    conditions = ["true"]
    for kind, column, name in (("suite", "suite_id", suite), ("metric", "metric", metric)):
        if name is not None:
            known = marts.column(f"select distinct {column} from marts.case_health order by 1")
            if name not in known:
                raise unknown_name(kind, name, known)
            conditions.append(f"{column} = {literal(name)}")
    if finding is not None:
        if finding not in FINDINGS:
            raise unknown_name("finding", finding, list(FINDINGS))
        conditions.append(f"finding = {literal(finding)}")
    return (
        f"from marts.case_health where {' and '.join(conditions)} "
        "order by suite_id, metric, discrimination nulls last, case_id"
    )


def read_repeats(marts: Marts, choice: Choice, k: int, may_widen: bool = False) -> Standings:
    """Lay both figures out for each suite and metric. `may_widen` is as for `read_standings`."""
    rows = marts.rows(pass_at_k_query(marts, choice, k))
    choice = choice._replace(board=METRICS)
    ever = marts.dicts(pass_at_k_query(marts, choice._replace(window=ALL_TIME), k))
    if not rows.values and ever and may_widen:
        return read_repeats(marts, choice._replace(window=ALL_TIME), k)
    shown = rows.dicts()
    notes = []
    if older := sorted({row["suite_id"] for row in ever} - {row["suite_id"] for row in shown}):
        notes = [f"Older or untimed, and shown by --window all: {in_words(older)}."]
    if not shown:
        return Standings(choice.window, rows, [], notes or _why_none(marts, choice, k))
    key = [
        f"pass@{k} is the chance that at least one of {k} attempts passes, and pass^{k} that all "
        "do. An error is a failure."
    ]
    if choice.window != ALL_TIME and any(row["run_id"] == NO_RUN for row in shown):
        key.append("Scores with no run count here whatever their age.")
    return Standings(choice.window, rows, _blocks(marts, choice, shown), key + notes)


def _blocks(marts: Marts, choice: Choice, rows: list[Row]) -> list[Block]:
    k = rows[0]["k"]
    categories = metric_categories(marts)

    def category(row: Row) -> str:
        name: str = categories[row["suite_id"], row["metric"]]
        return name

    groups = read_groups(marts, METRICS, choice.window, list(set(map(category, rows))))
    totals = {
        (category(row), row["model"]): row["case_count"]
        for row in marts.dicts(pass_at_k_query(marts, choice, 1))
    }
    blocks = []
    for name, found in groupby(rows, key=category):
        # All that have a metric ran its suite, so they are one group.
        own, standing = list(found), {row["model"]: row for row in groups[name][0].rows}
        table = [
            _line(row, totals[name, row["model"]], standing[row["model"]]["caveat"]) for row in own
        ]
        remarks = []
        if any(row["case_count"] < totals[name, row["model"]] for row in own):
            remarks.append(f"Cases with fewer than {k} attempts are left out.")
        if absent := sorted(standing.keys() - {row["model"] for row in own}):
            remarks.append(f"Too few repeats to be shown: {in_words(absent)}.")
        title = f"Suite {own[0]['suite_id']}: {own[0]['metric']}"
        is_lower = groups[name][0].rows[0]["direction"] == "lower"
        blocks.append(Block(title + " (the lower value passes)" * is_lower, [table], remarks))
    return blocks


def _line(row: Row, total: int, caveat: str) -> Row:
    count = row["case_count"]
    return {
        "model": row["model"],
        f"pass@{row['k']}": figure(row["pass_at_k"]),
        "95% interval": interval_text(row["pass_at_k_ci_low"], row["pass_at_k_ci_high"]),
        f"pass^{row['k']}": figure(row["pass_all_k"]),
        # The space keeps the two headings apart, and is not printed.
        "95% interval ": interval_text(row["pass_all_k_ci_low"], row["pass_all_k_ci_high"]),
        "cases": count if count == total else f"{count} of {total}",
        "note": caveat,
    }


def _why_none(marts: Marts, choice: Choice, k: int) -> list[str]:
    if not marts.column(choice.query(marts) + " limit 1"):
        if not marts.column(choice._replace(window=ALL_TIME).query(marts) + " limit 1"):
            return why_empty(marts, choice)
        choice = choice._replace(window=ALL_TIME)
    [most] = marts.column(f"select max(k) from ({pass_at_k_query(marts, choice, None)})")
    [max_k] = marts.column("select max_k from policy.settings")
    if k > max_k == (most or 0):
        return [f"k stops at {max_k}. Raise max_k in policy/scoring_parameters.csv, and refresh."]
    if most:
        return [f"No case here has {k} attempts; the most is {most}. Try --k {most}."]
    return [
        "No run that stands here repeats a pass-or-fail case. That takes several attempts at a "
        "case, numbered by `attempt`, and a metric of known direction whose values are all 0 or 1."
    ]


def _require(marts: Marts, mart: str) -> None:
    if not marts.are_current:
        raise UsageError(f"an earlier release built these marts; `scorehouse refresh` adds {mart}")
