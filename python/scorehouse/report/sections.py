"""Chooses which leaderboards the page holds, and what each board's controls offer."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import datetime
from typing import NamedTuple

from scorehouse.query.leaderboard import ALL, ALL_TIME, BOARDS, DEFAULT_WINDOW, METRICS
from scorehouse.report.parts import (
    MOST_CATEGORIES,
    MOST_CATEGORY_ROWS,
    MOST_METRICS,
    MOST_MODELS,
    left_out,
)
from scorehouse.report.slices import WORDING, Category, Slice, Window
from scorehouse.store.connection import literal
from scorehouse.store.marts import Marts

_CATEGORIES = f"""
select category, any_value(suite_id), any_value(metric), coalesce(any_value(is_rate), false),
    count(distinct model)
from marts.leaderboards left join (
    select '{METRICS}' as board, category, suite_id, metric, is_rate from marts.metric_definitions
) using (board, category)
where board = {{board}}
group by category
order by category != '{ALL}', any_value(metric) = 'pass', sum(item_count) desc, category
"""


class Topic(NamedTuple):
    """A choice of the category control: one category, or all the metrics of a suite."""

    value: str
    label: str
    categories: list[Category]


@dataclass(frozen=True)
class Section:
    """One board. It opens on `topic` in `window`."""

    board: str
    windows: list[Window]
    topics: list[Topic]
    window: Window
    topic: Topic
    slices: dict[tuple[Category, Window], Slice]
    notes: list[str]

    def filled(self, topic: Topic, window: Window) -> list[Slice]:
        views = (self.slices[category, window] for category in topic.categories)
        return [view for view in views if view.rows]

    @property
    def window_options(self) -> list[tuple[str, str]]:
        return [(window.name, window.label.capitalize()) for window in self.windows]

    @property
    def topic_options(self) -> list[tuple[str, str]]:
        return [(topic.value, topic.label) for topic in self.topics]

    @property
    def opening(self) -> list[Slice]:
        return self.filled(self.topic, self.window)


def read_sections(marts: Marts, as_of: datetime) -> list[Section]:
    """Return each board that has any row."""
    windows = _read_windows(marts)
    sections: list[Section] = []
    for board in WORDING:
        # With no scores there is only the metric `pass`, which would repeat the suites board.
        if board == METRICS and not marts.column("select 1 from marts.metric_results limit 1"):
            continue
        sizes = marts.rows(_CATEGORIES.format(board=literal(board))).values
        if not sizes:
            continue
        kept = _within_budget([(Category(*names), size) for *names, size in sizes])
        is_pooled = board != METRICS
        what = f"{WORDING[board].categories}, those with the most data"
        mart = f"marts.{BOARDS[board].mart}"
        notes = left_out(len(kept) - is_pooled, len(sizes) - is_pooled, what, mart)
        topics = _topics(board, kept) if is_pooled else _metric_topics(kept)
        topic = next(topic for topic in topics if kept[0] in topic.categories)
        window = _opening_window(marts, board, windows)
        first = Slice(marts, board, window, kept[0], as_of, {})
        first = replace(
            first, usual_markers=(sections[0].opening[0] if sections else first).markers
        )
        slices = {(of, each): replace(first, of=of, window=each) for of in kept for each in windows}
        sections.append(Section(board, windows, topics, window, topic, slices, notes))
    return sections


def _read_windows(marts: Marts) -> list[Window]:
    days = marts.build()["policy"]["time_windows"]
    starts = marts.rows("select time_window, starts_at from policy.time_windows order by window_no")
    return [
        Window(name, f"last {days[name]} days" if days.get(name) else "all time", starts_at)
        for name, starts_at in starts.values
    ]


def _opening_window(marts: Marts, board: str, windows: list[Window]) -> Window:
    """Open on 30d, else the shortest window with data. Scores often have no time, so on all."""
    names = marts.column(
        f"select distinct time_window from marts.leaderboards where board = {literal(board)}"
    )
    filled = [window for window in windows if window.name in names]
    if board == METRICS:
        return next((each for each in filled if each.name == ALL_TIME), filled[-1])
    return next((each for each in filled if each.name == DEFAULT_WINDOW), filled[0])


def _within_budget(sizes: list[tuple[Category, int]]) -> list[Category]:
    most = MOST_CATEGORIES + 1 if sizes[0][0].name == ALL else MOST_METRICS
    kept, rows = [], 0
    for category, model_count in sizes[:most]:
        rows += min(model_count, MOST_MODELS)
        if rows > MOST_CATEGORY_ROWS:
            break
        kept.append(category)
    return kept


def _topics(board: str, categories: list[Category]) -> list[Topic]:
    pooled, *others = categories
    return [
        Topic(ALL, f"All {WORDING[board].categories}", [pooled]),
        *(Topic(each.name, each.name, [each]) for each in sorted(others)),
    ]


def _metric_topics(categories: list[Category]) -> list[Topic]:
    suites = defaultdict(list)
    for category in sorted(categories):
        suites[category.suite_id].append(category)
    topics = []
    for suite, own in suites.items():
        topics += [Topic(f"{suite}:{ALL}", f"{suite}: all metrics", own)] * (len(own) > 1)
        topics += [Topic(each.name, f"{suite}: {each.metric}", [each]) for each in own]
    return topics
