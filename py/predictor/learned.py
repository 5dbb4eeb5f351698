"""What is learned from one writer, with their own shortcuts. It suits any model."""

import hashlib
import json
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from predictor.errors import MALFORMED, ForewordError
from predictor.text import LONGEST_WORD, WORD, fold, is_word
from predictor.tokens import Token

VERSION = 1
MOST_COUNTS = 70_000  # words, pairs and triples together
MOST_WAITING = 5000
MOST_ENTRIES = 5000  # in each list that the writer keeps
LONGEST_PHRASE = 1000
MOST_BYTES = 32_000_000
_KIND = "foreword-learned"
_MOST_USES = 10**9


class Learned:
    def __init__(self) -> None:
        # A context of up to two folded tokens, joined by a space -> what followed, how often.
        self.follows: dict[str, dict[str, int]] = {}
        self.spellings: dict[str, str] = {}  # of words that the model lacked
        self.forgotten: set[str] = set()
        self.blocked: set[str] = set()
        self.abbreviations: dict[str, str] = {}
        self.phrases: list[str] = []
        self.revision = 0
        # Uses of new words that may yet prove to be typos. Only their hashes are kept.
        self._waiting: dict[str, int] = {}

    def words(self) -> dict[str, int]:
        """The learned words with their counts, commonest first."""
        counts = sorted(self.follows.get("", {}).items(), key=lambda item: (-item[1], item[0]))
        return {self.spellings.get(word, word): count for word, count in counts}

    def count(self, tokens: Iterable[Token]) -> None:
        context: list[str] = []
        for token in tokens:
            if not is_word(token.word):
                context = [*context[-1:], token.word]
            elif uses := self._admitted_uses(token):
                self._add("", token.word, uses)
                for begin in range(len(context)):
                    self._add(" ".join(context[begin:]), token.word, 1)
                context = [*context[-1:], token.word]
            else:
                context = []
        self._changed()

    def forget(self, word: str) -> None:
        """Unlearn a word for good. The model may still offer it if it is one of its own."""
        folded = self._noted(word, self.forgotten)
        self._remove({folded})

    def block(self, word: str) -> None:
        """Never offer a word."""
        folded = self._noted(word, self.blocked)
        self._remove({folded})

    def allow(self, word: str) -> None:
        """Undo `forget` or `block`."""
        self.forgotten.discard(fold(word))
        self.blocked.discard(fold(word))
        self._changed()

    def abbreviate(self, short: str, long: str) -> None:
        """Offer `long` when `short` is typed. An empty `long` removes the abbreviation."""
        if long:
            _make_room(self.abbreviations)
            self.abbreviations[_word(short)] = _phrase(long)
        else:
            self.abbreviations.pop(fold(short), None)
        self._changed()

    def save_phrase(self, phrase: str) -> None:
        if _phrase(phrase) not in self.phrases:
            _make_room(self.phrases)
            self.phrases.append(_phrase(phrase))
        self._changed()

    def remove_phrase(self, phrase: str) -> None:
        self.phrases = [other for other in self.phrases if other != phrase]
        self._changed()

    def erase(self) -> None:
        vars(self).update(vars(Learned()) | {"revision": self.revision + 1})

    def merge(self, other: "Learned") -> None:
        for mine in ("forgotten", "blocked", "abbreviations", "phrases"):
            if len({*getattr(self, mine), *getattr(other, mine)}) > MOST_ENTRIES:
                raise ForewordError(f"Together the lists would pass {MOST_ENTRIES} entries.")
        for context, followers in other.follows.items():
            for word, uses in followers.items():
                self._add(context, word, uses)
        for digest, uses in other._waiting.items():
            self._waiting[digest] = self._waiting.get(digest, 0) + uses
        self.spellings = other.spellings | self.spellings
        self.abbreviations = other.abbreviations | self.abbreviations
        self.phrases = list(dict.fromkeys(self.phrases + other.phrases))
        self.forgotten |= other.forgotten
        self.blocked |= other.blocked
        self._remove(self.forgotten | self.blocked)

    def export(self) -> str:
        lists = {"forgotten": sorted(self.forgotten), "blocked": sorted(self.blocked)}
        tables = {"follows": self.follows, "spellings": self.spellings, "waiting": self._waiting}
        own = {"abbreviations": self.abbreviations, "phrases": self.phrases}
        whole = {"kind": _KIND, "version": VERSION, **lists, **own, **tables}
        return json.dumps(whole, separators=(",", ":"))

    @classmethod
    def parse(cls, exported: str | bytes) -> "Learned":
        if len(exported) > MOST_BYTES:
            raise ForewordError(f"Learned words may take {MOST_BYTES // 10**6} MB at most.")
        try:
            data = json.loads(exported.lstrip("\ufeff") if isinstance(exported, str) else exported)
            if data["kind"] != _KIND:
                raise ValueError("another kind of file")
            if data["version"] > VERSION:
                raise ForewordError("These words were saved by a newer Foreword. Update it first.")
            return cls._from_data(data)
        except ForewordError:
            raise
        except MALFORMED as error:
            raise ForewordError("This is not a file of learned words, or it is damaged.") from error

    def save(self, path: str | os.PathLike[str]) -> None:
        """The old file stays whole until the new one is. Only its owner may read it."""
        import tempfile

        with tempfile.NamedTemporaryFile(dir=Path(path).parent, delete=False) as file:
            file.write(self.export().encode())
        Path(file.name).replace(path)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Learned":
        with Path(path).open("rb") as file:
            return cls.parse(file.read(MOST_BYTES + 1))

    @classmethod
    def _from_data(cls, data: dict[str, Any]) -> "Learned":
        store = cls()
        store.follows = {key: _counts(row) for key, row in data["follows"].items() if row}
        every_word = set[str]().union(*store.follows.values())
        if any(_word(word) != word for word in every_word):
            raise ValueError("a word is not folded")
        store._waiting = _counts(data["waiting"])
        store.spellings = {_word(spelling): spelling for spelling in data["spellings"].values()}
        store.forgotten = set(map(_word, data["forgotten"][:MOST_ENTRIES]))
        store.blocked = set(map(_word, data["blocked"][:MOST_ENTRIES]))
        store.abbreviations = {_word(s): _phrase(full) for s, full in data["abbreviations"].items()}
        store.phrases = list(map(_phrase, data["phrases"][:MOST_ENTRIES]))
        store._changed()
        return store

    def _admitted_uses(self, token: Token) -> int:
        """A name is learned at once, another new word at its second use, a typo at its third."""
        word = token.word
        if not token.reusable or word in self.forgotten or word in self.blocked:
            return 0
        if not token.is_new or word in self.follows.get("", ()):
            return 1
        digest = hashlib.sha256(word.encode()).hexdigest()[:10]
        uses = self._waiting.pop(digest, 0) + 1
        if uses < (3 if token.suspect else 1 if token.spelling != word else 2):
            self._waiting[digest] = uses
            return 0
        self.spellings[word] = token.spelling
        return uses

    def _add(self, context: str, word: str, uses: int) -> None:
        followers = self.follows.setdefault(context, {})
        followers[word] = min(followers.get(word, 0) + uses, _MOST_USES)

    def _noted(self, word: str, listed: set[str]) -> str:
        _make_room(listed)
        listed.add(_word(word))
        return fold(word)

    def _remove(self, words: set[str]) -> None:
        if words:
            self.follows = {
                context: kept
                for context, followers in self.follows.items()
                if words.isdisjoint(context.split())
                and (kept := {w: uses for w, uses in followers.items() if w not in words})
            }
            self.spellings = {w: s for w, s in self.spellings.items() if w not in words}
        self._changed()

    def _changed(self) -> None:
        self.revision += 1
        for digest in list(self._waiting)[:-MOST_WAITING]:
            del self._waiting[digest]
        excess = sum(map(len, self.follows.values())) - MOST_COUNTS
        if excess > 0:
            self._shed(excess + MOST_COUNTS // 10)

    def _shed(self, surplus: int) -> None:
        """Drop the least used; of those the longest, and of those the oldest."""
        entries = [
            (uses - context.count(" ") / 2 + 2 * (not context), context, word)
            for context, followers in self.follows.items()
            for word, uses in followers.items()
        ]
        for _, context, word in sorted(entries, key=lambda entry: entry[0])[:surplus]:
            del self.follows[context][word]
            if not context:
                self.spellings.pop(word, None)
            if not self.follows[context]:
                del self.follows[context]


def _word(word: str) -> str:
    if len(word) > 2 * LONGEST_WORD or not WORD.fullmatch(word):
        raise ForewordError(f"“{word[:LONGEST_WORD]}” is not one word.")
    return fold(word)


def _phrase(phrase: str) -> str:
    if not 0 < len(phrase.strip()) <= LONGEST_PHRASE:
        raise ForewordError(f"A phrase needs from 1 to {LONGEST_PHRASE} characters.")
    return str.strip(phrase)


def _counts(counts: dict[str, int]) -> dict[str, int]:
    if not all(type(uses) is int and 0 < uses <= _MOST_USES for uses in counts.values()):
        raise ValueError("a count is out of range")
    return counts


def _make_room(entries: set[str] | list[str] | dict[str, str]) -> None:
    if len(entries) >= MOST_ENTRIES:
        raise ForewordError(f"This list is full at {MOST_ENTRIES} entries. Remove one first.")
