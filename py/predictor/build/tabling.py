"""From a corpus to the shards of its tables, within a budget."""

import logging
from functools import cached_property
from pathlib import Path

from predictor.build.arrays import in_parallel
from predictor.build.corpus import Corpus
from predictor.build.counting import count
from predictor.build.encoding import encode
from predictor.build.ngrams import Level
from predictor.build.pruning import BYTES_AN_NGRAM, Pruner, fit, size_of
from predictor.build.recipe import Recipe
from predictor.build.smoothing import estimator
from predictor.shards import Payload, Shard, pack

log = logging.getLogger(__name__)
FIRST_SHARD_BYTES = 1_000_000
STARTER_NGRAMS = 150_000


def pack_tables(levels: list[Payload]) -> list[Shard]:
    return list(in_parallel(lambda level: pack("tables", level), levels))


class Tabler:
    def __init__(
        self, corpus: Corpus, lexicon: Payload, recipe: Recipe, min_count: int, scratch: Path
    ) -> None:
        log.info("Counting n-grams that occur %d time(s) or more", min_count)
        self.counted = count(corpus, recipe.order, min_count, recipe.min_documents, scratch)
        self.min_count = min_count
        self._lexicon, self._recipe = lexicon, recipe
        self._pruner = Pruner(self.counted)
        self._estimate = estimator(recipe.smoothing, self.counted, recipe.strict)
        self._kept: dict[str, list[int]] = {}

    def shards(self, budget: int) -> list[Shard]:
        total = self._pruner.total
        if budget <= FIRST_SHARD_BYTES or total <= STARTER_NGRAMS:
            fixed = 0 if total * 4 < budget else self.bare.listed.size
            return fit(lambda n: self._noting(n, None), total, fixed, budget)
        first = self._first(self._pruner.best(min(STARTER_NGRAMS, budget // 60, total // 6)))
        return fit(lambda n: self._noting(n, first), total, first.listed.size, budget)

    def facts(self, shards: list[Shard]) -> Payload:
        counted = list(map(len, self.counted.levels))
        return {
            "counted": counted,
            "kept": self._kept[shards[-1].listed.name],
            "min_count": self.min_count,
        }

    @cached_property
    def bare(self) -> Shard:
        return self._first(self._pruner.best(0))

    def _noting(self, number: int, first: Shard | None) -> list[Shard]:
        levels = self._pruner.best(number)
        shards = [first, *pack_tables(self._encoded(levels))] if first else [self._first(levels)]
        self._kept[shards[-1].listed.name] = list(map(len, levels))
        return shards

    def _first(self, levels: list[Level]) -> Shard:
        return pack("first", self._lexicon | {"levels": self._encoded(levels)})

    def _encoded(self, levels: list[Level]) -> list[Payload]:
        return encode(levels, self._estimate(levels), flat=self._recipe.smoothing == "laplace")


def make_tables(
    corpus: Corpus, lexicon: Payload, recipe: Recipe, budget: int, scratch: Path
) -> tuple[Tabler, list[Shard]]:
    """N-grams too rare to earn a place within the budget are never gathered."""
    tokens, room = corpus.counts.sum(), budget / BYTES_AN_NGRAM
    is_small = tokens * (recipe.order - 1) < 1.5 * room
    # English has about tokens / 4 / (c - 1) n-grams that occur c times or more.
    min_count = recipe.min_count or (1 if is_small else max(2, 1 + int(tokens / 4 / (1.3 * room))))
    while True:
        tabler = Tabler(corpus, lexicon, recipe, min_count, scratch)
        shards = tabler.shards(budget)
        falls_short = recipe.budget and size_of(shards) < 0.975 * budget
        if recipe.min_count or min_count == 1 or not falls_short:
            return tabler, shards
        min_count = min_count * 2 // 3
