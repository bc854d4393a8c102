"""What dbt loads: it opens the warehouse, registers the UDFs, and serves the project's hooks."""

from __future__ import annotations

import json
import threading
from contextlib import ExitStack, suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import click
import duckdb
import msgspec
from dbt.adapters.duckdb.plugins import BasePlugin
from threadpoolctl import threadpool_limits

from scorehouse.build import history, relations, retry
from scorehouse.build.commission import Commission
from scorehouse.build.leftovers import remove_leftovers
from scorehouse.build.own_package import has_own_files
from scorehouse.build.request import BuildRequest, Rules
from scorehouse.build.seeds import prepare_seeds
from scorehouse.build.selection import Selection
from scorehouse.build.session import BuildSession
from scorehouse.build.udfs.build import BUILD_UDFS
from scorehouse.errors import BuildError, PolicyError, ScorehouseError
from scorehouse.store.connection import (
    OFFLINE,
    Connection,
    damage_in,
    tune_for_raw,
    tune_for_writing,
)
from scorehouse.store.home import Home
from scorehouse.store.lock import exclusive
from scorehouse.store.raw import check_raw
from scorehouse.store.udf import register
from scorehouse.terminal import printable

Reply = dict[str, Any]

_OWN_DATABASE = (
    "scorehouse builds in the warehouse that SCOREHOUSE_HOME names, so a target cannot have a "
    "`path`, `database` or `attach` of its own. Remove them, and set SCOREHOUSE_HOME to another "
    "folder to build elsewhere. Nothing was landed or published."
)


