"""A model for one writer: an existing model, with the counts of their own texts beside it."""

import logging
from pathlib import Path

from predictor.build.inputs.blocks import read_blocks, set_aside
from predictor.build.output import Built
from predictor.build.recipe import Recipe
from predictor.engine import Predictor
from predictor.errors import ForewordError
from predictor.files import open_model, shipped_model
from predictor.model import Model
from predictor.shards import fetch, pack

log = logging.getLogger(__name__)
MOST_CHARACTERS = 5_000_000
_APPLICABLE = ("source", "background", "sample", "seed")


def build_on_background(recipe: Recipe, held_out: list[str]) -> Built:
    plain = Recipe(recipe.source)
    for key in set(recipe.__struct_fields__).difference(_APPLICABLE):
        if getattr(recipe, key) != getattr(plain, key):
            raise ForewordError(f"The background model decides '{key}'. Leave that option out.")
    path = Path(recipe.background)
    read = open_model(shipped_model() if path.name == "shipped" and not path.exists() else path)
    model = Model(read)
    model.load_tables()
    predictor, size = Predictor(model), 0
    predictor.learned = model.writer or predictor.learned
    for number, source in enumerate(recipe.source):
        log.info("Reading %s", source.name)
        seed = f"{recipe.seed} {number}"
        for block in set_aside(read_blocks(source), recipe.sample, source.hold_out, seed, held_out):
            if (size := size + len(block)) > MOST_CHARACTERS:
                raise ForewordError(
                    "--background takes at most 5 MB of text. Use --sample, or build without it."
                )
            predictor.learn(block)
    if not predictor.learned.words():
        raise ForewordError("The corpus has no words to learn from.")
    shards = [fetch(listed, read) for listed in model.manifest.shards if listed.role != "writer"]
    writer = pack("writer", {"learned": predictor.learned.export()})
    return Built(
        model.manifest.facts | {"writer": [s.name for s in recipe.source]}, [*shards, writer]
    )
