"""The `foreword` command. Each command's module is imported only when it is used."""

import argparse
import importlib
import io
import sys
from collections.abc import Sequence

from predictor.errors import ForewordError

_COMMANDS = {
    "build": ("building", "build a model from a corpus"),
    "predict": ("predicting", "suggest the next word"),
    "evaluate": ("evaluating", "score a model on text"),
    "report": ("building", "write an HTML page on a corpus and its model"),
    "site": ("publishing", "write the static site"),
    "serve": ("publishing", "serve the site on this computer"),
    "import-arpa": ("converting", "make a model from an ARPA file"),
    "export-arpa": ("converting", "write a model's tables as an ARPA file"),
}


def main(arguments: Sequence[str] | None = None) -> None:
    words = list(sys.argv[1:] if arguments is None else arguments)
    parser = argparse.ArgumentParser(prog="foreword", description="A next-word predictor.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, (module, summary) in _COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary.capitalize() + ".")
        if words[:1] == [name]:
            declare = "declare_" + name.replace("-", "_")
            getattr(importlib.import_module(f"predictor.cli.{module}"), declare)(command)
    options = parser.parse_args(words)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        options.run(options)
    except (ForewordError, OSError) as error:
        sys.exit(f"foreword: {error}")
    except KeyboardInterrupt:
        print("foreword: interrupted", file=sys.stderr)
        sys.exit(130)


def show_progress() -> None:
    import logging

    handler = logging.StreamHandler()
    logger = logging.getLogger("predictor")
    logger.handlers, logger.level = [handler], logging.INFO
