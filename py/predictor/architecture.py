"""The context model's dimensions, shared by its training and its inference."""

from dataclasses import dataclass

from predictor.text import SHAPES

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


def shapes(sizes: Sizes) -> dict[str, tuple[int, ...]]:
    """Every tensor that a sound model has."""
    width, rare_width = sizes.width, sizes.rare_width
    if not (all(type(n) is int and n > 0 for n in vars(sizes).values()) and sizes.blocks <= 64):
        raise ValueError("sizes are out of range")
    if width % HEAD_WIDTH:
        raise ValueError("the width is not a whole number of heads")
    found: dict[str, tuple[int, ...]] = {
        "common": (sizes.common + 1, width),
        "common_bias": (sizes.common + 1,),
        "common_out": (width, width),
        "rare": (sizes.rare, rare_width),
        "rare_bias": (sizes.rare,),
        "rare_in": (width, rare_width),
        "rare_out": (rare_width, width),
        "shapes": (len(SHAPES), width),
        "memory": (2 * width, width),
    }
    for block in range(sizes.blocks):
        own = {"up": (sizes.hidden, width), "down": (width, sizes.hidden)}
        own["taps"] = (TAPS if block else FIRST_TAPS, width)
        if block:
            own["query"] = own["attended"] = (width, width)
        found |= {f"blocks.{block}.{name}": shape for name, shape in own.items()}
    return found


def slopes(sizes: Sizes) -> list[float]:
    """How fast each head's attention fades with distance."""
    return [0.5 / 3**head for head in range(sizes.width // HEAD_WIDTH)]
