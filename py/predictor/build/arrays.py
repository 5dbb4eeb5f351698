"""Small array and thread idioms that several build stages share."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Item = TypeVar("Item")
Result = TypeVar("Result")


def ragged_take(values: Array, lengths: Array, rows: Array) -> Array:
    """Join the chosen rows of a ragged table whose rows lie end to end in `values`."""
    taken = lengths.take(rows)
    ends = np.cumsum(lengths, dtype=np.int32).take(rows)
    places = np.repeat(ends - np.cumsum(taken, dtype=np.int32), taken)
    places += np.arange(len(places), dtype=np.int32)
    return values.take(places)


def run_starts(ordered: Array) -> Array:
    """Where each run of equal values begins."""
    begins = np.ones(len(ordered), bool)
    np.not_equal(ordered[1:], ordered[:-1], out=begins[1:])
    return np.flatnonzero(begins)


def in_parallel(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Like `map`, on threads, and never far ahead of its reader."""
    threads = min(os.cpu_count() or 1, 4)
    with ThreadPoolExecutor(threads) as pool:
        coming: deque[Future[Result]] = deque()
        for item in items:
            coming.append(pool.submit(work, item))
            if len(coming) > threads:
                yield coming.popleft().result()
        while coming:
            yield coming.popleft().result()


def ahead(items: Iterator[Item]) -> Iterator[Item]:
    """Yield the items, making the next on another thread while this one is used."""
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(next, items, None)
        while (item := coming.result()) is not None:
            coming = pool.submit(next, items, None)
            yield item
