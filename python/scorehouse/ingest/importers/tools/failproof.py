"""FailProof's run results: native case records, but for the names of their texts."""

from __future__ import annotations

from collections.abc import Iterator

from scorehouse.ingest.importers.interface import Importer, Item, Verbatim
from scorehouse.ingest.importers.json_records import read_texts
from scorehouse.ingest.importers.source import Source
from scorehouse.ingest.importers.tools.rows import as_object, present
from scorehouse.records.decoding import decode_json, encode_json
from scorehouse.records.keys import apparent_key
from scorehouse.records.model import RecordError
from scorehouse.records.values import free_text


def _recognises(source: Source) -> bool:
    return any(
        "kind" not in row and {"case_id", "suite_id", "raw_response"} <= row.keys()
        for row in source.samples
    )


def _read(source: Source) -> Iterator[Item]:
    # Read as texts, so that a file which grows is read on from where it ended.
    for item in read_texts(source):
        if isinstance(item, Verbatim):
            item = Verbatim(item.lines, list(map(_as_native, item.texts)))
        yield item


def _as_native(text: bytes) -> bytes:
    try:
        row = decode_json(text)
    except RecordError:
        return text
    if apparent_key(row) is None:  # it will be rejected, and an erasure knows it by its text
        return text
    details = as_object(row.get("classification")).get("details")
    output = None if "output" in row else row.pop("raw_response", None)
    texts = {"output": output, "reason": free_text(details) if details else None}
    return encode_json(present(texts) | row)


IMPORTER = Importer("failproof", _recognises, _read)
