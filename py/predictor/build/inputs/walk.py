"""Find the files of a source, in folders, archives and compressed wrappers."""

import bz2
import gzip
import logging
import lzma
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fnmatch import fnmatch
from functools import partial
from pathlib import Path, PurePath
from typing import IO, Any, NamedTuple

from predictor.build.inputs.formats import READERS
from predictor.errors import ForewordError

log = logging.getLogger(__name__)
_WRAPPERS: dict[str, Callable[[IO[bytes]], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
}
_PLAIN = ("", ".txt", ".text")
_REFUSED = (".pdf", ".rtf", ".doc", ".xls", ".xlsx", ".pages", ".epub", ".tar", ".tgz", ".json")


class Found(NamedTuple):
    name: str
    opener: Callable[[], IO[bytes]]

    @property
    def kind(self) -> str:
        name = PurePath(self.name.lower())
        return (name.with_suffix("") if name.suffix in _WRAPPERS else name).suffix

    @contextmanager
    def opened(self) -> Iterator[IO[bytes]]:
        """Faults met while the file is read are reported under its name."""
        wrapper = _WRAPPERS.get(PurePath(self.name.lower()).suffix)
        try:
            with self.opener() as file:
                yield wrapper(file) if wrapper else file
        except UnicodeError as error:
            encoding = getattr(error, "encoding", "that encoding").upper()
            raise ForewordError(
                f"{self.name} is not text in {encoding}. If it is text, name its encoding, "
                "as in --encoding cp1252 or --encoding utf-16."
            ) from None
        except ForewordError as error:
            raise ForewordError(f"{self.name}: {error}") from None
        except (OSError, EOFError, lzma.LZMAError, zlib.error, zipfile.BadZipFile) as error:
            raise ForewordError(f"{self.name} cannot be read: {error}") from None


def find_files(path: str, members: str) -> Iterator[Found]:
    if path == "-":
        yield Found("standard input", lambda: sys.stdin.buffer)
    elif Path(path).is_dir():
        for file in sorted(each for each in Path(path).rglob("*") if each.is_file()):
            inner = file.relative_to(path).as_posix()
            if file.suffix.lower() == ".zip":
                yield from _in_zip(file, members)
            elif _is_wanted(found := Found(str(file), partial(_open, file)), inner, members):
                yield found
    elif not Path(path).exists():
        raise ForewordError(f"There is no file or folder {path}.")
    elif path.lower().endswith(".zip"):
        yield from _in_zip(Path(path), members)
    else:
        found = Found(path, partial(_open, Path(path)))
        if found.kind in _REFUSED:
            raise ForewordError(f"{path}: {found.kind} files are not read. Save it as text.")
        yield found


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")


def _in_zip(path: Path, members: str) -> Iterator[Found]:
    try:
        archive = zipfile.ZipFile(path)
    except zipfile.BadZipFile:
        raise ForewordError(f"{path} is not a whole zip file.") from None
    with archive:
        for member in sorted(archive.infolist(), key=lambda member: member.filename):
            found = Found(f"{path}/{member.filename}", partial(archive.open, member))
            if not member.is_dir() and _is_wanted(found, member.filename, members):
                if member.flag_bits & 1:
                    raise ForewordError(f"{found.name} is encrypted. Unpack it first.")
                yield found


def _is_wanted(found: Found, inner: str, members: str) -> bool:
    if any(part.startswith((".", "__MACOSX", "~$")) for part in inner.split("/")):
        reason = "hidden"
    elif not fnmatch(inner, f"*{members}*"):
        reason = f"not matched by '{members}'"
    elif found.kind not in (*_PLAIN, *READERS):
        reason = "not a kind of text file that is read"
    else:
        return True
    log.info("Skipped %s: %s", found.name, reason)
    return False
