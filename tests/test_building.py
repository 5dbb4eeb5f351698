import json
import subprocess
import sys
from pathlib import Path

import pytest

from helpers import FOUR_LINES, babble, build, offered, run, shards_of
from predictor import ModelError, Predictor
from predictor.evaluation import evaluate


def size_of(folder):
    return sum(path.stat().st_size for path in folder.iterdir())


@pytest.mark.parametrize(("copies", "options"), [(1, ()), (2, ()), (1, ("--vocabulary", 3))])
def test_a_four_line_corpus_builds_and_predicts(tmp_path, copies, options):
    assert offered(build(tmp_path, FOUR_LINES * copies, *options), "the cat ", 1) == ["sat"]


def test_the_same_input_gives_the_same_bytes_in_another_process(tmp_path):
    build(tmp_path, babble(3000), "--budget", "60kB")
    tool = Path(__file__).parents[1] / "tools" / "build_model.py"
    command = [sys.executable, tool, tmp_path / "corpus.txt", "--out", tmp_path / "again"]
    subprocess.run([*command, "--budget", "60kB"], check=True)
    for path in (tmp_path / "model").iterdir():
        assert path.read_bytes() == (tmp_path / "again" / path.name).read_bytes()
    assert str(tmp_path) not in (tmp_path / "model" / "manifest.json").read_text()


@pytest.mark.parametrize("budget", [50_000, 400_000, 1_200_000])
def test_a_budget_is_met_within_three_per_cent(tmp_path, budget):
    predictor = build(tmp_path, babble(50_000), "--budget", budget)
    assert 0.97 * budget <= size_of(tmp_path / "model") <= budget
    assert evaluate(predictor, [babble(60)])["top3"] > 25


def test_what_only_one_document_has_can_be_left_out(tmp_path):
    text = "we like tea\n\nwe like tea\n\n" + "we like Zorblax\ntea we like\n" * 9
    model = build(tmp_path, text, "--min-documents", 2).model
    we, like, tea = map(model.vocabulary.find, ["we", "like", "tea"])
    assert model.vocabulary.find("zorblax") is None
    assert list(model.tables.exact((we, like)).ids) == [tea]
    assert model.tables.exact((tea, we)) is None


def test_addresses_links_and_long_numbers_stay_out(tmp_path):
    text = "mail ann@example.org or see http://example.org/x or ring 5551234 or 555-1234\n"
    assert set(offered(build(tmp_path, text), "or ", 99)) == {"mail", "or", "see", "ring"}


def test_a_failed_build_leaves_the_last_model_and_other_files(tmp_path, monkeypatch):
    build(tmp_path, FOUR_LINES)
    (tmp_path / "model" / "notes.txt").write_text("mine")
    replace = Path.replace

    def interrupted(path, target):
        if target.name == "manifest.json":
            raise KeyboardInterrupt
        return replace(path, target)

    with monkeypatch.context() as patch, pytest.raises(SystemExit):  # noqa: PT012
        patch.setattr(Path, "replace", interrupted)
        build(tmp_path, "other words\n")
    assert offered(Predictor.load(tmp_path / "model"), "the cat ", 1) == ["sat"]
    assert offered(build(tmp_path, "new words\n"), "new ", 1) == ["words"]
    assert len(shards_of(tmp_path / "model")) == 1
    assert (tmp_path / "model" / "notes.txt").read_text() == "mine"


def test_another_program_s_manifest_is_not_replaced(tmp_path):
    (tmp_path / "model").mkdir()
    (tmp_path / "model" / "manifest.json").write_text('{"name": "my app"}')
    with pytest.raises(SystemExit, match="another --out"):
        build(tmp_path, FOUR_LINES)


def test_a_model_can_be_one_zip(tmp_path):
    build(tmp_path, FOUR_LINES)
    for _ in range(2):
        run("build", tmp_path / "corpus.txt", "--out", tmp_path / "model.zip")
    assert offered(Predictor.load(tmp_path / "model.zip"), "the cat ", 1) == ["sat"]
    with pytest.raises(ModelError, match="not a zip of a model"):
        Predictor.load(tmp_path / "corpus.txt")


