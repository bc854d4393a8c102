"""What to simulate."""

from __future__ import annotations

import math
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from statistics import NormalDist
from typing import Any

import numpy as np

from scorehouse.errors import UsageError
from scorehouse.stats.arrays import Flags, Floats, Integers

Record = dict[str, Any]

BIASES = ("self_preference", "position_bias", "length_bias", "harshness")

_TREES = (
    "alder birch cedar dogwood elm fir ginkgo hazel ironwood juniper "
    "kapok larch maple nutmeg oak pine quince rowan spruce teak"
)
_CATEGORIES = "coding reasoning writing research maths support"
_SUITES = "json_api arithmetic tool_use long_context refusals"
_LANGUAGES = "de en fr es ja pt"
_RANGES = {
    "seed": (0, math.inf),
    "councils": (0, math.inf),
    "cases": (0, math.inf),
    "judgements": (0, math.inf),
    "scores": (0, math.inf),
    "cluster_size": (1, 1_000_000),
    "languages": (0, 1_000_000),
    "weakness": (0, 9),
    "first_id": (0, 10**15),
    "models": (1, 10_000),
    "council_size": (1, 26),  # a letter labels each response
    "categories": (1, 100_000),
    "suites": (1, 10_000),
    "suite_size": (1, 1_000_000),
    "attempts": (1, 100),
    "days": (0, 36_500),
    "text_size": (0, 100_000),
    "skill_spread": (0, 9),
    "pass_rate": (0.001, 0.999),
    "error_rate": (0, 1),
    "abstention_rate": (0, 1),
    **dict.fromkeys(BIASES, (-9, 9)),
}


def _start_of_today() -> datetime:
    return datetime.now(UTC).replace(hour=0, minute=0, second=0, microsecond=0)


