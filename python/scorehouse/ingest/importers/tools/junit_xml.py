"""Reads the test cases of JUnit XML as a stream. Nothing is expanded or fetched."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NoReturn
from xml.parsers import expat

from scorehouse.errors import InputError
from scorehouse.ingest.importers.source import Source
from scorehouse.records import limits

_STEP_BYTES = 1024 * 1024
_TEXT_KEPT = 20_000
_MOST_NAMES = 1000  # the parser remembers each name of an element or attribute
_MOST_PROPERTIES = 1000


@dataclass(eq=False)
class Suite:
    number: int
    attributes: dict[str, str]
    properties: dict[str, str] = field(default_factory=dict)


@dataclass
class Test:
    line: int
    suites: tuple[Suite, ...]  # those that enclose it, outermost first
    attributes: dict[str, str]
    properties: dict[str, str] = field(default_factory=dict)
    # For each name of a child: the first one's attributes, and all their text under the empty name.
    children: dict[str, dict[str, str]] = field(default_factory=dict)


def read_tests(source: Source) -> Iterator[Test | Suite]:
    """Yield each test, and each suite as it ends. Raises InputError if the XML cannot be read."""
    reader = _Reader(source)
    for chunk in source.chunks(_STEP_BYTES):
        yield from reader.feed(chunk)
    yield from reader.feed(b"", is_last=True)


class _Reader:
    def __init__(self, source: Source) -> None:
        self._path = source.path
        self._parser = parser = expat.ParserCreate("utf-8")
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = self._text
        parser.StartDoctypeDeclHandler = self._doctype
        self._open: list[dict[str, str] | None] = []  # where each open element's text goes
        self._suites: list[Suite] = []
        self._test: Test | None = None
        self._done: list[Test | Suite] = []
        self._names: set[str] = set()
        self._waiting = bytearray()
        self._fed = self._test_start = self._test_depth = self._suite_count = 0

    def feed(self, chunk: bytes, is_last: bool = False) -> list[Test | Suite]:
        self._waiting += chunk if self._fed or self._waiting else chunk.lstrip()
        start = self._test_start if self._test else max(self._parser.CurrentByteIndex, 0)
        # An unfinished tag is parsed anew with each piece, so the pieces must grow with it.
        unfinished = self._fed - self._parser.CurrentByteIndex
        is_large = self._fed + len(self._waiting) - start > limits.MAX_RECORD_BYTES
        if len(self._waiting) < unfinished and not (is_last or is_large):
            return []
        try:
            self._parser.Parse(bytes(self._waiting), is_last)
        except expat.ExpatError as error:
            cause = expat.ErrorString(error.code)
            early = "the file ends early; it may still be being written"
            self._refuse(f"broken XML: {early if is_last and not self._waiting else cause}")
        self._fed += len(self._waiting)
        self._waiting.clear()
        start = self._test_start if self._test else self._parser.CurrentByteIndex
        if self._fed - start > limits.MAX_RECORD_BYTES:
            self._refuse(limits.TOO_LARGE)
        done, self._done = self._done, []
        return done

    def _refuse(self, cause: str) -> NoReturn:
        raise InputError(f"{self._path}, line {self._parser.CurrentLineNumber}: {cause}") from None

    def _doctype(self, name: str, system: str | None, public: str | None, has_subset: bool) -> None:
        if system or public or has_subset:
            self._refuse("XML with a DOCTYPE that can declare entities is not read")

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        self._names.update(attributes, [tag])
        if len(self._names) > _MOST_NAMES:
            self._refuse(f"over the limit of {_MOST_NAMES:,} names of elements and attributes")
        if len(self._open) >= limits.MAX_DEPTH:
            self._refuse(limits.TOO_DEEP)
        name, test, holder = tag.rpartition(":")[2], self._test, None
        if name == "property" and (owner := test or (self._suites and self._suites[-1])):
            if len(owner.properties) < _MOST_PROPERTIES and "name" in attributes:
                owner.properties[attributes["name"]] = attributes.get("value", "")[:_TEXT_KEPT]
        elif test:
            if len(self._open) == self._test_depth + 1:
                holder = test.children.setdefault(name, attributes | {"": ""})
                if 0 < len(holder[""]) < _TEXT_KEPT:
                    holder[""] += "\n"
        elif name == "testcase":
            self._test = Test(self._parser.CurrentLineNumber, tuple(self._suites), attributes)
            self._test_start, self._test_depth = self._parser.CurrentByteIndex, len(self._open)
        elif name in ("testsuite", "testsuites"):
            self._suite_count += 1
            self._suites.append(Suite(self._suite_count, attributes | {"": name}))
        self._open.append(holder)

    def _text(self, text: str) -> None:
        if self._open and (holder := self._open[-1]) and len(holder[""]) < _TEXT_KEPT:
            holder[""] += text[: _TEXT_KEPT - len(holder[""])]

    def _end(self, tag: str) -> None:
        self._open.pop()
        if self._test is None:
            if tag.rpartition(":")[2] in ("testsuite", "testsuites"):
                self._done.append(self._suites.pop())
        elif len(self._open) == self._test_depth:
            if self._parser.CurrentByteIndex - self._test_start > limits.MAX_RECORD_BYTES:
                self._refuse(limits.TOO_LARGE)
            self._done.append(self._test)
            self._test = None
