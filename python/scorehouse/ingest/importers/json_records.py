"""Splits JSON Lines, a JSON array or pretty-printed objects into records, in bounded memory."""

from __future__ import annotations

from codecs import BOM_UTF8
from collections.abc import Iterator
from itertools import compress

from scorehouse.errors import InputError
from scorehouse.ingest.importers.interface import Bookmark, Imported, Rejected, Remark, Verbatim
from scorehouse.ingest.importers.json_scanner import is_unfinished
from scorehouse.ingest.importers.json_values import split_values
from scorehouse.ingest.importers.lines import Lines, Tail, split_lines
from scorehouse.ingest.importers.source import BLOCK_BYTES, Source
from scorehouse.records.decoding import decode_json
from scorehouse.records.model import RecordError

_Text = Verbatim | Rejected | Remark | Bookmark


def read_texts(source: Source) -> Iterator[_Text]:
    """Yield the text of each record, from `source.resume` on where there is one."""
    return _read(source, source.resume)


def read_whole(source: Source) -> Iterator[_Text]:
    return _read(source, None)


def read_objects(source: Source) -> Iterator[Imported | Rejected | Remark]:
    """Yield each record of the whole file as JSON values, for an importer to reshape."""
    for item in read_whole(source):
        if isinstance(item, Verbatim):
            for line, text in zip(item.lines, item.texts, strict=True):
                try:
                    value = decode_json(text)
                    if not isinstance(value, dict):
                        raise RecordError("a record must be a JSON object")
                except RecordError as error:
                    yield Rejected(line, str(error), text.decode(errors="replace"))
                else:
                    yield Imported(line, value)
        elif not isinstance(item, Bookmark):
            yield item


def encoding_remarks(source: Source) -> Iterator[Remark]:
    """Yield what there is to say of the encoding, once the file has been read."""
    if source.guess and source.guess.remark:
        yield Remark(source.guess.remark)


def still_being_written(line: int) -> Remark:
    return Remark(f"line {line} has no ending and is not complete; it waits for the next load")


def _read(source: Source, resume: Bookmark | None) -> Iterator[_Text]:
    if resume or source.is_json_lines:
        yield from _read_lines(source, resume or Bookmark(source.mark_length, 1))
    else:
        yield from _read_values(source)
        yield from encoding_remarks(source)


def _read_lines(source: Source, start: Bookmark) -> Iterator[_Text]:
    tail = None
    for item in split_lines(source.chunks(offset=start.offset), start.line):
        if isinstance(item, Tail):
            tail = item
        elif not isinstance(item, Lines):
            yield item
        elif (block := _without_blanks(item)).texts:
            yield block
    yield from encoding_remarks(source)
    if tail is None:
        return
    text, taken = tail.text.removeprefix(BOM_UTF8), len(tail.text)
    if not text.strip():
        taken = 0
    elif source.may_grow and not tail.is_ended and is_unfinished(text):
        taken = 0
        yield still_being_written(tail.line)
    else:
        yield Verbatim([tail.line], [text])
    # Until a file has shown a whole line, it may yet turn out to be laid out otherwise.
    if source.is_plain and (tail.line > 1 or taken) and source.head.strip():
        yield Bookmark(start.offset + tail.offset + taken, tail.line)


def _without_blanks(block: Lines) -> Verbatim:
    lines = range(block.first, block.first + len(block.texts))
    if all(map(bytes.strip, block.texts)):
        return Verbatim(lines, block.texts)
    kept = list(map(bytes.strip, block.texts))
    return Verbatim(list(compress(lines, kept)), list(compress(block.texts, kept)))


def _read_values(source: Source) -> Iterator[_Text]:
    lines: list[int] = []
    texts: list[bytes] = []
    size = 0
    try:
        for item in split_values(source.chunks()):
            if isinstance(item, tuple):
                lines.append(item[0])
                texts.append(item[1])
                size += len(item[1])
            if texts and (size >= BLOCK_BYTES or not isinstance(item, tuple)):
                yield Verbatim(lines, texts)
                lines, texts, size = [], [], 0
            if not isinstance(item, tuple):
                yield item
    except InputError:
        if texts:
            yield Verbatim(lines, texts)
        raise
    if texts:
        yield Verbatim(lines, texts)
