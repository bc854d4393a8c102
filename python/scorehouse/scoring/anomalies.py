"""Compares a judge evaluation with the earlier ones of its skill."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from statistics import mean, variance

from scorehouse.policy.model import Parameters
from scorehouse.records.model import JUDGE_DIMENSIONS, Judgement
from scorehouse.scoring.grouping import grouped


@dataclass(frozen=True, slots=True)
class Anomaly:
    """A row of `marts.judge_anomalies`."""

    dimension: str
    score: Decimal
    history_count: int
    history_mean: Fraction
    history_stddev: float


def anomalies_by_id(
    judgements: Iterable[Judgement], parameters: Parameters
) -> dict[str, tuple[Anomaly, ...]]:
    found = {}
    ordered = sorted(judgements, key=lambda item: (item.recorded_at, item.evaluation_id))
    for series in grouped(ordered, lambda item: item.skill).values():
        for index, judgement in enumerate(series):
            history = series[max(0, index - parameters.anomaly_history) : index]
            found[judgement.evaluation_id] = tuple(_anomalies(judgement, history, parameters))
    return found


def _anomalies(
    judgement: Judgement, history: Sequence[Judgement], parameters: Parameters
) -> Iterator[Anomaly]:
    if len(history) < parameters.anomaly_min_history:
        return
    for dimension in JUDGE_DIMENSIONS:
        score = judgement.scores[dimension]
        past = [Fraction(earlier.scores[dimension]) for earlier in history]
        centre, spread = mean(past), variance(past)
        # Squares keep the comparison exact: a score just at the limit is not anomalous.
        if (Fraction(score) - centre) ** 2 > Fraction(parameters.anomaly_deviations) ** 2 * spread:
            yield Anomaly(dimension, score, len(past), centre, math.sqrt(spread))
