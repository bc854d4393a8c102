"""Score tables: the roles of their columns, and one result however they are saved."""

import gzip
import json
import random
import re

import polars as pl
import pytest

from scorehouse.errors import InputError
from scorehouse.ingest.importers.discovery import Found, discover
from scorehouse.ingest.importers.fill import Fill
from scorehouse.ingest.importers.interface import Rejected, Remark, Verbatim
from scorehouse.ingest.importers.score_tables import cells
from scorehouse.ingest.importers.source import ReadOptions
from scorehouse.ingest.landing.batch import Batch, BatchShaper
from scorehouse.policy import load_policy
from scorehouse.records.parse import parse_record
from support.reading import as_csv, as_parquet, as_xlsx, read

ROWS = [
    ["model", "question_id", "f1", "correct", "temperature", "language", "latency_ms", "answer"],
    ["big", "007", 1.234, True, 0.7, "de", 850, 'Grüße, "Welt"\nund mehr'],
    ["big", "007", 0.25, False, 0.7, "de", 900, "again"],
    ["big", "q2", None, True, 0.7, "en", None, "b"],
    ["small", "007", 0.5, False, 0.0, "de", 20, "c"],
]
WORDS = load_policy().verdict_words
HEADER, *BODY = ROWS
OBJECTS = [dict(zip(HEADER, row, strict=True)) for row in BODY]


def scores(folder, content, **options):
    return [
        parse_record(fields, None, WORDS) for fields in read(folder, content, **options).records
    ]


def values(folder, content, **options):
    return [(s.case_id, s.metric, s.value) for s in scores(folder, content, **options)]


def refusal(folder, content, **options):
    with pytest.raises(InputError) as error:
        read(folder, content, **options)
    assert str(folder / "saved") in str(error.value)
    return str(error.value)


def in_german(cell):
    return str(cell).replace(".", ",") if isinstance(cell, float) else cell


SAVED = {
    "crlf and a mark": "\ufeff" + as_csv(ROWS).replace("\n", "\r\n"),
    "old mac": as_csv(ROWS).replace("\n", "\r"),
    "tabs in utf-16": as_csv(ROWS, delimiter="\t").encode("utf-16"),
    "windows-1252": as_csv(ROWS).encode("cp1252"),
    "german": as_csv([list(map(in_german, row)) for row in ROWS], delimiter=";"),
    "all quoted": as_csv(ROWS, quoting=1),
    "a title": "Prompt,v2\n\n" + as_csv(ROWS) + ",,,,,,,\n",
    "joined": as_csv(ROWS[:3]) + as_csv([row[::-1] for row in (HEADER, *ROWS[3:])]),
    "sorted": as_csv([HEADER, *BODY[::-1]]),
    "an index": as_csv([["", *HEADER], *([n, *row] for n, row in enumerate(BODY))]),
    "a saved index": as_csv([["Unnamed: 0", *HEADER], *([n, *r] for n, r in enumerate(BODY))]),
    "gzip": gzip.compress(as_csv(ROWS).encode(), mtime=0),
    "xlsx": as_xlsx(results=ROWS),
    "parquet": as_parquet(ROWS),
    "json lines": "".join(json.dumps(row) + "\n" for row in OBJECTS),
    "json with NaN": json.dumps(OBJECTS).replace("null", "NaN", 1),
    "a json array": json.dumps(OBJECTS, indent=1),
}


@pytest.mark.parametrize("way", SAVED)
def test_every_way_of_saving_gives_the_same_records(tmp_path, way):
    def records(content):
        result = read(tmp_path, content)
        assert (result.format, result.rejected) == ("score-table", {})
        return sorted(json.dumps(fields, sort_keys=True) for fields in result.records)

    assert records(SAVED[way]) == records(as_csv(ROWS))


def test_a_wide_table(tmp_path):
    found = scores(tmp_path, as_csv(ROWS))
    assert [(s.model_id, s.case_id, s.attempt, s.value) for s in found if s.metric == "f1"] == [
        ("big", "007", 1, 1.234),
        ("big", "007", 2, 0.25),
        ("big", "q2", 1, None),
        ("small", "007", 1, 0.5),
    ]
    assert [s.value for s in found if s.metric == "correct"] == [1, 0, 1, 0]
    first = found[0]
    assert (first.run_id, first.suite_id, first.latency_ms) == ("(none)", "default", 850)
    assert first.variant == '{"temperature":0.7}'
    assert first.context.tags == '{"language":"de","temperature":"0.7"}'
    result = read(tmp_path, as_csv(ROWS))
    assert result.lines[::2] == [2, 4, 5, 6]
    assert 'system from "model"; item from "question_id"' in result.remarks
    assert 'metrics "f1", "correct"' in result.remarks and "further attempt" in result.remarks


