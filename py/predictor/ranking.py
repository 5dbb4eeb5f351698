"""Rank words by a sum of parts, exactly, without scoring the whole vocabulary."""

from heapq import nlargest
from typing import Protocol

from predictor.tables import BY_PROBABILITY
from predictor.text import fold, plain
from predictor.vocabulary import Vocabulary


class Distribution(Protocol):
    """Scores over the vocabulary's ids."""

    def probability(self, word: int) -> float: ...

    def mass(self, low: int, high: int) -> float: ...

    def best(self, low: int, high: int, k: int) -> list[tuple[float, int]]: ...


class Weighted:
    """Scores for some folded words, which need not be in the vocabulary."""

    def __init__(self, weights: dict[str, float]) -> None:
        self.weights = weights
        ranked = sorted(weights, key=weights.__getitem__, reverse=True)
        self._keys = dict(zip(ranked, plain("\n".join(ranked)).split("\n"), strict=False))
        self._matching = {"": (ranked, sum(weights.values()))}

    def matching(self, prefix: str) -> tuple[list[str], float]:
        """The words that start with a plain prefix, best first, and their total."""
        if prefix not in self._matching:
            wider, _ = self.matching(prefix[:-1])
            if not wider:
                return wider, 0
            words = [word for word in wider if self._keys[word].startswith(prefix)]
            self._matching[prefix] = words, sum(map(self.weights.__getitem__, words))
        return self._matching[prefix]


class Mixture:
    def __init__(
        self, vocabulary: Vocabulary, base: Distribution, scale: float, extras: list[Weighted]
    ) -> None:
        self._vocabulary, self.base, self.scale = vocabulary, base, scale
        self._extras = [extra for extra in extras if extra.weights]

    def score(self, word: str) -> float:
        number = self._vocabulary.find(word)
        is_offered = number is not None and number in self._vocabulary.offered
        own = self.scale * self.base.probability(number or 0) if is_offered else 0
        return own + self._extra(word)

    def mass(self, prefix: str) -> float:
        mass = self.scale * self.base.mass(*self._vocabulary.span(prefix))
        for extra in self._extras:
            mass += extra.matching(prefix)[1]
        return mass

    def listed(self, prefix: str) -> set[str]:
        """The matching words that have a score beside the base's."""
        return set[str]().union(*(extra.matching(prefix)[0] for extra in self._extras))

    def best(self, prefix: str, k: int) -> list[tuple[float, str]]:
        """Fagin's threshold algorithm: look deeper until no unseen word could get in."""
        low, high = self._vocabulary.span(prefix)
        words, scale = self._vocabulary.words, self.scale
        lists = [(e.weights, found) for e in self._extras if (found := e.matching(prefix)[0])]
        if not lists:
            return [(scale * p, fold(words[n])) for p, n in self.base.best(low, high, k)]
        depth = 2 * k
        while True:
            leaders = self.base.best(low, high, depth)
            scores = {(word := fold(words[n])): scale * p + self._extra(word) for p, n in leaders}
            bound = scale * leaders[-1][0] if len(leaders) == depth else 0
            bound += sum(weights[found[depth]] for weights, found in lists if len(found) > depth)
            floor = nlargest(k, scores.values())[-1] if len(scores) >= k else 0
            for weights, found in lists:
                for word in found[:depth]:
                    if len(lists) == 1 and weights[word] + bound < floor:
                        break
                    if word not in scores:
                        scores[word] = self.score(word)
            best = sorted(
                zip(scores.values(), scores, strict=True), key=BY_PROBABILITY, reverse=True
            )
            if bound == 0 or best[k - 1][0] >= bound:
                return best[:k]
            depth *= 3

    def _extra(self, word: str) -> float:
        total = 0.0
        for extra in self._extras:
            total += extra.weights.get(word, 0)
        return total
