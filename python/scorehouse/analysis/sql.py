"""Runs a user's query on the marts, read-only, with the scoring UDFs at hand."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

import duckdb

from scorehouse.errors import UsageError
from scorehouse.home import Home
from scorehouse.store.marts import Marts, open_marts
from scorehouse.store.raw import attach_raw_to_read

_READING = (duckdb.StatementType.SELECT, duckdb.StatementType.EXPLAIN)


@contextmanager
def querying(home: Home, query: str, with_raw: bool) -> Iterator[Marts]:
    """Yield the marts, ready for the query. Its mistakes are raised as UsageError."""
    with open_marts(home) as marts:
        connection = marts.connection
        try:
            statements = connection.extract_statements(query)
            if not statements or any(each.type not in _READING for each in statements):
                raise UsageError("`sql` is read-only: it runs select, describe and explain")
            if with_raw:
                attach_raw_to_read(connection, home)
            connection.execute("set timezone = 'UTC'")
            connection.execute("set search_path = 'scorehouse.marts,scorehouse.audit'")
            if "(" in query:  # without a call, the UDFs need not be imported
                _register_udfs(marts)
            yield marts
        except duckdb.Error as error:
            raise UsageError(str(error).partition("\n\nAt:\n")[0]) from None


def _register_udfs(marts: Marts) -> None:
    from scorehouse.policy import Policy
    from scorehouse.settings import load_settings
    from scorehouse.udfs.registry import register
    from scorehouse.udfs.scoring import scoring_udfs

    build = marts.build()
    settings = load_settings(build["settings"], environment={})
    register(marts.connection, scoring_udfs(Policy.from_json(build["policy"]), settings))
