"""Read typed text as the model's tokens."""

from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from predictor.privacy import CUE_REACH, CUES, looks_secret
from predictor.reading import Reading
from predictor.spelling import Speller
from predictor.text import LINE, LINE_ID, LONGEST_CHUNK, LOWER, UNKNOWN_ID, fold, is_word, shape
from predictor.vocabulary import Vocabulary


class Token(NamedTuple):
    word: str  # folded
    spelling: str
    id: int
    shape: int
    reusable: bool  # a word that is no secret and no known misspelling
    suspect: bool = False  # a likely typo

    @property
    def is_new(self) -> bool:
        return self.id == UNKNOWN_ID


LINE_TOKEN = Token(LINE, LINE, LINE_ID, LOWER, reusable=False)


class Tokeniser:
    def __init__(self, reading: Reading, vocabulary: Vocabulary, speller: Speller) -> None:
        self._reading, self._vocabulary, self._speller = reading, vocabulary, speller
        self._chunk = lru_cache(8192)(self._read_chunk)

    def read(self, text: str) -> list[Token]:
        """A line token opens each line. Blank lines count as one line break."""
        tokens = [LINE_TOKEN]
        for number, line in enumerate(text.split("\n")):
            if number and tokens[-1] is not LINE_TOKEN:
                tokens.append(LINE_TOKEN)
            tokens += chain.from_iterable(map(self._chunk, line.split()))
        lowered = text.lower()
        return _hide_cued(tokens) if any(cue in lowered for cue in CUES) else tokens

    def _read_chunk(self, chunk: str) -> list[Token]:
        is_open = len(chunk) <= LONGEST_CHUNK and not looks_secret(chunk)
        return [self._token(spelling, is_open) for spelling in self._reading.context(chunk)]

    def _token(self, spelling: str, is_open: bool) -> Token:
        word, case = fold(spelling), shape(spelling)
        number = self._vocabulary.find(word)
        if number is not None:
            return Token(
                word, spelling, number, case, is_open and number in self._vocabulary.offered
            )
        reusable = is_open and is_word(word)
        suspect = reusable and case == LOWER and self._speller.is_likely_typo(word)
        return Token(word, spelling, UNKNOWN_ID, case, reusable, suspect)


def _hide_cued(tokens: list[Token]) -> list[Token]:
    for place in [place for place, token in enumerate(tokens) if token.word in CUES]:
        cued = slice(place + 1, place + 1 + CUE_REACH)
        tokens[cued] = [token._replace(reusable=False) for token in tokens[cued]]
    return tokens
