"""Shows the progress of long work on standard error."""

from __future__ import annotations

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from scorehouse.cli.output import tell
from scorehouse.ingest.landing.report import LoadReport
from scorehouse.progress import Progress
from scorehouse.terminal import printable

_SECONDS_BETWEEN_LOG_LINES = 10


class ShownProgress(Progress):
    """A spinner on a terminal; in a log, a line now and then."""

    def __init__(self) -> None:
        self._spinner = None
        if sys.stderr.isatty():
            from rich.console import Console  # slow to import, and a log has no use for it

            self._spinner = Console(stderr=True).status("")
        self._last_line_at = time.monotonic()
        self._last_stage = ""
        self.report = LoadReport()  # what has landed, for a command whose build then fails

    def step(self, description: str) -> None:
        stage = description.partition(":")[0]
        if self._spinner:
            self._spinner.update(description)
            self._spinner.start()
        elif (
            stage != self._last_stage
            or time.monotonic() - self._last_line_at > _SECONDS_BETWEEN_LOG_LINES
        ):
            tell(description)
            self._last_line_at, self._last_stage = time.monotonic(), stage

    def landed(self, report: LoadReport) -> None:
        self.pause()
        self.report = report
        for line in report.describe():
            tell(printable(line))

    def pause(self) -> None:
        if self._spinner:
            self._spinner.stop()


@contextmanager
def shown_progress() -> Iterator[ShownProgress]:
    progress = ShownProgress()
    try:
        yield progress
    finally:
        progress.pause()
