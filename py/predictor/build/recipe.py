"""A recipe names a model's sources and options. See docs/building.md for each key."""

import re
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from predictor.architecture import HEAD_WIDTH, Sizes
from predictor.errors import ForewordError
from predictor.tables import MOST_ORDER
from predictor.vocabulary import MOST_WORDS

DEFAULT_BUDGET = 12_000_000
LEAST_BUDGET, MOST_BUDGET = 50_000, 100_000_000
_MOST_RECIPE_BYTES = 1_000_000
_UNITS = {"": 1, "k": 10**3, "m": 10**6, "g": 10**9}
_SIZES = Sizes()

Smoothing = Literal["kneser-ney", "stupid-backoff", "katz", "laplace"]
Lines = Literal["auto", "sentences", "wrapped"]
Spellable = Literal["chat", "contractions", "abbreviations", "numbers"]
Droppable = Literal["dates", "smileys", "twitter"]


class Source(Struct, forbid_unknown_fields=True):
    path: str
    name: str = ""
    weight: Annotated[float, Meta(ge=0.001, le=1000)] = 1.0
    hold_out: Annotated[float, Meta(ge=0, le=0.5)] = 0.0
    members: str = "*"
    column: str = ""
    encoding: str = "utf-8-sig"
    lines: Lines = "auto"
    exclude: str = ""

    def __post_init__(self) -> None:
        self.name = self.name or Path(self.path).absolute().name.lstrip(".").partition(".")[0]
        try:
            re.compile(self.exclude)
            "".encode(self.encoding)
        except (re.error, LookupError) as error:
            raise ValueError(str(error)) from None


class Training(Struct, forbid_unknown_fields=True):
    minutes: Annotated[float, Meta(ge=0, le=100_000)]
    checkpoint: str = ""
    resume: str = ""
    embeddings: str = ""
    compiled: bool = False
    words: Annotated[int, Meta(ge=100, le=MOST_WORDS)] = _SIZES.common + _SIZES.rare
    width: Annotated[int, Meta(ge=HEAD_WIDTH, le=1024, multiple_of=HEAD_WIDTH)] | None = None
    blocks: Annotated[int, Meta(ge=2, le=12)] | None = None


class Recipe(Struct, forbid_unknown_fields=True):
    source: Annotated[list[Source], Meta(min_length=1, max_length=10_000)]
    language: Annotated[str, Meta(pattern=r"^[a-z]{2,3}(-[A-Za-z0-9]{2,8})?$")] = "en"
    order: Annotated[int, Meta(ge=1, le=MOST_ORDER)] = 5
    smoothing: Smoothing = "kneser-ney"
    strict: bool = False
    min_count: Annotated[int, Meta(ge=1, le=10**9)] | None = None
    min_documents: Literal[1, 2] = 1
    budget: int | str | None = None
    vocabulary: Annotated[int, Meta(ge=1, le=MOST_WORDS)] = MOST_WORDS
    sample: Annotated[float, Meta(gt=0, le=1)] = 1.0
    seed: int = 0
    spell_out: tuple[Spellable, ...] = ("chat",)
    drop: tuple[Droppable, ...] = ()
    spellings: dict[str, str] = {}
    misspellings: str = ""
    word_list: str = ""
    fit_to: str = ""
    background: str = ""
    context: Training | None = None

    def __post_init__(self) -> None:
        if not LEAST_BUDGET <= self.most_bytes <= MOST_BUDGET:
            raise ValueError("The budget must lie between 50 kB and 100 MB")
        if self.context and self.strict:
            raise ValueError("Strict backoff cannot be mixed with a context model")

    @property
    def most_bytes(self) -> int:
        if self.budget is None:
            return 16_000_000 if self.context else DEFAULT_BUDGET
        size = re.fullmatch(r"(\d{1,12}(?:\.\d+)?) ?([kmg]?)b?", str(self.budget).lower())
        if not size:
            raise ValueError(f"The budget '{self.budget}' is no size such as 500kB or 12MB")
        return round(float(size[1]) * _UNITS[size[2]])

    def published(self) -> dict[str, Any]:
        """For the manifest: no path may tell the public about the builder's disk."""
        facts: dict[str, Any] = msgspec.to_builtins(self)
        facts["source"] = [{"name": s.name, "weight": s.weight} for s in self.source]
        for key in _PATHS:
            facts[key] = Path(facts[key]).name
        for key in _TRAINING_PATHS if self.context else ():
            del facts["context"][key]
        return facts


_PATHS = ("misspellings", "word_list", "fit_to", "background")
_TRAINING_PATHS = ("checkpoint", "resume")


def make_recipe(fields: dict[str, Any]) -> Recipe:
    try:
        return msgspec.convert(fields, Recipe)
    except msgspec.ValidationError as error:
        raise ForewordError(f"The options are not valid: {error}".replace("$.", "")) from None


def read_recipe(path: Path, sources_in: Path | None = None) -> dict[str, Any]:
    """A recipe's fields, checked, with its paths made relative to its folder."""
    if path.stat().st_size > _MOST_RECIPE_BYTES:
        raise ForewordError(f"{path} is over 1 MB, too large for a recipe.")
    try:
        fields = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise ForewordError(f"{path} is not TOML in UTF-8: {error}") from None
    make_recipe({"source": [{"path": "-"}]} | fields)
    for source in fields.get("source", []):
        source["path"] = str((sources_in or path.parent) / source["path"])
    for table, keys in (fields, _PATHS), (fields.get("context", {}), _TRAINING_PATHS):
        for key in keys:
            if table.get(key, "") not in ("", "codespell"):
                table[key] = str(path.parent / table[key])
    return fields
