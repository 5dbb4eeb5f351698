"""The build's training stage: start or resume a network, train it, and pack it."""

import logging
import pickle
from pathlib import Path

import numpy as np
import torch

from predictor.architecture import Sizes
from predictor.build.arrays import Array
from predictor.build.corpus import Corpus
from predictor.build.recipe import Recipe, Training
from predictor.build.training.batches import Windows
from predictor.build.training.loop import Progress, Trainer
from predictor.build.training.network import Network
from predictor.build.training.pretrained import borrow_embeddings
from predictor.build.training.quantising import pack_context
from predictor.context import weights_of
from predictor.errors import MALFORMED, ForewordError
from predictor.files import open_model
from predictor.model import Model
from predictor.shards import Payload, Shard
from predictor.text import MARKS, UNKNOWN_ID, fold

log = logging.getLogger(__name__)
_RESUMED_RATE = 0.5  # a finished model is warmed up again, though not all the way
_LARGE_CORPUS = 10_000_000  # tokens; a smaller one gets a smaller network
_MOST_PASSES = 8  # more than this only learns the corpus by heart


def train(corpus: Corpus, recipe: Recipe) -> tuple[list[Shard], Payload]:
    options = recipe.context
    assert options is not None
    torch.manual_seed(recipe.seed)
    checkpoint = Path(options.checkpoint) if options.checkpoint else None
    if checkpoint and checkpoint.exists():
        trainer, words = _from_checkpoint(checkpoint, options)
    elif options.resume:
        trainer, words = _from_model(Path(options.resume), options)
    else:
        trainer, words = _from_nothing(corpus, options)
    known = {fold(word): number for number, word in enumerate(corpus.lexicon.words)}
    ids = np.array([known.get(fold(word), UNKNOWN_ID) for word in words])
    numbers = np.full(len(known), UNKNOWN_ID, np.uint16)
    numbers[ids] = np.arange(len(ids))
    numbers[UNKNOWN_ID] = UNKNOWN_ID
    progress = trainer.progress
    # A resumed model must not be shown the same windows in the same order again.
    windows = Windows(corpus, numbers, recipe.seed + progress.tokens)
    most_tokens = _MOST_PASSES * max(int(corpus.counts.sum()), 20_000)
    for loss in trainer.run(windows, corpus.weights, 60 * options.minutes, most_tokens):
        log.info(
            "Trained %.1f of %g minutes: %s tokens, loss %.3f",
            *(progress.seconds / 60, options.minutes, f"{progress.tokens:,}", loss),
        )
        if checkpoint:
            trainer.save(checkpoint, words)
    weights = {name: tensor.numpy() for name, tensor in trainer.network.state_dict().items()}
    facts = {"tokens": progress.tokens, "core_seconds": round(progress.core_seconds)}
    return pack_context(weights, trainer.network.sizes, ids), facts


def _from_checkpoint(path: Path, options: Training) -> tuple[Trainer, list[str]]:
    try:
        state = torch.load(path, weights_only=True)
        network = Network(Sizes(**state["sizes"]))
        network.load_state_dict(state["weights"])
        trainer = Trainer(network, Progress(**state["progress"]), options.compiled)
        trainer.restore(state["optimisers"])
        return trainer, state["words"]
    except (*MALFORMED, RuntimeError, EOFError, pickle.UnpicklingError):
        raise ForewordError(f"{path} is not a checkpoint. Name another file.") from None


def _from_model(path: Path, options: Training) -> tuple[Trainer, list[str]]:
    model = Model(open_model(path))
    payloads = model.payloads("context")
    if not payloads:
        raise ForewordError(f"The model in {path} has no context part to resume from.")
    network = Network(Sizes(**payloads[0]["sizes"]))
    network.load_state_dict({n: torch.from_numpy(w) for n, w in weights_of(payloads).items()})
    words = [model.vocabulary.words[n] for n in np.frombuffer(payloads[0]["ids"], "<u2")]
    before = model.manifest.facts["training"]
    progress = Progress(**before, inherited=before["tokens"], rate=_RESUMED_RATE)
    return Trainer(network, progress, options.compiled), words


def _from_nothing(corpus: Corpus, options: Training) -> tuple[Trainer, list[str]]:
    commonest = len(MARKS) + np.argsort(-corpus.weighted[len(MARKS) :], kind="stable")
    ids = np.append(np.arange(len(MARKS)), commonest)[: options.words]
    usual, is_large = Sizes(), corpus.counts.sum() > _LARGE_CORPUS
    width = options.width or (usual.width if is_large else 128)
    common = min(usual.common, len(ids) - max(len(ids) // 8, 1))
    blocks = options.blocks or (usual.blocks if is_large else 3)
    hidden = usual.hidden * width // usual.width
    network = Network(
        Sizes(common, len(ids) - common, width, min(usual.rare_width, width // 2), hidden, blocks)
    )
    words = [corpus.lexicon.words[number] for number in ids]
    if options.embeddings:
        borrow_embeddings(network, words, options.embeddings)
    counts = corpus.weighted[ids] + 1
    counts[UNKNOWN_ID] += corpus.weighted.sum() - corpus.weighted[ids].sum()
    network.common_bias.data = _log_odds(np.append(counts[:common], counts[common:].sum()))
    network.rare_bias.data = _log_odds(counts[common:])
    return Trainer(network, Progress(), options.compiled), words


def _log_odds(counts: Array) -> torch.Tensor:
    return torch.tensor(np.log(counts) - np.log(counts).mean(), dtype=torch.float32)
