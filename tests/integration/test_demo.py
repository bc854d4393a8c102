"""What `scorehouse demo` prints."""

import os
import shlex
import subprocess
import sys
from pathlib import Path


def test_the_demo_names_commands_that_work_as_printed(demo):
    home, output = demo
    assert f"Open the report: {home.name}/report.html" in output
    lines = [line for line in output.splitlines() if "--home" in line]
    assert [shlex.split(line)[1] for line in lines] == [
        "leaderboard",
        "calibrate",
        "explain",
        "gate",
    ]
    for line, status in zip(lines, (0, 0, 0, 1), strict=True):
        done = subprocess.run(
            line,
            shell=True,
            cwd=home.parent,
            env={"PATH": os.defpath},
            capture_output=True,
            text=True,
        )
        assert (done.returncode, "sim/" in done.stdout) == (status, True), done.stderr


def test_the_demo_tells_its_story_on_one_screen(demo):
    home, output = demo
    # As they read in a clone, where the programs lie in .venv/bin.
    output = output.replace(f"--home {shlex.quote(home.name)}", "--home demo-warehouse")
    lines = output.replace(str(Path(sys.executable).parent), ".venv/bin").splitlines()
    *told, dbt = lines
    assert len(lines) <= 26 and max(map(len, told)) <= 100
    assert shlex.split(dbt) == [f"SCOREHOUSE_HOME={home}", ".venv/bin/dbt", "build"]
    friendly, brief = (
        [float(word) for word in line.split()[2:7]] for line in lines if line.startswith("sim/fir")
    )
    assert friendly[0] > brief[0] and friendly[3] < brief[3], "better, but not in German"
    assert all(row[4] < row[0] - 0.3 for row in (friendly, brief)), "the judge is lenient"
