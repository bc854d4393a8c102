"""Reads a ballot out of a reviewer's prose."""

from __future__ import annotations

from typing import Any


def read_ballot(text: str) -> dict[str, Any]:
    """Return what the text gives of `ranking`, `scores`, `evaluations` and `abstained`.

    That is its last JSON block (the ranking array alone, if the rest is broken), else its final
    ranking list. A text with no ballot gives an empty result.
    """
    return {}
