"""Takes the rows that compare two systems, and works each out again for every slice."""

from __future__ import annotations

from collections import defaultdict

from scorehouse.query.compare_systems import SPENDING, UNTESTED, Row, swapped
from scorehouse.query.largest_gaps import largest_gaps
from scorehouse.query.leaderboard import METRICS
from scorehouse.query.sliced_boards import slice_boards
from scorehouse.query.slicing import Slicing
from scorehouse.store.marts import Marts

_OTHER_SUITES = "Each score is over its own suites here, and the difference over those of both."


def slice_comparison(marts: Marts, whole: list[Row], slicing: Slicing) -> list[Row]:
    a, b = whole[0]["model_a"], whole[0]["model_b"]
    places = [(row["board"], row["time_window"], row["category"]) for row in whole]
    sliced = slice_boards(marts, places, slicing, (a, b))
    compared = {
        (row["board"], row["category"], row["time_window"]): row if a < b else swapped(row)
        for row in marts.dicts(f"from {sliced.comparisons}")
    }
    standings: dict[tuple[str, str], dict[int, dict[str, Row]]] = defaultdict(dict)
    for row in marts.dicts(f"from {sliced.leaderboards} order by time_window"):
        held = standings[row["board"], row["category"]]
        held.setdefault(row["time_window"], {})[row["model"]] = row

    rows = []
    for row, (board, window, category) in zip(whole, places, strict=True):
        largest = []
        if not slicing.by:
            place = (board, window, row["suite_id"] if board == METRICS else category)
            gaps = largest_gaps(marts, place, a, b, sliced.item_scores)
            largest = [gap for (_, metric), gap in gaps if row.get("metric") in (None, metric)]
        for number, sides in standings[board, category].items():
            [lacking, *_] = [*({a, b} - sides.keys()), None]
            untested = UNTESTED | {"note": f"{lacking} has no items here", "comparison_group": None}
            rows.append(
                row
                | compared.get((board, category, number), untested)
                | _of_sides(row, sides)
                | {"time_window": window, "largest_differences": largest, "undecided_count": 1}
                | {"label": sliced.labels[number], "selection": sliced.remarks}
            )
    return rows


def _of_sides(row: Row, sides: dict[str, Row]) -> Row:
    """Costs are not sliced, and so are null."""
    found: Row = {"fewest_items": min(side["item_count"] for side in sides.values()), "caveats": []}
    for side in "ab":
        model = row[f"model_{side}"]
        own = sides.get(model, {})
        found |= {f"{name}_{side}": own.get(name) for name in ("score", "missing_count", *SPENDING)}
        if row["board"] == METRICS and own.get("missing_count"):
            found["caveats"].append(f"{model}: {own['missing_count']:,} missing.")
        if row[f"is_finished_{side}"] is False:
            found["caveats"].append(f"{model}: unfinished run.")
    if row["board"] == "suites" and any(own["comparison_group"] > 1 for own in sides.values()):
        found["caveats"].append(_OTHER_SUITES)
    return found
