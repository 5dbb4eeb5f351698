"""Make a model from an ARPA file."""

import logging
import re
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import IO

import numpy as np
import polars as pl

from predictor import mixer
from predictor.build.encoding import encode
from predictor.build.inputs.formats import decoded
from predictor.build.inputs.walk import find_files
from predictor.build.language import make_reading
from predictor.build.lexicon import Lexicon, WordLists
from predictor.build.ngrams import Level, Scores, unigrams
from predictor.build.output import Built
from predictor.build.recipe import Source
from predictor.build.tabling import STARTER_NGRAMS, pack_tables
from predictor.errors import ForewordError
from predictor.reading import Reading
from predictor.shards import pack
from predictor.tables import MOST_ORDER
from predictor.text import LINE, LINE_ID, MARKS, fold, is_word, split_chunk
from predictor.vocabulary import MOST_WORDS

log = logging.getLogger(__name__)
MOST_NGRAMS = 30_000_000
_LONGEST_LINE = 2000
_UNSEEN = -12.0


def import_arpa(source: Source, language: str) -> Built:
    sections = []
    for found in islice(find_files(source.path, source.members), 1):
        with found.opened() as file:
            sections = _read_sections(decoded(file, source))
    if not sections:
        raise ForewordError(f"{source.path} holds no ARPA file.")
    reading = make_reading(language, spell_out=())
    lexicon, ids = _vocabulary(sections[0], reading, WordLists.read(language))
    frames = _closed([_numbered(frame, ids) for frame in sections], len(lexicon.words))
    levels, scores = _trie(frames)
    kept = list(map(len, levels))
    log.info("Kept %s of %s n-grams", f"{sum(kept[1:]):,}", f"{sum(map(len, sections[1:])):,}")
    encoded, words = (
        encode(levels, scores, keep_empty_rows=True),
        lexicon.payload(scores[0].probabilities, reading),
    )
    if sum(kept[1:]) <= STARTER_NGRAMS:
        shards = [pack("first", words | {"levels": encoded})]
    else:
        shards = [pack("first", words | {"levels": encoded[:1]}), *pack_tables(encoded)]
    facts = {"language": language, "mixer": {"tables": mixer.TABLES_ALONE}}
    return Built(facts | {"recipe": {"arpa": source.name}, "ngrams": {"kept": kept}}, shards)


def _read_sections(file: IO[str]) -> list[pl.DataFrame]:
    lines = filter(None, map(str.strip, iter(lambda: file.readline(_LONGEST_LINE), "")))
    if "\\data\\" not in islice(lines, 100):
        raise ForewordError("it is not an ARPA file: it has no \\data\\ line.")
    counts: list[int] = []
    while declared := re.fullmatch(r"ngram \d ?= *(\d{1,12})", line := next(lines, "")):
        counts.append(int(declared[1]))
        if len(counts) > MOST_ORDER or sum(counts) > MOST_NGRAMS:
            raise ForewordError(
                f"it is past the limits of order {MOST_ORDER} and {MOST_NGRAMS:,} n-grams."
            )
    sections = []
    for order, count in enumerate(counts, 1):
        if line != f"\\{order}-grams:":
            raise ForewordError(f"its {order}-grams do not start where its counts say.")
        sections.append(_read_section(lines, order, count))
        line = next(lines, "")
    if line != "\\end\\":
        raise ForewordError(
            "it is cut short, or its counts are wrong: \\end\\ is not in its place."
        )
    return sections


def _read_section(lines: Iterator[str], order: int, count: int) -> pl.DataFrame:
    fields = pl.col("line").str.extract_all(r"[^ \t]+")

    def field(place: int) -> pl.Expr:
        return fields.list.get(place, null_on_oob=True)

    frame = pl.DataFrame({"line": list(islice(lines, count))}, {"line": pl.String}).select(
        "line",
        *(field(n + 1).alias(f"w{n}") for n in range(order)),
        p=field(0).cast(pl.Float64, strict=False).clip(-99),
        backoff=field(order + 1).fill_null("0").cast(pl.Float64, strict=False).clip(-99),
        width=fields.list.len(),
    )
    is_sound = (
        (pl.col("p") <= 0)
        & (pl.col("backoff") < 30)
        & pl.col("width").is_between(order + 1, order + 2)
    )
    for line in frame.filter(~is_sound.fill_null(False))["line"].head(1):
        raise ForewordError(f"this is not a line of {order}-grams: {line[:80]}")
    return frame.drop("line", "width")


