"""Why a word was offered."""

from typing import NamedTuple

from predictor.forecast import Forecast
from predictor.model import Model
from predictor.text import LINE_ID, fold

_TOKENS_SHOWN = 10


class Match(NamedTuple):
    order: int
    ngram: list[str]
    found: bool  # whether the tables hold this n-gram
    score: float  # what the tables give the word, up to this order


class Explanation(NamedTuple):
    word: str
    read_as: list[str]  # the last tokens of the context, as the model read them
    matches: list[Match]
    parts: dict[str, float]  # what tables, context, document and learned words each gave


def explain(model: Model, forecast: Forecast, word: str) -> Explanation:
    tokens, folded = forecast.tokens[-_TOKENS_SHOWN:], fold(word)
    number, matches = model.vocabulary.find(folded), []
    for length in range(min(model.tables.order, len(tokens) + 1)):
        context = tokens[len(tokens) - length :]
        if any(token.id == LINE_ID for token in context[1:]):
            break
        row = model.tables.row([token.id for token in context])
        found = number is not None and row.order == length + 1 and row.place(number) is not None
        score = 0.0 if number is None else row.probability(number)
        matches.append(Match(length + 1, [*(t.word for t in context), folded], found, score))
    total = forecast.mixture.mass("")
    parts = {name: part / total for name, part in forecast.parts(folded).items()}
    return Explanation(word, [token.spelling for token in tokens], matches, parts)
