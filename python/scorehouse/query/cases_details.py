"""Fetches the text and grades of given items, for whatever shows a case."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

from scorehouse.query.items import GRADES
from scorehouse.records.case import PASS
from scorehouse.store.connection import literal
from scorehouse.store.marts import Marts

Detail = dict[str, Any]

_LONGEST_LIST = 1000
_WITHHELD = (
    "Text is not published, since publish_text is false, as it starts in a warehouse from an "
    "earlier release. To see it, put `publish_text = true` in the home's scorehouse.toml and run "
    "`scorehouse refresh`."
)

_EVENT_GRADES = """
select board, category, model, run_id, item_id, 1, null, 'score', score, score, null
from marts.item_scores where board not in ('suites', 'metrics')
"""


class ItemKey(NamedTuple):
    """As in `marts.item_details`. On the metrics board, which has every case, it names a suite."""

    board: str
    category: str
    model: str
    run_id: str
    item_id: str


def details_of(
    marts: Marts, keys: Iterable[ItemKey], metric: str | None = None
) -> dict[ItemKey, list[Detail]]:
    """Return each item's attempts, worst first: on `metric`, else on its verdict or worst metric.

    An attempt is a row of `marts.item_details`, with `grades` (metric, value, standing and outcome)
    and `attempt_count`. Marts of an earlier release have none, so a key may be missing.
    """
    wanted = set(keys)
    if not wanted or not marts.are_current:
        return {}
    here = " and ".join(map(_among, ItemKey._fields, map(set, zip(*wanted, strict=True))))
    grades = defaultdict(list)
    for row in marts.dicts(f"from ({GRADES} union all {_EVENT_GRADES}) where {here}"):
        key = ItemKey(*map(row.pop, ItemKey._fields))
        grades[key, row.pop("attempt"), row.pop("rolling_at")].append(row)
    found = defaultdict(list)
    for row in marts.dicts(f"from marts.item_details where {here} order by attempt, recorded_at"):
        if (key := key_of(row)) in wanted:
            own = grades.get((key, row["attempt"], row["recorded_at"]))
            own = own or grades[key, row["attempt"], None]
            own.sort(key=lambda each: (each["metric"] != PASS, each["metric"]))
            found[key].append(row | {"grades": own})
    return {
        key: [each | {"attempt_count": len(own)} for each in worst_first(own, metric)]
        for key, own in found.items()
    }


def worst_first(attempts: Iterable[Detail], metric: str | None) -> list[Detail]:
    def standing(attempt: Detail) -> tuple[float, float]:
        own = {g["metric"]: -1 if g["value"] is None else g["standing"] for g in attempt["grades"]}
        lowest = min(own.values(), default=0)
        return own.get(metric or PASS, float("inf")), lowest

    return sorted(attempts, key=standing)


def key_of(row: Detail) -> ItemKey:
    return ItemKey(*(row[name] for name in ItemKey._fields))


def flat(attempt: Detail) -> Detail:
    """Return an attempt as a row for programs, with its grades as a JSON object of values."""
    values = {each["metric"]: each["value"] for each in attempt["grades"]}
    return attempt | {"grades": json.dumps(values, ensure_ascii=False)}


def why_no_text(marts: Marts) -> str | None:
    """Say how to turn text on, if it is off."""
    is_on = marts.are_current and marts.column("select publish_text from policy.settings")[0]
    return None if is_on else _WITHHELD


def _among(column: str, values: Collection[str]) -> str:
    if len(values) > _LONGEST_LIST:
        return "true"
    return f"{column} in ({', '.join(map(literal, values))})"
