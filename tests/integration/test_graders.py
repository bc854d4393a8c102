"""Graders against people, in one warehouse: the manual's story, awkward sheets, and HANNA.

It is built twice. Between the builds, sheets are drawn and filled in.
"""

import csv
import json
import os
import random
import re
import shutil
import subprocess
import sys
from pathlib import Path
from statistics import correlation, fmean

import polars as pl
import pytest

from scorehouse import Warehouse
from scorehouse.errors import UsageError
from support.corpus import METRIC_CORPUS, needs_metric_corpus
from support.landed import counts
from support.made_up import case, scored
from support.naive_graders import naive_corrected
from support.reading import as_csv
from support.warehouses import PROJECT, command, keyed, published, write_lines

PAGE = (PROJECT / "docs" / "graders.md").read_text()
AS_OF = "2026-03-01T00:00:00Z"
IDS = ["007", "7", "1e5", "=1+1", "+1", "-1", "@a", " a", "a", "3-4", "total", "é,;\"'"]
DAYS = ("2025-01-01T00:00:00.25Z", "2026-02-28T00:00:00Z")


def blocks(label):
    return re.findall(rf"^```{label}\n(.*?)```", PAGE, re.DOTALL | re.MULTILINE)


def odd_attempts():
    """Each has a value of its own, which is also its text, so a label shows where it has landed."""
    systems = [
        *({"variant": {"prompt": p}, "attempt": n} for p in ("v1", "v2") for n in (0, 1)),
        *({"model_id": "m2-old", "variant": {"seed": seed}} for seed in (1, 2)),
        *({"model_id": "m3", "run_id": None, "timestamp": day} for day in DAYS),
        {"model_id": "m4", "run_id": None},
    ]
    keys = [{"case_id": name, **system} for name in IDS for system in systems]
    records = [
        scored("", n, metric="stars", suite_id="odd", output=f"={n}", grader="g") | key
        for n, key in enumerate(keys)
    ]
    # The same systems and cases in a named run, to which a label with no run could also belong.
    records += [
        scored(n, model_id=m, suite_id="odd", metric="other") for n in IDS for m in ("m3", "m4")
    ]
    outcomes = (("pass", "1"), ("fail", "0"))
    return records + [
        case(name, outcome, model_id="m5", suite_id="odd", attempt=n, output=text, grader="g")
        for name in IDS
        for n, (outcome, text) in enumerate(outcomes, start=1)
    ]


DICE = random.Random(0)
# By item: the values of g1 and g2 at the first attempt and at the second, and two people's labels.
GRADES = {n: [[n % 4 + DICE.randint(0, 2) for _ in "12"] for _ in "12"] for n in range(30)}
LABELS = {n: [n % 4 + DICE.randint(0, 1) for _ in "12"] for n in range(12)}
# By system: the grader less people, on each item.
SLIPS = {"favoured": [2, 2, 1] * 5, "slighted": [-1, -1, -2] * 5, "rare": [-3, -4]}


def mixed_records():
    def record(n, value, **more):
        return scored(f"q{n}", value, **{"suite_id": "mixed", "metric": "clarity"} | more)

    def label(n, value, person="human", **more):
        return record(n, value, grader=person, grader_kind="human", **more)

    later = {"run_id": None, "model_id": "m6"}
    return [
        *(
            record(n, value, attempt=attempt, grader=f"g{grader}")
            for n, attempts in GRADES.items()
            for attempt, values in enumerate(attempts, start=1)
            for grader, value in enumerate(values, start=1)
        ),
        *(label(n, y, f"rater-{p}") for n, values in LABELS.items() for p, y in enumerate(values)),
        *(record(99, None, error="timed out", grader="g1"), label(99, 5), label(20, 77)),
        *(label(n, 3, metric="by people") for n in range(11)),
        *(
            make(n, value, suite_id="lopsided", metric="lopsided", model_id=model)
            for model, slips in SLIPS.items()
            for n, slip in enumerate(slips)
            for make, value in ((record, 5 + n % 3 + slip), (label, 5 + n % 3))
        ),
        *(make(n, 1, metric="few") for n in range(9) for make in (record, label)),
        *(record(n, n % 2, metric="safe", timestamp=DAYS[n % 2], **later) for n in range(20)),
        *(label(n, n % 4 > 0, metric="safe", timestamp=AS_OF, **later) for n in range(20)),
    ]


def hanna_rows():
    """The labels are by HANNA's crowd workers, for Chhun, Colombo, Suchanek and Clavel."""
    if not METRIC_CORPUS.is_dir():
        return []
    with (METRIC_CORPUS / "hanna" / "ratings.csv").open() as file:
        rows = list(csv.DictReader(file))
    kept = (row for row in rows if row["grader_kind"] != "human" or int(row["item_id"]) < 32)
    return [row | {"suite": "hanna"} for row in kept]


