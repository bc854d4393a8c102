"""Walks the paths that a user names, and finds each file's format."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from scorehouse.errors import InputError
from scorehouse.ingest.importers import native, score_tables
from scorehouse.ingest.importers.folders import Ignored, walk
from scorehouse.ingest.importers.interface import Importer
from scorehouse.ingest.importers.map_file import read_map
from scorehouse.ingest.importers.mapped import mapped_importer, mapped_shape
from scorehouse.ingest.importers.source import ReadOptions, Source
from scorehouse.ingest.importers.tables import BATTLES_IMPORTER, TABLE_IMPORTERS
from scorehouse.ingest.importers.tables.table import Shape
from scorehouse.ingest.importers.tools import TOOL_IMPORTERS
from scorehouse.ingest.importers.unrecognised import why_unrecognised

__all__ = ["IMPORTERS", "Found", "Ignored", "discover"]

IMPORTERS = (
    *TOOL_IMPORTERS,
    BATTLES_IMPORTER,
    native.IMPORTER,
    *TABLE_IMPORTERS,
    score_tables.IMPORTER,
)


@dataclass(frozen=True)
class Found:
    source: Source
    importer: Importer


def discover(
    path: Path, options: ReadOptions, passes_over: Callable[[Path], bool] = lambda path: False
) -> Iterator[Found | Ignored]:
    """Yield the file at `path`, or the files under it in sorted order, by resolved path.

    A file for which `passes_over` is true is not opened and not yielded. A file that is named
    itself and cannot be read at all raises InputError; in a folder it is Ignored, with why.
    The Ignored come last, since a later file may claim one as its companion.
    """
    search = _Search(options, passes_over)
    try:
        is_folder = path.is_dir()
        if not is_folder and not path.is_file():
            cause = "not a regular file; pipe it to `-`" if path.exists() else None
            raise InputError(f"{path}: {cause or 'no such file or folder'}")
        if is_folder:
            next(path.iterdir(), None)
        else:
            yield from search.find(path.resolve(), is_named=True)
            return
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror})") from None

    ignored = []
    for entry in walk(path.resolve()):
        if isinstance(entry, Ignored):
            ignored.append(entry)
            continue
        try:
            yield from search.find(entry, is_named=False)
        except InputError as error:
            ignored.append(Ignored(entry, str(error).removeprefix(f"{entry}: ")))
        except OSError as error:
            ignored.append(Ignored(entry, f"cannot be read ({error.strerror})"))
    yield from (entry for entry in ignored if entry.path not in search.companions)


class _Search:
    def __init__(self, options: ReadOptions, passes_over: Callable[[Path], bool]) -> None:
        self.options = options
        self.passes_over = passes_over
        self.mapped: Shape | None = None
        self.importers: Sequence[Importer] = IMPORTERS
        if options.map_file:
            layout = read_map(options.map_file)
            self.mapped = mapped_shape(layout)
            # A file that lacks the map's columns is still read if it is of a known format.
            self.importers = (mapped_importer(layout, self.mapped), *IMPORTERS)
        self.seen: set[Path] = set()
        self.loaded: set[Path] = set()
        self.companions: set[Path] = set()

    def find(self, file: Path, is_named: bool) -> Iterator[Found]:
        """Yield what loading this file means, or raise InputError saying why it cannot load."""
        if file in self.seen or file in self.companions or self.passes_over(file):
            return
        self.seen.add(file)
        source = Source(file, self.options, is_named)
        importer = self._importer_of(source)
        # A tool's side file may look like a native record, but belongs to its principal.
        if importer in (None, native.IMPORTER, score_tables.IMPORTER):
            is_companion = False
            for owner in self.importers:
                for principal in map(Path.resolve, owner.principals(source)):
                    if principal in self.loaded or self.passes_over(principal):
                        is_companion = True
                    elif owner.recognises(main := Source(principal, self.options)):
                        is_companion = True
                        yield self._found(main, owner)
            if is_companion:
                return
        if importer is None and is_named and self._loads_anyway(source):
            importer = native.IMPORTER
        if importer is None:
            raise InputError(f"{file}: {why_unrecognised(source, self.mapped)}")
        yield self._found(source, importer)

    def _loads_anyway(self, source: Source) -> bool:
        return native.is_empty(source) if self.mapped else native.could_be_native(source)

    def _importer_of(self, source: Source) -> Importer | None:
        found = next((each for each in self.importers if each.recognises(source)), None)
        if found is score_tables.IMPORTER and self.mapped:
            return None  # a map that does not fit is a mistake, and no reason to guess
        # Rows of scores may use the native names `model_id` and `case_id`.
        is_table = found is native.IMPORTER and score_tables.IMPORTER.recognises(source)
        return score_tables.IMPORTER if is_table and not self.mapped else found

    def _found(self, source: Source, importer: Importer) -> Found:
        self.seen.add(source.path)
        self.loaded.add(source.path)
        self.companions.update(map(Path.resolve, importer.companions(source)))
        return Found(source, importer)