@dataclass(frozen=True)
class Scenario:
    """Equal scenarios give equal records. Skills and biases are in points of the 1 to 10 scale."""

    seed: int = 0
    councils: int = 0  # how many records of each kind
    cases: int = 0
    judgements: int = 0
    first_id: int = 0  # set past an earlier file's counts to continue that file
    id_prefix: str = "sim"
    end: datetime = field(default_factory=_start_of_today)  # UTC if it has no zone
    days: float = 28

    models: int = 5
    model_prefix: str = "sim/"
    skill_spread: float = 1.5  # best less worst, with the rest evenly between
    skills: tuple[float, ...] | None = None  # one for each model, in place of the spread
    costs: bool = True  # whether records carry cost and latency

    council_size: int = 5  # members answer, then review every answer; at most `models` sit
    categories: int = 3
    text_size: int = 0  # typical characters in a response; 0 leaves the text out
    abstention_rate: float = 0
    # Each is planted in one reviewer, counting back from the last model.
    self_preference: float = 0  # added to its own response
    position_bias: float = 0  # added to the response shown first
    length_bias: float = 0  # added for each standard deviation of log length
    harshness: float = 0  # taken from every response

    suites: int = 3
    suite_size: int = 50
    attempts: int = 1
    pass_rate: float = 0.75  # of a model with skill 0, errors aside
    error_rate: float = 0.01

    scores: int = 0  # score records, on suites of the same sizes
    cluster_size: int = 1  # cases that share a cluster, among those

    languages: int = 0  # values of the tag `language`, which case records take in turn
    weakness: float = 0  # skill that the last model lacks on cases in the first language

    def __post_init__(self) -> None:
        for name, (lowest, highest) in _RANGES.items():
            if not lowest <= getattr(self, name) <= highest:
                allowed = f"from {lowest} to {highest:,}"
                allowed = f"{lowest} or more" if highest == math.inf else allowed
                raise UsageError(f"{name} must be {allowed}, got {getattr(self, name)}")
        if self.skills is not None and len(self.skills) != self.models:
            raise UsageError(f"there are {len(self.skills)} skills for {self.models} models")
        if self.weakness and not self.languages:
            raise UsageError("a weakness is planted in one language, so it needs languages too")

    @property
    def model_names(self) -> list[str]:
        return [self.model_prefix + name for name in _names(_TREES, self.models)]

    @property
    def category_names(self) -> list[str]:
        return _names(_CATEGORIES, self.categories)

    @property
    def suite_names(self) -> list[str]:
        return _names(_SUITES, self.suites)

    @property
    def language_names(self) -> list[str]:
        return _names(_LANGUAGES, self.languages)

    @property
    def true_skills(self) -> Floats:
        if self.skills is not None:
            return np.array(self.skills, dtype=np.float64)
        return np.linspace(self.skill_spread / 2, -self.skill_spread / 2, self.models)

    @property
    def pass_probits(self) -> Floats:
        """Each model's chance of passing a random case, errors aside, as a normal deviate."""
        return NormalDist().inv_cdf(self.pass_rate) + self.true_skills / 2

    @property
    def true_pass_rates(self) -> list[float]:
        rates = [NormalDist().cdf(probit) for probit in self.pass_probits]
        lost = rates[-1] - NormalDist().cdf(self.pass_probits[-1] - self.weakness / 2)
        rates[-1] -= lost * float(self.is_weak(self.models - 1, self.suite_size).mean())
        return [rate * (1 - self.error_rate) for rate in rates]

    def is_weak(self, model: int, cases: int) -> Flags:
        """Return on which of a suite's cases this model has the planted weakness."""
        flags: Flags = np.arange(cases) % max(self.languages, 1) == 0
        return flags & (model == self.models - 1)

    def biased_reviewer(self, bias: str) -> int:
        return (-1 - BIASES.index(bias)) % self.models

    def truth(self) -> dict[str, Any]:
        """Return what an analysis of the records should find, as JSON values."""
        names = self.model_names
        weakness = {"model": names[-1], "language": _LANGUAGES.split()[0], "points": self.weakness}
        return {
            "simulated": True,
            "seed": self.seed,
            "records": {"council": self.councils, "case": self.cases, "judge": self.judgements},
            "skills": dict(zip(names, self.true_skills.round(9).tolist(), strict=True)),
            "pass_rates": dict(zip(names, self.true_pass_rates, strict=True)),
            "biases": {
                bias: {"reviewer": names[self.biased_reviewer(bias)], "points": getattr(self, bias)}
                for bias in BIASES
                if getattr(self, bias)
            },
            **({"weakness": weakness} if self.weakness else {}),
        }

    def random(self, purpose: str, position: int = 0) -> np.random.Generator:
        """Return a stream of its own, so that more of one kind of record changes no other."""
        return np.random.default_rng([self.seed, zlib.crc32(purpose.encode()), position])

    def times(self, progress: Floats) -> list[str]:
        """Return the times that lie these shares of the way through the scenario's days."""
        end = self.end.astimezone(UTC).replace(tzinfo=None) if self.end.tzinfo else self.end
        seconds_before = ((1 - progress) * self.days * 86_400).astype("timedelta64[s]")
        moments = np.datetime64(end, "s") - seconds_before
        return list(np.datetime_as_string(moments, timezone="UTC").tolist())

    def usage(self, random: np.random.Generator, model: Integers) -> Sequence[Record]:
        """Return the cost and latency of a call to each model. Better models tend to cost more."""
        if not self.costs:
            return [{}] * len(model)
        price = np.exp(0.8 * self.true_skills + 0.5 * np.cos(2.5 * np.arange(self.models)))[model]
        size = random.lognormal(0, 0.35, len(model))
        costs = (0.004 * price * size).round(5).tolist()
        latencies = (2200 * np.sqrt(price) * size).astype(int).tolist()
        return [
            {"cost_usd": cost, "latency_ms": latency}
            for cost, latency in zip(costs, latencies, strict=True)
        ]


def batches(count: int, size: int) -> Iterator[Integers]:
    """Return the numbers below `count`, a batch at a time, so that memory stays flat."""
    return (np.arange(start, min(start + size, count)) for start in range(0, count, size))


def to_scores(impressions: Floats) -> Integers:
    scores: Integers = np.clip(np.rint(impressions), 1, 10).astype(np.int64)
    return scores


def _names(words: str, count: int) -> list[str]:
    stems = words.split()
    rounds = (divmod(number, len(stems)) for number in range(count))
    return [f"{stems[stem]}-{lap + 1}" if lap else stems[stem] for lap, stem in rounds]
