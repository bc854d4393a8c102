"""What reviewers add to a score that is not the response's doing."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from scorehouse.stats.arrays import (
    Flags,
    Floats,
    Integers,
    Labels,
    first_note,
    ordered_sum_by,
    quotient,
)
from scorehouse.stats.graphs import linked_groups, solve_on_links
from scorehouse.stats.intervals import Intervals, t_interval
from scorehouse.stats.moments import Moments, beyond_rounding

ORDER_UNKNOWN = "the order shown is unknown"
ORDER_FIXED = "no model was shown both first and later, so order and model cannot be told apart"


@dataclass(frozen=True)
class PositionCells:
    """Votes from 0 to 1, by reviewer (numbered from 0), model and whether it was shown first.

    In `weighted`, a vote counts k / (k - 1) on a ballot of k votes: a ballot's points have a fixed
    sum, so k votes hold only k - 1 free figures.
    """

    reviewer: Integers
    model: Labels
    is_first: Flags
    n: Floats
    total: Floats
    weighted: Moments
    is_shrunk: Flags  # clustered votes count for less than one each


@dataclass(frozen=True)
class ReviewerLinks:
    """For two reviewers, the sum of 1 / k over the responses with k scores that both scored."""

    reviewer_a: Labels
    reviewer_b: Labels
    weight: Floats


@dataclass(frozen=True)
class ReviewerOffsets:
    """A reviewer who shares no response has offset 0 and component 0."""

    reviewer: Labels
    score_offset: Floats
    component: Integers


def position_effect(cells: PositionCells, reviewer_count: int) -> Intervals:
    """Return what each reviewer gives for being shown first, beyond what it gives that model.

    This is least squares with an effect for each model, and a robust (HC2) variance.
    """
    models, model = np.unique(cells.model, return_inverse=True)
    seen, seen_by = np.unique(cells.reviewer * len(models) + model, return_inverse=True)

    def of_model(values: Floats) -> Floats:
        return ordered_sum_by(seen_by, values, len(seen))[seen_by]

    def of_reviewer(values: Floats) -> Floats:
        return ordered_sum_by(cells.reviewer, values, reviewer_count)

    votes = of_model(cells.n)
    contrast = cells.is_first - of_model(cells.n * cells.is_first) / votes
    contrast_squares = of_reviewer(cells.n * contrast**2)
    effect = quotient(of_reviewer(contrast * cells.total), contrast_squares)

    fitted = of_model(cells.total) / votes + effect[cells.reviewer] * contrast
    squares = cells.weighted.total_squares + fitted**2 * cells.weighted.n
    residual = beyond_rounding(squares - 2 * fitted * cells.weighted.total, squares, cells.n)
    leverage = 1 / votes + quotient(contrast**2, contrast_squares[cells.reviewer])
    # A vote with leverage 1 is fitted exactly and has no residual to scale.
    least_free = np.where(cells.is_shrunk, 0.5, 1e-9)  # parts of votes can have any leverage
    scaled = np.where(residual > 0, residual / np.maximum(1 - leverage, least_free), 0)
    variance = quotient(of_reviewer(contrast**2 * scaled), contrast_squares**2)

    telling = cells.n * (contrast != 0)
    fewest = np.minimum(
        of_reviewer(telling * cells.is_first), of_reviewer(telling * ~cells.is_first)
    )
    interval = t_interval(effect, np.where(fewest > 1, variance, np.nan), fewest - 1)
    reason = first_note((of_reviewer(cells.n) == 0, ORDER_UNKNOWN), (np.isnan(effect), ORDER_FIXED))
    note = np.where(np.isnan(effect), reason, interval.note)
    return Intervals(effect, interval.std_error, interval.ci_low, interval.ci_high, note)


def reviewer_offsets(reviewer: Labels, total: Floats, links: ReviewerLinks) -> ReviewerOffsets:
    """Fit score = response + reviewer, and return the reviewers' part, with mean 0 in each group.

    `total` is the sum over a reviewer's scores of the score less that response's mean.
    """
    reviewers = np.unique(np.r_[reviewer, links.reviewer_a, links.reviewer_b])
    is_link = (links.weight > 0) & (links.reviewer_a != links.reviewer_b)
    a = np.searchsorted(reviewers, links.reviewer_a[is_link])
    b = np.searchsorted(reviewers, links.reviewer_b[is_link])
    totals = ordered_sum_by(np.searchsorted(reviewers, reviewer), total, len(reviewers))
    group = linked_groups(a, b, len(reviewers))
    component = np.where(np.bincount(group)[group] > 1, group, 0)
    offset = solve_on_links(a, b, links.weight[is_link], totals)
    return ReviewerOffsets(reviewers, offset, component)
