"""Finds the text behind a gate or a comparison, and the options of `cases` that list the rest."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from scorehouse.query.cases_details import Detail, ItemKey, details_of, why_no_text, worst_first
from scorehouse.query.gate import GateReport
from scorehouse.query.gate_cases import Moved, worst_cases
from scorehouse.query.leaderboard import ALL, ALL_TIME, METRICS, PASS
from scorehouse.query.runs import Match, systems_of
from scorehouse.query.slicing import Label, Slicing
from scorehouse.store.connection import literal
from scorehouse.store.marts import Marts

_MOST_OF_A_GATE, _MOST_OF_A_COMPARISON = 3, 2
_TEXTS = ("input", "output", "reason")

# Evaluations meet by their task, and each side shows its worst of that task.
_KEYS = """
select
    if(board in ('suites', 'metrics'), category, null), coalesce(task_id, item_id) as item,
    first([board, category, model, run_id, item_id] order by score, item_id)
from marts.item_scores
where board = {board} and model = {model} and {place} and item in ({items})
group by all
"""

Row = dict[str, Any]
Item = tuple[str | None, str]  # its suite, where it has one, and its id


@dataclass(frozen=True)
class Evidence:
    cases: list[list[Detail]]  # the few to read, each as its two sides; none if they have no text
    descriptions: dict[Item, str]
    options: list[str]  # of `scorehouse cases`; none if there is nothing to list
    why_no_text: str | None


def of_gate(marts: Marts, report: GateReport, listed: Sequence[Moved]) -> Evidence:
    """Describe the cases that are listed. Unless it passed, fetch the worst as well."""
    matches = {system.match.candidate.model: system.match for system in report.systems}

    def keys(moved: Moved) -> list[ItemKey]:
        old, new, _ = matches[moved.model]
        suite, case = str(moved.measure.suite_id), moved.change.case_id
        return [ItemKey(METRICS, suite, run.model, run.run_id, case) for run in (old, new) if run]

    worst = worst_cases(report, _MOST_OF_A_GATE)
    details = details_of(marts, (key for each in (*listed, *worst) for key in keys(each)))
    cases = [_sides(details, keys(each), each.measure.metric) for each in worst]
    descriptions: dict[Item, str] = {
        (key.category, key.item_id): own for key, own in _descriptions(details)
    }
    options = []
    for system, label, test in report.faults()[:1]:
        metric = worst[0].measure.metric if worst else test.measure.metric
        options = _runs(marts, system.match, is_paired=bool(worst))
        options += _scope(test.measure.suite_id, metric, report.slicing, label)
    return Evidence(list(filter(_has_text, cases)), descriptions, options, why_no_text(marts))


def of_comparison(
    marts: Marts, rows: Sequence[Row], listed: Sequence[Row], slicing: Slicing
) -> Evidence:
    """Describe the listed rows' largest differences. Fetch those of the first decided row."""
    differing = [row for row in rows if row["largest_differences"]]
    differing.sort(key=lambda row: row["verdict"] == "undecided")
    pairs = [_pairs(marts, row) for row in differing if row is differing[0] or row in listed]
    details = details_of(marts, (key for own in pairs for keys in own.values() for key in keys))
    described = dict(_descriptions(details))
    descriptions = {
        item: described[key]
        for own in pairs
        for item, keys in own.items()
        for key in keys
        if key in described
    }
    if not differing:
        return Evidence([], descriptions, [], None)
    row = differing[0]
    cases = [_sides(details, keys, row["metric"]) for keys in pairs[0].values()]
    shown = list(filter(_has_text, cases))[:_MOST_OF_A_COMPARISON]
    return Evidence(shown, descriptions, _options(marts, row, slicing), why_no_text(marts))


def _pairs(marts: Marts, row: Row) -> dict[Item, list[ItemKey]]:
    pairs: dict[Item, list[ItemKey]] = {
        (each["suite_id"], each["item"]): [] for each in row["largest_differences"]
    }
    for side in "ab":
        window, run = row["time_window"], row[f"run_{side}"]
        query = _KEYS.format(
            board=literal(row["board"]),
            model=literal(row[f"model_{side}"]),
            place=f"{literal(window)} in time_windows" if window else f"run_id = {literal(run)}",
            items=", ".join(literal(item) for _, item in pairs),
        )
        for suite, item, key in marts.rows(query).values:
            pairs.get((suite, item), []).append(ItemKey(*key))
    return pairs


def _options(marts: Marts, row: Row, slicing: Slicing) -> list[str]:
    if window := row["time_window"]:
        options = ["--differ", row["model_a"], row["model_b"]]
        options += ["--window", window] * (window != ALL_TIME)
    else:
        a, b = (
            next(run for run in systems_of(marts, row[f"run_{side}"]) if run.model == model)
            for side, model in (("a", row["model_a"]), ("b", row["model_b"]))
        )
        options = _runs(marts, Match(a, b, []), is_paired=True)
    if row["board"] == METRICS:
        suite = row["largest_differences"][0]["suite_id"]
    else:
        suite = None if row["category"] == ALL else row["category"]
        options += ["--board", row["board"]]
    label = Label(row.get("tag"), row.get("tag_value"))
    return options + _scope(suite, row["metric"], slicing, label)


def _runs(marts: Marts, match: Match, is_paired: bool) -> list[str]:
    """`--differ` takes two systems in one run, or two runs that have one system each or alike."""
    old, new, _ = match
    if old and is_paired:
        if old.run_id == new.run_id:
            return ["--run", new.run_id, "--differ", old.model, new.model]
        if all(len(systems_of(marts, run.run_id)) == 1 for run in (old, new)):
            return ["--differ", old.run_id, new.run_id]
        if old.model == new.model:
            return ["--differ", old.run_id, new.run_id, "--model", new.model]
    return ["--run", new.run_id, "--model", new.model]


def _scope(suite: str | None, metric: str | None, slicing: Slicing, label: Label) -> list[str]:
    where = dict(slicing.where) | ({label.tag: [str(label.tag_value)]} if label.tag else {})
    given = [("--suite", suite), ("--metric", None if metric == PASS else metric)]
    given += [("--where", f"{tag}={value}") for tag, values in where.items() for value in values]
    return [word for flag, value in given if value is not None for word in (flag, value)]


def _sides(
    details: dict[ItemKey, list[Detail]], keys: list[ItemKey], metric: str | None
) -> list[Detail]:
    return [worst_first(details[key], metric)[0] for key in keys if key in details]


def _has_text(sides: list[Detail]) -> bool:
    return len(sides) == 2 and any(side[name] for side in sides for name in _TEXTS)


def _descriptions(details: dict[ItemKey, list[Detail]]) -> list[tuple[ItemKey, str]]:
    return [
        (key, attempt["description"])
        for key, attempts in details.items()
        for attempt in attempts
        if attempt["description"] not in (None, key.item_id)
    ]
