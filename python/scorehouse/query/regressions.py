"""Puts every run that stands through the gate, against its previous run, as one Holm family."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from scorehouse.errors import UsageError
from scorehouse.query.leaderboard import ALL, ALL_TIME
from scorehouse.query.pairing import Measure, Pairing, read_pairing
from scorehouse.query.runs import PREVIOUS, Run, match_runs
from scorehouse.records.model import NO_RUN
from scorehouse.stats.gate import Finding, GateRules, GateTests, run_gate
from scorehouse.stats.intervals import ALPHA
from scorehouse.store.marts import Marts

_STANDING = f"""
select run_id, base_model, model, list(category)
from marts.leaderboards inner join marts.runs using (run_id, model)
where time_window = '{ALL_TIME}' and run_id != '{NO_RUN}' and base_model in (
    select base_model from marts.runs where run_id != '{NO_RUN}'
    group by base_model having count(distinct run_id) > 1
)
group by all order by all
"""


class Regression(NamedTuple):
    """A significant change for the worse, or in an unknown direction, or a run spoilt by errors."""

    baseline: Run
    candidate: Run
    measure: Measure
    finding: Finding
    baseline_score: float | None
    candidate_score: float | None
    difference: float | None
    ci_low: float | None
    ci_high: float | None
    p_adjusted: float | None
    shared_count: int
    error_count: int


@dataclass(frozen=True)
class Regressions:
    tested_count: int  # of runs, each system's apart, that had something to test
    found: list[Regression]  # surest first


class _Rerun(NamedTuple):
    baseline: Run
    candidate: Run
    pairing: Pairing
    stands_in: list[str]


def find_regressions(marts: Marts) -> Regressions:
    reruns = list(_reruns(marts))
    if not reruns:
        return Regressions(0, [])
    gated = run_gate([rerun.pairing.paired for rerun in reruns], GateRules())
    found = [each for pair in zip(reruns, gated, strict=True) for each in _findings(*pair)]
    found.sort(key=lambda each: (each.finding != Finding.REGRESSED, each.p_adjusted or 0))
    return Regressions(sum(not all(map(math.isnan, tests.p_value)) for tests in gated), found)


def _reruns(marts: Marts) -> Iterator[_Rerun]:
    standing: dict[tuple[str, str], dict[str, list[str]]] = defaultdict(dict)
    for run_id, base_model, model, categories in marts.rows(_STANDING).values:
        standing[run_id, base_model][model] = categories
    for (run_id, base_model), systems in standing.items():
        try:
            matches = match_runs(marts, PREVIOUS, run_id, base_model, None)
        except UsageError:  # it is the model's first run
            continue
        for old, new, _ in matches:
            if old and new.model in systems and (pairing := read_pairing(marts, old, new, None)):
                yield _Rerun(old, new, pairing, systems[new.model])


def _findings(rerun: _Rerun, tests: GateTests) -> list[Regression]:
    """Leave out what a later run has since replaced, and the mean where its parts say it all."""
    found = {}
    for row in rerun.pairing.rows:
        finding = tests.finding[row]
        if tests.p_adjusted[row] < ALPHA and finding != Finding.REGRESSED:
            finding = Finding.UNKNOWN_DIRECTION  # missing cases would hide it
        if finding in (Finding.REGRESSED, Finding.UNKNOWN_DIRECTION, Finding.ERRORS):
            figures = (getattr(tests, name)[row].item() for name in Regression._fields[4:])
            found[row] = Regression(
                *(rerun.baseline, rerun.candidate, rerun.pairing.measures[row], finding),
                *(None if math.isnan(each) else each for each in figures),  # type: ignore[arg-type]
            )
    overall = found.pop(0, None)
    parts = [each for row, each in found.items() if rerun.pairing.paired.is_suite[row]]
    is_news = overall and all(part.finding != overall.finding for part in parts)
    return [
        each
        for each in [*([overall] if overall and is_news else []), *found.values()]
        if {each.measure.name, each.measure.category} & {ALL, *rerun.stands_in}
    ]
