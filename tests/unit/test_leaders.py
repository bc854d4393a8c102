"""When `diff --fail-on leader-change` fails, on leaderboards that are written out here."""

import duckdb
import pytest

from scorehouse.query.leaders import describe_leads, ended_leads
from scorehouse.query.movements import View, compare_leaderboards
from scorehouse.store.marts import Marts

# Each model is `(name, score)`, or with a third item its group. Lists are best first.
A_LEADS = [("a", 9), ("b", 5), ("c", 4)]
TWO_GROUPS = [("a", 9, 1), ("x", 7, 2), ("b", 5, 1), ("y", 3, 2)]


@pytest.fixture(scope="module")
def marts():
    with duckdb.connect() as connection:
        yield Marts(connection)


def write_board(marts, table, models, rank_worst):
    marts.connection.execute(
        f"create or replace table {table} as select 'judge' as board, time_window, "
        "'(all)' as category, model, score, null as grade, comparison_group, "
        "if(score is null, null, rank() over (partition by time_window order by score desc)) "
        "as final_rank, $4::integer as rank_worst "
        "from (select unnest($1::text[]) as model, unnest($2::double[]) as score, "
        "unnest($3::integer[]) as comparison_group), (values ('30d'), ('all')) as t (time_window)",
        [*([(*each, 1)[part] for each in models] for part in range(3)), rank_worst],
    )


def leads(marts, old, new, rank_worst=1, aliases=None, window="all"):
    write_board(marts, "before", old, rank_worst)
    write_board(marts, "after", new, None)
    moves = compare_leaderboards(marts, "from before", "from after", View(window))
    return ended_leads(marts, "from before", moves.seen, aliases or {})


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        pytest.param(A_LEADS, [("b", 6), ("a", 5.9)], {"a": ["b"]}, id="passed, however narrowly"),
        pytest.param(A_LEADS, [("n", 10), *A_LEADS], {"a": ["n"]}, id="passed by a newcomer"),
        pytest.param(A_LEADS, [("b", 5), ("c", 5)], {"a": ["b", "c"]}, id="left the board"),
        pytest.param(A_LEADS, [("b", 5), ("a", None)], {"a": ["b"]}, id="lost its score"),
        pytest.param(A_LEADS, [("a", 9), ("b", 9)], {}, id="shares first place"),
        pytest.param(A_LEADS, [("a", 9), ("c", 6), ("b", 5)], {}, id="others moved"),
        pytest.param([("a", 9), ("b", 9)], [("b", 9), ("a", 1)], {}, id="was tied"),
        pytest.param([("a", 9)], [("b", 10), ("a", 9)], {}, id="had no rival"),
        pytest.param([("a", 9), ("b", None)], [("b", 10), ("a", 9)], {}, id="no scored rival"),
        pytest.param([], A_LEADS, {}, id="a new board"),
        pytest.param(A_LEADS, [], {"a": []}, id="the board has gone"),
        pytest.param(A_LEADS, [("a", None), ("b", None)], {"a": []}, id="nobody is ranked"),
        pytest.param(A_LEADS, [("x", 10, 2), *A_LEADS], {}, id="passed by another group"),
        pytest.param(
            TWO_GROUPS,
            [("a", 9, 2), ("y", 8, 1), ("x", 7, 1), ("b", 5, 2)],
            {"x": ["y"]},
            id="each group has a leader, whatever its number",
        ),
        pytest.param(TWO_GROUPS, [("a", 9), ("b", 5)], {"x": []}, id="a group has gone"),
        pytest.param(TWO_GROUPS, [m[:2] for m in TWO_GROUPS], {"x": ["a"]}, id="groups join"),
        pytest.param(A_LEADS, [("a [p=1]", 9), ("b", 5), ("a [p=2]", 1)], {}, id="renamed"),
        pytest.param(A_LEADS, [("a [p=1]", 8), ("b", 5), ("a [p=2]", 1)], {}, id="split"),
        pytest.param(
            [("a [p=1]", 9), ("a [p=2]", 7), ("b", 5)], [("a", 8), ("b", 5)], {}, id="merged"
        ),
        pytest.param(
            A_LEADS, [("b", 5), ("a [p=1]", 4), ("a [p=2]", 1)], {"a": ["b"]}, id="split and passed"
        ),
        pytest.param(
            A_LEADS,
            [("a [p=2]", 10), ("a [p=1]", 9), ("b", 5)],
            {"a": ["a [p=2]"]},
            id="passed by its own new variant",
        ),
    ],
)
def test_who_lost_first_place_to_whom(marts, old, new, expected):
    assert {each.row["old_model"]: each.successors for each in leads(marts, old, new)} == expected


def test_a_lead_that_was_not_established_cannot_be_lost(marts):
    assert leads(marts, A_LEADS, [("b", 9), ("a", 1)], rank_worst=2) == []


@pytest.mark.parametrize("aliases", [{"a": "z"}, {"z": "a"}])
def test_an_alias_is_no_change_of_leader(marts, aliases):
    assert leads(marts, A_LEADS, [("z", 9), ("b", 5)], aliases=aliases) == []
    assert leads(marts, A_LEADS, [("z", 9), ("b", 5)])[0].successors == ["z"]


def test_it_says_where_and_who_and_what_is_not_known(marts):
    def said(new, rank_worst):
        return describe_leads(leads(marts, A_LEADS, new, rank_worst, window=None))

    assert said([("b", 9), ("c", 9), ("a", 1)], 1) == [
        "judge, (all), 30d all: a had an established lead, and now b and c share first place."
    ]
    assert said([("b", 9)], None) == [
        "judge, (all), 30d all: a was first, and now b is first. "
        "History does not say whether that lead was established."
    ]
    assert said([], 1) == [
        "judge, (all), 30d all: a led, but nobody is ranked there now. That is no change of leader."
    ]
