"""Checks sets of weights, and applies the LLM_COUNCIL_WEIGHT_* variables."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from decimal import Decimal

from scorehouse.errors import PolicyError
from scorehouse.policy.files import Row
from scorehouse.policy.model import DEFAULT_RUBRIC, ORIGINAL_RUBRIC
from scorehouse.records.values import WEIGHT_PLACES, as_shares, rounded, sums_to_one, to_decimal

WEIGHT_VARIABLE = "LLM_COUNCIL_WEIGHT_"
_RESERVED_KEYS = ("overall", "notes")

WeightSets = dict[str, dict[str, Decimal]]


def weight_sets(rows: list[Row], allowed: Collection[str] | None = None) -> WeightSets:
    """Return each rubric's weights by dimension. Percentages become shares."""
    by_rubric: dict[str, list[Row]] = {}
    for row in rows:
        by_rubric.setdefault(row.text("rubric"), []).append(row)
    return {rubric: _weights(rubric, own, allowed) for rubric, own in by_rubric.items()}


def _weights(rubric: str, rows: list[Row], allowed: Collection[str] | None) -> dict[str, Decimal]:
    weights = {}
    for row in rows:
        dimension = row.text("dimension").lower()
        if allowed is not None and dimension not in allowed:
            raise row.error(f"dimension must be one of {', '.join(allowed)}, got {dimension!r}")
        if dimension in _RESERVED_KEYS:
            raise row.error(f"{dimension!r} has its own meaning and cannot be a dimension")
        plain = Row(row.place, {"weight": row["weight"].removesuffix("%")})
        weights[dimension] = plain.number("weight", 0, 100, WEIGHT_PLACES)
    shares = as_shares(weights)
    if shares is None:
        raise rows[0].error(
            f"the weights of rubric {rubric!r} sum to {_total(weights)}, not 1 "
            "(an override replaces all of a rubric's rows)"
        )
    return shares


def with_environment(rubrics: WeightSets, environment: Mapping[str, str]) -> WeightSets:
    """Return the rubrics with the weights that the environment sets."""
    given = {}
    for variable, text in sorted(environment.items()):
        if not variable.startswith(WEIGHT_VARIABLE) or not text.strip():
            continue
        dimension = variable.removeprefix(WEIGHT_VARIABLE).lower()
        weight = to_decimal(text)
        if dimension not in rubrics[DEFAULT_RUBRIC]:
            raise PolicyError(f"{variable}: the default rubric has no dimension {dimension!r}")
        if weight is None or not 0 <= weight <= 1:
            raise PolicyError(f"{variable} must be a number from 0 to 1, got {text!r}")
        given[dimension] = rounded(weight, WEIGHT_PLACES)
    if not given:
        return rubrics

    original = {name: given[name] for name in rubrics[ORIGINAL_RUBRIC] if name in given}
    changed = {DEFAULT_RUBRIC: rubrics[DEFAULT_RUBRIC] | given}
    if len(original) == len(rubrics[ORIGINAL_RUBRIC]) and sums_to_one(original):
        unweighted = dict.fromkeys(rubrics[DEFAULT_RUBRIC], Decimal(0))
        changed = {DEFAULT_RUBRIC: unweighted | given, ORIGINAL_RUBRIC: original}
    if not sums_to_one(changed[DEFAULT_RUBRIC]):
        variables = ", ".join(WEIGHT_VARIABLE + name.upper() for name in given)
        raise PolicyError(
            f"with {variables} set, the weights of the default rubric sum to "
            f"{_total(changed[DEFAULT_RUBRIC])}, not 1"
        )
    return rubrics | changed


def _total(weights: Mapping[str, Decimal]) -> str:
    return f"{sum(weights.values(), Decimal(0)).normalize():f}"
