from datetime import datetime

from support.tool_files import annotation, read, write


def test_credit_is_the_share_of_the_win(tmp_path):
    preferences = [1, 2.0, 0, 1.5, 1.75, None, float("nan"), 3, True]
    rows = [annotation(str(number), value) for number, value in enumerate(preferences)]
    reading = read(write(tmp_path / "a.json", rows))
    assert reading.column("credit") == [0, 1, 0.5, 0.5, 0.75]
    assert ["no verdict" in item.reason for item in reading.rejected] == [True, True, False, False]


def test_a_row_names_its_model_and_suite_and_the_annotators_price_is_not_the_models(tmp_path):
    row = annotation("q", 2, price_per_example=0.5, time_per_example=0.25)
    [case] = read(write(tmp_path / "a.json", [row])).records
    assert (case.model_id, case.suite_id) == ("m1", "alpaca-eval:judge vs base")
    assert (case.cost_usd, case.latency_ms, case.recorded_at) == (None, None, None)
    assert (case.grader, case.accuracy) == ("judge", 1)
    assert case.context.log_of == f"alpaca-eval|{case.run_id}"


def test_runs_differ_by_content_and_share_their_cases(tmp_path):
    rows = [annotation("q", 2), annotation("r", 1)]
    a, b, c = (
        read(write(tmp_path / "a.json", each)).records
        for each in (rows, rows[::-1], [annotation("q", 1)])
    )
    assert a == b[::-1]
    assert (c[0].case_id == a[0].case_id, c[0].run_id == a[0].run_id) == (True, False)


def test_a_repeated_instruction_is_not_lost(tmp_path):
    reading = read(write(tmp_path / "a.json", [annotation("q", 2), annotation("q", 1)]))
    assert len(set(reading.column("case_id"))) == 2
    assert {each.cluster for each in reading.column("context")} == {reading.records[0].case_id}


def test_text_and_tags(tmp_path):
    row = annotation("q", 2, output_1="theirs", output_2="ours", dataset="koala")
    [fields] = read(write(tmp_path / "a.json", [row])).fields
    assert (fields["input"], fields["output"], fields["expected"]) == ("q", "ours", "theirs")
    assert fields["tags"] == {"dataset": "koala"}


def test_the_columns_of_version_0_6(tmp_path):
    cached = {"preference_date": "2026-01-05T08:00:00.5", "preference_raw_completion": "M"}
    fresh = {"preference_date": "2026-03-01T10:00:00", "concise_explanation": "M is right."}
    sides = {"dataset_1": "theirs", "dataset_2": "ours", "level": 3, "glm_preference": 0.4}
    rows = [
        annotation("q", 2, **cached, **sides, preference_price_per_example=0.5),
        annotation("r", 1, **fresh, preference_raw_completion="{...}"),
        annotation("same answers", 1.5, preference_date=None),
    ]
    reading = read(write(tmp_path / "a.json", rows))
    assert reading.column("recorded_at") == [datetime(2026, 3, 1, 10)] * 3
    assert [fields.get("reason") for fields in reading.fields] == ["M", "M is right.", None]
    first = reading.fields[0]
    assert first["tags"] == {"dataset": "ours", "level": 3}
    assert (first["price_per_example"], first["glm_preference"], reading.remarks) == (0.5, 0.4, [])


def test_a_pool_of_annotators_and_a_nameless_model_are_pointed_out(tmp_path):
    rows = [annotation(name, 2, annotator=name, generator_2=None) for name in "ab"]
    nameless, pooled = read(write(tmp_path / "a.json", rows)).remarks
    assert "--model" in nameless and "several annotators" in pooled
