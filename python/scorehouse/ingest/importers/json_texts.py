"""Writes many values as JSON in one call of the encoder, which costs far more than a value does."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain, repeat
from json import JSONEncoder

_MARK = "\0between values"


def texts_of(values: Sequence[object], encoder: JSONEncoder) -> list[str]:
    """Return the JSON of each value: one array is written with marks in it, and cut at those."""
    comma = encoder.item_separator
    array = encoder.encode(list(chain.from_iterable(zip(values, repeat(_MARK)))))
    texts = (array[1:-1] + comma).split(comma + encoder.encode(_MARK) + comma)[:-1]
    return texts if len(texts) == len(values) else list(map(encoder.encode, values))
