"""`load` and `refresh`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from scorehouse.build.process import tune_for_landing
from scorehouse.cli.options import Format, FormatOption, HomeOption, SetOption, assignments
from scorehouse.cli.output import print_rows, say, tell
from scorehouse.cli.progress import shown_progress
from scorehouse.cli.refresh_outcome import print_failure, print_success
from scorehouse.plain_warehouse import Files
from scorehouse.warehouse import Warehouse

_PATHS_HELP = "Files or folders, in any supported format; - is standard input."
_PREVIEW_LENGTH = 600

MapOption = Annotated[
    Path | None, typer.Option("--map", help="A TOML file that maps any table or JSON Lines.")
]
DateOrderOption = Annotated[
    str | None, typer.Option(metavar="dmy|mdy", help="How to read a date such as 03/04/2026.")
]
DecimalMarkOption = Annotated[
    str | None, typer.Option(metavar=".|,", help="How to read a number such as 1,234.")
]
EncodingOption = Annotated[
    str | None, typer.Option(help="The files' encoding, where it cannot be told, such as cp1250.")
]
ModelOption = Annotated[str | None, typer.Option(help="The model, for records that name none.")]
RunOption = Annotated[str | None, typer.Option(help="The run, for records that name none.")]
SuiteOption = Annotated[str | None, typer.Option(help="The suite, for records that name none.")]
VariantOption = Annotated[
    str | None, typer.Option(help="A text or a JSON object of settings, for records with none.")
]
TagOption = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME=VALUE", help="A tag, for records without it. May be repeated."),
]
ClusterOption = Annotated[
    str | None, typer.Option(metavar="COLUMN", help="The column whose equal values are one draw.")
]


def load(
    paths: Annotated[list[str], typer.Argument(metavar="PATH...", help=_PATHS_HELP)],
    home: HomeOption = None,
    map_file: MapOption = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show what would land, and land nothing.")
    ] = False,
    date_order: DateOrderOption = None,
    decimal_mark: DecimalMarkOption = None,
    encoding: EncodingOption = None,
    model: ModelOption = None,
    run: RunOption = None,
    suite: SuiteOption = None,
    variant: VariantOption = None,
    tag: TagOption = None,
    cluster: ClusterOption = None,
    settings: SetOption = None,
    output_format: FormatOption = Format.TABLE,
) -> None:
    """Land files or folders. The next refresh scores them."""
    tune_for_landing()
    fill = {"model": model, "run": run, "suite": suite, "variant": variant, "cluster": cluster}
    tags = {"tags": assignments(tag, "--tag")}
    files = Files(paths, map_file, date_order, decimal_mark, encoding, {**fill, **tags})
    with shown_progress() as progress:
        warehouse = Warehouse(home, progress=progress)
        report = warehouse.plain.load(files, assignments(settings), dry_run)
    for name, line, record in report.preview:
        cut = "..." if len(record) > _PREVIEW_LENGTH else ""
        say(f"{name}, line {line}: {record[:_PREVIEW_LENGTH]}{cut}", output_format)
    for name, layout in report.maps if dry_run else ():
        for text in (f"# {name} is read as this map would read it", *layout.split("\n")):
            say(text, output_format)
    print_rows(report.by_format() if output_format.is_for_people else report.rows(), output_format)
    if dry_run:
        tell("This was a dry run: nothing was landed.")


def refresh(
    paths: Annotated[
        list[str] | None, typer.Argument(metavar="[PATH]...", help=_PATHS_HELP)
    ] = None,
    home: HomeOption = None,
    full: Annotated[bool, typer.Option("--full", help="Build everything afresh.")] = False,
    strict: Annotated[
        bool, typer.Option("--strict", help="Publish nothing if these loads reject a record.")
    ] = False,
    engine: Annotated[str, typer.Option(metavar="duckdb|spark", help="What builds.")] = "duckdb",
    settings: SetOption = None,
    map_file: MapOption = None,
    date_order: DateOrderOption = None,
    decimal_mark: DecimalMarkOption = None,
    encoding: EncodingOption = None,
    model: ModelOption = None,
    run: RunOption = None,
    suite: SuiteOption = None,
    variant: VariantOption = None,
    tag: TagOption = None,
    cluster: ClusterOption = None,
    output_format: Annotated[
        Format, typer.Option("--format", help="json prints the outcome as one object.")
    ] = Format.TABLE,
) -> None:
    """Land files and the inbox, then build, check and publish the marts."""
    tune_for_landing()
    fill = {"model": model, "run": run, "suite": suite, "variant": variant, "cluster": cluster}
    with shown_progress() as progress:
        try:
            tagged = {**fill, "tags": assignments(tag, "--tag")}
            files = Files(paths or [], map_file, date_order, decimal_mark, encoding, tagged)
            warehouse = Warehouse(home, progress=progress).plain
            given = assignments(settings)
            done = warehouse.refresh(files, given, full=full, strict=strict, engine=engine)
            previous = None if output_format.is_for_people else warehouse.build_before(done)
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # a panic in polars is no Exception
            progress.pause()
            if not output_format.is_for_people:
                print_failure(error, progress.report, output_format)
            raise
    if done.was_built:
        kind = "full" if done.was_full else "incremental"
        sentence = f"Published build {done.build_id} ({kind}) to {warehouse.home.published}"
    else:
        sentence = f"Nothing has changed since build {done.build_id}, so nothing was built."
    say(sentence, output_format)
    if not output_format.is_for_people:
        build = {
            "build_id": done.build_id,
            "previous_build_id": previous,
            "was_built": done.was_built,
            "was_full": done.was_built and done.was_full,
        }
        print_success(build, done.landed, output_format)
