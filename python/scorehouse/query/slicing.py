"""Says which slices an item is in, under `--by` and `--where`. No tag ever becomes SQL."""

from __future__ import annotations

import json
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import NamedTuple

from scorehouse.errors import UsageError
from scorehouse.records.model import MIXED, UNTAGGED
from scorehouse.records.values import any_text

_MOST_LISTED = 50

Tags = dict[str, str]
By = str | Iterable[str] | None
Where = Mapping[str, object] | None


class Label(NamedTuple):
    """A slice: one value of a tag. With no tag, it is all that `--where` keeps."""

    tag: str | None = None
    tag_value: str | None = None

    def __str__(self) -> str:
        return "" if self.tag is None else f"{self.tag}={self.tag_value}"


@dataclass(frozen=True)
class Slicing:
    """Each tag of `by` is sliced apart. An item needs one of the values of each in `where`."""

    by: tuple[str, ...] = ()
    where: Mapping[str, list[str]] = field(default_factory=dict)

    @classmethod
    def of(cls, by: By, where: Where) -> Slicing:
        """Numbers and booleans stand for the texts that they land as."""
        if not isinstance(where or {}, Mapping):
            raise UsageError(f"`where` maps each tag to a value or a list of them, not {where!r}")
        wanted = {
            tag: [
                any_text(each) or ""
                for each in (own if isinstance(own, list | tuple | set) else [own])
            ]
            for tag, own in (where or {}).items()
        }
        return cls(tuple(dict.fromkeys([by] if isinstance(by, str) else by or ())), wanted)

    def __bool__(self) -> bool:
        return bool(self.by or self.where)

    def labels(self, *sides: Tags) -> list[Label]:
        """Return the slices of an item. Given two runs' tags for it, it is in those of either."""

        def values(tag: str) -> set[str]:
            return {side[tag] for side in sides if tag in side} or {UNTAGGED}

        if any(values(tag).isdisjoint(wanted) for tag, wanted in self.where.items()):
            return []
        return [Label(tag, value) for tag in self.by for value in values(tag)] or [Label()]

    def in_order(self, labels: Iterable[Label]) -> list[Label]:
        """By tag as given, then by value: whole numbers by size, and what is no value last."""

        def place(label: Label) -> tuple[object, ...]:
            value = label.tag_value or ""
            size = len(value) if value.isdecimal() else float("inf")
            return [None, *self.by].index(label.tag), value in (MIXED, UNTAGGED), size, value

        return sorted(set(labels), key=place)

    def check(self, items: Collection[tuple[Tags, ...]], place: str) -> None:
        """Refuse a tag or value that none of these items has, and a choice that leaves nothing."""
        tags = {tag for sides in items for side in sides for tag in side}
        for tag in (*self.by, *self.where):
            if tag not in tags:
                known = f"The tags are {_listed(tag, tags)}" if tags else "None has any tags"
                raise UsageError(f"no item {place} has the tag {tag!r}. {known}")
        for tag, wanted in self.where.items():
            each_value = Slicing((tag,))
            held = {str(own.tag_value) for sides in items for own in each_value.labels(*sides)}
            if unknown := [value for value in wanted if value not in held]:
                raise UsageError(
                    f"no item {place} has {unknown[0]!r} for the tag {tag!r}. "
                    f"Its values are {_listed(unknown[0], held)}"
                )
        if not any(self.labels(*sides) for sides in items):
            raise UsageError(f"no item {place} has {self.selection}")

    @property
    def selection(self) -> str:
        return " and ".join(f"{tag}={' or '.join(own)}" for tag, own in self.where.items())

    def remarks(self, items: Collection[tuple[Tags, ...]]) -> list[str]:
        """Say what was chosen, and what became of the items with no single value."""
        said = [f"Only the items with {self.selection}."] if self.where else []
        for tag in dict.fromkeys((*self.where, *self.by)):
            each_value = Slicing((tag,))
            held = {own.tag_value for sides in items for own in each_value.labels(*sides)}
            for value, meaning in (
                (UNTAGGED, f"lack the tag {tag}"),
                (MIXED, f"have attempts that disagree on {tag}"),
            ):
                if value in held:
                    fate = "" if value in self.where.get(tag, [value]) else ", and are left out"
                    said.append(f"Some items {meaning}. They count as {tag}={value}{fate}.")
        return said


WHOLE = Slicing()


def read_tags(text: str | None) -> Tags:
    tags: Tags = json.loads(text or "{}")
    return tags


def _listed(wanted: str, known: Collection[str]) -> str:
    """List the likeliest first, in case there are too many to list."""
    near = get_close_matches(wanted, list(known)) if len(known) > _MOST_LISTED else []
    names = list(dict.fromkeys([*near, *sorted(known)]))
    more = f", and {len(names) - _MOST_LISTED:,} more" if names[_MOST_LISTED:] else ""
    return ", ".join(map(repr, names[:_MOST_LISTED])) + more
