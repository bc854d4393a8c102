"""What changed: the regressions that the gate finds in the runs that stand."""

from __future__ import annotations

from dataclasses import dataclass

from scorehouse.query.figures import figure, places_for
from scorehouse.query.leaderboard import ALL
from scorehouse.query.regressions import Regression, find_regressions
from scorehouse.report.parts import MOST_FINDINGS, command, counted
from scorehouse.stats.gate import Finding
from scorehouse.store.marts import Marts


@dataclass(frozen=True)
class Changes:
    summary: str
    found: list[tuple[str, str]]  # a sentence, and the command that shows the cases


def read_changes(marts: Marts) -> Changes | None:
    result = find_regressions(marts)
    if not result.tested_count and not result.found:
        return None
    count = sum(each.finding == Finding.REGRESSED for each in result.found)
    summary = (
        f"{counted(count, 'significant regression') if count else 'No significant regression'}, "
        f"from testing {counted(result.tested_count, 'latest run')} against the run before, "
        "with a correction for the number of tests."
    )
    if result.found[MOST_FINDINGS:]:
        summary += (
            f" Showing {MOST_FINDINGS} of {len(result.found):,} findings, the surest. "
            "`scorehouse gate --baseline previous --candidate RUN` tests any run."
        )
    return Changes(summary, [(_told(each), _gate(each)) for each in result.found[:MOST_FINDINGS]])


def _told(change: Regression) -> str:
    old, new = change.baseline, change.candidate
    name = "the mean of its suites" if change.measure.name == ALL else change.measure.name
    rival = "" if old.model == new.model else f" of {old.model}"
    runs = f"in the run {new.run_id}, against {old.run_id}{rival}"
    if change.finding == Finding.ERRORS:
        errors = counted(change.error_count, "error")
        return f"{new.model} had {errors} on {name} {runs}, so the gate is inconclusive."
    places = places_for([{"ci_low": change.ci_low, "ci_high": change.ci_high}])
    difference = change.difference or 0
    told = (
        f"{new.model} {'fell' if difference < 0 else 'rose'} by {figure(abs(difference), places)} "
        f"on {name} {runs}"
    )
    # The scores are each run's own, so they may be of more cases than the two share.
    before, after = change.baseline_score, change.candidate_score
    if before is not None and after is not None and abs(after - before - difference) < 1e-9:
        told += f": from {figure(before, places)} to {figure(after, places)}"
    span = ""
    if change.ci_low is not None:
        span = f"; 95% interval {figure(change.ci_low, places)} to {figure(change.ci_high, places)}"
    which_way = {"lower": " Lower is better.", "unknown": " It is not known which way is better."}
    shared = counted(change.shared_count, "shared case")
    return f"{told} ({shared}{span}).{which_way.get(change.measure.direction, '')}"


def _gate(change: Regression) -> str:
    old, new = change.baseline, change.candidate
    return command(
        "gate", "--baseline", old.run_id, "--candidate", new.run_id, "--model", new.model
    )
