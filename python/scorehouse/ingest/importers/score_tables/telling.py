"""Says how a score table was read, and what in it may not mean what it was taken for."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

import polars as pl

from scorehouse.ingest.importers.score_tables.cells import Cells
from scorehouse.ingest.importers.score_tables.layout import Layout
from scorehouse.ingest.importers.score_tables.scores import KEY
from scorehouse.policy.columns import FIELD_ROLES
from scorehouse.records.model import HUMAN
from scorehouse.records.values import shown

_WORDS = {
    **{"model_id": "system", "case_id": "item", "suite_id": "suite", "run_id": "run"},
    **{"human": "people's label", "timestamp": "time", "latency_ms": "latency", "cost_usd": "cost"},
}
_FLAGGED = {"model": "model_id", "run": "run_id", "suite": "suite_id", "variant": "variant"}
_MOST_NAMES = 12


def how_it_was_read(scores: pl.DataFrame, cells: Cells, layout: Layout) -> Iterator[str]:
    fields, fill = layout.fields, cells.source.options.fill
    roles = {role: shown(fields[role]) for role in FIELD_ROLES if role in fields}
    if "model_id" not in roles:
        origin = "its content" if cells.source.is_final else "the file's name"
        system = f"{origin}, as {shown(scores['model_id'][0])} (--model gives another)"
        system = system if cells.sheets is None else "each sheet's name"
        roles = {"model_id": "--model" if fill.model else system} | roles
    roles.setdefault("case_id", "a hash of the input and what was expected")
    if layout.is_in_seconds:
        roles["latency_ms"] += ", in seconds"
    yield "a score table: " + "; ".join(f"{_WORDS.get(r, r)} from {at}" for r, at in roles.items())
    lists = {
        "metrics": scores["metric"].unique(maintain_order=True).to_list(),
        "settings": list(layout.settings.values()),
        "tags": list(layout.tags),
        "only kept": [name for name in layout.others if name not in layout.tags],
        "left out": layout.ignored,
    }
    yield "; ".join(f"{what} {_names(names)}" for what, names in lists.items() if names)
    for flag, role in _FLAGGED.items():
        if getattr(fill, flag) and role in fields and not cells.frame[fields[role]].has_nulls():
            yield f"--{flag} changed nothing, since every row has its own in {shown(fields[role])}"


def doubts(scores: pl.DataFrame, layout: Layout) -> Iterator[str]:
    key = pl.struct(each.alias(str(place)) for place, each in enumerate(KEY))
    if "attempt" in layout.fields:
        graded = scores.filter(pl.col("grader").ne_missing(HUMAN))
        if count := graded.height - graded.select(key.alias("key"), "attempt").n_unique():
            yield (
                f"{_scores(count)} the same item and attempt as a later row, which stands instead"
                + _differing(graded.with_columns(key=pl.struct(key, "attempt")), layout)
            )
    elif count := int((scores["attempt"] > 1).sum()):
        yield (
            f"{_scores(count)} the same item as another row, and so a further attempt"
            + _differing(scores.with_columns(key=key), layout)
        )
    pairs = scores.select("model_id", "case_id").unique()
    if pairs["model_id"].n_unique() > 1 and pairs["case_id"].is_unique().all():
        yield "no two systems share an item, so they cannot be compared item by item"


def _differing(scores: pl.DataFrame, layout: Layout) -> str:
    """Name the tags that tell such rows apart, since one may be a setting or a metric's name."""
    count = scores["key"].n_unique()
    names = [
        name
        for name, column in layout.tags.items()
        if scores.select("key", tag=column.gather(scores["row"])).n_unique() > count
    ]
    if not names:
        return ""
    return (
        f". They differ in {_names(names)}; if that tells systems apart, map it with "
        f"`variant = {shown(names[0])}` (`load --dry-run` prints the rest of the map)"
    )


def _scores(count: int) -> str:
    return f"{count:,} scores have" if count > 1 else "1 score has"


def _names(names: Iterable[str]) -> str:
    listed = list(names)
    more = len(listed) - _MOST_NAMES
    return ", ".join(map(shown, listed[:_MOST_NAMES])) + f" and {more:,} more" * (more > 0)
