"""The steps behind a figure. Every number is read from the published marts; none is worked out."""

from __future__ import annotations

from scorehouse.errors import UsageError
from scorehouse.query.explain import lookup
from scorehouse.query.explain.case import explain_case
from scorehouse.query.explain.evaluation import explain_evaluation
from scorehouse.query.explain.event import explain_event
from scorehouse.query.explain.metric import explain_metric
from scorehouse.query.explain.model import explain_model
from scorehouse.query.explain.run import explain_run
from scorehouse.query.explain.sections import Explanation, Reader
from scorehouse.query.leaderboard import check_window
from scorehouse.store.home import Home
from scorehouse.store.marts import open_marts

_EXPLAINERS = {
    "event": explain_event,
    "run": explain_run,
    "evaluation": explain_evaluation,
    "model": explain_model,
    "metric": explain_metric,
    "case": explain_case,
}


def explain_id(
    home: Home,
    name: str,
    kind: str | None = None,
    window: str | None = None,
    is_brief: bool = False,
) -> list[Explanation]:
    """Explain each thing that has this id. A brief explanation cuts its long tables short."""
    if kind is not None and kind not in _EXPLAINERS:
        raise UsageError(f"the kind is one of {', '.join(_EXPLAINERS)}, not {kind!r}")
    with open_marts(home) as marts:
        if window is not None:
            check_window(marts, window)
        reader = Reader(marts, is_brief, window)
        found = lookup.things_called(marts, name, kind)
        if not found:
            raise lookup.not_found(home, marts, name, kind)
        return [
            Explanation(its_kind, its_id, _EXPLAINERS[its_kind](reader, its_id))
            for its_kind, its_id in found
        ]
