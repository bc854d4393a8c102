"""A warehouse that a release stored opens, whole, in every later one.

The expected values are the release's own answers, but for those in `releases/corrections.py`.
`releases/history.py` says what it holds.
"""

import functools
import re
import shutil

import duckdb
import pytest

from releases.answers import answer, marts, portable
from releases.comparison import known_groups, row_differences
from releases.corrections import corrected_rows
from releases.stored import RELEASES
from support.warehouses import command, published

# What a new build has of its own: its time, and the release and defaults that made it.
OF_A_NEW_BUILD = ("built_at", "version", "data_revision", "policy", "policy_hash", "settings")
EVENTS = """
select event_id, arg_min(model, final_rank) as winner from marts.council_results
where event_id in ('corrected', 'restored', 'forgotten', 'erased', 'late') group by all
"""
WINNERS = {"corrected": "m2", "restored": "m1", "late": "m2"}


@functools.cache
def recorded(release):
    answers = release.recorded("answers.json.xz")
    after = answers["after"]
    newest = max(build["build_id"] for build in after["marts"]["audit.builds"])
    for name, rows in after["marts"].items():
        after["marts"][name] = corrected_rows(release, rows, newest)
    for each in after["commands"]:
        each["rows"] = corrected_rows(release, each["rows"], newest)
    return answers


@functools.cache
def known(release):
    stages = [recorded(release)[stage] for stage in ("before", "after")]
    tables = [rows for stage in stages for rows in stage["marts"].values()]
    return known_groups(tables + [each["rows"] for stage in stages for each in stage["commands"]])


def asked(stage):
    return [
        pytest.param(release, each, id=f"{release} {' '.join(each['arguments'])[:50]}")
        for release in RELEASES
        for each in recorded(release)[stage]["commands"]
    ]


each_release = pytest.mark.parametrize("release", RELEASES, ids=str)


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    """Give a release's home, away from where it was written and with no source files."""
    return functools.cache(lambda each: each.unpack("warehouse", tmp_path_factory.mktemp("stored")))


@pytest.fixture(scope="module")
def refreshed(tmp_path_factory):
    @functools.cache
    def home_of(release):
        home = release.unpack("warehouse", tmp_path_factory.mktemp("refreshed"))
        command(home, "refresh")
        return home

    return home_of


def answer_differences(release, home, expected, ignoring=()):
    found = answer(release, home, expected["arguments"])
    assert found["status"] == expected["status"]
    # The sentences of `explain` are for people, and may be reworded.
    old, new = (
        [row for row in each["rows"] if row.get("section") != "notes"] for each in (expected, found)
    )
    assert old
    is_ranked = expected["arguments"][0] in ("leaderboard", "gate")
    ignoring = ("age_seconds", *ignoring)
    return row_differences(old, new, known(release), ordered=is_ranked, ignoring=ignoring)


def mart_differences(release, expected, found):
    differences = {
        name: row_differences(rows, found.get(name, []), known(release))[:5]
        for name, rows in expected.items()
    }
    return {name: each for name, each in differences.items() if each}


def figure_differences(release, home):
    """Compare the scores and boards, leaving out what each further load or build adds to."""
    figures = {
        name: rows
        for name, rows in recorded(release)["after"]["marts"].items()
        if name.startswith("marts.") and name != "marts.leaderboard_history"
    }
    return mart_differences(release, figures, marts(release, home))


def winners(home):
    return {row["event_id"]: row["winner"] for row in published(home, EVENTS)}


@pytest.mark.parametrize(("release", "expected"), asked("before"))
def test_before_any_refresh_a_command_answers_as_the_release_did(stored, release, expected):
    assert answer_differences(release, stored(release), expected) == []


@each_release
def test_before_any_refresh_there_are_no_tags_to_slice_by(stored, release):
    asked_for = ("leaderboard", "suites", "--window", "all", "--by", "language")
    assert "None has any tags" in command(stored(release), *asked_for, expect=2).stderr


@each_release
def test_before_any_refresh_a_plain_client_finds_every_row(stored, release):
    expected = recorded(release)["before"]["marts"]
    assert all(expected.values())
    assert mart_differences(release, expected, marts(release, stored(release))) == {}