def sheet_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def fill_in(path):
    """Copy each text's number, and save as a spreadsheet does that retypes ids and times."""
    rows = sheet_rows(path)
    for row in rows:
        row["human"] = row["output"].lstrip("'=") + ",0"
        row["case_id"] = {"007": "7", "1e5": "1,00E+05"}.get(row["case_id"], row["case_id"])
        row["timestamp"] = row.get("timestamp", "")[:10]
    table = [list(rows[0]), *(row.values() for row in rows)]
    path.write_text(as_csv(table, delimiter=";"), encoding="utf-8-sig")


@pytest.fixture(scope="module")
def story(tmp_path_factory):
    """Return the folder in which the manual's commands ran, and what they printed."""
    folder = tmp_path_factory.mktemp("graders")
    home = folder / "warehouse"
    shutil.copytree(PROJECT / "docs" / "examples", folder / "docs" / "examples")
    write_lines(home / "scorehouse.toml", [f'as_of = "{AS_OF}"'])
    write_lines(home / "policy" / "model_aliases.csv", ["alias,model", "m2-old,m2"])
    policy = ["metric,suite_id,direction,scale_min,scale_max", "clarity,,,0,5"]
    write_lines(home / "policy" / "metrics.csv", policy)
    warehouse = Warehouse(home)
    warehouse.load(write_lines(folder / "a.jsonl", odd_attempts() + mixed_records()))
    if rows := hanna_rows():
        warehouse.load(rows)

    def run(script):
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        options = {"cwd": folder, "env": os.environ | {"PATH": path}, "text": True}
        return subprocess.check_output(["sh", "-ec", f"exec 2>&1\n{script}"], **options)

    load, *others = blocks("sh graders")
    printed = run(load)
    for metric in ("stars", "pass"):
        sheet = folder / f"{metric}.csv"
        warehouse.calibrate(metric, suite="odd", sample=11, out=sheet)
        fill_in(sheet)
        assert warehouse.load(sheet)["records_rejected"].to_list() == [0]
    return folder, printed + "".join(map(run, others))


@pytest.fixture
def home(story):
    return story[0] / "warehouse"


def test_the_manual_shows_what_its_commands_print(story):
    folder, printed = story
    assert blocks("text") and all(shown in printed for shown in blocks("text")), printed
    drawn = sheet_rows(folder / "labels.csv")
    filled = sheet_rows(PROJECT / "docs" / "examples" / "tone-labels.csv")
    assert drawn == [row | {"human": ""} for row in filled]


def test_each_label_on_a_sheet_reaches_the_attempt_that_it_was_drawn_for(home):
    pairs = published(home, "from intermediate.int_label_pairs where suite_id = 'odd'")
    assert len(pairs) == 66 and all(pair["label"] == pair["grade"] for pair in pairs)
    assert len({(pair["model"], pair["attempt"], pair["rolling_at"]) for pair in pairs}) == 11
    board = keyed(home, "metric_leaderboard", "model metric", suite_id="odd", time_window="all")
    systems = ("m1 [prompt=v1]", "m1 [prompt=v2]", "m2", "m3", "m4")
    expected = dict.fromkeys([*((name, "stars") for name in systems), ("m5", "pass")], 11)
    assert {key: n for key, row in board.items() if (n := row["labelled_count"])} == expected
    assert all(row["item_count"] == 12 and not row["missing_count"] for row in board.values())


def test_a_window_holds_the_labels_of_the_scores_in_it(home):
    recent = "from intermediate.int_label_pairs where model = 'm3' and year(rolling_at) = 2026"
    board = keyed(home, "metric_leaderboard", "time_window", model="m3", metric="stars")
    assert 0 < board["7d"]["labelled_count"] == len(published(home, recent)) < 11

    # These were labelled later than they were scored. Every item has a label.
    safe = keyed(home, "metric_leaderboard", "time_window", metric="safe")
    found = [(safe[w]["labelled_count"], safe[w]["corrected_score"]) for w in ("7d", "all")]
    assert found == [(10, 1), (20, 0.75)]
    assert 0.6 < safe["7d"]["corrected_ci_low"] < 0.8 and safe["7d"]["corrected_ci_high"] == 1
    audit = keyed(home, "grader_audit", "grader", metric="safe")["(none)"]
    names = ("agreement", "kappa", "true_positive_rate", "true_negative_rate", "bias")
    assert [audit[name] for name in names] == pytest.approx([0.75, 0.5, 2 / 3, 1, -0.25])


