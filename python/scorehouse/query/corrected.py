"""Corrected scores as the boards show them, beside the grader's."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from scorehouse.query.directions import SIGNS
from scorehouse.query.figures import figure, interval_text
from scorehouse.query.leaderboard import in_words

Row = Mapping[str, Any]

_PLACES = 9  # at which ranks compare
CORRECTED_KEY = (
    "A corrected score is what people would have given, going by their labels, with its 95% "
    "interval. Ranks and leads are the grader's; `scorehouse calibrate` audits it."
)


def has_correction(row: Row) -> bool:
    return row.get("corrected_score") is not None


def with_corrections(
    shown: Sequence[dict[str, Any]], board: Sequence[Row], categories: Mapping[tuple[str, str], str]
) -> None:
    """Add to rows of `marts.leaderboards` the corrections in those of `metric_leaderboard`."""
    own = {(categories[row["suite_id"], row["metric"]], row["model"]): row for row in board}
    for row in shown:
        found = own.get((row["category"], row["model"]), {})
        row.update({name: found[name] for name in found if name.startswith("corrected_")})


def corrected_cell(row: Row, places: int) -> str:
    score, interval = corrected_cells(row, places).values()
    return f"{score} ({'no interval' if interval == 'none' else interval})" if score else ""


def corrected_cells(row: Row, places: int) -> dict[str, Any]:
    """Return a table's cells for a row of `marts.metric_leaderboard`; empty where it has none."""
    if not has_correction(row):
        return {"corrected": None, "its 95% interval": None}
    return {
        "corrected": figure(row["corrected_score"], places),
        "its 95% interval": interval_text(
            row["corrected_ci_low"], row["corrected_ci_high"], places
        ),
    }


def on_corrected_leader(rows: Sequence[Row]) -> list[str]:
    """Say if people's labels put another system first, among one metric's that are corrected."""
    known = [row for row in rows if has_correction(row) and row["final_rank"] is not None]
    if not known:
        return []

    def best(column: str) -> list[str]:
        merits = {r["model"]: round(SIGNS[r["direction"]] * r[column], _PLACES) for r in known}
        return sorted(model for model, merit in merits.items() if merit == max(merits.values()))

    by_grader, by_people = best("score"), best("corrected_score")
    if set(by_grader) & set(by_people):
        return []
    among = "" if len(known) == len(rows) else ", of the systems that have both"
    return [
        f"The scores disagree about the leader{among}: the grader puts {in_words(by_grader)} "
        f"first, and the corrected scores {in_words(by_people)}. `scorehouse compare` says "
        "whether that lead is more than chance."
    ]


def on_corrected_difference(row: Row, a: str, b: str) -> str | None:
    """Say what people's labels make of a row of `compare`, whose sides are called `a` and `b`."""
    if (difference := row["corrected_difference"]) is None:
        return None
    parts = [f"Difference {'+' * (difference >= 0)}{figure(difference)}"]
    verdict = "no verdict"
    if row["corrected_p_adjusted"] is not None:
        limits = interval_text(row["corrected_ci_low"], row["corrected_ci_high"])
        parts += [f"95% interval {limits}", f"adjusted p {figure(row['corrected_p_adjusted'])}"]
        verdicts = {"a_better": f"{a} is better", "b_better": f"{b} is better"}
        if row["direction"] != "unknown":
            verdict = verdicts.get(row["corrected_verdict"], "undecided")
    return f"{row['category']}, corrected by people's labels: {verdict}. {'; '.join(parts)}."
