"""A home that is moved, or restored elsewhere as the GitHub Actions example restores it."""

import json
import random
import shutil
from collections import Counter

import pytest

from scorehouse import Warehouse
from support.landed import counts, current, land_inbox
from support.made_up import case, council
from support.vote_files import draw, save, votes
from support.warehouses import command, published, write_lines
from support.workflow import JOB, Forge


@pytest.mark.parametrize("carry", [shutil.move, shutil.copytree])
def test_its_inbox_is_not_landed_again(tmp_path, carry):
    old, new = Warehouse(tmp_path / "old"), Warehouse(tmp_path / "new")
    write_lines(old.home / "inbox" / "log.jsonl", [council("q1", "AB"), "{oops"])
    unwanted = write_lines(old.home / "inbox" / "team" / "unwanted.jsonl", [council("q2")])
    land_inbox(old)
    old.load(write_lines(tmp_path / "fix.jsonl", [council("q1", "BA")]))
    old.forget(unwanted)
    carry(old.home, new.home)

    assert counts(land_inbox(new)) == []
    # With a line put in front it is parsed whole, and is still the file that said the rest.
    log = new.home / "inbox" / "log.jsonl"
    write_lines(log, [council("q3"), council("q1", "AB"), "{oops"])
    assert counts(land_inbox(new)) == [(3, 1, 1, 1)]
    assert current(new) == {
        "q1": (council("q1", "BA"), "fix.jsonl"),
        "q3": (council("q3"), "log.jsonl"),
    }
    assert new.problems()["line"].to_list() == [3]

    assert new.forget(log)["loads"].to_list() == [1, 1]
    assert list(current(new)) == ["q1"]


def test_its_votes_are_corrected_and_erased_by_their_new_path(tmp_path):
    old, new = Warehouse(tmp_path / "old"), Warehouse(tmp_path / "new")
    rows = draw(random.Random(0), 40)
    save(old.home / "inbox" / "votes.csv", rows)
    land_inbox(old)
    shutil.move(old.home, new.home)

    path = save(new.home / "inbox" / "votes.csv", rows[2:])
    land_inbox(new)
    assert votes(new) == Counter(rows[2:])
    new.erase({"source_file": path})
    assert current(new) == {}


def steady(passes):
    """A rival that was run once, and passed the first so many of 30 cases."""
    return run_of("steady", passes, run_id="once")


def run_of(model, passes, run_id="RUN"):
    outcomes = ["pass"] * passes + ["fail"] * (30 - passes)
    return [case(f"c{n}", each, model_id=model, run_id=run_id) for n, each in enumerate(outcomes)]


@pytest.fixture(scope="module")
def forge(tmp_path_factory):
    return Forge(tmp_path_factory.mktemp("forge"))


@pytest.fixture(scope="module")
def jobs(forge):
    """Ours leads by 30 cases to 15. A pull request drops it to 2, and is merged all the same."""
    first = forge.run("workflow_dispatch", run_of("ours", 30), start_empty=True, inbox=steady(15))
    forge.list_artifact(run=98, repository=2)
    forge.list_artifact(run=99, branch="feature")
    return {
        "first": first,
        "pull": forge.run("pull_request", run_of("ours", 2)),
        "merge": forge.run("push", run_of("ours", 2)),
        "night": forge.run("schedule"),
    }


def test_the_first_job_has_nothing_to_fail_against(jobs):
    assert jobs["first"].failed == {}
    outcome = json.loads(jobs["first"].text("refresh.json"))
    assert [load["records_accepted"] for load in outcome.pop("loads")] == [30, 30]
    assert outcome == {
        **{"exit_code": 0, "error": None, "build_id": 1, "previous_build_id": None},
        **{"was_built": True, "was_full": True, "records_read": 60, "records_accepted": 60},
        **{f"records_{each}": 0 for each in ("skipped", "rejected", "repaired", "replaced")},
        **{"ignored": [], "first_rejections": []},
    }


