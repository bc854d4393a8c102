"""Says which rows of policy, and which settings, differ between two builds."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any

from scorehouse.build.request import OPERATIONAL_PREFIXES
from scorehouse.policy.load import LAYOUTS
from scorehouse.terminal import clipped

_FILES = {"parameters": "scoring_parameters"}
_LONGEST_KEY = 100


def rule_changes(old: Mapping[str, Any], new: Mapping[str, Any]) -> list[str]:
    """Describe each difference. Each side has `policy` and `settings`, as JSON values."""
    before, after = _rules(old, new), _rules(new, old)
    changes = []
    for key in dict.fromkeys([*before, *after]):
        subject = clipped(f"{key[0]} {' '.join(filter(None, key[1:]))}", _LONGEST_KEY)
        if key not in after:
            changes.append(f"{subject}: removed")
        elif key not in before:
            changes.append(f"{subject}: added" + (f" as {after[key]}" if after[key] else ""))
        elif before[key] != after[key]:
            changes.append(f"{subject}: {before[key]} to {after[key]}")
    return changes


def _rules(build: Mapping[str, Any], other: Mapping[str, Any]) -> dict[tuple[str, ...], str]:
    """A setting, parameter or file that only a later release has is no change of the user's."""
    rules: dict[tuple[str, ...], str] = {
        ("setting", name): _text(value)
        for name, value in build["settings"].items()
        if name in other["settings"] and not name.startswith(OPERATIONAL_PREFIXES)
    }
    for part, content in build["policy"].items():
        if part not in other["policy"]:
            continue
        name = _FILES.get(part, part)
        width = LAYOUTS[name].key_width if name in LAYOUTS else 1
        for cells in _rows(content):
            if part == "parameters" and cells[0] not in other["policy"][part]:
                continue
            if name == "metrics":  # a rule for any suite has no suite
                cells[1] = "" if cells[1] == _text(None) else f"in {cells[1]}"
            rules[f"{name}.csv", *cells[:width]] = ", ".join(cells[width:])
    return rules


def _rows(content: Any) -> list[list[str]]:
    """Lay a part of the policy out again as the rows of its file."""
    if isinstance(content, list):
        return [[row] if isinstance(row, str) else [*map(_text, row.values())] for row in content]
    if isinstance(content, dict):
        return [[key, *rest] for key, inner in content.items() for rest in _rows(inner)]
    return [[_text(content)]]


def _text(value: object) -> str:
    if value is None:
        return "none"
    return value if isinstance(value, str) else json.dumps(value)
