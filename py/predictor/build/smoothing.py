"""Turn counts into scores in backoff form.

Each method works on whatever n-grams were kept. The counts of the others go to their context's
backoff weight, so a pruned model is estimated afresh and its lower orders stay sound.
"""

from collections.abc import Callable

import numpy as np

from predictor.build.arrays import Array, run_starts
from predictor.build.counting import SMALL_COUNTS, Counted
from predictor.build.ngrams import Level, Scores
from predictor.build.recipe import Smoothing

Estimator = Callable[[list[Level]], list[Scores]]
STUPID_FACTOR = 0.4
_KATZ_LIMIT = 5  # counts above this are trusted as they are
# As KenLM's --discount_fallback, for a corpus too small or too odd to estimate them from.
_FALLBACK_DISCOUNTS = np.array([0, 0.5, 1, 1.5])
_UNSEEN = 1e-8  # the count of a mark that never occurred, where a method would give it nothing


def estimator(method: Smoothing, counted: Counted, strict: bool) -> Estimator:
    """The method's parameters come from all the counts, and serve for any selection of them."""
    estimate: Estimator
    if method == "kneser-ney":
        estimate = KneserNey(counted)
    elif method == "katz":
        estimate = Katz(counted)
    else:
        estimate = stupid_backoff if method == "stupid-backoff" else laplace
    return (lambda levels: _strictly(levels, estimate(levels))) if strict else estimate


def _context_totals(levels: list[Level], n: int) -> Array:
    """Every occurrence of a context is followed by something, be it the end of its line."""
    return np.maximum(levels[n - 1].weighted, 1e-9) if n else np.array([levels[0].weighted.sum()])


def _count_of_counts(counts: Array, dropped: Array) -> Array:
    small = np.minimum(counts, SMALL_COUNTS).astype(np.intp)
    found: Array = np.bincount(small, minlength=SMALL_COUNTS)[:SMALL_COUNTS] + dropped
    return found


def _adjusted(levels: list[Level], n: int) -> tuple[Array, Array]:
    """Kneser-Ney's counts: a longer n-gram that was kept counts once, however often it occurs."""
    level = levels[n]
    if n + 1 == len(levels):
        return level.counts, level.weighted
    above = levels[n + 1]
    counts = level.counts - np.bincount(above.suffixes, above.counts - 1, len(level))
    if above.weighted is above.counts or np.array_equal(above.weighted, above.counts):
        return counts, counts
    repeats = above.weighted * (1 - 1 / above.counts)
    return counts, level.weighted - np.bincount(above.suffixes, repeats, len(level))


class KneserNey:
    """Interpolated, with three discounts an order (Chen and Goodman 1998)."""

    def __init__(self, counted: Counted) -> None:
        self._discounts = [
            self._estimate(_count_of_counts(_adjusted(counted.levels, n)[0], counted.dropped[n]))
            for n in range(len(counted.levels))
        ]

    @staticmethod
    def _estimate(seen: Array) -> Array:
        if not seen[1:5].all():
            return _FALLBACK_DISCOUNTS
        k, y = np.arange(1, 4), seen[1] / (seen[1] + 2 * seen[2])
        discounts = k - (k + 1) * y * seen[2:5] / seen[1:4]
        return np.append(0, discounts) if (discounts > 0).all() else _FALLBACK_DISCOUNTS

    def __call__(self, levels: list[Level]) -> list[Scores]:
        scores: list[Scores] = []
        lower = np.array([1 / len(levels[0])])
        for n, level in enumerate(levels):
            counts, weighted = _adjusted(levels, n)
            totals = _context_totals(levels, n)
            if weighted is not level.weighted:
                totals = totals - np.bincount(level.parents, level.weighted - weighted, len(totals))
            discounts = self._discounts[n].take(np.minimum(counts, 3).astype(np.intp))
            if weighted is not counts:
                discounts *= weighted / np.maximum(counts, 1)
            own = (weighted - discounts) / totals.take(level.parents)
            backoffs = np.maximum(1 - np.bincount(level.parents, own, len(totals)), 1e-12)
            lower = own + backoffs.take(level.parents) * lower.take(level.suffixes)
            scores.append(Scores(lower, backoffs))
        return scores


class Katz:
    """Good-Turing discounts for small counts, and backoff for unseen words (Katz 1987)."""

    def __init__(self, counted: Counted) -> None:
        self._ratios = [
            self._estimate(_count_of_counts(level.counts, dropped))
            for level, dropped in zip(counted.levels, counted.dropped, strict=False)
        ]

    @staticmethod
    def _estimate(seen: Array) -> Array:
        r = np.arange(1, _KATZ_LIMIT + 1)
        with np.errstate(all="ignore"):
            large = (_KATZ_LIMIT + 1) * seen[_KATZ_LIMIT + 1] / seen[1]
            ratios = ((r + 1) * seen[r + 1] / (r * seen[r]) - large) / (1 - large)
        sound = np.where((ratios > 0) & (ratios < 1), ratios, 1 - 0.5 / r)
        return np.concatenate([[1], sound, [1]])

    def __call__(self, levels: list[Level]) -> list[Scores]:
        scores = [_relative_unigrams(levels[0])]
        for n, level in enumerate(levels[1:], 1):
            totals = _context_totals(levels, n)
            kept = level.weighted * self._ratios[n].take(np.minimum(level.counts, _KATZ_LIMIT + 1))
            used = np.bincount(level.parents, kept, len(totals))
            totals = totals + (totals - used < 1e-6)  # where nothing was discounted, leave some
            lower = scores[-1].probabilities.take(level.suffixes)
            unseen = np.maximum(1 - np.bincount(level.parents, lower, len(totals)), 1e-12)
            scores.append(Scores(kept / totals.take(level.parents), (1 - used / totals) / unseen))
        return scores


def _relative_unigrams(level: Level) -> Scores:
    seen = np.where(level.counts > 0, level.weighted, _UNSEEN)
    return Scores(seen / seen.sum(), np.ones(1))


def stupid_backoff(levels: list[Level]) -> list[Scores]:
    """Relative frequencies, and a fixed factor for each step back (Brants et al. 2007)."""
    scores = [_relative_unigrams(levels[0])]
    for n, level in enumerate(levels[1:], 1):
        totals = _context_totals(levels, n)
        relative = level.weighted / totals.take(level.parents)
        scores.append(Scores(relative, np.full(len(totals), STUPID_FACTOR)))
    return scores


def laplace(levels: list[Level]) -> list[Scores]:
    """Add one. Here a backoff weight is the whole score of each word that the row lacks."""
    scores, words = [], len(levels[0])
    for n, level in enumerate(levels):
        totals = _context_totals(levels, n) + words
        seen = (level.weighted + 1) / totals.take(level.parents)
        left = 1 - np.bincount(level.parents, seen, len(totals))
        lacking = np.maximum(words - np.bincount(level.parents, minlength=len(totals)), 1)
        scores.append(Scores(seen, np.maximum(left / lacking, 1e-30)))
    return scores


def _strictly(levels: list[Level], scores: list[Scores]) -> list[Scores]:
    """Lower each backoff weight until all of its row outranks every word that it lacks."""
    strict = scores[:1]
    for level, score in zip(levels[1:], scores[1:], strict=True):
        starts, backoffs = run_starts(level.parents), score.backoffs.copy()
        rows = level.parents.take(starts)
        backoffs[rows] = np.minimum(
            backoffs[rows], np.minimum.reduceat(score.probabilities, starts) / 2
        )
        strict.append(Scores(score.probabilities, backoffs))
    return strict
