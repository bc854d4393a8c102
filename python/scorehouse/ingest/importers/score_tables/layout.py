"""Which column of a score table is what, and what becomes of the columns that have no role."""

from __future__ import annotations

import json
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

import polars as pl

from scorehouse.errors import InputError
from scorehouse.ingest.importers.score_tables.cells import SHEET, Cells
from scorehouse.ingest.importers.score_tables.finding import roles_of
from scorehouse.ingest.importers.score_tables.roles import split
from scorehouse.ingest.importers.tables.columns import can_tag, key_of, names_a_secret, unknown_name
from scorehouse.policy.columns import FIELD_ROLES, IGNORED, SCORE, SECONDS
from scorehouse.records.context import MAX_TAG_LENGTH
from scorehouse.records.values import shown

_FEWEST_COUNTED_ROWS = 11  # fewer could be grades from 1 to 10


@dataclass
class Layout:
    """Each dict gives a name its column. `completed` fills in `others`, `tags` and `ignored`."""

    fields: dict[str, str] = field(default_factory=dict)  # by role
    metrics: dict[str, str] = field(default_factory=dict)
    settings: dict[str, str] = field(default_factory=dict)
    named_tags: dict[str, str] = field(default_factory=dict)  # by a map
    others: dict[str, pl.Series] = field(default_factory=dict)  # kept in the records
    tags: dict[str, pl.Series] = field(default_factory=dict)  # the short cells among those
    ignored: list[str] = field(default_factory=list)
    is_in_seconds: bool = False

    def as_map(self) -> str:
        """Return the map file that reads the table in the same way."""
        unit = {"latency_ms": SECONDS} if self.is_in_seconds else {}
        fields = {unit.get(r, r): self.fields[r] for r in FIELD_ROLES if r in self.fields}
        sections = {"fields": fields, "metrics": self.metrics, "variant": self.settings}
        lines = ['kind = "score"']
        for name, section in sections.items():
            lines += [f"[{name}]"] * bool(section) + [map_line(*each) for each in section.items()]
        return "\n".join(lines)


def completed(layout: Layout, cells: Cells) -> Layout:
    """Return the layout with the rest of the columns either kept or left out."""
    roles, fields = roles_of(cells.source), layout.fields
    # A column that was made the cluster still says what it said.
    taken = {name for role, name in fields.items() if role != "cluster" or roles.of(name) == role}
    named = layout.settings | layout.named_tags
    taken |= {*layout.metrics.values(), *named.values()}
    rest = [name for name in cells.frame.columns if name not in taken]
    ignored = [name for name in rest if says_nothing(cells.frame[name], roles.of(name))]
    kept = {stored_name(name): name for name in rest if name not in ignored} | named
    others = {} if cells.sheets is None else {SHEET: cells.sheets}
    others |= {name: spelt_alike(cells.frame[column]) for name, column in kept.items()}
    return replace(layout, others=others, tags=_tags(others, layout.named_tags), ignored=ignored)


def _tags(others: Mapping[str, pl.Series], named: Collection[str]) -> dict[str, pl.Series]:
    found = {}
    for name, column in others.items():
        is_tag = (column.str.len_chars() <= MAX_TAG_LENGTH) & ~column.str.contains(r"^[\[{]")
        if (can_tag(name) or (name in named and not names_a_secret(name))) and is_tag.any():
            found[name] = pl.select(pl.when(is_tag).then(column)).to_series()
    return found


def cluster_column(cells: Cells, tags: Mapping[str, str]) -> str | None:
    """Return the column that `--cluster` names, by its header or by a map's name for it."""
    if (wanted := cells.source.options.fill.cluster) is None:
        return None
    for name, column in (*tags.items(), *((name, name) for name in cells.frame.columns)):
        if key_of(wanted) in (key_of(name), key_of(split(name)[1])):
            return column
    raise InputError(
        f"{cells.source.path}: --cluster names {shown(wanted)}, but its columns are "
        + shown(cells.frame.columns, 300)
    )


def stored_name(column: str) -> str:
    return unknown_name(split(column)[1])


def says_nothing(column: pl.Series, role: str | None) -> bool:
    is_empty = column.null_count() == len(column) and role not in (SCORE, "value", "human")
    return is_empty or role == IGNORED or (role is None and _counts_rows(column))


def map_line(name: str, column: str) -> str:
    key = name if re.fullmatch(r"[\w-]+", name, re.ASCII) else json.dumps(name, ensure_ascii=False)
    return f"{key} = {json.dumps(column, ensure_ascii=False)}"


def _counts_rows(column: pl.Series) -> bool:
    numbers = column.cast(pl.Int32, strict=False).cast(pl.Int64)
    if len(column) < _FEWEST_COUNTED_ROWS or numbers.has_nulls():
        return False
    return bool((numbers.sort().diff() == 1).all())


def spelt_alike(column: pl.Series) -> pl.Series:
    """Spell 0,70 as 0.7 and TRUE as true, unless that merges two values, as with version 1.10."""
    if column.str.contains(r"^(?i:true|false)$").all():
        return column.str.to_lowercase()
    if not column.str.contains(r"^-?\d+(?:\.\d+|,\d{1,2})?$").all():
        return column
    plain = column.str.replace(",", ".").str.replace(r"\.0+$|(\.\d*[1-9])0+$", "${1}")
    return plain if plain.n_unique() == column.n_unique() else column
