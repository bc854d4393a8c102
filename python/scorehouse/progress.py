"""How long work tells its caller where it has got to."""

from __future__ import annotations

from collections.abc import Callable

# Called with a few words on the step at hand, such as "building model 12 of 60".
Progress = Callable[[str], None]


def silent(step: str) -> None:
    """Tell nobody."""
