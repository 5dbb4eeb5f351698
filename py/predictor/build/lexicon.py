"""Number the chosen words, and pack what the first shard says about them."""

from dataclasses import dataclass
from importlib.metadata import distribution
from pathlib import Path

import numpy as np
import polars as pl

from predictor.build.arrays import Array
from predictor.build.inputs.blocks import read_blocks
from predictor.build.language import language_facts
from predictor.build.recipe import Source
from predictor.errors import ForewordError
from predictor.reading import Reading
from predictor.shards import Payload
from predictor.spelling import sound
from predictor.text import MARKS, WORD, fold, plain
from predictor.vocabulary import FREQUENCY_STEP


@dataclass(frozen=True)
class WordLists:
    capitals: list[str]
    sounds: list[list[str]]
    wrong: list[str]
    right: list[str]

    @classmethod
    def read(cls, language: str, misspellings: str = "", word_list: str = "") -> "WordLists":
        facts = language_facts(language)
        if misspellings == "codespell":
            misspellings = str(codespell_dictionary())
        lists = _first_words(misspellings), _first_words(word_list)
        return cls(facts.get("capitals", "").split(), facts.get("sounds", []), *lists)


def codespell_dictionary() -> Path:
    return Path(str(distribution("codespell").locate_file("codespell_lib/data/dictionary.txt")))


def _first_words(path: str) -> list[str]:
    """A list has a word a line. What follows it, such as "->correction", is ignored."""
    blocks = read_blocks(Source(path, lines="sentences")) if path else ()
    entries = (fold(x.partition("->")[0].strip()) for block in blocks for x in block.split("\n"))
    return [entry for entry in entries if WORD.fullmatch(entry)]


class Lexicon:
    """`chosen` and `profane` have the columns word, usual and weighted."""

    def __init__(self, chosen: pl.DataFrame, profane: pl.DataFrame, lists: WordLists) -> None:
        misspelt = pl.col("word").is_in(lists.wrong)
        if lists.right:  # names and numbers are in no word list
            is_ordinary = (pl.col("word") == pl.col("usual")) & ~pl.col("word").str.contains(r"\d")
            misspelt |= is_ordinary & ~pl.col("word").str.strip_suffix("'s").is_in(lists.right)
        self.table = chosen.with_columns(
            misspelt=misspelt, plain=pl.Series(map(plain, chosen["word"]), dtype=pl.String)
        ).sort("misspelt", "plain", "word")
        if self.table["misspelt"].all():
            raise ForewordError("No word of the corpus is in the word list.")
        self.words: list[str] = [*MARKS, *self.table["usual"]]
        self._profane, self._sounds = profane, lists.sounds

    def payload(self, weighted: Array, reading: Reading) -> Payload:
        """`weighted` counts each id."""
        total = weighted.sum()
        rarity = np.round(-np.log(np.maximum(weighted / total, 1e-13)) / FREQUENCY_STEP)
        offered = self.table.filter(~pl.col("misspelt")).with_row_index("id", len(MARKS))
        said = sound(" \n ".join(offered["plain"]), self._sounds).split("\n")
        by_sound = offered.with_columns(sound=pl.Series(said).str.strip_chars()).sort(
            "sound", -pl.col("weighted").round(3), "id"
        )
        profane = zip(self._profane["usual"], self._profane["weighted"] / total, strict=True)
        return {
            "words": "\n".join(self.words),
            "misspelt_from": len(MARKS) + len(offered),
            "rarity": rarity.astype(np.uint8).tobytes(),
            "profane": {word: float(f"{share:.2g}") for word, share in profane},
            "reading": reading.packed(),
            "sounds": self._sounds,
            "by_sound": by_sound["id"].to_numpy().astype("<u2").tobytes(),
        }
