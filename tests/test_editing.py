"""What users of predictive keyboards complain of. ^ is the caret."""

from itertools import pairwise

import pytest

from helpers import build, offered
from predictor import Edit


def accept(predictor, text, word):
    before, after = text.split("^")
    [suggestion] = [s for s in predictor.suggest(before, 3000, after) if s.word == word]
    return "^".join(suggestion.apply(before, after))


@pytest.mark.parametrize(
    ("typed", "wanted"),
    [
        ("dont", {"don't"}),
        ("ill", {"I'll"}),
        ("were", {"were", "we're"}),
        ("Th", {"The"}),
        ("TH", {"THE"}),
        ("lond", {"London"}),
        ("my Iph", {"iPhone"}),
        ("cafe", {"café"}),
        ("well-kn", {"known"}),
        ("recie", {"receive"}),
        ("definat", {"definitely"}),
        ("becuase", {"because"}),
        ("fizic", {"physics", "physical"}),
        ("tbe", {"the"}),
    ],
)
def test_offers(english, typed, wanted):
    assert wanted <= set(offered(english, typed))


@pytest.mark.parametrize(
    ("text", "word", "expected"),
    [
        ("parent's^", "parents", "parents ^"),
        ("hel^lo there", "help", "help ^there"),
        ("hel^, there", "help", "help^, there"),
        ("well-kn^", "known", "well-known ^"),
        ("😀😀 hel^", "hello", "😀😀 hello ^"),
        ("Yes,^", "I", "Yes, I ^"),
        ('She said "^', "I", 'She said "I ^'),
        ("cafe\u0301^", "café", "café ^"),
    ],
)
def test_accepting(english, text, word, expected):
    assert accept(english, text, word) == expected


def test_every_word_keeps_one_space_on_each_side(english):
    text = "Something^ simple"
    for word in "Something", "very", "nice":
        text = accept(english, text, word)
    assert text == "Something very nice ^simple"


def test_both_apostrophes_give_one_word(english, tmp_path):
    assert offered(english, "didn'") == offered(english, "didn’")
    assert offered(english, "didn'", 1) == ["didn't"]
    assert offered(build(tmp_path, "we didn't\nthey didn’t\n"), "didn") == ["didn't"]


def test_a_capital_in_mid_sentence_speaks_for_a_name(english):
    upper, lower = (offered(english, f"and so {typed}", 999) for typed in ("Lo", "lo"))
    assert 2 * upper.index("London") < lower.index("London")


def test_capitals_follow_sentences_and_not_abbreviations(english):
    assert all(word[0].isupper() for word in offered(english, "Done. "))
    assert "the" in offered(english, "e.g. ")


def test_a_mark_takes_the_place_of_an_automatic_space(english):
    assert english.punctuate(".").apply("this ") == ("this.", "")
    assert english.punctuate("(") == Edit(0, 0, "(")


def test_automatic_space_can_be_off(english):
    english.auto_space = False
    assert accept(english, "remem^", "remember") == "remember^"


def test_french_elision(tmp_path):
    nouns = ["eau", "air", "ami", "an", "art", "or", "os", "île", "heure", "homme"]
    text = "".join(f"voici l'{noun}\n" for noun in nouns) + "une écriture\n"
    predictor = build(tmp_path, text, "--language", "fr")
    assert offered(predictor, "l'écr", 1) == ["l'écriture"]
    assert predictor.punctuate("?") == Edit(0, 0, "?")


@pytest.mark.parametrize("typed", ["I'v", "o'cl", "y'al"])
def test_english_has_no_elision(english, typed):
    assert all(english.model.vocabulary.find(word.lower()) for word in offered(english, typed))


def test_a_typed_accent_must_match(tmp_path):
    predictor = build(tmp_path, "es ist für dich\ndie furcht\n", "--language", "de")
    assert set(offered(predictor, "fur")) == {"für", "furcht"}
    assert offered(predictor, "für") == ["für"]


@pytest.mark.parametrize("word", ["fuck", "shit", "bitches", "asshole", "fucking"])
def test_profanity_is_offered_only_if_allowed(english, word):
    english.learn(f"{word} " * 5)
    for typed in [word[:n] for n in range(len(word) + 1)] + [
        word[0] + word[2] + word[1] + word[3:]
    ]:
        assert word not in offered(english, f"{word} it, {word} it, {typed}", 40)
    english.allow_profanity = True
    assert word in offered(english, f"oh {word[:-1]}", 8)


@pytest.mark.parametrize("word", ["class", "penis", "vagina", "rectum", "breast", "raped", "sex"])
def test_words_that_people_need_are_not_blocked(english, word):
    assert word in offered(english, word)


def test_scunthorpe_is_not_blocked(english):
    assert "Scunthorpe" in offered(english, "I live in Scunthorpe. I like Scun")


def test_a_leading_word_keeps_its_place(english):
    ranks = [
        offered(english, f"the {typed}").index("length") for typed in ("leng", "lengt", "length")
    ]
    assert ranks == [0, 0, 0]


def test_special_looking_words_are_ordinary(tmp_path):
    predictor = build(tmp_path, "a constructor __proto__ <img src=x> <s> <unk> here\n")
    expected = {"a", "constructor", "proto", "img", "src", "x", "s", "unk", "here"}
    assert {word.lower() for word in offered(predictor, "<s> ", 99)} == expected


def test_a_corpus_s_misspellings_are_context_and_never_offered(english, tmp_path):
    assert "definately" not in offered(english, "definately definatel", 40)
    text = "they recieve letters\n" * 3 + "they receive gifts\n"
    predictor = build(tmp_path, text, "--misspellings", "codespell")
    assert "recieve" not in offered(predictor, "they ", 99)
    assert offered(predictor, "they recieve ", 1) == ["letters"]


def test_a_phrase_is_offered_only_when_confident(english):
    assert english.suggest_phrase("Thank you ver").insert.startswith("very much")
    assert len(english.suggest_phrase("The ").insert.split()) == 1


@pytest.mark.parametrize("before", ["", "I think that ", "no no no no ", "The wea"])
def test_continuing_ends_the_sentence_without_a_loop(english, before):
    words = english.continue_sentence(before).insert.lower().split()
    assert len(words) >= 3
    assert words[-1][-1] in ".?!"
    assert len(set(pairwise(words))) == len(words) - 1


def test_an_explanation_shows_the_reading_and_adds_up(english):
    before = "thank u fucking very "
    [best] = english.suggest(before, 1)
    explanation = english.explain(before, best.word)
    assert explanation.read_as == ["<line>", "thank", "you", "very"]
    assert explanation.matches[3][:3] == (4, ["thank", "you", "very", "much"], True)
    assert sum(explanation.parts.values()) == pytest.approx(best.probability, rel=1e-3)
