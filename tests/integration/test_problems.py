"""A load says whose records it replaced, and a problem is resolved once its line is mended."""

import json
import shutil

import pytest

from scorehouse import Warehouse
from support.corpus import CORPUS, needs_corpus
from support.landed import told_by_loading
from support.made_up import council, judgement
from support.warehouses import command, published, write_lines


@pytest.fixture
def warehouse(tmp_path):
    return Warehouse(tmp_path / "home")


def resolved(warehouse):
    return dict(warehouse.problems(with_resolved=True).select("line", "is_resolved").rows())


def test_records_that_replace_another_files_are_counted_and_it_is_named(warehouse, tmp_path):
    ours = write_lines(tmp_path / "ours.jsonl", [council(f"q{n}") for n in range(4)])
    theirs = [council("q0"), council("q1", "BA"), council("q2", "BA"), council("new")]

    told = told_by_loading(warehouse, ours, write_lines(tmp_path / "theirs.jsonl", theirs))
    assert f"theirs.jsonl: 2 records replace those of {ours} with the same key, such as q1" in told

    # Of these two corrections, only the first is of a record that is now the other file's.
    write_lines(ours, [council("q1", "A"), council("q3", "A")])
    assert warehouse.load(ours).select("records_accepted", "records_replaced").rows() == [(2, 1)]
    assert warehouse.load(ours)["records_replaced"].to_list() == [0]


@needs_corpus
def test_two_teams_that_share_a_run_id_are_told(warehouse):
    loads = warehouse.load(CORPUS.with_name("faults") / "two-teams")
    assert loads["records_replaced"].to_list() == [0, 11]


FAULTY = [council("q1"), "{oops", judgement("e1", 11), council("q2", "AAB"), "{still bad"]


def load_share(warehouse):
    warehouse.load(write_lines(warehouse.home / "a.jsonl", FAULTY))


def test_a_mended_line_is_resolved_everywhere_and_the_others_are_not(small_home, tmp_path):
    warehouse = Warehouse(shutil.copytree(small_home, tmp_path / "home"))
    assert resolved(warehouse) == {2: False, 3: False, 4: False, 5: False}

    mended = [FAULTY[0], council("oops"), judgement("e1", 10), council("q2"), FAULTY[4]]
    warehouse.load(write_lines(warehouse.home / "a.jsonl", mended))
    expected = {2: True, 3: True, 4: True, 5: False}
    assert resolved(warehouse) == expected

    warehouse.refresh()
    rows = published(warehouse.home, "select line, is_resolved from audit.problems")
    assert {row["line"]: row["is_resolved"] for row in rows} == expected
    for flags, count in (((), 1), (("--all",), 4)):
        listed = command(warehouse.home, "problems", "--format=json", *flags).stdout
        assert len(json.loads(listed)) == count
    assert warehouse.status().select("rejected", "repaired").rows() == [(1, 0)]
    page = warehouse.report(tmp_path / "report.html").read_text()
    assert "a.jsonl, line 5" in page and "a.jsonl, line 3" not in page


def test_a_fix_from_another_file_resolves_it_until_that_is_forgotten(warehouse, tmp_path):
    warehouse.load(write_lines(tmp_path / "a.jsonl", [judgement("e1"), judgement("e1", 11)]))
    warehouse.load(write_lines(tmp_path / "copy.jsonl", [judgement("e1")]))
    assert resolved(warehouse) == {2: False}

    warehouse.load(fix := write_lines(tmp_path / "fix.jsonl", [judgement("e1", 10)]))
    assert resolved(warehouse) == {2: True}
    warehouse.forget(fix)
    assert resolved(warehouse) == {2: False}


def test_a_line_that_breaks_again_is_open_again_and_rotation_mends_nothing(warehouse, tmp_path):
    path = tmp_path / "log.jsonl"
    for lines, is_resolved in [
        ([council("q1"), "{oops"], False),
        ([council("q1")], True),
        ([council("q2"), council("q1"), "{oops"], False),
        ([council("q8")], False),
        ([council("q9"), council("q8")], False),
    ]:
        warehouse.load(write_lines(path, lines))
        assert warehouse.problems(with_resolved=True)["is_resolved"].to_list() == [is_resolved]
