"""Lists items with their text: the worst first, or those on which two sides differ most."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter

from scorehouse.errors import UsageError
from scorehouse.query.cases_choice import CaseChoice, Conditions
from scorehouse.query.cases_details import (
    Detail,
    details_of,
    flat,
    key_of,
    why_no_text,
    worst_first,
)
from scorehouse.query.items import items_query, mean_score
from scorehouse.query.leaderboard import in_words
from scorehouse.records.case import PASS
from scorehouse.store.connection import literal
from scorehouse.store.marts import Marts, Rows

_COLUMNS = (
    *("board", "category", "item_id", "description", "model", "run_id", "metric", "score"),
    *("attempt", "attempt_count", "grades", "input", "output", "expected", "reason", "tags"),
    *("recorded_at", "cost_usd", "latency_ms", "input_tokens", "output_tokens", "tokens"),
)

# An item is listed once, under its verdict, or else under the metric on which it is worst.
_WORST = f"""
with leading_metrics as (
    select *, avg(standing) over item as mean_standing
    from ({{items}})
    window item as (partition by category, model, run_id, item_id)
    qualify row_number() over (
        item order by metric != '{PASS}', not has_failed, standing nulls first, metric
    ) = 1
),
ranked as (
    select *, row_number() over (
        order by standing nulls first, mean_standing, category, item_id, model, run_id
    ) as place
    from leading_metrics
    where has_failed or not {{failed}}
    qualify not {{once}} or row_number() over (
        partition by category, item_id order by standing nulls last, model
    ) = 1
)
select *, count(*) over () as total from ranked order by place {{limit}}
"""

# A judge's evaluations are paired by their task, and each side shows its worst of that task.
_SIDE = """
select
    board, category, metric, coalesce(task_id, item_id) as pair_id, {pairing} as pairing,
    model, run_id, first(item_id order by standing, item_id) as item_id,
    {mean_score} as score, avg(standing) as standing, bool_or(has_failed) as has_failed
from ({items})
group by all
"""
_DIFFERING = f"""
with pairs as (
    select
        a, b, category, pair_id, pairing, a.score - b.score as difference,
        round(coalesce(a.standing, 0) - coalesce(b.standing, 0), 9) as gap
    from ({{a}}) as a
    inner join ({{b}}) as b using (category, metric, pair_id, pairing)
    where (round(a.standing - b.standing, 9) != 0 or (a.score is null) != (b.score is null))
        and (a.has_failed or b.has_failed or not {{failed}})
    qualify row_number() over (
        partition by category, pair_id, pairing order by metric != '{PASS}', abs(gap) desc, metric
    ) = 1
),
ranked as (
    select *, count(*) over () as total, row_number() over (
        order by a.metric != '{PASS}', abs(gap) desc, gap desc, category, pair_id, pairing
    ) as place
    from pairs order by place {{limit}}
)
select unnest(side), difference, total, place
from (select *, unnest([a, b]) as side, unnest([1, 2]) as side_no from ranked)
order by place, side_no
"""


@dataclass(frozen=True)
class CaseList:
    """Each case is its one side, or the two that differ. A side is its item's worst attempt."""

    cases: list[list[Detail]]
    total: int
    is_paired: bool
    notes: list[str]
    why_no_text: str | None

    def rows(self) -> Rows:
        columns = (*_COLUMNS, "difference") if self.is_paired else _COLUMNS
        return Rows.from_dicts([flat(side) for case in self.cases for side in case], columns)


def list_cases(marts: Marts, choice: CaseChoice) -> CaseList:
    boards = choice.boards()
    if not marts.are_current:
        raise UsageError(f"these marts are of an earlier release. {why_no_text(marts)}")
    conditions = Conditions(marts, choice)
    tried = (marts.dicts(_query(board, choice, conditions)) for board in boards)
    items = next(filter(None, tried), [])
    notes = list(conditions.notes)
    if not items:
        conditions.refuse_unknown_names()
    elif len(boards) > 1 and choice.suite is None:
        notes += _other_boards(marts, items[0]["board"], conditions.systems)
    if choice.failed and choice.board != "suites":
        notes += _without_verdicts(marts, choice)

    details = details_of(marts, map(key_of, items))
    cases = [
        [item | worst_first(details[key_of(item)], item["metric"])[0] for item in sides]
        for _, sides in groupby(items, itemgetter("place"))
    ]
    total = items[0]["total"] if items else 0
    return CaseList(cases, total, choice.differ is not None, notes, why_no_text(marts))


def _query(board: str, choice: CaseChoice, conditions: Conditions) -> str:
    sides = [items_query(board, f"{side} and {conditions.shared}") for side in conditions.sides]
    given = {"failed": choice.failed, "limit": f"limit {choice.limit:d}" if choice.limit else ""}
    if choice.differ is None:
        return _WORST.format(items=sides[0], once=choice.finding is not None, **given)
    pairing = "model" if conditions.pairs_by_model else "''"
    a, b = (_SIDE.format(items=side, pairing=pairing, mean_score=mean_score()) for side in sides)
    return _DIFFERING.format(a=a, b=b, **given)


def _other_boards(marts: Marts, board: str, systems: list[str]) -> list[str]:
    held = marts.rows("select board, list(distinct model) from marts.leaderboards group by board")
    others = sorted(
        name
        for name, models in held.values
        if name not in (board, "suites") and set(systems) <= set(models)
    )
    return [f"This is the board {board}. Try also --board {in_words(others, 'or')}."] * bool(others)


def _without_verdicts(marts: Marts, choice: CaseChoice) -> list[str]:
    """An empty list of failures must not be taken to say that a grade of 1 to 5 was good."""
    graded = marts.column(
        "select distinct metric from marts.metric_definitions where not is_rate "
        + ("" if choice.metric is None else f"and metric = {literal(choice.metric)} ")
        + ("" if choice.suite is None else f"and {literal(choice.suite)} in (suite_id, category) ")
        + "order by 1"
    )
    if not graded:
        return []
    return [
        f"On {in_words(graded)} nothing passes or fails, so only a missing value counts as failed. "
        "For the worst values, give --metric without --failed."
    ]
