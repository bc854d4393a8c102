"""Reads times as people and programs write them. A time without a zone is UTC."""

from __future__ import annotations

import re
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

from scorehouse.records.model import RecordError
from scorehouse.records.values import is_absent, shown, to_decimal

DAY_FIRST, MONTH_FIRST = "dmy", "mdy"

_EPOCH = datetime(1970, 1, 1)
# Spreadsheets count days. These are 1954 to 2119; as epoch seconds they are all 1 January 1970.
_SERIAL_ZERO, _SERIALS = datetime(1899, 12, 30), (20_000, 80_000)
_MONTH_NAMES = "january february march april may june july august september october november"
_MONTHS = (*_MONTH_NAMES.split(), "december")
# CST, IST and BST each name several zones, so they are not here.
_ZONE_HOURS = {
    **dict.fromkeys(("z", "ut", "utc", "gmt"), 0),
    **{"est": -5, "edt": -4, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7},
    **{"cet": 1, "cest": 2, "eet": 2, "eest": 3, "jst": 9, "kst": 9, "aest": 10, "aedt": 11},
}

# Patterns are compiled on first use, since most runs meet only ISO times.
_WEEKDAY = r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? "
_CLOCK = (
    r"(?:,? (?:at |- )?|(?<=\d)[t_]|^)(?P<hour>\d\d?)"
    r"(?::(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,](?P<fraction>\d+))?)?|(?= ?[ap]\.?m))"
    r"(?: ?(?P<half>[ap])\.?m\b\.?)?"
    r"(?: ?(?P<zone>[a-z]{1,4}\b))?"
    r"(?: ?(?P<sign>[+-])(?P<hours>\d\d?)(?::?(?P<minutes>[0-5]\d))?"
    r"(?: ?(?:[a-z]{3,4}$|\([^()]*\)|\[[^\[\]]*\]))?)?"
)
_FILE_NAME_CLOCK = r"(?<=\d[t_ ])(\d\d)[-.](\d\d)[-.](\d\d)(?!\d)"
_YEAR_FIRST = r"(\d{4})[-/.年] ?(\d\d?)[-/.月] ?(\d\d?)[.日]?"
_YEAR_LAST = r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|(?<!-)\d\d)"
_DAY, _MONTH, _YEAR = r"(?P<day>\d\d?)(?:st|nd|rd|th)?", r"(?P<month>[a-z]{3,9})", r"\d{4}|\d\d"
_NAMED_MONTH = (
    rf"{_DAY}[-/. ]*(?:of )?{_MONTH}[-/., ]*(?P<year>{_YEAR})",
    rf"{_MONTH}[-/. ]*{_DAY}[-/., ]+(?P<year>{_YEAR})",
    rf"(?P<year>\d{{4}})[-/. ]*{_MONTH}[-/. ]*{_DAY}",
)
_COMPACT = r"((?:19|20)\d\d)(\d\d)(\d\d)(?:(\d\d)(\d\d)(\d\d)?)?"


class AmbiguousDateError(RecordError):
    """The date reads as day/month and as month/day."""


def parse_time(value: object, date_order: str | None = None) -> datetime | None:
    """Return the time in UTC with no zone attached, or None when it is absent.

    `date_order` is `dmy` or `mdy`, and settles dates such as 03/04/2026.
    """
    if is_absent(value):
        return None
    try:
        moment = _moment(value, date_order)
        if moment.utcoffset() is not None:
            moment = moment.astimezone(UTC)
        return moment.replace(tzinfo=None) if moment.tzinfo else moment
    except RecordError:
        raise
    except (ValueError, ArithmeticError):
        raise RecordError(
            f"the time {shown(value)} is unreadable; write it like 2026-03-04T15:30:00Z"
        ) from None


def date_order_shown_by(value: object) -> str | None:
    """Return `dmy` or `mdy` when the value is a date that can be read in only that order."""
    if not isinstance(value, str) or value[:4].isdigit():
        return None
    readable = []
    for order in (DAY_FIRST, MONTH_FIRST):
        with suppress(RecordError):
            readable.append((order, parse_time(value, order)))
    return readable[0][0] if len(readable) == 1 else None


def _moment(value: object, date_order: str | None) -> datetime:
    if isinstance(value, str):
        text = value.strip()
        # `fromisoformat` takes any mark after the date, and so would misread 2026-03-04+01:00.
        if text[4:5] == "-" and (len(text) == 10 or (text[13:14] == ":" and text[10] in "T ")):
            try:
                return datetime.fromisoformat(text)
            except ValueError:
                pass
        if to_decimal(text) is None:
            return _from_text(text, date_order)
        if 0 < text.lower().find("e") < 11:  # a spreadsheet's 1.77E+12 has lost the time
            raise ValueError(value)
    if isinstance(value, datetime):
        return value
    if isinstance(value, date):
        return datetime(value.year, value.month, value.day)
    number = to_decimal(value)
    if number is None:
        raise ValueError(value)
    return _from_number(number)


