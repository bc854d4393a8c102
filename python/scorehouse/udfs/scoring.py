"""The scoring functions that SQL can call."""

from __future__ import annotations

import json
from dataclasses import asdict
from functools import lru_cache

import pyarrow as pa

from scorehouse.policy.model import SafetyPattern
from scorehouse.scoring.safety import SafetyScreen, screen_for
from scorehouse.udfs.definition import Udf
from scorehouse.udfs.prefilter import Prefilter

_FINDINGS = pa.list_(pa.struct([("pattern", pa.string()), ("excerpt", pa.string())]))


@lru_cache(maxsize=8)
def _compiled(patterns: str) -> tuple[SafetyScreen, Prefilter]:
    rows = (SafetyPattern(row["name"], row["kind"], row["pattern"]) for row in json.loads(patterns))
    screen = screen_for(tuple(rows))
    return screen, Prefilter(screen.failing_patterns)


def _safety_findings(texts: pa.Array, patterns: pa.Array) -> pa.Array:
    """`patterns` is the JSON of a list of name, kind and pattern, and is the same on every row."""
    findings: list[list[dict[str, str]]] = [[]] * len(texts)
    if len(texts) and patterns[0].is_valid:
        screen, prefilter = _compiled(patterns[0].as_py())
        for index in prefilter.suspects(texts):
            findings[index] = [asdict(found) for found in screen.findings(texts[index].as_py())]
    return pa.array(findings, _FINDINGS)


SAFETY_UDF = Udf("safety_findings", _safety_findings, (pa.string(), pa.string()), _FINDINGS)
