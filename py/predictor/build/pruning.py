"""Rank n-grams by what they add, and keep as many as fit a budget."""

import logging
from collections.abc import Callable
from functools import cached_property

import numpy as np

from predictor.build.arrays import Array
from predictor.build.counting import Counted
from predictor.build.ngrams import Level, select
from predictor.build.smoothing import KneserNey
from predictor.errors import ForewordError
from predictor.shards import Shard

log = logging.getLogger(__name__)
BYTES_AN_NGRAM = 2.1  # a first guess
_TOLERANCE = 0.025
_MOST_TRIES = 20


class Pruner:
    def __init__(self, counted: Counted) -> None:
        self._counted = counted
        self.total = sum(map(len, counted.levels[1:]))

    def best(self, number: int) -> list[Level]:
        """About so many n-grams above the first order."""
        levels = self._counted.levels
        if number >= self.total or number <= 0:
            return levels if number > 0 else levels[:1]
        threshold = self._ranked[-number]
        return select(levels, [worth >= threshold for worth in self._worth])

    @cached_property
    def _ranked(self) -> Array:
        return np.sort(np.concatenate(self._worth))

    @cached_property
    def _worth(self) -> list[Array]:
        """Weighted difference (Seymore and Rosenfeld 1996), whatever the model's own smoothing."""
        levels = self._counted.levels
        scores = KneserNey(self._counted)(levels)
        worth: list[Array] = []
        for level, score, lower in zip(levels[1:], scores[1:], scores, strict=False):
            without = score.backoffs.take(level.parents) * lower.probabilities.take(level.suffixes)
            gain = np.log((score.probabilities / without).astype(np.float32))
            gain *= level.weighted * (1 - 0.7 / level.counts)
            # Equal worths are parted, so that any number of n-grams can be kept.
            gain *= 1 + (np.arange(len(level), dtype=np.uint32) * 40503 & 0xFFFF) * np.float32(1e-7)
            worth.append(gain)
        # An n-gram needs both of its shorter parts.
        for n in range(len(worth) - 1, 0, -1):
            np.maximum.at(worth[n - 1], levels[n + 1].parents, worth[n])
            np.maximum.at(worth[n - 1], levels[n + 1].suffixes, worth[n])
        return worth


def size_of(shards: list[Shard]) -> int:
    return sum(shard.listed.size for shard in shards)


def fit(make: Callable[[int], list[Shard]], total: int, fixed: int, budget: int) -> list[Shard]:
    """`make` packs a number of n-grams. About `fixed` bytes are spent before the first."""
    aim = budget * (1 - _TOLERANCE / 2)
    fits, best, too_many = -1, None, total + 1
    number = int((aim - fixed) / BYTES_AN_NGRAM)
    for _ in range(_MOST_TRIES):
        number = min(max(number, fits + 1), too_many - 1)
        shards = make(number)
        size = size_of(shards)
        log.info("Packed %s n-grams in %s bytes", f"{number:,}", f"{size:,}")
        if size <= budget:
            fits, best = number, shards
        else:
            too_many = number
        if budget * (1 - _TOLERANCE) <= size <= budget or too_many == fits + 1:
            break
        number = int(number * (aim - fixed) / max(size - fixed, 1))
        if not fits < number < too_many and too_many <= total:
            number = (fits + too_many) // 2
    if best is None:
        raise ForewordError("The vocabulary alone is over the budget. Lower --vocabulary.")
    return best
