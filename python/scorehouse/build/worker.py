"""The dbt process of a refresh. It starts up while its parent lands, then builds when told to.

It reads two lines on standard input, the request and the word to go, and writes JSON lines.
"""

from __future__ import annotations

import gc
import json
import os
import sys
import threading
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import IO, Any

import msgspec

from scorehouse.build.commission import Commission
from scorehouse.build.leftovers import LOG_BYTES
from scorehouse.build.own_package import OWN_PACKAGE, has_own_files
from scorehouse.build.parse_cache import checked_parse
from scorehouse.build.process import keep_freed_memory, skip_unused_libraries
from scorehouse.build.relations import Relation
from scorehouse.build.request import DUCKDB, SPARK, BuildRequest
from scorehouse.build.selection import CannotLeaveOutError, select
from scorehouse.errors import BuildError, ScorehouseError
from scorehouse.installation import project_directory
from scorehouse.store.home import HOME_VARIABLE, Home

# The home's models, seeds and tests. The shipped models are checked by `audit.checks` instead.
_BUILD_OWN = ("build", "--indirect-selection", "empty", "--select", f"package:{OWN_PACKAGE}")
_OBJECTS_BETWEEN_COLLECTIONS = 100_000  # dbt makes thousands for each statement


def main() -> None:
    channel = os.fdopen(os.dup(sys.stdout.fileno()), "w", buffering=1)
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # stray prints must not reach the parent
    request = msgspec.json.decode(sys.stdin.readline(), type=BuildRequest)
    may_build = threading.Event()
    threading.Thread(target=_follow_parent, args=[may_build], daemon=True).start()
    try:
        outcome = _build(request, may_build, channel)
    except ScorehouseError as error:
        outcome = {"error": str(error), "kind": type(error).__name__}
    channel.write(json.dumps(outcome) + "\n")
    os._exit(0)  # the files are closed, and tearing dbt down takes most of a second


def _follow_parent(may_build: threading.Event) -> None:
    """End with the parent, however it ends: the lock dies with it."""
    if sys.stdin.readline():
        may_build.set()
        sys.stdin.read()
    os._exit(1)


def _build(request: BuildRequest, may_build: threading.Event, channel: IO[str]) -> dict[str, Any]:
    if request.engine != SPARK:  # pyspark does use pandas
        skip_unused_libraries()
    gc.disable()  # start-up makes millions of objects, and little garbage
    from dbt.cli.main import dbtRunner

    from scorehouse.build.quiet_events import drop_debug_events

    drop_debug_events()

    def tell(step: str) -> None:
        channel.write(json.dumps({"progress": step}) + "\n")

    def tell_progress(event: Any) -> None:
        if event.info.name == "LogModelResult":
            tell(f"building: model {event.data.index} of {event.data.total}")

    os.environ["SET_BY_SCOREHOUSE_REFRESH_ENGINE_SPARK"] = "session"  # see profiles.yml
    os.environ[HOME_VARIABLE] = request.home  # see dbt_scorehouse
    has_own = has_own_files(Home(Path(request.home)), Path(request.project))
    engines = {request.engine, DUCKDB} if has_own else {request.engine}
    manifests = {engine: _parse(request, engine, has_own) for engine in engines}
    import_module("scorehouse.plugin")  # dbt would wait to import it until the landing is over
    keep_freed_memory()
    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    gc.enable()
    may_build.wait()

    def invoke(engine: str, *command: str) -> Any:
        options = ["--no-populate-cache", *["--full-refresh"] * request.full]
        runner = dbtRunner(manifests[engine], [tell_progress])
        return runner.invoke([*command, *options, *_dbt_options(request, engine)])

    def build_own() -> None:
        commission = Commission.current = Commission(request, is_own_only=True)
        result = invoke(DUCKDB, *_BUILD_OWN)
        if not result.success:
            raise commission.error or BuildError(f"the build failed: {result.exception}")

    if request.engine == SPARK:
        from scorehouse.build.spark.build import build_on_spark

        nodes = manifests.get(DUCKDB, manifests[SPARK]).flat_graph["nodes"].values()
        graph = msgspec.convert([each for each in nodes if each["relation_name"]], list[Relation])
        run = partial(invoke, SPARK, "run")
        build_id = build_on_spark(request, graph, run, build_own if has_own else None, tell)
        return {"build_id": build_id, "was_full": True}
    nodes = manifests[DUCKDB].flat_graph["nodes"]
    for selection in (select(request, nodes), None):
        command = [*_BUILD_OWN, "resource_type:model"] if has_own else ["run"]
        if selection:
            command += ["--exclude", *(".".join(nodes[each]["fqn"]) for each in selection.left_out)]
        commission = Commission.current = Commission(request, selection)
        result = invoke(DUCKDB, *command)
        if not isinstance(commission.error, CannotLeaveOutError):
            break
    if commission.build_id is None:
        raise commission.error or BuildError(f"the build failed: {result.exception}")
    return {"build_id": commission.build_id, "was_full": commission.was_full}


def _parse(request: BuildRequest, engine: str, has_own: bool) -> Any:
    from dbt.cli.main import dbtRunner

    project = Path(request.project)
    shareable = not has_own and project == project_directory()
    with checked_parse(_target_folder(request, engine), project, shareable):
        parsed = dbtRunner().invoke(["parse", *_dbt_options(request, engine)])
    if not parsed.success:
        raise BuildError(f"the dbt project cannot be parsed: {parsed.exception}")
    return parsed.result


def _target_folder(request: BuildRequest, engine: str) -> Path:
    """Each engine keeps its own parse of the project."""
    return Home(Path(request.home)).build / ("spark-target" if engine == SPARK else "target")


def _dbt_options(request: BuildRequest, engine: str) -> list[str]:
    logs = Home(Path(request.home)).build / "logs"
    return [
        *("--project-dir", request.project, "--profiles-dir", request.project),
        *("--target", engine, "--target-path", str(_target_folder(request, engine))),
        *("--log-level", "none", "--log-level-file", "info"),
        *("--log-path", str(logs), "--log-file-max-bytes", str(LOG_BYTES)),
        *("--no-write-json", "--no-send-anonymous-usage-stats"),
        *("--no-use-colors", "--no-use-colors-file"),
    ]


if __name__ == "__main__":
    main()
