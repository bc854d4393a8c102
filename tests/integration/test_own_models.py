"""Models, seeds and tests in the home are built and published with the rest."""

import json
import shutil
from decimal import Decimal

import pytest

from scorehouse import Warehouse
from support.bare_dbt import run_dbt, unpublished, write_files
from support.made_up import judgement, scored
from support.warehouses import command, published, write_lines

TABLE, VIEW = "{{ config(materialized='table') }}", "{{ config(materialized='view') }}"
FILES = {
    "seeds/prices.csv": "skill,usd,note\nreview,1.50,it's {{ text }}\nother,2,\n",
    "models/scores.sql": "{{ config(materialized='ephemeral') }} "
    "select evaluation_id, skill from {{ ref('judge_scores') }}",
    "models/team/costs.sql": "select evaluation_id, usd "
    "from {{ ref('scores') }} inner join {{ ref('prices') }} using (skill)",
    "models/price_list.sql": VIEW + "select * from {{ ref('prices') }}",
    "models/default_grades.sql": VIEW + "select grade from {{ ref('grade_bands') }}",
    "models/elsewhere.sql": "{{ config(schema='finance') }} select {{ seven() }} as n",
    # One more row for each build, so it shows whether it was kept.
    "models/visits.sql": "{{ config(materialized='incremental') }} "
    "select string_agg(evaluation_id) as seen from {{ ref('judge_scores') }}",
    "macros/seven.sql": "{% macro seven() %} 7 {% endmacro %}",
    "tests/nothing_is_free.sql": "select * from {{ ref('prices') }} where usd = 0",
    "models/own.yml": """
seeds:
  - name: prices
    config: {column_types: {usd: "decimal(6, 2)"}}
models:
  - name: costs
    description: What each evaluation cost.
    config:
      contract: {enforced: true}
      pre_hook: create table if not exists scorehouse.marts.hook_log (n bigint)
      post_hook: insert into scorehouse.marts.hook_log select count(*) from {{ this }}
    columns:
      - {name: evaluation_id, data_type: varchar, data_tests: [unique]}
      - {name: usd, data_type: "decimal(6, 2)"}
unit_tests:
  - name: a_skill_has_its_price
    model: costs
    given:
      - {input: "ref('scores')", format: sql, rows: "select 'e' as evaluation_id, 's' as skill"}
      - {input: "ref('prices')", rows: [{skill: s, usd: 3}]}
    expect:
      rows: [{evaluation_id: e, usd: 3}]
""",
}
V1, V2 = ({"variant": {"prompt": prompt}} for prompt in ("v1", "v2"))
RECORDS = [
    judgement("e1", model="m1", **V1),
    judgement("a-secret-id", model="m1", **V2),
    scored("c1", 4, **V1),
    scored("c1", 2, **V2),
]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    home = tmp_path_factory.mktemp("own") / "it's built"
    write_files(home, FILES)
    write_lines(home / "inbox" / "a.jsonl", RECORDS)
    command(home, "refresh")
    return home


@pytest.fixture
def home(built, tmp_path):
    """It is put back afterwards. In another place, dbt would parse the project again."""
    saved = shutil.copytree(built, tmp_path / "saved", symlinks=True)
    yield built
    shutil.rmtree(built)
    shutil.move(saved, built)


def column(home, query):
    return [next(iter(row.values())) for row in published(home, query)]


def count(home, name):
    return len(published(home, f"from marts.{name}"))


def assert_all_is_published(home):
    assert column(home, "select usd from marts.costs") == [Decimal("1.50")] * 2
    assert published(home, "from marts.price_list order by usd") == [
        {"skill": "review", "usd": Decimal("1.50"), "note": "it's {{ text }}"},
        {"skill": "other", "usd": Decimal("2.00"), "note": None},
    ]
    assert "A" in column(home, "from marts.default_grades")
    assert column(home, "from finance.elsewhere") == [7]
    comment = "select comment from duckdb_tables() where table_name = 'costs'"
    assert column(home, comment) == ["What each evaluation cost."]
    assert {name: (home / name).read_text() for name in FILES} == FILES


def test_a_refresh_builds_and_publishes_them(built):
    assert_all_is_published(built)
    assert column(built, "from marts.hook_log") == [2]
    shipped_seeds = "select table_name from duckdb_tables() where schema_name = 'seeds'"
    assert column(built, shipped_seeds) == ["grade_bands"]


def test_edits_are_published_and_redo_no_scoring(built, tmp_path):
    home = shutil.copytree(built, tmp_path / "home", symlinks=True)  # with its old links
    (home / "models" / "elsewhere.sql").unlink()
    (home / "models" / "default_grades.sql").rename(home / "models" / "grades.sql")
    edited = {
        "seeds/prices.csv": "skill,usd,currency\nreview,4,EUR\n",
        "models/price_list.sql": TABLE + "select currency from {{ ref('prices') }}",
    }
    write_files(home, edited)
    assert "(full)" not in command(home, "refresh").stdout

    assert column(home, "from marts.price_list") == ["EUR"]
    names = column(home, "select name from (show all tables)")
    assert ("grades" in names, "default_grades" in names, "elsewhere" in names) == (1, 0, 0)
    assert count(home, "visits") == 2

    for folder in ("models", "seeds", "tests"):
        shutil.rmtree(home / folder)
    assert "(full)" not in command(home, "refresh").stdout
    left = set(column(home, "select name from (show all tables)"))
    assert set(names) - left == {"prices", "costs", "price_list", "grades", "visits"}


