"""Readers of files that are not plain text. Each yields documents, a paragraph a line."""

import csv
import io
import json
import logging
import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import IO

from predictor.build.recipe import Source
from predictor.errors import ForewordError

log = logging.getLogger(__name__)
_ROWS_SEEN = 200
_DELIMITERS = ",;\t|"
_BLOCK_TAGS = re.compile("p|div|h[1-6]|li|d[dt]|t[dh]|br|blockquote|section|article|figcaption")
_NOT_PROSE = "//head|//script|//style|//pre|//nav|//template|//noscript|//svg|//comment()"


def decoded(file: IO[bytes], source: Source) -> IO[str]:
    return io.TextIOWrapper(file, encoding=source.encoding)


def _table(file: IO[bytes], source: Source) -> Iterator[str]:
    csv.field_size_limit(2**30)
    lines = (line.replace("\0", "") for line in decoded(file, source))
    head = list(islice(lines, _ROWS_SEEN))
    _, delimiter, header = max(_find_header(head, each, source.column) for each in _DELIMITERS)
    if not header:
        raise ForewordError(f"it has no column '{source.column}' in its first {_ROWS_SEEN} lines.")
    rows = csv.reader(chain(head, lines), delimiter=delimiter, strict=delimiter != "\t")
    if delimiter == "\t" and not any(re.search(r'(^|\t)".*(""|"\t|"$)', line) for line in head):
        rows = csv.reader(chain(head, lines), delimiter=delimiter, quoting=csv.QUOTE_NONE)
    try:
        body = (row for row in rows if any(map(str.strip, row)))
        next(row for row in body if _names(row) == header)
        seen = list(islice(body, _ROWS_SEEN))
        column = header.index(
            _choose_column([dict(zip(header, row, strict=False)) for row in seen], source.column)
        )
        for row in chain(seen, body):
            if any(row[len(header) :]):
                raise ForewordError(f"a row has more cells than the header: {row[0][:40]}...")
            if column < len(row) and _names(row) != header:
                yield row[column]
    except (csv.Error, StopIteration) as error:
        raise ForewordError(f"its quotes do not pair up, by line {rows.line_num}: {error}") from None


def _names(row: list[str]) -> list[str]:
    return [cell.strip().casefold() for cell in row]


def _find_header(head: list[str], delimiter: str, column: str) -> tuple[float, str, list[str]]:
    """A delimiter's merit, with the header that it gives. A title has fewer cells than the rest."""
    rows = [_names(row) for row in csv.reader(head, delimiter=delimiter) if any(row)]
    widths = Counter(map(len, rows))
    filled = Counter(sum(map(bool, row)) for row in rows).most_common(1)
    for row in rows:
        if column.strip().casefold() in row if column else sum(map(bool, row)) >= filled[0][1]:
            merit = widths[len(row)] / len(rows) + (len(row) > 1) - _DELIMITERS.index(delimiter) / 99
            return merit, delimiter, row
    return -1, delimiter, []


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
            element.text, element.tail = f"\ue000{element.text or ''}", f"\ue000{element.tail or ''}"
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
