"""Times refreshes of simulated telemetry, each against a baseline that alternates with it.

The method is in docs/performance.md.
"""

from __future__ import annotations

import argparse
import json
import random
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from timing import Timing, medians, timed_python

from scorehouse import Warehouse
from scorehouse.simulation import Scenario, simulated_records, write_records, write_simulation

BASELINES = Path(__file__).with_name("baselines.py")
WORLD = Scenario(models=20, categories=5, days=120, costs=False)
PARTS = ("councils", "models", "reviewers", "scores", "tenfold", "cases", "judge", "text")
COLUMNS = ("what", "against", "seconds", "its seconds", "time", "peak GiB", "memory")
BRIEF_RUNS = 5  # times as many runs, for a command of a fraction of a second
# For each loop, the column and mart that must hold its scores.
LOOP_SCORES = {
    "councils": ("normalized_borda", "council_results"),
    "cases": ("suite_score", "suite_scores"),
    "judgements": ("final_score", "judge_scores"),
}


def print_row(
    what: str, subject: Timing, against: str, baseline: Timing, *, with_memory: bool = False
) -> None:
    """`with_memory` compares the peaks too, which makes sense only of two refreshes."""
    seconds = (f"{subject.seconds:.2f}", f"{baseline.seconds:.2f}")
    time = f"takes {subject.seconds / baseline.seconds:.2f}x as long"
    peak, memory = f"{subject.peak_gib:.2f}" if subject.peak_gib else "", ""
    if with_memory:
        memory = (
            f"needs {subject.peak_gib / baseline.peak_gib:.2f}x its {baseline.peak_gib:.2f} GiB"
        )
    print(f"| {' | '.join((what, against, *seconds, time, peak, memory))} |", flush=True)


def python(*arguments: object) -> Callable[[], Timing]:
    return partial(timed_python, *arguments)


@dataclass(frozen=True)
class Workload:
    """A file of telemetry, and the warehouse that is built from it."""

    name: str
    telemetry: Path
    settings: tuple[str, ...] = ()

    @property
    def home(self) -> Path:
        return self.telemetry.with_suffix(".home")

    def refresh(self, *arguments: object) -> Timing:
        flags = [f"--set={setting}" for setting in ("memory_limit=1GB", *self.settings)]
        return timed_python("-m", "scorehouse", "refresh", *arguments, "--home", self.home, *flags)

    def cold(self) -> Timing:
        shutil.rmtree(self.home, ignore_errors=True)
        return self.refresh(self.telemetry)

    def check_scores(self, loop_name: str, loop: Timing) -> None:
        if self.settings:  # the loops know no settings
            return
        score, mart = LOOP_SCORES[loop_name]
        query = f"select model, avg({score}) from {mart} group by model"
        found, expected = dict(Warehouse(self.home).sql(query).rows()), json.loads(loop.output)
        if found.keys() != expected.keys() or any(
            abs(mean - expected[model]) > 1e-6 for model, mean in found.items()
        ):
            raise SystemExit(f"{self.name}: the warehouse and the {loop_name} loop disagree")


