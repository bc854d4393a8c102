import csv
import math
from itertools import combinations

import duckdb
import evalica
import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from threadpoolctl import threadpool_info, threadpool_limits

from scorehouse.plugin import Plugin
from scorehouse.stats.ratings import Games, fit_ratings
from scorehouse.stats.sandwich import EventGames, rating_intervals
from support.corpus import CORPUS, needs_corpus
from support.statistics_udfs import call, pair_totals, rate

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
SCALE = 400 / math.log(10)


def ratings_of(pairs):
    return {row["model"]: row for row in call("fit_ratings", pairs)}


def on_elo_scale(strengths):
    logs = {name: 400 * math.log10(strength) for name, strength in strengths.items()}
    return {name: 1000 + log - sum(logs.values()) / len(logs) for name, log in logs.items()}


def council_games(events, seed=1):
    """Four models and three reviewers, who share each event's luck."""
    random = np.random.default_rng(seed)
    seen = random.normal([0.6, 0.3, 0, -0.4], 1, (events, 4))[:, None]
    seen = seen + random.normal(0, 0.6, (events, 3, 4))
    return [
        (event, "abcd"[a], "abcd"[b], 3.0, float((seen[event, :, a] > seen[event, :, b]).sum()))
        for event in range(events)
        for a, b in combinations(range(4), 2)
    ]


def test_three_models_with_wins_losses_and_ties():
    rows = ratings_of([("A", "B", 10, 6.5), ("B", "C", 10, 6), ("A", "C", 10, 7.5)])
    assert [round(row["rating"], 2) for row in rows.values()] == [1099.19, 987.56, 913.25]
    assert {(row["component"], row["note"]) for row in rows.values()} == {(1, None)}


def test_ratings_equal_evalicas():
    games = council_games(40)
    winners, losers, weights = [], [], []
    for a, b, played, wins in pair_totals(games):
        winners, losers, weights = (
            [*winners, a, b],
            [*losers, b, a],
            [*weights, wins, played - wins],
        )
    outcomes = [evalica.Winner.X] * len(weights)
    fit = evalica.bradley_terry(winners, losers, outcomes, weights=weights, tolerance=1e-12)
    found = {model: row["rating"] for model, row in rate(games).items()}
    assert found == approx(on_elo_scale(fit.scores.to_dict()), abs=1e-4)


@needs_corpus
def test_llmfao_gives_its_published_strengths():
    def read(name):
        return list(csv.DictReader((CORPUS / "battles" / name).read_text("utf-8").splitlines()))

    share = {"left": 1, "tie": 0.5, "right": 0}
    rows = ratings_of([(r["left"], r["right"], 1, share[r["winner"]]) for r in read("llmfao.csv")])
    golden = read("reference/llmfao-golden.csv")
    published = {r["item"]: float(r["score"]) for r in golden if r["algorithm"] == "bradley_terry"}
    found = {model: row["rating"] for model, row in rows.items()}
    assert found == approx(on_elo_scale(published), abs=0.5)


def test_errors_equal_those_of_logistic_regression_with_and_without_clusters():
    games = council_games(30)
    event, a, b, played, wins = map(np.array, zip(*games, strict=True))
    models = np.array(list("abcd"))
    design = np.repeat((a[:, None] == models) * 1.0 - (b[:, None] == models), 3, axis=0)[:, 1:]
    model = sm.Logit((np.arange(3) < wins[:, None]).ravel(), design)
    centring = (np.eye(4) - 1 / 4)[:, 1:] * SCALE

    def errors(fit):
        return np.sqrt(np.diag(centring @ fit.cov_params() @ centring.T))

    clusters = {"groups": np.repeat(event, 3), "use_correction": False}
    clustered = errors(model.fit(disp=0, cov_type="cluster", cov_kwds=clusters)) * (30 / 29) ** 0.5
    assert [row["std_error"] for row in rate(games).values()] == approx(clustered, abs=1e-5)

    table = Games(a, b, played, wins)
    fitted = fit_ratings(table)
    scatter = EventGames(event, np.zeros_like(event), table).scatter(fitted, 0)
    independent = rating_intervals(table, fitted, scatter, clustered=False).std_error
    assert independent == approx(errors(model.fit(disp=0)), abs=1e-5)
    assert (independent < 0.8 * clustered).all()


