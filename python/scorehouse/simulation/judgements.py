"""Simulated judge records. Each task is put to every model in turn."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress

import numpy as np

from scorehouse.records.model import JUDGE, JUDGE_DIMENSIONS
from scorehouse.simulation.scenario import Record, Scenario, batches, to_scores
from scorehouse.stats.arrays import Flags, Integers

SKILLS = ("review", "summarise", "plan")
RED_FLAGS = ("no tests", "unsupported claim", "ignores a constraint")
BONUSES = ("cites sources", "covers edge cases")

# In points of the scale. All but the first are standard deviations.
_TYPICAL_QUALITY = 7.6
_TASK_EFFECT = 0.5
_OUTPUT_EFFECT = 0.6
_DIMENSION_NOISE = 0.7

_FLAG_CHANCE = 0.05
_BONUS_CHANCE = 0.08


@dataclass(frozen=True)
class JudgementDraws:
    """Axes run: task, model, and then dimension, flag or bonus."""

    scores: Integers
    flags: Flags
    bonuses: Flags


def draw_judgements(scenario: Scenario, random: np.random.Generator, tasks: int) -> JudgementDraws:
    shape = (tasks, scenario.models)
    quality = (
        _TYPICAL_QUALITY
        + scenario.true_skills
        + random.normal(0, _TASK_EFFECT, (tasks, 1))
        + random.normal(0, _OUTPUT_EFFECT, shape)
    )
    noise = random.normal(0, _DIMENSION_NOISE, (*shape, len(JUDGE_DIMENSIONS)))
    return JudgementDraws(
        scores=to_scores(quality[..., None] + noise),
        flags=random.random((*shape, len(RED_FLAGS))) < _FLAG_CHANCE,
        bonuses=random.random((*shape, len(BONUSES))) < _BONUS_CHANCE,
    )


def judge_records(scenario: Scenario) -> Iterator[Record]:
    random, names = scenario.random(JUDGE, scenario.first_id), scenario.model_names
    tasks_in_batch = 1 + 1000 // scenario.models
    for numbers in batches(scenario.judgements, tasks_in_batch * scenario.models):
        draws = draw_judgements(scenario, random, tasks_in_batch)
        scores, flags, bonuses = (
            part.reshape(-1, part.shape[-1]).tolist()
            for part in (draws.scores, draws.flags, draws.bonuses)
        )
        usage = scenario.usage(random, numbers % scenario.models)
        times = scenario.times((numbers + 0.5) / scenario.judgements)
        for row, number in enumerate(numbers.tolist()):
            task, model = divmod(number, scenario.models)
            yield {
                "kind": JUDGE,
                "simulated": True,
                "evaluation_id": f"{scenario.id_prefix}-e{scenario.first_id + number:06d}",
                "timestamp": times[row],
                "skill": SKILLS[task % len(SKILLS)],
                "model": names[model],
                "judge_model": f"{scenario.model_prefix}judge",
                "task_id": f"{scenario.id_prefix}-t{scenario.first_id + task:06d}",
                "scores": dict(zip(JUDGE_DIMENSIONS, scores[row], strict=True)),
                "red_flags": list(compress(RED_FLAGS, flags[row])),
                "bonuses": list(compress(BONUSES, bonuses[row])),
                **usage[row],
            }
