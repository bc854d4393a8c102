"""Finds the rows of one leaderboard, or says why it has none."""

from __future__ import annotations

from typing import NamedTuple

from scorehouse.errors import UsageError
from scorehouse.store.connection import literal
from scorehouse.store.marts import Marts

ALL = "(all)"
DEFAULT_WINDOW, ALL_TIME = "30d", "all"
METRICS = "metrics"
PASS = "pass"  # the metric that a suite's cases make
_MOST_NAMES = 6


class Board(NamedTuple):
    mart: str
    category: str  # the column that holds its category, suite or skill
    score: str
    item_count: str
    records: str  # what it is made from, in words
    scope: str = "category"  # what that column holds, in words
    scopes: str = "categories"


BOARDS = {
    "council": Board(
        "council_leaderboard", "category", "normalized_borda", "appearances", "council ballots"
    ),
    "rubric": Board(
        "rubric_leaderboard", "category", "mean_score", "event_count", "scored reviews"
    ),
    "suites": Board(
        "suite_leaderboard", "suite_id", "score", "case_count", "suite runs", "suite", "suites"
    ),
    "judge": Board(
        "judge_leaderboard",
        *("skill", "mean_score", "evaluation_count", "judge records", "skill", "skills"),
    ),
    METRICS: Board(
        "metric_leaderboard", "suite_id", "score", "item_count", "scores", "suite", "suites"
    ),
}


class Choice(NamedTuple):
    """One leaderboard. That of metrics has no `(all)`, which there means each suite."""

    board: str
    window: str
    category: str = ALL
    metric: str | None = None

    # Values are quoted: binding a parameter makes DuckDB import numpy and pandas, which would take
    # longer than all the rest of `scorehouse leaderboard`.
    def query(self, marts: Marts) -> str:
        names = board_named(self.board)
        check_window(marts, self.window)
        if self.metric is not None and self.board != METRICS:
            raise UsageError(f"only the leaderboard {METRICS} has metrics to choose from")
        rows = f"select * from marts.{names.mart} where time_window = {literal(self.window)}"
        if self.board != METRICS:
            here = f"{names.category} = {literal(self.category)}"
            return f"{rows} and {here} order by final_rank, model"
        return (
            f"{rows} and (suite_id, metric) in (select (suite_id, metric) "
            f"from marts.metric_definitions where {literal(self.category)} in "
            f"('{ALL}', suite_id, category)) "
            + ("" if self.metric is None else f"and metric = {literal(self.metric)} ")
            + "order by suite_id, metric, final_rank, model"
        )


def board_named(name: str) -> Board:
    if name not in BOARDS:
        raise UsageError(f"no leaderboard is called {name!r}; they are {', '.join(BOARDS)}")
    return BOARDS[name]


def check_window(marts: Marts, window: str) -> None:
    windows = marts.column("select time_window from policy.time_windows order by window_no")
    if window not in windows:
        raise UsageError(f"no window is called {window!r}; they are {', '.join(windows)}")


def why_empty(marts: Marts, choice: Choice) -> list[str]:
    """Say why a leaderboard has no rows, and what to try."""
    as_of = f"{marts.build()['as_of']:%Y-%m-%d %H:%M} UTC"
    board = BOARDS[choice.board]
    for window in marts.column("select time_window from policy.time_windows order by window_no"):
        if marts.column(choice._replace(window=window).query(marts) + " limit 1"):
            return [
                f"There are no {board.records} in the {choice.window} window, which ends at "
                f"{as_of}. They are older, or have no time. Try --window {window}."
            ]
    hints = []
    if choice.board == "suites" and marts.column(
        Choice(METRICS, ALL_TIME, choice.category).query(marts) + " limit 1"
    ):
        hints = ["Only rates from named runs stand here. Try `scorehouse leaderboard metrics`."]
    known = marts.column(f"select distinct {board.category} from marts.{board.mart} order by 1")
    if not known:
        boards = marts.column("select distinct board from marts.leaderboards order by board")
        hint = f"Try the leaderboard {in_words(boards, 'or')}." if boards else "Load some first."
        none = f"There are no {board.records} up to {as_of}; later ones do not count yet."
        return [none, *(hints or [hint])]
    any_metric = choice._replace(window=ALL_TIME, metric=None).query(marts)
    if choice.metric is not None and (
        metrics := marts.column(f"select distinct metric from ({any_metric}) order by 1")
    ):
        return [f"No metric here is {choice.metric!r}. Try --metric {in_words(metrics, 'or')}."]
    hint = f"Try --category {in_words(known, 'or')}."
    return [f"There are no {board.records} in {choice.category!r}. {hint}", *hints]


def in_words(names: list[str], conjunction: str = "and") -> str:
    if len(names) > _MOST_NAMES:
        names = [*names[: _MOST_NAMES - 1], f"{len(names) - _MOST_NAMES + 1} more"]
    return f" {conjunction} ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def metric_categories(marts: Marts) -> dict[tuple[str, str], str]:
    """Map each suite and metric to its category in `marts.leaderboards`."""
    defined = marts.rows("select suite_id, metric, category from marts.metric_definitions").values
    return {(suite, metric): name for suite, metric, name in defined}
