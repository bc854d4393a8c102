"""Everything that writes to a warehouse: lock, land, build, publish."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
import msgspec

from scorehouse.build import history
from scorehouse.build.dbt_process import DbtProcess
from scorehouse.build.freshness import confirm_published
from scorehouse.build.leftovers import remove_leftovers
from scorehouse.build.own_package import own_files_hash
from scorehouse.build.request import DUCKDB, SPARK, BuildRequest, Rules
from scorehouse.errors import BuildError, InputError, PolicyError, ScorehouseError, UsageError
from scorehouse.ingest.held import Held
from scorehouse.ingest.importers.source import ReadOptions
from scorehouse.ingest.landing.report import LoadReport
from scorehouse.ingest.landing.survey import survey
from scorehouse.progress import Progress
from scorehouse.store.clock import utc_now
from scorehouse.store.connection import Connection
from scorehouse.store.home import STANDARD_INPUT, Home
from scorehouse.store.lock import exclusive
from scorehouse.store.raw import check_raw, open_raw

# With this much to land, a build is all but certain, so dbt starts on another core meanwhile.
_HEAD_START_BYTES = 1 << 20


@dataclass(frozen=True)
class Refresh:
    """A refresh that succeeded."""

    build_id: int
    was_full: bool
    landed: LoadReport
    was_built: bool = True  # False: nothing had changed, and `build_id` is the build that stands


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
        with open_raw(home, rules.settings.memory_limit) as connection:
            landed = _land(connection, home, rules, inputs, progress)
    _tell(landed, progress)
    return landed


def refresh(request: BuildRequest, inputs: Inputs, strict: bool, progress: Progress) -> Refresh:
    """Land files and the inbox, build, check and publish. On any failure the old marts stand.

    If nothing that a build depends on has changed, it builds nothing.
    """
    home = Home(Path(request.home))
    check_engine(request)
    inputs.check()
    check_raw(home)
    with exclusive(home), _recording_failure(home, request.engine):
        rules, request = Rules.read(request), _prepared(request)
        inbox_options = ReadOptions(
            date_order=inputs.options.date_order or rules.settings.date_order, policy=rules.policy
        )
        with DbtProcess(request) as dbt:
            if request.full or not home.receipt.exists():
                dbt.start()
            with open_raw(home, rules.settings.memory_limit) as connection:
                ahead, landed = survey(connection, home, inputs.paths, inbox_options), LoadReport()
                if ahead.new_bytes >= _HEAD_START_BYTES:
                    dbt.start()
                if not ahead.is_idle:
                    landed = _land(connection, home, rules, inputs, progress, inbox_options)
                _tell(landed, progress, strict)
                standing = confirm_published(connection, request)
            if standing is not None:
                return Refresh(standing, False, landed, was_built=False)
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
    home = Home(Path(request.home))
    with _recording_failure(home, request.engine), DbtProcess(_prepared(request)) as dbt:
        return dbt.build(progress.step)[0]


def _prepared(request: BuildRequest) -> BuildRequest:
    home = Home(Path(request.home))
    remove_leftovers(home)
    return msgspec.structs.replace(request, own_files=own_files_hash(home, Path(request.project)))


def _land(
    connection: Connection,
    home: Home,
    rules: Rules,
    inputs: Inputs,
    progress: Progress,
    inbox_options: ReadOptions | None = None,
) -> LoadReport:
    from scorehouse.ingest.landing.land import Landing, land  # slow to import

    date_order = inputs.options.date_order or rules.settings.date_order
    landing = Landing(
        paths=inputs.paths,
        options=replace(inputs.options, date_order=date_order),
        inbox_options=inbox_options,
        policy=rules.policy,
        splits_variants=rules.settings.split_variants,
        is_dry_run=inputs.is_dry_run,
    )
    return land(connection, home, landing, progress.step)


def _tell(landed: LoadReport, progress: Progress, strict: bool = False) -> None:
    """Report a landing, and fail if it fell short. What could be landed stays."""
    progress.landed(landed)
    if landed.refusals:
        raise InputError("\n".join(landed.refusals))
    if strict and (count := landed.records_rejected):
        raise InputError(
            f"{count:,} record{' was' if count == 1 else 's were'} rejected, so "
            "--strict published nothing; the others are landed"
        )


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
