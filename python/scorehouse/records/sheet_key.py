"""The cell of a labelling sheet that names its row's attempt, whatever a spreadsheet does.

A spreadsheet turns the id 007 into 7, 1e5 into 100000 and 3-4 into a date. So the whole key is also
packed into letters and digits, with a checksum.
"""

from __future__ import annotations

import base64
import json
import zlib
from dataclasses import astuple, dataclass
from typing import Any

from scorehouse.records.limits import MAX_RECORD_BYTES
from scorehouse.records.model import HUMAN, SCORE, RecordError

KEY_COLUMN = "scorehouse_key"
_START = "k"  # no cell that starts with a letter is a number or a formula


@dataclass(frozen=True)
class SheetKey:
    """The key as the graded record gave it, so that no later alias or split moves the label."""

    run_id: str
    model_id: str
    variant: str | None  # as JSON
    suite_id: str
    case_id: str
    attempt: int
    metric: str
    timestamp: str | None  # only where there is no run
    model: str  # the system's name when the sheet was drawn

    def packed(self) -> str:
        text = json.dumps(astuple(self), separators=(",", ":"))
        return _START + base64.b32encode(zlib.compress(text.encode())).decode().rstrip("=").lower()

    @classmethod
    def unpacked(cls, cell: str) -> SheetKey:
        letters, unpacker = cell[len(_START) :], zlib.decompressobj()
        try:
            packed = base64.b32decode(letters + "=" * (-len(letters) % 8), casefold=True)
            key = cls(*json.loads(unpacker.decompress(packed, MAX_RECORD_BYTES)))
            json.loads(key.variant or "null")
            if unpacker.eof:
                return key
        except (ValueError, TypeError, RecursionError, zlib.error):
            pass
        raise RecordError(f"{KEY_COLUMN} is empty or was changed, so the label has no attempt")

    def label(self) -> dict[str, Any]:
        """Return a person's score record for the attempt, less its value."""
        fields = {name: each for name, each in vars(self).items() if each is not None}
        del fields["model"]
        variant = {"variant": json.loads(self.variant)} if self.variant else {}
        # By this tag, int_labels knows that a label with no run is of the scores with none.
        marks = {"grader_kind": HUMAN, "tags": {"drawn_by": "calibrate"}}
        return {"kind": SCORE, **fields, **variant, **marks}
