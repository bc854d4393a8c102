"""The Spark engine. One build needs pyspark and Java; the tests of its files need neither.

That build runs on local[2], or on the master in SCOREHOUSE_TEST_SPARK_MASTER.
"""

import math
import os
import shutil
import sys
from contextlib import closing, contextmanager
from types import SimpleNamespace

import pyarrow.parquet as pq
import pytest

from scorehouse import Warehouse
from scorehouse.build import history
from scorehouse.build.request import BuildRequest, Rules
from scorehouse.build.session import BuildSession
from scorehouse.build.spark import requirements
from scorehouse.build.spark.collect import collect_models
from scorehouse.build.spark.location import claim_folder
from scorehouse.build.spark.raw_export import export_raw, write_parquet
from scorehouse.errors import PolicyError, UsageError
from scorehouse.policy.settings import load_settings
from scorehouse.store.connection import connect
from scorehouse.store.home import Home
from scorehouse.store.raw import open_raw
from support.awkward import AS_OF, awkward_records, write_awkward_policy, write_records
from support.awkward_scores import awkward_scores
from support.bare_dbt import write_files
from support.warehouses import command, published, write_lines

MASTER = os.environ.get("SCOREHOUSE_TEST_SPARK_MASTER", "local[2]")
SETTINGS = {"as_of": AS_OF, "safety_gate": True}
# Spark would reject `//`.
OWN_FILES = {
    "seeds/divisors.csv": "divisor\n2\n",
    "models/halves.sql": "select count(*) // max(divisor) as half "
    "from {{ ref('judge_scores') }}, {{ ref('divisors') }}",
    "tests/half_is_known.sql": "select * from {{ ref('halves') }} where half is null",
}
# What is bound to differ between two builds.
UNCOMPARED = {"audit.builds": ("built_at", "engine", "settings")}
# These are rounded to six places, so the last may fall either way.
ROUNDED = {("marts.council_ratings", name) for name in ("std_error", "ci_low", "ci_high")}
COLUMNS = """
select schema_name || '.' || table_name as relation, column_name, data_type, comment
from duckdb_columns()
where schema_name in ('marts', 'audit', 'policy')
order by relation, column_index
"""
COMMENTS = """
select schema_name, table_name, comment from duckdb_tables() where schema_name in ('marts', 'audit')
union all
select schema_name, view_name, comment from duckdb_views() where schema_name in ('marts', 'audit')
order by all
"""


@pytest.fixture(scope="module")
def builds(tmp_path_factory):
    """Build one raw file on each engine."""
    try:
        requirements.require_spark()
    except UsageError as missing:
        pytest.skip(str(missing))
    folder = tmp_path_factory.mktemp("spark")
    on_duckdb, on_spark = folder / "duckdb", folder / "it's 100% a=b"
    location, cwd = folder / "shared #1 it's 50%", folder / "cwd"
    write_awkward_policy(on_duckdb / "policy")
    write_files(on_duckdb, OWN_FILES)
    records = write_records(folder / "records.jsonl", awkward_records(7, 1200))
    corrections = write_lines(folder / "later.jsonl", [*awkward_records(8, 40), "{broken"])
    scores = write_lines(folder / "scores.jsonl", awkward_scores(7, 800))
    write_files(on_duckdb, {"policy/metrics.csv": "metric,scale_min,scale_max\nf1,0.1,1\n"})
    Warehouse(on_duckdb).load(records, corrections, scores)
    shutil.copytree(on_duckdb, on_spark)
    Warehouse(on_duckdb).refresh(settings=SETTINGS)
    settings = SETTINGS | {
        "spark_master": MASTER,
        "spark_location": location,
        "spark_record_marts": "parquet",
    }
    cwd.mkdir()
    options = [f"--set={name}={value}" for name, value in settings.items()]
    refresh = ["refresh", "--engine", "spark", *options]
    command(on_spark, *refresh, cwd=cwd, env={"TZ": "Asia/Tokyo"})
    again = command(on_spark, *refresh, cwd=cwd).stdout
    return SimpleNamespace(
        duckdb=on_duckdb, spark=on_spark, location=location, cwd=cwd, again=again
    )


def differences(expected_home, found_home):
    """Yield each way in which two published files' rows differ."""
    columns = published(expected_home, COLUMNS)
    for relation in sorted({column["relation"] for column in columns}):
        own = [
            (column["data_type"] == "DOUBLE", f'"{column["column_name"]}"')
            for column in columns
            if column["relation"] == relation
            and column["column_name"] not in UNCOMPARED.get(relation, ())
        ]
        # Keys are never doubles, so both sides sort alike.
        query = f"select {', '.join(name for _, name in sorted(own))} from {relation} order by all"
        expected, found = published(expected_home, query), published(found_home, query)
        if len(expected) != len(found):
            yield f"{relation}: {len(found)} rows, not {len(expected)}"
            continue
        for row, other in zip(expected, found, strict=True):
            for name, value in row.items():
                slack = 1.001e-6 if (relation, name) in ROUNDED else 1e-9
                are_floats = isinstance(value, float) and isinstance(other[name], float)
                if value != other[name] and not (
                    are_floats and math.isclose(value, other[name], rel_tol=1e-9, abs_tol=slack)
                ):
                    yield f"{relation}.{name}: {other[name]!r}, not {value!r}, in {row}"


