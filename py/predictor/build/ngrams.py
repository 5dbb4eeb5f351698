"""A trie of n-grams as columns: the form that counting, smoothing and encoding pass along."""

from dataclasses import dataclass, replace

import numpy as np

from predictor.build.arrays import Array


@dataclass(frozen=True)
class Level:
    """The n-grams of one order, sorted. With each n-gram come its first and last n-1 words."""

    parents: Array  # the index, one level down, of the n-gram without its last word
    suffixes: Array  # and without its first
    words: Array
    counts: Array
    weighted: Array  # counts, with each source's weight

    def __len__(self) -> int:
        return len(self.words)


@dataclass(frozen=True)
class Scores:
    """A level in backoff form."""

    probabilities: Array
    backoffs: Array  # one for each entry of the level below, as a context


def unigrams(counts: Array, weighted: Array) -> Level:
    nothing = np.zeros(len(counts), np.int32)
    return Level(nothing, nothing, np.arange(len(counts), dtype=np.uint16), counts, weighted)


def select(levels: list[Level], keep: list[Array]) -> list[Level]:
    """`keep` has a mask for each level above the first. It must keep parents and suffixes."""
    chosen, numbers = levels[:1], np.arange(len(levels[0]), dtype=np.int32)
    for level, mask in zip(levels[1:], keep, strict=True):
        places = np.flatnonzero(mask)
        if not len(places):
            break
        kept = Level(*(column.take(places) for column in vars(level).values()))
        chosen.append(
            replace(kept, parents=numbers.take(kept.parents), suffixes=numbers.take(kept.suffixes))
        )
        numbers = np.empty(len(mask), np.int32)
        numbers[places] = np.arange(len(places), dtype=np.int32)
    return chosen


def words_of(levels: list[Level], order: int, entry: int) -> list[int]:
    words = []
    for level in reversed(levels[:order]):
        words.append(int(level.words[entry]))
        entry = level.parents[entry]
    return words[::-1]
