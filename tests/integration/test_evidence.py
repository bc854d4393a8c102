"""Seeded properties of the boards: repeating evidence adds none, and a sign is only a convention.

Each copy of the records has models, suites and categories of its own, so one build holds them all.
"""

import random

import pytest

from support.warehouses import published, write_lines

SEEDS = range(6)
SHAPES = {
    "right": lambda dice, skill: float(dice.random() < 0.3 + skill / 2),
    "overlap": lambda dice, skill: dice.betavariate(2 + 4 * skill, 2),
    "rating": lambda dice, skill: dice.randint(1, 3 + round(2 * skill)),
    "gain": lambda dice, skill: dice.gauss(40 * skill, 15),
}


def drawn(seed):
    """Scores with uneven attempts, gaps and, for odd seeds, clusters; and clustered battles."""
    dice = random.Random(seed)
    skills = {model: dice.random() for model in "abc"}
    cases = range(dice.randint(5, 40))
    scores = [
        {"model_id": model, "case_id": case, "attempt": attempt, "metric": metric}
        | ({"value": shape(dice, skill)} if dice.random() > 0.05 else {"error": "none"})
        | ({"cluster": f"p{case % 7}"} if seed % 2 else {})
        for model, skill in skills.items()
        for case in cases
        for attempt in range(1, dice.randint(2, 4))
        for metric, shape in SHAPES.items()
    ]
    votes = [(dice.sample("abc", 2), f"q{dice.randrange(12)}") for _ in range(60)]
    return scores, votes


def records(seed, copy):
    scores, votes = drawn(seed)
    name = f"{copy} {seed}"
    if copy == "scorers":
        scores += [score | {"metric": score["metric"] + "_again"} for score in scores]
    if copy == "attempts":
        scores += [score | {"attempt": score["attempt"] + 10} for score in scores]
    if copy == "negated":
        scores = [
            score
            | {"direction": "lower"}
            | ({"value": -score["value"]} if "value" in score else {})
            for score in scores
        ]
    for score in scores:
        own = {"run_id": name, "suite_id": name, "model_id": f"{name}/{score['model_id']}"}
        yield {"kind": "score"} | score | own
    for number, (models, question) in enumerate(votes * (2 if copy == "votes" else 1)):
        yield {
            "event_id": f"{name} {number}",
            "category": name,
            "cluster": question,
            "responses": [{"label": model, "model": f"{name}/{model}"} for model in sorted(models)],
            "reviews": [{"reviewer": f"{name}/judge", "ranking": models}],
        }


def load_share(warehouse):
    copies = ("plain", "scorers", "attempts", "votes", "negated")
    everything = [record for seed in SEEDS for copy in copies for record in records(seed, copy)]
    warehouse.load(write_lines(warehouse.home / "evidence.jsonl", everything))


@pytest.fixture
def figures(figures_home):
    def of(copy, mart, key, columns):
        rows = published(
            figures_home,
            f"select replace(concat_ws(' | ', {key}), ?, '') as key, {columns} from marts.{mart} "
            f"where len(regexp_extract_all(concat({key}), ?)) "
            f"= nullif(len(regexp_extract_all(concat({key}), '[a-z]+ [0-9]')), 0)",
            [copy, copy + " [0-9]"],
        )
        return {row.pop("key"): row for row in rows}

    return of


WIDTHS = [
    ("leaderboards", "board, category, model"),
    ("model_comparisons", "board, category, model_a, model_b"),
    ("council_ratings", "category, model"),
]


@pytest.mark.parametrize("copy", ["scorers", "attempts", "votes"])
@pytest.mark.parametrize(("mart", "key"), WIDTHS)
def test_writing_everything_twice_narrows_no_interval(figures, copy, mart, key):
    plain, doubled = (figures(c, mart, key, "ci_high - ci_low as width") for c in ("plain", copy))
    widths = {name: row["width"] for name, row in plain.items() if row["width"]}
    assert len(widths) > 5 * len(SEEDS)
    assert {name: doubled[name]["width"] for name in widths} == pytest.approx(widths, rel=1e-6)


@pytest.mark.parametrize(
    ("mart", "key", "columns"),
    [
        ("metric_leaderboard", "suite_id, metric, model", "final_rank, rank_best, rank_worst"),
        ("model_comparisons", "board, category, model_a, model_b", "verdict, round(p_value, 9)"),
    ],
)
def test_negating_a_metric_with_its_direction_changes_no_rank_or_verdict(
    figures, mart, key, columns
):
    plain, negated = (figures(copy, mart, key, columns) for copy in ("plain", "negated"))
    assert len({str(row) for row in negated.values()}) > 4
    assert negated == {name: row for name, row in plain.items() if not name.startswith("suites")}


@pytest.mark.parametrize("effect", ["position_bias", "abstention_rate"])
def test_nor_does_a_clustered_vote_written_twice_sharpen_the_audit(figures, effect):
    width = f"{effect}_ci_high - {effect}_ci_low as width"
    plain, doubled = (figures(c, "reviewer_audit", "reviewer", width) for c in ("plain", "votes"))
    widths = {name: row["width"] for name, row in plain.items() if row["width"]}
    assert widths and {name: doubled[name]["width"] for name in widths} == pytest.approx(widths)
