"""Settles an item's tags where its records disagree."""

from __future__ import annotations

import msgspec
import pyarrow as pa

from scorehouse.records.model import MIXED
from scorehouse.store.udf import Udf

_TAGS = msgspec.json.Decoder(dict[str, str])
_CANONICAL = msgspec.json.Encoder(order="sorted")


def merged_tags(lists: pa.Array) -> pa.Array:
    return pa.array(map(_merged, lists.to_pylist()), pa.string())


def _merged(texts: list[str] | None) -> bytes | None:
    """A record that lacks a tag, as an error often does, contradicts nobody."""
    merged: dict[str, str] = {}
    for text in texts or ():
        for tag, value in _TAGS.decode(text).items():
            merged[tag] = value if merged.get(tag, value) == value else MIXED
    return _CANONICAL.encode(merged) if merged else None


TAGS_UDF = Udf("merged_tags", merged_tags, (pa.list_(pa.string()),), pa.string())
