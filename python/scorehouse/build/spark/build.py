"""One build on Spark: export raw, run dbt, collect the marts, and publish as DuckDB builds do."""

from __future__ import annotations

import os
import shutil
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

import duckdb
from pyspark.sql import SparkSession
from pyspark.sql.pandas.types import from_arrow_schema

from scorehouse.build import history
from scorehouse.build.relations import Relation
from scorehouse.build.request import BuildRequest, Rules
from scorehouse.build.session import BuildSession
from scorehouse.build.spark.collect import collect_models
from scorehouse.build.spark.location import RAW_FILES, SparkFolder, claim_folder, used_folders
from scorehouse.build.spark.raw_export import export_raw, raw_tables, write_parquet
from scorehouse.build.spark.runtime import brief_cause, running_spark, spark_path
from scorehouse.build.spark.udfs import register
from scorehouse.build.udfs.build import BUILD_UDFS
from scorehouse.errors import BuildError
from scorehouse.store.connection import Connection, connect, memory_limit_bytes, scalar
from scorehouse.store.home import Home

_SHOWN_FAILURES = 3
_POLICY_TABLES = """
select table_name from duckdb_tables() where database_name = 'scorehouse' and schema_name = 'policy'
"""
_LAST_PUBLISHED = "select arg_max(token, build_id) from raw.builds where status = 'success'"


def build_on_spark(
    request: BuildRequest,
    graph: list[Relation],
    run_dbt: Callable[[], Any],
    build_own: Callable[[], None] | None,
    progress: Callable[[str], None],
) -> int:
    """Build and publish, and return the build's id. The parent process holds the lock.

    A home's own models are DuckDB's SQL, so `build_own` runs them there, on the collected marts.
    """
    home = Home(Path(request.home))
    try:
        with connect() as connection, closing(BuildSession(connection, home)) as session:
            session.open()
            rules = Rules.read(request, connection)
            session.begin(request, rules, is_whole=True, is_real=True, graph=graph)
            return _SparkBuild(session, rules, progress).run(run_dbt, build_own, request.full)
    except (duckdb.Error, OSError) as error:
        raise BuildError(f"the build failed: {error}") from None


class _SparkBuild:
    def __init__(
        self, session: BuildSession, rules: Rules, progress: Callable[[str], None]
    ) -> None:
        self._session = session
        self._connection = session.connection
        self._settings = rules.settings
        self._progress = progress
        self._folder = claim_folder(self._connection, session.home, self._settings.spark_location)
        self._tables = self._folder.build(session.token)

    def run(
        self, run_dbt: Callable[[], Any], build_own: Callable[[], None] | None, exports_afresh: bool
    ) -> int:
        in_parquet = self._settings.spark_record_marts == "parquet"
        # Its files outlast one more build, for readers who still have it open.
        keep = {scalar(self._connection, _LAST_PUBLISHED)}
        try:
            self._progress("building: writing raw as Parquet")
            if exports_afresh:
                self._folder.remove_raw_files(self._folder.raw_files())
            export_raw(self._connection, self._folder)
            nodes = self._build_models(run_dbt)
            self._progress("building: collecting the marts")
            collect_models(self._connection, nodes, self._tables, in_parquet)
            if build_own:
                with self._session.lending():
                    build_own()
            if in_parquet:
                keep.add(self._session.token)
                _make_durable(self._tables)
            build_id = self._session.publish()
        except (BuildError, duckdb.Error, OSError) as error:
            self._session.abandon(history.FAILED, str(error))
            shutil.rmtree(self._tables, ignore_errors=True)
            raise
        with suppress(duckdb.Error, OSError):  # it is published; the next build prunes again
            for folder in used_folders(self._connection, self._session.home):
                folder.prune_builds(keep)
        return build_id

    def _build_models(self, run_dbt: Callable[[], Any]) -> list[Any]:
        """Return dbt's models in the order in which they were built."""
        master, scratch = self._settings.spark_master, self._session.home.build / "spark-scratch"
        raw_bytes = sum(path.stat().st_size for path in self._folder.raw_files())
        memory = memory_limit_bytes(self._connection)
        self._progress("building: starting Spark")
        with running_spark(master, self._tables, scratch, memory, raw_bytes) as spark:
            register(spark, BUILD_UDFS)
            _declare_sources(spark, self._connection, self._folder, self._tables)
            return _models_built(run_dbt())


def _models_built(outcome: Any) -> list[Any]:
    results = list(outcome.result or ())
    if not outcome.success:
        failed = [each.message for each in results if each.status == "error"]
        causes = map(brief_cause, failed[:_SHOWN_FAILURES] or [outcome.exception])
        raise BuildError("the build failed: " + "\n".join(causes))
    return [each.node for each in results if each.node.resource_type == "model"]


def _declare_sources(
    spark: SparkSession, connection: Connection, folder: SparkFolder, tables: Path
) -> None:
    def declare(name: str, query: str, files: Path) -> None:
        columns = connection.sql(query).limit(0).to_arrow_table().schema
        spark.catalog.createTable(
            name,
            spark_path(files),
            "parquet",
            from_arrow_schema(columns, prefer_timestamp_ntz=True),
            recursiveFileLookup="true",
            pathGlobFilter=RAW_FILES,
        )

    for schema in ("raw", "policy"):
        spark.sql(f"create schema {schema}")
    for table in raw_tables(connection):
        (folder.raw / table.name).mkdir(exist_ok=True)
        declare(f"raw.{table.name}", table.query, folder.raw / table.name)
    for (name,) in connection.execute(_POLICY_TABLES).fetchall():
        query, files = f"from scorehouse.policy.{name}", tables / "policy" / name
        write_parquet(connection, query, files / RAW_FILES.replace("*", name))
        declare(f"policy.{name}", query, files)


def _make_durable(tables: Path) -> None:
    """The published file will point at these, so they must reach the disk before it does."""
    for path in (*tables.rglob("*"), tables, tables.parent):
        with suppress(OSError):  # not every system can sync a folder, or another user's file
            descriptor = os.open(path, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)