def test_the_correction_pairs_labels_with_the_mean_of_the_graders_at_the_same_attempt(home):
    board = keyed(home, "metric_leaderboard", "metric", suite_id="mixed", time_window="all")
    grades = [fmean(each[0] if n in LABELS else each[0] + each[1]) for n, each in GRADES.items()]
    labels = [fmean(LABELS[n]) if n in LABELS else None for n in GRADES]
    assert board["clarity"]["corrected_score"] == pytest.approx(naive_corrected(grades, labels))
    assert {
        name: (row["labelled_count"], row["corrected_note"]) for name, row in board.items()
    } == {
        "clarity": (12, None),
        "few": (9, "fewer than 10 labelled items"),
        "by people": (11, "only people graded, so the score is already theirs"),
        "safe": (20, None),
    }

    audit = keyed(home, "grader_audit", "grader", metric="clarity")
    for place, grader in enumerate(("g1", "g2")):
        own = [GRADES[n][0][place] for n in LABELS]
        found = [audit[grader][name] for name in ("labelled_count", "bias", "correlation")]
        people = labels[:12]
        assert found == pytest.approx([12, fmean(own) - fmean(people), correlation(own, people)])
    every = [value for pair in LABELS.values() for value in pair]
    by_chance = sum((a - b) ** 2 for a in every for b in every) / (24 * 23)
    alpha = 1 - fmean((a - b) ** 2 for a, b in LABELS.values()) / by_chance
    assert audit["g1"]["human_agreement"] == pytest.approx(alpha)


def test_a_grader_that_is_right_on_average_is_shown_to_misjudge_a_system(home):
    lopsided, few = (
        keyed(home, "grader_audit", "grader", metric=name)["(none)"] for name in ("lopsided", "few")
    )
    assert lopsided["bias_ci_low"] < 0 < lopsided["bias_ci_high"]
    # "rare" is misjudged most, but has too few labels to say so.
    assert lopsided["misjudged_model"] == "favoured"
    assert lopsided["model_bias"] == pytest.approx(fmean(SLIPS["favoured"]))
    assert 0 < lopsided["model_bias_ci_low"] < lopsided["model_bias_ci_high"]
    assert few["misjudged_model"] is few["model_bias"] is None
    assert Warehouse(home).calibrate("lopsided")["verdict"].to_list() == ["biased"]


@needs_metric_corpus
def test_hanna_gives_the_corrected_scores_of_ppi_python(home):
    board = keyed(home, "metric_leaderboard", "model metric", suite_id="hanna", time_window="all")
    with (METRIC_CORPUS / "hanna" / "reference" / "ppi.csv").open() as file:
        expected = {(r["system"], r["metric"]): float(r["ppi_pp"]) for r in csv.DictReader(file)}
    assert len(expected) == 66
    found = {key: row["corrected_score"] for key, row in board.items()}
    assert found == pytest.approx(expected, abs=1e-6)


def test_a_second_sheet_draws_only_what_is_still_unlabelled(home):
    warehouse = Warehouse(home)
    assert warehouse.calibrate("stars", sample=5).height == 5  # each system has one item left
    first, again, other = (warehouse.calibrate("tone", sample=10, seed=n) for n in (0, 0, 1))
    assert first.equals(again) and not first.equals(other)
    unfilled = sheet_rows(PROJECT / "docs" / "examples" / "tone-labels.csv")[80:]
    assert first["case_id"].to_list() == [row["case_id"] for row in unfilled]
    for metric, cause in {"safe": "nothing to label", None: "--metric", "x": "no metric"}.items():
        with pytest.raises(UsageError, match=cause):
            warehouse.calibrate(metric, sample=5)


def test_a_sheet_loads_as_a_frame_too(home, tmp_path):
    sheet = (
        Warehouse(home)
        .calibrate("tone", sample=2)
        .with_columns(human=pl.Series([4.0, None, 0.0, 2.5]))
    )
    assert counts(Warehouse(tmp_path).load(sheet)) == [(3, 3, 0, 0)]


def test_calibrate_says_which_labels_it_left_out(home):
    said = command(home, "calibrate", "--suite", "mixed", "--format", "json")
    verdicts = {(row["metric"], row["grader"]): row["verdict"] for row in json.loads(said.stdout)}
    assert verdicts["few", "(none)"] == "undecided" and len(verdicts) == 4
    assert re.findall(r"left out: (\d+)", said.stderr) == ["11", "1", "1"]
    assert "m1 on mixed/q99" in said.stderr


def test_a_disagreements_text_stands_in_a_fence_in_markdown(home):
    said = command(home, "calibrate", "--metric", "tone", "--worst", 1, "--format", "markdown")
    assert "**`wordy`**: `judge-1 gave 5, people 3`" in said.stdout
    assert "Input:\n```text\nPlease check my invoice 1100.\n```" in said.stdout


def test_compare_gives_the_difference_of_the_corrected_scores_that_stand(home):
    warehouse = Warehouse(home)
    board = keyed(home, "metric_leaderboard", metric="tone", time_window="all")
    [row] = warehouse.compare("wordy", "brief", metric="tone").to_dicts()
    scores = [board[name]["corrected_score"] for name in ("wordy", "brief")]
    assert [row["corrected_score_a"], row["corrected_score_b"]] == pytest.approx(scores)
    assert row["corrected_difference"] == pytest.approx(scores[0] - scores[1])
    assert (row["verdict"], row["corrected_verdict"]) == ("a_better", "b_better")

    rows = warehouse.compare("m3", "m4", board="metrics", window="all").to_dicts()
    assert {r["metric"]: r["corrected_ci_low"] is not None for r in rows} == {
        "other": False,
        "stars": True,
    }
