"""Counts, sums and sums of squares: all that the estimators need to know of a sample."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from scorehouse.stats.arrays import Flags, Floats, Integers, ordered_sum_by, quotient

_CANCELLATION = 1e-13  # what rounding can leave of a sum of squares, as a share of it
_RESOLUTION = 1e-16  # and for each term, where the sum was taken in fixed point
NEGLIGIBLE = 1e-9  # figures that agree to nine places are equal


def beyond_rounding(spread: Floats, squares: Floats, n: Floats) -> Floats:
    """Return a sum of squared deviations, or 0 where rounding in `squares` could explain it."""
    return np.where(spread <= _CANCELLATION * squares + _RESOLUTION * n, 0.0, spread)


@dataclass(frozen=True)
class Moments:
    """One sample in each element."""

    n: Floats
    total: Floats
    total_squares: Floats

    @classmethod
    def of(cls, group: Integers, values: Floats, group_count: int) -> Moments:
        """Return the moments of the values in each group."""
        powers = (ordered_sum_by(group, values**power, group_count) for power in range(3))
        return cls(*powers)

    def __getitem__(self, chosen: Flags | Integers) -> Moments:
        return Moments(self.n[chosen], self.total[chosen], self.total_squares[chosen])

    @property
    def has_data(self) -> Flags:
        return (self.n > 0) & np.isfinite(self.total) & np.isfinite(self.total_squares)

    @property
    def mean(self) -> Floats:
        return quotient(self.total, self.n)

    @property
    def spread(self) -> Floats:
        """The sum of squared deviations from the mean."""
        spread = self.total_squares - self.total * self.mean
        return beyond_rounding(spread, self.total_squares, self.n)

    @property
    def variance_of_mean(self) -> Floats:
        return quotient(self.spread, self.n * (self.n - 1))
