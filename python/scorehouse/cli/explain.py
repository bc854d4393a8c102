"""`explain`."""

from __future__ import annotations

from itertools import groupby
from operator import itemgetter
from typing import TYPE_CHECKING, Annotated

import typer

from scorehouse.cli.cases_text import case_text
from scorehouse.cli.options import Format, FormatOption, HomeOption
from scorehouse.cli.output import for_people, print_heading, print_objects, print_rows, say
from scorehouse.query.explain.sections import ANSWERS, Explanation, Section, as_rows
from scorehouse.terminal import clipped
from scorehouse.warehouse import Warehouse

if TYPE_CHECKING:
    from scorehouse.store.marts import Rows

_LONGEST_CELL = 300


def explain(
    name: Annotated[
        str,
        typer.Argument(
            metavar="ID", help="An event, run, judge evaluation, model, SUITE:METRIC or SUITE/CASE."
        ),
    ],
    kind: Annotated[
        str | None,
        typer.Option(
            metavar="event|run|evaluation|model|metric|case", help="Default: each with this id."
        ),
    ] = None,
    window: Annotated[
        str | None,
        typer.Option(help="For the ranks of a model, run or metric: 7d, 30d, 90d or all."),
    ] = None,
    is_whole: Annotated[bool, typer.Option("--all", help="Cut nothing short.")] = False,
    home: HomeOption = None,
    output_format: FormatOption = Format.TABLE,
) -> None:
    """Show the arithmetic behind a score or rank, or every system's answer to a case."""
    is_brief = output_format.is_for_people and not is_whole
    found = Warehouse(home).plain.explain(name, kind, window, is_brief)
    if output_format is Format.JSON:
        print_objects(row for each in found for row in each.objects())
    elif output_format is Format.CSV:
        print_rows(as_rows(found), output_format)
    else:
        for number, each in enumerate(found):
            if number:
                print()
            _print_explanation(each, output_format, is_brief)


def _print_explanation(explanation: Explanation, output_format: Format, is_brief: bool) -> None:
    summary, *sections = explanation.sections
    print_heading(f"{explanation.kind.capitalize()} {explanation.id}", output_format, level=1)
    for note in summary.notes:
        say(note, output_format)
    steps = [
        each
        for each in sections
        if each.notes or ((each.show or each.name == ANSWERS) and each.selection.rows)
    ]
    for number, step in enumerate(steps, start=1):
        print()
        print_heading(f"{number}. {step.title}", output_format, level=2)
        table = _table(step, is_brief)
        if table.values:
            print_rows(table, output_format)
        elif step.name == ANSWERS:
            for _, sides in groupby(step.selection.rows, itemgetter("category")):
                print(case_text(list(sides), output_format, is_whole=not is_brief))
        notes = list(step.notes)
        if left_out := step.selection.left_out:
            notes.append(f"Left out: {left_out:,} more. --all shows every row.")
        if table.values and notes:
            print()
        for note in notes:
            say(note, output_format)


def _table(step: Section, is_brief: bool) -> Rows:
    def cut(cell: object) -> object:
        is_long = is_brief and isinstance(cell, str) and len(cell) > _LONGEST_CELL
        return clipped(str(cell), _LONGEST_CELL) if is_long else cell

    rows = map(step.show, step.selection.rows) if step.show else ()
    return for_people(
        [{name: cut(cell) for name, cell in row.items()} for row in rows], not is_brief
    )
