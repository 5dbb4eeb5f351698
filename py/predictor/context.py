"""The context model's inference, in NumPy. `build.training.network` is its twin for training.

Its output depends on the last `reach` tokens alone. States are memoised by those tokens, so a
new word costs one step, and any other edit one pass over a bounded window.
"""

import sys
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from predictor.architecture import (
    EPSILON,
    FIRST_TAPS,
    HEAD_WIDTH,
    TAPS,
    WINDOW,
    Sizes,
    shapes,
    slopes,
)
from predictor.shards import Payload

Array: TypeAlias = NDArray[Any]
Tokens: TypeAlias = tuple[tuple[int, int], ...]  # the network's id and the shape of each
MOST_STEPS = 6  # new tokens by which a memoised state is extended
_STATES_KEPT = 10
_LARGEST_SCALE = 100


def weights_of(payloads: list[Payload]) -> dict[str, Array]:
    """Each matrix is small whole numbers with a scale for each row."""
    weights = {}
    for payload in payloads:
        for name, (shape, levels, scales) in payload["weights"].items():
            rows = np.frombuffer(levels, np.int8).reshape(shape[0], -1).astype(np.float32)
            scale = np.frombuffer(scales, np.float16).astype(np.float32)
            if not (np.abs(scale) < _LARGEST_SCALE).all():
                raise ValueError("weights are out of range")
            rows *= scale[:, None]
            weights[name] = rows.reshape(shape)
    return weights


def _linear(x: Array, matrix: Array) -> Array:
    # Pyodide's NumPy has no BLAS, and there only einsum's loop is vectorised.
    in_browser = sys.platform == "emscripten"
    product: Array = np.einsum("tj,ij->ti", x, matrix) if in_browser else x @ matrix.T
    return product


def _norm(x: Array) -> Array:
    normed: Array = x * (np.vecdot(x, x) / x.shape[-1] + EPSILON)[..., None] ** -0.5
    return normed


def _softmax(x: Array) -> Array:
    """In place."""
    x -= x.max(-1, keepdims=True)
    np.exp(x, out=x)
    x /= x.sum(-1, keepdims=True)
    return x


def _heads(x: Array) -> Array:
    return x.reshape(len(x), -1, HEAD_WIDTH).transpose(1, 0, 2)


class _State(NamedTuple):
    keys: Array
    values: Array
    tails: list[Array]  # each block's last inputs, which its taps will mix into the next
    output: Array


class ContextModel:
    def __init__(self, sizes: Sizes, weights: dict[str, Array]) -> None:
        if {name: tensor.shape for name, tensor in weights.items()} != shapes(sizes):
            raise ValueError("weights and sizes disagree")
        self.sizes = sizes
        self._weights = weights
        self._slopes = np.array(slopes(sizes), np.float32)[:, None, None]
        self._depth = 1 + (TAPS - 1) * (sizes.blocks - 1)  # places that reach the last by taps
        self.reach = WINDOW + self._depth + FIRST_TAPS
        self._states: dict[Tokens, _State] = {}
        nothing = np.zeros((len(self._slopes), 0, HEAD_WIDTH), np.float32)
        taps = [FIRST_TAPS] + [TAPS] * (sizes.blocks - 1)
        tails = [np.zeros((count - 1, sizes.width), np.float32) for count in taps]
        self._blank = _State(nothing, nothing, tails, nothing)

    def probabilities(self, tokens: Tokens) -> Array:
        """Of each of the network's words coming next."""
        weights, output = self._weights, self._state(tokens).output
        common, rare = (
            _softmax(
                _linear(_linear(output, weights[f"{part}_out"]), weights[part])[0]
                + weights[f"{part}_bias"]
            )
            for part in ("common", "rare")
        )
        rare *= common[-1]
        return np.concatenate([common[:-1], rare])

    def _state(self, tokens: Tokens) -> _State:
        key = tokens[-self.reach :]
        state = self._states.pop(key, None)
        if state is None:
            for steps in range(1, MOST_STEPS + 1):
                if earlier := self._states.get(tokens[:-steps][-self.reach :]):
                    state = self._advance(earlier, tokens[-steps:])
                    break
            else:
                state = self._advance(self._blank, key)
        self._states[key] = state
        if len(self._states) > _STATES_KEPT:
            del self._states[next(iter(self._states))]
        return state

    def _advance(self, state: _State, tokens: Tokens) -> _State:
        weights, width, tails = self._weights, self.sizes.width, list(state.tails)
        x = self._think(0, _norm(self._embed(tokens)), tails)
        written = _linear(_norm(x), weights["memory"])
        keys = np.concatenate([state.keys, _norm(_heads(written[:, :width]))], 1)
        values = np.concatenate([state.values, _heads(written[:, width:])], 1)
        x = x[-self._depth :]
        places = np.arange(keys.shape[1], dtype=np.float32)
        distance = places[-len(x) :, None] - places
        bias = np.where((distance < 0) | (distance >= WINDOW), -1e4, -self._slopes * distance)
        for block in range(1, self.sizes.blocks):
            queries = _heads(_linear(_norm(x), weights[f"blocks.{block}.query"]))
            shares = _softmax(queries @ keys.transpose(0, 2, 1) * HEAD_WIDTH**-0.5 + bias)
            attended = (shares @ values).transpose(1, 0, 2).reshape(len(x), width)
            x = x + _linear(attended, weights[f"blocks.{block}.attended"])
            x = self._think(block, x, tails)
        return _State(keys[:, -WINDOW:], values[:, -WINDOW:], tails, _norm(x[-1:]))

    def _embed(self, tokens: Tokens) -> Array:
        weights, common = self._weights, self.sizes.common
        ids, cases = np.array(tokens).T
        x: Array = weights["common"][np.minimum(ids, common)] + weights["shapes"][cases]
        is_rare = ids >= common
        if is_rare.any():
            x[is_rare] += _linear(weights["rare"][ids[is_rare] - common], weights["rare_in"])
        return x

    def _think(self, block: int, x: Array, tails: list[Array]) -> Array:
        weights, name = self._weights, f"blocks.{block}."
        taps = weights[name + "taps"]
        normed = np.concatenate([tails[block], _norm(x)])
        tails[block] = normed[len(x) :]
        mixed = taps[-1] * normed[: len(x)]
        for ahead in range(1, len(taps)):
            mixed += taps[-1 - ahead] * normed[ahead : ahead + len(x)]
        hidden = np.maximum(_linear(mixed, weights[name + "up"]), 0)
        thought: Array = x + _linear(hidden * hidden, weights[name + "down"])
        return thought