@pytest.mark.parametrize(
    "header",
    [
        *(
            "temperature",
            "Top P",
            "seed",
            "year",
            "total_tokens",
            "promptTokens",
            "user_id",
            "latency",
        ),
        *(
            "Cost ($)",
            "difficulty",
            "",
            "Unnamed: 0",
            "#",
            "response_time",
            "config.seed",
            "api_key",
        ),
    ],
)
def test_these_columns_are_no_metric(tmp_path, header):
    assert values(tmp_path, f"id,{header},token_f1\na,3,0.5\n") == [("a", "token_f1", 0.5)]


def test_a_header_is_never_a_pattern(tmp_path):
    assert values(tmp_path, "^id$,*,f1\na,2,1\n") == [("a", "f1", 1)]
    assert values(tmp_path, '{"^id$": "a", "*": 2, "f1": 1}') == [("a", "f1", 1)]


def test_a_column_that_counts_the_rows_is_no_metric(tmp_path):
    text = "id,line,f1\n" + "".join(f"q{n},{n},1\n" for n in range(12))
    assert {metric for _, metric, _ in values(tmp_path, text)} == {"f1"}


def test_a_home_may_say_what_a_header_means(tmp_path):
    (tmp_path / "column_roles.csv").write_text("header,role\ndifficulty,score\nfoo*,tag\n")
    text = "id,difficulty,foo_bar\na,3,4\n"
    assert values(tmp_path, text, policy=load_policy(tmp_path)) == [("a", "difficulty", 3)]
    assert load_policy(tmp_path).as_json() == load_policy().as_json()


def test_a_setting_that_only_changes_between_items_makes_no_variant(tmp_path):
    found = scores(tmp_path, "id,temperature,f1\na,0,1\nb,0.7,1\n")
    assert [score.variant for score in found] == [None, None]


def test_a_long_table_with_labels(tmp_path):
    text = "system,id,metric,score,judge,human,retries\nm,1,tone,4,j,5,2\nm,1,ok,Yes,j,,0\n"
    assert [(s.metric, s.value, s.word, s.grader, s.is_human) for s in scores(tmp_path, text)] == [
        ("tone", 4, None, "j", False),
        ("tone", 5, None, "human", True),
        ("ok", None, "yes", "j", False),
    ]


def test_a_sheet_of_labels_that_is_partly_filled_in(tmp_path):
    found = scores(tmp_path, "model,id,metric,annotator,human\nm,1,tone,ann,5\nm,2,tone,ann,\n")
    assert [(s.case_id, s.value, s.grader, s.is_human) for s in found] == [("1", 5, "ann", True)]
    assert scores(tmp_path, "model,id,metric,human\nm,1,tone,\n") == []


def test_with_no_id_and_no_model(tmp_path):
    text = "question,answer,reference,f1\nWhy?,a,x,1\nWhy?,b,y,0\n"
    first, second = scores(tmp_path, text)
    assert first.model_id == "saved" and first.case_id != second.case_id
    [again] = scores(tmp_path, "reference,user_input,f1\nx,Why?,0.5\n", fill=Fill(model="m"))
    assert (again.model_id, again.case_id) == ("m", first.case_id)


def test_json_rows_with_native_names_or_nested_scores(tmp_path):
    row = {"model_id": "m", "case_id": "a", "f1": 0.5}
    assert values(tmp_path, json.dumps(row)) == [("a", "f1", 0.5)]
    row = {"model": "m", "id": "a", "scores": {"f1": 0.5}, "metadata": {"page": 3}}
    [score] = scores(tmp_path, json.dumps(row))
    assert (score.metric, score.context.tags) == ("f1", '{"page":"3"}')


def test_sheets_with_no_system_are_systems(tmp_path):
    book = as_xlsx(big=[["id", "f1"], ["a", 1]], small=[["id", "f1"], ["a", 0]], notes=[["hi"]])
    assert [(s.model_id, s.value) for s in scores(tmp_path, book)] == [("big", 1), ("small", 0)]


def test_an_empty_cell_is_missing_unless_its_suite_lacks_the_metric(tmp_path):
    text = "suite,id,f1,bleu\nqa,a,1,\nqa,b,n/a,\nmt,c,,30\n"
    assert values(tmp_path, text) == [("a", "f1", 1), ("b", "f1", None), ("c", "bleu", 30)]


