"""The public face of the package."""

import os
from functools import lru_cache
from pathlib import Path

from predictor import continuation
from predictor.completion import complete
from predictor.document import LOOK_AHEAD, LOOK_BACK
from predictor.editing import (
    Edit,
    Slot,
    Suggestion,
    closing_edit,
    starts_sentence,
    typed_prefix,
    without_prefix,
)
from predictor.explanation import Explanation, explain
from predictor.files import open_model, shipped_model
from predictor.forecast import Forecast
from predictor.habits import Habits
from predictor.learned import Learned
from predictor.model import Model
from predictor.text import LINE_ID, LONGEST_WORD, SENTENCE_ENDS, fold, is_word
from predictor.tokens import Token


class Predictor:
    """Suggestions are a pure function of the text, the settings below and `learned`."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.learned = Learned()
        self.learning = True
        self.allow_profanity = False
        self.auto_space = True
        self.spelling_help = True
        self._forecast = lru_cache(8)(self._make_forecast)
        self._habits = lru_cache(2)(lambda store, _state: Habits(store, model))

    @classmethod
    def load(cls, path: str | os.PathLike[str] | None = None) -> "Predictor":
        """Open a model's folder or zip, by default the shipped English model."""
        model = Model(open_model(shipped_model() if path is None else Path(path)))
        model.load_rest()
        return cls(model)

    def suggest(self, before: str, k: int = 5, after: str = "") -> list[Suggestion]:
        """Up to k words for the caret that stands between `before` and `after`, best first."""
        typed = typed_prefix(before)
        if k < 1 or len(typed) > LONGEST_WORD:
            return []
        context = _near(before, len(before) - len(typed))
        forecast, folded = self.forecast(context, after), fold(typed)
        has_capital, abbreviations = typed[:1].isupper(), self.model.reading.abbreviations
        opens = (has_capital or not typed) and starts_sentence(context, abbreviations)
        mixture = forecast.after_a_capital if has_capital and not opens else forecast.mixture
        slot = Slot(context, typed, after, opens, self.auto_space)
        blocked = self.learned.blocked
        found = complete(self.model, mixture, folded, k, blocked, self.spelling_help)
        suggestions = [slot.fill(forecast.spelling(word), p) for p, word in found]
        if long := self.learned.abbreviations.get(folded):
            others = [
                s._replace(probability=0.0) for s in suggestions if fold(s.word) != fold(long)
            ]
            return [slot.fill(long, 1.0), *others[: k - 1]]
        return suggestions

    def suggest_phrase(self, before: str, after: str = "") -> Edit | None:
        """The best word, with the words after it if the model is confident of them."""
        return continuation.phrase(self, before, after)

    def continue_sentence(self, before: str, after: str = "") -> Edit | None:
        """Likely words from the caret to the end of a sentence."""
        return continuation.sentence(self, before, after)

    def punctuate(self, mark: str) -> Edit:
        """The edit for a character typed straight after a suggestion that brought a space."""
        return closing_edit(mark, self.model.language) or Edit(0, 0, mark)

    def explain(self, before: str, word: str, after: str = "") -> Explanation:
        """What speaks for a word at the caret, before any of its letters is typed."""
        return explain(self.model, self.forecast(without_prefix(before), after), word)

    def learn(self, text: str) -> None:
        """Count a text's words and phrases as the writer's own, unless `learning` is off."""
        if self.learning:
            tokens = self.model.tokeniser.read(text)
            self.learned.count(map(self._judged, tokens, [tokens[0], *tokens]))

    def forecast(self, context: str, after: str = "") -> Forecast:
        """The mixed evidence for the word that follows a context."""
        # The first chunk ahead may be the rest of this word, and the last may be cut.
        ahead = after[:LOOK_AHEAD].lstrip().partition(" ")[2] if after else ""
        if len(after) > LOOK_AHEAD:
            ahead = ahead.rpartition(" ")[0]
        model, learned = self.model, self.learned
        state = (model.tables, model.context, learned, learned.revision)
        return self._forecast(_near(context, len(context)), ahead, self.allow_profanity, state)

    def _make_forecast(self, context: str, ahead: str, profanity: bool, _: object) -> Forecast:
        model, read = self.model, self.model.tokeniser.read
        stores = [s for s in (model.writer, self.learned) if s and "" in s.follows]
        habits = [self._habits(store, (store.revision, model.context)) for store in stores]
        return Forecast(model, read(context), read(ahead), self.learned, habits, profanity)

    def _judged(self, token: Token, previous: Token) -> Token:
        """A capital that opens a sentence does not show that a new word is a name."""
        opens = previous.word in SENTENCE_ENDS or previous.id == LINE_ID
        if opens and token.is_new and token.reusable and is_word(token.word):
            return token._replace(suspect=self.model.speller.is_likely_typo(token.word))
        return token


def _near(text: str, end: int) -> str:
    """The text that counts as context, from the first whole chunk within reach."""
    if end <= LOOK_BACK:
        return text[:end]
    near = text[end - LOOK_BACK : end]
    first_space = min((at for space in " \n" if (at := near.find(space)) >= 0), default=0)
    return near[first_space:]
