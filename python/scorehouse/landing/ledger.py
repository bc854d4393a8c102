"""Writes `raw.loads`, in which every record read is accepted, skipped or rejected."""

from __future__ import annotations

from collections.abc import Iterable
from datetime import datetime

import pyarrow as pa

from scorehouse.landing.reader import OpenLoad
from scorehouse.landing.report import Load, LoadReport
from scorehouse.landing.versions import settle_arrivals
from scorehouse.store.connection import Connection

_SHOWN_REJECTIONS = 5

_OPEN_LOADS = """
insert into raw.loads
select load_id, source_file, format, ?, records_read, 0, 0, known_rejected, 0 from open_loads
"""

_COUNT_OUTCOMES = """
update raw.loads set
    records_accepted = accepted,
    records_rejected = records_rejected + rejected,
    records_skipped = records_read - accepted - records_rejected - rejected,
    records_repaired = repaired
from (
    select
        load_id,
        coalesce(accepted, 0) as accepted,
        coalesce(repaired, 0) as repaired,
        coalesce(rejected, 0) as rejected
    from open_loads
    left join (
        select
            load_id,
            count(*) as accepted,
            count(*) filter (record_no in (select record_no from raw.repairs)) as repaired
        from raw.records
        where record_no >= ?
            and record_no not in (select record_no from raw.retired where reason != 'superseded')
        group by load_id
    ) using (load_id)
    left join (select load_id, count(*) as rejected from raw.rejections group by load_id)
        using (load_id)
) as outcomes
where loads.load_id = outcomes.load_id
"""

# A file that is read again from its start rejects the same texts again. Each keeps its first row,
# with the line on which it now stands.
_MATCH_REPEATED_REJECTIONS = """
create or replace temp table repeated_rejections as
with numbered as (
    select
        rejections.rowid as row_id, source_file, raw_text, reason, line,
        load_id >= ? as is_new,
        row_number() over (
            partition by source_file, raw_text, reason, is_new order by line
        ) as occurrence
    from raw.rejections
    inner join raw.loads using (load_id)
    where source_file in (select source_file from open_loads where not is_resumed)
)
select earlier.row_id as earlier_row, later.row_id as later_row, later.line
from numbered as earlier
inner join numbered as later using (source_file, reason, occurrence)
where later.is_new and not earlier.is_new and later.raw_text is not distinct from earlier.raw_text
"""


def close_loads(
    connection: Connection,
    loads: Iterable[OpenLoad],
    first_record_no: int,
    loaded_at: datetime,
    report: LoadReport,
) -> None:
    """Settle the loads' records, store their counts, and add them to the report."""
    by_id = {load.load_id: load for load in loads}
    connection.register("open_loads", pa.Table.from_pylist(list(map(_opening, by_id.values()))))
    connection.execute(_OPEN_LOADS, [loaded_at])
    settle_arrivals(connection, first_record_no)
    connection.execute(_COUNT_OUTCOMES, [first_record_no])
    _drop_repeated_rejections(connection, min(by_id))
    report.loads = [
        Load(*row)
        for row in connection.execute(
            "select * exclude (loaded_at) from raw.loads where load_id >= ? order by load_id",
            [min(by_id)],
        ).fetchall()
    ]
    report.first_rejections = connection.execute(
        "select source_file, line, reason from raw.rejections inner join open_loads "
        f"using (load_id) order by load_id, line limit {_SHOWN_REJECTIONS}"
    ).fetchall()
    connection.unregister("open_loads")
    for row in report.loads:
        load = by_id[row.load_id]
        uncounted = 0 if load.counts_known_part else load.state.records_rejected
        load.state.records_rejected = uncounted + row.records_rejected
        load.state.records_read += load.records_parsed


def _opening(load: OpenLoad) -> dict[str, object]:
    return {
        "load_id": load.load_id,
        "source_file": load.name,
        "format": load.importer.name,
        "is_resumed": load.is_resumed,
        "records_read": load.records_parsed + load.counts_known_part * load.state.records_read,
        "known_rejected": load.counts_known_part * load.state.records_rejected,
    }


def _drop_repeated_rejections(connection: Connection, first_load_id: int) -> None:
    connection.execute(_MATCH_REPEATED_REJECTIONS, [first_load_id])
    connection.execute(
        "delete from raw.rejections where rowid in (select later_row from repeated_rejections)"
    )
    connection.execute(
        "update raw.rejections set line = repeated.line from repeated_rejections as repeated "
        "where rejections.rowid = repeated.earlier_row and rejections.line != repeated.line"
    )
