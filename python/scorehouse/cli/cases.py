"""`cases`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from scorehouse.cli.cases_text import case_text
from scorehouse.cli.options import Format, FormatOption, HomeOption, WhereOption, slicing_of
from scorehouse.cli.output import print_rows, say, tell
from scorehouse.query.cases_choice import FINDINGS, CaseChoice
from scorehouse.warehouse import Warehouse

if TYPE_CHECKING:
    from scorehouse.query.cases import CaseList

_USUAL_LIMIT = 10


def cases(
    run: Annotated[str | None, typer.Option(help="One run. Default: those that stand.")] = None,
    model: Annotated[str | None, typer.Option(help="One system.")] = None,
    suite: Annotated[
        str | None, typer.Option("--suite", "--category", help="A suite, category or skill.")
    ] = None,
    where: WhereOption = None,
    failed: Annotated[
        bool, typer.Option("--failed", help="Items with a failed attempt or an error.")
    ] = False,
    finding: Annotated[
        str | None, typer.Option(metavar="|".join(FINDINGS), help="As in marts.case_health.")
    ] = None,
    differ: Annotated[
        tuple[str, str] | None,
        typer.Option(metavar="A B", help="Items on which two systems, or two runs, differ."),
    ] = None,
    board: Annotated[
        str | None,
        typer.Option(help="Default: the first of metrics, council, rubric and judge to have any."),
    ] = None,
    metric: Annotated[str | None, typer.Option(help="Choose and sort by this metric.")] = None,
    window: Annotated[str | None, typer.Option(help="7d, 30d, 90d or all (the default).")] = None,
    limit: Annotated[
        int | None,
        typer.Option(help=f"How many. Default: {_USUAL_LIMIT} for people, and all in JSON or CSV."),
    ] = None,
    is_whole: Annotated[bool, typer.Option("--all", help="Cut nothing short.")] = False,
    home: HomeOption = None,
    output_format: FormatOption = Format.TABLE,
) -> None:
    """List items with their input, output and the grader's reason, worst first."""
    if limit is None and output_format.is_for_people and not is_whole:
        limit = _USUAL_LIMIT
    tags = slicing_of(None, where).where
    choice = CaseChoice(
        run, model, suite, tags, failed, finding, differ, board, metric, window, limit
    )
    found = Warehouse(home).plain.cases(choice)
    if output_format.is_for_people:
        for sides in found.cases:
            print(case_text(sides, output_format, is_whole=is_whole), end="\n\n")
    else:
        print_rows(found.rows(), output_format)
    if output_format.is_for_people or len(found.cases) < found.total:
        say(_count(found), output_format)
    for note in filter(None, [*found.notes, found.why_no_text]):
        tell(note)


def _count(found: CaseList) -> str:
    if not found.total:
        unshared = "They differ on no item, or share none; `scorehouse compare` says which."
        return unshared if found.is_paired else "No item matches."
    order = "the largest difference first" if found.is_paired else "the worst first"
    return f"Shown: {len(found.cases):,} of {found.total:,}, {order}."
