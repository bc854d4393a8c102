"""Everything that writes to a warehouse: lock, land, build, publish."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from scorehouse.build import history
from scorehouse.build.dbt_process import DbtProcess
from scorehouse.build.leftovers import remove_leftovers
from scorehouse.build.request import DUCKDB, SPARK, BuildRequest, Rules
from scorehouse.errors import BuildError, InputError, PolicyError, ScorehouseError, UsageError
from scorehouse.ingest.held import Held
from scorehouse.ingest.importers.source import ReadOptions
from scorehouse.ingest.landing.report import LoadReport
from scorehouse.progress import Progress
from scorehouse.store.clock import utc_now
from scorehouse.store.home import STANDARD_INPUT, Home
from scorehouse.store.lock import exclusive
from scorehouse.store.raw import check_raw, open_raw


@dataclass(frozen=True)
class Refresh:
    """A refresh that was published."""

    build_id: int
    was_full: bool
    landed: LoadReport
    was_built: bool = True  # if not, nothing had changed, and `build_id` is the build that stands


@dataclass(frozen=True)
class Inputs:
    paths: Sequence[str | Held]
    options: ReadOptions
    is_dry_run: bool = False

    def check(self) -> None:
        """Refuse a mistyped path before anything is landed."""
        for path in self.paths:
            if isinstance(path, str) and path != STANDARD_INPUT and not Path(path).exists():
                raise InputError(f"{path}: no such file or folder")
        if self.options.fill and not self.paths:
            raise UsageError(f"{self.options.fill} fills in the files that are named, and none is")
        if self.options.date_order not in (None, "dmy", "mdy"):
            raise UsageError(f"the date order is dmy or mdy, not {self.options.date_order!r}")
        if self.options.decimal_mark not in (None, ".", ","):
            raise UsageError(f"the decimal mark is . or , not {self.options.decimal_mark!r}")
        if self.options.map_file and not self.options.map_file.is_file():
            raise UsageError(f"{self.options.map_file}: no such map file")


def load(request: BuildRequest, inputs: Inputs, progress: Progress) -> LoadReport:
    """Land files, and build nothing."""
    home = Home(Path(request.home))
    inputs.check()
    rules = Rules.read(request)
    check_raw(home)
    with ExitStack() as held:
        if inputs.is_dry_run and not home.raw.exists():  # it must not even create the warehouse
            home = Home(Path(held.enter_context(TemporaryDirectory())).resolve())
        held.enter_context(exclusive(home))
        return _land(home, rules, inputs, progress, with_inbox=False)


def refresh(request: BuildRequest, inputs: Inputs, strict: bool, progress: Progress) -> Refresh:
    """Land files and the inbox, build, check and publish. On any failure the old marts stand."""
    home = Home(Path(request.home))
    check_engine(request)
    inputs.check()
    check_raw(home)
    with exclusive(home), _recording_failure(home, request.engine):
        rules = Rules.read(request)
        with _start_dbt(request) as dbt:
            landed = _land(home, rules, inputs, progress, with_inbox=True)
            if strict and landed.records_rejected:
                count = landed.records_rejected
                raise InputError(
                    f"{count:,} record{' was' if count == 1 else 's were'} rejected, so "
                    "--strict published nothing; the others are landed"
                )
            return Refresh(*dbt.build(progress.step), landed)


def check_engine(request: BuildRequest) -> None:
    """Refuse an engine that cannot run here, before anything is written."""
    if request.engine == SPARK:
        from scorehouse.build.spark.requirements import require_spark

        require_spark()
    elif request.engine != DUCKDB:
        raise UsageError(f"the engine is {DUCKDB} or {SPARK}, not {request.engine!r}")


def rebuild(request: BuildRequest, progress: Progress) -> int:
    """Build and publish, landing nothing. The caller holds the lock."""
    with _recording_failure(Home(Path(request.home)), request.engine), _start_dbt(request) as dbt:
        return dbt.build(progress.step)[0]


def _start_dbt(request: BuildRequest) -> DbtProcess:
    remove_leftovers(Home(Path(request.home)))
    try:
        return DbtProcess(request)
    except OSError as error:
        raise BuildError(f"could not start dbt: {error}") from None


def _land(
    home: Home, rules: Rules, inputs: Inputs, progress: Progress, with_inbox: bool
) -> LoadReport:
    from scorehouse.ingest.landing.land import Landing, land  # slow to import; dbt starts meanwhile

    date_order = inputs.options.date_order or rules.settings.date_order
    landing = Landing(
        paths=inputs.paths,
        options=replace(inputs.options, date_order=date_order),
        inbox_options=ReadOptions(date_order=date_order) if with_inbox else None,
        policy=rules.policy,
        splits_variants=rules.settings.split_variants,
        is_dry_run=inputs.is_dry_run,
    )
    with open_raw(home, rules.settings.memory_limit) as connection:
        landed = land(connection, home, landing, progress.step)
    progress.landed(landed)
    if landed.refusals:
        raise InputError("\n".join(landed.refusals))
    return landed


@contextmanager
def _recording_failure(home: Home, engine: str) -> Iterator[None]:
    """See that a refresh that fails leaves a failed build on record, wherever it stopped."""
    started_at = utc_now()
    try:
        yield
    except (PolicyError, InputError, BuildError) as error:
        with suppress(ScorehouseError, duckdb.Error), open_raw(home) as connection:
            history.record_failure(connection, home, engine, str(error), started_at)
        raise
