"""Packs the data that the page's scripts unpack when they need it."""

from __future__ import annotations

import base64
import gzip
import json

from markupsafe import Markup


def packed(content: object) -> Markup:
    """Return JSON, gzipped, in base64, so that no user's text can end the element that holds it."""
    text = json.dumps(content, ensure_ascii=False, separators=(",", ":"), allow_nan=False)
    # In short lines, which mail systems pass unchanged.
    return Markup(base64.encodebytes(gzip.compress(text.encode(), 6, mtime=0)).decode())


class Numbered(dict[object, int]):
    """Numbers what it is asked for, from 0, so that what repeats is held once."""

    def __missing__(self, key: object) -> int:
        return self.setdefault(key, len(self))