def test_an_incremental_model_outlasts_a_policy_change_but_not_full(home):
    write_files(home, {"policy/model_aliases.csv": "alias,model\nm,m1\n"})
    assert "(full)" in command(home, "refresh").stdout
    assert (count(home, "visits"), count(home, "hook_log")) == (2, 2)

    command(home, "refresh", "--full")
    assert (count(home, "visits"), count(home, "hook_log")) == (1, 1)
    assert_all_is_published(home)


def test_erasing_a_system_by_its_published_name_leaves_nothing_in_them(home):
    command(home, "erase", "--where", "model=m1 [prompt=v2]", "--yes")
    left = published(home, "select model, score from marts.metric_scores")
    assert left == [{"model": "m1", "score": 4}]
    assert column(home, "from marts.visits") == ["e1"]
    holding = [p for p in home.rglob("*") if p.is_file() and b"a-secret-id" in p.read_bytes()]
    assert holding == [home / "inbox" / "a.jsonl"]


def test_whatif_ignores_them_says_when_nothing_moves_and_warns_of_other_changes(home):
    before = (home / "scorehouse.duckdb").read_bytes()
    Warehouse(home).load([judgement("e9", timestamp="2100-01-01T00:00:00Z")])
    policy = {"policy/suite_weights.csv": "suite_id,weight\nhard,2\n"}
    write_files(home, policy | {"models/broken.sql": "{{ oops"})

    done = command(home, "whatif", "--set", "latency_budget_ms=5")
    assert "Nothing moves" in done.stdout
    assert "No judge evaluation changes grade" in done.stdout
    assert "warning: records were loaded or removed since build 1" in done.stderr
    assert "warning: the policy" in done.stderr
    assert (home / "scorehouse.duckdb").read_bytes() == before


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        pytest.param(
            {
                "models/typo.sql": "selct 1",
                "models/twice.sql": "select 1 as n from range(2)",
                "models/strict.sql": "select 'text' as n",
                "models/more.yml": """
models:
  - {name: twice, columns: [{name: n, data_tests: [unique]}]}
  - {name: strict, config: {contract: {enforced: true}}, columns: [{name: n, data_type: int}]}
unit_tests:
  - {name: seven_is_eight, model: elsewhere, given: [], expect: {rows: [{n: 8}]}}
""",
                "tests/always_fails.sql": "select 1",
            },
            ["models/typo.sql", "unique_twice_n", "contract", "seven_is_eight", "always_fails"],
            id="failures",
        ),
        pytest.param(
            {"models/peek.sql": VIEW + "select * from {{ source('raw', 'loads') }}"},
            ["view marts.peek", "materialized='table'"],
            id="view on raw",
        ),
        pytest.param({"models/bad.yml": "models: [oops"}, ["bad.yml", "line 1"], id="yaml"),
        pytest.param(
            {"models/x/Judge_Scores.sql": "select 1"}, ["x/Judge_Scores.sql", "rename"], id="name"
        ),
        pytest.param(
            {"models/loads2.sql": "{{ config(database='raw', schema='main') }} select 1 as n"},
            ["models/loads2.sql", "raw.main"],
            id="into raw",
        ),
    ],
)
def test_a_fault_is_named_and_the_old_marts_stand(home, files, expected):
    before = (home / "scorehouse.duckdb").read_bytes()
    write_files(home, files)
    said = command(home, "refresh", expect=6).stderr
    assert [text for text in expected if text not in said] == [], said
    assert (home / "scorehouse.duckdb").read_bytes() == before


def test_a_file_in_another_encoding_is_named(home):
    (home / "seeds" / "cities.csv").write_text("city\nZürich\n", encoding="cp1252")
    assert "cities.csv, line 2: it is not UTF-8" in command(home, "refresh", expect=6).stderr


def test_bare_dbt_finds_them_from_any_folder(built, tmp_path):
    home = tmp_path / "relative"
    write_files(home, FILES | {"models/flaky.sql": "selct 1"})
    shutil.copytree(built / "inbox", home / "inbox")

    assert "nothing was published" in run_dbt("relative", tmp_path, "run", expect=1)
    write_files(home, {"models/flaky.sql": "select 1 as n"})
    assert "published build" in run_dbt("relative", tmp_path, "retry")
    assert_all_is_published(home)

    selection = ["--select", "package:home", "--indirect-selection=empty"]
    said = run_dbt(home, tmp_path, "build", "--full-refresh", *selection)
    assert "PASS costs::a_skill_has_its_price" in said
    assert "WARNING" not in said
    assert unpublished(home, "select count(*) from marts.visits") == [(1,)]
    assert unpublished(home, "select usd from marts.costs") == [(Decimal("1.50"),)] * 2

    run_dbt(home, tmp_path, "docs", "generate", "--select", "package:home")
    catalog = json.loads((tmp_path / "target" / "catalog.json").read_text(encoding="utf-8"))
    assert {"model.home.costs", "seed.home.prices"} <= catalog["nodes"].keys()
