"""Times refreshes of simulated telemetry, each as a ratio to a plain loop in the same run.

The method is in docs/performance.md.
"""

from __future__ import annotations

import argparse
import json
import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

from timing import Timing, quickest_python, timed_python

from scorehouse import Warehouse
from scorehouse.simulation import Scenario, write_simulation

BASELINES = Path(__file__).with_name("baselines.py")
WORLD = Scenario(models=20, categories=5, days=120, costs=False)
PARTS = ("councils", "tenfold", "cases", "judge", "text")


class Bench:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.home, self.telemetry = folder / "home", folder / "simulated.jsonl"
        self.cold_seconds: dict[str, float] = {}

    def row(self, what: str, seconds: float, against: float, peak_gib: float | None = None) -> None:
        memory = "" if peak_gib is None else f"{peak_gib:.2f}"
        ratio = seconds / against
        print(f"| {what} | {seconds:.2f} | {against:.2f} | {ratio:.2f}x | {memory} |", flush=True)

    def refresh(self, path: Path, *settings: str) -> Timing:
        flags = [f"--set={setting}" for setting in ("memory_limit=1GB", *settings)]
        return timed_python("-m", "scorehouse", "refresh", path, "--home", self.home, *flags)

    def cold_then_one_percent(
        self, what: str, loop_name: str, scenario: Scenario, *settings: str
    ) -> Timing:
        """Time a first refresh and a further 1%, and return the loop's timing."""
        shutil.rmtree(self.home, ignore_errors=True)
        write_simulation(self.telemetry, scenario)
        loop = timed_python(BASELINES, loop_name, self.telemetry)
        cold = self.refresh(self.telemetry, *settings)
        self.cold_seconds[what] = cold.seconds
        self.row(f"{what}: cold refresh", cold.seconds, loop.seconds, cold.peak_gib)
        if not settings:
            self.check_same_scores(loop_name, json.loads(loop.output))

        sizes = {name: getattr(scenario, name) for name in ("councils", "cases", "judgements")}
        further = {name: size // 100 for name, size in sizes.items()}
        more = self.folder / "further.jsonl"
        write_simulation(more, replace(scenario, first_id=max(sizes.values()), days=1, **further))
        warm = self.refresh(more, *settings)
        self.row(f"{what}: a further 1%", warm.seconds, loop.seconds, warm.peak_gib)
        return loop

    def check_same_scores(self, loop_name: str, expected: dict[str, float]) -> None:
        score, mart = {
            "councils": ("normalized_borda", "council_results"),
            "cases": ("suite_score", "suite_scores"),
            "judgements": ("final_score", "judge_scores"),
        }[loop_name]
        found = Warehouse(self.home).sql(f"select model, avg({score}) from {mart} group by model")
        if any(abs(mean - expected[model]) > 1e-6 for model, mean in found.rows()):
            raise SystemExit(f"the warehouse and the {loop_name} loop disagree")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; default: all")
    parser.add_argument("--scale", type=float, default=1, help="multiplies every size")
    arguments = parser.parse_args()
    parts = arguments.parts or PARTS
    if not set(parts) <= set(PARTS):
        parser.error(f"the parts are {', '.join(PARTS)}")
    councils, million = int(200_000 * arguments.scale), int(1_000_000 * arguments.scale)
    standard, tenfold = f"{councils:,} councils", f"{10 * councils:,} councils"

    print("| what | seconds | baseline, seconds | ratio | peak GiB |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder))
        if "councils" in parts or "tenfold" in parts:
            loop = bench.cold_then_one_percent(
                standard, "councils", replace(WORLD, councils=councils)
            )
            rival = timed_python(BASELINES, "llm_council_core", bench.telemetry)
            bench.row("llm-council-core, scoring only", rival.seconds, loop.seconds)
            bench.row(
                "`leaderboard`, against `import duckdb`",
                quickest_python("-m", "scorehouse", "leaderboard", "council", "--home", bench.home),
                quickest_python("-c", "import duckdb"),
            )
        if "tenfold" in parts:
            bench.cold_then_one_percent(tenfold, "councils", replace(WORLD, councils=10 * councils))
            cold = bench.cold_seconds
            bench.row("ten times the size, against the first", cold[tenfold], cold[standard])
        if "cases" in parts:
            runs = replace(WORLD, cases=million, suites=5, suite_size=1000, costs=True)
            bench.cold_then_one_percent(f"{million:,} cases", "cases", runs)
        if "judge" in parts:
            graded = replace(WORLD, judgements=million)
            bench.cold_then_one_percent(f"{million:,} judge records", "judgements", graded)
        if "text" in parts:
            texts = replace(WORLD, councils=councils // 4, text_size=2000, costs=True)
            what = f"{councils // 4:,} councils with text, safety gate on"
            bench.cold_then_one_percent(what, "councils", texts, "safety_gate=true")


if __name__ == "__main__":
    main()
