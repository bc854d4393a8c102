"""What `refresh` tells a program: the same fields, whether it built, found nothing or failed."""

from __future__ import annotations

import json
from typing import Any

from scorehouse.cli.options import Format
from scorehouse.cli.output import print_rows
from scorehouse.errors import ScorehouseError
from scorehouse.ingest.landing.report import LoadReport
from scorehouse.store.marts import Rows

_COUNTS = ("read", "accepted", "skipped", "rejected", "repaired", "replaced")
_NO_BUILD = {"build_id": None, "previous_build_id": None, "was_built": False, "was_full": False}


def print_success(build: dict[str, Any], landed: LoadReport, output_format: Format) -> None:
    _print({"exit_code": 0, "error": None, **build}, landed, output_format)


def print_failure(error: BaseException, landed: LoadReport, output_format: Format) -> None:
    if isinstance(error, ScorehouseError):
        status, message = error.exit_code, str(error)
    else:
        status, message = ScorehouseError.exit_code, f"unexpected {type(error).__name__}: {error}"
    _print({"exit_code": status, "error": message, **_NO_BUILD}, landed, output_format)


def _print(outcome: dict[str, Any], landed: LoadReport, output_format: Format) -> None:
    loads = landed.rows().dicts()
    for name in (f"records_{each}" for each in _COUNTS):
        outcome[name] = sum(load[name] for load in loads)
    if output_format is Format.CSV:
        print_rows(Rows.from_dicts([outcome]), output_format)
        return
    ignored = Rows(("source_file", "reason"), landed.ignored).dicts()
    rejections = Rows(("source_file", "line", "reason"), landed.first_rejections).dicts()
    print(
        json.dumps(outcome | {"loads": loads, "ignored": ignored, "first_rejections": rejections})
    )
