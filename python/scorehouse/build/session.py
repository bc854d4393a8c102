"""The steps of one build, around dbt's models. The commands and bare dbt both take them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import duckdb

from scorehouse.build import changes, history, relations, retry
from scorehouse.build.freshness import inputs_hash
from scorehouse.build.leftovers import remove_spark_files
from scorehouse.build.plan import Plan, Step
from scorehouse.build.policy_tables import write_policy_tables
from scorehouse.build.publishing import copy_to_disk, copy_while_checking
from scorehouse.build.relations import Name, Relation
from scorehouse.build.request import DUCKDB, BuildRequest, Rules
from scorehouse.build.selection import CannotLeaveOutError, Selection
from scorehouse.build.variants import renames_a_system, variant_names
from scorehouse.errors import BuildError
from scorehouse.store.compaction import SMALL_BLOCKS, is_wasteful, rewrite
from scorehouse.store.connection import (
    Connection,
    attach,
    may_use,
    remove_database,
    replace_durably,
    transaction,
    tune_for_writing,
)
from scorehouse.store.damage import bad_blocks
from scorehouse.store.home import Home
from scorehouse.store.raw import attach_raw
from scorehouse.store.receipt import Receipt, write_receipt

# The disposable databases, by the name that models know them by.
_SCHEMAS = {
    "scorehouse": ("marts", "audit", "intermediate", "policy", "state"),
    "work": ("staging",),
}

# Trying these compressions on every column saves next to nothing.
_TUNING_FOR_MODELS = """
set global disabled_compression_methods = 'zstd,rle,alprd';
set global max_vacuum_tasks = 0;
set global checkpoint_threshold = '256MB';
"""
_USUAL_TUNING = """
reset global disabled_compression_methods;
reset global max_vacuum_tasks;
reset global checkpoint_threshold;
"""


@dataclass(frozen=True)
class _Running:
    build_id: int
    token: str
    engine: str
    recipe: str
    digests: dict[str, str]
    inputs: str
    graph: Sequence[Relation]
    plan: Plan
    must_rewrite: bool


class BuildSession:
    """A warehouse's files, attached to one DuckDB instance. The caller holds the lock."""

    def __init__(self, connection: Connection, home: Home) -> None:
        self.connection = connection
        self.home = home
        self.discarded: list[Path] = []  # the damaged files that `open` replaced by empty ones
        self.cleared: list[Name] = []  # what `begin` dropped, to make room for a full build
        self._running: _Running | None = None

    def open(self, is_lent: bool = False) -> None:
        """Attach the files. They may be lent by a session whose build is still running."""
        tune_for_writing(self.connection, self.home.scratch, None)
        attach_raw(self.connection, self.home)
        if not is_lent:
            history.close_abandoned(self.connection, self.home)
        for name in _SCHEMAS:
            suspects = bad_blocks(self._path(name))
            try:
                self._attach(name)
                if may_use(self.connection, name, suspects):
                    # It reads every block in use, so it fails or leaves a sound file.
                    rewrite(self.connection, name, self._path(name))
            except duckdb.Error:  # damaged, and disposable
                self._attach_empty(name)
                self.discarded.append(self._path(name))

    def close(self) -> None:
        for name in _SCHEMAS if self.has_begun else ():  # an unpublished build wastes space too
            self._compact(name)
        with suppress(duckdb.Error):
            self.connection.execute(_USUAL_TUNING)
        self._detach()

    @contextmanager
    def lending(self) -> Iterator[None]:
        """Let another DuckDB instance have the files, in the middle of a build."""
        self._detach()
        try:
            yield
        finally:
            self.open(is_lent=True)

    def _detach(self) -> None:
        for name in (*_SCHEMAS, "raw"):
            with suppress(duckdb.Error):
                self.connection.execute(f"detach database if exists {name}")

    def begin(
        self,
        request: BuildRequest,
        rules: Rules,
        is_whole: bool,
        is_real: bool,
        resumes: str = "",
        graph: Sequence[Relation] = (),
        selection: Selection | None = None,
    ) -> bool:
        """Record the build, compile its policy and plan it. Return whether it is a full one.

        A build of only some models (not `is_whole`) needs the others' tables left in place.
        One of made-up or sampled rows (not `is_real`) must be no one's baseline.
        `resumes` is the token of a failed build to continue.
        """
        connection = self.connection
        tune_for_writing(connection, self.home.scratch, rules.settings.memory_limit)
        recipe = changes.recipe_of(rules, Path(request.project))
        variants = variant_names(connection, rules)
        digests = changes.record_digests(connection, rules)
        inputs = inputs_hash(connection, request, rules, recipe, digests)
        baseline, on_duckdb = None, request.engine == DUCKDB
        if (
            on_duckdb
            and is_real
            and not request.full
            and not renames_a_system(connection, variants)
        ):
            with suppress(duckdb.Error):
                baseline = changes.usable_baseline(connection, recipe)
        if selection:
            self._confirm(selection, changes.changed_kinds(baseline, digests), graph)
        retry.remove_note(connection)
        build_id, token = (
            history.reopen_build(connection, resumes)
            if resumes
            else history.open_build(connection, request.engine, rules)
        )
        if not on_duckdb:
            recipe = token  # no later build's recipe equals it, so this is no one's baseline
        relations.enlist(connection, graph)
        if baseline is None and is_whole:
            # These replace themselves, or keep their rows, as dbt sees fit.
            spared = [each.name for each in graph if each.is_own or (each.keeps_rows and on_duckdb)]
            self.cleared = relations.clear(connection, spared, with_unlisted=request.full)
        changes.note_changes(connection, baseline)
        with transaction(connection):
            write_policy_tables(connection, rules, build_id, variants)
        plan = Plan(connection, is_full=baseline is None)
        connection.execute(_TUNING_FOR_MODELS)
        # The file's free blocks may hold the text of an earlier build.
        must_rewrite = baseline is None and not rules.settings.publish_text
        self._running = _Running(
            build_id, token, request.engine, recipe, digests, inputs, graph, plan, must_rewrite
        )
        return baseline is None

    def _confirm(
        self, selection: Selection, changed: set[str] | None, graph: Sequence[Relation]
    ) -> None:
        left_out = {each.name for each in graph if each.unique_id in selection.left_out}
        is_missing = left_out - relations.existing(self.connection).keys()
        if changed is None or is_missing or not changed.issubset(selection.changed_kinds):
            raise CannotLeaveOutError("the tables are not those of the published build")

    @property
    def has_begun(self) -> bool:
        return self._running is not None

    @property
    def token(self) -> str:
        return self._build.token

    def step(self, redo: str, kind: str) -> Step:
        return self._build.plan.step(redo, kind)

    def abandon(self, status: str, error: str | None = None) -> None:
        """Leave the published marts as they are, and record why."""
        with suppress(duckdb.Error):  # on a full disk, the next build records it
            history.close_build(self.connection, self._build.build_id, status, error)

    def publish(self) -> int:
        """Check the build, and put a copy of it in place. Return its id."""
        build, connection = self._build, self.connection
        copy = self.home.build / "publishing.duckdb"
        try:
            self._check()
            relations.drop_departed(connection, build.graph)
            # Whether these are there or not, the scores need not be worked out again.
            optional = {
                ".".join(each.name[1:]) for each in build.graph if each.is_own or each.is_seed
            }
            changes.mark_built(connection, build.token, build.recipe, build.digests, optional)
            history.keep_leaderboards(connection, build.build_id)
            receipt = Receipt(build.build_id, build.token, build.inputs, self._copy_out(copy))
            replace_durably(copy, self.home.published)
        except (duckdb.Error, OSError, BuildError) as error:
            copy.unlink(missing_ok=True)
            self.abandon(history.FAILED, str(error))
            raise BuildError(f"the build was not published: {error}") from None
        with suppress(duckdb.Error, OSError):  # it is published; the next build can record that
            history.close_build(connection, build.build_id, history.SUCCESS)
            write_receipt(self.home, receipt)
        if build.engine == DUCKDB:
            remove_spark_files(self.home)
        return build.build_id

    def _copy_out(self, copy: Path) -> str:
        """Detach the build file and copy it. Return the copy's hash."""
        path, close = self._path("scorehouse"), "checkpoint scorehouse; detach scorehouse"
        if self._build.must_rewrite:
            rewrite(self.connection, "scorehouse", path)
        self.connection.execute(close)
        digest, wastes_space = copy_while_checking(path, copy)
        if not wastes_space:
            return digest
        copy.unlink()  # to leave room
        self._attach("scorehouse")
        self._compact("scorehouse")
        self.connection.execute(close)
        return copy_to_disk(path, copy)

    def _compact(self, name: str) -> None:
        with suppress(duckdb.Error, OSError):  # a file that is too large still serves
            self.connection.execute(f"checkpoint {name}")
            if is_wasteful(self.connection, name):
                rewrite(self.connection, name, self._path(name))

    def _check(self) -> None:
        failed = self.connection.execute(
            "select format('{} (expected {}, found {})', check_name, expected, found) "
            "from scorehouse.audit.checks where not has_passed"
        ).fetchall()
        if failed:
            # The tables cannot be trusted, so the next build starts afresh.
            self.connection.execute("drop table scorehouse.state.baseline")
            raise BuildError("a check failed: " + "; ".join(text for (text,) in failed))

    @property
    def _build(self) -> _Running:
        if self._running is None:
            raise BuildError("models are built by `dbt run`, `dbt build` or `scorehouse refresh`")
        return self._running

    def _path(self, name: str) -> Path:
        return self.home.build / f"{name}-build.duckdb"

    def _attach(self, name: str) -> None:
        path = self._path(name)
        attach(self.connection, path, name, options="" if path.exists() else SMALL_BLOCKS)
        for schema in _SCHEMAS[name]:
            self.connection.execute(f"create schema if not exists {name}.{schema}")

    def _attach_empty(self, name: str) -> None:
        with suppress(duckdb.Error):
            self.connection.execute(f"detach database if exists {name}")
        remove_database(self._path(name))
        self._attach(name)
