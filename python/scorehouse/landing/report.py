"""What a load did, for the caller to show."""

from __future__ import annotations

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Load:
    """One row of `audit.loads`. A repaired record is also an accepted one."""

    load_id: int
    source_file: str
    format: str
    records_read: int
    records_accepted: int
    records_skipped: int
    records_rejected: int
    records_repaired: int


@dataclass
class LoadReport:
    loads: list[Load] = field(default_factory=list)
    ignored: list[tuple[str, str]] = field(default_factory=list)  # each file, and why
    remarks: list[tuple[str, str]] = field(default_factory=list)  # each file, and what of it
    refusals: list[str] = field(default_factory=list)  # named files that cannot be read at all
    first_rejections: list[tuple[str, int, str]] = field(default_factory=list)  # file, line, why
    # Pairs of names that look like one model: the rarer spelling, then the commoner.
    suggested_aliases: list[tuple[str, str]] = field(default_factory=list)

    @property
    def records_rejected(self) -> int:
        return sum(load.records_rejected for load in self.loads)
