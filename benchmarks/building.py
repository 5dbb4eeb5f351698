"""The builder, beside KenLM, and its methods beside one another."""

import json
import lzma
import math
import re
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

import numpy as np

from keys import Figures
from native import FOREWORD
from peers import kenlm, timed
from predictor import Predictor
from predictor.build.language import make_reading
from predictor.evaluation import first_documents, perplexities
from predictor.text import WORD, fold

_SMALL_WORDS = 16_000_000
_METHODS = ("kneser-ney", "stupid-backoff", "katz", "laplace")


def _write_raw(corpus: Path, path: Path, most_words: float) -> int:
    words = 0
    with path.open("w", encoding="utf-8") as out:
        for source in sorted(corpus.iterdir(), key=lambda each: -each.stat().st_size):
            with (lzma.open if source.suffix == ".xz" else open)(
                source, "rt", encoding="utf-8"
            ) as lines:
                for line in lines:
                    out.write(line)
                    if (words := words + len(line.split())) >= most_words:
                        return words
    return words


def _write_tokens(raw: Path, path: Path) -> None:
    reading = make_reading("en")
    tokens = cache(lambda chunk: " ".join(fold(t) for t in reading.context(chunk) if t != "<unk>"))
    with raw.open(encoding="utf-8") as lines, path.open("w", encoding="utf-8") as out:
        for line in lines:
            if tokenised := " ".join(filter(None, map(tokens, line.split()))):
                out.write(tokenised + "\n")


def _lmplz(tokens: Path, arpa: Path, *options: str) -> float:
    files = ("--text", tokens, "--arpa", arpa, "-T", arpa.parent)
    return timed(kenlm() / "lmplz", "-o", "5", "-S", "4G", *options, *files)[0]


def speed(corpus: Path) -> Figures:
    figures = {}
    with tempfile.TemporaryDirectory() as scratch:
        raw, tokens, arpa, model = (Path(scratch, name) for name in ("raw.txt", "t", "a", "m"))
        for most in _SMALL_WORDS, math.inf:
            size = f"{_write_raw(corpus, raw, most) / 1e6:.0f}M words"
            _write_tokens(raw, tokens)
            seconds = _lmplz(tokens, arpa, "--prune", "0", "1", "1", "1", "1")
            quantised = ("-q", "8", "-b", "8", "-a", "22", "trie")
            seconds += timed(kenlm() / "build_binary", *quantised, arpa, arpa.with_name("b"))[0]
            figures[f"{size}: KenLM, s"] = seconds
            ours = timed(FOREWORD, "build", raw, "--order", "5", "--out", model)
            figures[f"{size}: foreword build, s"], figures[f"{size}: its memory, MB"] = ours
            ngrams = sum(json.loads((model / "manifest.json").read_bytes())["ngrams"]["kept"])
            figures[f"{size}: bytes an n-gram"] = (
                sum(p.stat().st_size for p in model.iterdir()) / ngrams
            )
    return figures


def scale(corpus: Path) -> Figures:
    """Ten copies, each with a third of its words swapped for others that are about as common."""
    with tempfile.TemporaryDirectory() as scratch:
        raw, model = Path(scratch, "raw.txt"), Path(scratch, "m")
        words = _write_raw(corpus, raw, math.inf)
        figures = {"once, s": timed(FOREWORD, "build", raw, "--out", model)[0]}
        large = raw.with_name("large.txt")
        subprocess.run([sys.executable, __file__, raw, large], check=True)
        name = f"{10 * words / 1e6:.0f}M words"
        figures[f"{name}, s"], figures[f"{name}, MB"] = timed(
            FOREWORD, "build", large, "--out", model
        )
        with raw.open(encoding="utf-8") as text:
            large.write_text(text.read(100_000_000).replace("\n", " "), encoding="utf-8")
        name = "100 MB with no line break"
        figures[f"{name}, s"], figures[f"{name}, MB"] = timed(
            FOREWORD, "build", large, "--out", model
        )
    return figures


def _write_tenfold(raw: Path, large: Path) -> None:
    import polars as pl

    chance = np.random.default_rng(0)
    with raw.open(encoding="utf-8") as lines, large.open("w", encoding="utf-8") as out:
        while block := "".join(lines.readlines(20_000_000)):
            chunks = pl.Series([block]).str.split(" ").explode()
            for _ in range(10):
                places = np.arange(len(chunks))
                swapped = np.flatnonzero(chance.random(len(chunks)) < 1 / 3)
                places[swapped] = chance.permutation(swapped)
                out.write(chunks.gather(places).str.join(" ").item())


