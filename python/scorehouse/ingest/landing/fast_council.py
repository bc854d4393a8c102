"""The fast path for clean council records: decoded by msgspec, laid out with numpy and polars.

It must give exactly the rows that the careful path would, or else call the record odd.
"""

from __future__ import annotations

from collections.abc import Sequence
from datetime import datetime
from itertools import chain
from operator import attrgetter
from typing import Annotated, Any, Literal

import msgspec
import numpy as np
import polars as pl

from scorehouse.ingest.landing import columns, fast_context, fast_texts
from scorehouse.ingest.landing.columns import (
    Cost,
    Gathered,
    Integers,
    Latency,
    Nesting,
    Score,
    Shaped,
)
from scorehouse.ingest.landing.fast_context import ABSENT, WithContext
from scorehouse.records.labels import plain_label
from scorehouse.records.limits import MAX_RESPONSES
from scorehouse.records.model import BAD_SCORE, COUNCIL, RUBRIC_DIMENSIONS, UNCATEGORIZED
from scorehouse.records.values import LOWEST_SCORE, SCORE_PLACES, TOP_SCORE, to_score

_EVALUATION_SCORES = ("overall", *RUBRIC_DIMENSIONS)
_MENTIONS = ("ranking", "scores", "evaluations")  # the fields of a review that name labels
_MAX_OTHER_KEYS = 32


class _Response(msgspec.Struct, gc=False):
    label: str
    model: str
    variant: msgspec.Raw = ABSENT
    text: str | None = None
    cost_usd: Cost | None = None
    latency_ms: Latency | None = None


def _council_type(other_keys: Sequence[str]) -> type:
    """Return the clean shape. A field typed None sends a record that has it the careful way."""
    evaluation: Any = msgspec.defstruct(
        "Evaluation",
        [
            *((name, Score | None, None) for name in _EVALUATION_SCORES),
            ("notes", str | None, None),
            *(
                (f"other_{index}", float | str | bool | None, msgspec.field(default=None, name=key))
                for index, key in enumerate(other_keys)
            ),
        ],
        gc=False,
        forbid_unknown_fields=True,
    )
    review: Any = msgspec.defstruct(
        "Review",
        [
            ("reviewer", str),
            ("abstained", bool, False),
            ("ranking", tuple[str, ...], ()),
            ("scores", dict[str, Score], {}),
            ("evaluations", dict[str, evaluation], {}),
            ("text", str | None, None),
            ("parsed_ranking", None, None),
            ("variant", None, None),
        ],
        gc=False,
    )
    sized = msgspec.Meta(min_length=1, max_length=MAX_RESPONSES)
    return msgspec.defstruct(
        "Council",
        [
            ("event_id", str | int),
            ("responses", Annotated[list[_Response], sized]),
            ("reviews", list[review]),
            ("kind", Literal["council"], COUNCIL),
            ("timestamp", datetime | None, None),
            ("category", str | None, None),
            ("rubric", str | None, None),
            ("query", Any, None),
            ("order_known", bool, True),
            ("label_to_model", dict[str, str] | None, None),  # else it may hold a variant
        ],
        bases=(WithContext,),
        gc=False,
    )


_COUNCIL_FIELDS = (
    *columns.stored_fields(_council_type(()), "records", "councils"),
    *("event_id", "timestamp", "order_known"),
)
_RESPONSE_FIELDS = [
    name for name in columns.stored_fields(_Response, "responses") if name != "label"
]


class _LabelCodes(dict[str, int]):
    """Gives every spelling of a label the same small number."""

    def __init__(self) -> None:
        super().__init__()
        self.plain: dict[str, int] = {}

    def __missing__(self, spelling: str) -> int:
        self[spelling] = self.plain.setdefault(plain_label(spelling), len(self.plain))
        return self[spelling]


