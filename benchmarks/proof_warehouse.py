"""Builds real warehouses of simulated records, for the proof to read."""

from __future__ import annotations

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any

from scorehouse import Warehouse
from scorehouse.simulation import Scenario, simulated_records, write_records

# Records this old lie only in the window `all`, which spares fitting the other three.
BASE = Scenario(end=datetime(2020, 1, 1), costs=False, categories=1)


def named(name: str, **changes: Any) -> Scenario:
    """Return a scenario whose ids and models are its own."""
    return replace(BASE, id_prefix=name, model_prefix=f"{name}/", **changes)


def in_trials(scenario: Scenario, size: int) -> Iterator[dict[str, Any]]:
    """Return the records with each `size` councils as a category, and a skill for the scenario."""
    for number, record in enumerate(simulated_records(scenario)):
        if "category" in record:
            yield record | {"category": f"{scenario.id_prefix}/{number // size}"}
        else:
            yield record | {"skill": scenario.id_prefix}


@contextmanager
def built(records: Iterable[dict[str, Any]], **settings: str) -> Iterator[Warehouse]:
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder) / "simulated.jsonl"
        write_records(source, records)
        warehouse = Warehouse(Path(folder) / "home")
        warehouse.refresh(source, settings=settings, strict=True)
        yield warehouse
