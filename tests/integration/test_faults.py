"""Whatever stops a refresh, the last good marts stand, and the next refresh recovers."""

import json
import os
import resource
import shutil
import signal
import subprocess
import sys

import duckdb
import pytest

from scorehouse import Warehouse
from scorehouse.build import pipeline
from scorehouse.build.request import BuildRequest
from scorehouse.errors import BuildError
from scorehouse.ingest.importers.source import ReadOptions
from scorehouse.progress import Progress
from scorehouse.store.home import Home
from scorehouse.store.lock import exclusive
from support.made_up import council
from support.warehouses import PROJECT, command, published, write_lines

# Python runs this as each process starts. It kills the refresh at a chosen use of a chosen file.
SABOTEUR = """
import os, signal, sys

event, ending, victim = os.environ["SABOTAGE"].split("|")
is_worker = "scorehouse.build.worker" in sys.orig_argv

def strike(seen, arguments):
    if seen == event and str(arguments[0]).endswith(ending):
        if victim == "all" and (is_worker or ending.endswith(".jsonl")):
            os.killpg(0, signal.SIGKILL)
        elif is_worker:
            os.kill(os.getppid() if victim == "parent" else os.getpid(), signal.SIGKILL)

sys.addaudithook(strike)
"""
STAGES = {
    "landing": "open|second.jsonl|all",
    "building": "open|run/scorehouse/models/intermediate/council/int_results.sql|parent",
    "ranking": "open|run/scorehouse/models/marts/leaderboards/leaderboards.sql|worker",
    "copying": "shutil.copyfile|scorehouse-build.duckdb|all",
    "renaming": "os.rename|publishing.duckdb|all",
}


def load_share(warehouse):
    warehouse.load(write_lines(warehouse.home / "inbox" / "log.jsonl", [council("first")]))


@pytest.fixture
def home(small_home, tmp_path):
    return shutil.copytree(small_home, tmp_path / "home")


def marts_bytes(home):
    return (home / "scorehouse.duckdb").read_bytes()


def winners(home):
    rows = published(home, "select event_id, model from marts.council_results where place = 1")
    return sorted((row["event_id"], row["model"]) for row in rows)


def status(home):
    return json.loads(command(home, "status", "--format", "json").stdout)[0]


def sabotaged_refresh(home, folder, sabotage, *paths):
    (folder / "sitecustomize.py").write_text(SABOTEUR)
    return subprocess.run(
        [sys.executable, "-m", "scorehouse", "refresh", "--home", home, *paths],
        env={**os.environ, "PYTHONPATH": str(folder), "SABOTAGE": sabotage},
        start_new_session=True,
        capture_output=True,
        text=True,
    )


def test_a_refresh_killed_at_each_stage_loses_and_doubles_nothing(home, tmp_path):
    good, expected = marts_bytes(home), winners(home)
    paths = []
    for number, (stage, sabotage) in enumerate(STAGES.items()):
        # Each attempt also corrects what the killed one before it may have half built.
        records = [council(stage), council("corrected", "BA" if number % 2 else "AB")]
        paths.append(write_lines(tmp_path / f"{stage}.jsonl", records))
        second = write_lines(tmp_path / "second.jsonl", [council("second")])
        done = sabotaged_refresh(home, tmp_path, sabotage, *paths, second)
        assert done.returncode == (6 if stage == "ranking" else -signal.SIGKILL), done.stderr
        assert marts_bytes(home) == good
    assert status(home)["last_failure"] == "it was interrupted"

    # The last stage: it dies once the marts are in place, before it can record that.
    done = sabotaged_refresh(home, tmp_path, f"open|{home}|all")
    assert done.returncode == -signal.SIGKILL
    expected += [(name, "m1") for name in (*STAGES, "corrected", "second")]
    assert winners(home) == sorted(expected)

    command(home, "refresh")
    assert winners(home) == sorted(expected)
    builds = published(home, "select status from audit.builds order by build_id desc limit 6")
    assert [build["status"] for build in builds] == ["success"] * 2 + ["failed"] * 4
    assert published(
        home,
        "select list(distinct status) as kept from marts.leaderboard_history "
        "inner join audit.builds using (build_id)",
    ) == [{"kept": ["success"]}]


def test_a_full_disk_and_a_failing_model_are_recovered_from_under_an_open_reader(home, tmp_path):
    good, expected = marts_bytes(home), winners(home)
    path = write_lines(tmp_path / "more.jsonl", [council("more")])
    room = len(good) // 2
    done = subprocess.run(
        [sys.executable, "-m", "scorehouse", "refresh", "--home", home, path],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
        capture_output=True,
        text=True,
    )
    assert (done.returncode, "Traceback" in done.stderr) == (6, False), done.stderr
    assert marts_bytes(home) == good

    project = tmp_path / "project"
    for name in ("models", "macros", "seeds"):
        shutil.copytree(PROJECT / name, project / name)
    for name in ("dbt_project.yml", "profiles.yml"):
        shutil.copy(PROJECT / name, project)
    (project / "models/marts/scores/judge_anomalies.sql").write_text("select no_such_column")
    request = BuildRequest.of(Home(home), project=str(project))
    with pytest.raises(BuildError, match=r"judge_anomalies(.|\n)*no_such_column"):
        pipeline.refresh(request, pipeline.Inputs([], ReadOptions()), False, Progress())
    assert marts_bytes(home) == good
    assert "no_such_column" in status(home)["last_failure"]

    (home / "build" / "work-build.duckdb").write_bytes(b"damaged" * 1000)
    warehouse, count = Warehouse(home), "select count(*) from marts.council_results"
    with duckdb.connect(str(home / "scorehouse.duckdb")) as reader:  # not even read-only
        [(before,)] = reader.execute(count).fetchall()
        warehouse.refresh(path)
        assert reader.execute(count).fetchall() == [(before,)]
    assert warehouse.sql(count).item() == before + 2
    assert winners(home) == sorted([*expected, ("more", "m1")])

    # A build from Python leaves nothing open.
    opener = "import duckdb, sys; [duckdb.connect(path).close() for path in sys.argv[1:]]"
    subprocess.run([sys.executable, "-c", opener, *home.rglob("*.duckdb")], check=True)


def test_a_second_refresh_exits_3_naming_the_holder(home):
    with exclusive(Home(home)):
        assert f"process {os.getpid()}" in command(home, "refresh", expect=3).stderr
        assert f"process {os.getpid()}" in status(home)["held_by"]
    assert status(home)["held_by"] is None