def test_bad_cells_are_rejected_with_their_lines(tmp_path):
    rows = ["m,a,1,1,5", "m,b,oops,1,5", ",c,1,1,5", "m,,1,1,5", "m,e,1,1.5,5", "m,f,1,1,-5"]
    rows += ["m,Average,1,1,5", "m,h,inf,1,5", "m,i,1,x,5", "m,j,1,1,#DIV/0!", "m,k,1,1,5,6"]
    result = read(tmp_path, "\n".join(["model,id,score,trial,latency_ms", *rows, ""]))
    causes = ["oops,1", "no system", "no item", "whole", "negative", "totals", "finite", "number"]
    for line, cause in [*enumerate(causes, 3), (12, "needs quotes")]:
        assert cause in result.rejected[line]
    assert result.lines == [2, 11]
    repaired = parse_record(result.records[1])
    assert repaired.latency_ms is None and "#DIV/0!" in repaired.repairs[0].reason


def test_units(tmp_path):
    [score] = scores(tmp_path, "id,score,latency_s,cost\na,75%,1.1,$0.02\n")
    assert (score.value, score.latency_ms, float(score.cost_usd)) == (0.75, 1100, 0.02)
    assert "percentages" in read(tmp_path, "id,score\na,75%\nb,80\n").rejected[2]
    assert "--decimal-mark" in read(tmp_path, 'id,score\na,"1,234"\n').rejected[2]


@pytest.mark.parametrize(
    ("text", "line", "metrics"),
    [
        ("model,agent,id,f1\nm,a,1,1\n", 'model_id = "agent"', ["f1"]),
        ("model,id,question_id,f1\nm,1,q,1\n", 'case_id = "question_id"', ["f1"]),
        ("id,metric,x,y\na,tone,1,2\n", 'value = "y"', ["tone"]),
        ("id,name,value\na,tone,1\na,wit,2\n", 'metric = "name"', ["tone", "wit"]),
        ("id,f1,my tone,human\na,1,2,3\n", "under [metrics]", ["f1", "f1"]),
        ("id,f1,scores.f1\na,1,0\n", 'f1 = "f1"', ["f1"]),
        ("id,judge,f1\na,pass,1\n", 'judge = "judge"', ["f1"]),
    ],
)
def test_what_is_ambiguous_gets_a_map_that_works(tmp_path, text, line, metrics):
    cause, _, layout = refusal(tmp_path, text).partition("\n")
    assert line in cause
    role = line.partition(" = ")[0]
    (tmp_path / "map.toml").write_text(re.sub(rf"(?m)^{re.escape(role)} = .*", line, layout))
    found = scores(tmp_path, text, map_file=tmp_path / "map.toml")
    assert [score.metric for score in found] == metrics


MAPPED_AGAIN = {
    **{way: SAVED[way] for way in ("german", "joined", "a saved index", "xlsx", "json with NaN")},
    "no id": as_csv([["question" if name == "question_id" else name for name in HEADER], *BODY]),
    "seconds and a variant": "id,f1,latency_s,variant,Top P,API key\na,75%,1.1,v2,0.90,k\n",
    "long": "id,metric,score,human,retries\n1,tone,4,5,2\n1,tone,3,,0\n2,tone,x,1,0\n",
    "nested": '{"id": 1, "Scores": {"F1": 1, "rouge.l": 0}, "metadata": {"Page": 3}, "log": [1]}',
    "sheets": as_xlsx(big=[["id", "f1"], ["a", 1]], small=[["id", "em"], ["a", 0]]),
    "suites": "suite,id,f1,bleu,seed\nqa,a,1,,1\nqa,b,n/a,,1\nmt,c,,30,2\n",
}


@pytest.mark.parametrize("way", MAPPED_AGAIN)
def test_the_inferred_map_gives_the_same_records(tmp_path, way):
    flags = {"cluster": "seed"} if way == "suites" else {}
    inferred = read(tmp_path, MAPPED_AGAIN[way], fill=Fill(**flags))
    layout = re.search(r'kind = "score"\n(?:(?:\[.*\]|.* = ".*")\n)+', inferred.remarks)[0]
    (tmp_path / "map.toml").write_text(layout)
    mapped = read(tmp_path, MAPPED_AGAIN[way], map_file=tmp_path / "map.toml")
    assert mapped.format == "mapped" and mapped.records
    assert json.dumps(mapped.records) == json.dumps(inferred.records)
    assert (mapped.lines, mapped.rejected) == (inferred.lines, inferred.rejected)


