"""All the evidence at one place, mixed. It is made once a word, and serves each of its keys."""

from functools import cached_property

from predictor import mixer
from predictor.evidence import Evidence
from predictor.habits import Habits
from predictor.learned import Learned
from predictor.model import Model
from predictor.ranking import Mixture, Weighted
from predictor.text import fold
from predictor.tokens import Token

_LEADERS = 3


class Forecast:
    def __init__(
        self,
        model: Model,
        tokens: list[Token],
        after: list[Token],
        learned: Learned,
        habits: list[Habits],
        allow_profanity: bool,
    ) -> None:
        self.tokens, self._context = tokens, model.context
        self._vocabulary = vocabulary = model.vocabulary
        self.evidence = evidence = Evidence(model, tokens, after, learned.forgotten)
        gate = model.gates["context" if evidence.context else "tables"]
        self.shares = shares = mixer.shares(gate, evidence.features, evidence.sources())
        self._habits = habits
        self._followers = [table for habit in habits for table in habit.followers(tokens)]
        tables = [
            (t, scale * shares[n]) for n, (t, scale) in evidence.cached.items() if n in shares
        ]
        added: dict[str, float] = {}
        for table, scale in tables + [(table, 1.0) for table in self._followers]:
            for word, weight in table.items():
                added[word] = added.get(word, 0) + weight * scale
        extras = [habit.words for habit in habits]
        self._profane = {fold(w): w for w in vocabulary.profane} if allow_profanity else {}
        extras.append(Weighted({f: vocabulary.profane[w] for f, w in self._profane.items()}))
        row_share = shares["tables"] * evidence.row_scale
        if evidence.context is None:
            self.mixture = Mixture(vocabulary, evidence.row, row_share, [Weighted(added), *extras])
            return
        dense = evidence.context.blended(shares.get("context", 0), evidence.row, row_share)
        for habit in habits:
            if habit.tilt is not None:
                dense.rescale(habit.tilt, vocabulary.offered)
        # Folding known words into the vector leaves less to do at each key.
        known = {n: added.pop(w) for w in list(added) if (n := vocabulary.find(w)) is not None}
        dense.add(list(known), known.values())
        self._dense, self._extras = dense, [Weighted(added), *extras]
        self.mixture = Mixture(vocabulary, dense, 1.0, self._extras)

    @cached_property
    def after_a_capital(self) -> Mixture:
        """A capital in mid-sentence speaks for a name. Words that were already leading stay."""
        if self._context is None:
            return self.mixture
        offered, used = self._vocabulary.offered, self.evidence.document.tokens.values()
        spared = [n for _, n in self._dense.best(offered.start, offered.stop, _LEADERS)]
        names = self._context.as_names(self._dense, spared + [t.id for t in used if t.shape])
        return Mixture(self._vocabulary, names, 1.0, self._extras)

    def spelling(self, word: str) -> str:
        """A folded word in its usual case."""
        number = self._vocabulary.find(word)
        if number is not None:
            return self._vocabulary.words[number]
        if token := self.evidence.document.tokens.get(word):
            return token.spelling
        stores = [habit.store.spellings for habit in self._habits]
        return next((known[word] for known in [*stores, self._profane] if word in known), word)

    def parts(self, word: str) -> dict[str, float]:
        """What each kind of evidence adds to a word's score."""
        found = self.evidence.probabilities(word)
        given = {name: share * found[name] for name, share in self.shares.items()}
        parts = {"tables": given.pop("tables"), "context": given.pop("context", 0.0)}
        parts["document"] = sum(given.values())
        # Learning also tilts the other parts, so its own is whatever they leave unexplained.
        rest = self.mixture.score(word) - sum(parts.values())
        return parts | {"learned": max(rest, 0.0) if self._habits else 0.0}
