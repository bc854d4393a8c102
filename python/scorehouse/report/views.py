"""Renders what a board shows for each choice of its controls."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

import jinja2
from markupsafe import Markup

from scorehouse.query.leaderboard import BOARDS, METRICS
from scorehouse.report import breakdowns, panels
from scorehouse.report.graders import calibration
from scorehouse.report.metrics import overview
from scorehouse.report.packing import Numbered
from scorehouse.report.parts import (
    MOST_COMPARED,
    MOST_GROUPS,
    MOST_MODELS,
    MOST_PANELLED,
    Panel,
    Row,
    left_out,
)
from scorehouse.report.sections import Section, Topic
from scorehouse.report.slices import Slice, Window
from scorehouse.report.standings import Standings, key, standings
from scorehouse.report.tags import tag_panels

_SHARED_PANELS = (panels.trend, panels.head_to_head, panels.cost)
_OWN_PANELS: dict[str, tuple[Callable[[Slice], Panel | None], ...]] = {
    "council": (),
    "rubric": (breakdowns.dimensions, breakdowns.ceilings),
    "suites": (breakdowns.failures,),
    "judge": (breakdowns.anomalies, breakdowns.grades),
    METRICS: (calibration,),
}


class Block(NamedTuple):
    """One comparison group, which shares no axis, chart or grid with another."""

    view: Slice
    standings: Standings
    panels: list[Panel]


def render_views(templates: jinja2.Environment, section: Section, has_tags: bool) -> Row:
    """Return a board's distinct views, and which one each topic has in each window."""
    numbers = Numbered()
    chosen = [
        [numbers[_view(templates, section, topic, each, has_tags)] for each in section.windows]
        for topic in section.topics
    ]
    return {"chosen": chosen, "html": list(numbers)}


def opening_view(section: Section, views: Row) -> Markup:
    by_window = views["chosen"][section.topics.index(section.topic)]
    return Markup(views["html"][by_window[section.windows.index(section.window)]])


def _view(
    templates: jinja2.Environment, section: Section, topic: Topic, window: Window, has_tags: bool
) -> str:
    views = section.filled(topic, window)
    if not views:
        return templates.get_template("empty.html").render(
            board=section.board,
            records=BOARDS[section.board].records,
            filled=[each for each in section.windows if section.filled(topic, each)],
        )
    if topic.categories[1:]:
        return templates.get_template("overview.html").render(views=views, grid=overview(views))
    [view] = views
    blocks = list(_blocks(view, has_tags))
    notes = left_out(len(blocks), len(view.groups), "groups, the largest", view.command())
    if blocks[MOST_PANELLED:]:
        notes.append(f"Only the first {MOST_PANELLED} groups have details.")
    template = templates.get_template("view.html")
    return template.render(view=view, blocks=blocks, key=key(view), notes=notes)


def _blocks(whole: Slice, has_tags: bool) -> Iterator[Block]:
    room = MOST_MODELS
    for number, view in enumerate(whole.apart()[:MOST_GROUPS]):
        made = []
        if number < MOST_PANELLED:
            made = [make(view) for make in (*_SHARED_PANELS, *_OWN_PANELS[view.board])]
            made += tag_panels(view) if has_tags else []
        yield Block(view, standings(view, max(room, MOST_COMPARED)), list(filter(None, made)))
        room -= len(view.rows)