class FastCouncils:
    def __init__(self) -> None:
        self._other_keys: list[str] = []
        self._labels = _LabelCodes()
        self.decoder: msgspec.json.Decoder[Any] = msgspec.json.Decoder(_council_type(()))

    def learn(self, keys: Sequence[str]) -> None:
        """From the next batch, admit evaluations with these keys: a user's own dimensions."""
        merged = list(dict.fromkeys([*self._other_keys, *keys]))[:_MAX_OTHER_KEYS]
        readable = [key for key in merged if key.isprintable() and not set(key) & set('"\\')]
        if readable != self._other_keys:
            self._other_keys = readable
            self.decoder = msgspec.json.Decoder(_council_type(readable))

    def gather(self, councils: list[Any], into: Gathered) -> None:
        code_of = self._labels.__getitem__
        responses = columns.members(into, councils, "responses")
        reviews = columns.members(into, councils, "reviews")
        columns.gather(into, councils, _COUNCIL_FIELDS)
        columns.gather(into, responses, _RESPONSE_FIELDS)
        fast_context.gather(into, councils)
        fast_context.gather_json(into, responses, ["variant"], of="response ")
        columns.gather(into, reviews, ("reviewer", "abstained"))
        into["label"] += map(code_of, map(attrgetter("label"), responses))
        into["has prose"] += (prose := list(map(bool, map(attrgetter("text"), reviews))))
        fast_texts.gather_councils(into, councils, any(prose))
        for name in _MENTIONS:
            into[name] += map(code_of, columns.members(into, reviews, name))
        scores, details = (
            list(chain.from_iterable(map(dict.values, map(attrgetter(name), reviews))))
            for name in ("scores", "evaluations")
        )
        into["score"] += scores
        # The hottest loop of landing, so each evaluation is visited once and `shape` sorts it out.
        into["evaluation fields"] += chain.from_iterable(map(msgspec.structs.astuple, details))

    def shape(self, gathered: Gathered, numbers: Integers) -> Shaped:
        others = (f"other_{index}" for index in range(len(self._other_keys)))
        names, fields = [*_EVALUATION_SCORES, "notes", *others], gathered.pop("evaluation fields")
        gathered.update({name: fields[place :: len(names)] for place, name in enumerate(names)})
        labels, self._labels = list(self._labels.plain), _LabelCodes()
        return _Layout(gathered, numbers, labels, self._other_keys).shaped


