"""Samples of each released format. Never rebuild them: every later release must open them."""

from pathlib import Path

from helpers import offered
from predictor import Learned, Predictor

STORED = Path(__file__).with_name("stored")


def test_a_model_of_format_1():
    predictor = Predictor.load(STORED / "model-1")
    assert offered(predictor, "When the morning ", 1) == ["came"]
    assert offered(predictor, "Hi Quen", 1) == ["Quennell"]
    assert predictor.explain("When the morning ", "came").parts["context"] > 0.01
    predictor.model.context = None
    assert offered(predictor, "and asked for ", 1) == ["tea"]


def test_learned_words_of_version_1(english):
    english.learned = learned = Learned.load(STORED / "learned-1.json")
    assert learned.words() == {"hi": 2, "Zorblax": 2}
    assert (learned.forgotten, learned.blocked) == ({"quennell"}, {"moist"})
    assert learned.abbreviations == {"omw": "on my way"}
    assert learned.phrases == ["Please open the window."]
    english.learn("florbish")
    assert learned.words()["florbish"] == 2
