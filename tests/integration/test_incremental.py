"""After any changes, an incremental build equals a full one exactly."""

import random
import shutil
from datetime import datetime, timedelta

from scorehouse import Warehouse
from support.awkward import AS_OF, awkward_records, write_awkward_policy
from support.awkward_scores import awkward_scores
from support.warehouses import command, contents, published, write_lines


class Team:
    """Makes the changes that a team would, drawn from a seeded generator."""

    def __init__(self, folder, seed):
        self.folder, self.random = folder, random.Random(seed)
        self.warehouse = Warehouse(folder / "home")
        self.unloaded = awkward_records(seed, 900) + awkward_scores(seed, 900)
        self.random.shuffle(self.unloaded)
        self.loaded, self.files, self.file_count = [], [], 0
        self.as_of = datetime.fromisoformat(AS_OF) - timedelta(days=20)

    def load(self, records):
        self.file_count += 1
        self.files.append(write_lines(self.folder / f"{self.file_count}.jsonl", records))
        self.warehouse.load(self.files[-1])

    def arrive(self):
        """Their times are spread over months, so most arrive late."""
        fresh, self.unloaded = self.unloaded[:300], self.unloaded[300:]
        self.loaded += fresh
        self.load([*fresh, "{broken"])

    def correct(self):
        self.load([self.corrected(record) for record in self.random.sample(self.loaded, 40)])

    def corrected(self, record):
        if "responses" in record:  # it shrinks, or is emptied
            reviews = record.get("reviews", [])[: self.random.randrange(2)]
            category = self.random.choice([None, "coding", "new"])
            responses = record["responses"][: self.random.randint(1, 3)]
            return {**record, "responses": responses, "reviews": reviews, "category": category}
        if "metric" in record:
            return {**record, "value": None, "error": "withdrawn"}
        if "case_id" in record:
            return {**record, "classification": "error", "timestamp_utc": None}
        return {**record, "skill": "another", "red_flags": [], "bonuses": []}

    def repeat(self):
        self.load(self.random.sample(self.loaded, 30))

    def forget(self):
        self.warehouse.forget(self.files.pop(self.random.randrange(len(self.files))))

    def move_as_of(self):
        self.as_of += timedelta(days=self.random.choice([-11, 9, 17]))

    def change_policy(self):
        write_awkward_policy(self.warehouse.home / "policy")

    def refresh(self, *flags, home=None):
        settings = ("--set", f"as_of={self.as_of.isoformat()}", "--set", "safety_gate=true")
        return command(home or self.warehouse.home, "refresh", *settings, *flags).stdout

    def refresh_and_list_models(self):
        statements = self.warehouse.home / "build" / "target" / "run"
        shutil.rmtree(statements)
        assert "(incremental)" in self.refresh()
        return {path.stem for path in statements.rglob("*.sql")}

    def assert_equal_to_a_full_build(self):
        twin = self.folder / "twin"
        shutil.copytree(self.warehouse.home, twin, dirs_exist_ok=True)
        assert "(full)" in self.refresh("--full", home=twin)
        incremental, full = contents(self.warehouse.home), contents(twin)
        for table, rows in full.items():
            assert incremental[table] == rows, table
        assert len(full["marts.council_ratings"]) > 10


def test_incremental_builds_equal_full_ones(tmp_path):
    team = Team(tmp_path, seed=5)
    team.arrive()
    team.arrive()
    team.change_policy()
    assert "(full)" in team.refresh()

    changes = [team.arrive, team.correct, team.repeat, team.forget, team.move_as_of]
    team.random.shuffle(changes)
    for change in changes:
        change()
    (team.warehouse.home / "build/work-build.duckdb").unlink()  # so no view can be left out
    assert "stg_councils" in team.refresh_and_list_models()

    team.move_as_of()  # and no record changes
    team.refresh()

    team.load([team.corrected(each) for each in team.loaded if "case_id" in each][:40])
    ran = team.refresh_and_list_models()
    assert {"int_attempts", "leaderboards", "loads"} <= ran
    assert not ran & {"int_votes", "judge_scores", "case_results"}
    team.assert_equal_to_a_full_build()

    # Pitfall: a null in an incremental key would add its rows again at every build.
    assert published(
        team.warehouse.home,
        "select count(*) > 0 and count(*) = count(distinct (event_id, model)) as is_unique "
        "from marts.council_results where category = 'uncategorized'",
    ) == [{"is_unique": True}]
