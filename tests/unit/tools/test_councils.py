from datetime import datetime
from decimal import Decimal

import pytest

from support.tool_files import conversation, council_run, read, review, write, write_all


def test_a_run_folder_is_one_council_in_the_order_shown(tmp_path):
    reading = read(write_all(tmp_path, council_run()))
    [council] = reading.records
    assert reading.formats == ["llm-council"]
    assert (council.event_id, council.recorded_at) == ("0badcafe", datetime(2026, 3, 1, 10))
    assert [
        (r.label, r.model, r.text, r.cost_usd, r.display_position) for r in council.responses
    ] == [
        ("B", "m1", "one", Decimal("0.25"), 1),
        ("A", "m2", "two", None, 2),
    ]
    [ballot] = council.reviews
    assert (ballot.reviewer, ballot.ranking) == ("m3", (("B",), ("A",)))
    assert (ballot.evaluations["B"].score, ballot.evaluations["B"].dimensions) == (9, {})


def test_naming_a_companion_loads_its_run(tmp_path):
    write_all(tmp_path, council_run())
    assert read(tmp_path / "stage1.json").column("event_id") == ["0badcafe"]


def test_an_order_that_was_not_recorded_is_unknown(tmp_path):
    files = council_run()
    files["stage2.json"]["label_to_model"] = {"Response A": "m2", "Response B": "m1"}
    [council] = read(write_all(tmp_path, files)).records
    assert [(r.model, r.display_position) for r in council.responses] == [
        ("m2", None),
        ("m1", None),
    ]


def test_a_garbled_ballot_is_reread_from_its_text(tmp_path):
    files = council_run()
    garbled = review("m3", "Response A", "Response B", "Response A")
    garbled["ranking"] = '{"ranking": ["Response B", "Response A"], "scores": {"Response A": x}}'
    files["stage2.json"]["rankings"] = [garbled]
    [council] = read(write_all(tmp_path, files)).records
    assert council.reviews[0].ranking == (("B",), ("A",))
    assert "read from its text" in council.repairs[0].reason


def test_an_unfinished_run_already_has_its_final_id(tmp_path):
    files = council_run()
    del files["result.json"]
    write_all(tmp_path / "2026-03-01T10-00-00-0badcafe", files)
    assert read(tmp_path).column("event_id") == ["0badcafe"]


def test_only_a_copy_of_the_ballots_shares_the_folders_id(tmp_path):
    files = council_run()
    other = files["stage2.json"] | {"timestamp": "2026-04-01T10:00:00"}
    files |= {"a.json": other, "b.json": other, "copy.json": files["stage2.json"]}
    a, b, copy, original = read(write_all(tmp_path, files)).column("event_id")
    assert a == b != copy == original


def test_a_broken_companion_is_reported(tmp_path):
    [item] = read(write_all(tmp_path, council_run() | {"stage1.json": b"{oops"})).imported
    assert "stage1.json" in item.repairs[0]


def test_the_same_shape_with_a_key_is_native(tmp_path):
    record = council_run()["stage2.json"] | {"event_id": "e1"}
    assert read(write(tmp_path / "stage2.json", record)).formats == ["native"]


def test_a_conversation_labels_its_answers_in_order(tmp_path):
    reading = read(write(tmp_path / "c.json", conversation()))
    [council] = reading.records
    assert (reading.formats, council.event_id) == (["karpathy-council"], "c1:1")
    assert [(r.label, r.model) for r in council.responses] == [("A", "m2"), ("B", "m1")]
    assert reading.fields[0]["query"] == "Why?"


def test_a_saved_label_map_overrides_the_order(tmp_path):
    saved = conversation()
    saved["messages"][1]["metadata"] = {"label_to_model": {"Response A": "m1", "Response B": "m2"}}
    [council] = read(write(tmp_path / "c.json", saved)).records
    assert [(r.label, r.text) for r in council.responses] == [("A", "one"), ("B", "two")]


def test_failed_and_unanswered_turns_are_accounted_for(tmp_path):
    saved = conversation()
    question = saved["messages"][0]
    saved["messages"] += [question, {"role": "assistant", "stage1": [], "stage2": []}, question]
    reading = read(write(tmp_path / "c.json", saved))
    assert reading.column("event_id") == ["c1:1"]
    assert [item.record_id for item in reading.rejected] == ["c1:3"]
    assert "no answer yet" in reading.remarks[0]


@pytest.mark.parametrize("role", ["assistant", "system"])
def test_an_ordinary_chat_is_not_a_council(tmp_path, role):
    write(tmp_path / "c.json", conversation() | {"messages": [{"role": role, "content": "Hi"}]})
    assert read(tmp_path).formats == []


def test_a_cost_that_is_known_only_in_part_is_unknown(tmp_path):
    files = council_run()
    files["stage1.json"]["usage"]["by_model"]["m1"]["cost_incomplete"] = True
    [council] = read(write_all(tmp_path, files)).records
    assert [response.cost_usd for response in council.responses] == [None, None]


def test_a_conversation_may_lie_one_level_down(tmp_path):
    saved = conversation()
    expected = read(write(tmp_path / "c.json", saved)).records
    saved["deliberation"] = {"messages": saved.pop("messages")}
    assert read(write(tmp_path / "c.json", saved)).records == expected != []


@pytest.mark.parametrize(("flag", "cost"), [({}, None), ({"cost_known": True}, 0)])
def test_a_cost_of_nothing_is_known_only_if_the_tool_says_so(tmp_path, flag, cost):
    files = council_run()
    files["stage1.json"]["usage"]["by_model"]["m1"] = {"cost_usd": 0.0} | flag
    assert read(write_all(tmp_path, files)).records[0].responses[0].cost_usd == cost


def test_runs_on_the_same_files_of_a_commit_are_one_cluster(tmp_path):
    for number, commit in enumerate(["abc", "abc", "def"]):
        request = {"snapshot_id": commit, "rubric_focus": "Security", "context_id": number}
        result = {"verification_id": str(number), "input_metrics": {"tier": "high"}}
        files = council_run() | {"request.json": request, "result.json": result}
        write_all(tmp_path / str(number), files)
    a, b, c = read(tmp_path).column("context")
    assert a.cluster == b.cluster != c.cluster
    assert a.tags == '{"rubric_focus":"Security","tier":"high"}'


@pytest.mark.parametrize(
    ("text", "remarks"),
    [
        ("Response B is long. Response A is", 1),
        ("FINAL RANKING:\n1. Response B\n2. Response A", 0),
    ],
)
def test_a_ballot_of_mere_mentions_is_pointed_out(tmp_path, text, remarks):
    saved, files = conversation(), council_run()
    saved["messages"][1]["stage2"][0]["ranking"] = text
    files["stage2.json"]["rankings"][0]["ranking"] = text
    reading = read(write_all(tmp_path, files | {"c.json": saved}))
    assert ["mentions the answers" in each for each in reading.remarks] == [True] * 2 * remarks
    assert [each.reviews[0].ranking for each in reading.records] == [(("B",), ("A",))] * 2
