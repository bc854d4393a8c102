"""The careful path: one record at a time, repairing and rejecting with reasons."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from operator import attrgetter, itemgetter
from typing import Any

import polars as pl

from scorehouse.ingest.contracts import SCHEMAS
from scorehouse.ingest.landing.columns import HEADS, Tables
from scorehouse.records.keys import identity_of
from scorehouse.records.model import (
    JUDGE_DIMENSIONS,
    RUBRIC_DIMENSIONS,
    Case,
    Council,
    Evaluation,
    Judgement,
    Record,
    Repair,
    Review,
    Score,
)
from scorehouse.records.texts import texts_of

_NO_SCORES = Evaluation(None, None, {}, None)


class RowCollector:
    """Lays parsed records out as rows of the raw tables."""

    def __init__(self) -> None:
        self._sources: dict[str, list[object]] = defaultdict(list)
        self._worked_out: dict[str, list[dict[str, object]]] = defaultdict(list)

    def add(self, number: int, record: Record, fields: Mapping[str, Any]) -> None:
        kind, key = identity_of(record)
        head = {"kind": kind, "record_key": key, "recorded_at": record.recorded_at}
        self._add("heads", record.context, record_no=number, **head)
        if texts := texts_of(kind, fields):
            self._add("texts", record, record_no=number, **texts)
        for repair in record.repairs:
            self.add_repair(number, repair)
        if isinstance(record, Council):
            self._add_council(number, record)
        elif isinstance(record, Case):
            self._add("cases", record, record_no=number)
        elif isinstance(record, Score):
            self._add("scores", record, record_no=number)
            for depth, (name, weight) in enumerate(record.groups):
                group = {"group_id": name, "depth": depth, "weight": weight}
                self._add("score_groups", record, record_no=number, **group)
        else:
            self._add_judgement(number, record)

    def add_repair(self, number: int, repair: Repair) -> None:
        self._add("repairs", repair, record_no=number, raw_text=repair.text)

    def tables(self) -> Tables:
        return {table: self._frame(table) for table in self._sources}

    def _add(self, table: str, source: object, /, **worked_out: object) -> None:
        """Add a row. A column that is not worked out is the source's attribute of its name."""
        self._sources[table].append(source)
        self._worked_out[table].append(worked_out)

    def _frame(self, table: str) -> pl.DataFrame:
        schema = HEADS if table == "heads" else SCHEMAS[table]
        sources, worked_out = self._sources[table], self._worked_out[table]
        data = {}
        for name, dtype in schema.items():
            if name in worked_out[0]:
                values = map(itemgetter(name), worked_out)
            else:
                values = map(attrgetter(name), sources)
            is_real = dtype == pl.Float64
            data[name] = [v if v is None else float(v) for v in values] if is_real else list(values)
        return pl.DataFrame(data, schema)

    def _add_council(self, number: int, council: Council) -> None:
        counts = {"response_count": len(council.responses), "review_count": len(council.reviews)}
        self._add("councils", council, record_no=number, **counts)
        response_numbers = {}
        for response_no, response in enumerate(council.responses, start=1):
            response_numbers[response.label] = response_no
            length = None if response.text is None else len(response.text)
            self._add(
                "responses", response, record_no=number, response_no=response_no, text_length=length
            )
        for review_no, review in enumerate(council.reviews, start=1):
            self._add("reviews", review, record_no=number, review_no=review_no)
            self._add_marks(number, review_no, review, response_numbers)

    def _add_marks(
        self, number: int, review_no: int, review: Review, response_numbers: dict[str, int]
    ) -> None:
        slots: dict[str, float] = {}
        for tied in review.ranking:
            slots.update(dict.fromkeys(tied, len(slots) + (len(tied) - 1) / 2))
        for label in (slots.keys() | review.evaluations.keys()) & response_numbers.keys():
            key = {
                "record_no": number,
                "review_no": review_no,
                "response_no": response_numbers[label],
            }
            evaluation = review.evaluations.get(label, _NO_SCORES)
            scores = {name: evaluation.dimensions.get(name) for name in RUBRIC_DIMENSIONS}
            self._add("marks", evaluation, **key, **scores, ranked_slot=slots.get(label))
            for name, score in evaluation.dimensions.items():
                if name not in scores:
                    self._add("other_scores", evaluation, **key, dimension=name, score=score)

    def _add_judgement(self, number: int, judgement: Judgement) -> None:
        given = judgement.weights or {}
        weights = {f"{name}_weight": given.get(name) for name in JUDGE_DIMENSIONS}
        self._add("judgements", judgement, record_no=number, **judgement.scores, **weights)
        for item in judgement.adjustments:
            self._add("adjustments", item, record_no=number, name_key=item.key)
