"""Keeps the worker's dbt from formatting debug events that no log takes, a tenth of its work."""

from __future__ import annotations

from typing import Any

from dbt_common.events.base_types import BaseEvent, EventLevel
from dbt_common.events.event_manager import EventManager
from dbt_common.events.event_manager_client import ctx_set_event_manager


class _WithoutDebug(EventManager):  # type: ignore[misc,unused-ignore]
    def fire_event(
        self, e: BaseEvent, level: EventLevel | None = None, *more: Any, **named: Any
    ) -> None:
        if (level or e.level_tag()) != EventLevel.DEBUG:
            super().fire_event(e, level, *more, **named)


def drop_debug_events() -> None:
    ctx_set_event_manager(_WithoutDebug())
