"""Clean score tables are read by column, and give what the careful reader gives."""

import json
import random
import sys
from datetime import datetime
from decimal import Decimal
from itertools import count as count_from

import polars as pl
import pytest

from scorehouse.errors import InputError
from scorehouse.ingest.held import inputs_of
from scorehouse.ingest.importers.discovery import discover
from scorehouse.ingest.importers.interface import Verbatim
from scorehouse.ingest.importers.score_tables import cells
from scorehouse.ingest.importers.source import ReadOptions
from scorehouse.ingest.importers.tools.rows import content_id
from scorehouse.ingest.landing.batch import Batch, BatchShaper
from support.reading import as_csv, as_xlsx, read


def as_lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows).encode()


def as_grid(rows):
    return [list(rows[0]), *(list(row.values()) for row in rows)]


def held(given):
    [rows] = inputs_of([given])
    return rows.content


def flat(count):
    return [
        {"model": "m", "question": f"Wie {n}?", "f1": n / 7, "ok": n % 2 == 0, "cost": n or None}
        for n in range(count)
    ]


def nested(count):
    return [
        {"id": n, "contexts": ["a", f"é{n}"], "scores": {"f1": n / 7 if n % 9 else float("nan")}}
        for n in range(count)
    ]


FORMS = {
    "csv": (flat, lambda rows: as_csv(as_grid(rows)).encode()),
    "xlsx": (flat, lambda rows: as_xlsx(s=[["A title"], [], *as_grid(rows)])),
    "json lines": (flat, as_lines),
    "nested json lines": (nested, as_lines),
    "dicts": (nested, held),
    "lists": (flat, lambda rows: held({name: [row[name] for row in rows] for name in rows[0]})),
    "a frame": (lambda count: pl.DataFrame(nested(count)), held),
}


def items_of(path):
    try:
        (found,) = discover(path, ReadOptions())
        return list(found.importer.read(found.source))
    except InputError as error:
        return [str(error)]


@pytest.mark.parametrize("form", FORMS)
def test_more_rows_make_no_more_calls_from_python(tmp_path, form):
    make, save = FORMS[form]

    def calls_for(count):
        rows, calls = make(count), count_from()
        path = tmp_path / str(count)
        content = None if form in ("dicts", "lists", "a frame") else save(rows)
        sys.setprofile(lambda *event: next(calls))
        try:
            path.write_bytes(content or save(rows))
            [block] = [item for item in items_of(path) if isinstance(item, Verbatim)]
            batch = Batch(1, block.texts, block.lines, [1] * len(block.texts), scores=block.scores)
            records = BatchShaper(lambda load: None).shape(batch)["records"]
        finally:
            sys.setprofile(None)
        assert records["line"].n_unique() == count
        return next(calls)

    calls_for(60)  # imports, and fills the caches
    # The header is sought row by row, in the first 2,048 rows at most.
    assert calls_for(3500) - calls_for(2500) < 500


TEXTS = ["", " a ", "\x1cb", "e\u0301\xa0x", "nan", "NaN", "1.234", "1,5", "id", "a\r\nb", '"\\']
NUMBERS = [0, 1, -0.0, 7.0, 0.1, 1.234, 1e-7, 1e-5, 1e16, 2**53 + 1, True, False, None]
JSON_ONLY = [float("nan"), 10**30, [], [1.0, 1e-7], {"k": ["\x01é", None]}, [float("nan")], [0.5]]


def awkward_json(chance):
    values = [*TEXTS, *NUMBERS, *JSON_ONLY]
    rows = [{"model": "m", "id": n, "f1": 1} for n in range(20)]
    for _ in range(6):
        names = chance.sample(["model", "id", "f1", "Late", "answer", "later", "cost"], 4)
        row = {name: chance.choice(values) for name in names}
        rows.append({"id": 1, "model": "m", "scores": {"em": chance.choice(values)}} | row)
    odd = [b"\n", b"{}\n", b'{"id":1,"f1":0,"f1":1.50}\n', b'{"id":', b"7\n", b'{"ID":2,"id":3}\n']
    odd += [b'{"id":"\\ud800"}\n', b'{"f1":Infinity}\n', b'{"a":NaN},{"a":1}\n', b'{"id":"\xff"}\n']
    return as_lines(rows) + chance.choice([*odd, *[b""] * 5])


def awkward_workbook(chance):
    values = [*(text for text in TEXTS if "\x1c" not in text), *NUMBERS, "#DIV/0!", "#N/A"]
    header = ["model", "id", "f1", "answer", "timestamp"]
    rows = [
        ["m", n, *chance.choices(values, k=2), chance.choice([None, datetime(2026, 1, 2, 3)])]
        for n in range(6)
    ]
    rows.insert(
        3, chance.choice([[], [], [None, 1], ["ID", "Model", "F 1", "timestamp", "answer"]])
    )
    margin = [None] * chance.randrange(2)
    return as_xlsx(s=[[], *([*margin, *row] for row in (header, *rows))])


@pytest.mark.parametrize("make", [awkward_json, awkward_workbook])
def test_the_careful_reader_gives_the_same(tmp_path, monkeypatch, make):
    def said(read_columns):
        monkeypatch.setattr(cells, "regular_columns", read_columns)
        return [(i.lines, i.texts) if isinstance(i, Verbatim) else i for i in items_of(path)]

    def counted(table):
        found = regular_columns(table)
        was_regular.append(found is not None)
        return found

    path, regular_columns, was_regular = tmp_path / "scores", cells.regular_columns, []
    for seed in range(16):
        path.write_bytes(make(random.Random(seed)))
        assert said(counted) == said(lambda table: None), seed
    assert 8 < sum(was_regular) < len(was_regular)


def test_a_list_of_dicts_is_saved_as_an_iterator_of_them_is():
    rows = [{"id": "é\ud800", "cost": Decimal("0.10"), "steps": [{"a": 1}, {"a": 2}]}, {}]
    for given in (rows, [*rows, {"steps": [1, "\0between values", 2]}]):
        assert held(given) == held(iter(given))
        assert held(given).count(b"\n") == len(given)


def test_an_item_with_no_id_has_the_id_that_a_tool_would_give_it(tmp_path):
    pairs = [('Grüße "😀"\n\\', None), ("a", "null"), ("a", '""')]
    rows = [{"question": given, "reference": expected, "f1": 1} for given, expected in pairs]
    found = [record["case_id"] for record in read(tmp_path, as_lines(rows)).records]
    assert found == [content_id(*pair) for pair in pairs]
