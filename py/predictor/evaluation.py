"""Score a predictor on text, as a user who never slips would meet it."""

import math
import re
import statistics
import time
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from predictor.engine import Predictor
from predictor.model import Model
from predictor.text import LINE_ID, UNKNOWN_ID, WORD, fold
from predictor.tokens import LINE_TOKEN

_LISTS = (3, 5)
_CALIBRATION_EDGES = (0, 0.05, 0.15, 0.25, 0.35, 0.5, 0.7, 1.01)


@dataclass
class _Record:
    ranks: list[float] = field(default_factory=list)
    saved: dict[int, int] = field(default_factory=lambda: dict.fromkeys(_LISTS, 0))
    at_start: list[float] = field(default_factory=list)
    in_word: list[float] = field(default_factory=list)
    offers: list[tuple[float, bool]] = field(default_factory=list)
    unknown: int = 0


def first_documents(text: str, words: int) -> Iterator[str]:
    """Whole documents, until they hold so many words."""
    for document in re.split(r"\n\s*\n", unicodedata.normalize("NFC", text).strip()):
        yield document
        words -= len(WORD.findall(document))
        if words <= 0:
            return


def evaluate(predictor: Predictor, documents: list[str], learn: bool = False) -> dict[str, float]:
    """Shares are in per cent. With `learn`, each document is learned once it is scored."""
    record = _Record()
    for document in documents:
        for word in WORD.finditer(document):
            _type_word(predictor, document, word, record)
        if learn:
            predictor.learn(document)
    words, keys = len(record.ranks), sum(map(len, documents))
    times = sorted(record.at_start + record.in_word)
    return {
        "words": words,
        **{f"top{n}": 100 * sum(rank <= n for rank in record.ranks) / words for n in (1, 2, 3)},
        "score": 100 * sum(max(4 - rank, 0) for rank in record.ranks) / (3 * words),
        **{f"saved{size}": 100 * record.saved[size] / keys for size in _LISTS},
        "unknown": 100 * record.unknown / words,
        "miscalibration": _miscalibration(record.offers),
        **perplexities(predictor.model, documents),
        "ms_start": 1000 * statistics.median(record.at_start),
        "ms_in": 1000 * statistics.median(record.in_word or [0]),
        "ms_p99": 1000 * times[len(times) * 99 // 100],
    }


def _type_word(predictor: Predictor, document: str, word: re.Match[str], record: _Record) -> None:
    wanted, ranks = fold(word[0]), list[float]()
    record.unknown += predictor.model.vocabulary.find(wanted) is None
    while len(ranks) < len(word[0]) and min(ranks, default=math.inf) > min(_LISTS):
        before = document[max(word.start() - 4000, 0) : word.start() + len(ranks)]
        began = time.perf_counter()
        offered = predictor.suggest(before, max(_LISTS))
        (record.in_word if ranks else record.at_start).append(time.perf_counter() - began)
        folded = [fold(suggestion.word) for suggestion in offered]
        if not ranks:
            record.offers += [(s.probability, fold(s.word) == wanted) for s in offered]
        ranks.append(folded.index(wanted) + 1 if wanted in folded else math.inf)
    record.ranks.append(ranks[0])
    # Choosing a word costs one key, and brings the space after it.
    length = len(word[0]) + document.startswith(" ", word.end())
    for size in _LISTS:
        record.saved[size] += next((length - n - 1 for n, r in enumerate(ranks) if r <= size), 0)


def _miscalibration(offers: list[tuple[float, bool]]) -> float:
    """The mean gap, in points, between the chance shown and how often such words came next."""
    gaps = (
        abs(sum(p - came for p, came in offers if low <= p < high))
        for low, high in pairwise(_CALIBRATION_EDGES)
    )
    return 100 * sum(gaps) / max(len(offers), 1)


def perplexities(model: Model, documents: Iterable[str]) -> dict[str, float]:
    """Of the tables cut to each order, over known tokens, marks and line ends included."""
    recipe, tables = model.manifest.facts.get("recipe", {}), model.tables
    if recipe.get("smoothing") == "stupid-backoff" or recipe.get("strict"):
        return {}
    logs: list[list[float]] = [[] for _ in range(tables.order)]
    for document in documents:
        ids = [token.id for token in [*model.tokeniser.read(document), LINE_TOKEN]]
        for place, word in enumerate(ids[1:], 1):
            if word == UNKNOWN_ID or word == ids[place - 1] == LINE_ID:
                continue
            for length, found in enumerate(logs):
                row = tables.row(ids[max(place - length, 0) : place])
                found.append(math.log(row.probability(word) / row.mass(0, len(tables.root.ids))))
    return {f"perplexity{n}": math.exp(-statistics.fmean(x)) for n, x in enumerate(logs, 1) if x}
