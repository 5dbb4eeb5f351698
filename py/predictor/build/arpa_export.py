"""Write a model's tables in the ARPA format that KenLM and SRILM read."""

from collections.abc import Iterator
from math import log10
from typing import TextIO

from predictor.errors import ForewordError
from predictor.model import Model
from predictor.text import LINE_ID, fold


def export_arpa(model: Model, file: TextIO) -> None:
    """Words are written folded, as the tokeniser gives them to the tables."""
    if model.manifest.facts.get("recipe", {}).get("smoothing") == "laplace":
        raise ForewordError("Laplace smoothing does not back off, so ARPA cannot hold it.")
    tables = model.tables
    counts = [sum(len(row.ids) for _, row in tables.rows(n)) for n in range(tables.order)]
    counts[0] += 1  # the line token is both <s> and </s>
    file.write("\\data\\\n")
    file.writelines(f"ngram {n}={count}\n" for n, count in enumerate(counts, 1))
    for length in range(tables.order):
        file.write(f"\n\\{length + 1}-grams:\n")
        file.writelines(_lines(model, length))
    file.write("\n\\end\\\n")


def _lines(model: Model, length: int) -> Iterator[str]:
    tables, words = model.tables, list(map(fold, model.vocabulary.words))
    words[LINE_ID] = "</s>"

    def backoff(ngram: tuple[int, ...]) -> str:
        row = tables.exact(ngram) if len(ngram) < tables.order else None
        return f"\t{log10(row.backoff):.5f}" if row else ""

    if length == 0:
        yield f"-99\t<s>{backoff((LINE_ID,))}\n"
    for context, row in tables.rows(length):
        head = "".join("<s> " if word == LINE_ID else words[word] + " " for word in context)
        for word, code in zip(row.ids, row.codes, strict=True):
            tail = "" if word == LINE_ID else backoff((*context, word))
            yield f"{min(log10(row.values[code]), 0):.5f}\t{head}{words[word]}{tail}\n"
