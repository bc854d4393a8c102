"""Loading score tables, dicts and frames, and the flags that fill in what they lack."""

import json
import subprocess
import sys
from datetime import datetime

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from scorehouse import Warehouse
from scorehouse.errors import InputError, UsageError
from support.corpus import FAULTS, METRIC_CORPUS, needs_faults, needs_metric_corpus
from support.landed import counts, land_inbox, raw, told_by_loading
from support.made_up import case, council
from support.reading import as_xlsx
from support.warehouses import command, write_lines

ROWS = [{"id": "a", "f1": 0.5}, {"id": "b", "f1": 1.0}]
CURRENT = "anti join retired using (record_no)"


@pytest.fixture
def warehouse(tmp_path):
    return Warehouse(tmp_path / "home")


@pytest.fixture
def table(tmp_path):
    (path := tmp_path / "results.csv").write_text("id,f1\na,0.5\nb,1\n")
    return path


def held(warehouse, columns="model_id, run_id"):
    return raw(
        warehouse, f"select {columns}, count(*) from scores {CURRENT} group by all order by all"
    )


def means(warehouse):
    query = (
        f"select model_id, metric, avg(value) from scores {CURRENT} where not is_human group by all"
    )
    return {(model, metric): mean for model, metric, mean in raw(warehouse, query)}


@needs_metric_corpus
def test_the_sample_tables_give_their_published_figures(warehouse):
    folders = [METRIC_CORPUS / name for name in ("hanna", "tau-bench", "ragas")]
    assert counts(warehouse.load(folders)) == [(n, n, 0, 0) for n in (25344, 200, 12)]
    found = means(warehouse)
    relevance = [round(found[name, "relevance"], 2) for name in ("Human", "GPT-2", "HINT")]
    assert relevance == [3.37, 2.57, 1.57]
    assert found["gpt-4o", "reward"] == pytest.approx(0.42)
    assert found["ragas_results", "faithfulness"] == pytest.approx(0.176768, abs=1e-6)
    assert found["ragas_results", "answer_relevancy"] == pytest.approx(0.622424, abs=1e-6)
    assert warehouse.load(folders)["records_accepted"].sum() == 0


@needs_faults
def test_the_tables_that_were_refused(warehouse):
    warehouse.load(FAULTS / "table-one-score", FAULTS / "table-own-dimensions")
    found = means(warehouse)
    assert [round(found[name, "score"], 3) for name in ("great", "meh")] == [0.862, 0.6]
    assert {metric for _, metric in found} == {"score", "faithfulness", "tone"}


def test_the_same_table_in_another_form_changes_nothing(warehouse, table, tmp_path):
    warehouse.load(table, model="m")
    (book := tmp_path / "book.xlsx").write_bytes(as_xlsx(s=[["f1", "ID"], [1, "b"], [0.5, "a"]]))
    forms = [book, ROWS, iter(ROWS[::-1]), pl.DataFrame(ROWS), pl.LazyFrame(ROWS)]
    forms += [pa.Table.from_pylist(ROWS), {"id": ["a", "b"], "f1": [np.float32(0.5), np.int64(1)]}]
    loads = warehouse.load(*forms, model="m")
    assert loads["records_read"].min() == 2 and loads["records_accepted"].sum() == 0


def test_other_flags_take_the_place_of_the_earlier_reading(warehouse, table):
    warehouse.load(table)
    assert "takes the place of the 2 records" in told_by_loading(warehouse, table, model="gtp")
    table.write_text("id,f1\nc,1\nb,0\na,0.5\n")  # an edit, in which `a` is only a repeat
    warehouse.load(table, model="gtp")
    warehouse.load(table, model="gpt")
    assert held(warehouse) == [("gpt", "(none)", 3)]
    assert counts(warehouse.load(table)) == [(3, 0, 3, 0)]
    assert "keeps the flags" in told_by_loading(warehouse, table, run="r1")
    assert held(warehouse) == [("gpt", "r1", 3)]


