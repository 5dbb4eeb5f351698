"""Each reader either loads what it is given, or raises our own clear error."""

import copy
import json
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from predictor import ForewordError, Learned, ModelError, Predictor
from predictor.build.arpa_import import import_arpa
from predictor.build.output import Built
from predictor.build.recipe import Source, make_recipe, read_recipe
from predictor.files import open_model
from predictor.model import Model
from predictor.shards import Shard, fetch, manifest_bytes, pack, unpack
from test_arpa import ARPA

STORED = Path(__file__).with_name("stored")
READ = open_model(STORED / "model-1")
MANIFEST = Model(READ).manifest
SHARDS = [fetch(listed, READ) for listed in MANIFEST.shards]
ODD = [None, True, -1, 0, 2, 2**40, 1e308, float("nan"), "", "x", [], [0], [[]], {}, {"a": 1}]


@st.composite
def damaged(draw, value):
    """The same structure with one part, however deep, changed."""
    if isinstance(value, (dict, list)) and value and draw(st.integers(0, 9)):
        value = copy.copy(value)
        key = draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
        if draw(st.integers(0, 9)):
            value[key] = draw(damaged(value[key]))
        else:
            del value[key]
        return value
    if isinstance(value, (bytes, str)) and draw(st.integers(0, 3)):
        start = draw(st.integers(0, len(value)))
        noise = draw(
            st.binary(max_size=8)
            if isinstance(value, bytes)
            else st.text('\n\t -=[]"\\1e9xé', max_size=4)
        )
        return (
            value[:start] + noise + value[start + draw(st.sampled_from([0, 1, len(noise), 999])) :]
        )
    return draw(st.sampled_from(ODD))


def use(predictor):
    for before in "", "the keeper ", "when the morning c", "harbuor", "didn'", "Hi Zor":
        for suggestion in predictor.suggest(before, 8):
            assert 0 <= suggestion.probability <= 1.01
    predictor.learn("Hi Zorblax, the lamp is lit.")
    predictor.continue_sentence("the ")
    predictor.explain("the ", "lamp")


@settings(max_examples=500)
@given(st.data(), st.sampled_from(range(len(SHARDS))))
def test_shards(data, number):
    shards = list(SHARDS)
    payload = data.draw(damaged(unpack(shards[number])))
    shards[number] = pack(shards[number].listed.role, payload)
    with suppress(ForewordError):
        use(Predictor(Built(MANIFEST.facts, shards).model()))


@settings(max_examples=300)
@given(damaged(MANIFEST.facts))
def test_manifests(facts):
    with suppress(ForewordError):
        model = Model(
            lambda name, most: (
                READ(name, most) if name != "manifest.json" else json.dumps(facts).encode()
            )
        )
        model.load_tables()
        model.load_context()
        use(Predictor(model))


@settings(max_examples=300)
@given(damaged(json.loads((STORED / "learned-1.json").read_bytes())))
def test_learned_words(stored):
    predictor = Predictor(Model(READ))
    with suppress(ForewordError):
        predictor.learned.merge(Learned.parse(json.dumps(stored)))
    use(predictor)
    Learned.parse(predictor.learned.export())


@given(damaged(ARPA).filter(lambda text: isinstance(text, str)))
def test_arpa(text):
    with tempfile.TemporaryDirectory() as folder, suppress(ForewordError):
        (path := Path(folder, "a.arpa")).write_text(text, encoding="utf-8")
        use(Predictor(import_arpa(Source(str(path)), "en").model()))


RECIPE = (Path(__file__).parents[1] / "recipes" / "english.toml").read_text()


@settings(max_examples=300)
@given(damaged(RECIPE).filter(lambda text: isinstance(text, str)))
def test_recipes(text):
    with tempfile.TemporaryDirectory() as folder, suppress(ForewordError):
        (path := Path(folder, "a.toml")).write_text(text, encoding="utf-8")
        assert make_recipe(read_recipe(path)).most_bytes > 0


def load(files):
    return Model(lambda name, most: files[name][:most])


@pytest.mark.parametrize(
    "change",
    [lambda d: d[:-9], lambda d: d[:99] + b"?" + d[100:], lambda _: b"<html>Sorry"],
    ids=range(3),
)
def test_a_cut_or_altered_shard_is_named(change):
    files = Built(MANIFEST.facts, SHARDS).files()
    name = MANIFEST.having("first")[0].name
    with pytest.raises(ModelError, match=name):
        load(files | {name: change(files[name])})


def test_sizes_are_bounded_before_anything_is_unpacked():
    bomb = pack("first", {"words": bytes(50_000_000)})
    for unpacked, message in (1000, "not a shard"), (10**10, "over the limit"):
        lying = Shard(bomb.listed._replace(unpacked=unpacked), bomb.data)
        with pytest.raises(ModelError, match=message):
            load({"manifest.json": manifest_bytes({}, [lying]), bomb.listed.name: bomb.data})


def test_a_newer_format_is_refused():
    with pytest.raises(ModelError, match="newer format"):
        load({"manifest.json": b'{"format": 2}'})
