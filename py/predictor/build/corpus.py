"""Choose the vocabulary, and give the corpus as word ids."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import polars as pl

from predictor.build.arrays import Array, in_parallel
from predictor.build.lexicon import Lexicon, WordLists
from predictor.build.tokens import Block, Spelled
from predictor.errors import ForewordError
from predictor.reading import Reading
from predictor.text import LINE_ID, LOWER, MARKS, SENTENCE_ENDS, UNKNOWN_ID, is_word, shape

# After these a capital says nothing about the word itself.
_OPENERS = [LINE_ID, *map(MARKS.index, [*SENTENCE_ENDS, *"“:…("])]
_SKIPPED = np.iinfo(np.uint16).max


@dataclass(frozen=True)
class Stretch:
    """A block as word ids, without its profanity. A LINE stands before each line."""

    block: Block
    kept: Array
    words: Array

    def documents(self) -> Array:
        documents: Array = self.block.documents()[self.kept]
        return documents


class Corpus:
    def __init__(
        self,
        spelled: Spelled,
        reading: Reading,
        lists: WordLists,
        weights: Sequence[float],
        most_words: int,
        min_documents: int,
    ) -> None:
        self._spelled = spelled
        self.weights = np.array(weights, np.float32)
        uses = self._count_spellings(reading, by_document=min_documents > 1)
        words = _merge_spellings(uses, lists.capitals).filter(
            pl.col("shared") | (min_documents == 1)
        )
        self.distinct_counts = words["count"].to_numpy()
        chosen = words.filter(~pl.col("blocked")).head(most_words)
        if chosen.is_empty():
            raise ForewordError("The corpus has no words to learn from.")
        self.lexicon = Lexicon(chosen, words.filter("blocked").head(1000), lists)
        numbered = self.lexicon.table.select("word").with_row_index("id", len(MARKS))
        ids = uses.join(numbered, on="word", how="left", maintain_order="left")["id"]
        self._ids = ids.fill_null(UNKNOWN_ID).to_numpy().astype(np.uint16)
        self._ids[: len(MARKS)] = range(len(MARKS))
        self._ids[uses["blocked"].to_numpy()] = _SKIPPED
        self._shapes = uses["shape"].to_numpy()
        self.counts, self.weighted = (
            np.bincount(self._ids, uses[column], 2**16)[: len(self.lexicon.words)]
            for column in ("count", "weighted")
        )

    def stretches(self) -> Iterator[Stretch]:
        for block in self._spelled:
            words = self._ids.take(block.tokens)
            kept = words != _SKIPPED
            words = words[kept]
            # Skipping a line's only word leaves an empty line.
            is_line = words == LINE_ID
            empty = is_line & np.append(is_line[1:], True)
            if empty.any():
                kept[kept] = ~empty
                words = words[~empty]
            if len(words):
                yield Stretch(block, kept, words)

    def shapes(self, stretch: Stretch) -> Array:
        shapes: Array = self._shapes.take(stretch.block.tokens[stretch.kept])
        return shapes

    def _count_spellings(self, reading: Reading, by_document: bool) -> pl.DataFrame:
        spellings = self._spelled.spellings
        size = len(spellings)
        count, weighted, opening = np.zeros((3, size))
        first, last = np.full(size, np.iinfo(np.int64).max), np.zeros(size, np.int64)
        tally = partial(_tally, opens=np.isin(np.arange(size), _OPENERS))
        for block, here, opened in in_parallel(tally, self._spelled):
            count[: len(here)] += here
            weighted[: len(here)] += here * self.weights[block.source]
            opening[: len(opened)] += opened
            if by_document:
                numbers = block.documents() + np.int64(block.source << 32)
                np.minimum.at(first, block.tokens, numbers)
                np.maximum.at(last, block.tokens, numbers)
        return pl.DataFrame(
            {
                "spelling": spellings,
                "word": list(map(str.lower, spellings)),
                "shape": np.fromiter(map(shape, spellings), np.uint8),
                "is_word": np.fromiter(map(is_word, spellings), bool),
                "blocked": np.fromiter(map(reading.is_blocked, spellings), bool),
                "count": count,
                "weighted": weighted,
                "inner": count - opening,
                "first": first,
                "last": last,
            }
        )


def _tally(block: Block, opens: Array) -> tuple[Block, Array, Array]:
    tokens = block.tokens
    return block, np.bincount(tokens), np.bincount(tokens[1:][opens.take(tokens[:-1])])


def _merge_spellings(uses: pl.DataFrame, capitals: Collection[str]) -> pl.DataFrame:
    """One row a word, with its usual case, commonest first."""
    is_lower = pl.col("shape") == LOWER
    # Titles and shouting inflate capitals, so lower case wins unless it is clearly rarer.
    evidence = (pl.col("inner") + 0.001 * pl.col("count")) * pl.when(is_lower).then(2).otherwise(1)
    # A word seen only where sentences open has shown no capital of its own.
    only_opens = (
        (pl.col("inner") == 0)
        & (pl.col("usual").str.slice(1) == pl.col("word").str.slice(1))
        & ~pl.col("usual").is_in(list(capitals))
    )
    return (
        uses.filter("is_word", pl.col("count") > 0)
        .sort(evidence, "spelling", descending=True)
        .group_by("word")
        .agg(
            pl.col("count", "weighted", "inner").sum(),
            pl.first("blocked"),
            usual=pl.first("spelling"),
            shared=pl.col("first").min() < pl.col("last").max(),
        )
        .with_columns(usual=pl.when(only_opens).then("word").otherwise("usual"))
        .sort(pl.col("weighted").round(3), "word", descending=[True, False])
    )
