"""Write a model's tables in the ARPA format that KenLM and SRILM read."""

from typing import IO

import numpy as np
import polars as pl

from predictor.build.encoding import decode
from predictor.errors import ForewordError
from predictor.model import Model, reading
from predictor.text import LINE_ID, fold


def export_arpa(model: Model, file: IO[bytes]) -> None:
    """Words are written folded, as the tokeniser gives them to the tables."""
    with reading("table of n-grams"):
        payloads = model.payloads("tables") or model.payloads("first")[0]["levels"]
        if payloads[0]["flat"]:
            raise ForewordError("Laplace smoothing does not back off, so ARPA cannot hold it.")
        levels, scores = decode(payloads)
    words = pl.Series(map(fold, model.vocabulary.words), dtype=pl.String).scatter(LINE_ID, "</s>")
    # The line token is written twice: as </s> with its probability, and as <s> with its backoff.
    counts = (f"ngram {n}={len(level) + (n == 1)}\n" for n, level in enumerate(levels, 1))
    file.write(("\\data\\\n" + "".join(counts)).encode())
    contexts = pl.Series([""])
    for order, (level, score) in enumerate(zip(levels, scores, strict=True), 1):
        ngrams = contexts.gather(level.parents) + words.gather(level.words)
        lines = pl.DataFrame({"p": np.minimum(np.log10(score.probabilities), 0), "ngram": ngrams})
        if order < len(levels):
            lines = lines.with_columns(backoff=np.log10(scores[order].backoffs))
        contexts = ngrams + " "
        if order == 1:
            contexts = contexts.scatter(LINE_ID, "<s> ")
            opening = lines[LINE_ID].with_columns(p=pl.lit(-99.0), ngram=pl.lit("<s>"))
            if len(levels) > 1:
                lines[LINE_ID, "backoff"] = 0
            lines = pl.concat([opening, lines])
        file.write(f"\n\\{order}-grams:\n".encode())
        file.flush()
        lines.write_csv(
            file, include_header=False, separator="\t", quote_style="never", float_precision=5
        )
    file.write(b"\n\\end\\\n")
