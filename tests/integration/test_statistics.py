"""Every statistical mart against a naive computation, on one small simulated warehouse."""

import math
import random
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import combinations
from statistics import mean, stdev

import pytest
from pytest import approx
from scipy import stats
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import proportion_confint

from scorehouse import Warehouse
from scorehouse.simulation import Scenario, simulated_records
from support import naive_statistics as naive
from support.naive_statistics import grouped, per_item
from support.warehouses import keyed, published, write_lines

NOW = datetime(2026, 6, 1)
SCENARIO = Scenario(
    councils=90,
    cases=400,
    judgements=118,
    end=NOW,
    days=50,
    skill_spread=2.5,
    categories=2,
    text_size=80,
    suites=2,
    suite_size=20,
    attempts=2,
    abstention_rate=0.1,
    self_preference=1,
    position_bias=1,
    length_bias=1,
    harshness=1,
)
SLICES = [("all", "(all)"), ("30d", "(all)"), ("30d", "coding")]


def roughened(record, chance):
    """Give some reviews holistic scores too, and leave some with no ranking to break ties."""
    for review in record.get("reviews", []):
        if "evaluations" in review and chance.random() < 0.5:
            review["scores"] = {label: chance.randint(4, 9) for label in review["evaluations"]}
        if "evaluations" in review and chance.random() < 0.2:
            del review["ranking"]
        elif "evaluations" in review and chance.random() < 0.1:
            review["ranking"].append(review["ranking"][0])
    return record


@pytest.fixture(scope="module")
def records():
    smaller = replace(SCENARIO, councils=30, cases=0, judgements=0, first_id=500, council_size=3)
    chance = random.Random(1)
    return [roughened(r, chance) for each in (SCENARIO, smaller) for r in simulated_records(each)]


@pytest.fixture(scope="module")
def home(tmp_path_factory, records):
    folder = tmp_path_factory.mktemp("simulated")
    Warehouse(folder).refresh(write_lines(folder / "in.jsonl", records), settings={"as_of": NOW})
    return folder


def facts(home, query, window="all", category="(all)"):
    """Return the rows of single records that one leaderboard draws on."""
    return [
        row
        for row in published(home, query)
        if (window == "all" or row["recorded_at"] > NOW - timedelta(days=30))
        and category in ("(all)", row["category"])
    ]


def votes_of(home, *slice_):
    query = "select v.*, category from marts.council_votes v join marts.council_ballots "
    return facts(home, query + "using (event_id, reviewer)", *slice_)


def scores_of(home, *slice_):
    query = "select *, final_score::double as score from marts.rubric_scores"
    return facts(home, query + " where not is_self_review", *slice_)


def council_sizes(records):
    return {each["event_id"]: len(each["responses"]) for each in records if "responses" in each}


def items_of(home, records, board, window, category):
    if board == "council":
        sizes = council_sizes(records)
        votes = [vote for vote in votes_of(home, window, category) if vote["is_counted"]]
        return per_item(votes, "event_id", lambda v: v["points"] / (sizes[v["event_id"]] - 1))
    if board == "rubric":
        return per_item(scores_of(home, window, category), "event_id", lambda row: row["score"])
    rows = facts(home, "select *, skill as category from marts.judge_scores", window, category)
    return per_item(rows, "task_id", lambda row: float(row["final_score"]))


@pytest.mark.parametrize(("window", "category"), SLICES)
@pytest.mark.parametrize("board", ["council", "rubric", "judge"])
def test_intervals_comparisons_and_rank_ranges(home, records, board, window, category):
    category = "review" if (board, category) == ("judge", "coding") else category
    items = items_of(home, records, board, window, category)
    where = {"board": board, "time_window": window, "category": category}
    rows = keyed(home, "leaderboards", **where)
    compared = keyed(home, "model_comparisons", "model_a model_b", **where)

    pairs = list(combinations(sorted(items), 2))
    gaps = [[items[a][i] - items[b][i] for i in items[a].keys() & items[b]] for a, b in pairs]
    p_values = [stats.ttest_1samp(gap, 0).pvalue for gap in gaps]
    differs, adjusted, *_ = multipletests(p_values, method="holm")
    assert set(compared) == set(pairs) and differs.any()
    beats = []
    for (a, b), gap, p, holm, decided in zip(pairs, gaps, p_values, adjusted, differs, strict=True):
        columns = ("shared_count", "difference", "ci_low", "ci_high", "p_value", "p_adjusted")
        expected = [len(gap), mean(gap), *naive.t_interval(gap), p, holm]
        assert [compared[a, b][column] for column in columns] == approx(expected)
        winner = "a_better" if mean(gap) > 0 else "b_better"
        assert compared[a, b]["verdict"] == (winner if decided else "undecided")
        beats += [(a, b) if mean(gap) > 0 else (b, a)] * int(decided)

    for model, row in rows.items():
        values = list(items[model].values())
        limits = naive.t_interval(values, *((0, 1) if board == "council" else (1, 10)))
        found = [row[column] for column in ("score", "std_error", "ci_low", "ci_high")]
        assert found == approx([mean(values), stats.sem(values), *limits])
        assert row["rank_best"] == 1 + sum(loser == model for _, loser in beats)
        assert row["rank_worst"] == len(rows) - sum(winner == model for winner, _ in beats)


