"""Where the files of one warehouse are."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path

HOME_VARIABLE = "SCOREHOUSE_HOME"
STANDARD_INPUT = "-"  # its name as a path, and as a source file
HELD_ROWS = "rows:"  # starts the source name of dicts or a frame, before a hash of them


@dataclass(frozen=True)
class Home:
    """The folder of one warehouse."""

    root: Path

    @classmethod
    def locate(cls, given: str | os.PathLike[str] | None, default: str = "warehouse") -> Home:
        """Return the home that was given, else the one in the environment, else the default."""
        return cls(Path(given or os.environ.get(HOME_VARIABLE) or default).expanduser().resolve())

    @property
    def raw(self) -> Path:
        """What each file said, and the history of builds. The only file that needs a backup."""
        return self.root / "raw.duckdb"

    @property
    def published(self) -> Path:
        return self.root / "scorehouse.duckdb"

    @property
    def build(self) -> Path:
        """Everything that dbt makes. Deleting it costs one full build."""
        return self.root / "build"

    @property
    def receipt(self) -> Path:
        return self.build / "receipt.json"

    @property
    def scratch(self) -> Path:
        """Where work spills that does not fit in memory."""
        return self.build / "scratch"

    @property
    def inbox(self) -> Path:
        return self.root / "inbox"

    @property
    def policy(self) -> Path:
        return self.root / "policy"

    @property
    def settings(self) -> Path:
        return self.root / "scorehouse.toml"

    @property
    def report(self) -> Path:
        """Where the demo writes its report."""
        return self.root / "report.html"

    @property
    def lock(self) -> Path:
        return self.root / "refresh.lock"

    def file_key(self, name: str) -> str:
        """Return what a resolved path is known by. Inside the home, that survives a move."""
        for folder, place in ((self.inbox.resolve(), "./inbox/"), (self.root, "./")):
            if name.startswith(prefix := stored_name(folder) + os.sep):
                return place + Path(name.removeprefix(prefix)).as_posix()
        return name


def stored_name(path: Path) -> str:
    """Return a path as text that can be stored, whatever bytes its name holds."""
    return str(path).encode(errors="backslashreplace").decode()
