import pytest

from helpers import babble, offered
from predictor import ForewordError, Learned, Predictor, learned
from predictor.sentences import newly_finished


@pytest.mark.parametrize("word", ["Zorblax", "florbish", "hellp"])
def test_a_new_word_is_offered_by_its_third_use(english, word):
    for _ in range(3):
        english.learn(f"I saw {word} today.")
    assert word in offered(english, f"I saw {word[:4]}")


def test_a_learned_word_survives_a_slip(english):
    english.learn("Hi Zorblax.")
    assert "Zorblax" in offered(english, "Hi Zrobl")


def test_phrases_are_learned_and_each_call_counts(english):
    for _ in range(3):
        english.learn("Please bring my purple cushion.")
    assert english.learned.words()["cushion"] == 3
    assert offered(english, "Bring my purple ", 1) == ["cushion"]


@pytest.mark.parametrize("text", ["I fed tbe cat.", "Tbe cat was fed."])
def test_a_one_off_typo_is_not_learned_but_its_sentence_is(english, text):
    english.learn(text)
    assert "tbe" not in english.learned.export().lower()
    assert "cat" in english.learned.words()


@pytest.mark.parametrize(
    ("secret", "pieces"),
    [
        ("Tr0ub4dor&3", ["tr0ub", "dor"]),
        ("4111 1111 1111 1111", ["4111"]),
        ("zorblax.quennell@example.org", ["zorblax", "quennell", "example"]),
        ("password: Swordfish", ["swordfish"]),
        ("horse&staple", ["horse", "staple"]),
    ],
)
def test_secrets_are_not_learned(english, secret, pieces):
    for _ in range(5):
        english.learn(f"Please remember {secret} so that it is there for Granny.")
    assert not [piece for piece in pieces if piece in english.learned.export().lower()]
    assert {"remember", "granny"} <= set(map(str.lower, english.learned.words()))


def test_paused_learning_changes_nothing(english):
    english.learning = False
    english.learn("Hi Zorblax")
    assert english.learned.export() == Learned().export()


def test_a_forgotten_word_stays_gone_after_a_reload(english, shipped_model, tmp_path):
    english.learn("Hi Zorblax. Hi Zorblax.")
    english.learned.forget("zorblax")
    english.learned.save(tmp_path / "words.json")
    later = Predictor(shipped_model)
    later.learned = Learned.load(tmp_path / "words.json")
    later.learn("Hi Zorblax.")
    for before in "Hi ", "Zorb", "Hi Zorblax. Hi ":
        assert "Zorblax" not in offered(later, before, 40)
    later.learned.allow("Zorblax")
    assert "Zorblax" in offered(later, "Hi Zorblax. Hi Zorb")


def test_a_blocked_word_is_never_offered(english):
    english.learned.block("Much")
    for before in "thank you very ", "muc", "mcuh":
        assert "much" not in offered(english, before)
    assert len(offered(english, "thank you very ")) == 5


def test_export_erase_and_import_give_the_same_ranking_and_import_merges(english):
    english.learn("Zorblax likes tea. Zorblax likes tea.")
    expected, exported = english.suggest("Zorblax likes ", 8), english.learned.export()
    english.learned.erase()
    assert english.suggest("Zorblax likes ", 8) != expected
    english.learned.merge(Learned.parse(exported))
    assert english.suggest("Zorblax likes ", 8) == expected
    english.learn("Quennell likes tea.")
    english.learned.merge(Learned.parse(exported))
    assert english.learned.words() == {"likes": 5, "tea": 5, "Zorblax": 4, "Quennell": 1}


def test_abbreviations_and_saved_phrases(english):
    english.learned.abbreviate("cmw", "call me when you can")
    english.learned.save_phrase("Please open the window.")
    assert english.suggest("Cmw")[0].apply("Cmw") == ("Call me when you can ", "")
    assert english.suggest_phrase("Hi. Please op").insert == "en the window. "
    with pytest.raises(ForewordError, match="not one word"):
        english.learned.abbreviate("two words", "x")


def test_the_store_is_bounded_and_keeps_what_is_used_most(english, monkeypatch):
    monkeypatch.setattr(learned, "MOST_COUNTS", 500)
    english.learn("Hi Zorblax. " * 20)
    english.learn(babble(500).title())
    assert sum(map(len, english.learned.follows.values())) <= 500
    assert offered(english, "Hi ", 1) == ["Zorblax"]


def test_newer_words_are_refused():
    with pytest.raises(ForewordError, match="newer"):
        Learned.parse(Learned().export().replace('"version":1', '"version":2'))


def type_out(text, counted, before="", after=""):
    found = []
    for end in range(1, len(text) + 1):
        new, counted = newly_finished(before + text[:end], 1, after, counted, {"dr"})
        found += new
    return found, counted


def test_each_sentence_is_finished_once():
    found, _ = type_out("Ask Dr. Who. \nHi Zorblax \n\nHi Zorblax\nNot yet", [])
    assert found == ["Ask Dr. Who.", "Hi Zorblax", "Hi Zorblax"]


def test_the_line_after_a_password_cue_is_not_learned():
    assert type_out("Password:\nSwordfish\nBye\n", [])[0] == ["Password:", "Bye"]


def test_an_edited_sentence_is_not_counted_again():
    _, counted = type_out("We met Zorblax at noon. ", [])
    assert type_out("night. It rained. ", counted, before="We met Zorblax at ")[0] == ["It rained."]
