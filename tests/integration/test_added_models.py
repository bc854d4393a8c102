"""A plain model that is added to a clone behaves as it would in any dbt project."""

import shutil

import pytest

from support.bare_dbt import run_dbt, unpublished, write_files
from support.made_up import judgement
from support.warehouses import PROJECT, published, write_lines

FILES = {
    "seeds/teams.csv": "skill,team\nreview,core\n",
    "models/intermediate/judge/int_added.sql": "select evaluation_id, team "
    "from {{ ref('judge_scores') }} inner join {{ ref('teams') }} using (skill)",
    "models/marts/scores/added.sql": "select count(*) as n, 'before' as hook, "
    "current_setting('disabled_optimizers') as disabled from {{ ref('int_added') }}",
    "models/marts/scores/strict.sql": "select 1::bigint as n",
    "models/marts/scores/added.yml": """
models:
  - name: added
    config:
      contract: {enforced: true}
      post_hook: update {{ this }} set hook = 'after'
    columns:
      - {name: n, data_type: bigint}
      - {name: hook, data_type: varchar}
      - {name: disabled, data_type: varchar}
  - {name: strict, config: {contract: {enforced: true}}, columns: [{name: n, data_type: bigint}]}
""",
}


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """It has run once, and keeps that run's manifest in `state`."""
    clone = tmp_path_factory.mktemp("clone")
    for name in ("models", "macros", "seeds"):
        shutil.copytree(PROJECT / name, clone / name)
    for name in ("dbt_project.yml", "profiles.yml"):
        shutil.copy(PROJECT / name, clone)
    write_files(clone, FILES)
    write_lines(clone / "home" / "inbox" / "1.jsonl", [judgement("e1")])
    dbt(clone, "run")
    (clone / "state").mkdir()
    shutil.copy(clone / "target" / "manifest.json", clone / "state")
    return clone


def dbt(clone, *arguments, expect=0):
    return run_dbt(clone / "home", clone, *arguments, expect=expect, project=clone)


def test_it_replaces_its_rows_runs_its_hook_and_keeps_its_contract(clone):
    query = "select n, hook, contains(disabled, 'join_order') as is_tuned from marts.added"
    assert published(clone / "home", query) == [{"n": 1, "hook": "after", "is_tuned": False}]

    write_lines(clone / "home" / "inbox" / "2.jsonl", [judgement("e2")])
    write_files(clone, {"models/marts/scores/strict.sql": "select 'text' as n"})
    assert "enforced contract" in dbt(clone, "run", "--select", "+added", "strict", expect=1)
    assert unpublished(clone / "home", query) == [(2, "after", False)]


def test_an_edited_seed_selects_the_models_that_it_affects(clone):
    bands = clone / "seeds" / "grade_bands.csv"
    bands.write_text(bands.read_text() + "Z,0.1,Worst\n")

    selection = ["--select", "state:modified+", "--state", clone / "state"]
    names = dbt(clone, "ls", *selection, "--resource-type", "model", "--output", "name").split()
    shutil.copy(PROJECT / "seeds" / bands.name, bands)
    assert "judge_scores" in names
    assert "rubric_scores" not in names
