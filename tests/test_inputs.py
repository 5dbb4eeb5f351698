import bz2
import csv
import gzip
import io
import json
import lzma
import textwrap
import unicodedata
import zipfile

import docx
import odfdo
import pytest

from helpers import PARAGRAPHS, run, shards_of
from predictor.build.inputs import blocks

CLEAN = "\n".join(PARAGRAPHS) + "\n"


def table(delimiter, title=""):
    file = io.StringIO()
    rows = [("id", "Text"), *enumerate(PARAGRAPHS)]
    csv.writer(file, delimiter=delimiter).writerows(rows)
    return (title + file.getvalue()).encode()


def zipped():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("final/en_US/blogs.txt", CLEAN)
        archive.writestr("final/de_DE/blogs.txt", "ganz andere Wörter")
    return file.getvalue()


def word_document():
    document, file = docx.Document(), io.BytesIO()
    document.add_paragraph(PARAGRAPHS[0][:12]).add_run(PARAGRAPHS[0][12:]).bold = True
    document.add_table(1, 1).cell(0, 0).text = PARAGRAPHS[1]
    document.add_paragraph(PARAGRAPHS[2])
    document.save(file)
    return file.getvalue()


def open_document():
    document, file = odfdo.Document("text"), io.BytesIO()
    document.body.clear()
    for paragraph in PARAGRAPHS:
        document.body.append(odfdo.Paragraph(paragraph))
    document.save(file)
    return file.getvalue()


HTML = "".join(
    f"<p>{p.replace('lamp', '<b>la</b>mp').replace('é', '&eacute;')}</p>" for p in PARAGRAPHS
)
SAVED = {
    "bom.txt": CLEAN.encode("utf-8-sig"),
    "crlf.txt": CLEAN.replace("\n", "\r\n").encode(),
    "cr.txt": CLEAN.replace("\n", "\r").encode(),
    "curly.txt": CLEAN.replace("'", "’").encode(),
    "decomposed.txt": unicodedata.normalize("NFD", CLEAN).encode(),
    "spaces.txt": CLEAN.replace(", ", ",\xa0").replace(" the ", "\tthe  ").encode(),
    "swiftkey.txt": CLEAN.replace("lamp", "lamp\0").replace("wind", "\x1awind").encode(),
    "wrapped.txt": "\n\n".join(textwrap.fill(p, 60) for p in PARAGRAPHS).encode(),
    "wrapped-tight.txt": "\n".join(textwrap.fill(p, 72) for p in PARAGRAPHS).encode(),
    "latin.txt --encoding cp1252": CLEAN.encode("cp1252"),
    "a.txt.gz": gzip.compress(CLEAN.encode()),
    "a.bz2": bz2.compress(CLEAN.encode()),
    "a.xz": lzma.compress(CLEAN.encode()),
    "a.zip --members en_US": zipped(),
    "a.csv": table(","),
    "a.csv.gz --column text": gzip.compress(table(",")),
    "semicolons.csv --column Text": table(";", "Essays, spring term\r\n\r\n"),
    "titled.csv": table(";", "Essays;\r\n"),
    "a.tsv": table("\t"),
    "a.jsonl --field body": "\n".join(
        json.dumps({"n": "x", "body": p}) for p in PARAGRAPHS
    ).encode(),
    "a.md": "\n\n".join(PARAGRAPHS)
    .replace("lamp", "**lamp**")
    .replace("tea", "[tea](x.md)")
    .encode(),
    "a.html": f"<!doctype html><html><title>No</title><script>no()</script>{HTML}</html>".encode(),
    "a.docx": word_document(),
    "a.odt": open_document(),
}


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clean")
    (folder / "clean.txt").write_text(CLEAN, encoding="utf-8")
    run("build", folder / "clean.txt", "--out", folder)
    return shards_of(folder)


@pytest.mark.parametrize("case", SAVED)
def test_a_file_as_people_save_it_gives_the_clean_model(tmp_path, clean, case):
    name, *options = case.split()
    (tmp_path / name).write_bytes(SAVED[case])
    run("build", tmp_path / name, "--out", tmp_path, *options)
    assert shards_of(tmp_path) == clean


def test_standard_input(tmp_path, clean, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(CLEAN.encode())))
    run("build", "-", "--out", tmp_path)
    assert shards_of(tmp_path) == clean


def test_a_folder_lists_what_it_skips_and_how_it_took_lines(tmp_path, clean, capsys):
    (essays := tmp_path / "essays" / "class").mkdir(parents=True)
    for number, paragraph in enumerate(PARAGRAPHS):
        (essays / f"{number}.txt").write_text(paragraph, encoding="utf-8")
    (essays / "photo.jpg").write_bytes(b"\xff\xd8")
    run("build", tmp_path / "essays", "--out", tmp_path)
    assert shards_of(tmp_path) == clean
    said = capsys.readouterr().err
    assert "photo.jpg" in said
    assert "a line break ends a sentence" in said


def test_a_line_longer_than_a_block_loses_no_word(tmp_path, monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK", 100)
    (tmp_path / "line.txt").write_text(CLEAN.replace("\n", " "), encoding="utf-8")
    found = list(blocks.read_blocks(blocks.Source(str(tmp_path / "line.txt"))))
    assert len(found) > 3
    assert " ".join(found).split() == CLEAN.split()


REFUSED = {
    "empty.txt": (b"", "no words"),
    "marks.txt": (b"... !!", "no words"),
    "zeros.txt": (bytes(range(32)) * 50, "binary"),
    "latin.txt": (CLEAN.encode("cp1252"), r"latin\.txt.*--encoding"),
    "wide.txt": (CLEAN.encode("utf-16"), r"wide\.txt.*--encoding"),
    "cut.txt.gz": (gzip.compress(CLEAN.encode())[:-30], r"cut\.txt\.gz cannot be read"),
    "cut.zip": (zipped()[:50], "not a whole zip"),
    "bad.docx": (b"words", "cannot be opened"),
    "bad.odt": (b"words", "cannot be opened"),
    "two.csv": (b"asked,answered\nhow are you,I am well\n", "--column: asked, answered"),
    "open.csv": (b'id,text\n1,"never closed\n2,and so on\n', "quotes"),
    "bad.jsonl": (b'{"text": "a b"}\n[1]\n', "line 2"),
    "a.pdf": (b"%PDF", "not read"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_bad_input_gets_a_plain_error(tmp_path, name):
    content, message = REFUSED[name]
    (tmp_path / name).write_bytes(content)
    with pytest.raises(SystemExit, match=message):
        run("build", tmp_path / name, "--out", tmp_path / "model")
    assert not (tmp_path / "model").exists()