def agreement(corpus: Path) -> Figures:
    """Perplexity without unknown words, on plain words so that both see the same tokens."""
    with tempfile.TemporaryDirectory() as scratch:
        raw, train, test, theirs, ours, model = (Path(scratch, name) for name in "rstabm")
        _write_raw(corpus, raw, 1_000_000)
        _write_tokens(raw, train)
        lines = [
            " ".join(filter(WORD.fullmatch, line.split()))
            for line in train.read_text("utf-8").split("\n")
        ]
        lines = list(filter(None, lines))
        train.write_text("\n".join(lines[500:]) + "\n", encoding="utf-8")
        test.write_text("\n".join(lines[:500]) + "\n", encoding="utf-8")
        _lmplz(train, theirs)
        unpruned = ("--min-count", "1", "--budget", "100MB", "--lines", "sentences", "--spell-out")
        timed(FOREWORD, "build", train, "--out", model, *unpruned)
        seconds, _ = timed(FOREWORD, "export-arpa", ours, "--model", model)
        figures = {
            "perplexity, ours": perplexities(Predictor.load(model).model, lines[:500])[
                "perplexity5"
            ]
        }
        for name, arpa in ("lmplz's", theirs), ("our export read by KenLM", ours):
            said = subprocess.check_output(
                [kenlm() / "query", "-v", "summary", arpa],
                input=test.read_bytes(),
                stderr=subprocess.DEVNULL,
            )
            figures[f"perplexity, {name}"] = float(re.findall(rb"excluding OOVs:\s*(\S+)", said)[0])
        return figures | {
            "1M words unpruned: export-arpa, s": seconds,
            "1M words unpruned: import-arpa, s": timed(
                FOREWORD, "import-arpa", theirs, "--out", model
            )[0],
            "1M words: report, s": timed(FOREWORD, "report", raw, "--out", theirs)[0],
        }


def scores(texts: Path, *options: str | Path) -> Figures:
    command = [FOREWORD, "evaluate", "--json", *sorted(texts.glob("*.txt")), *options]
    mean: Figures = json.loads(subprocess.check_output(command))["mean"]
    return mean


def readings(corpus: Path, texts: Path) -> Figures:
    choices = (
        "--spell-out",
        "--spell-out chat",
        "--spell-out chat contractions",
        "--spell-out chat abbreviations numbers",
        "--drop dates smileys twitter",
    )
    figures: Figures = {}
    with tempfile.TemporaryDirectory() as scratch:
        model = Path(scratch, "m")
        small = [path for path in sorted(corpus.iterdir()) if path.stat().st_size < 10_000_000]
        for choice in choices:
            timed(FOREWORD, "build", *small, "--out", model, *choice.split())
            mean = scores(texts, "--model", model, "--words", "3000")
            figures |= {f"{choice}: {column}": mean[column] for column in ("top3", "saved3")}
    return figures


def background(text: str) -> Figures:
    """Twenty pages of one writer, scored on the pages that follow."""
    own = "\n\n".join(first_documents(text, 10_000))
    figures = {}
    with tempfile.TemporaryDirectory() as scratch:
        pages, later, model = Path(scratch, "own"), Path(scratch, "later.txt"), Path(scratch, "m")
        pages.write_text(own, encoding="utf-8")
        later.write_text(text[len(own) :], encoding="utf-8")
        figures["shipped model: saved3"] = scores(Path(scratch))["saved3"]
        for name, options in ("own pages", ()), ("both", ("--background", "shipped")):
            timed(FOREWORD, "build", pages, "--out", model, *options)
            figures[f"{name}: saved3"] = scores(Path(scratch), "--model", model)["saved3"]
    return figures


def methods(corpus: Path, texts: Path) -> Figures:
    figures: Figures = {}
    with tempfile.TemporaryDirectory() as scratch:
        raw, model = Path(scratch, "raw.txt"), Path(scratch, "m")
        _write_raw(corpus, raw, math.inf)
        for method in _METHODS:
            timed(FOREWORD, "build", raw, "--smoothing", method, "--budget", "6MB", "--out", model)
            mean = scores(texts, "--model", model, "--without", "document", "spelling")
            figures |= {
                f"{method}: {c}": mean[c]
                for c in ("top1", "top3", "saved3", "perplexity5")
                if c in mean
            }
    return figures


if __name__ == "__main__":
    _write_tenfold(*map(Path, sys.argv[1:]))
