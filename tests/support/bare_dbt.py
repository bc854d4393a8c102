"""Runs dbt by itself, as someone does in a clone."""

import os
import subprocess
import sys

import duckdb

from support.warehouses import PROJECT

# Collecting garbage is a fifth of a short run, and the debug log, which no test reads, a tenth.
DBT = """
import atexit, gc, os
gc.disable()
atexit.register(gc.freeze)
os.environ["DBT_LOG_LEVEL_FILE"] = "none"
from dbt.cli.main import cli
cli()
"""


def run_dbt(home, folder, *arguments, expect=0, project=PROJECT):
    """Work in `folder`, which also takes the target and the logs. Return what dbt said.

    With no `project`, work in this clone, and let dbt find its project and profile there.
    """
    paths = ["--target-path", folder / "target", "--log-path", folder / "logs"]
    paths += ["--project-dir", project, "--profiles-dir", project] if project else []
    done = subprocess.run(
        [sys.executable, "-c", DBT, *arguments, *paths],
        env={**os.environ, "SCOREHOUSE_HOME": str(home), "DBT_USE_COLORS": "false"},
        cwd=folder if project else PROJECT,
        capture_output=True,
        text=True,
    )
    said = done.stdout + done.stderr
    assert done.returncode == expect, said
    return said


def unpublished(home, query):
    """Query what a run of only some models has built."""
    with duckdb.connect() as client:
        built = home / "build" / "scorehouse-build.duckdb"
        client.execute(f"attach '{built}' as scorehouse (read_only); use scorehouse")
        return client.execute(query).fetchall()


def write_files(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
