"""`whatif` and `diff`."""

from __future__ import annotations

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from scorehouse.cli.options import Format, FormatOption, HomeOption, SetOption, assignments
from scorehouse.cli.output import cell_text, for_people, print_rows, say, tell
from scorehouse.cli.progress import shown_progress
from scorehouse.store.marts import Rows
from scorehouse.warehouse import Warehouse

_CHECK_FAILED_STATUS = 1
_MOST_MOVES = 40
_MOST_LINES = 15
_BUILD_HELP = "A build_id of audit.builds, latest or previous."

_WindowOption = Annotated[
    str | None, typer.Option("--window", help="7d, 30d, 90d or all. Default: each.")
]
_CategoryOption = Annotated[
    str | None, typer.Option("--category", help="A category, suite, skill or (all). Default: each.")
]
_AllOption = Annotated[
    bool, typer.Option("--all", help="Also show those that do not move, and cut nothing short.")
]


class Check(StrEnum):
    LEADER_CHANGE = "leader-change"


def whatif(
    settings: SetOption = None,
    policy: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Policy files to try over the warehouse's.")
    ] = None,
    window: _WindowOption = None,
    category: _CategoryOption = None,
    is_whole: _AllOption = False,
    home: HomeOption = None,
    output_format: FormatOption = Format.TABLE,
) -> None:
    """Show whose rank or grade would move under other settings or policy. Publish nothing."""
    with shown_progress() as progress:
        warehouse = Warehouse(home, progress=progress)
        trial = warehouse.plain.whatif(assignments(settings), policy, window, category, is_whole)
    for warning in trial.warnings:
        tell(f"warning: {warning}")
    say(f"{trial.heading}. Nothing was published.", output_format)
    _say_rule_changes(trial.rule_changes, output_format, is_whole)
    if output_format.is_for_people:
        _print_moves(_by_window(trial.leaderboards), _MOST_MOVES, output_format, is_whole)
        regraded = [
            {"evaluation": row["evaluation_id"], "skill": row["category"], "model": row["model"]}
            | _steps(row, "score", "grade")
            for row in trial.evaluations.dicts()
        ]
        _print_moves(regraded, _MOST_LINES, output_format, is_whole)
        print()
    else:
        print_rows(trial.rows(), output_format)
    say(trial.outcome, output_format)


def diff(
    old: Annotated[str, typer.Argument(metavar="[OLD]", help=_BUILD_HELP)] = "previous",
    new: Annotated[str, typer.Argument(metavar="[NEW]", help=_BUILD_HELP)] = "latest",
    window: _WindowOption = None,
    category: _CategoryOption = None,
    is_whole: _AllOption = False,
    home: HomeOption = None,
    output_format: FormatOption = Format.TABLE,
    fail_on: Annotated[
        Check | None, typer.Option(help="Exit 1 if an established leader is no longer first.")
    ] = None,
) -> None:
    """Show who moved between two builds, and whether policy, data or the window changed."""
    found = Warehouse(home).plain.diff(old, new, window, category, is_whole)
    if fail_on:
        verdict = (
            "FAIL: a leader changed."
            if found.has_leader_changed
            else "PASS: no established leader lost first place."
        )
        _say_list(verdict, found.ended_leads, output_format, is_whole)
        if output_format is Format.MARKDOWN and not found.ended_leads:
            print()
    say(f"{found.heading}.", output_format)
    _say_rule_changes(found.rule_changes, output_format, is_whole)
    for cause in found.causes:
        say(cause, output_format)
    if output_format.is_for_people:
        _print_moves(_by_window(found.rows), _MOST_MOVES, output_format, is_whole)
        print()
    else:
        print_rows(found.rows, output_format)
    say(found.outcome, output_format)
    if fail_on and found.has_leader_changed:
        raise typer.Exit(_CHECK_FAILED_STATUS)


def _say_rule_changes(changes: list[str], output_format: Format, is_whole: bool) -> None:
    _say_list(f"Policy: {'changed' if changes else 'unchanged'}.", changes, output_format, is_whole)


def _say_list(opening: str, changes: list[str], output_format: Format, is_whole: bool) -> None:
    say(opening, output_format)
    shown = changes if is_whole else changes[:_MOST_LINES]
    if left_out := len(changes) - len(shown):
        shown = [*shown, f"and {left_out:,} more; --all lists them"]
    for change in shown:
        say(f"  - {change}", output_format)
    if shown and output_format is Format.MARKDOWN:
        print()  # ends the list


def _by_window(rows: Rows) -> list[dict[str, Any]]:
    """Return the moves for people. One that is the same in several windows is shown once."""
    moves: dict[tuple[str, ...], dict[str, Any]] = {}
    every = rows.dicts()
    is_parted = any((row["comparison_group"] or 1) > 1 for row in every)
    for row in every:
        old, new = row["old_group_rank"], row["new_group_rank"]
        places = f" {abs(old - new)}" if old and new and old != new else ""
        move = {
            "board": row["board"],
            "category": row["category"],
            "window": "",
            "group": cell_text(row["comparison_group"]) if is_parted else "",
            "model": row["model"],
            "change": row["change"] + places,
        } | _steps(row | {"old_rank": old, "new_rank": new}, "rank", "score", "grade")
        shown = moves.setdefault(tuple(move.values()), move)
        shown["window"] = f"{shown['window']} {row['time_window']}".lstrip()
    return list(moves.values())


def _steps(row: dict[str, Any], *figures: str) -> dict[str, str]:
    steps = {}
    for figure in figures:
        old, new = (cell_text(row.get(f"{side}_{figure}")) for side in ("old", "new"))
        steps[figure] = old if old == new else f"{old or 'none'} to {new or 'none'}"
    return steps


def _print_moves(
    moves: list[dict[str, Any]], most: int, output_format: Format, is_whole: bool
) -> None:
    shown = moves if is_whole else moves[:most]
    if shown:
        print()
        print_rows(for_people(shown, is_whole), output_format)
    if left_out := len(moves) - len(shown):
        print()
        say(f"Left out: {left_out:,} more. Try --category, --all or --format csv.", output_format)
