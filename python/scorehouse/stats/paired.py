"""Two runs, paired by item: a row for the mean of suites, then one for each metric."""

from __future__ import annotations

from dataclasses import dataclass, fields, replace

import numpy as np

from scorehouse.stats.arrays import Flags, Floats, Integers, quotient, sum_by
from scorehouse.stats.differences import Differences, paired_means, paired_rates
from scorehouse.stats.moments import Draws
from scorehouse.stats.strata import Strata

_ROUNDING = 1e-15  # means of equal values, over different numbers of attempts, differ by this share
_FINEST_UNIT = 2.0**-48  # as a share of a metric's largest value


@dataclass(frozen=True)
class Metrics:
    """One element for each suite, and for each metric that is not on the suites board."""

    direction: Integers  # 1 where higher is better, -1 where lower is, 0 where nobody has said
    is_share: Flags  # it gets the suites' tests, and not Student's
    lowest: Floats  # the ends of its scale; with none, of the values seen
    highest: Floats
    part: Integers  # what it counts in, within the mean of suites; -1 for nothing


@dataclass(frozen=True)
class Items:
    """One element for each metric and item that either run has. All three count from 0."""

    metric: Integers
    item: Integers  # the same for all the metrics of one question
    draw: Integers  # its cluster; an item in none has its own


@dataclass(frozen=True)
class Attempts:
    """One run's attempts at each of the `Items`. One that the run lacks has a count of 0."""

    count: Floats
    errors: Floats
    mean: Floats  # of those that ran; NaN if none did
    ends: Floats  # how many of those are a plain pass or fail
    weight: Floats  # within its part of the mean of suites; NaN if it is lacking

    def with_errors_as(self, value: Floats) -> Floats:
        lost = quotient(self.errors, self.count)
        filled = np.nan_to_num(self.mean) * (1 - lost) + value * lost
        return np.where(self.errors > 0, filled, self.mean)


class Paired:
    """Gathers figures of items into rows. Row 0 is the mean of suites, and may be empty.

    An item of a suite is held twice: for its own row, and for row 0. Values are in each row's
    `unit`, a power of two, so that a metric of any size can be squared.
    """

    def __init__(self, metrics: Metrics, items: Items, old: Attempts, new: Attempts) -> None:
        self._given = metrics, items, old, new
        self.direction = np.r_[1, metrics.direction]
        self.is_share = np.r_[True, metrics.is_share]
        self.is_suite = np.r_[True, metrics.part >= 0]
        self.size = len(self.direction)

        part = metrics.part[items.metric]
        pooled = np.flatnonzero(part >= 0)
        self._held = held = np.r_[np.arange(len(part)), pooled]
        self.row = np.r_[items.metric + 1, np.zeros_like(pooled)]
        self._stratum = np.r_[items.metric, self.size - 1 + part[pooled]]
        self._row_of_stratum = np.r_[1 : self.size, np.zeros(part.max(initial=-1) + 1, np.int64)]
        self._draw, self._pooled_item = items.draw[held], items.item[pooled]

        self.unit = np.where(self.is_share, 1, np.r_[1, _units(self.size - 1, items, old, new)])
        with np.errstate(over="ignore"):
            self.lowest = np.nan_to_num(np.r_[0, metrics.lowest] / self.unit)
            self.highest = np.nan_to_num(np.r_[1, metrics.highest] / self.unit)
        sides = (Attempts(*(each[held] for each in vars(side).values())) for side in (old, new))
        self.old, self.new = (replace(s, mean=s.mean / self.unit[self.row]) for s in sides)

    def laid_out(self, values: Floats) -> Floats:
        """Return one value for each of the `Items` as the means are held here."""
        held: Floats = values[self._held] / self.unit[self.row]
        return held

    def of_items(self, chosen: Integers) -> tuple[Paired, Integers]:
        """Return the same for only these of the `Items`, and which of the `Metrics` it keeps."""
        metrics, items, old, new = self._given
        (kept, metric), (_, item), (_, draw) = (
            np.unique(numbers[chosen], return_inverse=True) for numbers in vars(items).values()
        )
        sides = (Attempts(*(each[chosen] for each in vars(side).values())) for side in (old, new))
        own = Metrics(*(each[kept] for each in vars(metrics).values()))
        return Paired(own, Items(metric, item, draw), *sides), kept

    def count(self, values: Flags | Floats) -> Integers:
        """Return each row's total. In row 0 an item counts once, by the most among its rates."""
        counts = sum_by(self.row, values, self.size)
        most = np.zeros(self._pooled_item.max(initial=-1) + 1)
        np.maximum.at(most, self._pooled_item, values[self.row == 0].astype(np.float64))
        counts[0] = most.sum()
        return counts.astype(np.int64)

    def mean(self, values: Floats, weight: Floats) -> Floats:
        """Return each row's mean of the values that are not NaN."""
        weight = np.where(np.isnan(values), 0, weight)
        size = len(self._row_of_stratum)
        means = quotient(
            sum_by(self._stratum, weight * np.nan_to_num(values), size),
            sum_by(self._stratum, weight, size),
        )
        used = ~np.isnan(means)
        rows = self._row_of_stratum[used]
        return quotient(sum_by(rows, means[used], self.size), np.bincount(rows, None, self.size))

    def changes(
        self,
        old: Floats,
        new: Floats,
        *,
        counts_errors: Flags | bool = False,
        are_verdicts: Flags | bool = False,
    ) -> Changes:
        """Return new less old, where both are known.

        The flags mark rows whose values hold errors as failures, and rows of only pass or fail.
        """
        change, weight = change_in(old, new), np.fmin(self.old.weight, self.new.weight)
        known, rows = ~np.isnan(change), self._row_of_stratum
        draws = Draws.of(
            self._stratum[known], self._draw[known], weight[known], change[known], len(rows)
        )
        end_share = self._end_share(np.broadcast_to(counts_errors, self.size)[self.row])
        is_plain = np.broadcast_to(are_verdicts, self.size)[rows]
        moments = draws.moments(end_share=np.where(is_plain, 1, end_share))
        used = np.flatnonzero(moments.n)
        return Changes(Strata(rows[used], self.size, moments[used]), self.is_share | are_verdicts)

    def in_own_units(self, figures: Floats) -> Floats:
        with np.errstate(over="ignore"):
            scaled = figures * self.unit
        return np.where(np.isfinite(scaled), scaled, np.nan)

    @property
    def is_pass_or_fail(self) -> Flags:
        graded = sum(side.count - side.errors - side.ends for side in (self.old, self.new))
        flags: Flags = self.is_share & (sum_by(self.row, np.asarray(graded), self.size) == 0)
        return flags

    def _end_share(self, counts_errors: Flags) -> Floats:
        size = len(self._row_of_stratum)
        old, new = (
            quotient(
                sum_by(self._stratum, side.ends + side.errors * counts_errors, size),
                sum_by(self._stratum, side.count - side.errors * ~counts_errors, size),
            )
            for side in (self.old, self.new)
        )
        return np.nan_to_num(np.fmax(old, new), nan=1)


