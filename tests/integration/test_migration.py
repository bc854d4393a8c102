"""A raw file of format version 1 is migrated whole or not at all, and goes on counting right."""

import json
import shutil
import signal
import subprocess
import sys

import duckdb
import pytest

from releases.stored import Release
from scorehouse import Warehouse
from scorehouse.build.request import BuildRequest, Rules
from scorehouse.ingest.landing.files import Digests
from scorehouse.records.keys import tombstone
from scorehouse.store.home import Home
from scorehouse.store.lock import exclusive
from scorehouse.store.raw import open_raw
from support.landed import counts, current, land_inbox, raw, told_by_loading
from support.made_up import case, council, judgement
from support.warehouses import write_lines

FIRST = Release("0.1.0")
# It dies once every step has run, just before the commit.
KILLED_LOAD = """
import os, signal, sys
from scorehouse import Warehouse

def strike(event, arguments):
    if event == "open" and str(arguments[0]).endswith("raw_views.sql"):
        os.kill(os.getpid(), signal.SIGKILL)

sys.addaudithook(strike)
Warehouse(sys.argv[1]).load(sys.argv[2])
"""
LAYOUT = """
select table_name, column_name, data_type, is_nullable from information_schema.columns
order by table_name, ordinal_position
"""


@pytest.fixture
def warehouse(tmp_path):
    FIRST.unpack("sources", tmp_path)
    return Warehouse(FIRST.unpack("warehouse", tmp_path))


def everything(warehouse):
    with duckdb.connect(str(warehouse.home / "raw.duckdb"), read_only=True) as connection:
        tables = [name for (name,) in connection.execute("show tables").fetchall()]
        return {name: connection.execute(f"from {name} order by all").fetchall() for name in tables}


def test_a_killed_migration_changes_nothing_and_a_finished_one_gives_todays_tables(
    warehouse, tmp_path
):
    path, before = write_lines(tmp_path / "new.jsonl", [council("new")]), everything(warehouse)
    killed = subprocess.run([sys.executable, "-c", KILLED_LOAD, warehouse.home, path])
    assert killed.returncode == -signal.SIGKILL
    assert everything(warehouse) == before

    fresh = Warehouse(tmp_path / "fresh")
    for each in (warehouse, fresh):
        each.load(path)
    assert raw(warehouse, LAYOUT) == raw(fresh, LAYOUT)
    width = len(before["records"][0])
    assert [row[:width] for row in everything(warehouse)["records"][:-1]] == before["records"]
    replacing = "select parse_filename(source_file), records_replaced from loads"
    assert raw(warehouse, f"{replacing} where records_replaced > 0") == [("corrections.jsonl", 1)]


def test_its_votes_are_known_again_when_their_files_change(warehouse, tmp_path):
    before = current(warehouse)
    votes, arena = warehouse.home / "inbox" / "votes.csv", tmp_path / "logs" / "arena.csv"
    header, *rows = votes.read_text().splitlines()

    write_lines(votes, [header, *sorted(rows)])
    assert counts(land_inbox(warehouse)) == [(30, 0, 30, 0)]
    moved = shutil.move(arena, tmp_path / "moved.csv")
    write_lines(moved, [*moved.read_text().splitlines(), "m1,m2,tie,v0"])
    assert counts(warehouse.load(moved)) == [(26, 1, 24, 1)]
    assert current(warehouse).keys() - before.keys() == {f"{moved}#26"}


def test_it_withholds_text_unless_its_owner_says_otherwise(warehouse):
    def publishes(home, **settings):
        with exclusive(home), open_raw(home) as connection:
            return Rules.read(BuildRequest.of(home, settings), connection).settings.publish_text

    migrated = Home(warehouse.home)
    assert not publishes(migrated)
    assert publishes(migrated, publish_text=True)
    migrated.settings.write_text("publish_text = true")
    assert publishes(migrated)
    assert publishes(Home(warehouse.home.with_name("new")))


def store_as_first_release(warehouse, path, records, format_name="native"):
    """Add a load to a raw file of version 1, in which the last case with a key replaces others."""
    with duckdb.connect(str(warehouse.home / "raw.duckdb")) as stored:
        [(load_id, first)] = stored.sql("select next_load_id, next_record_no from meta").fetchall()
        count = len(records)
        load = [load_id, str(path), format_name, count, count]
        stored.execute("insert into loads values (?, ?, ?, '2026-01-01', ?, ?, 0, 0, 0)", load)
        for index, record in enumerate(records):
            number, case_id = first + index, record["case_id"]
            stored.execute(
                "insert into records values (?, ?, ?, 'case', ?, null, ?, ?)",
                [number, load_id, index + 1, f"r1|m1|s|{case_id}|1", number, json.dumps(record)],
            )
            stored.execute(
                "insert into cases values (?, 'r1', 'm1', 's', ?, 1, 'pass', null, null, null)",
                [number, case_id],
            )
            if any(later["case_id"] == case_id for later in records[index + 1 :]):
                stored.execute("insert into retired values (?, 'replaced')", [number])
        stored.execute(
            "update meta set next_load_id = ?, next_record_no = ?", [load_id + 1, first + count]
        )
        stored.execute("insert into tombstones values (?)", [tombstone("case", "r1|m1|s|gone|1")])


