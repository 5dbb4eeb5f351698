"""Fit the mixer on held-out documents, by maximum likelihood."""

import logging
from collections.abc import Iterator

import numpy as np

from predictor import mixer
from predictor.build.arrays import Array
from predictor.document import LOOK_BACK
from predictor.evidence import Evidence
from predictor.model import Model
from predictor.text import WORD, fold

log = logging.getLogger(__name__)
_MOST_WORDS = 72_000
_FEWEST_WORDS = 3000
_WORDS_A_DOCUMENT = 700
_STEPS = 400
_SHRINKAGE = 3.0  # in words of evidence: how hard weights are drawn to their unfitted values

Case = tuple[list[float], dict[str, float]]  # features, and each source's probability of the word


def fit_mixer(model: Model, held_out: list[list[str]]) -> dict[str, mixer.Gate]:
    """A gate for the tables alone, and one for when the context model has loaded."""
    gates: dict[str, mixer.Gate] = {}
    for name in ["context", "tables"] if model.context else ["tables"]:
        if name == "tables":
            model.context = None
        each = _MOST_WORDS // len(held_out)
        cases = [case for documents in held_out for case in _cases(model, documents, each)]
        log.info("Fitting the mixer for the %s on %s held-out words", name, f"{len(cases):,}")
        gates[name] = fit_gate(cases) if len(cases) >= _FEWEST_WORDS else mixer.UNFITTED
    return gates


def _cases(model: Model, documents: list[str], most: int) -> Iterator[Case]:
    for document in documents:
        for _, word in zip(range(_WORDS_A_DOCUMENT), WORD.finditer(document), strict=False):
            before = model.tokeniser.read(document[max(word.start() - LOOK_BACK, 0) : word.start()])
            evidence = Evidence(model, before, [], ())
            probabilities = evidence.probabilities(fold(word[0]))
            if any(probabilities.values()):
                yield evidence.features, probabilities
            if (most := most - 1) == 0:
                return


def fit_gate(cases: list[Case]) -> mixer.Gate:
    names = sorted({name for _, given in cases for name in given})
    features = np.array([features for features, _ in cases], np.float32)
    given = np.array([[p.get(name, np.nan) for _, p in cases] for name in names], np.float32)
    present, given = ~np.isnan(given), np.nan_to_num(given) + np.float32(1e-12)
    means = features.mean(0)
    means[0] = 0
    features -= means
    start = np.zeros((len(names), features.shape[1]), np.float32)
    start[:, 0] = [mixer.UNFITTED.get(name, [-3])[0] for name in names]
    weights, speed, spread = start.copy(), np.zeros_like(start), np.zeros_like(start)
    for step in range(1, _STEPS + 1):  # Adam
        shares: Array = np.exp(weights @ features.T) * present
        shares /= shares.sum(0)
        credit = shares * given
        slope = (credit / credit.sum(0) - shares) @ features - _SHRINKAGE * (weights - start)
        speed += 0.1 * (slope - speed)
        spread += max(0.01, 1 / step) * (slope**2 - spread)
        weights += 0.08 * (1 - step / _STEPS) * speed / (np.sqrt(spread) + 1e-6)
    weights[:, 0] -= weights @ means
    return dict(zip(names, weights.astype(float).round(3).tolist(), strict=True))
