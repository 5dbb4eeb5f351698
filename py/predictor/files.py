"""Where a model's files come from: a folder, or a zip of one."""

from pathlib import Path, PurePosixPath
from typing import IO

from predictor.errors import MALFORMED, ModelError
from predictor.shards import MANIFEST, ReadFile


def bundled(name: str) -> Path:
    """The folder `web` or `static`: inside the package in a wheel, beside `py` in a checkout."""
    package = Path(__file__).parent
    return package / name if (package / name).is_dir() else package.parents[1] / name


def shipped_model() -> Path:
    return bundled("static") / "model"


def open_model(path: Path) -> ReadFile:
    if path.is_file():
        return open_zip(path)

    def read(name: str, most: int) -> bytes:
        try:
            with (path / name).open("rb") as file:
                return file.read(most)
        except OSError as error:
            raise ModelError(f"No whole model is in {path}: {name} cannot be read.") from error

    return read


def open_zip(file: Path | IO[bytes]) -> ReadFile:
    """The model may lie in a folder of the zip, as it does when people zip a folder."""
    import zipfile
    import zlib

    def read(name: str, most: int) -> bytes:
        try:
            with zipfile.ZipFile(file) as archive:
                members = {PurePosixPath(m.filename).name: m for m in archive.infolist()}
                # Other methods inflate without regard to the size asked for.
                if members[name].compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise ValueError("unusual compression")
                with archive.open(members[name]) as member:
                    return member.read(most)
        except (*MALFORMED, OSError, EOFError, RuntimeError, zipfile.error, zlib.error) as error:
            problem = "is not a zip of a model" if name == MANIFEST else f"lacks a sound {name}"
            raise ModelError(f"This file {problem}.") from error

    return read
