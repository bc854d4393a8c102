"""One leaderboard: a board, in a window and a category."""

from __future__ import annotations

from collections.abc import Container, Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from scorehouse.query import figures
from scorehouse.query.groups import Group, read_groups, why_apart
from scorehouse.query.leaderboard import BOARDS, METRICS, Choice
from scorehouse.query.separation import short_verdict
from scorehouse.report.parts import MISSING, MOST_CHARTED, Row, command, left_out
from scorehouse.store.connection import literal
from scorehouse.store.marts import Marts
from scorehouse.terminal import short_names


class Wording(NamedTuple):
    title: str
    method: str
    score: str
    items: str
    category: str
    categories: str
    scale: tuple[int, int] | None


WORDING = {
    "council": Wording(
        "Council",
        "Reviewers rank the answers to each query. A model that always comes first scores 1, "
        "and one that always comes last scores 0.",
        *("Normalized Borda", "Events", "Category", "categories", (0, 1)),
    ),
    "rubric": Wording(
        "Rubric",
        "Reviewers score each answer from 1 to 10 on weighted dimensions. Low accuracy caps the "
        "score, however well the answer reads.",
        *("Mean score", "Events", "Category", "categories", (1, 10)),
    ),
    "suites": Wording(
        "Suites",
        "The share of test cases passed in each model's latest full run of a suite; a grade "
        "from 0 to 1 counts as itself. Over all suites, each task counts equally.",
        *("Pass rate", "Cases", "Suite", "suites", (0, 1)),
    ),
    "judge": Wording(
        "Judge",
        "A judge grades each output from 1 to 10, less its red flags and plus its bonuses.",
        *("Mean score", "Evaluations", "Skill", "skills", (1, 10)),
    ),
    METRICS: Wording(
        "Metrics",
        "Each metric's mean in each system's latest full run, in its own units and direction.",
        *("Mean", "Items", "Suite and metric", "metrics", None),
    ),
}


class Window(NamedTuple):
    name: str
    label: str
    starts_at: datetime


class Category(NamedTuple):
    name: str
    suite_id: str | None = None  # these three on the metrics board only
    metric: str | None = None
    is_rate: bool = False


@dataclass(frozen=True)
class Slice:
    """One leaderboard, or one group of it, and the means to read what other marts say of it."""

    marts: Marts
    board: str
    window: Window
    of: Category
    as_of: datetime
    usual_markers: dict[str, int]
    group: Group | None = None

    @property
    def category(self) -> str:
        return self.of.name

    @property
    def wording(self) -> Wording:
        own = WORDING[self.board]
        return own._replace(scale=(0, 1)) if self.of.is_rate else own

    @cached_property
    def groups(self) -> list[Group]:
        """Each has its mart's rows with those of `leaderboards`, best first."""
        if self.group:
            return [self.group]
        choice = Choice(
            self.board, self.window.name, self.of.suite_id or self.category, self.of.metric
        )
        own = {row["model"]: row for row in self.marts.dicts(choice.query(self.marts))}
        found = (
            read_groups(self.marts, self.board, self.window.name, [self.category]) if own else {}
        )
        scale = self.wording.scale
        return [
            Group(
                [own[row["model"]] | row for row in group.rows],
                group.title,
                short_verdict(self.marts, group, scale[1] - scale[0] if scale else None),
            )
            for group in found.get(self.category, ())
        ]

    @cached_property
    def rows(self) -> list[Row]:
        return [row for group in self.groups for row in group.rows]

    def apart(self) -> list[Slice]:
        return [replace(self, group=group) for group in self.groups]

    @property
    def direction(self) -> str:
        return str(self.rows[0]["direction"])

    @cached_property
    def places(self) -> int:
        return figures.places_for(self.rows)

    def figure(self, value: float | None, is_signed: bool = False) -> str:
        if value is None:
            return MISSING
        value = round(value, self.places) + 0
        return "+" * (is_signed and value >= 0) + figures.figure(value, self.places)

    def interval(self, low: float | None, high: float | None, is_signed: bool = False) -> str:
        ends = (self.figure(end, is_signed) for end in (low, high))
        return "" if low is None else " to ".join(ends)

    @property
    def verdict(self) -> str:
        first, *others = self.groups
        verdict = why_apart(self.board, self.groups)[0] if others else first.verdict
        for name in sorted(self.short_names, key=len, reverse=True):
            verdict = verdict.replace(name, self.short_names[name])
        return verdict

    @cached_property
    def short_names(self) -> dict[str, str]:
        return short_names(row["model"] for row in self.rows)

    @property
    def is_established(self) -> bool:
        return len(self.groups) == 1 and self.groups[0].is_established

    def leaders(self, most: int) -> list[str]:
        return [row["model"] for row in self.rows[:most]]

    def legend(self, models: list[str]) -> dict[str, int]:
        """Give the first few models a marker each. One keeps its usual marker, chart to chart."""
        charted = models[:MOST_CHARTED]
        kept = {model: n for model, n in self.usual_markers.items() if model in charted}
        free = (n for n in range(MOST_CHARTED) if n not in kept.values())
        return {model: kept[model] if model in kept else next(free) for model in charted}

    @property
    def markers(self) -> dict[str, int]:
        return self.legend(self.leaders(MOST_CHARTED))

    def ranked(self, models: Container[str]) -> list[str]:
        """Return those of the models that are on this leaderboard, best first."""
        return [row["model"] for row in self.rows if row["model"] in models]

    def here(self, category_column: str = "") -> str:
        """Return the condition that keeps a mart's rows of this window and category."""
        return (
            f"time_window = {literal(self.window.name)} and "
            f"{category_column or BOARDS[self.board].category} = {literal(self.category)}"
        )

    def read(self, mart: str) -> list[Row]:
        models = listed(row["model"] for row in self.rows)
        return self.marts.dicts(f"from marts.{mart} where {self.here()} and model in ({models})")

    @property
    def flags(self) -> list[str]:
        """Return what names this leaderboard to a command, after the board."""
        metric = ["--metric", self.of.metric] if self.of.metric else []
        category = self.of.suite_id or self.category
        return ["--window", self.window.name, "--category", category, *metric]

    def command(self, *more: str) -> str:
        return command("leaderboard", self.board, *self.flags, *more)

    def only_leaders(self, most: int, where: str) -> list[str]:
        return left_out(most, len(self.rows), "models, best first", where)


def listed(names: Iterable[str]) -> str:
    return ", ".join(map(literal, names))
