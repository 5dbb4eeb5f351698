"""Round the network's weights into shards."""

import numpy as np

from predictor.architecture import Sizes
from predictor.build.arrays import Array
from predictor.shards import Payload, Shard, pack

_LEVELS = 31  # each side of zero: six bits
_PRECISE_LEVELS = 127  # for vectors, which are few and which every word passes through
_WEIGHTS_A_SHARD = 3_000_000


def pack_context(weights: dict[str, Array], sizes: Sizes, ids: Array) -> list[Shard]:
    payloads: list[Payload] = [
        {"sizes": vars(sizes), "ids": ids.astype("<u2").tobytes(), "weights": {}}
    ]
    held = 0
    for name, tensor in weights.items():
        if held and held + tensor.size > _WEIGHTS_A_SHARD:
            payloads.append({"weights": {}})
            held = 0
        payloads[-1]["weights"][name] = _rounded(tensor)
        held += tensor.size
    return [pack("context", payload) for payload in payloads]


def _rounded(tensor: Array) -> list[object]:
    rows = tensor.reshape(len(tensor), -1)
    levels = _PRECISE_LEVELS if len(rows) < 8 else _LEVELS if tensor.ndim == 2 else 1
    scales = np.maximum(np.abs(rows).max(1) / levels, 1e-6).astype("<f2")
    whole = np.clip(np.round(rows / scales[:, None]), -levels, levels).astype(np.int8)
    return [list(tensor.shape), whole.tobytes(), scales.tobytes()]
