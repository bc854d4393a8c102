"""Parts a leaderboard into its comparison groups, and says in words what each one shows."""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Any

from scorehouse.query.caveats import read_caveats
from scorehouse.query.leaderboard import ALL, BOARDS, in_words
from scorehouse.store.connection import literal
from scorehouse.store.marts import Marts

Row = dict[str, Any]
_Pairs = dict[tuple[str, str, str, str], Row]
_LONGEST_LIST = 100

# Only a group's first needs its pairs, and a board has as many as its models squared.
_LEADERS_PAIRS = """
with leaders as (
    select time_window, category, min(model) as leader from {leaderboards}
    where {here} and group_rank = 1 group by time_window, category, comparison_group
),
pairs as (from {comparisons} where {here} and comparison_group is not null)
select pairs.*, leader, model_b as rival, verdict = 'b_better' as is_ahead
from pairs inner join leaders using (time_window, category) where leader = model_a
union all
select pairs.*, leader, model_a, verdict = 'a_better'
from pairs inner join leaders using (time_window, category) where leader = model_b
"""


@dataclass(frozen=True)
class Group:
    rows: list[Row]  # of `marts.leaderboards`, best first, each with its `caveat`
    title: str  # which group it is and what it ran; empty when there is nothing to say
    verdict: str

    @property
    def is_established(self) -> bool:
        return len(self.rows) > 1 and self.rows[0]["rank_worst"] == 1


def read_groups(
    marts: Marts, board: str, window: str, categories: list[str]
) -> dict[str, list[Group]]:
    """Return the groups of each of these categories, largest first."""
    within = f"board = {literal(board)} and time_window = {literal(window)}"
    here = f"{within} and category in ({', '.join(map(literal, categories)) or 'null'})"
    rows = marts.dicts(
        f"from marts.leaderboards where {here} order by comparison_group, group_rank, model"
    )
    caveats = read_caveats(marts, board, window, rows)
    members: dict[str, dict[int, list[Row]]] = {name: defaultdict(list) for name in categories}
    for row, caveat in zip(rows, caveats, strict=True):
        members[row["category"]][row["comparison_group"]].append(row | {"caveat": caveat})
    pairs = leaders_pairs(marts, here, "marts.leaderboards", "marts.model_comparisons")
    found = {}
    for category, groups in members.items():
        ran = _what_each_ran(marts, within) if category == ALL and groups else {}
        found[category] = [
            Group(
                own,
                _title(board, number, len(groups), ran.get(number, [category]), category == ALL),
                verdict_on(own, pairs, is_whole_board=len(groups) == 1),
            )
            for number, own in groups.items()
        ]
    return found


def leaders_pairs(marts: Marts, here: str, leaderboards: str, comparisons: str) -> _Pairs:
    query = _LEADERS_PAIRS.format(here=here, leaderboards=leaderboards, comparisons=comparisons)
    return {
        (pair["time_window"], pair["category"], pair["leader"], pair["rival"]): pair
        for pair in marts.dicts(query)
    }


def why_apart(board: str, groups: list[Group]) -> list[str]:
    """Return the sentence for a board of several groups."""
    reasons = {
        "council": "never met, even through others",
        "suites": "ran different sets of suites",
    }
    reason = reasons.get(board, f"have no {BOARDS[board].scope} in common")
    sentence = f"The {len(groups)} groups {reason}, so their scores cannot be ranked together."
    return [sentence] if groups[1:] else []


def _what_each_ran(marts: Marts, within: str) -> dict[int, list[str]]:
    """Name first what fewest groups ran, so that a list cut short still tells them apart."""
    ran = marts.rows(
        f"""
        select distinct comparison_group, parts.category
        from (select model, category from marts.leaderboards where {within}) as parts
        inner join (from marts.leaderboards where {within} and category = '{ALL}') using (model)
        where parts.category != '{ALL}'
        """
    ).values
    uses = Counter(category for _, category in ran)
    found = defaultdict(list)
    for number, category in sorted(ran, key=lambda each: (uses[each[1]], each[1])):
        found[number].append(category)
    return found


def _title(board: str, number: int, count: int, ran: list[str], is_pooled: bool) -> str:
    scope = BOARDS[board].scopes if ran[1:] else BOARDS[board].scope
    if count > 1:
        return f"Group {number} of {count}, on the {scope} {in_words(ran)}"
    return f"On the {scope} {in_words(ran)}" if is_pooled else ""


def verdict_on(rows: list[Row], pairs: _Pairs, is_whole_board: bool) -> str:
    """Say who leads, and whether the data establishes that."""
    first, others = rows[0], [row for row in rows[1:] if row["score"] is not None]
    leader, place = first["model"], "" if is_whole_board else " in this group"
    place += " that has a score" * (len(others) < len(rows) - 1)
    if first["direction"] == "unknown":
        return "It is not known whether higher or lower is better, so nothing is ranked."
    if first["group_rank"] is None:
        return "Every value is missing, so nothing is ranked."
    if not others:
        return f"{leader} is the only model{place or ' here'}."
    rivals = defaultdict(list)
    for row in others:
        pair = pairs.get((row["time_window"], row["category"], leader, row["model"]))
        rivals[_outcome(pair)].append(row["model"])
    undecided = [*rivals["tied"], *rivals["unpaired"]]
    # Only models that were measured on the same items are called tied.
    if rivals["unpaired"]:
        rivals["tied"].clear()
    doubts = {
        "tied": f"{_named(undecided, 'and', leader)} are statistically tied: "
        f"the data does not establish that {leader} is the better.",
        "unpaired": f"The data does not establish that {leader} is better than "
        f"{_named(undecided, 'or')}.",
        "untested": f"There is too little data to compare {leader} with "
        f"{_named(rivals['untested'], 'or')}.",
        "ahead": f"{leader} stands first, but did worse than {in_words(rivals['ahead'])} "
        "on what they both attempted.",
    }
    if doubted := " ".join(sentence for outcome, sentence in doubts.items() if rivals[outcome]):
        return doubted
    lead = f"{leader} leads, and the data establishes its lead over every other model{place}."
    if not rivals["behind elsewhere"]:
        return lead
    return (
        f"{lead} But {_named(rivals['behind elsewhere'], 'and')} ran other items, as far as the "
        "records show, and those may be harder."
    )


def _named(rivals: list[str], conjunction: str, *first: str) -> str:
    """Count the rivals where their names would swamp the sentence."""
    if rivals[1:] and len(in_words(rivals)) > _LONGEST_LIST:
        rivals = [f"{len(rivals)} other models"]
    return in_words([*first, *rivals], conjunction)


def _outcome(pair: Row | None) -> str:
    if pair is None or pair["p_value"] is None:
        return "untested"
    is_paired = pair["method"] == "paired"
    if pair["verdict"] != "undecided":
        return "ahead" if pair["is_ahead"] else "behind" if is_paired else "behind elsewhere"
    # The same gap on every item has no interval, and is undecided only for want of items.
    if pair["ci_low"] is None and pair["p_value"] < 1:
        return "untested"
    return "tied" if is_paired else "unpaired"
