import time
from datetime import date, datetime, timedelta, timezone

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scorehouse.records.model import RecordError
from scorehouse.records.times import AmbiguousDateError, date_order_shown_by, parse_time

AFTERNOON = datetime(2026, 3, 25, 15, 4, 5)
EPOCH_SECONDS = 1774451045  # 20,537 days and 54,245 seconds


@pytest.mark.parametrize(
    "value",
    [
        "2026-03-25T15:04:05Z",
        " 2026-03-25 15:04:05 ",
        "2026-03-25t15:04:05z",
        "2026-03-25T20:34:05+05:30",
        "2026-03-25T16:04:05+0100",
        "2026-03-25 15:04:05+00",
        "2026-03-25 15:04:05 UTC",
        "2026-03-25 16:04:05 +0100 CET",
        "2026-03-25T16:04:05+01:00[Europe/Paris]",
        "2026-03-25 17:04:05 UTC+2",
        "2026-03-25T15-04-05",
        "20260325T150405Z",
        "20260325150405",
        "2026/3/25 15:04:05",
        "25/03/2026 15:04:05",
        "25-03-2026 15:04:05",
        "25.03.2026, 15:04:05",
        "3/25/2026, 3:04:05\u202fPM",
        "3/25/26 3:04:05 p.m.",
        "Wed, 25 Mar 2026 15:04:05 GMT",
        "Wed, 25 Mar 2026 10:04:05 -0500",
        "Wed Mar 25 15:04:05 2026",
        "Wed Mar 25 11:04:05 EDT 2026",
        "Wed Mar 25 15:04:05 +0000 2026",
        "Wed Mar 25 2026 16:04:05 GMT+0100 (Central European Standard Time)",
        "March 25th, 2026 at 3:04:05 PM",
        "25-Mar-26 15:04:05",
        EPOCH_SECONDS,
        float(EPOCH_SECONDS),
        str(EPOCH_SECONDS),
        EPOCH_SECONDS * 10**3,
        f"{EPOCH_SECONDS}000000",
        EPOCH_SECONDS * 10**9,
        "46106.627835648",
        AFTERNOON,
        datetime(2026, 3, 25, 17, 4, 5, tzinfo=timezone(timedelta(hours=2))),
    ],
)
def test_spellings_of_one_moment(value):
    assert parse_time(value) == AFTERNOON


@pytest.mark.parametrize(
    "value", ["2026-03-04", "4 March 2026", "Mar 4, 2026", "04.03.2026", 20260304, date(2026, 3, 4)]
)
def test_a_date_alone_is_midnight(value):
    assert parse_time(value) == datetime(2026, 3, 4)


def test_twelve_oclock_and_fractions():
    assert parse_time("3/25/2026 12:30 AM") == datetime(2026, 3, 25, 0, 30)
    assert parse_time("25 Mar 2026 12 pm") == datetime(2026, 3, 25, 12)
    assert parse_time(EPOCH_SECONDS + 0.25) == AFTERNOON.replace(microsecond=250_000)
    assert parse_time("25/3/2026 15:04:05,5") == AFTERNOON.replace(microsecond=500_000)


@pytest.mark.parametrize(
    "value",
    [
        *("yesterday", "15:04", "March 25", "2026", "2026-03", "2026-02-30", "31/31/2026"),
        *("2026-03-04+01:00", "2026-03-04 10.30", "2026-03-04 25:00", "2026-03-04 10:00 IST"),
        *("0001-01-01T00:00:00+05:00", "26-03-04", "1.77E+12", "03.25.2026"),
        *(True, -1, float("nan"), 10**30, [2026]),
    ],
)
def test_what_is_no_time_is_refused(value):
    with pytest.raises(RecordError, match="the time"):
        parse_time(value)


def test_an_ambiguous_date_names_the_value_and_the_flag():
    with pytest.raises(AmbiguousDateError, match=r'"03/04/2026".*day/month.*--date-order dmy\|mdy'):
        parse_time("03/04/2026")
    assert parse_time("03/04/2026", "dmy") == datetime(2026, 4, 3)
    assert parse_time("03/04/2026", "mdy") == datetime(2026, 3, 4)
    assert parse_time("04/04/2026") == datetime(2026, 4, 4)


def test_a_date_against_the_stated_order_is_refused():
    with pytest.raises(RecordError, match="no date in the order mdy"):
        parse_time("25/03/2026", "mdy")


def test_which_values_settle_the_order():
    values = ["25/03/2026 10:00", "3/25/26", "03/04/2026", "2026-03-25", "25 Mar 2026", "", None, 5]
    assert [date_order_shown_by(value) for value in values] == ["dmy", "mdy", *[None] * 6]


def test_the_machines_zone_plays_no_part(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "EST5EDT")
        time.tzset()
        read = [parse_time(value) for value in (EPOCH_SECONDS, "2026-03-25 15:04:05", AFTERNOON)]
    time.tzset()
    assert read == [AFTERNOON] * 3


PIECES = ["2026", "03", "25", "9999", "0", "-", "/", ".", ":", " ", "T", "Z", "+", "pm", "Mar", "e"]


@given(st.lists(st.sampled_from(PIECES)).map("".join) | st.text() | st.floats() | st.integers())
def test_any_value_is_a_time_or_is_refused_with_a_reason(value):
    try:
        moment = parse_time(value)
    except RecordError as error:
        assert str(error).startswith("the time")
    else:
        assert moment.tzinfo is None if str(value).strip() else moment is None
