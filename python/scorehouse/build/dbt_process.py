"""Runs dbt in a process of its own: it can start up during landing, and leaves nothing open."""

from __future__ import annotations

import json
import os
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from types import TracebackType

import msgspec

from scorehouse import errors
from scorehouse.build.request import BuildRequest
from scorehouse.store.home import Home

_SHOWN_ERROR_BYTES = 1500


class DbtProcess:
    def __init__(self, request: BuildRequest) -> None:
        self._request = request
        self._log = Home(Path(request.home)).build / "worker.log"
        self._process: subprocess.Popen[bytes] | None = None

    def start(self) -> subprocess.Popen[bytes]:
        if self._process:
            return self._process
        # Variables meant for a user's own dbt projects must not steer this one.
        environment = {k: v for k, v in os.environ.items() if not k.startswith("DBT_")}
        try:
            with self._log.open("wb") as log:
                self._process = subprocess.Popen(
                    [sys.executable, "-P", "-m", "scorehouse.build.worker"],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=log,
                    env=environment,
                )
        except OSError as error:
            raise errors.BuildError(f"could not start dbt: {error}") from None
        _send(self._process, msgspec.json.encode(self._request))
        return self._process

    def __enter__(self) -> DbtProcess:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: object, trace: TracebackType | None
    ) -> None:
        if self._process:
            self._process.kill()
            with suppress(OSError):
                self._process.communicate()

    def build(self, progress: Callable[[str], None]) -> tuple[int, bool]:
        """Build and publish. Return the build's id, and whether it was a full one."""
        progress("building: starting dbt")
        process = self.start()
        _send(process, b"go")
        for line in process.stdout or ():
            message = json.loads(line)
            if "progress" in message:
                progress(message["progress"])
            elif "error" in message:
                raise getattr(errors, message["kind"])(message["error"])
            else:
                return message["build_id"], message["was_full"]
        last_words = self._log.read_bytes()[-_SHOWN_ERROR_BYTES:].decode(errors="replace")
        status = process.wait()
        raise errors.BuildError(f"dbt ended early, with status {status}. {last_words}".strip())


def _send(process: subprocess.Popen[bytes], line: bytes) -> None:
    with suppress(BrokenPipeError):  # `build` reports a process that has died
        if process.stdin:
            process.stdin.write(line + b"\n")
            process.stdin.flush()
