"""Tells when a build would only make the published marts again."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

import duckdb
import msgspec

from scorehouse.build import changes
from scorehouse.build.history import SUCCESS
from scorehouse.build.publishing import check_views
from scorehouse.build.request import SPARK, BuildRequest, Rules
from scorehouse.errors import BuildError
from scorehouse.policy.model import fingerprint
from scorehouse.store.clock import utc_now
from scorehouse.store.connection import Connection, attach, connect, scalar
from scorehouse.store.home import Home
from scorehouse.store.receipt import hash_of_file, read_receipt, write_receipt

_STATE_OF_RAW = """
select concat_ws(' ', (select revision from raw.meta), count(*), sum(hash(problems)))
from raw.problems
"""
_LAST_BUILD = "select token, status from raw.builds order by build_id desc limit 1"


def inputs_hash(
    connection: Connection,
    request: BuildRequest,
    rules: Rules,
    recipe: str,
    digests: dict[str, str],
) -> str:
    """Hash all that a build depends on. The time counts only through the records' `digests`."""
    # What Spark publishes may name files in the home.
    engine = [request.engine, request.home if request.engine == SPARK else None]
    settings = rules.settings.as_json()
    raw = scalar(connection, _STATE_OF_RAW)
    return fingerprint([recipe, engine, request.own_files, settings, digests, raw])


def confirm_published(connection: Connection, request: BuildRequest) -> int | None:
    """If the published build is intact and nothing has changed, note that and return its id."""
    home = Home(Path(request.home))
    receipt = read_receipt(home)
    if request.full or request.own_files is None or receipt is None:
        return None
    with suppress(OSError, duckdb.Error, BuildError):  # a build mends it, or says what is wrong
        # After a failure, the marts have that to tell.
        if connection.execute(_LAST_BUILD).fetchall() != [(receipt.token, SUCCESS)]:
            return None
        rules = Rules.read(request, connection)
        recipe = changes.recipe_of(rules, Path(request.project))
        digests = changes.record_digests(connection, rules)
        if receipt.inputs != inputs_hash(connection, request, rules, recipe, digests):
            return None
        has_log = any(home.root.glob(f"{home.published.name}.wal*"))
        if has_log or receipt.published != hash_of_file(home.published):
            return None
        if request.engine == SPARK:
            with connect() as client:
                attach(client, home.published, "scorehouse", read_only=True)
                check_views(client)
        write_receipt(home, msgspec.structs.replace(receipt, confirmed_at=utc_now()))
        return receipt.build_id
    return None
