"""Cut the corpus into windows, and draw batches that follow the sources' weights."""

from collections.abc import Iterator

import numpy as np
import torch

from predictor.architecture import WINDOW
from predictor.build.arrays import Array
from predictor.build.corpus import Corpus

Batch = tuple[torch.Tensor, torch.Tensor, torch.Tensor, torch.Tensor]


class Windows:
    """`numbers` maps the corpus's word ids to the network's."""

    def __init__(self, corpus: Corpus, numbers: Array, seed: int) -> None:
        parts = [
            (
                numbers.take(stretch.words),
                corpus.shapes(stretch),
                np.diff(stretch.documents(), prepend=-1) != 0,
                stretch.block.source,
            )
            for stretch in corpus.stretches()
        ]
        self.sizes = np.bincount([part[3] for part in parts], [len(part[0]) for part in parts])
        self._tokens, self._shapes, self._opens = (
            np.concatenate([part[column] for part in parts]) for column in range(3)
        )
        self._random = np.random.default_rng(seed)
        self._starts = [self._shuffled(source) for source in range(len(self.sizes))]

    def draw(self, weights: Array, windows: int) -> Batch:
        shares = self.sizes * weights[: len(self.sizes)]
        sources = self._random.choice(len(shares), windows, p=shares / shares.sum())
        places = np.add.outer([next(self._starts[s]) for s in sources], np.arange(WINDOW))
        columns = np.arange(WINDOW)
        opened = np.maximum.accumulate(self._opens.take(places, mode="wrap") * columns, axis=1)
        return (
            torch.tensor(self._tokens.take(places, mode="wrap"), dtype=torch.long),
            torch.tensor(self._shapes.take(places, mode="wrap"), dtype=torch.long),
            torch.tensor(columns - opened),
            torch.tensor(self._tokens.take(places + 1, mode="wrap"), dtype=torch.long),
        )

    def _shuffled(self, source: int) -> Iterator[int]:
        """Every window of a source once, before any comes again."""
        begin, size = int(self.sizes[:source].sum()), int(self.sizes[source])
        while True:
            starts = np.arange(self._random.integers(min(WINDOW, size)), size, WINDOW)
            yield from (begin + self._random.permutation(starts)).tolist()
