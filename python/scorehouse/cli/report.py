"""`report`."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Annotated

import typer

from scorehouse.cli.options import HomeOption
from scorehouse.cli.output import tell
from scorehouse.warehouse import Warehouse


def report(
    out: Annotated[
        Path, typer.Option(metavar="FILE", help="The file to write, or - for standard output.")
    ],
    home: HomeOption = None,
    no_text: Annotated[
        bool, typer.Option("--no-text", help="Leave out the cases' inputs, outputs and reasons.")
    ] = False,
) -> None:
    """Write the leaderboards, and what lies behind them, as one self-contained HTML file."""
    warehouse = Warehouse(home)
    if str(out) == "-":
        sys.stdout.buffer.write(warehouse.plain.report(with_text=not no_text))
    else:
        written = warehouse.report(out.expanduser(), with_text=not no_text)
        tell(f"Wrote the report to {written}")
