"""Write a site over its last release, and leave every other file alone."""

from pathlib import Path

from predictor.errors import ForewordError

_RECORD = ".foreword-files"


def write_site(files: dict[str, bytes], out: Path) -> None:
    record = out / _RECORD
    ours = set(record.read_text(encoding="utf-8").splitlines()) if record.exists() else set()
    for name, data in files.items():
        if name not in ours and (out / name).exists() and (out / name).read_bytes() != data:
            raise ForewordError(f"{out / name} is not ours to replace. Choose an empty folder.")
    out.mkdir(parents=True, exist_ok=True)
    record.write_text("\n".join(sorted(ours.union(files))), encoding="utf-8")
    # Files in folders are named by content, so the old release works until the top ones change.
    for name in sorted(files, key=lambda name: "/" not in name):
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        (out / name).write_bytes(files[name])
    for name in ours.difference(files):
        old = out / name
        if old.is_file() and old.resolve().is_relative_to(out.resolve()):
            old.unlink()
            if not any(old.parent.iterdir()):
                old.parent.rmdir()
    record.write_text("\n".join(sorted(files)), encoding="utf-8")
