"""Reads what the marts hold of two systems, on every leaderboard that has both."""

from __future__ import annotations

import json
from collections import defaultdict
from functools import cache
from itertools import groupby
from typing import Any, NamedTuple

from scorehouse.errors import UsageError
from scorehouse.query.caveats import read_caveats
from scorehouse.query.contrast import (
    grader_contrasts,
    graders_of,
    metric_contrast,
    setting_contrasts,
)
from scorehouse.query.largest_gaps import largest_gaps, quoted_place
from scorehouse.query.leaderboard import (
    ALL,
    ALL_TIME,
    BOARDS,
    DEFAULT_WINDOW,
    METRICS,
    PASS,
    in_words,
)
from scorehouse.query.names import unknown_name
from scorehouse.store.connection import literal
from scorehouse.store.marts import Marts

SPENDING = ("mean_cost_usd", "p50_latency_ms", "p95_latency_ms")
UNTESTED = dict.fromkeys(
    ("difference", "std_error", "ci_low", "ci_high", "p_value", "p_adjusted", "method")
) | {"shared_count": 0, "verdict": "undecided"}

_OPPOSITE = {"a_better": "b_better", "b_better": "a_better"}

_JUDGES = """
select distinct items.model, judge_model
from marts.item_scores as items
inner join marts.judge_scores as scores on item_id = evaluation_id and items.model = scores.model
where board = 'judge' and {category} in (category, {all}) and {time_window} in time_windows
    and items.model in ({model_a}, {model_b}) and judge_model is not null
order by all
"""

Row = dict[str, Any]
Place = tuple[str, str, str]  # board, window and category


class Scope(NamedTuple):
    """What to compare on. With no window, a row takes the default if both are in it, else all."""

    board: str | None = None
    window: str | None = None
    category: str = ALL
    metric: str | None = None


def compare_systems(marts: Marts, a: str, b: str, scope: Scope) -> list[Row]:
    """Return the rows of `marts.model_comparisons` as `a` less `b`, with what lies behind them."""
    pair = _Pair(marts, a, b)
    windows = [scope.window] if scope.window else [DEFAULT_WINDOW, ALL_TIME]
    rows = []
    for board in [scope.board] if scope.board else BOARDS:
        if board == METRICS:
            rows += pair.metric_rows(scope, windows)
        elif place := pair.first_shared(board, windows, scope.category):
            rows.append(pair.board_row(place))
    if not rows:
        raise pair.not_together(scope)
    return rows


