"""Shared ranks: equal figures share one, and the next is skipped (1, 1, 3)."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

_BILLION = 1_000_000_000


def comparable(figure: Fraction) -> int:
    """Return the figure as ranks compare it: at nine places, half up."""
    return math.floor(figure * _BILLION + Fraction(1, 2))


def shared_ranks(keys: Sequence[tuple[Any, ...]]) -> list[int]:
    """Return each key's rank, where the least key is first."""
    ordered = sorted(keys)
    return [bisect_left(ordered, key) + 1 for key in keys]
