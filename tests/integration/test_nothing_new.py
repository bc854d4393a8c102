"""A refresh starts dbt when, and only when, something that a build depends on has changed."""

import json
import os
import shutil
from datetime import timedelta

import duckdb
import pytest

from scorehouse import Warehouse
from scorehouse.build import request
from scorehouse.build.dbt_process import DbtProcess
from scorehouse.build.own_package import own_files_hash
from scorehouse.errors import InputError, PolicyError
from scorehouse.installation import project_directory
from scorehouse.query import status
from scorehouse.store.clock import utc_now
from scorehouse.store.home import Home
from support.made_up import council
from support.warehouses import command, published, write_lines

RECORDS = [
    council("q1") | {"timestamp": (utc_now() - timedelta(days=6)).isoformat()},
    council("q2") | {"timestamp": "2020-01-01T00:00:00"},
]


class DbtStartedError(Exception):
    pass


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    home = tmp_path_factory.mktemp("nothing-new") / "home"
    write_lines(home / "inbox" / "log.jsonl", [*RECORDS, "{broken"])
    write_lines(home / "models" / "mine.sql", ["select 1 as one"])
    command(home, "refresh")
    return home


@pytest.fixture
def warehouse(built, tmp_path, monkeypatch):
    """A copy at another path, in which dbt cannot start."""

    def start(self):
        raise DbtStartedError

    monkeypatch.setattr(DbtProcess, "start", start)
    return Warehouse(shutil.copytree(built, tmp_path / "home", symlinks=True))


def let_time_pass(monkeypatch, module, **span):
    later = utc_now() + timedelta(**span)
    monkeypatch.setattr(module, "utc_now", lambda: later)


def test_the_command_says_so_and_the_marts_count_as_fresh(built):
    def facts():
        return json.loads(command(built, "status", "--format", "json").stdout)[0]

    before, began = (built / "scorehouse.duckdb").stat(), utc_now()
    assert "Nothing has changed since build 1" in command(built, "refresh").stdout
    after = facts()
    assert after["age_seconds"] < (utc_now() - began).total_seconds()
    assert after["built_at"] < after["refreshed_at"]
    assert (after["build_id"], after["has_unpublished_changes"]) == (1, False)
    assert (built / "scorehouse.duckdb").stat().st_ino == before.st_ino
    assert published(built, "select build_id from audit.builds") == [{"build_id": 1}]


def test_the_marts_age_again_when_refreshes_stop(warehouse, monkeypatch):
    warehouse.refresh()
    let_time_pass(monkeypatch, status, hours=2)
    assert warehouse.status()["age_seconds"][0] == pytest.approx(7200, abs=60)


SAME = {
    "a touched file": lambda home: os.utime(home / "inbox/log.jsonl"),
    "a copy of the records": lambda home: write_lines(home / "inbox/copy.jsonl", RECORDS),
    "a file that is no telemetry": lambda home: (home / "inbox/notes.md").write_text("# Notes"),
    "a removed file": lambda home: (home / "inbox/log.jsonl").unlink(),
    "a default, spelled out": lambda home: write_lines(
        home / "scorehouse.toml", ["safety_gate = false"]
    ),
}


@pytest.mark.parametrize("change", SAME)
def test_what_changes_no_mart_builds_nothing(warehouse, change):
    SAME[change](warehouse.home)
    for _ in range(2):
        warehouse.refresh()
        assert warehouse.status()["build_id"][0] == 1


def test_a_file_that_is_named_again_builds_nothing(warehouse):
    assert warehouse.refresh(warehouse.home / "inbox/log.jsonl")["records_skipped"][0] == 2


def edit_the_marts(home):
    with duckdb.connect(str(home / "scorehouse.duckdb")) as connection:
        connection.execute("delete from marts.leaderboards")


def fail_once(home):
    with pytest.raises(PolicyError):
        Warehouse(home).refresh(settings={"hybrid_alpha": "much"})


