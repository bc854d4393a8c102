"""`gate`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Any

import typer

from scorehouse.cli.cases_text import brief_description, print_evidence
from scorehouse.cli.options import (
    ByOption,
    Format,
    FormatOption,
    HomeOption,
    WhereOption,
    slicing_of,
)
from scorehouse.cli.output import for_people, print_rows, say, tell
from scorehouse.query.figures import figure, interval_text
from scorehouse.query.gate_cases import Moved, count_cases, flips, largest_changes
from scorehouse.query.leaderboard import ALL, in_words
from scorehouse.warehouse import Warehouse

if TYPE_CHECKING:
    from scorehouse.query.evidence import Evidence
    from scorehouse.query.gate import GateReport, Tested
    from scorehouse.stats.gate import GateRules

_EXIT_CODES = {"pass": 0, "fail": 1, "inconclusive": 4}
_MOST_FLIPS, _MOST_CHANGES = 100, 5
_FINDINGS = {
    "regressed": "the candidate is significantly worse, by more than the margin of {margin:g}",
    "below_floor": "the score of {score} is {past} of {min_score:g}",
    "missing_cases": "the candidate lacks {missing_count} of the baseline's cases",
    "unknown_direction": "the change is significant, but it is not known which way is better",
    "errors": "errors could explain the drop ({error_count} of the candidate's attempts)",
    "too_few_cases": "too few cases ran in both to compare them",
    "unproven": "a drop of more than the margin of {margin:g} is not ruled out",
}


def gate(
    baseline: Annotated[
        str,
        typer.Option(
            metavar="RUN|previous", help="`previous` is the system's last run, else its model's."
        ),
    ],
    candidate: Annotated[str, typer.Option(metavar="RUN", help="The run to check.")],
    model: Annotated[
        str | None, typer.Option(help="Which model or variant, if a run has several models.")
    ] = None,
    baseline_model: Annotated[
        str | None, typer.Option(help="Which of the baseline's systems. Default: the nearest.")
    ] = None,
    metric: Annotated[
        str | None, typer.Option(help="Test only this metric; the margin and floor are its own.")
    ] = None,
    margin: Annotated[
        float, typer.Option(help="A drop to tolerate: in rates, or in --metric's units.")
    ] = 0.0,
    non_inferior: Annotated[
        bool,
        typer.Option("--non-inferior", help="Pass only if a drop past the margin is ruled out."),
    ] = False,
    min_score: Annotated[
        float | None,
        typer.Option(help="A floor for the run score or --metric; a ceiling if lower is better."),
    ] = None,
    by: ByOption = None,
    where: WhereOption = None,
    home: HomeOption = None,
    output_format: FormatOption = Format.TABLE,
) -> None:
    """Check a run against a baseline. Exits 0 on a pass, 1 if worse, 4 if inconclusive."""
    slicing = slicing_of(by, where)
    warehouse = Warehouse(home).plain
    report = warehouse.gate(
        baseline, candidate, model, margin, non_inferior, min_score, metric, baseline_model, slicing
    )
    for sentence in _summary(report):
        say(sentence, output_format)
        if output_format is Format.MARKDOWN:
            print()
    if output_format.is_for_people:
        listed = [*flips(report)[:_MOST_FLIPS], *largest_changes(report, _MOST_CHANGES)]
        evidence = warehouse.gate_evidence(report, listed)
        _print_details(report, evidence, output_format)
        print_evidence(evidence, ["baseline", "candidate"], home, output_format)
        if evidence.options and evidence.why_no_text:
            tell(evidence.why_no_text)
    else:
        print_rows(report.rows(), output_format)
    raise typer.Exit(_EXIT_CODES[report.outcome])


def _summary(report: GateReport) -> Iterator[str]:
    opening = f"{report.outcome.upper()}: "
    if len(report.systems) > 1:
        yield f"{opening}{len(report.systems)} variants, tested as one family."
        opening = ""
    for system in report.systems:
        old, new, rivals = system.match
        against = f"{rivals[0].run_id}" + (f" ({old.model})" if old else "")
        yield f"{opening}{new.run_id} ({new.model}) against {against}."
        if old is None:
            names = in_words([each.model for each in rivals], "or")
            yield f"It could replace {names}; choose with --model and --baseline-model."
            continue
        yield from _findings(system.tests, report.rules)
        for label, tests in system.slices.items():
            yield from (f"{label}: {each}" for each in _findings(tests, report.rules))
        for side, run in (("baseline", old), ("candidate", new)):
            if not run.is_finished:
                yield f"The {side} run is unfinished, so this cannot be a pass."
        if system.what_differs:
            yield f"What differs, baseline against candidate: {'; '.join(system.what_differs)}."
        if report.outcome == "pass":
            yield from _reach(system.tests)
    yield from _scope(report)


def _findings(tests: list[Tested], rules: GateRules) -> Iterator[str]:
    for test in tests:
        name = test.measure.name
        suites = [each.finding for each in tests[1:] if each.is_suite]
        if name == ALL and suites == [test.finding]:
            continue  # it repeats its one suite
        if words := _FINDINGS.get(test.finding):
            is_lower = test.measure.direction == "lower"
            said = words.format(
                **test.figures,
                margin=test.margin,
                min_score=rules.min_score,
                score=figure(test.figures["candidate_score"]),
                past="above the ceiling" if is_lower else "below the floor",
            )
            where = "Overall" if name == ALL else f"In {name}"
            yield f"{where}, {said.replace('drop', 'rise') if is_lower else said}."
        if test.how_to_settle and test.finding == "unknown_direction":
            yield test.how_to_settle


def _reach(tests: list[Tested]) -> Iterator[str]:
    """Say what a pass is worth."""
    if tests[0].measure.name != ALL:
        yield (
            "No significant change for the worse. `detectable` is about the smallest that it "
            "could have caught, four times in five."
        )
    elif (drop := tests[0].figures["detectable_drop"]) is None:
        yield "No significant drop, but with these cases no drop could reliably have been caught."
    else:
        yield (
            "No significant drop. The smallest overall drop that it could have caught, "
            f"four times in five, is about {figure(drop)}."
        )
    untested = [t.measure.name for t in tests if not t.is_suite and t.figures["p_value"] is None]
    if untested:
        yield f"Not tested, with too few cases in both runs: {in_words(untested)}."


def _scope(report: GateReport) -> Iterator[str]:
    """Say what was left out."""
    rules, matches = report.rules, [system.match for system in report.systems]
    yield from report.selection
    if report.slicing.by:
        yield "The slices and the whole are one family of tests."
        if rules.min_score is not None:
            yield "The floor is for the whole. With --where, it is for that slice."
    if untested := [
        str(label)
        for system in report.systems
        for label, own in system.slices.items()
        if all(test.figures["p_value"] is None for test in own)
    ]:
        yield f"Too small to test apart: {in_words(list(dict.fromkeys(untested)))}."
    if rules.metric is not None:
        yield f"Only the metric {rules.metric} was tested."
    tests = [test for system in report.systems for test in system.tests]
    if strict := sorted({test.measure.name for test in tests if test.margin != rules.margin}):
        yield f"The margin is for rates, so {in_words(strict)} had none; see --metric."
    used = {match.baseline.model for match in matches if match.baseline}
    held = {run.model for match in matches if match.baseline for run in match.rivals}
    if unused := sorted(held - used):
        yield f"Nothing was tested against the baseline's {in_words(unused)}."


def _print_details(report: GateReport, evidence: Evidence, output_format: Format) -> None:
    def print_table(rows: list[tuple[str, dict[str, Any]]]) -> None:
        named = [{"model": model if report.systems[1:] else None} | row for model, row in rows]
        print_rows(for_people(named), output_format)

    def print_cases(heading: str, cases: list[Moved]) -> None:
        print()
        say(heading, output_format)
        print()
        print_table([(each.model, _case_for_people(each, evidence)) for each in cases])

    if output_format is Format.TABLE:
        print()
    print_table(
        [
            (system.match.candidate.model, {"slice": str(label)} | _for_people(test))
            for system in report.systems
            for label, test in system.every_test()
            if not (label.tag and _repeats_a_suite(test, system.slices[label]))
        ]
    )
    if flipped := flips(report):
        worse, better, both_ways = count_cases(flipped)
        mixed = f", {both_ways} both ways" if both_ways else ""
        heading = f"Cases that flipped: {worse} worse, {better} better{mixed}."
        print_cases(heading, flipped[:_MOST_FLIPS])
        if more := len(flipped[_MOST_FLIPS:]):
            print()
            say(f"And {more} more rows; --format json lists all.", output_format)
    if largest := largest_changes(report, _MOST_CHANGES):
        print_cases("The largest changes:", largest)


def _repeats_a_suite(test: Tested, tests: list[Tested]) -> bool:
    return test.measure.name == ALL and sum(each.is_suite for each in tests[1:]) == 1


def _case_for_people(moved: Moved, evidence: Evidence) -> dict[str, Any]:
    case_id, old, new = moved.change
    return {
        "suite_id": moved.measure.name,
        "case": brief_description(evidence.descriptions.get((moved.measure.suite_id, case_id))),
        "case_id": case_id,
        "baseline": old,
        "candidate": new,
    }


def _for_people(test: Tested) -> dict[str, Any]:
    figures, direction = test.figures, test.measure.direction
    return {
        "suite": test.measure.name,
        "better": None if direction == "higher" else direction,
        "baseline": figures["baseline_score"],
        "candidate": figures["candidate_score"],
        "shared": figures["shared_count"],
        "errors": figures["error_count"],
        "difference": figures["difference"],
        "95% interval": interval_text(figures["ci_low"], figures["ci_high"]),
        "p_adjusted": figures["p_adjusted"],
        "detectable": figures["detectable_drop"],
        "finding": test.finding.replace("_", " "),
    }
