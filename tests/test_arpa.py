import pytest

from helpers import FOUR_LINES, babble, build, offered, run, table_score
from predictor import Predictor
from predictor.evaluation import perplexities
from predictor.text import LINE

# Pruned as SRILM prunes: "like tea" is missing, though "i like tea" is there.
ARPA = """\\data\\
ngram 1=6
ngram 2=3
ngram 3=1

\\1-grams:
-99 <s> -0.5
-1 </s>
-0.5 i -0.3
-0.7 like -0.2
-0.9 tea -0.1
-2 #odd!token

\\2-grams:
-0.1 <s> i
-0.2 i like -0.4
-0.3 i #odd!token

\\3-grams:
-0.05 i like tea

\\end\\
"""


def imported(folder, text):
    (folder / "in.arpa").write_text(text, encoding="utf-8")
    run("import-arpa", folder / "in.arpa", "--out", folder / "imported")
    return Predictor.load(folder / "imported")


@pytest.mark.parametrize(
    ("context", "word", "log"),
    [
        (["i", "like"], "tea", -0.05),
        (["like"], "tea", -0.2 - 0.9),
        (["i", "like"], "i", -0.4 - 0.2 - 0.5),
        ([LINE], "i", -0.1),
        ([LINE], "tea", -0.5 - 0.9),
        (["tea"], LINE, -0.1 - 1),
    ],
)
def test_import_worked_by_hand(tmp_path, context, word, log):
    assert table_score(imported(tmp_path, ARPA), context, word) == pytest.approx(10**log)


@pytest.mark.parametrize(("method", "order"), [("kneser-ney", 5), ("katz", 3), ("katz", 1)])
def test_export_and_import_keep_the_model(tmp_path, method, order):
    original = build(tmp_path, babble(800), "--smoothing", method, "--order", order)
    run("export-arpa", tmp_path / "out.arpa", "--model", tmp_path / "model")
    copy = imported(tmp_path, (tmp_path / "out.arpa").read_text(encoding="utf-8"))
    text = [babble(50, seed=1)]
    assert perplexities(copy.model, text) == pytest.approx(
        perplexities(original.model, text), rel=0.01
    )
    assert len(offered(copy, "")) == 5


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("words", "not an ARPA file"),
        (ARPA[:-7], "cut short"),
        (ARPA.replace("-0.7", "oops"), "oops like"),
        (ARPA.replace("2=3", "2=2"), "3-grams do not start"),
        (ARPA.replace("2=3", "2=99999999999"), "limits"),
    ],
    ids=range(5),
)
def test_a_bad_file_gets_a_plain_error(tmp_path, text, message):
    with pytest.raises(SystemExit, match=message):
        imported(tmp_path, text)


def test_laplace_cannot_be_exported(tmp_path):
    build(tmp_path, FOUR_LINES, "--smoothing", "laplace")
    with pytest.raises(SystemExit, match="Laplace"):
        run("export-arpa", tmp_path / "out.arpa", "--model", tmp_path / "model")
    assert not (tmp_path / "out.arpa").exists()
