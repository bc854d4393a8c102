"""What the reviewer audit and the judge's anomaly rule find, read from the marts."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain
from typing import Any

import numpy as np
import polars as pl
from proof_grid import FALSE_ALARM_TARGET, FOUND_TARGET, Results
from proof_warehouse import built, in_trials, named

from scorehouse.simulation.scenario import BIASES

EVENTS = 100
POINTS = 1.0
NOISE_EVALUATIONS = 20_000


def measure_audit(audit: Results, trials: int, seed: int) -> dict[str, float]:
    """Add the audit's rates, and return the share of evaluations flagged on each noise."""
    planted, clean = (
        [
            named(f"{kind}{trial}", seed=seed + trial, councils=EVENTS, text_size=60, **biases)
            for trial in numbers
        ]
        for kind, numbers, biases in (
            ("planted", range(trials // 40), dict.fromkeys(BIASES, POINTS)),
            ("clean", range(trials, trials + trials // 10), {}),
        )
    )
    councils = (in_trials(each, EVENTS) for each in (*planted, *clean))
    with built(chain(*councils, _noise(seed))) as warehouse:
        rows = warehouse.sql("from marts.reviewer_audit")
        flagged = warehouse.sql(
            "select skill, avg(is_anomalous::int) from marts.judge_scores group by 1 order by 1"
        )

    unbiased = rows.filter(pl.col("reviewer").str.starts_with("clean"))
    for bias in BIASES:
        names = [scenario.truth()["biases"][bias]["reviewer"] for scenario in planted]
        found = rows.filter(pl.col("reviewer").is_in(names))[f"{bias}_ci_low"] > 0
        audit.add("planted and found", bias, "", found.fill_null(False).to_numpy(), FOUND_TARGET)
        alarm = (unbiased[f"{bias}_ci_low"] > 0) | (unbiased[f"{bias}_ci_high"] < 0)
        audit.add("absent but reported", bias, "", alarm.to_numpy(), FALSE_ALARM_TARGET)
    return dict(flagged.rows())


def _noise(seed: int) -> Iterator[dict[str, Any]]:
    """Return two skills in which nothing ever changes: as simulated, and with no correlation."""
    related, unrelated = (
        list(in_trials(named(name, seed=seed, models=1, judgements=NOISE_EVALUATIONS), EVENTS))
        for name in ("correlated", "independent")
    )
    yield from related
    random = np.random.default_rng(seed)
    shuffled = random.permuted([list(record["scores"].values()) for record in unrelated], axis=0)
    for record, scores in zip(unrelated, shuffled.tolist(), strict=True):
        yield record | {"scores": dict(zip(record["scores"], scores, strict=True))}
