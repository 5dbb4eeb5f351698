"""Gather a site's files. Each folder is named by its content, so releases never mix."""

import base64
import hashlib
import json
import re
from pathlib import Path

from markdown_it import MarkdownIt

from predictor.files import bundled, open_model, shipped_model
from predictor.model import Model
from predictor.shards import MANIFEST, MOST_MANIFEST_BYTES, fetch
from predictor.site.runtime import Files, digest, empty_lock, read_files, runtime_files

_EMBEDDED = ("foreword.js", "foreword.d.ts", "example.html")
_PAGES = ("index.html", "about.html", "model-card.html")


def site_files(models: list[Path], embed: bool) -> Files:
    web, static = bundled("web"), bundled("static")
    files: Files = {}
    offered = []
    for path in models or [shipped_model()]:
        name = path.absolute().stem if models else "English"
        folder = _place(
            files, "model-" + re.sub(r"[^a-z0-9]+", "-", name.lower()), _model_files(path)
        )
        offered.append({"name": name, "url": f"../{folder}/"})
    runtime, python = runtime_files()
    config = {
        "runtime": f"../{_place(files, 'runtime', runtime)}/",
        "lock": empty_lock(),
        "wheels": {name.partition("-")[0]: name for name in runtime if name.endswith(".whl")},
        "models": offered,
    }
    code = read_files(web, "element/*", *([] if embed else ["page/*"]))
    code["config.js"] = f"export default {json.dumps(config)};\n".encode()
    app = _place(files, "app", code | {"python.zip": python})
    for name, data in read_files(web, *_EMBEDDED, *([] if embed else _PAGES)).items():
        files[name] = re.sub(rb'"\./(element|page)/', rf'"./{app}/\1/'.encode(), data)
    if not embed:
        card = MarkdownIt().enable("table").render((static / "model-card.md").read_text("utf-8"))
        files["model-card.html"] = files["model-card.html"].replace(b"<!-- card -->", card.encode())
        files |= read_files(static, "*.png", "*.svg", "*.webmanifest")
        files["sw.js"] = _service_worker((web / "sw.js").read_bytes(), files)
    # GitHub Pages would otherwise run Jekyll, and Git might change line ends and so the hashes.
    return files | {".nojekyll": b"", ".gitattributes": b"* -text\n"}


def _place(files: Files, prefix: str, members: Files) -> str:
    folder = f"{prefix}-{digest(members)}"
    files |= {f"{folder}/{name}": data for name, data in members.items()}
    return folder


def _model_files(path: Path) -> Files:
    """Only what the manifest lists is published, whatever else lies in the folder."""
    read = open_model(path)
    shards = {listed.name: fetch(listed, read).data for listed in Model(read).manifest.shards}
    return shards | {MANIFEST: read(MANIFEST, MOST_MANIFEST_BYTES)}


def _service_worker(script: bytes, files: Files) -> bytes:
    hashes = {
        name: "sha256-" + base64.b64encode(hashlib.sha256(data).digest()).decode()
        for name, data in files.items()
    }
    release = {"name": digest(files | {"sw.js": script}), "files": hashes}
    return f"const RELEASE = {json.dumps(release, indent=1)};\n".encode() + script
