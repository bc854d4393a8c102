"""The options that several commands share."""

from __future__ import annotations

import re
from datetime import timedelta
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from scorehouse.errors import UsageError
from scorehouse.query.slicing import Slicing


class Format(StrEnum):
    TABLE = "table"
    JSON = "json"
    CSV = "csv"
    MARKDOWN = "markdown"

    @property
    def is_for_people(self) -> bool:
        """People get fewer, friendlier columns; programs get them all."""
        return self in (Format.TABLE, Format.MARKDOWN)


HomeOption = Annotated[
    Path | None,
    typer.Option("--home", help="The warehouse. Default: SCOREHOUSE_HOME, else ./warehouse."),
]
FormatOption = Annotated[Format, typer.Option("--format", help="How to print the rows.")]
SetOption = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=VALUE", help="A setting. May be given more than once."),
]
WindowOption = Annotated[str, typer.Option("--window", help="7d, 30d, 90d or all.")]
CategoryOption = Annotated[str, typer.Option("--category", help="A category, suite or skill.")]
ByOption = Annotated[
    list[str] | None,
    typer.Option("--by", metavar="TAG", help="Take each value of this tag apart. Repeatable."),
]
WhereOption = Annotated[
    list[str] | None,
    typer.Option(
        "--where",
        metavar="TAG=VALUE",
        help="Only the items with this value. Repeat it for more tags, or more values of one.",
    ),
]

_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days", "w": "weeks"}


def assignments(given: list[str] | None, flag: str = "--set") -> dict[str, str]:
    """Read the NAME=VALUE pairs of a repeated option."""
    pairs = {}
    for text in given or []:
        name, equals, value = text.partition("=")
        if not equals or not name.strip():
            raise UsageError(f"{flag} takes NAME=VALUE, got {text!r}")
        pairs[name.strip()] = value
    return pairs


def slicing_of(by: list[str] | None, where: list[str] | None) -> Slicing:
    wanted: dict[str, list[str]] = {}
    for text in where or []:
        tag, equals, value = text.partition("=")
        if not equals:
            raise UsageError(f"--where takes TAG=VALUE, got {text!r}")
        wanted.setdefault(tag, []).append(value)
    return Slicing.of(by, wanted)


def parse_age(text: str) -> timedelta:
    """Read an age such as 90s, 15m, 25h, 2d or 1h30m."""
    part = r"(\d{1,7}(?:\.\d+)?)\s*([smhdw])\s*"
    spelt = text.strip().lower()
    if not re.fullmatch(f"({part})+", spelt):
        raise UsageError(f"an age is a number and a unit, such as 90s, 15m or 25h, not {text!r}")
    ages = (timedelta(**{_UNITS[unit]: float(n)}) for n, unit in re.findall(part, spelt))
    return sum(ages, timedelta())
