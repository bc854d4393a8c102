"""Seeded, simulated telemetry in the native format, with the truth behind it known."""

from scorehouse.simulation.demo import (
    DEMO_BASELINE_RUN,
    DEMO_EVALUATION_ID,
    DEMO_EVENT_ID,
    DEMO_REGRESSED_RUN,
    DEMO_STORY_METRIC,
    demo_records,
    story_records,
)
from scorehouse.simulation.output import simulated_records, write_records, write_simulation
from scorehouse.simulation.scenario import Scenario

__all__ = [
    "DEMO_BASELINE_RUN",
    "DEMO_EVALUATION_ID",
    "DEMO_EVENT_ID",
    "DEMO_REGRESSED_RUN",
    "DEMO_STORY_METRIC",
    "Scenario",
    "demo_records",
    "simulated_records",
    "story_records",
    "write_records",
    "write_simulation",
]
