"""Tracks which records the marts hold, and which have changed since the last published build.

Changes stay pending until a build is published, so whatever a failed one touched is done again.
"""

from __future__ import annotations

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import duckdb
import msgspec
import xxhash

from scorehouse.build.request import Rules
from scorehouse.installation import __version__
from scorehouse.records.model import KINDS
from scorehouse.store.connection import Connection, scalar, transaction

_CURRENT = """
create or replace temp table current_records as
select record_no, kind, run_id
from raw.records
anti join raw.retired using (record_no)
left join (
    select record_no, run_id from raw.cases
    union all
    -- A person's label with no run could belong to any.
    select record_no, if(is_human and run_id = '(none)', '', run_id) from raw.scores
) using (record_no)
"""

_NOTE_CHANGES = """
create or replace temp table differences as
select *, true as is_arrival
from current_records anti join scorehouse.state.built_records using (record_no)
union all
select *, false as is_arrival
from scorehouse.state.built_records anti join current_records using (record_no);

insert into scorehouse.state.pending_records select record_no, kind, run_id from differences;
insert into scorehouse.state.built_records
select record_no, kind, run_id from differences where is_arrival;
delete from scorehouse.state.built_records
where record_no in (select record_no from differences where not is_arrival);
"""

_START_AFRESH = """
create or replace table scorehouse.state.built_records as from current_records;
create or replace table scorehouse.state.pending_records as from current_records;
"""

_TABLES = """
select schema_name || '.' || table_name from duckdb_tables() where database_name = 'scorehouse'
"""


class Baseline(msgspec.Struct):
    """What the build file was last made from."""

    token: str  # of the build that published it
    recipe: str  # a hash of the policy and the code
    tables: list[str]
    digests: dict[str, str] = {}  # of each kind of record; none once another build has begun


def recipe_of(rules: Rules, project: Path) -> str:
    return rules.tables_hash + code_hash(project, ["models", "macros", "seeds", "dbt_packages"])


def code_hash(project: Path, folders: list[str]) -> str:
    """Hash scorehouse itself, the project's configuration, and these of its folders."""
    package = Path(__file__).parents[1]
    patterns = ["dbt_project.yml", *(f"{folder}/**/*" for folder in folders)]
    hashes = files_hash(package, ["**/*.py"]) + files_hash(project, patterns)
    return f"{__version__} {duckdb.__version__} {hashes}"


def files_hash(root: Path, patterns: Iterable[str]) -> str:
    digest = xxhash.xxh3_128()
    for path in sorted(path for pattern in patterns for path in root.glob(pattern)):
        with suppress(OSError):  # a folder, or an editor's lock file
            digest.update(path.read_bytes())
            digest.update(os.fsencode(path).removeprefix(os.fsencode(root)))
    return digest.hexdigest()


def record_digests(connection: Connection, rules: Rules) -> dict[str, str]:
    """Hash, for each kind, which records are current and in which time windows they lie."""
    starts = list(rules.window_starts.values())
    sides = ", ".join(["recorded_at > ?", *["recorded_at >= ?"] * len(starts)])
    found = connection.execute(
        f"select kind, count(*) || ' ' || sum(hash(record_no, {sides})) "
        "from raw.records anti join raw.retired using (record_no) group by kind",
        [rules.as_of, *starts],
    )
    return dict.fromkeys(KINDS, "") | dict(found.fetchall())


def changed_kinds(baseline: Baseline | None, digests: dict[str, str]) -> set[str] | None:
    """Return None where the tables are not those of a published build, so that all must be made."""
    if baseline is None or not baseline.digests:
        return None
    return {kind for kind, digest in digests.items() if baseline.digests.get(kind) != digest}


def usable_baseline(connection: Connection, recipe: str) -> Baseline | None:
    """Return the baseline if an incremental build may start from it."""
    tables = {name for (name,) in connection.execute(_TABLES).fetchall()}
    text = "state.baseline" in tables and scalar(connection, "from scorehouse.state.baseline")
    if not text:
        return None
    baseline = msgspec.json.decode(text, type=Baseline)
    is_ours = scalar(connection, "select true from raw.builds where token = ?", [baseline.token])
    is_usable = is_ours and baseline.recipe == recipe and tables.issuperset(baseline.tables)
    return baseline if is_usable else None


def note_changes(connection: Connection, baseline: Baseline | None) -> None:
    """Bring the pending records up to date. Without a baseline, every record is pending."""
    with transaction(connection):
        connection.execute(_CURRENT)
        if baseline is None:
            connection.execute(_START_AFRESH)
        else:
            connection.execute(_NOTE_CHANGES)
        _write_baseline(connection, baseline and msgspec.structs.replace(baseline, digests={}))
        connection.execute("drop table current_records")


def mark_built(
    connection: Connection, token: str, recipe: str, digests: dict[str, str], optional: set[str]
) -> None:
    found = connection.execute(_TABLES).fetchall()
    tables = [name for (name,) in found if name.lower() not in optional]
    with transaction(connection):
        connection.execute(
            "create or replace table scorehouse.state.pending_records as "
            "from scorehouse.state.pending_records limit 0"
        )
        _write_baseline(connection, Baseline(token, recipe, tables, digests))


def _write_baseline(connection: Connection, baseline: Baseline | None) -> None:
    connection.execute(
        "create or replace table scorehouse.state.baseline as select ?::varchar as baseline",
        [baseline and msgspec.json.encode(baseline).decode()],
    )
