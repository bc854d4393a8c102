"""Bare dbt, as someone runs it in a fresh clone. Its target and logs stay out of the checkout."""

import json
import re
import shutil

import duckdb
import pytest

from releases.stored import RELEASES
from support.awkward import AS_OF, POLICY_FILES, awkward_records, write_policy, write_records
from support.awkward_scores import awkward_scores
from support.bare_dbt import run_dbt
from support.made_up import judgement
from support.warehouses import PROJECT, published, write_lines

RECORD_COUNT = 300
PUBLIC_RELATIONS = set(RELEASES[0].recorded("surface.json")["relations"])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("dbt")


@pytest.fixture(scope="module")
def dbt(folder):
    def run(home, *arguments, expect=0):
        said = run_dbt(home, folder, *arguments, expect=expect, project=None)
        assert not re.search(r"Traceback|Warning|WARNING|WARN(?!=0)|[Dd]eprecat", said), said
        return said

    return run


@pytest.fixture(scope="module")
def empty(dbt, folder):
    dbt(folder / "empty", "run")
    return folder / "empty"


@pytest.fixture(scope="module")
def home(dbt, folder, empty):
    home = shutil.copytree(empty, folder / "home")
    write_policy(home / "policy", POLICY_FILES)
    (home / "scorehouse.toml").write_text(f'as_of = "{AS_OF}"\nsafety_gate = true\n')
    write_records(home / "inbox" / "awkward.jsonl", awkward_records(7, RECORD_COUNT))
    write_lines(home / "inbox" / "scores.jsonl", awkward_scores(7, 200))
    write_lines(home / "inbox" / "broken.jsonl", ["{", judgement("off the scale", 11)])
    dbt(home, "build")
    return home


@pytest.fixture
def spare(home, tmp_path):
    """A copy of the built warehouse, for a test that changes it."""
    return shutil.copytree(home, tmp_path / "home")


def record_count(home):
    return published(
        home,
        "select sum(records_accepted) as n from audit.loads "
        "where source_file not like '%scores.jsonl'",
    )[0]["n"]


def test_run_publishes_an_empty_warehouse(empty):
    assert published(empty, "select status from audit.builds") == [{"status": "success"}]
    filled = {name for name in PUBLIC_RELATIONS if published(empty, f"from {name}")}
    assert filled == {"audit.builds", "audit.checks", "audit.record_counts"}


def test_build_lands_the_inbox_and_publishes(home):
    assert record_count(home) == RECORD_COUNT
    assert len(published(home, "from audit.problems where severity = 'rejected'")) == 2


def test_the_tests_pass_by_themselves_and_publish_nothing(dbt, home):
    before = (home / "scorehouse.duckdb").read_bytes()
    said = dbt(home, "test")
    assert "PASS every_record_reaches_a_mart" in said
    assert (home / "scorehouse.duckdb").read_bytes() == before


def test_data_tests_fail_on_doctored_marts(dbt, spare):
    """The counts still agree: only the keys and the scores are wrong."""
    with duckdb.connect(str(spare / "build" / "scorehouse-build.duckdb")) as connection:
        connection.execute(
            "update marts.judge_scores set evaluation_id = 'other', final_score = 0 where rowid < 2"
        )
    said = dbt(spare, "test", "--select", "judge_scores", expect=1)
    failed = {name.split("__")[0] for name in re.findall(r"of \d+ FAIL \d+ (\w+)", said)}
    assert failed == {
        "every_record_reaches_a_mart",
        "leaderboards_match_their_records",
        "judge_scores_are_on_the_scale",
        "grain_judge_scores_evaluation_id",
    }


@pytest.mark.parametrize("name", ["scorehouse", "another_name"])
def test_a_plain_client_reads_every_table_and_view(home, tmp_path, name):
    alone = shutil.copy(home / "scorehouse.duckdb", tmp_path)
    with duckdb.connect() as client:
        client.execute(f"attach '{alone}' as {name} (read_only)")
        tables = client.execute("select schema, name from (show all tables)").fetchall()
        rows = {
            f"{schema}.{table}": client.execute(f"from {name}.{schema}.{table}").fetchall()
            for schema, table in tables
        }
    assert [t for t in rows if t.startswith(("marts.", "audit.")) and not rows[t]] == []
    assert rows.keys() >= PUBLIC_RELATIONS


def test_the_published_file_carries_its_documentation(home):
    assert not published(
        home,
        "select table_name, column_name from duckdb_columns() "
        "where schema_name in ('marts', 'audit') and coalesce(comment, '') = ''",
    )


def test_the_documented_columns_are_the_real_ones(dbt, folder, home):
    dbt(home, "docs", "generate")
    manifest, catalog = (
        json.loads((folder / "target" / f"{name}.json").read_text(encoding="utf-8"))["nodes"]
        for name in ("manifest", "catalog")
    )
    nodes = {key: node for key, node in manifest.items() if key.startswith(("model.", "seed."))}
    assert len(nodes) == len([*PROJECT.glob("models/**/*.sql"), *PROJECT.glob("seeds/*.csv")])
    faults = {}
    with duckdb.connect() as client:
        client.execute(f"attach '{home / 'raw.duckdb'}' as raw (read_only)")
        for name in ("work", "scorehouse"):
            client.execute(f"attach '{home / 'build' / name}-build.duckdb' as {name} (read_only)")
        for key, node in nodes.items():
            is_stored = node["config"]["materialized"] != "ephemeral"
            real = (
                catalog[key]["columns"] if is_stored else client.sql(node["compiled_code"]).columns
            )
            described = {name for name, column in node["columns"].items() if column["description"]}
            if described != set(real) or not node["description"]:
                faults[key] = described ^ set(real)
    assert faults == {}


def test_a_partial_build_publishes_nothing_and_spoils_no_later_one(dbt, spare):
    before = (spare / "scorehouse.duckdb").read_bytes()
    write_lines(spare / "inbox" / "more.jsonl", [judgement("one more")])
    for arguments in (["--select", "int_judgements"], ["--empty"]):
        assert "nothing was published" in dbt(spare, "run", *arguments)
        assert (spare / "scorehouse.duckdb").read_bytes() == before

    said = dbt(spare, "run", "--vars", "{safety_gait: false}", expect=2)
    assert "did you mean safety_gate?" in said
    assert (spare / "scorehouse.duckdb").read_bytes() == before

    dbt(spare, "run", "--vars", "{safety_gate: false, as_of: 2026-07-01T12:00:00Z}")
    assert record_count(spare) == RECORD_COUNT + 1
    assert published(spare, "from marts.safety_findings") == []
    builds = published(
        spare, "select status, as_of::varchar as as_of from audit.builds order by build_id"
    )
    assert [row["status"] for row in builds[2:]] == ["partial", "partial", "failed", "success"]
    assert builds[-1]["as_of"] == "2026-07-01 12:00:00"
