"""The native format: council, case and judge records as JSON."""

from __future__ import annotations

from scorehouse.importers.interface import Importer
from scorehouse.importers.json_records import read_texts
from scorehouse.importers.source import Source
from scorehouse.records.parse import kind_of


def _recognises(source: Source) -> bool:
    return any(kind_of(sample) for sample in source.samples)


IMPORTER = Importer("native", _recognises, read_texts)
