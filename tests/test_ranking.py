import random

import pytest

from helpers import PARAGRAPHS, babble, build, offered
from predictor import Predictor
from predictor.files import open_model, shipped_model
from predictor.model import Model
from predictor.text import WORD, fold, plain

TEXT = " ".join(PARAGRAPHS).replace("keeper", "Zorblax")


def check_against_brute_force(predictor, text, trials):
    predictor.spelling_help = False
    vocabulary, chance = predictor.model.vocabulary, random.Random(0)
    for word in chance.sample(list(WORD.finditer(text)), trials):
        context, prefix = text[: word.start()], plain(word[0])[: chance.randint(0, 3)]
        mixture, k = predictor.forecast(context).mixture, chance.choice([1, 5, 40])
        every = {
            *map(fold, vocabulary.words[slice(*vocabulary.span(prefix))]),
            *mixture.listed(prefix),
        }
        scores = {candidate: mixture.score(candidate) for candidate in every}
        total, found = sum(scores.values()), predictor.suggest(context + prefix, k)
        expected = [score / total for score in sorted(scores.values(), reverse=True)[:k]]
        assert [s.probability for s in found] == pytest.approx(expected, rel=1e-3)
        assert [scores[fold(s.word)] / total for s in found] == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize("method", ["kneser-ney", "stupid-backoff", "katz", "laplace"])
@pytest.mark.parametrize("learns", [False, True])
def test_top_k_equals_brute_force(tmp_path, method, learns):
    predictor = build(tmp_path, babble(2000), "--smoothing", method)
    if learns:
        predictor.learn(babble(200, seed=1, words=4000))
    check_against_brute_force(predictor, babble(40, seed=1), 80)


def test_top_k_equals_brute_force_with_every_part(english):
    english.learn(TEXT)
    check_against_brute_force(english, TEXT, 12)


@pytest.mark.parametrize("before", ["", "I went to the ", "Zorblax said that ", "I like th"])
def test_suggestions_sum_to_one(english, before):
    everything = english.suggest(before, 100_000)
    assert sum(s.probability for s in everything) == pytest.approx(1, abs=1e-3)
    assert len({fold(s.word) for s in everything}) == len(everything)


def test_suggestions_depend_on_the_text_alone(english):
    text = TEXT * 9
    for word in WORD.finditer(text, len(text) - 1500):
        english.suggest(text[: word.start()])
    edited = text[:-200] + "boats " + text[-200:]
    fresh = Predictor.load()
    for before in text + " ", edited + " ", text[:2000] + " ":
        warm, cold = english.suggest(before, 8), fresh.suggest(before, 8)
        assert [s.word for s in warm] == [s.word for s in cold]
        assert [s.probability for s in warm] == pytest.approx(
            [s.probability for s in cold], rel=1e-3
        )


def test_the_first_shard_predicts_alone_and_the_model_keeps_its_budget():
    model = Model(open_model(shipped_model()))
    assert offered(Predictor(model), "Thank you very ", 1) == ["much"]
    assert model.manifest.having("first")[0].size <= 1_000_000
    assert sum(path.stat().st_size for path in shipped_model().iterdir()) <= 16_000_000


def test_the_document_offers_its_names_and_phrases(english):
    assert offered(english, "I met Zorblax Quennell. Then Zorblax ", 1) == ["Quennell"]
    assert "Zorblax" in offered(english, "Tell Zor", after=" that we miss Zorblax a lot")
    assert "Zorblax" not in offered(english, "Tell Zor")


def test_a_name_said_once_is_trusted_more_than_other_pairs(english):
    def share(pair):
        return english.forecast(f"We got {pair} today. Please bring {pair.split()[0]} ").shares

    assert share("Amber Stone")["pairs"] > 2 * share("amber stone")["pairs"]


@pytest.mark.parametrize(
    ("text", "prefix"),
    [
        ("Use Tr0ub4dor&3 to log in.", "Tr0"),
        ("Write to zorblax@example.org now.", "zorb"),
        ("My password is Zorblax, all right?", "Zorb"),
        ("The key is zQxRkvLm today.", "zQx"),
        ("I went home becausr it rained.", "becausr"),
    ],
)
def test_the_document_offers_no_secret_or_typo(english, text, prefix):
    found = offered(english, f"{text} {text} {prefix}", 40)
    assert not [word for word in found if fold(word).startswith(fold(prefix))]


def test_the_context_model_follows_the_topic(english):
    def chance(topic):
        found = english.suggest(f"{topic} After that, I went to see the ", 2000)
        return next(s.probability for s in found if s.word == "doctor")

    sick, idle = "I woke with a fever and a bad cough.", "We bought popcorn at the cinema."
    assert chance(sick) > 2 * chance(idle)


@pytest.mark.parametrize(
    "before",
    ["a" * 100_000, "x " * 500_000, "\ud83d hel", "hel\ud83d", "\0\n\r\t", "'", "́"],
    ids=range(7),
)
def test_odd_text_is_survived(english, before):
    for suggestion in english.suggest(before, 5, before):
        assert WORD.fullmatch(suggestion.word)
        assert 0 < suggestion.probability <= 1
    english.learn(before)
    assert english.learned.export().isascii()
