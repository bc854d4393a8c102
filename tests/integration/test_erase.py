"""After `erase`, the text is in no file that scorehouse wrote, and it does not come back."""

import json

import duckdb
import pytest

from scorehouse.store.erase_selection import meets
from support.made_up import case, council, judgement, scored
from support.warehouses import command, published, write_lines

SECRET = "zq8private5xw"


def holders(home):
    """Return the files whose bytes, or whose tables once decompressed, hold the secret."""
    found = {p for p in home.rglob("*") if p.is_file() and SECRET.encode() in p.read_bytes()}
    for path in home.rglob("*.duckdb"):
        with duckdb.connect(str(path), read_only=True) as connection:
            tables = connection.execute("select schema_name, table_name from duckdb_tables()")
            for schema, table in tables.fetchall():
                query = f"from {schema}.{table} as t where contains(t::varchar, ?) limit 1"
                if connection.execute(query, [SECRET]).fetchall():
                    found.add(path)
    return {path.name for path in found}


def test_erased_records_leave_every_file_and_stay_out(tmp_path):
    home, user = tmp_path / "home", {"user": {"id": "u7"}}
    notes = [{"reviewer": "r", "evaluations": {"A": {"overall": 8, "notes": SECRET}}}]
    said = dict.fromkeys(("description", "input", "output", "expected", "reason"), SECRET)
    said |= {"tags": {SECRET: SECRET}, **user}
    log = write_lines(
        tmp_path / "log.jsonl",
        [
            council("q1", query=SECRET, reviews=notes),  # corrected below to name its user
            council("q2", user={"id": "u77"}),
            judgement("e1", red_flags=[SECRET], **said),
            judgement("e2", score=11, summary=SECRET, **user),
            f'{{"user": {{"id": "u7"}}, "query": "{SECRET}',
            case("c1"),
            "{another broken line",
            case("c2", **said),
            scored("c3", **said),
        ],
    )
    fix = write_lines(tmp_path / "fix.jsonl", [council("q1", reviews=notes, **said)])
    command(home, "refresh", log, fix, "--set", "self_vote_slots=close")
    assert {"raw.duckdb", "scorehouse.duckdb"} <= holders(home)
    shown = "select distinct item_id from marts.item_details where contains(reason, ?) order by 1"
    assert [row["item_id"] for row in published(home, shown, [SECRET])] == ["c2", "c3", "e1", "q1"]

    refusal = command(home, "erase", "--where", "user.id=u7", input="no\n", expect=2)
    assert "4 record(s) and 2 rejected text(s)" in refusal.stderr
    assert "raw.duckdb" in holders(home)

    done = command(home, "erase", "--where", "user.id=u7", "--yes", "--format", "json")
    assert [row["source_file"] for row in json.loads(done.stdout)] == [str(fix), str(log)]
    assert holders(home) == set()
    assert published(home, "select distinct event_id from marts.council_results") == [
        {"event_id": "q2"}
    ]
    assert published(home, "select line from audit.problems") == [{"line": 7}]
    assert published(home, "select self_vote_slots from policy.settings") == [
        {"self_vote_slots": "close"}
    ]

    copy = tmp_path / "copy.jsonl"
    copy.write_bytes(log.read_bytes().replace(b"\n", b"\r\n"))
    loads = json.loads(command(home, "load", log, copy, fix, "--format", "json").stdout)
    assert [load["records_accepted"] for load in loads] == [0, 0, 0]
    assert holders(home) == set()


@pytest.mark.parametrize(
    ("text", "field", "value", "expected"),
    [
        (json.dumps(council("q1")), "event_id", "q1", True),
        (json.dumps(council("q10", query="q1")), "event_id", "q1", False),
        (json.dumps(council("q1")), "model", "m2", True),
        (json.dumps(council("q1")), "model", "r", False),
        (json.dumps(case("c1")), "model", "m1", True),
        ('{"label_to_model": {"Response A": "m9"}}', "model", "m9", True),
        (json.dumps({"name": "Zoë"}), "name", "Zoë", True),
        ('{"user_id": 7}', "user_id", "7", True),
        ('{"event_id": "q10", ', "event_id", "q1", False),
        ("q1,m1,r,eleven", "event_id", "q1", True),
    ],
)
def test_which_records_a_condition_means(text, field, value, expected):
    assert meets(text, {field: value}) is expected


def test_erase_purges_what_a_forgotten_file_left_behind(tmp_path):
    home = tmp_path / "home"
    log = write_lines(tmp_path / "log.jsonl", [council("q1", category=SECRET)])
    command(home, "load", log, write_lines(tmp_path / "kept.jsonl", [council("q2")]))
    command(home, "forget", log)
    assert holders(home) == {"raw.duckdb"}

    command(home, "erase", "--where", "event_id=q1", "--yes")
    assert holders(home) == set()
