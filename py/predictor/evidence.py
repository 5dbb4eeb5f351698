"""What tables, context model and document each say at one place in a text."""

from collections.abc import Container
from math import log, log1p, sqrt
from operator import truediv
from typing import TYPE_CHECKING

from predictor.document import Document
from predictor.model import Model
from predictor.tables import MOST_ORDER
from predictor.text import LINE_ID, is_word
from predictor.tokens import Token

if TYPE_CHECKING:
    from predictor.dense import Dense

_NEW_FREQUENCY = 1e-7


class Evidence:
    """Each source is a distribution over the words on offer, given that a word comes next."""

    def __init__(
        self, model: Model, before: list[Token], after: list[Token], gone: Container[str]
    ) -> None:
        vocabulary = self._vocabulary = model.vocabulary
        self.row = row = model.tables.row([token.id for token in before[-MOST_ORDER:]])
        self.row_scale = 1 / max(
            row.mass(vocabulary.offered.start, vocabulary.offered.stop), 1e-300
        )
        self.document = document = Document(before, after, vocabulary, gone)
        cached = {
            "known": document.known,
            "new": document.new,
            "pairs": document.pairs,
            "triples": document.triples,
        }
        pairs, triples = sum(document.pairs.values()), sum(document.triples.values())
        self.features = [
            1.0,
            log1p(document.length) / 3,
            log1p(pairs),
            log1p(len(document.pairs)),
            log1p(triples),
            log1p(len(document.triples)),
            log1p(sum(document.new.values())),
            row.order / 2,
            -log(row.backoff),
            log1p(len(row.ids)) / 4,
            log(vocabulary.frequency(before[-1].id)) / 5,
            float(before[-1].is_new),
            float(before[-1].id == LINE_ID),
            float(not is_word(before[-1].word)),
            float(before[-1].shape > 0),
        ]
        followers = [document.tokens[word] for word in document.pairs]
        usual = [_NEW_FREQUENCY if t.is_new else vocabulary.frequency(t.id) for t in followers]
        self.context: Dense | None = None
        if model.context:
            self.context, peak, unknown = model.context.predict(before, row)
            # The document's words again, each as far as it fits here.
            fits = self.context.probabilities([document.tokens[w].id for w in document.known])
            weights = document.known.items()
            cached["fitting"] = {w: x * fit for (w, x), fit in zip(weights, fits, strict=True)}
            fitting = sum(cached["fitting"].values())
            self.features += [peak, log(unknown + 1e-6) / 3, log(fitting + 1e-3) / 3]
            ids = [token.id for token in followers]
            lifts = map(truediv, self.context.probabilities(ids), map(vocabulary.frequency, ids))
            self.features.append(log1p(sum(map(sqrt, lifts))))
        # A stored gate has weights for the first so many features, so new ones go last.
        self.features += [
            float(document.continues_name),
            log1p(document.repeats),
            -sum(map(log, usual)) / (5 * len(usual) or 1),
        ]
        # Each with the factor that makes it sum to one.
        self.cached = {
            name: (table, 1 / total)
            for name, table in cached.items()
            if (total := sum(table.values())) > 0
        }

    def sources(self) -> list[str]:
        return ["tables", *(["context"] if self.context else []), *self.cached]

    def probabilities(self, word: str) -> dict[str, float]:
        found = dict.fromkeys(self.sources(), 0.0)
        found |= {name: table.get(word, 0) * scale for name, (table, scale) in self.cached.items()}
        number = self._vocabulary.find(word)
        if number is not None and number in self._vocabulary.offered:
            found["tables"] = self.row.probability(number) * self.row_scale
            if self.context:
                found["context"] = self.context.probability(number)
        return found