def test_a_file_that_each_run_overwrites_keeps_every_run(warehouse, table):
    warehouse.load(table, model="m", run="r1")
    assert "stays too" in told_by_loading(warehouse, table, model="m", run="r2")
    table.write_text("id,f1\na,0\n")
    warehouse.load(table, model="m", run="r3")
    warehouse.load(table, model="n", run="r3")
    assert held(warehouse) == [("m", "r1", 2), ("m", "r2", 2), ("n", "r3", 1)]


def test_a_file_in_the_inbox_keeps_its_flags(warehouse):
    path = write_lines(warehouse.home / "inbox" / "a.csv", ["model,id,f1", "m,a,1"])
    warehouse.load(path, suite="qa")
    write_lines(path, ["model,id,f1", "m,b,1", "m,a,1"])
    land_inbox(warehouse)
    assert held(warehouse, "suite_id") == [("qa", 2)]


def test_a_dry_run_prints_a_map_that_takes_the_place_of_the_guess(warehouse, table, tmp_path):
    table.write_text("model,id,f1,retries\nm,a,1,3\n")
    warehouse.load(table)
    printed = command(warehouse.home, "load", "--dry-run", "--tag", "a=b", table).stdout
    layout = printed[printed.index("# ") : printed.index('retries = "retries"')]
    (tmp_path / "map.toml").write_text(layout)
    warehouse.load(table, map_file=tmp_path / "map.toml")
    assert held(warehouse, "metric") == [("f1", 1)]
    assert "loaded with --map" in told_by_loading(warehouse, tmp_path)


@pytest.mark.parametrize(
    ("kind", "fields", "key"),
    [
        ("score", 'model_id = "m"\nmetric = "w"\nvalue = "v"', "case_id"),
        ("battle", 'model_a = "m"\nmodel_b = "c"\nwinner = "w"', "event_id"),
    ],
    ids=["scores", "battles"],
)
def test_a_load_tells_of_what_another_map_made_of_the_file(warehouse, tmp_path, kind, fields, key):
    rows = [{"m": "x", "c": "pass", "v": 1, "w": "tie", "id": n, "no": n + 10} for n in range(3)]
    path, layout = write_lines(tmp_path / "a.jsonl", rows[:2]), tmp_path / "map.toml"

    def load(column, comment=""):
        layout.write_text(f'kind = "{kind}"{comment}\n[fields]\n{fields}\n{key} = "{column}"\n')
        return told_by_loading(warehouse, path, map_file=layout)

    assert "stay" not in load("id") + load("id", " # the same") + load("id")
    write_lines(path, rows)
    assert "stay" not in load("id")
    assert "3 records stay too" in load("no")
    assert raw(warehouse, f"select count(*) from records {CURRENT}") == [(6,)]
    warehouse.forget(path)
    assert "stay" not in load("no")
    assert raw(warehouse, f"select count(*) from records {CURRENT}") == [(3,)]


def test_flags_fill_only_what_native_records_and_case_tables_lack(warehouse, tmp_path):
    lacking = {"case_id": "c2", "classification": "pass", "passage": 7, "tags": {"team": "own"}}
    log = write_lines(tmp_path / "a.jsonl", [case("c1", "pass"), lacking, council("q1")])
    cases = write_lines(tmp_path / "b.csv", ["case_id,classification,Passage", "c3,timeout,8"])
    flags = {"model": "m9", "run": "r9", "suite": "s9", "variant": {"k": 1, "api_key": "sk-1"}}
    told = told_by_loading(warehouse, log, cases, **flags, tags={"team": "a"}, cluster="passage")
    assert "0 rejected" in told and "changed nothing" not in told
    query = "select model_id, run_id, suite_id, variant, cluster, tags->>'team' from cases"
    own, *filled = raw(warehouse, query + " inner join records using (record_no) order by case_id")
    assert not {"m9", "r9", "s9"} & {*own}
    assert filled == [("m9", "r9", "s9", '{"k":1}', *rest) for rest in (("7", "own"), ("8", "a"))]
    other = write_lines(tmp_path / "c.jsonl", [case("c4", "pass")])
    assert "--model changed nothing" in told_by_loading(warehouse, other, model="m9")


