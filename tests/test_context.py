import random

import numpy as np
import pytest
import torch

from helpers import babble, build
from predictor import ModelError
from predictor.architecture import WINDOW, Sizes
from predictor.build.fitting import fit_gate
from predictor.build.training import stage
from predictor.build.training.batches import Windows
from predictor.build.training.network import Network
from predictor.build.training.quantising import pack_context
from predictor.context import ContextModel, weights_of
from predictor.dense import Context
from predictor.mixer import shares
from predictor.shards import unpack

SIZES = Sizes(common=30, rare=20, width=128, rare_width=16, hidden=64, blocks=3)


@pytest.fixture(scope="module")
def network():
    torch.manual_seed(0)
    network = Network(SIZES).requires_grad_(False)
    for parameter in network.parameters():
        parameter += 0.1 * torch.randn_like(parameter)
    return network


def weights(network):
    return {name: tensor.numpy() for name, tensor in network.state_dict().items()}


def random_tokens(count):
    chance = random.Random(count)
    return tuple((chance.randrange(50), chance.randrange(3)) for _ in range(count))


def test_numpy_gives_what_the_training_code_gives(network):
    tokens = random_tokens(WINDOW)
    ids, shapes = torch.tensor(tokens).T[:, None]
    states = network.states(network.embed(ids, shapes), torch.arange(WINDOW)[None])[0]
    common, rare = network.common_logits(states).softmax(1), network.rare_logits(states).softmax(1)
    expected = torch.cat([common[:, :-1], common[:, -1:] * rare], 1).numpy()
    stepping = ContextModel(SIZES, weights(network))
    for length in range(1, WINDOW + 1):
        for model in stepping, ContextModel(SIZES, weights(network)):
            np.testing.assert_allclose(
                model.probabilities(tokens[:length]), expected[length - 1], 1e-3
            )


def test_stepping_through_a_long_text_equals_a_fresh_start(network):
    tokens, stepping = random_tokens(400), ContextModel(SIZES, weights(network))
    for length in range(1, 400, 3):
        fresh = ContextModel(SIZES, weights(network)).probabilities(tokens[:length])
        np.testing.assert_allclose(stepping.probabilities(tokens[:length]), fresh, 1e-3)


def test_quantised_weights_stay_close(network):
    shards = pack_context(weights(network), SIZES, np.arange(50))
    for name, rounded in weights_of(list(map(unpack, shards))).items():
        exact = weights(network)[name]
        assert np.abs(rounded - exact).max() <= np.abs(exact).max() / 60


def test_agreement_multiplies_by_powers_of_the_tables_and_the_frequency(english):
    model = english.model
    vocabulary, tokens = model.vocabulary, model.tokeniser.read("Thank you for the")
    row = model.tables.row([token.id for token in tokens])
    plain, leaning = (
        Context(model.payloads("context"), vocabulary, powers).predict(tokens, row)[0]
        for powers in ([1, 0, 0], [0.8, 0.5, 0.2])
    )
    words = vocabulary.offered
    lift = [row.probability(n) ** 0.5 / vocabulary.frequency(n) ** 0.2 for n in words]
    expected = np.power(plain.probabilities(words), 0.8) * lift
    assert row.order > 2
    np.testing.assert_allclose(leaning.probabilities(words), expected / expected.sum(), 1e-3)


@pytest.mark.parametrize("agreement", [[2, 0, 0], [0.1], "abc", None, [float("nan"), 0, 0]])
def test_a_damaged_agreement_is_refused(english, monkeypatch, agreement):
    monkeypatch.setitem(english.model.manifest.facts, "agreement", agreement)
    with pytest.raises(ModelError, match="damaged"):
        english.model.load_context()


def test_training_learns_and_resumes(tmp_path, monkeypatch):
    seeds = []
    monkeypatch.setattr(stage, "Windows", lambda *given: seeds.append(given[2]) or Windows(*given))
    monkeypatch.setattr(stage, "_MOST_PASSES", 12)  # tokens end each leg, and not the clock
    text = "Alpha one two three four five red\n\nOmega one two three four five blue\n\n" * 50
    options = ("--train", 60, "--order", 2, "--checkpoint", tmp_path / "state.pt")
    first = build(tmp_path / "first", text, *options)
    for start, end in ("Alpha", "red"), ("Omega", "blue"):
        best, second = first.suggest(f"{start} one two three four five ", 2)
        assert best.word == end
        assert best.probability > 1.5 * second.probability

    def tokens(predictor):
        return predictor.model.manifest.facts["training"]["tokens"]

    assert tokens(build(tmp_path / "again", text, *options)) == tokens(first)
    monkeypatch.setattr(stage, "_MOST_PASSES", 1)
    resumed = build(
        tmp_path / "resumed",
        text + babble(5),
        "--train",
        60,
        "--resume",
        tmp_path / "first" / "model",
    )
    assert tokens(resumed) > tokens(first)
    assert seeds[-1] != seeds[0]
    assert resumed.suggest("Omega one two three four five ", 1)[0].word == "blue"


def test_the_mixer_learns_whom_to_trust_where():
    def case(feature, is_right):
        return [1.0, feature], {
            "tables": 0.0 if is_right else 1.0,
            "pairs": 1.0 if is_right else 0.0,
        }

    gate = fit_gate([case(n % 2, n % 20 < (16 if n % 2 else 2)) for n in range(4000)])
    trust = [shares(gate, [1, feature], gate)["pairs"] for feature in (0, 1)]
    assert trust == pytest.approx([0.1, 0.8], abs=0.03)
