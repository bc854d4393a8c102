"""What scorehouse is timed against: loops that score and rank, check nothing and store nothing.

Run as `baselines.py NAME FILE`; it prints each model's mean, so that the caller can see that the
loop and the warehouse did the same work.
"""

from __future__ import annotations

import csv
import json
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

SEEDS = Path(__file__).resolve().parents[1] / "seeds"
Records = Iterable[dict[str, Any]]
Scores = Iterator[tuple[str, float]]


def _seed(name: str) -> list[dict[str, str]]:
    with (SEEDS / f"{name}.csv").open(encoding="utf-8") as stream:
        return list(csv.DictReader(stream))


def _default_weights(name: str) -> dict[str, float]:
    return {r["dimension"]: float(r["weight"]) for r in _seed(name) if r["rubric"] == "default"}


def councils(events: Records) -> Scores:
    """The weighted score, its ceiling, a ballot from the scores, and Borda points."""
    weights = _default_weights("rubric_weights")
    (_, low), (mixed, middle), (sound, high) = (
        (float(row["min_accuracy"]), float(row["ceiling"])) for row in _seed("accuracy_ceilings")
    )
    for event in events:
        models = {response["label"]: response["model"] for response in event["responses"]}
        last, points = len(models) - 1, defaultdict(list)
        for review in event["reviews"]:
            scores = {}
            for label in review["ranking"]:  # so that its own ranking breaks ties
                given = review["evaluations"][label]
                accuracy = given["accuracy"]
                ceiling = low if accuracy < mixed else middle if accuracy < sound else high
                base = sum(given[name] * weight for name, weight in weights.items())
                scores[label] = round(min(base, ceiling), 2)
            for slot, label in enumerate(sorted(scores, key=scores.__getitem__, reverse=True)):
                if models[label] != review["reviewer"]:
                    points[models[label]].append(last - slot)
        for model, earned in points.items():
            yield model, sum(earned) / len(earned) / last


def llm_council_core(events: Records) -> Scores:
    """The same job, by the scoring functions of the tool that the two methods come from."""
    from llm_council.council import calculate_aggregate_rankings
    from llm_council.rubric import calculate_weighted_score_with_accuracy_ceiling as rubric_score

    for event in events:
        models = {response["label"]: response["model"] for response in event["responses"]}
        ballots = []
        for review in event["reviews"]:
            scores = {
                label: rubric_score(review["evaluations"][label]) for label in review["ranking"]
            }
            parsed = {"ranking": sorted(scores, key=scores.__getitem__, reverse=True)}
            ballots.append(
                {"model": review["reviewer"], "parsed_ranking": {**parsed, "scores": scores}}
            )
        for result in calculate_aggregate_rankings(ballots, models):
            yield result["model"], result["borda_score"]


def cases(records: Records) -> Scores:
    suites = defaultdict(list)
    for case in records:
        has_passed = (case.get("classification") or {}).get("primary") == "pass"
        suites[case["model_id"], case["run_id"], case["suite_id"]].append(has_passed)
    for (model, _, _), outcomes in suites.items():
        yield model, sum(outcomes) / len(outcomes)


def judgements(records: Records) -> Scores:
    weights = _default_weights("judge_weights")
    rule = {row["name"]: float(row["value"]) for row in _seed("scoring_parameters")}
    for record in records:
        composite = round(sum(record["scores"][name] * w for name, w in weights.items()), 2)
        deduction = rule["red_flag_points"] * len(record.get("red_flags", ()))
        bonus = rule["bonus_points"] * len(record.get("bonuses", ()))
        floored = max(1, composite - min(deduction, rule["max_deduction"]))
        yield record["model"], min(10, floored + min(bonus, rule["max_bonus"]))


LOOPS = {loop.__name__: loop for loop in (councils, llm_council_core, cases, judgements)}


def main(name: str, path: str) -> None:
    totals: dict[str, float] = defaultdict(float)
    counts: dict[str, int] = defaultdict(int)
    with Path(path).open(encoding="utf-8") as lines:
        for model, score in LOOPS[name](map(json.loads, lines)):
            totals[model] += score
            counts[model] += 1
    means = {model: total / counts[model] for model, total in totals.items()}
    print(json.dumps(dict(sorted(means.items(), key=lambda item: -item[1]))))


if __name__ == "__main__":
    main(*sys.argv[1:])
