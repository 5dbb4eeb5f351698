"""Quantise scores, and lay n-grams out as the columns that `predictor.tables` reads."""

import numpy as np

from predictor.build.arrays import Array, in_parallel, run_starts
from predictor.build.ngrams import Level, Scores, unigrams
from predictor.shards import Payload
from predictor.tables import ENTRIES_A_CHECKPOINT, ROWS_A_CHECKPOINT

_STEP = 0.125  # nats between neighbouring codes: a score is off by 6.5% at most
_FINELY_BELOW = 50_000  # so few scores cost little, and get all 256 codes


def encode(
    levels: list[Level], scores: list[Scores], flat: bool = False, keep_empty_rows: bool = False
) -> list[Payload]:
    def encode_level(n: int) -> Payload:
        values, codes = _quantise(scores[n].probabilities)
        if n == 0:
            return {"values": values, "codes": codes, "flat": flat}
        rows = _rows(levels[n], levels[n - 1], scores[n].backoffs, keep_empty_rows)
        return {"values": values, "codes": codes, **rows}

    return list(in_parallel(encode_level, range(len(levels))))


def decode(payloads: list[Payload]) -> tuple[list[Level], list[Scores]]:
    """The inverse of `encode`, for whole tables at once. Scores stand in for the lost counts."""
    first = _looked_up(payloads[0]["values"], payloads[0]["codes"])
    levels, scores = [unigrams(first, first)], [Scores(first, np.ones(1))]
    for columns in payloads[1:]:
        below, rows = levels[-1], np.flatnonzero(np.frombuffer(columns["extended"], bool))
        lengths, gaps = _joined(columns["lengths"]), _joined(columns["gaps"])
        if lengths.sum() != len(gaps):
            raise ValueError("rows and entries disagree")
        parents, running = np.repeat(rows, lengths), np.append(0, np.cumsum(gaps))
        places = running[1:] - np.repeat(running[np.cumsum(lengths) - lengths], lengths)
        suffixes = np.searchsorted(below.parents, below.suffixes[parents]) + places
        probabilities = _looked_up(columns["values"], columns["codes"]).reshape(len(gaps))
        backoffs = np.ones(len(below))
        backoffs[rows] = _looked_up(columns["backoffs"], columns["backoff_codes"])
        levels.append(Level(parents, suffixes, below.words[suffixes], probabilities, probabilities))
        scores.append(Scores(probabilities, backoffs))
    return levels, scores


def _looked_up(values: list[float], codes: bytes) -> Array:
    return np.array(values, float).take(np.frombuffer(codes, np.uint8))


def _joined(planes: list[bytes]) -> Array:
    low, high = (np.frombuffer(plane, np.uint8).astype(np.int64) for plane in planes)
    return low + 256 * high


def _rows(level: Level, below: Level, backoffs: Array, keep_empty_rows: bool) -> Payload:
    starts = run_starts(level.parents)
    lengths = np.zeros(len(below), np.int32)
    lengths[level.parents.take(starts)] = np.diff(starts, append=len(level))
    extended = lengths > 0
    if keep_empty_rows:  # an imported context may have a backoff weight and no followers
        extended |= backoffs != 1
    rows = np.flatnonzero(extended)
    lengths = lengths.take(rows)
    # An entry is named by its place in the row of the shorter context, which must hold it too.
    gaps = np.diff(level.suffixes, prepend=0)
    firsts = level.suffixes.take(starts)
    row_starts = np.append(0, np.cumsum(np.bincount(below.parents)))
    gaps[starts] = firsts - row_starts.take(below.parents.take(firsts))
    backoff_values, backoff_codes = _quantise(backoffs.take(rows))
    return {
        "extended": extended.tobytes(),
        "ranks": _checkpoints(extended, ENTRIES_A_CHECKPOINT),
        "lengths": _planes(lengths),
        "starts": _checkpoints(lengths, ROWS_A_CHECKPOINT),
        "gaps": _planes(gaps),
        "backoffs": backoff_values,
        "backoff_codes": backoff_codes,
    }


def _checkpoints(amounts: Array, every: int) -> bytes:
    sums = np.add.reduceat(amounts, np.arange(0, len(amounts), every), dtype=np.int64)
    return np.append(0, np.cumsum(sums)).astype("<u4").tobytes()


def _planes(numbers: Array) -> list[bytes]:
    """Low bytes and high bytes apart, since the high ones are mostly zero."""
    return [numbers.astype(np.uint8).tobytes(), (numbers >> 8).astype(np.uint8).tobytes()]


def _quantise(scores: Array) -> tuple[list[float], bytes]:
    """A rising codebook, and a code for each score. Few distinct scores stay exact."""
    scores = np.clip(scores, 1e-37, 1e9)
    is_small = len(scores) < _FINELY_BELOW
    if is_small and len(distinct := np.unique(scores)) <= 256:
        return distinct.tolist(), np.searchsorted(distinct, scores).astype(np.uint8).tobytes()
    logs = np.log(scores.astype(np.float32))
    low, span = logs.min(), np.ptp(logs)
    step = max(span / 255, 1e-6 if is_small else _STEP)
    codes = np.round((logs - low) / step).astype(np.uint8)
    values = np.exp(float(low) + float(step) * np.arange(int(codes.max()) + 1))
    return values.tolist(), codes.tobytes()
