"""Test runners' reports give their tools' figures, and a run in two forms counts once."""

import os
import re
from itertools import permutations

import pytest

from scorehouse import Warehouse
from support import tool_files as made
from support.corpus import CORPUS, needs_corpus
from support.landed import current, raw, told_by_loading
from support.report_files import (
    deepeval_case,
    deepeval_run,
    junit,
    junit_test,
    metric,
    pydantic_case,
    pydantic_report,
    swe_report,
)

FIGURES = """
select model_id, metric, round(avg(value), 6), count(*) filter (value is null)
from (
    select record_no, model_id, metric, value from scores
    union all
    select record_no, model_id, 'pass', (classification = 'pass')::double from cases
)
anti join retired using (record_no)
inner join records using (record_no)
where starts_with(log_of, '{}')
group by all
"""


@needs_corpus
def test_the_corpus_gives_its_figures_and_loads_again_unchanged(tmp_path):
    expected = {
        "deepeval": [
            ("big", "pass", 0.75, 0),
            ("big", "Close", 0.875, 0),
            ("unknown", "pass", 1, 0),
        ],
        "pydantic-evals": [
            *(("big", "Close", 0.916667, 0), ("big", "EqualsExpected", 0.833333, 0)),
            *(("small", "Close", 0.75, 0), ("small", "EqualsExpected", 0.5, 0)),
            # Two tasks failed, and the evaluator of quality failed on two more.
            *(("task", "quality", 0.266667, 4), ("task", "EqualsExpected", 0.428571, 2)),
        ],
        "swe-bench": [("agentless", "pass", 0.2, 0)],
        "junit": [("unknown", "pass", 0.75, 0)],
    }
    folders = [CORPUS.with_name("metric-corpus") / name for name in expected]
    warehouse = Warehouse(tmp_path)
    assert "200 of the 500 instances were not submitted" in told_by_loading(warehouse, *folders)
    for name, figures in expected.items():
        assert set(figures) <= set(raw(warehouse, FIGURES.format(name)))
    assert raw(warehouse, "select count(*) from cases where classification = 'error'") == [(103,)]
    again = warehouse.load(*folders)
    assert again["records_skipped"].to_list() == again["records_read"].to_list()


ROWS = tuple(made.promptfoo_row(word, id=word, latencyMs=len(word)) for word in ("a", "bb"))
HARNESS = made.harness_run(made.harness_row(0, acc=1), made.harness_row(1, acc=0))
LOG = made.inspect_log(made.inspect_sample(1), made.inspect_sample(2))
RUN = deepeval_run(deepeval_case("a", metric()))
# The form that stands, then another.
FORMS = {
    "promptfoo": ({"a.json": made.promptfoo_output(*ROWS)}, {"a.jsonl": ROWS[::-1]}),
    "lm-eval": (HARNESS, {"renamed.jsonl": list(HARNESS.values())[1]}),
    "inspect": ({"a.json": LOG}, {"b.eval": made.zipped(made.eval_members(LOG))}),
    "deepeval": ({"test_run_20260301_100000.json": RUN}, {"a.json": {"testRunData": RUN}}),
    "swe-bench": (
        {"m.r.json": swe_report()},
        {"r/m/org__repo-0/report.json": {"org__repo-0": {"resolved": True}}},
    ),
}


@pytest.mark.parametrize("tool", FORMS)
def test_a_run_in_two_forms_counts_once(tmp_path, tool):
    full, other = (made.write_all(tmp_path / str(n), each) for n, each in enumerate(FORMS[tool]))
    alone = made.read(full).fields
    for number, order in enumerate(permutations([full, other])):
        warehouse = Warehouse(tmp_path / f"home{number}")
        for folder in order:
            warehouse.load(folder)
        assert [fields for fields, _ in current(warehouse).values() if fields not in alone] == []
        assert len(current(warehouse)) == len(alone)
    warehouse.forget(full)
    assert len(current(warehouse)) == len(made.read(other).fields)


def test_flags_take_the_place_of_stand_ins(tmp_path):
    files = {
        "a.json": RUN,
        "b.json": pydantic_report(pydantic_case("b"), name="mine"),
        "m.r.json": swe_report(),
        "d.xml": junit(junit_test("d")),
    }
    warehouse = Warehouse(tmp_path / "home")
    folder = made.write_all(tmp_path / "in", files)
    told = told_by_loading(warehouse, folder, model="mine", run="r1", suite="s")
    records = current(warehouse).values()
    assert {name for _, name in records} == set(files)
    assert {(r["model_id"], r["run_id"], r["suite_id"]) for r, _ in records} == {
        ("mine", "r1", "s")
    }
    assert "names no model" not in told
    assert re.findall(r"(\w+\.\w+): (--\w+) changed nothing", told) == [("b.json", "--model")]


def test_a_rewritten_swe_bench_report_replaces_its_earlier_self(tmp_path):
    warehouse, path = Warehouse(tmp_path / "home"), tmp_path / "m.r.json"
    os.utime(made.write(path, swe_report()), (1772359200, 1772359200))
    warehouse.load(path)
    warehouse.load(made.write(path, {"submitted_ids": ["o__r-9"], "resolved_ids": ["o__r-9"]}))
    assert [record["case_id"] for record, _ in current(warehouse).values()] == ["o__r-9"]


def test_other_results_are_another_run(tmp_path):
    slower = tuple(row | {"latencyMs": 9} for row in ROWS)
    files = {"a.json": made.promptfoo_output(*ROWS), "b.jsonl": slower}
    warehouse = Warehouse(tmp_path / "home")
    warehouse.load(made.write_all(tmp_path / "in", files))
    assert len(current(warehouse)) == 4


def review_tables(folder):
    table, scored = folder / "reviews.csv", folder / "scored.csv"
    table.write_text("event_id,model,reviewer,wit,tone,accuracy\n1,j,r,8,7,9\n1,k,r,3,4,5\n")
    scored.write_text("event_id,model,reviewer,score,turn\n2,j,r,8,1\n2,k,r,3,1\n")
    return table, scored


def load_share(warehouse):
    warehouse.load(*review_tables(warehouse.home))


def test_dimensions_that_no_rubric_names_get_the_lines_to_add(figures_home, tmp_path):
    table, scored = review_tables(tmp_path)
    told = told_by_loading(Warehouse(tmp_path / "home"), table, scored)
    (remark,) = re.findall("no rubric names.*", told)
    assert remark.startswith("no rubric names tone, wit,")
    problems = Warehouse(figures_home).problems().rows(named=True)
    own = [row for row in problems if row["source_file"].endswith((table.name, scored.name))]
    assert [row["reason"] for row in own] == [remark]

    mended = Warehouse(tmp_path / "mended")
    for name, lines in re.findall(r"(policy/\w+\.csv)[^:]*: (.*?)(?: and to |$)", remark):
        made.write(mended.home / name, lines.replace(" ; ", "\n").encode())
    assert "no rubric" not in told_by_loading(mended, table)
