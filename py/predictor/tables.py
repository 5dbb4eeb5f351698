"""The n-gram tables, in backoff form whatever the smoothing. See docs/format.md.

Nothing is decoded at load. A context's row is decoded when first needed, and memoised.
"""

from array import array
from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from operator import itemgetter

from predictor.errors import MALFORMED, ModelError
from predictor.shards import Payload

MOST_ORDER = 6
ENTRIES_A_CHECKPOINT = 256
ROWS_A_CHECKPOINT = 64
BY_PROBABILITY = itemgetter(0)


class Row:
    """What follows one context. A word that it lacks gets `backoff` times `lower`'s score."""

    __slots__ = ("backoff", "codes", "ids", "lower", "lower_codes", "order", "start", "values")

    def __init__(self, ids: Sequence[int], codes: bytes, values: list[float]) -> None:
        self.ids, self.codes, self.values = ids, codes, values
        self.order, self.start, self.backoff = 1, 0, 1.0
        self.lower: Row | None = None
        self.lower_codes = b""

    def place(self, word: int) -> int | None:
        place = bisect_left(self.ids, word)
        return place if place < len(self.ids) and self.ids[place] == word else None

    def probability(self, word: int) -> float:
        if self.lower is None:
            return self.values[self.codes[word]]
        place = self.place(word)
        if place is None:
            return self.backoff * self.lower.probability(word)
        return self.values[self.codes[place]]

    def mass(self, low: int, high: int) -> float:
        return _mass(self, low, high)

    def best(self, low: int, high: int, k: int) -> list[tuple[float, int]]:
        return _best(self, low, high, k)

    def leaders(self, low: int, high: int, k: int) -> list[tuple[float, int]]:
        """The row's own best. Codes are bytes in order of value, so `find` does the scanning."""
        begin, end = bisect_left(self.ids, low), bisect_left(self.ids, high)
        found: list[tuple[float, int]] = []
        for code in sorted(set(self.codes[begin:end]), reverse=True):
            place = self.codes.find(code, begin, end)
            while place >= 0:
                found.append((self.values[code], self.ids[place]))
                if len(found) == k:
                    return found
                place = self.codes.find(code, place + 1, end)
        return found


@lru_cache(2048)
def _mass(row: Row, low: int, high: int) -> float:
    span = slice(bisect_left(row.ids, low), bisect_left(row.ids, high))
    own = sum(map(row.values.__getitem__, row.codes[span]))
    if row.lower is None:
        return own
    replaced = sum(map(row.lower.values.__getitem__, row.lower_codes[span]))
    return own + row.backoff * max(_mass(row.lower, low, high) - replaced, 0)


@lru_cache(2048)
def _best(row: Row, low: int, high: int, k: int) -> list[tuple[float, int]]:
    own = row.leaders(low, high, k)
    if row.lower is None:
        return own
    depth = k
    while True:
        below = _best(row.lower, low, high, depth)
        floor = own[-1][0] / row.backoff if len(own) == k else 0
        others = [(row.backoff * p, w) for p, w in below if p >= floor and row.place(w) is None]
        found = sorted(own + others, key=BY_PROBABILITY, reverse=True)[:k]
        if len(below) < depth or (len(found) == k and found[-1][0] >= row.backoff * below[-1][0]):
            return found
        depth *= 4


def _codebook(values: list[float]) -> list[float]:
    if not (0 < len(values) <= 256 and all(1e-40 <= value <= 1e10 for value in values)):
        raise ValueError("bad codebook")
    return values + values[-1:] * (256 - len(values))


class _Level:
    """The n-grams of one order above the first."""

    def __init__(self, columns: Payload) -> None:
        self.values = _codebook(columns["values"])
        self.backoffs = _codebook(columns["backoffs"])
        self.codes: bytes = columns["codes"]
        self._columns = columns
        self._ranks = memoryview(columns["ranks"]).cast("I")
        self._starts = memoryview(columns["starts"]).cast("I")

    def locate(self, entry: int) -> tuple[slice, float] | None:
        """The entries that extend an entry of the order below, and their row's backoff."""
        extended = self._columns["extended"]
        if not extended[entry]:
            return None
        block, within = divmod(entry, ENTRIES_A_CHECKPOINT)
        rank = self._ranks[block] + extended.count(1, entry - within, entry)
        block, within = divmod(rank, ROWS_A_CHECKPOINT)
        low, high = self._columns["lengths"]
        earlier = slice(rank - within, rank)
        start = self._starts[block] + sum(low[earlier]) + 256 * sum(high[earlier])
        span = slice(start, start + low[rank] + 256 * high[rank])
        return span, self.backoffs[self._columns["backoff_codes"][rank]]

    def places(self, span: slice) -> list[int]:
        """Where each of a row's words stands in the row of the shorter context."""
        low, high = self._columns["gaps"]
        gaps = bytearray(2 * (span.stop - span.start))
        gaps[0::2], gaps[1::2] = low[span], high[span]
        return list(accumulate(memoryview(gaps).cast("H")))


class Tables:
    def __init__(self, levels: list[Payload], words: int) -> None:
        first, *higher = levels
        codes = memoryview(first["codes"]).tobytes()
        if len(codes) != words or len(levels) > MOST_ORDER:
            raise ValueError("tables and vocabulary disagree")
        self.order = len(levels)
        self.root = Row(array("H", range(words)), codes, _codebook(first["values"]))
        # Laplace gives all unseen words one score. The codes still list common ones first.
        self._flat = Row(self.root.ids, codes, [1.0] * 256) if first.get("flat") else None
        self._levels = list(map(_Level, higher))
        self.exact = lru_cache(4096)(self._exact)

    def row(self, context: Sequence[int]) -> Row:
        """The row of the longest end of the context that has one."""
        found = self.root
        for length in range(1, min(len(context) + 1, self.order)):
            found = self.exact(tuple(context[-length:])) or found
        return found

    def _exact(self, context: tuple[int, ...]) -> Row | None:
        parent = self.exact(context[:-1]) if len(context) > 1 else self.root
        place = parent.place(context[-1]) if parent else None
        if parent is None or place is None:
            return None
        try:
            return self._decode(self._levels[len(context) - 1], parent.start + place, context)
        except MALFORMED as error:
            raise ModelError("The model's tables are damaged.") from error

    def _decode(self, level: _Level, entry: int, context: tuple[int, ...]) -> Row | None:
        located = level.locate(entry)
        if located is None:
            return None
        span, backoff = located
        shorter, places = self.row(context[1:]), level.places(span)
        ids = array("H", places if shorter is self.root else map(shorter.ids.__getitem__, places))
        row = Row(ids, bytes(level.codes[span]), level.values)
        if len(row.codes) != len(ids):
            raise ValueError("a row runs past its column")
        row.order, row.start, row.backoff = len(context) + 1, span.start, backoff
        row.lower = self._flat or shorter
        row.lower_codes = bytes(map(shorter.codes.__getitem__, places))
        return row
