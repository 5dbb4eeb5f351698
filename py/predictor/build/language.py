"""Make a model's reading from a language's word lists and the recipe's options."""

import json
import tomllib
from collections.abc import Collection, Mapping
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from predictor.errors import ForewordError
from predictor.reading import Reading
from predictor.text import DATE, FACE, HANDLE, WORD, fold

DROPPABLE = {"dates": {DATE}, "smileys": {FACE}, "twitter": {HANDLE, "#"}}
_FOLDER = Path(__file__).with_name("languages")
# Languages for which we have the package's list and nothing of our own.
_OTHER_LISTS = {
    "ar": "arabic",
    "cs": "czech",
    "da": "danish",
    "eo": "esperanto",
    "es": "spanish",
    "fa": "persian",
    "fi": "finnish",
    "hi": "hindi",
    "hu": "hungarian",
    "it": "italian",
    "ko": "korean",
    "nl": "dutch",
    "no": "norwegian",
    "pl": "polish",
    "pt": "portuguese",
    "sv": "swedish",
    "tr": "turkish",
}


def make_reading(
    language: str,
    spell_out: Collection[str] = ("chat",),
    drop: Collection[str] = (),
    own_spellings: Mapping[str, str] | None = None,
) -> Reading:
    facts = language_facts(language)
    rewrites: dict[str, str] = {}
    for table in spell_out:
        rewrites |= _numbers(language) if table == "numbers" else facts.get(table, {})
    rewrites |= {fold(short): long for short, long in (own_spellings or {}).items()}
    if "twitter" in drop:
        rewrites["rt"] = ""
    profanity = facts.get("profanity", {"list": _OTHER_LISTS.get(language[:2])})
    allowed = frozenset(profanity.get("allowed", "").split())
    roots = (_listed(profanity["list"]) | set(profanity.get("also", "").split())) - allowed
    endings = profanity.get("endings", [])
    return Reading(
        # A second pass lets tables follow one another: dont -> don't -> do not.
        rewrites={
            short: " ".join(rewrites.get(fold(word), word) for word in WORD.findall(long))
            for short, long in sorted(rewrites.items())
        },
        dropped=frozenset(mark for kind in drop for mark in DROPPABLE[kind]),
        blocked=frozenset(form for root in roots for form in _inflect(root, endings)) - allowed,
        blocked_stems=frozenset(profanity.get("stems", [])),
        allowed=allowed,
        abbreviations=frozenset(facts.get("dotted", "").split()),
    )


def language_facts(language: str) -> dict[str, Any]:
    language = language.partition("-")[0]
    known = {path.stem: path for path in _FOLDER.glob("*.toml")}
    return tomllib.loads(known[language].read_text(encoding="utf-8")) if language in known else {}


def _listed(name: str | None) -> set[str]:
    if name is None:
        return set()
    path = distribution("glin-profanity").locate_file(
        f"glin_profanity/data/dictionaries/{name}.json"
    )
    entries = json.loads(Path(str(path)).read_bytes())["words"]
    return {fold(entry) for entry in entries if WORD.fullmatch(entry)}


def _inflect(root: str, endings: list[str]) -> set[str]:
    """Over-generates, which is harmless unless a form is a real word: those are `allowed`."""
    if len(root) < 3:
        return {root}
    forms = {root, *(root + ending for ending in endings)}
    if "ing" in endings:
        forms |= {root + root[-1] + ending for ending in ("ed", "ing", "er", "ers", "y")}
        forms |= {root.removesuffix("e") + "ing", root.removesuffix("y") + "ies"}
    return forms


def _numbers(language: str) -> dict[str, str]:
    from num2words import num2words

    try:
        return {str(number): num2words(number, lang=language) for number in range(100)}
    except NotImplementedError:
        raise ForewordError(f"Numbers cannot be spelled out in language '{language}'.") from None
