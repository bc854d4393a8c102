"""`calibrate`."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from scorehouse.cli.cases_text import case_text
from scorehouse.cli.options import Format, FormatOption, HomeOption, WindowOption
from scorehouse.cli.output import for_people, print_heading, print_rows, say, tell
from scorehouse.errors import UsageError
from scorehouse.query.calibrate import Calibration, Subject
from scorehouse.query.corrected import corrected_cells, on_corrected_leader
from scorehouse.query.figures import figure, interval_text, places_for
from scorehouse.warehouse import Warehouse

Row = dict[str, Any]


def calibrate(
    metric: Annotated[str | None, typer.Option(help="Only this metric.")] = None,
    suite: Annotated[str | None, typer.Option(help="Only this suite.")] = None,
    window: WindowOption = "all",
    worst: Annotated[int, typer.Option(min=0, help="Disagreements to list for each grader.")] = 3,
    sample: Annotated[
        int | None, typer.Option(help="Draw a sheet of this many unlabelled items of each system.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(help="The CSV file for the sheet. Default: standard output.")
    ] = None,
    seed: Annotated[int, typer.Option(help="The same seed draws the same sheet.")] = 0,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace that file.")] = False,
    home: HomeOption = None,
    output_format: FormatOption = Format.TABLE,
) -> None:
    """Hold graders against people's labels, or draw a sheet of items for people to label."""
    subject, warehouse = Subject(metric, suite, window), Warehouse(home).plain
    if sample is None:
        if out:
            raise UsageError("--out names the file for a sheet, so it needs --sample")
        _print_calibration(warehouse.calibrate(subject, worst), output_format)
        return
    from scorehouse.query.label_sheet import as_csv

    sheet = warehouse.label_sheet(subject, sample, seed, out, overwrite)
    if out:
        tell(f"Wrote {len(sheet.rows.values):,} rows to {out}.")
        tell("Fill in `human` from the top, as far as you like, and load the file with `refresh`.")
    else:
        sys.stdout.write(as_csv(sheet.rows))
    for note in sheet.notes:
        tell(note)


def _print_calibration(found: Calibration, output_format: Format) -> None:
    audit = found.audit.dicts()
    if not output_format.is_for_people:
        print_rows(found.audit, output_format)
    else:
        for key in dict.fromkeys(map(_suite_and_metric, audit)):
            print_heading(": ".join(key), output_format, level=1)
            parts = (audit, found.board, found.disagreements)
            own = ([row for row in part if _suite_and_metric(row) == key] for part in parts)
            _print_metric(output_format, *own)
    for note in found.notes:
        say(note, output_format)


def _suite_and_metric(row: Row) -> tuple[str, str]:
    return row["suite_id"], row["metric"]


def _print_metric(output_format: Format, *parts: list[Row]) -> None:
    audit, board, disagreements = parts
    places = places_for(board)
    for table, sentences in (
        (list(map(_audit_cells, audit)), [row["explanation"] for row in audit]),
        ([_board_cells(row, places) for row in board], on_corrected_leader(board)),
    ):
        if table:
            print_rows(for_people(table), output_format)
            print()
        for sentence in sentences:
            say(sentence, output_format)
            print()
    if disagreements:
        print_heading("worst disagreements", output_format, level=2)
    for row in disagreements:
        grader = "the grader" if row["grader"] == "(none)" else row["grader"]
        grades = f"{grader} gave {row['grade']:g}, people {row['label']:g}"
        print(case_text([row], output_format, grades=grades) + "\n")


def _audit_cells(row: Row) -> Row:
    return {
        "grader": row["grader"],
        "labelled": row["labelled_count"],
        "bias": row["bias"],
        "95% interval": interval_text(row["bias_ci_low"], row["bias_ci_high"]),
        "correlation": row["correlation"],
        "agreement": row["agreement"],
        "kappa": row["kappa"],
        "true positive rate": row["true_positive_rate"],
        "true negative rate": row["true_negative_rate"],
        "people's alpha": row["human_agreement"],
    }


def _board_cells(row: Row, places: int) -> Row:
    return {
        "model": row["model"],
        "score": figure(row["score"], places),
        "95% interval": interval_text(row["ci_low"], row["ci_high"], places),
        **corrected_cells(row, places),
        "labelled": row["labelled_count"],
        "note": row["corrected_note"],
    }
