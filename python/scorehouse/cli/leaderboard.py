"""`leaderboard`."""

from __future__ import annotations

from typing import Annotated

import typer

from scorehouse.cli.options import (
    ByOption,
    CategoryOption,
    Format,
    FormatOption,
    HomeOption,
    WhereOption,
    slicing_of,
)
from scorehouse.cli.output import for_people, print_heading, print_rows, say, tell
from scorehouse.errors import UsageError
from scorehouse.query.leaderboard import ALL, DEFAULT_WINDOW, Choice
from scorehouse.query.standings import Standings
from scorehouse.warehouse import Warehouse


def leaderboard(
    board: Annotated[str, typer.Argument(metavar="council|rubric|suites|judge|metrics")],
    window: Annotated[
        str | None,
        typer.Option(help="7d, 30d, 90d or all. Default: 30d; a table shows all if that is empty."),
    ] = None,
    category: CategoryOption = ALL,
    metric: Annotated[
        str | None, typer.Option(help="On the metrics board, show this one in full.")
    ] = None,
    k: Annotated[
        int | None,
        typer.Option("--k", help="Show how often any, and all, of this many attempts pass."),
    ] = None,
    by: ByOption = None,
    where: WhereOption = None,
    home: HomeOption = None,
    output_format: FormatOption = Format.TABLE,
) -> None:
    """Show a leaderboard, with intervals and the ranks that the data cannot rule out."""
    choice = Choice(board, DEFAULT_WINDOW if window is None else window, category, metric)
    may_widen = window is None and output_format.is_for_people
    plain = Warehouse(home).plain
    if k is None:
        standings = plain.leaderboard(choice, may_widen, slicing_of(by, where))
    elif by or where:
        raise UsageError("--k is for whole suites, so it cannot go with --by or --where")
    else:
        standings = plain.pass_at_k(choice, k, may_widen)
    if standings.window != choice.window:
        say(f"The window {choice.window} is empty, so this is the window all.", output_format)
        print()
    print_standings(standings, output_format)


def print_standings(standings: Standings, output_format: Format) -> None:
    if not output_format.is_for_people:
        print_rows(standings.rows, output_format)
    if not (output_format.is_for_people and standings.blocks):
        for block in standings.blocks:
            for verdict in block.verdicts:
                tell(f"{block.title}. {verdict}" if standings.blocks[1:] else verdict)
        for note in standings.notes:
            tell(note)
        return
    for number, block in enumerate(standings.blocks):
        if number:
            print()
        if block.title:
            print_heading(block.title, output_format, level=2)
        for count, table in enumerate(block.tables):
            if count:
                print()
            print_rows(for_people(table), output_format)
        _say_all(block.verdicts, output_format)
    _say_all(standings.notes, output_format)


def _say_all(sentences: list[str], output_format: Format) -> None:
    for number, sentence in enumerate(sentences):
        if not number or output_format is Format.MARKDOWN:  # which would run lines together
            print()
        say(sentence, output_format)
