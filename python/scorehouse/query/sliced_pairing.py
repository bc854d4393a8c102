"""Parts two runs' paired items into slices.

An item is in a slice if either run's tags put it there. So one that the candidate lacks or has
tagged anew is still tested, and a tag that describes the answer favours neither run.
"""

from __future__ import annotations

from collections import defaultdict
from typing import NamedTuple

from scorehouse.query.pairing import Pairing
from scorehouse.query.slicing import Label, Slicing, read_tags


class SlicedPairing(NamedTuple):
    whole: Pairing  # all that `--where` keeps
    slices: dict[Label, Pairing]  # one for each value of `--by`
    remarks: list[str]


def slice_pairing(pairing: Pairing, slicing: Slicing, place: str) -> SlicedPairing:
    """`place` says where the items are, for the error if none is left."""
    if not slicing:
        return SlicedPairing(pairing, {}, [])
    tags = {texts: tuple(map(read_tags, texts)) for texts in set(pairing.tags)}
    slicing.check(tags.values(), place)
    labels = {texts: slicing.labels(*sides) for texts, sides in tags.items()}
    members = defaultdict(list)
    for item, texts in enumerate(pairing.tags):
        for label in labels[texts] if slicing.by else ():
            members[label].append(item)
    disputed = [
        f"The runs give some items different values of {tag}. Such an item counts under both."
        for tag in dict.fromkeys((*slicing.where, *slicing.by))
        if any(tag in old and old[tag] != new.get(tag, old[tag]) for old, new in tags.values())
    ]
    return SlicedPairing(
        pairing.of_items([item for item, texts in enumerate(pairing.tags) if labels[texts]]),
        {label: pairing.of_items(members[label]) for label in slicing.in_order(members)},
        slicing.remarks(tags.values()) + disputed,
    )
