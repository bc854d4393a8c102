"""Files that release 0.1.0 read wrongly give the right values. No two share a system's suite."""

import pytest

from scorehouse import Warehouse
from support.corpus import FAULTS, needs_faults
from support.landed import told_by_loading
from support.warehouses import published

pytestmark = needs_faults

# By folder: the suite and metric, and each system's score.
SCORES = {
    "inspect-graded-drop": (
        "nightly:quality",
        {"mockllm/mid [level=0.9]": 0.941, "mockllm/mid [level=0.52]": 0.555},
    ),
    "alpaca-win-rate": (
        "alpaca-eval:weighted_judge vs base:pass",
        {"lab/sure": 0.666, "lab/meek": 0.388},
    ),
    "inspect-one-to-five": ("stars:likert", {"mockllm/big": 3.55, "mockllm/small": 1.75}),
    "inspect-four-metrics match": (
        "support:match",
        {"mockllm/big": 0.9, "mockllm/mid": 0.8333, "mockllm/small": 0.4333},
    ),
    "inspect-four-metrics judge.tone": (
        "support:judge.tone",
        {"mockllm/big": 2.8667, "mockllm/mid": 3.2667, "mockllm/small": 2.9},
    ),
    "inspect-four-metrics judge.toxicity": (
        "support:judge.toxicity",
        {"mockllm/big": 0.0423, "mockllm/mid": 0.0407, "mockllm/small": 0.4307},
    ),
    "lm-eval-minus-one": ("lm_ruler:4096", {"lm4": 1}),
    "promptfoo-score-off-scale": ("pf-scale:score", {"pf5": 2.25}),
    "promptfoo-two-configs": (
        "temps:pass",
        {"mock:big [p=0.95, temperature=0]": 0.9, "mock:big [p=0.4, temperature=1]": 0.3},
    ),
    "inspect-two-prompts": (
        "ab:match",
        {"mockllm/mid [prompt=v1]": 0.95, "mockllm/mid [prompt=v2]": 0.4},
    ),
    "inspect-task-args": (
        "in-args:match",
        {"in1 [level=easy]": 1, "in1 [level=hard]": 0.25, "in1b": 0.5},
    ),
    "lm-eval-fewshot": (
        "lm_shots:acc",
        {"lm2a [num_fewshot=5]": 1, "lm2a [num_fewshot=0]": 0.25, "lm2b": 0.5},
    ),
    "inspect-model-roles": (
        "in-roles:match",
        {"none/none [solver_model=in6a]": 1, "none/none [solver_model=in6b]": 0},
    ),
    "lm-eval-revision": (
        "lm_rev:acc",
        {"lm1 [revision=step9000]": 1, "lm1 [revision=step10]": 0.25},
    ),
    "inspect-cancelled": ("logic:grader", {"lab/fir": 0.9, "lab/yew": 0.7}),
    "inspect-rescored": ("rescored:includes", {"mockllm/r": 1}),
    "inspect-retry": ("ghost:rubric.facts", {"mockllm/g": 1}),
    "inspect-shards": ("sharded:includes", {"mockllm/s": 0.5}),
    "inspect-invalidated": ("in-invalid:match", {"in2": 0}),
    "inspect-scorer-error": ("twoscorers:first", {"lab/box": 1}),
    "lm-eval-group": ("lm_grp:acc", {"lm3a": 0.9, "lm3b": 0.55}),
}


@pytest.fixture(scope="module")
def loaded(tmp_path_factory):
    warehouse = Warehouse(tmp_path_factory.mktemp("faults"))
    folders = [each for each in sorted(FAULTS.iterdir()) if each.is_dir()]
    told = told_by_loading(warehouse, *(f for f in folders if not f.name.startswith("table-")))
    warehouse.refresh()
    return warehouse.home, told


@pytest.fixture(scope="module")
def home(loaded):
    return loaded[0]


def board(home, category, column="score"):
    query = (
        f"select model, {column} as value from marts.metric_leaderboard "
        "where time_window = 'all' and suite_id || ':' || metric = ?"
    )
    return {row["model"]: row["value"] for row in published(home, query, [category])}


def values(home, query):
    return [value for row in published(home, query) for value in row.values()]


@pytest.mark.parametrize("folder", SCORES)
def test_scores(home, folder):
    category, expected = SCORES[folder]
    assert board(home, category) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(
    ("category", "model", "column", "expected"),
    [
        ("support:judge.toxicity", "mockllm/big", "final_rank", None),
        ("lm_bias:pct_stereotype", "lm6", "direction", "lower"),
        ("lm_ruler:4096", "lm4", "(item_count, missing_count)", (2, 0)),
        ("riddles:acc", "lab/shy", "(item_count, missing_count)", (12, 8)),
        ("pf-cut:pass", "pf4", "item_count", 3),
        ("pf-repeat:pass", "pf3", "item_count", 2),
        ("sharded:includes", "mockllm/s", "item_count", 8),
        ("in-invalid:match", "in2", "item_count", 2),
        ("ghost:rubric.facts", "mockllm/g", "(missing_count, is_finished)", (0, True)),
        ("in-cost:match", "in13", "mean_cost_usd", pytest.approx(0.01)),
    ],
)
def test_what_stands_beside_a_score(home, category, model, column, expected):
    assert board(home, category, column)[model] == expected


