"""Count the n-grams that occur often enough, in bounded memory.

Every place in the corpus gives a record of the words that start there. Records are spilled to
disk in ranges of their first two words, and each range is then counted alone, an order at a time.
"""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from predictor.build.arrays import Array, in_parallel, run_starts
from predictor.build.corpus import Corpus, Stretch
from predictor.build.ngrams import Level, unigrams
from predictor.errors import ForewordError
from predictor.text import LINE_ID

_RECORDS_A_RANGE = 400_000  # small enough to stay in the processor's cache
SMALL_COUNTS = 8  # smoothing asks how many n-grams have each count below this


@dataclass(frozen=True)
class Counted:
    levels: list[Level]
    dropped: Array  # for each order, how many n-grams of each small count were left out


def count(corpus: Corpus, order: int, min_count: int, min_documents: int, scratch: Path) -> Counted:
    counter = _Counter(corpus, order, min_count, min_documents > 1)
    spill = partial(counter.spill, scratch=scratch)
    files, bounds = [], []
    words, weighted = np.zeros(len(corpus.counts), np.int64), np.zeros(len(corpus.counts))
    for path, edges, counts, weight in in_parallel(spill, enumerate(corpus.stretches())):
        files.append(path)
        bounds.append(edges)
        words, weighted = words + counts, weighted + counts * weight
    levels = [unigrams(words, weighted)]
    count_range = partial(counter.count_range, files=files, bounds=bounds)
    ranges = list(in_parallel(count_range, range(counter.ranges)))
    for path in files:
        path.unlink()
    dropped = np.zeros((order, SMALL_COUNTS))
    offsets = [0] * len(ranges)
    for n in range(1, order):
        parts = [found.pop(0) for found in ranges]
        dropped[n] = sum(part.dropped for part in parts)
        level = _joined(parts, offsets, levels[-1])
        if not len(level):
            break
        levels.append(level)
        offsets = np.cumsum([0, *(len(part.words) for part in parts[:-1])]).tolist()
    return Counted(levels, dropped)


@dataclass(frozen=True)
class _Part:
    parents: Array
    words: Array
    counts: Array
    weighted: Array | None
    dropped: Array


def _joined(parts: list[_Part], offsets: list[int], below: Level) -> Level:
    parents = np.concatenate([p.parents + start for p, start in zip(parts, offsets, strict=True)])
    words = np.concatenate([part.words for part in parts])
    counts = np.concatenate([part.counts for part in parts])
    weights = [part.weighted for part in parts if part.weighted is not None]
    known = below.parents.astype(np.int64) << 16 | below.words

    def find_suffixes(begin: int) -> Array:
        span = slice(begin, begin + 2**18)
        wanted = below.suffixes.take(parents[span]).astype(np.int64) << 16 | words[span]
        # Searching in sorted order keeps the column in the cache.
        keys = np.sort(wanted << 18 | np.arange(len(wanted)))
        found = np.empty(len(wanted), np.int32)
        found[keys & (2**18 - 1)] = np.searchsorted(known, keys >> 18)
        return found

    suffixes = np.concatenate(list(in_parallel(find_suffixes, range(0, len(words) + 1, 2**18))))
    return Level(parents, suffixes, words, counts, np.concatenate(weights) if weights else counts)


