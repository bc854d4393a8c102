"""The report's headline, and the axis of its interval plot."""

from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scorehouse.report.metrics import summary
from scorehouse.report.opening import headline, place
from scorehouse.report.standings import Axis


def board(name, ranks, is_established=False, group_count=1):
    rows = [{"model": model, "final_rank": rank} for model, rank in ranks.items()]
    return SimpleNamespace(
        board=name, rows=rows, groups=[rows] * group_count, is_established=is_established
    )


A_FIRST, B_FIRST = {"a": 1, "b": 2}, {"b": 1, "a": 2}


@pytest.mark.parametrize(
    ("boards", "words"),
    [
        ([], "There is nothing to rank yet."),
        (
            [board("judge", {"a": 1})],
            "a is the only model, so there is nothing to compare it with.",
        ),
        ([board("judge", {"a": 1, "b": 1, "c": 3})], "a and b share first place."),
        ([board("judge", A_FIRST)], "a ranks first, but its lead is not established."),
        ([board("judge", A_FIRST, True)], "a ranks first, and that lead is established."),
        (
            [board("suites", A_FIRST), board("judge", B_FIRST, True)],
            "No single model tops every leaderboard. "
            "A lead is established on the judge leaderboard.",
        ),
        (
            [board("judge", A_FIRST, group_count=2)],
            "On the judge leaderboard, models fall into groups that cannot be compared, "
            "so no single model ranks first.",
        ),
    ],
)
def test_the_headline_claims_no_more_than_the_boards_do(boards, words):
    assert headline(boards) == words


@given(st.lists(st.floats(-1e300, 1e300), min_size=1, max_size=4), st.sampled_from([None, (1, 10)]))
def test_the_axis_holds_every_value_between_a_few_ticks(values, scale):
    axis = Axis.around(values, scale)
    assert 2 <= len(axis.ticks) <= 6
    assert all(0 <= float(axis.place(value).rstrip("%")) <= 100 for value in values)


def test_a_place_names_as_many_folders_as_tell_its_file_apart():
    files = ["/home/me/a/x/stage2.json", "/home/me/b/x/stage2.json", "/home/me/b/votes.csv"]
    assert place(files[0], 1, files) == "a/x/stage2.json, line 1"
    assert place(files[2], None, files) == "votes.csv"


def test_a_value_stands_at_its_share_of_the_axis():
    axis = Axis.around([0.21, 0.72], (0, 1))
    assert (axis.ticks, axis.place(0.5)) == (["0.2", "0.4", "0.6", "0.8"], "50.0%")


@pytest.mark.parametrize(("corrected", "is_disputed"), [(3.0, True), (3.9, False)])
def test_the_opening_says_when_people_put_another_system_first(corrected, is_disputed):
    rows = [
        {"model": model, "final_rank": rank, "direction": "higher"}
        | {"score": score, "corrected_score": by_people}
        for model, rank, score, by_people in (("a", 1, 4.0, corrected), ("b", 2, 3.5, 3.5))
    ]
    of = SimpleNamespace(suite_id="s", metric="tone")
    said = summary([SimpleNamespace(of=of, rows=rows, verdict="a leads.")])
    doubt = " By people's labels, another system is first on tone." * is_disputed
    assert said == "On s, by tone: a leads." + doubt
