"""Run the benchmarks, and print their figures. See docs/figures.md."""

import argparse
from collections.abc import Callable
from functools import cache
from pathlib import Path

import browser
import building
import native
import spelling
from keys import Figures, read_texts, typed_keys
from predictor import Predictor


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--texts", type=Path, required=True, help="a folder of .txt files to type")
    parser.add_argument("--corpus", type=Path, required=True, help="a folder of .txt or .xz files")
    parser.add_argument("only", nargs="*", help="the parts to run, by default all")
    options = parser.parse_args()
    texts, corpus = read_texts(options.texts), options.corpus
    if not texts or corpus == Path():
        parser.error("name both folders, as in: make bench TEXTS=texts CORPUS=corpus")
    keys = cache(lambda: typed_keys(texts, 400))
    parts: dict[str, Callable[[], Figures]] = {
        "build": lambda: building.speed(corpus),
        "scale": lambda: building.scale(corpus),
        "agreement": lambda: building.agreement(corpus),
        "methods": lambda: building.methods(corpus, options.texts),
        "readings": lambda: building.readings(corpus, options.texts),
        "background": lambda: building.background(max(texts, key=len)),
        "command": native.command_line,
        "api": lambda: native.api(keys(), texts),
        "spelling": lambda: spelling.measure(Predictor.load()),
        "start": browser.start,
        "worker": lambda: browser.worker(keys(), texts),
        "paint": lambda: browser.painting(texts),
    }
    if unknown := set(options.only) - set(parts):
        parser.error(f"no such part: {', '.join(unknown)}. There are: {', '.join(parts)}")
    for name in options.only or parts:
        print(f"\n{name}", flush=True)
        for label, value in parts[name]().items():
            print(f"  {label:66}{value:12,.3f}", flush=True)


if __name__ == "__main__":
    main()
