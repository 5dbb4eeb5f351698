"""Find the words that a misspelt prefix may be meant for: by slips of the finger, and by sound."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import lru_cache

from predictor.text import plain
from predictor.vocabulary import PAST_ALL, Vocabulary

# How likely a typed prefix is, given the word, beside a prefix without a fault.
_SLIP = 2e-3
_SOUND = 5e-4
_RARE_SLIP = 0.1  # one particular wrong letter, or a fault in the first
_UNFINISHED = 0.15  # the word goes on past what is typed
_COMMON = 1e-6  # the frequency from which a word's near misses are taken for typos
_MOST_BY_SOUND = 60
_VOWELS = "aeiouy"
_DOUBLED = re.compile(r"(.)\1+")


def sound(text: str, rules: Sequence[Sequence[str]]) -> str:
    """A key that words share if they sound alike. A space in a rule is the edge of a word."""
    spoken = f" {text} "
    for letters, said in rules:
        spoken = spoken.replace(letters, said)
    return _DOUBLED.sub(r"\1", spoken[1:-1])


class Speller:
    def __init__(self, vocabulary: Vocabulary, rules: list[list[str]], by_sound: bytes) -> None:
        self._vocabulary = vocabulary
        self._rules = [(str(letters), str(said)) for letters, said in rules[:200]]
        if any(len(said) > len(letters) + 1 for letters, said in self._rules) or (
            sum(len(said) > len(letters) for letters, said in self._rules) > 4
        ):
            raise ValueError("sound rules may not inflate a word")
        self._by_sound = memoryview(by_sound).cast("H")
        self._sound_of = lru_cache(4096)(self._sound)
        self._letters_after = lru_cache(8192)(self._find_letters_after)
        self.guesses = lru_cache(256)(self._guesses)

    def _guesses(self, typed: str) -> list[tuple[int, int, float]]:
        """Ranges of ids that a plain prefix may be meant for, each with its likelihood."""
        stems = self._stems(typed, 1)
        found = list(self._sounding_like(typed)) if len(typed) > 3 else []
        if not stems and len(typed) > 5:
            stems = self._stems(typed, 2)
        for stem, likelihood in stems.items():
            low, high = self._vocabulary.span(stem)
            found.append((low, high, likelihood * _UNFINISHED))
            if self._vocabulary.keys[low] == stem:
                found.append((low, low + 1, likelihood))
        return found

    def is_likely_typo(self, word: str) -> bool:
        """Whether an unknown word is one edit from a common one."""
        vocabulary, key = self._vocabulary, plain(word)
        for stem in [key, *self._stems(key, 1)]:
            low, high = vocabulary.span(stem)
            # A last letter left off is an edit too.
            for number in range(low, min(high, low + (30 if stem == key else 2))):
                near = len(vocabulary.keys[number]) <= len(stem) + (stem == key)
                if near and vocabulary.frequency(number) >= _COMMON:
                    return True
        return False

    def _stems(self, typed: str, edits: int) -> dict[str, float]:
        """Beginnings of words that lie within so many edits."""
        keys, offered = self._vocabulary.keys, self._vocabulary.offered
        found: dict[str, float] = {}

        def walk(done: str, rest: str, left: int, likelihood: float) -> None:
            if left == 0 or not rest:
                stem = done + rest
                low = bisect_left(keys, stem, offered.start, offered.stop)
                if stem and low < offered.stop and keys[low].startswith(stem):
                    found[stem] = max(found.get(stem, 0), likelihood)
                return
            slip = likelihood * _SLIP * (1 if done else _RARE_SLIP)
            first, after = rest[0], rest[1:]
            for letter in self._letters_after(done):
                walk(done + letter, rest, left - 1, slip / 2)
                if letter == first:
                    walk(done + letter, after, left, likelihood)
                else:
                    alike = letter in _VOWELS and first in _VOWELS
                    walk(done + letter, after, left - 1, slip * (1 if alike else _RARE_SLIP))
            walk(done, after, left - 1, slip * (1 if done.endswith(first) else _RARE_SLIP))
            if after:
                swap = _SLIP * (3 if first in _VOWELS and after[0] in _VOWELS else 1)
                walk(done + after[0] + first, after[1:], left - 1, likelihood * swap)

        walk("", typed, edits, 1.0)
        found.pop(typed, None)
        return found

    def _find_letters_after(self, stem: str) -> str:
        keys, (low, high) = self._vocabulary.keys, self._vocabulary.span(stem)
        letters = ""
        while low < high:
            letter = keys[low][len(stem) : len(stem) + 1]
            letters += letter
            after = bisect_left(keys, stem + letter + PAST_ALL, low, high) if letter else 0
            low = max(after, low + 1)
        return letters

    def _sound(self, number: int) -> str:
        is_offered = number in self._vocabulary.offered
        return sound(self._vocabulary.keys[number], self._rules) if is_offered else ""

    def _sounding_like(self, typed: str) -> Iterator[tuple[int, int, float]]:
        said = sound(typed, self._rules)
        if len(said) < 2:
            return
        begin = bisect_left(self._by_sound, said, key=self._sound_of)
        for number in self._by_sound[begin : begin + _MOST_BY_SOUND]:
            heard = self._sound_of(number)
            if not heard.startswith(said):
                break
            key = self._vocabulary.keys[number]
            # The key has no vowels, so they count here, and more than other letters.
            strange = set(typed.replace("y", "i")) ^ set(key[: len(typed) + 1].replace("y", "i"))
            likeness = 0.75 ** len(strange) * 0.4 ** len(strange.intersection(_VOWELS))
            yield number, number + 1, _SOUND * likeness * (1 if heard == said else _UNFINISHED)