class Changes:
    """Each row's paired test: the suites' for shares, and Student's for the rest."""

    def __init__(self, strata: Strata, is_share: Flags) -> None:
        self._strata, self._is_share = strata, is_share
        self._rates, self._sample = paired_rates(strata), strata.pooled
        self.centre = np.where(is_share, self._rates.centre, self._sample.mean)

    def against(self, bound: Floats | float) -> Differences:
        """Return the tests of whether each change is `bound`. Their limits are measured from it."""
        of_shares = replace(self._rates, centre=self._rates.centre - bound).tested()
        of_others = paired_means(replace(self._sample, origin=-bound))
        return Differences(
            *(
                np.where(self._is_share, getattr(of_shares, name), getattr(of_others, name))
                for name in (field.name for field in fields(Differences))
            )
        )

    @property
    def error(self) -> Floats:
        """The standard error that the test uses; NaN where nothing varies."""
        plain = np.where(self._rates.std_error > 0, self._rates.std_error, np.nan)
        return np.where(self._is_share, self._rates.padded_error, plain)

    @property
    def freedom(self) -> Floats:
        return self._rates.freedom

    @property
    def end_share(self) -> Floats:
        """How much of each row is pass or fail."""
        shares = np.broadcast_to(self._strata.moments.end_share, self._strata.group.shape)
        return np.where(self._is_share, self._strata.average(shares), 0)


def change_in(old: Floats, new: Floats) -> Floats:
    """Return new less old, and 0 where rounding could explain it."""
    with np.errstate(over="ignore"):
        change = new - old
    return np.where(np.abs(change) <= _ROUNDING * np.abs(old), 0.0, change)


def _units(metric_count: int, items: Items, old: Attempts, new: Attempts) -> Floats:
    """Return for each metric a power of two near the range of its values."""
    lowest, highest = np.full((2, metric_count), np.nan)
    np.fmin.at(lowest, items.metric, np.fmin(old.mean, new.mean))
    np.fmax.at(highest, items.metric, np.fmax(old.mean, new.mean))
    reach = np.fmax(highest / 2 - lowest / 2, _FINEST_UNIT * np.fmax(highest, -lowest))
    units: Floats = 2.0 ** np.floor(np.log2(np.where(reach > 0, reach, 1)))
    return units
