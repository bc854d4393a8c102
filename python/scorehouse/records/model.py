"""Records as they are once read: typed, checked, and free of policy."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal

KINDS = COUNCIL, CASE, JUDGE, SCORE = ("council", "case", "judge", "score")
RED_FLAG, BONUS = "red_flag", "bonus"
RUBRIC_DIMENSIONS = ("accuracy", "relevance", "completeness", "conciseness", "clarity")
JUDGE_DIMENSIONS = (
    "correctness",
    "completeness",
    "adherence",
    "actionability",
    "efficiency",
    "safety",
    "consistency",
)
UNCATEGORIZED = "uncategorized"
UNKNOWN = "unknown"
ALL = "(all)"
NO_RUN, DEFAULT_SUITE = "(none)", "default"
UNTAGGED, MIXED = "(none)", "(mixed)"  # a tag that an item lacks; one that its records disagree on
HUMAN = "human"
DIRECTIONS = ("higher", "lower")

VerdictWords = Mapping[str, int]  # each word, in lower case, and whether it means 1 or 0
PLAIN_VERDICTS: VerdictWords = {"pass": 1, "fail": 0}

# Stands in for a score that is off the scale or no number. Whether that spoils an evaluation
# depends on whether a rubric names its key, which only the policy knows.
BAD_SCORE = Decimal(0)


class RecordError(ValueError):
    """The record cannot be scored; the message says why."""


@dataclass(frozen=True, slots=True)
class Repair:
    """A bad part that was set aside. With `dimension`, it matters only if a rubric names that."""

    reason: str
    text: str | None = None
    dimension: str | None = None


@dataclass(frozen=True, slots=True)
class Context:
    """What a record of any kind may carry."""

    cluster: str | None
    tags: str | None  # a JSON object of texts
    log_of: str | None  # the scope within which a later log replaces the one that held it
    log_at: datetime | None
    is_unfinished: bool | None


@dataclass(frozen=True, slots=True)
class Response:
    label: str
    model: str
    variant: str | None  # as `variants.variant_of` spells it
    text: str | None
    cost_usd: Decimal | None
    latency_ms: float | None
    display_position: int | None  # from 1; None where the order shown was not recorded


@dataclass(frozen=True, slots=True)
class Evaluation:
    """One reviewer's scores for one response. Any of them may be BAD_SCORE."""

    score: Decimal | None  # the review's `scores[label]`
    overall: Decimal | None
    dimensions: dict[str, Decimal]  # every other key, in lower case
    notes: str | None


@dataclass(frozen=True, slots=True)
class Review:
    reviewer: str
    abstained: bool
    # Groups of tied labels, best first. No label repeats; unknown labels stay, to hold their slots.
    ranking: tuple[tuple[str, ...], ...]
    evaluations: dict[str, Evaluation]  # by label, known labels only
    is_repaired: bool  # its ranking or shape was mended; bad scores are judged under the policy


@dataclass(frozen=True, slots=True)
class Council:
    event_id: str
    recorded_at: datetime | None  # UTC, with no zone attached
    category: str
    rubric: str | None
    responses: tuple[Response, ...]
    reviews: tuple[Review, ...]
    context: Context
    repairs: tuple[Repair, ...]


@dataclass(frozen=True, slots=True)
class Case:
    run_id: str
    model_id: str
    suite_id: str
    case_id: str
    attempt: int
    recorded_at: datetime | None
    classification: str  # in lower case
    accuracy: Decimal | None  # only where no classification or error was given
    credit: Decimal | None
    variant: str | None
    grader: str | None
    is_human: bool
    cost_usd: Decimal | None
    latency_ms: float | None
    context: Context
    repairs: tuple[Repair, ...]


@dataclass(frozen=True, slots=True)
class Score:
    """One value. With neither `value` nor `word`, the attempt could not be scored."""

    run_id: str
    model_id: str
    variant: str | None
    suite_id: str
    case_id: str
    attempt: int
    metric: str
    grader: str | None
    is_human: bool
    value: float | None
    word: str | None  # a verdict word in lower case, which the policy turns into a value
    direction: str | None
    groups: tuple[tuple[str, float], ...]
    recorded_at: datetime | None
    cost_usd: Decimal | None
    latency_ms: float | None
    context: Context
    repairs: tuple[Repair, ...]


@dataclass(frozen=True, slots=True)
class Adjustment:
    """A red flag or a bonus. A record holds each kind and `key` once: the first that it gave."""

    kind: str
    name: str
    key: str  # the name in lower case
    points: Decimal | None  # a flag's own deduction
    explanation: str | None


@dataclass(frozen=True, slots=True)
class Judgement:
    evaluation_id: str
    recorded_at: datetime
    skill: str
    model: str
    variant: str | None
    judge_model: str | None
    task_id: str | None
    rubric: str | None
    scores: dict[str, Decimal]  # all seven dimensions
    weights: dict[str, Decimal] | None  # all seven, as shares
    adjustments: tuple[Adjustment, ...]
    cost_usd: Decimal | None
    latency_ms: float | None
    context: Context
    repairs: tuple[Repair, ...]


Record = Council | Case | Judgement | Score
