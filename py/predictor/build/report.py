"""One self-contained HTML page on a corpus and its model."""

import html
import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from string import Template
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from predictor.build.arrays import Array
from predictor.build.ngrams import words_of
from predictor.build.output import Built
from predictor.build.pipeline import Prepared, build
from predictor.build.pruning import size_of
from predictor.build.tabling import Tabler
from predictor.engine import Predictor
from predictor.errors import ForewordError
from predictor.evaluation import evaluate, first_documents
from predictor.model import Model
from predictor.text import MARKS, WORD

_SCORED_WORDS = 4000
_COMMONEST = 12
_SIZES = 5
_INK, _PALE = "#3d52c9", "#b9c2f0"
# Words stay text in the SVG, and a dollar sign in one starts no formula.
_STYLE: dict[Any, object] = {
    "svg.fonttype": "none",
    "svg.hashsalt": "foreword",
    "text.parse_math": False,
}


def make_report(prepared: Prepared, model: Model | None) -> str:
    built, tabler = build(prepared)
    facts = model.manifest.facts if model else built.facts
    size = sum(s.size for s in model.manifest.shards) if model else size_of(built.shards)
    counts = np.sort(prepared.corpus.distinct_counts)[::-1]
    with mpl.rc_context(_STYLE):
        sections = [
            _section("Sizes by source", _sources(prepared)),
            _section("Commonest n-grams", *(_commonest(prepared, tabler, n) for n in (1, 2, 3))),
            _section("Zipf's law and coverage", _zipf(counts), _coverage(counts)),
            _section("What pruning kept", _pruning(facts.get("ngrams", {}))),
            _section("Accuracy against size", _accuracy(prepared, built, tabler)),
        ]
    summary = (
        f"{counts.sum():,.0f} words, {len(counts):,} of them distinct. "
        f"The model takes {size / 1e6:.2f} MB."
    )
    page = Template(Path(__file__).with_name("report.html").read_text(encoding="utf-8"))
    return page.substitute(summary=summary, sections="\n".join(sections))


def _section(title: str, *figures: str) -> str:
    return f"<section><h2>{title}</h2><div>{''.join(figures)}</div></section>"


def _axes(x_label: str, y_label: str = "", rows: int = 12) -> Axes:
    axes = Figure(figsize=(5, 1 + 0.22 * rows), layout="constrained").subplots()
    axes.set(xlabel=x_label, ylabel=y_label)
    axes.spines[["top", "right"]].set_visible(False)
    return axes


def _figure(axes: Axes, caption: str) -> str:
    file, figure = io.StringIO(), axes.get_figure(root=True)
    assert figure is not None
    figure.savefig(
        file, format="svg", metadata=dict.fromkeys(["Date", "Creator", "Format", "Type"])
    )
    svg = re.sub(r"(?s)\A.*?<svg", "<svg", file.getvalue())
    return f"<figure>{svg}<figcaption>{html.escape(caption)}</figcaption></figure>"


def _bars(labels: Sequence[str], values: Iterable[float], unit: str) -> Axes:
    axes, places = _axes(unit, rows=max(len(labels), 3)), range(len(labels))
    axes.bar_label(axes.barh(places, list(values), color=_INK), fmt="{:,.0f}", padding=3)
    axes.set_yticks(places, labels)
    axes.set_xticks([])
    axes.margins(x=0.25)
    axes.invert_yaxis()
    return axes


def _sources(prepared: Prepared) -> str:
    sources = prepared.recipe.source
    sizes = np.zeros(len(sources))
    for stretch in prepared.corpus.stretches():
        sizes[stretch.block.source] += len(stretch.words)
    largest = np.argsort(-sizes, kind="stable")[:30]
    axes = _bars([sources[n].name for n in largest], sizes[largest], "tokens")
    return _figure(axes, "Words, punctuation and line starts, before weighting.")


def _commonest(prepared: Prepared, tabler: Tabler, order: int) -> str:
    levels, words = tabler.counted.levels, prepared.corpus.lexicon.words
    if order > len(levels):
        return ""
    counts, found = levels[order - 1].counts, dict[str, float]()
    for entry in np.argsort(-counts, kind="stable")[:2000]:
        ids = words_of(levels, order, entry)
        if min(ids) >= len(MARKS) and len(found) < _COMMONEST:
            found[" ".join(words[n] for n in ids)] = counts[entry]
    return _figure(_bars(list(found), found.values(), "uses"), f"{order}-grams of words alone.")


def _ranks(counts: Array) -> list[int]:
    return sorted({round(rank) for rank in np.geomspace(1, len(counts), 200)})


def _logarithmic(axes: Axes, *which: str) -> None:
    for name in which:
        axes.set(**{f"{name}scale": "log"})
        axis = axes.xaxis if name == "x" else axes.yaxis
        axis.set_major_formatter("{x:,.10g}")
        axis.set_minor_formatter("")


def _zipf(counts: Array) -> str:
    axes, ranks = _axes("rank of a word", "uses"), _ranks(counts)
    axes.plot(ranks, [counts[rank - 1] for rank in ranks], color=_INK)
    _logarithmic(axes, "x", "y")
    return _figure(axes, "By Zipf's law this is close to a straight line.")


def _coverage(counts: Array) -> str:
    axes, ranks = _axes("commonest words", "% of the text"), _ranks(counts)
    covered = 100 * np.cumsum(counts) / np.sum(counts)
    axes.plot(ranks, covered[np.array(ranks) - 1], color=_INK)
    _logarithmic(axes, "x")
    half, most = np.searchsorted(covered, [50, 90]) + 1
    return _figure(axes, f"{half:,} words cover half of the text, and {most:,} cover 90%.")


def _pruning(ngrams: dict[str, list[int]]) -> str:
    if "counted" not in ngrams:
        raise ForewordError("That model was not built from a corpus, so there is no report on it.")
    kept, counted = ngrams["kept"], ngrams["counted"]
    axes = _bars([f"{n}-grams" for n in range(1, len(kept) + 1)], kept, "kept, of those counted")
    axes.barh(range(len(kept)), counted[: len(kept)], color=_PALE, zorder=0)
    return _figure(
        axes, f"N-grams were counted if they occur {ngrams['min_count']} time(s) or more."
    )


def _accuracy(prepared: Prepared, built: Built, tabler: Tabler) -> str:
    held = prepared.held_out
    each = _SCORED_WORDS // max(sum(map(bool, held)), 1)
    documents = [d for source in held for d in first_documents("\n\n".join(source), each)]
    if not any(map(WORD.search, documents)):
        return (
            "<p>The corpus has too few documents to hold any out. A blank line ends a document.</p>"
        )
    points = {}
    least, most = tabler.bare.listed.size, size_of(built.shards)
    for budget in np.geomspace(1.1 * least, max(1.02 * most, 1.1 * least), _SIZES):
        shards = tabler.shards(int(budget))
        points[size_of(shards) / 1e6] = evaluate(
            Predictor(Built(built.facts, shards).model()), documents
        )
    axes = _axes("megabytes", "%")
    for name, label, colour in (
        ("saved3", "keys saved", _PALE),
        ("top3", "next word among three", _INK),
    ):
        axes.plot(
            list(points), [row[name] for row in points.values()], "o-", color=colour, label=label
        )
    axes.legend(frameon=False)
    rows = list(points.values())
    return _figure(
        axes,
        f"On {rows[0]['words']:,} held-out words, the next word is among three for "
        f"{rows[0]['top3']:.1f}% at the smallest size and {rows[-1]['top3']:.1f}% at the largest.",
    )
