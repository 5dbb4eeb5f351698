"""The mixer: each source of evidence gets a share that depends on the context."""

from collections.abc import Iterable, Mapping, Sequence
from math import exp, isfinite
from operator import mul
from typing import TypeAlias

Gate: TypeAlias = Mapping[str, Sequence[float]]  # for each source, a weight for each feature

# For a model that was built with no held-out text to fit on. The first feature is a constant.
UNFITTED: Gate = {
    "tables": [0.0],
    "context": [0.7],
    "known": [-3.0],
    "new": [-4.5],
    "pairs": [-3.2],
    "triples": [-2.0],
}
TABLES_ALONE: Gate = {"tables": [0.0]}
MOST_LOG_ODDS = 30.0


def checked(gate: Gate) -> Gate:
    weights = {name: list(map(float, row)) for name, row in gate.items()}
    if "tables" not in weights or not all(isfinite(sum(row)) for row in weights.values()):
        raise ValueError("bad mixer")
    return weights


def shares(gate: Gate, features: Sequence[float], present: Iterable[str]) -> dict[str, float]:
    """A softmax over the sources that have something to say."""
    odds = {
        name: exp(max(-MOST_LOG_ODDS, min(MOST_LOG_ODDS, sum(map(mul, gate[name], features)))))
        for name in present
        if name in gate
    }
    total = sum(odds.values())
    return {name: value / total for name, value in odds.items()}
