"""Says why a file is no telemetry, and what would make it load."""

from __future__ import annotations

from scorehouse.importers.interface import Rejected, Remark
from scorehouse.importers.json_records import read_objects
from scorehouse.importers.native import is_empty
from scorehouse.importers.source import ZIP_MAGIC, Source
from scorehouse.records.values import shown

_USE_MAP = "`load --map FILE` reads other layouts"
_UNPACK = "unpack it first (of compressed files, only gzip is read)"
_BINARY = {
    ZIP_MAGIC: "a zip file that is no workbook or evaluation log; unpack it first",
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file; save it as xlsx or CSV",
    b"\x28\xb5\x2f\xfd": f"a zstd file; {_UNPACK}",
    b"\xfd7zXZ": f"an xz file; {_UNPACK}",
    b"BZh": f"a bzip2 file; {_UNPACK}",
    b"\x1f\x8b": "gzipped twice; unpack it once",
}


def why_unrecognised(source: Source) -> str:
    if is_empty(source):
        return "empty"
    if reason := next((why for magic, why in _BINARY.items() if source.start.startswith(magic)), 0):
        return str(reason)
    if source.start[257:262] == b"ustar":
        return "a tar archive; unpack it first"
    if b"\0" in source.head:
        return "not telemetry: a binary file"
    if source.samples:
        fields = shown(list(source.samples[0]), 120)
        return f"not telemetry: JSON of no known format, with the fields {fields}; {_USE_MAP}"
    if source.head.lstrip().startswith((b"{", b"[")):
        first = next(read_objects(source), None)
        if isinstance(first, Rejected):
            return f"no readable record; at line {first.line}, {first.reason}"
        if isinstance(first, Remark):
            return first.text
    return "not telemetry: neither JSON records nor a table"
