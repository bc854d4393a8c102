"""Follows a map's dotted paths into cells, and applies its filter to them."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from scorehouse.ingest.importers.interface import Remark
from scorehouse.ingest.importers.tables.columns import json_in, key_of
from scorehouse.ingest.importers.tables.sheet import Exact, cell_of
from scorehouse.records.values import shown, to_decimal


@lru_cache(maxsize=256)
def routes(path: str) -> list[tuple[str, list[str]]]:
    """Each way to read `a.b.c` as a column and the steps into its JSON, longest column first."""
    steps = path.split(".")
    found = [(".".join(steps[:count]), steps[count:]) for count in range(len(steps), 0, -1)]
    return [route for route in found if key_of(route[0])]


def inside(cell: str, steps: Sequence[str]) -> str:
    value: object = cell
    for step in steps:
        value = json_in(value) if isinstance(value, str) else value
        if isinstance(value, list) and step.isdecimal():
            value = value[int(step)] if int(step) < len(value) else None
        else:
            value = value.get(step) if isinstance(value, dict) else None
    return cell_of(value) if steps else cell


def is_among(cell: str, wanted: list[str]) -> bool:
    """Text must match exactly; a number or a boolean in the map matches any spelling of it."""
    return any(
        cell == each
        or (isinstance(each, Exact) and to_decimal(cell) == to_decimal(each))
        or (each in ("true", "false") and cell.lower() == each)
        for each in wanted
    )


def remarks_on_map(left_out: int, unfilled: dict[str, str]) -> list[Remark]:
    """Say how many rows the filter left out, and which fields' paths no row has."""
    said = [f"the map's filter left out {left_out:,} row{'s' * (left_out > 1)}"] * bool(left_out)
    said += [f"no row has {shown(path)}, the map's {n}" for n, path in sorted(unfilled.items())]
    return list(map(Remark, said))
