"""Write a model. The last one stays whole until the new one is, and no other file is lost."""

import json
import zipfile
from dataclasses import dataclass
from pathlib import Path

from predictor.errors import ForewordError
from predictor.model import Model
from predictor.shards import MANIFEST, SHARD_NAME, Payload, Shard, manifest_bytes


@dataclass
class Built:
    facts: Payload
    shards: list[Shard]

    def files(self) -> dict[str, bytes]:
        """The manifest comes last: writing it is what replaces a model."""
        shards = {shard.listed.name: shard.data for shard in self.shards}
        return shards | {MANIFEST: manifest_bytes(self.facts, self.shards)}

    def model(self) -> Model:
        files = self.files()
        model = Model(lambda name, _most: files[name])
        model.load_rest()
        return model


def check_destination(out: Path) -> None:
    """Called before the work starts, too."""
    if out.suffix == ".zip":
        is_ours = not out.exists()
        if zipfile.is_zipfile(out):
            with zipfile.ZipFile(out) as archive:
                is_ours = all(n == MANIFEST or SHARD_NAME.fullmatch(n) for n in archive.namelist())
    elif (out / MANIFEST).exists():
        try:
            is_ours = {"format", "shards"} <= set(json.loads((out / MANIFEST).read_bytes()))
        except (ValueError, TypeError):
            is_ours = False
    else:
        is_ours = not out.is_file()
    if not is_ours:
        raise ForewordError(
            f"Writing to {out} would replace a file that is no model's. Choose another --out."
        )


def write(built: Built, out: Path) -> int:
    """Returns the model's size in bytes."""
    check_destination(out)
    files = built.files()
    if out.suffix == ".zip":
        out.parent.mkdir(parents=True, exist_ok=True)
        with zipfile.ZipFile(_partial(out), "w") as archive:
            for name, data in files.items():
                archive.writestr(zipfile.ZipInfo(name), data)
        _partial(out).replace(out)
    else:
        out.mkdir(parents=True, exist_ok=True)
        for name, data in files.items():
            _partial(out / name).write_bytes(data)
            _partial(out / name).replace(out / name)
        for old in out.iterdir():
            if SHARD_NAME.fullmatch(old.name) and old.name not in files:
                old.unlink()
    return sum(map(len, files.values()))


def _partial(path: Path) -> Path:
    return path.with_name(".foreword-partial")
