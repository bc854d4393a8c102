"""Says whether a grader can be trusted, from the intervals of its audit."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import Any

from scorehouse.query.figures import figure, interval_text
from scorehouse.store.marts import Marts

TRUSTED, BIASED, LOOSE, UNDECIDED = "trusted", "biased", "loose", "undecided"

Row = Mapping[str, Any]


def judged(marts: Marts, audit: Sequence[Row]) -> list[tuple[str, str]]:
    """Return a verdict and its explanation for each row of `marts.grader_audit`."""
    [(fewest, enough)] = marts.rows(
        "select min_labels, trusted_correlation::double from policy.settings"
    ).values
    found = []
    for row in audit:
        verdict, sentence = verdict_of(row, fewest, enough)
        found.append((verdict, f"{sentence} {_people(row['human_agreement'], enough)}"))
    return found


def verdict_of(row: Row, fewest: int, enough: float) -> tuple[str, str]:
    who = "The grader" if row["grader"] == "(none)" else row["grader"]
    count, low, high = row["labelled_count"], row["bias_ci_low"], row["bias_ci_high"]
    unknown = f"Whether {who.replace('The grader', 'the grader')} can be trusted is not yet known"
    if count < fewest:
        return UNDECIDED, f"{unknown}: that takes {fewest} labelled items, and it has {count}."
    faults = []
    if low is not None and not low <= 0 <= high:
        faults.append(_leaning("", row["bias"], low, high))
    # With one system, the two are the same.
    model, own = row["misjudged_model"], row["model_bias"]
    if model is not None and not (faults and math.isclose(own, row["bias"], rel_tol=1e-5)):
        ends = row["model_bias_ci_low"], row["model_bias_ci_high"]
        faults.append(_leaning(f"{model} ", own, *ends))
    if faults:
        return BIASED, (
            f"{who} cannot be trusted as it stands: it grades {', and '.join(faults)}, so read the "
            "corrected scores."
        )
    if low is None or row["correlation_ci_low"] is None:
        return UNDECIDED, f"{unknown}: the labelled items are too much alike to show it."
    evidence = (
        f"no bias shows ({interval_text(low, high)}), and its correlation with people is "
        f"{figure(row['correlation'])} "
        f"({interval_text(row['correlation_ci_low'], row['correlation_ci_high'])})"
    )
    if row["correlation_ci_low"] >= enough:
        return TRUSTED, f"{who} can be trusted as far as {count:,} labelled items show: {evidence}."
    if row["correlation_ci_high"] < enough:
        return LOOSE, f"{who} cannot be trusted on single items: {evidence}, short of {enough:g}."
    return UNDECIDED, f"{unknown}: {evidence}, which may or may not reach {enough:g}."


def _leaning(whom: str, amount: float, low: float, high: float) -> str:
    way, ends = ("higher", (low, high)) if amount > 0 else ("lower", (-high, -low))
    return f"{whom}{figure(abs(amount))} {way} than people do ({interval_text(*ends)})"


def _people(alpha: float | None, enough: float) -> str:
    if alpha is None:
        return "How well people agree with each other is unknown."
    if alpha >= enough:
        return f"People agree well with each other (alpha {figure(alpha)})."
    return f"People often disagree themselves (alpha {figure(alpha)}), and no grader can beat that."
