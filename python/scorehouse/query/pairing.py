"""Reads the items of two runs side by side, with every metric once."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from scorehouse.errors import UsageError
from scorehouse.query.directions import SIGNS
from scorehouse.query.leaderboard import ALL, METRICS, PASS
from scorehouse.query.macros import renderer
from scorehouse.query.names import unknown_name
from scorehouse.query.runs import Run
from scorehouse.stats.arrays import Floats
from scorehouse.stats.paired import Attempts, Items, Metrics, Paired, change_in
from scorehouse.store.connection import literal
from scorehouse.store.marts import Marts

# What stands on the suites board is paired by its name there, as that board pairs it: a task may
# be cases in one run and a rate in the other. But a rate that is off that board in either run,
# since cases stand there, is paired with itself, like the metrics that never stand there.
_PAIRS = """
with items as (
    select
        *,
        bool_and(suite_name is not null) over (partition by suite_id, metric, is_case) as is_suite,
        if(is_suite, suite_name, category) as name
    from marts.item_outcomes
    where {{ old }} or {{ new }}
),
placed as (
    select
        * replace (
            if(is_suite, part_id, null) as part_id, if(is_suite, task_id, suite_id) as task_id
        ),
        [
            attempt_count, error_count, coalesce(mean_value, 'nan'), end_count,
            if(is_suite, case_weight, 1)
        ] as attempts,
        [suite_score, coalesce(metric_score, 'nan')] as scores
    from items
    where {{ is_wanted }}
),
paired as (
    select
        name, is_suite, case_id, a.attempts as old, b.attempts as new,
        a.scores as old_scores, b.scores as new_scores,
        coalesce(a.is_case or b.is_case, false) as is_case,
        a.tags as old_tags, b.tags as new_tags,
        if(a.metric != b.metric, a.metric, null) as other_metric,
        least(a.cluster_id, b.cluster_id) as cluster_id,
        {{ described }}
    from (select * from placed where {{ old }}) as a
    full join (select * from placed where {{ new }}) as b using (name, is_suite, case_id)
),
numbered as ({{ numbered_draws('paired', 'task_id, case_id') }})
select
    dense_rank() over (order by name, is_suite) - 1 as metric_no,
    question_no,
    draw_no,
    case_id,
    old_tags,
    new_tags,
    coalesce(old, [0, 0, 'nan'::double, 0, 'nan'::double]),
    coalesce(new, [0, 0, 'nan'::double, 0, 'nan'::double]),
    coalesce(old_scores, ['nan'::double, 'nan']) || coalesce(new_scores, ['nan'::double, 'nan']),
    if(
        1 = row_number() over (
            partition by name, is_suite order by new is null, old is null, case_id
        ),
        (
            name, suite_id, metric, category, direction, other_metric, is_case,
            is_share, lowest, highest, part_id
        ),
        null
    )
from numbered
order by metric_no, case_id
"""
_BOARDS = ("suites", METRICS)
_DESCRIBED = ", ".join(
    f"coalesce(b.{name}, a.{name}) as {name}"
    for name in (
        *("suite_id", "metric", "category", "direction", "is_share"),
        *("lowest", "highest", "part_id", "task_id"),
    )
)


class Measure(NamedTuple):
    """What one row of a `Paired` is of."""

    name: str  # the suite, as the suites board calls it; off that board, `suite:metric`
    suite_id: str | None
    metric: str | None
    category: str  # what the metrics board calls it
    direction: str
    other_metric: str | None = None  # where the old run made that suite of another
    is_case: bool = False  # made of cases' verdicts, in either run


class Change(NamedTuple):
    """An item that both runs have, with another result."""

    case_id: str
    old: float
    new: float


@dataclass(frozen=True)
class Pairing:
    paired: Paired
    measures: list[Measure]  # one for each row of `paired`
    case_ids: Sequence[str]  # of its items, which it holds again after these for row 0
    tags: Sequence[tuple[str | None, str | None]]  # of its items, in the old run and the new
    scores: Floats  # by item, then run (old, new), then board (as in `_BOARDS`); NaN for none

    @property
    def rows(self) -> range:
        """The rows that hold anything: row 0 needs a suite."""
        return range(0 if self.paired.is_suite[1:].any() else 1, self.paired.size)

    def of_items(self, chosen: list[int]) -> Pairing:
        paired, kept = self.paired.of_items(np.array(chosen))
        measures = [self.measures[row] for row in (0, *(kept + 1))]
        case_ids, tags = [self.case_ids[n] for n in chosen], [self.tags[n] for n in chosen]
        return Pairing(paired, measures, case_ids, tags, self.scores[chosen])

    def on_board(self, board: str) -> list[Floats]:
        """Return the old and the new scores as that board has them, laid out as in `paired`."""
        return [self.paired.laid_out(side) for side in self.scores[..., _BOARDS.index(board)].T]

    def changes(self, old: Floats, new: Floats) -> list[list[Change]]:
        """Return each row's items that differ, by case. The values are laid out as in `paired`."""
        rows = self.paired.row
        old, new = (side * self.paired.unit[rows] for side in (old, new))
        found: list[list[Change]] = [[] for _ in self.measures]
        for item in np.flatnonzero((np.abs(change_in(old, new)) > 0) & (rows > 0)).tolist():
            found[rows[item]].append(
                Change(self.case_ids[item], float(old[item]), float(new[item]))
            )
        return found


def read_pairing(marts: Marts, old: Run | None, new: Run, metric: str | None) -> Pairing | None:
    """Return None if neither has any scores, or any of `metric`, which may be `suite:metric`."""
    old_rows = "false" if old is None else old.condition
    rows = marts.rows(
        renderer("draws")(
            _PAIRS,
            old=old_rows,
            new=new.condition,
            is_wanted="true" if metric is None else f"{literal(metric)} in (metric, category)",
            described=_DESCRIBED,
        )
    ).values
    if not rows:
        return None
    *numbers, case_ids, old_tags, new_tags, before, after, scores, described = zip(
        *rows, strict=True
    )
    items = Items(*np.array(numbers, dtype=np.int64))
    was, now = (Attempts(*np.array(side, dtype=np.float64).T) for side in (before, after))
    *names, is_share, lowest, highest, parts = zip(*filter(None, described), strict=True)
    measures = [Measure(*each) for each in zip(*names, strict=True)]
    part_numbers = {part: number for number, part in enumerate(sorted(set(parts) - {None}))}
    metrics = Metrics(
        np.array([SIGNS[each.direction] for each in measures]),
        np.array(is_share),
        np.array(lowest, dtype=np.float64),
        np.array(highest, dtype=np.float64),
        np.array([part_numbers.get(part, -1) for part in parts]),
    )
    overall = Measure(ALL, None, None, ALL, "higher")
    tags = list(zip(old_tags, new_tags, strict=True))
    on_boards = np.array(scores, dtype=np.float64).reshape(-1, 2, len(_BOARDS))
    return Pairing(
        Paired(metrics, items, was, now), [overall, *measures], case_ids, tags, on_boards
    )


def nothing_to_pair(marts: Marts, runs: list[Run], metric: str | None) -> UsageError:
    """Return the error to raise where `read_pairing` found nothing in any of these."""
    held = " or ".join(run.condition for run in runs)
    known = marts.column(f"select distinct metric from marts.metric_scores where {held} order by 1")
    if metric is None:
        return UsageError("these runs hold no scores of that model")
    return unknown_name("metric in these runs", metric, known or [PASS])
