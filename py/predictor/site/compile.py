"""Run inside Pyodide: keep only the modules that the worker imports, as bytecode.

Compiling source at each start, and downloading what is never imported, doubles the wait.
"""

import importlib
import importlib.util
import marshal
import sys
import sysconfig
import zipfile
from collections.abc import Iterable
from pathlib import Path

# Imported only on some paths, such as errors, so a trace would miss them.
_LAZY = ("traceback", "linecache", "warnings", "zipfile", "tempfile", "shutil", "__future__")
_CODECS = ("ascii", "cp437", "latin_1", "utf_8_sig", "utf_16", "utf_16_be", "utf_16_le", "utf_32")
_SITE = Path(sysconfig.get_path("purelib"))
_STDLIB = next(entry for entry in sys.path if entry.endswith(".zip"))


def _write(name: str, members: Iterable[tuple[str, bytes]], keep_docstrings: bool = False) -> None:
    with zipfile.ZipFile(f"/out/{name}", "w") as archive:
        for path, data in sorted(members):
            member, content = path, data
            if path.endswith(".py"):
                reads_docstrings = keep_docstrings or "pyodide" in path
                code = compile(
                    data, path, "exec", dont_inherit=True, optimize=0 if reads_docstrings else 2
                )
                member = path + "c"
                content = importlib.util.MAGIC_NUMBER + bytes(12) + marshal.dumps(code)
            archive.writestr(zipfile.ZipInfo(member), content, zipfile.ZIP_DEFLATED, 9)


def _imported_from(place: str | Path) -> set[str]:
    files = (
        getattr(module, "__dict__", {}).get("__file__") for module in list(sys.modules.values())
    )
    return {
        file.removeprefix(f"{place}/") for file in files if file and file.startswith(f"{place}/")
    }


def _write_stdlib(name: str) -> None:
    used = _imported_from(_STDLIB)
    with zipfile.ZipFile(_STDLIB) as stock:
        paths = [p for p in stock.namelist() if p in used or ("pyodide" in p and p.endswith(".py"))]
        _write(name, ((path, stock.read(path)) for path in paths))


def _wheel(name: str) -> Path:
    return next(Path("/stock").glob(f"{name}-*.whl"))


async def compile_all() -> None:
    sys.dont_write_bytecode = True
    sys.path.append("/sources")
    sources = Path("/sources").rglob("*.py")
    _write("python.zip", ((str(p.relative_to("/sources")), p.read_bytes()) for p in sources))
    for name in "msgpack", "micropip":
        with zipfile.ZipFile(_wheel(name)) as wheel:
            wheel.extractall(_SITE)
    importlib.invalidate_caches()
    for name in "main", *_LAZY, *(f"encodings.{codec}" for codec in _CODECS):
        importlib.import_module(name)
    _write_stdlib("stdlib-first.zip")

    await sys.modules["main"].install(str(_wheel("numpy")))
    importlib.import_module("predictor.dense")
    _write_stdlib("stdlib-whole.zip")
    used = _imported_from(str(sys.modules["numpy"].__file__).removesuffix("/numpy/__init__.py"))
    with zipfile.ZipFile(_wheel("numpy")) as wheel:
        paths = [
            path
            for path in wheel.namelist()
            if path in used
            or (".dist-info/" in path and not path.endswith("/"))
            or (path.endswith(".py") and Path(path).parent.name == "_core")
        ]
        _write(_wheel("numpy").name, ((p, wheel.read(p)) for p in paths), keep_docstrings=True)
