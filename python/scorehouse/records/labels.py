"""The one spelling of a response's label."""

from __future__ import annotations

import re
from functools import lru_cache

_PREFIX = re.compile(r"^response[\s_-]+(?=\S)", re.IGNORECASE)


@lru_cache(maxsize=4096)
def plain_label(label: str) -> str:
    """Return `A` for `A`, `a` and `Response A`. Longer labels keep their case."""
    bare = _PREFIX.sub("", label.strip())
    return bare.upper() if len(bare) == 1 else bare
