"""`demo`."""

from __future__ import annotations

import os
import shutil
import sys
from pathlib import Path
from typing import Annotated

import typer

from scorehouse.cli.options import Format, SetOption, assignments
from scorehouse.cli.output import print_rows, say
from scorehouse.cli.progress import ShownProgress
from scorehouse.ingest.landing.report import LoadReport
from scorehouse.installation import project_directory
from scorehouse.store.home import Home
from scorehouse.terminal import for_shell
from scorehouse.warehouse import Warehouse

_DEFAULT_HOME = "demo-warehouse"

# If a setting has emptied the last 30 days, the boards are of all time.
_LEADERS = """
with shown as (
    from marts.leaderboards where category = '(all)' and time_window in ('30d', 'all')
    qualify time_window = min(time_window) over ()
)
select
    board, time_window as "window", first(model order by final_rank) as "first",
    first(score order by final_rank) as score,
    first(printf('%.3f to %.3f', ci_low, ci_high) order by final_rank) as "95% interval",
    coalesce(
        string_agg(model, ', ' order by final_rank) filter (rank_best = 1 and final_rank > 1),
        'none: its lead is established'
    ) as "could also be first"
from shown group by all order by board
"""
_PROMPTS = """
with languages as (
    select model, max(score) filter (tag_value = 'en') as English,
        max(score) filter (tag_value = 'es') as Spanish,
        max(score) filter (tag_value = 'de') as German
    from marts.tag_scores where time_window = 'all' and metric = '{0}' group by model
)
select model as system, score as judge, English, Spanish, German, corrected_score as corrected,
    printf('%.3f to %.3f', corrected_ci_low, corrected_ci_high) as "95% interval"
from marts.metric_leaderboard inner join languages using (model)
where time_window = 'all' and metric = '{0}' order by final_rank
"""


class _Brief(ShownProgress):
    """The demo's faulty records are there on purpose, and its report shows them."""

    def landed(self, report: LoadReport) -> None:
        pass


def demo(
    home: Annotated[
        Path | None, typer.Option(help="Default: SCOREHOUSE_HOME, else ./demo-warehouse.")
    ] = None,
    settings: SetOption = None,
) -> None:
    """Build a warehouse of simulated telemetry, show who leads and write its report."""
    from scorehouse.simulation import DEMO_STORY_METRIC

    place, progress = Home.locate(home, _DEFAULT_HOME), _Brief()
    warehouse = Warehouse(place.root, progress=progress)
    try:
        warehouse.plain.demo(assignments(settings))
    finally:
        progress.pause()
    say("All of this data is simulated: the models and the people do not exist.")
    print()
    print_rows(warehouse.plain.sql(_LEADERS, raw=False), Format.TABLE)
    print(f"\nTwo prompts, by {DEMO_STORY_METRIC} from 1 to 5. Labels correct a lenient judge:")
    print_rows(warehouse.plain.sql(_PROMPTS.format(DEMO_STORY_METRIC), raw=False), Format.TABLE)
    print()
    _show_next(place.root, warehouse.report(place.report))


def _show_next(home: Path, report: Path) -> None:
    here, project = Path.cwd(), project_directory()

    def near(path: Path) -> str:
        """Paths are short where the demo lies in this folder."""
        is_near = home.is_relative_to(here) and path.is_relative_to(here)
        return os.path.relpath(path) if is_near else str(path)

    say(f"Open the report: {near(report)}")
    program, *module = _program()
    if os.sep in near(Path(program)):  # a bare name would be looked for on the PATH
        program = near(Path(program))
    for purpose, arguments in _suggestions().items():
        print(f"{purpose}:")
        say("  " + for_shell([program, *module, *arguments, "--home", near(home)]))
    if (project / "pyproject.toml").exists():
        print(f"Point dbt at it{'' if project == here else ', from the top of the clone'}:")
        paths = (home, Path(sys.executable).with_name("dbt"))
        root, dbt = (for_shell([near(each) if project == here else str(each)]) for each in paths)
        setting = f"set SCOREHOUSE_HOME={root}&&" if os.name == "nt" else f"SCOREHOUSE_HOME={root}"
        say(f"  {setting} {dbt} build")


def _suggestions() -> dict[str, list[str]]:
    from scorehouse.simulation import DEMO_EVENT_ID, DEMO_REGRESSED_RUN, DEMO_STORY_METRIC

    return {
        "See which prompt is the better in each language": [
            *("leaderboard", "metrics", "--metric", DEMO_STORY_METRIC, "--by", "language")
        ],
        "See whether the judge can be trusted": ["calibrate"],
        "See a well-written hallucination meet the accuracy ceiling": ["explain", DEMO_EVENT_ID],
        "Catch a run that regressed (it exits 1, as it would in CI)": [
            *("gate", "--baseline", "previous", "--candidate", DEMO_REGRESSED_RUN)
        ],
    }


def _program() -> list[str]:
    """Return how the user's shell can start this same scorehouse."""
    running = Path(sys.argv[0]).absolute()
    if running.stem != "scorehouse":
        return [sys.executable, "-m", "scorehouse"]
    found = shutil.which("scorehouse")
    # `uv run` puts it on the PATH of this one process, not of the shell.
    is_on_path = found and Path(found).resolve() == running.resolve() and "UV" not in os.environ
    return ["scorehouse" if is_on_path else str(running)]
