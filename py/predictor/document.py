"""The document cache: what the nearby text makes likelier."""

from collections import Counter
from collections.abc import Container

from predictor.text import LOWER
from predictor.tokens import Token
from predictor.vocabulary import Vocabulary

LOOK_BACK = 3000  # characters
LOOK_AHEAD = 1000
_RECENT = 80  # tokens that count twice
_FUNCTION_WORD = 2e-4  # words commoner than this say little by having been used


class Document:
    """Each table maps folded words to weights, which are not normalised."""

    def __init__(
        self, before: list[Token], after: list[Token], vocabulary: Vocabulary, gone: Container[str]
    ) -> None:
        usable = [t for t in after + before if t.reusable and not t.suspect and t.word not in gone]
        used = [token.word for token in usable]
        self.tokens = dict(zip(used, usable, strict=True))
        self.length = len(used)
        counts = Counter(used + used[-_RECENT:])
        self.known: dict[str, float] = {}
        self.new: dict[str, float] = {}
        for word, token in self.tokens.items():
            if token.is_new:
                self.new[word] = counts[word]
            else:
                self.known[word] = counts[word] / (_FUNCTION_WORD + vocabulary.frequency(token.id))
        self.pairs: dict[str, float] = {}
        self.triples: dict[str, float] = {}
        self.repeats = 0  # of the last token
        self.continues_name = False  # the last word has led to another, both with capitals
        ends_in_name = _is_name(before[-1])
        words = [token.word for token in before]
        place = words.index(words[-1])
        while place < len(words) - 1:
            follower = before[place + 1]
            self.repeats += 1
            if follower.reusable and follower.word in self.tokens:
                self.pairs[follower.word] = self.pairs.get(follower.word, 0) + 1
                if ends_in_name and _is_name(before[place]) and _is_name(follower):
                    self.continues_name = True
                if place and words[place - 1] == words[-2]:
                    longer = place > 1 and words[place - 2] == words[-3]
                    self.triples[follower.word] = (
                        self.triples.get(follower.word, 0) + 1 + 2 * longer
                    )
            place = words.index(words[-1], place + 1)


def _is_name(token: Token) -> bool:
    return token.shape != LOWER and token.word.partition("'")[0] != "i"
