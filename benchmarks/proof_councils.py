"""Coverage and false separation on the council, rubric and judge boards, and in the ratings."""

from __future__ import annotations

from itertools import chain

import numpy as np
from proof_grid import (
    COVERAGE_TARGET,
    FALSE_ALARM_TARGET,
    MODELS,
    SIZES,
    SKILL_SPREADS,
    Results,
    covers,
)
from proof_population import A, B, Population, compare, moments
from proof_warehouse import built, in_trials, named

from scorehouse import Warehouse
from scorehouse.stats.arrays import Floats
from scorehouse.stats.intervals import mean_interval
from scorehouse.stats.ratings import MEAN_RATING

SCALES = {"council": (0, 1), "rubric": (1, 10), "judge": (1, 10)}
MART_TRIAL = 30  # councils in each category, which the marts then treat as one trial
SELF_PREFERENCE = 2.0

_MART_COVERAGE = """
with figures as (
    select board, category, model, score, ci_low, ci_high from marts.leaderboards
    where time_window = 'all' and board in ('council', 'rubric')
    union all
    select 'rating', category, model, rating, ci_low, ci_high from marts.council_ratings
    where time_window = 'all'
)
select board, model, coalesce(truth.score between trial.ci_low and trial.ci_high, false) as covers
from figures as trial
inner join figures as truth using (board, model)
where truth.category = '(all)' and trial.category != '(all)'
order by board, model
"""
_MART_SEPARATION = """
select bool_or(rank_best > 1) as is_separated from marts.leaderboards
where board = ? and time_window = 'all' and starts_with(category, ?)
group by category
"""


def measure_boards(coverage: Results, alarms: Results, trials: int, seed: int) -> None:
    random = np.random.default_rng(seed)
    events = MART_TRIAL * trials // 5
    scenarios = [
        named(
            f"spread {spread}",
            seed=seed + number,
            skill_spread=spread,
            councils=events,
            judgements=events * MODELS // 4,
        )
        for number, spread in enumerate(SKILL_SPREADS)
    ]
    with built(chain(*(in_trials(each, MART_TRIAL) for each in scenarios))) as warehouse:
        for scenario in scenarios:
            population, cell = Population(warehouse, scenario.model_prefix), scenario.id_prefix
            for board in SCALES:
                scores = population.scores(board)
                _cover_means(coverage, board, cell, scores, random, trials)
                if not scenario.skill_spread:
                    # Shuffled within each event, the models are equal beyond the luck of the draw.
                    equal = random.permuted(np.tile(scores, (20, 1)), axis=1)
                    _separate(alarms, f"{board}: any pair separated", board, equal, random, trials)
            _cover_ratings(coverage, cell, population, random, trials // 2)
        by_model = warehouse.sql(_MART_COVERAGE).partition_by("board", "model", as_dict=True)
        for (board, model), rows in by_model.items():
            figure = f"{board}, read from the marts"
            coverage.add(figure, MART_TRIAL, model, rows["covers"].to_numpy(), COVERAGE_TARGET)
        _separated_in_marts(alarms, "council, read from the marts", warehouse, "spread 0.0/")


def measure_self_preference(alarms: Results, trials: int, seed: int) -> None:
    """Five equal models, of which the last favours itself, under `self_vote_slots=close`."""
    random = np.random.default_rng(seed)
    councils = MART_TRIAL * trials * 3 // 4
    scenario = named(
        "vain", seed=seed, skill_spread=0, councils=councils, self_preference=SELF_PREFERENCE
    )
    with built(in_trials(scenario, MART_TRIAL), self_vote_slots="close") as warehouse:
        population = Population(warehouse, scenario.model_prefix)
        figure = "self-preference, `close`"
        scores = population.scores("council")
        _separate(alarms, f"{figure}: any pair separated", "council", scores, random, trials)
        _separated_in_marts(alarms, f"{figure}, read from the marts", warehouse, "vain/")
        for size in SIZES:
            draws = random.integers(len(scores), size=(trials // 2, size))
            rated = [population.rate(events)[0] for events in draws]
            low, high = np.array([(each.ci_low, each.ci_high) for each in rated]).swapaxes(0, 1)
            vain = scenario.biased_reviewer("self_preference")
            apart = (low[:, A] > high[:, B]) | (low[:, B] > high[:, A])
            for figure, happened, target in (
                ("its interval excludes 1000", ~covers(low, high, MEAN_RATING)[:, vain], None),
                ("its interval clears a rival's", apart[:, vain == B].any(1), FALSE_ALARM_TARGET),
                ("any two intervals are apart", apart.any(axis=1), None),
            ):
                alarms.add(f"self-preference, ratings: {figure}", size, "", happened, target)


def _cover_means(
    coverage: Results,
    board: str,
    cell: str,
    scores: Floats,
    random: np.random.Generator,
    trials: int,
) -> None:
    gaps = scores[:, :1] - scores[:, -1:]
    for size in SIZES:
        draws = random.integers(len(scores), size=(size, trials))
        for model, values in enumerate(scores.T):
            interval = mean_interval(moments(values[draws]), *np.array(SCALES[board]))
            covered = covers(interval.ci_low, interval.ci_high, values.mean())
            coverage.add(f"{board} score", size, _cell(cell, model), covered, COVERAGE_TARGET)
        interval = mean_interval(moments(gaps[draws, 0]), *np.full(2, np.nan))
        covered = covers(interval.ci_low, interval.ci_high, gaps.mean())
        coverage.add("their `difference`", size, f"{board}, {cell}", covered, COVERAGE_TARGET)


def _cover_ratings(
    coverage: Results, cell: str, population: Population, random: np.random.Generator, trials: int
) -> None:
    figures = (("`rating`", COVERAGE_TARGET), ("`rating`, were games independent", None))
    for size in SIZES:
        draws = random.integers(len(population.games), size=(trials, size))
        by_method = zip(*map(population.rate, draws), strict=True)
        for (figure, target), results in zip(figures, by_method, strict=True):
            covered = [covers(r.ci_low, r.ci_high, population.true_ratings) for r in results]
            for model, own in enumerate(np.transpose(covered)):
                coverage.add(figure, size, _cell(cell, model), own, target)


def _separate(
    alarms: Results,
    figure: str,
    board: str,
    scores: Floats,
    random: np.random.Generator,
    trials: int,
) -> None:
    for size in SIZES:
        draws = random.integers(len(scores), size=(trials, size))
        separated = [
            (compare(board, scores[drawn]).verdict != "undecided").any() for drawn in draws
        ]
        alarms.add(figure, size, "", separated, FALSE_ALARM_TARGET)


def _separated_in_marts(alarms: Results, figure: str, warehouse: Warehouse, prefix: str) -> None:
    separated = warehouse.sql(_MART_SEPARATION, ["council", prefix])["is_separated"]
    alarms.add(figure, MART_TRIAL, "", separated.to_numpy(), FALSE_ALARM_TARGET)


def _cell(scenario: str, model: int) -> str:
    return f"{scenario}, model {model + 1}"
