"""Who moved between two published builds, and whether policy, data or the window changed."""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import Any

from scorehouse.errors import UsageError
from scorehouse.query.leaders import describe_leads, ended_leads
from scorehouse.query.movements import View, compare_leaderboards, has_moved
from scorehouse.query.rule_changes import rule_changes
from scorehouse.store.connection import literal
from scorehouse.store.marts import Marts, Rows

LATEST, PREVIOUS = "latest", "previous"
Build = dict[str, Any]
# Release 0.1 kept no groups, so its builds take the published one's.
_STANDINGS = """
select
    history.* exclude (comparison_group),
    coalesce(history.comparison_group, today.comparison_group) as comparison_group,
    null as grade
from marts.leaderboard_history as history
left join marts.leaderboards as today using (board, time_window, category, model)
where history.build_id = {build_id}
"""


@dataclass(frozen=True)
class Difference:
    heading: str
    rule_changes: list[str]
    causes: list[str]  # in words: data, window and code
    rows: Rows
    outcome: str
    ended_leads: list[str]  # in words
    has_leader_changed: bool


def diff_builds(marts: Marts, old_name: str, new_name: str, view: View) -> Difference:
    old, new = _published_build(marts, old_name), _published_build(marts, new_name)
    standings = [_STANDINGS.format(**build) for build in (old, new)]
    windows = old["policy"]["time_windows"] | new["policy"]["time_windows"]
    view.check(marts, " union all ".join(standings), windows)
    moves = compare_leaderboards(marts, standings[0], standings[1], view)
    facts = {
        "old_build_id": old["build_id"],
        "new_build_id": new["build_id"],
        "policy_changed": old["policy_hash"] != new["policy_hash"],
        "data_changed": old["data_revision"] != new["data_revision"],
        "window_changed": _windows(old) != _windows(new),
    }
    aliases = old["policy"]["model_aliases"] | new["policy"]["model_aliases"]
    leads = ended_leads(marts, standings[0], moves.seen, aliases)
    lost = {id(lead.row) for lead in leads if lead.is_lost}
    # When two groups join, a leader can lose first place without having moved.
    rows = [
        row | facts | {"lost_lead": id(row) in lost}
        for row in moves.seen
        if view.with_unmoved or has_moved(row) or id(row) in lost
    ]
    # History keeps no grades.
    ungraded = [name for name in moves.rows.columns if not name.endswith("_grade")]
    causes = [
        f"Data: {_data_change(marts, old, new) if facts['data_changed'] else 'unchanged'}.",
        f"Window: {_window_change(old, new) if facts['window_changed'] else 'unchanged'}.",
        *(
            f"{part.capitalize()}: changed, {old[part]} to {new[part]}."
            for part in ("version", "engine")
            if old[part] != new[part]
        ),
    ]
    return Difference(
        f"From {_described(old)} to {_described(new)}",
        rule_changes(old, new),
        causes,
        Rows.from_dicts(rows, [*ungraded, *facts, "lost_lead"]),
        moves.outcome,
        describe_leads(leads),
        bool(lost),
    )


def _published_build(marts: Marts, name: str) -> Build:
    build_id = _build_id(marts, name.strip().lower())
    # An old build leaves the text of its policy to the last one that shares it.
    [build] = marts.dicts(
        "select * replace (max(policy) over (partition by policy_hash) as policy) "
        f"from audit.builds qualify build_id = {build_id}"
    )
    if build["status"] != "success":
        why = f"it failed: {build['error']}" if build["error"] else f"it is {build['status']}"
        raise UsageError(f"build {build_id} published no leaderboards; {why}")
    if _has_expired(marts, build):
        [kept] = marts.dicts("from policy.settings")
        [nearest] = marts.column(
            "select min(build_id) from (select build_id from marts.leaderboard_history "
            f"union all select build_id from policy.settings) where build_id > {build_id}"
        )
        raise UsageError(
            f"the leaderboards of build {build_id} have expired; the next that is kept is build "
            f"{nearest}. History holds the last {kept['history_recent_builds']} builds, and each "
            f"day's last for {kept['history_daily_days']} days (history_recent_builds and "
            "history_daily_days in scoring_parameters.csv)."
        )
    return build | {part: json.loads(build[part]) for part in ("policy", "settings")}


def _build_id(marts: Marts, name: str) -> int:
    published: list[int] = marts.column(
        "select build_id from audit.builds where status = 'success' order by build_id desc limit 2"
    )
    latest = published[0]
    if name == LATEST:
        return latest
    if name == PREVIOUS:
        if not published[1:]:
            raise UsageError(f"there is no previous build: only build {latest} has been published")
        return published[1]
    if not (name.isascii() and name.isdigit()):
        raise UsageError(f"a build is a number, {LATEST} or {PREVIOUS}, not {name!r}")
    found: list[int] = marts.column(
        f"select build_id from audit.builds where build_id = try_cast({literal(name)} as bigint)"
    )
    if not found:
        raise UsageError(
            f"no build {name} has been published; the latest is {latest}. `scorehouse status` "
            "shows any failure since, and audit.builds lists the earlier builds."
        )
    return found[0]


def _has_expired(marts: Marts, build: Build) -> bool:
    """A build has no history when that was pruned, but also when its leaderboards were empty."""
    if not build["data_revision"] or marts.dicts(f"{_STANDINGS.format(**build)} limit 1"):
        return False
    return bool(
        marts.column(
            "select count(*) filter (status = 'success') "
            ">= min((policy ->> '$.parameters.history_recent_builds')::integer) "
            f"from audit.builds where build_id > {build['build_id']}"
        )[0]
    )


def _described(build: Build) -> str:
    return f"build {build['build_id']} ({build['built_at']:%Y-%m-%d %H:%M} UTC)"


def _windows(build: Build) -> tuple[object, object]:
    return build["as_of"], build["policy"]["time_windows"]


def _window_change(old: Build, new: Build) -> str:
    if old["as_of"] == new["as_of"]:
        return "changed, in time_windows.csv"
    ends = " to ".join(build["as_of"].isoformat(" ", "seconds") for build in (old, new))
    return f"changed; as_of, where the windows end, {ends} UTC"


def _data_change(marts: Marts, old: Build, new: Build) -> str:
    first, last = (literal(str(time)) for time in sorted([old["built_at"], new["built_at"]]))
    [records] = marts.column(
        "select sum(records_accepted) from audit.loads "
        f"where records_accepted > 0 and loaded_at > {first} and loaded_at <= {last}"
    )
    if not records:
        return "changed; records were forgotten or erased, then or since"
    return f"changed; new or corrected records between the two: {records:,}"