def test_samples_are_seeded_and_held_out_documents_stay_out(tmp_path):
    words = sorted(set(babble(200).split()))[:300]
    text = "".join(f"see {word}\n" for word in words)

    def vocabulary(*options):
        return set(offered(build(tmp_path, text, *options), "see ", 999)) - {"see"}

    half = vocabulary("--sample", 0.5)
    assert 120 < len(half) < 180
    assert half == vocabulary("--sample", 0.5) != vocabulary("--sample", 0.5, "--seed", 1)
    kept = vocabulary("--hold-out", 0.1, "--held-out-to", tmp_path / "held.txt")
    assert set((tmp_path / "held.txt").read_text().split()) - {"see"} == set(words) - kept != set()


@pytest.fixture
def genres(tmp_path):
    (tmp_path / "sport.txt").write_text("we won the match\n" * 30)
    (tmp_path / "law.txt").write_text("we won the appeal\n" * 10)
    return tmp_path / "sport.txt", tmp_path / "law.txt"


@pytest.mark.usefixtures("genres")
def test_a_recipe_weights_its_sources(tmp_path):
    recipe = '[[source]]\npath = "sport.txt"\n[[source]]\npath = "law.txt"\nweight = 9\n'
    (tmp_path / "recipe.toml").write_text(recipe)
    run("build", "--recipe", tmp_path / "recipe.toml", "--out", tmp_path)
    assert offered(Predictor.load(tmp_path), "we won the ", 2) == ["appeal", "match"]
    (tmp_path / "recipe.toml").write_text("ordre = 3\n" + recipe)
    with pytest.raises(SystemExit, match="ordre"):
        run("build", "--recipe", tmp_path / "recipe.toml", "--out", tmp_path)


def test_weights_are_fitted_to_a_sample(tmp_path, genres):
    (tmp_path / "mine.txt").write_text("they lost the appeal\n")
    run("build", *genres, "--fit-to", tmp_path / "mine.txt", "--out", tmp_path)
    assert offered(Predictor.load(tmp_path), "we won the ", 1) == ["appeal"]


def test_a_model_for_each_source(tmp_path, genres):
    run("build", *genres, "--each-source", "--out", tmp_path)
    best = [offered(Predictor.load(tmp_path / name), "the ", 1) for name in ("sport", "law")]
    assert best == [["match"], ["appeal"]]


def test_a_word_list_keeps_other_words_off_the_list(tmp_path):
    (tmp_path / "words").write_text("the\ncat\nsat\n")
    predictor = build(tmp_path, FOUR_LINES + "the Nile\n", "--word-list", tmp_path / "words")
    assert set(offered(predictor, "the ", 99)) == {"the", "cat", "sat", "Nile"}


def test_a_background_beats_either_part_alone(tmp_path):
    def writer(lines):
        return babble(lines, words=2999) + babble(lines, seed=1, words=60)

    everything = writer(400).splitlines()
    own, later = "\n".join(everything[::2]), everything[1::8]
    general = build(tmp_path / "general", babble(8000, seed=0, words=2999)[20_000:])
    alone = build(tmp_path / "alone", own)
    mixed = build(tmp_path / "mixed", own, "--background", tmp_path / "general" / "model")
    saved = [
        evaluate(each, list(filter(None, later)))["saved3"] for each in (general, alone, mixed)
    ]
    assert saved[2] > max(saved[:2])


def test_evaluate_worked_by_hand(tmp_path, capsys):
    build(tmp_path, FOUR_LINES, "--smoothing", "stupid-backoff")
    (tmp_path / "text.txt").write_text("the dog flew")
    run("evaluate", tmp_path / "text.txt", "--model", tmp_path / "model", "--json")
    found = json.loads(capsys.readouterr().out)["text"]
    # "the" is first, "dog" second and "flew" unknown. Each choice saves 3 of the 12 keys.
    expected = {
        "top1": 100 / 3,
        "top2": 200 / 3,
        "score": 500 / 9,
        "saved3": 50,
        "unknown": 100 / 3,
    }
    assert {name: found[name] for name in expected} == pytest.approx(expected)
    assert "perplexity1" not in found


def test_predict_prints_words_or_edits(capsys):
    run("predict", "Thank you very ", "-k", 2)
    assert capsys.readouterr().out.startswith("much\t0.")
    run("predict", "Thank you very mu", "--json")
    assert json.loads(capsys.readouterr().out)[0]["delete_left"] == 2


def test_the_report_is_one_page_with_its_charts(tmp_path):
    (tmp_path / "<b>$x$.txt").write_text(babble(3000))
    run("report", tmp_path / "<b>$x$.txt", "--out", tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert page.count("<svg") == 8
    assert "&lt;b&gt;$x$" in page
    assert "<b>" not in page
    assert " src=" not in page
