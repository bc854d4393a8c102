"""95% intervals for means, rates and ratios."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.polynomial import Chebyshev
from scipy import special

from scorehouse.stats.arrays import Floats, Notes, first_note, quotient
from scorehouse.stats.moments import NEGLIGIBLE, Moments, beyond_rounding
from scorehouse.stats.strata import Strata

ALPHA = 0.05
Z = float(special.ndtri(1 - ALPHA / 2))
# The quantile is slow, but so smooth in one over the freedom that this gives it to 13 digits.
_CRITICAL_BY_INVERSE = Chebyshev.interpolate(
    lambda inverse: special.stdtrit(1 / inverse, 1 - ALPHA / 2), 24, domain=(0, 1)
)

NO_DATA = "no data"
ONE_ITEM = "only one observation, so the spread is unknown"
NO_VARIATION = "no variation between observations, so the spread is unknown"
ONE_CASE = "a suite has only one case, so there is no standard error"


@dataclass(frozen=True)
class Intervals:
    estimate: Floats
    std_error: Floats
    ci_low: Floats
    ci_high: Floats
    note: Notes


def t_critical(freedom: Floats) -> Floats:
    """Return how many standard errors an interval reaches each way; NaN with no freedom."""
    critical = np.full(np.shape(freedom), np.nan)
    is_usual, is_slight = freedom >= 1, (freedom > 0) & (freedom < 1)
    critical[is_usual] = _CRITICAL_BY_INVERSE(1 / freedom[is_usual])
    critical[is_slight] = special.stdtrit(freedom[is_slight], 1 - ALPHA / 2)
    return critical


def t_interval(estimate: Floats, variance: Floats, freedom: Floats) -> Intervals:
    """Return Student's interval, with no limits where the variance is zero or unknown."""
    std_error = np.sqrt(variance)
    reach = t_critical(freedom) * np.where(std_error > 0, std_error, np.nan)
    note = first_note(
        (np.isnan(estimate), NO_DATA),
        (std_error == 0, NO_VARIATION),
        (np.isnan(reach), ONE_ITEM),
    )
    return Intervals(estimate, std_error, estimate - reach, estimate + reach, note)


def mean_interval(sample: Moments, lowest: Floats, highest: Floats) -> Intervals:
    """Return Student's interval for each mean, kept inside the scale where one is given."""
    plain = t_interval(sample.mean, sample.variance_of_mean, sample.n - 1)
    return Intervals(
        plain.estimate,
        plain.std_error,
        np.where(plain.ci_low < lowest, lowest, plain.ci_low),
        np.where(plain.ci_high > highest, highest, plain.ci_high),
        plain.note,
    )


def rate_interval(hits: Floats, n: Floats) -> Intervals:
    """Return Wilson's interval for each rate."""
    sample = Moments(n, hits, hits)
    centre = (hits + Z**2 / 2) / (n + Z**2)
    variance = (sample.spread + Z**2 / 4) / (n + Z**2) ** 2
    return _wilson(sample.mean, sample.variance_of_mean, centre, variance, ONE_ITEM)


def pass_rate_interval(suites: Strata) -> Intervals:
    """Return an interval for each mean of suites whose cases score from 0 to 1.

    Wilson's interval in effect adds Z squared cases at one half. Here they are shared among the
    suites, and the cases' own spread stands in for the binomial one, so one suite of passes and
    failures gives exactly Wilson's limits. The less of it is pass or fail, the nearer it comes to
    Student's interval.
    """
    cases = suites.moments
    added = Z**2 * suites.padding
    widest_spread = (1 - suites.share) / 4
    spread = np.where(cases.n > 1, cases.spread * suites.spread_correction, widest_spread)
    centre = suites.average((cases.total + added / 2) / (cases.n + added))
    variance = suites.variance_of_average((spread + added / 4) / (cases.n + added) ** 2)
    graded = np.maximum(1 - suites.sum(suites.padding), 0)
    widening = graded * (t_critical(suites.effective_cases - 1) / Z - 1)
    variance *= np.where(graded > NEGLIGIBLE, 1 + widening, 1) ** 2
    rate = suites.average(quotient(cases.total, cases.n))
    limits = _wilson(rate, suites.variance, centre, variance, ONE_CASE)
    origin = suites.average(np.broadcast_to(cases.origin, cases.n.shape))
    ends = (limits.ci_low + origin, limits.ci_high + origin)
    return Intervals(rate + origin, limits.std_error, *ends, limits.note)


def ratio_interval(top: Moments, bottom: Moments, cross_total: Floats) -> Intervals:
    """Return an interval for sum(a) / sum(b) over independent pairs (a, b), with b at least 0."""
    ratio = quotient(top.total, np.where(top.n > 0, bottom.total, np.nan))
    squares = top.total_squares + ratio**2 * bottom.total_squares
    spread = beyond_rounding(squares - 2 * ratio * cross_total, squares, top.n)
    # The products are summed to about nine places, which could pass for a little scatter.
    spread = np.where(spread <= NEGLIGIBLE * top.n * (1 + np.abs(ratio)) ** 2, 0.0, spread)
    variance = quotient(spread * top.n, (top.n - 1) * bottom.total**2)
    # A few pairs with a large b decide the ratio, so it is their number that counts.
    effective = quotient(bottom.total**2, bottom.total_squares)
    return t_interval(ratio, variance, np.maximum(effective - 1, 1))


def _wilson(
    rate: Floats, rate_variance: Floats, centre: Floats, variance: Floats, lone_note: str
) -> Intervals:
    reach = Z * np.sqrt(variance)
    return Intervals(
        rate,
        np.sqrt(rate_variance),
        np.where(rate == 0, 0.0, np.maximum(centre - reach, 0)),
        np.where(rate == 1, 1.0, np.minimum(centre + reach, 1)),
        first_note((np.isnan(rate), NO_DATA), (np.isnan(rate_variance), lone_note)),
    )
