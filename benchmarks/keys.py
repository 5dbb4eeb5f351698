"""The keys that a user of a list of three would press, and summaries of their times."""

import statistics
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from predictor import Predictor
from predictor.evaluation import first_documents
from predictor.text import WORD, fold

Figures = dict[str, float]
Key = tuple[str, bool]  # the text before the caret, and whether that is inside a word


def read_texts(folder: Path) -> list[str]:
    return [path.read_text(encoding="utf-8") for path in sorted(folder.glob("*.txt"))]


def typed_keys(texts: list[str], words_each: int) -> list[Key]:
    """From the ends of the texts, which the accuracy figures do not reach."""
    predictor, keys = Predictor.load(), []
    for text in texts:
        for document in first_documents(
            text[-30 * words_each :].partition("\n\n")[2] or text, words_each
        ):
            for word in WORD.finditer(document):
                for letters in range(len(word[0])):
                    before = document[: word.start() + letters]
                    keys.append((before, letters > 0))
                    if fold(word[0]) in [fold(each.word) for each in predictor.suggest(before, 3)]:
                        break
    return keys


def milliseconds(action: Callable[..., object], *arguments: object) -> float:
    began = time.perf_counter()
    action(*arguments)
    return 1000 * (time.perf_counter() - began)


def percentile(times: Sequence[float], share: int) -> float:
    return sorted(times)[len(times) * share // 100]


def summary(name: str, keys: list[Key], times: Sequence[float]) -> Figures:
    inside, start = (
        [t for t, key in zip(times, keys, strict=True) if key[1] == kind] for kind in (True, False)
    )
    return {
        f"{name}: inside a word, median ms": statistics.median(inside),
        f"{name}: at a word's start, median ms": statistics.median(start),
        f"{name}: at a word's start, p95 ms": percentile(start, 95),
        f"{name}: any key, p99 ms": percentile(times, 99),
    }
