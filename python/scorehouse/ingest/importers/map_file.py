"""Reads and checks the TOML file that `--map` names."""

from __future__ import annotations

import tomllib
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path
from typing import Any

from scorehouse.errors import UsageError
from scorehouse.ingest.importers.nested_rows import full_path
from scorehouse.ingest.importers.tables.battles import BATTLES
from scorehouse.ingest.importers.tables.cases import CASES
from scorehouse.ingest.importers.tables.columns import by_key, key_of, unknown_name
from scorehouse.ingest.importers.tables.judgements import JUDGEMENTS
from scorehouse.ingest.importers.tables.reviews import REVIEWS, SCORE_COLUMNS
from scorehouse.ingest.importers.tables.sheet import cell_of
from scorehouse.ingest.importers.tables.table import Shape
from scorehouse.policy.columns import FIELD_ROLES, SECONDS
from scorehouse.records.model import CASE, COUNCIL, HUMAN, JUDGE, JUDGE_DIMENSIONS, SCORE
from scorehouse.records.values import shown, to_decimal

# These start the names of the fields that [metrics], [tags] and [variant] give.
METRIC, TAG, SETTING = "metric ", "tag ", "setting "

_SCORE_FIELDS = by_key(
    *FIELD_ROLES,
    SECONDS,
    model_id=("model", "system"),
    case_id=("item",),
    run_id=("run",),
    suite_id=("suite",),
    timestamp=("timestamp_utc",),
)
_SCORES = Shape(SCORE, _SCORE_FIELDS, [("case_id", "input"), ("metric",), ("value", HUMAN)])
_SHAPES = {CASE: CASES, COUNCIL: REVIEWS, JUDGE: JUDGEMENTS, "battle": BATTLES, SCORE: _SCORES}
_SCALED = {CASE: (SCORE,), COUNCIL: SCORE_COLUMNS, JUDGE: JUDGE_DIMENSIONS}
_SETTINGS = ("kind", "rows", "scale", "pass_threshold")
_KEYS = (*_SETTINGS, "fields", "constants", "metrics", "dimensions", "tags", "variant", "filter")


@dataclass(frozen=True)
class Map:
    kind: str
    shape: Shape
    fields: dict[str, str]  # our field, and the column or dotted path that holds it
    constants: dict[str, str]
    filter: dict[str, list[str]]  # a column or path, and the cells that let a row through
    scaled: Collection[str]
    scale: tuple[Decimal, Decimal] | None  # the worst score, then the best
    pass_threshold: Decimal | None
    rows: list[str]  # the steps from a record to the list that holds its rows

    @cached_property
    def numeric(self) -> frozenset[str]:
        return frozenset((*self.scaled, *self.shape.numeric))


def read_map(path: Path) -> Map:
    """Return the map, or raise UsageError naming the file and the cause."""
    try:
        content = path.read_bytes()
        is_wide = content.startswith((b"\xff\xfe", b"\xfe\xff"))
        return _checked(tomllib.loads(content.decode("utf-16" if is_wide else "utf-8-sig")))
    except OSError as error:
        raise UsageError(f"{path}: the map file cannot be read ({error.strerror})") from None
    except (tomllib.TOMLDecodeError, UnicodeError, RecursionError) as error:
        raise UsageError(f"{path}: the map file is not valid TOML: {error}") from None
    except ValueError as error:
        raise UsageError(f"{path}: {error}") from None


def _checked(given: dict[str, Any]) -> Map:
    for key in given:
        _require_known(key, _KEYS, "a key of a map file")
    kind = given.get("kind")
    if not isinstance(kind, str) or kind not in _SHAPES:
        raise ValueError(f"kind must be one of {', '.join(_SHAPES)}, got {shown(kind)}")
    shape = _SHAPES[kind]
    fields = _by_field(_paths(given, "fields"), kind)
    constants = _by_field(
        {name: _cell(value) for name, value in _section(given, "constants").items()}, kind
    )
    for section, mark in (("metrics", METRIC), ("tags", TAG), ("variant", SETTING)):
        fields |= {mark + name: path for name, path in _paths(given, section).items()}
    if twice := fields.keys() & constants.keys():
        raise ValueError(f"{min(twice)} is under both [fields] and [constants]")
    dimensions = {unknown_name(name): path for name, path in _paths(given, "dimensions").items()}
    if dimensions and kind != COUNCIL:
        raise ValueError("[dimensions] is for the kind council only")
    if taken := [n for n in dimensions if key_of(n) in shape.columns and n not in SCORE_COLUMNS]:
        raise ValueError(f"{taken[0]} is a field, and cannot be a dimension")
    fields |= dimensions
    if given.get("variant") and "variant" in {*fields, *constants} and kind != SCORE:
        raise ValueError("variant is both a field and a section")
    if given.get("variant") and "variant" not in shape.columns:
        raise ValueError(f"the kind {kind} has no variant")
    if not fields:
        raise ValueError("[fields] names no column")

    named = {*fields, *constants}
    if kind == SCORE and {SECONDS, "latency_ms"} <= named:
        raise ValueError(f"give either latency_ms or {SECONDS}")
    implied = _wide_form(given, kind, named) | ({"credit"} if SCORE in named else set())
    if missing := shape.missing((named & {*shape.columns.values()}) | implied):
        lacking = ", ".join(missing).replace("classification", "score (or classification)")
        if kind == SCORE:
            lacking = lacking.replace("case_id", "case_id (or input)")
            lacking += " (or a [metrics] section)" * (missing != ["case_id"])
        raise ValueError(f"the kind {kind} needs {lacking} under [fields] or [constants]")
    if kind == SCORE and "scale" in given:
        raise ValueError("scores keep their own units; declare a scale in policy/metrics.csv")
    scaled = named & {*_SCALED.get(kind, ()), *dimensions}
    if kind == CASE and scaled and "credit" in named:
        raise ValueError("score becomes the credit, so map one of them only")
    scale = _scale(given.get("scale"), scaled)
    needs_threshold = kind == CASE and "classification" not in named
    threshold = _threshold(given.get("pass_threshold"), scale if needs_threshold else None)
    rows = _steps(given.get("rows"))
    wanted = {
        full_path(rows, path): [
            _cell(each) for each in (value if isinstance(value, list) else [value])
        ]
        for path, value in _dotted(_section(given, "filter")).items()
    }
    fields = {name: full_path(rows, path) for name, path in fields.items()}
    return Map(kind, shape, fields, constants, wanted, scaled, scale, threshold, rows)


