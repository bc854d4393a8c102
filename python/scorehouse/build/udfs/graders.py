"""The estimators of `marts.grader_audit` and of corrected scores, as UDFs."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from scorehouse.build.udfs.nested import Columns, Entries, floats, number_names, to_structs
from scorehouse.build.udfs.statistics import COUNT, FLOAT, SMALL, TEXT, list_of
from scorehouse.stats import agreement, corrections
from scorehouse.stats.corrections import Estimate, Labelled, Scale
from scorehouse.store.udf import Udf

_SCALE = (FLOAT, FLOAT, FLOAT)
_ITEMS = list_of(cluster_id=TEXT, grade=FLOAT, label=FLOAT)
_CORRECTED = pa.struct({"estimate": FLOAT, "ci_low": FLOAT, "ci_high": FLOAT, "note": TEXT})
_ATTEMPTS = list_of(model=TEXT, draw_no=COUNT, item_no=COUNT, grade=FLOAT, label=FLOAT)
_ESTIMATES = ("bias", "correlation", "model_bias")
_FIGURES = (
    *(name + end for name in _ESTIMATES for end in ("", "_ci_low", "_ci_high")),
    *("agreement", "kappa", "true_positive_rate", "true_negative_rate"),
)
_AUDIT = pa.struct(
    {"labelled_count": COUNT, "misjudged_model": TEXT} | dict.fromkeys(_FIGURES, FLOAT)
)


def corrected_score(items: pa.Array, *rules: pa.Array) -> pa.Array:
    """`rules` are the scale's two ends, where shares start, and the fewest labels that will do."""
    entries = Entries(items, optional=("cluster_id", "label"))
    cluster = entries.text["cluster_id"].dictionary_encode().indices.fill_null(-1).to_numpy()
    entries.columns["draw"] = np.where(cluster < 0, -1 - np.arange(len(cluster)), cluster)
    found = []
    for own, *scale, fewest in zip(entries.rows(), *map(floats, rules), strict=True):
        count = np.count_nonzero(~np.isnan(own["label"]))
        if count and count >= fewest:
            found.append(corrections.corrected_score(Labelled(**own), Scale(*scale)))
        else:
            note = f"fewer than {fewest:.0f} labelled items" if count else "no labels"
            found.append(Estimate(np.nan, note=note))
    return _structs([vars(each) for each in found], _CORRECTED)


def audit_grader(attempts: pa.Array, *rules: pa.Array) -> pa.Array:
    """`rules` are a scale, as for `corrected_score`, and then the last three of `_audit`."""
    entries = Entries(attempts)
    models = number_names(entries).to_pylist()
    rows = zip(entries.rows(), *map(floats, rules), strict=True)
    found = [_audit(own, models, Scale(*rest[:3]), *rest[3:]) for own, *rest in rows]
    return _structs(found, _AUDIT)


def _audit(
    rows: Columns,
    models: Sequence[str],
    scale: Scale,
    are_verdicts: float,
    most_values: float,
    fewest_labels: float,
) -> dict[str, Any]:
    if not len(rows["grade"]):
        return {"labelled_count": 0, "misjudged_model": None} | dict.fromkeys(_FIGURES, np.nan)
    attempts = Labelled(rows["grade"], rows["label"], rows["draw_no"])
    first = np.unique(rows["item_no"], return_index=True)[1]
    grade, label = (agreement.means_by(rows["item_no"], rows[name]) for name in ("grade", "label"))
    items = Labelled(grade, label, attempts.draw[first])
    bias, correlation = corrections.bias(items, scale), agreement.correlation(attempts)
    model, own = corrections.most_misjudged(items, rows["model"][first], scale, int(fewest_labels))
    figures = (
        *(bias.estimate, bias.ci_low, bias.ci_high),
        *(correlation.estimate, correlation.ci_low, correlation.ci_high),
        *(own.estimate, own.ci_low, own.ci_high),
        *vars(agreement.agreement(attempts.grade, attempts.label, int(most_values))).values(),
        *(agreement.true_rates(attempts.grade, attempts.label) if are_verdicts else [np.nan] * 2),
    )
    return dict(zip(_FIGURES, figures, strict=True)) | {
        "labelled_count": len(first),
        "misjudged_model": None if model is None else models[model],
    }


def interval_alpha(labels: pa.Array) -> pa.Array:
    rows = Entries(labels).rows()
    alphas = [agreement.interval_alpha(own["attempt_no"], own["label"]) for own in rows]
    return pa.array(alphas, FLOAT, from_pandas=True)


def _structs(rows: Sequence[dict[str, Any]], struct: pa.DataType) -> pa.Array:
    kinds = {FLOAT: np.float64, COUNT: np.int64, TEXT: object}
    columns: Columns = {
        field.name: np.array([row[field.name] for row in rows], kinds[field.type])
        for field in struct
    }
    return to_structs(columns, struct)


GRADER_UDFS = (
    Udf("corrected_score", corrected_score, (_ITEMS, *_SCALE, SMALL), _CORRECTED),
    Udf("audit_grader", audit_grader, (_ATTEMPTS, *_SCALE, pa.bool_(), SMALL, SMALL), _AUDIT),
    Udf("interval_alpha", interval_alpha, (list_of(attempt_no=COUNT, label=FLOAT),), FLOAT),
)
