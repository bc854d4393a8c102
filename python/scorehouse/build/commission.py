"""How the worker hands a command's build to the plugin, which dbt loads by name."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar

from scorehouse.build.request import BuildRequest
from scorehouse.build.selection import Selection
from scorehouse.errors import ScorehouseError


@dataclass
class Commission:
    """A build that a command asked for. It holds the lock, and has landed the inbox already."""

    current: ClassVar[Commission | None] = None  # None under bare dbt

    request: BuildRequest
    selection: Selection | None = None  # without one, every model runs
    is_own_only: bool = False  # Spark has built the rest, and publishes once these are added
    build_id: int | None = None  # set once published
    was_full: bool = False
    error: ScorehouseError | None = None
