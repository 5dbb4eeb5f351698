"""A model in memory. It predicts from its first shard, and improves as later ones load."""

import importlib
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from predictor import mixer
from predictor.errors import MALFORMED, ForewordError, ModelError
from predictor.learned import Learned
from predictor.reading import Reading
from predictor.shards import Listed, Manifest, Payload, ReadFile, fetch, unpack
from predictor.spelling import Speller
from predictor.tables import Tables
from predictor.tokens import Tokeniser
from predictor.vocabulary import Vocabulary

if TYPE_CHECKING:
    from predictor.dense import Context


@contextmanager
def reading(part: str) -> Iterator[None]:
    try:
        yield
    except ForewordError:
        raise
    except MALFORMED as error:
        raise ModelError(f"The model's {part} cannot be read: it is damaged.") from error


class Model:
    def __init__(self, read: ReadFile) -> None:
        self._read = read
        self.manifest = Manifest(read)
        self._unpacked: dict[Listed, Payload] = {}
        self.context: Context | None = None
        self.writer: Learned | None = None
        with reading("first shard"):
            [first] = self.payloads("first")
            self.language = str(self.manifest.facts["language"])
            self.gates = {n: mixer.checked(g) for n, g in self.manifest.facts["mixer"].items()}
            self.gates.setdefault("context", self.gates["tables"])
            self.vocabulary = Vocabulary(first)
            self.reading = Reading.unpacked(first["reading"])
            self.speller = Speller(self.vocabulary, first["sounds"], first["by_sound"])
            self.tables = Tables(first["levels"], len(self.vocabulary.words))
        self.tokeniser = Tokeniser(self.reading, self.vocabulary, self.speller)

    def payloads(self, role: str) -> list[Payload]:
        return [
            self._unpacked.pop(listed, {}) or unpack(fetch(listed, self._read))
            for listed in self.manifest.having(role)
        ]

    def load_rest(self) -> None:
        """Inflate the shards on a second thread while this one imports NumPy."""
        waiting = iter([each for each in self.manifest.shards if each.role != "first"])

        def inflate() -> None:
            with suppress(ModelError):  # it is met again below, and raised there
                for listed in waiting:
                    self._unpacked[listed] = unpack(fetch(listed, self._read))

        if self.manifest.having("context") and sys.platform != "emscripten":
            (helper := threading.Thread(target=inflate)).start()
            importlib.import_module("predictor.dense")
            inflate()
            helper.join()
        self.load_tables()
        self.load_context()

    def load_tables(self) -> None:
        with reading("table of n-grams"):
            if levels := self.payloads("tables"):
                self.tables = Tables(levels, len(self.vocabulary.words))
            for payload in self.payloads("writer"):
                self.writer = Learned.parse(payload["learned"])

    def load_context(self) -> None:
        if self.manifest.having("context"):
            from predictor.dense import Context

            with reading("context part"):
                agreement = self.manifest.facts.get("agreement", (1, 0, 0))
                self.context = Context(self.payloads("context"), self.vocabulary, agreement)
