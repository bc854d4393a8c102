"""Whatever its history, a file that is not called wasteful is under twice the size of a new one."""

import duckdb
import pytest

from scorehouse.store.compaction import SMALL_BLOCKS, is_wasteful, rewrite
from scorehouse.store.connection import attach, connect, scalar


def rows(first, end, note="''"):
    return f"select range as id, hash(range) as n, {note} as note from range({first}, {end})"


def long_text(parts):
    return f"list_transform(range({parts}), lambda part: md5(part || ' ' || range))::varchar"


LARGE = f"create table db.t as {rows(0, 300_000)}"
WASTEFUL = {
    "most rows deleted": [LARGE, "delete from db.t where id % 10 > 1"],
    "a table dropped": [LARGE, f"create table db.u as {rows(0, 50_000)}", "drop table db.t"],
    "many small inserts": [
        f"create table db.t as {rows(0, 20)}",
        *(f"insert into db.t {rows(n, n + 20)}" for n in range(20, 400, 20)),
    ],
    **{
        f"a few texts of {parts} parts deleted": [
            "create table db.t as "
            + rows(0, 40_000, f"if(range % {parts} = 0, {long_text(parts)}, '')"),
            "delete from db.t where note != ''",
        ]
        for parts in (80, 400)
    },
}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "db.duckdb"


@pytest.fixture
def connection(path):
    with connect() as connection:
        connection.execute("set max_vacuum_tasks = 0")  # as in a build
        attach(connection, path, "db", options=SMALL_BLOCKS)
        yield connection


def run(connection, statements):
    for statement in statements:
        connection.execute(f"{statement}; checkpoint db")


@pytest.mark.parametrize("history", WASTEFUL)
def test_waste_is_seen_and_a_rewrite_removes_it(connection, path, history):
    run(connection, WASTEFUL[history])
    before = path.stat().st_size
    assert is_wasteful(connection, "db")
    rewrite(connection, "db", path)
    assert path.stat().st_size < before / 1.6
    assert not is_wasteful(connection, "db")


def test_a_large_file_with_a_few_changes_is_left_alone(connection):
    changes = ["delete from db.t where id % 9973 = 0", f"insert into db.t {rows(-20, 0)}"]
    run(connection, [LARGE, *changes])
    assert not is_wasteful(connection, "db")


def test_a_rewrite_keeps_rows_comments_views_indexes_and_constraints(connection, path):
    connection.execute("""
        use db;
        create schema own;
        create sequence own.numbers;
        create table own.teams (id integer primary key check (id > 0), tags varchar[] not null);
        create table own."a b" (team integer references own.teams (id), pair struct(x integer));
        create index by_team on own."a b" (team);
        insert into own.teams values (nextval('own.numbers'), ['x']), (nextval('own.numbers'), []);
        insert into own."a b" values (2, {x: 1});
        create view own.counted as select count(*) as n from own.teams;
        comment on table own.teams is 'table';
        comment on column own.counted.n is 'column';
        use memory;
        checkpoint db;
    """)
    assert not is_wasteful(connection, "db")
    rewrite(connection, "db", path)

    assert [each.name for each in path.parent.iterdir()] == ["db.duckdb"]
    assert scalar(connection, "from db.own.counted") == 2
    assert scalar(connection, "select nextval('db.own.numbers')") == 3
    assert scalar(connection, "select index_name from duckdb_indexes()") == "by_team"
    assert scalar(connection, "select max(comment) from duckdb_tables()") == "table"
    assert scalar(connection, "select max(comment) from duckdb_columns()") == "column"
    tags = scalar(connection, "select tags from duckdb_databases() where database_name = 'db'")
    assert tags["storage_version"].startswith("v1.5")
    for refused in ("teams values (1, [])", "teams values (0, [])", '"a b" values (9, null)'):
        with pytest.raises(duckdb.ConstraintException):
            connection.execute(f"insert into db.own.{refused}")
