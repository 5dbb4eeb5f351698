"""Tell hard-wrapped paragraphs from a sentence a line, and undo the wrapping."""

from itertools import pairwise

_ENDS = tuple(".?!:\"”’'»)…।")
_LINES_SEEN = 2000


def _width(lines: list[str]) -> int:
    lengths = sorted(len(line) for line in lines if " " in line)
    return lengths[len(lengths) * 98 // 100] if lengths else 0


def _is_full(line: str, following: str, width: float) -> bool:
    return len(line) + 1 + len(following.split(None, 1)[0]) > width


def looks_wrapped(text: str) -> bool:
    """Whether most breaks come in mid-sentence, where the next word would not have fitted."""
    lines = [line.rstrip() for line in text.split("\n", _LINES_SEEN)[:_LINES_SEEN]]
    width = _width(lines)
    breaks = [(a, b) for a, b in pairwise(lines) if a and b]
    unfinished = [(a, b) for a, b in breaks if not a.endswith(_ENDS)]
    forced = [b for a, b in unfinished if _is_full(a, b, 0.92 * width)]
    return (
        30 <= width <= 132
        and len(forced) > max(0.3 * len(breaks), 0.75 * len(unfinished))
        and 2 * sum(not b.lstrip()[0].isupper() for b in forced) > len(forced)
    )


def unwrap(text: str) -> str:
    """A short line that ends a sentence, or a heading, still ends its paragraph."""
    lines = [line.rstrip() for line in text.split("\n")]
    width, joined = _width(lines), lines[:1]
    for line, following in pairwise(lines):
        if not (line and following):
            glue = "\n"
        elif _is_full(line, following, width):
            glue = "" if line[-1] == "-" and line[-2:-1].isalpha() else " "
        else:
            is_heading = len(line) < width / 2 and following.lstrip()[0].isupper()
            glue = "\n" if is_heading or line.endswith(_ENDS) else " "
        joined += [glue, following.lstrip()]
    return "".join(joined)