def test_frames_with_no_ids_stand_apart_and_can_be_forgotten(warehouse):
    first, second = (pl.DataFrame({"question": ["q"], "f1": [value]}) for value in (0.0, 1.0))
    [name, _] = warehouse.load(first, second)["source_file"]
    assert counts(warehouse.load({"f1": 0, "question": "q"})) == [(1, 0, 1, 0)]
    assert sorted(means(warehouse).values()) == [0, 1]
    warehouse.forget(second)
    assert list(means(warehouse).values()) == [0]
    assert warehouse.forget(name)["loads"].to_list() == [1]


def test_equal_rows_of_two_models_both_count(warehouse):
    for model in (None, "a", "b"):
        warehouse.load(ROWS, model=model)
    assert held(warehouse, "model_id") == [("a", 2), ("b", 2)]


def test_a_pandas_frame(warehouse):
    columns = {"f1": [0.5, "n/a", "oops"], "timestamp": [datetime(2026, 1, 2)] * 3}
    frame = pd.DataFrame(columns | {"em": [1, 0, np.nan]}, pd.Index(["a", "b", "c"], name="id"))
    assert 'line 3: the value of "f1"' in told_by_loading(warehouse, frame, model="m")
    assert means(warehouse) == {("m", "f1"): 0.5, ("m", "em"): 0.5}


def test_native_records_from_python(warehouse):
    loads = warehouse.load(council("q1"), pl.DataFrame([council("q2")]), [], pl.DataFrame())
    assert counts(loads) == [(1, 1, 0, 0), (1, 1, 0, 0), (0, 0, 0, 0)]


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (7, "not int"),
        (None, "not NoneType"),
        (b"a.csv", "not bytes"),
        ([("a", 1)], "tuple in a list"),
        ([ROWS[0], 7], "row 2 is a int"),
        ({"id": object()}, "row 1 cannot be written"),
        ({"id": ["a"], "f1": [1, 2]}, "one length"),
        (pl.Series([1]), "cannot be read as a table"),
    ],
)
def test_anything_else_is_refused(warehouse, given, cause):
    with pytest.raises(UsageError, match=cause):
        warehouse.load(given)
    assert not warehouse.home.exists()


def test_a_frame_of_totals_is_refused_by_its_name(warehouse):
    with pytest.raises(InputError, match=r"^rows:\w+: it has no column of items"):
        warehouse.load(pl.DataFrame({"model": ["m"], "f1": [0.5]}))


def test_pandas_is_not_needed(warehouse):
    program = f"""
import sys

class Absent:
    def find_spec(name, *rest):
        if name in ("pandas", "pyspark"):
            raise ModuleNotFoundError(f"No module named {{name!r}}", name=name)

sys.meta_path.insert(0, Absent)
import polars, scorehouse
loads = scorehouse.Warehouse(sys.argv[1]).load(polars.DataFrame({json.dumps(ROWS)}))
assert loads["records_accepted"].sum() == 2
"""
    done = subprocess.run([sys.executable, "-c", program, warehouse.home], capture_output=True)
    assert done.returncode == 0, done.stderr.decode()


@pytest.mark.parametrize("bad", [float("nan"), "#DIV/0!", "slow"])
def test_a_bad_cost_or_latency_costs_only_that_field(warehouse, bad):
    spent = {"cost_usd": bad, "latency_ms": bad}
    event = council("q1")
    event["responses"][0] |= spent
    score = {"model_id": "m", "case_id": "a", "metric": "f1", "value": 1}
    dimensions = "correctness completeness adherence actionability efficiency safety consistency"
    judged = {"evaluation_id": "e", "timestamp": "2026-01-02", "skill": "s"}
    judged["scores"] = dict.fromkeys(dimensions.split(), 8)
    records = [event, *(each | spent for each in (case("c", "pass"), score, judged))]
    loads = warehouse.load([*records, score | {"case_id": "b", "cost_usd": -1}])
    assert loads.select("records_accepted", "records_repaired", "records_rejected").row(0) == (
        4,
        4,
        1,
    )
