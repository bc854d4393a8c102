"""Packs every pair of a leaderboard, so that the reader can compare any two systems.

Figures travel as whole numbers of their last shown place, each less a neighbour that is close to
it, since small numbers pack tightly. pairs.js adds them up again.
"""

from __future__ import annotations

import math

import numpy as np
from markupsafe import Markup

from scorehouse.query.separation import READING, SENTENCES
from scorehouse.report.packing import Numbered, packed
from scorehouse.report.panels import pair_note
from scorehouse.report.parts import MOST_BYTES, Row, command, shown
from scorehouse.report.sections import Section
from scorehouse.report.slices import Slice
from scorehouse.stats.arrays import Floats, Integers
from scorehouse.store.connection import literal

_FEWEST_BYTES = 0.5  # that a pair takes

_PAIRS = f"""
with systems as (
    select model, row_number() over (order by model) - 1 as place
    from marts.leaderboards where {{here}}
)
select
    b.place * (b.place - 1) // 2 + a.place as place, a.place as a, b.place as b,
    coalesce(shared_count, 0) as shared,
    coalesce(difference, 0) as difference,
    coalesce(ci_low, difference, 0) as low,
    coalesce(ci_high, difference, 0) as high,
    concat_ws('|', {READING}, ci_low is not null, coalesce(method, ''), coalesce(note, '')) as kind
from marts.model_comparisons
inner join systems as a on a.model = model_a
inner join systems as b on b.model = model_b
where {{here}}
order by place
"""


def pack_pairs(sections: list[Section], room: int) -> tuple[Row, list[Markup]]:
    """Return what each choice of the controls can compare, and the packed pairs that it names.

    Where not all fit in `room` bytes, the opening views come first, and then the opening windows.
    """
    wanted = [
        (view.window != section.window, view.of not in section.topic.categories, place, view)
        for section in sections
        for place, view in enumerate(section.slices.values())
        if view.rows[1:]
    ]
    packs, found = Numbered(), {}
    for *_, view in sorted(wanted, key=lambda each: each[:3]):
        if _FEWEST_BYTES * math.comb(len(view.rows), 2) > room:
            continue
        pack = packed(_pairs(view))
        if pack in packs or len(pack) <= room:
            room -= 0 if pack in packs else len(pack)
            found[view.board, view.of, view.window] = packs[pack]

    def entry(view: Slice) -> Row:
        lister = command("compare", "A", "B", "--board", view.board, *view.flags)
        return {
            "label": shown(view.of.metric or view.wording.score),
            "pack": found.get((view.board, view.of, view.window)),
            "absent": shown(
                f"Its pairs are left out to keep the file under {math.ceil(MOST_BYTES / 1e6)} MB. "
                f"Run: {lister}"
            ),
        }

    index = {
        section.board: [
            [
                [entry(view) for view in section.filled(topic, window) if view.rows[1:]]
                for window in section.windows
            ]
            for topic in section.topics
        ]
        for section in sections
    }
    return index, [Markup(pack) for pack in packs]


def _pairs(view: Slice) -> Row:
    here = f"board = {literal(view.board)} and {view.here('category')}"
    pairs = view.marts.connection.execute(_PAIRS.format(here=here)).fetchnumpy()
    rows = sorted(view.rows, key=lambda row: row["model"].encode())
    scores = np.array([row["score"] or 0 for row in rows], dtype=np.float64)
    places = _places(view, np.concatenate([scores, pairs["low"], pairs["high"]]))
    whole_scores = _whole(scores, places)
    difference, low, high = (
        _whole(np.asarray(pairs[name]), places) for name in ("difference", "low", "high")
    )
    kinds = Numbered()
    kinds["apart|false||"]  # a pair with no row
    columns = {
        "kind": [kinds[kind] for kind in pairs["kind"]],
        "shared": pairs["shared"],
        "difference": difference - (whole_scores[pairs["a"]] - whole_scores[pairs["b"]]),
        "below": difference - low,
        "above": (high - difference) - (difference - low),
    }
    laid_out = np.zeros((len(columns), math.comb(len(rows), 2)), dtype=np.int64)
    laid_out[:, pairs["place"]] = list(columns.values())
    place_of = {row["model"]: place for place, row in enumerate(rows)}
    return {
        "systems": [shown(row["model"]) for row in rows],
        "ranked": [place_of[row["model"]] for row in view.rows],
        "shownScores": [view.figure(row["score"]) for row in rows],
        "scores": whole_scores.tolist(),
        "places": places,
        "direction": view.direction,
        "kinds": [_kind(*str(kind).split("|", 3)) for kind in kinds],
        **dict(zip(columns, laid_out.tolist(), strict=True)),
    }


def _kind(reading: str, has_interval: str, method: str, note: str) -> Row:
    remark = pair_note(None if reading == "apart" else method, note)
    return {
        "reading": reading,
        "hasInterval": has_interval == "true",
        "sentence": (reading == "apart" and remark) or f"{SENTENCES[reading]} {remark}".strip(),
    }


def _places(view: Slice, values: Floats) -> int:
    """Return the leaderboard's places, or as many fewer as keep a large figure to nine digits."""
    return min(view.places, 8 - math.floor(math.log10(np.abs(values).max() or 1)))


def _whole(values: Floats, places: int) -> Integers:
    scaled = values * 10.0**places
    # Scaling can carry a value across a half, so those near one are rounded as the tables round.
    near = np.flatnonzero(np.abs(scaled % 1 - 0.5) < 1e-6)
    scaled[near] = [round(value, places) * 10.0**places for value in values[near].tolist()]
    whole: Integers = np.rint(scaled).astype(np.int64)
    return whole
