"""Times a full build of simulated councils on each engine, and prints the table in docs/spark.md.

Both engines build from one raw file, so landing is no part of either time.
"""

from __future__ import annotations

import argparse
import math
import os
import shutil
import tempfile
from pathlib import Path

from timing import timed_python

from scorehouse import Warehouse
from scorehouse.simulation import Scenario, write_simulation

ENGINES = ("duckdb", "spark")
SCORES = "select time_window, category, model, normalized_borda from council_leaderboard"


def time_engines(folder: Path, councils: int, master: str) -> dict[str, float]:
    scenario = Scenario(councils=councils, models=20, categories=5, days=120)
    write_simulation(folder / "simulated.jsonl", scenario)
    Warehouse(folder / "landed").load(folder / "simulated.jsonl")
    settings = [f"--set=spark_master={master}", f"--set=as_of={scenario.end.isoformat()}"]
    seconds, boards = {}, []
    for engine in ENGINES:
        home = shutil.copytree(folder / "landed", folder / engine)
        refresh = ("-m", "scorehouse", "refresh", "--home", home, "--engine", engine)
        seconds[engine] = timed_python(*refresh, *settings).seconds
        boards.append({row[:-1]: row[-1] for row in Warehouse(home).sql(SCORES).rows()})
    expected, found = boards
    if expected.keys() != found.keys() or not all(
        math.isclose(score, found[key], abs_tol=1e-9) for key, score in expected.items()
    ):
        raise SystemExit(f"the engines disagree on {councils:,} councils")
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--councils", type=int, nargs=2, default=[2_000, 20_000], metavar=("FEW", "MANY")
    )
    parser.add_argument("--master", default="local[*]")
    parser.add_argument("--folder", help="where to work; a cluster's hosts must all mount it")
    given = parser.parse_args()
    few, many = given.councils
    if not 0 < few < many:
        parser.error("--councils takes a smaller size, then a larger")

    print(f"{os.cpu_count()} cores, Spark on {given.master}\n")
    print("| councils | DuckDB, seconds | Spark, seconds | ratio |\n|---|---|---|---|")
    times = {}
    for councils in (few, many):
        with tempfile.TemporaryDirectory(dir=given.folder) as folder:
            times[councils] = time_engines(Path(folder), councils, given.master)
        duckdb, spark = times[councils].values()
        print(f"| {councils:,} | {duckdb:.1f} | {spark:.1f} | {spark / duckdb:.1f}x |", flush=True)
    print()
    for engine in ENGINES:
        each = (times[many][engine] - times[few][engine]) / (many - few)
        fixed = times[few][engine] - each * few
        print(f"{engine}: {fixed:.0f} s fixed, and {each * 100_000:.0f} s per 100,000 councils")


if __name__ == "__main__":
    main()
