"""Chooses the cases to show beside a gate's outcome."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from scorehouse.query.gate import GateReport, Tested
    from scorehouse.query.pairing import Change, Measure


class Moved(NamedTuple):
    """One metric of one case, for one of the candidate's systems."""

    model: str
    measure: Measure
    change: Change
    gain: float


class FlipCounts(NamedTuple):
    """Distinct cases, however many metrics and variants each flipped in."""

    worse: int
    better: int
    both_ways: int


def flips(report: GateReport) -> list[Moved]:
    """Return every change in what is pass or fail, worst first."""
    found = (
        each
        for test, moved in _by_test(report)
        if test.is_pass_or_fail and test.measure.direction != "unknown"
        for each in moved
    )
    return sorted(dict.fromkeys(found), key=lambda each: each.gain)


def count_cases(flipped: list[Moved]) -> FlipCounts:
    worse, better = (
        {(each.measure.suite_id, each.change.case_id) for each in flipped if way * each.gain > 0}
        for way in (-1, 1)
    )
    return FlipCounts(len(worse - better), len(better - worse), len(worse & better))


def largest_changes(report: GateReport, most: int) -> list[Moved]:
    """Nearly every grade moves a little, so return only the worst behind each finding."""
    found = (
        each
        for test, moved in _by_test(report)
        if test.finding == "unknown_direction"
        or (test.finding == "regressed" and not test.is_pass_or_fail)
        for each in sorted(moved, key=_harm)[:most]
    )
    return list(dict.fromkeys(found))


def worst_cases(report: GateReport, most: int) -> list[Moved]:
    """Return the cases that did most to keep it from passing, each once."""
    found: dict[tuple[str, str | None, str], Moved] = {}
    for system, label, fault in report.faults():
        tests = system.slices.get(label, system.tests)
        parts = [fault] if fault.measure.suite_id else [each for each in tests if each.is_suite]
        model = system.match.candidate.model
        for each in sorted((m for test in parts for m in _moved(model, test)), key=_harm)[:most]:
            if _harm(each) < 0:
                found.setdefault((model, each.measure.suite_id, each.change.case_id), each)
    return list(found.values())[:most]


def _harm(moved: Moved) -> float:
    """With no direction, any change counts against it."""
    return moved.gain or -abs(moved.change.new - moved.change.old)


def _by_test(report: GateReport) -> Iterator[tuple[Tested, Iterator[Moved]]]:
    """The slices that regressed come first, and their cases again with the whole."""
    for system in report.systems:
        sliced = (test for tests in system.slices.values() for test in tests)
        found = (test for test in sliced if test.finding in ("regressed", "unknown_direction"))
        for test in (*found, *system.tests):
            yield test, _moved(system.match.candidate.model, test)


def _moved(model: str, test: Tested) -> Iterator[Moved]:
    return (Moved(model, test.measure, each, test.gain(each)) for each in test.changes)
