"""Distributions as NumPy vectors over the vocabulary, for models that have a context part."""

from collections.abc import Collection, Sequence
from functools import cached_property, lru_cache

import numpy as np

from predictor.architecture import Sizes
from predictor.context import MOST_STEPS, Array, ContextModel, weights_of
from predictor.shards import Payload
from predictor.tables import Row
from predictor.text import UNKNOWN_ID
from predictor.tokens import Token
from predictor.vocabulary import FREQUENCY_STEP, Vocabulary

_ODDS_OF_A_CAPITAL = 0.04  # for an ordinary word in mid-sentence, beside a name


class Dense:
    """Answers the same questions as a `Row`."""

    def __init__(self, values: Array) -> None:
        self.values = values

    def probability(self, word: int) -> float:
        return float(self.values[word])

    def probabilities(self, words: Sequence[int]) -> list[float]:
        found: list[float] = self.values.take(np.array(words, np.intp)).tolist()
        return found

    def mass(self, low: int, high: int) -> float:
        return float(np.add.reduce(self.values[low:high]))

    def best(self, low: int, high: int, k: int) -> list[tuple[float, int]]:
        span = self.values[low:high]
        if len(span) > 512 * k:
            # The kth best of some blocks' maxima is a floor that few words reach.
            floor = np.sort(span[: len(span) // 256 * 256].reshape(-1, 256).max(1))[-k]
            places = np.flatnonzero(span >= floor)
        else:
            places = span.argpartition(-k)[-k:] if len(span) > k else np.arange(len(span))
        found = zip(span[places].tolist(), (places + low).tolist(), strict=True)
        return sorted(found, reverse=True)[:k]

    def blended(self, share: float, row: Row, row_share: float) -> "Dense":
        values = _spread(row, row_share)
        values += share * self.values
        return Dense(values)

    def add(self, words: Sequence[int], amounts: Collection[float]) -> None:
        self.values[np.array(words, np.intp)] += np.fromiter(amounts, np.float32, len(amounts))

    def rescale(self, factors: Array, offered: range) -> None:
        """Tilt the distribution, and keep its sum."""
        before = self.mass(offered.start, offered.stop)
        self.values *= factors
        self.values *= before / self.mass(offered.start, offered.stop)


@lru_cache(64)
def _columns(row: Row, power: float) -> tuple[Array, Array]:
    codebook = np.array(row.values, np.float32) ** power
    return np.array(row.ids, np.uint16), codebook.take(np.frombuffer(row.codes, np.uint8))


def _spread(row: Row, scale: float, power: float = 1) -> Array:
    """Every word's score by the tables, raised to a power and then scaled."""
    ids, values = _columns(row, power)
    if row.lower is None:
        return values * np.float32(scale)
    spread = _spread(row.lower, scale * row.backoff**power, power)
    spread.put(ids, values * np.float32(scale))
    return spread


class Context:
    """The context model, speaking the vocabulary's ids."""

    def __init__(
        self, payloads: list[Payload], vocabulary: Vocabulary, agreement: Sequence[float]
    ) -> None:
        if not all(0 <= power <= 1 for power in agreement):
            raise ValueError("a power is out of range")
        self._own_power, self._tables_power, frequency_power = agreement
        sizes = Sizes(**payloads[0]["sizes"])
        self.network = ContextModel(sizes, weights_of(payloads))
        self.ids = np.frombuffer(payloads[0]["ids"], np.uint16).astype(np.intp)
        self._offered, self._words = vocabulary.offered, vocabulary.words
        numbers = np.full(len(vocabulary.words), UNKNOWN_ID)
        numbers[self.ids] = np.arange(len(self.ids))
        numbers[UNKNOWN_ID] = UNKNOWN_ID
        self._numbers = numbers
        self._number_of = memoryview(numbers.astype(np.uint16).tobytes()).cast("H")
        rarity = np.frombuffer(vocabulary.rarity, np.uint8).astype(np.float32)
        self.frequencies = np.exp(-FREQUENCY_STEP * rarity)
        # Words that the network lacks share its unknown word's probability by their frequency.
        lacks = numbers == UNKNOWN_ID
        shares = self.frequencies / self.frequencies[lacks].sum()
        self._factors = np.where(lacks, shares, 1) ** self._own_power
        self._factors /= self.frequencies**frequency_power
        if len(self.ids) != sizes.common + sizes.rare:
            raise ValueError("words and sizes disagree")

    def predict(self, tokens: Sequence[Token], row: Row) -> tuple[Dense, float, float]:
        """A distribution over words, its peak, and how much the network expects an unknown word.

        It leans towards the words that the row finds likelier here than they usually are.
        """
        recent = tokens[-self.network.reach - MOST_STEPS :]
        number_of = self._number_of
        own = self.network.probabilities(tuple([(number_of[t.id], t.shape) for t in recent]))
        own **= self._own_power
        values = own.take(self._numbers)
        values *= self._factors
        values *= _spread(row, 1, self._tables_power)
        words = values[self._offered.start : self._offered.stop]
        scale = 1 / max(float(words.sum()), 1e-30)
        values *= scale
        return Dense(values), float(words.max()), float(own[UNKNOWN_ID]) * scale

    def as_names(self, dense: Dense, spared: list[int]) -> Dense:
        """After a typed capital: words that seldom have one become less likely."""
        values = dense.values * self._capital_odds
        values[spared] = dense.values[spared]
        return Dense(values)

    @cached_property
    def _capital_odds(self) -> Array:
        is_lower = np.fromiter(map(str.islower, self._words), bool, len(self._words))
        return np.where(is_lower, _ODDS_OF_A_CAPITAL, 1).astype(np.float32)

    def tilt(self, counts: dict[int, int], total: int, doubt: float, power: float) -> Array:
        """How much more than the corpus a writer uses each word."""
        used = np.zeros_like(self.frequencies)
        used[list(counts)] = list(counts.values())
        factors: Array = ((used + doubt) / (self.frequencies * total + doubt)) ** power
        return factors