def _from_number(number: Decimal) -> datetime:
    if number < 0 or 1900 <= number <= 2200:  # a marker such as -1, or a bare year
        raise ValueError(number)
    if _SERIALS[0] <= number <= _SERIALS[1]:
        seconds = number * 86_400
        # Days are saved with too few places to hold the second exactly.
        is_whole = abs(seconds - round(seconds)) < Decimal("0.05")
        return _SERIAL_ZERO + timedelta(seconds=float(round(seconds, 0 if is_whole else 3)))
    if compact := re.fullmatch(_COMPACT, f"{number.normalize():f}"):
        with suppress(ValueError):
            year, month, day, hour, minute, second = (int(part or 0) for part in compact.groups())
            return datetime(year, month, day, hour, minute, second)
    # Seconds, milliseconds, microseconds or nanoseconds: the first that falls before 5138.
    places = next((places for places in (0, 3, 6) if number < 10 ** (11 + places)), 9)
    return _EPOCH + timedelta(microseconds=int(number.scaleb(6 - places)))


def _from_text(value: str, date_order: str | None) -> datetime:
    if len(value) > 120:
        raise ValueError(value)
    if re.match(r"\d{4}-?W\d\d-?\d|\d{8}T\d{4}|\d{4}-\d\d-\d\dT\d\d(\d\d){0,2}Z?$", value):
        return datetime.fromisoformat(value)
    text = " ".join(value.lower().replace("\u2212", "-").split())
    text = re.sub(_FILE_NAME_CLOCK, r"\1:\2:\3", re.sub(_WEEKDAY, "", text))
    clock = re.search(_CLOCK, text)
    if clock is None:
        return _day(re.sub(r"(?<=\d) ?(z|utc|gmt)$", "", text), value, date_order)
    since_midnight = _since_midnight(clock, value)
    day = (text[: clock.start()] + text[clock.end() :]).strip(" ,")
    return _day(day, value, date_order) + since_midnight


def _since_midnight(clock: re.Match[str], value: str) -> timedelta:
    hour, minute, second = (int(clock[part] or 0) for part in ("hour", "minute", "second"))
    if clock["half"]:
        if hour > 12:
            raise ValueError(value)
        hour = hour % 12 + (12 if clock["half"] == "p" else 0)
    if minute > 59 or second > 60 or (hour, minute, second) > (24, 0, 0):
        raise ValueError(value)
    if clock["sign"]:
        offset = timedelta(hours=int(clock["hours"]), minutes=int(clock["minutes"] or 0))
        if offset.days or _ZONE_HOURS.get(clock["zone"] or "z") != 0:
            raise ValueError(value)
        offset *= -1 if clock["sign"] == "-" else 1
    elif (zone := clock["zone"] or "z") in _ZONE_HOURS:
        offset = timedelta(hours=_ZONE_HOURS[zone])
    else:
        raise RecordError(
            f"the time {shown(value)} has a zone that is unknown or ambiguous; "
            "write it as an offset, such as +05:30"
        )
    micro = int((clock["fraction"] or "").ljust(6, "0")[:6])
    return timedelta(hours=hour, minutes=minute, seconds=second, microseconds=micro) - offset


def _day(text: str, value: str, date_order: str | None) -> datetime:
    if found := re.fullmatch(_YEAR_FIRST, text):
        return datetime(int(found[1]), int(found[2]), int(found[3]))
    if found := re.fullmatch(_YEAR_LAST, text):
        return _day_in_order(found, value, date_order)
    for pattern in _NAMED_MONTH:
        if found := re.fullmatch(pattern, text):
            for month, name in enumerate(_MONTHS, start=1):
                if name.startswith(found["month"]):
                    return datetime(_year(found["year"]), month, int(found["day"]))
    raise ValueError(value)


def _year(digits: str) -> int:
    year = int(digits)
    return year if len(digits) == 4 else year + (2000 if year < 69 else 1900)


def _day_in_order(found: re.Match[str], value: str, date_order: str | None) -> datetime:
    first, second, year = int(found[1]), int(found[3]), _year(found[4])
    readings = {}
    for order, month, day in ((DAY_FIRST, second, first), (MONTH_FIRST, first, second)):
        with suppress(ValueError):
            readings[order] = datetime(year, month, day)
    if not readings:
        raise ValueError(value)
    # Where dates are written with dots, the day comes first.
    wanted = date_order or (DAY_FIRST if found[2] == "." else None)
    if wanted in readings:
        return readings[wanted]
    if wanted:
        raise RecordError(
            f"the time {shown(value)} is no date in the order {wanted}; "
            f"if the file is {next(iter(readings))} throughout, say so with --date-order dmy|mdy"
        )
    if len(set(readings.values())) > 1:
        raise AmbiguousDateError(
            f"the time {shown(value)} is ambiguous: it reads as day/month and as month/day, and "
            "nothing settles which; say so with --date-order dmy|mdy"
        )
    return next(iter(readings.values()))
