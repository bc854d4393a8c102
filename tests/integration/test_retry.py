"""`dbt retry` publishes one consistent build or nothing, and other targets leave the home alone."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from support.bare_dbt import DBT, write_files
from support.made_up import judgement
from support.warehouses import PROJECT, published, write_lines

# A project of a few models takes the same hooks, and builds in a fraction of the time.
MODELS = {
    "counted": "select count(*) as n from raw.main.records",
    "doubled": "select 2 * n as n from {{ ref('counted') }}",
    "settings": "select build_id, as_of, safety_gate from scorehouse.policy.settings",
    "leaderboard_history": "from raw.main.leaderboard_history",
    "checks": "{{ config(schema='audit') }} "
    "select '' as check_name, 0 as expected, 0 as found, true as has_passed",
}
BROKEN = "select no_such_column from {{ ref('counted') }}"


class Project:
    def __init__(self, root):
        self.root, self.home = root, root / "home"

    def write(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(text)

    def model(self, name, sql=None):
        self.write(f"models/marts/{name}.sql", sql or MODELS[name])

    def dbt(self, *arguments, expect=0):
        done = subprocess.run(
            [sys.executable, "-c", DBT, *arguments],
            env={**os.environ, "SCOREHOUSE_HOME": str(self.home)},
            cwd=self.root,
            capture_output=True,
            text=True,
        )
        said = done.stdout + done.stderr
        assert (done.returncode, "Traceback" in said) == (expect, False), said
        return said

    @property
    def has_published(self):
        return (self.home / "scorehouse.duckdb").exists()


@pytest.fixture(scope="module")
def failed(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("retry"))
    for name in ("macros", "seeds"):
        shutil.copytree(PROJECT / name, project.root / name)
    for name in ("dbt_project.yml", "profiles.yml"):
        shutil.copy(PROJECT / name, project.root)
    for name in MODELS:
        project.model(name)
    project.model("doubled", BROKEN)
    write_lines(project.home / "inbox" / "first.jsonl", [judgement("a"), judgement("b")])
    project.dbt("run", "--vars", "{safety_gate: true}", expect=1)
    return project


@pytest.fixture
def project(failed, tmp_path):
    """A failed run whose model is mended. It is put back in place, as the inbox must not move."""
    saved = shutil.copytree(failed.root, tmp_path / "saved")
    failed.model("doubled")
    yield failed
    shutil.rmtree(failed.root)
    shutil.copytree(saved, failed.root)


def test_a_retry_publishes_the_failed_run_with_its_vars(project):
    project.model("doubled", BROKEN)
    project.dbt("retry", expect=1)
    project.model("doubled")
    assert "published build 1" in project.dbt("retry")
    assert published(project.home, "from marts.doubled") == [{"n": 4}]
    [built] = published(project.home, "from marts.settings")
    assert (built["build_id"], built["safety_gate"]) == (1, True)
    assert (
        published(project.home, "select as_of from policy.settings")[0]["as_of"] == built["as_of"]
    )


def test_a_retry_publishes_once_the_failed_test_of_a_build_passes(project):
    project.write("tests/data/is_small.sql", "from {{ ref('counted') }} where n > 1")
    project.dbt("build", "--exclude-resource-type", "seed", expect=1)
    assert not project.has_published
    project.write("tests/data/is_small.sql", "from {{ ref('counted') }} where n > 2")
    project.dbt("retry")
    assert published(project.home, "from marts.doubled") == [{"n": 4}]


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        (
            {
                "home/inbox/more.jsonl": json.dumps(judgement("c")) + "\n",
                "home/policy/model_aliases.csv": "alias,model\na,b\n",
            },
            "the records and the policy or settings changed",
        ),
        ({"models/marts/counted.sql": "select 7 as n"}, "counted changed"),
    ],
)
def test_a_retry_never_mixes_stale_and_fresh_tables(project, files, reason):
    write_files(project.root, files)
    assert f"nothing was published, as {reason}" in project.dbt("retry")
    assert not project.has_published


def test_a_retry_of_some_models_publishes_nothing(project):
    project.model("doubled", BROKEN)
    project.dbt("run", "--select", "doubled", "--vars", "{safety_gate: true}", expect=1)
    project.model("doubled")
    assert "not a failed run of every model" in project.dbt("retry")
    assert not project.has_published


@pytest.mark.parametrize(
    "own", ["path: dev.duckdb", "database: dev, attach: [{path: dev.duckdb, alias: dev}]"]
)
def test_a_target_with_a_database_of_its_own_is_refused(project, own):
    target = f"{{type: duckdb, plugins: [{{module: scorehouse.plugin}}], {own}}}"
    project.write("profiles.yml", f"scorehouse: {{target: dev, outputs: {{dev: {target}}}}}")
    shutil.rmtree(project.home)
    assert "set SCOREHOUSE_HOME" in project.dbt("run", expect=2)
    assert not project.home.exists()
    assert not (project.root / "dev.duckdb").exists()