class Plugin(BasePlugin):  # type: ignore[misc,unused-ignore]
    @property
    def commission(self) -> Commission | None:
        return Commission.current

    @property
    def _is_own_only(self) -> bool:
        return self.commission is not None and self.commission.is_own_only

    @property
    def _selection(self) -> Selection | None:
        return self.commission.selection if self.commission else None

    def initialize(self, plugin_config: dict[str, Any]) -> None:
        self._opening = threading.Lock()
        self._held = ExitStack()
        self._session: BuildSession | None = None
        self._is_retry = False

    def update_connection_config(self, creds: Any, config: dict[str, Any]) -> None:
        # Before DuckDB opens the path, which could be one of the warehouse's own files.
        if creds.path != ":memory:" or creds.attach:
            raise RuntimeError(_OWN_DATABASE)
        config.update(OFFLINE)

    def configure_connection(self, conn: Connection) -> None:
        self._connection = conn.cursor()
        register(conn, BUILD_UDFS)
        # DuckDB has the cores, and BLAS threads that spin for one make a fit ten times slower.
        threadpool_limits(1, "blas")
        text = conn.sqltype("varchar")
        conn.create_function("scorehouse_step", self._step, [text, text], text, side_effects=True)

    def configure_cursor(self, cursor: Connection) -> None:
        # dbt tells the hooks only which command is being retried. Its main thread knows more.
        if command := click.get_current_context(silent=True):
            self._is_retry = command.info_name == "retry"
        with self._opening:
            if self._session is None:
                try:
                    self._open()
                except (ScorehouseError, duckdb.Error, OSError) as error:
                    self._release()
                    raise RuntimeError(self._failed(error)) from None

    def _open(self) -> None:
        home = Home.locate(self.commission.request.home if self.commission else None)
        if self.commission is None:
            check_raw(home)
            self._held.enter_context(exclusive(home))
            remove_leftovers(home)
        session = BuildSession(self._connection, home)
        self._held.callback(session.close)
        session.open(is_lent=self._is_own_only)
        self._session = session

    def _step(self, name: str, request: str) -> str:
        """Serve one call of the `call_plugin` macro. An error is a reply, not a traceback."""
        steps = {
            "begin": self._begin,
            "plan": self._plan,
            "finish": self._finish,
            "leave": self._leave,
        }
        try:
            return json.dumps(steps[name](json.loads(request)))
        except (ScorehouseError, duckdb.Error, OSError) as error:
            return json.dumps({"error": self._failed(error)})

    def _failed(self, error: Exception) -> str:
        error = damage_in(self._connection, str(error)) or error
        if self.commission and self.commission.error is None:
            ours = error if isinstance(error, ScorehouseError) else BuildError(str(error))
            self.commission.error = ours
        return printable(str(error), keep_lines=True)

    @property
    def _open_session(self) -> BuildSession:
        if self._session is None:
            raise BuildError("the warehouse is not open")
        return self._session

    def _begin(self, given: dict[str, Any]) -> Reply:
        session = self._open_session
        graph = msgspec.convert(given["relations"], list[relations.Relation])
        if self.commission and self.commission.is_own_only:
            limit = Rules.read(self.commission.request).settings.memory_limit
            tune_for_writing(session.connection, session.home.scratch, limit)
            messages = []
        else:
            messages = self._begin_build(given, graph)
        seeds = prepare_seeds(session.connection, graph, given["selected"])
        return {"messages": messages, "dropped": session.cleared + seeds}

    def _begin_build(self, given: dict[str, Any], graph: list[relations.Relation]) -> list[str]:
        session, messages = self._open_session, []
        if self.commission:
            request = self.commission.request
        else:
            project = Path(given["project"] or ".").resolve()
            request = BuildRequest(
                home=str(session.home.root),
                project=str(project),
                # `dbt run` leaves out their tests, so a refresh must still build them.
                own_files=None if has_own_files(session.home, project) else "",
                settings=given["vars"],
                full=given["full"],
            )
        try:
            rules = Rules.read(request, session.connection)
        except PolicyError as error:
            history.record_refusal(session.connection, request.engine, str(error))
            raise
        if self.commission is None:
            messages = _land_inbox(session, rules)
        self._is_real = not given["is_sampled"]
        self._is_whole = given["is_whole"] and not self._is_retry
        self._attempt = retry.Attempt.start(session.connection, rules, Path(request.project))
        self._obstacle = self._resume() if self._is_retry else None
        rules = replace(rules, as_of=self._attempt.as_of)
        was_full = session.begin(
            request,
            rules,
            self._is_whole,
            self._is_real,
            self._attempt.token,
            graph,
            self._selection,
        )
        self._attempt.token = session.token
        if self.commission:
            self.commission.was_full = was_full
        return messages

    def _resume(self) -> str | None:
        """Take up the failed build where it stopped, or say why that cannot be done."""
        failed = retry.read_note(self._open_session.connection)
        if failed is None:
            return "the last build was not a failed run of every model"
        obstacle = failed.obstacle(self._attempt)
        if obstacle is None:
            self._attempt = failed
        return obstacle

    def _plan(self, given: dict[str, Any]) -> Reply:
        return asdict(self._open_session.step(given["redo"], given["kind"]))

    def _finish(self, given: dict[str, Any]) -> Reply:
        session = self._open_session
        try:
            if self._is_own_only:
                if given["failures"]:
                    self._failed(_build_failure(given))
                return {}
            if not session.has_begun:
                return _unpublished("the build could not begin")
            nodes = msgspec.convert(given["nodes"], dict[str, retry.Node])
            left_out = self._selection.left_out if self._selection else ()
            self._attempt.record(nodes, dict.fromkeys(left_out, "success") | given["statuses"])
            if given["failures"]:
                damage = damage_in(self._connection, "\n".join(given["failures"]))
                error = damage or _build_failure(given)
                self._failed(error)
                session.abandon(history.FAILED, str(error))
                if self._is_real and (self._is_whole or self._attempt.covers(nodes)):
                    with suppress(duckdb.Error):  # without it, a retry publishes nothing
                        retry.leave_note(session.connection, self._attempt)
                return _unpublished(str(damage or "the build failed"))
            shortfall = self._attempt.shortfall(nodes) if self._is_real else "its rows are a sample"
            if shortfall:
                session.abandon(history.PARTIAL)
                reason = self._obstacle or shortfall
                return _unpublished(f"{reason}; a plain `dbt run` builds and publishes everything")
            build_id = session.publish()
            if self.commission:
                self.commission.build_id = build_id
            place = session.home.published
            return {"messages": [f"scorehouse: published build {build_id} to {place}"]}
        finally:
            self._release()

    def _leave(self, given: dict[str, Any]) -> Reply:
        """End a command that builds nothing, such as `dbt test`."""
        messages = [
            f"scorehouse: {path} was damaged, and is now empty; `dbt run` builds it again"
            for path in (self._session.discarded if self._session else ())
        ]
        if damage := damage_in(self._connection, "\n".join(given["failures"])):
            messages.append(f"scorehouse: {damage}")
        elif self._session and given["relations"]:
            graph = msgspec.convert(given["relations"], list[relations.Relation])
            relations.enlist(self._session.connection, graph)
        self._release()
        return {"messages": messages}

    def _release(self) -> None:
        """Close the files and drop the lock now: dbt keeps its connection after it returns."""
        self._session = None
        self._held.close()


def _build_failure(given: dict[str, Any]) -> BuildError:
    return BuildError("the build failed: " + "\n".join(given["failures"]))


def _unpublished(reason: str) -> Reply:
    return {
        "messages": [f"scorehouse: nothing was published, as {reason}. The last good marts stand."]
    }


def _land_inbox(session: BuildSession, rules: Rules) -> list[str]:
    from scorehouse.ingest.importers.source import ReadOptions
    from scorehouse.ingest.landing.land import Landing, land

    tune_for_raw(session.connection, session.home.scratch, rules.settings.memory_limit)
    landing = Landing(
        inbox_options=ReadOptions(date_order=rules.settings.date_order),
        policy=rules.policy,
        splits_variants=rules.settings.split_variants,
    )
    report = land(session.connection, session.home, landing)
    return [f"scorehouse: {printable(line)}" for line in report.describe()]
