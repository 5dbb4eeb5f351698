"""How often the word that was meant is among five, for codespell's real misspellings."""

import random

from predictor import Predictor
from predictor.build.lexicon import codespell_dictionary
from predictor.text import fold

SAMPLE = 4000


def measure(predictor: Predictor, seed: int = 1) -> dict[str, float]:
    """Each is typed whole, with no context. Those with several corrections are left out."""
    vocabulary = predictor.model.vocabulary
    entries = (line.split("->") for line in codespell_dictionary().read_text("utf-8").splitlines())
    pairs = [
        (wrong, fold(right))
        for wrong, right in entries
        if wrong.isalpha() and (vocabulary.find(fold(right)) or 0) in vocabulary.offered
    ]
    sample = random.Random(seed).sample(pairs, SAMPLE)
    found = sum(
        right in [fold(s.word) for s in predictor.suggest(wrong)] for wrong, right in sample
    )
    return {
        "misspellings that qualify": len(pairs),
        "meant word among five, %": 100 * found / SAMPLE,
    }
