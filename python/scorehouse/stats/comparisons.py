"""Every pair of models on one leaderboard, compared as one family of tests."""

from __future__ import annotations

from dataclasses import dataclass, fields

import numpy as np

from scorehouse.stats import differences
from scorehouse.stats.arrays import Flags, Floats, Integers, Labels, Notes, first_note, sum_by
from scorehouse.stats.differences import Differences
from scorehouse.stats.intervals import ALPHA
from scorehouse.stats.moments import Moments
from scorehouse.stats.strata import Strata

NOTHING_SHARED = "the models have nothing in common, so their scores are not comparable"
NO_DIRECTION = "it is not known whether higher or lower is better, so there is no verdict"


@dataclass(frozen=True)
class ModelSamples:
    """Each model's own scores, in each stratum: a suite, or one label on the other boards."""

    model: Labels
    stratum: Labels
    moments: Moments
    group: Integers | int = 1  # its comparison group


@dataclass(frozen=True)
class PairSamples:
    """Each pair's differences, a minus b, on the items that they share in each stratum."""

    model_a: Labels
    model_b: Labels
    moments: Moments
    item_count: Floats | None = None  # where clusters make it more than the moments' size


@dataclass(frozen=True)
class Comparisons(Differences):
    model_a: Labels
    model_b: Labels
    shared_count: Integers
    p_adjusted: Floats
    verdict: Notes
    method: Notes
    comparison_group: Integers  # 0 for a pair from two groups


def compare_models(
    own: ModelSamples, shared: PairSamples, is_rate: bool, direction: int = 1
) -> Comparisons:
    """Compare each pair with model_a < model_b: paired when they share two items or more.

    `direction` is 1 where higher is better, -1 where lower is, and 0 where nobody has said. Each
    group's pairs are one family of tests, and the pairs across groups another. Those are compared
    only on the suites that both ran.
    """
    models, first = np.unique(own.model, return_index=True)
    group = np.broadcast_to(own.group, own.model.shape)[first]
    a, b = np.triu_indices(len(models), 1)
    family = np.where(group[a] == group[b], group[a], 0)
    usable, pair = _by_pair(models, shared)
    item_count = shared.moments.n if shared.item_count is None else shared.item_count
    shared_count = sum_by(pair, item_count[usable], len(a)).astype(np.int64)
    is_paired = shared_count >= 2

    strata = Strata(pair, len(a), shared.moments[usable])
    if is_rate:
        result = differences.paired_rates(strata).tested()
    else:
        result = differences.paired_means(strata.pooled)
    if not is_paired.all():
        unpaired = _unpaired(is_rate, models, own, a[~is_paired], b[~is_paired])
        for field in fields(Differences):
            getattr(result, field.name)[~is_paired] = getattr(unpaired, field.name)
        if not is_rate:
            _withhold(result, family == 0)

    p_adjusted, verdict = np.full(len(a), np.nan), np.full(len(a), None, dtype=object)
    for members in (family == number for number in np.unique(family)):
        p_adjusted[members], verdict[members] = as_one_family(
            result.p_value[members], direction * result.difference[members]
        )
    if direction == 0:
        result.note[:] = NO_DIRECTION
    return Comparisons(
        **vars(result),
        model_a=models[a],
        model_b=models[b],
        shared_count=shared_count,
        p_adjusted=p_adjusted,
        verdict=verdict,
        method=first_note((is_paired, "paired"), (~is_paired, "unpaired")),
        comparison_group=family,
    )


def as_one_family(p_values: Floats, lead: Floats) -> tuple[Floats, Notes]:
    """Return Holm's p-values and the verdicts. `lead` is above 0 where a looks the better."""
    p_adjusted = differences.holm(p_values)
    lead = np.where(p_adjusted < ALPHA, np.sign(lead), 0)
    verdicts = first_note((lead > 0, "a_better"), (lead < 0, "b_better"), (lead == 0, "undecided"))
    return p_adjusted, verdicts


def _by_pair(models: Labels, shared: PairSamples) -> tuple[Flags, Integers]:
    """Return which samples are usable, and the place of each one's pair in the upper triangle."""
    usable = (
        shared.moments.has_data
        & (shared.model_a < shared.model_b)
        & np.isin(shared.model_a, models)
        & np.isin(shared.model_b, models)
    )
    a = np.searchsorted(models, shared.model_a[usable])
    b = np.searchsorted(models, shared.model_b[usable])
    return usable, a * (2 * len(models) - a - 1) // 2 + b - a - 1


def _unpaired(
    is_rate: bool, models: Labels, own: ModelSamples, a: Integers, b: Integers
) -> Differences:
    rows = np.flatnonzero(own.moments.has_data)
    model = np.searchsorted(models, own.model[rows])
    if not is_rate:
        pooled = Strata(model, len(models), own.moments[rows]).pooled
        return differences.unpaired_means(pooled[a], pooled[b])
    suites, suite = np.unique(own.stratum[rows], return_inverse=True)
    row_of = np.full((len(models), len(suites)), -1)
    row_of[model, suite] = rows
    ran = row_of >= 0
    pair, common = np.nonzero(ran[a] & ran[b])
    sides = (Strata(pair, len(a), own.moments[row_of[side[pair], common]]) for side in (a, b))
    return differences.unpaired_rates(*sides).tested()


def _withhold(result: Differences, pairs: Flags) -> None:
    for field in fields(Differences):
        getattr(result, field.name)[pairs] = NOTHING_SHARED if field.name == "note" else np.nan
