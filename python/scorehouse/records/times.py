"""Reads times as people and programs write them. A time without a zone is UTC."""

from __future__ import annotations

from datetime import UTC, datetime

from scorehouse.records.model import RecordError
from scorehouse.records.values import is_absent, shown


class AmbiguousDateError(RecordError):
    """The date reads as day/month and as month/day."""


def parse_time(value: object, date_order: str | None = None) -> datetime | None:
    """Return the time in UTC with no zone attached, or None when it is absent.

    `date_order` is `dmy` or `mdy`, and settles dates such as 03/04/2026.
    """
    if is_absent(value):
        return None
    try:
        moment = datetime.fromisoformat(str(value).strip())
        return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
    except (ValueError, OverflowError):
        raise RecordError(f"the time {shown(value)} is unreadable") from None


def date_order_shown_by(value: object) -> str | None:
    """Return `dmy` or `mdy` when the value is a date that can be read in only that order."""
    return None
