"""Parses a council's reviews, setting aside only the parts that are bad."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from scorehouse.records import values
from scorehouse.records.ballot_text import read_ballot
from scorehouse.records.labels import plain_label
from scorehouse.records.model import (
    BAD_SCORE,
    RUBRIC_DIMENSIONS,
    Evaluation,
    RecordError,
    Repair,
    Review,
)
from scorehouse.records.values import shown

_BALLOT_FIELDS = ("ranking", "scores", "evaluations")
_EVIDENCE_LENGTH = 2000

Ranking = tuple[tuple[str, ...], ...]


def parse_reviews(
    listed: object, labels: Collection[str], repairs: list[Repair]
) -> tuple[Review, ...]:
    """Return one review for each reviewer, and add to `repairs` what was set aside."""
    if listed is None:
        return ()
    if not isinstance(listed, list | tuple):
        raise RecordError(f"reviews must be a list, got {shown(listed)}")
    latest: dict[str, Mapping[str, Any]] = {}
    repeated = set()
    for number, item in enumerate(listed, start=1):
        reviewer = _reviewer(item)
        if reviewer is None:
            repairs.append(_repair(f"review {number} names no reviewer, and was set aside", item))
            continue
        if reviewer in latest:
            reason = f"reviewer {shown(reviewer)} reviewed more than once; its last review stands"
            repairs.append(_repair(reason, latest.pop(reviewer)))
            repeated.add(reviewer)
        latest[reviewer] = item
    reviews = (_ReviewReader(name, labels, repairs).read(item) for name, item in latest.items())
    return tuple(
        replace(review, is_repaired=True) if review.reviewer in repeated else review
        for review in reviews
    )


def written_reviews(council: Mapping[str, Any]) -> list[tuple[str, str | None]]:
    """Return each reviewer of a council record, with the text of its last review."""
    listed = listed_reviews(council)
    items = listed if isinstance(listed, list | tuple) else ()
    return list({name: _prose(item) for item in items if (name := _reviewer(item))}.items())


def listed_reviews(council: Mapping[str, Any]) -> object:
    return council.get("rankings") if council.get("reviews") is None else council["reviews"]


def _prose(review: Mapping[str, Any]) -> str | None:
    """The sources keep a review's text under `ranking`."""
    text = review.get("text") or review.get("ranking")
    return text if isinstance(text, str) else None


def _reviewer(item: object) -> str | None:
    if not isinstance(item, Mapping):
        return None
    name = item.get("model") if item.get("reviewer") is None else item["reviewer"]
    try:
        return values.optional_text(name, "reviewer")
    except RecordError:
        return None


def _repair(reason: str, evidence: object, dimension: str | None = None) -> Repair:
    return Repair(reason, shown(evidence, _EVIDENCE_LENGTH), dimension)


def _label(item: object) -> str:
    return plain_label(item) if isinstance(item, str) else shown(item)


def _groups(ranking: object) -> list[list[str]]:
    items = ranking if isinstance(ranking, list | tuple) else []
    groups = (item if isinstance(item, list | tuple) else [item] for item in items)
    return [[_label(item) for item in group if item is not None] for group in groups]


def _repeats_labels(ranking: object) -> bool:
    labels = [label for group in _groups(ranking) for label in group]
    return len(set(labels)) < len(labels)


