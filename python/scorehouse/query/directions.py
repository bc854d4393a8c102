"""Which way a metric is better, and how to settle one whose direction is not known."""

from __future__ import annotations

import csv
import io
from collections.abc import Collection

from scorehouse.store.marts import Marts

SIGNS = {"higher": 1, "lower": -1, "unknown": 0}
_HEADER = "metric,suite_id,direction,scale_min,scale_max"


def how_to_settle(marts: Marts, suite_id: str, metric: str) -> str:
    """Give the line of metrics.csv to add, or to mend where one is there with no direction."""
    rules: Collection[dict[str, object]] = marts.build()["policy"].get("metrics", ())
    own = [
        rule for rule in rules if rule["metric"] == metric and rule["suite_id"] in (suite_id, None)
    ]
    rule = max(own, key=lambda each: each["suite_id"] is not None, default={})
    line = io.StringIO()
    cells = (metric, rule.get("suite_id"), "lower", rule.get("scale_min"), rule.get("scale_max"))
    csv.writer(line, lineterminator="").writerow(cells)
    where = "change its line in" if own else "add this line to"
    header = "" if rules else f", under the header {_HEADER}"
    return (
        f"To rank {metric}, {where} the warehouse's policy/metrics.csv{header} "
        f"(with higher, if that is better): {line.getvalue()}"
    )
