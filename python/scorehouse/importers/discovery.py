"""Walks the paths that a user names, and finds each file's format."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from scorehouse.errors import InputError
from scorehouse.importers import native
from scorehouse.importers.interface import Importer
from scorehouse.importers.source import ReadOptions, Source
from scorehouse.importers.tools import TOOL_IMPORTERS

IMPORTERS = (*TOOL_IMPORTERS, native.IMPORTER)


@dataclass(frozen=True)
class Found:
    source: Source
    importer: Importer


@dataclass(frozen=True)
class Ignored:
    path: Path
    reason: str


def discover(
    path: Path, options: ReadOptions, passes_over: Callable[[Path], bool] = lambda path: False
) -> Iterator[Found | Ignored]:
    """Yield the file at `path`, or the files under it in sorted order, by resolved path.

    A file for which `passes_over` is true is not opened and not yielded. A file that is named
    itself and cannot be read at all raises InputError; in a folder it is Ignored, with why.
    """
    if not path.exists():
        raise InputError(f"{path}: no such file or folder")
    for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
        if file.is_file() and not passes_over(file.resolve()):
            source = Source(file.resolve(), options)
            importer = next((each for each in IMPORTERS if each.recognises(source)), None)
            yield Found(source, importer) if importer else Ignored(file, "not telemetry")
