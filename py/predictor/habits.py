"""What a writer's learned counts say about the next word, and how far to trust them."""

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from predictor.learned import Learned
from predictor.model import Model
from predictor.ranking import Weighted
from predictor.tokens import Token

if TYPE_CHECKING:
    from predictor.context import Array

# For contexts of one and two tokens: a weight, and the count at which half of it is given.
_TRUST = ((0.09, 10.0), (0.25, 3.0))
_HABIT = 8  # how much more a word counts if it nearly always follows
_SINGLE_USE = 0.6  # taken off each count, as in absolute discounting
_WORDS_TRUST = (0.3, 1000.0)
_KNOWN_WORD = 0.25  # the tilt already favours these, where there is a context model
_TILT = (1.5, 0.5)  # a count that doubts the writer's own, and a power


class Habits:
    """A view of one revision of a store, through one model."""

    def __init__(self, store: Learned, model: Model) -> None:
        self.store, self._model = store, model
        counts = store.follows.get("", {})
        self._total = sum(counts.values())
        self._known: dict[int, int] = {}
        self._barred: set[str] = set()
        vocabulary, surplus = model.vocabulary, {}
        for word, uses in counts.items():
            number = vocabulary.find(word)
            if number is None and not model.reading.is_blocked(word):
                surplus[word] = float(uses)
            elif number is not None and number in vocabulary.offered:
                self._known[number] = uses
                extra = uses - _SINGLE_USE - 3 * self._total * vocabulary.frequency(number)
                if extra > 0:
                    surplus[word] = extra * (_KNOWN_WORD if model.context else 1)
            else:
                self._barred.add(word)
        scale = _WORDS_TRUST[0] / (self._total + _WORDS_TRUST[1])
        self.words = Weighted({word: uses * scale for word, uses in surplus.items()})

    @cached_property
    def tilt(self) -> "Array | None":
        context = self._model.context
        return context.tilt(self._known, self._total, *_TILT) if context else None

    def followers(self, tokens: list[Token]) -> Iterator[dict[str, float]]:
        """Weights to add to a distribution that sums to one."""
        counted = self.store.follows[""]
        for length, (weight, half) in enumerate(_TRUST[: len(tokens)], 1):
            followers = self.store.follows.get(" ".join(t.word for t in tokens[-length:]))
            if followers:
                total = sum(followers.values()) + half
                yield {
                    word: weight * (share := (uses - _SINGLE_USE) / total) * (1 + _HABIT * share**2)
                    for word, uses in followers.items()
                    if word in counted and word not in self._barred
                }