@each_release
def test_before_any_refresh_export_writes_every_row(stored, release, tmp_path):
    home, expected = stored(release), recorded(release)["before"]["marts"]
    command(home, "export", tmp_path)
    exported = {}
    for name in expected:
        table = duckdb.read_parquet(str(tmp_path / f"{name.partition('.')[2]}.parquet"))
        rows = [dict(zip(table.columns, row, strict=True)) for row in table.fetchall()]
        exported[name] = portable(rows, release, home)
    assert mart_differences(release, expected, exported) == {}


@each_release
@pytest.mark.parametrize("stage", ["before", "after"])
def test_the_report_shows_the_leaders_and_their_scores(stored, refreshed, release, stage, tmp_path):
    home = stored(release) if stage == "before" else refreshed(release)
    command(home, "report", "--out", tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    words = set(re.sub(r"<[^>]*>", " ", page).split())
    leaders = [
        row
        for row in recorded(release)[stage]["marts"]["marts.leaderboards"]
        if (row["time_window"], row["category"], row["final_rank"]) == ("30d", "(all)", 1)
    ]
    assert {row["board"] for row in leaders} >= {"council", "rubric", "suites", "judge"}
    for row in leaders:
        assert any(f"{row['score']:.{places}f}" in words for places in (2, 3)), row
        assert row["model"] in words, row


@pytest.mark.parametrize(("release", "expected"), asked("after"))
def test_after_a_refresh_a_command_answers_as_the_release_did(refreshed, release, expected):
    ignoring = OF_A_NEW_BUILD if expected["arguments"] == ["status"] else ()
    assert answer_differences(release, refreshed(release), expected, ignoring) == []


@each_release
def test_after_a_refresh_every_record_figure_and_build_is_there(refreshed, release):
    expected, found = dict(recorded(release)["after"]["marts"]), marts(release, refreshed(release))
    for tables in (expected, found):
        *old, new = sorted(tables["audit.builds"], key=lambda build: build["build_id"])
        builds = [*old, new | dict.fromkeys(OF_A_NEW_BUILD)]
        # Every row gives the format that raw has now, and each build runs its own checks.
        tables["audit.builds"] = [build | {"format_version": None} for build in builds]
        assert {check["has_passed"] for check in tables.pop("audit.checks")} == {True}
    assert {build["status"] for build in expected["audit.builds"]} == {"success", "failed"}
    assert mart_differences(release, expected, found) == {}
    assert winners(refreshed(release)) == WINNERS


@each_release
def test_it_publishes_no_text_until_asked_and_says_how_to_ask(stored, refreshed, release):
    assert "publish_text = true" in command(stored(release), "cases", expect=2).stderr
    home = refreshed(release)
    counted = "select count(coalesce(input, output, reason)) as count from marts.item_details"
    assert published(home, counted) == [{"count": 0}]
    with duckdb.connect(str(home / "raw.duckdb"), read_only=True) as raw:
        assert raw.execute("select count(text) from responses").fetchone()[0] > 0
    assert "publish_text = true" in command(home, "cases").stderr
    [case] = published(home, "select min(suite_id || '/' || case_id) as id from marts.case_scores")
    for each in (stored(release), home):
        assert "publish_text = true" in command(each, "explain", case["id"]).stdout


@each_release
def test_reading_its_files_again_where_they_were_changes_nothing(release):
    with release.emptied_origin() as origin:
        release.unpack("sources", origin)
        home = release.unpack("warehouse", origin)
        # Naming a file has it read even if it looks unchanged. The forgotten one is not named.
        named = [home / "inbox" / "councils.jsonl", home / "inbox" / "votes.csv"]
        command(home, "refresh", origin / "logs", *named)
        assert winners(home) == WINNERS
        assert figure_differences(release, home) == {}


@each_release
def test_restored_elsewhere_with_its_inbox_it_lands_nothing_again(release, tmp_path):
    release.unpack("sources", tmp_path)
    shutil.rmtree(tmp_path / "logs")
    home = release.unpack("warehouse", tmp_path)
    command(home, "refresh")
    assert winners(home) == WINNERS
    assert figure_differences(release, home) == {}


@each_release
def test_calibrate_says_why_it_has_nothing_to_show(stored, refreshed, release):
    assert "scorehouse refresh" in command(stored(release), "calibrate", expect=2).stderr
    assert "Draw a sheet" in command(refreshed(release), "calibrate").stdout
