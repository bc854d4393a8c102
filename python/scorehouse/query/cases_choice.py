"""What `cases` is asked for, as conditions in SQL. A name that matches nothing is refused."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from scorehouse.errors import UsageError
from scorehouse.query.items import in_window
from scorehouse.query.leaderboard import ALL_TIME, METRICS, board_named, check_window, in_words
from scorehouse.query.names import resolve_system, unknown_name
from scorehouse.query.slicing import Slicing, read_tags
from scorehouse.records.model import UNTAGGED
from scorehouse.store.connection import literal
from scorehouse.store.marts import Marts

FINDINGS = ("never_passed", "always_passed", "inverted", "flaky")
# The suites board is left out, since the metrics board has all its cases.
_USUAL_BOARDS = (METRICS, "council", "rubric", "judge")
_TAGS = """from_json(tags, '"map(varchar, varchar)"')"""


@dataclass(frozen=True)
class CaseChoice:
    run: str | None = None
    model: str | None = None
    suite: str | None = None
    where: Mapping[str, list[str]] = field(default_factory=dict)
    failed: bool = False
    finding: str | None = None
    differ: Sequence[str] | None = None
    board: str | None = None
    metric: str | None = None
    window: str | None = None
    limit: int | None = None

    def boards(self) -> Sequence[str]:
        """Return the boards to try, in order, or refuse what cannot go together."""
        if self.limit is not None and self.limit < 1:
            raise UsageError(f"the limit is at least 1, not {self.limit}")
        if self.finding not in (None, *FINDINGS):
            raise UsageError(f"a finding is {in_words([*FINDINGS], 'or')}, not {self.finding!r}")
        if self.differ is not None and (isinstance(self.differ, str) or len(self.differ) != 2):
            raise UsageError("--differ takes two systems, or two runs")
        if self.board is None:
            is_of_cases = self.run or self.failed or self.finding or self.metric
            return [METRICS] if is_of_cases else _USUAL_BOARDS
        board_named(self.board)
        if self.board != METRICS and (self.metric or self.finding):
            raise UsageError(f"only the board {METRICS} has metrics and findings to choose from")
        if self.board not in (METRICS, "suites") and (self.failed or self.run):
            raise UsageError(
                f"the board {self.board} has no runs, and nothing on it passes or fails; "
                "its lowest scores are listed first"
            )
        return [self.board]


class Conditions:
    """Conditions on rows that have the columns of `marts.item_scores`."""

    def __init__(self, marts: Marts, choice: CaseChoice) -> None:
        self._marts, self._choice = marts, choice
        self.notes: list[str] = []
        self.systems: list[str] = []  # those that were named
        self._runs = marts.column("select distinct run_id from marts.runs order by 1")
        check_window(marts, choice.window or ALL_TIME)
        if choice.where:  # a mistyped value beside a right one would go unnoticed
            tagged = marts.column("select distinct tags from intermediate.int_item_scores")
            Slicing(where=choice.where).check([(read_tags(each),) for each in tagged], "here")
        self.shared = " and ".join(self._shared()) or "true"
        self.pairs_by_model = False
        self.sides = self._sides()

    def _shared(self) -> list[str]:
        choice, marts = self._choice, self._marts
        found = [
            f"coalesce({_TAGS}[{literal(tag)}], {literal(UNTAGGED)}) "
            f"in ({', '.join(map(literal, values))})"
            for tag, values in choice.where.items()
        ]
        if choice.suite is not None:
            name = literal(choice.suite)
            found.append(
                f"({name} in (category, category || ':' || metric) or category in ("
                f"select suite_id from intermediate.int_suite_groups where group_id = {name}))"
            )
        if choice.metric is not None:
            known = marts.column("select distinct metric from marts.metric_definitions order by 1")
            if choice.metric not in known:
                raise unknown_name("metric", choice.metric, known)
            found.append(f"metric = {literal(choice.metric)}")
        if choice.finding is not None:
            found.append(
                "(category, metric, item_id) in (select (suite_id, metric, case_id) "
                f"from marts.case_health where finding = {literal(choice.finding)})"
            )
        return found

    def _sides(self) -> list[str]:
        """Return the condition that picks the one side, or each of the two that differ."""
        choice = self._choice
        systems = self._marts.column("select model from marts.systems")
        names = choice.differ or ()
        if names and all(name in self._runs and name not in systems for name in names):
            if choice.run:
                raise UsageError("--differ names two runs, so --run has no place")
            sides = [self._side(name, choice.model) for name in names]
            self.pairs_by_model = any(len(self._models(each)) > 1 for each in sides)
            if self.pairs_by_model and not self._models(sides[0]) & self._models(sides[1]):
                raise UsageError(
                    "those runs have several systems and none in common; name two systems instead"
                )
            return sides
        if names and choice.model:
            raise UsageError("--differ names two systems, so --model has no place")
        models: Sequence[str | None] = [*names] or [choice.model]
        return [self._side(choice.run, model) for model in models]

    def _side(self, run: str | None, model: str | None) -> str:
        if run is None:
            return f"{in_window(self._choice.window or ALL_TIME)} and {self._system(model)}"
        if self._choice.window:
            raise UsageError("a run is listed whole, so --window has no place")
        if run not in self._runs:
            raise unknown_name("run", run, self._runs)
        here = f"run_id = {literal(run)}"
        own = self._marts.column(
            f"select model from marts.runs where {here} and {literal(model or '')} = base_model"
        )
        # A run's only variant of a model needs no more than the model's name.
        return f"{here} and {self._system(own[0] if len(own) == 1 else model)}"

    def _system(self, name: str | None) -> str:
        if name is None:
            return "true"
        system, others = resolve_system(self._marts, name)
        self.systems.append(system)
        if system != name and others:
            self.notes.append(f"{name} is taken as {system}. It is also {in_words(others)}.")
        return f"model = {literal(system)}"

    def _models(self, side: str) -> set[str]:
        return set(self._marts.column(f"select model from marts.runs where {side}"))

    def refuse_unknown_names(self) -> None:
        """These take a pass over every item, so they are looked for only when nothing matched."""
        choice = self._choice
        if choice.suite is not None:
            known = self._marts.column(
                "select category from marts.item_scores union "
                "select unnest([suite_id, category]) from marts.metric_definitions order by 1"
            )
            if choice.suite not in known:
                raise unknown_name("suite, category or skill", choice.suite, known)
