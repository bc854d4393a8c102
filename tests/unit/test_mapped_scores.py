import json
import re
from pathlib import Path

import pytest

from scorehouse.errors import UsageError
from scorehouse.records.parse import parse_record
from support.reading import read

FORMATS = Path(__file__).resolve().parents[2] / "docs" / "formats.md"
LONG, NESTED = re.findall(r'```toml\n(kind = "score".*?)```', FORMATS.read_text(), re.DOTALL)[-2:]
WIDE = 'kind = "score"\n[fields]\ncase_id = "id"\n[metrics]\nf1 = "F1"\nok = "correct"\n'


def through(folder, map_text, content):
    (map_file := folder / "map.toml").write_text(map_text)
    result = read(folder, content, map_file=map_file)
    return result, list(map(parse_record, json.loads(json.dumps(result.records))))


def test_a_long_table_with_labels(tmp_path):
    rows = ["m,1,tone,4,j,5,de", "m,1,tone,3,j,,de", "m,1,wit,250,j,,de", "m,2,tone,,j,2,fr"]
    header = "system,question_id,criterion,grade,judge,expert_grade,language"
    _, scores = through(tmp_path, LONG, "\n".join([header, *rows, ""]))
    assert [(s.case_id, s.attempt, s.metric, s.value, s.grader, s.is_human) for s in scores] == [
        ("1", 1, "tone", 4, "j", False),
        ("1", 1, "tone", 5, "human", True),
        ("1", 2, "tone", 3, "j", False),
        ("1", 1, "wit", 250, "j", False),
        ("2", 1, "tone", None, "j", False),
        ("2", 1, "tone", 2, "human", True),
    ]
    assert (scores[0].suite_id, scores[0].context.tags) == ("support", '{"language":"de"}')


def test_a_wide_table_takes_the_files_name_and_only_the_named_metrics(tmp_path):
    result, scores = through(
        tmp_path, WIDE, "id;F1;correct;value\na;0,5;TRUE;9\nb;75%;;9\n;1;1;9\n"
    )
    assert [(s.model_id, s.metric, s.value) for s in scores] == [
        *(("saved", "f1", 0.5), ("saved", "ok", 1)),
        *(("saved", "f1", 0.75), ("saved", "ok", None)),
    ]
    assert result.rejected == {4: "the row names no item"}


def test_rows_from_a_list_reach_their_enclosing_object(tmp_path):
    row = {"question": "q", "model": "inner", "scores": {"f1": 0.5}, "meta": {"lang": "de"}}
    runs = [
        {"model": "m1", "temperature": 0.0, "results": [row, row, 7]},
        {"model": "m2", "temperature": 1, "results": [row]},
        {"model": "m3", "results": []},
    ]
    result, scores = through(tmp_path, NESTED, "\n".join(map(json.dumps, runs)))
    assert [(s.model_id, s.variant, s.attempt, s.value) for s in scores if s.metric == "f1"] == [
        ("m1", '{"temperature":0}', 1, 0.5),
        ("m1", '{"temperature":0}', 2, 0.5),
        ("m2", '{"temperature":1}', 1, 0.5),
    ]
    assert len({score.case_id for score in scores}) == 1
    assert json.loads(scores[0].context.tags)["language"] == "de"
    assert "must be an object" in result.rejected[1] and "left out" not in result.remarks
    assert "no row in 1 of" in result.remarks and "scores.tone" in result.remarks


def test_rows_from_lists_within_lists(tmp_path):
    map_text = """
        kind = "score"
        rows = "cases.checks"
        fields = {model_id = "../../name", case_id = "../name", metric = "name", value = "score"}
    """
    checks = [{"name": "a", "score": 1}, {"score": 2}]
    document = {"name": "m", "cases": [{"name": "q", "checks": checks}]}
    (tmp_path / "map.toml").write_text(map_text)
    result = read(tmp_path, json.dumps(document, indent=1), map_file=tmp_path / "map.toml")
    assert [(r["model_id"], r["case_id"], r["metric"]) for r in result.records] == [("m", "q", "a")]
    assert result.rejected == {1: "the row names no metric"}


def test_an_object_that_the_map_names_stays_whole(tmp_path):
    row = {"id": "a", "F1": 1, "correct": True, "metadata": {"k": 1}, "tags": {"team": "x"}}
    map_text = WIDE.replace("[metrics]", 'variant = "metadata"\n[metrics]')
    _, [score, _] = through(tmp_path, map_text, json.dumps(row))
    assert (score.variant, score.context.tags) == ('{"k":1}', '{"team":"x"}')


def test_a_filter_constants_and_paths_into_cells(tmp_path):
    map_text = """
        kind = "score"
        fields = {case_id = "ID", value = "grades.0", latency_s = "took"}
        constants = {metric = "tone", model_id = "m", cost_usd = 1.234}
        tags = {user_id = "who"}
        filter = {turn = 1}
    """
    text = "id;grades;took;who;turn\na;[1.234];0,5;u;3\nb;[1.234];0,5;u;1\nc;[2];1;u;2\n"
    result, [score] = through(tmp_path, map_text, text)
    assert (score.model_id, score.case_id, score.metric, score.value) == ("m", "b", "tone", 1.234)
    assert (score.latency_ms, float(score.cost_usd)) == (500, 1.234)
    assert score.context.tags == '{"turn":"1","user_id":"u"}'
    assert "left out 2 rows" in result.remarks
    result, scores = through(tmp_path, map_text.replace("turn = 1", "turn = 9"), text)
    assert (scores, result.remarks) == ([], "the map's filter left out 3 rows\n")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('case_id = "id"', 'model_id = "id"', r"needs case_id \(or input\)"),
        ("[metrics]", "[tags]", r"needs metric, value \(or a \[metrics\] section\)"),
        ("[metrics]", 'value = "v"\n[metrics]', "either"),
        ("[metrics]", 'human = "h"\n[metrics]', "one metric"),
        ("[fields]", "scale = [1, 5]\n[fields]", "own units"),
        ("[metrics]", 'latency_s = "a"\nlatency_ms = "b"\n[metrics]', "either latency_ms"),
        ("[fields]", "rows = 3\n[fields]", "path of a list"),
        ('"id"', '"../id"', "more `../`"),
    ],
)
def test_a_bad_map_of_scores(tmp_path, old, new, cause):
    with pytest.raises(UsageError, match=cause):
        through(tmp_path, WIDE.replace(old, new), "id\n")
