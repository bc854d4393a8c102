"""Finds the cases of a suite on which weak systems do better, beyond chance."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy import special

from scorehouse.stats.arrays import Flags, Floats, Integers


@dataclass(frozen=True)
class Cases:
    """One suite's cases, each seen across the systems that ran it.

    `correlation` is between their scores on the case and their ranks on the rest of the suite.
    With scores for ranks, one very weak system's lucky guess would pass for an inversion.
    """

    system_count: Integers
    correlation: Floats
    lowest_count: Integers  # the systems that share its lowest score
    highest_count: Integers


def p_values(cases: Cases) -> Floats:
    """Return how often a case unrelated to strength would have so low a correlation.

    Student's t stands in for dealing the scores out in every order. Few systems and tied scores
    allow few orders, so no result is taken as rarer than the rarest of them (as a mid-p).
    """
    n = cases.system_count
    half_freedom = np.where(n > 2, n / 2 - 1, np.nan)
    student = special.betainc(
        half_freedom, half_freedom, np.clip((1 + cases.correlation) / 2, 0, 1)
    )
    alike = special.gammaln(cases.lowest_count + 1) + special.gammaln(cases.highest_count + 1)
    p: Floats = np.maximum(student, np.exp(alike - special.gammaln(n + 1)) / 2)
    return p


def inverted(cases: Cases, false_alarm_rate: float, suspect_p: float) -> Flags:
    """Return which cases are inverted. A sound suite has any at about `false_alarm_rate` or less.

    Bonferroni's correction would charge for every case, though most plainly follow strength. This
    one charges only for the suspects, those with a p-value up to `suspect_p`, and tests each given
    that it is one. So the better the other cases behave, the less it takes to stand out.
    """
    p = p_values(cases)
    is_suspect = p <= suspect_p
    found: Flags = is_suspect & (p * is_suspect.sum() < false_alarm_rate * suspect_p)
    return found
