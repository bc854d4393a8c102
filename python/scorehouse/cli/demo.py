"""`demo`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from scorehouse.analysis.leaderboard import ALL, BOARDS, DEFAULT_WINDOW
from scorehouse.cli.leaderboard import show_leaderboard
from scorehouse.cli.options import Format, SetOption, assignments
from scorehouse.cli.output import say
from scorehouse.home import Home
from scorehouse.store.marts import open_marts


def demo(
    home: Annotated[
        Path | None, typer.Option(help="Default: SCOREHOUSE_HOME, else ./demo-warehouse.")
    ] = None,
    settings: SetOption = None,
) -> None:
    """Build a warehouse of simulated telemetry, and show its leaderboards."""
    from scorehouse.cli.progress import shown_progress
    from scorehouse.demo import DEFAULT_HOME, run_demo

    warehouse = Home.locate(home, DEFAULT_HOME)
    with shown_progress() as progress:
        run_demo(warehouse, assignments(settings), progress)
    say("All of this data is simulated: the models do not exist.")
    with open_marts(warehouse) as marts:
        for board in BOARDS:
            print(f"\n== {board}, last 30 days (simulated) ==\n")
            show_leaderboard(marts, board, DEFAULT_WINDOW, ALL, Format.TABLE)