class _Counter:
    def __init__(self, corpus: Corpus, order: int, min_count: int, shared_only: bool) -> None:
        self._order, self._min_count, self._shared_only = order, min_count, shared_only
        self._weights = corpus.weights if (corpus.weights != 1).any() else None
        self._all_weights, self._size = corpus.weights, len(corpus.counts)
        self._columns = order + shared_only + (self._weights is not None)
        tokens = corpus.counts.sum()
        self.ranges = int(min(tokens // _RECORDS_A_RANGE + 1, max(255, tokens // 2_000_000)))
        # A pair's place among all pairs, from 0 to 2**16, as if its words were independent.
        edges = (np.cumsum(np.append(0, corpus.counts)) * ((2**16 - 1) / tokens)).astype(np.uint32)
        self._begins, self._widths = edges[:-1], np.diff(edges)

    def spill(
        self, numbered: tuple[int, Stretch], scratch: Path
    ) -> tuple[Path, Array, Array, float]:
        number, stretch = numbered
        words, source = stretch.words, stretch.block.source
        padded = np.append(words, np.full(self._order, LINE_ID, np.uint16))
        begins = self._begins.take(padded[: len(words) + 1])
        place = begins[:-1] + (self._widths.take(words) * begins[1:] >> 16)
        ranges = (place * self.ranges >> 16).astype(np.uint8 if self.ranges < 256 else np.uint16)
        order = np.argsort(ranges, kind="stable")
        records = np.empty((len(words), self._columns), np.uint16)
        for column in range(self._order):
            records[:, column] = padded[column:].take(order)
        if self._shared_only:
            # Two documents that share a number pass for one, which errs towards leaving out.
            records[:, self._order] = (stretch.documents() + 7919 * source).take(order)
        if self._weights is not None:
            records[:, -1] = source
        path = scratch / f"records-{number}"
        records.tofile(path)
        edges = np.append(0, np.cumsum(np.bincount(ranges, minlength=self.ranges)))
        return (
            path,
            edges,
            np.bincount(words, minlength=self._size),
            float(self._all_weights[source]),
        )

    def count_range(self, number: int, files: list[Path], bounds: list[Array]) -> list[_Part]:
        spans = (edges[number : number + 2] * self._columns for edges in bounds)
        pieces = (
            np.fromfile(path, np.uint16, end - begin, offset=2 * begin)
            for path, (begin, end) in zip(files, spans, strict=True)
        )
        columns = np.concatenate(list(pieces)).reshape(-1, self._columns).T.copy()
        places, contexts = np.arange(columns.shape[1]), columns[0].astype(np.int64)
        lost, parts = 0, []
        for words in columns[1 : self._order]:
            grams, places = _grouped(contexts, words, places)
            part, starts = self._tally(grams, places, columns)
            part.dropped[1] += lost  # what extends a dropped n-gram is taken to occur once
            parts.append(part)
            if len(parts) + 1 < self._order:
                lost += len(places) - part.counts.sum()
                going_on = np.where(part.words == LINE_ID, 0, part.counts)
                contexts = np.repeat(np.arange(len(going_on)), going_on)
                shifts = (starts - np.cumsum(going_on) + going_on).take(contexts)
                places = places.take(shifts + np.arange(len(contexts)))
        return parts

    def _tally(self, grams: Array, places: Array, columns: Array) -> tuple[_Part, Array]:
        """The n-grams that are kept, and where each one's run starts."""
        starts = run_starts(grams)
        counts = np.diff(starts, append=len(grams))
        is_kept = counts >= self._min_count
        if self._shared_only and len(grams):
            documents = columns[self._order].take(places)
            first, last = (each.reduceat(documents, starts) for each in (np.minimum, np.maximum))
            is_kept &= first < last
        kept, seen = np.flatnonzero(is_kept), _histogram(counts)
        starts, counts, weighted = starts.take(kept), counts.take(kept).astype(np.int32), None
        if self._weights is not None:
            weights = self._weights.take(columns[-1].take(places))
            running = np.append(0, np.cumsum(weights, dtype=float))
            weighted = running.take(starts + counts) - running.take(starts)
        grams = grams.take(starts)
        parents, words = (grams >> 16).astype(np.int32), grams.astype(np.uint16)
        return _Part(parents, words, counts, weighted, seen - _histogram(counts)), starts


def _grouped(contexts: Array, words: Array, places: Array) -> tuple[Array, Array]:
    """One sort of (context, word, place) groups equal n-grams, and remembers where they are."""
    bits = len(words).bit_length()
    if int(contexts.max(initial=0)).bit_length() + 16 + bits > 63:
        raise ForewordError("The corpus repeats itself too much to count. Try --sample.")
    keys = contexts << 16
    keys |= words.take(places)
    keys <<= bits
    keys |= places
    keys.sort()
    grams = keys >> bits
    keys &= (1 << bits) - 1
    return grams, keys


def _histogram(counts: Array) -> Array:
    return np.bincount(np.minimum(counts, SMALL_COUNTS), minlength=SMALL_COUNTS)[:SMALL_COUNTS]
