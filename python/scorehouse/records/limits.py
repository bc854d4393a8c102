"""The limits on one record, which keep memory and time bounded."""

from __future__ import annotations

import re

MAX_RECORD_BYTES = 64 * 1024 * 1024
MAX_DEPTH = 64
MAX_RESPONSES = 1000

TOO_LARGE = f"the record is over the limit of {MAX_RECORD_BYTES >> 20} MiB"
TOO_DEEP = f"the record is over the limit of {MAX_DEPTH} levels of nesting"

_ESCAPE = re.compile(rb"\\.", re.DOTALL)
_NOT_STRUCTURE = bytes(byte for byte in range(256) if byte not in b'"[]{}')


def is_too_deep(text: bytes) -> bool:
    """Say whether JSON text nests beyond the limit, without parsing it."""
    if text.count(b"{") + text.count(b"[") <= MAX_DEPTH:
        return False
    marks = _ESCAPE.sub(b"", text).translate(None, _NOT_STRUCTURE).replace(b'""', b"")
    depth = 0
    for bracket in b"".join(marks.split(b'"')[::2]):
        depth += 1 if bracket in b"[{" else -1
        if depth > MAX_DEPTH:
            return True
    return False
