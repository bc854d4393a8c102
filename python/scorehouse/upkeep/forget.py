"""Makes it as if a file had never been loaded."""

from __future__ import annotations

import difflib
import os
from pathlib import Path

from scorehouse.errors import UsageError
from scorehouse.home import Home
from scorehouse.landing import files, versions
from scorehouse.landing.report import STANDARD_INPUT
from scorehouse.spark.upkeep import update_exports
from scorehouse.store.connection import Connection, transaction
from scorehouse.store.lock import exclusive
from scorehouse.store.marts import Marts, Rows
from scorehouse.store.raw import check_raw, delete_records, open_raw

_OF_FORGOTTEN_LOADS = "load_id in (select load_id from forgotten)"


def forget(home: Home, path: str) -> Rows:
    """Remove the loads of a file, or of every file under a folder, which need not still exist."""
    if not home.raw.exists():
        raise UsageError(f"nothing has been loaded into {home.root}")
    check_raw(home)
    with exclusive(home), open_raw(home) as connection:
        forgotten = _remove_loads(connection, path)
        update_exports(connection, home)
        return forgotten


def _remove_loads(connection: Connection, path: str) -> Rows:
    with transaction(connection):
        names = _loaded_names(connection, path)
        connection.execute(
            "create or replace temp table forgotten as "
            "from raw.loads where source_file in (select unnest(?))",
            [names],
        )
        versions.note_touched(connection, _OF_FORGOTTEN_LOADS)
        delete_records(connection, f"select record_no from raw.records where {_OF_FORGOTTEN_LOADS}")
        for table in ("rejections", "loads"):
            connection.execute(f"delete from raw.{table} where {_OF_FORGOTTEN_LOADS}")
        versions.settle_touched(connection)
        _keep_out_of_inbox(connection, names)
        connection.execute("update raw.meta set revision = revision + 1")
        return Marts(connection).rows(
            "select source_file, count(*) as loads, "
            "sum(records_accepted)::bigint as records_accepted "
            "from forgotten group by source_file order by source_file"
        )


def _loaded_names(connection: Connection, path: str) -> list[str]:
    wanted = path if path == STANDARD_INPUT else files.stored_name(Path(path).resolve())
    loaded = Marts(connection).column("select distinct source_file from raw.loads")
    folder = wanted.rstrip(os.sep) + os.sep
    names = [name for name in loaded if name == wanted or name.startswith(folder)]
    if not names:
        near = difflib.get_close_matches(wanted, loaded, n=1)
        hint = f"did you mean {near[0]}?" if near else "audit.loads lists the files that were"
        raise UsageError(f"{wanted} was never loaded; {hint}")
    return names


def _keep_out_of_inbox(connection: Connection, names: list[str]) -> None:
    """A forgotten file that still lies in the inbox is passed over until it changes."""
    known = files.read_states(connection)
    states = {name: known[name] for name in names if name in known}
    for state in states.values():
        state.is_forgotten = True
    files.write_states(connection, states)
