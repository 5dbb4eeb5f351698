"""Turn a word into an edit at the caret: what it replaces, its case and its spaces."""

import re
from collections.abc import Container
from typing import NamedTuple

from predictor.text import LONGEST_CHUNK, SENTENCE_ENDS, WORD, fold

CLOSERS = ".,;:!?)]}…”»।؟،"
_SPACED_IN_FRENCH = ";:!?»"
_JOINS_NEXT_WORD = "-‐‑/([{“‘«„¿¡#@—–_*"
_AFTER_A_STOP = "\"'“”‘’«»()[]¿¡*_ \t\xa0"
_DOTTED = re.compile(r"(?:[^\W\d_]\.){2,}")


class Edit(NamedTuple):
    """Counts are in code points."""

    delete_left: int
    delete_right: int
    insert: str

    def apply(self, before: str, after: str = "") -> tuple[str, str]:
        """The text on each side of the caret afterwards."""
        return before[: len(before) - self.delete_left] + self.insert, after[self.delete_right :]


class Suggestion(NamedTuple):
    word: str
    probability: float
    delete_left: int
    delete_right: int
    insert: str

    def apply(self, before: str, after: str = "") -> tuple[str, str]:
        """The text on each side of the caret once this is accepted."""
        return Edit(*self[2:]).apply(before, after)


def typed_prefix(before: str) -> str:
    """The part of a word that stands before the caret."""
    if not before or before[-1].isspace():
        return ""
    chunk = before[-LONGEST_CHUNK:].rsplit(None, 1)[-1]
    if chunk.isalpha():
        return chunk
    words = list(WORD.finditer(chunk))
    if not words:
        return ""
    rest, closes_a_quote = chunk[words[-1].end() :], chunk[0] in "'‘"
    is_open = not rest or (rest in "'’" and not closes_a_quote)
    return chunk[words[-1].start() :] if is_open else ""


def without_prefix(before: str) -> str:
    """The text up to the word that is being typed."""
    return before.removesuffix(typed_prefix(before))


def starts_sentence(context: str, abbreviations: Container[str]) -> bool:
    ended = context[-LONGEST_CHUNK:].rstrip(_AFTER_A_STOP)
    if not ended or ended[-1].isspace():
        return True
    if not ended.endswith("."):
        return ended.endswith((*SENTENCE_ENDS, "।", "؟", "。"))
    chunk = ended.rsplit(None, 1)[-1].lstrip(_AFTER_A_STOP)
    is_short = fold(chunk[:-1]) in abbreviations or _DOTTED.fullmatch(chunk)
    return not (is_short or chunk.endswith(".."))


class Slot:
    """The place that a suggestion will fill."""

    def __init__(
        self, context: str, typed: str, after: str, opens_sentence: bool, auto_space: bool
    ) -> None:
        self._typed = typed
        if typed:
            self._shouts = len(typed) > 1 and typed.isupper() and typed[1].isalpha()
            self._capital = typed[0].isupper()
        else:
            recent = context[-60:].split()[-2:]
            self._shouts = len(recent) == 2 and all(w.isupper() and len(w) > 1 for w in recent)
            self._capital = opens_sentence
        self._lead = " " if not typed and _needs_space(context) else ""
        self._right = 0
        if typed and after and (rest := WORD.match(typed[0] + after[:LONGEST_CHUNK])):
            self._right = rest.end() - 1
        following = after[self._right : self._right + 1]
        self._trail = " " if auto_space or following.isalnum() else ""
        if following and following in CLOSERS + "-":
            self._trail = ""
        elif following == " " and self._trail:
            self._right += 1

    def fill(self, spelling: str, probability: float) -> Suggestion:
        if self._shouts and len(upper := spelling.upper()) == len(spelling):
            spelling = upper
        elif self._capital and (spelling.islower() or " " in spelling):
            spelling = spelling[0].title() + spelling[1:]
        written = spelling.replace("'", "’") if "’" in self._typed else spelling
        insert = self._lead + written + self._trail
        return Suggestion(spelling, probability, len(self._typed), self._right, insert)


def _needs_space(context: str) -> bool:
    if not context or context[-1].isspace() or context[-1] in _JOINS_NEXT_WORD:
        return False
    opens_a_quote = context[-1] in "\"'" and not context[-2:-1].strip("( \n")
    return not opens_a_quote


def closing_edit(mark: str, language: str) -> Edit | None:
    """What typing a mark does straight after a suggestion has brought its own space."""
    spaced = _SPACED_IN_FRENCH if language == "fr" else ""
    return Edit(1, 0, mark) if len(mark) == 1 and mark in CLOSERS and mark not in spaced else None
