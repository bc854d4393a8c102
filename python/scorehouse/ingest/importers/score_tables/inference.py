"""Gives each column of a score table its role, and refuses to choose where it cannot know."""

from __future__ import annotations

from dataclasses import replace

import polars as pl

from scorehouse.errors import InputError
from scorehouse.ingest.importers.score_tables.cells import Cells
from scorehouse.ingest.importers.score_tables.finding import roles_of
from scorehouse.ingest.importers.score_tables.layout import (
    Layout,
    cluster_column,
    completed,
    map_line,
    says_nothing,
    stored_name,
)
from scorehouse.ingest.importers.score_tables.roles import is_own_name, split
from scorehouse.ingest.importers.score_tables.values import share_of_values
from scorehouse.policy.columns import FIELD_ROLES, IGNORED, SCORE, SECONDS, SETTING
from scorehouse.records.values import shown

_FEWEST_OWN_SUITES = 6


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
            settings={stored_name(name): name for name in self.settings},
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
        if says_nothing(column, role):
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
        lines = " or ".join(f"`{map_line(role, name)}`" for name in names)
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
        for name in (
            each.name for each in self.layout().others.values() if each.name in self.frame
        ):
            is_text = share_of_values(self.frame[name], self.words) == 0
            if is_text and not self.frame.select(*{*key, name}).is_duplicated().any():
                self.doubts.append(
                    f"an item has a value for each {shown(name)}, which may name the metric: "
                    f"`{map_line('metric', name)}` decides"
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
                    f"`{map_line(name, name)}` under [metrics] makes it a metric"
                )
        name, items = fields.get("suite_id"), self.frame[fields.get("case_id") or fields["input"]]
        if name and not is_own_name(name, "suite_id") and items.n_unique() >= _FEWEST_OWN_SUITES:
            pairs = pl.DataFrame({"suite": self.frame[name], "item": items}).unique()
            if pairs["suite"].is_unique().all():
                self.doubts.append(
                    f"{shown(name)} usually names the suite, but each has one item: "
                    f"`{map_line('suite_id', name)}` decides that it does"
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


def _listed(names: list[str]) -> str:
    return f"{', '.join(map(shown, names[:-1]))} and {shown(names[-1])}"