def test_totals_and_tables_with_no_value_are_refused(tmp_path):
    assert "no column of items" in refusal(tmp_path, "model,accuracy\nbig,0.9\n")
    assert "no column holds a metric" in refusal(tmp_path, "id,colour,seed\na,red,1\n")
    assert "--cluster names" in refusal(tmp_path, "id,f1\na,1\n", fill=Fill(cluster="passage"))


def test_in_a_folder_it_needs_a_system_or_both_texts(tmp_path):
    files = {
        "a.csv": "model,id,f1\nm,a,1\n",
        "b.csv": "question,answer,f1\nq,a,1\n",
        "prices.csv": "id,eur\na,1\n",
        "settings.json": '{"model": "m", "id": "a", "retries": 3}',
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    entries = list(discover(tmp_path, ReadOptions(fill=Fill(model="m"))))
    assert [e.source.path.name for e in entries if isinstance(e, Found)] == ["a.csv", "b.csv"]
    assert all("name the file itself" in entry.reason for entry in entries[2:])


SOUND = as_csv(
    [
        [
            *("model", "run", "id", "trial", "metric", "value", "human", "timestamp"),
            *("cost_usd", "variant", "grader", "topic", "error"),
        ],
        [
            "m",
            "r",
            "a|b",
            1,
            "tone",
            4.5,
            4,
            "2026-01-02T03:04:05Z",
            0.1,
            '{"k": 1}',
            "j",
            'x\t"',
            "",
        ],
        ["m", "", "b", 0, "tone", "pass", "", "2026-01-02 03:04:05.25", "NaN", "v2", "", "é", ""],
        ["n", "", "c", "", "ok", "", "no", "25.03.2026", "", "", "Human", "", "timeout"],
        ["n", "r", "d", 2, "ok", "TRUE", "", "", "1e-10", "", "", "\x01", ""],
    ]
).encode()
PIECES = [b'"', b",", b"\n", b"\r", b";", b"\xff", b"\0", b"-", b"%", b"{", b"1e999", b"(all)"]
PIECES += [b"^a$", b"*", b"id", b"score", b"\x1c", b"\xc2\xa0", b"9" * 30, b"tags", b"value,"]


def damaged(content, seed):
    chance, content = random.Random(seed), bytearray(content)
    for _ in range(chance.randint(0, 4)):
        place = chance.randrange(len(content))
        content[place : place + chance.choice((0, 0, 1, 5))] = chance.choice([*PIECES, b""])
    return bytes(content)


def items_of(path):
    try:
        (found,) = discover(path, ReadOptions())
        return list(found.importer.read(found.source))
    except InputError as error:
        assert str(path) in str(error)
        return []


def test_damage_ends_in_records_or_reasons_and_the_fast_paths_agree(tmp_path, monkeypatch):
    def shaped(block, columns):
        batch = Batch(1, list(block.texts), list(block.lines), [1] * len(block.texts), size=1)
        batch.scores = columns
        tables = BatchShaper(lambda load: None, None, WORDS).shape(batch)
        return {name: frame.sort(pl.all()).rows() for name, frame in tables.items()}

    def plain(items):
        return [(i.lines, i.texts) if isinstance(i, Verbatim) else i for i in items]

    path, blocks = tmp_path / "scores.csv", 0
    for seed in range(40):
        path.write_bytes(damaged(SOUND, seed))
        items = items_of(path)
        for item in items:
            if isinstance(item, Verbatim):
                blocks += 1
                assert shaped(item, item.scores) == shaped(item, None), seed
            else:
                assert item.text if isinstance(item, Remark) else isinstance(item, Rejected)
        with monkeypatch.context() as patch:
            patch.setattr(cells, "regular_columns", lambda table: None)
            assert plain(items_of(path)) == plain(items), seed
    assert blocks > 20


@pytest.mark.parametrize("way", ["xlsx", "parquet", "json lines", "a json array"])
def test_damage_to_other_forms_ends_in_records_or_reasons(tmp_path, way):
    content = SAVED[way].encode() if isinstance(SAVED[way], str) else SAVED[way]
    read_at_all = 0
    for seed in range(15):
        (tmp_path / "scores").write_bytes(damaged(content, seed))
        items = items_of(tmp_path / "scores")
        assert all(item.reason for item in items if isinstance(item, Rejected))
        read_at_all += bool(items)
    assert read_at_all