class _Pair:
    def __init__(self, marts: Marts, a: str, b: str) -> None:
        self.marts, self.a, self.b = marts, a, b
        both = f"model in ({literal(a)}, {literal(b)})"
        self.compared = {
            _place(row): row if a < b else swapped(row)
            for row in marts.dicts(
                "from marts.model_comparisons "
                f"where model_a = {literal(min(a, b))} and model_b = {literal(max(a, b))}"
            )
        }
        self.standings: dict[Place, dict[str, Row]] = defaultdict(dict)
        rows = marts.dicts(f"from marts.leaderboards where {both} order by board, time_window")
        for key, group in groupby(rows, lambda row: (row["board"], row["time_window"])):
            held = list(group)
            for row, caveat in zip(held, read_caveats(marts, *key, held), strict=True):
                self.standings[_place(row)][row["model"]] = row | {"caveat": caveat}
        self.settings = {
            (model, run_id): json.loads(settings or "{}")
            for model, run_id, settings in marts.rows(
                f"select model, run_id, settings from marts.runs where {both} union all "
                # A system's latest settings may be a run's, which say nothing of other boards.
                f"select model, null, settings from marts.systems where {both} "
                "and (model, settings) not in "
                "(select (model, settings) from marts.runs where settings is not null)"
            ).values
        }
        self.metrics = marts.dicts("from marts.metric_definitions order by suite_id, metric")
        self.made_of = {
            (row["run_id"], row["model"], row["name"]): row
            for row in marts.dicts(
                "select run_id, model, suite_id as name, recorded_suite_id as suite_id, "
                f"recorded_metric as metric from intermediate.int_run_suites where {both}"
            )
        }
        self._cased = set(
            marts.rows(
                "select time_window, suite_id from marts.metric_leaderboard "
                f"semi join (from marts.item_outcomes where is_case and {both}) "
                "using (run_id, model, suite_id, metric)"
            ).values
        )
        self._graders = cache(lambda model, run_id: graders_of(marts, model, run_id))
        self._largest = cache(lambda place: largest_gaps(marts, place, a, b))

    def first_shared(self, board: str, windows: list[str], category: str) -> Place | None:
        places = ((board, window, category) for window in windows)
        return next((place for place in places if place in self.compared), None)

    def board_row(self, place: Place) -> Row:
        board, window, category = place
        [undecided] = self.marts.column(
            "select count(p_value) from marts.model_comparisons where verdict = 'undecided' and "
            f"(board, time_window, category) = ({', '.join(map(literal, place))})"
        )
        row = self._row(place) | {"undecided_count": undecided}
        row["largest_differences"] = [each for _, each in self._largest(place)]
        if board != "suites":
            return row | {"what_differs": self._board_contrasts(place)}
        ran = {
            key[2]: sides
            for key, sides in self.standings.items()
            if key[:2] == (board, window) and key[2] != ALL and category in (ALL, key[2])
        }
        shared = sorted(suite for suite, sides in ran.items() if len(sides) == 2)
        for model in (self.a, self.b):
            if own := sorted(suite for suite, sides in ran.items() if list(sides) == [model]):
                row["caveats"].append(f"Only {model} ran {in_words(own)}, which is in its score.")
        contrasts = (each for suite in shared for each in self._suite_contrasts(suite, ran[suite]))
        return row | {"shared_suites": shared, "what_differs": list(dict.fromkeys(contrasts))}

    def metric_rows(self, scope: Scope, windows: list[str]) -> list[Row]:
        """A metric that only one of them has gets a row too, if the other ran that suite."""
        by_category = {each["category"]: each for each in self.metrics}
        held = {
            (by_category[category]["suite_id"], by_category[category]["metric"], window, model)
            for (board, window, category), sides in self.standings.items()
            if board == METRICS
            for model in sides
        }
        ran = {(suite, window, model) for suite, _, window, model in held}
        rows = []
        for each in self.metrics:
            suite, metric, category = each["suite_id"], each["metric"], each["category"]
            # A group of suites is their items again.
            wanted = (suite, category) if each["is_group"] else (suite, category, ALL)
            if scope.category not in wanted or scope.metric not in (None, metric, category):
                continue
            one_sided = (
                (METRICS, window, category)
                for window in windows
                if (METRICS, window, category) in self.standings
                and {(suite, window, self.a), (suite, window, self.b)} <= ran
            )
            if not (
                place := self.first_shared(METRICS, windows, category) or next(one_sided, None)
            ):
                continue
            row, window = self._row(place), place[1]
            has_cases = (window, suite) in self._cased
            largest = self._largest((METRICS, window, suite if each["is_group"] else ALL))
            rows.append(
                row
                | {"suite_id": suite, "metric": metric}
                | {"suite_name": None if has_cases else each["suite_name"]}
                | {"is_case": has_cases and metric == PASS}
                | {"largest_differences": [item for of, item in largest if of == (suite, metric)]}
                | {"what_differs": self._run_contrasts(self.standings[place], [each])}
            )
        return rows

    def not_together(self, scope: Scope) -> UsageError:
        if not self.compared:
            return UsageError(
                f"{self.a} and {self.b} are on no leaderboard together, so nothing compares them"
            )
        shared = {category for board, _, category in self.compared if board == METRICS}
        metrics = sorted({each["metric"] for each in self.metrics if each["category"] in shared})
        if scope.metric is not None and metrics and scope.metric not in (*metrics, *shared):
            return unknown_name("metric of both", scope.metric, metrics)
        hints = (
            f"{flag} {in_words(sorted(set(values)), 'or')}"
            for flag, *values in zip(
                ("--board", "--window", "--category"), *self.compared, strict=True
            )
        )
        return UsageError(
            f"{self.a} and {self.b} are not both on that leaderboard. Try {'; '.join(hints)}"
        )

    def _row(self, place: Place) -> Row:
        sides = self.standings[place]
        [lacking, *_] = [*({self.a, self.b} - sides.keys()), None]
        row = self.compared.get(place) or UNTESTED | {
            **dict(zip(("board", "time_window", "category"), place, strict=True)),
            **{"model_a": self.a, "model_b": self.b},
            "note": f"{lacking} has no scores of this metric",
        }
        columns = {name: name for name in ("score", *SPENDING, "missing_count", "is_finished")}
        return row | {
            **{
                f"{name}_{side}": sides.get(model, {}).get(column)
                for name, column in (columns | {"run": "run_id"}).items()
                for side, model in (("a", self.a), ("b", self.b))
            },
            "direction": next(iter(sides.values()))["direction"],
            "fewest_items": min(side["item_count"] for side in sides.values()),
            "caveats": [
                f"{model}: {caveat}."
                for model in (self.a, self.b)
                if (caveat := sides.get(model, {}).get("caveat"))
            ],
        }

    def _suite_contrasts(self, suite: str, sides: dict[str, Row]) -> list[str]:
        a, b = (self.made_of[sides[model]["run_id"], model, suite] for model in (self.a, self.b))
        differs = [metric_contrast(suite, a["metric"], b["metric"])] * (a["metric"] != b["metric"])
        return self._run_contrasts(sides, [a]) + differs

    def _run_contrasts(self, sides: dict[str, Row], metrics: list[Row]) -> list[str]:
        if len(sides) < 2:
            return []
        runs = [(model, sides[model]["run_id"]) for model in (self.a, self.b)]
        among = [(each["suite_id"], each["metric"]) for each in metrics]
        graders = (self._graders(*run) if among else {} for run in runs)
        settings = (self.settings.get(run, {}) for run in runs)
        return setting_contrasts(*settings) + grader_contrasts(among, *graders)

    def _board_contrasts(self, place: Place) -> list[str]:
        a, b = (self.settings.get((model, None)) for model in (self.a, self.b))
        contrasts = [] if a is None or b is None else setting_contrasts(a, b)
        if place[0] == "judge":
            judges = self.marts.rows(_JUDGES.format(**quoted_place(place, self.a, self.b))).values
            own, other = ([j for model, j in judges if model == side] for side in (self.a, self.b))
            if own and other and own != other:
                contrasts.append(f"judge: {in_words(own)} against {in_words(other)}")
        return contrasts


def _place(row: Row) -> Place:
    return row["board"], row["time_window"], row["category"]


def swapped(row: Row) -> Row:
    def negated(column: str) -> float | None:
        return None if row[column] is None else 0 - row[column]

    return row | {
        "model_a": row["model_b"],
        "model_b": row["model_a"],
        "difference": negated("difference"),
        "ci_low": negated("ci_high"),
        "ci_high": negated("ci_low"),
        "verdict": _OPPOSITE.get(row["verdict"], row["verdict"]),
    }
