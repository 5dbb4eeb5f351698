import random
from collections import Counter

import pytest
from nltk.lm import Laplace, StupidBackoff, Vocabulary

from helpers import FOUR_LINES, babble, build, offered, table_score
from predictor.build import counting
from predictor.build.inputs import blocks
from predictor.build.ngrams import words_of
from predictor.build.pipeline import prepare
from predictor.build.recipe import make_recipe
from predictor.text import LINE, MARKS

METHODS = ["kneser-ney", "stupid-backoff", "katz", "laplace"]


def ngrams(text, order):
    lines = [[LINE, *line.split(), LINE] for line in text.splitlines() if line]
    return [tuple(x[i : i + order]) for x in lines for i in range(order == 1, len(x) - order + 1)]


def test_kneser_ney_worked_by_hand(tmp_path):
    predictor = build(tmp_path, FOUR_LINES, "--order", 2)
    # So few n-grams take the fallback discounts: 0.5, 1 and 1.5. Distinct words to the left:
    # the 1, a 1, dog 1, ran 1, cat 2, sat 2, line end 2. That is 10, of which 5 are discounted.
    uniform = 0.5 / (6 + len(MARKS))
    cat, dog = (2 - 1) / 10 + uniform, (1 - 0.5) / 10 + uniform
    assert table_score(predictor, [], "cat") == pytest.approx(cat)
    # After "the": cat twice and dog once, of which 1 + 0.5 is left for the order below.
    assert table_score(predictor, ["the"], "cat") == pytest.approx((2 - 1) / 3 + 0.5 * cat)
    assert table_score(predictor, ["the"], "dog") == pytest.approx((1 - 0.5) / 3 + 0.5 * dog)
    assert table_score(predictor, ["the"], "sat") == pytest.approx(0.5 * cat)


def test_katz_discounts_by_good_turing(tmp_path):
    text = babble(3000)
    predictor = build(tmp_path, text, "--order", 2, "--smoothing", "katz")
    pairs, singles = Counter(ngrams(text, 2)), Counter(ngrams(text, 1))
    seen = Counter(pairs.values())
    large = 6 * seen[6] / seen[1]
    ratio = (2 * seen[2] / seen[1] - large) / (1 - large)
    for count, kept in (1, ratio), (9, 9):
        first, second = next(pair for pair, uses in pairs.items() if uses == count)
        expected = kept / singles[first,]
        assert table_score(predictor, [first], second) == pytest.approx(expected, rel=0.02)


@pytest.mark.parametrize("method", ["stupid-backoff", "laplace"])
def test_agrees_with_nltk(tmp_path, method):
    text = babble(60, words=12)
    predictor = build(tmp_path, text, "--order", 3, "--smoothing", method)
    words = sorted(set(text.split()))
    vocabulary = Vocabulary([*words, *(mark for mark in MARKS if mark != "<unk>")])
    theirs = (Laplace if method == "laplace" else StupidBackoff)(order=3, vocabulary=vocabulary)
    theirs.fit([ngrams(text, order) for order in (1, 2, 3)])
    for context in {gram[:2] for gram in ngrams(text, 3)}:
        for word in words:
            assert table_score(predictor, context, word) == pytest.approx(
                theirs.score(word, context)
            )


@pytest.mark.parametrize("method", ["kneser-ney", "katz", "laplace"])
@pytest.mark.parametrize("options", [(), ("--min-count", 3), ("--order", 6), ("--order", 1)])
def test_tables_sum_to_one(tmp_path, method, options):
    text = babble(300, words=40)
    tables = (predictor := build(tmp_path, text, "--smoothing", method, *options)).model.tables
    for context in random.Random(0).sample(ngrams(text, 5), 30):
        row = tables.row([predictor.model.vocabulary.find(word) for word in context[:-1]])
        total = sum(map(row.probability, tables.root.ids))
        assert total == pytest.approx(1, abs=0.02)  # scores are quantised
        assert row.mass(0, len(tables.root.ids)) == pytest.approx(total)


@pytest.mark.parametrize("method", METHODS)
def test_strict_backoff_ranks_the_longest_match_first(tmp_path, method):
    text = "go to bed\n" * 60 + "run to town\n" * 60 + "run to sea\n"
    predictor = build(tmp_path, text + "fly to bed\n" * 90, "--smoothing", method, "--strict")
    assert offered(predictor, "run to ", 2) == ["town", "sea"]


@pytest.mark.parametrize("min_count", [1, 3])
def test_counts_match_a_plain_counter(tmp_path, monkeypatch, min_count):
    monkeypatch.setattr(counting, "_RECORDS_A_RANGE", 300)
    monkeypatch.setattr(blocks, "BLOCK", 5000)
    texts = [babble(400, seed, words=50) for seed in (1, 2)]
    sources = []
    for weight, text in enumerate(texts, 1):
        (tmp_path / str(weight)).write_text(text)
        sources.append({"path": str(tmp_path / str(weight)), "weight": weight})
    with prepare(make_recipe({"source": sources})) as prepared:
        levels = counting.count(prepared.corpus, 6, min_count, 1, tmp_path).levels
    words = prepared.corpus.lexicon.words
    for order, level in enumerate(levels[1:], 2):
        first, second = (Counter(ngrams(text, order)) for text in texts)
        grams = [tuple(words[n] for n in words_of(levels, order, e)) for e in range(len(level))]
        assert dict(zip(grams, zip(level.counts, level.weighted, strict=True), strict=True)) == {
            gram: (count, count + second[gram])
            for gram, count in (first + second).items()
            if count >= min_count
        }
        for gram, suffix in zip(grams, level.suffixes, strict=True):
            assert tuple(words[n] for n in words_of(levels, order - 1, suffix)) == gram[1:]