class _ReviewReader:
    def __init__(self, reviewer: str, labels: Collection[str], repairs: list[Repair]) -> None:
        self.reviewer = reviewer
        self.labels = labels
        self.repairs = repairs
        self.is_repaired = False

    def read(self, item: Mapping[str, Any]) -> Review:
        ballot = self._ballot(item)
        ranking = self._ranking(ballot.get("ranking"))
        scores = self._by_label(ballot.get("scores"), "scores")
        details = self._by_label(ballot.get("evaluations"), "evaluations")
        evaluations = {
            label: self._evaluation(label, scores.get(label), details.get(label))
            for label in {**details, **scores}
        }
        abstained = values.to_boolean(ballot.get("abstained")) is True
        return Review(self.reviewer, abstained, ranking, evaluations, self.is_repaired)

    def _note(self, what: str, evidence: object) -> None:
        self.is_repaired = True
        self.repairs.append(_repair(f"reviewer {shown(self.reviewer)} {what}", evidence))

    def _ballot(self, item: Mapping[str, Any]) -> Mapping[str, Any]:
        """Return the review's ranking and scores: as stored, or else from its text."""
        ballot, text = dict(item), _prose(item)
        if isinstance(ballot.get("ranking"), str):
            del ballot["ranking"]
        parsed = ballot.get("parsed_ranking")
        if isinstance(parsed, Mapping | list):
            ballot.update(parsed if isinstance(parsed, Mapping) else {"ranking": parsed})
        if text is None or not text.strip():
            return ballot
        if values.to_boolean(ballot.get("abstained")):
            return ballot

        if not any(ballot.get(field) for field in _BALLOT_FIELDS):
            found = read_ballot(text)
            if not found:
                self._note("gave no ranking or scores in its text", text[-_EVIDENCE_LENGTH // 2 :])
            return ballot | found
        if _repeats_labels(ballot.get("ranking")) and (found := read_ballot(text)).get("ranking"):
            self._note(
                "has repeated labels in its stored ranking; "
                f"the ranking {shown(found['ranking'], 200)} was read from its text instead",
                ballot["ranking"],
            )
            return ballot | found
        return ballot

    def _ranking(self, ranking: object) -> Ranking:
        if ranking and not isinstance(ranking, list | tuple):
            self._note("gave a ranking that is not a list; it was set aside", ranking)
        seen: set[str] = set()
        repeated: dict[str, None] = {}
        groups = []
        for group in _groups(ranking):
            fresh = []
            for label in group:
                if label in seen:
                    repeated[label] = None
                else:
                    seen.add(label)
                    fresh.append(label)
            if fresh:
                groups.append(tuple(fresh))
        if repeated:
            self._note(f"repeated the label {_listed(repeated)}; its first place stands", ranking)
        if unknown := sorted(seen.difference(self.labels)):
            self._note(f"ranked the unknown label {_listed(unknown)}, which earns nothing", ranking)
        return tuple(groups)

    def _by_label(self, given: object, field: str) -> dict[str, object]:
        if not isinstance(given, Mapping):
            if given:
                self._note(f"gave {field} that are not keyed by label; they were set aside", given)
            return {}
        kept: dict[str, object] = {}
        for spelling, value in given.items():
            label = _label(spelling)
            if value is None:
                continue
            if label not in self.labels:
                self._note(f"scored the unknown label {shown(label)}; that was set aside", value)
            elif label in kept:
                self._note(f"repeated the label {shown(label)} in {field}; the first stands", value)
            else:
                kept[label] = value
        return kept

    def _evaluation(self, label: str, score: object, detail: object) -> Evaluation:
        if not isinstance(detail, Mapping):
            detail = {"overall": detail}
        given = {str(key).strip().lower(): value for key, value in detail.items()}
        notes = values.free_text(given.pop("notes", None))
        scores = {key: values.to_score(value) for key, value in given.items()}
        holistic = values.to_score(score)

        # Other keys are scores only if a rubric names them, so the build reports those.
        checked = [("score", holistic, score)]
        checked += [(k, scores.get(k), given.get(k)) for k in ("overall", *RUBRIC_DIMENSIONS)]
        for key, parsed, value in checked:
            if parsed == BAD_SCORE:
                reason = (
                    f"reviewer {shown(self.reviewer)} gave response {shown(label)} the {key} "
                    f"{shown(value)}, outside 1 to 10; all its scores for that response were "
                    "set aside"
                )
                evidence = score if key == "score" else detail
                self.repairs.append(
                    _repair(reason, evidence, key if key in RUBRIC_DIMENSIONS else None)
                )
                break
        overall = scores.pop("overall", None)
        dimensions = {key: value for key, value in scores.items() if value is not None}
        return Evaluation(holistic, overall, dimensions, notes)


def _listed(labels: Collection[str]) -> str:
    return shown(list(labels), 200).removeprefix("[").removesuffix("]")
