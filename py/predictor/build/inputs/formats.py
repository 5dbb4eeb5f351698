"""Readers of files that are not plain text. Each yields documents, a paragraph a line."""

import csv
import io
import json
import logging
import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import IO, Literal

from predictor.build.recipe import Source
from predictor.errors import ForewordError

log = logging.getLogger(__name__)
_ROWS_SEEN = 200
_WORDS_A_LABEL = 5
_QUOTED_CELL = re.compile(r'(^|\t)"([^"\t]|"")*("(\t|$)|\n)')
_DELIMITERS = ",;\t|"
_BLOCK_TAGS = re.compile("p|div|h[1-6]|li|d[dt]|t[dh]|br|blockquote|section|article|figcaption")
_NOT_PROSE = "//head|//script|//style|//pre|//nav|//template|//noscript|//svg|//comment()"


def decoded(file: IO[bytes], source: Source) -> IO[str]:
    return io.TextIOWrapper(file, encoding=source.encoding)


def _table(file: IO[bytes], source: Source) -> Iterator[str]:
    csv.field_size_limit(2**30)
    lines = (line.replace("\0", "") for line in decoded(file, source))
    head = list(islice(lines, _ROWS_SEEN))
    delimiter = max(_DELIMITERS, key=lambda each: _merit(_rows(csv.reader(head, delimiter=each))))
    # Tab-separated files seldom quote, so there a quotation mark is text unless it wraps a cell.
    is_bare = delimiter == "\t" and not any(_QUOTED_CELL.search(line) for line in head)
    quoting: Literal[0, 3] = csv.QUOTE_NONE if is_bare else csv.QUOTE_MINIMAL
    reader = csv.reader(chain(head, lines), delimiter=delimiter, quoting=quoting, strict=True)
    try:
        rows = _rows(reader)
        seen = list(islice(rows, _ROWS_SEEN))
        header, seen = _split_header(seen, source.column)
        if not seen:
            return
        records = [dict(zip(header, row, strict=False)) for row in seen]
        column = header.index(_choose_column(records, source.column)) if header[1:] else 0
        for row in chain(seen, rows):
            if any(row[len(header) :]):
                raise ForewordError(f"a row has more cells than the header: {row[0][:40]}...")
            if column < len(row) and _names(row) != header:
                yield row[column]
    except csv.Error as error:
        raise ForewordError(
            f"its quotes do not pair up, by line {reader.line_num}: {error}"
        ) from None


def _rows(reader: Iterator[list[str]]) -> Iterator[list[str]]:
    return (row for row in reader if any(cell.strip(" \t\x1a") for cell in row))


def _names(row: list[str]) -> list[str]:
    return [cell.strip().casefold() for cell in row]


def _is_label(cell: str) -> bool:
    return len(cell.split()) <= _WORDS_A_LABEL and not cell.strip().isdigit()


def _merit(rows: Iterator[list[str]]) -> tuple[bool, int]:
    """The right delimiter gives the most rows one width. Failing that, there is one column."""
    widths = Counter(map(len, rows))
    width, alike = max(widths.items(), key=lambda item: item[::-1], default=(1, 0))
    return width > 1 and alike > widths.total() / 2, alike


def _split_header(rows: list[list[str]], column: str) -> tuple[list[str], list[list[str]]]:
    """Titles may stand above the header. A file without one has the columns 1, 2, 3..."""
    width = max(Counter(map(len, rows)).items(), key=lambda item: item[::-1], default=(1, 0))[0]
    numbered = [str(number + 1) for number in range(width)]
    for place, row in enumerate(rows):
        if (
            column.strip().casefold() in _names(row)
            if column and column not in numbered
            else (len(row) >= width and sum(map(bool, row)) >= min(width, 2))
        ):
            is_header = column not in numbered and (column or all(map(_is_label, row)))
            return (_names(row), rows[place + 1 :]) if is_header else (numbered, rows[place:])
    if column:
        raise ForewordError(f"it has no column '{column}' in its first {_ROWS_SEEN} rows.")
    return numbered, rows