def test_a_pull_request_is_gated_on_mains_home_and_told_why(jobs):
    pull = jobs["pull"]
    assert list(pull.failed) == ["Gate", "Check the leaders"]
    assert pull.text("gh.log").splitlines()[1:] == [
        "run download 1 --name scorehouse-home --dir saved",
        "pr comment 7 --body-file summary.md --edit-last --create-if-none",
    ]
    comment = pull.text("comment.md")
    assert comment == pull.text("step-summary.md")
    assert "FAIL: ci-2-1 (ours) against ci-1-1 (ours)." in comment
    assert "FAIL: a leader changed." in comment
    assert "suites, (all), all: ours had an established lead, and now steady is first." in comment
    outcome = json.loads(pull.text("refresh.json"))
    assert (outcome["previous_build_id"], outcome["build_id"], outcome["was_full"]) == (1, 2, False)
    assert outcome["records_read"] == 30, "the inbox was read again at its new path"


def test_main_keeps_a_failed_run_but_no_pull_requests(jobs):
    assert list(jobs["merge"].failed) == ["Gate", "Check the leaders"]
    assert "pr comment" not in jobs["merge"].text("gh.log")
    runs = published(jobs["night"].folder / "warehouse", "from marts.run_scores order by run_id")
    assert [run["run_id"] for run in runs] == ["ci-1-1", "ci-3-1", "once"]


def test_the_next_job_does_not_raise_the_same_alarm(jobs):
    night = jobs["night"]
    assert night.failed == {}
    assert "PASS: no established leader lost first place." in night.text("step-summary.md")
    outcome = json.loads(night.text("refresh.json"))
    assert (outcome["previous_build_id"], outcome["loads"]) == (2, [])
    assert (outcome["build_id"], outcome["was_built"]) == (2, False)


def test_a_lost_lead_is_marked_for_programs_too(jobs):
    home = jobs["merge"].folder / "warehouse"
    done = command(home, "diff", "--fail-on", "leader-change", "--format", "json", expect=1)
    assert "suites, (all), " in done.stderr
    rows = json.loads(done.stdout)
    assert {(row["model"], row["lost_lead"]) for row in rows} == {("ours", True), ("steady", False)}
    assert Warehouse(home).diff().to_dicts() == rows
    assert "FAIL" not in command(home, "diff").stdout


def test_a_job_whose_refresh_fails_says_what_landed_and_saves_nothing(forge, jobs):
    saved = len(forge.artifacts)
    job = forge.run("push", [*run_of("ours", 30), "{oops"])
    assert (list(job.failed), len(forge.artifacts)) == (["Refresh"], saved)
    outcome = json.loads(job.text("refresh.json"))
    assert outcome.keys() == json.loads(jobs["first"].text("refresh.json")).keys()
    assert (outcome["exit_code"], outcome["build_id"], outcome["was_built"]) == (5, None, False)
    assert (outcome["records_accepted"], outcome["records_rejected"]) == (30, 1)
    assert outcome["first_rejections"][0]["line"] == 31
    assert f"error: {outcome['error']}" in job.failed["Refresh"]


@pytest.mark.parametrize("has_expired", [False, True])
def test_a_lost_home_stops_the_job_instead_of_starting_afresh(tmp_path, has_expired):
    forge = Forge(tmp_path)
    if has_expired:
        forge.list_artifact(run=98)
        forge.list_artifact(run=99, expired=True)
    job = forge.run("pull_request", run_of("ours", 30))
    assert "No saved home" in job.failed.pop("Restore the home")
    assert job.failed == {} and not (job.folder / "warehouse").exists()
    assert "It gave no verdict." in job.text("comment.md")


def test_no_text_is_pasted_into_a_shell_step():
    assert [step["name"] for step in JOB["steps"] if "${{" in step.get("run", "")] == []


def test_a_refresh_that_cannot_start_still_prints_its_outcome(tmp_path):
    done = command(tmp_path, "refresh", "--set", "oops", "--format", "json", expect=2)
    outcome = json.loads(done.stdout)
    assert (outcome["exit_code"], outcome["error"]) == (2, "--set takes NAME=VALUE, got 'oops'")
    done = command(tmp_path, "refresh", tmp_path / "nowhere", "--format", "csv", expect=5)
    assert done.stdout.splitlines()[1].startswith("5,")
