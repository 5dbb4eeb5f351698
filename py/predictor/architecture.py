"""The context model's dimensions, shared by its training and its inference."""

from dataclasses import dataclass

WINDOW = 128  # tokens that attention can see
FIRST_TAPS = 4  # neighbouring tokens that the first block mixes
TAPS = 3  # and each later block
HEAD_WIDTH = 64
EPSILON = 1e-6


@dataclass(frozen=True)
class Sizes:
    common: int = 4095
    rare: int = 28672
    width: int = 320
    rare_width: int = 96
    hidden: int = 1024
    blocks: int = 6


def slopes(sizes: Sizes) -> list[float]:
    """How fast each head's attention fades with distance."""
    return [0.5 / 3**head for head in range(sizes.width // HEAD_WIDTH)]
