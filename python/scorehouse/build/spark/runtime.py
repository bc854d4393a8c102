"""Starts and stops the Spark driver of one build, inside the worker process."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import chdir, contextmanager, suppress
from pathlib import Path

from py4j.protocol import Py4JError
from pyspark import SparkConf, SparkContext
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession

from scorehouse.errors import BuildError

_LOOPBACK = "127.0.0.1"
_LEAST_DRIVER_MIB = 1024
_EXIT_PATIENCE_SECONDS = 30
_SHOWN_ERROR_LENGTH = 600
# The JVM runs in the scratch folder, and so leaves nothing in the user's or in /tmp.
_JVM_OPTIONS = "-XX:-UsePerfData -Djava.io.tmpdir=."
# Under this much Parquet (some thousands of councils), compiling a query costs more than it saves.
_SMALL_BYTES = 2**20
# With only its quick compiler, the JVM would keep 48 MB for code, and die when that ran out.
_JVM_OPTIONS_FOR_SMALL_DATA = (
    " -XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m -XX:+UseSerialGC"
)

# The numbers depend on these, so no configuration file overrides them.
_REQUIRED = {
    "spark.sql.catalogImplementation": "in-memory",
    "spark.sql.session.timeZone": "UTC",
    "spark.sql.timestampType": "TIMESTAMP_NTZ",
    "spark.sql.parquet.inferTimestampNTZ.enabled": "true",
    "spark.sql.parquet.datetimeRebaseModeInRead": "CORRECTED",
    "spark.sql.parquet.datetimeRebaseModeInWrite": "CORRECTED",
    "spark.sql.files.ignoreCorruptFiles": "false",
    "spark.sql.files.ignoreMissingFiles": "false",
}
_DEFAULTS = {
    "spark.app.name": "scorehouse",
    "spark.ui.enabled": "false",
    # A row of the rating UDFs is a list of many games, and one of the safety gate a whole text.
    "spark.sql.execution.arrow.maxRecordsPerBatch": "2048",
}
_FOR_SMALL_DATA = {
    "spark.sql.shuffle.partitions": "1",
    "spark.sql.adaptive.enabled": "false",
    "spark.sql.codegen.wholeStage": "false",
    "spark.sql.codegen.factoryMode": "NO_CODEGEN",
}


@contextmanager
def running_spark(
    master: str, tables: Path, scratch: Path, memory_bytes: int, raw_bytes: int
) -> Iterator[SparkSession]:
    """Yield a session that keeps its tables in `tables`.

    The JVM ends when its standard input closes, so it cannot outlive this process.
    """
    is_small = raw_bytes < _SMALL_BYTES
    shutil.rmtree(scratch, ignore_errors=True)
    scratch.mkdir(parents=True, exist_ok=True)
    _prepare_environment(master, scratch, memory_bytes, is_small)
    try:
        with chdir(scratch):
            SparkContext._ensure_initialized(conf=SparkConf(loadDefaults=False).setMaster(master))
        spark = SparkSession.builder.config(conf=_conf(master, tables, is_small)).getOrCreate()
        try:
            yield spark
        finally:
            with suppress(Exception):  # the JVM may have died, which the build reports
                spark.stop()
    except (PySparkException, Py4JError, ConnectionError) as error:
        raise BuildError(
            f"Spark failed on {master}: {brief_cause(error)} (its log is build/worker.log)"
        ) from None
    finally:
        _end_jvm()
        shutil.rmtree(scratch, ignore_errors=True)


def brief_cause(error: object) -> str:
    """Return an error on one line, without stack frames. One from Java needs the JVM to be read."""
    lines = (line.strip() for line in str(error).splitlines())
    text = " ".join(line for line in lines if line and not line.startswith(("at ", "... ")))
    return text[:_SHOWN_ERROR_LENGTH]


def _prepare_environment(master: str, scratch: Path, memory_bytes: int, is_small: bool) -> None:
    environment = os.environ
    environment.setdefault("PYSPARK_PYTHON", sys.executable)
    memory = max(_LEAST_DRIVER_MIB, memory_bytes // 2**20)
    environment.setdefault("SPARK_DRIVER_MEMORY", f"{memory}m")
    for name in ("SPARK_CONF_DIR", "SPARK_HOME", "JAVA_HOME", "HADOOP_CONF_DIR", "YARN_CONF_DIR"):
        if environment.get(name):  # the JVM starts in another folder
            environment[name] = str(Path(environment[name]).absolute())
    options = _JVM_OPTIONS + (_JVM_OPTIONS_FOR_SMALL_DATA if is_small else "")
    for name in ("SPARK_LAUNCHER_OPTS", "SPARK_SUBMIT_OPTS"):
        environment[name] = f"{options} {environment.get(name, '')}"
    if _is_local(master):
        environment.update(SPARK_LOCAL_IP=_LOOPBACK, SPARK_LOCAL_HOSTNAME=_LOOPBACK)
    tempfile.tempdir = str(scratch)


def _conf(master: str, tables: Path, is_small: bool) -> SparkConf:
    conf = SparkConf()  # it holds what spark-defaults.conf says
    defaults = dict(_DEFAULTS)
    if _is_local(master):
        defaults["spark.sql.shuffle.partitions"] = str(4 * (os.cpu_count() or 1))
        defaults["spark.executor.extraJavaOptions"] = _JVM_OPTIONS
    for name, value in (defaults | (_FOR_SMALL_DATA if is_small else {})).items():
        conf.setIfMissing(name, value)
    conf.setAll(list(_REQUIRED.items()))
    conf.set("spark.ui.showConsoleProgress", "false")  # pyspark turns it on; it would fill the log
    return conf.setMaster(master).set("spark.sql.warehouse.dir", spark_path(tables))


def spark_path(path: Path) -> str:
    """Name the scheme, or a cluster's default file system would be searched."""
    return f"file:{path.as_posix()}"


def _is_local(master: str) -> bool:
    return master.startswith("local")


def _end_jvm() -> None:
    jvm: subprocess.Popen[bytes] | None = getattr(SparkContext._gateway, "proc", None)
    if jvm is not None:
        try:
            jvm.communicate(timeout=_EXIT_PATIENCE_SECONDS)
        except subprocess.TimeoutExpired:
            jvm.kill()
