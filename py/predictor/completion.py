"""The best words for what is typed so far: those that match it, and those it may be meant for."""

from collections.abc import Callable, Collection, Iterator
from difflib import get_close_matches
from functools import lru_cache

from predictor.model import Model
from predictor.ranking import Mixture
from predictor.tables import BY_PROBABILITY
from predictor.text import fold, plain, starts_as_typed
from predictor.vocabulary import Vocabulary

_FEW_MATCHES = 8  # with more words than this to offer, the prefix is taken to be right
_SHORTEST_TO_CORRECT = 3
_WORDS_OF_AN_ELISION = 6
_FREQUENCY_OF_AN_ELISION = 2e-4
_ELIDED = 0.01
_STRAY_APOSTROPHE = 0.02
_GUESSES_A_STEM = 4
_SLIP_IN_OWN_WORD = 1e-3


def complete(
    model: Model, mixture: Mixture, typed: str, k: int, blocked: Collection[str], correct: bool
) -> list[tuple[float, str]]:
    """Folded words with their probabilities, given the folded prefix."""
    key = plain(typed)
    low, high = model.vocabulary.span(key)
    if key == typed:
        matches, mass = high - low, mixture.mass(key)
        found = _allowed(lambda depth: mixture.best(key, depth), k, blocked)
    else:
        listed = {word for word in mixture.listed(key) if starts_as_typed(word, typed)}
        words = listed.union(_matching(model.vocabulary, typed))
        found = sorted(((mixture.score(word), word) for word in words), reverse=True)
        matches, mass = len(found), sum(map(BY_PROBABILITY, found))
        found = [entry for entry in found if entry[1] not in blocked]
    if matches < _FEW_MATCHES:
        others = dict(_elided(model.vocabulary, mixture, typed))
        if correct and len(key) >= _SHORTEST_TO_CORRECT and not others and typed[-1].isalpha():
            others = _corrections(model, mixture, typed, key)
            others.update(_own_corrections(model.vocabulary, mixture, key))
        taken = {word for _, word in found}
        more = [
            (p, word) for word, p in others.items() if word not in taken and word not in blocked
        ]
        mass += sum(map(BY_PROBABILITY, more))
        found = sorted(found + more, key=BY_PROBABILITY, reverse=True)
    return [(score / mass, word) for score, word in found[:k] if score > 0]


def _allowed(
    best: Callable[[int], list[tuple[float, str]]], k: int, blocked: Collection[str]
) -> list[tuple[float, str]]:
    depth = k
    while True:
        found = best(depth)
        kept = [entry for entry in found if entry[1] not in blocked] if blocked else found
        if len(kept) >= k or len(found) < depth:
            return kept
        depth *= 2


@lru_cache(256)
def _matching(vocabulary: Vocabulary, typed: str) -> list[str]:
    words = map(fold, vocabulary.words[slice(*vocabulary.span(plain(typed)))])
    return [w for w in words if ("'" in w or not w.isascii()) and starts_as_typed(w, typed)]


def _elided(vocabulary: Vocabulary, mixture: Mixture, typed: str) -> Iterator[tuple[str, float]]:
    """l'écr may lead to l'écran, though the corpus had only écran."""
    head, apostrophe, rest = typed.rpartition("'")
    if rest and head and _is_elision(vocabulary, head + apostrophe):
        for score, word in mixture.best(plain(rest), 4 * _FEW_MATCHES):
            if "'" not in word and starts_as_typed(word, rest):
                yield f"{head}'{word}", score * _ELIDED


@lru_cache(64)
def _is_elision(vocabulary: Vocabulary, head: str) -> bool:
    """French l' is common and starts many words. English I' and O' are only one or the other."""
    words = [word for word in _matching(vocabulary, head) if len(word) > len(head) + 2]
    frequency = sum(vocabulary.frequency(vocabulary.find(word) or 0) for word in words)
    return len(words) >= _WORDS_OF_AN_ELISION and frequency > _FREQUENCY_OF_AN_ELISION


def _corrections(model: Model, mixture: Mixture, typed: str, key: str) -> dict[str, float]:
    found: dict[str, float] = {}
    base, words = mixture.base, model.vocabulary.words
    unmarked = typed.replace("'", "")
    stray = [(*model.vocabulary.span(key), _STRAY_APOSTROPHE)] if unmarked != typed else []
    for low, high, likelihood in stray + model.speller.guesses(key):
        many = high - low != 1
        for p, n in (
            base.best(low, high, _GUESSES_A_STEM) if many else [(base.probability(low), low)]
        ):
            # A word that has the letters but not the typed accent is ruled out, not misspelt.
            word = fold(words[n])
            if not model.vocabulary.keys[n].startswith(key) or (
                stray and starts_as_typed(word, unmarked) and not starts_as_typed(word, typed)
            ):
                # Whoever misspells a word may have puzzled the model with those before it, too.
                chance = 0.8 * mixture.scale * p + 0.2 * model.vocabulary.frequency(n)
                found[word] = max(found.get(word, 0), chance * likelihood)
    return found


def _own_corrections(
    vocabulary: Vocabulary, mixture: Mixture, key: str
) -> Iterator[tuple[str, float]]:
    """The document's and the writer's new words are few, and in no index."""
    starts = {w: plain(w)[: len(key)] for w in mixture.listed(key[0]) if vocabulary.find(w) is None}
    close = get_close_matches(key, set(starts.values()) - {key}, _GUESSES_A_STEM, cutoff=0.75)
    for word in sorted(word for word, start in starts.items() if start in close):
        yield word, mixture.score(word) * _SLIP_IN_OWN_WORD
