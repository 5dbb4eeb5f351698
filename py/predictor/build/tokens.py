"""Turn blocks of text into arrays of spelling ids, kept on disk.

Polars cuts the text into chunks and numbers the distinct ones. The tokeniser's Python runs once
for each new chunk, and NumPy spreads its answer over every place where that chunk stands.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path

import numpy as np
import polars as pl

from predictor.build.arrays import Array, ahead, ragged_take
from predictor.reading import Reading
from predictor.text import LINE, LINE_ID, MARKS

# Past this many distinct chunks their numbering starts again, which bounds its memory.
_MOST_CHUNKS = 4_000_000


@dataclass(frozen=True)
class Block:
    """Whole lines of one source. A LINE token stands before each line."""

    source: int
    tokens: Array
    document_starts: Array
    first_document: int

    def documents(self) -> Array:
        """The number of each token's document, counted through its source."""
        lengths = np.diff(self.document_starts, prepend=0, append=len(self.tokens))
        numbers = np.arange(len(lengths), dtype=np.int32) + self.first_document - 1
        return np.repeat(numbers, lengths)


class Spelled:
    """A tokenised corpus. Its tokens index `spellings`, which keep their case."""

    def __init__(self, reading: Reading, scratch: Path) -> None:
        self._reading = reading
        self._scratch = scratch
        self._ids: defaultdict[str, int] = defaultdict(
            count(len(MARKS)).__next__, zip(MARKS, count())
        )
        self._blocks: list[tuple[int, Path, Array, int]] = []
        self._chunk_type, self._numbered = pl.Categorical(pl.Categories.random()), 0
        self._tokens = self._lengths = np.empty(0, np.int32)

    @property
    def spellings(self) -> list[str]:
        return list(self._ids)

    def __iter__(self) -> Iterator[Block]:
        for source, path, document_starts, first_document in self._blocks:
            yield Block(source, np.load(path), document_starts, first_document)

    def add(self, source: int, texts: Iterable[str]) -> None:
        """Each text holds whole lines, and a blank line ends a document."""
        documents, document_ended = 0, True
        for numbered in ahead(map(self._number_chunks, texts)):
            tokens = self._spell(*numbered)
            is_line = tokens == LINE_ID
            after_blank = np.concatenate([[document_ended], is_line[:-1]]) & is_line
            document_ended = bool(is_line[-1])
            kept = ~(is_line & np.append(is_line[1:], True))
            starts = np.flatnonzero(after_blank[kept])
            if kept.any():
                path = self._scratch / f"spelled-{len(self._blocks)}.npy"
                np.save(path, tokens[kept])
                self._blocks.append((source, path, starts, documents))
                documents += len(starts)

    def _number_chunks(self, text: str) -> tuple[Array, int, list[str]]:
        """The number of each chunk, and the chunks that are new, with the first one's number."""
        if self._numbered > _MOST_CHUNKS:
            self._chunk_type, self._numbered = pl.Categorical(pl.Categories.random()), 0
        spaced = pl.Series(["\n" + text]).str.replace_all("\n", " \n ", literal=True)
        chunks = spaced.str.split(" ").explode().cast(self._chunk_type)
        self._alive = chunks  # Polars forgets a numbering that no series uses
        numbers, first = chunks.to_physical().to_numpy(), self._numbered
        self._numbered = max(first, int(numbers.max()) + 1)
        new = pl.int_range(first, self._numbered, dtype=pl.UInt32, eager=True)
        return numbers, first, new.cat.to(self._chunk_type).to_list()

    def _spell(self, numbers: Array, first: int, new: list[str]) -> Array:
        if first == 0:
            self._tokens = self._lengths = np.empty(0, np.int32)
        spelled = list(map(self._spell_chunk, new))
        ids = np.fromiter(map(self._ids.__getitem__, chain.from_iterable(spelled)), np.int32)
        self._tokens = np.append(self._tokens, ids)
        self._lengths = np.append(self._lengths, np.fromiter(map(len, spelled), np.int32))
        return ragged_take(self._tokens, self._lengths, numbers)

    def _spell_chunk(self, chunk: str) -> list[str]:
        if chunk.isprintable():
            return self._reading.spell(chunk)
        if chunk == "\n":
            return [LINE]
        return [token for part in chunk.split() for token in self._reading.spell(part)]
