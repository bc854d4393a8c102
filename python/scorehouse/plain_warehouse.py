"""What a warehouse does, with results as plain Python values.

The commands print these results, and `Warehouse` turns them into polars frames. Each method
imports what it needs, because importing polars, pandera or scipy takes longer than a whole
`scorehouse leaderboard`.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from scorehouse.progress import Progress
from scorehouse.query.leaderboard import Choice, board_named
from scorehouse.query.slicing import WHOLE, Slicing
from scorehouse.query.standings import Standings, read_standings
from scorehouse.store.home import Home
from scorehouse.store.marts import Rows, open_marts

if TYPE_CHECKING:
    from scorehouse.build.pipeline import Inputs, Refresh
    from scorehouse.ingest.held import Held
    from scorehouse.ingest.landing.report import LoadReport
    from scorehouse.query.calibrate import Calibration, Subject
    from scorehouse.query.cases import CaseList
    from scorehouse.query.cases_choice import CaseChoice
    from scorehouse.query.diff import Difference
    from scorehouse.query.evidence import Evidence
    from scorehouse.query.explain.sections import Explanation
    from scorehouse.query.gate import GateReport
    from scorehouse.query.gate_cases import Moved
    from scorehouse.query.label_sheet import Sheet
    from scorehouse.query.whatif import Trial
    from scorehouse.store.erase import Erasure

PathLike = str | os.PathLike[str]
Settings = Mapping[str, object] | None


@dataclass(frozen=True)
class Files:
    """Files or folders to land, and what the user said about how to read them."""

    paths: Sequence[str | Held]
    map_file: PathLike | None = None
    date_order: str | None = None
    decimal_mark: str | None = None
    encoding: str | None = None
    fill: Mapping[str, object] = field(default_factory=dict)  # `model`, `run` and their like


@dataclass(frozen=True)
class PlainWarehouse:
    """It is reached as `Warehouse.plain`, whose methods of the same names say what each does."""

    home: Home
    progress: Progress

    def load(self, files: Files, settings: Settings, dry_run: bool) -> LoadReport:
        from scorehouse.build import pipeline
        from scorehouse.build.request import BuildRequest

        request = BuildRequest.of(self.home, settings)
        return pipeline.load(request, _inputs(files, dry_run), self.progress)

    def refresh(
        self, files: Files, settings: Settings, *, full: bool, strict: bool, engine: str
    ) -> Refresh:
        from scorehouse.build import pipeline
        from scorehouse.build.request import BuildRequest

        request = BuildRequest.of(self.home, settings, full=full, engine=engine)
        return pipeline.refresh(request, _inputs(files), strict, self.progress)

    def build_before(self, done: Refresh) -> int | None:
        """Return the build that stood before this refresh, which is its own if it built nothing."""
        if not done.was_built:
            return done.build_id
        with open_marts(self.home) as marts:
            found: list[int | None] = marts.column(
                "select max(build_id) from audit.builds "
                f"where status = 'success' and build_id < {done.build_id}"
            )
        return found[0]

    def demo(self, settings: dict[str, str]) -> None:
        """Fill the home with simulated telemetry, and build it."""
        from scorehouse.build.demo import run_demo

        run_demo(self.home, settings, self.progress)

    def leaderboard(
        self, choice: Choice, may_widen: bool = False, slicing: Slicing = WHOLE
    ) -> Standings:
        board_named(choice.board)  # a mistyped name is likelier than a home with no marts
        with open_marts(self.home) as marts:
            whole = read_standings(marts, choice, may_widen)
            if not slicing:
                return whole
            from scorehouse.query.sliced_standings import slice_standings

            return slice_standings(marts, choice, whole, slicing)

    def pass_at_k(self, choice: Choice, k: int, may_widen: bool = False) -> Standings:
        from scorehouse.query.repeats import read_repeats

        board_named(choice.board)
        with open_marts(self.home) as marts:
            return read_repeats(marts, choice, k, may_widen)

    def compare(
        self,
        model_a: str,
        model_b: str,
        board: str | None,
        window: str | None,
        category: str,
        metric: str | None,
        model: str | None,
        slicing: Slicing = WHOLE,
    ) -> Rows:
        from scorehouse.query.compare import compare_pair
        from scorehouse.query.compare_systems import Scope

        with open_marts(self.home) as marts:
            scope = Scope(board, window, category, metric)
            return compare_pair(marts, model_a, model_b, scope, model, slicing)

    def gate(
        self,
        baseline: str,
        candidate: str,
        model: str | None,
        margin: float,
        non_inferior: bool,
        min_score: float | None,
        metric: str | None,
        baseline_model: str | None,
        slicing: Slicing = WHOLE,
    ) -> GateReport:
        from scorehouse.query.gate import gate_runs
        from scorehouse.stats.gate import GateRules

        with open_marts(self.home) as marts:
            rules = GateRules(margin, non_inferior, min_score, metric)
            return gate_runs(marts, baseline, candidate, model, baseline_model, rules, slicing)

    def gate_evidence(self, report: GateReport, listed: Sequence[Moved]) -> Evidence:
        from scorehouse.query.evidence import of_gate

        with open_marts(self.home) as marts:
            return of_gate(marts, report, listed)

    def comparison_evidence(
        self, rows: Sequence[dict[str, Any]], listed: Sequence[dict[str, Any]], slicing: Slicing
    ) -> Evidence:
        from scorehouse.query.evidence import of_comparison

        with open_marts(self.home) as marts:
            return of_comparison(marts, rows, listed, slicing)

    def cases(self, choice: CaseChoice) -> CaseList:
        from scorehouse.query.cases import list_cases

        with open_marts(self.home) as marts:
            return list_cases(marts, choice)

    def explain(
        self, name: str, kind: str | None, window: str | None, is_brief: bool = False
    ) -> list[Explanation]:
        from scorehouse.query.explain import explain_id

        return explain_id(self.home, name, kind, window, is_brief)

    def calibrate(self, subject: Subject, worst: int) -> Calibration:
        from scorehouse.query.calibrate import calibrate

        with open_marts(self.home) as marts:
            return calibrate(marts, subject, worst)

    def label_sheet(
        self, subject: Subject, size: int, seed: int, out: PathLike | None, overwrite: bool
    ) -> Sheet:
        from scorehouse.query.label_sheet import draw_sheet, write_sheet

        sheet = draw_sheet(self.home, subject, size, seed)
        if out is not None:
            write_sheet(sheet.rows, Path(out), overwrite)
        return sheet

    def whatif(
        self,
        settings: Settings,
        policy: PathLike | None,
        window: str | None,
        category: str | None,
        with_unmoved: bool,
    ) -> Trial:
        from scorehouse.query.movements import View
        from scorehouse.query.whatif import try_rules

        view = View(window, category, with_unmoved)
        return try_rules(self.home, settings or {}, _optional_path(policy), view, self.progress)

    def diff(
        self, old: str, new: str, window: str | None, category: str | None, with_unmoved: bool
    ) -> Difference:
        from scorehouse.query.diff import diff_builds
        from scorehouse.query.movements import View

        with open_marts(self.home) as marts:
            return diff_builds(marts, old, new, View(window, category, with_unmoved))

    def sql(self, query: str, raw: bool) -> Rows:
        from scorehouse.query.sql import querying

        with querying(self.home, query, raw) as (marts, prepared):
            return marts.rows(prepared)

    def problems(self, severity: str | None, with_resolved: bool) -> Rows:
        from scorehouse.query.problems import list_problems

        return list_problems(self.home, severity, with_resolved)

    def status(self) -> Rows:
        from scorehouse.query.status import read_status

        return read_status(self.home)

    def forget(self, path: PathLike) -> Rows:
        from scorehouse.build.removal import forget

        return forget(self.home, os.fspath(path))

    def erase(self, where: Mapping[str, object], confirm: Callable[[Erasure], None]) -> Erasure:
        """`confirm` is shown what was found, and raises to refuse."""
        from scorehouse.build.removal import erase

        conditions = {field: str(value) for field, value in where.items()}
        return erase(self.home, conditions, confirm, self.progress)

    def report(self, with_text: bool = True) -> bytes:
        """Return the page that `Warehouse.report` writes to a file."""
        from scorehouse.report import render_report

        return render_report(self.home, with_text)

    def export(self, folder: PathLike, file_format: str) -> Rows:
        from scorehouse.query.export import export_marts

        with open_marts(self.home) as marts:
            return export_marts(marts, Path(folder), file_format)


def _inputs(files: Files, is_dry_run: bool = False) -> Inputs:
    from scorehouse.build.pipeline import Inputs
    from scorehouse.ingest.importers.fill import Fill
    from scorehouse.ingest.importers.source import ReadOptions

    map_file = _optional_path(files.map_file)
    fill = Fill.of(**files.fill)
    options = ReadOptions(map_file, files.date_order, files.decimal_mark, files.encoding, fill)
    return Inputs(files.paths, options, is_dry_run)


def _optional_path(path: PathLike | None) -> Path | None:
    return None if path is None else Path(path)
