"""The arithmetic of `marts.pass_at_k` and the test of `marts.case_health`, as UDFs."""

from __future__ import annotations

import numpy as np
import pyarrow as pa

from scorehouse.build.udfs.nested import Entries, floats, number_names, to_lists
from scorehouse.build.udfs.statistics import COUNT, FLOAT, SMALL, TEXT, list_of
from scorehouse.stats import inversions, repeats
from scorehouse.store.udf import Udf

_CHANCES = list_of(k=SMALL, pass_at_k=FLOAT, pass_all_k=FLOAT)
_CASES = list_of(
    case_id=TEXT, system_count=COUNT, correlation=FLOAT, lowest_count=COUNT, highest_count=COUNT
)
_CASE_IDS = list_of(case_id=TEXT)


def pass_chances(attempts: pa.Array, passes: pa.Array, max_k: pa.Array) -> pa.Array:
    rows = []
    for counts in zip(attempts.to_pylist(), passes.to_pylist(), max_k.to_pylist(), strict=True):
        of_any, of_all = repeats.pass_chances(*(each or 0 for each in counts))
        rows.append({"k": np.arange(len(of_any)) + 1, "pass_at_k": of_any, "pass_all_k": of_all})
    return to_lists(rows, _CHANCES, pa.array([], TEXT))


def inverted_cases(suites: pa.Array, false_alarm_rate: pa.Array, suspect_p: pa.Array) -> pa.Array:
    entries = Entries(suites)
    names = number_names(entries)
    levels = zip(floats(false_alarm_rate), floats(suspect_p), strict=True)
    rows = []
    for suite, level in zip(entries.rows(), levels, strict=True):
        cases = inversions.Cases(**{name: suite[name] for name in suite if name != "case_id"})
        rows.append({"case_id": suite["case_id"][inversions.inverted(cases, *level)]})
    return to_lists(rows, _CASE_IDS, names)


REPEAT_UDFS = (
    Udf("pass_chances", pass_chances, (COUNT, COUNT, SMALL), _CHANCES),
    Udf("inverted_cases", inverted_cases, (_CASES, FLOAT, FLOAT), _CASE_IDS),
)
