"""Sizes up a landing from the files' sizes and times alone, before its libraries are imported."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from scorehouse.ingest.held import Held
from scorehouse.ingest.importers.folders import walk
from scorehouse.ingest.importers.source import ReadOptions
from scorehouse.ingest.landing import files
from scorehouse.store.connection import Connection
from scorehouse.store.home import Home, stored_name


@dataclass(frozen=True)
class Survey:
    is_idle: bool  # for certain, landing would do and say nothing
    new_bytes: int  # a guess


def survey(
    connection: Connection, home: Home, paths: Sequence[str | Held], inbox_options: ReadOptions
) -> Survey:
    known = files.read_states(connection)
    settled = files.settled_files(known, inbox_options)
    inbox = list(walk(home.inbox)) if home.inbox.exists() else []
    waiting = [e for e in inbox if not isinstance(e, Path) or stored_name(e) not in settled]
    named = [entry for path in paths if isinstance(path, str) for entry in walk(Path(path))]
    # What has lain in the inbox since before the last build, and is unknown, is not telemetry.
    published_at = home.published.stat().st_mtime if home.published.exists() else 0
    new_bytes = sum(len(each.content) for each in paths if isinstance(each, Held))
    for entries, since in ((named, 0), (waiting, published_at)):
        for path in (each for each in entries if isinstance(each, Path)):
            with suppress(OSError):
                facts, state = path.stat(), known.get(home.file_key(stored_name(path)))
                if facts.st_ctime >= since:
                    new_bytes += abs(facts.st_size - ((state and state.size) or 0))
    return Survey(is_idle=not (paths or waiting), new_bytes=new_bytes)
