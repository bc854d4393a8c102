"""`compare`."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated, Any

import typer

from scorehouse.cli.cases_text import brief_description, print_evidence
from scorehouse.cli.options import (
    ByOption,
    CategoryOption,
    Format,
    FormatOption,
    HomeOption,
    WhereOption,
    slicing_of,
)
from scorehouse.cli.output import Prose, cell_text, for_people, print_rows, say
from scorehouse.query.corrected import on_corrected_difference
from scorehouse.query.figures import figure, interval_text
from scorehouse.query.leaderboard import ALL, METRICS, in_words
from scorehouse.query.slicing import Label
from scorehouse.store.marts import Rows
from scorehouse.terminal import short_names
from scorehouse.warehouse import Warehouse

if TYPE_CHECKING:
    from scorehouse.query.evidence import Evidence

_ITEMS = {
    **{"council": "events", "rubric": "events"},
    **{"suites": "cases", "judge": "tasks", METRICS: "items"},
}
_SPENDING = {"mean_cost_usd": ".4g", "p50_latency_ms": ".0f", "p95_latency_ms": ".0f"}

Row = dict[str, Any]


def compare(
    model_a: Annotated[str, typer.Argument(metavar="A", help="A system, or a run.")],
    model_b: Annotated[str, typer.Argument(metavar="B", help="Another of the same kind.")],
    board: Annotated[
        str | None,
        typer.Option(help="council, rubric, suites, judge or metrics. Default: each with both."),
    ] = None,
    window: Annotated[
        str | None,
        typer.Option(help="7d, 30d, 90d or all. Default: 30d where both are in it, else all."),
    ] = None,
    category: CategoryOption = ALL,
    metric: Annotated[str | None, typer.Option(help="Only this metric.")] = None,
    model: Annotated[
        str | None, typer.Option(help="Which system, if A and B are runs that hold several.")
    ] = None,
    by: ByOption = None,
    where: WhereOption = None,
    home: HomeOption = None,
    output_format: FormatOption = Format.TABLE,
) -> None:
    """Say whether A or B is better, at what cost, and where they differ most."""
    warehouse, slicing = Warehouse(home).plain, slicing_of(by, where)
    found = warehouse.compare(model_a, model_b, board, window, category, metric, model, slicing)
    rows = found.dicts()
    for sentence in _opening(rows):
        say(sentence, output_format)
        if output_format.is_for_people:
            print()
    if not output_format.is_for_people:
        print_rows(found, output_format)
        return
    evidence = warehouse.comparison_evidence(rows, [] if by else _in_full(rows), slicing)
    if by:
        _print_family(rows, "Slices", output_format)
    else:
        _print_boards(rows, evidence, output_format)
    if evidence.cases:
        print_evidence(evidence, (), home, output_format)


def _in_full(rows: list[Row]) -> list[Row]:
    """Several metrics get a line each, and not their largest differences."""
    others = [row for row in rows if row["board"] != METRICS]
    return rows if len(rows) - len(others) == 1 else others


def _print_boards(rows: list[Row], evidence: Evidence, output_format: Format) -> None:
    metrics, in_full = [row for row in rows if row["board"] == METRICS], _in_full(rows)
    for number, row in enumerate(in_full):
        if number:
            print()
        _print_board(row, evidence, output_format)
    if len(metrics) > 1:
        if in_full:
            print()
        _print_family(metrics, METRICS, output_format)
        print()
        say("--metric NAME shows one in full, with its cost.", output_format)


def _opening(rows: list[Row]) -> Iterable[str]:
    first = rows[0]
    if first["time_window"] is None:
        yield "{run_a} ({model_a}) against {run_b} ({model_b}).".format(**first)
    if others := first["other_variants"]:
        yield (
            f"Comparing {first['model_a']} with {first['model_b']}. "
            f"Other variants: {in_words(others)}."
        )
    if differs := _distinct(rows, "what_differs"):
        yield f"What differs, A against B: {'; '.join(differs)}."
    yield from first.get("selection", ())


def _distinct(rows: list[Row], column: str) -> list[str]:
    return list(dict.fromkeys(each for row in rows for each in row[column]))


def _names(row: Row) -> tuple[str, str]:
    """Return what to call the sides: two runs of one system go by their runs."""
    if row["model_a"] == row["model_b"]:
        return row["run_a"], row["run_b"]
    return row["model_a"], row["model_b"]


def _headings(row: Row) -> tuple[str, str]:
    a, b = _names(row)
    short = short_names([a, b])
    return short[a], short[b]


def _verdict(row: Row, a: str, b: str) -> str:
    """`undecided` would read as a tie where nothing was tested."""
    if row["p_value"] is None or row["direction"] == "unknown":
        return "no verdict"
    return {"a_better": f"{a} is better", "b_better": f"{b} is better"}.get(
        row["verdict"], "undecided"
    )


def _print_board(row: Row, evidence: Evidence, output_format: Format) -> None:
    place = ", ".join(filter(None, (row["board"], row["time_window"], row["category"])))
    sense = " (lower is better)" if row["direction"] == "lower" else ""
    say(f"{place}{sense}: {_verdict(row, *_names(row))}.", output_format)
    for sentence in filter(
        None, (_evidence(row), _outlook(row), *row["caveats"], row["how_to_settle"])
    ):
        say(sentence, output_format)
    if corrected := on_corrected_difference(row, *_names(row)):
        say(corrected, output_format)
    print()
    sides = [["score", figure(row["score_a"]), figure(row["score_b"])]]
    if corrected:
        sides.append(["corrected", *(figure(row[f"corrected_score_{side}"]) for side in "ab")])
    if row["missing_count_a"] or row["missing_count_b"]:
        name = "missing" if row["board"] == METRICS else "errors"
        sides.append([name, *(cell_text(row[f"missing_count_{side}"]) for side in "ab")])
    print_rows(Rows(["figure", *_headings(row)], sides + _spending(row)), output_format)
    if largest := row["largest_differences"]:
        print()
        items = [[_item_name(each, evidence), each["score_a"], each["score_b"]] for each in largest]
        print_rows(Rows(["where they differ most", *_headings(row)], items), output_format)


def _item_name(item: Row, evidence: Evidence) -> str:
    name = "/".join(filter(None, (item["suite_id"], item["item"])))
    description = brief_description(evidence.descriptions.get((item["suite_id"], item["item"])))
    return Prose(f"{description} ({name})") if description else name


def _spending(row: Row) -> list[list[str]]:
    return [
        [name, *("" if each is None else f"{each:{style}}" for each in figures)]
        for name, style in _SPENDING.items()
        if (figures := (row[f"{name}_a"], row[f"{name}_b"])) != (None, None)
    ]


def _print_family(rows: list[Row], title: str, output_format: Format) -> None:
    a, b = _names(rows[0])
    windows = sorted({row["time_window"] for row in rows} - {None})
    place = ", ".join([title, *windows])
    say(f"{place}, as one family of tests. A is {a}, and B is {b}.", output_format)
    print()
    table = [
        {
            "board": None if title == METRICS else row["board"],
            "metric" if title == METRICS else "category": row["category"],
            "slice": str(Label(row.get("tag"), row.get("tag_value"))),
            "window": row["time_window"] if len(windows) > 1 else None,
            "better": None if row["direction"] == "higher" else row["direction"],
            "A": row["score_a"],
            "B": row["score_b"],
            "shared": row["shared_count"],
            "difference": row["difference"],
            "95% interval": interval_text(row["ci_low"], row["ci_high"]),
            "p_adjusted": row["p_adjusted"],
            "verdict": _verdict(row, "A", "B"),
            "more to settle": row["more_items_needed"] or None,
            "remarks": _remarks(row),
        }
        for row in rows
    ]
    print_rows(for_people(table), output_format)
    unknown = filter(None, (row["how_to_settle"] for row in rows))
    corrected = filter(None, (on_corrected_difference(row, "A", "B") for row in rows))
    for sentence in (*corrected, *dict.fromkeys(unknown)):
        print()
        say(sentence, output_format)


def _remarks(row: Row) -> str:
    is_tested = row["p_value"] is not None
    note = None if row["how_to_settle"] and is_tested else row["note"]  # said under the table
    unpaired = "Unpaired." if row["method"] == "unpaired" and is_tested else None
    return " ".join(filter(None, [unpaired, *row["caveats"], note]))


def _evidence(row: Row) -> str:
    parts = []
    if row["difference"] is not None:
        shared = f"{row['shared_count']:,} shared {_ITEMS[row['board']]}"
        basis = f"over {shared}" if row["method"] == "paired" else "unpaired"
        sign = "+" if row["difference"] >= 0 else ""
        parts.append(f"Difference {sign}{figure(row['difference'])}, {basis}")
    if row["ci_low"] is not None:
        parts.append(f"95% interval {interval_text(row['ci_low'], row['ci_high'])}")
    if row["p_adjusted"] is not None:
        parts.append(f"adjusted p {cell_text(row['p_adjusted'])}")
    text = "; ".join(filter(None, [*parts, row["note"]]))
    is_name = text.startswith((f"{row['model_a']} has", f"{row['model_b']} has"))
    return f"{text if is_name else text[:1].upper() + text[1:]}."


def _outlook(row: Row) -> str | None:
    if more := row["more_items_needed"]:
        return f"If that gap is real, about {more:,} more {_ITEMS[row['board']]} would settle it."
    if more is None and row["ci_low"] is not None and row["direction"] != "unknown":
        return "They are level, so there is no gap for more data to settle."
    return None