def _wide_form(given: Mapping[str, Any], kind: str, named: set[str]) -> set[str]:
    """Return the fields that [metrics] stands for."""
    count = sum(name.startswith(METRIC) for name in named)
    if count and kind != SCORE:
        raise ValueError("[metrics] is for the kind score only")
    if count and named & {"metric", "value"}:
        raise ValueError("give either [metrics], or metric and value")
    if count > 1 and HUMAN in named:
        raise ValueError("human is a label for one metric, and [metrics] names several")
    return {"metric", "value"} if count else set()


def _steps(rows: object) -> list[str]:
    if rows is None:
        return []
    steps = [step for step in rows.split(".") if step != "*"] if isinstance(rows, str) else []
    if not steps or not all(map(key_of, steps)):
        raise ValueError(f'rows must be the path of a list, such as "results", got {shown(rows)}')
    return steps


def _cell(value: object) -> str:
    return value.isoformat() if isinstance(value, date) else cell_of(value)


def _require_known(name: str, known: Collection[str], what: str) -> None:
    if name not in known:
        near = get_close_matches(name, known, 1)
        hint = f"did you mean {near[0]}?" if near else f"those are {', '.join(sorted(known))}"
        raise ValueError(f"{shown(name)} is not {what}; {hint}")


def _section(given: Mapping[str, Any], name: str) -> dict[str, Any]:
    section = given.get(name, {})
    if not isinstance(section, dict):
        raise ValueError(f"{name} must be a section, written [{name}]")
    for key in section.keys() & _SETTINGS if name in ("fields", "constants", "dimensions") else ():
        raise ValueError(f"{key} must stand above the first section, not under [{name}]")
    return section


def _dotted(section: Mapping[str, Any]) -> dict[str, Any]:
    """TOML reads an unquoted `a.b = 1` as a table within a table."""
    flat: dict[str, Any] = {}
    for name, value in section.items():
        inner = _dotted(value) if isinstance(value, dict) else {"": value}
        flat |= {f"{name}.{rest}" if rest else name: each for rest, each in inner.items()}
    return flat


def _paths(given: Mapping[str, Any], section: str) -> dict[str, str]:
    paths = _dotted(_section(given, section))
    for name, path in paths.items():
        if not isinstance(path, str) or not key_of(path):
            raise ValueError(
                f"{name} under [{section}] must name a column, got {shown(path)}; "
                "fixed values go under [constants]"
            )
    return paths


def _by_field(section: Mapping[str, str], kind: str) -> dict[str, str]:
    columns = {**_SHAPES[kind].columns, **{name: name for name in _SCALED.get(kind, ())}}
    named = {columns.get(key_of(name), name): value for name, value in section.items()}
    for name in named:
        _require_known(name, set(columns.values()), f"a field of the kind {kind}")
    return named


def _scale(given: object, scaled: Collection[str]) -> tuple[Decimal, Decimal] | None:
    if not scaled:
        if given is not None:
            raise ValueError("scale is given, but no score is mapped")
        return None
    if given is None:
        raise ValueError("a scale is never guessed: add scale = [worst, best], such as [1, 5]")
    ends = [to_decimal(end) for end in given] if isinstance(given, list) else []
    if len(ends) != 2 or ends[0] is None or ends[1] is None or ends[0] == ends[1]:
        raise ValueError(f"scale must be two different numbers, [worst, best], got {shown(given)}")
    return ends[0], ends[1]


def _threshold(given: object, scale: tuple[Decimal, Decimal] | None) -> Decimal | None:
    if scale is None:
        if given is not None:
            raise ValueError("pass_threshold is only for cases with a score and no classification")
        return None
    threshold = to_decimal(given)
    if threshold is None or not min(scale) <= threshold <= max(scale):
        raise ValueError(
            f"pass_threshold must be the least score that passes, from {scale[0]} to {scale[1]}, "
            f"got {'none' if given is None else shown(given)}"
        )
    return threshold
