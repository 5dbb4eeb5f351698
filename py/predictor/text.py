"""The rules that divide text into tokens, shared by the builder and the browser.

Text is first cut at white space into chunks, and every rule looks at one chunk alone.
The builder therefore reads each distinct chunk once, and the predictor can memoise them.
"""

import re
import unicodedata
from itertools import chain

LINE = "<line>"
UNKNOWN = "<unk>"
NUMBER = "<number>"
LINK = "<link>"
HANDLE = "<handle>"
DATE = "<date>"
FACE = "<face>"
SYMBOL = "<symbol>"
BLEEP = "<bleep>"
SENTENCE_ENDS = (".", "?", "!")
# Tokens that serve as context and are never offered. Their order is part of the shard format.
MARKS = (
    *(LINE, UNKNOWN, NUMBER, LINK, HANDLE, DATE, FACE, SYMBOL),
    *SENTENCE_ENDS,
    *",:;…-—“”()/&$%#",
)
LINE_ID, UNKNOWN_ID = MARKS.index(LINE), MARKS.index(UNKNOWN)
LOWER, TITLE, UPPER = SHAPES = range(3)
LONGEST_WORD = 40
LONGEST_CHUNK = 200

# Python's \w leaves out combining marks, and Hindi writes its vowels with them.
_COMBINING = "".join(
    character
    for character in map(chr, chain(range(0x300, 0x3100), range(0xA660, 0xAC00), [0xFB1E]))
    if unicodedata.category(character)[0] == "M"
)
_LETTERS = rf"[^\W_]+(?:[{_COMBINING}]+[^\W_]*)*"
WORD = re.compile(rf"{_LETTERS}(?:['’]{_LETTERS})*")
_PIECE = re.compile(
    rf"""(?P<simple>[A-Za-z]+(?=[,?!:;")]*\.*[")]*$))  # the commonest case first, for speed
    |(?P<link>(?i:https?://|www\.).*|[\w.+-]+@\w[\w-]*\.\w[\w.-]*\w
        |\w[\w.-]*\.(?:com|org|net|edu|gov|io|co\.uk|info)\b(?:/.*)?)
    |(?P<bleep>(?<!\*)(?:[^\W\d_]{{1,2}}\*{{2,}}|[^\W\d_]+\*+(?=[^\W\d_])
        |[^\W\d_](?=!*[*\#@%$&])[*\#@%$&!]{{2,}})[^\W_]*)
    |(?P<handle>@\w+)
    |(?P<date>\d{{1,4}}(?P<divider>[/.-])\d\d?(?P=divider)\d{{2,4}}(?![.-]?\d))
    |(?P<number>\d+(?:[.,:/-]\d+)+)
    |(?P<face>(?:[:;=][-'^]?[()DPp]+|<3+|\^_*\^|-_+-)(?!\w)|[\u2600-\u27bf\U0001f000-\U0001faff]+)
    |(?P<word>{WORD.pattern})
    |(?P<mark>\.{{2,}}|--+|[?!]+|.)""",
    re.VERBOSE,
)
_PIECE_TOKENS = {
    "link": LINK,
    "bleep": BLEEP,
    "handle": HANDLE,
    "date": DATE,
    "number": NUMBER,
    "face": FACE,
}
_MARK_TOKENS = (
    {mark: mark for mark in MARKS if len(mark) == 1}
    | dict.fromkeys("।۔。։", ".")
    | dict.fromkeys("–―", "—")
    | dict.fromkeys("€£¥", "$")
    | {"؟": "?", "،": ",", "[": "(", "]": ")", "‐": "-", "‑": "-"}
    | dict.fromkeys("*_~^\\", "")  # emphasis in plain text says nothing about the next word
)
_QUOTES = "\"'“”„‘‚«»‹›`"
_INVISIBLE = re.compile(
    "\x1b\\[[0-9;]*m|[\0-\x08\x0e-\x1b\x7f\xad\u200b\u200e\u200f\u2060\ufe0f\ufeff]"
)
_THREE_DIGITS = re.compile(r"(?:\D*\d){3}")
# Latin, Greek and Cyrillic accents. The breve of Cyrillic й makes another letter, and stays.
_ACCENTS = re.compile("['\u0300-\u0305\u0307-\u036f]|(?<!и)\u0306")


def normalise(text: str) -> str:
    """Compose accents, straighten apostrophes and drop invisible characters."""
    visible = _INVISIBLE.sub("", text)
    return unicodedata.normalize("NFC", visible).replace("’", "'").replace("ʼ", "'")


def fold(word: str) -> str:
    """The form in which two spellings count as one word: Didn’t -> didn't."""
    return word.lower() if word.isascii() else normalise(word).lower()


def plain(word: str) -> str:
    """The form by which words are sorted and found: Café -> cafe, don't -> dont."""
    if word.isascii():
        return word.lower().replace("'", "")
    bare = _ACCENTS.sub("", unicodedata.normalize("NFD", fold(word)))
    return unicodedata.normalize("NFC", bare).replace("ς", "σ")


def starts_as_typed(word: str, typed: str) -> bool:
    """Accents and apostrophes may be left out, but those that are typed must match."""
    letters = iter(unicodedata.normalize("NFD", word))
    return all(
        wanted == next((c for c in letters if c == wanted or not _ACCENTS.match(c)), None)
        for wanted in unicodedata.normalize("NFD", typed)
    )


def is_word(token: str) -> bool:
    return token[:1].isalnum()


def shape(token: str) -> int:
    if not token[:1].isupper():
        return LOWER
    return UPPER if len(token) > 1 and token.isupper() else TITLE


def split_chunk(chunk: str) -> list[str]:
    """The tokens of a run of text without white space, with their case.

    >>> split_chunk('"Well-known,')
    ['“', 'Well', '-', 'known', ',']
    """
    if len(chunk) > LONGEST_CHUNK:
        return [UNKNOWN]
    if not (chunk.isascii() and chunk.isprintable()):
        chunk = normalise(chunk)
    if chunk.isalpha():
        return [_word_token(chunk)]
    tokens: list[str] = []
    for piece in _PIECE.finditer(chunk):
        if piece.lastgroup in ("simple", "word"):
            tokens.append(_word_token(piece[0]))
        elif piece.lastgroup == "mark":
            token = _mark_token(piece[0], tokens)
            if token and tokens[-1:] != [token]:
                tokens.append(token)
        else:
            tokens.append(_PIECE_TOKENS[str(piece.lastgroup)])
    return tokens


def _word_token(word: str) -> str:
    if not word.isalpha() and _THREE_DIGITS.match(word):
        return NUMBER
    return word if len(word) <= LONGEST_WORD else UNKNOWN


def _mark_token(mark: str, before: list[str]) -> str:
    """Only what stands to the left decides, since the right is not yet typed."""
    if mark in _QUOTES:
        return "“" if not before or before[-1] in "(—:“" else "”"
    if mark.startswith(".."):
        return "…"
    token = _MARK_TOKENS.get(mark[0], SYMBOL)
    joins_words = len(mark) == 1 and before and before[-1] not in _MARK_TOKENS
    return "—" if token == "-" and not joins_words else token
