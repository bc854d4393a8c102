"""`sql`, `problems`, `status` and `export`."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Annotated

import typer

from scorehouse.cli.options import Format, FormatOption, HomeOption, parse_age
from scorehouse.cli.output import cell_text, print_rows, tell
from scorehouse.store.marts import Rows
from scorehouse.warehouse import Warehouse


def sql(
    query: Annotated[str, typer.Argument(help="A select; - reads it from standard input.")],
    home: HomeOption = None,
    raw: Annotated[
        bool, typer.Option("--raw", help="Also attach the raw tables. A refresh must wait for it.")
    ] = False,
    output_format: FormatOption = Format.TABLE,
) -> None:
    """Run a read-only query on the marts, with the scoring functions at hand."""
    text = sys.stdin.read() if query == "-" else query
    print_rows(Warehouse(home).plain.sql(text, raw), output_format)


def problems(
    severity: Annotated[
        str | None, typer.Option(metavar="rejected|repaired", help="Only these.")
    ] = None,
    with_resolved: Annotated[
        bool, typer.Option("--all", help="Also those that have since been mended.")
    ] = False,
    home: HomeOption = None,
    output_format: FormatOption = Format.TABLE,
) -> None:
    """List what was rejected or repaired, with file, line and reason."""
    rows = Warehouse(home).plain.problems(severity, with_resolved)
    if not output_format.is_for_people:
        print_rows(rows, output_format)
    elif rows.values:
        shown = (
            "severity",
            "source_file",
            "line",
            "record_id",
            "reason",
            *["is_resolved"] * with_resolved,
        )
        print_rows(Rows.from_dicts(rows.dicts(), shown), output_format)
        tell("With --format json, each row also has the text in question.")
    else:
        mended = "" if with_resolved else ", or it has been mended; --all lists those too"
        tell(f"Nothing was {severity or 'rejected or repaired'}{mended}.")


def status(
    max_age: Annotated[
        str | None, typer.Option(help="Exit 1 if no refresh has succeeded for this long, as 25h.")
    ] = None,
    home: HomeOption = None,
    output_format: FormatOption = Format.TABLE,
) -> None:
    """Show how fresh the marts are, what they hold, and the last failure."""
    limit = None if max_age is None else parse_age(max_age)
    rows = Warehouse(home).plain.status()
    [facts] = rows.dicts()
    if output_format.is_for_people:
        known = [(name, cell_text(value)) for name, value in facts.items() if value is not None]
        rows = Rows(("fact", "value"), known)
    print_rows(rows, output_format)
    age = facts["age_seconds"]
    if age is None:
        tell("Nothing has been published yet. Run `scorehouse refresh`.")
    if limit is not None and (age is None or age > limit.total_seconds()):
        tell(f"stale: no refresh has succeeded in the last {max_age}")
        raise typer.Exit(1)


def export(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to write the files.")],
    file_format: Annotated[
        str, typer.Option("--format", metavar="parquet|csv", help="The kind of file.")
    ] = "parquet",
    home: HomeOption = None,
) -> None:
    """Write the marts as Parquet or CSV, with a dbt sources.yml for your own project."""
    print_rows(Warehouse(home).plain.export(folder, file_format), Format.TABLE)
