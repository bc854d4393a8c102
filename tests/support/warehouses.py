"""Helpers for tests that use a real warehouse. A build takes seconds, so tests share them."""

import json
import os
import subprocess
import sys
from operator import itemgetter
from pathlib import Path

import duckdb

PROJECT = Path(__file__).resolve().parents[2]


def write_lines(path, records):
    """Write JSON Lines; a string is written as it is."""
    path.parent.mkdir(parents=True, exist_ok=True)
    lines = (each if isinstance(each, str) else json.dumps(each) for each in records)
    path.write_text("".join(line + "\n" for line in lines), encoding="utf-8")
    return path


def command(home, *arguments, expect=0, input=None, env=None, cwd=None):
    """Run `scorehouse` as a user would, and check its exit status."""
    done = subprocess.run(
        [sys.executable, "-m", "scorehouse", *map(str, arguments)],
        env={**os.environ, "SCOREHOUSE_HOME": str(home), **(env or {})},
        input=input or "",
        cwd=cwd,
        capture_output=True,
        text=True,
    )
    assert "Traceback" not in done.stderr, done.stderr
    assert done.returncode == expect, done.stdout + done.stderr
    return done


def published(home, query, parameters=()):
    """Query the marts as a plain DuckDB client does, and return the rows as dictionaries."""
    with duckdb.connect(str(Path(home) / "scorehouse.duckdb"), read_only=True) as connection:
        result = connection.execute(query, parameters)
        names = [column[0] for column in result.description]
        return [dict(zip(names, row, strict=True)) for row in result.fetchall()]


def keyed(home, mart, key="model", **where):
    """Return a mart's rows that match, by a key of one or more columns that must be unique."""
    conditions = " and ".join(f"{column} = ?" for column in where) or "true"
    rows = published(home, f"from marts.{mart} where {conditions}", list(where.values()))
    found = {itemgetter(*key.split())(row): row for row in rows}
    assert len(found) == len(rows) > 0
    return found


# These hold each build's id or time, and so differ between builds of the same data.
BUILD_TABLES = ("marts.leaderboard_history", "audit.builds")


def contents(home, leaving_out=BUILD_TABLES):
    """Return every mart and audit table as sorted rows, to compare whole warehouses exactly."""
    with duckdb.connect(str(Path(home) / "scorehouse.duckdb"), read_only=True) as connection:
        names = connection.execute(
            "select table_schema || '.' || table_name from information_schema.tables "
            "where table_schema in ('marts', 'audit')"
        ).fetchall()
        return {
            name: connection.execute(f"from {name} order by all").fetchall()
            for (name,) in names
            if name not in leaving_out
        }
