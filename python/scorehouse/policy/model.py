"""The scoring policy as checked, typed values."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from decimal import Decimal
from typing import Any

DEFAULT_RUBRIC = "default"
ORIGINAL_RUBRIC = "original"
HIGHER, LOWER = "higher", "lower"


@dataclass(frozen=True)
class Ceiling:
    band: str
    min_accuracy: Decimal
    ceiling: Decimal


@dataclass(frozen=True)
class GradeBand:
    grade: str
    min_score: Decimal
    label: str


@dataclass(frozen=True)
class Anchor:
    dimension: str
    min_score: Decimal
    anchor: str


@dataclass(frozen=True)
class SafetyPattern:
    name: str
    kind: str
    pattern: str


@dataclass(frozen=True)
class ListedAdjustment:
    """A red flag or bonus that a judge rubric lists. `name` is folded to lower case."""

    rubric: str
    kind: str
    name: str
    points: Decimal | None
    explanation: str | None


@dataclass(frozen=True)
class Metric:
    """What a metric means, in one suite or, with no `suite_id`, in any."""

    metric: str
    suite_id: str | None
    direction: str | None
    scale_min: float | None
    scale_max: float | None


@dataclass(frozen=True)
class Parameters:
    red_flag_points: Decimal
    max_deduction: Decimal
    bonus_points: Decimal
    max_bonus: Decimal
    anomaly_history: int
    anomaly_min_history: int
    anomaly_deviations: Decimal
    high_confidence: Decimal
    medium_confidence: Decimal
    default_suite_weight: Decimal
    min_run_share: Decimal
    history_recent_builds: int
    history_daily_days: int
    # A build of release 0.1.0 recorded none of these.
    max_tag_values: int = 0
    max_k: int = 0
    health_min_systems: int = 0
    inverted_false_alarm_rate: Decimal = Decimal(0)
    inverted_suspect_p: Decimal = Decimal(0)
    flaky_share: Decimal = Decimal(0)
    min_labels: int = 0
    max_agreement_values: int = 0
    trusted_correlation: Decimal = Decimal(0)
    tie_share: Decimal = Decimal(0)


@dataclass(frozen=True)
class Policy:
    """The seeds, with a warehouse's overrides and the environment's weights applied.

    Ceilings, grade bands and each dimension's anchors stand lowest first.
    """

    rubric_weights: dict[str, dict[str, Decimal]]
    rubric_categories: dict[str, str]
    accuracy_ceilings: tuple[Ceiling, ...]
    scoring_anchors: tuple[Anchor, ...]
    safety_patterns: tuple[SafetyPattern, ...]
    model_aliases: dict[str, str]
    failure_credits: dict[str, Decimal]
    suite_weights: dict[str, Decimal]
    judge_weights: dict[str, dict[str, Decimal]]
    judge_adjustments: tuple[ListedAdjustment, ...]
    grade_bands: tuple[GradeBand, ...]
    time_windows: dict[str, int | None]
    parameters: Parameters
    # A build of release 0.1.0 recorded none of these.
    metrics: tuple[Metric, ...] = ()
    opposite_stems: tuple[str, ...] = ()
    ignored_settings: tuple[str, ...] = ()
    verdict_words: dict[str, int] = field(default_factory=lambda: {"pass": 1})
    # Only loading reads this, so it is no part of what a build records or is compared by.
    column_roles: dict[str, str] = field(default_factory=dict, compare=False)

    @property
    def dimensions(self) -> frozenset[str]:
        """Every key of an evaluation that is a score: those that some rubric names."""
        named = (name for weights in self.rubric_weights.values() for name in weights)
        return frozenset(named) | {"accuracy"}

    def as_json(self) -> dict[str, Any]:
        """Return the scoring policy as JSON values, with numbers as exact text."""
        text = json.dumps(asdict(self), default=lambda number: f"{number.normalize():f}")
        whole: dict[str, Any] = json.loads(text)
        del whole["column_roles"]
        return whole

    @classmethod
    def from_json(cls, whole: Mapping[str, Any]) -> Policy:
        """Return the policy that `as_json` wrote."""
        import msgspec  # commands that only read marts start without it

        return msgspec.convert(whole, cls)


def fingerprint(value: object) -> str:
    """Return a short hash of JSON values that does not depend on the order of keys."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]
