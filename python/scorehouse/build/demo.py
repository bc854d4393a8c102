"""Fills a warehouse with simulated telemetry."""

from __future__ import annotations

import json
from itertools import chain

from scorehouse.build import pipeline
from scorehouse.build.removal import forget
from scorehouse.build.request import BuildRequest
from scorehouse.errors import UsageError
from scorehouse.ingest.importers.source import ReadOptions
from scorehouse.progress import Progress
from scorehouse.simulation import demo_records, story_records
from scorehouse.store.clock import utc_now
from scorehouse.store.connection import connect
from scorehouse.store.home import Home
from scorehouse.store.marts import Marts
from scorehouse.store.raw import attach_raw_to_read

_TELEMETRY = "simulated-telemetry.jsonl"


def run_demo(home: Home, settings: dict[str, str], progress: Progress) -> None:
    """Build the demo, afresh if it was built before. A home with any other data is refused."""
    telemetry = home.root / _TELEMETRY
    loaded = _loaded_files(home)
    waiting = {str(path) for path in home.inbox.rglob("*") if path.is_file()}
    # By name alone, since the home may have been moved.
    if real := sorted(name for name in loaded | waiting if not name.endswith(_TELEMETRY)):
        raise UsageError(
            f"{home.root} holds real data ({real[0]}), and the demo would mix simulated records "
            "into it. Give the demo a folder of its own with --home."
        )
    for name in loaded:
        forget(home, name)
    now = utc_now()
    records = chain(demo_records(now), story_records(now))
    try:
        home.root.mkdir(parents=True, exist_ok=True)
        with telemetry.open("w", encoding="utf-8") as stream:
            stream.writelines(json.dumps(record) + "\n" for record in records)
    except OSError as error:
        raise UsageError(f"{home.root} cannot be a warehouse: {error.strerror}") from None
    inputs = pipeline.Inputs([str(telemetry)], ReadOptions())
    pipeline.refresh(BuildRequest.of(home, settings), inputs, False, progress)


def _loaded_files(home: Home) -> set[str]:
    if not home.raw.exists():
        return set()
    with connect() as connection:
        attach_raw_to_read(connection, home)
        return set(Marts(connection).column("select source_file from raw.loads"))
