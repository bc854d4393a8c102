"""The Python interface: what the commands do, with polars frames for rows."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from scorehouse.errors import UsageError
from scorehouse.plain_warehouse import Files, PathLike, PlainWarehouse
from scorehouse.progress import Progress
from scorehouse.query.calibrate import Subject
from scorehouse.query.leaderboard import ALL, ALL_TIME, DEFAULT_WINDOW, METRICS, Choice
from scorehouse.query.slicing import By, Slicing, Where
from scorehouse.store.home import Home
from scorehouse.store.marts import open_marts

if TYPE_CHECKING:
    import polars as pl

    from scorehouse.ingest.held import Held


class Frame(Protocol):
    """A polars, pandas or Arrow frame."""

    @property
    def shape(self) -> tuple[int, ...]: ...


Paths = PathLike | Mapping[str, object] | Frame | Iterable[PathLike | Mapping[str, object] | Frame]


class Warehouse:
    """One warehouse: `home`, else SCOREHOUSE_HOME, else ./warehouse.

    It holds no file open between calls. Failures are raised as `scorehouse.errors`.
    `plain` gives the commands the same results without polars; unlike the methods, it may change.
    """

    def __init__(self, home: PathLike | None = None, *, progress: Progress | None = None) -> None:
        self._home = Home.locate(home)
        self.plain = PlainWarehouse(self._home, progress or Progress())

    def __repr__(self) -> str:
        return f"Warehouse({str(self.home)!r})"

    @property
    def home(self) -> Path:
        return self._home.root

    def load(
        self,
        *paths: Paths,
        map_file: PathLike | None = None,
        date_order: str | None = None,
        decimal_mark: str | None = None,
        encoding: str | None = None,
        dry_run: bool = False,
        settings: Mapping[str, object] | None = None,
        model: str | None = None,
        run: str | None = None,
        suite: str | None = None,
        variant: str | Mapping[str, object] | None = None,
        tags: Mapping[str, object] | None = None,
        cluster: str | None = None,
    ) -> pl.DataFrame:
        """Land files, folders, dicts or frames, and return a row for each, as in `audit.loads`.

        `model`, `run`, `suite`, `variant`, `tags` and `cluster` fill in what the records lack.
        """
        fill = {"model": model, "run": run, "suite": suite, "variant": variant}
        tagged = fill | {"tags": tags, "cluster": cluster}
        files = Files(_inputs(paths), map_file, date_order, decimal_mark, encoding, tagged)
        return self.plain.load(files, settings, dry_run).rows().frame()

    def refresh(
        self,
        *paths: Paths,
        settings: Mapping[str, object] | None = None,
        full: bool = False,
        strict: bool = False,
        engine: str = "duckdb",
        map_file: PathLike | None = None,
        date_order: str | None = None,
        decimal_mark: str | None = None,
        encoding: str | None = None,
        model: str | None = None,
        run: str | None = None,
        suite: str | None = None,
        variant: str | Mapping[str, object] | None = None,
        tags: Mapping[str, object] | None = None,
        cluster: str | None = None,
    ) -> pl.DataFrame:
        """Land those and the inbox, build, check and publish. Return the loads, as `load` does."""
        fill = {"model": model, "run": run, "suite": suite, "variant": variant}
        tagged = fill | {"tags": tags, "cluster": cluster}
        files = Files(_inputs(paths), map_file, date_order, decimal_mark, encoding, tagged)
        done = self.plain.refresh(files, settings, full=full, strict=strict, engine=engine)
        return done.landed.rows().frame()

    def leaderboard(
        self,
        board: str,
        window: str = DEFAULT_WINDOW,
        category: str = ALL,
        *,
        metric: str | None = None,
        by: By = None,
        where: Where = None,
    ) -> pl.DataFrame:
        """Return the `council`, `rubric`, `suites`, `judge` or `metrics` board, best first.

        Ranks hold within a `comparison_group`. For `metrics`, `category` picks a suite.
        `by` names tags to take apart, and `where` maps tags to the value, or values, to keep. With
        either, the rows are shaped like those of `marts.tag_scores`.
        """
        choice = Choice(board, window, category, metric)
        if slicing := Slicing.of(by, where):
            return self.plain.leaderboard(choice, slicing=slicing).rows.frame()
        # Here and in `sql` the rows come through Arrow, which keeps each column's SQL type.
        with open_marts(self._home) as marts:
            return marts.frame(choice.query(marts))

    def pass_at_k(
        self,
        k: int | None = None,
        *,
        window: str = ALL_TIME,
        suite: str = ALL,
        metric: str | None = None,
    ) -> pl.DataFrame:
        """Return the chances that any, and all, of k attempts pass, in the runs that stand."""
        from scorehouse.query.repeats import pass_at_k_query

        with open_marts(self._home) as marts:
            return marts.frame(pass_at_k_query(marts, Choice(METRICS, window, suite, metric), k))

    def case_health(
        self, *, suite: str | None = None, metric: str | None = None, finding: str | None = None
    ) -> pl.DataFrame:
        """Return how well each case tells systems apart, and what seems to be wrong with it."""
        from scorehouse.query.repeats import case_health_query

        with open_marts(self._home) as marts:
            return marts.frame(case_health_query(marts, suite, metric, finding))

    def compare(
        self,
        model_a: str,
        model_b: str,
        *,
        board: str | None = None,
        window: str | None = None,
        category: str = ALL,
        metric: str | None = None,
        model: str | None = None,
        by: By = None,
        where: Where = None,
    ) -> pl.DataFrame:
        """Return a row for each board and metric, as `model_a` less `model_b`: systems, or runs."""
        rows = self.plain.compare(
            model_a, model_b, board, window, category, metric, model, Slicing.of(by, where)
        )
        return rows.frame()

    def gate(
        self,
        baseline: str,
        candidate: str,
        *,
        model: str | None = None,
        margin: float = 0.0,
        non_inferior: bool = False,
        min_score: float | None = None,
        metric: str | None = None,
        baseline_model: str | None = None,
        by: By = None,
        where: Where = None,
    ) -> pl.DataFrame:
        """Return rows for `(all)`, suites and metrics. `outcome` is pass, fail or inconclusive."""
        slicing = Slicing.of(by, where)
        report = self.plain.gate(
            baseline,
            candidate,
            model,
            margin,
            non_inferior,
            min_score,
            metric,
            baseline_model,
            slicing,
        )
        return report.rows().frame()

    def cases(
        self,
        *,
        run: str | None = None,
        model: str | None = None,
        suite: str | None = None,
        where: Mapping[str, object] | None = None,
        failed: bool = False,
        finding: str | None = None,
        differ: tuple[str, str] | None = None,
        board: str | None = None,
        metric: str | None = None,
        window: str | None = None,
        limit: int | None = None,
    ) -> pl.DataFrame:
        """Return items with their worst attempt's text, worst first; two rows each if `differ`."""
        from scorehouse.query.cases_choice import CaseChoice

        tags = Slicing.of(None, where).where
        found = self.plain.cases(
            CaseChoice(
                run, model, suite, tags, failed, finding, differ, board, metric, window, limit
            )
        )
        if found.why_no_text:
            warnings.warn(found.why_no_text, stacklevel=2)
        return found.rows().frame()

    def explain(
        self, id: str, *, kind: str | None = None, window: str | None = None
    ) -> pl.DataFrame:
        """Return the steps behind an event, run, evaluation, model, metric or case, by section."""
        from scorehouse.query.explain.sections import as_rows

        return as_rows(self.plain.explain(id, kind, window)).frame()

    def calibrate(
        self,
        metric: str | None = None,
        *,
        suite: str | None = None,
        window: str = ALL_TIME,
        sample: int | None = None,
        out: PathLike | None = None,
        seed: int = 0,
        overwrite: bool = False,
    ) -> pl.DataFrame:
        """Return `marts.grader_audit`, with a `verdict` on each grader and its `explanation`.

        With `sample`, return a sheet of that many unlabelled items of each system instead, and
        write it to `out` if that is given. `load` takes either, once `human` is filled in.
        """
        subject = Subject(metric, suite, window)
        if sample is not None:
            return self.plain.label_sheet(subject, sample, seed, out, overwrite).rows.frame()
        if out is not None:
            raise UsageError("`out` names the file for a sheet, so it needs `sample`")
        return self.plain.calibrate(subject, worst=0).audit.frame()

    def whatif(
        self,
        *,
        settings: Mapping[str, object] | None = None,
        policy: PathLike | None = None,
        window: str | None = None,
        category: str | None = None,
        with_unmoved: bool = False,
    ) -> pl.DataFrame:
        """Return whose rank or grade would move under these settings or files. Publish nothing."""
        trial = self.plain.whatif(settings, policy, window, category, with_unmoved)
        for warning in trial.warnings:
            warnings.warn(warning, stacklevel=2)
        return trial.rows().frame()

    def diff(
        self,
        old: int | str = "previous",
        new: int | str = "latest",
        *,
        window: str | None = None,
        category: str | None = None,
        with_unmoved: bool = False,
    ) -> pl.DataFrame:
        """Return who moved between two builds, and whether policy, data or the window changed.

        `lost_lead` marks the rows for which `diff --fail-on leader-change` fails.
        """
        return self.plain.diff(str(old), str(new), window, category, with_unmoved).rows.frame()

    def sql(
        self, query: str, parameters: Iterable[object] = (), *, raw: bool = False
    ) -> pl.DataFrame:
        """Run a read-only query on the marts; with `raw`, on the raw tables too."""
        from scorehouse.query.sql import querying

        with querying(self._home, query, raw) as (marts, prepared):
            return marts.frame(prepared, list(parameters))

    def problems(self, severity: str | None = None, *, with_resolved: bool = False) -> pl.DataFrame:
        """Return what was rejected or repaired; `with_resolved`, also what has been mended."""
        return self.plain.problems(severity, with_resolved).frame()

    def status(self) -> pl.DataFrame:
        """Return one row: freshness, counts and the last failure."""
        return self.plain.status().frame()

    def forget(self, path: Paths) -> pl.DataFrame:
        """From the next build, be as if this file, folder, frame or dicts had never been loaded."""
        if len(given := _inputs([path])) != 1:
            raise UsageError(f"forget takes back one file, folder or frame, not {len(given)}")
        return self.plain.forget(given[0] if isinstance(given[0], str) else given[0].name).frame()

    def erase(self, where: Mapping[str, object]) -> pl.DataFrame:
        """Purge the matching records for good, unasked. Return the source files that hold them."""
        return self.plain.erase(where, confirm=lambda found: None).sources.frame()

    def report(self, out: PathLike, *, with_text: bool = True) -> Path:
        """Write the report as one self-contained HTML file, and return its path."""
        from scorehouse.report import write_report

        return write_report(self._home, Path(out), with_text)

    def export(self, folder: PathLike, format: str = "parquet") -> pl.DataFrame:
        """Write the marts as Parquet or CSV, with a dbt `sources.yml`."""
        return self.plain.export(folder, format).frame()


def _inputs(given: Iterable[object]) -> list[str | Held]:
    from scorehouse.ingest.held import inputs_of

    return inputs_of(given)
