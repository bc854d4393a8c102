"""How fresh a warehouse is, what it holds, and what last went wrong."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from scorehouse.errors import WarehouseBusyError
from scorehouse.store.clock import utc_now
from scorehouse.store.connection import connect
from scorehouse.store.home import Home
from scorehouse.store.lock import holder
from scorehouse.store.marts import Marts, Rows, open_marts
from scorehouse.store.raw import attach_raw_to_read
from scorehouse.store.receipt import read_receipt

COLUMNS = (
    *("home", "build_id", "built_at", "age_seconds", "as_of", "engine", "policy_hash"),
    *("councils", "cases", "judge_records", "scores", "latest_record_at"),
    *("files", "rejected", "repaired"),
    *("has_unpublished_changes", "held_by"),
    *("last_failure_build_id", "last_failure_at", "last_failure"),
    "refreshed_at",
)

_COUNTS = """
with open_problems as (from audit.problems where not is_resolved)
select
    max(record_count) filter (kind = 'council') as councils,
    max(record_count) filter (kind = 'case') as cases,
    max(record_count) filter (kind = 'judge') as judge_records,
    coalesce(max(record_count) filter (kind = 'score'), 0) as scores,
    max(last_recorded_at) as latest_record_at,
    (select count(distinct source_file) from audit.loads) as files,
    (select count(*) from open_problems where severity = 'rejected') as rejected,
    (select count(*) from open_problems where severity = 'repaired') as repaired
from audit.record_counts
"""

# With the lock free, a build that is still on record as running has died.
_LAST_FAILURE = """
select
    build_id as last_failure_build_id,
    built_at as last_failure_at,
    coalesce(error, 'it was interrupted') as last_failure
from {builds}
where status = 'failed' or (status = 'running' and build_id is distinct from ?)
order by build_id desc
limit 1
"""


def read_status(home: Home) -> Rows:
    """Return one row. What is not known yet, such as the age of no build, is null."""
    facts: dict[str, Any] = dict.fromkeys(COLUMNS) | {"home": str(home.root)}
    facts["held_by"] = holder(home)
    if home.published.exists():
        with open_marts(home) as marts:
            facts |= marts.build() | marts.dicts(_COUNTS)[0] | _last_failure(marts, "audit", facts)
        receipt = read_receipt(home)
        confirmed_at = receipt and receipt.build_id == facts["build_id"] and receipt.confirmed_at
        facts["refreshed_at"] = confirmed_at or facts["built_at"]
        facts["age_seconds"] = round((utc_now() - facts["refreshed_at"]).total_seconds(), 3)
    if home.raw.exists() and not facts["held_by"]:
        with suppress(WarehouseBusyError), connect() as connection:
            attach_raw_to_read(connection, home)
            raw = Marts(connection)
            [revision] = raw.column("select revision from raw.meta")
            facts["has_unpublished_changes"] = revision != facts.get("data_revision", 0)
            facts |= _last_failure(raw, "raw", facts)
    return Rows.from_dicts([facts], COLUMNS)


def _last_failure(marts: Marts, schema: str, facts: dict[str, Any]) -> dict[str, Any]:
    found = marts.dicts(_LAST_FAILURE.format(builds=f"{schema}.builds"), [facts["build_id"]])
    return found[0] if found else {}
