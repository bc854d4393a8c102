"""Simulated councils: the members answer one query, then score every answer by the rubric."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from string import ascii_uppercase

import numpy as np

from scorehouse.records.model import COUNCIL, RUBRIC_DIMENSIONS
from scorehouse.simulation.scenario import Record, Scenario, batches, to_scores
from scorehouse.stats.arrays import Flags, Floats, Integers

# In points of the scale. All but the first are standard deviations.
_TYPICAL_QUALITY = 7.2
_QUERY_EFFECT = 0.6  # shared by every response to a query
_RESPONSE_EFFECT = 0.8  # seen by every reviewer, which is why reviews are not independent
_DIMENSION_EFFECT = 0.4
_REVIEWER_NOISE = 0.5
_DIMENSION_NOISE = 0.4
_WORDINESS = 0.5  # conciseness lost for each standard deviation of log length

_LOG_LENGTH_SPREAD = 0.35
_FILLER = "This simulated answer sets out the steps, checks each one, and states the result. "
_ACCURACY, _CONCISENESS = map(RUBRIC_DIMENSIONS.index, ("accuracy", "conciseness"))


@dataclass(frozen=True)
class CouncilDraws:
    """Axes run: council, reviewer, response, dimension. Members are in the order shown."""

    member: Integers  # council, response (or reviewer)
    relative_length: Floats  # council, response
    scores: Integers  # all four axes
    ranking: Integers  # council, reviewer, then responses from best to worst
    abstains: Flags  # council, reviewer


def draw_councils(scenario: Scenario, random: np.random.Generator, count: int) -> CouncilDraws:
    size, dimensions = min(scenario.council_size, scenario.models), len(RUBRIC_DIMENSIONS)
    member = random.random((count, scenario.models)).argsort(axis=1)[:, :size]
    length = random.normal(size=(count, size))
    quality = (
        _TYPICAL_QUALITY
        + scenario.true_skills[member]
        + random.normal(0, _QUERY_EFFECT, (count, 1))
        + random.normal(0, _RESPONSE_EFFECT, (count, size))
    )
    merits = quality[..., None] + random.normal(0, _DIMENSION_EFFECT, (count, size, dimensions))
    merits[..., _CONCISENESS] -= _WORDINESS * length

    def planted(bias: str) -> Floats:
        has_it = member[..., None] == scenario.biased_reviewer(bias)
        return np.where(has_it, float(getattr(scenario, bias)), 0.0)

    leaning = (
        random.normal(0, _REVIEWER_NOISE, (count, size, size))
        + planted("self_preference") * np.eye(size)
        + planted("position_bias") * (np.arange(size) == 0)
        + planted("length_bias") * length[:, None]
        - planted("harshness")
    )
    noise = random.normal(0, _DIMENSION_NOISE, (count, size, size, dimensions))
    impressions = merits[:, None] + leaning[..., None] + noise
    scores = to_scores(impressions)
    # A reviewer ranks by its own scores, accuracy counting double. Impressions settle the ties.
    preference = scores.sum(axis=3) + scores[..., _ACCURACY] + impressions.mean(axis=3) / 100
    return CouncilDraws(
        member=member,
        relative_length=np.exp(_LOG_LENGTH_SPREAD * length),
        scores=scores,
        ranking=(-preference).argsort(axis=2),
        abstains=random.random((count, size)) < scenario.abstention_rate,
    )


def council_records(scenario: Scenario) -> Iterator[Record]:
    random = scenario.random(COUNCIL, scenario.first_id)
    names, categories = scenario.model_names, scenario.category_names
    for numbers in batches(scenario.councils, 200):
        draws = draw_councils(scenario, random, len(numbers))
        usage = iter(scenario.usage(random, draws.member.ravel()))
        lengths = np.ceil(draws.relative_length * scenario.text_size).astype(int)
        text = _FILLER * (lengths.max() // len(_FILLER) + 1)
        category = random.integers(len(categories), size=len(numbers))
        times = scenario.times((numbers + 0.5) / scenario.councils)
        for row, number in enumerate(numbers.tolist()):
            members = [names[model] for model in draws.member[row].tolist()]
            yield {
                "kind": COUNCIL,
                "simulated": True,
                "event_id": f"{scenario.id_prefix}-q{scenario.first_id + number:06d}",
                "timestamp": times[row],
                "category": categories[category[row]],
                "responses": [
                    {"label": label, "model": model, **next(usage)}
                    | ({"text": text[:length]} if length else {})
                    for label, model, length in zip(
                        ascii_uppercase, members, lengths[row].tolist(), strict=False
                    )
                ],
                "reviews": list(_reviews(members, draws, row)),
            }


def _reviews(members: list[str], draws: CouncilDraws, row: int) -> Iterator[Record]:
    parts = (draws.abstains[row].tolist(), draws.ranking[row].tolist(), draws.scores[row].tolist())
    for reviewer, abstains, ranking, scores in zip(members, *parts, strict=True):
        if abstains:
            yield {"reviewer": reviewer, "abstained": True}
            continue
        yield {
            "reviewer": reviewer,
            "ranking": [ascii_uppercase[response] for response in ranking],
            "evaluations": {
                label: dict(zip(RUBRIC_DIMENSIONS, evaluation, strict=True))
                for label, evaluation in zip(ascii_uppercase, scores, strict=False)
            },
        }
