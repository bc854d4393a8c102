"""What is read of a record's text, and that it stays text wherever a case is shown."""

import json
import re

import pytest
from markdown_it import MarkdownIt

from scorehouse.cli.cases_text import case_text
from scorehouse.cli.options import Format
from scorehouse.ingest.importers.discovery import discover
from scorehouse.ingest.importers.interface import Verbatim
from scorehouse.ingest.importers.source import ReadOptions
from scorehouse.ingest.landing.batch import Batch, BatchShaper
from scorehouse.records.texts import readable, texts_of
from support.made_up import case, council
from support.reading import as_csv

CHAT = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Why?"}]
PICTURE = [{"type": "text", "text": "What is it?"}, {"type": "image_url", "image_url": "data:A"}]
HOSTILE = "a|b `c` ```\n# <b>d</b> @all [e](http://f.example) #1 \x1b[2J\u202e\n::error::g\n````"


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (CHAT, "system: Be brief.\nuser: Why?"),
        (json.dumps(CHAT, indent=1), "system: Be brief.\nuser: Why?"),
        ([{"role": "user", "content": PICTURE}], "user: What is it?\n[image_url]"),
        ([{"role": "ai", "content": None, "calls": ["f"]}], 'ai: {"calls": ["f"]}'),
        ('[{"role": "chef"}]', '[{"role": "chef"}]'),
        ('["role", ', '["role", '),
        ({"a": ["é"]}, '{"a": ["é"]}'),
        (0, "0"),
        (False, "false"),
        *((nothing, None) for nothing in (None, " ", float("nan"), [], {})),
    ],
)
def test_any_json_reads_as_text(given, expected):
    assert readable(given) == expected


def test_a_record_with_no_text_has_no_row():
    assert texts_of("case", case("c", output="", input_tokens="many", error=False)) is None
    assert texts_of("council", council("q")) is None


def test_no_review_is_crowded_out_by_a_long_one():
    reviews = [{"reviewer": "a", "text": "x" * 5000}, {"model": "b", "ranking": "Fine."}]
    reason = texts_of("council", council("q", reviews=reviews))["reason"]
    assert reason == "a: " + "x" * 1996 + "\nb: Fine."


def test_a_score_tables_columns_give_the_texts_that_its_records_give(tmp_path):
    path = tmp_path / "scores.csv"
    header = ["model", "id", "f1", "question", "answer", "rationale", "prompt_tokens"]
    rows = [
        ["m", 1, 1, json.dumps(CHAT), "é" * 4001, "Good.", 12],
        ["m", 2, "", "Why?", "", "", 1.5],
        ["m", 3, 0, "", "", "", "many"],
    ]
    path.write_text(as_csv([header, *rows]), encoding="utf-8")
    [found] = discover(path, ReadOptions())
    [block] = [item for item in found.importer.read(found.source) if isinstance(item, Verbatim)]

    for columns in (block.scores, None):
        batch = Batch(1, block.texts, block.lines, [1] * 3, scores=columns)
        texts = BatchShaper(lambda load: None).shape(batch)["texts"]
        assert texts.select("input", "output", "reason", "input_tokens").rows() == [
            ("system: Be brief.\nuser: Why?", "é" * 4000, "Good.", 12),
            ("Why?", None, "error: no value: empty", None),
        ]


def side(text, **more):
    names = ("category", "item_id", "model", "run_id", "description", "input", "output", "reason")
    grade = {"metric": text, "value": 1.0, "outcome": None}
    plain = {"board": "metrics", "expected": None, "attempt_count": 1, "grades": [grade]}
    return dict.fromkeys(names, text) | plain | {"tags": json.dumps({text: text})} | more


def test_in_markdown_all_of_a_users_text_is_code():
    page = case_text([side(HOSTILE), side(HOSTILE, output="`")], Format.MARKDOWN, ["old", "new"])
    html = MarkdownIt().enable("table").render(page)

    outside = re.sub(r"(?s)<code.*?</code>|</?(h4|p|pre|strong)>", " ", html)
    assert set(re.findall(r"[^\s():]+", outside)) == {"Tags", "Input", "Output", "Reason"}
    assert page.replace("\n", "").isprintable()


def test_in_a_terminal_no_line_starts_with_a_users_text():
    lines = case_text([side(HOSTILE)], Format.TABLE).split("\n")
    assert all(re.match(r"-- |\* |  [a-z ]{8} \| ", line) and line.isprintable() for line in lines)


def test_what_both_sides_share_is_said_once_and_a_long_text_is_cut():
    sides = [side("s", tags=None, output="x" * 700), side("s", tags=None, output="y", reason=None)]
    assert case_text(sides, Format.TABLE, ["old", "new"]).split("\n") == [
        "-- s/s --",
        "  input    | s",
        "* old: s, run s: s 1",
        "  output   | " + "x" * 600,
        "           | ... and 100 more characters",
        "  reason   | s",
        "* new: s, run s: s 1",
        "  output   | y",
    ]