def _choose_column(records: list[dict[str, str]], wanted: str) -> str:
    if wanted:
        return wanted.strip().casefold()
    words: Counter[str] = Counter()
    for record in records:
        words.update({name: len(text.split()) - 1 for name, text in record.items() if text.strip()})
    for name, count in words.most_common(1):
        if count > 0.8 * words.total():
            log.info("Took the column '%s', which holds most of the words", name)
            return name
    raise ForewordError(f"say which column holds the text, with --column: {', '.join(words)}.")


def _json_lines(file: IO[bytes], source: Source) -> Iterator[str]:
    def parsed() -> Iterator[dict[str, str]]:
        for number, line in enumerate(decoded(file, source), 1):
            try:
                fields = json.loads(line).items() if line.strip("\0\x1a \t\n") else ()
            except (ValueError, AttributeError, RecursionError):
                raise ForewordError(f"line {number} is not a JSON object.") from None
            yield {name.strip().casefold(): text for name, text in fields if isinstance(text, str)}

    records = parsed()
    seen = list(islice(records, _ROWS_SEEN))
    if not any(seen):
        return
    field = _choose_column(seen, source.column)
    if not any(field in record for record in seen):
        raise ForewordError(f"it has no text field '{source.column}' in its first lines.")
    for record in chain(seen, records):
        # JSON can spell half of a surrogate pair, which is no character.
        yield record.get(field, "").encode(errors="replace").decode()


def _html_text(markup: str) -> str:
    import lxml.html

    page = f"<html>{markup}<p></html>".encode()
    tree = lxml.html.document_fromstring(page, lxml.html.HTMLParser(encoding="utf-8"))
    for element in tree.xpath(_NOT_PROSE):
        if element.getparent() is not None:
            element.drop_tree()
    for element in tree.iter("*"):
        if _BLOCK_TAGS.fullmatch(element.tag):
            element.text, element.tail = (
                f"\ue000{element.text or ''}",
                f"\ue000{element.tail or ''}",
            )
    paragraphs = (" ".join(part.split()) for part in tree.text_content().split("\ue000"))
    return "\n".join(filter(None, paragraphs))


def _html(file: IO[bytes], source: Source) -> Iterator[str]:
    yield _html_text(re.sub("[\0-\x08\x0b\x0c\x0e-\x1f]", "", decoded(file, source).read()))


def _markdown(file: IO[bytes], source: Source) -> Iterator[str]:
    from markdown_it import MarkdownIt

    text = re.sub(r"\A---\n(\w+:.*\n)+---\n", "", decoded(file, source).read())
    markup = MarkdownIt().enable(["table", "strikethrough"]).render(text.replace("\0", ""))
    yield from _html(io.BytesIO(markup.encode()), Source("-"))


def _word_processor(file: IO[bytes], is_docx: bool) -> str:
    whole = io.BytesIO(file.read())
    try:
        if is_docx:
            import docx

            paragraphs = [p.text for p in docx.Document(whole).element.body.xpath(".//w:p")]
        else:
            import odfdo

            found = odfdo.Document(whole).body.get_elements("//text:p|//text:h")
            paragraphs = [paragraph.inner_text for paragraph in found]
    except Exception as error:  # the libraries raise many kinds on a damaged file
        raise ForewordError(f"it cannot be opened as a document: {error}") from None
    return "\n".join(filter(str.strip, paragraphs))


READERS: dict[str, Callable[[IO[bytes], Source], Iterator[str]]] = {
    **dict.fromkeys([".csv", ".tsv"], _table),
    **dict.fromkeys([".jsonl", ".ndjson"], _json_lines),
    **dict.fromkeys([".html", ".htm", ".xhtml"], _html),
    **dict.fromkeys([".md", ".markdown"], _markdown),
    ".docx": lambda file, _: iter([_word_processor(file, is_docx=True)]),
    ".odt": lambda file, _: iter([_word_processor(file, is_docx=False)]),
}
