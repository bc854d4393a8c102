"""The format version of the raw file, and the way from each older one to it."""

from __future__ import annotations

from scorehouse.errors import UsageError
from scorehouse.home import Home

FORMAT_VERSION = 1
# MIGRATIONS[n] is the SQL that takes a raw file from format version n to n + 1.
MIGRATIONS: dict[int, str] = {}


def refuse_newer_format(home: Home, version: int) -> None:
    if version > FORMAT_VERSION:
        raise UsageError(
            f"{home.root} has format version {version}, from a newer scorehouse; this one reads "
            f"up to version {FORMAT_VERSION}. Upgrade scorehouse. Nothing was changed."
        )