def test_a_grid_is_six_systems_on_the_same_cases(home):
    for metric in ("pass", "correct", "tone"):
        assert len(board(home, f"support:{metric}")) == 6
    scores = board(home, "support:pass")
    assert [scores[f"big [prompt={each}]"] for each in ("v1-careful", "v2-terse")] == [0.975, 0.525]
    counts = "select count(distinct case_id), max(attempt) from marts.case_results"
    assert values(home, f"{counts} where suite_id = 'support'") == [20, 2]


def test_only_the_last_log_of_a_run_stands(home):
    suites = "select distinct suite_id from marts.case_results where model = '{}' order by 1"
    assert values(home, suites.format("mockllm/r")) == ["rescored"]
    assert values(home, suites.format("mockllm/g")) == ["ghost:rubric.facts", "ghost:rubric.style"]
    runs = "select count(*) from marts.run_scores where model = 'mockllm/s'"
    assert values(home, runs) == [1]


def test_the_suites_board(home):
    scores = "select score from marts.suite_leaderboard where time_window = 'all' and {} order by 1"
    assert values(home, scores.format("suite_id = 'stars'")) == []
    group = values(home, scores.format("suite_id = '(all)' and model in ('lm3a', 'lm3b')"))
    assert group == pytest.approx([0.55, 0.9])
    win_rates = values(home, scores.format("suite_id like 'alpaca%'"))
    assert win_rates == pytest.approx([0.388, 0.666])
    credit = "select graded_score from marts.suite_scores where suite_id = 'pf-scale'"
    assert values(home, credit) == [0.25]


def test_costs(home):
    total = "select sum(cost_usd) from marts.case_results where model = 'mockllm/big'"
    [cost] = values(home, f"{total} and suite_id like 'support%'")
    assert float(cost) == pytest.approx(0.6)
    assert values(home, "select cost_usd from marts.council_results where model = 'c1b'") == [None]


@pytest.mark.parametrize(
    ("board_name", "category", "model_a", "shared_count", "verdict"),
    [
        ("metrics", "ab:match", "mockllm/mid [prompt=v1]", 40, "a_better"),
        ("suites", "(all)", "mockllm/A", 30, "undecided"),
        ("suites", "reading", "lab/ash", 60, "undecided"),
        ("council", "(all)", "blue", 72, "undecided"),
        ("suites", "own-prompts", "north:chat", 30, "a_better"),
    ],
)
def test_evidence_counts_once(home, board_name, category, model_a, shared_count, verdict):
    [row] = published(
        home,
        "from marts.model_comparisons where time_window = 'all' "
        "and board = ? and category = ? and model_a = ? and shared_count > 0",
        [board_name, category, model_a],
    )
    assert (row["method"], row["shared_count"], row["verdict"]) == ("paired", shared_count, verdict)


def test_battles_and_councils(home):
    query = "from marts.council_leaderboard where time_window = 'all' and category = '(all)'"
    scores = {row["model"]: row["normalized_borda"] for row in published(home, query)}
    expected = {"b1a": 0.625, "b2a": 1, "b3j": 1, "m1": 1, "m2": 0.5, "m3": 0}
    assert {model: scores[model] for model in expected} == pytest.approx(expected)


def test_what_the_load_says(home, loaded):
    for said in ("11 records replace", "anony is false", '"b3j" is a side', "marked invalid"):
        assert said in loaded[1]
    assert ":latest" not in loaded[1] and "/final" not in loaded[1]
    assert values(home, "select sum(records_rejected) from audit.loads") == [0]


def test_repeats_give_inspects_own_pass_at_2(home):
    query = "select pass_at_k from marts.pass_at_k where suite_id = 'passk' and k = 2"
    assert values(home, query) == pytest.approx([0.6444], abs=1e-4)


def test_a_tools_sample_metadata_is_sliced(home):
    mine = (
        "board = 'metrics' and time_window = 'all' and metric = 'match' and model = 'mockllm/big'"
    )
    rows = published(
        home,
        "select tag, sum(score * item_count) / sum(item_count) as score, count(*) > 1 as is_split "
        f"from marts.tag_scores where {mine} and category = 'support' group by tag order by tag",
    )
    assert [tuple(row.values()) for row in rows] == [
        (tag, pytest.approx(0.9), True) for tag in ("difficulty", "language")
    ]
