import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers import build, offered
from predictor.build.language import make_reading
from predictor.text import MARKS, WORD, is_word, split_chunk


def tokens(text, reading=None):
    read = reading.context if reading else split_chunk
    return " ".join(token for chunk in text.split() for token in read(chunk))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('"Well-known," she said.', "“ Well - known , ” she said ."),
        ("didn’t cafe\u0301", "didn't café"),
        ("मैं हिंदी बोलता हूँ।", "मैं हिंदी बोलता हूँ ."),
        ("ann@example.org https://example.org/a www.example.org", "<link> <link> <link>"),
        ("call 5551234 at 9 on 3/4/2020 :)", "call <number> at 9 on <date> <face>"),
        ("wait... what?!", "wait … what ?"),
        ("<s> <unk>", "<symbol> s <symbol> <symbol> unk <symbol>"),
        ("a\0b\x1a", "ab"),
    ],
)
def test_tokens(text, expected):
    assert tokens(text) == expected


@given(st.text(max_size=30))
def test_every_token_is_a_mark_or_one_whole_word(text):
    for token in tokens(text).split():
        assert WORD.fullmatch(token) if is_word(token) else token in (*MARKS, "<bleep>")


def test_profanity_is_skipped_as_context():
    text = "a f*** f#@% fucking shiiiit bitches class in Scunthorpe"
    assert tokens(text, make_reading("en")) == "a class in Scunthorpe"


@pytest.mark.parametrize(
    ("options", "text", "expected"),
    [
        ({}, "I'll b there 2day", "I'll be there today"),
        ({"spell_out": ["chat", "contractions"]}, "I'll b there, dont", "I will be there , do not"),
        ({"spell_out": ["abbreviations", "numbers"]}, "btw 21", "by the way twenty one"),
        ({"drop": ["dates", "smileys", "twitter"]}, "RT @ann #fun 1/2/2020 :)", "fun"),
        ({"own_spellings": {"l8z": "see you"}}, "l8z", "see you"),
        ({}, "plan B", "plan B"),
    ],
)
def test_chat_spelling(options, text, expected):
    assert tokens(text, make_reading("en", **options)) == expected


@pytest.mark.parametrize(
    ("language", "text", "before", "word"),
    [
        ("de", "Wir sind im Haus. Er war im Haus.", "Wir sind ", "im"),
        ("de", "Wir sind im Haus. Er war im Haus.", "im h", "Haus"),
        ("fr", "Il y a un an. Ce dont il parle.", "Ce ", "dont"),
        ("ru", "Мой дом стоит. Это мой край.", "Это мой кр", "край"),
        ("hi", "मैं हिंदी बोलता हूँ।", "मैं हि", "हिंदी"),
    ],
)
def test_no_english_rule_damages_another_language(tmp_path, language, text, before, word):
    assert offered(build(tmp_path, text, "--language", language), before, 1) == [word]
