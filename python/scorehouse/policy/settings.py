"""Settings: from `--set` or dbt's `--vars`, then the environment, then `scorehouse.toml`."""

from __future__ import annotations

import difflib
import os
import re
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from datetime import datetime
from decimal import Decimal
from pathlib import Path
from typing import Any

from scorehouse.errors import PolicyError
from scorehouse.installation import project_directory
from scorehouse.policy.files import read_rows
from scorehouse.records.times import parse_time
from scorehouse.records.values import TOP_SCORE, rounded, to_boolean, to_decimal

ENVIRONMENT = {
    "safety_gate": "LLM_COUNCIL_SAFETY_GATE",
    "safety_score_cap": "LLM_COUNCIL_SAFETY_SCORE_CAP",
}


@dataclass(frozen=True)
class Settings:
    """The settings in force. Numeric defaults come from `seeds/setting_defaults.csv`."""

    safety_score_cap: Decimal
    latency_budget_ms: Decimal
    hybrid_alpha: Decimal
    as_of: datetime | None = None  # UTC with no zone attached; None is the start of the build
    exclude_self_votes: bool = True
    self_vote_slots: str = "keep"
    ranking_source: str = "derived"
    safety_gate: bool = False
    memory_limit: str | None = None  # None is half the machine's memory
    date_order: str | None = None
    spark_master: str = "local[*]"
    spark_location: str | None = None  # None is under the home's build folder
    spark_record_marts: str = "duckdb"
    split_variants: bool = True
    publish_text: bool = True

    def as_json(self) -> dict[str, str | bool | None]:
        """Return the settings as JSON values that `load_settings` reads back."""
        return {
            name: value if value is None or isinstance(value, bool) else str(value)
            for name, value in asdict(self).items()
        }


def load_settings(
    overrides: Mapping[str, object] | None = None,
    settings_file: Path | None = None,
    environment: Mapping[str, str] | None = None,
    project: Path | None = None,
    own_defaults: Mapping[str, object] | None = None,
) -> Settings:
    """Return the settings in force, or raise PolicyError naming the wrong one and its origin."""
    environment = os.environ if environment is None else environment
    defaults = (project or project_directory()) / "seeds" / "setting_defaults.csv"
    given: list[tuple[str, str, object]] = [
        (row.place, row["name"], row["value"]) for row in read_rows(defaults, ("name", "value"))
    ]
    given += [("the warehouse", *item) for item in (own_defaults or {}).items()]
    given += [(str(settings_file), *item) for item in _read_toml(settings_file).items()]
    given += [
        (variable, name, environment[variable])
        for name, variable in ENVIRONMENT.items()
        if environment.get(variable, "").strip()
    ]
    given += [("--set or --vars", *item) for item in (overrides or {}).items()]
    return Settings(**{name: _parse(origin, name, value) for origin, name, value in given})


def _read_toml(path: Path | None) -> dict[str, object]:
    if path is None or not path.exists():
        return {}
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise PolicyError(f"{path}: {error}") from None


def _parse(origin: str, name: str, value: object) -> Any:
    if name not in _PARSERS:
        near = difflib.get_close_matches(str(name), _PARSERS, n=1)
        hint = f"did you mean {near[0]}?" if near else f"the settings are {', '.join(_PARSERS)}"
        raise PolicyError(f"{origin}: unknown setting {name!r}; {hint}")
    if value is None and name in ("as_of", "memory_limit", "date_order", "spark_location"):
        return None
    try:
        return _PARSERS[name](value)
    except ValueError as error:
        raise PolicyError(f"{origin}: setting {name}: {error}") from None


def _time(value: object) -> datetime | None:
    return None if str(value).strip().lower() == "now" else parse_time(value)


def _boolean(value: object) -> bool:
    parsed = to_boolean(value)
    if parsed is None:
        raise ValueError(f"must be true or false, got {value!r}")
    return parsed


def _choice(*choices: str) -> Callable[[object], str]:
    def parse(value: object) -> str:
        text = str(value).strip().lower()
        if text not in choices:
            raise ValueError(f"must be {' or '.join(choices)}, got {value!r}")
        return text

    return parse


def _number(highest: int, places: int) -> Callable[[object], Decimal]:
    def parse(value: object) -> Decimal:
        number = to_decimal(value)
        if number is None or not 0 <= number <= highest:
            raise ValueError(f"must be a number from 0 to {highest:,}, got {value!r}")
        return rounded(number, places)

    return parse


def _memory(value: object) -> str:
    text = str(value).strip()
    if not re.fullmatch(r"(?=.*[1-9])\d+(\.\d+)? ?[MGT]i?B", text, re.IGNORECASE):
        raise ValueError(f"must be a size such as 512MB or 4GB, got {value!r}")
    return text


def _master(value: object) -> str:
    text = str(value).strip()
    if not re.fullmatch(r"local(\[.+\])?|local-cluster\[.+\]|yarn|(spark|k8s)://\S+", text):
        raise ValueError(f"must be a master such as local[*] or spark://host:7077, got {value!r}")
    return text


def _folder(value: object) -> str:
    text = str(value).strip()
    if not text or "\0" in text or re.match(r"\w\w+:/", text):
        raise ValueError(f"must be the path of a local or mounted folder, got {value!r}")
    return os.path.realpath(os.path.expanduser(text))  # noqa: PTH111 (Path's raises on ~nobody)


_PARSERS: dict[str, Callable[[object], Any]] = {
    "as_of": _time,
    "exclude_self_votes": _boolean,
    "self_vote_slots": _choice("keep", "close"),
    "ranking_source": _choice("derived", "explicit"),
    "safety_gate": _boolean,
    "split_variants": _boolean,
    "publish_text": _boolean,
    "safety_score_cap": _number(TOP_SCORE, 2),
    "latency_budget_ms": _number(10**11, 3),
    "hybrid_alpha": _number(1, 6),
    "memory_limit": _memory,
    "date_order": _choice("dmy", "mdy"),
    "spark_master": _master,
    "spark_location": _folder,
    "spark_record_marts": _choice("duckdb", "parquet"),
}
