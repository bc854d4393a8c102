"""Array types, and the small array steps that the estimators share."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]
Labels = NDArray[Any]
Notes = NDArray[np.object_]  # a string or None each


def first_note(*cases: tuple[Flags, str]) -> Notes:
    """Return, for each element, the text of the first case that holds there."""
    notes = np.full(len(cases[0][0]), None, dtype=object)
    for holds, text in reversed(cases):
        notes[holds] = text
    return notes


def sum_by(group: Integers, values: NDArray[Any], group_count: int) -> Floats:
    """Return the sum of `values` in each group. Groups are numbered from 0."""
    return np.bincount(group, weights=values, minlength=group_count).astype(np.float64, copy=False)


def ordered_sum_by(group: Integers, values: Floats, group_count: int) -> Floats:
    """Return `sum_by`, the same to the last bit in whatever order the values come."""
    order = np.argsort(values)
    return sum_by(group[order], values[order], group_count)


def quotient(top: NDArray[Any], bottom: NDArray[Any]) -> Floats:
    """Return top over bottom, and NaN wherever bottom is not above zero."""
    result: Floats = top / np.where(bottom > 0, bottom, np.nan)
    return result
