"""Made-up corpora, and short ways to build from them."""

import random
from pathlib import Path

from predictor import Predictor
from predictor.cli import main

FOUR_LINES = "the cat sat\nthe cat ran\nthe dog sat\na cat sat\n"
PARAGRAPHS = [
    "The keeper didn't light the lamp that night, and the café by the harbour stayed dark until "
    "the boats had come home and the nets were hung up to dry along the wall.",
    "When the morning came, the keeper walked down to the café and asked for tea, bread and a "
    "little of the cheese that the boats had brought from the island the week before.",
    "Nobody asked him why the lamp was dark, since everybody in the village had heard the wind "
    "and had seen the waves come over the wall and into the street by the church.",
]


def babble(lines, seed=0, words=3000):
    """Documents with Zipf's frequencies, in which each word leans to a few followers."""
    chance = random.Random(seed)
    syllables = [c + v for c in "bdglmnprvz" for v in "aeou"]
    lexicon = ["".join(random.Random(n).choices(syllables, k=3)) for n in range(words)]
    text = []
    for _ in range(lines):
        line, previous = [], 0
        for _ in range(chance.randint(3, 12)):
            rank = int(words ** chance.random()) - 1
            previous = rank if chance.random() < 0.4 else (previous * 7 + rank % 5 + seed) % words
            line.append(lexicon[previous])
        text.append(" ".join(line) + ("\n" if chance.random() < 0.2 else ""))
    return "\n".join(text) + "\n"


def run(*arguments):
    main([str(argument) for argument in arguments])


def build(folder, text, *options):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "corpus.txt").write_text(text, encoding="utf-8")
    run("build", folder / "corpus.txt", "--out", folder / "model", *options)
    return Predictor.load(folder / "model")


def shards_of(model):
    return {path.name: path.read_bytes() for path in Path(model).glob("*.shard")}


def offered(predictor, before, k=5, after=""):
    return [suggestion.word for suggestion in predictor.suggest(before, k, after)]


def table_score(predictor, context, word):
    """What the tables give a token after some tokens, with no mixing or normalising."""
    find = predictor.model.vocabulary.find
    return predictor.model.tables.row(list(map(find, context))).probability(find(word))
