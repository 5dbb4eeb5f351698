"""The context model in PyTorch, for training. `predictor.context` runs it with NumPy.

Its first block sees four tokens and writes a key and a value for each place. Every later block
attends to that one memory, so a fresh start runs only the cheap first block over the window.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional as F  # noqa: N812

from predictor.architecture import EPSILON, FIRST_TAPS, HEAD_WIDTH, TAPS, Sizes, slopes
from predictor.text import SHAPES


def _norm(x: Tensor) -> Tensor:
    wide = x.float()
    return wide * torch.rsqrt(wide.square().mean(-1, keepdim=True) + EPSILON)


def _matrix(rows: int, columns: int, scale: float = 1.0) -> nn.Parameter:
    return nn.Parameter(torch.randn(rows, columns) * scale / columns**0.5)


def _heads(x: Tensor) -> Tensor:
    return x.view(*x.shape[:2], -1, HEAD_WIDTH).transpose(1, 2)


class Block(nn.Module):
    def __init__(self, sizes: Sizes, first: bool) -> None:
        super().__init__()
        taps = torch.randn(FIRST_TAPS if first else TAPS, sizes.width) * 0.3
        taps[0] = 1
        self.taps = nn.Parameter(taps)
        self.up = _matrix(sizes.hidden, sizes.width)
        self.down = _matrix(sizes.width, sizes.hidden, 0.1)
        if not first:
            self.query = _matrix(sizes.width, sizes.width, 0.5)
            self.attended = _matrix(sizes.width, sizes.width, 0.1)

    def attend(self, x: Tensor, keys: Tensor, values: Tensor, bias: Tensor) -> Tensor:
        queries = _heads(F.linear(_norm(x), self.query))
        shares = (queries @ keys.transpose(2, 3) * HEAD_WIDTH**-0.5 + bias).softmax(-1)
        return x + F.linear((shares @ values).transpose(1, 2).flatten(2), self.attended)

    def think(self, x: Tensor, seen: Tensor) -> Tensor:
        """`seen` counts the tokens before each place in its own document."""
        normed = _norm(x)
        mixed = normed * self.taps[0]
        for back in range(1, len(self.taps)):
            earlier = F.pad(normed[:, :-back], (0, 0, back, 0))
            mixed = mixed + earlier * (seen >= back)[..., None] * self.taps[back]
        return x + F.linear(F.relu(F.linear(mixed, self.up)).square(), self.down)


class Network(nn.Module):
    """Common words have wide vectors and rare words narrow ones, tied between input and output.

    The last row of `common` stands for all the rare words.
    """

    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        self.sizes = sizes
        self.common = _matrix(sizes.common + 1, sizes.width)
        self.rare = _matrix(sizes.rare, sizes.rare_width)
        self.common_bias = nn.Parameter(torch.zeros(sizes.common + 1))
        self.rare_bias = nn.Parameter(torch.zeros(sizes.rare))
        self.shapes = _matrix(len(SHAPES), sizes.width, 0.1)
        self.rare_in = _matrix(sizes.width, sizes.rare_width, 0.5)
        self.memory = _matrix(2 * sizes.width, sizes.width)
        self.common_out = _matrix(sizes.width, sizes.width, 0.3)
        self.rare_out = _matrix(sizes.rare_width, sizes.width, 0.3)
        self.blocks = nn.ModuleList(Block(sizes, first=n == 0) for n in range(sizes.blocks))

    def embed(self, tokens: Tensor, shapes: Tensor) -> Tensor:
        common = self.sizes.common
        rare = F.linear(F.embedding((tokens - common).clamp(min=0), self.rare), self.rare_in)
        wide = F.embedding(tokens.clamp(max=common), self.common)
        return wide + rare * (tokens >= common)[..., None] + F.embedding(shapes, self.shapes)

    def states(self, embedded: Tensor, seen: Tensor) -> Tensor:
        first, *others = (block for block in self.blocks if isinstance(block, Block))
        x = first.think(_norm(embedded), seen)
        keys, values = map(_heads, F.linear(_norm(x), self.memory).chunk(2, -1))
        keys = _norm(keys).to(values.dtype).contiguous()
        values = values.contiguous()
        places = torch.arange(x.shape[1])
        distance = places[:, None] - places
        hidden = (distance < 0) | (distance > seen[..., None])
        bias = -torch.tensor(slopes(self.sizes))[:, None, None] * distance
        bias = torch.where(hidden[:, None], -1e4, bias)
        for block in others:
            x = block.think(block.attend(x, keys, values, bias), seen)
        return _norm(x)

    def common_logits(self, states: Tensor) -> Tensor:
        return F.linear(F.linear(states, self.common_out), self.common).float() + self.common_bias

    def rare_logits(self, states: Tensor) -> Tensor:
        return F.linear(F.linear(states, self.rare_out), self.rare).float() + self.rare_bias

    def common_loss(self, embedded: Tensor, seen: Tensor, targets: Tensor) -> tuple[Tensor, Tensor]:
        states = self.states(embedded, seen).flatten(0, 1)
        logits = self.common_logits(states)
        return F.cross_entropy(
            logits, targets.clamp(max=self.sizes.common), reduction="sum"
        ), states

    def rare_loss(self, states: Tensor, targets: Tensor) -> Tensor:
        return F.cross_entropy(self.rare_logits(states), targets, reduction="sum")

    def forward(self, tokens: Tensor, shapes: Tensor, seen: Tensor, targets: Tensor) -> Tensor:
        """The mean loss in nats."""
        targets = targets.flatten()
        loss, states = self.common_loss(self.embed(tokens, shapes), seen, targets)
        is_rare = targets >= self.sizes.common
        loss = loss + self.rare_loss(states[is_rare], targets[is_rare] - self.sizes.common)
        return loss / len(targets)
