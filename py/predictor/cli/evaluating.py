"""foreword evaluate"""

import json
import statistics
import sys
from argparse import ArgumentParser, Namespace

from predictor import mixer
from predictor.build.inputs.blocks import read_blocks
from predictor.build.recipe import make_recipe
from predictor.cli.sources import declare_reading, reading_options
from predictor.engine import Predictor
from predictor.errors import ForewordError
from predictor.evaluation import evaluate, first_documents
from predictor.learned import Learned
from predictor.text import WORD

_PARTS = ("tables", "document", "context", "spelling")


def declare_evaluate(parser: ArgumentParser) -> None:
    parser.add_argument(
        "texts", nargs="+", metavar="TEXT", help="files; a blank line ends a document"
    )
    parser.add_argument("--model", metavar="DIR", help="default: the shipped English model")
    parser.add_argument(
        "--words", type=int, default=6000, help="scored in each text (default: 6000)"
    )
    parser.add_argument(
        "--learn", action="store_true", help="learn each document once it is scored"
    )
    parser.add_argument(
        "--without", nargs="+", default=[], choices=_PARTS, help="parts to leave out"
    )
    parser.add_argument("--json", action="store_true")
    declare_reading(parser)
    parser.set_defaults(run=_evaluate)


def _evaluate(options: Namespace) -> None:
    predictor = _without(Predictor.load(options.model), options.without)
    sources = [{"path": path} | reading_options(options) for path in options.texts]
    rows: dict[str, dict[str, float]] = {}
    for source in make_recipe({"source": sources}).source:
        text = ""
        for block in read_blocks(source, lists_are_documents=False):
            if len(text := f"{text}\n{block}") > 100 * options.words:
                break
        documents = list(first_documents(text, options.words))
        if not any(map(WORD.search, documents)):
            raise ForewordError(f"{source.path} has no words to score.")
        predictor.learned = Learned()
        name = source.path if source.name in [*rows, "mean"] else source.name
        rows[name] = evaluate(predictor, documents, options.learn) | _peak_memory()
    columns = [c for c in next(iter(rows.values())) if all(c in row for row in rows.values())]
    rows["mean"] = {c: statistics.fmean(row[c] for row in rows.values()) for c in columns}
    if options.json:
        print(json.dumps(rows))
        return
    widths = {name: max(len(name) + 2, 10) for name in rows}
    print(" " * 14 + "".join(name.rjust(width) for name, width in widths.items()))
    for column in columns:
        digits = 0 if column == "words" else 2
        cells = (f"{rows[name][column]:{width}.{digits}f}" for name, width in widths.items())
        print(column.ljust(14) + "".join(cells))


def _without(predictor: Predictor, parts: list[str]) -> Predictor:
    model = predictor.model
    predictor.spelling_help = "spelling" not in parts
    if "context" in parts:
        model.context = None
    if "document" in parts:
        model.gates = {
            name: {source: gate[source] for source in ("tables", "context") if source in gate}
            for name, gate in model.gates.items()
        }
    if "tables" in parts:
        if not model.context:
            raise ForewordError("Without tables, only a model with a context part can predict.")
        model.gates["context"] = {**model.gates["context"], "tables": [-mixer.MOST_LOG_ODDS]}
    return predictor


def _peak_memory() -> dict[str, float]:
    if sys.platform == "win32":
        return {}
    import resource

    unit = 1 if sys.platform == "darwin" else 1024
    return {"memory_mb": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6}
