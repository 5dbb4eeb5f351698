"""The options that say how files are read, shared by several commands."""

from argparse import ArgumentParser, Namespace
from typing import Any, get_args

from predictor.build.recipe import Lines


def declare_reading(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("reading files").add_argument
    add("--members", metavar="PATTERN", help="which files of a zip or folder, such as en_US")
    add("--column", "--field", metavar="NAME", help="of a CSV, TSV or JSON Lines file")
    add("--encoding", help="default: UTF-8")
    add(
        "--lines",
        choices=get_args(Lines),
        help="whether a line break ends a sentence (default: auto)",
    )


def given(options: Namespace, *names: str) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(options, name, None)) is not None}


def reading_options(options: Namespace) -> dict[str, Any]:
    return given(options, "members", "column", "encoding", "lines", "hold_out")
