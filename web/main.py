"""The Python that the worker runs. Requests and replies are JSON; each method is one request."""

import importlib
import io
import json
from collections import Counter
from functools import lru_cache
from typing import Any

from predictor import Edit, ForewordError, Learned, ModelError, Predictor
from predictor.editing import CLOSERS, without_prefix
from predictor.files import open_zip
from predictor.model import Model
from predictor.sentences import current_sentence, newly_finished
from predictor.text import fold
from predictor.vocabulary import Vocabulary
from predictor.wrapping import looks_wrapped, unwrap

ZIP = "model.zip"
_MOST_UNPACKED = 120_000_000
_WORDS_LISTED = 200
_LETTERS_ON_THE_BOARD = 72
_CHANGES = ("forget", "block", "allow", "abbreviate", "save_phrase", "remove_phrase", "erase")

Json = dict[str, Any]
_files: dict[str, Any] = {}  # JavaScript buffers, copied into Python one at a time


def receive(name: str, data: Any) -> None:
    _files[name] = data


async def install(wheel: str) -> None:
    await importlib.import_module("micropip").install(f"emfs:{wheel}", deps=False)


def _read(name: str, _most: int) -> bytes:
    if name not in _files:
        raise ModelError(f"The model's file {name} is missing.")
    return bytes(_files.pop(name).to_bytes())


def _edit(edit: Edit | None) -> Json | None:
    return edit._asdict() if edit else None


@lru_cache(1)
def _alphabet(vocabulary: Vocabulary) -> list[str]:
    """The letters that the model's language is written with, commonest first."""
    uses = Counter[str]()
    for number in sorted(vocabulary.offered, key=vocabulary.rarity.__getitem__)[:3000]:
        uses.update(fold(vocabulary.words[number]))
    letters = [c for c, _ in uses.most_common() if not c.isdigit() and c != "'"]
    if letters and letters[0].isascii():
        letters += [c for c in "abcdefghijklmnopqrstuvwxyz" if c not in letters]
    return letters[:_LETTERS_ON_THE_BOARD]


class Requests:
    predictor: Predictor

    def open(self) -> Json:
        model = Model(open_zip(io.BytesIO(_read(ZIP, 0))) if ZIP in _files else _read)
        if sum(listed.unpacked for listed in model.manifest.shards) > _MOST_UNPACKED:
            raise ModelError("This model is too large for a browser. Build it with a lower budget.")
        self.predictor = Predictor(model)
        edits = {mark: self.predictor.punctuate(mark) for mark in CLOSERS}
        return {
            "language": model.language,
            "hasContext": bool(model.manifest.having("context")),
            "closers": {mark: _edit(edit) for mark, edit in edits.items() if edit.delete_left},
        }

    def load_tables(self) -> None:
        self.predictor.model.load_tables()

    def load_context(self) -> None:
        self.predictor.model.load_context()

    def suggest(self, before: str, after: str, k: int, settings: Json) -> Json:
        predictor = self._set(settings)
        context = without_prefix(before)
        return {
            "suggestions": [each._asdict() for each in predictor.suggest(before, k, after)],
            "sentence": current_sentence(context, predictor.model.reading.abbreviations),
        }

    def phrase(self, before: str, after: str, settings: Json) -> Json | None:
        return _edit(self._set(settings).suggest_phrase(before, after))

    def continue_sentence(self, before: str, after: str, settings: Json) -> Json | None:
        return _edit(self._set(settings).continue_sentence(before, after))

    def explain(self, before: str, after: str, word: str, settings: Json) -> Json:
        found = self._set(settings).explain(before, word, after)
        return found._asdict() | {"matches": [match._asdict() for match in found.matches]}

    def alphabet(self) -> list[str]:
        return _alphabet(self.predictor.model.vocabulary)

    def finished(self, before: str, added: int, after: str, counted: list[str]) -> Json:
        abbreviations = self.predictor.model.reading.abbreviations
        new, counted = newly_finished(before, added, after, counted, abbreviations)
        return {"sentences": new, "counted": counted}

    def restore(self, exported: str) -> None:
        self.predictor.learned = Learned.parse(exported) if exported else Learned()

    def change(self, name: str, arguments: list[str]) -> str:
        """Change the learned words, and return them to be stored."""
        learned = self.predictor.learned
        if name == "learn":
            [text] = arguments
            self.predictor.learn(unwrap(text) if looks_wrapped(text) else text)
        elif name == "import":
            learned.merge(Learned.parse(*arguments))
        elif name in _CHANGES:
            getattr(learned, name)(*arguments)
        return learned.export()

    def export(self) -> str:
        return self.predictor.learned.export()

    def listing(self, search: str) -> Json:
        """Words that the model lacks come first: they are what a writer looks for."""
        learned, find = self.predictor.learned, self.predictor.model.vocabulary.find
        words = [each for each in learned.words().items() if fold(search) in fold(each[0])]
        words.sort(key=lambda each: find(fold(each[0])) is not None)
        return {
            "total": len(words),
            "words": words[:_WORDS_LISTED],
            "forgotten": sorted(learned.forgotten),
            "blocked": sorted(learned.blocked),
            "abbreviations": list(learned.abbreviations.items()),
            "phrases": learned.phrases,
        }

    def phrases(self) -> list[str]:
        return self.predictor.learned.phrases

    def _set(self, settings: Json) -> Predictor:
        for name in "auto_space", "allow_profanity", "spelling_help":
            setattr(self.predictor, name, bool(settings[name]))
        return self.predictor


_requests = Requests()


def handle(name: str, arguments: str) -> str:
    try:
        return json.dumps({"result": getattr(_requests, name)(**json.loads(arguments))})
    except ForewordError as error:
        return json.dumps({"error": str(error)})
