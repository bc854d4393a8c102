"""What every board needs of `scorehouse.stats`, as UDFs over the sums of macros/draws.sql."""

from __future__ import annotations

import re
from dataclasses import fields

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scorehouse.build.udfs.nested import Columns, Entries, floats, number_names, to_lists
from scorehouse.build.udfs.statistics import (
    COUNT,
    FLAG,
    FLOAT,
    INTERVAL,
    LIMITS,
    PAIR,
    SMALL,
    TEXT,
    as_interval,
    list_of,
)
from scorehouse.policy.model import HIGHER, LOWER
from scorehouse.stats import comparisons, intervals
from scorehouse.stats.graphs import linked_groups
from scorehouse.stats.moments import Draws, Moments
from scorehouse.stats.strata import Strata
from scorehouse.store.udf import Udf

_SUMS = [field.name for field in fields(Draws)]
_FRAME = ("origin", "unit", "end_share")
_DRAWS = {"n": COUNT, "draws": COUNT} | dict.fromkeys((*_SUMS[1:], *_FRAME), FLOAT)
_GROUPS = list_of(model=TEXT, comparison_group=SMALL)
_COMPARISONS = list_of(
    standing_a=SMALL,
    standing_b=SMALL,
    shared_count=COUNT,
    difference=FLOAT,
    **LIMITS,
    p_value=FLOAT,
    p_adjusted=FLOAT,
    winner=SMALL,
    is_paired=FLAG,
    note=TEXT,
    comparison_group=SMALL,
)
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\d_A-Za-z]+")


def score_interval(
    strata: pa.Array, are_shares: pa.Array, lowest: pa.Array, highest: pa.Array
) -> pa.Array:
    entries = Entries(strata)
    moments, are_shares = _moments(entries.columns), are_shares.fill_null(False)
    is_share = are_shares.to_numpy(zero_copy_only=False)[entries.row]
    shares, others = (
        Strata(entries.row[chosen], len(strata), moments[chosen])
        for chosen in (is_share, ~is_share)
    )
    means = intervals.mean_interval(others.pooled, floats(lowest), floats(highest))
    return pc.if_else(
        are_shares, as_interval(intervals.pass_rate_interval(shares)), as_interval(means)
    )


def compare_models(
    are_shares: pa.Array, directions: pa.Array, models: pa.Array, pairs: pa.Array
) -> pa.Array:
    own, shared = Entries(models), Entries(pairs)
    names = number_names(own, shared)
    traits = (are_shares.to_pylist(), directions.to_pylist())
    return to_lists(list(map(_compared, own.rows(), shared.rows(), *traits)), _COMPARISONS, names)


def _compared(models: Columns, pairs: Columns, is_rate: bool, direction: str) -> Columns:
    result = comparisons.compare_models(
        comparisons.ModelSamples(
            models["model"], models["stratum"], _moments(models), models["comparison_group"]
        ),
        comparisons.PairSamples(pairs["model_a"], pairs["model_b"], _moments(pairs), pairs["n"]),
        is_rate,
        {HIGHER: 1, LOWER: -1}.get(direction, 0),
    )
    standing_of = np.zeros(models["model"].max(initial=0) + 1, dtype=np.int64)
    standing_of[models["model"]] = models["standing_no"]
    return vars(result) | {
        "standing_a": standing_of[result.model_a],
        "standing_b": standing_of[result.model_b],
        "winner": (result.verdict == "a_better") * 1 - (result.verdict == "b_better"),
        "is_paired": result.method == "paired",
    }


def comparison_groups(links: pa.Array, pairs: pa.Array) -> pa.Array:
    """Group the models that a chain of equal links, or of pairs, joins."""
    own, shared = Entries(links), Entries(pairs)
    names = number_names(own, shared)
    return to_lists(list(map(_groups, own.rows(), shared.rows())), _GROUPS, names)


def _groups(links: Columns, pairs: Columns) -> Columns:
    models, model = np.unique(links["model"], return_inverse=True)
    link = len(models) + np.unique(links["link"], return_inverse=True)[1]
    is_known = np.isin(pairs["model_a"], models) & np.isin(pairs["model_b"], models)
    a, b = (np.searchsorted(models, pairs[side][is_known]) for side in PAIR)
    groups = linked_groups(np.r_[model, a], np.r_[link, b], len(models))
    return {"model": models, "comparison_group": groups}


def words_of(names: pa.Array) -> pa.Array:
    """Return each name's words, in lower case and between spaces: `valLoss` is " val loss "."""
    words = (" ".join(_WORD.findall(name or "")) for name in names.to_pylist())
    return pa.array([f" {each.lower()} " for each in words], TEXT)


def _moments(columns: Columns) -> Moments:
    sums = Draws(*(columns[name].astype(np.float64) for name in _SUMS))
    return sums.moments(**{name: columns[name] for name in _FRAME})


BOARD_UDFS = (
    Udf(
        "score_interval",
        score_interval,
        (list_of(stratum=TEXT, **_DRAWS), FLAG, FLOAT, FLOAT),
        INTERVAL,
    ),
    Udf(
        "compare_models",
        compare_models,
        (
            FLAG,
            TEXT,
            list_of(model=TEXT, standing_no=SMALL, comparison_group=SMALL, stratum=TEXT, **_DRAWS),
            list_of(**PAIR, **_DRAWS),
        ),
        _COMPARISONS,
    ),
    Udf(
        "comparison_groups",
        comparison_groups,
        (list_of(model=TEXT, link=TEXT), list_of(**PAIR)),
        _GROUPS,
    ),
    Udf("words_of", words_of, (TEXT,), TEXT),
)
