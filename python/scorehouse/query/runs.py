"""Finds the systems of a run, and what each of them is to be set against."""

from __future__ import annotations

import json
from typing import Any, NamedTuple

from scorehouse.errors import UsageError
from scorehouse.query.leaderboard import in_words
from scorehouse.query.names import unknown_name
from scorehouse.records.model import NO_RUN
from scorehouse.store.connection import literal
from scorehouse.store.marts import Marts

PREVIOUS = "previous"

_RUNLESS = (
    "scores with no run_id cannot be gated, or compared as a run, since nothing says which belong "
    "together. Give the records a run_id, or compare two systems with `scorehouse compare A B`"
)

# A run that covers little of the candidate, such as a smoke test or another suite's, is used
# only when there is no better one. So is another variant's, and then an unfinished one.
_PREVIOUS_RUN = """
with runs as (from marts.runs where base_model = {base_model} and run_id != '(none)'),
items as (
    select distinct run_id, model, suite_id, case_id
    from marts.item_outcomes semi join runs using (run_id, model)
),
own as (select * from items where run_id = {run_id} and model = {model}),
overlap as (
    select run_id, model, count(*) / (select count(*) from own) as share
    from items semi join own using (suite_id, case_id)
    group by all
)
select run_id
from runs
left join overlap using (run_id, model)
cross join policy.settings as rules
where run_id != {run_id}
    and age_rank > (select age_rank from runs where run_id = {run_id} and model = {model})
order by
    coalesce(share >= rules.min_run_share, false) desc,
    share is not null desc,
    model = {model} desc,
    is_finished desc,
    age_rank
limit 1
"""


class Run(NamedTuple):
    """One system's part of a run."""

    run_id: str
    model: str
    base_model: str
    settings: dict[str, Any]
    is_finished: bool

    @property
    def condition(self) -> str:
        """Picks its rows in SQL."""
        return f"(run_id = {literal(self.run_id)} and model = {literal(self.model)})"


class Match(NamedTuple):
    """A candidate's system, and the baseline's that it is tested against."""

    baseline: Run | None  # none where several have an equal claim
    candidate: Run
    rivals: list[Run]  # those in the baseline run that it could have been


def systems_of(marts: Marts, run_id: str) -> list[Run]:
    if run_id == NO_RUN:
        raise UsageError(_RUNLESS)
    rows = marts.rows(
        "select model, base_model, settings, is_finished from marts.runs "
        f"where run_id = {literal(run_id)} order by model"
    ).values
    if not rows:
        known = run_ids(marts)
        error = unknown_name("run", run_id, known)
        if marts.column(f"select 1 from marts.runs where run_id = '{NO_RUN}' limit 1"):
            raise UsageError(f"{error}. Some {_RUNLESS}" if known else _RUNLESS)
        raise error
    return [
        Run(run_id, model, base_model, json.loads(settings or "{}"), is_finished)
        for model, base_model, settings, is_finished in rows
    ]


def run_ids(marts: Marts) -> list[str]:
    """Return the named runs, newest first."""
    return marts.column(
        f"select run_id from marts.runs where run_id != '{NO_RUN}' "
        "group by 1 order by max(recorded_at) desc, 1"
    )


def called(name: str, systems: list[Run]) -> list[Run]:
    """Return the system of that name, and every variant of a plain name."""
    return [each for each in systems if name in (each.model, each.base_model)]


def match_runs(
    marts: Marts, baseline: str, candidate: str, model: str | None, baseline_model: str | None
) -> list[Match]:
    """Match each variant of one model in the candidate run. `baseline` may be `previous`."""
    new = systems_of(marts, candidate)
    old = new if baseline == PREVIOUS else systems_of(marts, baseline)
    if baseline_model is not None:
        if baseline == PREVIOUS:
            raise UsageError("--baseline-model needs a named --baseline run")
        old = _known(baseline_model, old, "baseline")
        chosen = _known(model or _only_model(new), new, "candidate")
    elif model is None and len(_models(old)) == len(_models(new)) == 1:
        chosen = new  # the models may differ: one replaces the other
    else:
        model = model or _only_model(min(new, old, key=lambda side: len(_models(side))))
        chosen = called(model, new)
        old = _known(chosen[0].base_model if chosen else model, old, "baseline")
    if not chosen:  # what only the baseline has is missing data, not a mistake
        return [Match(each, each._replace(run_id=candidate), [each]) for each in old]
    return [
        _match(each, _previous(marts, each) if baseline == PREVIOUS else old, new)
        for each in chosen
    ]


def differing_settings(a: dict[str, Any], b: dict[str, Any]) -> list[str]:
    return [name for name in sorted(a.keys() | b.keys()) if a.get(name, ...) != b.get(name, ...)]


def _match(system: Run, old: list[Run], new: list[Run]) -> Match:
    """Take its namesake, else the nearest in settings, preferring one that it seems to replace."""
    kept = {each.model for each in new}

    def distance(other: Run) -> tuple[bool, int, bool]:
        changed = differing_settings(other.settings, system.settings)
        return other.model != system.model, len(changed), other.model in kept

    least = min(map(distance, old))
    nearest = [each for each in old if distance(each) == least]
    return Match(nearest[0] if len(nearest) == 1 else None, system, old)


def _previous(marts: Marts, system: Run) -> list[Run]:
    names = {name: literal(getattr(system, name)) for name in ("run_id", "model", "base_model")}
    earlier = marts.column(_PREVIOUS_RUN.format(**names))
    if not earlier:
        raise UsageError(
            f"{system.base_model} has no run before {system.run_id!r}; name one with --baseline"
        )
    return called(system.base_model, systems_of(marts, earlier[0]))


def _models(systems: list[Run]) -> list[str]:
    return sorted({each.base_model for each in systems})


def _only_model(systems: list[Run]) -> str:
    if len(models := _models(systems)) > 1:
        raise UsageError(f"the runs hold {in_words(models)}; choose one with --model")
    return models[0]


def _known(name: str, systems: list[Run], side: str) -> list[Run]:
    if found := called(name, systems):
        return found
    raise unknown_name(f"model in the {side} run", name, [each.model for each in systems])
