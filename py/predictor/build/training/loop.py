"""The training loop: a time budget, progress reports, and a checkpoint to resume from."""

import math
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import torch

from predictor.architecture import WINDOW
from predictor.build.arrays import Array
from predictor.build.training.batches import Batch, Windows
from predictor.build.training.network import Network

_WINDOWS_A_BATCH = 16
_WARM_UP_STEPS = 60
_REPORT_SECONDS = 120
_VECTORS = ("common", "rare", "shapes", "taps")


@dataclass
class Progress:
    seconds: float = 0
    core_seconds: float = 0
    steps: int = 0
    tokens: int = 0
    inherited: int = 0  # of those tokens, how many the model that was resumed had seen
    rate: float = 1.0


class Trainer:
    def __init__(self, network: Network, progress: Progress, compiled: bool) -> None:
        self.network = network
        self.progress = progress
        named = dict(network.named_parameters())
        matrices = [n for n, p in named.items() if p.ndim == 2 and not n.endswith(_VECTORS)]
        self._optimisers: list[torch.optim.Optimizer] = [
            torch.optim.Muon([named.pop(name) for name in matrices], weight_decay=0.02),
            torch.optim.AdamW(named.values(), betas=(0.9, 0.98), weight_decay=0.02, fused=True),
        ]
        self._rates = [0.012 * progress.rate, 0.003 * progress.rate]
        self._bfloat16 = any(
            torch.cpu.get_capabilities().get(feature) for feature in ("avx512_bf16", "amx_bf16")
        )
        if compiled:
            vars(network)["common_loss"] = torch.compile(network.common_loss, dynamic=False)
            vars(network)["rare_loss"] = torch.compile(network.rare_loss, dynamic=True)

    def run(self, windows: Windows, weights: Array, seconds: float, tokens: int) -> Iterator[float]:
        """Train until the seconds or the tokens are spent, yielding the loss now and then."""
        losses: list[float] = []
        reported = self.progress.seconds
        while (done := self._done(seconds, tokens)) < 1:
            began, began_core = time.monotonic(), time.process_time()
            # Batches lean ever more to the favoured sources, and grow with all that was learned.
            leaning = weights ** (0.5 + done)
            count = 3 + math.isqrt(self.progress.tokens // 1_000_000)
            batches = [windows.draw(leaning, _WINDOWS_A_BATCH) for _ in range(count)]
            warmth = min(1, max((self.progress.steps + 1) / _WARM_UP_STEPS, 10 * done))
            losses.append(self._step(batches, warmth * min(1, 0.02 + (1 - done) / 0.7)))
            self.progress.seconds += time.monotonic() - began
            self.progress.core_seconds += time.process_time() - began_core
            self.progress.steps += 1
            self.progress.tokens += len(batches) * _WINDOWS_A_BATCH * WINDOW
            is_due = self.progress.seconds >= reported + min(_REPORT_SECONDS, seconds / 10)
            if is_due or self._done(seconds, tokens) >= 1:
                yield sum(losses) / len(losses)
                losses, reported = [], self.progress.seconds

    def loss(self, batch: Batch) -> torch.Tensor:
        with torch.autocast("cpu", torch.bfloat16, enabled=self._bfloat16):
            loss: torch.Tensor = self.network(*batch)
        return loss

    def save(self, path: Path, words: list[str]) -> None:
        partial = path.with_name(path.name + ".part")
        state = {
            "words": words,
            "sizes": vars(self.network.sizes),
            "weights": self.network.state_dict(),
            "optimisers": [optimiser.state_dict() for optimiser in self._optimisers],
            "progress": vars(self.progress),
        }
        torch.save(state, partial)
        partial.replace(path)

    def restore(self, optimisers: list[dict[str, object]]) -> None:
        for optimiser, state in zip(self._optimisers, optimisers, strict=True):
            optimiser.load_state_dict(state)

    def _done(self, seconds: float, tokens: int) -> float:
        by_tokens = (self.progress.tokens - self.progress.inherited) / tokens
        return max(self.progress.seconds / seconds, by_tokens) if seconds else 1

    def _step(self, batches: list[Batch], rate: float) -> float:
        total = 0.0
        for batch in batches:
            loss = self.loss(batch) / len(batches)
            torch.autograd.backward(loss)
            total += loss.item()
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), 1.0)
        for optimiser, peak in zip(self._optimisers, self._rates, strict=True):
            optimiser.param_groups[0]["lr"] = peak * rate
            optimiser.step()
            optimiser.zero_grad()
        return total
