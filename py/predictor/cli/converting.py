"""foreword import-arpa, foreword export-arpa"""

import tempfile
from argparse import ArgumentParser, Namespace
from pathlib import Path

from predictor.build.arpa_export import export_arpa
from predictor.build.arpa_import import import_arpa
from predictor.build.output import check_destination, write
from predictor.build.recipe import make_recipe
from predictor.cli import show_progress
from predictor.cli.sources import given
from predictor.files import open_model, shipped_model
from predictor.model import Model


def declare_import_arpa(parser: ArgumentParser) -> None:
    parser.add_argument("path", metavar="FILE", help="plain, or gz, bz2 or xz")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR")
    parser.add_argument("--language", default="en")
    parser.add_argument("--encoding", help="default: UTF-8")
    parser.set_defaults(run=_import)


def declare_export_arpa(parser: ArgumentParser) -> None:
    parser.add_argument("out", type=Path, metavar="FILE")
    parser.add_argument("--model", type=Path, metavar="DIR", help="default: the shipped model")
    parser.set_defaults(run=_export)


def _import(options: Namespace) -> None:
    show_progress()
    source = given(options, "path", "encoding")
    recipe = make_recipe({"source": [source], "language": options.language})
    check_destination(options.out)
    write(import_arpa(recipe.source[0], recipe.language), options.out)


def _export(options: Namespace) -> None:
    model = Model(open_model(options.model or shipped_model()))
    with tempfile.TemporaryDirectory(dir=options.out.parent) as folder:
        partial = Path(folder, "arpa")
        with partial.open("wb") as file:
            export_arpa(model, file)
        partial.replace(options.out)
