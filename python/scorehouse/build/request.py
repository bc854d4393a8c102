"""Everything that one build is asked to do, and the rules that follow from it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

import msgspec

from scorehouse.installation import project_directory
from scorehouse.policy import Policy, load_policy
from scorehouse.policy.model import fingerprint
from scorehouse.policy.settings import Settings, load_settings
from scorehouse.store.clock import utc_now
from scorehouse.store.connection import Connection, scalar
from scorehouse.store.home import Home

DUCKDB, SPARK = "duckdb", "spark"
# Settings that say when, where or how to work, or what to show, and so change no score.
OPERATIONAL_PREFIXES = ("as_of", "memory_limit", "date_order", "spark_", "publish_text")


class BuildRequest(msgspec.Struct, kw_only=True):
    """It travels to the dbt process as JSON."""

    home: str
    project: str = msgspec.field(default_factory=lambda: str(project_directory()))
    settings: dict[str, str | None] = {}
    policy_folders: list[str] = []  # applied after the home's own
    full: bool = False
    engine: str = DUCKDB
    # A hash of the home's own models, from before dbt read them. With None, they must run again.
    own_files: str | None = None

    @classmethod
    def of(
        cls, home: Home, settings: Mapping[str, object] | None = None, **more: Any
    ) -> BuildRequest:
        given = {k: None if v is None else str(v) for k, v in (settings or {}).items()}
        return cls(home=str(home.root), settings=given, **more)


@dataclass(frozen=True)
class Rules:
    """The policy and settings of one build, read once, with `as_of` frozen."""

    policy: Policy
    settings: Settings
    as_of: datetime

    @classmethod
    def read(cls, request: BuildRequest, raw: Connection | None = None) -> Rules:
        """A build gives its connection to the raw file, which may hold a default of its own."""
        home, project = Home(Path(request.home)), Path(request.project)
        withholds_text = raw is not None and scalar(raw, "select withholds_text from raw.meta")
        own = {"publish_text": False} if withholds_text else {}
        settings = load_settings(request.settings, home.settings, project=project, own_defaults=own)
        folders = [home.policy, *map(Path, request.policy_folders)]
        return cls(load_policy(folders, project=project), settings, settings.as_of or utc_now())

    @property
    def window_starts(self) -> dict[str, datetime]:
        longest = self.as_of - datetime.min
        return {
            name: self.as_of - min(timedelta(days) - timedelta.resolution, longest)
            if days
            else datetime.min
            for name, days in self.policy.time_windows.items()
        }

    @property
    def policy_hash(self) -> str:
        """Changes when, and only when, the same records could score differently."""
        scoring: dict[str, Any] = {
            name: value
            for name, value in self.settings.as_json().items()
            if not name.startswith(OPERATIONAL_PREFIXES)
        }
        return fingerprint([self.policy.as_json(), scoring])

    @property
    def tables_hash(self) -> str:
        """Changes when the same records could give other tables."""
        return f"{self.policy_hash} {self.settings.publish_text} "
