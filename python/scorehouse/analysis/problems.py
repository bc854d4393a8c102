"""What was rejected or repaired: in the published build, and in loads since."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from scorehouse.errors import UsageError, WarehouseBusyError
from scorehouse.home import Home
from scorehouse.store.connection import connect
from scorehouse.store.marts import Marts, Rows, open_marts
from scorehouse.store.raw import attach_raw_to_read

COLUMNS = ("load_id", "source_file", "line", "record_id", "severity", "reason", "raw_text")
SEVERITIES = ("rejected", "repaired")
_ORDER = "order by load_id, line, severity, reason"

_LANDED_SINCE = f"""
select load_id, source_file, line, record_key as record_id, severity, reason, raw_text
from (
    select load_id, line, record_key, 'rejected' as severity, reason, raw_text from raw.rejections
    union all
    select load_id, line, record_key, 'repaired', reason, raw_text
    from raw.repairs
    inner join raw.records using (record_no)
    where record_no not in (select record_no from raw.retired where reason != 'superseded')
)
inner join raw.loads using (load_id)
where load_id > ?
{_ORDER}
"""


def list_problems(home: Home, severity: str | None = None) -> Rows:
    if severity not in (None, *SEVERITIES):
        raise UsageError(f"the severity is {' or '.join(SEVERITIES)}, not {severity!r}")
    rows: list[Sequence[Any]] = []
    last_load = 0
    if home.published.exists() or not home.raw.exists():
        with open_marts(home) as marts:
            rows += marts.rows(f"select {', '.join(COLUMNS)} from audit.problems {_ORDER}").values
            [last_load] = marts.column("select coalesce(max(load_id), 0) from audit.loads")
    if home.raw.exists():
        # While a refresh holds the raw file, what it lands is about to be published.
        with suppress(WarehouseBusyError), connect() as connection:
            attach_raw_to_read(connection, home)
            rows += Marts(connection).rows(_LANDED_SINCE, [last_load]).values
    place = COLUMNS.index("severity")
    return Rows(COLUMNS, [row for row in rows if severity in (None, row[place])])