def of_the_run(warehouse):
    keys = (
        key.removeprefix("r1|m1|s|") for key in current(warehouse) if key.startswith("r1|m1|s|")
    )
    return set(keys)


def test_stored_cases_are_read_as_they_would_be_today(warehouse, tmp_path):
    records = [
        case("a", variant="v1", tags={"n": 1}, cluster=7, output="x" * 5000, input_tokens=3),
        case("a", variant={"prompt": "v2", "api_key": "hunter2"}),
        case("a", grader="human"),
        case("b", None, credit=0.55),
        case("c", None, metric="tone", error="timeout"),
    ]
    path = write_lines(tmp_path / "cases.jsonl", [*records, case("gone", variant="v1")])
    store_as_first_release(warehouse, path, records)
    keys = {
        'a|1|variant="v1"',
        'a|1|variant={"prompt":"v2"}',
        "a|1|grader=human",
        "b|1",
        "c|1|tone",
    }

    warehouse.load(write_lines(tmp_path / "new.jsonl", [judgement("new")]))
    assert of_the_run(warehouse) == keys
    assert raw(
        warehouse,
        "select variant, accuracy::double, is_human, cluster, tags from cases "
        "inner join records using (record_no) where suite_id = 's' order by record_no",
    ) == [
        ('"v1"', None, False, "7", '{"n":"1"}'),
        ('{"prompt":"v2"}', None, False, None, None),
        (None, None, True, None, None),
        (None, 0.55, False, None, None),
    ]
    assert raw(
        warehouse,
        "select output, reason, input_tokens from texts inner join records using (record_no) "
        "where record_key ^@ 'r1|m1|s|' order by record_no",
    ) == [("x" * 4000, None, 3), (None, "error: timeout", None)]
    assert "hunter2" not in str(everything(warehouse))
    copy = shutil.copy(path, tmp_path / "copy.jsonl")
    assert counts(warehouse.load(path, copy)) == [(6, 0, 6, 0)] * 2
    assert of_the_run(warehouse) == keys


@pytest.mark.parametrize(
    ("format_name", "header", "key"),
    [("case-table", "Variant", 'a|1|variant={"p":1}'), ("mapped", "variant", "a|1")],
)
def test_a_tables_variant_gets_the_key_that_its_importer_gives(
    warehouse, tmp_path, format_name, header, key
):
    record = case("a") | {header: '{"p": 1}'}
    store_as_first_release(warehouse, tmp_path / "table.csv", [record], format_name)
    warehouse.load(write_lines(tmp_path / "new.jsonl", [judgement("new")]))
    assert of_the_run(warehouse) == {key}


def test_a_tools_log_replaces_what_was_read_from_it_until_it_is_forgotten(warehouse, tmp_path):
    kinds = (
        "select kind, count(*) from records anti join retired using (record_no) "
        "where log_of ^@ 'inspect|inspect-1|' group by kind"
    )
    log = tmp_path / "logs" / "inspect.json"  # it was first loaded from another path
    assert "replaces the 10 records that an earlier release read" in told_by_loading(warehouse, log)
    assert raw(warehouse, kinds) == [("score", 10)]
    warehouse.forget(log)
    assert raw(warehouse, kinds) == [("case", 10)]


def test_erasing_from_a_log_leaves_no_earlier_reading_of_it(warehouse, tmp_path):
    warehouse.load(tmp_path / "logs" / "inspect.json")
    (warehouse.home / "scorehouse.duckdb").unlink()  # so that nothing is built
    warehouse.erase({"kind": "score", "case_id": "0"})
    left = "select kind, count(*) from records where log_of ^@ 'inspect|inspect-1|' group by kind"
    assert raw(warehouse, left) == [("score", 8)]


def test_what_was_erased_under_a_former_key_stays_out(warehouse, tmp_path):
    log = tmp_path / "logs" / "inspect.json"
    with duckdb.connect(str(warehouse.home / "raw.duckdb")) as stored:
        erased = tombstone("case", "inspect-1|m1|sums|0|2")
        stored.execute("insert into tombstones values (?)", [erased])
    assert counts(warehouse.load(log)) == [(10, 9, 1, 0)]


def test_a_log_in_the_inbox_is_read_again_once_and_undoes_no_correction(warehouse, tmp_path):
    log = {"of": "promptfoo|r1", "finished": True}
    path = warehouse.home / "inbox" / "log.jsonl"
    write_lines(path, [case("a", log=log), case("b", log=log)])
    store_as_first_release(warehouse, path, [case("a"), case("old")], "promptfoo")
    correction = case("a", "fail")
    store_as_first_release(warehouse, tmp_path / "mine.jsonl", [correction])
    with duckdb.connect(str(warehouse.home / "raw.duckdb")) as stored:
        stored.execute("insert into retired select max(record_no) - 2, 'superseded' from records")
        digest = Digests(path).whole()
        state = {"watched": [str(path)], "signature": None, "digest": digest, "options": ""}
        stored.execute("insert into files values (?, ?)", [str(path), json.dumps(state)])

    assert str(path) in land_inbox(warehouse)["source_file"]
    assert land_inbox(warehouse).height == 0
    assert of_the_run(warehouse) == {"a|1", "b|1"}
    assert current(warehouse)["r1|m1|s|a|1"] == (correction, "mine.jsonl")
