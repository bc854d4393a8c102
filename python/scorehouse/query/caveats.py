"""What is missing or unfinished behind a leaderboard's rows."""

from __future__ import annotations

from typing import Any

from scorehouse.query.leaderboard import ALL
from scorehouse.store.connection import literal
from scorehouse.store.marts import Marts

_PASSED_OVER = """
select category, model
from marts.leaderboards inner join intermediate.int_runs using (board, category, model, run_id)
where board = {board} and time_window = {window} and has_unfinished_successor
"""
_SCORE_COUNTS = """
select category, model, run_id, count(*)
from marts.metric_results inner join marts.metric_definitions using (suite_id, metric)
where is_counted and not is_group and run_id in ({runs})
group by all
"""


def read_caveats(marts: Marts, board: str, window: str, rows: list[dict[str, Any]]) -> list[str]:
    """Return a few words for each of these rows of `marts.leaderboards`: mostly none."""
    passed_over, totals = set(), {}
    if board in ("suites", "metrics") and marts.column(
        "select 1 from marts.runs where not is_finished limit 1"
    ):
        query = _PASSED_OVER.format(board=literal(board), window=literal(window))
        for category, model in marts.rows(query).values:
            passed_over |= {(category, model), (ALL, model)}
    lacking = {row["run_id"] for row in rows if board == "metrics" and row["missing_count"]}
    if lacking:
        counts = marts.rows(_SCORE_COUNTS.format(runs=", ".join(map(literal, lacking)))).values
        # Scores with no run have no total here, since a window may hold only some of them.
        totals = {tuple(key): total for *key, total in counts if key[2] != "(none)"}

    def caveat(row: dict[str, Any]) -> str:
        place, missing = (row["category"], row["model"]), row["missing_count"]
        total = totals.get((*place, row["run_id"]))
        remarks = {
            f"{missing:,}{f' of {total:,}' if total else ''} missing": board == "metrics"
            and missing,
            "unfinished run": not row["is_finished"],
            "a newer run is unfinished": place in passed_over,
        }
        return "; ".join(remark for remark, holds in remarks.items() if holds)

    return list(map(caveat, rows))