def test_scatter_follows_windows_and_components_in_any_order():
    games = [(10**12 * event, event % 3, *rest) for event, *rest in council_games(20)[:-3]]
    slices = {
        7: (0, {"a": (1100, 1), "b": (900, 1), "c": (1020, 2), "d": (980, 2)}),
        8: (1, {"a": (1050, 1), "b": (None, None), "d": (950, 1), "absent": (1000, 1)}),
        9: (2, {name: (1000 + 10 * i, 1) for i, name in enumerate("abcd")}),
        10: (-1, {"a": (1000, 1), "b": (1000, 1)}),
    }
    totals, events = {}, {}
    for slice_id, (last_window, rated) in slices.items():
        scores = {}
        for event, window, a, b, played, wins in games:
            (of_a, group_a), (of_b, group_b) = (rated.get(name, (None, None)) for name in (a, b))
            if window <= last_window and group_a and group_a == group_b:
                surprise = wins - played / (1 + 10 ** ((of_b - of_a) / 400))
                score = scores.setdefault(event, {})
                score[a], score[b] = score.get(a, 0) + surprise, score.get(b, 0) - surprise
        for score in scores.values():
            for a, b in [*combinations(sorted(score), 2), *zip(score, score, strict=True)]:
                totals[slice_id, a, b] = totals.get((slice_id, a, b), 0) + score[a] * score[b]
                events[slice_id, a, b] = events.get((slice_id, a, b), 0) + (a == b)

    ratings = [
        (slice_id, window, name, *rating)
        for slice_id, (window, rated) in slices.items()
        for name, rating in rated.items()
    ]
    rows = call("rating_scatter", games, ratings)
    keyed = {(row["slice_id"], row["model_a"], row["model_b"]): row for row in rows}
    assert {key: row["total"] for key, row in keyed.items()} == approx(totals)
    assert {key: row["events"] for key, row in keyed.items()} == events
    assert call("rating_scatter", games[::-1], ratings[::-1]) == rows
    assert call("rating_scatter", [], ratings) == []


def test_unbeaten_and_winless_models_get_no_rating_and_the_rest_still_do():
    rows = ratings_of([("a", "b", 4, 3), ("a", "top", 5, 0), ("b", "last", 2, 2)])
    assert rows["a"]["rating"] == approx(1000 + 200 * math.log10(3))
    assert (rows["top"]["rating"], rows["top"]["component"], rows["last"]["rating"]) == (None,) * 3
    assert "unbeaten" in rows["top"]["note"] and "never won" in rows["last"]["note"]


def test_a_strict_chain_rates_nobody():
    rows = ratings_of([("a", "b", 3, 3), ("b", "c", 3, 3)])
    assert {row["rating"] for row in rows.values()} == {None}
    assert "one way" in rows["b"]["note"]


def test_groups_that_never_meet_are_rated_apart_largest_first():
    pairs = [("c", "d", 4, 1), ("a", "b", 4, 1), ("x", "y", 4, 2), ("y", "z", 4, 2)]
    rows = ratings_of(pairs)
    assert [row["component"] for row in rows.values()] == [2, 2, 3, 3, 1, 1, 1]
    assert rows["a"]["rating"] + rows["b"]["rating"] == approx(2000)
    assert all("cannot be compared" in row["note"] for row in rows.values())


def test_a_long_lopsided_chain_converges():
    rows = ratings_of([(f"m{i:02}", f"m{i + 1:02}", 1e6 + 1, 1e6) for i in range(40)])
    assert -np.diff([row["rating"] for row in rows.values()]) == approx([2400] * 40)


@pytest.mark.parametrize(("events", "reason"), [(1, "only one event"), (20, "no variation")])
def test_one_event_or_identical_events_give_a_rating_but_no_interval(events, reason):
    rows = rate([(event, "a", "b", 3, 2) for event in range(events)])
    assert rows["a"]["rating"] == approx(1000 + 200 * math.log10(2))
    assert (rows["a"]["ci_low"], rows["a"]["event_count"]) == (None, events)
    assert reason in rows["a"]["note"]


def test_a_newcomer_with_one_event_widens_the_others_intervals():
    games = council_games(300)
    before, after = rate(games), rate([*games, (999, "a", "new", 2, 1)])
    assert after["new"]["std_error"] is None
    assert after["b"]["std_error"] > 2 * before["b"]["std_error"]


@given(
    st.dictionaries(
        st.tuples(st.integers(0, 5), st.sampled_from(list(combinations("abcde", 2)))),
        st.sampled_from([0, 0.5, 1, 2]),
    )
)
def test_any_games_give_limits_around_the_rating_or_a_reason(results):
    games = [(event, *pair, 2, wins) for (event, pair), wins in results.items()]
    rows = rate(games)
    assert rate(games[::-1]) == rows
    for row in rows.values():
        assert (
            row["note"] if row["ci_low"] is None else row["ci_low"] < row["rating"] < row["ci_high"]
        )


def test_a_build_leaves_blas_one_thread_however_it_was_started():
    with threadpool_limits(2, "blas"), duckdb.connect() as connection:
        Plugin("scorehouse", {}).configure_connection(connection)
        pools = [each for each in threadpool_info() if each["user_api"] == "blas"]
        assert {each["num_threads"] for each in pools} == {1}
