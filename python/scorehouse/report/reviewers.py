"""The reviewer audit: each reviewer's measured biases, and whether the winner rests on one."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from itertools import chain, zip_longest

from scorehouse.query.leaderboard import in_words
from scorehouse.report.parts import (
    MISSING,
    MOST_FINDINGS,
    MOST_LISTED,
    Cell,
    Row,
    Table,
    figure,
    interval,
    left_out,
    sentence,
)
from scorehouse.store.marts import Marts

# Each column of marts.reviewer_audit: its heading, format and meaning.
_BIASES = {
    "self_preference": ("Self-preference", "+z.3f", "points it gives itself beyond the others'"),
    "position_bias": ("Position bias", "+z.3f", "points gained by being shown first"),
    "length_bias": ("Length bias", "+z.3f", "how much more it rewards length than the others do"),
    "harshness": ("Harshness", "+z.2f", "the others' mean score less its own"),
}
_HABITS = {
    "agreement": ("Agreement", "z.2f", "with the others' order, from -1 to 1"),
    "mismatch_rate": ("Mismatches", ".1%", "rankings at odds with its own scores"),
    "abstention_rate": ("Abstentions", ".1%", "reviews with no ballot"),
    "repair_rate": ("Repairs", ".1%", "ballots that had to be repaired"),
}


# What to do about a reviewer with each bias. That for self-preference depends on the settings.
_ADVICE = {
    "position_bias": (
        "swayed by the order of the answers",
        "Shuffle the order for each review, so that it evens out.",
    ),
    "length_bias": (
        "at odds with the others over length",
        "Say in the reviewers' prompt what length is worth.",
    ),
    "harshness": (
        "harsher or more lenient than the others",
        "Read the rubric leaderboard's calibrated score, which allows for that.",
    ),
}


@dataclass(frozen=True)
class ReviewerAudit:
    self_preference: str
    findings: list[str]
    table: Table
    meanings: dict[str, str]
    notes: list[str]


def read_audit(marts: Marts, settings: Row) -> ReviewerAudit | None:
    everyone = marts.dicts("from marts.reviewer_audit order by review_count desc, reviewer")
    if not everyone:
        return None
    # The biases have different units, so the worst of each comes first, then the next of each.
    biased = {
        name: sorted((row for row in everyone if _least(row, name)), key=partial(_worst, name))
        for name in _BIASES
    }
    in_turn = filter(None, chain.from_iterable(zip_longest(*biased.values())))
    flagged = {row["reviewer"]: row for row in in_turn}
    others = [row for row in everyone if row["reviewer"] not in flagged]
    rows = [*flagged.values(), *others][: min(max(len(flagged), MOST_LISTED), MOST_FINDINGS)]
    columns = {
        name: column
        for name, column in (_BIASES | _HABITS).items()
        if any(row[name] is not None for row in rows)
    }
    cells: list[list[str | Cell]] = [
        [
            row["reviewer"],
            f"{row['review_count']:,}",
            *(_effect(row, name, pattern) for name, (_, pattern, _) in columns.items()),
        ]
        for row in rows
    ]
    self_preference = _self_preference(marts, settings)
    findings = [
        self_preference,
        *(
            f"The reviewer{'s' * (len(biased[name]) > 1)} "
            f"{in_words([row['reviewer'] for row in biased[name]])} "
            f"{'appear' if biased[name][1:] else 'appears'} {habit}. {advice}"
            for name, (habit, advice) in _ADVICE.items()
            if biased[name]
        ),
        _influence(marts) if everyone[1:] else "",
    ]
    return ReviewerAudit(
        self_preference,
        list(filter(None, findings)),
        Table(["Reviewer", "Reviews", *(title for title, _, _ in columns.values())], cells),
        {title: meaning for title, _, meaning in columns.values()},
        left_out(
            len(rows),
            len(everyone),
            "reviewers: those marked ◆, worst first, and then the busiest",
            "marts.reviewer_audit",
        ),
    )


def _least(row: Row, name: str) -> float:
    """Return the smallest size of bias that the interval allows: 0 if it holds zero."""
    low, high = row[f"{name}_ci_low"], row[f"{name}_ci_high"]
    return 0 if low is None else max(low, -high, 0)


def _worst(name: str, row: Row) -> float:
    return -abs(float(row[name]))


def _effect(row: Row, name: str, pattern: str) -> Cell:
    footnote = sentence(row[f"{name}_note"])
    if row[name] is None:
        return Cell(MISSING, footnote=footnote)
    text = figure(row[name], pattern)
    detail = interval(row[f"{name}_ci_low"], row[f"{name}_ci_high"], pattern)
    if name in _BIASES and _least(row, name):
        return Cell(f"◆ {text}", detail, "worse", footnote)
    return Cell(text, detail, footnote=footnote)


def _self_preference(marts: Marts, settings: Row) -> str:
    found = marts.column(
        "select reviewer from marts.reviewer_audit where self_preference_ci_low > 0 "
        "order by self_preference desc, reviewer"
    )
    if not found:
        return ""
    verb = "appears to favour its" if len(found) == 1 else "appear to favour their"
    if not settings["exclude_self_votes"]:
        advice = "Self-votes count here; set exclude_self_votes=true and self_vote_slots=close."
    elif settings["self_vote_slots"] == "close":
        advice = "With self_vote_slots=close in force, that moves no council score."
    else:
        advice = (
            "Self-votes earn nothing, but they still push rivals down the ballot. "
            "The setting self_vote_slots=close ends that."
        )
    return f"{in_words(found)} {verb} own answers. {advice}"


def _influence(marts: Marts) -> str:
    if marts.column(
        "select 1 from marts.leaderboards where board = 'council' and time_window = 'all' "
        "and category = '(all)' and comparison_group > 1 limit 1"
    ):
        return ""  # models that never met have no first place between them
    leaders = marts.rows(
        "select left_out_reviewer, bool_and(final_rank is not distinct from 1) "
        "from marts.reviewer_influence where baseline_rank = 1 group by 1 order by 1"
    ).values
    if decisive := [reviewer for reviewer, is_still_first in leaders if not is_still_first]:
        return (
            "First place on the all-time council leaderboard changes if you leave out "
            f"{in_words(decisive, 'or')}."
        )
    steady = "The all-time council leader stays first whichever one reviewer is left out."
    return steady if leaders else ""
