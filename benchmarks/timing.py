"""Times a command, and watches the memory of all its processes together."""

from __future__ import annotations

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from statistics import median
from threading import Event

import psutil

_SECONDS_BETWEEN_SAMPLES = 0.1


@dataclass(frozen=True)
class Timing:
    seconds: float
    peak_gib: float
    output: str


def timed_python(*arguments: object) -> Timing:
    """Run Python with these arguments, in a process of its own."""
    has_ended = Event()
    with (
        tempfile.TemporaryFile("w+") as output,
        tempfile.TemporaryFile("w+") as errors,
        ThreadPoolExecutor(1) as watcher,
    ):
        started = time.perf_counter()
        process = subprocess.Popen(
            [sys.executable, *map(str, arguments)], stdout=output, stderr=errors
        )
        peak = watcher.submit(_peak_bytes, psutil.Process(process.pid), has_ended)
        try:
            status = process.wait()
        finally:
            has_ended.set()
        seconds = time.perf_counter() - started
        output.seek(0)
        errors.seek(0)
        if status:
            raise SystemExit(f"{arguments} failed:\n{errors.read()}")
        return Timing(seconds, peak.result() / 2**30, output.read())


def _peak_bytes(process: psutil.Process, has_ended: Event) -> int:
    peak = 0
    while not has_ended.wait(_SECONDS_BETWEEN_SAMPLES):
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
    return peak


def medians(runs: int, *steps: Callable[[], Timing]) -> list[Timing]:
    """Take the steps in turn, `runs` times over, so that a slow spell falls on them all alike."""
    rounds = [[step() for step in steps] for _ in range(runs)]
    return [
        Timing(
            median(timing.seconds for timing in timings),
            median(timing.peak_gib for timing in timings),
            timings[-1].output,
        )
        for timings in zip(*rounds, strict=True)
    ]
