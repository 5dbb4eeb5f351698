"""The programs that we are measured beside."""

import ctypes
import os
import subprocess
import sys
import tarfile
import time
from pathlib import Path

from platformdirs import user_cache_path

_KENLM = "kenlm==0.3.0"


class Presage:
    """Debian's libpresage1v5 and libpresage-data, with its n-gram and recency predictors."""

    def __init__(self) -> None:
        self._library = ctypes.CDLL("libpresage.so.1")
        self._past, self._future = ctypes.create_string_buffer(1), ctypes.create_string_buffer(1)
        reader = ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_void_p)
        self._readers = (
            reader(lambda _: ctypes.addressof(self._past)),
            reader(lambda _: ctypes.addressof(self._future)),
        )
        self._handle = ctypes.c_void_p()
        past, future = self._readers
        self._library.presage_new(past, None, future, None, ctypes.byref(self._handle))
        predictors = b"DefaultSmoothedNgramPredictor DefaultRecencyPredictor"
        self._set(b"PredictorRegistry.PREDICTORS", predictors)
        self._set(b"ContextTracker.ONLINE_LEARNING", b"no")
        self._set(b"Selector.REPEAT_SUGGESTIONS", b"yes")

    def _set(self, name: bytes, value: bytes) -> None:
        self._library.presage_config_set(self._handle, b"Presage." + name, value)

    def suggest(self, before: str) -> None:
        self._past = ctypes.create_string_buffer(before.encode())
        words = ctypes.POINTER(ctypes.c_char_p)()
        self._library.presage_predict(self._handle, ctypes.byref(words))
        self._library.presage_free_string_array(words)


def kenlm() -> Path:
    """The folder of KenLM's programs, built once from its source package with CMake and Boost."""
    folder = user_cache_path("foreword-benchmarks", ensure_exists=True)
    if not (folder / "build" / "bin" / "query").exists():
        pip = [sys.executable, "-m", "pip", "download", "--no-deps", "--no-binary=kenlm", _KENLM]
        subprocess.run(pip, cwd=folder, check=True)
        with tarfile.open(next(folder.glob("kenlm*.tar.gz"))) as archive:
            archive.extractall(folder, filter="data")
        source = next(folder.glob("kenlm*/CMakeLists.txt")).parent
        subprocess.run(
            ["cmake", "-S", source, "-B", folder / "build", "-DCMAKE_BUILD_TYPE=Release"],
            check=True,
        )
        targets = ["--target", "lmplz", "build_binary", "query"]
        subprocess.run(["cmake", "--build", folder / "build", "-j2", *targets], check=True)
    return folder / "build" / "bin"


def timed(*command: str | Path) -> tuple[float, float]:
    """A command's wall time in seconds, and its peak memory in MB."""
    began = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"{command} failed")
    return time.perf_counter() - began, usage.ru_maxrss / 1000