class _Layout:
    def __init__(
        self, gathered: Gathered, numbers: Integers, labels: list[str], other_keys: Sequence[str]
    ) -> None:
        self.shaped = Shaped({}, [])
        self._gathered = gathered
        self._numbers = numbers
        self._responses = columns.nesting(gathered["responses length"])
        self._reviews = columns.nesting(gathered["reviews length"])
        self._add_councils()
        self._add_responses(labels)
        self._add_reviews()
        self._add_marks(other_keys)

    def _add(self, table: str, data: dict[str, Any], *odd_when: pl.Expr) -> None:
        frame = self.shaped.tables[table] = columns.lay_out(table, self._gathered, **data)
        if odd_when:
            self.shaped.odd.append(columns.where(frame, *odd_when))

    def _texts(self, name: str) -> pl.Series:
        return columns.texts(self._gathered[name])

    def _add_councils(self) -> None:
        keys = columns.ids(self._gathered["event_id"])
        moments = columns.times(self._gathered["timestamp"])
        heads, odd = fast_context.heads(self._gathered, self._numbers, COUNCIL, keys, moments)
        self.shaped.tables["heads"] = heads
        self.shaped.tables["texts"] = fast_texts.shape(self._gathered, self._numbers)
        variants = fast_context.variants(self._gathered["variant"])  # unused, but for its secrets
        self.shaped.odd.extend(odd + fast_context.odd(self._numbers, variants))
        self._add(
            "councils",
            {
                "record_no": self._numbers,
                "category": self._texts("category").fill_null(UNCATEGORIZED),
                "response_count": self._responses.sizes,
                "review_count": self._reviews.sizes,
            },
            columns.is_blank("category", "rubric"),
            columns.is_reserved("category"),
        )

    def _add_responses(self, labels: list[str]) -> None:
        council, place, _ = self._responses
        codes = np.array(self._gathered["label"], np.int64)
        self._label_keys = council << 32 | codes
        self.shaped.odd.append(self._numbers[council[columns.repeated(self._label_keys)]])
        is_unordered = pl.Series(~np.array(self._gathered["order_known"])[council])
        text = self._texts("text")
        variants = fast_context.variants(self._gathered["response variant"])
        self.shaped.odd.extend(fast_context.odd(self._numbers[council], variants))
        self._add(
            "responses",
            {
                "record_no": self._numbers[council],
                "response_no": place + 1,
                "label": columns.texts(labels).gather(codes),
                "display_position": pl.Series(place + 1).set(is_unordered, None),
                "variant": variants["variant"],
                "text": text,
                "text_length": text.str.len_chars(),
            },
            columns.is_blank("label", "model"),
            pl.struct("record_no", "model", "variant").is_duplicated(),
        )

    def _add_reviews(self) -> None:
        council, place, _ = self._reviews
        self._add(
            "reviews",
            {
                "record_no": self._numbers[council],
                "review_no": place + 1,
                "is_repaired": np.zeros(len(council), np.bool_),
            },
            columns.is_blank("reviewer"),
            pl.struct("record_no", "reviewer").is_duplicated(),
        )

    def _cells(self, mentions: Nesting, codes: list[int]) -> Integers:
        """Number each mention of a label by its review and response; an unknown one is odd."""
        council = self._reviews.parent[mentions.parent]
        wanted = council << 32 | np.fromiter(codes, np.int64, len(codes))
        order = np.argsort(self._label_keys, kind="stable")
        found = order[np.searchsorted(self._label_keys[order], wanted).clip(max=len(order) - 1)]
        cells: Integers = mentions.parent * MAX_RESPONSES + self._responses.place[found]
        is_odd = (self._label_keys[found] != wanted) | columns.repeated(cells)
        self.shaped.odd.append(self._numbers[council[is_odd]])
        return cells

    def _add_marks(self, other_keys: Sequence[str]) -> None:
        gathered = self._gathered
        mentions = {name: columns.nesting(gathered[f"{name} length"]) for name in _MENTIONS}
        mentioned = {name: self._cells(mentions[name], gathered[name]) for name in _MENTIONS}
        is_silent = sum(each.sizes for each in mentions.values()) == 0
        needs_reading = is_silent & np.array(gathered["has prose"], np.bool_)
        self.shaped.odd.append(self._numbers[self._reviews.parent[needs_reading]])

        ordered = np.sort(np.concatenate(list(mentioned.values())), kind="stable")
        cells = ordered[np.diff(ordered, prepend=-1) != 0]
        ranked, scored, evaluated = (_rows_among(cells, mentioned[name]) for name in _MENTIONS)
        self._add(
            "marks",
            {
                **self._keys(cells),
                "ranked_slot": pl.Series(mentions["ranking"].place, dtype=pl.Float64).gather(
                    ranked
                ),
                "score": columns.reals(gathered["score"], SCORE_PLACES).gather(scored),
                **{
                    name: columns.reals(gathered[name], SCORE_PLACES).gather(evaluated)
                    for name in _EVALUATION_SCORES
                },
                "notes": self._texts("notes").gather(evaluated),
            },
        )
        if other_keys and gathered["evaluations"]:
            keys = pl.DataFrame(self._keys(mentioned["evaluations"]))
            others = pl.concat(
                keys.with_columns(
                    dimension=pl.lit(key), score=_other_scores(gathered[f"other_{index}"])
                ).drop_nulls("score")
                for index, key in enumerate(other_keys)
            )
            self._add("other_scores", others.to_dict())

    def _keys(self, cells: Integers) -> dict[str, Integers]:
        review, response = np.divmod(cells, MAX_RESPONSES)
        return {
            "record_no": self._numbers[self._reviews.parent[review]],
            "review_no": self._reviews.place[review] + 1,
            "response_no": response + 1,
        }


def _rows_among(cells: Integers, mentioned: Integers) -> pl.Series:
    """Return, for each cell, the index of its mention; null where there is none."""
    rows = np.full(len(cells), -1)
    rows[np.searchsorted(cells, mentioned)] = np.arange(len(mentioned))
    return pl.Series(rows).set(pl.Series(rows < 0), None)


def _other_scores(given: list[Any]) -> pl.Series:
    if set(map(type, given)) <= {float, type(None)}:
        off_scale = ~columns.reals(given).is_between(LOWEST_SCORE, TOP_SCORE).fill_null(True)
        return columns.reals(given, SCORE_PLACES).set(off_scale, float(BAD_SCORE))
    return columns.reals(
        [None if score is None else float(score) for score in map(to_score, given)]
    )