class Bench:
    """A method for each part. Its files go in `folder`, which is emptied after it."""

    def __init__(self, root: Path, scale: float, runs: int) -> None:
        self.root, self.folder, self.runs = root, root / "part", runs
        self.million = int(1_000_000 * scale)
        self.standard_world = replace(WORLD, councils=self.million // 5)
        self.wide_world = replace(
            WORLD, councils=self.million // 100, council_size=3, categories=20, models=30
        )

    def run(self, part: str) -> None:
        getattr(self, part)()
        shutil.rmtree(self.folder, ignore_errors=True)

    def councils(self) -> None:
        work = self._standard()
        self._cold_then_one_percent(work, "councils", self.standard_world)

        # With `as_of` left at now, a record would leave one of the windows every few seconds.
        unchanged = partial(work.refresh, f"--set=as_of={WORLD.end.isoformat()}")
        unchanged()
        dbt, idle = medians(self.runs, python("-c", "import dbt.cli.main"), unchanged)
        print_row(f"{work.name}: a refresh with nothing new", idle, "`import dbt.cli.main`", dbt)

        command = python("-m", "scorehouse", "leaderboard", "council", "--home", work.home)
        duckdb, board = medians(BRIEF_RUNS * self.runs, python("-c", "import duckdb"), command)
        print_row(f"{work.name}: `leaderboard`", board, "`import duckdb`", duckdb)

        if not find_spec("llm_council"):
            print("llm-council-core is not installed, so it is not timed.", file=sys.stderr)
            return
        loops = (
            python(BASELINES, name, work.telemetry) for name in ("councils", "llm_council_core")
        )
        loop, rival = medians(self.runs, *loops)
        print_row("llm-council-core, scoring only", rival, "the plain loop", loop)

    def models(self) -> None:
        few, many = (
            self._written(f"{count} models", replace(self.wide_world, models=count))
            for count in (30, 300)
        )
        self._wide(many, few)

    def reviewers(self) -> None:
        few, many = (
            Workload(f"{count:,} reviewers", self.folder / f"{count}.jsonl")
            for count in (500, 5000)
        )
        write_records(few.telemetry, _reviewed_by_outsiders(self.wide_world, 500))
        write_records(many.telemetry, _reviewed_by_outsiders(self.wide_world, 5000))
        self._wide(many, few)

    def scores(self) -> None:
        # Each of the 20 systems makes two runs of five suites, with five metrics a case.
        world = replace(WORLD, scores=self.million, suites=5, suite_size=self.million // 1000)
        work, standard = self._written(f"{self.million:,} score records", world), self._standard()
        baseline, cold = medians(self.runs, standard.cold, work.cold)
        print_row(f"{work.name}: cold refresh", cold, standard.name, baseline, with_memory=True)

    def tenfold(self) -> None:
        world = replace(WORLD, councils=10 * self.standard_world.councils)
        work = self._written(f"{world.councils:,} councils", world)
        self._cold_then_one_percent(work, "councils", world, smaller=self._standard())

    def cases(self) -> None:
        world = replace(WORLD, cases=self.million, suites=5, suite_size=1000, costs=True)
        self._cold_then_one_percent(self._written(f"{self.million:,} cases", world), "cases", world)

    def judge(self) -> None:
        world = replace(WORLD, judgements=self.million)
        work = self._written(f"{self.million:,} judge records", world)
        self._cold_then_one_percent(work, "judgements", world)

    def text(self) -> None:
        world = replace(WORLD, councils=self.million // 20, text_size=2000, costs=True)
        work = self._written(f"{world.councils:,} councils with text, safety gate on", world)
        self._cold_then_one_percent(
            replace(work, settings=("safety_gate=true",)), "councils", world
        )

    def _standard(self) -> Workload:
        """Return the councils that several parts use, which are written once."""
        work = Workload(f"{self.standard_world.councils:,} councils", self.root / "standard.jsonl")
        if not work.telemetry.exists():
            write_simulation(work.telemetry, self.standard_world)
        return work

    def _written(self, name: str, world: Scenario) -> Workload:
        work = Workload(name, self.folder / f"{''.join(filter(str.isalnum, name))}.jsonl")
        write_simulation(work.telemetry, world)
        return work

    def _cold_then_one_percent(
        self, work: Workload, loop_name: str, world: Scenario, smaller: Workload | None = None
    ) -> None:
        """With `smaller`, that refresh is what alternates, and the long loop runs only once."""
        sizes = {name: getattr(world, name) for name in ("councils", "cases", "judgements")}
        further = {name: size // 100 for name, size in sizes.items()}
        more = self.folder / "further.jsonl"
        write_simulation(more, replace(world, first_id=max(sizes.values()), days=1, **further))
        loops: list[Timing] = []

        def plain_loop() -> Timing:
            if not (smaller and loops):
                loops.append(timed_python(BASELINES, loop_name, work.telemetry))
            return loops[-1]

        def checked_cold() -> Timing:
            timing = work.cold()
            work.check_scores(loop_name, loops[-1])
            return timing

        steps = [plain_loop, checked_cold, partial(work.refresh, more)]
        loop, cold, warm, *small = medians(self.runs, *steps, *([smaller.cold] if smaller else []))
        print_row(f"{work.name}: cold refresh", cold, "the plain loop", loop)
        print_row(f"{work.name}: a further 1%", warm, "the plain loop over the whole", loop)
        if smaller:
            print_row(f"{work.name}: cold refresh", cold, smaller.name, small[0], with_memory=True)

    def _wide(self, many: Workload, few: Workload) -> None:
        baseline, cold = medians(self.runs, few.cold, many.cold)
        for work in (few, many):
            work.check_scores("councils", timed_python(BASELINES, "councils", work.telemetry))
        what = f"{many.name} on {self.wide_world.councils:,} councils of three: cold refresh"
        print_row(what, cold, few.name, baseline, with_memory=True)


def _reviewed_by_outsiders(world: Scenario, reviewers: int) -> Iterator[dict[str, Any]]:
    """Give each review to one of so many reviewers, none of whom is among the models."""
    draw = random.Random(world.seed)
    for council in simulated_records(world):
        panel = draw.sample(range(reviewers), len(council["reviews"]))
        for review, number in zip(council["reviews"], panel, strict=True):
            review["reviewer"] = f"sim/reviewer-{number}"
        yield council


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; default: all")
    parser.add_argument("--scale", type=float, default=1, help="multiplies every count of records")
    parser.add_argument("--runs", type=int, default=3, help="each figure is the median of so many")
    arguments = parser.parse_args()
    parts = arguments.parts or PARTS
    if not set(parts) <= set(PARTS):
        parser.error(f"the parts are {', '.join(PARTS)}")
    if arguments.runs < 1 or arguments.scale < 0.001:
        parser.error("--runs is at least 1, and --scale at least 0.001")

    print(f"| {' | '.join(COLUMNS)} |\n{'|---' * len(COLUMNS)}|", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), arguments.scale, arguments.runs)
        for part in PARTS:
            if part in parts:
                bench.run(part)


if __name__ == "__main__":
    main()
