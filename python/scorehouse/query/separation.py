"""Says in one short sentence whether the data separates two systems, and if not, why not."""

from __future__ import annotations

from scorehouse.query.figures import figure, places_for
from scorehouse.query.groups import Group, Row
from scorehouse.query.leaderboard import in_words
from scorehouse.stats.intervals import ALPHA
from scorehouse.store.connection import literal
from scorehouse.store.marts import Marts

# How a row of `marts.model_comparisons` is read. The first that holds stands.
READING = f"""case
    when difference is null or comparison_group is null then 'apart'
    when verdict != 'undecided' then verdict
    when p_adjusted is null or p_adjusted < {ALPHA} or ci_low is null then 'untested'
    when p_value < {ALPHA} then 'corrected'
    else 'undecided'
end"""
SENTENCES = {
    "apart": "They have nothing in common, so they cannot be compared.",
    "a_better": "{a} is better.",
    "b_better": "{b} is better.",
    "untested": "No verdict.",
    "corrected": "Not separated. This pair alone would be, but not after the correction for "
    "testing many pairs, which the interval leaves out.",
    "undecided": "Not separated. The gap may be anywhere in the interval.",
}

_LONGEST_LIST = 60

_RIVALS = f"""
select *, {READING} as reading, if(model_a = {{leader}}, model_b, model_a) as rival
from marts.model_comparisons
where board = {{board}} and time_window = {{time_window}} and category = {{category}}
    and {{leader}} in (model_a, model_b) and comparison_group is not null
"""


def short_verdict(marts: Marts, group: Group, scale: float | None) -> str:
    """Return the group's verdict, with any doubt about its leader put in terms of the gap."""
    first = group.rows[0]
    if first["group_rank"] is None or group.is_established or not group.rows[1:]:
        return group.verdict
    leader = first["model"]
    key = {name: literal(first[name]) for name in ("board", "time_window", "category")}
    pairs = {
        pair["rival"]: pair for pair in marts.dicts(_RIVALS.format(leader=literal(leader), **key))
    }
    rivals = [pairs[row["model"]] for row in group.rows if row["model"] in pairs]
    close = [pair for pair in rivals if pair["reading"] in ("corrected", "undecided")]
    if not close:
        return group.verdict
    doubted = [pair for pair in rivals if pair["verdict"] == "undecided"]
    gap = max(max(-pair["ci_low"], pair["ci_high"]) for pair in close)
    size = figure(gap, places_for(group.rows))
    is_tie = (
        scale is not None
        and marts.are_current
        and gap <= marts.column("select tie_share::double from policy.settings")[0] * scale
        and all((pair["reading"], pair["method"]) == ("undecided", "paired") for pair in doubted)
    )
    if is_tie:
        sentence = f"{leader} is statistically tied with {_named(doubted)}, to within {size}"
    else:
        sentence = f"{leader} is not separated from {_named(doubted)}"
        if corrected := [pair for pair in close if pair["reading"] == "corrected"]:
            some = "" if corrected == doubted else f"for {_named(corrected, 'of them')}, "
            sentence += f" ({some}only because of the correction for many pairs)"
        is_bounded = close == doubted and (scale is None or gap < scale)
        sentence += f": the gap may be {f'as large as {size}' if is_bounded else 'large'}"
    if ahead := [pair for pair in rivals if pair["rival"] == _winner(pair)]:
        sentence += f"; it did worse than {_named(ahead)} on what they both attempted"
    return f"{sentence}."


def _winner(pair: Row) -> str | None:
    return {"a_better": pair["model_a"], "b_better": pair["model_b"]}.get(pair["verdict"])


def _named(pairs: list[Row], counted_as: str = "other models") -> str:
    names = in_words([pair["rival"] for pair in pairs])
    return f"{len(pairs)} {counted_as}" if pairs[1:] and len(names) > _LONGEST_LIST else names
