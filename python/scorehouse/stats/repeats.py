"""What repeated attempts at a case say of any k of them."""

from __future__ import annotations

import numpy as np

from scorehouse.stats.arrays import Floats


def pass_chances(attempts: int, passes: int, max_k: int) -> tuple[Floats, Floats]:
    """Return the chances that any, and that all, of k attempts pass, for k from 1.

    The k are drawn without replacement, so k ends at `attempts` if that is below `max_k`.
    """
    if not 0 <= passes <= attempts:
        raise ValueError(f"passes must be from 0 to {attempts}, got {passes}")
    drawn = np.arange(min(attempts, max_k))

    # C(count, k) / C(attempts, k) as a running product, since the coefficients would overflow.
    def all_among(count: int) -> Floats:
        return np.cumprod(np.maximum(count - drawn, 0) / (attempts - drawn), dtype=np.float64)

    of_any: Floats = np.subtract(1, all_among(attempts - passes))
    return of_any, all_among(passes)
