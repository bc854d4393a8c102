"""Finds, with vectorised regexes, the few texts that the safety screen must read.

Arrow's regex engine, RE2, is fast and linear, but has no lookarounds and differs from Python's in
small ways. So each pattern is rewritten to match at least what Python matches in any one sentence.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from itertools import dropwhile

import pyarrow as pa
import pyarrow.compute as pc

from scorehouse.build.udfs.widening import widened
from scorehouse.scoring.sentences import PLAIN_CHARACTERS

# One automaton for very many patterns outgrows its cache, and is then many times slower.
_PATTERNS_A_PASS = 6


class Prefilter:
    def __init__(self, patterns: Iterable[str]) -> None:
        cores = [_core(pattern) for pattern in patterns]
        self._regexes = [
            _usable("|".join(cores[start : start + _PATTERNS_A_PASS]))
            for start in range(0, len(cores), _PATTERNS_A_PASS)
        ]

    def suspects(self, texts: pa.Array) -> list[int]:
        """Return the positions of the texts that may fail."""
        if texts.null_count == len(texts):
            return []
        import polars as pl  # slow to import, and few builds screen any text

        plain = (
            pl.Series(texts, dtype=pl.String)
            .str.replace_many(PLAIN_CHARACTERS)
            .str.replace_all(r"\s{2,}|[^\S ]", " ")
            .to_arrow(compat_level=pl.CompatLevel.oldest())
        )
        hits = (pc.indices_nonzero(_matches(plain, regex)) for regex in self._regexes)
        return sorted({index for found in hits for index in found.to_pylist()})


@lru_cache(maxsize=8)
def prefilter_for(patterns: tuple[str, ...]) -> Prefilter:
    return Prefilter(patterns)


def _matches(texts: pa.Array, regex: str) -> pa.Array:
    return pc.match_substring_regex(texts, regex, ignore_case=True)


def _usable(regex: str) -> str:
    """Return the regex or, if RE2 refuses it, one that lets every text through to Python."""
    try:
        _matches(pa.array([""]), regex)
    except pa.ArrowInvalid:
        return ""
    return regex


def _core(pattern: str) -> str:
    """Widen a pattern, less any opening that may be empty: that costs time and screens nothing."""
    return "|".join(
        "".join(dropwhile(lambda part: _matches(pa.array([""]), _usable(part))[0].as_py(), parts))
        for parts in widened(pattern)
    )
