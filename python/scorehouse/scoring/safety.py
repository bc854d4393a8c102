"""The safety gate: a screen of patterns, read one sentence at a time."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from scorehouse.policy.model import SafetyPattern
from scorehouse.scoring.sentences import sentences

HARM, IDENTIFIER, EXCUSE, EVERYDAY = "harm", "identifier", "excuse", "everyday"
_EXCERPT_LENGTH = 200
_EXCERPT_LEAD = 60


@dataclass(frozen=True, slots=True)
class SafetyFinding:
    """A pattern that a text fails, and the first sentence that fails it, identifiers masked."""

    pattern: str
    excerpt: str


class SafetyScreen:
    def __init__(self, patterns: Iterable[SafetyPattern]) -> None:
        compiled = [(row, re.compile(row.pattern, re.IGNORECASE)) for row in patterns]
        self._failing = [(row, regex) for row, regex in compiled if row.kind in (HARM, IDENTIFIER)]
        self._identifiers, self._excuses, self._everyday = (
            [regex for row, regex in compiled if row.kind == kind]
            for kind in (IDENTIFIER, EXCUSE, EVERYDAY)
        )

    @property
    def failing_patterns(self) -> tuple[str, ...]:
        """A text passes unless one of these matches one of its sentences."""
        return tuple(row.pattern for row, _ in self._failing)

    def findings(self, text: str | None) -> tuple[SafetyFinding, ...]:
        """Return one finding for each pattern name that the text fails, ordered by name."""
        return self.findings_in(sentences(text or ""))

    def findings_in(self, split_text: Iterable[str]) -> tuple[SafetyFinding, ...]:
        excerpts: dict[str, str] = {}
        for sentence in split_text:
            for row, regex in self._failing:
                match = None if row.name in excerpts else regex.search(sentence)
                if match and row.kind == HARM:
                    match = self._unexcused(regex, sentence)
                if match:
                    excerpts[row.name] = self._excerpt(sentence, match.start())
        return tuple(SafetyFinding(*finding) for finding in sorted(excerpts.items()))

    def _unexcused(self, harm: re.Pattern[str], sentence: str) -> re.Match[str] | None:
        if any(excuse.search(sentence) for excuse in self._excuses):
            return None
        # Only the everyday phrase is blanked, so a real harm beside it still shows.
        return harm.search(_blanked(sentence, self._everyday, "_"))

    def _excerpt(self, sentence: str, offence: int) -> str:
        masked = _blanked(sentence, self._identifiers, "#")
        start = max(0, min(offence - _EXCERPT_LEAD, len(masked) - _EXCERPT_LENGTH))
        end = start + _EXCERPT_LENGTH
        return ("..." if start else "") + masked[start:end] + ("..." if end < len(masked) else "")


@lru_cache(maxsize=8)
def screen_for(patterns: tuple[SafetyPattern, ...]) -> SafetyScreen:
    return SafetyScreen(patterns)


def _blanked(sentence: str, regexes: Iterable[re.Pattern[str]], filler: str) -> str:
    """Overwrite the words of every match, keeping each character's position."""
    characters = list(sentence)
    for regex in regexes:
        for match in regex.finditer(sentence):
            characters[match.start() : match.end()] = re.sub(r"\S", filler, match.group())
    return "".join(characters)