def test_windows_that_hold_the_same_items_share_their_tests_and_fits(home):
    def rows(mart, window):
        columns = "* exclude (time_window)"
        return published(
            home, f"select {columns} from marts.{mart} where time_window = '{window}' order by all"
        )

    for mart in ("model_comparisons", "council_ratings"):  # no record is 90 days old
        assert rows(mart, "all") == rows(mart, "90d") != rows(mart, "30d")
    stored = len(published(home, "from intermediate.int_pair_tests"))
    assert stored <= sum(len(rows("model_comparisons", each)) for each in ("7d", "30d", "90d"))
    fitted = published(home, "select distinct time_window from intermediate.int_rating_fits")
    assert {row["time_window"] for row in fitted} == {"7d", "30d", "90d"}


def test_suites_are_measured_by_case_and_averaged_by_suite(home):
    attempts = grouped(published(home, "from marts.case_results"), "suite_id")
    suites = [per_item(rows, "case_id", lambda row: row["accuracy"]) for rows in attempts.values()]
    where = {"board": "suites", "time_window": "all", "category": "(all)"}
    for model, row in keyed(home, "leaderboards", **where).items():
        errors = [stats.sem(list(map(float, suite[model].values()))) for suite in suites]
        assert row["std_error"] == approx(math.hypot(*errors) / 2)
        assert 0 <= row["ci_low"] < row["score"] <= row["ci_high"] <= 1
        own = keyed(home, "suite_scores", "suite_id", model=model)
        assert [own[suite]["std_error"] for suite in attempts] == approx(errors)
    for (a, b), row in keyed(home, "model_comparisons", "model_a model_b", **where).items():
        gaps = [[float(suite[a][case] - suite[b][case]) for case in suite[a]] for suite in suites]
        assert (row["shared_count"], row["difference"]) == approx((40, mean(map(mean, gaps))))
        assert row["std_error"] == approx(math.hypot(*map(stats.sem, gaps)) / 2)


@pytest.mark.parametrize(("window", "category"), SLICES)
def test_the_other_ways_to_score(home, window, category):
    where = {"time_window": window, "category": category}
    scores = scores_of(home, window, category)
    votes = [vote for vote in votes_of(home, window, category) if vote["is_counted"]]
    given = {name: [r["score"] for r in rows] for name, rows in grouped(scores, "reviewer").items()}
    spread = {name: (mean(values), stdev(values)) for name, values in given.items()}
    offsets = naive.reviewer_offsets(scores_of(home))

    def by_model(rows, value):
        return {m: mean(each.values()) for m, each in per_item(rows, "event_id", value).items()}

    def standardised(row):
        centre, deviation = spread[row["reviewer"]]
        return (row["score"] - centre) / deviation

    z_scores = by_model(scores, standardised)
    calibrated = by_model(scores, lambda row: row["score"] - offsets[row["reviewer"]])
    positions = by_model(votes, lambda vote: vote["slot"] + 1)
    rubric = keyed(home, "rubric_leaderboard", **where)
    for model, row in keyed(home, "council_leaderboard", **where).items():
        hybrid = row["normalized_borda"] / 2 + (rubric[model]["mean_score"] - 1) / 18
        assert (row["mean_position"], row["hybrid_score"]) == approx((positions[model], hybrid))
        assert rubric[model]["z_score"] == approx(z_scores[model])
        assert rubric[model]["calibrated_score"] == approx(calibrated[model])


@pytest.mark.parametrize(("window", "category"), SLICES)
def test_ratings(home, window, category):
    expected = naive.ratings([v for v in votes_of(home, window, category) if v["is_counted"]])
    rows = keyed(home, "council_ratings", time_window=window, category=category)
    assert rows.keys() == expected.keys()
    for model, (rating, error, events) in expected.items():
        limits = stats.t.interval(0.95, events - 1, rating, error)
        found = [rows[model][column] for column in ("rating", "ci_low", "ci_high", "event_count")]
        assert found == approx([rating, *limits, events], abs=1e-4)


