"""A source as blocks of text: whole lines, with a blank line after each document."""

import logging
import random
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import IO

from predictor.build.inputs.formats import READERS, decoded
from predictor.build.inputs.walk import find_files
from predictor.build.recipe import Source
from predictor.errors import ForewordError
from predictor.wrapping import looks_wrapped, unwrap

log = logging.getLogger(__name__)
BLOCK = 4_000_000  # characters
BLANK_LINE = re.compile(r"\n\s*\n")
_CONTROL = re.compile("[\0-\x08\x0e-\x19\x1c-\x1f]")
_LINES_OF_A_LIST = 200
_TOOK = {False: "a line break ends a sentence", True: "paragraphs are hard-wrapped"}


def read_blocks(source: Source, lists_are_documents: bool = True) -> Iterator[str]:
    blocks = _gathered(_pieces(source, lists_are_documents))
    if not source.exclude:
        return blocks
    excluded = re.compile(source.exclude).search
    return ("\n".join(x for x in block.split("\n") if not excluded(x)) for block in blocks)


def set_aside(
    blocks: Iterable[str], sample: float, hold_out: float, seed: str, held: list[str]
) -> Iterator[str]:
    """Keep a seeded share of the documents, and move some of those to `held`."""
    if sample == 1 and hold_out == 0:
        yield from blocks
        return
    chance = random.Random(seed).random
    for block in blocks:
        drawn = [(chance(), text) for text in BLANK_LINE.split(block) if text.strip()]
        held += [text.strip() for draw, text in drawn if draw < sample * hold_out]
        kept = [text for draw, text in drawn if sample * hold_out <= draw < sample]
        # A document that runs on into the next block stays one document.
        yield "\n\n".join(kept) + ("\n" if block.endswith("\n") else "")


def _pieces(source: Source, lists_are_documents: bool) -> Iterator[str]:
    took: Counter[bool] = Counter()
    for found in find_files(source.path, source.members):
        with found.opened() as file:
            if found.kind in READERS:
                yield from (text + "\n" for text in READERS[found.kind](file, source))
            else:
                yield from _plain(decoded(file, source), source, lists_are_documents, took)
    for is_wrapped, files in took.items() if source.lines == "auto" else ():
        log.info(
            "%s: took it that %s, in %d file(s); see --lines", source.name, _TOOK[is_wrapped], files
        )


def _plain(
    file: IO[str], source: Source, lists_are_documents: bool, took: Counter[bool]
) -> Iterator[str]:
    text = file.read(BLOCK)
    start = text[:4096].rstrip("\0")
    if len(_CONTROL.findall(start)) > max(len(start) // 8, 8) or (text and not start):
        raise ForewordError("it looks binary. If it is text, name its encoding with --encoding.")
    is_wrapped = source.lines == "wrapped" or (source.lines == "auto" and looks_wrapped(text))
    took[is_wrapped] += 1
    # A long file without a blank line, such as one of tweets, is a list of short documents.
    is_list = lists_are_documents and not BLANK_LINE.search(text.strip())
    is_list &= text.count("\n") > _LINES_OF_A_LIST
    while text:
        more = file.read(BLOCK)
        cut = _last_break(text) if more else len(text)
        piece = unwrap(text[:cut]) if is_wrapped else text[:cut]
        yield piece.replace("\n", "\n\n") + "\n" if is_list else piece if more else piece + "\n"
        text = text[cut + 1 :] + more


def _last_break(text: str) -> int:
    for gap in "\n\n", "\n", " ":
        if (place := text.rfind(gap, len(text) // 2)) >= 0:
            return place + len(gap) - 1
    return len(text)


def _gathered(pieces: Iterable[str]) -> Iterator[str]:
    batch: list[str] = []
    size = 0
    for piece in pieces:
        batch.append(piece)
        size += len(piece)
        if size > BLOCK // 2:
            yield "\n".join(batch)
            batch, size = [], 0
    if batch:
        yield "\n".join(batch)
