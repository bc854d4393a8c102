"""Says, for each scope of model, which rows are stale and in which batches to make them again.

The scopes are described in macros/build/scoped.sql. No condition holds users' text.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from scorehouse.records.model import CASE, COUNCIL, JUDGE
from scorehouse.store.connection import Connection, memory_limit_bytes, scalar

BLOCK_BITS = 12  # block_of() in macros/build/scoped.sql must agree
_EVERY_ROW = "true"
_PENDING = "scorehouse.state.pending_records"
# A batch's weight is about the number of rows in its largest table.
_BYTES_PER_WEIGHT = 2000
_HEAVIEST_BATCH = 700_000

_BLOCK_WEIGHTS = f"""
select
    record_no >> {BLOCK_BITS} as block_no,
    sum(weight) as weight,
    sum(weight) filter (record_no in (select record_no from {_PENDING} where is_changed)),
    min(record_no) filter (record_no in (select record_no from {_PENDING} where is_changed)),
    max(record_no) filter (record_no in (select record_no from {_PENDING} where is_changed))
from (
    select
        record_no,
        coalesce(response_count::bigint * greatest(review_count, response_count), 2) as weight
    from scorehouse.state.built_records
    left join raw.councils using (record_no)
    where kind = ?
)
group by block_no
order by block_no
"""


@dataclass(frozen=True)
class Step:
    """What a model does: rebuild its table, or delete the stale rows; then insert each batch."""

    rebuild: bool = False
    stale: str | None = None
    batches: list[str] = field(default_factory=list)


_WHOLE, _NOTHING = Step(rebuild=True, batches=[_EVERY_ROW]), Step()


@dataclass(frozen=True)
class _Span:
    first: int
    last: int
    weight: int


def plan_build(connection: Connection, is_full: bool) -> dict[tuple[str, str | None], Step]:
    """Return the step for each scope and kind, from the pending records."""
    heaviest = min(_HEAVIEST_BATCH, memory_limit_bytes(connection) // _BYTES_PER_WEIGHT)
    plan: dict[tuple[str, str | None], Step] = {("always", None): _WHOLE}
    for kind in (COUNCIL, CASE, JUDGE):
        steps = _KindPlanner(connection, kind, is_full, heaviest).steps()
        plan.update({(scope, kind): step for scope, step in steps.items()})
    return plan


class _KindPlanner:
    def __init__(self, connection: Connection, kind: str, is_full: bool, heaviest: int) -> None:
        self._connection = connection
        self._kind = kind
        self._is_full = is_full
        self._heaviest = heaviest
        self._pending = f"{_PENDING} where kind = '{kind}'"

    def steps(self) -> dict[str, Step]:
        any_changed = scalar(self._connection, f"select bool_or(is_changed) from {self._pending}")
        is_changed = self._is_full or bool(any_changed)
        is_moved = is_changed or any_changed is not None
        steps = dict.fromkeys(("record", "block", "run", "kind", "window", "sweep"), _NOTHING)
        steps["always"] = _WHOLE
        if is_moved:
            blocks = self._connection.execute(_BLOCK_WEIGHTS, [self._kind]).fetchall()
            steps.update(window=_WHOLE, **self._block_steps(blocks))
        if is_changed:
            steps.update(kind=_WHOLE, record=self._record_step(blocks))
            if self._kind == CASE:
                steps["run"] = self._run_step()
        return steps

    def _step(self, stale: str, batches: list[str]) -> Step:
        if self._is_full:
            return Step(rebuild=True, batches=batches or [_EVERY_ROW])
        return Step(stale=stale, batches=batches)

    def _record_step(self, blocks: list[tuple[int, ...]]) -> Step:
        changed = f"record_no in (select record_no from {self._pending} and is_changed)"
        spans = [_Span(first, last, weight) for _, _, weight, first, last in blocks if weight]
        narrowing = "" if self._is_full else f" and {changed}"
        return self._step(changed, [_within(group) + narrowing for group in self._grouped(spans)])

    def _block_steps(self, blocks: list[tuple[int, ...]]) -> dict[str, Step]:
        spans = {
            number: _Span(number << BLOCK_BITS, ((number + 1) << BLOCK_BITS) - 1, weight)
            for number, weight, *_ in blocks
        }
        stale_query = f"select distinct record_no >> {BLOCK_BITS} from {self._pending}"
        stale = {number for (number,) in self._connection.execute(stale_query).fetchall()}
        redone = [span for number, span in spans.items() if number in stale]
        swept = list(map(_within, self._grouped(list(spans.values()))))
        return {
            "block": self._step(
                f"block_no in ({stale_query})", list(map(_exactly, self._grouped(redone)))
            ),
            "sweep": Step(rebuild=True, batches=swept or [_EVERY_ROW]),
        }

    def _run_step(self) -> Step:
        runs = f"run_id in (select pending.run_id from {_PENDING} as pending where is_changed)"
        return self._step(runs, [_EVERY_ROW if self._is_full else runs])

    def _grouped(self, spans: Sequence[_Span]) -> Iterator[list[_Span]]:
        group: list[_Span] = []
        weight = 0
        for span in spans:
            if group and weight + span.weight > self._heaviest:
                yield group
                group, weight = [], 0
            group.append(span)
            weight += span.weight
        if group:
            yield group


def _within(spans: list[_Span]) -> str:
    return f"record_no between {spans[0].first} and {spans[-1].last}"


def _exactly(blocks: list[_Span]) -> str:
    """Cover these blocks and none between them."""
    numbers = [span.first >> BLOCK_BITS for span in blocks]
    if numbers[-1] - numbers[0] < len(numbers):
        return _within(blocks)
    return f"{_within(blocks)} and (record_no >> {BLOCK_BITS}) in ({str(numbers)[1:-1]})"
