"""Which established leaders of one build are no longer first in another."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from operator import itemgetter

from scorehouse.query.leaderboard import in_words
from scorehouse.query.movements import Row
from scorehouse.store.marts import Marts
from scorehouse.terminal import name_parts

_place = itemgetter("board", "time_window", "category")

# Alone in first place of a group of several. With no `rank_worst`, its lead cannot be ruled out.
_LEADERS = """
select board, time_window, category, model, rank_worst is not null as is_known
from ({standings})
where final_rank is not null
window rivals as (
    partition by board, time_window, category, coalesce(comparison_group, 1) order by final_rank
    rows between unbounded preceding and unbounded following
)
qualify final_rank = first_value(final_rank) over rivals
    and final_rank < nth_value(final_rank, 2) over rivals
    and coalesce(rank_worst, 1) = 1
"""


@dataclass(frozen=True)
class Lead:
    """A lead that has ended."""

    row: Row  # the old leader's move
    is_known: bool  # whether history says that the lead was established
    successors: list[str]  # who is first now; nobody, if its whole group has gone

    @property
    def is_lost(self) -> bool:
        return bool(self.successors)


def ended_leads(
    marts: Marts, old_standings: str, moves: list[Row], aliases: Mapping[str, str]
) -> list[Lead]:
    """`moves` holds every row of each leaderboard to look at, whether or not it moved."""
    leaders = {
        (_place(row), row["model"]): row["is_known"]
        for row in marts.dicts(_LEADERS.format(standings=old_standings))
    }
    boards = defaultdict(list)
    for row in moves:
        boards[_place(row)].append(row)
    ended = []
    for row in moves:
        if (key := (_place(row), row["old_model"])) not in leaders:
            continue
        board = boards[_place(row)]
        heirs = _heirs(row, board, aliases)
        if all(heir["new_group_rank"] != 1 for heir in heirs):
            groups = {each["comparison_group"] for each in heirs or [row]}
            first = (each for each in board if each["new_group_rank"] == 1)
            successors = [each["model"] for each in first if each["comparison_group"] in groups]
            ended.append(Lead(row, leaders[key], successors))
    return ended


def _heirs(leader: Row, board: list[Row], aliases: Mapping[str, str]) -> list[Row]:
    """Return the leader's new row, or those of the names that a split, merge or alias gave it."""
    if leader["new_model"] is not None:
        return [leader]
    model, settings = name_parts(leader["old_model"])

    def is_heir(row: Row) -> bool:
        other, others = name_parts(row["new_model"])
        if other == model:
            is_related = row["old_model"] is None
        else:
            is_related = aliases.get(other, other) == aliases.get(model, model)
        return is_related and (set(settings) <= set(others) or set(others) <= set(settings))

    return [row for row in board if row["new_model"] is not None and is_heir(row)]


def describe_leads(leads: list[Lead]) -> list[str]:
    """Return a sentence for each, the lost ones first. Windows that agree share one."""
    windows = defaultdict(list)
    for lead in sorted(leads, key=lambda each: not each.is_lost):
        board, window, category = _place(lead.row)
        windows[board, category, _what_happened(lead)].append(window)
    return [
        f"{board}, {category}, {' '.join(names)}: {what}"
        for (board, category, what), names in windows.items()
    ]


def _what_happened(lead: Lead) -> str:
    leader = lead.row["old_model"]
    if not lead.is_lost:
        return f"{leader} led, but nobody is ranked there now. That is no change of leader."
    verb = "share first place" if lead.successors[1:] else "is first"
    now = f"now {in_words(lead.successors)} {verb}."
    if lead.is_known:
        return f"{leader} had an established lead, and {now}"
    return f"{leader} was first, and {now} History does not say whether that lead was established."