def test_every_mart_equals_the_duckdb_build(builds):
    assert published(builds.spark, "select engine from audit.builds") == [{"engine": "spark"}]
    for relation in {column["relation"] for column in published(builds.duckdb, COLUMNS)}:
        assert published(builds.duckdb, f"from {relation} limit 1"), f"{relation} proves nothing"
    assert published(builds.spark, "from marts.halves where half > 0")
    found = list(differences(builds.duckdb, builds.spark))
    assert not found, "\n".join([f"{len(found)} differ", *found[:10]])


def test_with_nothing_new_spark_builds_nothing(builds):
    assert "Nothing has changed since build 1" in builds.again


@pytest.mark.parametrize("query", [COLUMNS, COMMENTS], ids=["columns", "tables"])
def test_types_and_comments_equal_the_duckdb_build(builds, query):
    assert published(builds.spark, query) == published(builds.duckdb, query)


def test_commands_read_a_spark_build(builds):
    for arguments in (["leaderboard", "judge"], ["sql", "select count(*) from dimension_scores"]):
        expected, found = (
            command(home, *arguments).stdout for home in (builds.duckdb, builds.spark)
        )
        assert found == expected


def test_record_marts_stay_in_parquet_and_nothing_strays(builds):
    views = published(builds.spark, "select view_name from duckdb_views()")
    names = {row["view_name"] for row in views}
    assert {"rubric_scores", "council_votes", "case_results", "judge_scores"} <= names
    assert not {"council_leaderboard", "run_scores", "problems"} & names
    assert list(builds.location.glob("*/builds/*/intermediate.db/int_marks/*.parquet"))
    assert not list(builds.cwd.iterdir())


def council(event_id, text="An answer."):
    responses = [{"label": "A", "model": "m1", "text": text}, {"label": "B", "model": "m2"}]
    reviews = [{"reviewer": "m3", "ranking": ["A", "B"]}]
    return {"event_id": event_id, "query": "Why?", "responses": responses, "reviews": reviews}


def load(home, name, *records):
    path = write_lines(home.root.parent / name, records)
    Warehouse(home.root).load(path)
    return path


def export(home, location):
    """Take the steps of a Spark build that come before Java."""
    request = BuildRequest.of(home, {"spark_location": location}, engine="spark")
    rules = Rules.read(request)
    with open_raw(home) as connection:
        history.open_build(connection, "spark", rules)
        folder = claim_folder(connection, home, rules.settings.spark_location)
        export_raw(connection, folder)
    return folder


def exported(folder, table, column):
    files = sorted((folder.raw / table).glob("*/*.parquet"))
    return sorted(value for path in files for value in pq.read_table(path)[column].to_pylist())


def stamps(folder, table):
    return {path: path.stat().st_mtime_ns for path in (folder.raw / table).glob("*/*")}


@pytest.fixture
def home(tmp_path):
    home = Home(tmp_path / "home")
    load(home, "first.jsonl", council("q1"), council("q2"))
    return home


def test_export_rewrites_only_partitions_that_changed(home, tmp_path):
    folder = export(home, tmp_path / "shared")
    before = stamps(folder, "records")
    with open_raw(home) as connection:
        connection.execute("update raw.meta set next_record_no = 65536")
    load(home, "second.jsonl", council("q3"), council("q1", "A correction."))
    export(home, tmp_path / "shared")
    after = stamps(folder, "records")
    assert len(after) == 2
    assert before.items() < after.items()
    assert exported(folder, "records", "record_key") == ["q1", "q1", "q2", "q3"]
    assert exported(folder, "retired", "reason") == ["superseded"]
    assert "payload" not in pq.read_schema(next(iter(after))).names


def test_export_recovers_from_a_crash(home, tmp_path):
    folder = export(home, tmp_path / "shared")
    [path] = stamps(folder, "records")
    shutil.copy(path, path.with_name("scorehouse-0123456789abcdef.parquet"))
    path.rename(path.with_name(f".{path.name}")).write_bytes(b"half written")
    export(home, tmp_path / "shared")
    assert list(stamps(folder, "records")) == [path]
    assert exported(folder, "records", "record_key") == ["q1", "q2"]


def test_forget_reaches_the_export(home, tmp_path):
    second = load(home, "second.jsonl", council("q3"))
    folder = export(home, tmp_path / "shared")
    Warehouse(home.root).forget(second)
    assert exported(folder, "records", "record_key") == ["q1", "q2"]
    assert exported(folder, "reviews", "reviewer") == ["m3", "m3"]


