"""How one model reads text: its chat spelling, its blocked words and what it drops."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from predictor.shards import Payload
from predictor.text import BLEEP, LOWER, SENTENCE_ENDS, fold, shape, split_chunk

_AROUND_A_WORD = frozenset([*SENTENCE_ENDS, *",…“”"])
_STRETCHED = re.compile(r"(.)\1\1+")
_WORD_SETS = ("dropped", "blocked", "blocked_stems", "allowed", "abbreviations")


@dataclass(frozen=True)
class Reading:
    """A model carries its reading, so that typed text is read as its corpus was."""

    rewrites: Mapping[str, str] = field(default_factory=dict)
    dropped: frozenset[str] = frozenset()
    blocked: frozenset[str] = frozenset()
    blocked_stems: frozenset[str] = frozenset()
    allowed: frozenset[str] = frozenset()
    abbreviations: frozenset[str] = frozenset()  # their full stop ends no sentence

    @classmethod
    def unpacked(cls, payload: Payload) -> "Reading":
        rewrites = {str(short): str(long) for short, long in payload["rewrites"].items()}
        return cls(rewrites, **{name: frozenset(payload[name].split()) for name in _WORD_SETS})

    def packed(self) -> Payload:
        sets = {name: " ".join(sorted(getattr(self, name))) for name in _WORD_SETS}
        return {"rewrites": dict(self.rewrites), **sets}

    def spell(self, chunk: str) -> list[str]:
        """A chunk's tokens with chat spelling written out: "2day," -> today ,"""
        tokens = split_chunk(chunk)
        if self.dropped:
            tokens = [token for token in tokens if token not in self.dropped]
        for place, token in enumerate(tokens):
            rewrite = self.rewrites.get(token.lower())
            if rewrite is not None and _stands_alone(place, tokens):
                if shape(token) != LOWER:
                    rewrite = rewrite[:1].upper() + rewrite[1:]
                return [*tokens[:place], *rewrite.split(), *tokens[place + 1 :]]
        return tokens

    def context(self, chunk: str) -> list[str]:
        """The tokens that a chunk gives as context: profanity is skipped."""
        return [token for token in self.spell(chunk) if not self.is_blocked(token)]

    def is_blocked(self, token: str) -> bool:
        word = fold(token).removesuffix("'s")
        if word in self.blocked or token == BLEEP:
            return True
        if word in self.allowed:
            return False
        if self._find_stem(word):
            return True
        shortened = (_STRETCHED.sub(short, word) for short in (r"\1", r"\1\1"))
        return _STRETCHED.search(word) is not None and any(map(self.is_blocked, shortened))

    @cached_property
    def _find_stem(self) -> Callable[[str], re.Match[str] | None]:
        return re.compile("|".join(map(re.escape, self.blocked_stems)) or "(?!)").search


def _stands_alone(place: int, tokens: list[str]) -> bool:
    """The b of "b there" is chat spelling; that of "plan B", "a/b" or "b)" is not."""
    if len(tokens[place]) == 1 and tokens[place].isupper():
        return False
    return _AROUND_A_WORD.issuperset(tokens[:place] + tokens[place + 1 :])
