"""A damaged file is named with its remedy, or made again if it is disposable."""

import os
import shutil
import subprocess
import sys
from contextlib import suppress

import duckdb
import pytest

from scorehouse import Warehouse, cli
from scorehouse.errors import BuildError
from scorehouse.store.connection import attach, connect, may_use, read_everything
from scorehouse.store.damage import bad_blocks, looks_damaged
from support.made_up import council, judgement
from support.warehouses import command, contents, write_lines

HEADERS = 3 * 4096
DAMAGE = {
    "empty": lambda data: b"",
    "truncated": lambda data: data[: len(data) // 3],
    "garbage header": lambda data: b"\xff" * 100 + data[100:],
    "garbage version": lambda data: data[:12] + b"\xfe" * 100 + data[112:],
    "zeroed": lambda data: data[:HEADERS] + bytes(len(data) - HEADERS),
}


def load_share(warehouse):
    records = [council(f"d{number}") for number in range(3)] + [judgement("d3")]
    warehouse.load(write_lines(warehouse.home / "log.jsonl", records))


@pytest.fixture
def built(small_home):
    return small_home


@pytest.fixture
def home(built, tmp_path):
    return shutil.copytree(built, tmp_path / "home")


def spoil(path, table):
    """Change a byte in each block of one table, so that the file still opens."""
    with duckdb.connect(str(path), read_only=True) as connection:
        [(size,)] = connection.execute(
            "select max(block_size) from pragma_database_size()"
        ).fetchall()
        blocks = connection.execute(
            "select distinct block_id from pragma_storage_info(?) where block_id >= 0", [table]
        ).fetchall()
    data = bytearray(path.read_bytes())
    for (block,) in blocks:
        data[HEADERS + block * size + 100] ^= 1
    path.write_bytes(data)


def test_a_sound_file_does_not_look_damaged(built, tmp_path):
    Warehouse(tmp_path).load([council("d1")])  # after several loads, raw has unused blocks
    files = [tmp_path / "raw.duckdb", built / "scorehouse.duckdb", *built.glob("build/*.duckdb")]
    assert [path for path in files if looks_damaged(path)] == []


@pytest.mark.parametrize("key", ["", "primary key"])
def test_a_bad_block_is_passed_over_only_if_nothing_lies_in_it(tmp_path, key):
    path, size = tmp_path / "db.duckdb", 16384
    with connect() as connection:
        attach(connection, path, "db", options=f", block_size {size}")
        connection.execute(f"""
            create table db.dropped as select hash(range) from range(9000); checkpoint db;
            create table db.kept (id bigint {key}, note text);
            insert into db.kept select range, list_transform(
                range(if(range < 3, 900, 1)), lambda part: md5(part || ' ' || range)
            )::text from range(900);
            checkpoint db; drop table db.dropped; checkpoint db;
        """)
    sound, passed_over, harmless = path.read_bytes(), [], []
    for block, start in enumerate(range(HEADERS, len(sound), size)):
        path.write_bytes(sound[:start] + bytes(size) + sound[start + size :])
        assert block in bad_blocks(path)
        with suppress(duckdb.Error, BuildError), connect() as connection:
            attach(connection, path, "db", read_only=True)
            if not may_use(connection, "db", [block]):
                passed_over.append(block)
                read_everything(connection, "db")
                harmless.append(block)
    assert passed_over == harmless
    assert bool(passed_over) == (not key)


@pytest.mark.parametrize("kind", DAMAGE)
@pytest.mark.parametrize(
    ("name", "remedy"), [("raw.duckdb", "backup"), ("scorehouse.duckdb", "scorehouse refresh")]
)
def test_a_file_that_cannot_be_opened_is_named(home, name, remedy, kind):
    (home / name).write_bytes(DAMAGE[kind]((home / name).read_bytes()))
    warehouse = Warehouse(home)
    writing = [warehouse.refresh, warehouse.load, lambda: warehouse.forget("log.jsonl")]
    reading = [warehouse.status, warehouse.problems, lambda: warehouse.sql("from x")]
    for call in [
        *(writing if name == "raw.duckdb" else reading),
        lambda: warehouse.erase({"a": 1}),
    ]:
        with pytest.raises(BuildError, match=f"{home / name} .*{remedy}"):
            call()


def test_damage_that_shows_at_a_later_read_of_the_marts_is_named(home, tmp_path):
    spoil(home / "scorehouse.duckdb", "intermediate.int_results")
    warehouse = Warehouse(home)
    for call in (
        lambda: warehouse.sql("from council_results", raw=True),
        lambda: warehouse.explain("d1"),
        lambda: warehouse.export(tmp_path / "exported"),
    ):
        with pytest.raises(
            BuildError, match=r"scorehouse\.duckdb is damaged; `scorehouse refresh`"
        ):
            call()


def test_damage_inside_raw_is_named_and_nothing_is_published(home):
    before = (home / "scorehouse.duckdb").read_bytes()
    spoil(home / "raw.duckdb", "responses")
    for arguments in (["sql", "--raw", "from raw.responses"], ["refresh"]):
        said = command(home, *arguments, expect=6).stderr
        assert f"{home / 'raw.duckdb'} is damaged; restore it from a backup" in said
    assert (home / "scorehouse.duckdb").read_bytes() == before


def test_one_refresh_makes_every_damaged_disposable_file_again(built, home):
    # With nothing new, no model would read this table.
    spoil(home / "build" / "scorehouse-build.duckdb", "marts.judge_scores")
    for name in ("scorehouse.duckdb", "scorehouse.duckdb.wal", "build/work-build.duckdb.wal"):
        (home / name).write_bytes(b"\xff" * 5000)
    parse = home / "build" / "target" / "partial_parse.msgpack"
    parse.write_bytes(parse.read_bytes().replace(b"select", b"se1ect"))
    leftover = home / "build" / "whatif-killed" / "raw.duckdb"
    leftover.parent.mkdir()
    leftover.touch()

    command(home, "refresh")
    assert contents(home) == contents(built)
    assert not leftover.parent.exists()


def test_an_unexpected_failure_does_not_pass_for_a_failed_gate(monkeypatch, capsys):
    monkeypatch.setattr(cli, "application", lambda only: 1 / 0)
    with pytest.raises(SystemExit) as ending:
        cli.main()
    assert ending.value.code == 6
    assert "unexpected ZeroDivisionError" in capsys.readouterr().err


@pytest.mark.parametrize("output_format", ["table", "csv"])
def test_a_closed_pipe_does_not_pass_for_a_failed_gate(built, output_format):
    reader, writer = os.pipe()
    os.close(reader)
    query = ["sql", "from range(5000)", "--home", built, "--format", output_format]
    done = subprocess.run([sys.executable, "-m", "scorehouse", *query], stdout=writer)
    os.close(writer)
    assert done.returncode == 141
