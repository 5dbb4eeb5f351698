"""Find sentences in a draft, and tell a new one from an edit of one already learned."""

import re
from collections.abc import Container, Iterator

from predictor.editing import starts_sentence
from predictor.privacy import CUES
from predictor.text import WORD, fold

_GAP = re.compile(r"\s+")
_REMEMBERED = 100
_ALIKE = 0.6  # the share of words that an edited sentence keeps


def _breaks(text: str, abbreviations: Container[str]) -> Iterator[re.Match[str]]:
    for gap in _GAP.finditer(text):
        if "\n" in gap[0] or starts_sentence(
            text[max(gap.start() - 60, 0) : gap.end()], abbreviations
        ):
            yield gap


def current_sentence(context: str, abbreviations: Container[str]) -> str:
    """What is written so far of the sentence at the end of a text."""
    tail = context[-300:]
    return tail[max((gap.end() for gap in _breaks(tail, abbreviations)), default=0) :]


def newly_finished(
    before: str, added: int, after: str, counted: list[str], abbreviations: Container[str]
) -> tuple[list[str], list[str]]:
    """The sentences that the last `added` characters finished, and `counted` brought up to date.

    A sentence is new if the draft holds more like it than have been counted.
    """
    whole, begin = before + after, 0
    sentences: list[str] = []
    finished: list[str] = []
    for gap in _breaks(whole, abbreviations):
        if sentence := whole[begin : gap.start()]:
            # What follows "Password:" on the line before is a secret too.
            is_cued = not CUES.isdisjoint(WORD.findall(fold("".join(sentences[-1:])))[-2:])
            sentences.append(sentence)
            if len(before) - added <= gap.start() < len(before) or (
                gap.start() < len(before) - added < gap.end()
                and not starts_sentence(whole[begin : len(before) - added], abbreviations)
            ):
                finished += [] if is_cued else [sentence]
        begin = gap.end()
    sentences.append(whole[begin:])
    new = []
    for sentence in finished:
        if _count_alike(sentence, sentences) > _count_alike(sentence, counted):
            new.append(sentence)
            counted = [*counted, sentence][-_REMEMBERED:]
    return new, counted


def _count_alike(sentence: str, others: list[str]) -> int:
    """An edit may change some words, add a clause, or split the sentence."""
    words = set(WORD.findall(fold(sentence)))
    wordings = (set(WORD.findall(fold(other))) for other in others)
    return sum(
        len(words & other) >= _ALIKE * max(min(len(words), len(other)), 1) for other in wordings
    )
