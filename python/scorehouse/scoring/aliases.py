"""Applies model aliases, except where one would merge two names."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Mapping


def resolved_names(aliases: Mapping[str, str], *groups: Collection[str]) -> dict[str, str]:
    """Return the name under which each is scored. The names within each group must stay distinct.

    A name that collides in one group is kept as it is in all, so that its self-votes are seen.
    """
    targets = {name: aliases.get(name, name) for group in groups for name in group}
    kept = {}
    for group in groups:
        uses = Counter(targets[name] for name in group)
        kept.update({name: name for name in group if uses[targets[name]] > 1})
    return targets | kept
