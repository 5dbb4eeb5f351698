"""foreword build, foreword report"""

import logging
import shlex
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import get_args

from msgspec.structs import replace

from predictor.build.output import check_destination, write
from predictor.build.pipeline import build, prepare
from predictor.build.recipe import Droppable, Recipe, Smoothing, Spellable, make_recipe, read_recipe
from predictor.cli import show_progress
from predictor.cli.sources import declare_reading, given, reading_options
from predictor.errors import ForewordError
from predictor.files import open_model
from predictor.model import Model

log = logging.getLogger(__name__)
_HELD_OUT_FOR_A_REPORT = 0.03


def _declare_recipe(parser: ArgumentParser) -> None:
    parser.add_argument(
        "corpus", nargs="*", metavar="CORPUS", help="files, folders, or - for standard input"
    )
    parser.add_argument(
        "--recipe", type=Path, metavar="TOML", help="options given here override it"
    )
    parser.add_argument(
        "--sources-in", type=Path, metavar="DIR", help="where the recipe's sources are"
    )
    declare_reading(parser)
    add = parser.add_argument_group("the corpus").add_argument
    add("--language", help="a code such as de or fr (default: en)")
    add("--sample", type=float, metavar="SHARE", help="use this share of the documents")
    add("--seed", type=int)
    add("--hold-out", type=float, metavar="SHARE", help="keep this share of the documents out")
    add("--fit-to", metavar="FILE", help="weight the sources to suit this sample of text")
    add("--spell-out", nargs="*", choices=get_args(Spellable), help="default: chat")
    add("--drop", nargs="*", choices=get_args(Droppable))
    add("--misspellings", metavar="FILE", help="words never to offer, or 'codespell' for its list")
    add("--word-list", metavar="FILE", help="the only lower-case words to offer")
    add = parser.add_argument_group("the tables").add_argument
    add("--order", type=int, help="1 to 6 (default: 5)")
    add("--smoothing", choices=get_args(Smoothing), help="default: kneser-ney")
    add(
        "--strict",
        action="store_true",
        default=None,
        help="the longest matching context ranks first",
    )
    add(
        "--min-count", type=int, metavar="N", help="drop rarer n-grams (default: set by the budget)"
    )
    add("--min-documents", type=int, metavar="N", help="2 drops what only one document has")
    add("--budget", metavar="BYTES", help="such as 500kB or 5MB (default: at most 12MB)")
    add("--vocabulary", type=int, metavar="N", help="the most words")


def declare_build(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--out", type=Path, required=True, metavar="DIR", help="a folder, or a .zip"
    )
    _declare_recipe(parser)
    parser.add_argument(
        "--held-out-to", type=Path, metavar="FILE", help="save the held-out documents"
    )
    parser.add_argument("--each-source", action="store_true", help="a model for each, in DIR/NAME")
    parser.add_argument(
        "--background", metavar="DIR", help="add a small corpus to this model, or to 'shipped'"
    )
    add = parser.add_argument_group("the context model, which needs the train extra").add_argument
    add("--train", type=float, dest="minutes", metavar="MINUTES", help="train one for so long")
    add("--checkpoint", metavar="FILE", help="save progress here, and go on from it")
    add("--resume", metavar="DIR", help="start from this model's context part")
    add("--embeddings", metavar="NAME", help="start word vectors from this Hugging Face model's")
    add("--compiled", action="store_true", default=None, help="faster, but needs a C++ compiler")
    parser.set_defaults(run=_build)


def declare_report(parser: ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, default=Path("report.html"), metavar="FILE")
    parser.add_argument("--model", type=Path, metavar="DIR", help="default: build one in memory")
    _declare_recipe(parser)
    parser.set_defaults(run=_report)


def _recipe(options: Namespace) -> Recipe:
    corpus = list(dict.fromkeys(options.corpus))
    recipes = [path for path in corpus if path.endswith(".toml")]
    path = options.recipe or next(map(Path, recipes), None)
    fields = read_recipe(path, options.sources_in) if path else {}
    sources = fields.get("source", []) + [{"path": each} for each in corpus if each not in recipes]
    if not sources:
        raise ForewordError("Name a corpus, or a recipe that has sources.")
    fields["source"] = [source | reading_options(options) for source in sources]
    if training := given(options, "minutes", "checkpoint", "resume", "embeddings", "compiled"):
        fields["context"] = fields.get("context", {}) | training
    return make_recipe(fields | given(options, *Recipe.__struct_fields__))


def _build(options: Namespace) -> None:
    show_progress()
    recipe = _recipe(options)
    jobs = {options.out: recipe}
    if options.each_source:
        jobs = {options.out / Path(s.name).name: replace(recipe, source=[s]) for s in recipe.source}
        if len(jobs) < len(recipe.source):
            raise ForewordError("--each-source needs sources with different names.")
    for out in jobs:
        check_destination(out)
    if options.held_out_to and options.held_out_to.exists():
        raise ForewordError(f"{options.held_out_to} exists already. Name a new file.")
    held_out: list[str] = []
    for out, job in jobs.items():
        if job.background:
            from predictor.build.background import build_on_background

            built = build_on_background(job, held_out)
        else:
            with prepare(job) as prepared:
                built, _ = build(prepared)
                held_out += [document for source in prepared.held_out for document in source]
        log.info("Wrote %s: %s bytes", out, f"{write(built, out):,}")
        log.info("Try it with: foreword serve --model %s", shlex.quote(str(out)))
    if options.held_out_to:
        options.held_out_to.write_text("\n\n".join(held_out) + "\n", encoding="utf-8")
        log.info("Held out %d document(s) in %s", len(held_out), options.held_out_to)


def _report(options: Namespace) -> None:
    from predictor.build.report import make_report

    show_progress()
    recipe = replace(_recipe(options), context=None)
    model = Model(open_model(options.model)) if options.model else None
    for source in recipe.source:
        source.hold_out = source.hold_out or _HELD_OUT_FOR_A_REPORT
    with prepare(recipe) as prepared:
        options.out.write_text(make_report(prepared, model), encoding="utf-8")
    log.info("Wrote %s", options.out)
