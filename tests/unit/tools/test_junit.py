import json

import pytest

from scorehouse.errors import InputError
from scorehouse.records import limits
from support import tool_files as made
from support.report_files import junit, junit_test

FAILURE = '<failure message="1 != 2">trace</failure>'


def read(folder, content):
    return made.read(made.write(folder / "saved", content))


def verdicts(reading):
    return [(case.case_id, case.attempt, case.classification) for case in reading.records]


def test_outcomes(tmp_path):
    tests = [junit_test(*each) for each in [("a",), ("b", FAILURE), ("c", "<error/>")]]
    tests += [junit_test("d", "<skipped/>"), '<testcase name="e" status="notrun"/>', "<testcase/>"]
    reading = read(tmp_path, junit(*tests, suite='name="pytest" timestamp="2026-03-01T10:00:00"'))
    assert verdicts(reading) == [("t::a", 1, "pass"), ("t::b", 1, "fail"), ("t::c", 1, "error")]
    assert [item.line for item in reading.imported] == [3, 4, 5]
    assert (reading.fields[1]["reason"], reading.fields[1]["latency_ms"]) == ("1 != 2\ntrace", 500)
    assert (reading.records[0].suite_id, reading.records[0].recorded_at.hour) == ("pytest", 10)
    assert "2 left out" in reading.remarks[1] and "no name" in reading.rejected[0].reason


def test_pytests_reruns_and_teardowns_are_no_further_results(tmp_path):
    teardown = '<error message="failed on teardown with x"/>'
    tests = [junit_test("a"), junit_test("a", FAILURE), junit_test("a", teardown)]
    for suite in ('name="pytest"', 'name="mine" tests="1"'):
        assert verdicts(read(tmp_path, junit(*tests, suite=suite))) == [("t::a", 1, "fail")]


def test_other_writers_repeats_are_attempts(tmp_path):
    content = junit(junit_test("a"), junit_test("a", FAILURE), suite='name="t" tests="2"')
    assert verdicts(read(tmp_path, content)) == [("t::a", 1, "pass"), ("t::a", 2, "fail")]


def test_surefires_last_verdict_stands_and_its_environment_stays_out(tmp_path):
    flaky = junit_test("a", "<flakyFailure><stackTrace/></flakyFailure>")
    properties = '<properties><property name="user.home" value="/home/x"/></properties>'
    reading = read(tmp_path, f'<testsuite name="t">{properties}{flaky}</testsuite>'.encode())
    assert verdicts(reading) == [("t::a", 1, "pass")]
    assert "/home/x" not in json.dumps(reading.fields) and "run again" in reading.remarks[1]


def test_nested_suites_keep_namesakes_apart(tmp_path):
    inner = '<testsuite name="{}"><testsuite name="in"><testcase name="a"/></testsuite></testsuite>'
    content = f'<testsuites name="jest tests">{inner.format("x")}{inner.format("é")}</testsuites>'
    reading = read(tmp_path, content.encode("utf-16"))
    assert reading.column("case_id") == ["x::in::a", "é::in::a"]
    assert reading.column("suite_id") == ["jest tests"] * 2


def test_properties_name_the_model_and_metrics(tmp_path):
    given = {"metric.f1": 0.5, "seed": 3, "temperature": 0, "api_key": "swordfish-1234"}
    tests = [junit_test(f"a[{model}-q1]", model=model, **given) for model in ("m-1", "m-2")]
    reading = read(tmp_path, junit(*tests))
    assert reading.column("model_id") == ["m-1", "m-1", "m-2", "m-2"]
    assert set(reading.column("case_id")) == {"t::a[q1]"}
    score = reading.records[1]
    assert (score.metric, score.value, score.variant) == ("f1", 0.5, '{"temperature":"0"}')
    assert "swordfish" not in json.dumps(reading.fields) and '"seed"' in reading.remarks[0]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('<!DOCTYPE x [<!ENTITY a "b">]><testsuite name="&a;"/>', "entities"),
        ('<!DOCTYPE testsuite SYSTEM "absent.dtd"><testsuite/>', "entities"),
        ("<testsuite>" * 65 + "</testsuite>" * 65, "64 levels"),
        ("<testsuite>" + "".join(f"<a{n}/>" for n in range(1001)), "1,000 names"),
        ('<testsuite>\n<testcase name="a"/>\n<testc', "line 3: broken XML: the file ends early"),
        ("<testsuite>\n<a></b></testsuite>", "line 2: broken XML: mismatched tag"),
    ],
    ids=range(6),
)
def test_what_is_refused(tmp_path, content, cause):
    with pytest.raises(InputError, match=f"saved, .*{cause}"):
        read(tmp_path, content.encode())


def test_the_size_limit_is_on_each_test(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_RECORD_BYTES", 1_500_000)
    output = f"<system-out>{'x' * 1_000_000}</system-out>"
    assert len(read(tmp_path, junit(*(junit_test(n, output) for n in "abcd"))).records) == 4
    for large in (junit_test("a", output * 2), f'<a b="{"x" * 4_000_000}"/>'):
        with pytest.raises(InputError, match="over the limit"):
            read(tmp_path, junit(large))


def test_a_go_test_counts_beside_its_subtests_only_for_a_failure_of_its_own(tmp_path):
    failed = [junit_test(name, FAILURE) for name in ("TestA/x/1", "TestA/x", "TestA", "TestB")]
    passed = [junit_test(name) for name in ("TestA/y", "TestB/x", "TestC/x", "TestC", "a", "a/b")]
    reading = read(tmp_path, junit(*failed, *passed, suite='name="t"'))
    assert [(name, verdict) for name, _, verdict in verdicts(reading)] == [
        *((f"t::{name}", "fail") for name in ("TestA/x/1", "TestB")),
        *((f"t::{name}", "pass") for name in ("TestA/y", "TestB/x", "TestC/x", "a", "a/b")),
    ]
    assert "3 left out" in reading.remarks[1]


def test_googletests_time_properties_and_failures(tmp_path):
    content = f"""<testsuites name="AllTests" timestamp="2026-03-01T10:00:00.5" model="m1">
    <testsuite name="Off" timestamp="1970-01-01T00:00:00.000">
    <testcase name="DISABLED_a" status="notrun" classname="Off"/></testsuite>
    <testsuite name="On" prompt="v2"><testcase name="a/0" value_param="7" status="run"
    classname="On"><failure>one</failure><failure>two</failure></testcase></testsuite>
    <testsuite name="Env"><testcase name="" status="run">{FAILURE}</testcase></testsuite>
    </testsuites>"""
    reading = read(tmp_path, content.encode())
    assert verdicts(reading) == [("On::a/0", 1, "fail"), ("Env::(outside any test)", 1, "fail")]
    case, fields = reading.records[0], reading.fields[0]
    assert (case.model_id, case.variant, case.recorded_at.year) == ("m1", '{"prompt":"v2"}', 2026)
    assert (fields["reason"], fields["tags"]["value_param"]) == ("one\ntwo", "7")


def test_a_list_of_googletests_tests_is_no_run(tmp_path):
    content = b'<testsuites name="AllTests"><testsuite><testcase name="a" line="2"/></testsuite>'
    reading = read(tmp_path, content + b"</testsuites>")
    assert (reading.records, reading.remarks[0]) == ([], "it holds no test that ran")
