"""What a header says of its column, by the policy."""

from __future__ import annotations

import re
from collections.abc import Mapping
from fnmatch import fnmatchcase

from scorehouse.ingest.importers.tables.columns import key_of, names_a_secret
from scorehouse.policy.columns import FIELD_ROLES, IGNORED, SCORE, SETTING, TAG, TOTAL

# Objects whose members are columns, and what those are unless their own names say otherwise.
CONTAINERS = {"metrics": None, "scores": None, "tags": TAG, "metadata": TAG, "variant": SETTING}

_OWN_NAMES = {key_of(role): role for role in FIELD_ROLES}
_BETWEEN_WORDS = re.compile(r"[\W_]+|(?<=[a-z])(?=[A-Z])")
_MADE_UP_NAME = re.compile(r"column_\d+|\.\.\.\d+")


class Roles:
    def __init__(self, listed: Mapping[str, str]) -> None:
        self._exact = _OWN_NAMES | {key_of(h): role for h, role in listed.items() if "*" not in h}
        # A home's own rows come last, and have the last word.
        self._patterns = [(h, role) for h, role in reversed(list(listed.items())) if "*" in h]
        self.totals = [header for header, role in listed.items() if role == TOTAL]

    def of(self, header: str) -> str | None:
        """Return the column's role, or None where its cells decide between a metric and a tag."""
        container, name = split(header)
        if names_a_secret(name) or not key_of(header) or _MADE_UP_NAME.fullmatch(header):
            return IGNORED
        if container:
            return CONTAINERS[container]
        role = self._exact.get(key_of(header))
        if role is None and self._exact.get(key_of(header.rpartition(".")[2])) in (TAG, SETTING):
            role = self._exact[key_of(header.rpartition(".")[2])]
        if role is None:
            words = _BETWEEN_WORDS.sub("_", header[:200]).strip("_").lower()
            role = next((role for each, role in self._patterns if fnmatchcase(words, each)), None)
        return None if role == TOTAL else role

    def may_hold_values(self, header: str) -> bool:
        return self.of(header) in (None, SCORE, "value", "human")


def split(header: str) -> tuple[str | None, str]:
    """Return the container and the name in `scores.f1`; for any other header, None and itself."""
    container, _, name = header.partition(".")
    return (container.lower(), name) if name and container.lower() in CONTAINERS else (None, header)


def is_own_name(header: str, role: str) -> bool:
    return key_of(header) == key_of(role)
