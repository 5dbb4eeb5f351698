"""Fit the sources' weights to a sample of the text that will be typed."""

import numpy as np

from predictor.build.arrays import Array
from predictor.build.corpus import Corpus
from predictor.build.inputs.blocks import read_blocks
from predictor.build.recipe import Source
from predictor.errors import ForewordError
from predictor.reading import Reading
from predictor.text import LINE_ID, UNKNOWN_ID, fold

_PRIOR = 200  # how many uses of a context it takes to trust its bigrams by half
_LEAST_WEIGHT = 0.02


def fit_weights(corpus: Corpus, reading: Reading, sample: str) -> list[float]:
    """Expectation-maximisation over a bigram model of each source."""
    ids = _sample_ids(corpus, reading, sample)
    pairs, which = np.unique(ids[:-1] << 16 | ids[1:], return_inverse=True)
    sources, size = len(corpus.weights), len(corpus.counts)
    unigrams, bigrams = np.zeros((sources, size)), np.zeros((sources, len(pairs)))
    for stretch in corpus.stretches():
        words = np.append(stretch.words, LINE_ID).astype(np.int64)
        seen = np.sort(words[:-1] << 16 | words[1:])
        unigrams[stretch.block.source] += np.bincount(stretch.words, minlength=size)
        found = np.searchsorted(seen, pairs, "right") - np.searchsorted(seen, pairs)
        bigrams[stretch.block.source] += found
    sizes = np.maximum(unigrams.sum(1), 1)
    common = corpus.counts / corpus.counts.sum() + 1e-12
    alone = (unigrams + _PRIOR * common) / (sizes[:, None] + _PRIOR)
    likely = (bigrams[:, which] + _PRIOR * alone[:, ids[1:]]) / (unigrams[:, ids[:-1]] + _PRIOR)
    shares = np.full(sources, 1 / sources)
    for _ in range(50):
        credit = shares[:, None] * likely
        shares = (credit / credit.sum(0)).mean(1)
    weights = np.clip(shares / sizes * sizes.sum(), _LEAST_WEIGHT, 1 / _LEAST_WEIGHT)
    return [float(f"{weight:.2g}") for weight in weights]


def _sample_ids(corpus: Corpus, reading: Reading, sample: str) -> Array:
    numbers = {fold(word): number for number, word in enumerate(corpus.lexicon.words)}
    ids = [LINE_ID]
    for line in next(read_blocks(Source(sample)), "").split("\n"):
        if tokens := [token for chunk in line.split() for token in reading.context(chunk)]:
            ids += [*(numbers.get(fold(token), UNKNOWN_ID) for token in tokens), LINE_ID]
    if len(ids) == 1:
        raise ForewordError(f"{sample} has no words to fit the weights to.")
    return np.array(ids)
