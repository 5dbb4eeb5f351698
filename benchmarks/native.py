"""The Python API and the command line."""

import statistics
import sys
from collections.abc import Callable
from pathlib import Path

from keys import Figures, Key, milliseconds, summary
from peers import Presage, timed
from predictor import Learned, Predictor

FOREWORD = Path(sys.executable).with_name("foreword")


def presage(keys: list[Key]) -> Figures:
    suggest = Presage().suggest
    return summary("Presage, native", keys, [milliseconds(suggest, before) for before, _ in keys])


def api(keys: list[Key], texts: list[str]) -> Figures:
    figures = presage(keys) | {"Predictor.load, ms": milliseconds(Predictor.load)}
    whole, tables, text = Predictor.load(), Predictor.load(), "\n\n".join(texts)
    tables.model.context = None
    for name, predictor in ("tables alone", tables), ("whole model", whole):
        figures |= summary(name, keys, [milliseconds(predictor.suggest, b) for b, _ in keys])
    figures["learn, ms a thousand words"] = (
        1000 * milliseconds(whole.learn, text) / len(text.split())
    )
    figures["learned counts"] = sum(map(len, whole.learned.follows.values()))
    figures["export them, ms"] = milliseconds(whole.learned.export)
    figures["parse them, ms"] = milliseconds(Learned.parse, whole.learned.export())
    long_keys = [(f"{text}\n{before}", inside) for before, inside in keys[:1500]]
    times = [milliseconds(whole.suggest, before) for before, _ in long_keys]
    figures |= summary("long text, learned words", long_keys, times)
    starts = [before for before, inside in keys if not inside][::40]
    features: dict[str, Callable[[str], object]] = {
        "suggest after a jump of the caret": whole.suggest,
        "suggest_phrase": whole.suggest_phrase,
        "continue_sentence": whole.continue_sentence,
        "explain": lambda before: whole.explain(before, "the"),
    }
    for name, feature in features.items():
        figures[f"{name}, median ms"] = statistics.median(milliseconds(feature, b) for b in starts)
    return figures


def command_line() -> Figures:
    commands = {
        'python -c "import numpy"': (sys.executable, "-c", "import numpy"),
        "foreword predict": (str(FOREWORD), "predict", "I would like to "),
    }
    rounds = [{name: timed(*command)[0] for name, command in commands.items()} for _ in range(15)]
    return {
        f"{name}, median ms": 1000 * statistics.median(r[name] for r in rounds) for name in commands
    }
