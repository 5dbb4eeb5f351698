"""The build, from a recipe to a model: read, tokenise, count, prune, train, and fit the mixer."""

import logging
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from predictor import mixer
from predictor.build.corpus import Corpus
from predictor.build.fitting import fit_mixer
from predictor.build.inputs.blocks import read_blocks, set_aside
from predictor.build.language import make_reading
from predictor.build.lexicon import WordLists
from predictor.build.output import Built
from predictor.build.pruning import size_of
from predictor.build.recipe import Recipe
from predictor.build.tabling import Tabler, make_tables
from predictor.build.tokens import Spelled
from predictor.build.weighting import fit_weights
from predictor.errors import ForewordError
from predictor.reading import Reading
from predictor.shards import Payload, Shard
from predictor.text import MARKS
from predictor.vocabulary import MOST_WORDS

log = logging.getLogger(__name__)
_BUDGET_A_WORD = 20  # bytes: the vocabulary may take a third of a small budget
_HELD_OUT_FOR_TRAINING = 0.01
_AGREEMENT = [0.9, 0.145, 0.067]  # see docs/format.md; the likeliest on held-out English


@dataclass
class Prepared:
    recipe: Recipe
    corpus: Corpus
    reading: Reading
    held_out: list[list[str]]  # each source's documents
    scratch: Path

    def lexicon(self) -> Payload:
        return self.corpus.lexicon.payload(self.corpus.weighted, self.reading)


@contextmanager
def prepare(recipe: Recipe) -> Iterator[Prepared]:
    reading = make_reading(recipe.language, recipe.spell_out, recipe.drop, recipe.spellings)
    lists = WordLists.read(recipe.language, recipe.misspellings, recipe.word_list)
    lists.wrong.extend(reading.rewrites)  # dont, u: what is read as something else is not offered
    held_out: list[list[str]] = [[] for _ in recipe.source]
    with tempfile.TemporaryDirectory(prefix="foreword-") as scratch:
        spelled = Spelled(reading, Path(scratch))
        for number, source in enumerate(recipe.source):
            log.info("Reading %s", source.name)
            share = source.hold_out or (_HELD_OUT_FOR_TRAINING if recipe.context else 0)
            blocks = read_blocks(source, lists_are_documents=recipe.min_documents == 1)
            seed = f"{recipe.seed} {number}"
            spelled.add(number, set_aside(blocks, recipe.sample, share, seed, held_out[number]))
        words = min(recipe.vocabulary, MOST_WORDS - len(MARKS), recipe.most_bytes // _BUDGET_A_WORD)
        weights = [source.weight for source in recipe.source]
        corpus = Corpus(spelled, reading, lists, weights, words, recipe.min_documents)
        if recipe.fit_to:
            weights = fit_weights(corpus, reading, recipe.fit_to)
            for source, weight in zip(recipe.source, weights, strict=True):
                source.weight = weight
                log.info("Fitted weight of %s: %g", source.name, weight)
            corpus = Corpus(spelled, reading, lists, weights, words, recipe.min_documents)
        log.info("Read %s tokens", f"{corpus.counts.sum():,.0f}")
        yield Prepared(recipe, corpus, reading, held_out, Path(scratch))


def build(prepared: Prepared) -> tuple[Built, Tabler]:
    recipe = prepared.recipe
    # A student who asks for a classic method gets that method, with no document cache.
    is_usual = recipe.smoothing == "kneser-ney" and not recipe.strict
    is_mixed = recipe.context or is_usual
    facts: Payload = {
        "language": recipe.language,
        "recipe": recipe.published(),
        "tokens": int(prepared.corpus.counts.sum()),
        "mixer": {"tables": mixer.UNFITTED if is_mixed else mixer.TABLES_ALONE},
    }
    context: list[Shard] = []
    if recipe.context:
        context, facts["training"] = _train(prepared)
        if is_usual:
            facts["agreement"] = _AGREEMENT
    will_fit = is_mixed and any(prepared.held_out)
    manifest = len(str(facts)) * 1.3 + 700 + (5000 if will_fit else 0)
    budget = int(recipe.most_bytes - size_of(context) - manifest)
    tabler, shards = make_tables(
        prepared.corpus, prepared.lexicon(), recipe, budget, prepared.scratch
    )
    built = Built(facts | {"ngrams": tabler.facts(shards)}, shards + context)
    if will_fit:
        built.facts["mixer"] = fit_mixer(built.model(), prepared.held_out)
    return built, tabler


def _train(prepared: Prepared) -> tuple[list[Shard], Payload]:
    try:
        from predictor.build.training.stage import train
    except ModuleNotFoundError as error:
        raise ForewordError(
            f'Training needs {error.name}. Install the extra with: pip install ".[train]"'
        ) from None
    return train(prepared.corpus, prepared.recipe)
