"""Bradley-Terry ratings on the Elo scale."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from scipy import special

from scorehouse.stats.arrays import Floats, Integers, Labels, Notes, first_note, sum_by
from scorehouse.stats.graphs import components, link_matrix, members_of_each, solve_centred

MEAN_RATING = 1000
POINTS_PER_LOGIT = 400 / math.log(10)

UNBEATEN = "unbeaten, so no finite rating fits"
NEVER_WON = "never won or tied, so no finite rating fits"
NO_GAMES = "no games against another model"
ONE_SIDED = "every result against the other groups went one way, so no finite rating fits"
SEPARATE_GROUPS = (
    "rated within its component only: components never met, or one always won, "
    "so ratings from different components cannot be compared"
)

_MAX_STEPS = 200
_LONGEST_STEP = 4.0
_SAFE_STEP = 0.25  # below this the quadratic model holds, and a line search would see only noise
_CONVERGED = 1e-10  # the error left after such a step is about its square


@dataclass(frozen=True)
class Games:
    """Games between pairs of models. `wins` are a's, with a tie as half."""

    model_a: Labels
    model_b: Labels
    games: Floats
    wins: Floats

    def win_matrix(self, models: Labels) -> Floats:
        """Return how often each of these sorted models beat each other one."""
        usable = (
            (self.games > 0)
            & np.isfinite(self.wins)
            & (self.model_a != self.model_b)
            & np.isin(self.model_a, models)
            & np.isin(self.model_b, models)
        )
        a = np.searchsorted(models, self.model_a[usable])
        b = np.searchsorted(models, self.model_b[usable])
        wins, losses = self.wins[usable], (self.games - self.wins)[usable]
        return link_matrix(np.r_[a, b], np.r_[b, a], np.r_[wins, losses], len(models))


@dataclass(frozen=True)
class Ratings:
    """A model that cannot be rated has a NaN rating and component 0."""

    model: Labels
    rating: Floats
    component: Integers

    @property
    def logits(self) -> Floats:
        return (self.rating - MEAN_RATING) / POINTS_PER_LOGIT


@dataclass(frozen=True)
class FittedRatings(Ratings):
    note: Notes


def fit_ratings(games: Games) -> FittedRatings:
    """Rate each group in which every model has beaten every other, if only through a chain.

    Those are the groups for which a finite maximum-likelihood estimate exists.
    """
    models = np.unique(np.r_[games.model_a, games.model_b])
    wins = games.win_matrix(models)
    component = components(wins > 0)
    rating = np.full(len(models), np.nan)
    for members in members_of_each(component):
        rating[members] = MEAN_RATING + POINTS_PER_LOGIT * _fit(wins[np.ix_(members, members)])
    has_won, has_lost = wins.sum(axis=1) > 0, wins.sum(axis=0) > 0
    note = first_note(
        (~has_won & ~has_lost, NO_GAMES),
        (~has_lost, UNBEATEN),
        (~has_won, NEVER_WON),
        (component == 0, ONE_SIDED),
        (np.full(len(models), component.max(initial=0) > 1), SEPARATE_GROUPS),
    )
    return FittedRatings(models, rating.round(9), component, note)


def win_chances(logits: Floats) -> Floats:
    chances: Floats = special.expit(logits[:, None] - logits)
    return chances


def information(wins: Floats, chances: Floats) -> Floats:
    """Return what each pair's games say about the gap between them, if games are independent."""
    weights: Floats = (wins + wins.T) * chances * chances.T
    return weights


def _fit(wins: Floats) -> Floats:
    """Return the log strengths, with mean 0, by Newton's method with a line search."""
    winner, loser = np.nonzero(wins)  # among many models, most pairs never meet
    won, size = wins[winner, loser], len(wins)

    def log_likelihood(logits: Floats) -> float:
        return float((won * special.log_expit(logits[winner] - logits[loser])).sum())

    logits, weights = np.zeros(size), np.zeros_like(wins)
    for _ in range(_MAX_STEPS):
        lead = logits[winner] - logits[loser]
        surprise = won * special.expit(-lead)
        weights[winner, loser] = surprise * special.expit(lead)
        slope = sum_by(winner, surprise, size) - sum_by(loser, surprise, size)
        step = solve_centred(weights + weights.T, slope)
        length = np.abs(step).max()
        if length > _SAFE_STEP:
            step *= min(1, _LONGEST_STEP / length)
            before = log_likelihood(logits)
            while np.abs(step).max() > _SAFE_STEP and log_likelihood(logits + step) < before:
                step /= 2
        logits += step
        if length < _CONVERGED:
            break
    return logits
