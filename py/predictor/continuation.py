"""String several suggestions together: ghost text, and whole sentences."""

from collections.abc import Callable
from itertools import pairwise
from typing import TYPE_CHECKING

from predictor.editing import Edit, Suggestion, closing_edit, without_prefix
from predictor.sentences import current_sentence
from predictor.text import MARKS, SENTENCE_ENDS, WORD, fold

if TYPE_CHECKING:
    from predictor.engine import Predictor

_CONFIDENT = 0.45  # for each further word of a phrase
_CONFIDENT_IN_ALL = 0.12
_LONGEST_PHRASE = 5
_SHORTEST_SENTENCE, _LONGEST_SENTENCE = 3, 25
_LETTERS_OF_A_SAVED_PHRASE = 4


def _extended(
    first: Suggestion, before: str, after: str, next_word: Callable[[str, str], Suggestion | None]
) -> Edit:
    edit = Edit(*first[2:])
    while True:
        left, right = edit.apply(before, after)
        spaced = "" if left.endswith(" ") else " "
        word = next_word(left + spaced, right)
        if word is None:
            return edit
        inserted = edit.insert + spaced + word.insert
        edit = Edit(edit.delete_left, edit.delete_right + word.delete_right, inserted)


def phrase(predictor: "Predictor", before: str, after: str) -> Edit | None:
    """The best word, and those after it for as long as the model is confident."""
    begun = current_sentence(before, predictor.model.reading.abbreviations)
    for saved in predictor.learned.phrases if len(begun) >= _LETTERS_OF_A_SAVED_PHRASE else ():
        if (
            len(saved) > len(begun)
            and fold(saved).startswith(fold(begun))
            and not after[:1].strip()
        ):
            return Edit(0, 0, saved[len(begun) :] + " " * predictor.auto_space)
    taken = predictor.suggest(before, 1, after)
    if not taken:
        return None
    confidence = taken[0].probability

    def next_word(left: str, right: str) -> Suggestion | None:
        nonlocal confidence
        if len(taken) == _LONGEST_PHRASE or confidence * _CONFIDENT < _CONFIDENT_IN_ALL / 2:
            return None
        for word in predictor.suggest(left, 1, right):
            chance = word.probability / (1 + _ending(predictor, left, right)[0])
            confidence *= chance
            is_fresh = all(word.word != earlier.word for earlier in taken)
            if chance >= _CONFIDENT and confidence >= _CONFIDENT_IN_ALL and is_fresh:
                taken.append(word)
                return word
        return None

    return _extended(taken[0], before, after, next_word)


def sentence(predictor: "Predictor", before: str, after: str) -> Edit | None:
    """Words to the end of a sentence. No pair of words comes twice, so it cannot loop."""
    said = WORD.findall(fold(without_prefix(before)[-400:]))
    begun = len(said)

    def fresh_word(left: str, right: str) -> Suggestion | None:
        pairs = set(pairwise(said))
        for word in predictor.suggest(left, 20, right):
            folded = fold(word.word)
            is_worn = said[begun:].count(folded) > (len(folded) < 4) or folded in said[-2:]
            if not is_worn and (*said[-1:], folded) not in pairs:
                said.append(folded)
                return word
        return None

    def next_word(left: str, right: str) -> Suggestion | None:
        added, word = len(said) - begun, fresh_word(left, right)
        # The longer the sentence, the sooner an ending will do.
        urge = _ending(predictor, left, right)[0] * added / (2 * _SHORTEST_SENTENCE)
        is_over = added >= _SHORTEST_SENTENCE and word is not None and urge > word.probability
        return None if is_over or added >= _LONGEST_SENTENCE else word

    first = fresh_word(before, after) or next(iter(predictor.suggest(before, 1, after)), None)
    if first is None:
        return None
    edit = _extended(first, before, after, next_word)
    left, right = edit.apply(before, after)
    if right.partition("\n")[0].strip():
        return edit
    mark = _ending(predictor, left.rstrip(" ") + " ", right)[1]
    gap = "" if closing_edit(mark, predictor.model.language) else " "
    return edit._replace(insert=edit.insert.rstrip(" ") + gap + mark + " ")


def _ending(predictor: "Predictor", before: str, after: str) -> tuple[float, str]:
    """The odds of the sentence ending here against a word following, and its likeliest mark."""
    mixture = predictor.forecast(before, after).mixture
    odds = {
        mark: mixture.scale * mixture.base.probability(MARKS.index(mark)) for mark in SENTENCE_ENDS
    }
    return sum(odds.values()), max(odds, key=odds.__getitem__)
