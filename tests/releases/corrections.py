"""The results of a release that were wrong, and what each is now. Nothing else may differ.

A correction names the rows that it touches and gives their new values, worked out by hand. It holds
from the warehouse's first refresh. Additions need none: comparison.py lets through new columns, the
board `metrics` and the kind `score`. Nor do tools' files that are read again, as scores and
systems: those of the stored warehouses must still give the same figures.
"""

from collections.abc import Mapping
from copy import deepcopy
from dataclasses import dataclass, field

from releases.comparison import SOME_DOUBLE


@dataclass(frozen=True)
class Correction:
    reason: str
    # Which rows, and their new values. A function takes the old value.
    rows: list[tuple[dict, dict]]
    # Where a recorded JSON file has a type that changed, and the new one.
    types: Mapping[tuple[str, ...], str] = field(default_factory=dict)


def _plus(change):
    return lambda old: old + change


def _in_group(board, model, best, worst, **where):
    place = {"board": board, "category": "(all)", "model": model, **where}
    return place, {"rank_best": best, "rank_worst": worst}


_INTERVAL = {"ci_low": SOME_DOUBLE, "ci_high": SOME_DOUBLE}
# In `sums`, one of two attempts at one of five cases is Inspect's partial grade: 0.5, once 0.
_SUMS = {"board": "suites", "model": "m1", "run_id": "inspect-1"}
_SUMS_MEAN = (1 + 0.5 + 0 + 0.75 + 1) / 5
# In `hard`, one of three attempts at the only case has just a credit: 0.51, once 1.
_HARD = {"board": "suites", "model": "m2", "run_id": "r3"}
_HARD_MEAN = 0.51 / 3
_HARD_FALL = _HARD_MEAN - 1 / 3
_M1, _M2 = ({"board": "suites", "model": model} for model in ("m1", "m2"))
_JUDGES_WEEK = {"board": "judge", "time_window": "7d", "category": "(all)"}
_APART = {
    "difference": None,
    "note": "the models have nothing in common, so their scores are not comparable",
}

CORRECTIONS = {
    "0.1.0": [
        Correction(
            "A case with no classification counts as its grade, not as a pass or a failure.",
            [
                (_SUMS | {"case_id": "3", "attempt": 1}, {"accuracy": 0.5}),
                (_SUMS | {"case_id": "3"}, {"case_score": 0.75}),
                (
                    _SUMS | {"case_id": None},
                    dict.fromkeys(("suite_score", "run_score", "weighted_run_score"), _SUMS_MEAN)
                    | {"score_total": 3.25, "score_squares": 1 + 0.25 + 0.5625 + 1}
                    | _INTERVAL,
                ),
                (_M1 | {"category": "sums"}, {"score": _SUMS_MEAN} | _INTERVAL),
                # It ran five suites, and two of them on that day.
                (_M1 | {"category": "(all)", "day": None}, {"score": _plus(0.05 / 5)} | _INTERVAL),
                (_M1 | {"category": "(all)", "day": "2026-06-25"}, {"score": _plus(0.05 / 2)}),
                (_HARD | {"category": "hard", "case_id": "c11", "attempt": 1}, {"accuracy": 0.51}),
                (
                    _HARD | {"category": "hard"},
                    dict.fromkeys(("case_score", "suite_score", "score_total"), _HARD_MEAN)
                    | {"score_squares": _HARD_MEAN**2}
                    | _INTERVAL,
                ),
                # The run has two suites, and `hard` has five sevenths of their weight.
                (
                    _HARD | {"category": None},
                    {"run_score": _plus(_HARD_FALL / 2)}
                    | {"weighted_run_score": _plus(_HARD_FALL * 5 / 7)}
                    | _INTERVAL,
                ),
                # That day had two cases of `hard`, and three suites.
                (_M2 | {"category": "hard", "day": "2026-06-30"}, {"score": _plus(_HARD_FALL / 2)}),
                (
                    _M2 | {"category": "(all)", "day": "2026-06-30"},
                    {"score": _plus(_HARD_FALL / 6)},
                ),
            ],
            {
                ("surface.json", "relations", "marts.case_results", "accuracy"): "DOUBLE",
                (
                    *("program.json", "use_the_warehouse", "frames"),
                    *("explain good", "accuracy", "type"),
                ): "Float64",
            },
        ),
        Correction(
            "Rank ranges and Holm's correction stay in a group, and only m3 and m4 ran alike.",
            [
                *(_in_group("suites", model, 1, 1) for model in ("m1", "m1-old", "m2", "m3")),
                _in_group("suites", "m4", 2, 2),
                (
                    {"board": "suites", "category": "(all)", "model_a": "m3", "model_b": "m4"},
                    # Their group has one pair, where the whole board had six that could be tested.
                    {"p_adjusted": lambda old: old / 6, "verdict": "a_better"}
                    | {"more_items_needed": 0},
                ),
            ],
        ),
        Correction(
            "Passing a model of another group is no move. In build 2, m1 and m2 add other suites.",
            [
                (
                    {"board": "suites", "category": "(all)", "model": model, "change": was},
                    {"change": now},
                )
                for model, was, now in [
                    ("m1", "rose", "rescored"),
                    ("m2", "fell", "rescored"),
                    ("m3", "rose", "unchanged"),
                    ("m4", "rose", "unchanged"),
                ]
            ],
        ),
        Correction(
            "In that week M5 and m1 share no skill with any other model, so neither is compared.",
            [
                *(_in_group("judge", model, 1, 1, time_window="7d") for model in ("M5", "m1")),
                *(_in_group("judge", model, 1, 2, time_window="7d") for model in ("m2", "unknown")),
                *((_JUDGES_WEEK | {"model_a": model}, _APART) for model in ("M5", "m1")),
            ],
        ),
    ]
}


def corrected_rows(release, rows, newest_build):
    """Return rows that were recorded after a refresh, as they should be today."""
    rules = [rule for each in CORRECTIONS.get(release.version, ()) for rule in each.rows]
    rows = deepcopy(rows)
    for row in rows:
        place = _place(row)
        for where, values in rules if row.get("build_id", newest_build) == newest_build else ():
            if all(place.get(name) == value for name, value in where.items()):
                for name in values.keys() & row.keys():
                    row[name] = values[name](row[name]) if callable(values[name]) else values[name]
    return rows


def corrected_types(release, name):
    """Return a recorded JSON file, with the types that it should have today."""
    recorded = {name: release.recorded(name)}
    for each in CORRECTIONS.get(release.version, ()):
        for (*path, last), changed in each.types.items():
            if path[0] == name:
                inner = recorded
                for key in path:
                    inner = inner[key]
                inner[last] = changed
    return recorded[name]


def _place(row):
    """Name a row's place alike, whichever mart or command it is from."""
    board = "judge" if "skill" in row else "suites" if row.keys() & {"suite_id", "run_id"} else None
    model = row["id"] if row.get("kind") == "model" else None
    return {"board": board, "category": row.get("suite_id", row.get("skill")), "model": model} | row
