"""Times a command, and watches the memory of all its processes together."""

from __future__ import annotations

import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass

import psutil

_SECONDS_BETWEEN_SAMPLES = 0.1


@dataclass(frozen=True)
class Timing:
    seconds: float
    peak_gib: float
    output: str


def timed_python(*arguments: object) -> Timing:
    """Run Python with these arguments, in a process of its own."""
    peak = 0
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        started = time.perf_counter()
        process = psutil.Popen([sys.executable, *map(str, arguments)], stdout=output, stderr=errors)
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            with suppress(psutil.TimeoutExpired):
                process.wait(_SECONDS_BETWEEN_SAMPLES)
        seconds = time.perf_counter() - started
        output.seek(0)
        errors.seek(0)
        if process.wait():
            raise SystemExit(f"{arguments} failed:\n{errors.read()}")
        return Timing(seconds, peak / 2**30, output.read())


def quickest_python(*arguments: object, tries: int = 15) -> float:
    """Return the best time of a command that is too brief to time once."""
    times = []
    for _ in range(tries):
        started = time.perf_counter()
        subprocess.run([sys.executable, *map(str, arguments)], check=True, capture_output=True)
        times.append(time.perf_counter() - started)
    return min(times)
