"""A labelling sheet is written as text, and read back whatever a spreadsheet has done to it."""

import csv
from dataclasses import replace

import pytest

from scorehouse.errors import InputError, UsageError
from scorehouse.query.label_sheet import write_sheet
from scorehouse.query.trust import verdict_of
from scorehouse.records.sheet_key import KEY_COLUMN, SheetKey
from scorehouse.store.marts import Rows
from support.reading import as_csv, as_xlsx, read

HEADER = ["model", "case_id", "metric", "output", "human", "annotator", KEY_COLUMN]
KEY = SheetKey("r1", "m1", '{"prompt":"v2"}', "qa", "q1", 1, "tone", None, "m1 [prompt=v2]")
# Each id, and what a spreadsheet saves in its place.
RETYPED = {
    **{"007": "7", "1e5": "1.00E+05", "3-4": "04-Mar", "MARCH1": "Mar-01", "true": "WAHR"},
    **{"=1+1": "'=1+1", "-5": "-5", " padded ": "padded", "7.0": "7", "mean": "mean"},
    **{"12345678901234567890": "1.23457E+19", "日本": "??"},
}


def row(case_id, human, annotator="", shown=None):
    key = replace(KEY, case_id=case_id).packed()
    return [KEY.model, shown or case_id, "tone", "text", human, annotator, key]


def labels(result):
    return [(each["case_id"], each["value"], each["grader"]) for each in result.records]


@pytest.mark.parametrize(
    "saved, value",
    [
        (as_csv, "4.5"),
        (lambda rows: "\ufeff" + as_csv(rows, delimiter=";", lineterminator="\r\n"), "4,5"),
        (lambda rows: as_csv(rows, delimiter="\t").encode("utf-16"), "4.5"),
        (lambda rows: as_xlsx(labels=rows), 4.5),
    ],
)
def test_each_label_keeps_its_key(tmp_path, saved, value):
    rows = [row(name, value, shown=shown) for name, shown in RETYPED.items()]
    result = read(tmp_path, saved([HEADER, row("skipped", ""), *rows, row("unsure", "n/a")]))

    assert labels(result) == [(name, 4.5, "human") for name in RETYPED]
    assert not result.rejected
    assert result.records[0] == {
        **{"kind": "score", "run_id": "r1", "model_id": "m1", "variant": {"prompt": "v2"}},
        **{"suite_id": "qa", "case_id": "007", "attempt": 1, "metric": "tone", "value": 4.5},
        **{"grader": "human", "grader_kind": "human", "tags": {"drawn_by": "calibrate"}},
    }


def test_words_zeros_and_people_are_read_and_an_empty_sheet_holds_nothing(tmp_path):
    rows = [row("a", "0"), row("a", "TRUE", "rater-2"), row("b", "Fail"), row("c", "FALSE")]
    assert labels(read(tmp_path, as_csv([HEADER, *rows]))) == [
        *[("a", 0, "human"), ("a", True, "rater-2"), ("b", "fail", "human"), ("c", False, "human")]
    ]
    empty = read(tmp_path, as_csv([HEADER, row("a", "")]))
    assert not empty.records and not empty.rejected


def test_a_row_that_cannot_be_placed_is_rejected_with_its_line(tmp_path):
    cut, other = row("c", 3), row("d", 3)
    cut[-1], other[2] = cut[-1][:-3], "clarity"
    rows = [row("a", 3), row("a", 4), row("b", "great"), cut, other, row("12", 3, shown="13")]
    result = read(tmp_path, as_csv([HEADER, *rows, [*row("e", 3)[:-1], ""]]))

    assert labels(result) == [("a", 3, "human")]
    causes = ["line 2 labels", "great", "was changed", "clarity", 'drawn for "12"', "is empty"]
    assert list(result.rejected) == [3, 4, 5, 6, 7, 8]
    assert all(map(str.__contains__, result.rejected.values(), causes))
    with pytest.raises(InputError, match="needs its column `human`"):
        read(tmp_path, as_csv([[*HEADER[:4], "mine", *HEADER[5:]], row("a", 3)]))


def test_text_is_written_as_text_and_no_sheet_is_lost(tmp_path):
    path, texts = tmp_path / "labels.csv", ["=1+1", "+1", "-1", " @a", "é\r\n\x1b[2J"]
    write_sheet(Rows(["output"], [[text] for text in texts]), path, may_overwrite=False)
    with path.open(encoding="utf-8", newline="") as file:
        cells = [cell for (cell,) in csv.reader(file)]
    assert cells == ["\ufeffoutput", "'=1+1", "'+1", "'-1", "' @a", "é\n\\x1b[2J"]

    with pytest.raises(UsageError, match="--overwrite"):
        write_sheet(Rows(["a"], []), path, may_overwrite=False)
    with pytest.raises(UsageError, match="written as CSV"):
        write_sheet(Rows(["a"], []), tmp_path / "labels.xlsx", may_overwrite=True)
    write_sheet(Rows(["a"], []), path, may_overwrite=True)
    assert path.read_bytes() == b"a\n"


@pytest.mark.parametrize(
    "changes, verdict",
    [
        ({}, "trusted"),
        ({"labelled_count": 9}, "undecided"),
        ({"bias_ci_low": 0.01}, "biased"),
        ({"misjudged_model": "m2"}, "biased"),
        ({"correlation_ci_low": 0.6}, "undecided"),
        ({"correlation_ci_low": None}, "undecided"),
        ({"correlation_ci_low": 0.2, "correlation_ci_high": 0.6}, "loose"),
    ],
)
def test_trust_goes_by_the_intervals(changes, verdict):
    audit = {"grader": "g", "labelled_count": 50, "bias": 0.05, "correlation": 0.9}
    audit |= {"bias_ci_low": -0.1, "bias_ci_high": 0.2}
    audit |= {"misjudged_model": None, "model_bias": -0.5}
    audit |= {"model_bias_ci_low": -0.7, "model_bias_ci_high": -0.3}
    audit |= {"correlation_ci_low": 0.8, "correlation_ci_high": 0.95}
    assert verdict_of(audit | changes, 10, 0.7)[0] == verdict
