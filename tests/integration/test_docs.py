"""The README and the manual: their examples run, and they leave out no command or setting."""

import json
import os
import re
import shutil
import subprocess
import sys
import textwrap
from dataclasses import fields
from pathlib import Path

import pytest

from scorehouse import Warehouse, scoring
from scorehouse.cli import COMMANDS
from scorehouse.policy import load_policy
from scorehouse.policy.load import LAYOUTS
from scorehouse.policy.settings import Settings
from support.made_up import case, council
from support.warehouses import PROJECT, published, write_lines

PAGES = [PROJECT / "README.md", *sorted((PROJECT / "docs").glob("*.md"))]
REFRESH_OF_A_PATH = re.compile(r"(.*)^scorehouse refresh (\w\S*)$", re.DOTALL | re.MULTILINE)
PYTHON = (sys.executable, "-c")


def blocks(label, pages=PAGES):
    """Return the code blocks with this label. `sh setup` and `sh spark` are tested elsewhere."""
    pattern = re.compile(rf"^ *```{label}\n(.*?)```", re.DOTALL | re.MULTILINE)
    return [textwrap.dedent(code) for page in pages for code in pattern.findall(page.read_text())]


def shell_in(folder, home):
    """Return a function that runs a script in the folder, with a copy of `home` as its home."""
    shutil.copytree(home, folder / "evals")
    shutil.copytree(PROJECT / "docs" / "examples", folder / "docs" / "examples")
    write_lines(folder / "logs" / "councils.jsonl", [council("q1")])
    environment = {
        **os.environ,
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "HOME": str(folder),
        "SCOREHOUSE_HOME": str(folder / "evals"),
    }

    def run(script, expect=0, program=("sh", "-ec"), **more):
        done = subprocess.run(
            [*program, script], cwd=folder, env=environment | more, capture_output=True, text=True
        )
        assert done.returncode == expect, f"{script}\n{done.stdout}\n{done.stderr}"
        return done.stdout

    return run


@pytest.fixture(scope="module")
def followed(demo, tmp_path_factory):
    """The demo and all that the pages refresh, built at once. Their own refreshes find it there."""
    folder = tmp_path_factory.mktemp("docs")
    run = shell_in(folder, demo[0])
    for script in blocks("sh"):
        if found := REFRESH_OF_A_PATH.match(script):
            run(f"{found[1]}scorehouse load {found[2]}")
    for program in blocks("python"):
        if "warehouse.refresh(" in program:
            run(program.replace(".refresh(", ".load("), program=PYTHON)
    run("scorehouse refresh")
    return folder / "evals"


@pytest.fixture
def shell(demo, tmp_path):
    return shell_in(tmp_path, demo[0])


@pytest.mark.parametrize("page", [p for p in PAGES if blocks("sh", [p])], ids=lambda p: p.name)
def test_a_pages_commands_run(page, demo, followed, tmp_path):
    scripts = blocks("sh", [page])
    shell = shell_in(tmp_path, followed if any(map(REFRESH_OF_A_PATH.match, scripts)) else demo[0])
    printed = "".join(shell(f"exec 2>&1\n{script}") for script in scripts)
    if page.name in ("two-prompts.md", "cases.md"):
        shown = blocks("text", [page])
        assert shown and all(output in printed for output in shown), printed


def test_python_and_sql_examples_run(demo, followed, tmp_path):
    shell = shell_in(tmp_path, followed)
    for program in blocks("python"):
        shell(program, program=PYTHON)
    for query in blocks("sql"):
        assert published(demo[0], query), query


def test_example_records_and_policy_are_accepted(tmp_path):
    records = [json.loads(text) for text in blocks("json", [PROJECT / "docs" / "inputs.md"])]
    loads = Warehouse(tmp_path / "home").load(write_lines(tmp_path / "a.jsonl", records))
    assert loads.select("records_accepted", "records_repaired").rows() == [(4, 0)]
    assert float(scoring.score(records[3]).final_score) == 7.05  # 8.30 - 1.5 + 0.25

    [weights] = blocks("csv", [PROJECT / "docs" / "settings.md"])
    (tmp_path / "rubric_weights.csv").write_text(weights)
    assert "imagery" in load_policy([tmp_path]).dimensions


def test_the_cron_recipe_is_silent_until_something_is_wrong(shell, tmp_path):
    refresh, monitor = (line.split(maxsplit=5)[5] for line in blocks("cron")[0].splitlines())

    assert shell(monitor) == ""
    assert shell(f"flock evals/refresh.lock sh -c '{refresh}'") == ""
    write_lines(tmp_path / "evals" / "scorehouse.toml", ["no_such_setting = 1"])
    assert "no_such_setting" in shell(refresh)


def test_a_restored_backup_serves_the_ci_recipe(shell, tmp_path):
    shell(blocks("sh backup")[0] + "\nrm -r evals; mkdir evals; tar -xzf backup.tar.gz -C evals")
    for day, outcome in enumerate(["pass", "fail"], start=1):
        run = {"run_id": f"run-{day}", "timestamp_utc": f"2026-01-0{day}"}
        cases = [case(f"c{number}", outcome, **run) for number in range(30)]
        write_lines(tmp_path / "results" / f"{day}.jsonl", cases)

    shell(blocks("sh ci")[0], expect=1, RUN_ID="run-2")

    assert "c0" in (tmp_path / "gate.md").read_text()
    assert published(tmp_path / "evals", "from marts.council_leaderboard where model = 'sim/elm'")


def test_every_command_setting_and_policy_file_is_documented():
    commands = (PROJECT / "docs" / "commands.md").read_text()
    manual = "".join(page.read_text() for page in PAGES)

    assert [name for name in COMMANDS if f"| `scorehouse {name}" not in commands] == []
    assert [each.name for each in fields(Settings) if f"`{each.name}`" not in manual] == []
    assert [name for name in LAYOUTS if f"`{name}.csv`" not in manual] == []


def test_links_lead_somewhere():
    links = [
        (page, target)
        for page in PAGES
        for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text())
    ]
    assert [link for link in links if not (link[0].parent / link[1]).exists()] == []