def test_erase_purges_every_location_and_only_its_own_files(home, tmp_path):
    folders = [export(home, location) for location in (tmp_path / "old", tmp_path / "new", None)]
    strangers = [tmp_path / "old" / "theirs.parquet", folders[1].raw / "records" / "notes.txt"]
    for path in (*strangers, folders[0].build("a" * 32) / "marts.db" / "part-0.parquet"):
        write_lines(path, ["q1"])
    copy = Home(shutil.copytree(home.root, tmp_path / "copy"))
    copys_files = export(copy, tmp_path / "new").raw_files()
    moved = home.root.rename(tmp_path / "moved")
    Warehouse(moved).erase({"event_id": "q1"})
    places = (tmp_path / "old", tmp_path / "new", moved / "build")
    left = {path for place in places for path in place.rglob("*.parquet")}
    assert left == {strangers[0], *copys_files}
    assert strangers[1].exists()


def test_pruning_keeps_the_builds_named(home, tmp_path):
    folder = export(home, tmp_path / "shared")
    for name in ("a" * 32, "b" * 32, "theirs"):
        folder.build(name).mkdir(parents=True)
    folder.prune_builds(keep=["b" * 32])
    assert {path.name for path in folder.root.glob("builds/*")} == {"b" * 32, "theirs"}


@contextmanager
def begun(home, engine):
    request = BuildRequest.of(home, engine=engine)
    with connect() as connection, closing(BuildSession(connection, home)) as session:
        session.open()
        yield session, session.begin(request, Rules.read(request), is_whole=True, is_real=True)


def test_a_spark_build_is_no_baseline_and_uses_none(home):
    def is_full(engine):
        with begun(home, engine) as (session, was_full):
            session.connection.execute(
                "create or replace table scorehouse.audit.checks as "
                "select 'none' as check_name, 0 as expected, 0 as found, true as has_passed; "
                "create or replace table scorehouse.marts.leaderboard_history as "
                "from raw.leaderboard_history"
            )
            session.publish()
        return was_full

    engines = ["duckdb", "duckdb", "spark", "spark", "duckdb", "duckdb"]
    assert list(map(is_full, engines)) == [True, False, True, True, True, False]


def test_by_default_the_published_file_needs_no_parquet(home, tmp_path):
    node = SimpleNamespace(
        schema="marts",
        alias="rubric_scores",
        description="It's a mart.\n",
        columns={"line": SimpleNamespace(description="Where it's from.")},
        config=SimpleNamespace(materialized="table"),
    )
    with begun(home, "spark") as (session, _):
        path = tmp_path / "marts.db" / "rubric_scores" / "part-0.parquet"
        write_parquet(session.connection, "select 7 as line", path)
        collect_models(session.connection, [node], tmp_path, records_in_parquet=False)
        path.unlink()
        rows = session.connection.execute(
            "select line, tables.comment, columns.comment from scorehouse.marts.rubric_scores, "
            "duckdb_tables() as tables inner join duckdb_columns() as columns using (table_name) "
            "where table_name = 'rubric_scores'"
        )
        assert rows.fetchall() == [(7, "It's a mart.", "Where it's from.")]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("spark_master", "locl"),
        ("spark_location", "s3://bucket/folder"),
        ("spark_location", ""),
        ("spark_record_marts", "csv"),
    ],
)
def test_a_wrong_setting_is_named(name, value):
    with pytest.raises(PolicyError, match=name):
        load_settings({name: value})


@pytest.mark.parametrize("name", ["with [wildcards]", "first.jsonl/below"])
def test_an_unusable_location_is_refused_and_blocks_no_erase(home, tmp_path, name):
    with pytest.raises(PolicyError, match="spark_location"):
        export(home, tmp_path / name)
    assert Warehouse(home.root).erase({"event_id": "q1"})["records"].to_list() == [1]


def test_a_missing_extra_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyspark", None)
    with pytest.raises(UsageError, match=r"pip install '\.\[spark\]'"):
        Warehouse(tmp_path / "home").refresh(engine="spark")
    assert not (tmp_path / "home").exists()


@pytest.mark.skipif(os.name != "posix", reason="the stand-in for Java is a shell script")
@pytest.mark.parametrize(
    ("script", "cause"),
    [
        (None, "there is none in JAVA_HOME"),
        ("exit 1", "does not run"),
        ("echo 'java version \"1.8.0_402\"' >&2", "cannot use Java 8"),
    ],
)
def test_a_missing_or_old_java_says_what_to_install(tmp_path, script, cause):
    if script:
        write_lines(tmp_path / "bin" / "java", ["#!/bin/sh", script]).chmod(0o755)
    java = {"JAVA_HOME": str(tmp_path)}
    done = command(tmp_path / "home", "refresh", "--engine", "spark", expect=2, env=java)
    said = " ".join(done.stderr.split())
    assert cause in said
    assert "install Java 17" in said
    assert not (tmp_path / "home").exists()
