"""The rubric method: a weighted sum, under an accuracy ceiling and the safety cap."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal

from scorehouse.policy.model import DEFAULT_RUBRIC, ORIGINAL_RUBRIC, Policy
from scorehouse.records.model import BAD_SCORE, Evaluation
from scorehouse.records.values import TOP_SCORE, rounded

RUBRIC, HOLISTIC, PARTIAL = "rubric", "holistic", "partial"


@dataclass(frozen=True, slots=True)
class EvaluationScore:
    """One reviewer's score for one response."""

    rubric: str
    basis: str
    base_score: Decimal
    ceiling: Decimal
    safety_failed: bool
    final_score: Decimal


def two_places(score: Decimal) -> Decimal:
    return rounded(score, 2)


def weighted_sum(scores: Mapping[str, Decimal], weights: Mapping[str, Decimal]) -> Decimal:
    """Return the sum at two places. A missing score adds 0."""
    terms = (weight * scores.get(dimension, 0) for dimension, weight in weights.items())
    return two_places(sum(terms, Decimal(0)))


def ceiling_for(accuracy: Decimal | None, policy: Policy) -> Decimal:
    """With no accuracy, the ceiling is that of the best."""
    known = TOP_SCORE if accuracy is None else accuracy
    return [band.ceiling for band in policy.accuracy_ceilings if band.min_accuracy <= known][-1]


def chosen_rubric(named: str | None, category: str, policy: Policy) -> str | None:
    """Return the rubric of a whole event, or None when each evaluation decides its own."""
    return named if named in policy.rubric_weights else policy.rubric_categories.get(category)


def evaluation_score(
    evaluation: Evaluation, rubric: str | None, safety_cap: Decimal | None, policy: Policy
) -> EvaluationScore | None:
    """Return the score, or None when the evaluation is empty or holds a bad score.

    `safety_cap` is None for a response that passed the gate.
    """
    named = policy.dimensions
    scores = {key: score for key, score in evaluation.dimensions.items() if key in named}
    holistic = [score for score in (evaluation.score, evaluation.overall) if score is not None]
    given = [*scores.values(), *holistic]
    if not given or BAD_SCORE in given:
        return None

    rubric = rubric or (DEFAULT_RUBRIC if "relevance" in evaluation.dimensions else ORIGINAL_RUBRIC)
    weights = policy.rubric_weights[rubric]
    if all(dimension in scores for dimension, weight in weights.items() if weight > 0):
        basis, base_score = RUBRIC, weighted_sum(scores, weights)
    elif holistic:
        basis, base_score = HOLISTIC, two_places(holistic[0])
    else:
        basis, base_score = PARTIAL, weighted_sum(scores, weights)
    ceiling = ceiling_for(scores.get("accuracy"), policy)
    final_score = min(limit for limit in (base_score, ceiling, safety_cap) if limit is not None)
    return EvaluationScore(rubric, basis, base_score, ceiling, safety_cap is not None, final_score)
