"""Gives each column of a score table its role, and refuses to choose where it cannot know."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import polars as pl

from scorehouse.errors import InputError
from scorehouse.ingest.importers.score_tables.cells import Cells
from scorehouse.ingest.importers.score_tables.finding import roles_of
from scorehouse.ingest.importers.score_tables.roles import is_own_name, split
from scorehouse.ingest.importers.score_tables.values import share_of_values
from scorehouse.ingest.importers.tables.columns import key_of, unknown_name
from scorehouse.policy.columns import FIELD_ROLES, IGNORED, SCORE, SECONDS, SETTING
from scorehouse.records.values import shown

_FEWEST_COUNTED_ROWS = 11  # fewer could be grades from 1 to 10
_FEWEST_OWN_SUITES = 6


@dataclass
class Layout:
    """Each dict gives a name its column."""

    fields: dict[str, str] = field(default_factory=dict)  # by role
    metrics: dict[str, str] = field(default_factory=dict)
    settings: dict[str, str] = field(default_factory=dict)
    tags: dict[str, str] = field(default_factory=dict)  # those that a map names
    others: dict[str, str] = field(default_factory=dict)  # kept, and tags where they are short
    ignored: list[str] = field(default_factory=list)
    is_in_seconds: bool = False

    def as_map(self) -> str:
        """Return the map file that reads the table in the same way."""
        unit = {"latency_ms": SECONDS} if self.is_in_seconds else {}
        fields = {unit.get(r, r): self.fields[r] for r in FIELD_ROLES if r in self.fields}
        sections = {"fields": fields, "metrics": self.metrics, "variant": self.settings}
        lines = ['kind = "score"']
        for name, section in sections.items():
            lines += [f"[{name}]"] * bool(section) + [_line(*each) for each in section.items()]
        return "\n".join(lines)


def completed(layout: Layout, cells: Cells) -> Layout:
    """Return the layout with the rest of the columns either kept or left out."""
    roles, fields = roles_of(cells.source), layout.fields
    # A column that was made the cluster still says what it said.
    taken = {name for role, name in fields.items() if role != "cluster" or roles.of(name) == role}
    named = layout.settings | layout.tags
    taken |= {*layout.metrics.values(), *named.values()}
    rest = [name for name in cells.frame.columns if name not in taken]
    ignored = [name for name in rest if _says_nothing(cells.frame[name], roles.of(name))]
    others = {_stored_name(name): name for name in rest if name not in ignored}
    return replace(layout, others=others | named, ignored=ignored)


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


def _stored_name(column: str) -> str:
    return unknown_name(split(column)[1])


def _says_nothing(column: pl.Series, role: str | None) -> bool:
    is_empty = column.null_count() == len(column) and role not in (SCORE, "value", "human")
    return is_empty or role == IGNORED or (role is None and _counts_rows(column))


def _line(name: str, column: str) -> str:
    key = name if re.fullmatch(r"[\w-]+", name, re.ASCII) else json.dumps(name, ensure_ascii=False)
    return f"{key} = {json.dumps(column, ensure_ascii=False)}"


def infer_layout(cells: Cells) -> Layout:
    """Return the layout, or raise InputError with the cause and a map that settles it."""
    inference = _Inference(cells)
    inference.sort_columns()
    inference.choose_values()
    inference.check_names()
    inference.choose_settings()
    if inference.doubts:
        raise InputError(
            f"{cells.source.path}: {'; '.join(inference.doubts)}. To settle it, save the lines "
            "below as a file, change what is wrong in them, and name it with `load --map`:\n"
            + inference.layout().as_map()
        )
    return inference.layout()


class _Inference:
    def __init__(self, cells: Cells) -> None:
        self.cells, self.frame = cells, cells.frame
        self.words = cells.source.options.known_policy.verdict_words
        self.roles = roles_of(cells.source)
        self.fields: dict[str, str] = {}
        self.metrics: list[str] = []
        self.settings: list[str] = []
        self.doubts: list[str] = []

    def layout(self) -> Layout:
        layout = Layout(
            dict(self.fields),
            metrics={split(name)[1]: name for name in self.metrics},
            settings={_stored_name(name): name for name in self.settings},
            is_in_seconds=self.roles.of(self.fields.get("latency_ms", "")) == SECONDS,
        )
        return completed(layout, self.cells)

    def sort_columns(self) -> None:
        cluster = cluster_column(self.cells, {})
        claims: dict[str, list[str]] = {}
        for name in self.frame.columns:
            role = self._role(name, self.roles.of(name))
            if role in (*FIELD_ROLES, SECONDS):
                claims.setdefault("latency_ms" if role == SECONDS else role, []).append(name)
            elif role == SCORE and name != cluster:
                self.metrics.append(name)
            elif role == SETTING:
                self.settings.append(name)
        self.fields = {role: self._choose(role, names) for role, names in claims.items()}
        if cluster:
            self.fields.setdefault("cluster", cluster)
        if self.fields.keys().isdisjoint(("case_id", "input")):
            raise InputError(f"{self.cells.source.path}: its column of items is empty")

    def _role(self, name: str, role: str | None) -> str | None:
        """Return the role that the header and the cells show together. SCORE is a metric."""
        column = self.frame[name]
        if _says_nothing(column, role):
            return IGNORED
        if role not in (None, "human", "error"):
            return role
        share = share_of_values(column, self.words)
        if role == "human":  # in a chat, it is what the person said
            return role if share is None or share >= 0.5 else None
        if role == "error":
            is_measured = share == 1 and column.str.contains(r"[2-9]|[.,]\d*1|\d\d$").any()
            return SCORE if is_measured else role
        return SCORE if share is not None and share >= 0.5 else None

    def _choose(self, role: str, names: list[str]) -> str:
        own = [name for name in names if is_own_name(name, role)]
        if own or all(self.frame[name].equals(self.frame[names[0]]) for name in names):
            return (own or names)[0]
        self._doubt_between(role, names)
        return names[0]

    def _doubt_between(self, role: str, names: list[str]) -> None:
        lines = " or ".join(f"`{_line(role, name)}`" for name in names)
        self.doubts.append(f"{_listed(names)} could each be the {role}: {lines} decides")

    def choose_values(self) -> None:
        fields = self.fields
        if "metric" in fields and share_of_values(self.frame[fields["metric"]], self.words) == 1:
            self.metrics.append(fields.pop("metric"))
        if "metric" in fields:
            named = [n for n in self.metrics if self.roles.of(n) == SCORE]
            if "value" not in fields and (names := named or self.metrics):
                fields["value"] = self._choose("value", names)
            self.metrics = []
        elif "value" in fields:
            self.metrics.append(fields.pop("value"))
            self._doubt_unnamed_metrics()
        if not self.metrics and not ("metric" in fields and {"value", "human"} & fields.keys()):
            fields.pop("metric", None)
            suggested = replace(self.layout(), metrics={"COLUMN": "COLUMN"})
            raise InputError(
                f"{self.cells.source.path}: no column holds a metric's values (numbers, booleans "
                f"or verdict words) among {shown(self.frame.columns, 300)}. If one does, name it "
                "in these lines, save them as a file, and name that with `load --map`:\n"
                + suggested.as_map()
            )
        short = [split(name)[1] for name in self.metrics]
        if twins := [name for name in self.metrics if short.count(split(name)[1]) > 1]:
            self._doubt_between(split(twins[0])[1], twins)
        if "human" in fields and len(self.metrics) > 1:
            self.doubts.append(
                f"{shown(fields['human'])} is people's label for one metric, which could be any of "
                f"{_listed(self.metrics)}: the one that is left under [metrics] decides"
            )
            self.metrics = self.metrics[:1]

    def _doubt_unnamed_metrics(self) -> None:
        """A `value` that is repeated for each of another column's texts is several metrics."""
        key = [self.fields[role] for role in _ROW_KEY if role in self.fields]
        if len(self.metrics) > 1 or not self.frame.select(key).is_duplicated().any():
            return
        for name in self.layout().others.values():
            is_text = share_of_values(self.frame[name], self.words) == 0
            if is_text and not self.frame.select(*{*key, name}).is_duplicated().any():
                self.doubts.append(
                    f"an item has a value for each {shown(name)}, which may name the metric: "
                    f"`{_line('metric', name)}` decides"
                )
                self.fields |= {"metric": name, "value": self.metrics.pop()}
                return

    def check_names(self) -> None:
        """A usual header over cells that cannot be what it usually means."""
        fields = self.fields
        if name := fields.get("grader"):
            column = self.frame[name]
            if share_of_values(column, self.words) == 1 and column.str.contains(r"\D").any():
                self.doubts.append(
                    f"{shown(name)} usually names the grader, but holds values: "
                    f"`{_line(name, name)}` under [metrics] makes it a metric"
                )
        name, items = fields.get("suite_id"), self.frame[fields.get("case_id") or fields["input"]]
        if name and not is_own_name(name, "suite_id") and items.n_unique() >= _FEWEST_OWN_SUITES:
            pairs = pl.DataFrame({"suite": self.frame[name], "item": items}).unique()
            if pairs["suite"].is_unique().all():
                self.doubts.append(
                    f"{shown(name)} usually names the suite, but each has one item: "
                    f"`{_line('suite_id', name)}` decides that it does"
                )
                del fields["suite_id"]

    def choose_settings(self) -> None:
        """A setting that only changes from item to item makes no other system, and is a tag."""
        system = [self.fields[role] for role in _SYSTEM_KEY if role in self.fields]
        item = [*system, self.fields.get("case_id") or self.fields["input"]]
        self.settings = [
            name
            for name in self.settings
            if self._varies(name, item) or not self._varies(name, system)
        ]

    def _varies(self, name: str, within: list[str]) -> bool:
        groups = self.frame.select(within).n_unique() if within else 1
        return self.frame.select(*{*within, name}).n_unique() > groups


_SYSTEM_KEY = ("run_id", "model_id", "variant", "suite_id")
_ROW_KEY = (*_SYSTEM_KEY, "case_id", "input", "attempt", "grader")


def _counts_rows(column: pl.Series) -> bool:
    numbers = column.cast(pl.Int32, strict=False).cast(pl.Int64)
    if len(column) < _FEWEST_COUNTED_ROWS or numbers.has_nulls():
        return False
    return bool((numbers.sort().diff() == 1).all())


def _listed(names: list[str]) -> str:
    return f"{', '.join(map(shown, names[:-1]))} and {shown(names[-1])}"
