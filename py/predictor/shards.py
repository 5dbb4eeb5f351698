"""The files of a model: a manifest, and compressed msgpack shards. See docs/format.md."""

import hashlib
import json
import re
import zlib
from collections.abc import Callable, Sized
from typing import Any, NamedTuple, TypeAlias

import msgpack

from predictor.errors import MALFORMED, ModelError

FORMAT = 1
MANIFEST = "manifest.json"
MOST_BYTES = 400_000_000  # of a whole model, unpacked
MOST_MANIFEST_BYTES = 1_000_000
SHARD_NAME = re.compile(r"(first|tables|context|writer)-[0-9a-f]{12}\.shard")
_MAGIC = b"FOREWORD" + bytes([FORMAT])
_MOST_ITEMS = 500_000

Payload: TypeAlias = dict[str, Any]
ReadFile: TypeAlias = Callable[[str, int], bytes]  # a file's name, and the most bytes to read


class Listed(NamedTuple):
    """A shard as the manifest lists it."""

    name: str
    size: int
    unpacked: int
    sha256: str

    @property
    def role(self) -> str:
        return self.name.partition("-")[0]


class Shard(NamedTuple):
    listed: Listed
    data: bytes


def pack(role: str, payload: Payload) -> Shard:
    raw = msgpack.packb(payload)
    # Columns of numbers have no repeats worth a search: runs alone are smaller and faster.
    is_numbers = role in ("tables", "context")
    packer = zlib.compressobj(strategy=zlib.Z_RLE if is_numbers else zlib.Z_DEFAULT_STRATEGY)
    data = _MAGIC + packer.compress(raw) + packer.flush()
    digest = hashlib.sha256(data).hexdigest()
    return Shard(Listed(f"{role}-{digest[:12]}.shard", len(data), len(raw), digest), data)


def fetch(listed: Listed, read: ReadFile) -> Shard:
    data = read(listed.name, listed.size + 1)
    if len(data) != listed.size or hashlib.sha256(data).hexdigest() != listed.sha256:
        raise ModelError(f"The model's file {listed.name} is damaged or incomplete.")
    return Shard(listed, data)


def unpack(shard: Shard) -> Payload:
    items = 0

    def counted(container: Sized) -> Sized:
        nonlocal items
        items += len(container) + 1
        if items > _MOST_ITEMS:
            raise ValueError("too many items")
        return container

    try:
        if not shard.data.startswith(_MAGIC):
            raise ValueError("no magic word")
        body = memoryview(shard.data)[len(_MAGIC) :]
        raw = zlib.decompressobj().decompress(body, shard.listed.unpacked + 1)
        limits = {"max_array_len": _MOST_ITEMS, "max_map_len": _MOST_ITEMS}
        return dict(msgpack.unpackb(raw, list_hook=counted, object_hook=counted, **limits))
    except (*MALFORMED, zlib.error) as error:
        raise ModelError(f"The model's file {shard.listed.name} is not a shard.") from error


class Manifest:
    def __init__(self, read: ReadFile) -> None:
        data = read(MANIFEST, MOST_MANIFEST_BYTES)
        try:
            self.facts: Payload = json.loads(data)
            if self.facts["format"] > FORMAT:
                raise ModelError("This model has a newer format. Update Foreword to open it.")
            self.shards = [Listed(**entry) for entry in self.facts["shards"]]
            sizes = [range(max(each.size, each.unpacked)) for each in self.shards]
            if sum(map(len, sizes)) > MOST_BYTES:
                raise ModelError(f"This model is over the limit of {MOST_BYTES // 10**6} MB.")
            named = all(SHARD_NAME.fullmatch(each.name) for each in self.shards)
            sized = all(min(each.size, each.unpacked) > 0 for each in self.shards)
            if not (named and sized and len(self.having("first")) == 1):
                raise ValueError("bad list of shards")
        except ModelError:
            raise
        except MALFORMED as error:
            raise ModelError(f"The model's {MANIFEST} is damaged.") from error

    def having(self, role: str) -> list[Listed]:
        return [listed for listed in self.shards if listed.role == role]


def manifest_bytes(facts: Payload, shards: list[Shard]) -> bytes:
    listed = [shard.listed._asdict() for shard in shards]
    whole = facts | {"format": FORMAT, "shards": listed}
    return (json.dumps(whole, indent=1, sort_keys=True) + "\n").encode()
