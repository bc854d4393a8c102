"""Says whether a grader can be trusted, from the intervals of its audit."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from scorehouse.query.corrected_differences import scale_of
from scorehouse.query.figures import figure, interval_text
from scorehouse.query.items import LABELLED_ATTEMPTS
from scorehouse.stats.corrections import Estimate, Labelled, bias
from scorehouse.stats.differences import holm
from scorehouse.stats.intervals import ALPHA
from scorehouse.store.marts import Marts

TRUSTED, BIASED, LOOSE, UNDECIDED = "trusted", "biased", "loose", "undecided"

_BY_SYSTEM = f"""
with items as (
    select model, avg(grade order by grade) as grade, avg(label order by label) as label,
        dense_rank() over (order by coalesce('c' || min(cluster_id), 'i' || case_id)) as draw
    from ({LABELLED_ATTEMPTS})
    where suite_id = ? and metric = ? and grader = ?
    group by model, run_id, case_id
)
select model, list(grade), list(label), list(draw) from items
group by model having count(*) >= ? order by model
"""

Row = Mapping[str, Any]


def judged(marts: Marts, audit: Sequence[Row]) -> list[tuple[str, str]]:
    """Return a verdict and its explanation for each row of `marts.grader_audit`."""
    [(fewest, enough)] = marts.rows(
        "select min_labels, trusted_correlation::double from policy.settings"
    ).values
    found = []
    for row in audit:
        verdict, sentence = verdict_of(row, _most_misjudged(marts, row, fewest), fewest, enough)
        found.append((verdict, f"{sentence} {_people(row['human_agreement'], enough)}"))
    return found


def _most_misjudged(marts: Marts, row: Row, fewest: int) -> tuple[str, Estimate] | None:
    """A grader that favours one system and slights another has no bias over all."""
    key = [row["suite_id"], row["metric"]]
    systems, scale = (
        marts.rows(_BY_SYSTEM, [*key, row["grader"], fewest]).values,
        scale_of(marts, *key),
    )
    biases = {model: bias(Labelled(*map(np.array, own)), scale) for model, *own in systems}
    adjusted = holm(np.array([each.p_value for each in biases.values()]))
    shown = [each for each, p in zip(biases.items(), adjusted, strict=True) if p < ALPHA]
    return max(shown, key=lambda each: abs(each[1].estimate), default=None)


def verdict_of(
    row: Row, misjudged: tuple[str, Estimate] | None, fewest: int, enough: float
) -> tuple[str, str]:
    who = "The grader" if row["grader"] == "(none)" else row["grader"]
    count, low, high = row["labelled_count"], row["bias_ci_low"], row["bias_ci_high"]
    unknown = f"Whether {who.replace('The grader', 'the grader')} can be trusted is not yet known"
    if count < fewest:
        return UNDECIDED, f"{unknown}: that takes {fewest} labelled items, and it has {count}."
    faults = []
    if low is not None and not low <= 0 <= high:
        faults.append(_leaning("", row["bias"], low, high))
    # With one system, the two are the same.
    if misjudged and not (faults and np.isclose(misjudged[1].estimate, row["bias"], atol=0)):
        model, own = misjudged
        faults.append(_leaning(f"{model} ", own.estimate, own.ci_low, own.ci_high))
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
