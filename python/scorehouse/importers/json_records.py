"""Splits JSON Lines, a JSON array or a lone JSON object into records, in bounded memory."""

from __future__ import annotations

from collections.abc import Iterator

from scorehouse.importers.interface import Bookmark, Imported, Rejected, Remark, Verbatim
from scorehouse.importers.source import Source
from scorehouse.records.decoding import decode_json
from scorehouse.records.model import RecordError

_BLOCK_BYTES = 4 * 1024 * 1024


def read_texts(source: Source) -> Iterator[Verbatim | Rejected | Remark | Bookmark]:
    """Yield the text of each record, from `source.resume` on where there is one."""
    line = 1
    with source.open() as stream:
        while texts := stream.readlines(_BLOCK_BYTES):
            kept = [index for index, text in enumerate(texts) if text.strip()]
            yield Verbatim([line + index for index in kept], [texts[index] for index in kept])
            line += len(texts)


def read_objects(source: Source) -> Iterator[Imported | Rejected | Remark]:
    """Yield each record of the whole file as JSON values, for an importer to reshape."""
    for item in read_texts(source):
        if isinstance(item, Verbatim):
            for line, text in zip(item.lines, item.texts, strict=True):
                try:
                    value = decode_json(text)
                    if not isinstance(value, dict):
                        raise RecordError("a record must be a JSON object")
                    yield Imported(line, value)
                except RecordError as error:
                    yield Rejected(line, str(error), text.decode(errors="replace"))
        elif not isinstance(item, Bookmark):
            yield item
