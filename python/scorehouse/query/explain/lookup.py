"""Finds what an id names, or says why it names nothing."""

from __future__ import annotations

from scorehouse.errors import UsageError
from scorehouse.query.explain.case import CASE_IDS, recorded_id
from scorehouse.query.explain.run import of_run
from scorehouse.query.explain.sections import place_of
from scorehouse.query.leaderboard import in_words
from scorehouse.query.names import resolve_system
from scorehouse.query.status import read_status
from scorehouse.store.connection import literal
from scorehouse.store.home import Home
from scorehouse.store.marts import Marts

_IDS = {
    "event": "select event_id as id from marts.council_results where place = 1",
    "run": "select distinct run_id as id from marts.runs where run_id != '(none)'",
    "evaluation": "select evaluation_id as id from marts.judge_scores",
    "model": """
        select model as id from marts.systems union select reviewer from marts.reviewer_audit
    """,
    "metric": "select category as id from marts.metric_definitions",
    "case": CASE_IDS,
}
_COMPARED_LENGTH = 200
_MOST_SUGGESTIONS = 5
# A cheap likeness picks a few among millions; the dearer edit distance then orders those.
_NEAR = """
select kind, id, damerau_levenshtein(folded, {wanted}) as distance
from (
    select
        kind,
        id,
        left(lower(id), {length}) as folded,
        contains(lower(id), {wanted}) as holds_it,
        jaro_winkler_similarity(folded, {wanted}) as likeness
    from ({ids})
    order by folded = {wanted} desc, holds_it desc, likeness desc, id
    limit 200
)
where holds_it or likeness >= 0.8 or distance <= 1
qualify holds_it or distance <= min(distance) over () + 1
order by distance, likeness desc, id, kind
limit {most}
"""


def things_called(marts: Marts, name: str, kind: str | None) -> list[tuple[str, str]]:
    """Return the kind and id of each thing with this name. An alias also names its model."""
    models = marts.column(f"select model from policy.model_aliases where alias = {literal(name)}")
    systems = [("model", _system(marts, model)) for model in (name, *models)]
    cases = [("case", recorded_id(marts, name))] if "/" in name else []
    plain = [(each, name) for each in _IDS if each not in ("model", "case")]
    wanted = dict.fromkeys(plain + systems + cases)
    return [
        (each, its_id)
        for each, its_id in wanted
        if kind in (None, each)
        and marts.column(f"select 1 from ({_IDS[each]}) where id = {literal(its_id)}")
    ]


def _system(marts: Marts, name: str) -> str:
    """A name that is no system's may still be a reviewer's."""
    try:
        return resolve_system(marts, name)[0]
    except UsageError:
        return name


def not_found(home: Home, marts: Marts, name: str, kind: str | None) -> UsageError:
    rejections = marts.dicts(
        "select source_file, line, reason from audit.problems where severity = 'rejected' "
        f"and (record_id = {literal(name)} or {of_run(name)}) order by load_id desc, line limit 1"
    )
    if rejections:
        [last] = rejections
        message = (
            f"{name!r} was rejected, so it has no score: {place_of(last)}: {last['reason']}. "
            "`scorehouse problems` lists every rejection."
        )
    else:
        message = f"no {kind or in_words(list(_IDS), 'or')} is called {name!r}"
        near = [f"{each} {its_id!r}" for each, its_id in _near(marts, name)]
        message += f"; did you mean {in_words(near, 'or')}?" if near else "."
    if read_status(home).dicts()[0]["has_unpublished_changes"]:
        message += " What was loaded since the last build needs a `scorehouse refresh` first."
    return UsageError(message)


def _near(marts: Marts, name: str) -> list[tuple[str, str]]:
    query = _NEAR.format(
        ids=" union all ".join(
            f"select '{kind}' as kind, id from ({q})" for kind, q in _IDS.items()
        ),
        wanted=literal(name.strip().lower()[:_COMPARED_LENGTH]),
        length=_COMPARED_LENGTH,
        most=_MOST_SUGGESTIONS,
    )
    return [(kind, its_id) for kind, its_id, _ in marts.rows(query).values]
