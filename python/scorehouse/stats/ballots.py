"""Sets each ballot beside the other reviewers' view of the same responses."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from scorehouse.stats.arrays import Flags, Floats, Integers, quotient, sum_by

# Scores are added as whole numbers of this unit, and means rounded, so that equal means tie.
_UNIT, _ROUNDING = 2.0**-40, 1024
_Tables = list[tuple[Integers, Integers]]
_Signs = NDArray[np.int8]


@dataclass(frozen=True)
class Votes:
    """Votes in order of ballot. Ballots and responses are numbered from 0; NaN is absent."""

    ballot: Integers
    response: Integers
    is_self_vote: Flags
    preference: Floats  # from 0 to 1
    ranked_slot: Floats
    score: Floats
    rubric_score: Floats
    holistic_score: Floats
    log_length: Floats


@dataclass(frozen=True)
class BallotAudits:
    """One element a ballot. `rise` over `run` is the slope of its excess preference on length."""

    peer_vote_count: Integers
    is_mismatch: Floats  # 1 where its ranking contradicts its scores, NaN where it lacks either
    self_preference: Floats
    agreement: Floats
    weighted_tau: Floats
    holistic_tau: Floats
    rise: Floats
    run: Floats


def audit_ballots(votes: Votes, ballot_count: int) -> BallotAudits:
    def tau(own: Floats, others: Floats) -> Floats:
        return _kendall_tau(tables, own, np.floor(others / _ROUNDING + 0.5), ballot_count)

    tables = _tables(votes.ballot, ballot_count)
    preference, consensus = _beside_the_others(votes, votes.preference)
    excess = votes.preference - consensus * _UNIT
    is_own = votes.is_self_vote & ~np.isnan(excess)
    own_count = np.bincount(votes.ballot[is_own], minlength=ballot_count)
    self_preference = quotient(
        sum_by(votes.ballot[is_own], excess[is_own], ballot_count), own_count
    )
    return BallotAudits(
        np.bincount(votes.ballot[~votes.is_self_vote], minlength=ballot_count),
        _contradicts(tables, votes, ballot_count),
        self_preference,
        tau(preference, consensus),
        tau(*_beside_the_others(votes, votes.rubric_score)),
        tau(*_beside_the_others(votes, votes.holistic_score)),
        *_slope_parts(votes, excess, ballot_count),
    )


def kendall_tau(group: Integers, x: Floats, y: Floats, group_count: int) -> Floats:
    """Return tau-b within each group, over the elements that have both figures."""
    return _kendall_tau(_tables(group, group_count), x, y, group_count)


def _kendall_tau(tables: _Tables, x: Floats, y: Floats, group_count: int) -> Floats:
    concordance, x_pairs, y_pairs = np.zeros((3, group_count))
    for groups, x_order, y_order in _orders(tables, x, y):
        concordance[groups] += (x_order * y_order).sum(axis=0)
        x_pairs[groups] += np.abs(x_order).sum(axis=0)
        y_pairs[groups] += np.abs(y_order).sum(axis=0)
    return quotient(concordance, np.sqrt(x_pairs * y_pairs))


def _tables(group: Integers, group_count: int) -> _Tables:
    """Return the groups of each size, and a table of their elements with a column for each."""
    sizes = np.bincount(group, minlength=group_count)
    starts = np.cumsum(sizes) - sizes
    return [
        (groups := np.flatnonzero(sizes == size), starts[groups] + np.arange(size)[:, None])
        for size in np.unique(sizes[sizes > 1])
    ]


def _orders(tables: _Tables, x: Floats, y: Floats) -> Iterator[tuple[Integers, _Signs, _Signs]]:
    """Yield every pair within a group as the signs of its differences; 0 if a figure is absent."""

    def signs(table: Floats, gap: int) -> _Signs:
        above, below = table[:-gap], table[gap:]
        return (above > below).view(np.int8) - (above < below).view(np.int8)

    absent = (x + y) * 0
    for groups, elements in () if np.isnan(absent).all() else tables:
        xs, ys = (x + absent)[elements], (y + absent)[elements]
        for gap in range(1, len(elements)):
            yield groups, signs(xs, gap), signs(ys, gap)


def _beside_the_others(votes: Votes, scores: Floats) -> tuple[Floats, Floats]:
    """Return each score and the others' mean, in units. A vote for oneself is in no consensus."""
    own = np.where(votes.is_self_vote, np.nan, np.rint(scores / _UNIT))
    is_given = ~np.isnan(own)
    if not is_given.any():
        return own, own
    given = np.where(is_given, own, 0)
    total = np.bincount(votes.response, given)[votes.response]
    count = np.bincount(votes.response, is_given)[votes.response]
    return own, quotient(total - given, count - is_given)


def _contradicts(tables: _Tables, votes: Votes, ballot_count: int) -> Floats:
    found = np.zeros(ballot_count, dtype=bool)
    for ballots, slots, scores in _orders(tables, votes.ranked_slot, votes.score):
        found[ballots] |= (slots * scores > 0).any(axis=0)
    has_both = ~np.isnan(votes.ranked_slot + votes.score)
    return np.where(np.bincount(votes.ballot, has_both, ballot_count) > 1, found, np.nan)


def _slope_parts(votes: Votes, excess: Floats, ballot_count: int) -> tuple[Floats, Floats]:
    usable = ~votes.is_self_vote & ~np.isnan(excess + votes.log_length)
    ballot = votes.ballot[usable]

    def centred(values: Floats) -> Floats:
        means = quotient(
            sum_by(ballot, values, ballot_count), np.bincount(ballot, None, ballot_count)
        )
        return values - means[ballot]

    lengths = votes.log_length[usable]
    varies = np.zeros(ballot_count, dtype=bool)
    varies[ballot[1:][(ballot[1:] == ballot[:-1]) & (lengths[1:] != lengths[:-1])]] = True
    x, y = centred(lengths), centred(excess[usable])
    rise, run = (np.where(varies, sum_by(ballot, x * z, ballot_count), np.nan) for z in (y, x))
    return rise, run