def _vocabulary(
    first: pl.DataFrame, reading: Reading, lists: WordLists
) -> tuple[Lexicon, dict[str, int]]:
    """Tokens that our tokeniser would not give are left out, as is profanity."""
    usual = {fold(word): word for word in lists.capitals}
    tokens = [
        (fold(token), usual.get(token, token), 10**p, reading.is_blocked(token))
        for token, p in first.sort("p", "w0", descending=True).select("w0", "p").iter_rows()
        if is_word(token) and [fold(part) for part in split_chunk(token)] == [fold(token)]
    ]
    schema = {"word": pl.String, "usual": pl.String, "weighted": pl.Float64, "blocked": pl.Boolean}
    words = pl.DataFrame(tokens, schema, orient="row").unique(
        "word", keep="first", maintain_order=True
    )
    chosen = words.filter(~pl.col("blocked")).head(MOST_WORDS - len(MARKS))
    if chosen.is_empty():
        raise ForewordError("The ARPA file has no words.")
    lexicon = Lexicon(chosen, words.filter("blocked").head(1000), lists)
    numbers = {fold(word): number for number, word in enumerate(lexicon.words) if word != LINE}
    ids = {token: numbers[fold(token)] for token in first["w0"] if fold(token) in numbers}
    return lexicon, ids | {"<s>": LINE_ID, "</s>": LINE_ID}


def _names(order: int) -> list[str]:
    return [f"w{n}" for n in range(order)]


def _numbered(frame: pl.DataFrame, ids: dict[str, int]) -> pl.DataFrame:
    names = _names(frame.width - 2)
    if len(names) == 1:  # <s> brings the line token's backoff weight, and </s> its probability
        frame = frame.with_columns(
            p=pl.when(pl.col("w0") != "<s>").then("p"),
            backoff=pl.when(pl.col("w0") != "</s>").then("backoff"),
        )
    else:
        frame = frame.filter(
            pl.all_horizontal(pl.col(names[1:]) != "<s>", pl.col(names[:-1]) != "</s>")
        )
    numbered = frame.with_columns(
        pl.col(names).replace_strict(ids, default=None, return_dtype=pl.Int32)
    )
    # Where spellings differ only in case, the likeliest stands for all.
    likeliest = numbered.drop_nulls(names).sort(
        "p", descending=True, nulls_last=True, maintain_order=True
    )
    return likeliest.group_by(names).agg(pl.col("p", "backoff").drop_nulls().first())


def _closed(frames: list[pl.DataFrame], words: int) -> list[pl.DataFrame]:
    """Pruned files may lack the shorter parts of an n-gram. Add those, with no scores yet."""
    while len(frames) > 1 and frames[-1].is_empty():
        frames.pop()
    for order in range(len(frames), 0, -1):
        names = _names(order)
        parts = [pl.DataFrame({"w0": np.arange(words, dtype=np.int32)})] if order == 1 else []
        for above in frames[order : order + 1]:
            parts += [above.select(names), _suffixes(above, order + 1).select(names)]
        every = pl.concat([frames[order - 1].select(names), *parts]).unique()
        frames[order - 1] = every.join(frames[order - 1], names, how="left").sort(names)
    return frames


def _suffixes(frame: pl.DataFrame, order: int) -> pl.DataFrame:
    return frame.select(pl.col(f"w{n + 1}").alias(f"w{n}") for n in range(order - 1))


def _trie(frames: list[pl.DataFrame]) -> tuple[list[Level], list[Scores]]:
    first = 10 ** frames[0]["p"].fill_null(_UNSEEN).clip(_UNSEEN).to_numpy()
    levels, scores = [unigrams(first, first)], [Scores(first, np.ones(1))]
    for order, (below, frame) in enumerate(pairwise(frames), 2):
        index = below.select(_names(order - 1)).with_row_index()
        parents, suffixes = (
            part.join(index, _names(order - 1), how="left", maintain_order="left")["index"]
            .cast(pl.Int32)
            .to_numpy()
            for part in (frame, _suffixes(frame, order))
        )
        backoffs, given = (
            10 ** below["backoff"].fill_null(0).to_numpy(),
            10 ** frame["p"].to_numpy(),
        )
        implied = backoffs[parents] * scores[-1].probabilities[suffixes]
        probabilities = np.where(np.isnan(given), implied, given)
        words = frame[f"w{order - 1}"].to_numpy()
        levels.append(Level(parents, suffixes, words, probabilities, probabilities))
        scores.append(Scores(probabilities, backoffs))
    return levels, scores
