"""The judge method: a composite, less red flags, plus bonuses, to a grade and a rank."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from decimal import Decimal

from scorehouse.policy.model import DEFAULT_RUBRIC, GradeBand, Policy
from scorehouse.records.model import BONUS, RED_FLAG, Judgement
from scorehouse.records.values import LOWEST_SCORE, TOP_SCORE
from scorehouse.scoring.anomalies import Anomaly, anomalies_by_id
from scorehouse.scoring.grouping import grouped
from scorehouse.scoring.ranks import shared_ranks
from scorehouse.scoring.rubric import two_places, weighted_sum

TIE_BREAK_DIMENSIONS = (
    "correctness",
    "safety",
    "completeness",
    "actionability",
    "adherence",
    "efficiency",
    "consistency",
)


@dataclass(frozen=True, slots=True)
class JudgeAdjustment:
    """A red flag or bonus. One that its rubric does not list is not counted, and is worth 0."""

    kind: str
    name: str
    points: Decimal
    is_counted: bool
    explanation: str | None


@dataclass(frozen=True, slots=True)
class JudgeScore:
    """A row of `marts.judge_scores`. Rank and anomalies are among the records scored with it."""

    evaluation_id: str
    skill: str
    model: str
    rubric: str
    composite_score: Decimal
    deduction: Decimal
    bonus: Decimal
    final_score: Decimal
    grade: str
    grade_label: str
    adjustments: tuple[JudgeAdjustment, ...]
    repairs: tuple[str, ...]
    final_rank: int = 1
    is_equivalent: bool = False
    is_anomalous: bool = False
    anomalies: tuple[Anomaly, ...] = ()


def grade_band(score: Decimal, policy: Policy) -> GradeBand:
    """Return the band of a score of 1 to 10, which is rounded first."""
    return [band for band in policy.grade_bands if band.min_score <= two_places(score)][-1]


def judge_scores(judgements: Iterable[Judgement], policy: Policy) -> tuple[JudgeScore, ...]:
    """Return the scores in the order given. Of two records with one id, the later stands."""
    latest = {judgement.evaluation_id: judgement for judgement in judgements}
    anomalies = anomalies_by_id(latest.values(), policy.parameters)
    ranked = {}
    for rivals in grouped(latest.values(), _contest).values():
        scores = [_score_alone(judgement, policy) for judgement in rivals]
        ranks = shared_ranks([_standing(score, latest[score.evaluation_id]) for score in scores])
        holders = Counter(ranks)
        for score, rank in zip(scores, ranks, strict=True):
            found = anomalies[score.evaluation_id]
            ranked[score.evaluation_id] = replace(
                score,
                final_rank=rank,
                is_equivalent=holders[rank] > 1,
                is_anomalous=bool(found),
                anomalies=found,
            )
    return tuple(ranked[evaluation_id] for evaluation_id in latest)


def _contest(judgement: Judgement) -> tuple[str, str]:
    return ("skill", judgement.skill) if judgement.task_id is None else ("task", judgement.task_id)


def _standing(score: JudgeScore, judgement: Judgement) -> tuple[Decimal | int, ...]:
    counts = Counter(item.kind for item in score.adjustments if item.is_counted)
    dimensions = (-judgement.scores[dimension] for dimension in TIE_BREAK_DIMENSIONS)
    return (-score.final_score, *dimensions, counts[RED_FLAG], -counts[BONUS])


def _score_alone(judgement: Judgement, policy: Policy) -> JudgeScore:
    known = {*policy.judge_weights, *(listed.rubric for listed in policy.judge_adjustments)}
    rubric = judgement.rubric if judgement.rubric in known else DEFAULT_RUBRIC
    weights = judgement.weights or policy.judge_weights.get(
        rubric, policy.judge_weights[DEFAULT_RUBRIC]
    )
    composite_score = weighted_sum(judgement.scores, weights)
    adjustments = tuple(_adjustments(judgement, rubric, policy))
    deduction = min(_total(adjustments, RED_FLAG), policy.parameters.max_deduction)
    bonus = min(_total(adjustments, BONUS), policy.parameters.max_bonus)
    floored = max(Decimal(LOWEST_SCORE), composite_score - deduction)
    final_score = two_places(min(Decimal(TOP_SCORE), floored + bonus))
    band = grade_band(final_score, policy)
    return JudgeScore(
        evaluation_id=judgement.evaluation_id,
        skill=judgement.skill,
        model=policy.model_aliases.get(judgement.model, judgement.model),
        rubric=rubric,
        composite_score=composite_score,
        deduction=deduction,
        bonus=bonus,
        final_score=final_score,
        grade=band.grade,
        grade_label=band.label,
        adjustments=adjustments,
        repairs=tuple(repair.reason for repair in judgement.repairs),
    )


def _adjustments(judgement: Judgement, rubric: str, policy: Policy) -> Iterator[JudgeAdjustment]:
    listed = {(row.kind, row.name): row for row in policy.judge_adjustments if row.rubric == rubric}
    usual = {RED_FLAG: policy.parameters.red_flag_points, BONUS: policy.parameters.bonus_points}
    for given in judgement.adjustments:
        row = listed.get((given.kind, given.key))
        is_counted = row is not None or not listed
        choices = (given.points, row.points if row else None, usual[given.kind])
        points = next(choice for choice in choices if choice is not None)
        yield JudgeAdjustment(
            kind=given.kind,
            name=given.name,
            points=points if is_counted else Decimal(0),
            is_counted=is_counted,
            explanation=given.explanation or (row.explanation if row else None),
        )


def _total(adjustments: Iterable[JudgeAdjustment], kind: str) -> Decimal:
    return sum((item.points for item in adjustments if item.kind == kind), Decimal(0))