NEW = {
    "a record": lambda home: write_lines(home / "inbox/more.jsonl", [council("q3")]),
    "a correction": lambda home: write_lines(home / "inbox/fix.jsonl", [council("q2")]),
    "a record that was loaded earlier": lambda home: Warehouse(home).load([council("q3")]),
    "a rejected line": lambda home: write_lines(home / "inbox/bad.jsonl", [RECORDS[0], "{"]),
    "a mended line": lambda home: write_lines(home / "inbox/log.jsonl", [*RECORDS, RECORDS[0]]),
    "a forgotten file": lambda home: Warehouse(home).forget(home / "inbox/log.jsonl"),
    "policy": lambda home: write_lines(home / "policy/model_aliases.csv", ["alias,model", "a,b"]),
    "a setting": lambda home: write_lines(home / "scorehouse.toml", ["safety_gate = true"]),
    "as_of": lambda home: write_lines(home / "scorehouse.toml", [f'as_of = "{utc_now()}"']),
    "an edited model": lambda home: write_lines(home / "models/mine.sql", ["select 2 as one"]),
    "a renamed model": lambda home: (home / "models/mine.sql").rename(home / "models/my.sql"),
    "a deleted model": lambda home: (home / "models/mine.sql").unlink(),
    "a seed": lambda home: write_lines(home / "seeds/prices.csv", ["model,price"]),
    "a test": lambda home: write_lines(home / "tests/none.sql", ["select 1"]),
    "a macro": lambda home: write_lines(home / "macros/none.sql", ["{# #}"]),
    "edited marts": edit_the_marts,
    "deleted marts": lambda home: (home / "scorehouse.duckdb").unlink(),
    "a log beside the marts": lambda home: (home / "scorehouse.duckdb.wal").write_bytes(b"x"),
    "a deleted build folder": lambda home: shutil.rmtree(home / "build"),
    "a damaged receipt": lambda home: (home / "build/receipt.json").write_bytes(b'{"\xff'),
    "a failure": fail_once,
}


@pytest.mark.parametrize("change", NEW)
def test_any_other_change_starts_dbt(warehouse, change):
    NEW[change](warehouse.home)
    with pytest.raises(DbtStartedError):
        warehouse.refresh()


def test_so_do_full_and_other_code(warehouse, tmp_path, monkeypatch):
    with pytest.raises(DbtStartedError):
        warehouse.refresh(full=True)
    project = tmp_path / "project"
    for name in ("models", "macros", "seeds"):
        shutil.copytree(project_directory() / name, project / name)
    shutil.copy(project_directory() / "dbt_project.yml", project)
    monkeypatch.setattr(request, "project_directory", lambda: project)
    assert warehouse.refresh().is_empty()
    write_lines(project / "macros/more.sql", ["{# #}"])
    with pytest.raises(DbtStartedError):
        warehouse.refresh()


def test_time_counts_once_a_record_leaves_a_window(warehouse, monkeypatch):
    let_time_pass(monkeypatch, request, hours=20)
    assert warehouse.refresh().is_empty()
    let_time_pass(monkeypatch, request, hours=25)
    with pytest.raises(DbtStartedError):
        warehouse.refresh()


def test_strict_still_fails_on_a_named_file_that_has_a_bad_line(warehouse):
    with pytest.raises(InputError, match="--strict"):
        warehouse.refresh(warehouse.home / "inbox/log.jsonl", strict=True)


@pytest.mark.parametrize(
    ("name", "text", "is_known"),
    [
        ("a.sql", "select read_count, known from {{ ref('b') }} where today", True),
        ("a.yml", "description: Read from 'prices.csv', now (and then).", True),
        ("a.sql", "from READ_CSV ('prices')", False),
        ("a.sql", "from '/data/prices.parquet'", False),
        ("a.sql", "select current_date", False),
        ("a.sql", "select '{{ env_var(\"TEAM\") }}'", False),
        ("a.yml", "meta: {external_location: prices}", False),
        ("a.py", "def model(dbt, session): ...", False),
    ],
)
def test_own_models_that_read_the_outside_world_are_never_taken_as_unchanged(
    tmp_path, name, text, is_known
):
    write_lines(tmp_path / "models" / name, [text])
    assert (own_files_hash(Home(tmp_path), project_directory()) is not None) == is_known
