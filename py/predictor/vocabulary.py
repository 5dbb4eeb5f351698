"""A model's words. Ids follow the words' plain forms, so a prefix is one range of ids."""

from bisect import bisect_left
from functools import lru_cache
from math import exp

from predictor.shards import Payload
from predictor.text import MARKS, fold, plain

MOST_WORDS = 65_535
FREQUENCY_STEP = 0.125  # nats between neighbouring codes of rarity
PAST_ALL = "\U0010ffff"
_FREQUENCIES = [exp(-FREQUENCY_STEP * code) for code in range(256)]
_MARK_IDS = {mark: number for number, mark in enumerate(MARKS)}


class Vocabulary:
    """Marks come first, then the words on offer, then misspellings that serve as context."""

    def __init__(self, payload: Payload) -> None:
        text = payload["words"]
        if text.count("\n") >= MOST_WORDS or len(text) > 64 * MOST_WORDS:
            raise ValueError("too many words")
        self.words: list[str] = text.split("\n")
        # In batches, since one that is all ASCII takes a far quicker path.
        batches = ("\n".join(self.words[n : n + 32]) for n in range(0, len(self.words), 32))
        self.keys = "\n".join(map(plain, batches)).split("\n")
        self.offered = range(len(MARKS), payload["misspelt_from"])
        self.rarity = memoryview(payload["rarity"]).tobytes()
        self.profane = {str(word): float(share) for word, share in payload["profane"].items()}
        if not len(MARKS) < self.offered.stop <= len(self.words) == len(self.rarity):
            raise ValueError("columns disagree")
        self.find = lru_cache(16_384)(self._find)
        self.span = lru_cache(4096)(self._span)

    def _find(self, word: str) -> int | None:
        """The id of a folded word or of a mark."""
        if word in _MARK_IDS:
            return _MARK_IDS[word]
        key = plain(word)
        for low, high in (len(MARKS), self.offered.stop), (self.offered.stop, len(self.keys)):
            number = bisect_left(self.keys, key, low, high)
            while number < high and self.keys[number] == key:
                if fold(self.words[number]) == word:
                    return number
                number += 1
        return None

    def _span(self, prefix: str) -> tuple[int, int]:
        """The ids of the words on offer whose plain form starts so."""
        low = bisect_left(self.keys, prefix, self.offered.start, self.offered.stop)
        return low, bisect_left(self.keys, prefix + PAST_ALL, low, self.offered.stop)

    def frequency(self, number: int) -> float:
        """A word's share of the corpus."""
        return _FREQUENCIES[self.rarity[number]]
