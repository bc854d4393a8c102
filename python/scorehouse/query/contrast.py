"""Says which settings and graders differ between the two sides of a comparison."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from scorehouse.query.leaderboard import PASS, in_words
from scorehouse.query.pairing import Measure
from scorehouse.query.runs import Run, differing_settings
from scorehouse.store.connection import literal
from scorehouse.store.marts import Marts
from scorehouse.terminal import clipped, shared_length

_LONGEST_VALUE = 60
_UNSET = "(not set)"

# For each suite and metric.
Graders = dict[tuple[str, str], list[str]]


def run_contrasts(marts: Marts, a: Run, b: Run, measures: list[Measure]) -> list[str]:
    graders = (graders_of(marts, run.model, run.run_id) for run in (a, b))
    among = [(each.suite_id, each.metric) for each in measures if each.suite_id and each.metric]
    return [
        *setting_contrasts(a.settings, b.settings),
        *grader_contrasts(among, *graders),
        *(
            metric_contrast(each.name, each.other_metric, str(each.metric))
            for each in measures
            if each.other_metric
        ),
    ]


def metric_contrast(suite: str, one: str, other: str) -> str:
    """The suites board pairs by a task's name, whichever metric each run made it of."""
    return f"{suite} is {one} in one run and {other} in the other"


def setting_contrasts(a: dict[str, Any], b: dict[str, Any]) -> list[str]:
    """Return a phrase for each, such as `prompt: v1 against v2`."""
    phrases = []
    for name in differing_settings(a, b):
        values = [side.get(name, _UNSET) for side in (a, b)]
        texts = [v if isinstance(v, str) else json.dumps(v, ensure_ascii=False) for v in values]
        if max(map(len, texts)) > _LONGEST_VALUE:
            # Two long prompts often start alike, so show where they part.
            start = max(shared_length(*texts) - _LONGEST_VALUE // 3, 0)
            texts = [clipped("..." * bool(start) + text[start:], _LONGEST_VALUE) for text in texts]
        phrases.append(f"{name}: {' against '.join(texts)}")
    return phrases


def grader_contrasts(among: Iterable[tuple[str, str]], a: Graders, b: Graders) -> list[str]:
    """Return a phrase for each of these suites and metrics that both have, graded by others."""
    return list(
        dict.fromkeys(
            f"grader of {key[1]}: {in_words(a[key])} against {in_words(b[key])}"
            for key in among
            if key in a and key in b and a[key] != b[key]
        )
    )


def graders_of(marts: Marts, model: str, run_id: str) -> Graders:
    graders: Graders = defaultdict(list)
    here = f"model = {literal(model)} and run_id = {literal(run_id)}"
    for suite_id, metric, grader in marts.rows(
        "select distinct suite_id, metric, grader from marts.metric_results "
        f"where is_counted and {here} union select suite_id, '{PASS}', grader "
        f"from marts.case_results where grader != '(none)' and {here} order by all"
    ).values:
        graders[suite_id, metric].append(grader)
    return dict(graders)