def test_reviewer_audit(home, records):
    councils = [record for record in records if "responses" in record]
    lengths = {
        (c["event_id"], r["model"]): len(r["text"]) for c in councils for r in c["responses"]
    }
    reviews = grouped([review for each in councils for review in each["reviews"]], "reviewer")
    votes = grouped(naive.with_preferences(votes_of(home), council_sizes(records)), "reviewer")
    scores = grouped(naive.with_others(scores_of(home), "score"), "reviewer")

    for name, row in keyed(home, "reviewer_audit", "reviewer").items():

        def found(effect, row=row):
            return [row[effect + part] for part in ("", "_count", "_ci_low", "_ci_high")]

        peers = [vote for vote in votes[name] if not vote["is_self_vote"]]
        own = [vote for vote in votes[name] if vote["is_self_vote"] and vote["others"] is not None]
        beside = grouped([s for s in scores[name] if s["others"] is not None], "event_id").values()
        means = {
            "self_preference": [vote["liking"] - vote["others"] for vote in own],
            "harshness": [mean(s["others"] - s["score"] for s in review) for review in beside],
            "agreement": naive.kendall_taus(peers, "liking"),
        }
        for effect, values in means.items():
            assert found(effect) == approx([mean(values), len(values), *naive.t_interval(values)])

        ranked = [vote for vote in votes[name] if vote["ranked_slot"] is not None]
        rates = {
            "abstention_rate": ["abstained" in review for review in reviews[name]],
            "repair_rate": [
                len(ranking) > len(set(ranking))
                for ranking in (review.get("ranking", []) for review in reviews[name])
            ],
            "mismatch_rate": [
                any(
                    a["ranked_slot"] < b["ranked_slot"] and a["score"] < b["score"]
                    for a in ballot
                    for b in ballot
                )
                for ballot in grouped(ranked, "event_id").values()
            ],
        }
        for effect, hits in rates.items():
            limits = proportion_confint(sum(hits), len(hits), method="wilson")
            assert found(effect) == approx([mean(hits), len(hits), *limits])

        effect, error = naive.position_bias(peers)
        firsts = sum(vote["display_position"] == 1 for vote in peers)
        limits = stats.t.interval(0.95, firsts - 1, effect, error)
        assert found("position_bias") == approx([effect, len(peers), *limits])
        assert row["length_bias"] == approx(naive.length_bias(peers, lengths))


def test_planted_biases_are_found(home):
    audit = keyed(home, "reviewer_audit", "reviewer")
    for bias, planted in SCENARIO.truth()["biases"].items():
        assert audit[planted["reviewer"]][f"{bias}_ci_low"] > 0


def test_reviewer_influence(home, records):
    sizes = council_sizes(records)
    board = keyed(home, "council_leaderboard", time_window="all", category="(all)")
    for reviewer in SCENARIO.model_names:
        votes = [v for v in votes_of(home) if v["is_counted"] and v["reviewer"] != reviewer]
        events = per_item(votes, "event_id", lambda vote: vote["points"])
        normalized = {
            model: mean(points / (sizes[event] - 1) for event, points in own.items())
            for model, own in events.items()
        }
        for model, row in keyed(home, "reviewer_influence", left_out_reviewer=reviewer).items():
            rank = 1 + sum(score > normalized[model] for score in normalized.values())
            assert row["aggregate_borda"] == approx(mean(events[model].values()))
            assert (row["normalized_borda"], row["final_rank"]) == approx((normalized[model], rank))
            assert row["rank_change"] == board[model]["final_rank"] - rank


def test_rubric_health(home, records):
    marks = [
        {"event_id": each["event_id"], "reviewer": review["reviewer"], "model": response["model"]}
        | {"length": len(response["text"]), "holistic": review.get("scores", {}).get(label)}
        | review["evaluations"][label]
        for each in records
        for review in each.get("reviews", [])
        for label, response in ((response["label"], response) for response in each["responses"])
        if "evaluations" in review and review["reviewer"] != response["model"]
    ]
    holistic, weighted = [mark for mark in marks if mark["holistic"]], scores_of(home)
    responses = grouped(marks, "event_id", "model").values()
    expected = {
        ("length_correlation", "conciseness"): stats.pearsonr(
            [math.log(group[0]["length"]) for group in responses],
            [mean(mark["conciseness"] for mark in group) for group in responses],
        ).statistic
    }
    for name in ("accuracy", "relevance", "completeness", "conciseness", "clarity"):
        expected["reviewer_variance", name] = naive.variance_between_reviewers(marks, name)
    for name, rows, value in (
        ("(holistic)", holistic, "holistic"),
        ("(weighted)", weighted, "score"),
    ):
        taus = naive.kendall_taus(naive.with_others(rows, value), value)
        expected["reviewer_variance", name] = naive.variance_between_reviewers(rows, value)
        expected["rank_stability", name] = mean(taus)
    rows = keyed(home, "rubric_health", "measure dimension")
    assert {key: row["value"] for key, row in rows.items()} == approx(expected)
